#include "toolchains/fetch/tree.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/extraction.h"
#include "support/os/os.h"
#include "toolchains/find/msvc/layout.h"

#include <string.h>

/* The programs that the back ends run and what their links lead to; libclang, for `doctor`; and what they load.
 * Old locks must give their old files, so a new program goes into a part's `programs` instead. */
static const char llvm_programs[] = "clang clang++ clang-cl clang-1* clang-2* clang-3* lld lld-link ld.lld llvm-ar "
                                    "llvm-lib llvm-ml llvm-rc llvm-cvtres llvm-mt llvm-undname llvm-symbolizer "
                                    "llvm-windres llvm-dlltool llvm-nm llvm-objcopy llvm-strip";
static const char llvm_others[] = "bin/libclang.dll lib/lib*.so* lib/clang/*/include/* lib/clang/*/lib/windows/*";

/* A folder, in which * stands for any name, then the files that it must have. % is the suffix of programs. */
static const char *const main_files[PART_COUNT] = {
    [PART_TOOLSET] = "Tools/MSVC/* bin/HostX64/x64/cl.exe include",
    [PART_SDK] = "10/Include/* ucrt um",
    [PART_CUDA] = ". bin/nvcc% include",
    [PART_LLVM] = "bin clang% lld-link% llvm-lib%",
};

struct strings tree_wanted(const struct tree *tree) {
    if (tree->id != PART_LLVM)
        return (struct strings){0};
    struct strings patterns = text_split(llvm_programs, " ");
    strings_extend(&patterns, tree->part->programs);
    LIST_FOR_EACH(name, patterns)
        *name = text_format("bin/%s" OS_PROGRAM_SUFFIX, *name);
    strings_extend(&patterns, text_split(llvm_others, " "));
    return patterns;
}

void tree_check_name(const struct tree *tree, const char *name) {
    const char *danger = strchr("/\\", *name) ? "is an absolute path" : extraction_name_danger(name, OS_IS_WINDOWS);
    if (danger)
        fail("%s in %s %s, so nothing was installed; check the lock, and the mirror if any", name, tree->payload->name,
             danger);
}

/* The SDK's installers have libraries, programs and the C library's DLLs for every processor. x64's serve the compilers
 * of all targets. */
static bool is_for_other_target(const struct part *part, struct strings names) {
    bool has_targets =
        text_matches_any(text_lower(strings_join(strings_tail(names, 1), "/")), "lib/* bin/* redist/*ucrt/dlls/*");
    for (size_t i = 2; has_targets && i + 1 < names.count; i++) {
        const char *name = text_lower(names.items[i]);
        if (text_among(name, "x86 arm arm64 arm64ec chpe"))
            return !strings_contain(part->targets, name);
    }
    return false;
}

/* Microsoft's archives have the part's folder somewhere below folders of their own. vctip.exe sends telemetry. */
static struct strings microsoft_names(const struct tree *tree, struct strings names) {
    size_t top = 0;
    while (top < names.count && !text_equal_any_case(names.items[top], part_kinds[tree->id].folder))
        top++;
    if (top + 1 >= names.count || text_equal_any_case(names.items[names.count - 1], "vctip.exe"))
        return (struct strings){0};
    names = strings_tail(names, top + 1);
    return tree->id == PART_SDK && is_for_other_target(tree->part, names) ? (struct strings){0} : names;
}

/* The others have one top folder. Each of NVIDIA's has a LICENSE, and the older ones for Windows lack lib/x64. */
static struct strings archive_names(const struct tree *tree, struct strings names) {
    if (names.count == 2 && text_after(names.items[1], "LICENSE"))
        return STRINGS("licenses", text_copy(names.items[0], strcspn(names.items[0], "-")), names.items[1]);
    if (tree->id == PART_CUDA && names.count == 3 && text_equal(names.items[1], "lib") &&
        text_ends(names.items[2], ".lib"))
        return STRINGS("lib", "x64", names.items[2]);
    return strings_tail(names, 1);
}

/* Windows' archives spell one folder in several letter cases. */
static const char *enter_folder(struct tree *tree, const char *folder, bool any_case) {
    for (size_t i = tree->folders.count; i-- > 0;)
        if ((any_case ? text_equal_any_case : text_equal)(tree->folders.items[i], folder))
            return tree->folders.items[i];
    const char *path = path_join(tree->root, folder);
    if (os_is_link(path))
        fail("%s has files below the link %s, so nothing was installed; check the lock, and the mirror if any",
             tree->payload->name, folder);
    directory_make(path);
    strings_add(&tree->folders, folder);
    return folder;
}

const char *tree_place(struct tree *tree, const char *name) {
    tree_check_name(tree, name);
    struct strings names = text_split(path_normalize(text_replace(name, "\\", "/")), "/");
    names =
        tree->id == PART_TOOLSET || tree->id == PART_SDK ? microsoft_names(tree, names) : archive_names(tree, names);
    bool any_case = text_equal(tree->part->system, SYSTEM_WINDOWS);
    const char *relative = strings_join(names, "/"), *folder = "";
    if (!names.count || !string_set_add(&tree->files, any_case ? text_lower(relative) : relative))
        return NULL;
    for (size_t i = 0; i + 1 < names.count; i++)
        folder = enter_folder(tree, path_join(folder, names.items[i]), any_case);
    return path_join(folder, names.items[names.count - 1]);
}

static bool has_all(const char *folder, struct strings files) {
    LIST_FOR_EACH(file, files)
        if (!file_find_any_case(folder, *file))
            return false;
    return true;
}

void tree_finish(const struct tree *tree) {
    const struct part *part = tree->part;
    bool for_windows = text_equal(part->system, SYSTEM_WINDOWS);
    if (tree->id == PART_CUDA && !for_windows && directory_exists(path_join(tree->root, "lib")))
        (void)os_symbolic_link("lib", path_join(tree->root, "lib64")); /* where nvcc looks */
    if (tree->id == PART_TOOLSET) /* nvcc.exe knows Visual C++ by this file, which none of these packages has */
        file_write_text(path_join(tree->root, "Auxiliary/Build/vcvarsall.bat"),
                        "@echo This file is only a mark for nvcc. Run `vcwrap init` for a working one. >&2\r\n"
                        "@exit /b 1\r\n");

    struct strings words = text_split(text_replace(main_files[tree->id], "%", for_windows ? ".exe" : ""), " ");
    struct strings folders = msvc_glob(tree->root, words.items[0]), files = strings_tail(words, 1);
    const char *found = NULL;
    LIST_FOR_EACH(folder, folders)
        found = has_all(*folder, files) ? path_name(*folder) : found;
    if (!found)
        fail("the payloads of %s %s lack one of %s, so nothing was installed; choose another version",
             part_kinds[tree->id].title, part->version, strings_join(files, ", "));
    if (part->folder_name && !text_equal(found, part->folder_name))
        fail("the toolset on offer is %s, not %s, so nothing was installed; ask for that, or use an older fetch.lock",
             found, part->folder_name);
}
