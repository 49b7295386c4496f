/* A virtual file system for clang that holds the system headers, and ignores letter case as Windows does. */
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/json_writer.h"
#include "toolchains/write/files.h"
#include "toolchains/write/template.h"
#include "wrappers/backends/llvm/llvm.h"

enum { DEPTH_LIMIT = 8 };

/* Every compile reads the file, so it is written without white space. */
static void add_directory(struct buffer *json, const char *base, const char *name, const char *path, int depth) {
    buffer_format(json, "{\"type\":\"directory\",\"name\":%s,\"contents\":[", json_quote(name));
    struct string_set seen = {0};
    struct strings entries = directory_list(path);
    const char *separator = "";
    LIST_FOR_EACH(entry, entries) {
        const char *child = path_join(path, *entry);
        bool folder = directory_exists(child);
        /* xwin and msvc-wine add links in other letter cases; one spelling keeps #pragma once sound. */
        if ((folder && depth == DEPTH_LIMIT) || text_ends(*entry, ".idl") || !string_set_add(&seen, text_lower(*entry)))
            continue;
        buffer_add_text(json, separator);
        separator = ",";
        if (folder)
            add_directory(json, base, *entry, child, depth + 1);
        else
            buffer_format(json, "{\"type\":\"file\",\"name\":%s,\"external-contents\":%s}", json_quote(*entry),
                          json_quote(base ? path_inside(child, base) : child));
    }
    buffer_add_text(json, "]}");
}

/* Headers inside the wrapper directory travel with it, so the file then names them from there. NULL otherwise. */
static const char *base_of(const struct toolchain *toolchain) {
    LIST_FOR_EACH(directory, toolchain->local.include)
        if (!path_inside(*directory, toolchain->directory))
            return NULL;
    return text_compare_versions(toolchain->lock.clang, "16") >= 0 ? toolchain->directory : NULL;
}

void write_llvm_headers(struct survey *survey) {
    if (survey->toolchain.settings.backend->abi == ABI_MINGW)
        files_write(survey, FIXED_HEADERS "/mutex", template_fill("mingw/mutex", (struct strings){0}));
    if (OS_IS_WINDOWS || !survey->toolchain.lock.clang)
        return;
    struct buffer json = {0};
    struct strings directories = survey->toolchain.local.include;
    const char *base = base_of(&survey->toolchain);
    buffer_format(&json, "{\"version\":0,\"case-sensitive\":\"false\",%s\"roots\":[",
                  base ? "\"overlay-relative\":\"true\",\"root-relative\":\"overlay-dir\"," : "");
    for (size_t i = 0; i < directories.count; i++) {
        const char *path = directories.items[i];
        buffer_add_text(&json, i ? "," : "");
        add_directory(&json, base, base ? path_inside(path, base) : path, path, 0);
    }
    buffer_add_text(&json, "]}\n");
    files_write(survey, LLVM_CASE_FILE, buffer_text(&json));
}
