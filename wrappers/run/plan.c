#include "wrappers/run/plan.h"

#include "support/base/encoding.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/quoting.h"
#include "support/base/text.h"
#include "wrappers/run/launcher.h"

#include <string.h>

/* A line longer than this is no message of a compiler, and passes unfiltered. */
enum { LINE_LIMIT = 1024 * 1024 };
/* Windows allows 32,767 characters, and cl passes its arguments on, with more of its own. */
enum { LAUNCHED_LIMIT = 24000 };

struct step *plan_add(struct plan *plan, struct strings argv, enum response_style response) {
    LIST_ADD(plan, (struct step){.argv = argv, .response = response});
    return &plan->items[plan->count - 1];
}

const char *plan_temporary(struct plan *plan) {
    if (!plan->temporary && !plan->rehearsal)
        plan->temporary = directory_temporary();
    if (!plan->temporary) {
        plan->temporary = path_join(path_absolute(os_temporary_root()), "vcwrap-TEMPORARY");
        plan_add_file(plan, (struct plan_file){.path = plan->temporary});
    }
    return plan->temporary;
}

void plan_add_file(struct plan *plan, struct plan_file file) {
    LIST_ADD(&plan->files, file);
}

struct bytes plan_file_contents(const struct plan_file *file) {
    return (struct bytes){file->text, file->size ? file->size : strlen(file->text)};
}

static void make_file(const struct plan_file *file) {
    os_remove(file->path);
    os_remove_at_exit(file->path);
    if (file->text && !os_write_file(file->path, plan_file_contents(file), false))
        fail("cannot write %s: %s", path_native(file->path), os_error());
    if (file->target && !os_symbolic_link(file->target, file->path))
        file_link_or_copy(file->target, file->path);
    if (!file->text && !file->target)
        directory_make(file->path);
}

static bool uses_wine(const struct step *step) {
    return step->launcher && step->launcher->wine;
}

static bool fits(const struct step *step) {
    size_t size = 0;
    LIST_FOR_EACH(word, step->argv) /* quoting can double a word on Windows */
        size += OS_IS_WINDOWS ? strlen(quoting_quote(QUOTING_WINDOWS, *word)) + 1 : strlen(*word) + 1;
    return step->response == RESPONSE_NONE || size <= (step->launcher ? LAUNCHED_LIMIT : OS_COMMAND_LIMIT);
}

static bool is_option(const char *word) {
    return (*word == '/' || *word == '-') && word[1];
}

/* link cannot read a very long line, and cl looks for an option's value, and for what /link takes, on one line only. */
static const char *microsoft_lines(struct strings words) {
    struct strings pieces = {0};
    bool after_link = false;
    LIST_FOR_EACH(word, words) {
        after_link |= text_equal(*word, "/link");
        strings_add(&pieces, quoting_quote(QUOTING_WINDOWS, *word));
        bool takes_next = word + 1 < word_end && is_option(*word) && !is_option(word[1]);
        strings_add(&pieces, after_link || takes_next ? " " : "\r\n");
    }
    return strings_join(pieces, "");
}

static struct strings through_response_file(struct plan *plan, const struct step *step) {
    struct strings moved = strings_tail(step->argv, step->fixed + 1);
    struct bytes contents;
    if (step->response == RESPONSE_MICROSOFT)
        contents = encoding_to_utf16(microsoft_lines(moved));
    else /* on one line, because clang-cl does not look for an option's value on the next */
        contents =
            bytes_of_text(quoting_join(step->response == RESPONSE_GNU ? QUOTING_GNU : QUOTING_WINDOWS, moved, " "));
    const char *path = text_format("%s/arguments-%d.rsp", plan_temporary(plan), (int)(step - plan->items));
    plan_add_file(plan, (struct plan_file){.path = path, .text = contents.data, .size = contents.size});
    struct strings argv = strings_from(step->argv.items, step->fixed + 1);
    strings_add(&argv, text_concat(uses_wine(step) ? "@Z:" : "@", path_native(path)));
    return argv;
}

struct os_command plan_command(const struct step *step) {
    struct os_command command = {.argv = step->argv, .environment = step->environment, .directory = step->directory};
    return step->launcher ? launcher_command(step->launcher, command) : command;
}

void plan_shorten(struct plan *plan) {
    LIST_FOR_EACH(step, *plan)
        if (!fits(step))
            step->argv = through_response_file(plan, step);
}

struct relay {
    const struct step *step;
    struct buffer partial[2], ready;
};

static void write_or_fail(enum os_stream stream, struct bytes bytes) {
    if (!os_write(stream, bytes.data, bytes.size))
        fail("cannot pass on the tool's output: %s", os_error());
}

static void filter_line(struct relay *relay, enum os_stream stream, struct buffer *line) {
    const char *text = buffer_text(line);
    if (strlen(text) != line->size || line->size >= LINE_LIMIT)
        buffer_add(&relay->ready, text, line->size);
    else if (line->size && (text = relay->step->filter(relay->step->context, stream, text_copy(text, line->size))))
        buffer_add_text(&relay->ready, text);
    line->size = 0;
}

static void flush(struct relay *relay, enum os_stream stream) {
    write_or_fail(stream, buffer_bytes(&relay->ready));
    relay->ready.size = 0;
}

static void relay_piece(void *context, enum os_stream stream, struct bytes piece) {
    struct relay *relay = context;
    struct buffer *line = &relay->partial[stream == OS_STDERR];
    while (piece.size) {
        const char *end = memchr(piece.data, '\n', piece.size);
        size_t size = end ? (size_t)(end - piece.data) + 1 : piece.size;
        buffer_add(line, piece.data, size);
        piece = (struct bytes){piece.data + size, piece.size - size};
        if (end || line->size >= LINE_LIMIT)
            filter_line(relay, stream, line);
    }
    flush(relay, stream);
}

static struct os_result run_step(const struct plan *plan, const struct step *step) {
    if (step->is_shown)
        print("%s\n", quoting_display(step->argv));
    if (step->before)
        step->before(step->context);
    struct relay relay = {.step = step};
    struct os_command command = {
        .argv = step->argv,
        .environment = step->environment,
        .directory = step->directory,
        .on_output = step->filter ? relay_piece : NULL,
        .context = &relay,
    };
    struct os_result result = {0};
    bool must_tidy = plan->temporary || plan->files.count || plan->outputs.count || plan->finish;
    if (uses_wine(step))
        result = launcher_run(step->launcher, command);
    else if (plan->count == 1 && !must_tidy && !step->before && !step->filter && !step->after)
        os_become(&command);
    else
        result = os_run(&command);
    if (!result.started)
        fail("cannot run %s: %s; install it and run `vcwrap init` again", path_native(command.argv.items[0]),
             os_error());
    for (enum os_stream stream = OS_STDOUT; step->filter && stream <= OS_STDERR; stream++) {
        filter_line(&relay, stream, &relay.partial[stream == OS_STDERR]);
        flush(&relay, stream);
    }
    if (step->after)
        result.status = step->after(step->context, result.status);
    return result;
}

void plan_run(struct plan *plan) {
    plan_shorten(plan);
    LIST_FOR_EACH(file, plan->files)
        make_file(file);
    /* A device such as /dev/null, or a directory, is not ours to remove. */
    LIST_FOR_EACH(output, plan->outputs)
        if (os_stat(*output).kind <= OS_FILE && !os_is_link(*output))
            os_remove_at_exit(*output);
    LIST_FOR_EACH(step, *plan) {
        struct os_result result = run_step(plan, step);
        if (result.status || result.signal)
            os_exit_like(result);
    }
    if (plan->finish)
        plan->finish(plan->context);
    LIST_FOR_EACH(output, plan->outputs)
        os_keep_at_exit(*output);
    os_exit(0);
}
