#include "toolchains/find/libraries/loader.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/find/advice.h"
#include "toolchains/find/places.h"
#include "wrappers/wine/wine.h"

#include <string.h>

enum { MOST_CACHED = 65536 };

/* The format is glibc's sysdeps/generic/dl-cache.h. Before glibc 2.32 a table in an older format comes first. */
struct strings loader_parse_cache(struct bytes cache) {
    enum { OLD_HEADER = 16, OLD_ROW = 12, HEADER = 48, ROW = 24 };
    static const char old_mark[] = "ld.so-1.7.0", mark[] = "glibc-ld.so.cache1.1";
    if (cache.size > OLD_HEADER && memcmp(cache.data, old_mark, strlen(old_mark)) == 0) {
        uint64_t start = (OLD_HEADER + bytes_number(cache, 12, 4) * OLD_ROW + 7) / 8 * 8;
        cache = bytes_slice(cache, start, cache.size - start);
    }
    struct strings paths = {0};
    if (cache.size < HEADER || memcmp(cache.data, mark, strlen(mark)) != 0)
        return paths;
    uint64_t count = bytes_number(cache, 20, 4);
    for (uint64_t i = 0; i < count && i < MOST_CACHED && HEADER + (i + 1) * ROW <= cache.size; i++) {
        uint64_t offset = bytes_number(cache, HEADER + i * ROW + 8, 4);
        if (offset < cache.size && cache.data[offset] == '/' && memchr(cache.data + offset, 0, cache.size - offset))
            strings_add(&paths, cache.data + offset);
    }
    return paths;
}

static const char *wine_drive_c(void) {
    const char *prefix = os_variable("WINEPREFIX"), *home = os_variable("HOME");
    return path_join(prefix ? prefix : path_join(home ? home : "/", ".wine"), "drive_c");
}

const char *loader_host_path(const char *path) {
    if (OS_IS_WINDOWS || !path[0] || path[1] != ':')
        return path_normalize(path);
    const char *on_c = text_after_any_case(path, "c:");
    const char *found = on_c ? file_find_any_case(wine_drive_c(), on_c) : NULL;
    return found ? found : wine_to_host(path);
}

static struct search_path wine_search_path(void) {
    struct search_path path = {.for_windows = true, .system = places_all(wine_drive_c(), "windows/system32|windows")};
    struct strings entries = text_split(os_variable("WINEPATH"), ";");
    LIST_FOR_EACH(entry, entries)
        strings_add(&path.variable, loader_host_path(text_unquote(*entry)));
    return path;
}

struct search_path loader_search_path(bool for_windows) {
    if (for_windows && !OS_IS_WINDOWS)
        return wine_search_path();
    struct search_path path = {.for_windows = for_windows,
                               .variable = file_search_path(fix_search_variable(for_windows))};
    if (for_windows && os_variable("SystemRoot"))
        path.system = places_all(path_normalize(os_variable("SystemRoot")), "System32|SysWOW64|.");
    if (!OS_IS_WINDOWS) {
        path.cached = loader_parse_cache(os_read_file("/etc/ld.so.cache", 16 * MEBIBYTE));
        path.fallback = places_all("/", "lib/*-linux-gnu|usr/lib/*-linux-gnu|lib64|usr/lib64|lib|usr/lib");
    }
    return path;
}

const char *loader_file_in(bool for_windows, const char *folder, const char *name) {
    const char *path = path_join(folder, name);
    if (!file_exists(path) && for_windows && !OS_IS_WINDOWS)
        path = file_find_any_case(folder, name);
    return file_exists(path) ? path_normalize(path) : NULL;
}

struct strings loader_files_in(bool for_windows, struct strings folders, const char *name) {
    struct strings files = {0};
    LIST_FOR_EACH(folder, folders) {
        const char *file = loader_file_in(for_windows, *folder, name);
        if (file)
            strings_add(&files, file);
    }
    return files;
}

struct strings loader_copies(const struct search_path *path, const char *name) {
    struct strings files = loader_files_in(path->for_windows, path->system, name), copies = {0};
    strings_extend(&files, loader_files_in(path->for_windows, path->variable, name));
    LIST_FOR_EACH(file, path->cached)
        if (text_equal(path_name(*file), name) && file_exists(*file))
            strings_add(&files, *file);
    strings_extend(&files, loader_files_in(path->for_windows, path->fallback, name));
    LIST_FOR_EACH(file, files)
        if (!file_is_among(*file, copies))
            strings_add(&copies, *file);
    return copies;
}
