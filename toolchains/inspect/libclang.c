#include "toolchains/inspect/libclang.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/library.h"
#include "support/os/os.h"
#include "toolchains/find/places.h"

#ifdef _WIN32
static const char names[] = "libclang.dll";
#else
static const char names[] = "libclang.so|libclang.so.*|libclang-1*.so*|libclang-2*.so*";
#endif

static const struct {
    bool on_windows;
    const char *variable; /* whose value is the root; NULL for "/" */
    const char *folders;
} usual_places[] = {
    {false, NULL, "usr/lib/llvm-*/lib|usr/lib/llvm*/lib64|usr/lib/llvm/*/lib64|usr/local/lib|usr/lib64|usr/lib"},
    {false, "CONDA_PREFIX", "lib"},
    {true, "ProgramFiles", "LLVM/bin|Microsoft Visual Studio/*/*/VC/Tools/Llvm/x64/bin"},
    {true, "ProgramFiles(x86)", "Microsoft Visual Studio/*/*/VC/Tools/Llvm/x64/bin"},
    {true, "VCINSTALLDIR", "Tools/Llvm/x64/bin"},
    {true, "CONDA_PREFIX", "Library/bin"},
};

static struct strings usual_folders(void) {
    struct strings folders = {0};
    for (size_t i = 0; i < COUNT_OF(usual_places); i++) {
        const char *root = usual_places[i].variable ? os_variable(usual_places[i].variable) : "/";
        if (root && usual_places[i].on_windows == OS_IS_WINDOWS)
            strings_extend(&folders, places_all(path_absolute(root), usual_places[i].folders));
    }
    const char *clang = file_find_program("clang");
    if (clang && (clang = os_real_path(clang)))
        strings_extend(&folders, places_all(path_parent(clang), ".|../lib|../lib64"));
    return folders;
}

static bool try_load(const char *path, struct libclang *clang, const char **cause) {
    struct os_library *library = os_library_open(path, cause);
    if (!library)
        return false;
    bool whole = true;
#define LOAD(name)                                                                                                     \
    whole &= (clang->name = (__typeof__(clang->name))os_library_function(library, "clang_" #name)) != NULL;
    LIBCLANG_FUNCTIONS(LOAD)
    *cause = text_format("%s is not libclang", path_native(path));
    return whole;
}

struct libclang libclang_load(void) {
    struct libclang clang = {0};
    const char *named = os_variable("VCWRAP_LIBCLANG"), *cause = NULL;
    if (named) {
        const char *path = path_absolute(text_unquote(named));
        const char *inside = directory_exists(path) ? places_first(path, names) : NULL;
        if (!try_load(inside ? inside : path, &clang, &cause))
            fail("VCWRAP_LIBCLANG does not load: %s", cause);
        return clang;
    }
    struct strings folders = usual_folders();
    LIST_FOR_EACH(folder, folders) {
        struct strings libraries = places_all(*folder, names);
        LIST_FOR_EACH(library, libraries)
            if (try_load(*library, &clang, &cause))
                return clang;
    }
    if (!try_load(OS_IS_WINDOWS ? "libclang.dll" : "libclang.so", &clang, &cause))
        fail("libclang was not found; install LLVM, or set VCWRAP_LIBCLANG to the library");
    return clang;
}
