#include "wrappers/backends/libraries.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/coff.h"
#include "support/os/os.h"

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

struct strings libraries_system_folders(const struct toolchain *toolchain) {
    struct strings folders = strings_from(toolchain->local.library.items, toolchain->local.library.count);
    if (toolchain->settings.backend->vendor == VENDOR_LLVM && toolchain->settings.backend->abi == ABI_MSVC)
        strings_add(&folders, path_join(toolchain->local_directory, BUILTINS_FOLDER));
    return folders;
}

static struct library_search *search_of(const struct toolchain *toolchain, const struct invocation *invocation) {
    struct library_search *search = invocation->libraries;
    if (!search->here.paths.count) {
        search->here.paths = STRINGS("");
        search->system.paths = libraries_system_folders(toolchain);
    }
    return search;
}

struct library libraries_find(const struct toolchain *toolchain, const struct invocation *invocation,
                              const char *name) {
    if (path_name(name) != name)
        return (struct library){name, file_exists(name) ? name : file_find_any_case(*name == '/' ? "/" : "", name),
                                false};
    struct library_search *search = search_of(toolchain, invocation);
    const char *path = library_file_named(&search->here, name);
    if (path || (path = library_file_in(&search->callers, name)))
        return (struct library){name, path, false};
    path = library_file_in(&search->system, name);
    return (struct library){name, path, path != NULL};
}

struct libraries libraries_wanted(const struct toolchain *toolchain, const struct invocation *invocation,
                                  struct arguments arguments) {
    struct coff_contents wanted = {0};
    LIST_FOR_EACH(argument, arguments) {
        const char *library = libraries_name_in(argument);
        if (library)
            strings_add(&wanted.libraries, library);
        else if (argument->role == ROLE_INPUT)
            coff_scan_file(argument->value, COFF_LIBRARIES, &wanted);
    }
    struct libraries libraries = {0};
    struct string_set seen = {0}, scanned = {0};
    for (size_t i = 0; i < wanted.libraries.count; i++) { /* the list grows as libraries name more */
        const char *name = with_suffix(wanted.libraries.items[i]);
        struct library library =
            string_set_add(&seen, name) ? libraries_find(toolchain, invocation, name) : (struct library){0};
        if (library.path)
            LIST_ADD(&libraries, library);
        if (library.path && string_set_add(&scanned, library.path))
            coff_scan_file(library.path, COFF_LIBRARIES, &wanted);
    }
    return libraries;
}

static bool is_excluded(const struct invocation *invocation, const char *name) {
    LIST_FOR_EACH(argument, *invocation)
        if (argument_is(argument, DIALECT_LINK, "NODEFAULTLIB") ||
            (argument_is(argument, DIALECT_LINK, "NODEFAULTLIB:") &&
             text_equal_any_case(with_suffix(argument->value), name)))
            return true;
    return false;
}

void libraries_read(const struct toolchain *toolchain, struct invocation *invocation) {
    if (invocation->tool != TOOL_LINK)
        return;
    struct strings namesakes = {0}, added = {0};
    LIST_FOR_EACH(argument, *invocation) {
        const char *path = libraries_name_in(argument), *name = path ? path_name(path) : NULL;
        const char *system = name != path ? library_file_in(&search_of(toolchain, invocation)->system, name) : NULL;
        if (system && !os_same_file(system, path))
            strings_add(&namesakes, text_lower(name));
    }
    if (!namesakes.count)
        return;
    struct libraries wanted = libraries_wanted(toolchain, invocation, invocation_arguments(invocation));
    LIST_FOR_EACH(library, wanted)
        if (library->is_system && strings_contain(namesakes, text_lower(library->name)) &&
            !is_excluded(invocation, library->name))
            strings_add_new(&added, text_lower(library->name));
    invocation_append(invocation, added);
}
