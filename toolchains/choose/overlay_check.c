#include "support/base/path.h"
#include "support/base/text.h"
#include "toolchains/choose/overlay.h"
#include "toolchains/find/inspection.h"

/* clang is not nvcc, and finds fault with the headers as NVIDIA ships them. So only new errors count, and in device
 * code, whose built-in names clang lacks here, only those of syntax. */
static const struct pass {
    const char *arguments;
    bool syntax_only;
} passes[] = {
    {"-xc++", false},
    {"-xcuda --cuda-host-only -nocudainc -nocudalib -D__CUDACC__", true},
    {"-xcuda --cuda-host-only -nocudainc -nocudalib -D__CUDACC__ -D__CUDA_ARCH__=900", true},
};

/* Inner headers are reached as a compile reaches them: X.hpp through X.h, and crt/ through cuda_runtime.h. */
static struct strings pass_arguments(const struct pass *pass, const char *root, const struct view *view,
                                     struct strings changed, struct strings system_include) {
    struct strings arguments = text_split(pass->arguments, " ");
    STRINGS_ADD(&arguments, "-std=c++17", "-w", "-D__NV_NO_HOST_COMPILER_CHECK", "-I", path_join(root, "include"), "-I",
                path_join(root, "include/cccl"), "-I", path_join(root, "extras/CUPTI/include"));
    if (view->for_windows)
        STRINGS_ADD(&arguments, "--target=x86_64-pc-windows-msvc", "-D_ALLOW_COMPILER_AND_STL_VERSION_MISMATCH");
    LIST_FOR_EACH(folder, system_include)
        STRINGS_ADD(&arguments, "-idirafter", *folder);
    STRINGS_ADD(&arguments, "-include", "cuda_runtime.h");
    LIST_FOR_EACH(name, changed) {
        const struct view_file *outer =
            text_ends(*name, ".hpp") ? view_find(view, path_with_suffix(*name, ".h")) : NULL;
        if (!text_after(*name, "include/crt/") || !view_find(view, *name)->source)
            STRINGS_ADD(&arguments, "-include", path_join(root, outer ? outer->name : *name));
    }
    return arguments;
}

static bool counts(const struct pass *pass, const struct diagnostic *diagnostic) {
    return diagnostic->level == DIAGNOSTIC_ERROR &&
           (!pass->syntax_only || text_equal(diagnostic->category, "Parse Issue") ||
            text_equal(diagnostic->category, "Lexical or Preprocessor Issue"));
}

static const struct diagnostic *first_new_error(const struct pass *pass, struct inspection after,
                                                struct strings arguments) {
    struct inspection before = {0};
    LIST_FOR_EACH(error, after) {
        if (!counts(pass, error))
            continue;
        if (!before.libclang)
            before = inspection_parse("", arguments, (struct strings){0});
        size_t i = 0;
        while (i < before.count &&
               (before.items[i].level != DIAGNOSTIC_ERROR || !text_equal(before.items[i].message, error->message) ||
                !text_equal(before.items[i].file, error->file)))
            i++;
        if (i == before.count)
            return error;
        before.items[i].level = DIAGNOSTIC_NOTE; /* each old error excuses one */
    }
    return NULL;
}

const char *overlay_check(const char *view_root, const struct view *view, struct strings changed,
                          struct strings system_include) {
    struct strings replacements = {0};
    LIST_FOR_EACH(name, changed)
        STRINGS_ADD(&replacements, path_join(view_root, *name), view_find(view, *name)->text);
    struct inspection after = {0};
    for (const struct pass *pass = passes; pass != passes + COUNT_OF(passes); pass++) {
        struct strings arguments = pass_arguments(pass, view_root, view, changed, system_include);
        after = inspection_parse("", arguments, replacements);
        if (!after.libclang)
            return text_format("The patched headers were not parsed: %s.", after.failure);
        const struct diagnostic *error = first_new_error(pass, after, arguments);
        const char *inside = error ? path_inside(error->file, view_root) : NULL;
        if (error)
            fail("the patched headers do not parse (%s:%u: %s), so nothing was changed; fix the patch, or pass "
                 "--no-check if nvcc takes it",
                 inside ? inside : error->file, error->line, error->message);
    }
    return text_format("The patched headers parse, says %s.", after.libclang);
}
