#include "wrappers/backends/cuda/preprocessed.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/sha256.h"
#include "support/base/text.h"
#include "wrappers/backends/cuda/quoting.h"
#include "wrappers/backends/cuda/source_text.h"
#include "wrappers/backends/msvc/spelling.h"

#include <string.h>

enum { OUTPUT_LIMIT = 256 * MEBIBYTE };

struct preprocessed {
    const struct launcher *wine;    /* NULL for a compiler of this host */
    const char *marker;             /* as this compiler starts one, since sccache knows only gcc's */
    struct strings locked, folders; /* of headers: the toolchain's, which the lock covers, and the caller's */
    struct strings options, files;
    struct string_set seen;
    struct source_macros macros;
};

static void add_file(struct preprocessed *text, const char *path) {
    path = path_normalize(path);
    if (string_set_add(&text->seen, path) && file_exists(path) &&
        !path_is_inside_any(path_absolute(path), text->locked))
        strings_add(&text->files, path);
}

/* Every file that the name could mean, since the order of the search depends on the compiler. */
static void add_named(struct preprocessed *text, const char *beside, const char *name) {
    name = text_replace(name, "\\", "/");
    for (size_t i = 0; i <= text->folders.count; i++) {
        const char *folder = i ? text->folders.items[i - 1] : beside, *path = path_join(folder, name);
        bool ignores_case = text->wine && !file_exists(path);
        path = ignores_case ? file_find_any_case(folder, name) : path;
        if (path)
            add_file(text, path);
    }
}

struct preprocessed *preprocessed_new(const struct toolchain *toolchain, const struct invocation *invocation,
                                      const struct launcher *launcher) {
    struct preprocessed *text = arena_allocate(sizeof *text);
    text->wine = launcher && launcher->wine ? launcher : NULL;
    text->marker = toolchain->settings.backend->cuda == CUDA_BY_WINDOWS_NVCC ? "#line" : "#";
    text->locked = toolchain_header_folders(toolchain);
    struct strings names = {0};
    LIST_FOR_EACH(argument, *invocation) {
        struct strings values =
            argument->dialect == DIALECT_NVCC ? nvcc_split_list(argument->value) : STRINGS(argument->value);
        if (role_is_include(argument->role))
            strings_extend(&text->folders, values);
        else if (argument->role == ROLE_INPUT || argument->role == ROLE_FORCED_INCLUDE)
            strings_extend(&names, values);
        else if (argument->role == ROLE_DEFINE)
            strings_extend(&names, source_named_files(text_concat("#define ", argument->value), &text->macros));
        if (argument->role != ROLE_INPUT && argument->role != ROLE_OUTPUT && argument->role != ROLE_DEPENDENCY)
            strings_extend(&text->options, argument->words);
    }
    LIST_FOR_EACH(name, names)
        add_named(text, ".", *name);
    return text;
}

const char *preprocessed_line(void *preprocessed, enum os_stream stream, const char *line) {
    struct preprocessed *text = preprocessed;
    const char *start = line + strspn(line, " \t"), *open = strchr(line, '"'), *close = strrchr(line, '"');
    if (stream != OS_STDOUT || open == close || !(text_after(start, "#line ") || text_after(start, "# ")))
        return line;
    const char *path = text_replace(text_copy(open + 1, (size_t)(close - open - 1)), "\\\\", "\\");
    path = text->wine ? msvc_spelling_host_path(text->wine, path) : path;
    add_file(text, path);
    return text->wine ? text_format("%.*s\"%s%s", (int)(open - line), line, path, close) : line;
}

static const char *ending(struct preprocessed *text) {
    struct buffer lines = {0};
    for (size_t i = 0; i < text->files.count; i++) {
        const char *path = text->files.items[i], *contents = file_try_text(path, SOURCE_LIMIT);
        struct strings names = source_named_files(source_without_comments(contents ? contents : ""), &text->macros);
        LIST_FOR_EACH(name, names)
            add_named(text, path_parent(path), *name);
        buffer_format(&lines, "\n%s 1 \"%s\"\n/* %s */", text->marker, path, source_hash(path));
    }
    buffer_format(&lines, "\n/* %s */\n", sha256_of(bytes_of_text(strings_join(text->options, "\n"))));
    if (source_assembles_names(&text->macros))
        buffer_format(&lines, "%s 1 \"unknown-headers-%016llx\"\n/* %016llx */\n", text->marker,
                      (unsigned long long)os_random(), (unsigned long long)os_random());
    return buffer_text(&lines);
}

void preprocessed_finish(struct preprocessed *text, const char *file) {
    if (!file) {
        print("%s", ending(text));
        return;
    }
    if (os_stat(file).kind != OS_FILE)
        return;
    struct buffer whole = {0};
    struct strings lines = text_lines(file_read(file, "preprocessed source", OUTPUT_LIMIT).data);
    LIST_FOR_EACH(line, lines)
        buffer_format(&whole, "%s\n", preprocessed_line(text, OS_STDOUT, *line));
    buffer_add_text(&whole, ending(text));
    file_write(file, buffer_bytes(&whole));
}
