#include "wrappers/verbatim_cmake.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/backends/exports.h"
#include "wrappers/options/response.h"
#include "wrappers/options/translate.h"
#include "wrappers/wine/wine.h"

#include <string.h>

enum { CACHE_LIMIT = 64 * MEBIBYTE };

static const char *nearest_cache(void) {
    for (const char *folder = path_normalize(os_working_directory());; folder = path_parent(folder)) {
        const char *text = file_try_text(path_join(folder, "CMakeCache.txt"), CACHE_LIMIT);
        if (text || text_equal(folder, path_parent(folder)))
            return text;
    }
}

struct tree {
    const char *key, *name, *path;
};

/* Reads the tree's path from the cache. NULL where it needs no map, or can have none. */
static const char *path_in_cache(const char *cache, const char *key) {
    const char *line = cache ? strstr(cache, key) : NULL, *value = line ? line + strlen(key) : "";
    const char *path = text_copy(value, strcspn(value, "\r\n"));
    bool is_mapped = text_equal(path, path_normalize(os_working_directory()));
    return strlen(path) > 1 && !is_mapped && !strchr(path, '=') ? path : NULL; /* a map is split at its first "=" */
}

/* cl obeys the first map that fits a path, and clang the last. Either way, the step's own keep their effect, and the
 * inner tree wins over the outer. cl also follows its maps backwards, to a PCH, so no two of them share a name. */
static struct strings with_maps(struct strings argv, size_t index) {
    struct tree trees[] = {{"\nCMAKE_HOME_DIRECTORY:INTERNAL=", "source", NULL},
                           {"\nCMAKE_CACHEFILE_DIR:INTERNAL=", "build", NULL}};
    const char *cache = nearest_cache(), *word = argv.items[index];
    for (size_t i = 0; i < COUNT_OF(trees); i++)
        trees[i].path = path_in_cache(cache, trees[i].key);
    bool for_cl = text_after(word, "/pathmap:");
    bool build_is_inner = trees[0].path && trees[1].path && path_inside(trees[1].path, trees[0].path);
    struct strings result = strings_from(argv.items, index + for_cl);
    for (size_t i = 0; i < COUNT_OF(trees); i++) {
        const struct tree *tree = &trees[build_is_inner == for_cl ? 1 - i : i];
        if (tree->path && for_cl)
            strings_add(&result, text_format("/pathmap:%s=%s", wine_to_windows(tree->path), tree->name));
        else if (tree->path)
            strings_add(&result, text_format("%.*s=%s=.", (int)strcspn(word, "="), word, path_native(tree->path)));
    }
    strings_extend(&result, strings_tail(argv, index + for_cl));
    return result;
}

static bool maps_to_dot(const char *word) {
    return text_matches(word, "/pathmap:*=.") || text_matches(word, "*-ffile-prefix-map=*=.");
}

void cmake_hide_trees(struct plan *plan) {
    LIST_FOR_EACH(step, *plan) {
        size_t index = 0;
        while (index < step->argv.count && !maps_to_dot(step->argv.items[index]))
            index++;
        if (index < step->argv.count)
            step->argv = with_maps(step->argv, index);
    }
}

static void print_exports(const char *object, const char *prefix) {
    if (!file_exists(object))
        fail("there is no object file %s; compile it first", path_native(object));
    struct invocation link = invocation_parse("link", STRINGS("/EXPORTALL", path_join(".", object)));
    struct plan plan = {0};
    exports_prepare(&link, &plan);
    translate_check_refusals(&link);
    LIST_FOR_EACH(argument, link)
        if (text_after(argument->words.items[0], "/EXPORT:"))
            fail("%s defines %s, which CMake cannot export since it is a keyword of DEF files; link with /EXPORTALL "
                 "in place of WINDOWS_EXPORT_ALL_SYMBOLS",
                 path_native(object), argument->value);
    struct strings lines = strings_tail(text_split(plan.files.items[0].text, "\n"), 1);
    LIST_FOR_EACH(line, lines) {
        struct strings fields = text_split(*line, " ");
        print("%s%s %c 0 0\n", prefix, fields.items[0], fields.count > 1 ? 'D' : 'T');
    }
}

struct invocation *cmake_list_exports(struct strings words, const struct plan *plan) {
    words = response_expand(TOOL_CC, words, "gnu");
    bool names_files = strings_contain(words, "--print-file-name");
    LIST_FOR_EACH(word, words)
        if (**word != '-' && !plan->rehearsal)
            print_exports(*word, names_files ? text_concat(*word, ": ") : "");
    return arena_allocate(sizeof(struct invocation));
}

struct trace {
    const struct toolchain *toolchain;
    struct step inner;
};

/* nvcc's own paths lead to the toolkit itself. Its view has the same layout, and the patched and added files too. */
static const char *with_view_paths(const struct local *local, const char *line) {
    const char *own = text_lower(text_replace(wine_to_windows(local->cuda), "\\", "/"));
    struct buffer result = {0};
    line = text_replace(line, "\\", "/");
    for (const char *lower = text_lower(line), *found; (found = strstr(lower, own)); lower = found + strlen(own)) {
        buffer_add(&result, line, (size_t)(found - lower));
        buffer_add_text(&result, path_parent(local->cuda_include));
        line += (size_t)(found - lower) + strlen(own);
    }
    return text_replace(text_concat(buffer_text(&result), line), "/bin/../", "/");
}

static const char *trace_line(void *context, enum os_stream stream, const char *line) {
    const struct trace *trace = context;
    const struct local *local = &trace->toolchain->local;
    if (!text_after(line, "#$ "))
        return trace->inner.filter ? trace->inner.filter(trace->inner.context, stream, line) : line;
    if (text_after(line, "#$ TOP="))
        return text_format("#$ TOP=%s\n", path_parent(local->cuda_include));
    line = with_view_paths(local, text_replace(line, "\r", ""));
    /* CMake would read the link's arguments from their file, which keeps the paths of Windows. */
    const char *arguments = text_after(line, "#$ resource file ") ? strstr(line, ".exe.res: [") : NULL;
    if (!arguments || !text_ends(line, "]\n"))
        return line;
    arguments = strchr(arguments, '[') + 1;
    return text_format("#$ cl.exe %.*s\n", (int)(strlen(arguments) - strlen("]\n")), arguments);
}

static int trace_end(void *context, int status) {
    const struct trace *trace = context;
    return trace->inner.after ? trace->inner.after(trace->inner.context, status) : status;
}

struct invocation *cmake_plan_nvcc(const struct toolchain *toolchain, struct strings words, struct plan *plan) {
    words = strings_from(words.items, words.count);
    LIST_FOR_EACH(word, words) /* each call has a Wine of its own, so nothing would guard the PDB that they share */
        if (text_after(*word, "-Xcompiler="))
            *word = text_replace(*word, "-Zi", "-Z7");
    struct invocation *invocation = wrapper_plan(toolchain, "nvcc", words, plan);
    LIST_FOR_EACH(step, *plan) {
        if (step->before) /* it would get the wrong context */
            continue;
        struct trace *trace = arena_allocate(sizeof *trace);
        *trace = (struct trace){toolchain, *step};
        step->context = trace;
        step->filter = trace_line;
        step->after = trace_end;
    }
    return invocation;
}
