#include "wrappers/record/ledger.h"

#include "support/base/sha256.h"
#include "support/base/text.h"
#include "support/os/os.h"

#include <inttypes.h>
#include <string.h>

#define HEADING "# Written by `vcwrap init`. Format 1: ROLE HASH SIZE MODIFIED CHANGED ORIGIN PATH\n"

/* The columns before the path have fixed widths, each with its space. */
enum {
    DIGEST_AT = 2,
    DIGEST_SIZE = 64,
    NUMBERS_AT = DIGEST_AT + DIGEST_SIZE + 1,
    NUMBER_WIDTH = 17,
    PATH_AT = NUMBERS_AT + 4 * NUMBER_WIDTH,
    SPARE_BYTES = 512,
};

/* Orders paths without regard to letter case, since Microsoft's tools name a file as the source spelled it. */
static int compare_paths(struct bytes a, struct bytes b) {
    for (size_t i = 0; i < a.size && i < b.size; i++) {
        int order = a.data[i] == b.data[i]
                        ? 0
                        : (unsigned char)text_lower_char(a.data[i]) - (unsigned char)text_lower_char(b.data[i]);
        if (order)
            return order;
    }
    return (a.size > b.size) - (a.size < b.size);
}

static int compare_entries(const void *first, const void *second) {
    const struct ledger_entry *a = first, *b = second;
    int order = a->role == b->role ? compare_paths(bytes_of_text(a->path), bytes_of_text(b->path))
                                   : (int)a->role - (int)b->role;
    return order ? order : strcmp(a->path, b->path);
}

struct bytes ledger_format(struct ledger_entries entries) {
    LIST_SORT(entries, compare_entries);
    struct buffer text = {0};
    buffer_add_text(&text, HEADING);
    LIST_FOR_EACH(entry, entries)
        if (!strchr(entry->path, '\n') && (entry == entries.items || compare_entries(entry - 1, entry)))
            buffer_format(&text, "%c %-64s %016" PRIx64 " %016" PRIx64 " %016" PRIx64 " %016" PRIx64 " %s\n",
                          (char)entry->role, entry->digest ? entry->digest : "-", entry->stamp.size,
                          entry->stamp.modified, entry->stamp.changed, entry->origin, entry->path);
    return buffer_bytes(&text);
}

struct bytes ledger_lines(struct bytes file) {
    size_t size = strlen(HEADING);
    bool is_ledger = file.data && file.size >= size && memcmp(file.data, HEADING, size) == 0;
    return is_ledger ? (struct bytes){file.data + size, file.size - size} : (struct bytes){0};
}

struct bytes ledger_read_tools(const char *path, const struct ini *tools) {
    size_t size = sizeof HEADING + SPARE_BYTES;
    LIST_FOR_EACH(tool, *tools)
        size += PATH_AT + strlen(tool->value) + 1;
    return ledger_lines(os_read_file(path, size));
}

/* Where the next line starts, after the one that holds `offset`. */
static size_t next_line(struct bytes ledger, size_t offset) {
    const char *end = memchr(ledger.data + offset, '\n', ledger.size - offset);
    return end ? (size_t)(end - ledger.data) + 1 : ledger.size;
}

/* `data` is NULL for a line that is too short to be one. */
static struct bytes path_at(struct bytes ledger, size_t line) {
    size_t size = next_line(ledger, line) - line;
    return size > PATH_AT ? (struct bytes){ledger.data + line + PATH_AT, size - PATH_AT - 1} : (struct bytes){0};
}

static bool is_before(struct bytes ledger, size_t line, enum ledger_role role, struct bytes path) {
    char letter = ledger.data[line];
    return letter == (char)role ? compare_paths(path_at(ledger, line), path) < 0 : letter < (char)role;
}

/* The first line that is not before the path. */
static size_t seek(struct bytes ledger, enum ledger_role role, struct bytes path) {
    size_t low = 0, high = ledger.size;
    while (low < high) {
        size_t line = low + (high - low) / 2;
        while (line > low && ledger.data[line - 1] != '\n')
            line--;
        if (is_before(ledger, line, role, path))
            low = next_line(ledger, line);
        else
            high = line;
    }
    return low;
}

static uint64_t hexadecimal(const char *digits) {
    uint64_t number = 0;
    for (int i = 0; i < NUMBER_WIDTH - 1; i++)
        number = number << 4 | (uint64_t)((digits[i] & 15) + (digits[i] > '9' ? 9 : 0));
    return number;
}

static struct ledger_entry entry_at(struct bytes ledger, size_t line, struct bytes path) {
    const char *text = ledger.data + line;
    uint64_t numbers[4];
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        numbers[i] = hexadecimal(text + NUMBERS_AT + i * NUMBER_WIDTH);
    return (struct ledger_entry){.role = (enum ledger_role)text[0],
                                 .path = text_copy(path.data, path.size),
                                 .stamp = {numbers[0], numbers[1], numbers[2]},
                                 .digest = text[DIGEST_AT] == '-' ? NULL : text_copy(text + DIGEST_AT, DIGEST_SIZE),
                                 .origin = numbers[3]};
}

/* The entries whose paths are `start`, or with `is_prefix` begin with it. */
static struct ledger_entries collect(struct bytes ledger, enum ledger_role role, const char *start, bool is_prefix) {
    struct ledger_entries entries = {0};
    struct bytes wanted = bytes_of_text(start);
    for (size_t line = seek(ledger, role, wanted); line < ledger.size; line = next_line(ledger, line)) {
        struct bytes path = path_at(ledger, line), compared = is_prefix ? bytes_slice(path, 0, wanted.size) : path;
        if (ledger.data[line] != (char)role || !path.data || !compared.data || compare_paths(compared, wanted))
            break;
        LIST_ADD(&entries, entry_at(ledger, line, path));
    }
    return entries;
}

struct ledger_entry ledger_find(struct bytes ledger, enum ledger_role role, const char *path) {
    struct ledger_entries entries = collect(ledger, role, path, false);
    LIST_FOR_EACH(entry, entries)
        if (text_equal(entry->path, path))
            return *entry;
    return entries.count ? entries.items[0] : (struct ledger_entry){.role = role};
}

struct ledger_entries ledger_below(struct bytes ledger, enum ledger_role role, const char *folder) {
    return collect(ledger, role, folder ? text_concat(folder, "/") : "", true);
}

bool ledger_stamps_equal(struct os_stamp a, struct os_stamp b) {
    return a.changed && a.size == b.size && a.modified == b.modified && a.changed == b.changed;
}

uint64_t ledger_origin(const char *path) {
    struct os_stamp stamp = os_stamp(path);
    return hexadecimal(
        sha256_of(bytes_of_text(text_format("%" PRIu64 " %" PRIu64 " %s", stamp.size, stamp.modified, path))));
}
