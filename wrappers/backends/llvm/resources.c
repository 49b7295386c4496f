#include "wrappers/backends/llvm/resources.h"

#include "support/base/encoding.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"

#include <string.h>

#define UTF8_PAGE "65001"

enum { SCRIPT_LIMIT = 64 * MEBIBYTE };

struct job {
    const char *source, *output, *preprocessed;
    const char *code_page;
    struct strings macros;      /* as clang's options */
    struct strings directories; /* where included and embedded files are sought */
    struct strings others;      /* for llvm-rc */
    bool without_system_headers;
    struct string_set scanned, aliased;
};

static const char *with_slashes(const char *path) {
    return text_replace(path, "\\", "/");
}

static bool is_script(const char *word) {
    if (*word != '/' && *word != '-')
        return true;
    return text_ends_any_case(word, ".rc") && file_exists(word);
}

/* Returns whether `name` is an option that takes a value. */
static bool take_option(struct job *job, const char *name, const char *value) {
    if (text_equal(name, "d") || text_equal(name, "u"))
        strings_add(&job->macros, text_concat(*name == 'd' ? "-D" : "-U", value));
    else if (text_equal(name, "i"))
        strings_add(&job->directories, with_slashes(value));
    else if (text_equal(name, "fo"))
        job->output = with_slashes(value);
    else if (text_equal(name, "c"))
        job->code_page = value;
    else if (text_among(name, "l ln"))
        STRINGS_ADD(&job->others, text_concat("/", name), value);
    else
        return false;
    return true;
}

static struct job read_arguments(struct strings words) {
    struct job job = {.code_page = "1252"};
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (is_script(word)) {
            job.source = with_slashes(word);
            continue;
        }
        const char *name = text_lower(word + 1);
        size_t size = text_after(name, "fo") || text_after(name, "ln") ? 2 : *name != 0;
        const char *value = word + 1 + size;
        bool is_apart = !*value && i + 1 < words.count;
        job.without_system_headers |= text_equal(name, "x");
        if (take_option(&job, text_copy(name, size), is_apart ? words.items[i + 1] : value))
            i += is_apart;
        else if (!text_among(name, "r nologo"))
            strings_add(&job.others, word);
    }
    return job;
}

static const char *find_file(const struct job *job, const char *first_directory, const char *name) {
    struct strings directories = STRINGS(first_directory);
    strings_extend(&directories, job->directories);
    LIST_FOR_EACH(directory, directories)
        if (file_exists(path_join(*directory, name)))
            return path_join(*directory, name);
    return NULL;
}

/* What follows "#NAME" on the line, or NULL. */
static const char *directive(const char *line, const char *name) {
    const char *rest = text_after(text_trim(line), "#");
    rest = rest ? text_after(text_trim(rest), name) : NULL;
    return rest ? text_trim(rest) : NULL;
}

static const char *declared_code_page(const char *line) {
    const char *pragma = directive(line, "pragma"), *rest = pragma ? text_after(pragma, "code_page") : NULL;
    struct strings numbers = text_split(rest ? rest : "", "() \t");
    unsigned long long number = 0;
    return numbers.count && text_to_number(numbers.items[0], &number) ? numbers.items[0] : NULL;
}

/* llvm-rc opens `1 ICON "res\\\\app.ico"` by those very characters, so they become the name of a link. */
static void add_aliases(struct job *job, const char *line, struct plan *plan) {
    struct strings pieces = OS_IS_WINDOWS || !strchr(line, '"') ? (struct strings){0} : text_split(line, "\"");
    LIST_FOR_EACH(name, pieces) {
        const char *path =
            strchr(*name, '\\') && !strstr(*name, "../") ? text_replace(with_slashes(*name), "//", "/") : NULL;
        const char *found = path ? find_file(job, path_parent(job->source), path) : NULL;
        if (!found || !string_set_add(&job->aliased, *name))
            continue;
        const char *link = text_format("%s/%s", plan_temporary(plan), *name);
        for (const char *slash = *name; (slash = strchr(slash, '/')); slash++) {
            const char *folder = text_copy(*name, (size_t)(slash - *name));
            if (*folder && !text_equal(folder, ".") && string_set_add(&job->aliased, folder))
                plan_add_file(plan, (struct plan_file){.path = path_join(plan_temporary(plan), folder)});
        }
        plan_add_file(plan, (struct plan_file){.path = link, .target = path_absolute(found)});
    }
}

/* Adds clang's options that put a UTF-8 copy in the place of each UTF-16 file, from `path` down. */
static void scan(struct job *job, const char *path, struct plan *plan, struct strings *options) {
    if (!file_exists(path) || !string_set_add(&job->scanned, path_absolute(path)))
        return;
    struct bytes bytes = file_read(path, "the resource script", SCRIPT_LIMIT);
    const char *text = encoding_decode(bytes);
    if (!text)
        fail("%s is not text; save it as UTF-8, or as UTF-16 with a byte order mark", path_native(path));
    bool is_wide = memchr(bytes.data, 0, bytes.size) != NULL;
    bool is_unicode = is_wide || text_after(bytes.data, "\xEF\xBB\xBF");
    if (is_wide) {
        const char *copy = text_format("%s/%zu.h", plan_temporary(plan), job->scanned.count);
        plan_add_file(plan, (struct plan_file){.path = copy, .text = text});
        STRINGS_ADD(options, "-Xclang", "-remap-file", "-Xclang", text_format("%s;%s", path, copy));
    }
    if (is_unicode && path == job->source)
        job->code_page = UTF8_PAGE;
    struct strings lines = text_lines(text);
    LIST_FOR_EACH(line, lines) {
        if (!is_unicode && path == job->source && declared_code_page(*line))
            job->code_page = declared_code_page(*line);
        add_aliases(job, *line, plan);
        const char *included = directive(*line, "include");
        struct strings names = text_split(included ? included : "", "\"<>");
        const char *found = names.count ? find_file(job, path_parent(path), with_slashes(names.items[0])) : NULL;
        if (found)
            scan(job, found, plan, options);
    }
}

static struct strings preprocessor_command(const struct toolchain *toolchain, struct job *job, struct plan *plan) {
    const struct planner *planner = planner_of(toolchain);
    struct invocation compile = invocation_parse("cl", job->without_system_headers ? STRINGS("/X") : STRINGS("/c"));
    struct strings argv = STRINGS(toolchain_tool(toolchain, PROGRAM_COMPILER));
    strings_extend(&argv, planner->compiler_flags(toolchain, &compile));
    STRINGS_ADD(&argv, "-DRC_INVOKED", "-w");
    scan(job, job->source, plan, &argv);
    LIST_FOR_EACH(macro, job->macros)
        add_aliases(job, *macro, plan);
    strings_extend(&argv, job->macros);
    LIST_FOR_EACH(directory, job->directories)
        STRINGS_ADD(&argv, "-I", *directory);
    if (planner->dialect == DIALECT_GNU)
        STRINGS_ADD(&argv, "-E", "-o", job->preprocessed, "-x", "c", job->source);
    else
        STRINGS_ADD(&argv, "/P", text_concat("/Fi", job->preprocessed), "/TC", "--", job->source);
    return argv;
}

void llvm_plan_resources(const struct toolchain *toolchain, struct invocation *invocation, struct plan *plan) {
    struct strings words = {0}, argv = STRINGS(toolchain_tool(toolchain, PROGRAM_RC));
    invocation_add_output(invocation, &words);
    struct job *job = arena_allocate(sizeof *job);
    *job = read_arguments(words);
    if (!job->source) { /* a question, such as /? */
        strings_extend(&argv, words);
        plan_add(plan, argv, RESPONSE_NONE);
        return;
    }
    job->preprocessed = path_join(plan_temporary(plan), "preprocessed.rc");
    plan_add(plan, preprocessor_command(toolchain, job, plan), RESPONSE_NONE);

    const char *output = job->output ? job->output : path_with_suffix(job->source, ".res");
    STRINGS_ADD(&argv, "/C", job->code_page, "/no-preprocess", "/I", path_parent(job->source));
    LIST_FOR_EACH(directory, job->directories)
        STRINGS_ADD(&argv, "/I", *directory);
    if (job->aliased.count)
        STRINGS_ADD(&argv, "/I", plan_temporary(plan));
    strings_extend(&argv, job->others);
    STRINGS_ADD(&argv, "/FO", output, "--", job->preprocessed);
    strings_add(&plan->outputs, output);
    plan_add(plan, argv, RESPONSE_NONE);
}
