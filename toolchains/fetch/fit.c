#include "toolchains/fetch/fit.h"

#include "support/base/text.h"
#include "toolchains/find/cuda/releases.h"
#include "toolchains/find/msvc/discovery.h"

struct combination combination_of(const struct parts *parts) {
    const struct part *cuda = &parts->of[PART_CUDA];
    return (struct combination){parts->of[PART_TOOLSET].version, cuda->version, cuda->system,
                                parts->of[PART_LLVM].version};
}

static bool has_windows_cuda(struct combination versions) {
    return versions.cuda && text_equal(versions.cuda_system, SYSTEM_WINDOWS);
}

/* A release that the table lacks may accept any newer toolset, unless one is to be chosen for it. */
static bool nvcc_accepts(const char *cuda, unsigned msc_ver, bool surely) {
    const struct cuda_release *known = cuda_releases;
    while (known[1].version && text_compare_versions(known[1].version, cuda) <= 0)
        known++;
    return known->least_msc_ver <= msc_ver && (msc_ver <= known->most_msc_ver || (!surely && !cuda_release_find(cuda)));
}

const char *fit_obstacle(struct combination versions) {
    if (!versions.toolset)
        return versions.llvm && versions.cuda && !has_windows_cuda(versions) && !cuda_suits_clang(versions.cuda)
                   ? text_format("LLVM %s cannot compile with CUDA %s; take --cuda auto", versions.llvm, versions.cuda)
                   : NULL;
    unsigned msc_ver = msvc_msc_ver(versions.toolset);
    const struct stl_release *stl = stl_release_before(msc_ver);
    if (versions.llvm && text_compare_versions(versions.llvm, stl->least_clang) < 0)
        return text_format("the C++ library of Visual C++ %s needs LLVM %s or later, not %s; take --toolset auto or "
                           "--llvm auto",
                           versions.toolset, stl->least_clang, versions.llvm);
    if (has_windows_cuda(versions) &&
        (!nvcc_accepts(versions.cuda, msc_ver, false) || text_compare_versions(versions.cuda, stl->least_cuda) < 0))
        return text_format("CUDA %s and Visual C++ %s refuse each other; take --toolset auto or --cuda auto",
                           versions.cuda, versions.toolset);
    return NULL;
}

bool fit_is_sure(struct combination versions) {
    if (fit_obstacle(versions))
        return false;
    if (!versions.toolset || (!versions.llvm && !has_windows_cuda(versions)))
        return true;
    unsigned msc_ver = msvc_msc_ver(versions.toolset);
    return stl_release_find(msc_ver) && (!has_windows_cuda(versions) || nvcc_accepts(versions.cuda, msc_ver, true));
}

const char *fit_sdk_obstacle(const char *toolset, const char *sdk, struct strings targets) {
    LIST_FOR_EACH(target, targets)
        if (toolset && !msvc_sdk_suits(sdk, msvc_msc_ver(toolset), *target))
            return text_format("Visual C++ %s cannot compile the headers of Windows SDK %s for %s; take --sdk auto",
                               toolset, sdk, *target);
    return NULL;
}
