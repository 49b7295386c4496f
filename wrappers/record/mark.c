#include "wrappers/record/mark.h"

#include "support/base/file.h"
#include "support/os/os.h"

#include <string.h>

#define MARK "\nvcwrap toolchain "

enum { ID_SIZE = 32, MARK_SIZE = sizeof MARK - 1 + ID_SIZE };

static struct bytes unmarked(struct bytes file) {
    bool is_marked = file.size > MARK_SIZE && memcmp(file.data + file.size - MARK_SIZE, MARK, strlen(MARK)) == 0;
    return (struct bytes){file.data, file.size - (is_marked ? MARK_SIZE : 0)};
}

struct bytes mark_program(const char *id) {
    struct bytes own = file_map(os_executable());
    struct buffer marked = {0};
    buffer_add(&marked, own.data, unmarked(own).size);
    buffer_format(&marked, MARK "%s", id);
    os_unmap(own);
    return buffer_bytes(&marked);
}

bool mark_is_this_program(const char *path) {
    struct bytes file = os_map(path), own = os_map(os_executable());
    size_t size = unmarked(own).size;
    bool is_same = file.data && own.data && unmarked(file).size == size && memcmp(file.data, own.data, size) == 0;
    os_unmap(file);
    os_unmap(own);
    return is_same;
}
