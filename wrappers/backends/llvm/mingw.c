/* The mingw back end: clang's GNU driver and lld, with MinGW-w64's headers and libraries. */
#include "wrappers/backends/llvm/libraries.h"
#include "wrappers/backends/llvm/llvm.h"
#include "wrappers/base/path.h"
#include "wrappers/base/text.h"
#include "wrappers/formats/coff.h"

#define TARGET "--target=x86_64-w64-mingw32"

static const char shared_runtimes[] = "msvcrt msvcrtd msvcprt msvcprtd ucrt ucrtd vcruntime vcruntimed";
static const char other_runtimes[] =
    "libcmt libcmtd libcpmt libcpmtd libucrt libucrtd libvcruntime libvcruntimed oldnames "
    "legacy_stdio_definitions";

static struct strings compiler_flags(const struct toolchain *toolchain, const struct invocation *invocation) {
    /* Code written for cl counts on its extensions, and on its never assuming strict aliasing. */
    struct strings flags =
        STRINGS("--driver-mode=gcc", TARGET, "-fms-extensions", "-fno-strict-aliasing", "-nostdlibinc");
    /* MinGW's <intrin.h> includes a header that clang would warn of. */
    strings_add(&flags, "-D_CLANG_DISABLE_CRT_DEPRECATION_WARNINGS");
    strings_add_each(&flags, "-I", planner_cuda_includes(toolchain, invocation));
    const char *mended = path_join(toolchain->local_directory, FIXED_HEADERS);
    if (!invocation_find(invocation, DIALECT_CL, "X") && !invocation_find(invocation, DIALECT_GNU, "-nostdinc")) {
        STRINGS_ADD(&flags, "-stdlib++-isystem", mended);
        strings_add_each(&flags, "-stdlib++-isystem", toolchain->local.cxx_include);
        strings_add_each(&flags, "-idirafter", toolchain->local.include);
    }
    strings_extend(&flags, llvm_compiler_flags(toolchain, invocation));
    if (toolchain_is_reproducible(toolchain) && strings_contain(toolchain->lock.compiler_flags, "-ffile-prefix-map"))
        strings_add(&flags, strings_join(STRINGS("-ffile-prefix-map=", mended, "=" LLVM_HEADER_ROOT "/vcwrap"), ""));
    return flags;
}

static struct strings compile_arguments(const struct invocation *invocation, const struct llvm_compile *compile) {
    struct strings words = invocation->mode == MODE_LINK ? STRINGS("-c") : (struct strings){0};
    if (compile->makefile)
        STRINGS_ADD(&words, "-MD", "-MF", compile->makefile);
    if (compile->output)
        STRINGS_ADD(&words, "-o", compile->output);
    STRINGS_ADD(&words, "-x", compile->language, compile->source);
    return words;
}

static const char *stem_of(const char *library) {
    return text_lower(path_with_suffix(library, ""));
}

static void resolve_library(const struct toolchain *toolchain, const struct invocation *invocation,
                            struct argument *argument, const char *name) {
    struct library library = libraries_find(toolchain, invocation, name);
    bool is_users = library.path && !library.is_system;
    if (!is_users && (text_among(stem_of(name), shared_runtimes) || text_among(stem_of(name), other_runtimes))) {
        argument_drop(argument, "MinGW's runtime libraries take its place");
        return;
    }
    const char *spelled = library.path ? library.path : name;
    if (library.is_system || (!library.path && path_name(name) == name)) {
        const char *file = path_name(spelled);
        bool usual = library.path && text_matches(file, "lib*.a") && !text_ends(file, ".dll.a");
        spelled = library.path && !usual ? text_concat("-l:", file)
                                         : text_concat("-l", path_with_suffix(file + (usual ? 3 : 0), ""));
    }
    bool whole = argument_is(argument, DIALECT_LINK, "WHOLEARCHIVE:") ||
                 (is_users && invocation_find(invocation, DIALECT_LINK, "WHOLEARCHIVE"));
    argument_translate(
        argument, whole ? STRINGS("-Wl,--whole-archive", spelled, "-Wl,--no-whole-archive") : STRINGS(spelled), NULL);
}

static void adjust_link(const struct toolchain *toolchain, struct invocation *invocation) {
    LIST_FOR_EACH(argument, *invocation) {
        const char *library = libraries_name_in(argument);
        if (library)
            resolve_library(toolchain, invocation, argument, library);
        else if (argument_is(argument, DIALECT_LINK, "NODEFAULTLIB:") &&
                 text_among(stem_of(argument->value), shared_runtimes))
            argument_drop(argument, "MinGW's runtime libraries take its place");
        else if (argument_is(argument, DIALECT_LINK, "DEBUG") && !invocation->debugs)
            argument_drop(argument, "the later /DEBUG:NONE overrides it");
        else if (argument_is(argument, DIALECT_LINK, "ENTRY") &&
                 text_among(argument->value, "wmainCRTStartup wWinMainCRTStartup"))
            argument_translate(argument, STRINGS("-municode"), "MinGW chooses the wide entry point so");
    }
}

static void adjust(const struct toolchain *toolchain, struct invocation *invocation) {
    llvm_adjust(invocation);
    if (invocation->tool == TOOL_LINK)
        adjust_link(toolchain, invocation);
}

/* link.exe picks the entry point by what the objects define. */
static bool has_wide_entry(const struct coff_contents *objects) {
    bool wide = false;
    LIST_FOR_EACH(symbol, *objects) {
        if (text_among(symbol->name, "main WinMain"))
            return false;
        wide |= text_among(symbol->name, "wmain wWinMain");
    }
    return wide;
}

/* The C runtime is always Windows' own. As with cl, the last runtime named decides for C++'s. */
static bool wants_shared_runtime(const struct invocation *invocation) {
    bool shared = false;
    LIST_FOR_EACH(argument, *invocation) {
        const char *library = libraries_name_in(argument), *stem = library ? stem_of(library) : "";
        if (text_among(stem, "msvcrt msvcrtd libcmt libcmtd"))
            shared = text_among(stem, shared_runtimes);
    }
    return shared;
}

static bool makes_dll(const struct invocation *invocation) {
    return invocation_find(invocation, DIALECT_LINK, "DLL") || invocation_find(invocation, DIALECT_GNU, "-shared");
}

static struct step link_step(const struct toolchain *toolchain, struct invocation *invocation) {
    struct strings argv = STRINGS(toolchain_tool(toolchain, PROGRAM_COMPILER), "--driver-mode=g++", TARGET,
                                  "-fuse-ld=lld", text_concat("--ld-path=", toolchain_tool(toolchain, PROGRAM_LINKER)),
                                  "-pthread", "-Wno-unused-command-line-argument");
    strings_add(&argv, wants_shared_runtime(invocation) ? "-shared-libgcc" : "-static");
    struct strings own = llvm_linker_flags(toolchain, invocation);
    LIST_FOR_EACH(flag, own)
        STRINGS_ADD(&argv, "-Xlinker", text_concat("-Xlink=", *flag));

    bool dll = makes_dll(invocation);
    if (!invocation->output && invocation->inputs.count) {
        invocation->output = path_with_suffix(path_name(invocation->inputs.items[0]), dll ? ".dll" : ".exe");
        STRINGS_ADD(&argv, "-o", invocation->output);
    }
    if (dll && invocation->output && !invocation_find(invocation, DIALECT_LINK, "IMPLIB:"))
        STRINGS_ADD(&argv, "-Xlinker", text_concat("--out-implib=", path_with_suffix(invocation->output, ".lib")));
    if (dll) /* where MinGW's linkers export everything if nothing is marked, link.exe exports nothing */
        strings_add(&argv, "-Wl,--exclude-all-symbols");
    invocation_add_output(invocation, &argv);

    struct strings directories = toolchain->local.library;
    LIST_FOR_EACH(directory, directories) /* -B picks the start-up objects of the same thread model */
        STRINGS_ADD(&argv, text_concat("-L", *directory), text_concat("-B", *directory));
    /* With cl, nobody names the libraries of wide atomics and of OpenMP. */
    struct strings implied = STRINGS("atomic", "omp");
    LIST_FOR_EACH(name, implied)
        if (libraries_find(toolchain, invocation, text_concat(*name, ".lib")).is_system)
            strings_add(&argv, text_concat("-l", *name));
    return (struct step){.argv = argv, .environment = STRINGS("LIB", "LIBRARY_PATH"), .response = RESPONSE_GNU};
}

static void complete_link(const struct toolchain *toolchain, const struct invocation *invocation,
                          struct strings *argv) {
    struct coff_contents objects = {0};
    LIST_FOR_EACH(input, invocation->inputs)
        if (text_among(text_lower(path_suffix(*input)), ".obj .o"))
            coff_scan_file(*input, COFF_SYMBOLS, &objects);
    if (!makes_dll(invocation) && has_wide_entry(&objects))
        strings_add(argv, "-municode");
    if (!objects.has_dwarf) /* debuggers that find the DWARF of MinGW's libraries ignore the program's PDB */
        strings_add(argv, "-Wl,--strip-debug");
    libraries_add_aliases(toolchain, invocation, "-L", argv);
}

static void plan(const struct toolchain *toolchain, struct invocation *invocation, struct plan *result) {
    static const struct llvm_driver driver = {&mingw_planner, RESPONSE_GNU, compile_arguments, link_step,
                                              complete_link};
    llvm_plan(&driver, toolchain, invocation, result);
}

const struct planner mingw_planner = {DIALECT_GNU, adjust, compiler_flags, plan};
