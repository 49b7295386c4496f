/* What extraction refuses. */
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/extraction.h"

#include <stdlib.h>
#include <string.h>

static bool is_device_name(const char *part, size_t size) {
    static const char *const devices[] = {"con", "prn", "aux", "nul", "conin$", "conout$", "com", "lpt"};
    enum { FIRST_NUMBERED = 6 };
    for (size_t i = 0; i < COUNT_OF(devices); i++) {
        const char *rest = text_after_any_case(part, devices[i]);
        bool numbered = i >= FIRST_NUMBERED;
        if (!rest || (numbered && (*rest < '1' || *rest > '9')))
            continue;
        rest += numbered;
        rest += strspn(rest, " ");
        if (rest == part + size || *rest == '.')
            return true;
    }
    return false;
}

const char *extraction_name_danger(const char *name, bool on_windows) {
    if (on_windows && strchr(name, ':'))
        return "names a drive or a stream";
    if (on_windows && strpbrk(name, "*?\"<>|"))
        return "has a character that Windows forbids in a name";
    for (const char *part = name; *part; part += strspn(part, "/\\")) {
        size_t size = strcspn(part, "/\\");
        /* Windows drops the dots and spaces that end a name. */
        if (size >= 2 && text_after(part, "..") && (size == 2 || (on_windows && strspn(part, ". ") == size)))
            return "leads out of the directory";
        if (on_windows && is_device_name(part, size))
            return "names a device";
        part += size;
    }
    return NULL;
}

const char *extraction_link_danger(const char *name, const char *target) {
    if (!*target || strchr("/\\", *target))
        return "is a link that leads out of the directory";
    const char *danger = extraction_name_danger(path_normalize(text_format("./%s/../%s", name, target)), OS_IS_WINDOWS);
    return danger ? text_concat("is a link that ", danger) : NULL;
}

void extraction_fail_clash(const char *archive, const char *name, const char *other) {
    fail("%s and %s in %s differ, but would be one file here; extract them one at a time, to different directories",
         other, name, archive);
}

struct claim {
    const char *key;
    const struct zip_entry *entry;
};

static int by_key(const void *a, const void *b) {
    const struct claim *first = a, *second = b;
    int order = strcmp(first->key, second->key);
    return order ? order : (first->entry > second->entry) - (first->entry < second->entry);
}

static const char *danger_of(const struct zip_archive *archive, const struct zip_entry *entry, const char *name) {
    const char *danger = extraction_name_danger(name, OS_IS_WINDOWS);
    if (!danger && zip_is_link(entry))
        return extraction_link_danger(name, zip_link_target(archive, entry));
    if (!danger && entry->size && (zip_is_directory(entry) || text_equal(path_name(name), ".") || !*path_name(name)))
        return "has contents, but names a directory";
    return danger;
}

void extraction_check_zip(const struct zip_archive *archive, const char *const *names) {
    struct claim *claims = arena_allocate(archive->count * sizeof *claims);
    size_t count = 0;
    for (size_t i = 0; i < archive->count; i++) {
        const struct zip_entry *entry = &archive->items[i];
        const char *danger = names[i] ? danger_of(archive, entry, names[i]) : NULL;
        if (danger)
            fail("%s in %s %s, so nothing was extracted; name the entries that you want", names[i], archive->name,
                 danger);
        if (!names[i] || zip_is_directory(entry))
            continue;
        const char *key = path_normalize(names[i] + strspn(names[i], "/"));
        claims[count++] = (struct claim){OS_IS_WINDOWS ? text_lower(key) : key, entry};
    }
    qsort(claims, count, sizeof *claims, by_key);
    for (size_t i = 1; i < count; i++) {
        const struct zip_entry *entry = claims[i].entry, *other = claims[i - 1].entry;
        if (text_equal(claims[i].key, claims[i - 1].key) && (entry->crc != other->crc || entry->size != other->size))
            extraction_fail_clash(archive->name, entry->name, other->name);
    }
}
