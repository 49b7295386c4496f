/* Toolsets: their versions, and where each layout keeps their parts. */
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/macros.h"
#include "toolchains/find/msvc/layout.h"

#include <stdlib.h>
#include <string.h>

static const struct generation {
    unsigned first_msc_ver, year;
    const char *platform_toolset;
} generations[] = {
    {1950, 2026, "145"}, {1930, 2022, "143"}, {1920, 2019, "142"}, {1910, 2017, "141"}, {0, 2015, "140"}};

static const struct generation *generation_of(unsigned msc_ver) {
    const struct generation *generation = generations;
    while (msc_ver < generation->first_msc_ver)
        generation++;
    return generation;
}

unsigned msvc_year(unsigned msc_ver) {
    return generation_of(msc_ver)->year;
}

unsigned msvc_msc_ver(const char *version) {
    char *end = NULL;
    unsigned long major = strtoul(version, &end, 10);
    return (unsigned)((major + 5) * 100 + (*end == '.' ? strtoul(end + 1, NULL, 10) : 0));
}

bool msvc_toolset_matches(const struct msvc_toolset *toolset, const char *wanted) {
    const struct generation *generation = generation_of(toolset->msc_ver);
    unsigned msc_ver = toolset->msc_ver;
    const char *bare = text_lower(text_trim(wanted));
    bare = text_trim(text_after(bare, "vs") || text_after(bare, "vc") ? bare + 2 : *bare == 'v' ? bare + 1 : bare);
    return (toolset->is_preview && text_equal(bare, "preview")) ||
           text_after(text_concat(toolset->version, "."), text_concat(bare, ".")) ||
           text_among(bare, text_format("%s %u %u %u.%02u", generation->platform_toolset, generation->year, msc_ver,
                                        msc_ver / 100, msc_ver % 100));
}

/* For layouts with no version in a folder's name. */
static const char *version_from_headers(const char *directory) {
    const char *header = file_try_text(file_find_any_case(directory, "include/crtversion.h"), MEBIBYTE);
    long major = macros_number(header, "_VC_CRT_MAJOR_VERSION");
    long minor = macros_number(header, "_VC_CRT_MINOR_VERSION");
    long build = macros_number(header, "_VC_CRT_BUILD_VERSION");
    return major >= 0 && minor >= 0 && build >= 0 ? text_format("%ld.%ld.%ld", major, minor, build) : NULL;
}

static void add_toolset(struct msvc_toolsets *toolsets, enum msvc_layout layout, const char *directory,
                        const char *version) {
    unsigned msc_ver = version ? msvc_msc_ver(version) : 0;
    struct msvc_toolset toolset = {NULL, layout, directory, version, msc_ver, msvc_year(msc_ver), false};
    /* An update leaves the old toolset's folder behind, nearly empty. */
    if (msc_ver >= 1900 && (msvc_toolset_includes(&toolset).count || msvc_toolset_programs(&toolset, "x64").count))
        LIST_ADD(toolsets, toolset);
}

/* The _MSC_VER of the toolset that an install names as its "default" or "Preview"; 0 if it names none. */
static unsigned marked_toolset(const char *root, const char *mark) {
    const char *name = text_format("VC/Auxiliary/Build/Microsoft.VCToolsVersion.%s.txt", mark);
    const char *version = file_try_text(file_find_any_case(root, name), KIBIBYTE);
    return version && *text_trim(version) ? msvc_msc_ver(version) : 0;
}

/* Since Visual Studio 2026 the default is the newest release. Before, it could be any that was installed. */
static void mark_previews(const char *root, struct msvc_toolsets toolsets) {
    unsigned usual = marked_toolset(root, "default"), preview = marked_toolset(root, "Preview");
    LIST_FOR_EACH(toolset, toolsets)
        toolset->is_preview = toolset->msc_ver != usual &&
                              (toolset->msc_ver == preview || (msvc_year(usual) >= 2026 && toolset->msc_ver > usual));
}

struct msvc_toolsets msvc_toolsets_in(const char *root) {
    struct msvc_toolsets toolsets = {0};
    struct strings modern = msvc_versions_in(file_find_any_case(root, "VC/Tools/MSVC"));
    LIST_FOR_EACH(directory, modern)
        add_toolset(&toolsets, MSVC_LAYOUT_MODERN, *directory, path_name(*directory));
    mark_previews(root, toolsets);
    const char *old = file_find_any_case(root, "VC"), *xwin = file_find_any_case(root, "crt");
    const char *old_version = old ? version_from_headers(old) : NULL;
    if (old && !old_version && file_find_any_case(old, "bin/amd64/cl.exe"))
        old_version = "14.0.0";
    add_toolset(&toolsets, MSVC_LAYOUT_2015, old, old_version);
    if (xwin)
        add_toolset(&toolsets, MSVC_LAYOUT_XWIN, xwin, version_from_headers(xwin));
    return toolsets;
}

static const char *vc_of(const struct msvc_toolset *toolset) {
    return toolset->layout == MSVC_LAYOUT_MODERN ? path_parent(path_parent(path_parent(toolset->directory)))
                                                 : toolset->directory;
}

/* A cross compiler loads mspdbcore.dll and its like from the folder of its host's own compiler. */
static struct strings host_folders(const struct msvc_toolset *toolset, const char *programs) {
    if (toolset->layout == MSVC_LAYOUT_2015)
        return msvc_folders(toolset->directory,
                            text_after(text_lower(path_name(programs)), "amd64") ? "bin/amd64" : "bin");
    const char *host = path_parent(programs);
    return msvc_folders(host, text_after_any_case(path_name(host), "Host"));
}

struct strings msvc_toolset_programs(const struct msvc_toolset *toolset, const char *target) {
    const char *folders = toolset->layout == MSVC_LAYOUT_2015
                              ? target_named(target)->programs_2015
                              : text_format("bin/Hostx64/%s bin/Hostx86/%s", target, target);
    struct strings candidates = msvc_folders(toolset->directory, folders), found = {0};
    const char *compiler = msvc_find_program(candidates, "cl");
    if (!compiler)
        return found;
    strings_add(&found, path_parent(compiler));
    struct strings hosts = host_folders(toolset, found.items[0]);
    LIST_FOR_EACH(host, hosts)
        strings_add_new(&found, *host);
    return found;
}

struct strings msvc_toolset_includes(const struct msvc_toolset *toolset) {
    struct strings found = msvc_folders(toolset->directory, "include");
    if (found.count) {
        strings_extend(&found, msvc_folders(toolset->directory, "atlmfc/include"));
        strings_extend(&found, msvc_folders(vc_of(toolset), "Auxiliary/VS/include"));
    }
    return found;
}

const char *msvc_least_clang(struct strings includes) {
    LIST_FOR_EACH(directory, includes) {
        struct strings lines = text_lines(file_try_text(path_join(*directory, "yvals_core.h"), MEBIBYTE));
        for (size_t i = 1; i < lines.count; i++) {
            const char *test = strstr(lines.items[i - 1], "__clang_major__ <");
            struct strings words = text_split(test, " <");
            if (words.count > 1 && strstr(lines.items[i], "STL1000"))
                return words.items[1];
        }
    }
    return NULL;
}

static const char *library_folder(const struct msvc_toolset *toolset, const char *parent, const char *target) {
    if (toolset->layout != MSVC_LAYOUT_2015)
        return msvc_target_folder(file_find_any_case(parent, "lib"), target);
    struct strings found = msvc_folders(parent, target_named(target)->library_2015);
    return found.count ? found.items[0] : NULL;
}

struct strings msvc_toolset_libraries(const struct msvc_toolset *toolset, const char *target) {
    const char *main = library_folder(toolset, toolset->directory, target);
    const char *atl = library_folder(toolset, path_join(toolset->directory, "atlmfc"), target);
    return !main ? (struct strings){0} : atl ? STRINGS(main, atl) : STRINGS(main);
}

struct strings msvc_toolset_runtimes(const struct msvc_toolset *toolset, const char *target) {
    const char *redistributable = file_find_any_case(vc_of(toolset), "Redist");
    if (toolset->layout == MSVC_LAYOUT_MODERN) {
        /* Their versions differ from the toolsets', and the newest runtime serves every older compiler. */
        struct strings versions = msvc_versions_in(file_find_any_case(vc_of(toolset), "Redist/MSVC"));
        redistributable = versions.count ? versions.items[0] : NULL;
    }
    struct strings all = msvc_folders(redistributable, text_format("%s/* debug_nonredist/%s/*", target, target));
    struct strings found = {0};
    LIST_FOR_EACH(folder, all)
        if (text_ends_any_case(*folder, "CRT") || text_ends_any_case(*folder, "OpenMP"))
            strings_add(&found, *folder);
    return found;
}
