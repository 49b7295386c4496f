#include "wrappers/backends/msvc/spelling.h"

#include "support/base/encoding.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/legacy.h"

#include <string.h>

/* How many bytes of `printed` may stand for a character beyond ASCII; 0 if none can. */
static size_t legacy_size(uint32_t character, const unsigned char *printed, enum code_page page) {
    bool is_latin = character < 0x250, is_narrow_kana = character >= 0xFF61 && character <= 0xFF9F;
    if (*printed >= 0x80)
        return page == CODE_PAGE_DOUBLE_BYTE && !is_narrow_kana && printed[1] ? 2 : 1;
    if (character > 0xFFFF && printed[0] == '?' && printed[1] == '?')
        return 2;
    /* What a code page lacks becomes "?", or the same letter without its accent. */
    return *printed == '?' || (is_latin && *printed && !strchr("/\\:.", *printed));
}

const char *msvc_spelling_after(const char *printed, const char *text, enum code_page page) {
    while (*text) {
        uint32_t character = encoding_next(&text);
        size_t size = 0;
        if (character >= 0x80 && page != CODE_PAGE_UTF8)
            size = legacy_size(character, (const unsigned char *)printed, page);
        if (!size && (!*printed || encoding_lower(encoding_next(&printed)) != encoding_lower(character)))
            return NULL;
        printed += size;
    }
    return printed;
}

/* The second byte of a character may be a backslash, so the path cannot be split before it is matched. */
static void add_matches(struct strings *files, const char *found, const char *rest, enum code_page page) {
    rest += strspn(rest, "/\\");
    if (!*rest) {
        if (os_stat(found).kind != OS_MISSING)
            strings_add_new(files, found);
        return;
    }
    size_t size = strcspn(rest, "/\\"), before = files->count;
    const char *name = text_copy(rest, size), *exact = path_join(found, name);
    if (os_stat(exact).kind != OS_MISSING)
        add_matches(files, exact, rest + size, page);
    struct strings entries = files->count > before ? (struct strings){0} : os_list(*found ? found : ".");
    LIST_FOR_EACH(entry, entries) {
        const char *next = msvc_spelling_after(rest, *entry, page);
        if (next && (!*next || strchr("/\\", *next)) && !text_equal(*entry, name))
            add_matches(files, path_join(found, *entry), next, page);
    }
}

/* The working directory is known, though Linux may have another whose name differs only in letter case. */
const char *msvc_spelling_on_disk(const char *path) {
    const char *top = path_is_absolute(path) ? text_copy(path, strcspn(path, "/") + 1) : "";
    const char *root = os_working_directory(), *rest = msvc_spelling_after(path, root, CODE_PAGE_UTF8);
    if (!rest || *rest != '/') {
        root = top;
        rest = path + strlen(root);
    }
    struct strings files = {0};
    add_matches(&files, root, rest, CODE_PAGE_UTF8);
    return files.count ? files.items[0] : NULL;
}

/* The drive and what stands for the working directory are ASCII, and mean nothing to this host. */
static size_t root_size(const char *printed) {
    size_t size = 0;
    for (size_t i = 0; printed[i] && !(printed[i] & 0x80) && printed[i] != '?'; i++)
        if (printed[i] == '/' || printed[i] == '\\')
            size = !size || printed[i - 1] == '~' || i == 1 ? i + 1 : size;
    return (printed[0] && printed[1] == ':') || strspn(printed, "/\\") ? size : 0;
}

struct strings msvc_spelling_files(const struct launcher *launcher, const char *printed) {
    struct strings readings = encoding_is_utf8(printed) ? STRINGS(printed) : os_legacy_readings(printed), files = {0};
    LIST_FOR_EACH(reading, readings) {
        const char *path = launcher_to_host(launcher, *reading);
        if (file_exists(path) || (path = msvc_spelling_on_disk(path)))
            return STRINGS(path);
    }
    size_t size = root_size(printed);
    const char *root = launcher_to_host(launcher, text_copy(printed, size));
    for (enum code_page page = CODE_PAGE_SINGLE_BYTE; page < CODE_PAGE_COUNT; page++)
        add_matches(&files, root, printed + size, page);
    return files;
}

const char *msvc_spelling_host_path(const struct launcher *launcher, const char *printed) {
    struct strings files = msvc_spelling_files(launcher, printed);
    return path_normalize(files.count ? files.items[0] : launcher_to_host(launcher, printed));
}
