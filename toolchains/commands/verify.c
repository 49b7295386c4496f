/* `vcwrap verify`: hashes everything that the lock covers. */
#include "toolchains/choose/lock.h"
#include "toolchains/commands/commands.h"
#include "wrappers/base/file.h"
#include "wrappers/base/path.h"
#include "wrappers/base/sha256.h"
#include "wrappers/base/text.h"
#include "wrappers/record/identity.h"

#include <string.h>

enum { DIGEST_SIZE = 64, MANIFEST_LIMIT = 256 * MEBIBYTE };

static void verify_tool(const struct toolchain *toolchain, const struct ini_entry *entry, struct strings *findings) {
    const char *path = ini_get(&toolchain->local.tools, "tools", entry->key),
               *digest = path ? sha256_of_file(path) : NULL;
    if (!digest || !text_after_any_case(entry->value, digest))
        strings_add(findings, text_format("%s: %s (the %s)", digest ? "changed" : "missing",
                                          path ? path_native(path) : "?", entry->key));
}

/* Each file of a tree, by its line in a listing and by its path. */
struct listing {
    struct strings paths;
    struct string_set path_set, line_set;
};

static const char *path_in(const char *line, const char *name) {
    const char *rest = strlen(line) > DIGEST_SIZE ? text_after(line + DIGEST_SIZE + 1, name) : NULL;
    return rest && *rest == '/' ? rest + 1 : NULL;
}

static struct listing read_listing(const char *text, const char *name) {
    struct listing listing = {0};
    struct strings lines = text_lines(text);
    LIST_FOR_EACH(line, lines) {
        const char *path = path_in(*line, name);
        if (path && string_set_add(&listing.path_set, path)) {
            strings_add(&listing.paths, path);
            string_set_add(&listing.line_set, *line);
        }
    }
    return listing;
}

static void verify_tree(const struct toolchain *toolchain, const struct ini_entry *entry, struct strings *findings) {
    const char *directory = ini_get(&toolchain->local.trees, "trees", entry->key);
    const char *now = directory ? lock_list_tree(entry->key, directory) : "";
    if (text_equal_any_case(lock_tree_value(now), entry->value))
        return;
    size_t count = findings->count;
    const char *manifest = file_try_text(path_join(toolchain->local_directory, MANIFEST_FILE), MANIFEST_LIMIT);
    if (manifest && directory_exists(directory)) {
        struct listing before = read_listing(manifest, entry->key), after = read_listing(now, entry->key);
        struct strings lines = text_lines(now);
        LIST_FOR_EACH(line, lines) {
            const char *path = path_in(*line, entry->key);
            if (path && !string_set_has(&before.line_set, *line))
                strings_add(findings,
                            text_format("%s: %s", string_set_has(&before.path_set, path) ? "changed" : "added",
                                        path_native(path_join(directory, path))));
        }
        LIST_FOR_EACH(path, before.paths)
            if (!string_set_has(&after.path_set, *path))
                strings_add(findings, text_format("missing: %s", path_native(path_join(directory, *path))));
    }
    if (findings->count == count)
        strings_add(findings, text_format("%s: %s (the folder %s)", directory_exists(directory) ? "changed" : "missing",
                                          directory ? path_native(directory) : "?", entry->key));
}

static int verify(const struct cli_call *call) {
    struct toolchain toolchain = toolchain_open(call->operands.items[0]);
    struct strings findings = identity_setting_differences(&toolchain.lock, &toolchain.settings);
    LIST_FOR_EACH(tool, toolchain.lock.tools)
        verify_tool(&toolchain, tool, &findings);
    LIST_FOR_EACH(tree, toolchain.lock.trees)
        verify_tree(&toolchain, tree, &findings);
    if (!findings.count) {
        print("The settings, %zu tools and %zu folders match " LOCK_FILE ".\n", toolchain.lock.tools.count,
              toolchain.lock.trees.count);
        return 0;
    }
    print("%s\n", strings_join(findings, "\n"));
    fail("%zu %s from " LOCK_FILE "; restore what changed, or run `%s` to accept it", findings.count,
         findings.count == 1 ? "difference" : "differences", toolchain_init_command(&toolchain));
}

const struct cli_command verify_command = {
    .name = "verify",
    .usage = "DIR",
    .summary = "Check that the compilers, headers, libraries and settings still match vcwrap.lock",
    .least_operands = 1,
    .most_operands = 1,
    .run = verify,
};
