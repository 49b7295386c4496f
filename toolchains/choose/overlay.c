#include "toolchains/choose/overlay.h"

#include "support/base/path.h"
#include "support/base/sha256.h"
#include "support/base/text.h"
#include "toolchains/choose/overlay_names.h"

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

/* Where the toolkit has CUPTI's headers among its own, the view has each twice. */
static void set_text(struct view *view, struct view_file *header, const char *text) {
    LIST_FOR_EACH(file, *view)
        if (file == header || (header->source && text_equal(file->source, header->source)))
            file->text = text;
}

static const char *apply_file(struct view *view, const struct patch_file *file, const char *root,
                              struct overlay_outcome *outcome) {
    struct view_file *header = overlay_find_header(view, file, root);
    const char *name = file->new_name ? file->new_name : file->old_name;
    bool is_new = !header;
    if (file->deletes)
        return text_format("it deletes %s, which nvcc would still find in the toolkit", header ? header->name : name);
    if (is_new && !(header = overlay_add_header(view, file, root)))
        return text_format("%s is not among the headers of this toolkit and its cuDNN", name);
    struct patch_result result = patch_apply(file, view_header_text(header));
    if (!result.text && file->creates)
        return text_format("it adds %s, which exists", header->name);
    if (!result.text)
        return text_format("its hunk at line %zu matches nothing in %s", result.failed->line, header->name);
    if (!is_new && result.already_applied) {
        strings_add(&outcome->notes, text_format("%s already has these changes", header->name));
        return NULL;
    }
    if (result.fuzz)
        strings_add(&outcome->notes, text_format("%s matched only with fuzz %u", header->name, result.fuzz));
    if (!*result.text)
        strings_add(&outcome->notes, text_format("%s is now an empty file", header->name));
    set_text(view, header, result.text);
    strings_add_new(&outcome->changed, header->name);
    return NULL;
}

struct overlay_outcome overlay_apply(struct view *view, const struct overlay_patch *patch) {
    struct patch parsed = patch_parse(patch->text, patch->name);
    struct overlay_outcome outcome = {.omission = parsed.omission};
    const char *root = overlay_root_of(view, &parsed);
    for (size_t i = 0; i < parsed.count && !outcome.failure; i++)
        outcome.failure = apply_file(view, &parsed.items[i], root, &outcome);
    return outcome;
}
