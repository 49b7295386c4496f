#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/coff.h"
#include "tests/unit/unit.h"

/* clang 19 made each from a source that names the library Advapi32, calls a function that it lacks, and defines a
 * static function, `wmain` and `data`. */
static const struct {
    const char *name, *symbols;
    bool is_bitcode, is_x86;
} samples[] = {
    {"plain.obj", "wmain() data", false, false},
    {"thin.bc", "wmain() data", true, false},
    {"full-x86.bc", "_wmain() _data", true, true},
};

enum holder { LOOSE, ARCHIVE, THIN_ARCHIVE, HOLDERS };

static const char *write_input(struct bytes object, enum holder holder) {
    const char *directory = unit_directory(),
               *path = path_join(directory, holder == LOOSE ? "a long name.obj" : "a.lib");
    struct buffer archive = {0};
    buffer_format(&archive, "!<%s>\n%-48s%-10d`\na long name.obj/\n\n%-48s%-10zu`\n",
                  holder == ARCHIVE ? "arch" : "thin", "//", 17, "/0", object.size);
    buffer_add(&archive, object.data, holder == ARCHIVE ? object.size : 0);
    file_write(path_join(directory, "a.lib"), buffer_bytes(&archive));
    file_write(path_join(directory, "a long name.obj"), object);
    return path;
}

UNIT_LOOP_TEST(reads_each_kind_of_input, COUNT_OF(samples) * HOLDERS) {
    int sample = _i / HOLDERS;
    struct bytes object =
        file_read(path_join("tests/fuzz/seeds/binaries", samples[sample].name), "the sample", MEBIBYTE);
    const char *path = write_input(object, (enum holder)(_i % HOLDERS));
    struct coff_contents contents = {0};
    coff_scan_file(path, COFF_SYMBOLS, &contents);
    coff_scan_file(path, COFF_LIBRARIES, &contents);
    struct strings symbols = {0};
    LIST_FOR_EACH(symbol, contents) {
        strings_add(&symbols, text_concat(symbol->name, symbol->is_code ? "()" : ""));
        ck_assert_int_eq(symbol->in_archive, _i % HOLDERS != LOOSE);
    }
    ck_assert_str_eq(strings_join(symbols, " "), samples[sample].symbols);
    unit_assert_strings(contents.libraries, STRINGS("Advapi32.lib"));
    ck_assert_int_eq(contents.has_bitcode, samples[sample].is_bitcode);
    ck_assert_int_eq(contents.is_x86, samples[sample].is_x86);
    ck_assert(!contents.opaque && !contents.has_ltcg);
}

UNIT_LOOP_TEST(names_the_input_that_hides_its_symbols, HOLDERS) {
    static const char ltcg[64] = "\0\0\xFF\xFF\1\0\x64\x86TIME\x38\xFE\xB3\x0C", bitcode[64] = "BC\xC0\xDE";
    struct coff_contents first = {0}, second = {0};
    const char *path = write_input((struct bytes){ltcg, sizeof ltcg}, (enum holder)_i);
    coff_scan_file(path, COFF_SYMBOLS, &first);
    ck_assert(first.has_ltcg && text_equal(first.opaque, path));
    path = write_input((struct bytes){bitcode, sizeof bitcode}, (enum holder)_i);
    coff_scan_file(path, COFF_SYMBOLS, &second);
    ck_assert(second.has_bitcode && text_equal(second.opaque, path));
}
