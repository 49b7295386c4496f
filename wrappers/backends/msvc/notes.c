#include "wrappers/backends/msvc/notes.h"

#include "support/base/encoding.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/json_reader.h"
#include "wrappers/backends/msvc/flags.h"
#include "wrappers/backends/msvc/reports.h"
#include "wrappers/backends/msvc/spelling.h"

#include <string.h>

enum { FIRST_WITH_REPORT = 1927, REPORT_LIMIT = 64 * MEBIBYTE };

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

struct msvc_notes *msvc_notes_request(const struct launcher *launcher, const struct invocation *invocation,
                                      struct plan *plan, struct strings *flags) {
    struct msvc_notes *notes = arena_allocate(sizeof *notes);
    notes->includes = includes_new(launcher->toolchain, invocation);
    notes->stream = invocation->mode == MODE_PREPROCESS || msvc_reports_use_stdout(invocation) ? OS_STDERR : OS_STDOUT;
    notes->reports = msvc_reports_of(invocation, "sourceDependencies");
    if (!text_equal(msvc_flags_given(invocation, "showIncludes"), ""))
        strings_add(flags, "/showIncludes");
    bool has_report = msvc_flags_given(invocation, "sourceDependencies") || msvc_flags_given(invocation, "scanDep");
    if (has_report || launcher->toolchain->lock.msc_ver < FIRST_WITH_REPORT)
        return notes;
    const char *directory = plan_temporary(plan);
    STRINGS_ADD(flags, "/sourceDependencies", path_native(launcher_to_tool(launcher, directory)));
    LIST_FOR_EACH(input, invocation->inputs)
        strings_add(&notes->reports, path_join(directory, text_concat(path_name(*input), ".json")));
    return notes;
}

static const char *without_margins(const char *text) {
    text += strspn(text, " ");
    return text_copy(text, strcspn(text, "\r\n"));
}

const char *msvc_note_path(const char *line) {
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        for (enum code_page page = 0; page < CODE_PAGE_COUNT; page++) {
            const char *rest = msvc_spelling_after(line, prefixes[i], page);
            if (rest && *rest == ':')
                rest++;
            if (rest && *rest == ' ')
                return without_margins(rest);
        }
    }
    return NULL;
}

bool msvc_notes_take(struct msvc_notes *notes, enum os_stream stream, const char *line) {
    const char *printed = msvc_note_path(line);
    if (!printed)
        return false;
    notes->stream = stream;
    if (string_set_add(&notes->seen, printed))
        strings_add(&notes->printed, printed);
    return true;
}

/* Returns whether there was a report. */
static bool read_reports(const struct msvc_notes *notes, struct strings *paths) {
    bool found = false;
    LIST_FOR_EACH(file, notes->reports) {
        const struct json *report = json_parse(file_try_text(*file, REPORT_LIMIT));
        const struct json *includes = json_member(json_member(report, "Data"), "Includes");
        found |= includes != NULL;
        strings_extend(paths, json_texts(includes));
    }
    return found;
}

static _Noreturn void fail_to_find(const char *printed) {
    fail("cannot tell which header cl means by \"%s\", so edits to it would be missed; keep the paths of headers in "
         "ASCII",
         printed);
}

static const char *key_of(const char *path) {
    return encoding_fold(path_absolute(path));
}

/* A note may name a file that only looks like the one read, so the report decides. The notes still give the spelling.
 */
static void add_reported(const struct msvc_notes *notes, const struct launcher *launcher, struct strings reported) {
    struct string_set read = {0}, added = {0};
    LIST_FOR_EACH(path, reported) {
        *path = launcher_to_host(launcher, *path);
        string_set_add(&read, key_of(*path));
    }
    LIST_FOR_EACH(printed, notes->printed) {
        struct strings files = msvc_spelling_files(launcher, *printed);
        LIST_FOR_EACH(file, files)
            if (string_set_has(&read, key_of(*file))) {
                string_set_add(&added, key_of(*file));
                includes_add(notes->includes, *file);
            }
    }
    LIST_FOR_EACH(path, reported) {
        if (string_set_has(&added, key_of(*path)))
            continue;
        const char *file = msvc_spelling_on_disk(*path);
        if (!file)
            fail_to_find(*path);
        includes_add(notes->includes, file);
    }
}

static void add_noted(const struct msvc_notes *notes, const struct launcher *launcher) {
    LIST_FOR_EACH(printed, notes->printed) {
        struct strings files = msvc_spelling_files(launcher, *printed);
        if (!files.count)
            fail_to_find(*printed);
        LIST_FOR_EACH(file, files)
            includes_add(notes->includes, *file);
    }
}

void msvc_notes_deliver(const struct msvc_notes *notes, const struct launcher *launcher) {
    struct strings reported = {0};
    bool has_report = read_reports(notes, &reported);
    bool are_notes_exact = notes->printed.count && encoding_is_ascii(strings_join(reported, ""));
    if (has_report && !are_notes_exact)
        add_reported(notes, launcher, reported);
    else
        add_noted(notes, launcher);
    includes_deliver_on(notes->includes, notes->stream);
}
