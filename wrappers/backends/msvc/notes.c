#include "wrappers/backends/msvc/notes.h"

#include "wrappers/base/encoding.h"
#include "wrappers/base/file.h"
#include "wrappers/base/path.h"
#include "wrappers/base/text.h"
#include "wrappers/os/legacy.h"
#include "wrappers/os/os.h"
#include "wrappers/run/wine/wine.h"

#include <string.h>

static const char *const prefixes[] = {
    "Note: including file:",
    "Poznámka: Včetně souboru:",
    "Hinweis: Einlesen der Datei:",
    "Nota: inclusión del archivo:",
    "Remarque\u00A0: inclusion du fichier\u00A0:",
    "Nota: file incluso", /* the Italian one has no closing colon */
    "Uwaga: w tym pliku:",
    "Observação: incluindo arquivo:",
    "Not: eklenen dosya:",
    "Примечание: включение файла:",
    "メモ: インクルード ファイル:",
    "참고: 포함 파일:",
    "注意: 包含文件:",
    "注意: 包含檔案:",
};

/* The code page of cl's output depends on its console, which is not always ours. Text is therefore matched by its
 * shape: ASCII stays itself in every code page, and any other character takes one or two bytes. */
enum code_page { CODE_PAGE_UTF8, CODE_PAGE_SINGLE_BYTE, CODE_PAGE_DOUBLE_BYTE, CODE_PAGE_COUNT };

/* How many bytes of `printed` may stand for a character beyond ASCII; 0 if none can. */
static size_t legacy_size(uint32_t character, const unsigned char *printed, enum code_page page) {
    bool is_latin = character < 0x250, is_narrow_kana = character >= 0xFF61 && character <= 0xFF9F;
    if (*printed >= 0x80)
        return page == CODE_PAGE_DOUBLE_BYTE && !is_narrow_kana && printed[1] ? 2 : 1;
    /* What a code page lacks becomes "?", or the same letter without its accent. */
    return *printed == '?' || (is_latin && *printed && !strchr("/\\:.", *printed));
}

/* What follows `text` in `printed`, or NULL. Ignores the case of ASCII letters. */
static const char *after_printed(const char *printed, const char *text, enum code_page page) {
    if (page == CODE_PAGE_UTF8)
        return text_after_any_case(printed, text);
    while (*text) {
        uint32_t character = encoding_next(&text);
        size_t size = character < 0x80 ? text_lower_char(*printed) == text_lower_char((char)character)
                                       : legacy_size(character, (const unsigned char *)printed, page);
        if (!size)
            return NULL;
        printed += size;
    }
    return printed;
}

static const char *without_margins(const char *text) {
    text += strspn(text, " ");
    return text_copy(text, strcspn(text, "\r\n"));
}

const char *msvc_note_path(const char *line) {
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        for (enum code_page page = 0; page < CODE_PAGE_COUNT; page++) {
            const char *rest = after_printed(line, prefixes[i], page);
            if (rest && *rest == ':')
                rest++;
            if (rest && *rest == ' ')
                return without_margins(rest);
        }
    }
    return NULL;
}

static bool has_drive(const char *path) {
    return path[0] && path[1] == ':';
}

/* The second byte of a character may be a backslash, so the path cannot be split before it is matched. */
static void add_matches(struct strings *files, const char *found, const char *rest, enum code_page page) {
    rest += strspn(rest, "/\\");
    if (!*rest) {
        if (file_exists(found))
            strings_add_new(files, found);
        return;
    }
    size_t size = strcspn(rest, "/\\");
    const char *name = text_copy(rest, size);
    const char *exact = encoding_is_utf8(name) ? file_find_any_case(found, name) : NULL;
    if (exact) {
        add_matches(files, exact, rest + size, page);
        return;
    }
    struct strings entries = os_list(found);
    LIST_FOR_EACH(entry, entries) {
        const char *next = after_printed(rest, *entry, page);
        if (next && (!*next || strchr("/\\", *next)))
            add_matches(files, path_join(found, *entry), next, page);
    }
}

struct strings msvc_note_files(const char *printed) {
    if (encoding_is_utf8(printed) && file_exists(wine_to_host(printed)))
        return STRINGS(wine_to_host(printed));
    struct strings readings = os_legacy_readings(printed), files = {0};
    LIST_FOR_EACH(reading, readings)
        if (file_exists(*reading))
            return STRINGS(*reading);
    size_t root_size = has_drive(printed) ? 2 + strspn(printed + 2, "/\\") : strspn(printed, "/\\");
    const char *root = root_size ? wine_to_host(text_copy(printed, root_size)) : ".";
    for (enum code_page page = CODE_PAGE_SINGLE_BYTE; page < CODE_PAGE_COUNT; page++)
        add_matches(&files, root, printed + root_size, page);
    return files;
}

bool msvc_note_is_likely(const char *line) {
    const char *colon = strstr(line, ": ");
    /* A diagnostic starts with its place, a.c(3), or with its tool and code. */
    if (!colon || *line == ' ' || strcspn(line, "(0123456789") < (size_t)(colon - line))
        return false;
    for (const char *space = colon + 1; space; space = strchr(space + 1, ' ')) {
        const char *path = without_margins(space);
        if (strpbrk(path, "/\\") && msvc_note_files(path).count)
            return true;
    }
    return false;
}
