#include "support/base/text.h"
#include "support/formats/binary.h"
#include "support/os/os.h"
#include "tests/unit/unit.h"

#include <string.h>

enum { IMAGE_SIZE = 0x600, OPTIONAL = 0x58, DIRECTORIES = OPTIONAL + 112, SECTION = OPTIONAL + 240 };

static void put(char *image, size_t offset, size_t width, uint64_t number) {
    for (size_t i = 0; i < width; i++)
        image[offset + i] = (char)(number >> (8 * i));
}

static void put_text(char *image, size_t offset, const char *text) {
    memcpy(image + offset, text, strlen(text) + 1);
}

/* The one section is at offset 0x200 of the file and at address 0x1200. */
static void put_address(char *image, size_t offset, size_t target) {
    put(image, offset, 4, target + 0x1000);
}

static struct bytes small_dll(void) {
    static const uint64_t numbers[][3] = {
        {0, 2, 0x5A4D},
        {0x3C, 4, 0x40},
        {0x40, 4, 0x4550},
        {0x44, 2, 0x8664},
        {0x46, 2, 1},
        {0x54, 2, 240},
        {0x56, 2, 0x2000},
        {OPTIONAL, 2, 0x20B},
        {DIRECTORIES - 4, 4, 16},
        {SECTION + 12, 4, 0x1200},
        {SECTION + 16, 4, 0x400},
        {SECTION + 20, 4, 0x200},
        {DIRECTORIES + 52, 4, 28},
        {0x28C, 4, 2},
        {0x290, 4, 30},
        {0x298, 4, 0x2A0},
        {0x318, 4, 1},
        {0x340, 6, 0xC300001DB5B8},
        {0x40E, 2, 1},
        {0x410, 4, 16},
        {0x414, 4, 0x80000020},
        {0x42E, 2, 1},
        {0x434, 4, 0x80000040},
        {0x44E, 2, 1},
        {0x454, 4, 0x60},
        {0x4A8, 4, 0xFEEF04BD},
        {0x4B0, 8, 0x000F1429001F0000},
    };
    static const size_t addresses[][2] = {
        {DIRECTORIES + 8, 0x200},
        {0x20C, 0x500},
        {DIRECTORIES + 104, 0x240},
        {0x244, 0x520},
        {DIRECTORIES + 48, 0x280},
        {DIRECTORIES, 0x300},
        {0x30C, 0x540},
        {0x31C, 0x330},
        {0x320, 0x334},
        {0x324, 0x338},
        {0x330, 0x340},
        {0x334, 0x560},
        {DIRECTORIES + 16, 0x400},
        {0x460, 0x480},
    };
    char *image = arena_allocate(IMAGE_SIZE);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        put(image, numbers[i][0], numbers[i][1], numbers[i][2]);
    for (size_t i = 0; i < COUNT_OF(addresses); i++)
        put_address(image, addresses[i][0], addresses[i][1]);
    put_text(image, SECTION, ".rdata");
    put_text(image, 0x2A0, "RSDS");
    put_text(image, 0x2B8, "a.pdb");
    put_text(image, 0x500, "cublas64_10.dll");
    put_text(image, 0x520, "nvcuda.dll");
    put_text(image, 0x540, "cudnn64_7.dll");
    put_text(image, 0x560, "cudnnGetVersion");
    return (struct bytes){image, IMAGE_SIZE};
}

UNIT_TEST(reads_each_part_of_a_dll) {
    struct binary dll = binary_read(small_dll());
    ck_assert(dll.format == BINARY_PE && dll.is_library && dll.is_64_bit && !dll.truncated);
    ck_assert_str_eq(dll.machine, "x64");
    ck_assert_str_eq(dll.sections.items[0].name, ".rdata");
    unit_assert_strings(dll.imports, STRINGS("cublas64_10.dll"));
    unit_assert_strings(dll.delayed_imports, STRINGS("nvcuda.dll"));
    ck_assert_str_eq(dll.soname, "cudnn64_7.dll");
    ck_assert_str_eq(dll.debug.items[0].pdb, "a.pdb");
    ck_assert_uint_eq(dll.debug.items[0].stamp_offset, 0x284);
    ck_assert_str_eq(dll.file_version, "31.0.15.5161");
    ck_assert_uint_eq(binary_exported_constant(&dll, "cudnnGetVersion"), 7605);
    ck_assert_uint_eq(binary_exported_constant(&dll, "cudnnGet"), 0);
}

UNIT_TEST(reads_the_running_program) {
    struct binary self = binary_read(os_map(os_executable()));
    ck_assert(self.format == (OS_IS_WINDOWS ? BINARY_PE : BINARY_ELF) && !self.is_library && !self.truncated);
    bool has_text = false;
    LIST_FOR_EACH(section, self.sections)
        has_text = has_text || (text_equal(section->name, ".text") &&
                                binary_at(&self, section->address).data == self.file.data + section->offset);
    ck_assert(has_text);
}

static void assert_stays_inside(struct bytes file) {
    struct binary binary = binary_read(file);
    bool inside = true;
    LIST_FOR_EACH(section, binary.sections)
        inside = inside && bytes_slice(file, section->offset, section->size).data;
    LIST_FOR_EACH(entry, binary.debug)
        inside = inside && bytes_slice(file, entry->offset, entry->size).data;
    binary_exported_constant(&binary, "cudnnGetVersion");
    if (!inside)
        ck_abort_msg("a part lies outside the %zu bytes", file.size);
}

UNIT_TEST(survives_every_cut_and_every_damaged_byte) {
    const struct bytes samples[] = {small_dll(), bytes_slice(os_map(os_executable()), 0, 2048)};
    for (size_t i = 0; i < COUNT_OF(samples); i++)
        for (size_t at = 0; at < samples[i].size; at++) {
            char *copy = arena_grow(samples[i].data, samples[i].size, samples[i].size);
            assert_stays_inside((struct bytes){copy, at});
            copy[at] = (char)0xFF;
            assert_stays_inside((struct bytes){copy, samples[i].size});
        }
    ck_assert(binary_read(bytes_slice(small_dll(), 0, IMAGE_SIZE - 1)).truncated);
}

UNIT_TEST(takes_no_text_for_a_program) {
    ck_assert(binary_read(bytes_of_text("MZ is how a DOS program starts")).format == BINARY_UNKNOWN);
    ck_assert(binary_read((struct bytes){0}).format == BINARY_UNKNOWN);
}
