#include "toolchains/write/features.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/write/repository.h"
#include "toolchains/write/template.h"

/* One reading of the table. Starlark and a CROSSTOOL file describe the same messages, under slightly different names.
 */
struct reading {
    const struct json *table;
    struct strings facts;
    bool as_crosstool;
};

/* `fields` alternates names and values, and NULL leaves a field out. A name is STARLARK/CROSSTOOL where they differ. */
static const char *message(const struct reading *reading, const char *constructor, struct strings fields) {
    struct strings parts = {0};
    for (size_t i = 0; i < fields.count; i += 2) {
        struct strings names = text_split(fields.items[i], "/");
        if (fields.items[i + 1] && reading->as_crosstool)
            strings_add(&parts, text_format("%s: %s", names.items[names.count - 1], fields.items[i + 1]));
        else if (fields.items[i + 1])
            strings_add(&parts, text_format("%s = %s", names.items[0], fields.items[i + 1]));
    }
    return reading->as_crosstool ? text_format("{ %s }", strings_join(parts, " "))
                                 : text_format("%s(%s)", constructor, strings_join(parts, ", "));
}

/* Each of these is NULL for nothing. */
static const char *quoted(const char *text) {
    return text ? template_starlark_string(text) : NULL;
}

static const char *quoted_list(struct strings texts) {
    return texts.count ? template_starlark_list(texts) : NULL;
}

static const char *list_of(struct strings messages, const char *indent) {
    const char *separator = text_concat(",\n", indent);
    return messages.count ? text_format("[\n%s%s]", indent, strings_join(messages, separator)) : NULL;
}

static const char *group_of(const struct reading *reading, struct strings groups, const char *field,
                            const char *value) {
    return message(reading, "flag_group",
                   STRINGS(field, value, "flag_groups/flag_group", text_format("[%s]", strings_join(groups, ", "))));
}

static const char *flags_with(const struct reading *reading, const char *flag, const char *field,
                              const char *variable) {
    return message(reading, "flag_group", STRINGS(field, quoted(variable), "flags/flag", quoted_list(STRINGS(flag))));
}

/* The objects and libraries to link. `whole` precedes those that are linked whole. */
static const char *libraries_group(const struct reading *reading, const char *whole) {
    const char *name = "%{libraries_to_link.name}", *is_whole = "libraries_to_link.is_whole_archive";
    const char *plain = flags_with(reading, name, "iterate_over", NULL);
    const struct {
        const char *type;
        struct strings groups;
    } kinds[] = {
        {"object_file_group", STRINGS(flags_with(reading, "%{libraries_to_link.object_files}", "iterate_over",
                                                 "libraries_to_link.object_files"))},
        {"object_file", STRINGS(plain)},
        {"interface_library", STRINGS(plain)},
        {"static_library", STRINGS(flags_with(reading, name, "expand_if_false", is_whole),
                                   flags_with(reading, text_concat(whole, name), "expand_if_true", is_whole))},
    };
    struct strings groups = {0};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        struct strings type =
            STRINGS("name/variable", quoted("libraries_to_link.type"), "value", quoted(kinds[i].type));
        strings_add(&groups, group_of(reading, kinds[i].groups, "expand_if_equal",
                                      message(reading, "variable_with_value", type)));
    }
    return group_of(reading, groups, "iterate_over", quoted("libraries_to_link"));
}

static const char *flag_group(const struct reading *reading, const struct json *set) {
    const char *whole = json_member_text(set, "libraries"), *each = json_member_text(set, "each");
    const char *needed = whole ? "libraries_to_link" : each ? each : json_member_text(set, "needs");
    const char *flags = quoted_list(json_texts(json_member(set, "flags")));
    const char *group =
        whole ? libraries_group(reading, whole)
              : message(reading, "flag_group", STRINGS("iterate_over", quoted(each), "flags/flag", flags));
    if (needed)
        group = group_of(reading, STRINGS(group), "expand_if_available/expand_if_all_available", quoted(needed));
    struct strings lacking = json_texts(json_member(set, "lacks"));
    LIST_FOR_EACH(variable, lacking)
        group =
            group_of(reading, STRINGS(group), "expand_if_not_available/expand_if_none_available", quoted(*variable));
    return group;
}

static const char *flag_set(const struct reading *reading, const struct json *set) {
    struct strings groups = text_split(json_member_text(set, "for"), " "), actions = {0}, on = {0}, off = {0};
    LIST_FOR_EACH(group, groups)
        strings_extend(&actions, json_texts(json_member(json_member(reading->table, "actions"), *group)));
    struct strings conditions = json_texts(json_member(set, "if"));
    LIST_FOR_EACH(name, conditions)
        strings_add(**name == '!' ? &off : &on, *name + (**name == '!'));
    const char *with =
        message(reading, "with_feature_set",
                STRINGS("features/feature", quoted_list(on), "not_features/not_feature", quoted_list(off)));
    return message(reading, "flag_set",
                   STRINGS("flag_groups/flag_group", text_format("[%s]", flag_group(reading, set)),
                           "with_features/with_feature", conditions.count ? text_format("[%s]", with) : NULL,
                           "actions/action", quoted_list(actions)));
}

static bool all_hold(const struct reading *reading, const struct json *conditions) {
    struct strings names = json_texts(conditions);
    LIST_FOR_EACH(name, names)
        if (strings_contain(reading->facts, *name + (**name == '!')) == (**name == '!'))
            return false;
    return true;
}

static const char *truth(const struct reading *reading, bool value) {
    return reading->as_crosstool ? (value ? "true" : "false") : (value ? "True" : "False");
}

static const char *feature(const struct reading *reading, const struct json *row, const char *symbol) {
    const char *always = json_member_text(row, "always"), *name = always ? always : json_member_text(row, "feature");
    const struct json *rows = json_member(row, "sets"), *usual = json_member(row, "default");
    struct strings sets = {0};
    for (size_t i = 0; rows && i < rows->count; i++)
        if (all_hold(reading, json_member(&rows->items[i], "where")))
            strings_add(&sets, flag_set(reading, &rows->items[i]));
    const char *enabled = truth(reading, always || (usual && all_hold(reading, usual)));
    if (!always && !reading->as_crosstool)
        enabled = text_format("defaults.get(%s, %s)", template_starlark_string(name), enabled);
    return message(reading, "feature",
                   STRINGS("name", quoted(name), "enabled", enabled, "implies",
                           quoted_list(json_texts(json_member(row, "implies"))), "provides",
                           symbol ? quoted_list(STRINGS(symbol)) : NULL, "flag_sets/flag_set",
                           list_of(sets, "            ")));
}

/* A refused feature fails at analysis, where Bazel names the symbol that both it and vcwrap_limits provide. */
static struct strings read_table(const struct reading *reading) {
    struct strings features = {0}, refusals = {0}, unavailable = {0};
    const struct json *rows = json_member(reading->table, "features");
    LIST_FOR_EACH(row, *rows) {
        const char *lacking = json_member_text(row, "unavailable"), *refused = json_member_text(row, "refused");
        const char *symbol = refused ? text_format("[vcwrap: %s]", refused) : json_member_text(row, "provides");
        if (!all_hold(reading, json_member(row, "where")))
            continue;
        if (refused)
            strings_add(&refusals, symbol);
        if (lacking)
            strings_add(&unavailable, text_format("\"%s\": \"%s\"", lacking, json_member_text(row, "reason")));
        else
            strings_add(&features, feature(reading, row, symbol));
    }
    strings_add(&features, message(reading, "feature",
                                   STRINGS("name", quoted("vcwrap_limits"), "enabled", truth(reading, true), "provides",
                                           quoted_list(refusals))));
    return STRINGS("features", list_of(features, "        "), "unavailable",
                   text_format("{%s}", strings_join(unavailable, ", ")));
}

/* A part of LLVM's compiler-rt, as Visual Studio names it. The ABI of MinGW has its own file names. */
static const char *runtime_name(const struct toolchain *toolchain, const char *part) {
    return text_format(toolchain->settings.backend->abi == ABI_MINGW ? "libclang_rt.%s-%s.a" : "clang_rt.%s-%s.lib",
                       part, toolchain->settings.target->compiler_rt);
}

static bool has_runtime(const struct toolchain *toolchain, const char *part) {
    bool found = false;
    LIST_FOR_EACH(folder, toolchain->local.library)
        found |= file_exists(path_join(*folder, runtime_name(toolchain, part)));
    return found;
}

/* Bazel's tool paths for a report; NULL if this LLVM lacks the programs. Its script takes gcov for llvm-profdata. */
static const char *coverage_tools(const struct toolchain *toolchain) {
    const char *folder = path_parent(os_real_path(toolchain_find_tool(toolchain, PROGRAM_COMPILER)));
    const char *merger = path_join(folder, "llvm-profdata" OS_PROGRAM_SUFFIX);
    const char *reporter = path_join(folder, "llvm-cov" OS_PROGRAM_SUFFIX);
    if (!file_exists(merger) || !file_exists(reporter))
        return NULL;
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
        {"asan", backend->abi == ABI_MSVC && has_runtime(toolchain, "asan_dynamic")},
        {"profile", has_runtime(toolchain, "profile") && coverage_tools(toolchain)},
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

/* With Bzlmod, the workspace's rules_cc decides some defaults. */
static const char *config_attributes(const struct survey *survey) {
    return text_concat(
        "\n    asks_for_clang_cl = select({\":asks_for_clang_cl\": True, \"//conditions:default\": False}),",
        repository_is_at_least(survey, "7")
            ? "\n    defaults = \"@rules_cc_defaults//:defaults\" if module_name() else None,"
            : "");
}

struct strings features_write(struct survey *survey) {
    const struct toolchain *toolchain = &survey->toolchain;
    const char *name = compiler_name(&toolchain->settings);
    bool is_modern = repository_is_at_least(survey, "6"), is_native = toolchain->settings.target == &target_linux;
    struct strings values = STRINGS("compiler_name", name, "header_parsing", is_modern ? header_checks(survey) : "");
    /* config.bzl says which back end that name needs. */
    bool has_key = !is_native && (repository_is_at_least(survey, "0.24") || text_equal(name, "clang-cl"));
    STRINGS_ADD(&values, "config_attributes", is_native ? "" : config_attributes(survey), "other_compiler",
                !has_key ? "" : text_format(" \"%s|clang-cl\": \":cc_toolchain\",", toolchain->settings.target->cpu));
    if (is_native)
        return values;

    struct strings facts = facts_of(survey);
    if (is_modern && strings_contain(facts, "profile") && strings_contain(facts, "clang"))
        strings_add(&survey->bazelrc,
                    text_format("build:%s --experimental_use_llvm_covmap --experimental_generate_llvm_lcov",
                                toolchain->settings.name));
    const char *table = template_fill("repository/windows_features.tpl", table_values(toolchain));
    strings_extend(&values, read_table(&(struct reading){template_literal(table), facts,
                                                         .as_crosstool = !repository_is_at_least(survey, "0.24")}));
    STRINGS_ADD(&values, "coverage_tools", strings_contain(facts, "profile") ? coverage_tools(toolchain) : "{}");
    return values;
}
