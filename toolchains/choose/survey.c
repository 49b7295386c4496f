#include "toolchains/choose/survey.h"

#include "support/base/fail.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "wrappers/record/mark.h"
#include "wrappers/record/trees.h"

#include <string.h>

#define SURVEY_FUNCTION(id, ...) id##_survey,

void survey_backend(struct survey *survey) {
    static const char *(*const surveys[])(struct survey *survey) = {BACKENDS(SURVEY_FUNCTION)};
    const struct backend *wanted = survey->toolchain.settings.backend;
    struct strings obstacles = {0};
    for (const struct backend *backend = backends; backend->name; backend++) {
        if (wanted ? backend != wanted : backend->on_request)
            continue;
        SURVEY_SET(survey, backend, backend->name);
        const char *obstacle = surveys[backend - backends](survey);
        if (obstacle && wanted)
            fail("the %s back end cannot be used: %s", backend->name, obstacle);
        if (obstacle) {
            strings_add(&obstacles, text_format("%s: %s", backend->name, obstacle));
            continue;
        }
        struct strings found = STRINGS(
            text_format("Back end %s, %s", backend->name, wanted ? "as chosen" : "the first that this machine has"));
        LIST_FOR_EACH(passed, obstacles)
            strings_add(&found, text_concat("  not ", *passed));
        strings_extend(&found, survey->found);
        survey->found = found;
        survey->toolchain.lock.backend = backend;
        return;
    }
    fail("no compiler was found. %s", strings_join(obstacles, ". "));
}

void survey_places(struct survey *survey) {
    for (const struct key *key = local_keys; key->section; key++) {
        if (!text_equal(key->section, "places"))
            continue;
        struct ini before = schema_lines(key, &survey->previous);
        const char *given = cli_value(survey->call, text_concat("--", key->name));
        const char *place = before.count ? before.items[0].value : NULL;
        if (given)
            place = text_equal(given, "none") ? given : path_absolute(given);
        schema_set(key, &survey->toolchain.local, (struct ini_entry){.value = place});
    }
}

void survey_set(struct survey *survey, const struct key *key, const char *value) {
    if (strpbrk(value, "\r\n#;"))
        fail_usage("%s cannot be \"%s\"", key->name, value);
    if (text_equal(ini_get(&survey->toolchain.settings.values, key->section, key->name), value))
        return;
    survey->settings = ini_edit(survey->settings, key->section, key->name, value);
    survey->toolchain.settings =
        settings_parse(survey->settings, path_join(survey->toolchain.directory, SETTINGS_FILE));
}

void survey_file(struct survey *survey, const char *key, const char *path, const char *version) {
    struct toolchain *toolchain = &survey->toolchain;
    path = path_absolute(path);
    const char *digest = listing_add_file(&survey->listing, LEDGER_TOOL, path);
    if (!digest)
        fail("cannot read the %s %s: %s", key, path_native(path), os_error());
    if (mark_is_this_program(path))
        fail("the %s %s is one of vcwrap's own wrappers, which would call itself; name the real one", key,
             path_native(path));
    ini_add(&toolchain->lock.tools, "tools", key, version ? text_format("%s %s", digest, version) : digest);
    ini_add(&toolchain->local.tools, "tools", key, path);
}

void survey_tool_part(struct survey *survey, enum program program, const char *part, const char *path,
                      const char *version) {
    const char *key = toolchain_tool_key(&survey->toolchain, program);
    survey_file(survey, part ? text_format("%s.%s", key, part) : key, path, version);
}

void survey_tool(struct survey *survey, enum program program, const char *path, const char *version) {
    survey_tool_part(survey, program, NULL, path, version);
}

bool survey_knows_tools(const struct survey *survey) {
    LIST_FOR_EACH(tool, survey->toolchain.lock.tools)
        if (!text_equal(tool->value, ini_get(&survey->previous_lock.tools, tool->section, tool->key)))
            return false;
    return true;
}

static const char *next_tree(const struct toolchain *toolchain, const char *kind) {
    size_t number = 1;
    while (ini_get(&toolchain->lock.trees, "trees", text_format("%s.%zu", kind, number)))
        number++;
    return text_format("%s.%zu", kind, number);
}

static void add_tree(struct survey *survey, const char *name, const char *directory) {
    progress_show("Reading %s", path_native(directory));
    ini_add(&survey->toolchain.lock.trees, "trees", name, listing_add_tree(&survey->listing, name, directory));
    ini_add(&survey->toolchain.local.trees, "trees", name, directory);
}

void survey_tree(struct survey *survey, struct strings *list, const char *directory) {
    const char *kind = schema_key_of(local_keys, &survey->toolchain.local, list)->name;
    add_tree(survey, next_tree(&survey->toolchain, kind), path_absolute(directory));
    strings_add(list, path_absolute(directory));
}

void survey_more_files(struct survey *survey, const char *kind, const char *directory) {
    const char *name = next_tree(&survey->toolchain, kind);
    LIST_FOR_EACH(tree, survey->toolchain.local.trees)
        if (text_after(tree->key, kind) && os_same_file(tree->value, directory))
            return;
    if (tree_files(name, directory).count)
        add_tree(survey, name, path_absolute(directory));
}
