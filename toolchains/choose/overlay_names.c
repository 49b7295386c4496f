#include "toolchains/choose/overlay_names.h"

#include "support/base/path.h"
#include "support/base/text.h"

#include <string.h>

static struct strings parts_of(const char *name) {
    return text_split(name ? path_normalize(name) : "", "/");
}

static void add_reading(struct strings *readings, const char *folder, struct strings parts) {
    if (parts.count && !strings_contain(parts, ".."))
        strings_add(readings, path_join(folder, strings_join(parts, "/")));
}

static void add_below_include(struct strings *readings, struct strings parts) {
    for (size_t i = 0; i < parts.count; i++) {
        bool is_cupti = i && text_equal_any_case(parts.items[i - 1], "CUPTI");
        if (text_equal_any_case(parts.items[i], "include"))
            add_reading(readings, is_cupti ? "extras/CUPTI/include" : "include", strings_tail(parts, i + 1));
    }
}

/* What follows the last folder in which the names differ, so that x.h.orig counts as x.h. */
static struct strings common_end(struct strings parts, struct strings other) {
    size_t count = 1;
    while (count < parts.count && count < other.count &&
           text_equal(parts.items[parts.count - count - 1], other.items[other.count - count - 1]))
        count++;
    return other.count ? strings_tail(parts, parts.count - count) : other;
}

/* The likeliest first: below an include folder, `patch -p0`, `patch -p1`, and below the two copies. */
static struct strings readings_of(const char *name, const char *other) {
    struct strings parts = parts_of(name), readings = {0};
    if (!parts.count)
        return readings;
    add_below_include(&readings, parts);
    add_reading(&readings, "include", parts);
    size_t first = 0;
    while (first < parts.count && text_equal(parts.items[first], ".."))
        first++;
    if (first < parts.count && !text_after(name, "./"))
        add_reading(&readings, "include", strings_tail(parts, first + 1));
    add_reading(&readings, "include", common_end(parts, parts_of(other)));
    if (first && first + 1 == parts.count && other && !text_equal(name, other)) /* ../x.h.orig and ../x.h */
        add_reading(&readings, "include", strings_tail(parts, first));
    return readings;
}

static bool has_folder(const struct view *view, const char *name) {
    LIST_FOR_EACH(file, *view)
        if (path_inside(file->name, name))
            return true;
    return false;
}

/* A new file is meant for one place, which no header can confirm. */
static const char *new_place(const struct view *view, const struct patch_file *file, const char *root) {
    struct strings parts = parts_of(file->new_name), old = parts_of(file->old_name), readings = {0};
    if (!parts.count)
        return NULL;
    const char *rest = root ? text_after(path_normalize(file->new_name), root) : NULL;
    add_reading(&readings, "include", parts_of(rest));
    add_below_include(&readings, parts);
    if (!text_among(parts.items[0], "a b"))
        add_reading(&readings, "include", common_end(parts, old));
    if (!old.count && has_folder(view, path_join("include", parts.items[0])))
        add_reading(&readings, "include", parts);
    if (!text_after(file->new_name, "./") && !text_equal(parts.items[0], ".."))
        add_reading(&readings, "include", strings_tail(parts, 1));
    add_reading(&readings, "include", parts);
    return readings.count ? readings.items[0] : NULL;
}

/* An insertion at the start that has no context looks the same, so the header decides if it exists. */
static bool may_be_new(const struct patch_file *file) {
    bool only_adds = file->count == 1 && !file->items->old_start;
    for (size_t i = 0; only_adds && i < file->items->lines.count; i++)
        only_adds = *file->items->lines.items[i] == '+';
    return only_adds || (file->creates && !file->count);
}

struct view_file *overlay_find_header(const struct view *view, const struct patch_file *file, const char *root) {
    if (file->creates)
        return new_place(view, file, root) ? view_find(view, new_place(view, file, root)) : NULL;
    struct strings readings = readings_of(file->new_name, file->old_name);
    strings_extend(&readings, readings_of(file->old_name, file->new_name));
    LIST_FOR_EACH(reading, readings) {
        struct view_file *header = view_find(view, *reading);
        if (header)
            return header;
    }
    return NULL;
}

const char *overlay_root_of(const struct view *view, const struct patch *patch) {
    LIST_FOR_EACH(file, *patch) {
        const struct view_file *header =
            file->creates || !file->new_name ? NULL : overlay_find_header(view, file, NULL);
        const char *below = header ? text_after(header->name, "include/") : NULL;
        const char *name = below ? path_normalize(file->new_name) : NULL;
        if (below && text_ends_any_case(text_concat("/", name), text_concat("/", below)))
            return text_copy(name, strlen(name) - strlen(below));
    }
    return NULL;
}

/* A name that is a folder in the view, that lies below a file, or that Windows cannot hold is no place for a header. */
struct view_file *overlay_add_header(struct view *view, const struct patch_file *file, const char *root) {
    const char *name = may_be_new(file) ? new_place(view, file, root) : NULL;
    if (!name || strpbrk(name, ":*?\"<>|") || view_find(view, name) || has_folder(view, name))
        return NULL;
    LIST_FOR_EACH(other, *view)
        if (path_inside(name, other->name))
            return NULL;
    LIST_ADD(view, (struct view_file){.name = name, .text = "", .is_header = true});
    return &view->items[view->count - 1];
}
