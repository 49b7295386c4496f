#include "toolchains/write/features.h"

#include "support/base/buffer.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/write/repository.h"
#include "toolchains/write/template.h"

static bool all_hold(struct strings facts, const struct json *conditions) {
    struct strings names = template_texts(conditions);
    LIST_FOR_EACH(name, names)
        if (strings_contain(facts, *name + (**name == '!')) == (**name == '!'))
            return false;
    return true;
}

static void add_flag_set(struct buffer *text, const struct json *groups, const struct json *set) {
    struct strings names = text_split(json_member_text(set, "for"), " "), actions = {0};
    LIST_FOR_EACH(name, names)
        strings_extend(&actions, template_texts(json_member(groups, *name)));
    buffer_format(text, "    flag_set {\n      action: %s\n", template_starlark_list(actions));

    struct strings conditions = template_texts(json_member(set, "if"));
    LIST_FOR_EACH(name, conditions)
        *name = **name == '!' ? text_format("not_feature: '%s'", *name + 1) : text_format("feature: '%s'", *name);
    if (conditions.count)
        buffer_format(text, "      with_feature { %s }\n", strings_join(conditions, " "));

    const char *whole = json_member_text(set, "libraries"), *each = json_member_text(set, "each");
    const char *needed = each ? each : json_member_text(set, "needs");
    if (whole)
        buffer_add_text(text, template_fill("crosstool/libraries.tpl", STRINGS("whole", whole)));
    else
        buffer_format(text, "      flag_group { %s%sexpand_if_none_available: %s flag: %s }\n",
                      needed ? text_format("expand_if_all_available: '%s' ", needed) : "",
                      each ? text_format("iterate_over: '%s' ", each) : "",
                      template_starlark_list(template_texts(json_member(set, "lacks"))),
                      template_starlark_list(template_texts(json_member(set, "flags"))));
    buffer_add_text(text, "    }\n");
}

static void open_feature(struct buffer *text, const char *name, bool is_on, struct strings provides) {
    buffer_format(text, "  feature {\n    name: '%s'\n    enabled: %s\n", name, is_on ? "true" : "false");
    LIST_FOR_EACH(symbol, provides)
        buffer_format(text, "    provides: %s\n", template_starlark_string(*symbol));
}

static const char *as_crosstool(const struct json *table, struct strings facts) {
    struct buffer text = {0};
    struct strings refusals = {0};
    const struct json *features = json_member(table, "features");
    LIST_FOR_EACH(feature, *features) {
        const char *always = json_member_text(feature, "always"), *name = json_member_text(feature, "feature");
        const char *refused = json_member_text(feature, "refused"), *symbol = json_member_text(feature, "provides");
        const struct json *sets = json_member(feature, "sets"), *implied = json_member(feature, "implies");
        const struct json *usual = json_member(feature, "default");
        if ((!always && !name) || !all_hold(facts, json_member(feature, "where")))
            continue;
        if (refused)
            strings_add(&refusals, symbol = text_format("[vcwrap: %s]", refused));
        open_feature(&text, always ? always : name, always || (usual && all_hold(facts, usual)),
                     symbol ? STRINGS(symbol) : (struct strings){0});
        if (implied)
            buffer_format(&text, "    implies: %s\n", template_starlark_list(template_texts(implied)));
        for (size_t i = 0; sets && i < sets->count; i++)
            if (all_hold(facts, json_member(&sets->items[i], "where")))
                add_flag_set(&text, json_member(table, "actions"), &sets->items[i]);
        buffer_add_text(&text, "  }\n");
    }
    open_feature(&text, "vcwrap_limits", true, refusals);
    return text_concat(buffer_text(&text), "  }\n");
}

/* A part of LLVM's compiler-rt, as Visual Studio names it. The ABI of MinGW has its own file names. */
static const char *runtime_name(const struct toolchain *toolchain, const char *part) {
    const struct target *target = toolchain->settings.target;
    const char *processor = text_equal(target->processor, "x86_32") ? "i386" : text_split(target->triple, "-").items[0];
    return text_format(toolchain->settings.backend->abi == ABI_MINGW ? "libclang_rt.%s-%s.a" : "clang_rt.%s-%s.lib",
                       part, processor);
}

static bool has_runtime(const struct toolchain *toolchain, const char *part) {
    bool found = false;
    LIST_FOR_EACH(folder, toolchain->local.library)
        found |= file_exists(path_join(*folder, runtime_name(toolchain, part)));
    return found;
}

/* Bazel's tool paths for a report; "{}" if this LLVM lacks the programs. Its script takes gcov for llvm-profdata. */
static const char *coverage_tools(const struct toolchain *toolchain) {
    const char *folder = path_parent(os_real_path(toolchain_find_tool(toolchain, PROGRAM_COMPILER)));
    const char *merger = path_join(folder, "llvm-profdata" OS_PROGRAM_SUFFIX);
    const char *reporter = path_join(folder, "llvm-cov" OS_PROGRAM_SUFFIX);
    if (!file_exists(merger) || !file_exists(reporter))
        return "{}";
    return text_format("{\"gcov\": %s, \"llvm-cov\": %s, \"llvm-profdata\": %s}", template_starlark_string(merger),
                       template_starlark_string(reporter), template_starlark_string(merger));
}

/* What the table's "where" and "default" can ask. */
static struct strings facts_of(const struct survey *survey) {
    const struct toolchain *toolchain = &survey->toolchain;
    const struct backend *backend = toolchain->settings.backend;
    const struct {
        const char *name;
        bool holds;
    } all[] = {
        {"cl", backend->vendor == VENDOR_MICROSOFT},
        {"clang", backend->vendor == VENDOR_LLVM},
        {"windows_host", OS_IS_WINDOWS},
        {"bazel_6", repository_is_at_least(survey, "6")},
        {"bazel_7", repository_is_at_least(survey, "7")},
        {"bazel_8", repository_is_at_least(survey, "8")},
        {"bazel_9", repository_is_at_least(survey, "9")},
        {"static_tests", OS_IS_WINDOWS && !repository_is_at_least(survey, "6")}, /* else config.bzl finds out */
        {"asan", backend->abi == ABI_MSVC && has_runtime(toolchain, "asan_dynamic")},
        {"profile", has_runtime(toolchain, "profile") && !text_equal(coverage_tools(toolchain), "{}")},
    };
    struct strings facts = {0};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (all[i].holds)
            strings_add(&facts, all[i].name);
    return facts;
}

static struct strings table_values(const struct toolchain *toolchain) {
    const struct backend *backend = toolchain->settings.backend;
    /* A MinGW program that needs no DLL of MinGW's runs wherever it is copied. */
    struct strings values = STRINGS("machine", text_upper(toolchain->settings.target->name));
    STRINGS_ADD(&values, "static", backend->static_runtime ? "!dynamic_link_msvcrt" : "static_link_msvcrt");
    STRINGS_ADD(&values, "dynamic", backend->static_runtime ? "dynamic_link_msvcrt" : "!static_link_msvcrt");
    STRINGS_ADD(&values, "asan", runtime_name(toolchain, "asan_dynamic"));
    STRINGS_ADD(&values, "asan_static", runtime_name(toolchain, "asan_static_runtime_thunk"));
    STRINGS_ADD(&values, "asan_dynamic", runtime_name(toolchain, "asan_dynamic_runtime_thunk"));
    STRINGS_ADD(&values, "profile", runtime_name(toolchain, "profile"), "profile_source",
                text_concat(runtime_name(toolchain, "profile"),
                            backend->abi == ABI_MINGW
                                ? ", from LLVM's compiler-rt built for MinGW, in MinGW's lib folder"
                                : ", from Visual Studio's component C++ AddressSanitizer"));
    return values;
}

static const char *compiler_name(const struct settings *settings) {
    const char *name = settings->compiler_name;
    if (!text_equal(name, SETTING(compiler_name)->initial) && !text_equal(name, settings->backend->name))
        fail("compiler_name cannot be %s with the back end %s; remove it from " SETTINGS_FILE, name,
             settings->backend->name);
    return name;
}

/* The attributes of cc_toolchain without which Bazel turns parse_headers and layering_check off. */
static const char *header_checks(struct survey *survey) {
    if (survey->toolchain.settings.backend->vendor != VENDOR_LLVM)
        return " supports_header_parsing = 1,";
    files_write(survey, "crosstool.cppmap", "module crosstool [system] {}\n");
    return " supports_header_parsing = 1, module_map = \"crosstool.cppmap\",";
}

struct strings features_write(struct survey *survey) {
    const struct toolchain *toolchain = &survey->toolchain;
    const char *name = compiler_name(&toolchain->settings);
    bool is_modern = repository_is_at_least(survey, "6");
    struct strings values = STRINGS("compiler_name", name, "header_parsing", is_modern ? header_checks(survey) : "");
    /* --compiler takes either name. */
    STRINGS_ADD(&values, "other_compiler",
                text_equal(name, SETTING(compiler_name)->initial)
                    ? ""
                    : text_format(" \"%s|%s\": \":cc_toolchain\",", toolchain->settings.target->cpu, name));
    files_write(survey, "configuration.bzl", template_fill("repository/configuration.bzl", values));
    if (is_modern)
        files_write(survey, "precompiled.bzl", template_fill("repository/precompiled.bzl", values));
    if (toolchain->settings.target == &target_linux)
        return values;

    struct strings facts = facts_of(survey);
    if (is_modern && strings_contain(facts, "profile") && strings_contain(facts, "clang"))
        strings_add(&survey->bazelrc,
                    text_format("build:%s --experimental_use_llvm_covmap --experimental_generate_llvm_lcov",
                                toolchain->settings.name));
    const char *table = template_fill("repository/windows_features.tpl", table_values(toolchain));
    STRINGS_ADD(&values, "features", table, "facts", template_starlark_list(facts), "coverage_tools",
                strings_contain(facts, "profile") ? coverage_tools(toolchain) : "{}", "crosstool_features",
                as_crosstool(template_literal(table), facts));
    return values;
}
