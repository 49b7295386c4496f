/* --conflicts: the definitions that clash between a project's headers and CUDA's. */
#include "commands/doctor/examination.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "toolchains/find/cuda/toolkit.h"
#include "toolchains/find/inspection.h"
#include <string.h>

struct cuda_place {
    const char *file;
    unsigned line;
};

struct cuda_conflict {
    const char *message; /* clang's: "redefinition of 'half'" */
    struct cuda_place project, cuda;
};

struct cuda_conflicts {
    LIST_OF(struct cuda_conflict);
    struct strings missing; /* includes that were not found, so that the list may be incomplete */
    const char *libclang;   /* "libclang 19.1.7"; NULL if it did not run */
    const char *failure;    /* then, why not */
};

/* A project's -isystem becomes -I, which leaves "system header" to mean the C and C++ libraries. */
static const struct {
    const char *spelling, *clang;
} kept_flags[] = {
    {"-isystem", "-I"},    {"-iquote", "-I"},     {"-include", "-include"},
    {"-external:I", "-I"}, {"/external:I", "-I"}, {"-I", "-I"},
    {"/I", "-I"},          {"-D", "-D"},          {"/D", "-D"},
    {"-U", "-U"},          {"/U", "-U"},          {"-FI", "-include"},
    {"/FI", "-include"},   {"-std=", "-std="},    {"/std:", "-std="},
    {"-std:", "-std="},
};

/* What clang says when two declarations cannot both stand. */
static const char *const clashes[] = {
    "*redefinition*",
    "*macro redefined*",
    "conflicting types*",
    "*is ambiguous*",
    "*cannot be overloaded*",
    "*different language linkage*",
    "*declaration of * follows *",
    "*conflicts with *",
    "*does not match previous declaration*",
    "redeclaration of *",
};

static struct strings clang_flags(struct strings flags) {
    struct strings kept = {0};
    for (size_t i = 0; i < flags.count; i++) {
        for (size_t row = 0; row < COUNT_OF(kept_flags); row++) {
            const char *value = text_after(flags.items[i], kept_flags[row].spelling);
            if (!value)
                continue;
            if (!*value && i + 1 < flags.count)
                value = flags.items[++i];
            bool standard = text_equal(kept_flags[row].clang, "-std=");
            if (*value && (!standard || strstr(value, "++")))
                strings_add(&kept, text_concat(kept_flags[row].clang,
                                               standard && text_equal(value, "c++latest") ? "c++2a" : value));
            break;
        }
    }
    return kept;
}

static bool is_cuda_source(const char *source, struct strings flags) {
    const char *line = text_format(" %s ", strings_join(flags, " "));
    return text_among(text_lower(path_suffix(source)), ".cu .cuh") || strstr(line, " -x cu") || strstr(line, " -xcu");
}

static bool is_below(const char *file, struct strings folders) {
    const char *real = os_real_path(file);
    LIST_FOR_EACH(folder, folders)
        if (real && os_real_path(*folder) && path_inside(real, os_real_path(*folder)))
            return true;
    return false;
}

static bool is_clash(const struct diagnostic *diagnostic) {
    for (size_t i = 0; diagnostic->level != DIAGNOSTIC_NOTE && i < COUNT_OF(clashes); i++)
        if (text_matches(diagnostic->message, clashes[i]))
            return true;
    return false;
}

/* The places are the diagnostic's own and its notes'; an ambiguous use is neither of the definitions. */
static struct cuda_conflict conflict_at(const struct diagnostic *first, const struct diagnostic *end,
                                        struct strings cuda_include) {
    struct cuda_conflict conflict = {.message = first->message};
    for (const struct diagnostic *at = first; at != end && (at == first || at->level == DIAGNOSTIC_NOTE); at++) {
        bool is_definition = at == first ? !strstr(at->message, "is ambiguous")
                                         : !text_after(at->message, "in ") && !text_after(at->message, "expanded ");
        if (!is_definition || !*at->file)
            continue;
        struct cuda_place *place = is_below(at->file, cuda_include) ? &conflict.cuda
                                   : at->in_system_header           ? NULL
                                                                    : &conflict.project;
        if (place && !place->file)
            *place = (struct cuda_place){at->file, at->line};
    }
    return conflict;
}

static struct strings parse_arguments(const char *source, struct strings flags, struct strings cuda_include,
                                      struct strings system_include) {
    /* As C++ also for CUDA sources: clang's CUDA mode lets a host and a device function share a name, and nvcc does
     * not.
     */
    struct strings arguments = STRINGS("-xc++", "-std=c++17", "-Wno-everything", "-Wmacro-redefined");
    if (is_cuda_source(source, flags))
        STRINGS_ADD(&arguments, "-D__CUDACC__", "-D__NV_NO_HOST_COMPILER_CHECK", "-includecuda_runtime.h");
    strings_extend(&arguments, clang_flags(flags));
    LIST_FOR_EACH(folder, cuda_include)
        STRINGS_ADD(&arguments, "-I", *folder, "-I", path_join(*folder, "cccl"));
    if (system_include.count)
        STRINGS_ADD(&arguments, "--target=x86_64-pc-windows-msvc", "-nostdlibinc");
    LIST_FOR_EACH(folder, system_include)
        STRINGS_ADD(&arguments, "-idirafter", *folder);
    STRINGS_ADD(&arguments, "-include", path_absolute(source));
    return arguments;
}

/* Of `flags`, in cl's or GNU's spelling, it reads include folders, defines, forced includes, the standard and `-x
 * cuda`. A `system_include` that is not empty replaces this host's own C++ headers with MSVC's. */
static struct cuda_conflicts find_conflicts(const char *source, struct strings flags, struct strings cuda_include,
                                            struct strings system_include) {
    /* clang reads no UTF-16, which cl does. */
    struct strings decoded = STRINGS(path_absolute(source), file_read_text(source, "source", 64 * (size_t)MEBIBYTE));
    struct inspection inspection =
        inspection_parse("", parse_arguments(source, flags, cuda_include, system_include), decoded);
    struct cuda_conflicts conflicts = {.libclang = inspection.libclang, .failure = inspection.failure};
    struct string_set seen = {0};
    LIST_FOR_EACH(diagnostic, inspection) {
        if (text_matches(diagnostic->message, "'*' file not found*"))
            strings_add_new(&conflicts.missing, text_split(diagnostic->message, "'").items[0]);
        if (!is_clash(diagnostic))
            continue;
        struct cuda_conflict conflict = conflict_at(diagnostic, inspection.items + inspection.count, cuda_include);
        if (conflict.project.file && conflict.cuda.file &&
            string_set_add(&seen, text_format("%s:%u %s:%u", conflict.project.file, conflict.project.line,
                                              conflict.cuda.file, conflict.cuda.line)))
            LIST_ADD(&conflicts, conflict);
    }
    return conflicts;
}

static const char *place_text(const char *whose, struct cuda_place place) {
    return text_format("%s %s:%u", whose, path_native(place.file), place.line);
}

void examine_conflicts(struct examination *examination, const char *source, struct strings flags) {
    const struct toolchain *toolchain = examination->toolchain;
    struct strings cuda = {0}, system = {0};
    if (toolchain && !cli_has(examination->call, "--cuda"))
        cuda = toolchain->local.cuda_include ? STRINGS(toolchain->local.cuda_include) : (struct strings){0};
    if (!cuda.count && !examination->toolkit)
        fail("--conflicts needs CUDA's headers, and no toolkit was found; name one with --cuda PATH");
    if (toolchain && toolchain->lock.msc_ver)
        system = toolchain->local.include;
    struct cuda_conflicts conflicts =
        find_conflicts(source, flags, cuda.count ? cuda : examination->toolkit->include, system);
    if (!conflicts.libclang) {
        report_problem(&examination->report, LEVEL_WARNING, "conflicts",
                       "install libclang, and keep vcwrap-inspect beside vcwrap",
                       "whether %s clashes with CUDA's headers is unknown: %s", source, conflicts.failure);
        return;
    }
    const char *overlay =
        FIX_COMMAND("vcwrap", "overlay", toolchain ? path_native(toolchain->directory) : "DIR", "--patch", "FILE");
    LIST_FOR_EACH(conflict, conflicts)
        report_problem(&examination->report, LEVEL_ERROR, "conflict",
                       text_format("rename the project's, or write a patch for %s and run: %s",
                                   path_name(conflict->cuda.file), overlay),
                       "%s", conflict->message)
            ->details = STRINGS(place_text("project:", conflict->project), place_text("CUDA:   ", conflict->cuda));
    if (conflicts.missing.count)
        report_problem(&examination->report, LEVEL_WARNING, "conflicts", "add their folders after --, as -I DIR",
                       "the list may be incomplete, since these headers were not found:")
            ->details = conflicts.missing;
    else if (!conflicts.count)
        report_ok(&examination->report, "conflicts", "%s finds no clash between %s and CUDA's headers",
                  conflicts.libclang, source);
}
