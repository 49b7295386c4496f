#include "wrappers/record/toolchain.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/quoting.h"
#include "support/base/sha256.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "wrappers/record/identity.h"
#include "wrappers/record/ledger.h"
#include "wrappers/record/locked.h"
#include "wrappers/record/version.h"

#include <string.h>

/* VC/Tools/MSVC/14.44.35207/bin/HostX64/x64/cl.exe is the deepest wrapper. */
enum { DEEPEST_WRAPPER = 8 };

#define HOST_TOOLS_SUFFIX "_x64"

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
    if (toolchain->local.module)
        return "bazel fetch --force --configure";
    return quoting_display(STRINGS("vcwrap", "init", path_native(toolchain->local_directory)));
}

static bool travels(const struct toolchain *toolchain, const struct ini *paths) {
    LIST_FOR_EACH(path, *paths) {
        const char *relative = path_inside(path->value, toolchain->directory);
        if (!relative || !(text_after(relative, PORTABLE_FOLDER "/") || text_after(relative, "cuda/")))
            return false;
    }
    return true;
}

const char *toolchain_portable_text(const struct toolchain *toolchain) {
    struct local local = toolchain->local;
    if (!travels(toolchain, &local.tools) || !travels(toolchain, &local.trees))
        return NULL;
    local.format = SCHEMA_FORMAT;
    local.fingerprint = toolchain->lock.fingerprint;
    struct ini all = schema_all_lines(local_keys, &local), kept = {0};
    LIST_FOR_EACH(line, all) {
        const char *relative = path_is_absolute(line->value) ? path_inside(line->value, toolchain->directory) : NULL;
        if (relative || !path_is_absolute(line->value))
            ini_add(&kept, line->section, line->key, relative ? text_concat("./", relative) : line->value);
    }
    return text_concat("# Where the tools lie in this directory. Written by `vcwrap init`.\n", ini_format(&kept));
}

static bool read_portable(struct toolchain *toolchain) {
    const char *path = path_join(toolchain->directory, PORTABLE_FILE), *text = file_try_text(path, SCHEMA_FILE_LIMIT);
    struct ini file = ini_parse(text ? text : "", path);
    LIST_FOR_EACH(line, file) {
        const struct key *key = schema_find(local_keys, line->section, line->key);
        const char *relative = text_after(line->value, "./");
        if (relative)
            line->value = path_join(toolchain->directory, relative);
        if (key)
            schema_set(key, &toolchain->local, *line);
    }
    return toolchain->portable = text != NULL;
}

/* vcwrap.local is no input of an action, so a remote worker keeps its own. */
static void read_worker_local(struct toolchain *toolchain) {
    const char *data = OS_IS_WINDOWS ? os_variable("ProgramData") : "/etc";
    const char *root = path_join(data ? data : "C:/ProgramData", "vcwrap");
    const char *candidates[] = {path_join(root, toolchain->settings.name), root};
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        toolchain->local_directory = candidates[i];
        if (schema_read(local_keys, &toolchain->local, path_join(candidates[i], LOCAL_FILE)))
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

/* Another release may have learned other things about the same tools, which changes the fingerprint. */
static bool has_the_locked_tools(const struct toolchain *toolchain) {
    if (text_equal(toolchain->lock.fingerprint, toolchain->local.fingerprint))
        return true;
    struct lock own = {0};
    schema_read(lock_keys, &own, path_join(toolchain->local_directory, LOCK_FILE));
    own.settings = toolchain->lock.settings;
    return text_equal(own.fingerprint, toolchain->local.fingerprint) &&
           !identity_differences(&toolchain->lock, &own).count;
}

static const char *locked_setting(const struct lock *lock, const struct key *key) {
    LIST_FOR_EACH(line, lock->settings) {
        const char *rest = text_after(line->key, key->section);
        if (rest && *rest == '.' && text_equal(rest + 1, key->name))
            return line->value;
    }
    return key->initial;
}

static void check_choices(const struct toolchain *toolchain) {
    for (const struct key *key = settings_keys; key->section; key++) {
        const char *value = key->class == KEY_CHOICE ? settings_text(&toolchain->settings, key) : NULL;
        if (value && !text_equal(value, locked_setting(&toolchain->lock, key)))
            fail(SETTINGS_FILE " now says %s = %s, which the lock does not cover; run `%s`", key->name, value,
                 toolchain_init_command(toolchain));
    }
    if (!toolchain->settings.backend)
        fail(SETTINGS_FILE " names no back end; run `%s`", toolchain_init_command(toolchain));
}

struct toolchain toolchain_open(const char *directory) {
    struct toolchain toolchain = {.directory = path_absolute(directory)};
    toolchain.local_directory = toolchain.directory;
    const char *path = path_join(toolchain.directory, SETTINGS_FILE), *text = file_try_text(path, SCHEMA_FILE_LIMIT);
    if (!text && os_stat(path).kind == OS_MISSING)
        fail("%s is not a wrapper directory (it has no " SETTINGS_FILE "); make one with `%s`", path_native(directory),
             toolchain_init_command(&toolchain));
    toolchain.settings =
        settings_parse(text ? text : file_read_text(path, "the settings file", SCHEMA_FILE_LIMIT), path);

    if (!schema_read(lock_keys, &toolchain.lock, path_join(toolchain.directory, LOCK_FILE)))
        fail_unfinished(&toolchain);
    if (!schema_read(local_keys, &toolchain.local, path_join(toolchain.directory, LOCAL_FILE)) &&
        !read_portable(&toolchain))
        read_worker_local(&toolchain);

    if (!toolchain.local.fingerprint)
        fail_unfinished(&toolchain);
    if (!toolchain.lock.fingerprint || !has_the_locked_tools(&toolchain))
        fail("the compilers that %s records do not match this build's " LOCK_FILE "; `%s --locked " LOCK_FILE
             "` finds matching ones or says what differs",
             path_native(path_join(toolchain.local_directory, LOCAL_FILE)), toolchain_init_command(&toolchain));
    check_choices(&toolchain);
    toolchain.checked_tools = arena_allocate(sizeof *toolchain.checked_tools);
    toolchain.ledger = toolchain.portable ? NULL : path_join(toolchain.local_directory, LEDGER_FILE);
    if (toolchain.lock.overlay) /* patched headers are inputs, so a worker gets them with the action */
        toolchain.local.cuda_include = path_join(toolchain.directory, OVERLAY_INCLUDE);
    return toolchain;
}

void toolchain_choose_purpose(struct toolchain *toolchain, const char *wrapper) {
    const char *folder = text_lower(path_name(path_parent(wrapper)));
    if (toolchain->local.programs_x64.count && text_among(folder, "x64 amd64")) {
        toolchain->purpose = PURPOSE_HOST_TOOLS;
        toolchain->local.programs = toolchain->local.programs_x64;
        toolchain->local.library = toolchain->local.library_x64;
    }
    if (text_equal(folder, VERBATIM_FOLDER))
        toolchain->purpose = PURPOSE_VERBATIM;
}

struct toolchain toolchain_open_around(const char *executable) {
    const char *directory = toolchain_directory_of(executable);
    if (!directory)
        fail("%s is not inside a wrapper directory; use the one that `vcwrap init DIR` puts in DIR/bin",
             path_native(executable));
    struct toolchain toolchain = toolchain_open(directory);
    toolchain_choose_purpose(&toolchain, executable);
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

const char *toolchain_tool_key(const struct toolchain *toolchain, enum program program) {
    const char *key = program_keys[program];
    return toolchain->purpose == PURPOSE_HOST_TOOLS ? text_concat(key, HOST_TOOLS_SUFFIX) : key;
}

const char *toolchain_find_tool(const struct toolchain *toolchain, enum program program) {
    return ini_get(&toolchain->local.tools, "tools", toolchain_tool_key(toolchain, program));
}

const char *toolchain_tool(const struct toolchain *toolchain, enum program program) {
    const char *key = toolchain_tool_key(toolchain, program), *path = toolchain_find_tool(toolchain, program);
    if (!path)
        fail("this %s toolchain has no %s; install it and run `%s`", toolchain->settings.backend->name, key,
             toolchain_init_command(toolchain));
    locked_check_tools(toolchain, key);
    return path;
}

struct strings toolchain_header_folders(const struct toolchain *toolchain) {
    struct strings folders = strings_from(toolchain->local.include.items, toolchain->local.include.count);
    strings_extend(&folders, toolchain->local.private_include);
    if (toolchain->local.cuda_include)
        strings_add(&folders, toolchain->local.cuda_include);
    return folders;
}

const char *toolchain_searched_folder(const char *name) {
    static const char *const folders[] = {"cuda", "cuda_mingw", FIXED_HEADERS, OVERLAY_INCLUDE};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (path_inside(name, folders[i]))
            return folders[i];
    return NULL;
}

struct strings toolchain_cuda_includes(const struct toolchain *toolchain) {
    const char *view = toolchain->local.cuda_include;
    if (!view)
        return (struct strings){0};
    const char *cccl = path_join(view, "cccl"); /* Thrust, CUB and libcu++, from CUDA 13 on */
    return directory_exists(cccl) ? STRINGS(view, cccl) : STRINGS(view);
}

bool toolchain_is_reproducible(const struct toolchain *toolchain) {
    return toolchain->settings.reproducible && toolchain->purpose != PURPOSE_EDITOR;
}

const char *toolchain_id(const struct toolchain *toolchain) {
    const char *all =
        text_format(VCWRAP_VERSION " %s %s", toolchain->lock.fingerprint, settings_canonical(&toolchain->settings));
    return text_copy(sha256_of(bytes_of_text(all)), 32);
}
