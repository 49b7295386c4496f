/* Windows SDKs: 10 and later, 8.1, and xwin's flattened copy. */
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/macros.h"
#include "support/os/os.h"
#include "toolchains/find/msvc/layout.h"

enum { MSC_VER_2015 = 1900 };

/* The intrinsics that an SDK's headers have begun to call. */
static const struct {
    const char *first_sdk, *targets;
    unsigned least_msc_ver;
} demands[] = {
    {"10.0.26100", "x64 x86", 1910}, /* _mm_loadu_si64 in wchar.h */
    {"10.0.26100", "arm64", 1930},   /* _CountOneBits64 in winnt.h */
};

bool msvc_sdk_suits(const char *version, unsigned msc_ver, const char *target) {
    for (size_t i = 0; i < COUNT_OF(demands); i++)
        if (text_compare_versions(version, demands[i].first_sdk) >= 0 && text_among(target, demands[i].targets) &&
            msc_ver < demands[i].least_msc_ver)
            return false;
    return true;
}

static struct msvc_sdk sdk_at(const char *root, const char *version, const char *include, const char *library) {
    return (struct msvc_sdk){root,
                             version,
                             include,
                             library,
                             include ? file_find_any_case(include, "ucrt") : NULL,
                             library ? file_find_any_case(library, "ucrt") : NULL};
}

static void add_candidates(struct msvc_sdks *sdks, const char *root) {
    const char *include = file_find_any_case(root, "Include"), *library = file_find_any_case(root, "Lib");
    if (!include || !library)
        return;
    struct strings versions = msvc_versions_in(include);
    /* A driver kit leaves Lib/winv6.3 in SDK 10 too. */
    const char *library_81 = file_find_any_case(library, "winv6.3");
    bool is_flat = file_find_any_case(include, "um");
    if (is_flat && library_81 && file_find_any_case(library_81, "um")) {
        LIST_ADD(sdks, sdk_at(root, "8.1", include, library_81));
    } else if (is_flat && file_find_any_case(library, "um")) {
        /* xwin leaves the version as a link from the folder to itself, unless told to make no links. */
        long build =
            macros_number(file_try_text(file_find_any_case(include, "shared/ntverp.h"), MEBIBYTE), "VER_PRODUCTBUILD");
        const char *version =
            versions.count ? path_name(versions.items[0]) : text_format("10.0.%ld", build < 0 ? 0 : build);
        LIST_ADD(sdks, sdk_at(root, version, include, library));
    } else {
        LIST_FOR_EACH(version, versions)
            LIST_ADD(sdks,
                     sdk_at(root, path_name(*version), *version, file_find_any_case(library, path_name(*version))));
    }
}

static int newer_first(const void *a, const void *b) {
    return text_compare_versions(((const struct msvc_sdk *)b)->version, ((const struct msvc_sdk *)a)->version);
}

static bool has_c_library(const struct msvc_sdk *sdk) {
    return sdk->ucrt_include && sdk->ucrt_library;
}

static bool has_system_headers(const struct msvc_sdk *sdk) {
    const char *folder = file_find_any_case(sdk->include, "um");
    return folder && os_list(folder).count;
}

struct msvc_sdks msvc_sdks_in(struct strings roots) {
    struct msvc_sdks candidates = {0}, whole = {0};
    LIST_FOR_EACH(root, roots)
        add_candidates(&candidates, *root);
    LIST_SORT(candidates, newer_first);
    /* Visual Studio 2015 installs SDK 8.1, and of SDK 10 only the C library. */
    const struct msvc_sdk *lender = NULL;
    LIST_FOR_EACH(sdk, candidates) {
        if (has_c_library(sdk) && (!lender || !msvc_sdk_suits(lender->version, MSC_VER_2015, TARGET_X64->name)))
            lender = sdk;
        if (lender && text_equal(sdk->version, "8.1")) {
            sdk->ucrt_include = lender->ucrt_include;
            sdk->ucrt_library = lender->ucrt_library;
        }
        if (has_c_library(sdk) && has_system_headers(sdk))
            LIST_ADD(&whole, *sdk);
    }
    return whole;
}

bool msvc_sdk_matches(const struct msvc_sdk *sdk, const char *wanted) {
    /* A developer prompt's WindowsSDKVersion ends in a backslash. */
    const char *version = text_concat(sdk->version, ".0."), *prefix = text_concat(text_replace(wanted, "\\", ""), ".");
    return text_after(version, prefix) || text_after(version, text_concat("10.0.", prefix));
}

struct strings msvc_sdk_programs(const struct msvc_sdk *sdk) {
    return msvc_folders(sdk->root, text_format("bin/%s/x64 bin/x64 bin/%s/x86 bin/x86", sdk->version, sdk->version));
}

struct strings msvc_sdk_includes(const struct msvc_sdk *sdk) {
    struct strings found = STRINGS(sdk->ucrt_include);
    strings_extend(&found, msvc_folders(sdk->include, "um shared winrt cppwinrt"));
    return found;
}

struct strings msvc_sdk_libraries(const struct msvc_sdk *sdk, const char *target) {
    const char *c_library = msvc_target_folder(sdk->ucrt_library, target);
    const char *system = msvc_target_folder(file_find_any_case(sdk->library, "um"), target);
    return c_library && system ? STRINGS(c_library, system) : (struct strings){0};
}

struct strings msvc_sdk_runtimes(const struct msvc_sdk *sdk, const char *target) {
    return msvc_folders(sdk->root, text_format("bin/%s/%s/ucrt bin/%s/ucrt", sdk->version, target, target));
}
