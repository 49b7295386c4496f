#include "tests/fuzz/targets.h"

#include "toolchains/commands/diff/compare.h"
#include "toolchains/commands/doctor/bazelrc.h"
#include "toolchains/commands/doctor/driver.h"
#include "toolchains/commands/doctor/loader.h"
#include "toolchains/commands/doctor/python.h"
#include "toolchains/find/bazel_version.h"
#include "toolchains/find/cuda/library_names.h"
#include "toolchains/find/cuda/nvcc_probe.h"
#include "toolchains/find/cuda/toolkit.h"
#include "toolchains/write/cuda_mingw_imports.h"
#include "wrappers/backends/cuda/architectures.h"
#include "wrappers/backends/cuda/mingw_link.h"
#include "wrappers/backends/cuda/quoting.h"
#include "wrappers/backends/msvc/notes.h"
#include "wrappers/base/encoding.h"
#include "wrappers/base/path.h"
#include "wrappers/base/quoting.h"
#include "wrappers/base/text.h"
#include "wrappers/formats/binary.h"
#include "wrappers/formats/coff.h"
#include "wrappers/formats/json_reader.h"
#include "wrappers/formats/json_writer.h"
#include "wrappers/formats/patch.h"
#include "wrappers/formats/zip_reader.h"
#include "wrappers/options/rules.h"
#include "wrappers/options/translate.h"
#include "wrappers/run/includes.h"

#include <stdlib.h>
#include <string.h>

static void require(bool property) {
    if (!property)
        abort();
}

static const char *text_of(struct bytes input) {
    const char *text = encoding_decode(input);
    return text ? text : bytes_text(input, 0);
}

static void quotings(struct bytes input) {
    const char *text = text_of(input);
    for (enum quoting quoting = QUOTING_COMMAND_LINE; quoting < QUOTING_LINES; quoting++) {
        struct strings words = quoting_split(quoting, text);
        struct strings again =
            quoting_split(quoting, quoting_join(quoting, words, quoting == QUOTING_BAZEL ? "\n" : " "));
        require(again.count == words.count);
        for (size_t i = 0; i < words.count; i++)
            require(text_equal(words.items[i], again.items[i]));
    }
    nvcc_split_list(text);
    nvcc_split_options_file(false, text);
    nvcc_split_options_file(true, text);
}

/* The first line is the tool's name, and each other line an argument. */
static void options(struct bytes input) {
    struct strings lines = text_lines(text_of(input));
    struct settings settings = settings_parse("[compile]\ndrop = /wd*\nreplace = /O2 => /O1\npass = -f*x", "a");
    for (int to_gnu = 0; lines.count && to_gnu < 2; to_gnu++) {
        struct invocation invocation = invocation_parse(lines.items[0], strings_tail(lines, 1));
        rules_apply(&settings, &invocation);
        translate_arguments(&invocation, to_gnu ? DIALECT_GNU : DIALECT_CL, true);
        LIST_FOR_EACH(argument, invocation)
            require(argument->output.count || argument->reason);
    }
}

static void settings(struct bytes input) {
    const char *text = text_of(input);
    struct ini edited = ini_parse(ini_edit(text, "cuda", "threads", "3"), "a");
    require(text_equal(ini_get(&edited, "cuda", "threads"), "3"));
    struct settings parsed = settings_parse(text, "a");
    struct invocation invocation = invocation_parse("cl", STRINGS("/c", "/O2", "a.c"));
    rules_apply(&parsed, &invocation);
    architectures_parse(parsed.architectures, "a");
}

/* What other programs print or leave behind. */
static void reports(struct bytes input) {
    const char *text = text_of(input);
    includes_parse_makefile(text);
    msvc_note_path(text);
    nvcc_probe_version(text);
    nvcc_probe_architectures(text);
    cuda_header_number(text, "CUDART_VERSION");
    driver_version_in(text);
    bazel_version_parse(text);
    python_parse_metadata(text);
    require(text_equal(path_normalize(path_normalize(text)), path_normalize(text)));
    bazelrc_parse(text, "a");
}

static void json(struct bytes input) {
    json_parse(text_of(input));
    require(json_parse(json_quote(text_of(input))) != NULL);
}

/* A patch, a form feed, and the text to apply it to. */
static void patches(struct bytes input) {
    struct strings parts = text_split(text_of(input), "\f");
    struct patch patch = patch_parse(parts.count ? parts.items[0] : "", "a");
    LIST_FOR_EACH(file, patch)
        patch_apply(file, parts.count > 1 ? parts.items[1] : "");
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
    LIST_FOR_EACH(entry, archive)
        zip_read(&archive, entry, MEBIBYTE);
}

/* Compares the input with a copy in which one byte differs. */
static void differences(struct bytes input) {
    char *other = arena_grow(input.data, input.size, input.size + 1);
    other[input.size ? bytes_number(input, input.size - 2, 2) % input.size : 0] ^= 1;
    require(!input.size || compare_files(input, (struct bytes){other, input.size}, MEBIBYTE).count);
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

void fuzz_run(const struct fuzz_target *target, struct bytes input) {
    fail_catch(attempt, &(struct attempt){target, input});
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
