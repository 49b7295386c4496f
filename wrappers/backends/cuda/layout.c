#include "wrappers/backends/cuda/layout.h"

#include "support/base/text.h"

#include <string.h>

#define REFUSED NULL

/* Of each subject, the last option counts. The first row that matches decides, and % is the number that ends the word.
 * cl's options are written with a slash. */
static const struct row {
    const char *subject, *patterns, *device;
} rows[] = {
    {"the sign of char", "/J -funsigned-char -fno-signed-char", "--unsigned_chars"},
    {"the sign of char", "-fsigned-char -fno-unsigned-char", ""},
    {"packing", "/Zp", "--pack_alignment=1"},
    {"packing", "/Zp*", "--pack_alignment=%"},
    {"packing", "-fpack-struct*", REFUSED}, /* gcc rejects the host code that nvcc then writes */
    {"packing", "-fno-pack-struct", ""},
    {"the sign of bit-fields", "-funsigned-bitfields -fno-signed-bitfields", "--unsigned_bit_fields"},
    {"the sign of bit-fields", "-fsigned-bitfields -fno-unsigned-bitfields", ""},
    {"char8_t", "/Zc:char8_t -fchar8_t", "--char8_t"},
    {"char8_t", "/Zc:char8_t- -fno-char8_t", "--no_char8_t"},
    {"the type of wchar_t", "/Zc:wchar_t-", "--no_wchar_t_keyword"},
    {"the type of wchar_t", "/Zc:wchar_t -fno-short-wchar", ""},
    {"the type of wchar_t", "-fshort-wchar", REFUSED},
    {"the encoding of sources", "/utf-8 /source-charset:utf-8 /source-charset:.65001", "--unicode_source_kind=UTF-8"},
    {"the encoding of strings", "/execution-charset:utf-8 /execution-charset:.65001 -fexec-charset=utf*8", ""},
    {"the encoding of strings", "/execution-charset:* -fexec-charset=*", REFUSED},
    {"the encoding of wide strings", "-fwide-exec-charset=*", REFUSED},
    /* The front ends' own --short_enums gives small enums another sign than gcc does. */
    {"the type of enums", "/Zc:enumTypes -fshort-enums", REFUSED},
    {"the type of enums", "/Zc:enumTypes- -fno-short-enums", ""},
    {"the layout of bit-fields", "-mms-bitfields", REFUSED},
    {"the layout of bit-fields", "-mno-ms-bitfields", ""},
    {"the size of long double", "-mlong-double-64", REFUSED},
    {"the size of long double", "-mlong-double-80 -mlong-double-128", ""},
    {"the size of pointers", "-m16 -m32 -mx32", REFUSED},
    {"the size of pointers", "-m64", ""},
    {"the size of pointers to members", "/vmg", REFUSED},
    {"the size of pointers to members", "/vmb", ""},
    {"the layout of virtual bases", "/vd0 /vd2", REFUSED},
    {"the layout of virtual bases", "/vd1", ""},
    {"the type of constants", "-fsingle-precision-constant", REFUSED},
    {"the type of constants", "-fno-single-precision-constant", ""},
    {"the order of bytes", "-fsso-struct=big-endian", REFUSED},
    {"the order of bytes", "-fsso-struct=*", ""},
};

/* The names of encodings ignore letter case, and nothing else here does. clang-cl takes gcc's options behind /clang:.
 */
static const char *usual_spelling(const char *word, bool is_cl) {
    if (is_cl && *word == '-')
        word = text_concat("/", word + 1);
    if (text_after(word, "/clang:"))
        word += strlen("/clang:");
    return strstr(word, "-charset") ? text_lower(word) : word;
}

static const struct row *row_of(const char *word) {
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (text_matches_any(word, rows[i].patterns))
            return &rows[i];
    return NULL;
}

struct strings layout_for_device(struct strings host_words, bool is_cl) {
    struct strings settled = {0}, options = {0};
    for (size_t i = host_words.count; i-- > 0;) {
        const char *word = usual_spelling(host_words.items[i], is_cl);
        const struct row *row = row_of(word);
        if (!row || strings_contain(settled, row->subject))
            continue;
        strings_add(&settled, row->subject);
        if (!row->device)
            fail("%s changes %s on the host, and nvcc cannot do the same on the device; remove it from CUDA compiles",
                 host_words.items[i], row->subject);
        const char *option = text_replace(row->device, "%", word + strcspn(word, "0123456789"));
        if (*option)
            STRINGS_ADD(&options, text_concat("-Xcudafe=", option), text_concat("-Xcicc=", option));
    }
    return options;
}
