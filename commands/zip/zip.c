#include "commands/zip/zip.h"

#include "support/base/cli.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"

#include <string.h>

#define USAGE "LETTERS ARCHIVE [-d DIR] [ENTRY... | @LIST]"

static void parse_letters(struct zip_request *request, const char *letters) {
    static const char known[] = "cxvfC";
    bool *const switches[] = {&request->create, &request->extract, &request->verbose, &request->flatten,
                              &request->deflate};
    for (const char *letter = letters; *letter; letter++) {
        const char *found = strchr(known, *letter);
        if (!found)
            fail_usage("\"%s\" is not made of the letters c, x, v, f and C; usage: vcwrap zip " USAGE, letters);
        *switches[found - known] = true;
    }
    if (request->create && request->extract)
        fail_usage("c creates and x extracts; give one of them");
    if (!request->create && !request->extract && !request->verbose)
        fail_usage("nothing to do; give c to create, x to extract or v to list");
}

struct zip_request zip_parse_request(struct strings arguments) {
    if (arguments.count < 2)
        fail_usage("too few arguments; usage: vcwrap zip " USAGE);
    struct zip_request request = {
        .archive = arguments.items[1], .directory = "", .entries = strings_tail(arguments, 2)};
    parse_letters(&request, arguments.items[0]);
    if (request.entries.count && text_equal(request.entries.items[0], "-d")) {
        if (request.entries.count < 2)
            fail_usage("-d needs a directory");
        request.directory = request.create ? "" : request.entries.items[1];
        request.entries = strings_tail(request.entries, 2);
    }
    if (request.entries.count == 1 && request.entries.items[0][0] == '@')
        request.list = request.entries.items[0] + 1;
    if (request.create && !request.entries.count)
        fail_usage("c needs entries; usage: vcwrap zip " USAGE);
    return request;
}

struct strings zip_split_list(char *text) {
    struct strings lines = {0};
    struct line_reader reader = {.rest = text};
    for (const char *line; (line = text_next_line(&reader));) {
        if (*line)
            strings_add(&lines, line);
        if (lines.count > ZIP_MOST_ENTRIES)
            fail("the list is over the limit of %d entries; split it", ZIP_MOST_ENTRIES);
    }
    return lines;
}

static struct strings read_list(const char *path) {
    return zip_split_list((char *)file_read_text(path, "the list", ZIP_LARGEST_LIST));
}

/* "NAME.params", or "NAME-0.params" with any number. */
static bool is_list_of(const char *name, const char *archive_name) {
    const char *rest = text_after(name, archive_name);
    if (rest && rest[0] == '-' && strspn(rest + 1, "0123456789"))
        rest += 1 + strspn(rest + 1, "0123456789");
    return text_equal(rest, ".params");
}

/* Versions of Bazel number the file differently, so an old one may lie beside the current one. */
static const char *find_list(const char *archive) {
    const char *directory = path_parent(archive), *newest = NULL;
    struct strings names = directory_list(directory);
    LIST_FOR_EACH(name, names) {
        const char *path = path_join(directory, *name);
        if (is_list_of(*name, path_name(archive)) && (!newest || os_stat(path).modified > os_stat(newest).modified))
            newest = path;
    }
    if (!newest)
        fail("there is no %s-0.params to rebuild the archive from; build it again with --materialize_param_files",
             path_native(archive));
    return newest;
}

/* The list's paths start from Bazel's execution root, which holds bazel-out. A copied tree has no such parent. */
static const char *find_root(const char *list) {
    const char *real = os_real_path(path_parent(list));
    for (const char *path = real; path && !text_equal(path, path_parent(path)); path = path_parent(path))
        if (text_equal(path_name(path), "bazel-out"))
            return path_parent(path);
    return "";
}

static void repair(const char *archive) {
    const char *list = find_list(archive);
    struct zip_request request = {
        .create = true, .deflate = true, .archive = archive, .directory = find_root(list), .entries = read_list(list)};
    if (!request.entries.count)
        fail("%s lists no files; build the archive's target again", path_native(list));
    zip_create(&request);
    print("Rebuilt %s from %s: %zu entries, %llu bytes.\n", path_native(archive), path_name(list),
          request.entries.count, (unsigned long long)os_stat(archive).size);
}

static int run(const struct cli_call *call) {
    if (call->operands.count && text_equal(call->operands.items[0], "--repair")) {
        if (call->operands.count != 2)
            fail_usage("--repair takes one archive; usage: vcwrap zip --repair ARCHIVE");
        repair(call->operands.items[1]);
        return 0;
    }
    struct zip_request request = zip_parse_request(call->operands);
    if (request.list)
        request.entries = read_list(request.list);
    else
        LIST_FOR_EACH(entry, request.entries)
            *entry = text_concat(*entry, "");
    if (request.create)
        zip_create(&request);
    else
        zip_extract(&request);
    return 0;
}

const struct cli_command zip_command = {
    .name = "zip",
    .usage = USAGE " | --repair ARCHIVE",
    .summary = "Make, list or extract a zip archive as Bazel's zipper does, without its size limits",
    .details = "Letters:\n"
               "  c  create, replacing the archive\n"
               "  x  extract the named entries, or all, into DIR\n"
               "  v  list each entry\n"
               "  f  flatten names to their last part, and skip directories\n"
               "  C  compress\n"
               "An entry is FILE, NAME=FILE, or NAME= for an empty file. LIST holds one on each line.\n"
               "--repair rebuilds an archive of Bazel's from the .params file beside it.",
    .raw = true,
    .run = run,
};
