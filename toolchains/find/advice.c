#include "toolchains/find/advice.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/quoting.h"
#include "support/base/text.h"
#include "support/formats/json_writer.h"
#include "support/os/os.h"
#include "wrappers/wine/wine.h"

#include <string.h>

const char *fix_command(struct strings words) {
    if (!OS_IS_WINDOWS)
        return quoting_display(words);
    struct strings quoted = {0};
    LIST_FOR_EACH(word, words) {
        const char *text = quoting_quote(QUOTING_COMMAND_LINE, *word);
        /* cmd.exe would read numpy<2 as a redirection. */
        strings_add(&quoted, text[0] != '"' && strpbrk(text, "<>&|^") ? text_format("\"%s\"", text) : text);
    }
    return strings_join(quoted, " ");
}

const char *fix_variable(const char *name, const char *value) {
    if (OS_IS_WINDOWS)
        return text_format("set \"%s=%s\"", name, value ? value : "");
    return value ? text_format("export %s=%s", name, quoting_quote(QUOTING_SHELL, value)) : text_concat("unset ", name);
}

const char *fix_search_variable(bool for_windows) {
    return !for_windows ? "LD_LIBRARY_PATH" : OS_IS_WINDOWS ? "PATH" : "WINEPATH";
}

static const char *windows_path(const char *path) {
    return OS_IS_WINDOWS ? path_native(path) : wine_to_windows(path);
}

const char *fix_search_path(bool for_windows, struct strings folders) {
    struct strings spelled = {0};
    LIST_FOR_EACH(folder, folders)
        strings_add(&spelled, for_windows ? windows_path(*folder) : *folder);
    const char *name = fix_search_variable(for_windows), *separator = for_windows ? ";" : ":";
    const char *list = strings_join(spelled, separator);
    if (OS_IS_WINDOWS && for_windows)
        return fix_variable(name, text_concat(list, ";%PATH%"));
    /* A trailing separator would add the working directory. */
    return text_format("export %s=%s\"${%s:+%s$%s}\"", name, quoting_quote(QUOTING_SHELL, list), name, separator, name);
}

const char *fix_search_path_without(bool for_windows, const char *folder) {
    const char *name = fix_search_variable(for_windows);
    struct strings entries = file_search_path(name), kept = {0};
    LIST_FOR_EACH(entry, entries)
        if (!os_same_file(*entry, folder))
            strings_add(&kept, *entry);
    if (kept.count == entries.count)
        return text_format("take %s out of /etc/ld.so.conf.d, then run ldconfig as root", folder);
    return fix_variable(name, kept.count ? strings_join(kept, OS_PATH_SEPARATOR) : NULL);
}

const char *fix_add_dll_directory(const char *folder) {
    const char *path = windows_path(folder);
    bool can_be_raw = !strpbrk(path, "\"\n") && !text_ends(path, "\\");
    return text_format("os.add_dll_directory(%s)", can_be_raw ? text_format("r\"%s\"", path) : json_quote(path));
}
