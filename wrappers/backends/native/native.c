/* The native back end: gcc or clang, for Linux. */
#include "wrappers/backends/native/native.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/backends/planner.h"
#include "wrappers/backends/time_macros.h"
#include "wrappers/run/includes.h"

#include <string.h>

const char *native_cpp_driver(const struct toolchain *toolchain) {
    static const char *const names[][2] = {{"gcc", "g++"}, {"clang", "clang++"}, {"cc", "c++"}};
    const char *compiler = toolchain_tool(toolchain, PROGRAM_COMPILER), *name = path_name(compiler);
    for (size_t i = 0; i < COUNT_OF(names) && !strstr(name, "++"); i++) {
        const char *driver = path_join(path_parent(compiler), text_replace(name, names[i][0], names[i][1]));
        if (strstr(name, names[i][0]) && file_exists(driver))
            return driver;
    }
    return compiler;
}

const char *native_search_path(const struct toolchain *toolchain) {
    const char *inherited = os_variable("PATH");
    return text_format("PATH=%s:%s", path_parent(toolchain_tool(toolchain, PROGRAM_COMPILER)),
                       inherited ? inherited : "/usr/bin:/bin");
}

static void add_place(struct strings *places, const char *directory, const char *name) {
    if (!directory || !directory[1] || text_equal(directory, "/usr"))
        return;
    size_t at = places->count;
    while (at && strlen(places->items[at - 2]) > strlen(directory))
        at -= 2;
    LIST_INSERT(places, at, name);
    LIST_INSERT(places, at, directory);
}

struct strings native_places(const struct toolchain *toolchain) {
    struct strings places = {0};
    add_place(&places, NATIVE_WORKING_DIRECTORY, ".");
    add_place(&places, os_working_directory(), ".");
    add_place(&places, toolchain->local.cuda, "/cuda");
    add_place(&places, toolchain->local.cuda_include, "/cuda/include");
    return places;
}

struct strings native_prefix_map(const struct toolchain *toolchain, const char *directory, const char *name) {
    if (!strings_contain(toolchain->lock.compiler_flags, "-ffile-prefix-map"))
        return (struct strings){0};
    return STRINGS(text_format("-ffile-prefix-map=%s=%s", directory, name));
}

static struct strings compiler_flags(const struct toolchain *toolchain, const struct invocation *invocation) {
    struct strings flags = {0};
    /* gcc would report a system header by its real path if that is shorter: past Bazel's links, and the view's. */
    if (toolchain->purpose != PURPOSE_EDITOR &&
        strings_contain(toolchain->lock.compiler_flags, "-fno-canonical-system-headers"))
        strings_add(&flags, "-fno-canonical-system-headers");
    if (!toolchain_is_reproducible(toolchain))
        return flags;
    struct strings places = native_places(toolchain);
    for (size_t i = 0; i < places.count; i += 2)
        strings_extend(&flags, native_prefix_map(toolchain, places.items[i], places.items[i + 1]));
    strings_add(&flags, "-Wno-builtin-macro-redefined");
    strings_extend(&flags, time_macros_for(invocation));
    return flags;
}

static struct verdict verdict(const struct judge *judge, const struct argument *argument) {
    if (argument->dialect == DIALECT_CL && argument->role == ROLE_DEBUG && invocation_compiles(judge->invocation))
        return verdict_translate(argument, STRINGS("-g"), NULL);
    if (argument->role == ROLE_RUNTIME)
        return verdict_drop("it chooses a runtime library of Windows");
    return translate_argument(judge, argument);
}

static void plan_compiler(const struct toolchain *toolchain, const struct invocation *invocation, struct plan *plan) {
    bool compiles = invocation_has_source(invocation, NULL);
    bool as_cpp = text_ends(invocation->name, "++") || (invocation->tool == TOOL_CL && invocation->mode == MODE_LINK);
    struct step *step =
        plan_add(plan, STRINGS(as_cpp ? native_cpp_driver(toolchain) : toolchain_tool(toolchain, PROGRAM_COMPILER)),
                 RESPONSE_GNU);
    strings_add(&step->environment, native_search_path(toolchain));
    if (compiles)
        strings_extend(&step->argv, compiler_flags(toolchain, invocation));
    strings_extend(&step->argv, arguments_words(invocation->sent));
    struct strings directories = compiles ? planner_cuda_includes(toolchain, invocation) : (struct strings){0};
    LIST_FOR_EACH(directory, directories)
        STRINGS_ADD(&step->argv, "-isystem", *directory);
    if (compiles && includes_wanted(invocation) && !invocation_has_source(invocation, INCLUDES_NOT_PREPROCESSED))
        STRINGS_ADD(&step->argv, "-MD", "-MF", includes_through_makefile(toolchain, invocation, plan, step));
}

static void plan(const struct toolchain *toolchain, const struct invocation *invocation, struct plan *plan) {
    if (invocation_compiles(invocation)) {
        plan_compiler(toolchain, invocation, plan);
    } else if (program_named(invocation->name) == PROGRAM_AR) {
        struct step *step = plan_add(plan, STRINGS(toolchain_tool(toolchain, PROGRAM_AR)), RESPONSE_GNU);
        strings_extend(&step->argv, arguments_words(invocation->sent));
    } else {
        fail("the native back end builds for Linux, and has no %s; use cc or ar, or choose another --backend",
             invocation->name);
    }
}

const struct planner native_planner = {
    .dialect = DIALECT_GNU, .verdict = verdict, .compiler_flags = compiler_flags, .plan = plan};
