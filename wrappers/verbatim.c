#include "wrappers/verbatim.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/backends/llvm/cl_meaning.h"
#include "wrappers/backends/llvm/llvm.h"
#include "wrappers/backends/planner.h"
#include "wrappers/options/response.h"
#include "wrappers/options/rules.h"
#include "wrappers/verbatim_cmake.h"

#include <string.h>

/* With these, clang would say nothing of an option that it ignores. */
static const char silencers[] =
    "-Wno-unused-command-line-argument -Wno-unknown-warning-option -Wno-ignored-optimization-argument";
/* What suits code that was written for cl, and is not how a MinGW compiler starts out. */
static const char imitations_of_cl[] = "-fms-extensions -fno-strict-aliasing";

static bool is_microsofts(enum dialect dialect) {
    return dialect == DIALECT_CL || dialect == DIALECT_LINK || dialect == DIALECT_ML;
}

static bool needs_no_service(enum role role) {
    return role == ROLE_PLAIN || role == ROLE_UNKNOWN || role == ROLE_STANDARD || role == ROLE_OPTIMIZE ||
           role == ROLE_MACHINE || role == ROLE_WARNING;
}

void verbatim_keep_options(const struct toolchain *toolchain, struct invocation *invocation) {
    if (invocation->tool != TOOL_CL && invocation->tool != TOOL_LINK)
        return;
    bool is_llvm = toolchain->settings.backend->vendor == VENDOR_LLVM;
    LIST_FOR_EACH(argument, *invocation) {
        bool is_foreign = !is_microsofts(argument->dialect);
        if (argument->by_setting || argument->role == ROLE_INPUT)
            continue;
        if (is_llvm && argument->for_linker) { /* the link is a call of its own, which would translate again */
            if (is_foreign)
                argument_refuse(argument, "lld-link has no such option");
            argument->by_setting = is_foreign;
        } else if (is_foreign || (is_llvm && needs_no_service(argument->role))) {
            argument_pass(argument);
            argument->by_setting = true;
            argument->role = is_foreign ? ROLE_UNKNOWN : argument->role;
            argument->option = is_foreign ? NULL : argument->option;
        }
    }
    invocation_summarize(invocation);
}

/* The wrapper's own flags, between markers, so that clang reports only the caller's as unused. clang-cl moves what
 * follows /clang: behind all the rest, so that needs a pair of its own. */
static struct strings unobtrusive(const struct toolchain *toolchain, struct strings flags) {
    bool has_markers = text_compare_versions(toolchain->lock.clang, "14") >= 0;
    struct strings prefixes = planner_of(toolchain)->dialect == DIALECT_CL ? STRINGS("", "/clang:") : STRINGS("");
    struct strings kept = {0};
    LIST_FOR_EACH(prefix, prefixes)
        strings_add(&kept, has_markers ? text_concat(*prefix, "--start-no-unused-arguments")
                                       : "-Wno-unused-command-line-argument");
    LIST_FOR_EACH(flag, flags)
        if (!text_among(text_replace(*flag, "/clang:", ""), silencers))
            strings_add(&kept, *flag);
    for (size_t i = 0; has_markers && i < prefixes.count; i++)
        strings_add(&kept, text_concat(prefixes.items[i], "--end-no-unused-arguments"));
    return kept;
}

/* The caller knows that this is clang-cl, so it gets clang-cl's own warnings and arithmetic, and not cl's. */
static void let_clang_cl_report(const struct toolchain *toolchain, const struct invocation *invocation,
                                struct step *step) {
    size_t end = 1 + planner_of(toolchain)->compiler_flags(toolchain, invocation).count;
    struct strings argv = strings_from(step->argv.items, 2); /* the program, and --driver-mode */
    struct strings like_cl = cl_meaning_defaults(invocation), flags = {0};
    for (size_t i = argv.count; i < end; i++) {
        const char *flag = step->argv.items[i], *bare = text_after(flag, "/clang:");
        if (!strings_contain(like_cl, bare ? bare : flag))
            strings_add(&flags, flag);
    }
    strings_extend(&argv, unobtrusive(toolchain, flags));
    strings_extend(&argv, strings_tail(step->argv, end));
    step->argv = argv;
}

static struct invocation *read_plainly(const struct toolchain *toolchain, const char *name, struct strings words) {
    struct invocation *invocation = arena_allocate(sizeof *invocation);
    *invocation = invocation_parse(name, words);
    rules_apply(&toolchain->settings, invocation);
    LIST_FOR_EACH(argument, *invocation)
        argument_pass(argument);
    return invocation;
}

static struct strings mingw_flags(const struct toolchain *toolchain, const struct invocation *invocation) {
    struct strings all = strings_tail(planner_of(toolchain)->compiler_flags(toolchain, invocation), 1), flags = {0};
    LIST_FOR_EACH(flag, all)
        if (!text_among(*flag, imitations_of_cl))
            strings_add(&flags, *flag);
    return flags;
}

static struct strings mingw_link_flags(const struct toolchain *toolchain, const struct invocation *invocation) {
    struct strings flags =
        STRINGS("-fuse-ld=lld", text_concat("--ld-path=", toolchain_tool(toolchain, PROGRAM_LINKER)));
    LIST_FOR_EACH(directory, toolchain->local.library) /* -B picks the start-up objects of the same thread model */
        STRINGS_ADD(&flags, text_concat("-L", *directory), text_concat("-B", *directory));
    if (!invocation->inputs.count) /* a question, and any word for the linker would make it a link */
        return flags;
    strings_add(&flags, "-pthread"); /* as MinGW's own gcc does */
    struct strings own = llvm_linker_flags(toolchain, invocation);
    LIST_FOR_EACH(flag, own)
        STRINGS_ADD(&flags, "-Xlinker", text_concat("-Xlink=", *flag));
    return flags;
}

/* One call of clang's GNU driver, which also links and writes its own dependency files. */
static struct invocation *plan_gnu_driver(const struct toolchain *toolchain, const char *name, struct strings words,
                                          struct plan *plan) {
    struct invocation *invocation = read_plainly(toolchain, name, response_expand(TOOL_CC, words, "gnu"));
    struct strings argv = STRINGS(toolchain_tool(toolchain, PROGRAM_COMPILER),
                                  text_ends(name, "++") ? "--driver-mode=g++" : "--driver-mode=gcc");
    strings_extend(&argv, unobtrusive(toolchain, mingw_flags(toolchain, invocation)));
    invocation_add_output(invocation, &argv);
    if (invocation->mode == MODE_LINK) /* last, so that the caller's -L comes first */
        strings_extend(&argv, unobtrusive(toolchain, mingw_link_flags(toolchain, invocation)));
    plan_add(plan, argv, RESPONSE_GNU)->fixed = 1;
    return invocation;
}

/* LLVM's programs choose a dialect by their name, so the one that the lock covers runs under another. */
static const char *llvm_alias(const struct toolchain *toolchain, enum program program, const char *name) {
    const char *path =
        text_format("%s/llvm-%s" OS_PROGRAM_SUFFIX, path_parent(toolchain_tool(toolchain, program)), name);
    if (!file_exists(path))
        fail("this LLVM has no %s; install all of its tools", path_native(path));
    return path;
}

static struct strings binary_tool_command(const struct toolchain *toolchain, const char *name) {
    if (text_equal(name, "dlltool"))
        return STRINGS(llvm_alias(toolchain, PROGRAM_AR, name), "-m", "i386:x86-64");
    if (text_equal(name, "ranlib"))
        return STRINGS(toolchain_tool(toolchain, PROGRAM_AR), "s");
    const char *clang = path_join(toolchain->directory, VERBATIM_FOLDER "/clang" OS_PROGRAM_SUFFIX);
    return STRINGS(llvm_alias(toolchain, PROGRAM_RC, name), "--target=pe-x86-64", text_concat("--preprocessor=", clang),
                   "--preprocessor-arg=-E", "--preprocessor-arg=-xc", "--preprocessor-arg=-DRC_INVOKED");
}

static struct invocation *plan_binary_tool(const struct toolchain *toolchain, const char *name, struct strings words,
                                           struct plan *plan) {
    struct invocation *invocation = read_plainly(toolchain, name, words);
    struct strings argv = binary_tool_command(toolchain, name);
    invocation_add_output(invocation, &argv);
    plan_add(plan, argv, RESPONSE_NONE);
    return invocation;
}

static void insert_words(struct step *step, size_t index, struct strings words) {
    struct strings argv = strings_from(step->argv.items, index);
    strings_extend(&argv, words);
    strings_extend(&argv, strings_tail(step->argv, index));
    step->argv = argv;
}

/* A compile that only preprocesses the script, which is rc's last argument. */
static struct strings scan_for(struct strings words, struct plan *plan) {
    struct strings scan = STRINGS("/nologo", "/w", "/showIncludes", "/P", "/TC", "/DRC_INVOKED");
    strings_add(&scan, text_concat("/Fi", path_join(plan_temporary(plan), "script.i")));
    for (size_t i = 0; i + 1 < words.count; i++) {
        const char *word = words.items[i];
        if (strlen(word) < 2 || !strchr("/-", *word) || !strchr("dDuUiI", word[1]))
            continue;
        const char *option = text_upper(text_copy(word + 1, 1));
        strings_add(&scan, text_format("/%s%s", option, word[2] ? word + 2 : words.items[++i]));
    }
    strings_add(&scan, words.items[words.count - 1]);
    return scan;
}

/* No resource compiler lists the headers that it reads, so with /showIncludes the C preprocessor does. */
static struct invocation *plan_resources(const struct toolchain *toolchain, struct strings words, struct plan *plan) {
    struct strings own = {0};
    LIST_FOR_EACH(word, words)
        if (!text_equal(*word, "/showIncludes"))
            strings_add(&own, *word);
    bool lists = own.count && own.count < words.count;
    bool is_llvm = toolchain->settings.backend->vendor == VENDOR_LLVM;
    if (lists && !is_llvm)
        wrapper_plan(toolchain, "cl", scan_for(own, plan), plan);
    struct invocation *invocation = wrapper_plan(toolchain, "rc", own, plan);
    if (lists && is_llvm && plan->count > 1) /* its first step is clang-cl's preprocessor */
        insert_words(&plan->items[0], 2, STRINGS("/showIncludes:user"));
    return invocation;
}

static struct invocation *plan_tool(const struct toolchain *toolchain, const char *name, struct strings words,
                                    struct plan *plan) {
    if (text_among(name, "clang clang++"))
        return plan_gnu_driver(toolchain, name, words, plan);
    if (text_among(name, "windres ranlib dlltool"))
        return plan_binary_tool(toolchain, name, words, plan);
    if (text_equal(name, "list-exports"))
        return cmake_list_exports(words, plan);
    if (text_equal(name, "nvcc") && !OS_IS_WINDOWS)
        return cmake_plan_nvcc(toolchain, words, plan);
    if (text_equal(name, "rc"))
        return plan_resources(toolchain, words, plan);
    if (text_equal(name, "lld-link") && words.count > 1 && text_equal(words.items[0], "-flavor"))
        words = strings_tail(words, 2); /* rustc's; lld reads it only as the very first argument */
    struct invocation *invocation = wrapper_plan(toolchain, name, words, plan);
    LIST_FOR_EACH(step, *plan)
        if (invocation->tool == TOOL_CL && step->argv.count > 1 && text_equal(step->argv.items[1], "--driver-mode=cl"))
            let_clang_cl_report(toolchain, invocation, step);
    return invocation;
}

struct invocation *verbatim_plan(const struct toolchain *toolchain, const char *name, struct strings words,
                                 struct plan *plan) {
    struct invocation *invocation = plan_tool(toolchain, name, words, plan);
    if (invocation_compiles(invocation) && invocation->mode == MODE_COMPILE)
        cmake_hide_trees(plan);
    return invocation;
}
