#include "toolchains/write/features.h"

#include "toolchains/write/template.h"
#include "wrappers/base/buffer.h"
#include "wrappers/base/text.h"
#include "wrappers/os/os.h"

#define HOST (OS_IS_WINDOWS ? "windows" : "linux")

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
        buffer_format(text, "      flag_group { %s%sflag: %s }\n",
                      needed ? text_format("expand_if_all_available: '%s' ", needed) : "",
                      each ? text_format("iterate_over: '%s' ", each) : "",
                      template_starlark_list(template_texts(json_member(set, "flags"))));
    buffer_add_text(text, "    }\n");
}

static const char *as_crosstool(const struct json *table) {
    struct buffer text = {0};
    const struct json *features = json_member(table, "features");
    LIST_FOR_EACH(feature, *features) {
        const char *host = json_member_text(feature, "host"), *always = json_member_text(feature, "always");
        const struct json *sets = json_member(feature, "sets"), *implied = json_member(feature, "implies");
        if (host && !text_equal(host, HOST))
            continue;
        buffer_format(&text, "  feature {\n    name: '%s'\n    enabled: %s\n",
                      always ? always : json_member_text(feature, "feature"), always ? "true" : "false");
        if (implied)
            buffer_format(&text, "    implies: %s\n", template_starlark_list(template_texts(implied)));
        for (size_t i = 0; sets && i < sets->count; i++)
            add_flag_set(&text, json_member(table, "actions"), &sets->items[i]);
        buffer_add_text(&text, "  }\n");
    }
    return buffer_text(&text);
}

struct strings features_values(const struct toolchain *toolchain) {
    /* A MinGW program that needs no DLL of MinGW's runs wherever it is copied. */
    bool is_static = toolchain->settings.backend->static_runtime;
    struct strings values = STRINGS("machine", text_upper(toolchain->settings.target->name));
    STRINGS_ADD(&values, "static", is_static ? "!dynamic_link_msvcrt" : "static_link_msvcrt");
    STRINGS_ADD(&values, "dynamic", is_static ? "dynamic_link_msvcrt" : "!static_link_msvcrt");
    const char *table = template_fill("repository/windows_features.tpl", values);
    return STRINGS("features", table, "crosstool_features", as_crosstool(template_literal(table)), "host", HOST);
}
