/* Finds MinGW-w64 by asking clang where it would look. */
#include "support/base/capture.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/quoting.h"
#include "support/base/text.h"
#include "toolchains/choose/cuda.h"
#include "toolchains/choose/llvm.h"

#include <string.h>

struct mingw {
    struct strings cxx_include, include, library;
};

/* Debian has two builds of libstdc++, and clang picks the one without std::thread. */
static const char *with_threads(const char *directory) {
    const char *posix = text_replace(directory, "-win32", "-posix");
    return path_absolute(directory_exists(posix) ? posix : directory);
}

static struct capture ask(const struct llvm *llvm, const char *sysroot, struct strings question) {
    struct strings argv = STRINGS(llvm_program(llvm, "clang"), "--driver-mode=g++", "--target=x86_64-w64-mingw32");
    if (sysroot)
        strings_add(&argv, text_concat("--sysroot=", sysroot));
    strings_extend(&argv, question);
    return capture_command(
        (struct os_command){.argv = argv, .environment = STRINGS("CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH")});
}

/* The C++ headers come before clang's own, and the C headers after them. */
static void find_headers(const struct llvm *llvm, const char *sysroot, struct mingw *mingw) {
    const char *list = strstr(ask(llvm, sysroot, STRINGS("-E", "-v", "-x", "c++", "-")).err, "#include <...>");
    struct strings lines = strings_tail(text_lines(list), 1), *target = &mingw->cxx_include;
    for (size_t i = 0; i < lines.count && *lines.items[i] == ' '; i++) {
        const char *directory = with_threads(text_trim(lines.items[i]));
        if (os_same_file(directory, llvm->headers))
            target = &mingw->include;
        else
            strings_add_new(target, directory);
    }
}

static void find_libraries(const struct llvm *llvm, const char *sysroot, struct mingw *mingw) {
    struct strings words =
        quoting_split(QUOTING_GNU, ask(llvm, sysroot, STRINGS("-###", "-fuse-ld=lld", "-x", "c++", "-")).err);
    LIST_FOR_EACH(word, words)
        if (text_after(*word, "-L") && directory_exists(*word + 2))
            strings_add_new(&mingw->library, with_threads(*word + 2));
}

static bool any_has(struct strings directories, const char *name) {
    LIST_FOR_EACH(directory, directories)
        if (file_exists(path_join(*directory, name)))
            return true;
    return false;
}

static void record(struct survey *survey, const struct mingw *mingw) {
    const char *outer = NULL;
    LIST_FOR_EACH(directory, mingw->cxx_include) {
        strings_add(&survey->toolchain.local.cxx_include, *directory);
        if (!outer || !path_inside(*directory, outer))
            survey_tree(survey, &survey->toolchain.local.private_include, outer = *directory);
    }
    LIST_FOR_EACH(directory, mingw->include)
        survey_tree(survey, &survey->toolchain.local.include, *directory);
    LIST_FOR_EACH(directory, mingw->library) {
        survey_tree(survey, &survey->toolchain.local.library, *directory);
        strings_add(&survey->toolchain.local.runtime, *directory);
        if (directory_exists(path_join(path_parent(*directory), "bin")))
            strings_add(&survey->toolchain.local.runtime, path_join(path_parent(*directory), "bin"));
    }
    strings_add(&survey->found, text_format("MinGW-w64 in %s", path_native(path_parent(mingw->include.items[0]))));
}

const char *mingw_survey(struct survey *survey) {
    if (survey->toolchain.settings.target != TARGET_X64)
        return "it builds for x64 only";
    struct llvm llvm = llvm_find(survey);
    if (!llvm.bin)
        return LLVM_MISSING;
    const char *sysroot = survey->toolchain.local.given_mingw;
    struct mingw mingw = {0};
    find_headers(&llvm, sysroot, &mingw);
    find_libraries(&llvm, sysroot, &mingw);
    if (!any_has(mingw.include, "windows.h") || !any_has(mingw.cxx_include, "vector") ||
        !any_has(mingw.library, "crt2.o")) {
        if (sysroot)
            fail("--mingw names %s, which has no MinGW-w64 with C++ headers and libraries", path_native(sysroot));
        return "MinGW-w64 with its C++ library was not found (on Debian: apt install g++-mingw-w64-x86-64; elsewhere: "
               "--mingw PATH)";
    }
    cuda_choose_host(survey, &(struct host_compiler){"clang", llvm.version, 0, mingw.include}, 1);
    llvm_record(survey, &llvm, "ld.lld");
    record(survey, &mingw);
    return NULL;
}
