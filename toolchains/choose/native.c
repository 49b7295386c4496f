#include "wrappers/backends/native/native.h"
#include "support/base/capture.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "toolchains/choose/cuda.h"
#include "toolchains/find/cuda/host_compilers.h"
#include "wrappers/record/trees.h"

/* The programs behind the driver, which decide the output as much as it does. */
static const struct {
    const char *program, *families;
} helpers[] = {
    {"cc1", "gcc"},         {"cc1plus", "gcc"}, {"collect2", "gcc"}, {"lto1", "gcc"},
    {"lto-wrapper", "gcc"}, {"as", "gcc"},      {"ld", "gcc clang"},
};

static const char *helper_of(const char *compiler, const char *program) {
    struct capture answer = capture_output(STRINGS(compiler, text_concat("-print-prog-name=", program)));
    const char *path = answer.succeeded ? host_compilers_program(text_trim(answer.out)) : NULL;
    if (!path) /* clang answers from PATH, where a wrapper may come first */
        path = host_compilers_program(program);
    return path ? os_real_path(path) : NULL;
}

static struct strings optional_flags(const char *compiler) {
    static const char *const trials[][2] = {
        {"-ffile-prefix-map", "-ffile-prefix-map=a=b"},
        {"-fno-canonical-system-headers", "-fno-canonical-system-headers"},
    };
    struct strings flags = {0};
    for (size_t i = 0; i < COUNT_OF(trials); i++)
        if (capture_output(STRINGS(compiler, trials[i][1], "-Werror", "-x", "c", "-E", "-")).succeeded)
            strings_add(&flags, trials[i][0]);
    return flags;
}

/* The compiler that CC names, now or at an earlier `init` here; NULL if there is none. */
static const char *named_compiler(const struct survey *survey) {
    const char *variable = os_variable("CC") ? text_unquote(os_variable("CC")) : NULL;
    const char *path = variable ? host_compilers_program(variable) : NULL;
    if (path)
        return path;
    if (variable && !file_exists(variable) && !file_find_program(variable))
        fail("CC is \"%s\", which is not a program; set it to the path of gcc or clang alone, or unset it", variable);
    path = survey->previous.named_compiler;
    return file_exists(path) ? path : NULL;
}

/* The folder of a file that the compiler links by itself, or NULL. */
static const char *folder_of(const char *compiler, const char *question) {
    struct capture answer = capture_output(STRINGS(compiler, question));
    const char *path = answer.succeeded ? text_trim(answer.out) : "";
    return path_is_absolute(path) && file_exists(path) ? os_real_path(path_parent(path)) : NULL;
}

static void record_libraries(struct survey *survey, const char *compiler) {
    static const char *const questions[][2] = {
        {TREE_COMPILER_LIBRARIES, "-print-file-name=crtbegin.o"},
        {TREE_COMPILER_LIBRARIES, "-print-file-name=libclang_rt.builtins-x86_64.a"},
        {TREE_COMPILER_LIBRARIES, "-print-file-name=libclang_rt.builtins.a"},
        {TREE_C_LIBRARY, "-print-file-name=crt1.o"},
        {TREE_C_LIBRARY, "-print-file-name=libc.so.6"},
    };
    for (size_t i = 0; i < COUNT_OF(questions); i++) {
        const char *folder = folder_of(compiler, questions[i][1]);
        if (folder)
            survey_more_files(survey, questions[i][0], folder);
    }
}

static void record(struct survey *survey, const struct host_compiler *compiler, const char *path) {
    survey_tool(survey, PROGRAM_COMPILER, path, compiler->version);
    survey->toolchain.lock.compiler_family = compiler->family;
    survey->toolchain.lock.compiler_flags = optional_flags(path);
    for (size_t i = 0; i < COUNT_OF(helpers); i++) {
        const char *helper =
            text_among(compiler->family, helpers[i].families) ? helper_of(path, helpers[i].program) : NULL;
        if (helper)
            survey_tool_part(survey, PROGRAM_COMPILER, helpers[i].program, helper, NULL);
    }
    const char *driver = native_cpp_driver(&survey->toolchain);
    if (!os_same_file(driver, path))
        survey_tool_part(survey, PROGRAM_COMPILER, "c++", driver, NULL);
    record_libraries(survey, path);
    LIST_FOR_EACH(folder, compiler->include)
        survey_tree(survey, &survey->toolchain.local.private_include, *folder);
}

const char *native_survey(struct survey *survey) {
    if (OS_IS_WINDOWS)
        return "it builds for Linux, on Linux";
    const char *named = named_compiler(survey);
    struct host_compilers compilers = named ? (struct host_compilers){0} : host_compilers_find();
    const char *fault = named ? host_compilers_add(&compilers, named) : NULL;
    if (fault)
        fail("%s, which CC names, does not compile C++ (%s); set CC to gcc or clang", named, fault);
    if (!compilers.count)
        return "no gcc or clang on PATH compiles C++; install g++ or clang, or set CC";
    size_t chosen = cuda_choose_host(survey, compilers.items, compilers.count);
    const struct host_compiler *compiler = &compilers.items[chosen];
    const char *path = compilers.paths.items[chosen];
    const char *archiver = os_variable("AR") ? host_compilers_program(os_variable("AR")) : NULL;
    if (!archiver && !(archiver = helper_of(path, "ar")))
        return "there is no ar on PATH; install binutils";
    record(survey, compiler, path);
    survey_tool(survey, PROGRAM_AR, archiver, NULL);
    if (named)
        survey->toolchain.local.named_compiler = named;
    strings_add(&survey->found, text_format("Compiler: %s %s at %s%s", compiler->family, compiler->version, path,
                                            named ? ", named by CC" : ""));
    return NULL;
}
