/* `vcwrap init`: surveys the machine, then writes the wrapper directory. */
#include "commands/commands.h"
#include "support/base/fail.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/choose/cuda.h"
#include "toolchains/choose/lock.h"
#include "toolchains/choose/parts.h"
#include "toolchains/write/directory.h"
#include "toolchains/write/module.h"
#include "toolchains/write/repository.h"
#include "toolchains/write/template.h"
#include "wrappers/backends/llvm/llvm.h"
#include "wrappers/record/identity.h"
#include "wrappers/wine/setup.h"

#include <string.h>

/* Each flag that takes a value has the name of its setting, or of its place in vcwrap.local, but for --cuda-arch. */
static void apply_flag(struct survey *survey, const char *flag, const struct key *key) {
    const char *value = cli_value(survey->call, flag);
    if (value && key->choices)
        cli_choice(flag, value, text_split(key->choices, " "));
    if (value)
        survey_set(survey, key, value);
}

static void apply_flags(struct survey *survey) {
    for (const struct key *key = settings_keys; key->section; key++)
        apply_flag(survey, key == SETTING(architectures) ? "--cuda-arch" : text_concat("--", key->name), key);
    if (cli_has(survey->call, "--no-reproducible"))
        SURVEY_SET(survey, reproducible, "false");
    if (cli_has(survey->call, "--allow-unsupported"))
        SURVEY_SET(survey, allow_unsupported, "true");
    survey->toolchain.local.module = cli_has(survey->call, "--module") ? MODULE_NAME : survey->previous.module;
    survey_places(survey);
    const char *name = survey->toolchain.settings.name;
    if (*name < 'a' || *name > 'z' || name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-")])
        fail_usage("the name cannot be \"%s\"; Bazel takes lower-case letters, digits, _ and -, starting with a letter",
                   name);
}

/* The overlay's patches are part of the toolchain, and lie beside its lock. Returns the copies, which a failure
 * removes again. */
static struct strings adopt_lock(struct survey *survey, const char *path) {
    survey->locked = lock_read(path);
    lock_apply_settings(survey);
    const char *from = path_join(path_parent(path), "overlay/patches");
    const char *to = path_join(survey->toolchain.directory, "overlay/patches");
    struct strings patches = directory_list(to).count ? (struct strings){0} : directory_files(from);
    LIST_FOR_EACH(patch, patches) {
        struct bytes contents = file_read(path_join(from, *patch), "the patch", (size_t)256 * MEBIBYTE);
        *patch = path_join(to, *patch);
        os_remove_at_exit(*patch);
        file_write(*patch, contents);
    }
    return patches;
}

static void list_files(struct survey *survey) {
    struct strings names = text_split(survey->toolchain.settings.backend->wrappers, " ");
    LIST_FOR_EACH(name, names)
        files_write_wrapper(survey, text_format("bin/%s" OS_PROGRAM_SUFFIX, *name));
    write_llvm(survey);
    write_cuda_view(survey);
    write_vc(survey);
    write_cuda_bazel(survey);
    write_python(survey);
    repository_write(survey);
    write_build_systems(survey);
}

static struct survey initialize(const char *directory, const struct cli_call *call) {
    struct survey survey = {.call = call};
    survey.toolchain.directory = path_absolute(directory);
    survey.toolchain.local_directory = survey.toolchain.directory;
    if (strpbrk(survey.toolchain.directory, "\r\n"))
        fail_usage("Bazel cannot use a directory with a line break in its name; name another");
    struct os_lock *guard = directory_open(&survey);
    const char *locked = cli_value(call, "--locked");
    struct strings patches = locked ? adopt_lock(&survey, locked) : (struct strings){0};
    apply_flags(&survey);
    module_tell_wishes(&survey);
    repository_choose_bazel(&survey);

    cuda_survey_find(&survey);
    survey_backend(&survey);
    cuda_survey_record(&survey);
    parts_survey(&survey);
    module_tell_findings(&survey);
    const char *lock_text = lock_finish(&survey);
    struct strings differences =
        locked ? identity_differences(&survey.locked, &survey.toolchain.lock) : (struct strings){0};
    if (differences.count)
        fail("this machine does not match %s: %s; install those versions, or run `init` without --locked",
             path_native(locked), strings_join(differences, "; "));

    progress_show("Writing %s", path_native(survey.toolchain.directory));
    list_files(&survey);
    directory_commit(&survey, lock_text);
    LIST_FOR_EACH(patch, patches)
        os_keep_at_exit(*patch);
    wine_setup(&survey.toolchain);
    progress_clear();
    os_unlock(guard);
    return survey;
}

void init_renew(const char *directory) {
    static const struct cli_call no_flags;
    initialize(directory, &no_flags);
}

/* Reproducible debug information cannot name the real directory. */
static void print_source_mapping(const struct survey *survey) {
    const struct backend *backend = survey->toolchain.settings.backend;
    bool native = backend->abi == ABI_LINUX, msvc = backend->vendor == VENDOR_MICROSOFT;
    /* lldb matches a PDB's paths only with their backslashes. DWARF's are relative. */
    const char *root = msvc ? "." : text_replace(LLVM_SOURCE_ROOT, "/", "\\");
    const char *pairs = msvc ? ". ROOT" : text_format("'%s' ROOT . ROOT", root);
    print("\n%s", template_fill(native ? "init/debug_linux.txt" : "init/debug_windows.txt.tpl",
                                STRINGS("root", root, "pairs", pairs)));
}

static int init(const struct cli_call *call) {
    struct survey survey = initialize(call->operands.items[0], call);
    if (cli_has(call, "--module"))
        return 0;
    print("Wrote %s\n  %s\n\n%s\n", path_native(survey.toolchain.directory), strings_join(survey.found, "\n  "),
          strings_join(survey.usage, "\n"));
    if (toolchain_is_reproducible(&survey.toolchain))
        print_source_mapping(&survey);
    const char *before = survey.previous.id;
    if (before && !text_equal(before, toolchain_id(&survey.toolchain)))
        print("\nThe toolchain has changed. If you use BAZEL_VC without importing vcwrap.bazelrc, run `bazel clean "
              "--expunge`.\n");
    return 0;
}

static const struct cli_flag flags[] = {
    {"--backend", "NAME", "One of" BACKENDS(BACKEND_NAME) "; by default the first for Windows that is found"},
    {"--target", "CPU", "x64 (the default), x86 or arm64"},
    {"--vs", "PATH", "A Visual Studio, or an msvc-wine or xwin tree"},
    {"--toolset", "VERSION", "As 14.29, 14.29.30133, v142, 1929 or 2019"},
    {"--sdk", "VERSION", "The Windows SDK"},
    {"--llvm", "PATH", "An LLVM, for clang-cl and mingw"},
    {"--mingw", "PATH", "A MinGW-w64"},
    {"--cuda", "PATH", "A CUDA toolkit, or none"},
    {"--cudnn", "PATH", "An unpacked cuDNN"},
    {"--cuda-arch", "LIST", "As 7.5,8.0,sm_90a or native"},
    {"--allow-unsupported", NULL, "Use a compiler and a CUDA that refuse each other"},
    {"--python", "PATH", "A Python for Windows, to build extensions for and to run tests with; or none"},
    {"--bazel", "VERSION", "The Bazel to write for; by default the one in use"},
    {"--name", "NAME", "The name of the repository and of its --config; by default vcwrap"},
    {"--no-reproducible", NULL, "Add no flags for identical outputs"},
    {"--locked", "FILE", "Make the toolchain of this lock, or say what differs"},
    {"--module", NULL, "For the Bazel module: write its repository, and print what it needs to know"},
    {0},
};

const struct cli_command init_command = {
    .name = "init",
    .usage = "DIR [OPTIONS]",
    .summary = "Find the compilers and write a wrapper directory",
    .details = "Run it again after a change of compilers, settings or vcwrap. It keeps earlier options and your edits.",
    .flags = flags,
    .least_operands = 1,
    .most_operands = 1,
    .run = init,
};
