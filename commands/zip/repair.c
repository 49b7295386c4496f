#include "commands/zip/zip.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"

#include <string.h>

/* "NAME.params", or "NAME-0.params" with any number. */
static bool is_list_of(const char *name, const char *archive_name) {
    const char *rest = text_after(name, archive_name);
    if (rest && rest[0] == '-' && strspn(rest + 1, "0123456789"))
        rest += 1 + strspn(rest + 1, "0123456789");
    return text_equal(rest, ".params");
}

/* Versions of Bazel number the file differently, so an old one may lie beside the current one. */
static const char *find_list(const char *archive) {
    const char *directory = path_parent(archive), *newest = NULL;
    struct strings names = directory_list(directory);
    LIST_FOR_EACH(name, names) {
        const char *path = path_join(directory, *name);
        if (is_list_of(*name, path_name(archive)) && (!newest || os_stat(path).modified > os_stat(newest).modified))
            newest = path;
    }
    if (!newest)
        fail("there is no %s-0.params to rebuild the archive from; build it again with --materialize_param_files",
             path_native(archive));
    return newest;
}

/* The list's paths start from Bazel's execution root, which holds bazel-out. A copied tree has no such parent. */
static const char *find_root(const char *list) {
    const char *real = os_real_path(path_parent(list));
    for (const char *path = real; path && !text_equal(path, path_parent(path)); path = path_parent(path))
        if (text_equal(path_name(path), "bazel-out"))
            return path_parent(path);
    return "";
}

void zip_repair(const char *archive) {
    const char *list = find_list(archive);
    struct zip_request request = {.create = true,
                                  .deflate = true,
                                  .archive = archive,
                                  .directory = find_root(list),
                                  .entries = zip_read_list(list)};
    if (!request.entries.count)
        fail("%s lists no files; build the archive's target again", path_native(list));
    zip_create(&request);
    print("Rebuilt %s from %s: %zu entries, %llu bytes.\n", path_native(archive), path_name(list),
          request.entries.count, (unsigned long long)os_stat(archive).size);
}
