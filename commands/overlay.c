#include "toolchains/choose/overlay.h"
#include "commands/commands.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "wrappers/record/toolchain.h"

#include <stdlib.h>

static void renew(void *directory) {
    init_renew(*(const char **)directory);
}

/* A run that was killed may have left the directory half-made, or a patch kept but not yet in effect. */
static struct toolchain open_current(const char *directory) {
    struct toolchain toolchain;
    struct overlay_patches stored = overlay_stored(directory);
    if (toolchain_try_open(directory, &toolchain) ||
        !text_equal(toolchain.lock.overlay, stored.count ? overlay_hash(stored) : NULL)) {
        init_renew(directory);
        toolchain = toolchain_open(directory);
    }
    return toolchain;
}

static struct view unpatched_view(const struct toolchain *toolchain) {
    const char *path = toolchain->local.cuda;
    const struct cuda_toolkit *toolkit = path ? cuda_toolkit_at(path) : NULL;
    if (!toolkit)
        fail("%s has no CUDA toolkit to patch; run `%s --cuda PATH`", path_native(toolchain->directory),
             toolchain_init_command(toolchain));
    return view_plan(toolkit, cudnn_at(toolchain->local.cudnn, toolkit->version));
}

static struct overlay_outcome apply(struct view *view, const struct overlay_patch *patch) {
    struct overlay_outcome outcome = overlay_apply(view, patch);
    if (outcome.failure)
        fail("%s does not apply (%s), so nothing was changed; make it against this toolkit's headers", patch->name,
             outcome.failure);
    return outcome;
}

static bool has_text(struct overlay_patches patches, const char *text) {
    LIST_FOR_EACH(patch, patches)
        if (text_equal(patch->text, text))
            return true;
    return false;
}

static void store_and_renew(const char *directory, struct overlay_patches patches) {
    LIST_FOR_EACH(patch, patches)
        *patch = overlay_store(directory, *patch);
    const char *failure = fail_catch(renew, (void *)&directory);
    if (!failure)
        return;
    LIST_FOR_EACH(patch, patches)
        os_remove(patch->path);
    fail("the patch was not kept: %s", failure);
}

static void add_patches(const char *directory, struct strings paths, bool check) {
    struct toolchain toolchain = open_current(directory);
    struct view view = unpatched_view(&toolchain);
    struct overlay_patches stored = overlay_stored(directory), added = {0};
    LIST_FOR_EACH(patch, stored)
        apply(&view, patch);
    struct strings changed = {0}, report = {0};
    LIST_FOR_EACH(path, paths) {
        struct overlay_patch patch = overlay_read(*path);
        bool known = has_text(stored, patch.text) || has_text(added, patch.text);
        struct overlay_outcome outcome = known ? (struct overlay_outcome){0} : apply(&view, &patch);
        if (outcome.omission) /* only here, so that a patch that is already kept stays in effect */
            fail("%s", outcome.omission);
        if (!outcome.changed.count) {
            strings_add(&report, text_format("The headers already have the changes of %s.", patch.name));
            continue;
        }
        LIST_ADD(&added, patch);
        LIST_FOR_EACH(name, outcome.changed)
            strings_add_new(&changed, *name);
        strings_add(&report, text_format("%s changes %s.", patch.name, strings_join(outcome.changed, ", ")));
        LIST_FOR_EACH(note, outcome.notes)
            strings_add(&report, text_format("  %s.", *note));
    }
    if (added.count && check)
        strings_add(&report, overlay_check(path_join(toolchain.directory, VIEW_FOLDER), &view, changed,
                                           view.for_windows ? toolchain.local.include : (struct strings){0}));
    if (added.count)
        store_and_renew(directory, added);
    print("%s\n", strings_join(report, "\n"));
}

/* By its stored name, its number, or the file that it came from. */
static bool is_named(const struct overlay_patch *patch, const char *name) {
    unsigned long long number;
    if (text_equal(name, "all") || text_equal_any_case(patch->name, path_name(name)))
        return true;
    if (text_to_number(name, &number))
        return strtoull(patch->name, NULL, 10) == number;
    if (file_exists(name) && text_equal(overlay_read(name).text, patch->text))
        return true;
    char *stem = NULL;
    (void)strtoul(patch->name, &stem, 10);
    return text_equal_any_case(stem, text_concat("-", path_with_suffix(path_name(name), ".patch")));
}

/* The first of `patches` that does not apply, or NULL; also NULL if the directory is in no state to tell. */
static const struct overlay_patch *first_misfit(const char *directory, struct overlay_patches patches) {
    struct toolchain toolchain;
    const char *path = toolchain_try_open(directory, &toolchain) ? NULL : toolchain.local.cuda;
    if (!patches.count || !path || !cuda_toolkit_at(path))
        return NULL;
    struct view view = unpatched_view(&toolchain);
    LIST_FOR_EACH(patch, patches)
        if (overlay_apply(&view, patch).failure)
            return patch;
    return NULL;
}

static void remove_patches(const char *directory, struct strings names) {
    struct overlay_patches stored = overlay_stored(directory), kept = {0}, removed = {0};
    struct strings matched = STRINGS("all");
    LIST_FOR_EACH(patch, stored) {
        size_t before = matched.count;
        LIST_FOR_EACH(name, names)
            if (is_named(patch, *name))
                strings_add(&matched, *name);
        LIST_ADD(matched.count > before ? &removed : &kept, *patch);
    }
    LIST_FOR_EACH(name, names)
        if (!strings_contain(matched, *name))
            fail("%s has no patch \"%s\"; --list names them", path_native(directory), *name);
    /* Patches that no longer fit the toolkit must be free to go one by one. */
    const struct overlay_patch *dependent = first_misfit(directory, kept);
    if (dependent && !first_misfit(directory, stored))
        fail("%s does not apply without it, so nothing was changed; remove both", dependent->name);
    for (size_t i = removed.count; i--;) {
        file_remove(removed.items[i].path);
        print("Removed %s.\n", removed.items[i].name);
    }
    init_renew(directory);
}

static void list_patches(const char *directory) {
    struct overlay_patches stored = overlay_stored(directory);
    LIST_FOR_EACH(patch, stored)
        print("%s\n", patch->name);
}

static int run(const struct cli_call *call) {
    if (cli_has(call, "--patch") + cli_has(call, "--remove") + cli_has(call, "--list") != 1)
        fail_usage("overlay takes one of --patch FILE, --remove NAME and --list");
    const char *directory = path_absolute(call->operands.items[0]);
    if (!file_exists(path_join(directory, LOCAL_FILE)))
        fail("%s is not a wrapper directory of this machine; run `vcwrap init` on it first", path_native(directory));
    if (cli_has(call, "--list")) {
        list_patches(directory);
        return 0;
    }
    struct os_lock *lock = os_lock(path_join(directory, ".vcwrap.overlay"));
    if (!lock)
        fail("cannot write in %s: %s", path_native(directory), os_error());
    if (cli_has(call, "--patch"))
        add_patches(directory, cli_values(call, "--patch"), !cli_has(call, "--no-check"));
    else
        remove_patches(directory, cli_values(call, "--remove"));
    os_unlock(lock);
    return 0;
}

static const struct cli_flag flags[] = {
    {"--patch", "FILE", "A unified diff of the headers, from git, diff or svn; may repeat"},
    {"--no-check", NULL, "Do not parse the patched headers"},
    {"--list", NULL, "Name the patches in effect, in their order"},
    {"--remove", "NAME", "Take a patch back, by its name or number; `all` takes every one"},
    {0},
};

const struct cli_command overlay_command = {
    .name = "overlay",
    .usage = "DIR --patch FILE | --list | --remove NAME",
    .summary = "Patch CUDA's headers for this toolchain; the toolkit stays untouched",
    .flags = flags,
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
