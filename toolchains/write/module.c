#include "toolchains/write/module.h"

#include "support/base/path.h"
#include "support/os/os.h"
#include "toolchains/write/repository.h"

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
static void tell_paths(const struct survey *survey, const char *name, const struct ini *paths) {
    const char *directory = survey->toolchain.directory;
    LIST_FOR_EACH(path, *paths) {
        const char *watched = path_inside(path->value, directory) ? os_real_path(path->value) : path->value;
        if (watched && !path_inside(watched, directory) && !path_inside(watched, os_real_path(directory)))
            module_tell(survey, name, watched);
    }
}

void module_tell_findings(const struct survey *survey) {
    module_tell(survey, "cuda", survey->toolchain.lock.cuda);
    tell_paths(survey, "tool", &survey->toolchain.local.tools);
    tell_paths(survey, "tree", &survey->toolchain.local.trees);
}
