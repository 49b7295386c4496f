#include "wrappers/record/settings.h"

#include "wrappers/base/buffer.h"
#include "wrappers/base/path.h"
#include "wrappers/base/text.h"

#include <string.h>

#define BOOLEAN "true false"

const struct setting setting_table[] = {
    {"vcwrap", "format", "1", "NUMBER", "The format of this file."},
    {"vcwrap", "name", "vcwrap", NULL, "The name of the Bazel repository and of its --config."},
    {"vcwrap", "backend", "", "msvc clang-cl mingw native", "What really compiles."},
    {"vcwrap", "target", "x64", "x64 x86 arm64", "The processor that the generated toolchain builds for."},
    {"vcwrap", "bazel", "", NULL, "The Bazel version to write for. Empty: the one in use when `init` runs."},
    {"vcwrap", "reproducible", "true", BOOLEAN, "Add the flags that make outputs the same everywhere."},
    {"vcwrap", "response_quoting", "auto", "auto bazel lines windows gnu",
     "How response files are read. auto: by the file's name and the tool."},
    {"msvc", "toolset", "", NULL, "As 14.29, 14.29.30133, v142, 1929 or 2019. Empty: the newest that fits."},
    {"msvc", "sdk", "", NULL, "The Windows SDK. Empty: the newest."},
    {"cuda", "architectures", "", NULL, "As 7.5,8.0,sm_90a, for builds that name none."},
    {"cuda", "threads", "auto", "auto NUMBER", "How many architectures nvcc compiles at once."},
    {"cuda", "ptx", "each", "each newest none", "Which architectures also get PTX, for later GPUs."},
    {"cuda", "compress", "false", BOOLEAN, "Compress all device code."},
    {"cuda", "allow_unsupported", "false", BOOLEAN, "Lift NVIDIA's and the STL's checks of each other's version."},
    {0},
};

static const char flag_sections[] = "compile link archive assemble nvcc";
static const char flag_keys[] = "add pass drop replace";

static const struct setting *find_setting(const char *section, const char *key) {
    for (const struct setting *setting = setting_table; setting->key; setting++)
        if (text_equal(setting->key, key) && text_equal(setting->section, section))
            return setting;
    return NULL;
}

static _Noreturn void fail_unknown_key(const struct ini_entry *entry, const char *path) {
    struct strings known = {0}, sections = text_split(flag_sections, " "), keys = text_split(flag_keys, " ");
    for (const struct setting *setting = setting_table; setting->key; setting++)
        strings_add(&known, text_format("%s in [%s]", setting->key, setting->section));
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

static const char *checked_value(const struct setting *setting, const struct ini_entry *entry, const char *path) {
    const char *value = plain_value(entry->value);
    if (!setting->choices || !*value)
        return *value ? value : setting->initial;
    const char *choice = text_lower(value);
    if (text_equal(setting->choices, BOOLEAN) && text_among(choice, "yes on 1 no off 0"))
        return text_among(choice, "yes on 1") ? "true" : "false";
    unsigned long long number = 0;
    if (text_among(choice, setting->choices) ||
        (text_among("NUMBER", setting->choices) && text_to_number(choice, &number)))
        return choice;
    fail("%s:%u: %s cannot be \"%.80s\"; use one of: %s", path_native(path), entry->line, entry->key, value,
         text_replace(text_replace(setting->choices, " ", ", "), "NUMBER", "a number"));
}

static const char *checked_rule(const struct ini_entry *entry, const char *path) {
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

void settings_check_format(const struct ini *file, const char *path) {
    const char *format = ini_get(file, "vcwrap", "format");
    unsigned long long number = 0;
    if (format && text_to_number(plain_value(format), &number) && number > SETTINGS_FORMAT)
        fail("%s has format %llu, and this vcwrap reads only up to %d; use the newer vcwrap that wrote it",
             path_native(path), number, SETTINGS_FORMAT);
}

struct settings settings_parse(const char *text, const char *path) {
    struct settings settings = {ini_parse(text, path)};
    settings_check_format(&settings.values, path);
    LIST_FOR_EACH(entry, settings.values) {
        const struct setting *setting = find_setting(entry->section, entry->key);
        if (setting)
            entry->value = checked_value(setting, entry, path);
        else if (!text_among(entry->section, flag_sections) || !text_among(entry->key, flag_keys))
            fail_unknown_key(entry, path);
        else
            entry->value = checked_rule(entry, path);
    }
    return settings;
}

const char *settings_get(const struct settings *settings, const char *section, const char *key) {
    const char *value = ini_get(&settings->values, section, key);
    const struct setting *setting = value ? NULL : find_setting(section, key);
    if (!value && !setting)
        fail("internal error: there is no setting %s in [%s]", key, section);
    return value ? value : setting->initial;
}

bool settings_is_on(const struct settings *settings, const char *section, const char *key) {
    return text_equal(settings_get(settings, section, key), "true");
}

const char *settings_canonical(const struct settings *settings) {
    struct buffer text = {0};
    /* Initial values are left out, so that a key which a later release adds changes no hash. The repository's name and
     * Bazel's version decide no output. */
    for (const struct setting *setting = setting_table; setting->key; setting++) {
        const char *value = settings_get(settings, setting->section, setting->key);
        if (!text_equal(value, setting->initial) && !text_among(setting->key, "name bazel"))
            buffer_format(&text, "%s.%s=%s\n", setting->section, setting->key, value);
    }
    LIST_FOR_EACH(entry, settings->values)
        if (*entry->value && text_among(entry->section, flag_sections))
            buffer_format(&text, "%s.%s=%s\n", entry->section, entry->key, entry->value);
    return buffer_text(&text);
}
