/* `vcwrap tensorflow`: sets a checkout up to build with a wrapper directory, and says what remains to do. */
#include "commands/commands.h"
#include "commands/tensorflow/setup.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/find/cuda/alias_plan.h"

#include <string.h>

#define PIP_PACKAGE "bazel-bin/tensorflow/tools/pip_package/"

static const char *planned_text(const struct setup *setup, const char *name) {
    LIST_FOR_EACH(file, *setup)
        if (text_equal(file->name, name))
            return file->contents.data;
    return "";
}

static void print_step(const char *purpose, const char *command) {
    print("\n%s\n\n    %s\n", purpose, command);
}

/* TensorFlow composes the names of the libraries that it loads, and newer toolkits do not follow its rule. */
static void print_library_names(const struct setup *setup) {
    const struct cuda_toolkit *toolkit = setup->examination.toolkit;
    struct strings names = library_names_configured(planned_text(setup, CUDA_CONFIG)), renamed = {0};
    for (size_t i = 0; toolkit && i < names.count; i++) {
        struct alias alias =
            alias_plan(alias_folders(toolkit, NULL), toolkit->version, names.items[i], ALIAS_CONFIGURED);
        if (alias.verdict == ALIAS_SAFE)
            strings_add(&renamed, names.items[i]);
    }
    if (renamed.count)
        print_step(
            text_format("TensorFlow will load %s, which CUDA %s has under other names. Make those names, and put "
                        "their folder on %s:",
                        strings_join(renamed, ", "), toolkit->version, setup->for_windows ? "PATH" : "LD_LIBRARY_PATH"),
            FIX_COMMAND("vcwrap", "alias", "--cuda", path_native(toolkit->path), "--out", "cuda-aliases", "--for",
                        path_native(SETUP_FOLDER "/" CUDA_CONFIG)));
}

/* Most of the build's time goes into kernels, once for each architecture. */
static void print_shared_ptx(const struct setup *setup) {
    struct architectures later = {0};
    LIST_FOR_EACH(gpu, setup->gpus)
        LIST_FOR_EACH(other, setup->gpus)
            if (!gpu->variant && !other->variant && other->number / 10 == gpu->number / 10 &&
                other->number < gpu->number)
                architectures_add(&later, *gpu);
    if (later.count && !text_equal(setup->toolchain->settings.share_ptx, "family"))
        print(
            "\nWith `share_ptx = family` under [cuda] in %s, the kernels compile sooner, since %s would reuse the PTX "
            "of an older GPU of the family.\n",
            path_native(path_join(setup->toolchain->directory, SETTINGS_FILE)), architectures_format(later));
}

static void print_cross_steps(const struct setup *setup) {
    print("\nYou can build TensorFlow's C++ libraries, kernels and tests. %s: %s.\n",
          setup->without_def ? "Its DLLs and its wheel do not build" : "Its DLLs build too, but its wheel does not",
          setup->without_wheel);
    print_step("In the checkout, build with TensorFlow's own commands, such as:",
               "bazel build --config=opt //tensorflow/core:lib");
}

static void print_wheel_steps(void) {
    print_step("In the checkout, build with TensorFlow's own command:",
               "bazel build --config=opt //tensorflow/tools/pip_package:build_pip_package");
    if (OS_IS_WINDOWS)
        print_step("Bazel leaves an archive of 2 GiB or more with 0 bytes. If it has, repair it:",
                   FIX_COMMAND("vcwrap", "zip", "--repair", path_native(PIP_PACKAGE "simple_console_for_windows.zip")));
    print_step("Then make the wheel:",
               FIX_COMMAND(path_native(PIP_PACKAGE "build_pip_package"), OS_IS_WINDOWS ? "C:/wheel" : "/tmp/wheel"));
}

static void print_steps(const struct setup *setup) {
    const struct lock *lock = &setup->toolchain->lock;
    bool is_ported = strstr(planned_text(setup, CUDA_CONFIG), "TF_CUDART_VERSION");
    if (lock->cuda && text_compare_versions(lock->cuda, "11") >= 0 && !is_ported)
        print(
            "\nTensorFlow %s was written for CUDA 10 and cuDNN 7. Its files that use what CUDA %s has dropped, such as "
            "those of tensorflow/stream_executor/cuda, need patches of yours before a whole build passes.\n",
            setup->version, lock->cuda);
    print_shared_ptx(setup);
    if (setup->without_wheel)
        print_cross_steps(setup);
    else
        print_wheel_steps();
    print_library_names(setup);
}

static void print_changes(const char *verb, const char *checkout, struct strings changes) {
    if (changes.count)
        print("%s %s:\n  %s\n", verb, path_native(checkout), strings_join(changes, "\n  "));
    else
        print("There is nothing to change in %s.\n", path_native(checkout));
}

/* The folder that was named, or the workspace around the working directory. */
static const char *find_checkout(const struct cli_call *call) {
    if (call->operands.count < 2) {
        const char *workspace = examine_find_workspace();
        return workspace ? workspace : os_working_directory();
    }
    const char *checkout = path_absolute(call->operands.items[1]);
    if (!directory_exists(checkout))
        fail("there is no folder %s; name a checkout of TensorFlow after DIR", path_native(checkout));
    return checkout;
}

static int run(const struct cli_call *call) {
    bool dry_run = cli_has(call, "--dry-run");
    struct setup setup = {.examination.call = call, .checkout = find_checkout(call)};
    if (cli_has(call, "--undo")) {
        print_changes(dry_run ? "Would remove from" : "Removed from", setup.checkout,
                      setup_undo(setup.checkout, dry_run));
        return 0;
    }
    if (strpbrk(setup.checkout, "\r\n"))
        fail_usage("Bazel cannot use a checkout with a line break in its name; move it");
    struct toolchain toolchain = toolchain_open(call->operands.items[0]);
    setup.toolchain = setup.examination.toolchain = &toolchain;
    setup.for_windows = toolchain.settings.backend->abi != ABI_LINUX;
    setup.is_cross = setup.for_windows && !OS_IS_WINDOWS;
    setup_check_version(&setup);
    setup_examine(&setup);
    print("TensorFlow %s in %s\n\n%s\n", setup.version, path_native(setup.checkout),
          report_shown(&setup.examination.report));
    if (report_count(&setup.examination.report, LEVEL_ERROR) && !cli_has(call, "--force"))
        fail("nothing was changed; fix the errors above and run this again, or add --force to build what can be built");

    setup_plan_cuda(&setup);
    setup_plan_def_files(&setup);
    setup_plan_wheel(&setup);
    setup_plan_fixes(&setup);
    setup_plan_options(&setup);
    print_changes(dry_run ? "Would write in" : "Wrote in", setup.checkout, setup_apply(&setup, dry_run));
    if (dry_run)
        print("\n%s would hold:\n\n%s", path_native(SETUP_RC), planned_text(&setup, path_name(SETUP_RC)));
    print_steps(&setup);
    return 0;
}

static const struct cli_flag flags[] = {
    {"--python", "EXE",
     "The Python that the build runs; by default that of an earlier set-up, or else the first on PATH"},
    {"--dry-run", NULL, "Show the changes, and make none"},
    {"--undo", NULL, "Take the set-up out of the checkout"},
    {"--force", NULL, "Set the checkout up even if something that it needs is missing"},
    {0},
};

const struct cli_command tensorflow_command = {
    .name = "tensorflow",
    .usage = "DIR [CHECKOUT] [--python EXE] [--dry-run] [--undo]",
    .summary = "Set a TensorFlow checkout up to build with a wrapper directory",
    .details =
        "It takes the place of ./configure, and changes no tracked file. CHECKOUT is by default the one around the\n"
        "working directory.",
    .flags = flags,
    .least_operands = 1,
    .most_operands = 2,
    .run = run,
};
