#include "toolchains/choose/overlay.h"

#include "wrappers/base/path.h"
#include "wrappers/base/sha256.h"
#include "wrappers/base/text.h"
#include "wrappers/formats/patch.h"

#include <stdlib.h>
#include <string.h>

enum { NAME_LIMIT = 60 };

struct overlay_patch overlay_read(const char *path) {
    const char *text = file_read_text(path, "patch", PATCH_LIMIT);
    /* A CRLF header's patch that was then saved with CRLF has two CRs on some lines. */
    text = strchr(text, '\n') ? text_replace(text_replace(text, "\r\r\n", "\n"), "\r\n", "\n")
                              : text_replace(text, "\r", "\n");
    return (struct overlay_patch){path_native(path), path, text_ends(text, "\n") ? text : text_concat(text, "\n")};
}

struct overlay_patches overlay_stored(const char *directory) {
    struct overlay_patches patches = {0};
    const char *folder = path_join(directory, OVERLAY_PATCHES);
    struct strings names = directory_list(folder);
    LIST_FOR_EACH(name, names) {
        if (!text_ends_any_case(*name, ".patch") && !text_ends_any_case(*name, ".diff"))
            continue;
        struct overlay_patch patch = overlay_read(path_join(folder, *name));
        patch.name = *name;
        LIST_ADD(&patches, patch);
    }
    return patches;
}

/* The file becomes a Bazel label, and old Bazels take few characters in one. */
static const char *plain_stem(const char *path) {
    const char *stem = path_with_suffix(path_name(path), "");
    char *plain = text_format("%.*s", NAME_LIMIT, stem);
    for (char *c = plain; *c; c++)
        if (!strchr("abcdefghijklmnopqrstuvwxyz0123456789._-", text_lower_char(*c)))
            *c = '_';
    return plain;
}

struct overlay_patch overlay_store(const char *directory, struct overlay_patch patch) {
    struct overlay_patches stored = overlay_stored(directory);
    unsigned long last = stored.count ? strtoul(stored.items[stored.count - 1].name, NULL, 10) : 0;
    patch.name = text_format("%03lu-%s.patch", last + 1, plain_stem(patch.path));
    if (stored.count && strcmp(patch.name, stored.items[stored.count - 1].name) <= 0)
        fail(
            "the patches in %s apply in the order of their names, and a new one cannot follow %s; number them from 001",
            path_native(path_join(directory, OVERLAY_PATCHES)), stored.items[stored.count - 1].name);
    patch.path = path_join(path_join(directory, OVERLAY_PATCHES), patch.name);
    file_write_text(patch.path, patch.text);
    return patch;
}

const char *overlay_hash(struct overlay_patches patches) {
    struct buffer hashes = {0};
    LIST_FOR_EACH(patch, patches)
        buffer_add_text(&hashes, sha256_of(bytes_of_text(patch->text)));
    return sha256_of(buffer_bytes(&hashes));
}

/* What a name in a patch may stand for, the likeliest first: `patch -p1` in the include folder, then in any folder
 * above it, then `patch -p0`. */
static struct strings readings_of(const char *name) {
    struct strings parts = text_split(name ? path_normalize(name) : "", "/"), readings = {0};
    if (!parts.count || strings_contain(parts, ".."))
        return readings;
    for (size_t i = 0; i + 1 < parts.count; i++) {
        bool is_cupti = i && text_equal_any_case(parts.items[i - 1], "CUPTI");
        if (text_equal_any_case(parts.items[i], "include"))
            strings_add(&readings, path_join(is_cupti ? "extras/CUPTI/include" : "include",
                                             strings_join(strings_tail(parts, i + 1), "/")));
    }
    if (parts.count > 1 && !text_after(name, "./"))
        strings_add(&readings, path_join("include", strings_join(strings_tail(parts, 1), "/")));
    strings_add(&readings, path_join("include", strings_join(parts, "/")));
    return readings;
}

static struct view_file *find_header(const struct view *view, const struct patch_file *file) {
    struct strings readings = readings_of(file->new_name);
    strings_extend(&readings, readings_of(file->old_name));
    if (!file->old_name && readings.count)
        readings.count = 1; /* a new file is meant for one place */
    LIST_FOR_EACH(reading, readings) {
        struct view_file *header = view_find(view, *reading);
        if (header)
            return header;
    }
    return NULL;
}

/* A name that is a folder in the view, that lies below a file, or that Windows cannot hold is no place for a header. */
static struct view_file *add_header(struct view *view, const struct patch_file *file) {
    struct strings readings = readings_of(file->new_name);
    bool is_new = file->count == 1 && !file->items->old_start;
    LIST_FOR_EACH(line, file->items->lines)
        is_new &= **line == '+';
    if (!is_new || !readings.count || strpbrk(readings.items[0], ":*?\"<>|"))
        return NULL;
    LIST_FOR_EACH(other, *view)
        if (path_inside(other->name, readings.items[0]) || path_inside(readings.items[0], other->name))
            return NULL;
    LIST_ADD(view, (struct view_file){.name = readings.items[0], .text = "", .is_header = true});
    return &view->items[view->count - 1];
}

/* Where the toolkit has CUPTI's headers among its own, the view has each twice. */
static void set_text(struct view *view, struct view_file *header, const char *text) {
    LIST_FOR_EACH(file, *view)
        if (file == header || (header->source && text_equal(file->source, header->source)))
            file->text = text;
}

static const char *apply_file(struct view *view, const struct patch_file *file, struct overlay_outcome *outcome) {
    struct view_file *header = find_header(view, file);
    if (!header && !(header = add_header(view, file)))
        return text_format("%s is not among the headers of this toolkit and its cuDNN",
                           file->new_name ? file->new_name : file->old_name);
    if (!file->new_name)
        return text_format("it deletes %s, which nvcc would still find in the toolkit", header->name);
    struct patch_result result = patch_apply(file, view_header_text(header));
    if (!result.text)
        return text_format("its hunk at line %zu matches nothing in %s", result.failed->line, header->name);
    if (result.already_applied) {
        strings_add(&outcome->notes, text_format("%s already has these changes", header->name));
        return NULL;
    }
    if (result.fuzz)
        strings_add(&outcome->notes, text_format("%s matched only with fuzz %u", header->name, result.fuzz));
    set_text(view, header, result.text);
    strings_add_new(&outcome->changed, header->name);
    return NULL;
}

struct overlay_outcome overlay_apply(struct view *view, const struct overlay_patch *patch) {
    struct overlay_outcome outcome = {0};
    struct patch parsed = patch_parse(patch->text, patch->name);
    for (size_t i = 0; i < parsed.count && !outcome.failure; i++)
        outcome.failure = apply_file(view, &parsed.items[i], &outcome);
    return outcome;
}
