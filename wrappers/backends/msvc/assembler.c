#include "wrappers/backends/msvc/assembler.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/backends/msvc/object_name.h"
#include "wrappers/backends/msvc/spelling.h"
#include "wrappers/run/includes.h"

#include <string.h>

enum { SOURCE_LIMIT = 256 * MEBIBYTE };

/* The file that a line names with INCLUDE, or NULL. */
static const char *included_by(const char *line) {
    const char *rest = text_after_any_case(line + strspn(line, " \t"), "include");
    if (!rest || !*rest || !strchr(" \t<", *rest))
        return NULL;
    rest += strspn(rest, " \t");
    return *rest == '<' ? text_copy(rest + 1, strcspn(rest + 1, ">")) : text_trim(text_copy(rest, strcspn(rest, ";")));
}

/* Conditions are not evaluated, and each place that has the name counts, so no file that was read is missed. */
static void deliver_includes(const struct launcher *launcher, const struct invocation *invocation) {
    struct includes *includes = includes_new(launcher->toolchain, invocation);
    struct strings folders = STRINGS(""), files = strings_from(invocation->inputs.items, invocation->inputs.count);
    LIST_FOR_EACH(argument, *invocation)
        if (argument->role == ROLE_INCLUDE || argument->role == ROLE_QUOTE_INCLUDE)
            strings_add(&folders, argument->value);
    for (size_t i = 0; i < files.count; i++) {
        strings_add_new(&folders, path_parent(files.items[i]));
        const char *text = file_try_text(files.items[i], SOURCE_LIMIT);
        struct strings lines = text_lines(text ? text : "");
        LIST_FOR_EACH(line, lines) {
            const char *name = included_by(*line);
            for (size_t j = 0; name && j < folders.count; j++) {
                const char *path = msvc_spelling_on_disk(path_join(folders.items[j], launcher_to_host(launcher, name)));
                if (!file_exists(path))
                    continue;
                includes_add(includes, path);
                strings_add_new(&files, path_normalize(path));
            }
        }
    }
    includes_deliver(includes);
}

static const char *object_of(const char *source, const char *output) {
    const char *name = path_with_suffix(path_name(source), ".obj");
    if (!output || !*path_name(output))
        return path_join(output ? output : "", name);
    return *path_suffix(output) ? output : text_concat(output, ".obj");
}

void msvc_assembler_finish(const struct launcher *launcher, const struct invocation *invocation, int status) {
    /* Under Wine the working directory has a fixed name instead. */
    bool hides_directory =
        !launcher->wine && toolchain_is_reproducible(launcher->toolchain) && invocation->mode == MODE_COMPILE;
    LIST_FOR_EACH(source, invocation->inputs) {
        if (status && text_ends_any_case(*source, ".s"))
            warn("%s was read as MASM; if it has GNU syntax, use the clang-cl or mingw back end", path_native(*source));
        else if (!status && hides_directory)
            msvc_object_name_shorten(object_of(*source, invocation->output));
    }
    if (!status && includes_wanted(invocation))
        deliver_includes(launcher, invocation);
}
