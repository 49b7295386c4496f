#include "wrappers/options/policy.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "wrappers/options/verdict.h"

#include <string.h>

enum { CACHE_LIMIT = 64 * MEBIBYTE };

bool policy_translates(const struct toolchain *toolchain) {
    return toolchain->purpose != PURPOSE_VERBATIM;
}

bool policy_is_driver(const struct toolchain *toolchain, const char *name) {
    return !policy_translates(toolchain) && text_among(name, "clang clang++");
}

void policy_read(const struct toolchain *toolchain, struct invocation *invocation) {
    if (policy_translates(toolchain) || (invocation->tool != TOOL_CL && invocation->tool != TOOL_LINK))
        return;
    struct arguments arguments = invocation_arguments(invocation);
    bool after_link = false;
    LIST_FOR_EACH(argument, arguments) {
        after_link |= argument_is(argument, DIALECT_CL, "link");
        if (argument->dialect < DIALECT_GNU || argument->ruling)
            continue;
        /* There the link is a call of its own, which would translate. */
        bool is_refused = argument->for_linker && toolchain->settings.backend->vendor == VENDOR_LLVM;
        argument_settle(argument, is_refused ? verdict_refuse("lld-link has no such option") : verdict_pass(argument));
        argument->for_linker &= after_link;
    }
    invocation_set(invocation, arguments);
}

/* With Microsoft's dialect the wrapper still finds files, names outputs and reports headers. */
bool policy_passes(const struct toolchain *toolchain, const struct invocation *invocation,
                   const struct argument *argument) {
    if (policy_translates(toolchain))
        return false;
    enum role role = argument->role;
    bool needs_no_service = role == ROLE_PLAIN || role == ROLE_UNKNOWN || role == ROLE_STANDARD ||
                            role == ROLE_OPTIMIZE || role == ROLE_MACHINE || role == ROLE_WARNING;
    if (invocation->tool == TOOL_CL || invocation->tool == TOOL_LINK)
        return needs_no_service && !argument->for_linker;
    return policy_is_driver(toolchain, invocation->name);
}

static const char *nearest_cache(void) {
    for (const char *folder = path_normalize(os_working_directory());; folder = path_parent(folder)) {
        const char *text = file_try_text(path_join(folder, "CMakeCache.txt"), CACHE_LIMIT);
        if (text || text_equal(folder, path_parent(folder)))
            return text;
    }
}

static void add_tree(struct trees *trees, const char *name, const char *cache, const char *key) {
    const char *line = strstr(cache, key), *value = line ? line + strlen(key) : "";
    const char *path = text_copy(value, strcspn(value, "\r\n"));
    bool is_mapped = text_equal(path, path_normalize(os_working_directory()));
    if (strlen(path) > 1 && !is_mapped && !strchr(path, '=')) /* a map is split at its first "=" */
        LIST_ADD(trees, (struct tree){name, path});
}

struct trees policy_hidden_trees(const struct toolchain *toolchain, const struct invocation *invocation) {
    struct trees trees = {0};
    bool makes_object = invocation_compiles(invocation) && invocation->mode == MODE_COMPILE && !invocation->is_cuda;
    const char *cache = makes_object && !policy_translates(toolchain) ? nearest_cache() : NULL;
    if (!cache)
        return trees;
    add_tree(&trees, "source", cache, "\nCMAKE_HOME_DIRECTORY:INTERNAL=");
    add_tree(&trees, "build", cache, "\nCMAKE_CACHEFILE_DIR:INTERNAL=");
    if (trees.count == 2 && path_inside(trees.items[1].path, trees.items[0].path)) {
        struct tree outer = trees.items[0];
        trees.items[0] = trees.items[1];
        trees.items[1] = outer;
    }
    return trees;
}
