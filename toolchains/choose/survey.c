#include "toolchains/choose/survey.h"

#include "toolchains/choose/lock.h"
#include "wrappers/base/file.h"
#include "wrappers/base/path.h"
#include "wrappers/base/sha256.h"
#include "wrappers/base/text.h"
#include "wrappers/os/os.h"

#include <string.h>

const char *survey_place(struct survey *survey, const char *flag) {
    const char *key = flag + strspn(flag, "-"), *known = ini_get(&survey->toolchain.local, "places", key);
    if (known)
        return known;
    const char *given = cli_value(survey->call, flag), *place = ini_get(&survey->previous, "places", key);
    if (given) /* cmd leaves a quote at the end of "C:\path\" */
        place =
            text_equal(given, "none") ? given : path_absolute(OS_IS_WINDOWS ? text_replace(given, "\"", "") : given);
    if (place)
        ini_add(&survey->toolchain.local, "places", key, place);
    return place;
}

void survey_set(struct survey *survey, const char *section, const char *key, const char *value) {
    if (strpbrk(value, "\r\n#;"))
        fail_usage("%s cannot be \"%s\"", key, value);
    const char *present = ini_get(&survey->toolchain.settings.values, section, key);
    if (text_equal(present, value))
        return;
    survey->settings = ini_edit(survey->settings, section, key, value);
    survey->toolchain.settings =
        settings_parse(survey->settings, path_join(survey->toolchain.directory, SETTINGS_FILE));
}

void survey_tool(struct survey *survey, const char *name, const char *path, const char *version) {
    path = path_absolute(path);
    const char *digest = sha256_of_file(path);
    if (!digest)
        fail("cannot read the %s %s: %s", name, path_native(path), os_error());
    if (os_stat(path).size == os_stat(os_executable()).size && text_equal(digest, sha256_of_file(os_executable())))
        fail("the %s %s is one of vcwrap's own wrappers, which would call itself; name the real one", name,
             path_native(path));
    ini_add(&survey->toolchain.lock, "tools", name, version ? text_format("%s %s", digest, version) : digest);
    ini_add(&survey->toolchain.local, "tools", name, path);
    ini_add(&survey->toolchain.local, "stamps", name, toolchain_stamp(path));
}

void survey_path(struct survey *survey, const char *key, const char *path) {
    ini_add(&survey->toolchain.local, "paths", key, path_absolute(path));
}

void survey_tree(struct survey *survey, const char *key, const char *directory) {
    size_t number = 1;
    while (ini_get(&survey->toolchain.lock, "trees", text_format("%s.%zu", key, number)))
        number++;
    const char *name = text_format("%s.%zu", key, number), *listing = lock_list_tree(name, directory);
    survey_path(survey, key, directory);
    ini_add(&survey->toolchain.local, "trees", name, path_absolute(directory));
    ini_add(&survey->toolchain.lock, "trees", name, lock_tree_value(listing));
    buffer_add_text(&survey->manifest, listing);
}

void survey_fact(struct survey *survey, const char *key, const char *value) {
    ini_add(&survey->toolchain.lock, "facts", key, text_trim(value));
}

const char *survey_claim(struct survey *survey, const char *relative) {
    strings_add_new(&survey->written, relative);
    return path_join(survey->toolchain.directory, relative);
}

void survey_write(struct survey *survey, const char *relative, const char *text) {
    file_write_text(survey_claim(survey, relative), text);
}

void survey_write_wrapper(struct survey *survey, const char *relative) {
    /* One copy, so that an upgrade of the installed program leaves this directory as it is; the rest are links to it.
     */
    const char *first = "bin/vcwrap" OS_PROGRAM_SUFFIX, *program = path_join(survey->toolchain.directory, first);
    if (!strings_contain(survey->written, first))
        file_copy_program(os_executable(), survey_claim(survey, first));
    file_link_or_copy(program, survey_claim(survey, relative));
}
