#include "commands/commands.h"
#include "commands/diff/compare.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/json_writer.h"
#include "support/os/os.h"

#include <string.h>

/* A report allocates nothing that it keeps, except when it starts. */
struct diff_report {
    bool json;
    struct json_writer writer;
    struct buffer held; /* JSON waits here while it fits, so that a failure seldom leaves half of it */
    size_t compared, different, skipped;
    bool seen[CAUSE_COUNT];
};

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

static void print_differences(const char *name, struct differences differences) {
    print("%s\n", text_printable(name));
    for (size_t i = 0; i < differences.count && i < MOST_SHOWN_FOR_A_FILE; i++) {
        const struct difference *difference = &differences.items[i];
        print("  %s%s%s\n    A: %s\n    B: %s\n", causes[difference->cause].label, *difference->place ? ": " : "",
              text_printable(difference->place), text_printable(difference->a ? difference->a : "(none)"),
              text_printable(difference->b ? difference->b : "(none)"));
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

static struct diff_report diff_report_start(bool json) {
    struct diff_report report = {.json = json, .held = {arena_allocate(MEBIBYTE), 0, MEBIBYTE}};
    json_open(&report.writer, NULL, '{');
    json_open(&report.writer, "differences", '[');
    hold(&report);
    return report;
}

static void diff_report_file(struct diff_report *report, const char *name, struct differences differences) {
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

static void diff_report_finish(struct diff_report *report) {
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

/* They name the absolute paths of files by design, or are links to the other outputs. */
static const char *const runfiles[] = {"*.runfiles/*", "*.runfiles_manifest"};

struct walk {
    struct diff_report report;
    struct strings excluded;
};

/* What one tree has under a name. */
struct side {
    const char *path;
    struct os_status status;
    const char *broken_link; /* its target */
    const char *failure;     /* why it cannot be read */
    struct strings names;
    const struct side *parent;
};

static struct side look_at(const char *path, const struct side *parent) {
    struct side side = {.path = path, .status = os_stat(path), .parent = parent};
    enum os_kind kind = side.status.kind;
    for (const struct side *above = parent; above && kind == OS_DIRECTORY; above = above->parent)
        if (os_same_file(above->path, path))
            return (struct side){0}; /* a link back to a folder that is being compared anyway */
    bool missing = kind == OS_MISSING && os_error_is_missing();
    if (kind == OS_MISSING || (kind == OS_DIRECTORY && !os_try_list(path, &side.names)))
        side.failure = os_error();
    if (kind == OS_OTHER)
        side.failure = "it is neither a file nor a directory";
    if (missing && parent && (side.broken_link = os_read_link(path)))
        side.failure = NULL;
    return side;
}

static void require_readable(const struct side *side, const char *failure) {
    if (failure)
        fail("cannot read %s: %s%s", path_native(side->path), failure,
             side->parent ? "; make it readable, or leave it out with --exclude" : "");
}

static struct bytes map(const struct side *side) {
    struct bytes bytes = side->status.kind == OS_FILE ? os_map(side->path) : (struct bytes){"", 0};
    require_readable(side, bytes.data ? NULL : os_error());
    return bytes;
}

/* NULL unless it is a file or a broken link. */
static const char *describe(const struct side *side) {
    if (side->broken_link)
        return text_concat(*side->broken_link ? "a broken link to " : "a broken link", side->broken_link);
    return side->status.kind == OS_FILE ? text_format("%llu bytes", (unsigned long long)side->status.size) : NULL;
}

static void compare_leaves(struct walk *walk, const char *name, const struct side *a, const struct side *b) {
    struct bytes first = map(a), second = map(b);
    struct difference plain = {a->broken_link || b->broken_link ? CAUSE_LINK : CAUSE_MISSING, "", describe(a),
                               describe(b)};
    struct differences differences = {0};
    if (a->status.kind == OS_FILE && b->status.kind == OS_FILE)
        differences = compare_mapped_files(first, second);
    else if (!text_equal(plain.a, plain.b))
        LIST_ADD(&differences, plain);
    diff_report_file(&walk->report, name, differences);
    os_unmap(first);
    os_unmap(second);
}

static bool is_excluded(const char *name, struct strings patterns) {
    LIST_FOR_EACH(pattern, patterns)
        if (text_matches(name, *pattern) || text_matches(path_name(name), *pattern) ||
            path_inside(name, path_normalize(*pattern)))
            return true;
    return false;
}

static void compare_sides(struct walk *walk, const char *name, const struct side *a, const struct side *b) {
    bool excluded = a->parent && is_excluded(name, walk->excluded);
    if (!excluded && !(a->parent && is_excluded(text_concat(name, "/"), walk->excluded))) {
        require_readable(a, a->failure);
        require_readable(b, b->failure);
    }
    if ((describe(a) || describe(b)) && excluded)
        walk->report.skipped++;
    else if (describe(a) || describe(b))
        compare_leaves(walk, name, a, b);
    for (size_t i = 0, j = 0; i < a->names.count || j < b->names.count;) {
        int order = i == a->names.count ? 1 : j == b->names.count ? -1 : strcmp(a->names.items[i], b->names.items[j]);
        const char *entry = order <= 0 ? a->names.items[i] : b->names.items[j];
        struct arena_mark mark = arena_mark();
        struct side first = order <= 0 ? look_at(path_join(a->path, entry), a) : (struct side){.parent = a};
        struct side second = order >= 0 ? look_at(path_join(b->path, entry), b) : (struct side){.parent = b};
        compare_sides(walk, path_join(name, entry), &first, &second);
        arena_release(mark);
        i += order <= 0;
        j += order >= 0;
    }
}

static int run(const struct cli_call *call) {
    struct side a = look_at(call->operands.items[0], NULL), b = look_at(call->operands.items[1], NULL);
    require_readable(&a, a.failure);
    require_readable(&b, b.failure);
    bool trees = a.status.kind == OS_DIRECTORY;
    if (a.status.kind != b.status.kind)
        fail_usage("only one of %s and %s is a directory; give two files or two directories", path_native(a.path),
                   path_native(b.path));
    if (trees && os_same_file(a.path, b.path))
        fail("%s and %s are one directory, which proves nothing; build the second with another --output_base",
             path_native(a.path), path_native(b.path));
    struct walk walk = {diff_report_start(cli_has(call, "--json")), cli_values(call, "--exclude")};
    if (!cli_has(call, "--runfiles"))
        strings_extend(&walk.excluded, strings_from(runfiles, COUNT_OF(runfiles)));
    compare_sides(&walk, trees ? "" : path_name(a.path), &a, &b);
    if (!walk.report.compared)
        fail("%s and %s hold no files to compare; build first", path_native(a.path), path_native(b.path));
    diff_report_finish(&walk.report);
    return walk.report.different > 0;
}

const struct cli_command diff_command = {
    .name = "diff",
    .usage = "A B [--exclude PATTERN]... [--runfiles] [--json]",
    .summary = "Say why two outputs, or two trees of them, differ",
    .details = "The status is 1 if any byte differs, or if anything cannot be read.",
    .flags =
        (const struct cli_flag[]){
            {"--exclude", "PATTERN", "Leave out a folder, or files whose path or name matches; * stands for any text"},
            {"--runfiles", NULL, "Compare Bazel's runfiles trees and their manifests too"},
            {"--json", NULL, "Print JSON"},
            {0},
        },
    .least_operands = 2,
    .most_operands = 2,
    .run = run,
};
