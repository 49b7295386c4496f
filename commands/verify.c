/* `vcwrap verify`: hashes everything that the lock covers, and what `init` wrote. */
#include "commands/commands.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "toolchains/choose/overlay.h"
#include "toolchains/write/directory.h"
#include "wrappers/record/identity.h"

static void verify_tool(const struct toolchain *toolchain, const struct ini_entry *entry, struct listing *hashed,
                        struct strings *findings) {
    const char *path = ini_get(&toolchain->local.tools, "tools", entry->key);
    const char *digest = path ? listing_add_file(hashed, LEDGER_TOOL, path) : NULL;
    if (!digest || !text_after_any_case(entry->value, digest))
        strings_add(findings, text_format("%s: %s (the %s)", digest ? "changed" : "missing",
                                          path ? path_native(path) : "?", entry->key));
}

static void verify_tree(const struct toolchain *toolchain, const struct ini_entry *entry, struct strings *findings) {
    const char *directory = ini_get(&toolchain->local.trees, "trees", entry->key);
    struct listing now = {0};
    bool exists = directory_exists(directory);
    if (exists && text_equal_any_case(listing_add_tree(&now, entry->key, directory), entry->value))
        return;
    struct bytes before = exists ? directory_ledger(toolchain->local_directory, &toolchain->local) : (struct bytes){0};
    struct strings changes = {0};
    if (before.data)
        changes = listing_changes(before, ledger_lines(ledger_format(now.entries)), entry->key, directory);
    if (!changes.count)
        strings_add(&changes, text_format("%s: %s (the folder %s)", exists ? "changed" : "missing",
                                          directory ? path_native(directory) : "?", entry->key));
    strings_extend(findings, changes);
}

static void verify_patches(const struct toolchain *toolchain, struct strings *findings) {
    struct overlay_patches patches = overlay_stored(toolchain->directory);
    if (toolchain->lock.cuda && !text_equal(toolchain->lock.overlay, patches.count ? overlay_hash(patches) : NULL))
        strings_add(findings, text_concat("changed: ", path_native(path_join(toolchain->directory, OVERLAY_PATCHES))));
}

static int verify(const struct cli_call *call) {
    const char *directory = call->operands.count ? call->operands.items[0] : toolchain_directory_of(os_executable());
    if (!directory)
        fail_usage("no wrapper directory given; usage: vcwrap verify DIR");
    struct toolchain toolchain = toolchain_open(directory);
    struct strings findings = identity_setting_differences(&toolchain.lock, &toolchain.settings);
    struct listing hashed = {0};
    LIST_FOR_EACH(tool, toolchain.lock.tools)
        verify_tool(&toolchain, tool, &hashed, &findings);
    LIST_FOR_EACH(tree, toolchain.lock.trees)
        verify_tree(&toolchain, tree, &findings);
    verify_patches(&toolchain, &findings);
    struct strings own = directory_changes(toolchain.local_directory, &toolchain.local, true);
    strings_extend(&findings, own);
    if (!findings.count) {
        print("The settings, %zu tools and %zu folders match " LOCK_FILE ".\n", toolchain.lock.tools.count,
              toolchain.lock.trees.count);
        return 0;
    }
    print("%s\n", strings_join(findings, "\n"));
    fail("%zu %s from " LOCK_FILE "; restore what changed, or run `%s` to accept it%s", findings.count,
         findings.count == 1 ? "difference" : "differences", toolchain_init_command(&toolchain),
         own.count
             ? " (it writes its own files anew, so keep an edit of a CUDA header as a patch, with `vcwrap overlay`)"
             : "");
}

const struct cli_command verify_command = {
    .name = "verify",
    .usage = "DIR",
    .summary = "Check that the compilers, headers, libraries and settings still match vcwrap.lock",
    .most_operands = 1,
    .run = verify,
};
