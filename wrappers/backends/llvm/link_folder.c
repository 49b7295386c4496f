#include "wrappers/backends/llvm/link_folder.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/backends/libraries.h"

#include <string.h>

struct link_folder link_folder_of(const struct invocation *invocation, struct plan *plan) {
    const char *file = invocation_linked_file(invocation);
    if (os_stat(file).kind == OS_OTHER) /* such as /dev/null */
        file = path_join(plan_temporary(plan), path_name(file));
    return (struct link_folder){plan, .path = text_concat(file, ".vcwrap-link")};
}

const char *link_folder_add(struct link_folder *folder, struct plan_file file) {
    if (!folder->names.count)
        plan_add_file(folder->plan, (struct plan_file){.path = folder->path});
    bool is_new = string_set_add(&folder->names, file.path);
    file.path = path_join(folder->path, file.path);
    if (is_new)
        plan_add_file(folder->plan, file);
    return file.path;
}

static const char *add_link(struct link_folder *folder, const char *name, const char *target) {
    return link_folder_add(folder, (struct plan_file){.path = name, .target = path_absolute(target)});
}

/* rustc makes rustcXXXXXX beside its output, and `cc a.c` has a folder of its own for the object. */
static bool is_temporary(const char *file) {
    const char *folder = path_parent(file), *name = path_name(folder);
    return (text_after(name, "rustc") && strlen(name) == strlen("rustcXXXXXX")) ||
           (text_after(name, "vcwrap-") && os_same_file(path_parent(folder), os_temporary_root()));
}

struct strings link_folder_words(struct link_folder *folder, const struct invocation *invocation) {
    struct strings words = {0};
    LIST_FOR_EACH(argument, invocation->sent) {
        const char *file = argument->value, *alias = file;
        bool is_read = argument->role == ROLE_INPUT || argument_is(argument, DIALECT_LINK, "DEF:") ||
                       argument_is(argument, DIALECT_LINK, "NATVIS:") || argument->role == ROLE_LIBRARY;
        if (is_read && invocation->debugs && is_temporary(file) && file_exists(file))
            alias = add_link(folder, text_format("%zu-%s", folder->names.count, path_name(file)), file);
        LIST_FOR_EACH(word, argument->words)
            strings_add(&words, alias == file ? *word : text_replace(*word, file, alias));
    }
    return words;
}

void link_folder_add_libraries(struct link_folder *folder, const struct toolchain *toolchain,
                               const struct invocation *invocation) {
    if (OS_IS_WINDOWS)
        return;
    struct libraries libraries = libraries_wanted(toolchain, invocation, invocation->sent);
    struct string_set searched = {0};
    LIST_FOR_EACH(library, libraries) {
        if (path_name(library->name) != library->name ||
            (!library->is_system && text_equal(path_name(library->path), library->name)))
            continue;
        add_link(folder, library->name, library->path);
        /* lld looks for a library's PDBs beside the name that it found it by. */
        const char *parent = path_parent(library->path);
        struct strings names =
            invocation->debugs && string_set_add(&searched, parent) ? os_list(parent) : (struct strings){0};
        LIST_FOR_EACH(name, names)
            if (text_ends_any_case(*name, ".pdb"))
                add_link(folder, *name, path_join(parent, *name));
    }
}
