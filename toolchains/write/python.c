/* The Python for the target. It is no part of the lock: its files are ordinary inputs of the actions that use them, so
 * another Python or NumPy rebuilds only those. */
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "toolchains/find/python/target.h"
#include "toolchains/write/files.h"
#include "toolchains/write/module.h"
#include "toolchains/write/repository.h"
#include "toolchains/write/template.h"

#define FIRST_BAZEL_WITH_RULES "6"

static void copy(struct survey *survey, const char *name, const char *source) {
    files_add(survey, (struct output){.name = path_join(TARGET_PYTHON_FOLDER, name), .source = source});
}

static void copy_headers(struct survey *survey, const char *folder, const char *source) {
    struct strings names = directory_files(source);
    LIST_FOR_EACH(name, names)
        copy(survey, path_join(folder, *name), path_join(source, *name));
}

/* A target that says what to do, in the builds that need it. */
static void add_absent(struct survey *survey, const char *targets, const char *message) {
    struct strings values = STRINGS("names", template_starlark_list(text_split(targets, " ")), "message",
                                    template_starlark_string(text_concat("vcwrap: ", message)));
    buffer_add_text(&survey->build, template_fill("python/absent.BUILD.tpl", values));
}

void write_python(struct survey *survey) {
    struct local *local = &survey->toolchain.local;
    const struct target *target = survey->toolchain.settings.target;
    if (repository_is_at_least(survey, FIRST_BAZEL_WITH_RULES))
        files_write(survey, "python.bzl", template_text("python/python.bzl"));
    if (!local->given_python || text_equal(local->given_python, "none")) {
        add_absent(survey, "numpy_headers python python_headers",
                   "this toolchain has no Python; name one with `vcwrap init --python`, or the module's `python`");
        return;
    }
    if (target == &target_linux)
        fail("--python names a Python for Windows, and the %s back end builds for Linux; give --python none",
             survey->toolchain.settings.backend->name);
    struct target_python python = target_python_open(local->given_python);
    if (!text_equal(python.machine, target->name))
        fail("%s is a Python for %s, and the toolchain builds for %s; name another, or change --target",
             path_native(python.program), python.machine, target->name);
    local->python = python.program;
    local->python_folders = python.folders;
    strings_add(&survey->found, text_format("Python %s for the target, %s NumPy: %s", python.version,
                                            python.numpy_include ? "with" : "without", path_native(python.program)));

    module_tell(survey, "tool", python.library);
    module_tell(survey, "tree", python.include);
    module_tell(survey, python.numpy_include ? "tree" : "tool",
                python.numpy_include ? python.numpy_include : path_join(python.prefix, "Lib/site-packages/numpy"));

    files_write_wrapper(survey, TARGET_PYTHON_PROGRAM);
    copy_headers(survey, "include", python.include);
    copy(survey, path_name(python.library), python.library);
    /* Both kinds of Python share one pyconfig.h on Windows. */
    struct strings defines = python.is_free_threaded ? STRINGS("Py_GIL_DISABLED=1") : (struct strings){0};
    buffer_add_text(&survey->build,
                    template_fill("python/python.BUILD.tpl",
                                  STRINGS("program", TARGET_PYTHON_PROGRAM, "library", path_name(python.library),
                                          "defines", template_starlark_list(defines))));
    if (repository_is_at_least(survey, FIRST_BAZEL_WITH_RULES))
        buffer_add_text(&survey->build,
                        template_fill("python/program.BUILD.tpl", STRINGS("program", TARGET_PYTHON_PROGRAM)));
    if (!python.numpy_include) {
        add_absent(survey, "numpy_headers", "the toolchain's Python has no NumPy; install it, and run `vcwrap init`");
        return;
    }
    copy_headers(survey, "numpy", python.numpy_include);
    buffer_add_text(&survey->build, template_fill("python/numpy.BUILD.tpl", (struct strings){0}));
}
