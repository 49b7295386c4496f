/* rc and windres for the LLVM back ends. clang preprocesses, with the back end's target and headers, and llvm-rc
 * compiles. Between them they lack what this adds: UTF-16 scripts and headers, #pragma code_page, and backslashes in
 * file names. */
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/backends/llvm/clang_cl_options.h"
#include "wrappers/backends/llvm/llvm.h"
#include "wrappers/backends/resource_text.h"
#include "wrappers/run/includes.h"

#include <string.h>

struct job {
    const char *source, *output, *preprocessed;
    const char *code_page;
    struct strings macros;      /* and the other options for clang */
    struct strings directories; /* where included and embedded files are sought */
    struct strings others;      /* for llvm-rc */
    bool is_windres;
    struct resource_text text;
    struct string_set aliased;
};

static const char *with_slashes(const char *path) {
    return text_replace(path, "\\", "/");
}

/* GNU's windres hands these to a shell, so build systems escape them once more. */
static const char *unescaped(const struct job *job, const struct invocation *invocation, const char *text) {
    if (!job->is_windres || invocation_find(invocation, DIALECT_WINDRES, "--use-temp-file"))
        return text;
    struct buffer result = {0};
    for (; *text; text++) {
        text += *text == '\\' && (text[1] == '\\' || text[1] == '"');
        buffer_add_char(&result, *text);
    }
    return buffer_text(&result);
}

static struct job job_of(const struct invocation *invocation) {
    struct job job = {.code_page = WESTERN_PAGE, .is_windres = text_equal(invocation->name, "windres")};
    LIST_FOR_EACH(argument, invocation->sent) {
        const struct option *row = argument->option;
        const char *value = argument->value;
        if (argument->role == ROLE_DEFINE || argument->role == ROLE_UNDEFINE)
            strings_add(&job.macros,
                        text_concat(argument->role == ROLE_DEFINE ? "-D" : "-U", unescaped(&job, invocation, value)));
        else if (argument_is(argument, DIALECT_WINDRES, "--preprocessor-arg"))
            strings_add(&job.macros, unescaped(&job, invocation, value));
        else if (argument->role == ROLE_INCLUDE)
            strings_add(&job.directories, with_slashes(value));
        else if (argument->role == ROLE_OUTPUT || (argument->role == ROLE_INPUT && job.is_windres && job.source))
            job.output = with_slashes(value);
        else if (argument->role == ROLE_INPUT)
            job.source = with_slashes(value);
        else if (argument->role == ROLE_CODE_PAGE)
            job.code_page = value;
        else if (!row || !text_among(row->spelling, "r nologo"))
            strings_extend(&job.others, argument->words);
    }
    return job;
}

/* llvm-rc opens `1 ICON "res\\\\app.ico"` by those very characters, so they become the name of a link. */
static void add_aliases(struct job *job, const char *line, struct plan *plan) {
    struct strings pieces = OS_IS_WINDOWS || !strchr(line, '"') ? (struct strings){0} : text_split(line, "\"");
    LIST_FOR_EACH(name, pieces) {
        const char *path =
            strchr(*name, '\\') && !strstr(*name, "../") ? text_replace(with_slashes(*name), "//", "/") : NULL;
        const char *found = path ? resource_text_find(&job->text, job->source, path) : NULL;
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

/* llvm-rc reads all in one code page, and knows two. Adds clang's options that put a copy in the place of each file
 * that is not in the chosen one. */
static void choose_code_page(struct job *job, struct plan *plan, struct strings *options) {
    struct resource_text text = job->text = resource_text_read(job->source, job->directories, job->code_page);
    if (text.other_place)
        fail("llvm-rc cannot read the string at %s; save the file as UTF-8, with #pragma code_page(65001)",
             text.other_place);
    bool is_utf8 = text.has_unicode || (!text.has_western && text_equal(text.code_page, UTF8_PAGE));
    job->code_page = is_utf8 ? UTF8_PAGE : WESTERN_PAGE;
    LIST_FOR_EACH(file, text) {
        if (!file->text)
            fail("%s is not text; save it as UTF-8, or as UTF-16 with a byte order mark", path_native(file->path));
        if (file->is_wide || (is_utf8 && text.has_western)) {
            const char *copy = text_format("%s/%d.h", plan_temporary(plan), (int)(file - text.items));
            plan_add_file(plan, (struct plan_file){.path = copy, .text = file->utf8});
            STRINGS_ADD(options, "-Xclang", "-remap-file", "-Xclang", text_format("%s;%s", file->path, copy));
        }
        struct strings lines = text_lines(file->text);
        LIST_FOR_EACH(line, lines)
            add_aliases(job, *line, plan);
    }
}

static void plan_preprocessor(const struct toolchain *toolchain, const struct invocation *invocation, struct job *job,
                              struct plan *plan) {
    const struct planner *planner = planner_of(toolchain);
    struct invocation compile =
        invocation_parse("cl", invocation_find(invocation, DIALECT_RC, "x") ? STRINGS("/X") : STRINGS("/E"));
    struct strings argv = STRINGS(toolchain_tool(toolchain, PROGRAM_COMPILER));
    strings_extend(&argv, planner->compiler_flags(toolchain, &compile));
    STRINGS_ADD(&argv, "-DRC_INVOKED", "-w");
    choose_code_page(job, plan, &argv);
    LIST_FOR_EACH(macro, job->macros)
        add_aliases(job, *macro, plan);
    strings_extend(&argv, job->macros);
    strings_add_each(&argv, "-I", job->directories);
    struct step *step = plan_add(plan, argv, RESPONSE_NONE);
    struct strings listing = {0};
    if (includes_wanted(invocation))
        listing = STRINGS("-MD", text_concat("-MF", includes_through_makefile(toolchain, invocation, plan, step)));
    strings_extend(&step->argv, planner->dialect == DIALECT_GNU ? listing : clang_cl_from_gnu(listing));
    if (planner->dialect == DIALECT_GNU)
        STRINGS_ADD(&step->argv, "-E", "-o", job->preprocessed, "-x", "c", job->source);
    else
        STRINGS_ADD(&step->argv, "/P", text_concat("/Fi", job->preprocessed), "/TC", "--", job->source);
}

/* windres also converts compiled resources, and takes a preprocessor of the caller's. */
static bool needs_preprocessor(const struct invocation *invocation, const struct job *job) {
    if (!job->source || !job->is_windres)
        return job->source;
    bool is_script = invocation->language ? text_equal_any_case(invocation->language, "rc")
                                          : !text_ends_any_case(job->source, ".res");
    return is_script && job->output && !invocation_find(invocation, DIALECT_WINDRES, "--preprocessor") &&
           !invocation_find(invocation, DIALECT_WINDRES, "--no-preprocess");
}

void llvm_plan_resources(const struct toolchain *toolchain, const struct invocation *invocation, struct plan *plan) {
    struct job job = job_of(invocation);
    struct strings argv = job.is_windres ? STRINGS(llvm_alias(toolchain, PROGRAM_RC, "windres"), "--target=pe-x86-64")
                                         : STRINGS(toolchain_tool(toolchain, PROGRAM_RC));
    if (!needs_preprocessor(invocation, &job)) {
        strings_extend(&argv, arguments_words(invocation->sent));
        plan_add(plan, argv, RESPONSE_NONE);
        return;
    }
    job.preprocessed = path_join(plan_temporary(plan), "preprocessed.rc");
    plan_preprocessor(toolchain, invocation, &job, plan);

    const char *output = job.output ? job.output : path_with_suffix(job.source, ".res");
    struct strings folders = STRINGS(path_parent(job.source));
    strings_extend(&folders, job.directories);
    if (job.aliased.count)
        strings_add(&folders, plan_temporary(plan));
    strings_extend(&argv,
                   option_fill(job.is_windres ? "-c % --no-preprocess" : "/C % /no-preprocess", job.code_page, ""));
    strings_add_each(&argv, job.is_windres ? "-I" : "/I", folders);
    strings_extend(&argv, job.others);
    strings_extend(&argv, option_fill(job.is_windres ? "-o % -i $" : "/FO % -- $", output, job.preprocessed));
    strings_add(&plan->outputs, output);
    plan_add(plan, argv, RESPONSE_NONE);
}
