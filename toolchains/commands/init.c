/* `vcwrap init`: surveys the machine, then writes the wrapper directory. */
#include "toolchains/choose/cuda.h"
#include "toolchains/choose/llvm.h"
#include "toolchains/choose/lock.h"
#include "toolchains/choose/msvc.h"
#include "toolchains/commands/commands.h"
#include "toolchains/write/cuda_bazel.h"
#include "toolchains/write/directory.h"
#include "toolchains/write/repository.h"
#include "toolchains/write/template.h"
#include "wrappers/backends/llvm/llvm.h"
#include "wrappers/base/file.h"
#include "wrappers/base/path.h"
#include "wrappers/base/text.h"
#include "wrappers/os/os.h"

#include <string.h>

/* In the order of preference. The native back end is used only when asked for. */
static const struct {
    const char *name;
    const char *(*survey)(struct survey *survey);
    const char *wrappers;
} backends[] = {
    {"msvc", msvc_survey, "cl link lib ml64 ml cc nvcc dumpbin undname rc mt"},
    {"clang-cl", clang_cl_survey, "cl link lib ml64 ml cc nvcc undname rc mt"},
    {"mingw", mingw_survey, "cl link lib ml64 cc nvcc undname rc mt"},
    {"native", native_survey, "cc c++ ar nvcc"},
};

static const struct {
    const char *flag, *section, *key;
    const char *value; /* of a switch */
} flag_settings[] = {
    {"--backend", "vcwrap", "backend", NULL},
    {"--target", "vcwrap", "target", NULL},
    {"--name", "vcwrap", "name", NULL},
    {"--bazel", "vcwrap", "bazel", NULL},
    {"--no-reproducible", "vcwrap", "reproducible", "false"},
    {"--toolset", "msvc", "toolset", NULL},
    {"--sdk", "msvc", "sdk", NULL},
    {"--cuda-arch", "cuda", "architectures", NULL},
    {"--allow-unsupported", "cuda", "allow_unsupported", "true"},
};

static void check_choice(const char *flag, const char *key, const char *value) {
    for (const struct setting *setting = setting_table; setting->key; setting++)
        if (text_equal(setting->key, key) && setting->choices && !text_among(text_lower(value), setting->choices))
            fail_usage("%s cannot be \"%s\"; use one of: %s", flag, value, text_replace(setting->choices, " ", ", "));
}

static void apply_flags(struct survey *survey) {
    for (size_t i = 0; i < COUNT_OF(flag_settings); i++) {
        if (!cli_has(survey->call, flag_settings[i].flag))
            continue;
        const char *value =
            flag_settings[i].value ? flag_settings[i].value : cli_value(survey->call, flag_settings[i].flag);
        check_choice(flag_settings[i].flag, flag_settings[i].key, value);
        survey_set(survey, flag_settings[i].section, flag_settings[i].key, value);
    }
    const char *name = settings_get(&survey->toolchain.settings, "vcwrap", "name");
    if (*name < 'a' || *name > 'z' || name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-")])
        fail_usage("the name cannot be \"%s\"; Bazel takes lower-case letters, digits, _ and -, starting with a letter",
                   name);
}

/* The overlay's patches are part of the toolchain, and lie beside its lock. */
static void adopt_lock(struct survey *survey, const char *path) {
    survey->locked = lock_read(path);
    lock_apply_settings(survey);
    const char *from = path_join(path_parent(path), "overlay/patches");
    const char *to = path_join(survey->toolchain.directory, "overlay/patches");
    struct strings patches = os_list(to).count ? (struct strings){0} : directory_files(from);
    LIST_FOR_EACH(patch, patches)
        file_write(path_join(to, *patch), file_read(path_join(from, *patch), "the patch", (size_t)256 * MEBIBYTE));
}

/* Returns the index of the back end. */
static size_t survey_backend(struct survey *survey) {
    const char *wanted = settings_get(&survey->toolchain.settings, "vcwrap", "backend");
    struct strings obstacles = {0};
    for (size_t i = 0; i < COUNT_OF(backends); i++) {
        if (*wanted ? !text_equal(wanted, backends[i].name) : text_equal(backends[i].name, "native"))
            continue;
        survey_set(survey, "vcwrap", "backend", backends[i].name);
        const char *obstacle = backends[i].survey(survey);
        if (obstacle && *wanted)
            fail("the %s back end cannot be used: %s", wanted, obstacle);
        if (obstacle) {
            strings_add(&obstacles, text_format("%s: %s", backends[i].name, obstacle));
            continue;
        }
        struct strings found = STRINGS(text_format("Back end %s, %s", backends[i].name,
                                                   *wanted ? "as chosen" : "the first that this machine has"));
        LIST_FOR_EACH(passed, obstacles)
            strings_add(&found, text_concat("  not ", *passed));
        strings_extend(&found, survey->found);
        survey->found = found;
        survey_fact(survey, "backend", backends[i].name);
        return i;
    }
    fail("no compiler was found. %s", strings_join(obstacles, ". "));
}

static void write_files(struct survey *survey, size_t backend, const char *lock_text) {
    directory_begin_writing(survey);
    struct strings names = text_split(backends[backend].wrappers, " ");
    LIST_FOR_EACH(name, names)
        survey_write_wrapper(survey, text_format("bin/%s" OS_PROGRAM_SUFFIX, *name));
    llvm_write_case_file(survey);
    if (text_equal(backends[backend].name, "mingw"))
        mingw_write_headers(survey);
    cuda_write(survey);
    if (!text_equal(backends[backend].name, "native"))
        msvc_write(survey);
    cuda_write_bazel(survey);
    repository_write(survey);
    survey_write(survey, ".gitignore", template_fill("repository/gitignore", (struct strings){0}));
    directory_finish(survey, lock_text);
}

static struct survey initialize(const char *directory, const struct cli_call *call) {
    struct survey survey = {.call = call};
    survey.toolchain.directory = path_absolute(OS_IS_WINDOWS ? text_replace(directory, "\"", "") : directory);
    survey.toolchain.local_directory = survey.toolchain.directory;
    if (strpbrk(survey.toolchain.directory, "\r\n"))
        fail_usage("Bazel cannot use a directory with a line break in its name; name another");
    struct os_lock *guard = directory_open(&survey);
    const char *locked = cli_value(call, "--locked");
    if (locked)
        adopt_lock(&survey, locked);
    apply_flags(&survey);
    repository_choose_bazel(&survey);

    cuda_survey_find(&survey);
    size_t backend = survey_backend(&survey);
    cuda_survey_record(&survey);
    const char *lock_text = lock_finish(&survey);
    struct strings differences =
        locked ? lock_differences(&survey.locked, &survey.toolchain.lock) : (struct strings){0};
    if (differences.count)
        fail("this machine does not match %s: %s; install those versions, or run `init` without --locked",
             path_native(locked), strings_join(differences, "; "));

    write_files(&survey, backend, lock_text);
    os_unlock(guard);
    return survey;
}

void init_renew(const char *directory) {
    static const struct cli_call no_flags;
    initialize(directory, &no_flags);
}

/* Reproducible debug information cannot name the real directory. */
static void print_source_mapping(const struct survey *survey) {
    const char *backend = toolchain_fact(&survey->toolchain, "backend");
    bool native = text_equal(backend, "native"), msvc = text_equal(backend, "msvc");
    /* lldb matches a PDB's paths only with their backslashes. DWARF's are relative. */
    const char *root = msvc ? "." : text_replace(LLVM_SOURCE_ROOT, "/", "\\");
    const char *pairs = msvc ? ". ROOT" : text_format("'%s' ROOT . ROOT", root);
    print("\n%s", template_fill(native ? "init/debug_linux.txt" : "init/debug_windows.txt.tpl",
                                STRINGS("root", root, "pairs", pairs)));
}

static int init(const struct cli_call *call) {
    struct survey survey = initialize(call->operands.items[0], call);
    print("Wrote %s\n  %s\n\n%s\n", path_native(survey.toolchain.directory), strings_join(survey.found, "\n  "),
          strings_join(survey.usage, "\n"));
    if (toolchain_is_reproducible(&survey.toolchain))
        print_source_mapping(&survey);
    const char *before = ini_get(&survey.previous, "vcwrap", "id");
    if (before && !text_equal(before, toolchain_id(&survey.toolchain)))
        print("\nThe toolchain has changed. If you use BAZEL_VC without importing vcwrap.bazelrc, run `bazel clean "
              "--expunge`.\n");
    return 0;
}

static const struct cli_flag flags[] = {
    {"--backend", "NAME", "msvc, clang-cl, mingw or native; by default the first of the first three that is found"},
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
    {"--bazel", "VERSION", "The Bazel to write for; by default the one in use"},
    {"--name", "NAME", "The name of the repository and of its --config; by default vcwrap"},
    {"--no-reproducible", NULL, "Add no flags for identical outputs"},
    {"--locked", "FILE", "Make the toolchain of this lock, or say what differs"},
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
