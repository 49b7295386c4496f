#include "toolchains/choose/llvm.h"

#include "support/base/capture.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "toolchains/choose/msvc.h"
#include "toolchains/find/msvc/discovery.h"

#include <string.h>

const char *llvm_program(const struct llvm *llvm, const char *name) {
    return path_join(llvm->bin, text_concat(name, OS_PROGRAM_SUFFIX));
}

static struct llvm llvm_in(const char *bin) {
    struct llvm llvm = {.bin = bin};
    if (!file_exists(llvm_program(&llvm, "clang")) || !file_exists(llvm_program(&llvm, "lld-link")) ||
        !file_exists(llvm_program(&llvm, "llvm-lib")))
        return (struct llvm){0};
    struct capture version = capture_output(STRINGS(llvm_program(&llvm, "clang"), "-dumpversion"));
    struct capture resources = capture_output(STRINGS(llvm_program(&llvm, "clang"), "-print-resource-dir"));
    if (!version.succeeded || !resources.succeeded)
        return (struct llvm){0};
    return (struct llvm){bin, text_trim(version.out), path_absolute(path_join(text_trim(resources.out), "include"))};
}

static struct strings candidate_folders(const struct survey *survey) {
    struct strings folders = {0}, path = file_search_path("PATH");
    LIST_FOR_EACH(directory, path) {
        const char *clang = os_real_path(path_join(*directory, "clang" OS_PROGRAM_SUFFIX));
        if (clang)
            strings_add_new(&folders, path_parent(clang));
    }
    const char *programs = OS_IS_WINDOWS ? os_variable("ProgramFiles") : NULL;
    if (programs)
        strings_add_new(&folders, path_normalize(path_join(programs, "LLVM/bin")));
    if (OS_IS_WINDOWS) {
        struct msvc_machine machine =
            msvc_discover(survey->toolchain.local.given_vs, survey->previous.named_visual_studio);
        LIST_FOR_EACH(install, machine.installs)
            strings_add_new(&folders, path_join((*install)->root, "VC/Tools/Llvm/x64/bin"));
    }
    struct strings packages = OS_IS_WINDOWS ? (struct strings){0} : os_list("/usr/lib");
    LIST_FOR_EACH(package, packages)
        if (text_after(*package, "llvm"))
            strings_add_new(&folders, text_format("/usr/lib/%s/bin", *package));
    return folders;
}

struct llvm llvm_find(struct survey *survey) {
    const char *given = survey->toolchain.local.given_llvm, *variable = os_variable("BAZEL_LLVM");
    const char *named = given || !variable ? given : path_absolute(text_unquote(variable));
    if (named) {
        struct llvm llvm = llvm_in(directory_exists(path_join(named, "bin")) ? path_join(named, "bin") : named);
        if (!llvm.bin)
            fail("%s names %s, which has no working clang, lld-link and llvm-lib; name the folder of a whole LLVM",
                 given ? "--llvm" : "BAZEL_LLVM", path_native(named));
        return llvm;
    }
    struct llvm best = {0};
    struct strings folders = candidate_folders(survey);
    LIST_FOR_EACH(folder, folders) {
        struct llvm llvm = llvm_in(*folder);
        if (llvm.bin && text_equal(llvm.version, survey->locked.clang))
            return llvm;
        if (llvm.bin && (!best.bin || text_compare_versions(llvm.version, best.version) > 0))
            best = llvm;
    }
    return best;
}

static const char *find_library(const struct llvm *llvm, const char *stem) {
    const char *major = text_version_start(llvm->version, 1);
    const char *folders[] = {llvm->bin, path_join(path_parent(llvm->bin), "lib"), "/usr/lib/x86_64-linux-gnu",
                             "/usr/lib64"};
    for (size_t i = 0; i < (text_after(llvm->bin, "/usr/") ? COUNT_OF(folders) : 2); i++) {
        struct strings names = os_list(folders[i]);
        LIST_FOR_EACH(name, names) {
            bool shared = OS_IS_WINDOWS ? text_ends(*name, ".dll") : strstr(*name, ".so") && strstr(*name, major);
            if (shared && text_after(*name, stem) && file_exists(path_join(folders[i], *name)))
                return path_join(folders[i], *name);
        }
    }
    return NULL;
}

/* Where the tools are small programs around shared libraries, those decide the output. */
static void record_libraries(struct survey *survey, const struct llvm *llvm) {
    static const char *const libraries[][2] = {{"clang", "libclang-cpp"}, {"llvm", "libLLVM"}};
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        const char *path = find_library(llvm, libraries[i][1]);
        if (path)
            survey_tool_part(survey, PROGRAM_COMPILER, libraries[i][0], path, NULL);
    }
}

static void probe_flags(struct survey *survey, const struct llvm *llvm) {
    static const char *const flags[] = {"-ffile-compilation-dir=.", "-ffile-prefix-map=a=b",
                                        "-gno-codeview-command-line"};
    struct strings argv = STRINGS(llvm_program(llvm, "clang"), "-fsyntax-only", "-x", "c", "-"), known = {0};
    strings_extend(&argv, strings_from(flags, COUNT_OF(flags)));
    struct strings complaints = text_lines(capture_output(argv).err);
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        bool refused = false;
        LIST_FOR_EACH(line, complaints)
            refused |= strstr(*line, "error") && strstr(*line, flags[i]);
        if (!refused)
            strings_add(&known, text_copy(flags[i], strcspn(flags[i], "=")));
    }
    survey->toolchain.lock.compiler_flags = known;
}

void llvm_record(struct survey *survey, const struct llvm *llvm, const char *linker) {
    static const char *const optional[PROGRAM_COUNT] = {[PROGRAM_ASSEMBLER] = "llvm-ml",
                                                        [PROGRAM_RC] = "llvm-rc",
                                                        [PROGRAM_MT] = "llvm-mt",
                                                        [PROGRAM_UNDNAME] = "llvm-undname",
                                                        [PROGRAM_AR] = "llvm-ar"};
    survey->toolchain.lock.clang = llvm->version;
    survey_tool(survey, PROGRAM_COMPILER, llvm_program(llvm, "clang"), llvm->version);
    record_libraries(survey, llvm);
    survey_tool(survey, PROGRAM_LINKER, llvm_program(llvm, linker), llvm->version);
    survey_tool(survey, PROGRAM_ARCHIVER, llvm_program(llvm, "llvm-lib"), llvm->version);
    for (enum program program = 0; program < PROGRAM_COUNT; program++)
        if (optional[program] && file_exists(llvm_program(llvm, optional[program])))
            survey_tool(survey, program, llvm_program(llvm, optional[program]), llvm->version);
    survey_tree(survey, &survey->toolchain.local.private_include, llvm->headers);
    probe_flags(survey, llvm);
    strings_add(&survey->found, text_format("LLVM %s in %s", llvm->version, path_native(llvm->bin)));
}

static void check_library_takes(const struct toolchain *toolchain, const struct llvm *llvm) {
    const char *wanted = msvc_least_clang(toolchain->local.include);
    if (wanted && !toolchain->settings.allow_unsupported && text_compare_versions(llvm->version, wanted) < 0)
        fail("LLVM %s in %s is too old for the C++ library of Visual C++ %s, which needs clang %s or newer (STL1000); "
             "name a newer one with --llvm, choose an older --toolset, or set allow_unsupported in vcwrap.ini",
             llvm->version, path_native(llvm->bin), toolchain->lock.toolset, wanted);
}

const char *clang_cl_survey(struct survey *survey) {
    struct llvm llvm = llvm_find(survey);
    survey->toolchain.lock.clang = llvm.version; /* the toolset is chosen to suit it */
    const char *obstacle = llvm.bin ? msvc_survey_libraries(survey) : LLVM_MISSING;
    if (obstacle)
        return obstacle;
    check_library_takes(&survey->toolchain, &llvm);
    llvm_record(survey, &llvm, "lld-link");
    return NULL;
}
