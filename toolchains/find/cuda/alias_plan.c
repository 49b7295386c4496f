#include "toolchains/find/cuda/alias_plan.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"

#include <stdlib.h>
#include <string.h>

struct strings alias_folders(const struct cuda_toolkit *toolkit, const struct cudnn *cudnn) {
    struct strings folders = {0};
    if (cudnn && cudnn->runtime)
        strings_add(&folders, cudnn->runtime);
    LIST_FOR_EACH(folder, toolkit->runtime)
        strings_add_new(&folders, *folder);
    if (toolkit->cupti_library)
        strings_add_new(&folders, toolkit->cupti_library);
    return folders;
}

/* A library's own major version need not be its toolkit's: CUDA 11 ships cufft64_10.dll. So a composed name that
 * carries the toolkit's major version means this toolkit's file, whereas an import of cufft64_11.dll means CUDA 12's.
 * For the same reason cufft64_100.dll, which names the release 10.0, does not mean CUDA 11's cufft64_10.dll. */
static enum alias_verdict judge(struct alias wanted, struct library_name found, unsigned release) {
    struct library_name name = wanted.name;
    if (name.for_windows ? text_equal_any_case(name.file, found.file) : text_equal(name.file, found.file))
        return ALIAS_PRESENT;
    bool is_real_name = wanted.reason == ALIAS_IMPORTED || wanted.reason == ALIAS_MENTIONED;
    bool fits = name.major == release && (!is_real_name || name.minor >= 0 || name.major == found.major);
    if (library_name_is_cudnn(name))
        fits = name.major == found.major;
    return fits && wanted.reason != ALIAS_VERSIONED ? ALIAS_SAFE : ALIAS_OTHER_MAJOR;
}

/* Among equals the newest wins, and then the shortest name, which on Linux is the soname. */
static bool is_better(struct library_name found, struct library_name best) {
    return found.major != best.major ? found.major > best.major : strlen(found.file) < strlen(best.file);
}

struct alias alias_plan(struct strings folders, const char *release, const char *name, enum alias_reason reason) {
    struct alias alias = {library_name_parse(name), reason, ALIAS_ABSENT, NULL};
    struct library_name best = {.file = ""};
    LIST_FOR_EACH(folder, folders) {
        struct library_names names = library_names_in(*folder);
        LIST_FOR_EACH(found, names) {
            const char *path = path_join(*folder, found->file);
            if (!library_name_is_kin(alias.name, *found) || !file_exists(path))
                continue;
            enum alias_verdict verdict = judge(alias, *found, (unsigned)strtoul(release, NULL, 10));
            if (verdict < alias.verdict || (verdict == alias.verdict && is_better(*found, best))) {
                alias.verdict = verdict;
                alias.source = path;
                best = *found;
            }
        }
    }
    return alias;
}
