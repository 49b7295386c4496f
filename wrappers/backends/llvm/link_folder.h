/* A folder beside a link's output, which lasts as long as the link. It gives what lld reads a name that is the same in
 * every run and on every machine, because a PDB records those names. */
#pragma once
#include "wrappers/backends/planner.h"

struct link_folder {
    struct plan *plan;
    const char *path;
    struct string_set names; /* empty if the folder is not needed */
};

struct link_folder link_folder_of(const struct invocation *invocation, struct plan *plan);

/* Plans the file, whose `path` is its name in the folder, and returns its whole path. */
const char *link_folder_add(struct link_folder *folder, struct plan_file file);

/* The words of the call, with each input that lies in a temporary folder under a name in this one. */
struct strings link_folder_words(struct link_folder *folder, const struct invocation *invocation);

/* Adds the toolchain's libraries, and the caller's that are spelled otherwise on disk, under the names that the link
 * asks for. The folder belongs at the end of the library path. */
void link_folder_add_libraries(struct link_folder *folder, const struct toolchain *toolchain,
                               const struct invocation *invocation);
