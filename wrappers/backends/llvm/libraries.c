#include "wrappers/backends/llvm/libraries.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/coff.h"
#include "support/os/os.h"
#include "wrappers/options/library_files.h"

static const char *with_suffix(const char *name) {
    return text_among(text_lower(path_suffix(name)), ".lib .a .obj .o") ? name : text_concat(name, ".lib");
}

const char *libraries_name_in(const struct argument *argument) {
    if (argument_is(argument, DIALECT_GNU, "-l"))
        return *argument->value == ':' ? argument->value + 1 : text_concat(argument->value, ".lib");
    if (argument->role == ROLE_LIBRARY)
        return with_suffix(argument->value);
    return argument->role == ROLE_INPUT && text_ends_any_case(argument->value, ".lib") ? argument->value : NULL;
}

struct library libraries_find(const struct toolchain *toolchain, const struct invocation *invocation,
                              const char *name) {
    const char *path = file_exists(name) ? name : file_find_any_case(*name == '/' ? "/" : "", name);
    if (path || path_name(name) != name)
        return (struct library){path, false};
    if ((path = library_file_of_caller(invocation, name)))
        return (struct library){path, false};
    struct strings directories = toolchain->local.library;
    LIST_FOR_EACH(directory, directories)
        if ((path = library_file_in(*directory, name)))
            return (struct library){path, true};
    return (struct library){0};
}

struct aliases {
    struct plan *plan;
    const char *folder;
    struct string_set names, searched;
};

static void add_alias(struct aliases *aliases, const char *name, const char *path) {
    if (!aliases->names.count)
        plan_add_file(aliases->plan, (struct plan_file){.path = aliases->folder});
    if (string_set_add(&aliases->names, name))
        plan_add_file(aliases->plan,
                      (struct plan_file){.path = path_join(aliases->folder, name), .target = path_absolute(path)});
}

/* lld looks for a library's PDBs beside the name that it found it by. */
static void add_debug_files(struct aliases *aliases, const char *directory) {
    struct strings names = string_set_add(&aliases->searched, directory) ? os_list(directory) : (struct strings){0};
    LIST_FOR_EACH(name, names)
        if (text_ends_any_case(*name, ".pdb"))
            add_alias(aliases, *name, path_join(directory, *name));
}

const char *libraries_plan_aliases(const struct toolchain *toolchain, const struct invocation *invocation,
                                   struct plan *plan) {
    if (OS_IS_WINDOWS)
        return NULL;
    struct coff_contents wanted = {0};
    LIST_FOR_EACH(argument, invocation->sent) {
        const char *library = libraries_name_in(argument);
        if (library)
            strings_add(&wanted.libraries, library);
        else if (argument->role == ROLE_INPUT)
            coff_scan_file(argument->value, COFF_LIBRARIES, &wanted);
    }
    struct aliases aliases = {.plan = plan, .folder = text_concat(invocation_linked_file(invocation), ".libraries")};
    struct string_set seen = {0};
    for (size_t i = 0; i < wanted.libraries.count; i++) { /* the list grows as libraries name more */
        const char *name = with_suffix(wanted.libraries.items[i]);
        const char *path = string_set_add(&seen, name) ? libraries_find(toolchain, invocation, name).path : NULL;
        if (!path)
            continue;
        coff_scan_file(path, COFF_LIBRARIES, &wanted);
        if (text_equal(path, name) || path_name(name) != name)
            continue;
        add_alias(&aliases, name, path);
        if (invocation->debugs)
            add_debug_files(&aliases, path_parent(path));
    }
    return aliases.names.count ? aliases.folder : NULL;
}
