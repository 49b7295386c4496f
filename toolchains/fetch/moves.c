#include "toolchains/fetch/moves.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/os/os.h"

#include <string.h>

/* A move that has not happened, or has been undone, still has its source. So this may itself be interrupted. */
void moves_undo(struct moves moves) {
    if (!file_exists(moves.journal))
        return;
    struct bytes text = file_read(moves.journal, "the journal", (size_t)256 * MEBIBYTE);
    struct strings paths = {0};
    for (size_t at = 0; at < text.size; at += strlen(text.data + at) + 1)
        strings_add(&paths, path_join(moves.directory, text.data + at));
    for (size_t i = paths.count; i >= 2; i -= 2) {
        const char *from = paths.items[i - 2], *to = paths.items[i - 1];
        if (!file_name_is_taken(from) && file_name_is_taken(to) && !os_rename(to, from))
            fail("cannot move %s back to %s: %s; close the programs that use it, and run `fetch` again, which puts "
                 "everything back first",
                 path_native(to), path_native(from), os_error());
    }
    file_remove(moves.journal);
}

static void move_all(void *context) {
    const struct moves *moves = context;
    for (size_t i = 0; i < moves->names.count; i += 2) {
        const char *from = path_join(moves->directory, moves->names.items[i]);
        const char *to = path_join(moves->directory, moves->names.items[i + 1]);
        directory_make(path_parent(to));
        if (!os_rename(from, to))
            fail("cannot move %s (%s), so nothing was changed; close the programs that use it, and run `fetch` again",
                 path_native(from), os_error());
    }
    file_remove(moves->journal);
}

void moves_make(struct moves moves) {
    struct buffer text = {0};
    for (size_t i = 0; i < moves.names.count; i++) {
        const char *name = moves.names.items[i], *path = path_join(moves.directory, name);
        if (i % 2 == 0 && !file_name_is_taken(path)) /* it would look as if it had been moved */
            fail("%s has vanished, so nothing was changed; run `fetch` again", path_native(path));
        buffer_add(&text, name, strlen(name) + 1);
    }
    file_write(moves.journal, buffer_bytes(&text));
    const char *failure = fail_catch(move_all, &moves);
    if (failure) {
        moves_undo(moves);
        fail("%s", failure);
    }
}
