#include "wrappers/backends/msvc/assembler.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/backends/msvc/spelling.h"
#include "wrappers/options/outputs.h"
#include "wrappers/run/includes.h"

#include <string.h>

enum { SOURCE_LIMIT = 256 * MEBIBYTE };

/* The file that a line names with INCLUDE, or NULL. */
static const char *included_by(const char *line) {
    const char *rest = text_after_any_case(line + strspn(line, " \t"), "include");
    if (!rest || !*rest || !strchr(" \t<", *rest))
        return NULL;
    rest += strspn(rest, " \t");
    return *rest == '<' ? text_copy(rest + 1, strcspn(rest + 1, ">")) : text_trim(text_copy(rest, strcspn(rest, ";")));
}

/* Conditions are not evaluated, and each place that has the name counts, so no file that was read is missed. */
static void deliver_includes(const struct launcher *launcher, const struct invocation *invocation) {
    struct includes *includes = includes_new(launcher->toolchain, invocation);
    struct strings folders = STRINGS(""), files = strings_from(invocation->inputs.items, invocation->inputs.count);
    LIST_FOR_EACH(argument, *invocation)
        if (argument->role == ROLE_INCLUDE || argument->role == ROLE_QUOTE_INCLUDE)
            strings_add(&folders, argument->value);
    for (size_t i = 0; i < files.count; i++) {
        strings_add_new(&folders, path_parent(files.items[i]));
        struct strings lines = text_lines(file_try_text(files.items[i], SOURCE_LIMIT));
        LIST_FOR_EACH(line, lines) {
            const char *name = included_by(*line);
            for (size_t j = 0; name && j < folders.count; j++) {
                const char *path = msvc_spelling_on_disk(path_join(folders.items[j], launcher_to_host(launcher, name)));
                if (!file_exists(path))
                    continue;
                includes_add(includes, path);
                strings_add_new(&files, path_normalize(path));
            }
        }
    }
    includes_deliver(includes);
}

/* Offsets in COFF's file header, section header and symbol, and in CodeView's first record. */
enum {
    FILE_SECTIONS = 2,
    FILE_TIME = 4,
    FILE_SYMBOLS = 8,
    FILE_SYMBOL_COUNT = 12,
    FILE_HEADER_SIZE = 20,
    SECTION_LENGTH = 16,
    SECTION_DATA = 20,
    SECTION_RELOCATIONS = 24,
    SECTION_LINES = 28,
    SECTION_HEADER_SIZE = 40,
    SYMBOL_AUXILIARIES = 17,
    SYMBOL_SIZE = 18,
    DEBUG_KIND = 4,
    DEBUG_LENGTH = 8,
    DEBUG_RECORD = 12,
    RECORD_KIND = 14,
    RECORD_NAME = 20,
};
enum { DEBUG_S_SYMBOLS = 0xF1, S_OBJNAME = 0x1101, OBJECT_LIMIT = 1024 * MEBIBYTE };

static void put(struct buffer *file, uint64_t offset, size_t width, uint64_t value) {
    for (size_t i = 0; i < width && offset + i < file->size; i++)
        file->data[offset + i] = (char)(value >> (8 * i));
}

static bool is_debug_name(struct bytes file, uint64_t offset) {
    struct bytes name = bytes_slice(file, offset, strlen(".debug$S"));
    return name.data && memcmp(name.data, ".debug$S", name.size) == 0;
}

/* The section's new contents; empty unless it is one list of symbols that starts with the name. */
static struct buffer shortened(struct bytes section) {
    struct buffer result = {0};
    uint64_t end = DEBUG_RECORD + bytes_number(section, DEBUG_LENGTH, 4);
    uint64_t next = RECORD_KIND + bytes_number(section, DEBUG_RECORD, 2);
    if (bytes_number(section, DEBUG_KIND, 4) != DEBUG_S_SYMBOLS || bytes_number(section, RECORD_KIND, 2) != S_OBJNAME ||
        next <= RECORD_NAME || next > end || (end + 3) / 4 * 4 != section.size)
        return result;
    const char *name = path_name(text_replace(bytes_text(section, RECORD_NAME), "\\", "/"));
    buffer_add(&result, section.data, RECORD_NAME);
    buffer_add(&result, name, strlen(name) + 1);
    put(&result, DEBUG_RECORD, 2, result.size - RECORD_KIND);
    buffer_add(&result, section.data + next, end - next);
    put(&result, DEBUG_LENGTH, 4, result.size - DEBUG_RECORD);
    buffer_add(&result, "\0\0\0", -result.size % 4);
    return result;
}

static void move_back(struct buffer *file, uint64_t pointer, uint64_t start, uint64_t distance) {
    uint64_t offset = bytes_number(buffer_bytes(file), pointer, 4);
    put(file, pointer, 4, offset > start ? offset - distance : offset);
}

static struct bytes with_section(struct bytes old, uint64_t header, struct bytes contents) {
    uint64_t start = bytes_number(old, header + SECTION_DATA, 4), size = bytes_number(old, header + SECTION_LENGTH, 4);
    struct buffer file = {0};
    buffer_add(&file, old.data, start);
    buffer_add(&file, contents.data, contents.size);
    buffer_add(&file, old.data + start + size, old.size - start - size);
    put(&file, FILE_TIME, 4, 0); /* with /Brepro it is a hash that covers the path */
    put(&file, header + SECTION_LENGTH, 4, contents.size);
    move_back(&file, FILE_SYMBOLS, start, size - contents.size);
    for (uint64_t i = 0; i < bytes_number(old, FILE_SECTIONS, 2); i++)
        for (unsigned field = SECTION_DATA; field <= SECTION_LINES; field += 4)
            move_back(&file, FILE_HEADER_SIZE + i * SECTION_HEADER_SIZE + field, start, size - contents.size);
    /* The section's symbol repeats its length. */
    struct bytes now = buffer_bytes(&file);
    uint64_t symbol = bytes_number(now, FILE_SYMBOLS, 4);
    uint64_t end = symbol + SYMBOL_SIZE * bytes_number(now, FILE_SYMBOL_COUNT, 4);
    for (; symbol < end && symbol < now.size;
         symbol += SYMBOL_SIZE * (1 + bytes_number(now, symbol + SYMBOL_AUXILIARIES, 1)))
        if (is_debug_name(now, symbol))
            put(&file, symbol + SYMBOL_SIZE, 4, contents.size);
    return now;
}

/* The assembler writes an object's absolute path into it. This leaves only the file's name there. An object with line
 * numbers, or of any other shape, stays as it is. */
static void shorten_name(const char *path) {
    struct bytes file = file_exists(path) ? file_read(path, "the object", OBJECT_LIMIT) : (struct bytes){0};
    for (uint64_t i = 0; i < bytes_number(file, FILE_SECTIONS, 2); i++) {
        uint64_t header = FILE_HEADER_SIZE + i * SECTION_HEADER_SIZE;
        if (!is_debug_name(file, header) || bytes_number(file, header + SECTION_RELOCATIONS, 4))
            continue;
        struct buffer section = shortened(bytes_slice(file, bytes_number(file, header + SECTION_DATA, 4),
                                                      bytes_number(file, header + SECTION_LENGTH, 4)));
        if (section.size)
            file_write(path, with_section(file, header, buffer_bytes(&section)));
        return;
    }
}

void msvc_assembler_finish(const struct launcher *launcher, const struct invocation *invocation, int status) {
    /* Under Wine the working directory has a fixed name instead. */
    bool hides_directory =
        !launcher->wine && toolchain_is_reproducible(launcher->toolchain) && invocation->mode == MODE_COMPILE;
    LIST_FOR_EACH(source, invocation->inputs) {
        if (status && text_ends_any_case(*source, ".s"))
            warn("%s was read as MASM; if it has GNU syntax, use the clang-cl or mingw back end", path_native(*source));
        else if (!status && hides_directory)
            shorten_name(outputs_object(invocation, *source));
    }
    if (!status && includes_wanted(invocation))
        deliver_includes(launcher, invocation);
}
