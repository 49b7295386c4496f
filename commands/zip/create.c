#include "commands/zip/pool.h"
#include "commands/zip/report.h"
#include "commands/zip/zip.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/zip_writer.h"
#include "support/os/thread.h"

#include <string.h>
#include <zlib.h>

struct creation {
    const struct zip_request *request;
    struct zip_entry *entries;
    const char **files; /* of each entry; NULL for an empty one */
    size_t count;
    struct zip_writer writer;
    struct zip_report report;
    struct buffer path;
    char *copy;    /* room for a piece */
    unsigned mode; /* of every entry; 0 for each file's own */
};

struct input {
    const char *path;
    struct os_handle handle;
    struct os_status status;
};

static unsigned thread_count(void) {
    const char *chosen = os_variable("VCWRAP_ZIP_THREADS");
    unsigned long long number = os_processor_count();
    if (chosen && (!text_to_number(chosen, &number) || !number))
        fail("VCWRAP_ZIP_THREADS is \"%s\"; set it to a number from 1 up, or unset it", chosen);
    return number < ZIP_MOST_THREADS ? (unsigned)number : ZIP_MOST_THREADS;
}

/* "file", "name=file" or "name=". */
static void parse_entry(char *text, bool flatten, const char **name, const char **file) {
    char *equals = strchr(text, '=');
    if (equals == text || !*text)
        fail("the entry \"%s\" has no name; write it as FILE or NAME=FILE", text);
    if (equals && flatten)
        fail("the entry \"%s\" has a name of its own, which the letter f would replace; drop one of them", text);
    if (equals)
        *equals = 0;
    if (strlen(text) >= ZIP_LONGEST_NAME)
        fail("the name %.60s... is over the limit of %d bytes; shorten it", text, ZIP_LONGEST_NAME - 1);
    for (char *c = text; OS_IS_WINDOWS && (c = strchr(c, '\\'));)
        *c = '/';
    *name = flatten ? path_name(text) : text;
    *file = equals ? equals + 1 : text;
    if (!**file || text_equal(*file, "/dev/null"))
        *file = NULL;
}

static struct input open_input(struct creation *creation, const char *file) {
    const char *directory = creation->request->directory;
    struct input input = {.path = file};
    if (*directory && !path_is_absolute(file)) {
        creation->path.size = 0;
        buffer_add_text(&creation->path, directory);
        buffer_add_char(&creation->path, '/');
        buffer_add_text(&creation->path, file);
        input.path = buffer_text(&creation->path);
    }
    if (!os_handle_open(&input.handle, input.path, &input.status))
        fail("cannot read %s: %s; any earlier archive is as it was", path_native(input.path), os_error());
    if (input.status.kind == OS_OTHER)
        fail("%s is neither a file nor a directory; copy it to a file first", path_native(input.path));
    if (input.status.kind == OS_DIRECTORY)
        input.status.size = 0;
    input.path = file;
    return input;
}

static _Noreturn void fail_changed(const char *path) {
    fail("%s changed while it was read; try again once it is complete", path_native(path));
}

static void read_input(const struct input *input, uint64_t offset, char *data, size_t size) {
    int64_t count = os_handle_read(input->handle, offset, data, size);
    if (count < 0)
        fail("cannot read %s: %s", path_native(input->path), os_error());
    if ((size_t)count != size)
        fail_changed(input->path);
}

static void close_input(const struct input *input) {
    char more;
    if (input->status.kind == OS_FILE && os_handle_read(input->handle, input->status.size, &more, 1) > 0)
        fail_changed(input->path);
    os_handle_close(input->handle);
}

static size_t piece_size(uint64_t left) {
    return left < ZIP_PIECE_SIZE ? (size_t)left : ZIP_PIECE_SIZE;
}

/* Writes an entry again from its file, because deflate made it no smaller. */
static void store_instead(struct creation *creation, struct zip_entry *entry, const char *file) {
    entry->method = ZIP_STORED;
    entry->compressed_size = entry->size;
    zip_writer_add_header(&creation->writer, entry);
    struct input input = open_input(creation, file);
    uLong crc = 0;
    for (uint64_t done = 0; done < entry->size; done += ZIP_PIECE_SIZE) {
        size_t size = piece_size(entry->size - done);
        read_input(&input, done, creation->copy, size);
        crc = crc32(crc, (const Bytef *)creation->copy, (uInt)size);
        zip_writer_add(&creation->writer, creation->copy, size);
    }
    if (crc != entry->crc)
        fail_changed(file);
    close_input(&input);
}

/* The header of an entry of several pieces went out before its CRC and compressed size were known. */
static void complete_header(struct creation *creation, size_t index) {
    struct zip_entry *entry = &creation->entries[index];
    uint64_t end = creation->writer.position;
    zip_writer_seek(&creation->writer, entry->offset);
    if (entry->method == ZIP_DEFLATED && entry->compressed_size >= entry->size) {
        store_instead(creation, entry, creation->files[index]);
        return;
    }
    zip_writer_add_header(&creation->writer, entry);
    zip_writer_seek(&creation->writer, end);
}

static void write_piece(void *context, const struct zip_piece *piece) {
    struct creation *creation = context;
    struct zip_entry *entry = &creation->entries[piece->entry];
    if (piece->first && piece->deflated.size && (!piece->last || piece->deflated.size < piece->size))
        entry->method = ZIP_DEFLATED;
    struct bytes data = entry->method == ZIP_DEFLATED ? piece->deflated : (struct bytes){piece->data, piece->size};
    entry->crc = piece->first ? piece->crc : (uint32_t)crc32_combine(entry->crc, piece->crc, (z_off_t)piece->size);
    entry->compressed_size += data.size;
    if (piece->first) {
        entry->offset = creation->writer.position;
        zip_writer_add_header(&creation->writer, entry);
        zip_report_entry(&creation->report, entry, entry->name);
    }
    zip_writer_add(&creation->writer, data.data, data.size);
    if (piece->last && !piece->first)
        complete_header(creation, piece->entry);
    zip_report_bytes(&creation->report, piece->size);
}

static void queue_contents(struct creation *creation, struct zip_pool *pool, const struct input *input) {
    size_t index = creation->count++;
    uint64_t done = 0;
    do {
        struct zip_piece piece = {.entry = index, .first = !done, .size = piece_size(input->status.size - done)};
        piece.last = done + piece.size == input->status.size;
        piece.window = done && creation->request->deflate ? ZIP_WINDOW_SIZE : 0;
        read_input(input, done - piece.window, zip_pool_add(pool, piece), piece.window + piece.size);
        done += piece.size;
    } while (done < input->status.size);
}

/* The attributes are those that Bazel's zipper writes. */
static void queue_entry(struct creation *creation, struct zip_pool *pool, const char *name, const char *file) {
    struct input input = file ? open_input(creation, file) : (struct input){.status.mode = 0666};
    struct zip_entry entry = {.name = name,
                              .size = input.status.size,
                              .attributes = (creation->mode ? creation->mode : input.status.mode & 0777) << 16};
    if (input.status.kind == OS_FILE)
        entry.attributes |= (uint32_t)ZIP_MODE_FILE << 16;
    if (input.status.kind == OS_DIRECTORY) {
        entry.attributes |= ZIP_MODE_DIRECTORY << 16 | ZIP_DOS_DIRECTORY;
        entry.name = text_ends(name, "/") ? name : text_concat(name, "/");
    }
    if (input.status.kind != OS_DIRECTORY || !creation->request->flatten) {
        creation->entries[creation->count] = entry;
        creation->files[creation->count] = file;
        queue_contents(creation, pool, &input);
    }
    if (file)
        close_input(&input);
}

static void create(const struct zip_request *request, struct strings names, struct strings files, unsigned mode) {
    struct creation creation = {
        .request = request,
        .entries = arena_allocate(names.count * sizeof *creation.entries),
        .files = files.items,
        .report = zip_report_start(request->verbose),
        .copy = arena_allocate(ZIP_PIECE_SIZE),
        .mode = mode,
    };
    LIST_FOR_EACH(file, files)
        if (creation.report.progress && *file) {
            struct input input = open_input(&creation, *file);
            creation.report.total += input.status.size;
            close_input(&input);
        }
    struct zip_pool *pool = zip_pool_start(thread_count(), request->deflate, write_piece, &creation);
    creation.writer = zip_writer_open(request->archive);
    for (size_t i = 0; i < names.count; i++)
        queue_entry(&creation, pool, names.items[i], files.items[i]);
    zip_pool_finish(pool);
    zip_report_finish(&creation.report);
    zip_writer_finish(&creation.writer, creation.entries, creation.count);
}

void zip_create(const struct zip_request *request) {
    struct strings names = request->entries, files = strings_from(names.items, names.count);
    for (size_t i = 0; i < names.count; i++)
        parse_entry((char *)names.items[i], request->flatten, &names.items[i], &files.items[i]);
    create(request, names, files, 0);
}

void zip_create_of_programs(const char *archive, struct strings names, struct strings files) {
    create(&(struct zip_request){.archive = archive, .directory = "", .deflate = true}, names, files, 0755);
}
