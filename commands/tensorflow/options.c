/* The options of the build: the toolchain, and configure's answers. */
#include "commands/tensorflow/setup.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/find/cuda/view.h"
#include "toolchains/write/repository.h"

struct options {
    const struct setup *setup;
    struct strings lines;
};

static void heading(struct options *options, const char *text) {
    STRINGS_ADD(&options->lines, "", text_concat("# ", text));
}

static void add(struct options *options, const char *command, const char *option) {
    strings_add(&options->lines, text_format("%s %s", command, repository_rc_word(option)));
}

static void add_variable(struct options *options, const char *name, const char *value) {
    add(options, "build", text_format("--action_env=%s=%s", name, value));
}

static bool is_imported(const struct setup *setup) {
    LIST_FOR_EACH(line, setup->users_rc)
        if (text_equal(line->config, setup->toolchain->settings.name))
            return true;
    return false;
}

/* The options of the wrapper directory's own config, for every build. */
static void add_config(struct options *options, const char *path) {
    const char *name = options->setup->toolchain->settings.name;
    const char *label = text_format("=@%s//", name), *override = text_format("--override_repository=%s=", name);
    struct bazelrc lines = bazelrc_parse(file_read_text(path, "Bazel options file", MEBIBYTE), path);
    LIST_FOR_EACH(line, lines)
        for (size_t i = 0; text_equal(line->config, name) && i < line->arguments.count; i++) {
            const char *option = line->arguments.items[i], *directory = text_after(option, override);
            add(options, "build",
                directory ? text_concat("--override_repository=" TOOLCHAIN_REPOSITORY "=", directory)
                          : text_replace(option, label, "=@" TOOLCHAIN_REPOSITORY "//"));
        }
}

static void add_toolchain(struct options *options) {
    const struct setup *setup = options->setup;
    const char *directory = setup->toolchain->directory, *path = path_join(directory, "vcwrap.bazelrc");
    heading(options, "The toolchain. TensorFlow's configs for CUDA name one too, and the last wins.");
    if (!is_imported(setup))
        add(options, "import", path);
    add_config(options, path);
    add(options, "build:cuda", "--crosstool_top=@" TOOLCHAIN_REPOSITORY "//:toolchain");
    add(options, "build:using_cuda", "--crosstool_top=@" TOOLCHAIN_REPOSITORY "//:toolchain");
    struct strings flags = setup->for_windows ? repository_tensorflow_flags() : (struct strings){0};
    if (flags.count)
        strings_add(&options->lines, text_concat("build ", strings_join(flags, " ")));
    if (OS_IS_WINDOWS)
        add_variable(options, "BAZEL_VC", path_native(path_join(directory, "VC")));
    const char *bash = OS_IS_WINDOWS ? examine_bash() : NULL;
    if (bash) {
        add_variable(options, "BAZEL_SH", bash);
        add(options, "build", text_concat("--shell_executable=", bash));
    }
}

/* They lie inside the checkout, where //... would take their packages for TensorFlow's. */
static const char *own_packages(const struct setup *setup) {
    struct strings packages = {0};
    LIST_FOR_EACH(file, *setup)
        if (text_among(path_name(file->name), "BUILD BUILD.bazel"))
            strings_add(&packages, path_join(SETUP_FOLDER, path_parent(file->name)));
    return strings_join(packages, ",");
}

static void add_repositories(struct options *options) {
    const struct setup *setup = options->setup;
    if (!setup->repositories.count)
        return;
    heading(options, "Repositories that stand for those which TensorFlow and Bazel would make.");
    struct strings commands = STRINGS("build", "query");
    LIST_FOR_EACH(command, commands) {
        LIST_FOR_EACH(name, setup->repositories)
            add(options, *command,
                text_format("--override_repository=%s=%s/" SETUP_FOLDER "/%s", *name, setup->checkout, *name));
        add(options, *command, text_concat("--deleted_packages=", own_packages(setup)));
    }
    if (setup->is_cross && !setup->without_wheel)
        add(options, "build", "--package_path=%workspace%/" SETUP_FOLDER "/" PACKAGE_FOLDER ":%workspace%");
    add(options, "query", text_concat("--override_repository=" TOOLCHAIN_REPOSITORY "=", setup->toolchain->directory));
}

static void add_python(struct options *options) {
    const struct python *python = options->setup->examination.python;
    if (!python)
        return;
    add_variable(options, "PYTHON_BIN_PATH", python->program);
    LIST_FOR_EACH(site, python->sites)
        if (text_ends(*site, "-packages")) {
            add_variable(options, "PYTHON_LIB_PATH", *site);
            break;
        }
    add(options, "build", text_concat("--python_path=", python->program));
    bool is_second = python_version_meets(python->version, "==2.*");
    if (is_second)
        add(options, "build", "--host_force_python=PY2");
    /* Some tools are marked as Python 2, and from Bazel 0.25 on, all that they depend on would be compiled again. */
    if (text_compare_versions(options->setup->version, "1.14") >= 0)
        strings_add(&options->lines, text_concat("build --noincompatible_py3_is_default "
                                                 "--noincompatible_allow_python_version_transitions --python_version=",
                                                 is_second ? "PY2" : "PY3"));
}

/* As "7.5,8.6" where that says it all, since TensorFlow's own rules read no other form. */
static const char *capabilities(const struct setup *setup) {
    struct strings numbers = {0};
    LIST_FOR_EACH(gpu, setup->gpus) {
        if ((gpu->variant || gpu->ptx) && !KEEPS_CUDA_REPOSITORY)
            return architectures_format(setup->gpus);
        strings_add_new(&numbers, text_format("%u.%u", gpu->number / 10, gpu->number % 10));
    }
    return strings_join(numbers, ",");
}

/* With the defines of --config=cuda rather than the config, Bazel has no repeat to warn of when a user gives it. */
static void add_cuda(struct options *options) {
    const struct setup *setup = options->setup;
    const struct lock *lock = &setup->toolchain->lock;
    if (!lock->cuda)
        return;
    strings_add(&options->lines, "build --define=using_cuda=true --define=using_cuda_nvcc=true");
    add_variable(options, "TF_CUDA_VERSION", text_version_start(lock->cuda, 2));
    if (lock->cudnn)
        add_variable(options, "TF_CUDNN_VERSION", text_version_start(lock->cudnn, 1));
    add_variable(options, "TF_CUDA_COMPUTE_CAPABILITIES", capabilities(setup));
    if (!KEEPS_CUDA_REPOSITORY)
        return;
    add_variable(options, "TF_NEED_CUDA", "1");
    add_variable(options, "TF_CUDA_CLANG", "0");
    struct strings places = STRINGS("TF_CUDA_PATHS", "CUDA_TOOLKIT_PATH", "CUDNN_INSTALL_PATH");
    LIST_FOR_EACH(name, places)
        add_variable(options, *name, path_join(setup->toolchain->directory, VIEW_FOLDER));
}

static bool configure_has_run(const struct setup *setup) {
    const char *file = path_native(path_join(setup->checkout, CONFIGURE_RC ":"));
    LIST_FOR_EACH(line, setup->users_rc)
        if (text_equal(line->config, "opt") && text_after(line->place, file))
            return true;
    return false;
}

static void add_answers(struct options *options) {
    const struct setup *setup = options->setup;
    heading(options, "The answers to configure's questions.");
    add_python(options);
    add_cuda(options);
    if (setup->for_windows)
        STRINGS_ADD(&options->lines, "build --define=framework_shared_object=false --verbose_failures",
                    "build --copt=-w --host_copt=-w --copt=-DWIN32_LEAN_AND_MEAN --copt=-DNOGDI");
    if (OS_IS_WINDOWS)
        strings_add(&options->lines, "build --distinct_host_configuration=false");
    if (configure_has_run(setup))
        return; /* the rest are choices, and the user has made them */
    const char *tags = setup->for_windows ? "-benchmark-test,-no_oss,-no_windows" : "-benchmark-test,-no_oss";
    STRINGS_ADD(&options->lines,
                setup->for_windows
                    ? "build:opt --copt=/arch:AVX"
                    : "build:opt --copt=-march=native --copt=-Wno-sign-compare --host_copt=-march=native",
                "build:opt --define=with_default_optimizations=true", "build:xla --define=with_xla_support=true",
                "build:v2 --define=tf_api_version=2",
                text_format("test --test_tag_filters=%s --build_tag_filters=%s", tags, tags));
    if (OS_IS_WINDOWS) /* without it, cl takes more than 20 minutes for some files */
        add(options, "build", "--define=override_eigen_strong_inline=true");
}

void setup_plan_options(struct setup *setup) {
    struct options options = {
        setup,
        STRINGS("# Written by `vcwrap tensorflow`, which overwrites changes. Your own options go in " USER_RC ".")};
    add_toolchain(&options);
    add_repositories(&options);
    add_answers(&options);
    strings_extend(&options.lines, setup->fixes);
    setup_add_file(setup, path_name(SETUP_RC), text_concat(strings_join(options.lines, "\n"), "\n"));
    LIST_FOR_EACH(name, setup->repositories)
        if (!text_equal(*name, "bazel_tools"))
            setup_add_file(setup, path_join(*name, "WORKSPACE"), text_format("workspace(name = \"%s\")\n", *name));
}
