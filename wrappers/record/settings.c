#include "wrappers/record/settings.h"

#include "support/base/buffer.h"
#include "support/base/path.h"
#include "support/base/text.h"

#include <string.h>

static const char flag_sections[] = "compile link archive assemble nvcc";
static const char flag_keys[] = "add pass drop replace";

static _Noreturn void fail_unknown_key(const struct ini_entry *entry, const char *path) {
    struct strings known = {0}, sections = text_split(flag_sections, " "), keys = text_split(flag_keys, " ");
    for (const struct key *setting = settings_keys; setting->section; setting++)
        strings_add(&known, text_format("%s in [%s]", setting->name, setting->section));
    LIST_FOR_EACH(section, sections)
        LIST_FOR_EACH(key, keys)
            strings_add(&known, text_format("%s in [%s]", *key, *section));
    const char *given = text_format("%.80s in [%.80s]", entry->key, entry->section);
    fail("%s:%u: unknown key %s; the nearest known key is %s", path_native(path), entry->line, given,
         text_nearest(given, known));
}

/* No plain value holds " #" or " ;", so they start a comment. */
static const char *plain_value(const char *value) {
    if (!strpbrk(value, "#;\"'"))
        return value;
    return text_unquote(text_copy(value, strcspn(value, "#;")));
}

static const char *checked_value(const struct key *setting, const struct ini_entry *entry, const char *path) {
    const char *value = plain_value(entry->value);
    if (!setting->choices || !*value)
        return *value ? value : setting->initial;
    const char *choice = text_lower(value);
    if (setting->type == KEY_BOOLEAN && text_among(choice, "yes on 1 no off 0"))
        return text_among(choice, "yes on 1") ? "true" : "false";
    unsigned long long number = 0;
    if (text_among(choice, setting->choices) ||
        (text_among("NUMBER", setting->choices) && text_to_number(choice, &number)))
        return choice;
    fail("%s:%u: %s cannot be \"%.80s\"; use one of: %s", path_native(path), entry->line, entry->key, value,
         text_replace(text_replace(setting->choices, " ", ", "), "NUMBER", "a number"));
}

const char *settings_without_comment(const char *rule) {
    char quote = 0;
    for (const char *c = rule; *c; c++) {
        if (!quote && (*c == '#' || *c == ';') && (c == rule || c[-1] == ' ' || c[-1] == '\t'))
            return text_trim(text_copy(rule, (size_t)(c - rule)));
        if (*c == '\\' && (c[1] == '"' || c[1] == '\\'))
            c++;
        else if (quote ? *c == quote : *c == '"' || (*c == '\'' && c == rule))
            quote = (char)(quote ? 0 : *c);
    }
    return rule;
}

static const char *checked_rule(struct ini_entry *entry, const char *path) {
    entry->value = settings_without_comment(entry->value);
    if (strstr(entry->value, "\u00A0") && !strchr(entry->value, '"'))
        fail("%s:%u: %s has a no-break space, which would join two arguments; type a space in its place",
             path_native(path), entry->line, entry->key);
    const char *bare = text_unquote(entry->value);
    if (text_equal(entry->key, "replace")) {
        if (*bare && !strstr(bare, "=>"))
            fail("%s:%u: replace needs the form OLD => NEW", path_native(path), entry->line);
        return bare;
    }
    if (!text_equal(bare, entry->value) && (strstr(bare, " /") || strstr(bare, " -")))
        fail("%s:%u: the quotes would make one argument of %s; remove them, or quote only the part with the space",
             path_native(path), entry->line, entry->value);
    return *entry->value == '\'' && *bare != '\'' ? text_format("\"%s\"", bare) : entry->value;
}

struct settings settings_parse(const char *text, const char *path) {
    struct settings settings = {.values = ini_parse(text, path)};
    schema_check_format(&settings.values, path);
    for (const struct key *key = settings_keys; key->section; key++)
        schema_set(key, &settings, (struct ini_entry){.value = key->initial});
    LIST_FOR_EACH(entry, settings.values) {
        const struct key *key = schema_find(settings_keys, entry->section, entry->key);
        if (!key && !(text_among(entry->section, flag_sections) && text_among(entry->key, flag_keys)))
            fail_unknown_key(entry, path);
        entry->value = key ? checked_value(key, entry, path) : checked_rule(entry, path);
        if (key)
            schema_set(key, &settings, *entry);
    }
    if (settings.backend && settings.backend->abi == ABI_LINUX)
        settings.target = &target_linux;
    return settings;
}

const char *settings_text(const struct settings *settings, const struct key *key) {
    const char *value = ini_get(&settings->values, key->section, key->name);
    return value ? value : key->initial;
}

struct ini settings_for_lock(const struct settings *settings) {
    struct ini lines = {0};
    /* Initial values are left out, so that a key which a later release adds changes no hash. */
    for (const struct key *key = settings_keys; key->section; key++)
        if (key->class != KEY_LOCAL && !text_equal(settings_text(settings, key), key->initial))
            ini_add(&lines, "settings", text_format("%s.%s", key->section, key->name), settings_text(settings, key));
    LIST_FOR_EACH(entry, settings->values)
        if (*entry->value && text_among(entry->section, flag_sections))
            ini_add(&lines, "settings", text_format("%s.%s", entry->section, entry->key), entry->value);
    return lines;
}

const char *settings_canonical(const struct settings *settings) {
    struct ini lines = settings_for_lock(settings);
    struct buffer text = {0};
    LIST_FOR_EACH(line, lines)
        buffer_format(&text, "%s=%s\n", line->key, line->value);
    return buffer_text(&text);
}
