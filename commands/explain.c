/* `vcwrap explain`: the plan of a call, shown instead of run. */
#include "commands/commands.h"
#include "commands/explain_script.h"
#include "support/base/quoting.h"
#include "support/base/text.h"
#include "support/formats/json_writer.h"
#include "wrappers/wrapper.h"

#include <string.h>

static const char *const action_names[] = {"pass", "translate", "drop", "refuse"};

static const char *reason_of(const struct argument *argument, const struct verdict *verdict) {
    if (verdict->reason)
        return verdict->reason;
    if (argument->role == ROLE_INPUT)
        return "an input file";
    if (verdict->action != ACTION_PASS)
        return "the back end spells it so";
    return argument->option ? "the back end takes it as it is" : "no table has it, so the back end decides";
}

/* The verdicts, in the words of a planner that has spelled the arguments anew. */
static const struct verdict *verdicts_of(const struct invocation *invocation, const struct plan *plan) {
    size_t size = invocation->count * sizeof(struct verdict);
    struct verdict *verdicts = arena_grow(invocation->verdicts, size, size), *spelled = arena_allocate(size);
    LIST_FOR_EACH(argument, plan->spelled) {
        strings_extend(&spelled[argument->origin].words, argument->words);
        if (argument->reason)
            spelled[argument->origin].reason = argument->reason;
    }
    for (size_t i = 0; i < invocation->count; i++) {
        if (spelled[i].reason && spelled[i].words.count)
            verdicts[i] = verdict_translate(&invocation->items[i], spelled[i].words, spelled[i].reason);
        else if (spelled[i].reason)
            verdicts[i] = verdict_drop(spelled[i].reason);
        else if (spelled[i].words.count)
            verdicts[i].words = spelled[i].words;
    }
    return verdicts;
}

static void add_command(struct json_writer *json, struct os_command command) {
    json_open(json, NULL, '{');
    json_strings(json, "argv", command.argv);
    json_open(json, "env", '{');
    struct strings unset = {0};
    LIST_FOR_EACH(change, command.environment) {
        const char *equals = strchr(*change, '=');
        if (equals)
            json_string(json, text_copy(*change, (size_t)(equals - *change)), equals + 1);
        else
            strings_add(&unset, *change);
    }
    json_close(json, '}');
    json_strings(json, "unset", unset);
    json_string(json, "directory", command.directory);
    json_close(json, '}');
}

static struct strings script_of(struct plan *plan) {
    plan_shorten(plan);
    return plan->count ? explain_script(plan) : (struct strings){0};
}

static void print_json(const struct invocation *invocation, struct plan *plan) {
    struct json_writer json = {0};
    json_open(&json, NULL, '{');
    json_open(&json, "commands", '[');
    LIST_FOR_EACH(step, *plan)
        add_command(&json, plan_command(step));
    json_close(&json, ']');
    json_strings(&json, "script", script_of(plan));
    json_strings(&json, "notes", plan->notes);
    json_open(&json, "arguments", '[');
    const struct verdict *verdict = verdicts_of(invocation, plan);
    LIST_FOR_EACH(argument, *invocation) {
        json_open(&json, NULL, '{');
        json_string(&json, "input", strings_join(argument->words, " "));
        json_string(&json, "action", action_names[verdict->action]);
        json_strings(&json, "output", verdict->words);
        json_string(&json, "reason", reason_of(argument, verdict));
        verdict++;
        json_close(&json, '}');
    }
    json_close(&json, ']');
    json_close(&json, '}');
    print("%s", buffer_text(&json.text));
}

static void print_text(const struct invocation *invocation, struct plan *plan) {
    struct buffer text = {0};
    const struct verdict *verdict = verdicts_of(invocation, plan);
    LIST_FOR_EACH(argument, *invocation) {
        buffer_format(&text, "%-9s  %s", action_names[verdict->action], quoting_display(argument->words));
        if (verdict->action == ACTION_TRANSLATE)
            buffer_format(&text, "  =>  %s", quoting_display(verdict->words));
        if (verdict->reason)
            buffer_format(&text, "  (%s)", verdict->reason);
        buffer_add_char(&text, '\n');
        verdict++;
    }
    LIST_FOR_EACH(note, plan->notes)
        buffer_format(&text, "%-9s  %s\n", "note", *note);
    buffer_add_text(&text, plan->count ? "\nWould run:\n" : "\nNothing would run.\n");
    struct strings script = script_of(plan);
    LIST_FOR_EACH(line, script)
        buffer_format(&text, "  %s\n", *line);
    print("%s", buffer_text(&text));
}

static int explain(const struct cli_call *call) {
    if (!call->rest.count)
        fail_usage("no tool given; usage: vcwrap explain %s", explain_command.usage);
    struct toolchain toolchain = toolchain_open(call->operands.items[0]);
    toolchain_choose_purpose(&toolchain, call->rest.items[0]);
    struct plan plan = {.rehearsal = true};
    const struct invocation *invocation =
        wrapper_plan(&toolchain, wrapper_name_of(call->rest.items[0]), strings_tail(call->rest, 1), &plan);
    LIST_FOR_EACH(argument, *invocation)
        if (verdict_on(invocation, argument)->action == ACTION_REFUSE)
            plan.count = 0;
    (cli_has(call, "--json") ? print_json : print_text)(invocation, &plan);
    return 0;
}

const struct cli_command explain_command = {
    .name = "explain",
    .usage = "DIR [--json] -- TOOL ARGS...",
    .summary = "Show what a call would run, and what becomes of each argument",
    .details =
        "Pasted into a shell, the commands make the files that the wrapper makes. The wrapper also cleans up the "
        "tool's\nmessages, and reports the headers that it read. TOOL is a name, as cl, or a wrapper's path, as "
        "tools/cl.",
    .flags = (const struct cli_flag[]){{"--json", NULL, "Print JSON"}, {0}},
    .least_operands = 1,
    .most_operands = 1,
    .takes_rest = true,
    .run = explain,
};
