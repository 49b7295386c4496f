#include "wrappers/wine/stacks.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/binary.h"
#include "wrappers/wine/drives.h"
#include "wrappers/wine/protocol.h"
#include "wrappers/wine/sources.h"

#include <stdlib.h>
#include <string.h>

enum { ABORT_STATUS = 3, ABORT_SIZE = 160 };

#define ACCESS_VIOLATION 0xC0000005

static const struct {
    uint32_t code;
    const char *name;
} exceptions[] = {
    {0x80000003, "a breakpoint"},           {ACCESS_VIOLATION, "an access violation"},
    {0xC000001D, "an illegal instruction"}, {0xC0000094, "an integer division by zero"},
    {0xC0000095, "an integer overflow"},    {0xC00000FD, "a stack overflow"},
    {0xC0000374, "a damaged heap"},         {0xC0000409, "a failed check of the C runtime"},
    {0xC0000417, "an invalid parameter"},   {0xE06D7363, "an uncaught C++ exception"},
};

/* The functions that show why a program ended itself. The first row that its stack has decides. */
static const struct {
    const char *functions, *cause;
} endings[] = {
    {"__cxa_throw __cxa_rethrow", "an uncaught C++ exception"},
    {"_wassert _assert", "a failed assertion"},
    {"abort", "a call of abort()"},
};

/* Names */

struct module {
    const char *name;
    const char *path; /* the real one; NULL if it is gone */
    bool is_system, has_symbols;
    struct binary binary;
    struct binary_exports exports;
};

struct modules {
    LIST_OF(struct module);
};

static struct module *module_of(struct modules *modules, const char *name, const struct launcher *launcher,
                                const char *drive) {
    LIST_FOR_EACH(module, *modules)
        if (text_equal(module->name, name))
            return module;
    const char *host = launcher_to_host(launcher, name), *on_c = text_after_any_case(host, "c:/");
    const char *found = *name ? file_find_any_case(on_c ? drive : "/", on_c ? on_c : host + 1) : NULL;
    struct module module = {.name = name,
                            .path = found ? os_real_path(found) : NULL,
                            .is_system = on_c && text_after_any_case(on_c, "windows/")};
    module.binary = binary_read(module.path ? os_map(module.path) : (struct bytes){0});
    module.exports = binary_exports(&module.binary);
    LIST_ADD(modules, module);
    return &modules->items[modules->count - 1];
}

/* Microsoft's static runtime has no name for it, but it raises SIGABRT (mov ecx, 22; call) at its start. */
static bool is_abort(const struct module *module, const struct wine_frame *frame) {
    struct bytes code = bytes_slice(binary_at(&module->binary, frame->start), 0, frame->offset - frame->start);
    return frame->start && code.size <= ABORT_SIZE && bytes_find(code, (struct bytes){"\xB9\x16\0\0\0\xE8", 6});
}

static const char *plain_name(const struct module *module, const struct wine_frame *frame) {
    enum { LEAF_SIZE = 32 };
    LIST_FOR_EACH(export, module->exports)
        if ((frame->start ? export->address == frame->start : frame->offset - export->address < LEAF_SIZE) &&
            !text_after(export->name, "_o_")) /* the C library's second name for each function */
            return export->name;
    return is_abort(module, frame) ? "abort" : NULL;
}

/* A frame's address is that after its call, which may belong to the next line. */
static uint64_t place_of(const struct wine_stack *stack, const struct wine_frame *frame) {
    bool is_exact = frame == stack->items && (stack->exception || text_equal(stack->kind, STACK_STOPPED));
    return frame->offset - !is_exact;
}

/* A link to the module's real folder gives dbghelp a short path, with the PDB beside it. */
static void ask_dbghelp(struct wine_stacks stacks, struct module *module, const char *link,
                        const struct launcher *launcher, const char *drive, struct os_command command) {
    wine_link(path_parent(module->path), path_join(drive, link));
    const char *shown = path_with_backslashes(text_format("C:/%s/%s", link, path_name(module->path)));
    struct buffer questions = {0};
    LIST_FOR_EACH(stack, stacks)
        LIST_FOR_EACH(frame, *stack)
            if (text_equal(frame->module, module->name))
                buffer_format(&questions, "%s\t%llu\n", shown, (unsigned long long)place_of(stack, frame));
    command.input = buffer_bytes(&questions);
    struct strings answers = text_lines(capture_command(command).out);
    size_t next = 0;
    LIST_FOR_EACH(stack, stacks)
        LIST_FOR_EACH(frame, *stack) {
            if (!text_equal(frame->module, module->name) || next == answers.count)
                continue;
            const char *answer = answers.items[next++];
            struct strings fields = *answer == '\t' ? (struct strings){0} : text_split(answer, "\t");
            frame->function = fields.count ? fields.items[0] : NULL;
            if (fields.count < 3)
                continue;
            frame->file = wine_source_path(launcher, module->path, fields.items[1]);
            frame->line = strtoull(fields.items[2], NULL, 10);
            module->has_symbols = true;
        }
}

/* Text */

static const char *exception_name(uint64_t code) {
    for (size_t i = 0; i < COUNT_OF(exceptions); i++)
        if (exceptions[i].code == code)
            return text_format("%s (0x%08llX)", exceptions[i].name, (unsigned long long)code);
    return text_format("the exception 0x%08llX", (unsigned long long)code);
}

static const char *fault_of(const struct wine_stack *stack) {
    const char *name = exception_name(stack->exception);
    if (stack->exception != ACCESS_VIOLATION)
        return name;
    const char *verb = stack->parameters[0] == 0 ? "reading" : stack->parameters[0] == 1 ? "writing" : "running";
    return text_format("%s, %s address 0x%llX", name, verb, (unsigned long long)stack->parameters[1]);
}

/* Drops the frames above the one that shows the cause. NULL if the program only chose the status of abort(). */
static const char *ending_of(struct wine_stack *stack) {
    for (size_t row = 0; row < COUNT_OF(endings); row++)
        for (size_t i = stack->count; i-- > 0;)
            if (stack->items[i].function && text_among(stack->items[i].function, endings[row].functions)) {
                stack->items += i;
                stack->count -= i;
                return endings[row].cause;
            }
    return stack->status == ABORT_STATUS ? NULL : exception_name(stack->status);
}

static const char *headline(struct wine_stack *stack) {
    const char *cause;
    if (text_equal(stack->kind, STACK_STOPPED))
        return "was here when the run was stopped";
    if (text_equal(stack->kind, STACK_HANDLED))
        return text_format("met %s, which the program handled", fault_of(stack));
    if (text_equal(stack->kind, STACK_CRASH))
        return text_concat("crashed with ", fault_of(stack));
    if (text_equal(stack->kind, STACK_ENDING))
        return (cause = ending_of(stack)) ? text_concat("ended the process after ", cause) : NULL;
    return text_equal(stack->kind, STACK_DIALOG) ? "opened a dialog" : "made a report";
}

static void add_frames(struct buffer *text, const struct wine_stack *stack) {
    for (size_t i = 0, same; i < stack->count; i += same) {
        const struct wine_frame *frame = &stack->items[i];
        const char *module = path_name(text_replace(frame->module, "\\", "/"));
        buffer_format(text, "    #%zu %s%s", i, frame->function ? frame->function : "", frame->function ? " " : "");
        if (frame->file)
            buffer_format(text, "at %s:%llu\n", frame->file, (unsigned long long)frame->line);
        else
            buffer_format(text, "in %s%s0x%llx\n", module, *module ? "+" : "", (unsigned long long)frame->offset);
        for (same = 1; i + same < stack->count && frame[same].offset == frame->offset;)
            same++;
        if (same > 1)
            buffer_format(text, "    ... and %zu more of the same\n", same - 1);
    }
}

void wine_stacks_print(struct wine_stacks stacks, const struct launcher *launcher, const char *drive,
                       struct os_command symbols) {
    struct modules modules = {0};
    LIST_FOR_EACH(stack, stacks)
        LIST_FOR_EACH(frame, *stack)
            module_of(&modules, frame->module, launcher, drive);
    LIST_FOR_EACH(module, modules)
        if (module->path && !module->is_system)
            ask_dbghelp(stacks, module, text_format(PARENT_FOLDER "/%td", module - modules.items), launcher, drive,
                        symbols);
    struct buffer text = {0};
    struct strings bare = {0};
    LIST_FOR_EACH(stack, stacks) {
        LIST_FOR_EACH(frame, *stack)
            if (!frame->function)
                frame->function = plain_name(module_of(&modules, frame->module, launcher, drive), frame);
        const char *deed = headline(stack);
        if (!deed)
            continue;
        buffer_format(&text, "vcwrap: thread %llu of process %llu %s:\n", (unsigned long long)stack->thread,
                      (unsigned long long)stack->process, deed);
        add_frames(&text, stack);
        LIST_FOR_EACH(frame, *stack) {
            const struct module *module = module_of(&modules, frame->module, launcher, drive);
            if (module->path && !module->is_system && !module->has_symbols)
                strings_add_new(&bare, path_name(module->path));
        }
    }
    if (bare.count)
        buffer_format(&text,
                      "vcwrap: no debug information was found for %s; for functions and lines, compile with /Z7, link "
                      "with /DEBUG and keep the PDB beside it (in Bazel: -c dbg)\n",
                      strings_join(bare, ", "));
    os_write(OS_STDERR, text.data, text.size);
}
