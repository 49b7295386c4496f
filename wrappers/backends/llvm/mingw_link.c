/* link, by clang's GNU driver and lld with MinGW-w64's libraries. */
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/coff.h"
#include "wrappers/backends/libraries.h"
#include "wrappers/backends/llvm/llvm.h"

static const char shared_runtimes[] = "msvcrt msvcrtd msvcprt msvcprtd ucrt ucrtd vcruntime vcruntimed";
static const char other_runtimes[] =
    "libcmt libcmtd libcpmt libcpmtd libucrt libucrtd libvcruntime libvcruntimed oldnames "
    "legacy_stdio_definitions";

static const char *stem_of(const char *library) {
    return text_lower(path_with_suffix(library, ""));
}

static struct verdict for_library(const struct toolchain *toolchain, const struct invocation *invocation,
                                  const struct argument *argument, const char *name) {
    struct library library = libraries_find(toolchain, invocation, name);
    bool is_users = library.path && !library.is_system;
    if (!is_users && (text_among(stem_of(name), shared_runtimes) || text_among(stem_of(name), other_runtimes)))
        return verdict_drop("MinGW's runtime libraries take its place");
    const char *spelled = library.path ? library.path : name;
    if (library.is_system || (!library.path && path_name(name) == name)) {
        const char *file = path_name(spelled);
        bool usual = library.path && text_matches(file, "lib*.a") && !text_ends(file, ".dll.a");
        spelled = library.path && !usual ? text_concat("-l:", file)
                                         : text_concat("-l", path_with_suffix(file + (usual ? 3 : 0), ""));
    }
    bool whole = argument_is(argument, DIALECT_LINK, "WHOLEARCHIVE:") ||
                 (is_users && invocation_find(invocation, DIALECT_LINK, "WHOLEARCHIVE"));
    return verdict_translate(
        argument, whole ? STRINGS("-Wl,--whole-archive", spelled, "-Wl,--no-whole-archive") : STRINGS(spelled), NULL);
}

struct verdict mingw_link_verdict(const struct judge *judge, const struct argument *argument, struct verdict usual) {
    const char *library = libraries_name_in(argument);
    if (library)
        return for_library(judge->toolchain, judge->invocation, argument, library);
    if (argument_is(argument, DIALECT_LINK, "NODEFAULTLIB:") && text_among(stem_of(argument->value), shared_runtimes))
        return verdict_drop("MinGW's runtime libraries take its place");
    if (argument_is(argument, DIALECT_LINK, "DEBUG") && !judge->invocation->debugs && !argument->is_piece)
        return verdict_drop("the later /DEBUG:NONE overrides it");
    if (argument_is(argument, DIALECT_LINK, "ENTRY") &&
        text_among(argument->value, "wmainCRTStartup wWinMainCRTStartup"))
        return verdict_translate(argument, STRINGS("-municode"), "MinGW chooses the wide entry point so");
    return usual;
}

static struct coff_contents contents_of(const struct toolchain *toolchain, const struct invocation *invocation) {
    struct coff_contents contents = {0};
    LIST_FOR_EACH(argument, invocation->sent) {
        const char *name = libraries_name_in(argument);
        struct library library = name ? libraries_find(toolchain, invocation, name) : (struct library){0};
        if (library.path && !library.is_system)
            coff_scan_file(library.path, COFF_SYMBOLS, &contents);
        else if (!name && argument->role == ROLE_INPUT)
            coff_scan_file(argument->value, COFF_SYMBOLS, &contents);
    }
    return contents;
}

/* link.exe picks the entry point by what the inputs define: loose objects first, and in this order. */
static const char *entry_of(const struct coff_contents *contents) {
    static const char *const entries[] = {"main", "wmain", "WinMain", "wWinMain"};
    size_t best = 2 * COUNT_OF(entries);
    LIST_FOR_EACH(symbol, *contents) {
        for (size_t i = 0; i < COUNT_OF(entries); i++) {
            size_t rank = i + (symbol->in_archive ? COUNT_OF(entries) : 0);
            if (rank < best && text_equal(symbol->name, entries[i]))
                best = rank;
        }
    }
    return entries[best % COUNT_OF(entries)];
}

static void add_entry(const struct invocation *invocation, const char *entry, struct strings *argv) {
    if (*entry == 'w')
        strings_add(argv, "-municode");
    bool has_subsystem = invocation_find(invocation, DIALECT_LINK, "SUBSYSTEM") != NULL;
    if (text_ends(entry, "WinMain") && !has_subsystem)
        strings_add(argv, "-Wl,--subsystem,windows");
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

void mingw_plan_link(const struct toolchain *toolchain, const struct invocation *invocation, struct plan *plan) {
    struct strings argv = STRINGS(toolchain_tool(toolchain, PROGRAM_COMPILER), "--driver-mode=g++", MINGW_TARGET,
                                  "-fuse-ld=lld", text_concat("--ld-path=", toolchain_tool(toolchain, PROGRAM_LINKER)),
                                  "-pthread", "-Wno-unused-command-line-argument");
    strings_add(&argv, wants_shared_runtime(invocation) ? "-shared-libgcc" : "-static");
    struct link_folder folder = link_folder_of(invocation, plan);
    struct strings own = llvm_link_call_flags(toolchain, invocation, &folder);
    LIST_FOR_EACH(flag, own)
        STRINGS_ADD(&argv, "-Xlinker", text_concat("-Xlink=", *flag));

    bool dll = invocation_makes_dll(invocation), has_file = invocation->output || invocation->inputs.count;
    const char *file = invocation_linked_file(invocation);
    if (has_file && !invocation->output)
        STRINGS_ADD(&argv, "-o", file);
    if (has_file && !invocation_find(invocation, DIALECT_LINK, "IMPLIB:")) /* a program gets one only if it exports */
        STRINGS_ADD(&argv, "-Xlinker", text_concat("--out-implib=", path_with_suffix(file, ".lib")));
    if (dll) /* where MinGW's linkers export everything if nothing is marked, link.exe exports nothing */
        strings_add(&argv, "-Wl,--exclude-all-symbols");
    struct coff_contents contents = contents_of(toolchain, invocation);
    if (!dll)
        add_entry(invocation, entry_of(&contents), &argv);
    /* Debuggers that find the DWARF of MinGW's libraries ignore the program's PDB. */
    if (!contents.has_dwarf)
        strings_add(&argv, "-Wl,--strip-debug");
    strings_extend(&argv, link_folder_words(&folder, invocation));
    const struct argument *output = invocation_last(invocation, ROLE_OUTPUT);
    if (output && output->dialect == DIALECT_LINK && !*path_suffix(output->value)) /* clang would add .exe */
        STRINGS_ADD(&argv, "-Xlinker", "-o", "-Xlinker", output->value);

    LIST_FOR_EACH(directory, toolchain->local.library) {
        const char *name = *directory;
        if (!OS_IS_WINDOWS && invocation->debugs && path_inside(name, toolchain->directory)) /* as CUDA's are */
            name = link_folder_add(&folder,
                                   (struct plan_file){.path = text_format("%zu", folder.names.count), .target = name});
        /* -B picks the start-up objects of the same thread model. */
        STRINGS_ADD(&argv, text_concat("-L", name), text_concat("-B", name));
    }
    /* With cl, nobody names the libraries of wide atomics and of OpenMP, nor those that Microsoft's headers name. */
    struct strings implied = STRINGS("atomic", "omp", "uuid", "ole32", "oleaut32");
    LIST_FOR_EACH(name, implied)
        if (libraries_find(toolchain, invocation, text_concat(*name, ".lib")).is_system)
            strings_add(&argv, text_concat("-l", *name));
    link_folder_add_libraries(&folder, toolchain, invocation);
    if (folder.names.count)
        strings_add(&argv, text_concat("-L", folder.path));
    plan_add(plan, argv, RESPONSE_GNU)->environment = STRINGS("LIB", "LIBRARY_PATH");
}
