/* vcwrap.cmake, vcwrap-meson.ini and vcwrap-cargo.toml, and the wrappers that they name. */
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/write/files.h"
#include "toolchains/write/forwarder.h"
#include "toolchains/write/template.h"
#include "wrappers/wine/wine.h"

#include <string.h>

#define CMAKE_FILE "vcwrap.cmake"
#define MESON_FILE "vcwrap-meson.ini"
#define CARGO_FILE "vcwrap-cargo.toml"

/* Meson puts a test's DLLs on WINEPATH only if the runner has a name that starts with "wine". */
#define RUNNER (OS_IS_WINDOWS ? "run" : "wine-run")

/* Build systems tell a tool by its name, so each wrapper has the real one's. NULL where there is none. */
struct tool_names {
    const char *c, *cxx, *linker, *archiver, *resources, *manifests, *ranlib, *dlltool, *masm, *armasm, *cuda;
};

static const char *if_present(const struct toolchain *toolchain, enum program program, const char *name) {
    return toolchain_find_tool(toolchain, program) ? name : NULL;
}

static struct tool_names names_of(const struct toolchain *toolchain) {
    const struct backend *backend = toolchain->settings.backend;
    if (backend->abi == ABI_MINGW)
        return (struct tool_names){.c = "clang",
                                   .cxx = "clang++",
                                   .archiver = "ar",
                                   .resources = "windres",
                                   .ranlib = "ranlib",
                                   .dlltool = "dlltool"};
    bool is_llvm = backend->vendor == VENDOR_LLVM;
    /* nvcc.exe can start only a Windows program as its host compiler. */
    bool has_cuda = OS_IS_WINDOWS || backend->launch == LAUNCH_WINDOWS;
    return (struct tool_names){.c = is_llvm ? "clang-cl" : "cl",
                               .cxx = is_llvm ? "clang-cl" : "cl",
                               .linker = is_llvm ? "lld-link" : "link",
                               .archiver = is_llvm ? "llvm-lib" : "lib",
                               .resources = "rc",
                               .manifests = "mt",
                               .masm = if_present(toolchain, PROGRAM_ASSEMBLER, toolchain->settings.target->assembler),
                               .armasm = if_present(toolchain, PROGRAM_ARMASM64, "armasm64"),
                               .cuda = has_cuda ? if_present(toolchain, PROGRAM_NVCC, "nvcc") : NULL};
}

static const char *wrapper_in(const char *folder, const char *name) {
    return text_format("%s/%s" OS_PROGRAM_SUFFIX, folder, name);
}

/* What a file needs besides its template: how its language writes a string, and a line that sets a key. */
struct language {
    const char *(*quote)(const char *text);
    const char *before, *between, *after;
    const char *own_folder; /* how a string starts with the file's own folder, if the language has a way */
};

static const char *cmake_string(const char *text) {
    return text_format("\"%s\"", text_escape(text, "\\\"$;"));
}

/* A machine file has no escapes. Only a triple-quoted string holds an apostrophe, and not at its end. Meson expands
 * words such as @DIRNAME@ before it parses, so a string also ends at each "@". */
static const char *meson_string(const char *text) {
    struct strings pieces = {0};
    for (size_t size; *text; text += size) {
        size_t quotes = strspn(text, "'");
        size = quotes + strcspn(text + quotes, quotes ? "'@\\" : "'@");
        size += text[size] == '@';
        const char *mark = quotes ? "'''" : "'";
        strings_add(&pieces, text_format("%s%.*s%s", mark, (int)size, text, mark));
    }
    return strings_join(pieces, " + ");
}

static const char *toml_string(const char *text) {
    struct buffer quoted = {0};
    for (; *text; text++) {
        if ((unsigned char)*text < ' ' || strchr("\"\\\x7F", *text))
            buffer_format(&quoted, "\\u%04X", (unsigned)*text);
        else
            buffer_add_char(&quoted, *text);
    }
    return text_format("\"%s\"", buffer_text(&quoted));
}

static const struct language cmake = {cmake_string, "set(", " ", ")", "${CMAKE_CURRENT_LIST_DIR}"};
static const struct language meson = {meson_string, "", " = ", "", NULL};
static const struct language toml = {toml_string, "", " = ", "", NULL};

/* Writes the wrapper `name` into `folder`, and returns its path as a string. A full path stands for itself. */
static const char *tool_string(struct survey *survey, const struct language *language, const char *folder,
                               const char *name) {
    if (path_is_absolute(name))
        return language->quote(name);
    const char *wrapper = wrapper_in(folder, name);
    files_write_wrapper(survey, wrapper);
    return language->own_folder ? text_format("\"%s/%s\"", language->own_folder, wrapper)
                                : language->quote(path_join(survey->toolchain.directory, wrapper));
}

/* `pairs` alternates keys and tools, of which it writes those that exist. */
static const char *tool_lines(struct survey *survey, const struct language *language, const char *folder,
                              struct strings pairs) {
    struct strings lines = {0};
    for (size_t i = 0; i < pairs.count; i += 2)
        if (pairs.items[i + 1])
            strings_add(&lines,
                        text_format("%s%s%s%s%s", language->before, pairs.items[i], language->between,
                                    tool_string(survey, language, folder, pairs.items[i + 1]), language->after));
    return strings_join(lines, "\n");
}

/* For the tools that only read or strip a finished file, where the host's own would not know the format. */
static const char *llvm_tool(const struct toolchain *toolchain, const char *name) {
    const char *archiver = toolchain_find_tool(toolchain, PROGRAM_AR);
    const char *path = archiver ? text_format("%s/llvm-%s" OS_PROGRAM_SUFFIX, path_parent(archiver), name) : NULL;
    return file_exists(path) ? path : NULL;
}

static const char *cmake_list(struct strings paths) {
    struct strings lines = {0};
    LIST_FOR_EACH(path, paths)
        strings_add(&lines, text_concat("\n  ", cmake_string(*path)));
    return strings_join(lines, "");
}

static void write_cmake(struct survey *survey, const struct tool_names *names) {
    const struct toolchain *toolchain = &survey->toolchain;
    struct strings tools = STRINGS("CMAKE_C_COMPILER", names->c, "CMAKE_CXX_COMPILER", names->cxx);
    STRINGS_ADD(&tools, "CMAKE_RC_COMPILER", names->resources, "CMAKE_CUDA_COMPILER", names->cuda);
    STRINGS_ADD(&tools, "CMAKE_ASM_MASM_COMPILER", names->masm, "CMAKE_ASM_MARMASM_COMPILER", names->armasm);
    STRINGS_ADD(&tools, "CMAKE_LINKER", names->linker, "CMAKE_AR", names->archiver, "CMAKE_MT", names->manifests);
    STRINGS_ADD(&tools, "CMAKE_RANLIB", names->ranlib, "CMAKE_DLLTOOL", names->dlltool);
    STRINGS_ADD(&tools, "CMAKE_NM", names->linker ? "list-exports" : llvm_tool(toolchain, "nm"));
    STRINGS_ADD(&tools, "CMAKE_OBJCOPY", llvm_tool(toolchain, "objcopy"));
    STRINGS_ADD(&tools, "CMAKE_STRIP", names->ranlib ? llvm_tool(toolchain, "strip") : NULL);
    STRINGS_ADD(&tools, "CMAKE_CROSSCOMPILING_EMULATOR", RUNNER);
    struct strings values =
        STRINGS("tools", tool_lines(survey, &cmake, VERBATIM_FOLDER, tools), "id", toolchain_id(toolchain));
    STRINGS_ADD(&values, "processor", toolchain->settings.target->cmake, "folder", VERBATIM_FOLDER);
    STRINGS_ADD(&values, "include", cmake_list(toolchain->local.include));
    STRINGS_ADD(&values, "library", cmake_list(toolchain->local.library));
    STRINGS_ADD(&values, "original", cmake_string(path_join(toolchain->directory, CMAKE_FILE)));
    files_write(survey, CMAKE_FILE, template_fill("build_systems/vcwrap.cmake.tpl", values));

    /* CMake copies a compiler's path into its own files and lists without escaping it. */
    const char *mark = strpbrk(toolchain->directory, OS_IS_WINDOWS ? "$;" : "$;\":\\");
    if (!mark)
        return;
    const char *message =
        text_format("CMake cannot use a compiler whose path has '%c'; run `vcwrap init` on a directory "
                    "without it",
                    *mark);
    strings_add(&survey->found, message);
    files_write(survey, CMAKE_FILE, template_fill("build_systems/unusable.cmake.tpl", STRINGS("message", message)));
}

static void write_meson(struct survey *survey, const struct tool_names *names) {
    const struct toolchain *toolchain = &survey->toolchain;
    if (strstr(toolchain->directory, "'''") || strstr(toolchain->directory, "'\\")) {
        warn("Meson has no way to spell %s, so it has no " MESON_FILE "; use a name without apostrophes",
             path_native(toolchain->directory));
        return;
    }
    struct strings tools = STRINGS("c_ld", names->linker, "cpp_ld", names->linker);
    STRINGS_ADD(&tools, "ar", names->archiver, "windres", names->resources, "dlltool", names->dlltool);
    STRINGS_ADD(&tools, "nm", llvm_tool(toolchain, "nm"), "objcopy", llvm_tool(toolchain, "objcopy"));
    STRINGS_ADD(&tools, "strip", names->ranlib ? llvm_tool(toolchain, "strip") : NULL);
    STRINGS_ADD(&tools, "mt", names->manifests, "exe_wrapper", RUNNER);
    if (names->masm)
        STRINGS_ADD(&tools, names->masm, names->masm);
    static const enum program sdk_tools[] = {PROGRAM_DUMPBIN, PROGRAM_MIDL, PROGRAM_MC, PROGRAM_NMAKE};
    for (size_t i = 0; i < COUNT_OF(sdk_tools); i++)
        STRINGS_ADD(&tools, program_keys[sdk_tools[i]],
                    if_present(toolchain, sdk_tools[i], program_keys[sdk_tools[i]]));
    struct strings values = STRINGS("tools", tool_lines(survey, &meson, VERBATIM_FOLDER, tools));
    STRINGS_ADD(&values, "processor", toolchain->settings.target->family);
    STRINGS_ADD(&values, "c", tool_string(survey, &meson, VERBATIM_FOLDER, names->c));
    STRINGS_ADD(&values, "cpp", tool_string(survey, &meson, VERBATIM_FOLDER, names->cxx));
    STRINGS_ADD(&values, "id", text_concat(MESON_ID_OPTION, toolchain_id(toolchain)));
    files_write(survey, MESON_FILE, template_fill("build_systems/vcwrap-meson.ini.tpl", values));
}

/* Rust's standard library imports ProcessPrng, whose DLL Wine 8 lacks. Wine's own comes first where it has one.
 * Returns the line that puts it on the search path. */
static const char *write_missing_dll(struct survey *survey) {
    if (OS_IS_WINDOWS || survey->toolchain.settings.target != TARGET_X64)
        return "";
    const char *name = VERBATIM_FOLDER "/wine/bcryptprimitives.dll";
    struct bytes dll = forwarder_dll(path_name(name), "ProcessPrng", "advapi32.SystemFunction036");
    files_add(survey, (struct output){.name = name, .bytes = dll});
    return text_concat("WINEPATH = ",
                       toml_string(wine_to_windows(path_join(survey->toolchain.directory, path_parent(name)))));
}

static void write_cargo(struct survey *survey, const struct tool_names *names) {
    const struct toolchain *toolchain = &survey->toolchain;
    const char *triple = text_replace(toolchain->settings.target->triple, "msvc",
                                      toolchain->settings.backend->abi == ABI_MINGW ? "gnu" : "msvc");
    /* Cargo builds again when the path of the linker or of a build script's compiler has changed, and only then. */
    const char *folder = text_format("cargo/%.8s/" VERBATIM_FOLDER, toolchain_id(toolchain));
    struct strings variables = STRINGS("CC", names->c, "CXX", names->cxx, "AR", names->archiver);
    STRINGS_ADD(&variables, "RANLIB", names->ranlib, "RC", names->resources, "NVCC", names->cuda);
    STRINGS_ADD(&variables, "CC_MASM_ASM", names->masm);
    STRINGS_ADD(&variables, "CMAKE_TOOLCHAIN_FILE", path_join(toolchain->directory, CMAKE_FILE));
    for (size_t i = 0; i < variables.count; i += 2)
        variables.items[i] = text_format("%s_%s", variables.items[i], text_replace(triple, "-", "_"));
    struct strings tools = STRINGS("linker", names->linker ? names->linker : names->c);
    struct strings values = STRINGS("triple", triple, "linker", tool_lines(survey, &toml, folder, tools));
    STRINGS_ADD(&values, "runner", tool_string(survey, &toml, VERBATIM_FOLDER, RUNNER));
    STRINGS_ADD(&values, "variables", tool_lines(survey, &toml, folder, variables));
    STRINGS_ADD(&values, "search_path", write_missing_dll(survey));
    files_write(survey, CARGO_FILE, template_fill("build_systems/vcwrap-cargo.toml.tpl", values));
}

void write_build_systems(struct survey *survey) {
    const struct toolchain *toolchain = &survey->toolchain;
    if (toolchain->settings.backend->abi == ABI_LINUX)
        return;
    struct tool_names names = names_of(toolchain);
    write_cmake(survey, &names);
    write_meson(survey, &names);
    write_cargo(survey, &names);
    STRINGS_ADD(&survey->usage, "", "Other build systems use these files of the wrapper directory:",
                "  cmake --toolchain " CMAKE_FILE ", meson setup --cross-file " MESON_FILE
                ", cargo --config " CARGO_FILE);
}
