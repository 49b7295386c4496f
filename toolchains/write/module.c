#include "toolchains/write/module.h"

#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/write/repository.h"
#include "wrappers/record/trees.h"

void module_tell(const struct survey *survey, const char *name, const char *value) {
    if (cli_has(survey->call, "--module") && value && *value)
        print("%s=%s\n", name, value);
}

void module_tell_wishes(const struct survey *survey) {
    const struct settings *settings = &survey->toolchain.settings;
    module_tell(survey, "platform", repository_platform(survey));
    module_tell(survey, "version", settings->toolset);
    module_tell(survey, "version", settings->sdk);
}

/* Bazel refuses to watch a repository's own files. A link among them stands for the file that it leads to. */
static void tell_path(const struct survey *survey, const char *name, const char *path) {
    const char *directory = survey->toolchain.directory;
    const char *watched = path_inside(path, directory) ? os_real_path(path) : path;
    if (watched && !path_inside(watched, directory) && !path_inside(watched, os_real_path(directory)))
        module_tell(survey, name, watched);
}

/* Bazel hashes all that it watches, whenever a server starts. So a folder that is shared with other software is watched
 * by its locked files, and CUDA's gigabytes are left to the check of each link. */
static void tell_tree(const struct survey *survey, const struct ini_entry *tree) {
    if (!tree_is_selection(tree->key)) {
        tell_path(survey, "tree", tree->value);
    } else if (!text_after(tree->key, TREE_CUDA_LIBRARIES)) {
        struct strings files = tree_files(tree->key, tree->value);
        LIST_FOR_EACH(file, files)
            tell_path(survey, "tool", path_join(tree->value, *file));
    }
}

void module_tell_findings(const struct survey *survey) {
    module_tell(survey, "cuda", survey->toolchain.lock.cuda);
    LIST_FOR_EACH(tool, survey->toolchain.local.tools)
        tell_path(survey, "tool", tool->value);
    LIST_FOR_EACH(tree, survey->toolchain.local.trees)
        tell_tree(survey, tree);
}
