#include "support/base/path.h"

#include "support/base/text.h"
#include "support/os/os.h"

#include <string.h>

bool path_is_separator(char c) {
    return c == '/' || (OS_IS_WINDOWS && c == '\\');
}

/* The length of "/", "C:/" or, for a network path, "//". */
static size_t root_size(const char *path) {
    if (OS_IS_WINDOWS && path[0] && path[1] == ':' && path_is_separator(path[2]))
        return 3;
    if (!path_is_separator(path[0]))
        return 0;
    return OS_IS_WINDOWS && path_is_separator(path[1]) ? 2 : 1;
}

bool path_is_absolute(const char *path) {
    return root_size(path) > 0;
}

const char *path_join(const char *directory, const char *name) {
    if (path_is_absolute(name) || !*directory)
        return name;
    return text_concat(path_is_separator(directory[strlen(directory) - 1]) ? directory : text_concat(directory, "/"),
                       name);
}

const char *path_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && !path_is_separator(name[-1]))
        name--;
    return name;
}

const char *path_parent(const char *path) {
    size_t size = (size_t)(path_name(path) - path), root = root_size(path);
    while (size > root && path_is_separator(path[size - 1]))
        size--;
    return size ? text_copy(path, size) : ".";
}

const char *path_suffix(const char *path) {
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot : "";
}

const char *path_with_suffix(const char *path, const char *suffix) {
    return text_concat(text_copy(path, strlen(path) - strlen(path_suffix(path))), suffix);
}

const char *path_normalize(const char *path) {
    size_t root = root_size(path), size = 0;
    char *result = arena_allocate(strlen(path) + 2);
    for (; size < root; size++)
        result[size] = path_is_separator(path[size]) ? '/' : path[size];
    size_t floor = root; /* ".." cannot remove what lies before this */
    for (const char *part = path + root, *end; *part; part = *end ? end + 1 : end) {
        end = part + strcspn(part, OS_IS_WINDOWS ? "/\\" : "/");
        size_t length = (size_t)(end - part);
        bool up = length == 2 && part[0] == '.' && part[1] == '.';
        if (!length || (length == 1 && *part == '.') || (up && root && size == root))
            continue;
        if (up && size > floor) {
            do
                size--;
            while (size > floor && result[size] != '/');
            continue;
        }
        if (size > root)
            result[size++] = '/';
        memcpy(result + size, part, length);
        size += length;
        if (up)
            floor = size;
    }
    result[size] = 0;
    return size ? result : ".";
}

const char *path_absolute(const char *path) {
    path = OS_IS_WINDOWS ? text_replace(path, "\"", "") : path;
    if (OS_IS_WINDOWS && root_size(path) == 1) /* rooted, on the current drive */
        return path_normalize(text_concat(text_copy(os_working_directory(), 2), path));
    return path_normalize(path_is_absolute(path) ? path : path_join(os_working_directory(), path));
}

const char *path_inside(const char *path, const char *directory) {
    const char *rest = OS_IS_WINDOWS ? text_after_any_case(path, directory) : text_after(path, directory);
    if (!rest || rest == path)
        return NULL;
    if (rest[-1] == '/')
        return *rest ? rest : NULL;
    return *rest == '/' ? rest + 1 : NULL;
}

bool path_is_inside_any(const char *path, struct strings directories) {
    LIST_FOR_EACH(directory, directories)
        if (path_inside(path, *directory))
            return true;
    return false;
}

const char *path_with_backslashes(const char *path) {
    return text_replace(path, "/", "\\");
}

const char *path_native(const char *path) {
    return OS_IS_WINDOWS ? path_with_backslashes(path) : path;
}
