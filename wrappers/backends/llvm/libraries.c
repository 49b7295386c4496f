#include "wrappers/backends/llvm/libraries.h"

#include "wrappers/base/file.h"
#include "wrappers/base/path.h"
#include "wrappers/base/text.h"
#include "wrappers/formats/coff.h"
#include "wrappers/os/os.h"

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

static const char *find_in(const char *directory, const char *name) {
    const char *stem = path_with_suffix(name, "");
    const char *spellings[] = {name, text_format("lib%s.a", stem), text_format("lib%s.dll.a", stem),
                               text_concat("lib", name), text_concat(stem, ".a")};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        const char *path = path_join(directory, spellings[i]);
        if (file_exists(path))
            return path;
    }
    struct strings names = os_list(directory);
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        LIST_FOR_EACH(entry, names)
            if (text_equal_any_case(*entry, spellings[i]))
                return path_join(directory, *entry);
    return NULL;
}

struct library libraries_find(const struct toolchain *toolchain, const struct invocation *invocation,
                              const char *name) {
    const char *path = file_exists(name) ? name : file_find_any_case(*name == '/' ? "/" : "", name);
    if (path || path_name(name) != name)
        return (struct library){path, false};
    LIST_FOR_EACH(argument, *invocation)
        if (argument->role == ROLE_LIBRARY_PATH && (path = find_in(argument->value, name)))
            return (struct library){path, false};
    struct strings directories = toolchain->local.library;
    LIST_FOR_EACH(directory, directories)
        if ((path = find_in(*directory, name)))
            return (struct library){path, true};
    return (struct library){0};
}

/* lld looks for a library's PDBs beside the name that it found it by. */
static void add_debug_files(const char *library, const char *folder) {
    struct strings names = os_list(path_parent(library));
    LIST_FOR_EACH(name, names)
        if (text_ends_any_case(*name, ".pdb"))
            os_symbolic_link(path_absolute(path_join(path_parent(library), *name)), path_join(folder, *name));
}

void libraries_add_aliases(const struct toolchain *toolchain, const struct invocation *invocation, const char *option,
                           struct strings *argv) {
    if (OS_IS_WINDOWS)
        return;
    struct coff_contents wanted = {0};
    LIST_FOR_EACH(argument, *invocation) {
        const char *library = libraries_name_in(argument);
        if (library && argument->output.count)
            strings_add(&wanted.libraries, library);
        else if (argument->role == ROLE_INPUT)
            coff_scan_file(argument->value, COFF_LIBRARIES, &wanted);
    }
    const char *folder = text_concat(invocation->output ? invocation->output : "vcwrap", ".libraries");
    struct string_set seen = {0};
    bool made = false;
    for (size_t i = 0; i < wanted.libraries.count; i++) { /* the list grows as libraries name more */
        const char *name = with_suffix(wanted.libraries.items[i]);
        const char *path = string_set_add(&seen, name) ? libraries_find(toolchain, invocation, name).path : NULL;
        if (!path)
            continue;
        coff_scan_file(path, COFF_LIBRARIES, &wanted);
        if (text_equal(path, name) || path_name(name) != name)
            continue;
        if (!made) {
            os_remove(folder);
            os_remove_at_exit(folder);
            directory_make(folder);
            strings_add(argv, text_concat(option, folder));
        }
        made = true;
        if (!os_symbolic_link(path_absolute(path), path_join(folder, name)))
            file_link_or_copy(path, path_join(folder, name));
        add_debug_files(path, folder);
    }
}
