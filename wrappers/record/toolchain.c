#include "wrappers/record/toolchain.h"

#include "wrappers/base/file.h"
#include "wrappers/base/path.h"
#include "wrappers/base/quoting.h"
#include "wrappers/base/sha256.h"
#include "wrappers/base/text.h"
#include "wrappers/os/os.h"
#include "wrappers/record/version.h"

#include <string.h>

/* VC/Tools/MSVC/14.44.35207/bin/HostX64/x64/cl.exe is the deepest wrapper. */
enum { DEEPEST_WRAPPER = 8 };

const char *toolchain_directory_of(const char *executable) {
    const char *directory = path_parent(executable);
    for (int depth = 1; depth < DEEPEST_WRAPPER; depth++) {
        directory = path_parent(directory);
        if (file_exists(path_join(directory, SETTINGS_FILE)))
            return directory;
    }
    return NULL;
}

const char *toolchain_init_command(const struct toolchain *toolchain) {
    return quoting_display(STRINGS("vcwrap", "init", path_native(toolchain->local_directory)));
}

/* Returns false if the file is not there. */
static bool read_ini(const char *path, struct ini *ini) {
    const char *text = file_try_text(path, TOOLCHAIN_FILE_LIMIT);
    if (!text && os_stat(path).kind == OS_MISSING)
        return false;
    *ini = ini_parse(text ? text : file_read_text(path, "the file", TOOLCHAIN_FILE_LIMIT), path);
    settings_check_format(ini, path);
    return true;
}

/* vcwrap.local is no input of an action, so a remote worker keeps its own. */
static void read_worker_local(struct toolchain *toolchain) {
    const char *data = OS_IS_WINDOWS ? os_variable("ProgramData") : "/etc";
    const char *root = path_join(data ? data : "C:/ProgramData", "vcwrap");
    const char *name = settings_get(&toolchain->settings, "vcwrap", "name");
    const char *candidates[] = {path_join(root, name), root};
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        toolchain->local_directory = candidates[i];
        if (read_ini(path_join(candidates[i], LOCAL_FILE), &toolchain->local))
            return;
    }
    fail("this machine has no " LOCAL_FILE " in %s or %s; run `vcwrap init` on the first or, on a remote worker, "
         "`vcwrap init %s --locked " LOCK_FILE "`",
         path_native(toolchain->directory), path_native(root), path_native(root));
}

static _Noreturn void fail_unfinished(const struct toolchain *toolchain) {
    fail("the last `init` of %s did not finish, or its " LOCK_FILE " is gone; run `%s`",
         path_native(toolchain->local_directory), toolchain_init_command(toolchain));
}

struct toolchain toolchain_open(const char *directory) {
    struct toolchain toolchain = {.directory = path_absolute(directory)};
    toolchain.local_directory = toolchain.directory;
    const char *path = path_join(toolchain.directory, SETTINGS_FILE), *text = file_try_text(path, TOOLCHAIN_FILE_LIMIT);
    if (!text && os_stat(path).kind == OS_MISSING)
        fail("%s is not a wrapper directory (it has no " SETTINGS_FILE "); make one with `%s`", path_native(directory),
             toolchain_init_command(&toolchain));
    toolchain.settings =
        settings_parse(text ? text : file_read_text(path, "the settings file", TOOLCHAIN_FILE_LIMIT), path);

    if (!read_ini(path_join(toolchain.directory, LOCK_FILE), &toolchain.lock))
        fail_unfinished(&toolchain);
    if (!read_ini(path_join(toolchain.directory, LOCAL_FILE), &toolchain.local))
        read_worker_local(&toolchain);

    if (!ini_get(&toolchain.local, "vcwrap", "fingerprint"))
        fail_unfinished(&toolchain);
    const char *fingerprint = ini_get(&toolchain.lock, "vcwrap", "fingerprint");
    if (!fingerprint || !text_equal(fingerprint, ini_get(&toolchain.local, "vcwrap", "fingerprint")))
        fail("the compilers that %s records do not match this build's " LOCK_FILE "; `%s --locked " LOCK_FILE
             "` finds matching ones or says what differs",
             path_native(path_join(toolchain.local_directory, LOCAL_FILE)), toolchain_init_command(&toolchain));
    const char *backend = settings_get(&toolchain.settings, "vcwrap", "backend");
    if (!text_equal(backend, toolchain_fact(&toolchain, "backend")))
        fail(SETTINGS_FILE " now says backend = %s, which the lock does not cover; run `%s`", backend,
             toolchain_init_command(&toolchain));
    if (toolchain_fact(&toolchain, "overlay")) /* patched headers are inputs, so a worker gets them with the action */
        LIST_FOR_EACH(entry, toolchain.local)
            if (text_equal(entry->key, "cuda_include") && text_equal(entry->section, "paths"))
                entry->value = path_join(toolchain.directory, "overlay/include");
    return toolchain;
}

static void open_in_place(void *context) {
    struct toolchain *toolchain = context;
    *toolchain = toolchain_open(toolchain->directory);
}

const char *toolchain_try_open(const char *directory, struct toolchain *toolchain) {
    *toolchain = (struct toolchain){.directory = directory};
    return fail_catch(open_in_place, toolchain);
}

static void add_number(struct buffer *text, uint64_t number) {
    if (number >= 10)
        add_number(text, number / 10);
    buffer_add_char(text, (char)('0' + number % 10));
}

const char *toolchain_stamp(const char *path) {
    struct os_status status = os_stat(path);
    struct buffer stamp = {0};
    add_number(&stamp, status.size);
    buffer_add_char(&stamp, ' ');
    add_number(&stamp, (uint64_t)status.modified);
    return status.kind == OS_FILE ? buffer_text(&stamp) : NULL;
}

static void check_tool(const struct toolchain *toolchain, const char *name, const char *path) {
    const char *stamp = toolchain_stamp(path);
    if (!stamp)
        fail("the %s %s is gone, as after an update; run `%s` to use what is installed now", name, path_native(path),
             toolchain_init_command(toolchain));
    if (text_equal(stamp, ini_get(&toolchain->local, "stamps", name)))
        return;
    const char *digest = sha256_of_file(path), *locked = ini_get(&toolchain->lock, "tools", name);
    if (text_equal(digest, sha256_of_file(os_executable())))
        fail("the %s %s is this wrapper itself, which would call itself without end; run `%s`", name, path_native(path),
             toolchain_init_command(toolchain));
    if (!digest || !locked || !text_after_any_case(locked, digest))
        fail("the %s %s has changed and does not match " LOCK_FILE "; restore it, or run `%s` to accept it", name,
             path_native(path), toolchain_init_command(toolchain));
}

const char *toolchain_tool(const struct toolchain *toolchain, const char *name) {
    const char *path = ini_get(&toolchain->local, "tools", name);
    if (!path)
        fail("this %s toolchain has no %s; install it and run `%s`", toolchain_fact(toolchain, "backend"), name,
             toolchain_init_command(toolchain));
    LIST_FOR_EACH(entry, toolchain->local) {
        const char *rest = text_after(entry->key, name);
        if (rest && (!*rest || *rest == '.') && text_equal(entry->section, "tools"))
            check_tool(toolchain, entry->key, entry->value);
    }
    return path;
}

bool toolchain_has_tool(const struct toolchain *toolchain, const char *name) {
    return ini_get(&toolchain->local, "tools", name) != NULL;
}

struct strings toolchain_paths(const struct toolchain *toolchain, const char *key) {
    return ini_get_all(&toolchain->local, "paths", key);
}

const char *toolchain_path(const struct toolchain *toolchain, const char *key) {
    return ini_get(&toolchain->local, "paths", key);
}

const char *toolchain_fact(const struct toolchain *toolchain, const char *key) {
    return ini_get(&toolchain->lock, "facts", key);
}

bool toolchain_fact_has(const struct toolchain *toolchain, const char *key, const char *word) {
    const char *words = toolchain_fact(toolchain, key);
    return words && text_among(word, words);
}

bool toolchain_is_reproducible(const struct toolchain *toolchain) {
    return settings_is_on(&toolchain->settings, "vcwrap", "reproducible");
}

const char *toolchain_id(const struct toolchain *toolchain) {
    const char *fingerprint = ini_get(&toolchain->lock, "vcwrap", "fingerprint");
    const char *all = text_format(VCWRAP_VERSION " %s %s", fingerprint, settings_canonical(&toolchain->settings));
    return text_copy(sha256_of(bytes_of_text(all)), 32);
}
