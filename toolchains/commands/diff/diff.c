#include "toolchains/commands/commands.h"
#include "toolchains/commands/diff/compare.h"
#include "wrappers/base/file.h"
#include "wrappers/base/path.h"
#include "wrappers/base/text.h"
#include "wrappers/formats/json_writer.h"
#include "wrappers/os/os.h"

#include <string.h>

enum { MOST_SHOWN_FOR_A_FILE = 12 };

static const struct {
    const char *id, *label, *fix;
} causes[CAUSE_COUNT] = {
    [CAUSE_TIMESTAMP] = {"timestamp", "timestamp",
                         "compile and link with /Brepro, archive with `ar D`, and do without __DATE__ and __TIME__"},
    [CAUSE_PATH] = {"path", "embedded path",
                    "pass relative paths, and map the directory with -ffile-prefix-map, /pathmap or /pdbaltpath"},
    [CAUSE_TEMPORARY_NAME] = {"temporary-name", "temporary name",
                              "give nvcc 12.9 or later --objdir-as-tempdir and --frandom-seed; compile sources by "
                              "relative paths, and in a step of their own"},
    [CAUSE_PDB_SIGNATURE] = {"pdb-signature", "PDB signature",
                             "lld derives it from the PDB, so compare the PDBs; Microsoft's link needs /Brepro"},
    [CAUSE_CHECKSUM] = {"checksum", "checksum", "have the linker derive it from the contents, as --build-id=sha1 does"},
    [CAUSE_METADATA] = {"metadata", "member's attributes", "archive with `ar D` or `vcwrap zip`, under one umask"},
    [CAUSE_ORDER] = {"order", "order", "sort the inputs"},
    [CAUSE_SECTION] = {"section", "section",
                       "mend any path or name above first, since a new length moves what follows it; then compare "
                       "the sources, flags and compilers (`vcwrap verify`)"},
    [CAUSE_MEMBER] = {"member", "archive member", "compare the inputs of the step that made the archive"},
    [CAUSE_LINE_ENDINGS] = {"line-endings", "line endings", "check out both trees with one core.autocrlf"},
    [CAUSE_TEXT] = {"text", "text", "compare the inputs of the step that wrote it"},
    [CAUSE_BYTES] = {"bytes", "bytes", "compare the inputs of the step that wrote it"},
    [CAUSE_MISSING] = {"missing", "file on one side only", "build the same targets from a clean output directory"},
};

/* They name the absolute paths of files by design, or are links to the other outputs. */
static const char *const runfiles[] = {"*.runfiles/*", "*.runfiles_manifest"};

struct tally {
    bool json;
    struct json_writer writer;
    size_t compared, different, skipped;
    uint64_t budget;
    bool seen[CAUSE_COUNT];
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

static struct bytes map(const char *path) {
    struct bytes bytes = os_map(path);
    if (!bytes.data)
        fail("cannot read %s: %s", path_native(path), os_error());
    return bytes;
}

static const char *shown_size(const char *path) {
    return path ? text_format("%llu bytes", (unsigned long long)os_stat(path).size) : NULL;
}

/* Either path may be NULL. */
static void compare_paths(struct tally *tally, const char *name, const char *a, const char *b) {
    struct bytes first = a && b ? map(a) : (struct bytes){0}, second = a && b ? map(b) : (struct bytes){0};
    struct differences differences = compare_files(first, second, &tally->budget);
    if (!a || !b)
        LIST_ADD(&differences, (struct difference){CAUSE_MISSING, "", shown_size(a), shown_size(b)});
    tally->compared++;
    tally->different += differences.count > 0;
    LIST_FOR_EACH(difference, differences) {
        tally->seen[difference->cause] = true;
        if (tally->json)
            write_difference(&tally->writer, name, difference);
    }
    if (!tally->json && differences.count)
        print_differences(name, differences);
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

static void compare_trees(struct tally *tally, const char *a, const char *b, struct strings excluded) {
    struct strings first = directory_files(a), second = directory_files(b);
    for (size_t i = 0, j = 0; i < first.count || j < second.count;) {
        int order = i == first.count ? 1 : j == second.count ? -1 : strcmp(first.items[i], second.items[j]);
        const char *name = order <= 0 ? first.items[i] : second.items[j];
        if (is_excluded(name, excluded))
            tally->skipped++;
        else
            compare_paths(tally, name, order <= 0 ? path_join(a, name) : NULL, order >= 0 ? path_join(b, name) : NULL);
        i += order <= 0;
        j += order >= 0;
    }
    if (!tally->compared)
        fail("%s and %s hold no files to compare; build first", path_native(a), path_native(b));
}

static void finish(struct tally *tally) {
    if (tally->json) {
        json_close(&tally->writer, ']');
        json_boolean(&tally->writer, "identical", !tally->different);
        json_number(&tally->writer, "compared", (long long)tally->compared);
        json_number(&tally->writer, "different", (long long)tally->different);
        json_number(&tally->writer, "skipped", (long long)tally->skipped);
        json_close(&tally->writer, '}');
        print("%s", buffer_text(&tally->writer.text));
        return;
    }
    const char *files = text_format("%zu file%s%s", tally->compared, tally->compared == 1 ? "" : "s",
                                    tally->skipped ? text_format(" (%zu more left out)", tally->skipped) : "");
    if (!tally->different)
        print("Identical: %s.\n", files);
    else
        print("\nDifferent: %zu of %s.\n", tally->different, files);
    for (size_t cause = 0; cause < CAUSE_COUNT; cause++)
        if (tally->seen[cause])
            print("  %s: %s\n", causes[cause].label, causes[cause].fix);
}

static int run(const struct cli_call *call) {
    const char *a = call->operands.items[0], *b = call->operands.items[1];
    LIST_FOR_EACH(path, call->operands)
        if (os_stat(*path).kind == OS_MISSING)
            fail("cannot read %s: %s", path_native(*path), os_error());
    if (directory_exists(a) != directory_exists(b))
        fail_usage("only one of %s and %s is a directory; give two files or two directories", path_native(a),
                   path_native(b));
    if (directory_exists(a) && os_same_file(a, b))
        fail("%s and %s are one directory, which proves nothing; build the second with another --output_base",
             path_native(a), path_native(b));
    struct strings excluded = cli_values(call, "--exclude");
    if (!cli_has(call, "--runfiles"))
        strings_extend(&excluded, strings_from(runfiles, COUNT_OF(runfiles)));

    struct tally tally = {.json = cli_has(call, "--json"), .budget = COMPARE_BUDGET};
    json_open(&tally.writer, NULL, '{');
    json_open(&tally.writer, "differences", '[');
    if (directory_exists(a))
        compare_trees(&tally, a, b, excluded);
    else
        compare_paths(&tally, path_name(a), a, b);
    finish(&tally);
    return tally.different > 0;
}

const struct cli_command diff_command = {
    .name = "diff",
    .usage = "A B [--exclude PATTERN]... [--runfiles] [--json]",
    .summary = "Say why two outputs, or two trees of them, differ",
    .details = "The status is 1 if any byte differs.",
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
