/* What the wrappers of DIR/tools do differently from those of DIR/bin. Their callers identify a compiler, probe it and
 * speak its own dialect. A dropped or translated option would look supported to them, so the real tool answers for
 * each. Planners ask before they add a flag that imitates cl, or that keeps the tool from complaining. */
#pragma once
#include "wrappers/options/invocation.h"
#include "wrappers/record/toolchain.h"

bool policy_translates(const struct toolchain *toolchain);

/* Whether the call is for clang's own GNU driver, which then also links and writes its own dependency files. */
bool policy_is_driver(const struct toolchain *toolchain, const char *name);

/* Where nothing is translated, another dialect's option means nothing to the wrapper either. */
void policy_read(const struct toolchain *toolchain, struct invocation *invocation);

/* Whether the real tool gets the argument as it is, whatever its row says. */
bool policy_passes(const struct toolchain *toolchain, const struct invocation *invocation,
                   const struct argument *argument);

struct tree {
    const char *name, *path;
};

struct trees {
    LIST_OF(struct tree);
};

/* CMake names every source by its full path, so hiding the working directory alone leaves the checkout in an object.
 * These are the source and build trees that a compile is to hide as well, the inner one first. */
struct trees policy_hidden_trees(const struct toolchain *toolchain, const struct invocation *invocation);
