#include "tests/fuzz/targets.h"

#include "commands/diff/compare.h"
#include "commands/doctor/driver.h"
#include "support/base/encoding.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/quoting.h"
#include "support/base/text.h"
#include "support/formats/binary.h"
#include "support/formats/coff.h"
#include "support/formats/extraction.h"
#include "support/formats/json_reader.h"
#include "support/formats/json_writer.h"
#include "support/formats/macros.h"
#include "support/formats/patch.h"
#include "tests/fuzz/support.h"
#include "toolchains/choose/overlay.h"
#include "toolchains/find/bazel_version.h"
#include "toolchains/find/bazelrc.h"
#include "toolchains/find/cuda/library_names.h"
#include "toolchains/find/cuda/nvcc_probe.h"
#include "toolchains/find/cuda/toolkit.h"
#include "toolchains/find/libraries/loader.h"
#include "toolchains/find/python/python.h"
#include "toolchains/write/cuda_exports.h"
#include "wrappers/backends/cuda/architectures.h"
#include "wrappers/backends/cuda/mingw_link.h"
#include "wrappers/backends/cuda/quoting.h"
#include "wrappers/backends/msvc/messages.h"
#include "wrappers/backends/msvc/notes.h"
#include "wrappers/backends/planner.h"
#include "wrappers/options/rules.h"
#include "wrappers/run/includes.h"

#include <stdlib.h>
#include <string.h>

void fuzz_require(bool property) {
    if (!property)
        abort();
}

const char *fuzz_text(struct bytes input) {
    const char *text = encoding_decode(input);
    return text ? text : bytes_text(input, 0);
}

const char *fuzz_piece(struct bytes input, size_t index) {
    struct strings pieces = text_split(fuzz_text(input), "\f");
    return index < pieces.count ? pieces.items[index] : "";
}

static const char *directory;

const char *fuzz_directory(void) {
    return directory = directory ? directory : directory_temporary();
}

const char *fuzz_file(const char *name, struct bytes contents) {
    const char *path = path_join(fuzz_directory(), name);
    fuzz_require(os_write_file(path, contents, false));
    return path;
}

static void quotings(struct bytes input) {
    const char *text = fuzz_text(input);
    for (enum quoting quoting = QUOTING_COMMAND_LINE; quoting < QUOTING_LINES; quoting++) {
        struct strings words = quoting_split(quoting, text);
        struct strings again =
            quoting_split(quoting, quoting_join(quoting, words, quoting == QUOTING_BAZEL ? "\n" : " "));
        fuzz_require(again.count == words.count);
        for (size_t i = 0; i < words.count; i++)
            fuzz_require(text_equal(words.items[i], again.items[i]));
    }
    nvcc_split_list(text);
    nvcc_split_options_file(false, text);
    nvcc_split_options_file(true, text);
}

/* The first line is the tool's name, and each other line an argument. */
static void options(struct bytes input) {
    struct strings lines = text_lines(fuzz_text(input));
    for (int to_gnu = 0; lines.count && to_gnu < 2; to_gnu++) {
        const char *rules = "[compile]\ndrop = /wd*\nreplace = /O2 => /O1\npass = -f*x\n[vcwrap]\nbackend = ";
        struct toolchain toolchain = {.settings = settings_parse(text_concat(rules, to_gnu ? "mingw" : "msvc"), "a")};
        struct invocation invocation = invocation_parse(lines.items[0], strings_tail(lines, 1));
        rules_read(&toolchain.settings, &invocation);
        const struct invocation *decided = verdict_decide(planner_judge(&toolchain, &invocation));
        for (size_t i = 0; i < decided->count; i++)
            fuzz_require(decided->verdicts[i].words.count || decided->verdicts[i].reason);
    }
}

static void settings(struct bytes input) {
    const char *text = fuzz_text(input);
    struct ini edited = ini_parse(ini_edit(text, "cuda", "threads", "3"), "a");
    fuzz_require(text_equal(ini_get(&edited, "cuda", "threads"), "3"));
    struct settings parsed = settings_parse(text, "a");
    struct invocation invocation = invocation_parse("cl", STRINGS("/c", "/O2", "a.c"));
    rules_read(&parsed, &invocation);
    architectures_parse(parsed.architectures, "a");
}

/* What other programs print or leave behind. */
static void reports(struct bytes input) {
    const char *text = fuzz_text(input);
    includes_parse_makefile(text);
    msvc_note_path(text);
    msvc_messages_line(launcher_new(NULL, true, VIEW_SHORT, NULL), NULL, text);
    nvcc_probe_version(text);
    nvcc_probe_architectures(text);
    macros_number(text, "CUDART_VERSION");
    driver_version_in(text);
    bazel_version_parse(text);
    python_parse_metadata(text);
    fuzz_require(text_equal(path_normalize(path_normalize(text)), path_normalize(text)));
    bazelrc_parse(text, "a");
}

static void json(struct bytes input) {
    json_parse(fuzz_text(input));
    fuzz_require(json_parse(json_quote(fuzz_text(input))) != NULL);
}

/* A patch, a form feed, and the text to apply it to. */
static void patches(struct bytes input) {
    struct patch patch = patch_parse(fuzz_piece(input, 0), "a");
    LIST_FOR_EACH(file, patch)
        patch_apply(file, fuzz_piece(input, 1));
    struct view view = {0};
    LIST_ADD(&view, (struct view_file){.name = "include/crt/x.h", .text = fuzz_piece(input, 1)});
    overlay_apply(&view, &(struct overlay_patch){"a", "a", fuzz_piece(input, 0)});
    LIST_FOR_EACH(file, view)
        fuzz_require(strstr(file->name, "include/") && !strings_contain(text_split(file->name, "/"), ".."));
}

static void binaries(struct bytes input) {
    struct coff_contents contents = {0};
    coff_scan(input, COFF_SYMBOLS, &contents);
    coff_scan(input, COFF_LIBRARIES, &contents);
    binary_read(input);
    library_names_mentioned(input);
    loader_parse_cache(input);
    cuda_definitions_of(input);
    cuda_mingw_module_of(input);
}

static void archives(struct bytes input) {
    struct zip_archive archive = zip_parse(input, "a");
    struct strings names = {0};
    LIST_FOR_EACH(entry, archive) {
        zip_read(&archive, entry, MEBIBYTE);
        strings_add(&names, entry->name);
    }
    extraction_check_zip(&archive, names.items);
}

/* Compares the input with a copy in which one byte differs. */
static void differences(struct bytes input) {
    char *other = arena_grow(input.data, input.size, input.size + 1);
    other[input.size ? bytes_number(input, input.size - 2, 2) % input.size : 0] ^= 1;
    fuzz_require(!input.size || compare_files(input, (struct bytes){other, input.size}, MEBIBYTE).count);
}

const struct fuzz_target fuzz_targets[] = {
    {"quotings", quotings},
    {"options", options},
    {"settings", settings},
    {"reports", reports},
    {"json", json},
    {"patches", patches},
    {"binaries", binaries},
    {"archives", archives},
    {"differences", differences},
    {"responses", fuzz_responses},
    {"nvcc", fuzz_nvcc},
    {"plans", fuzz_plans},
    {"records", fuzz_records},
    {"package_lists", fuzz_package_lists},
    {"cuda_manifests", fuzz_cuda_manifests},
    {"fetch_locks", fuzz_fetch_locks},
    {0},
};

struct attempt {
    const struct fuzz_target *target;
    struct bytes input;
};

static void attempt(void *context) {
    const struct attempt *call = context;
    call->target->run(call->input);
}

const char *fuzz_run(const struct fuzz_target *target, struct bytes input) {
    const char *refusal = fail_catch(attempt, &(struct attempt){target, input});
    if (directory) {
        os_remove(directory);
        os_keep_at_exit(directory);
    }
    directory = NULL;
    return refusal;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const struct fuzz_target *target = fuzz_targets;
    while (target->name && !text_equal(target->name, os_variable("FUZZ_TARGET")))
        target++;
    if (!target->name)
        fail_usage("set FUZZ_TARGET to the name of a folder in tests/fuzz/seeds");
    fuzz_run(target, (struct bytes){(const char *)data, size});
    arena_reset();
    return 0;
}
