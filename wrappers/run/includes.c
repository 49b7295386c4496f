#include "wrappers/run/includes.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/options/outputs.h"
#include "wrappers/record/locked.h"
#include "wrappers/run/probes.h"

#include <string.h>

enum { MAKEFILE_LIMIT = 256 * MEBIBYTE };

struct includes {
    const struct toolchain *toolchain;
    const struct invocation *invocation;
    const char *directory;
    struct strings ignored, headers;
    struct strings unlisted; /* the headers in ignored folders */
    struct string_set seen, listed;
    const char *makefile;
    bool lists_probes;
};

bool includes_wanted(const struct invocation *invocation) {
    return invocation->show_includes || invocation->dependency_file;
}

void includes_ignore(struct includes *includes, const char *directory) {
    strings_add(&includes->ignored, path_absolute(directory));
}

static const char *relative_to_root(const struct includes *includes, const char *path) {
    /* Bazel's spelling of the working directory comes first, since on a remote worker that directory may be "/". */
    const char *inside = path_inside(path, "/proc/self/cwd");
    if (!inside)
        inside = path_inside(path, includes->directory);
    return inside ? inside : path;
}

struct includes *includes_new(const struct toolchain *toolchain, const struct invocation *invocation) {
    struct includes *includes = arena_allocate(sizeof *includes);
    includes->toolchain = toolchain;
    includes->invocation = invocation;
    includes->lists_probes = invocation_find(invocation, DIALECT_CROSSTOOL, PRECOMPILING_OPTION) != NULL;
    includes->directory = path_normalize(os_working_directory());
    includes->ignored = toolchain_header_folders(toolchain);
    strings_add(&includes->ignored, path_join(toolchain->local_directory, FIXED_HEADERS));
    LIST_FOR_EACH(input, invocation->inputs)
        string_set_add(&includes->listed, relative_to_root(includes, path_normalize(*input)));
    LIST_FOR_EACH(file, invocation->also_read)
        includes_add(includes, *file);
    return includes;
}

/* Where a name leads through a link, removing "name/.." changes the file that is meant. */
static const char *normalize_safely(const char *path) {
    const char *normal = path_normalize(path);
    if (OS_IS_WINDOWS || !strstr(path, "/../") || os_same_file(normal, path) || !file_exists(path))
        return normal;
    const char *real = os_real_path(path);
    return real ? real : normal;
}

void includes_add(struct includes *includes, const char *path) {
    if (!*path || !string_set_add(&includes->seen, path))
        return;
    path = normalize_safely(path);
    bool is_ignored = path_is_inside_any(path, includes->ignored);
    if (is_ignored)
        strings_add(&includes->unlisted, path);
    path = relative_to_root(includes, path);
    struct strings probed =
        includes->lists_probes ? probes_absent(includes->invocation, path, is_ignored) : (struct strings){0};
    LIST_FOR_EACH(name, probed)
        if (string_set_add(&includes->listed, text_concat(PROBED_MARK, *name)))
            strings_add(&includes->headers, text_concat(PROBED_MARK, *name));
    if (is_ignored)
        return;
    if (OS_IS_WINDOWS && !path_is_absolute(path)) {
        const char *on_disk = file_find_any_case("", path);
        path = on_disk ? on_disk : path;
    }
    if (string_set_add(&includes->listed, path))
        strings_add(&includes->headers, path);
}

static bool is_blank(char c) {
    return !c || c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static bool continues_line(const char *text) {
    return text[0] == '\\' && (text[1] == '\n' || text[1] == '\r');
}

/* A backslash escapes only a space, a hash or a line break, so Windows paths keep theirs. Returns what follows. */
static const char *read_makefile_word(const char *text, char **word) {
    for (; !is_blank(*text) && !continues_line(text); text++) {
        if ((*text == '\\' && (text[1] == ' ' || text[1] == '#')) || (*text == '$' && text[1] == '$'))
            text++;
        *(*word)++ = *text;
    }
    return text;
}

struct strings includes_parse_makefile(const char *text) {
    struct strings prerequisites = {0};
    char *end = arena_allocate(strlen(text) + 1);
    for (bool after_colon = false; *text;) {
        if (continues_line(text)) {
            text += text[1] == '\r' && text[2] == '\n' ? 3 : 2;
        } else if (is_blank(*text)) {
            after_colon &= *text++ != '\n';
        } else {
            const char *word = end;
            text = read_makefile_word(text, &end);
            if (after_colon)
                strings_add(&prerequisites, word);
            after_colon |= end[-1] == ':';
            end++;
        }
    }
    return prerequisites;
}

const char *includes_add_makefile(struct includes *includes, const char *file) {
    const char *text = file_read(file, "the compiler's list of headers", MAKEFILE_LIMIT).data;
    struct strings prerequisites = includes_parse_makefile(text);
    LIST_FOR_EACH(path, prerequisites)
        includes_add(includes, *path);
    return text;
}

static void add_escaped(struct buffer *makefile, const char *path) {
    for (size_t plain; path[plain = strcspn(path, " #$")]; path += plain + 1) {
        buffer_add(makefile, path, plain);
        buffer_add_char(makefile, path[plain] == '$' ? '$' : '\\');
        buffer_add_char(makefile, path[plain]);
    }
    buffer_add_text(makefile, path);
}

static void write_makefile(const struct includes *includes) {
    const struct invocation *invocation = includes->invocation;
    struct buffer makefile = {0};
    if (invocation->dependency_target)
        buffer_add_text(&makefile, invocation->dependency_target);
    else
        add_escaped(&makefile,
                    invocation->output ? invocation->output : path_with_suffix(invocation->dependency_file, ".o"));
    buffer_add_char(&makefile, ':');
    struct strings paths = {0};
    LIST_FOR_EACH(input, invocation->inputs)
        strings_add(&paths, relative_to_root(includes, path_normalize(*input)));
    strings_extend(&paths, includes->headers);
    LIST_FOR_EACH(path, paths) {
        buffer_add_text(&makefile, " \\\n  ");
        add_escaped(&makefile, *path);
    }
    buffer_add_char(&makefile, '\n');
    if (!os_write_file(invocation->dependency_file, buffer_bytes(&makefile), false))
        fail("cannot write %s: %s", path_native(invocation->dependency_file), os_error());
}

static void check_unlisted(void *context) {
    const struct includes *includes = context;
    locked_check_headers(includes->toolchain, includes->unlisted);
}

static struct strings outputs_of(const struct invocation *invocation) {
    bool is_cl = invocation->tool == TOOL_CL;
    if (!is_cl && invocation->output && !directory_exists(invocation->output))
        return STRINGS(invocation->output);
    struct strings made = {0};
    LIST_FOR_EACH(input, *invocation) {
        const char *file =
            invocation_language_of(invocation, input) ? outputs_of_compile(invocation, input->value) : NULL;
        if (file && (is_cl || invocation->mode == MODE_COMPILE))
            strings_add(&made, file);
    }
    if (is_cl && invocation->mode == MODE_LINK && invocation->inputs.count)
        strings_add(&made, outputs_of_link(invocation, invocation_makes_dll(invocation) ? ".dll" : ".exe"));
    return made;
}

/* The compiler has already written its output, which make would take for a good one. */
static void check_lock(struct includes *includes) {
    const char *failure = fail_catch(check_unlisted, includes);
    if (!failure)
        return;
    struct strings made = outputs_of(includes->invocation);
    LIST_FOR_EACH(path, made)
        if (file_exists(*path) && !strings_contain(includes->invocation->inputs, *path))
            os_remove(*path);
    fail("%s", failure);
}

/* Bazel has these files as inputs. Any other build system learns from this list when to compile again. Without a sign
 * of one, the notes stay the compiler's own. */
static struct strings own_files(const struct includes *includes) {
    const struct toolchain *toolchain = includes->toolchain;
    bool is_wanted = toolchain->purpose == PURPOSE_VERBATIM &&
                     (includes->invocation->dependency_file || includes->makefile || os_variable("MAKELEVEL") ||
                      os_variable("CCACHE_DISABLE") || file_exists("build.ninja"));
    return is_wanted ? STRINGS(path_join(toolchain->directory, SETTINGS_FILE), os_executable()) : (struct strings){0};
}

void includes_deliver(struct includes *includes) {
    /* Preprocessed text has standard output to itself. */
    includes_deliver_on(includes, includes->invocation->mode == MODE_PREPROCESS ? OS_STDERR : OS_STDOUT);
}

void includes_deliver_on(struct includes *includes, enum os_stream stream) {
    const struct invocation *invocation = includes->invocation;
    check_lock(includes);
    strings_extend(&includes->headers, own_files(includes));
    if (invocation->dependency_file)
        write_makefile(includes);
    if (!invocation->show_includes)
        return;
    struct buffer notes = {0};
    LIST_FOR_EACH(header, includes->headers) {
        buffer_add_text(&notes, INCLUDE_NOTE " ");
        buffer_add_text(&notes, path_native(*header));
        buffer_add_char(&notes, '\n');
    }
    if (!os_write(stream, notes.data, notes.size))
        fail("cannot report the included files: %s", os_error());
}

static int deliver_from_makefile(void *context, int status) {
    struct includes *includes = context;
    if (status != 0)
        return status;
    includes_add_makefile(includes, includes->makefile);
    includes_deliver(includes);
    return 0;
}

const char *includes_through_makefile(const struct toolchain *toolchain, const struct invocation *invocation,
                                      struct plan *plan, struct step *step) {
    struct includes *includes = includes_new(toolchain, invocation);
    if (plan->temporary) /* clang lists the module map that layering_read() puts there */
        includes_ignore(includes, plan->temporary);
    includes->makefile = invocation->dependency_file;
    if (includes->makefile)
        strings_add(&plan->outputs, includes->makefile);
    else
        includes->makefile = path_join(plan_temporary(plan), "headers.d");
    step->context = includes;
    step->after = deliver_from_makefile;
    return includes->makefile;
}

static int check_makefile(void *context, int status) {
    struct includes *includes = context;
    const char *path = includes->makefile;
    if (status != 0 || !file_exists(path))
        return status;
    const char *text = includes_add_makefile(includes, path), *end = text;
    check_lock(includes);
    while (*end && *end != '\n' && *end != '\r') /* to the end of the first rule */
        end += continues_line(end) ? 1 + strspn(end + 1, "\r") + (end[1 + strspn(end + 1, "\r")] == '\n') : 1;
    struct buffer makefile = {0};
    buffer_add(&makefile, text, (size_t)(end - text));
    struct strings own = own_files(includes);
    LIST_FOR_EACH(file, own) {
        buffer_add_text(&makefile, " \\\n  ");
        add_escaped(&makefile, *file);
    }
    buffer_add_text(&makefile, end);
    file_write(path, buffer_bytes(&makefile));
    return 0;
}

static void watch(const struct toolchain *toolchain, const struct invocation *invocation, struct step *step,
                  const char *makefile) {
    struct includes *includes = includes_new(toolchain, invocation);
    includes->makefile = makefile;
    step->context = includes;
    step->after = check_makefile;
}

void includes_after_driver(const struct toolchain *toolchain, const struct invocation *invocation, struct step *step) {
    if (invocation_find(invocation, DIALECT_GNU, "-MMD")) /* which leaves out the system's headers */
        STRINGS_ADD(&step->argv, "-Xclang", "-sys-header-deps");
    if (invocation->dependency_file)
        watch(toolchain, invocation, step, invocation->dependency_file);
}

void includes_after_passed(const struct toolchain *toolchain, const struct invocation *invocation, struct plan *plan) {
    static const char *const options[] = {"-clang:-MF", "/clang:-MF", "-Wp,-MD,"};
    struct step *step = plan->count ? &plan->items[plan->count - 1] : NULL;
    if (os_variable("CARGO_MANIFEST_DIR") && invocation_compiles(invocation) && !includes_wanted(invocation) &&
        invocation->mode == MODE_COMPILE)
        locked_check_every_header(toolchain);
    if (!step || step->context || !invocation_compiles(invocation))
        return;
    LIST_FOR_EACH(argument, *invocation)
        for (size_t i = 0; i < COUNT_OF(options); i++)
            if (text_after(argument->words.items[0], options[i]))
                watch(toolchain, invocation, step, text_after(argument->words.items[0], options[i]));
}
