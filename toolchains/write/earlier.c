#include "toolchains/write/earlier.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/write/outputs.h"
#include "wrappers/record/trees.h"

#include <string.h>

#define WRITTEN_FILE ".vcwrap.written"
#define HASHES_FILE ".vcwrap.hashes"

enum { DIGEST_SIZE = 64, LIST_LIMIT = 256 * MEBIBYTE };

/* Each line is "HASH TREE/RELATIVE". From 0.2 on, the tree "written" has the directory's own files. */
static struct ledger_entries read_hashes(const char *directory, const struct local *local) {
    struct strings lines = text_split(file_try_text(path_join(directory, LEDGER_FILE), LIST_LIMIT), "\r\n");
    struct ledger_entries entries = {0};
    LIST_FOR_EACH(line, lines) {
        const char *name = strlen(*line) > DIGEST_SIZE ? *line + DIGEST_SIZE + 1 : "", *slash = strchr(name, '/');
        if (!slash)
            continue;
        const char *tree = text_copy(name, (size_t)(slash - name)), *root = ini_get(&local->trees, "trees", tree);
        LIST_ADD(&entries, (struct ledger_entry){.role = root ? tree_role(tree) : LEDGER_WRITTEN,
                                                 .path = root ? path_join(root, slash + 1) : slash + 1,
                                                 .digest = text_copy(*line, DIGEST_SIZE)});
    }
    return entries;
}

struct bytes earlier_ledger(const char *directory, const struct local *local) {
    const char *text = file_try_text(path_join(directory, WRITTEN_FILE), LIST_LIMIT);
    if (!text)
        return (struct bytes){0};
    struct ledger_entries hashes = read_hashes(directory, local), entries = {0};
    struct bytes hashed = ledger_lines(ledger_format(hashes));
    bool lists_each_file = ledger_below(hashed, LEDGER_WRITTEN, NULL).count;
    LIST_FOR_EACH(entry, hashes)
        if (entry->role != LEDGER_WRITTEN)
            LIST_ADD(&entries, *entry);
    struct strings trees = text_split(text_concat(WRITTEN_FILE "\n" HASHES_FILE "\n", text), "\r\n");
    LIST_FOR_EACH(tree, trees) {
        bool is_left_out = text_among(*tree, LEDGER_FILE " .gitignore");
        struct strings names = is_left_out ? (struct strings){0} : outputs_on_disk(directory, *tree);
        LIST_FOR_EACH(name, names) {
            const char *digest = ledger_find(hashed, LEDGER_WRITTEN, *name).digest;
            if (digest || !lists_each_file || text_equal(*name, *tree) || os_is_link(path_join(directory, *name)))
                LIST_ADD(&entries, (struct ledger_entry){.role = LEDGER_WRITTEN, .path = *name, .digest = digest});
        }
    }
    return ledger_lines(ledger_format(entries));
}
