#include "wrappers/record/trees.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"

#define ANY_LIBRARY "*.a *.o *.lib *.obj *.dll *.so*"

/* A tree with patterns covers the files of the folder itself that match one, in lower case. Any other covers all. */
static const struct kind {
    const char *name;
    enum ledger_role role;
    const char *patterns;
} kinds[] = {
    {"library", LEDGER_LIBRARY, ANY_LIBRARY},
    {"library_x64", LEDGER_LIBRARY, NULL},
    {TREE_COMPILER_LIBRARIES, LEDGER_LIBRARY, ANY_LIBRARY},
    {TREE_C_LIBRARY, LEDGER_LIBRARY,
     "*crt1.o crti.o crtn.o ld-linux* libc.* libc_nonshared.a libm.* libm-*.a libmvec.* libpthread.* libdl.* librt.* "
     "libgcc_s.*"},
    {TREE_CUDA_LIBRARIES, LEDGER_LIBRARY,
     "libcud*.a libcu*_static*.a libculibos.a libnv*_static.a libnpp*.a cud*.lib cublas*.lib cufft*.lib curand*.lib "
     "cusolver*.lib cusparse*.lib nv*.lib npp*.lib"},
    {TREE_RUNTIME, LEDGER_RUNTIME,
     "vcruntime*.dll msvcp*.dll concrt*.dll vcomp*.dll vcamp*.dll vccorlib*.dll ucrtbase*.dll libomp*.dll pgort*.dll "
     "clang_rt.asan*.dll libstdc++*.dll libgcc_s*.dll libwinpthread*.dll libgomp*.dll libatomic*.dll libssp*.dll "
     "libquadmath*.dll libc++*.dll libunwind*.dll"},
    {NULL, LEDGER_HEADER, NULL},
};

static const struct kind *kind_of(const char *tree) {
    const struct kind *kind = kinds;
    while (kind->name && !(text_after(tree, kind->name) && *text_after(tree, kind->name) == '.'))
        kind++;
    return kind;
}

enum ledger_role tree_role(const char *tree) {
    return kind_of(tree)->role;
}

bool tree_is_selection(const char *tree) {
    return kind_of(tree)->patterns && !text_equal(kind_of(tree)->name, "library");
}

struct strings tree_files(const char *tree, const char *folder) {
    const struct kind *kind = kind_of(tree);
    if (!kind->patterns)
        return directory_files(folder);
    struct strings names = directory_list(folder), files = {0};
    LIST_FOR_EACH(name, names)
        if (text_matches_any(text_lower(*name), kind->patterns) && file_exists(path_join(folder, *name)))
            strings_add(&files, *name);
    return files;
}
