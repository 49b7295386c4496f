#include "commands/diff/report.h"

#include "support/base/file.h"
#include "support/base/text.h"

enum { MOST_SHOWN_FOR_A_FILE = 12 };

static const struct {
    const char *id, *label, *fix;
} causes[CAUSE_COUNT] = {
    [CAUSE_TIMESTAMP] = {"timestamp", "timestamp",
                         "compile and link with /Brepro, archive with `ar D`, and do without __DATE__ and __TIME__"},
    [CAUSE_PATH] = {"path", "embedded path",
                    "pass relative paths, and map the directory with -ffile-prefix-map, /pathmap or /pdbaltpath"},
    [CAUSE_TEMPORARY_NAME] =
        {"temporary-name", "temporary name",
         "give nvcc 12.9 or later --objdir-as-tempdir and --frandom-seed, and cl /pathmap; compile sources by "
         "relative paths, and in a step of their own"},
    [CAUSE_PDB_SIGNATURE] = {"pdb-signature", "PDB signature",
                             "lld derives it from the PDB, so compare the PDBs; Microsoft's link needs /Brepro"},
    [CAUSE_CHECKSUM] = {"checksum", "checksum", "have the linker derive it from the contents, as --build-id=sha1 does"},
    [CAUSE_METADATA] = {"metadata", "member's attributes", "archive with `ar D` or `vcwrap zip`, under one umask"},
    [CAUSE_ORDER] = {"order", "order", "sort the inputs"},
    [CAUSE_SECTION] = {"section", "section",
                       "fix any path or name above first, since a new length moves what follows it; then compare "
                       "the sources, flags and compilers (`vcwrap verify`)"},
    [CAUSE_MEMBER] = {"member", "archive member", "compare the inputs of the step that made the archive"},
    [CAUSE_LINE_ENDINGS] = {"line-endings", "line endings", "check out both trees with one core.autocrlf"},
    [CAUSE_TEXT] = {"text", "text", "compare the inputs of the step that wrote it"},
    [CAUSE_BYTES] = {"bytes", "bytes", "compare the inputs of the step that wrote it"},
    [CAUSE_LINK] = {"link", "broken link", "build what it leads to, or leave it out with --exclude"},
    [CAUSE_MISSING] = {"missing", "file on one side only", "build the same targets from a clean output directory"},
};

/* Values come from any bytes, and must not drive the terminal. */
static const char *printable(const char *text) {
    char *copy = text_concat(text ? text : "(none)", "");
    for (char *c = copy; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = ' ';
    return copy;
}

static void print_differences(const char *name, struct differences differences) {
    print("%s\n", printable(name));
    for (size_t i = 0; i < differences.count && i < MOST_SHOWN_FOR_A_FILE; i++) {
        const struct difference *difference = &differences.items[i];
        print("  %s%s%s\n    A: %s\n    B: %s\n", causes[difference->cause].label, *difference->place ? ": " : "",
              printable(difference->place), printable(difference->a), printable(difference->b));
    }
    if (differences.count > MOST_SHOWN_FOR_A_FILE)
        print("  and %zu more, which --json lists\n", differences.count - MOST_SHOWN_FOR_A_FILE);
}

static void write_difference(struct json_writer *writer, const char *name, const struct difference *difference) {
    json_open(writer, NULL, '{');
    json_string(writer, "file", name);
    json_string(writer, "cause", causes[difference->cause].id);
    json_string(writer, "place", difference->place);
    json_string(writer, "a", difference->a);
    json_string(writer, "b", difference->b);
    json_string(writer, "fix", causes[difference->cause].fix);
    json_close(writer, '}');
}

/* Takes the text from the writer, whose memory is about to be freed. */
static void hold(struct diff_report *report) {
    struct buffer *text = &report->writer.text;
    if (report->held.size + text->size < report->held.capacity) {
        buffer_add(&report->held, text->data, text->size);
    } else {
        print("%s%s", buffer_text(&report->held), buffer_text(text));
        report->held.size = 0;
    }
    *text = (struct buffer){0};
}

struct diff_report diff_report_start(bool json) {
    struct diff_report report = {.json = json, .held = {arena_allocate(MEBIBYTE), 0, MEBIBYTE}};
    json_open(&report.writer, NULL, '{');
    json_open(&report.writer, "differences", '[');
    hold(&report);
    return report;
}

void diff_report_file(struct diff_report *report, const char *name, struct differences differences) {
    report->compared++;
    report->different += differences.count > 0;
    LIST_FOR_EACH(difference, differences) {
        report->seen[difference->cause] = true;
        if (report->json)
            write_difference(&report->writer, name, difference);
    }
    if (report->json)
        hold(report);
    else if (differences.count)
        print_differences(name, differences);
}

void diff_report_finish(struct diff_report *report) {
    if (report->json) {
        json_close(&report->writer, ']');
        json_boolean(&report->writer, "identical", !report->different);
        json_number(&report->writer, "compared", (long long)report->compared);
        json_number(&report->writer, "different", (long long)report->different);
        json_number(&report->writer, "skipped", (long long)report->skipped);
        json_close(&report->writer, '}');
        hold(report);
        print("%s", buffer_text(&report->held));
        return;
    }
    const char *files = text_format("%zu file%s%s", report->compared, report->compared == 1 ? "" : "s",
                                    report->skipped ? text_format(" (%zu more left out)", report->skipped) : "");
    if (!report->different)
        print("Identical: %s.\n", files);
    else
        print("\nDifferent: %zu of %s.\n", report->different, files);
    for (size_t cause = 0; cause < CAUSE_COUNT; cause++)
        if (report->seen[cause])
            print("  %s: %s\n", causes[cause].label, causes[cause].fix);
}
