#include "wrappers/backends/msvc/program_database.h"

#include "support/base/path.h"
#include "support/base/sha256.h"
#include "support/base/text.h"
#include "wrappers/backends/msvc/paths.h"
#include "wrappers/wine/wine.h"

#include <string.h>

#define DEFAULT_NAME "vc140.pdb"

bool msvc_database_is_asked_for(const struct argument *argument) {
    return argument->role == ROLE_DEBUG && argument->dialect == DIALECT_CL &&
           text_among(argument->words.items[0] + 1, "Zi ZI");
}

static bool names_database(const struct argument *argument) {
    return argument_is(argument, DIALECT_CL, "Fd") || argument_is(argument, DIALECT_CL, "Fd:");
}

const char *msvc_database_path(const struct invocation *invocation) {
    const char *name = "";
    bool is_written = false;
    LIST_FOR_EACH(argument, invocation->sent) {
        if (argument->role == ROLE_DEBUG && !argument->for_linker)
            is_written = msvc_database_is_asked_for(argument);
        if (names_database(argument))
            name = wine_to_host(argument->value);
    }
    if (!is_written || !invocation_compiles(invocation))
        return NULL;
    if (!*path_name(name))
        name = text_concat(name, DEFAULT_NAME);
    return path_absolute(*path_suffix(name) ? name : text_concat(name, ".pdb"));
}

void msvc_database_spell(const struct launcher *launcher, const struct invocation *invocation,
                         struct arguments arguments) {
    const char *path = launcher->wine ? msvc_database_path(invocation) : NULL;
    if (!path)
        return;
    const char *lasting = wine_to_windows(path);
    bool is_renamed = (launcher->levels || launcher->drives.count) && strlen(lasting) <= MSVC_PATH_LIMIT;
    LIST_FOR_EACH(argument, arguments) {
        if (is_renamed && names_database(argument)) {
            argument->words.count = 0;
            argument->reason = "the PDB is named by its full path instead";
        } else if (is_renamed && msvc_database_is_asked_for(argument)) {
            argument->words = STRINGS(argument->words.items[0], text_concat("/Fd", lasting));
            argument->reason = "the linker must find the PDB from any directory";
        }
    }
}

void msvc_database_lock(const struct toolchain *toolchain, const char *path) {
    /* cl takes an empty file for a damaged PDB, so the lock is not on the PDB itself. */
    const char *directory = os_real_path(path_parent(path));
    const char *key = text_lower(path_join(directory ? directory : "", path_name(path)));
    const char *name = text_format("pdb-%.16s.lock", sha256_of(bytes_of_text(key)));
    if (!os_lock(path_join(path_join(toolchain->local_directory, WINE_FOLDER), name)) &&
        !os_lock(path_join(os_temporary_root(), text_concat("vcwrap-", name))))
        fail("cannot lock %s against other compiles: %s; compile with /Z7", path, os_error());
}
