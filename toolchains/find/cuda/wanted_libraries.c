#include "toolchains/find/cuda/wanted_libraries.h"

#include "support/base/encoding.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/binary.h"
#include "support/formats/zip_reader.h"
#include "support/os/os.h"
#include "toolchains/find/places.h"

#include <string.h>

/* The files of a wheel or a folder. */
struct package {
    struct strings names;
    /* A file that holds the bytes of names.items[index]. */
    const char *(*file_of)(const struct package *package, size_t index);
    const char *folder;
    const struct zip_archive *wheel;
};

void wanted_add(struct wanted_names *wanted, const char *name, enum alias_reason reason) {
    if (!library_name_parse(name).library)
        return;
    LIST_FOR_EACH(known, *wanted)
        if (text_equal_any_case(known->name, name)) {
            known->reason = reason < known->reason ? reason : known->reason;
            return;
        }
    LIST_ADD(wanted, (struct wanted_name){text_copy(name, strlen(name)), reason});
}

static void add_all(struct wanted_names *wanted, struct strings names, enum alias_reason reason) {
    LIST_FOR_EACH(name, names)
        wanted_add(wanted, *name, reason);
}

const char *wanted_tensorflow_config(const char *folder) {
    return places_first(folder, "include/external/local_config_cuda/cuda/cuda/cuda_config.h|"
                                "include/external/local_config_cuda/cuda/_virtual_includes/*/*/*/*/cuda_config.h");
}

static void add_config(struct wanted_names *wanted, const char *path) {
    add_all(wanted, library_names_configured(file_read_text(path, "header", MEBIBYTE)), ALIAS_CONFIGURED);
}

/* Returns whether the bytes are a program or library. */
static bool add_program(struct wanted_names *wanted, struct bytes file) {
    struct binary binary = binary_read(file);
    if (binary.format != BINARY_PE && binary.format != BINARY_ELF)
        return false;
    add_all(wanted, binary.versioned_imports, ALIAS_VERSIONED);
    add_all(wanted, binary.imports, ALIAS_IMPORTED);
    add_all(wanted, binary.delayed_imports, ALIAS_IMPORTED);
    add_all(wanted, library_names_mentioned(file), ALIAS_MENTIONED);
    return true;
}

static bool is_program_name(const char *name) {
    return text_among(text_lower(path_suffix(name)), ".pyd .dll .exe .so") || strstr(path_name(name), ".so.");
}

/* TensorFlow's header lists all that it loads, which saves reading a gigabyte of code. */
static void add_package(struct wanted_names *wanted, const struct package *package) {
    for (size_t i = 0; i < package->names.count; i++)
        if (text_matches(package->names.items[i], "*local_config_cuda/*/cuda_config.h")) {
            add_config(wanted, package->file_of(package, i));
            return;
        }
    struct wanted_names found = {0};
    struct string_set bundled = {0};
    for (size_t i = 0; i < package->names.count; i++) {
        if (!is_program_name(package->names.items[i]))
            continue;
        string_set_add(&bundled, text_lower(path_name(package->names.items[i])));
        struct bytes file = os_map(package->file_of(package, i));
        add_program(&found, file);
        os_unmap(file);
    }
    LIST_FOR_EACH(name, found)
        if (!string_set_has(&bundled, text_lower(name->name)))
            wanted_add(wanted, name->name, name->reason);
}

static const char *file_in_folder(const struct package *package, size_t index) {
    return path_join(package->folder, package->names.items[index]);
}

static void write_piece(void *file, struct bytes piece) {
    if (fwrite(piece.data, 1, piece.size, file) != piece.size)
        fail("cannot unpack the wheel: %s; free some space in %s", os_error(), path_native(os_temporary_root()));
}

/* One library may unpack to a gigabyte, so it goes through a file and not through memory. */
static const char *file_from_wheel(const struct package *package, size_t index) {
    const char *path = path_join(package->folder, "member");
    FILE *file = os_open(path, "wb");
    if (file)
        zip_stream(package->wheel, &package->wheel->items[index], write_piece, file);
    if (!file || fclose(file) != 0)
        fail("cannot write %s: %s; free some space there", path_native(path), os_error());
    return path;
}

static void add_wheel(struct wanted_names *wanted, const char *path) {
    struct zip_archive wheel = zip_open(path);
    struct package package = {.file_of = file_from_wheel, .folder = directory_temporary(), .wheel = &wheel};
    LIST_FOR_EACH(entry, wheel)
        strings_add(&package.names, entry->name);
    add_package(wanted, &package);
}

/* An extension of TensorFlow composes its names from pieces, so they are read from the package around it. */
static void add_enclosing_config(struct wanted_names *wanted, const char *path) {
    const char *folder = path_absolute(path), *config = NULL;
    for (int depth = 0; depth < 3 && !config; depth++)
        config = wanted_tensorflow_config(folder = path_parent(folder));
    if (config)
        add_config(wanted, config);
}

void wanted_read(struct wanted_names *wanted, const char *path) {
    if (directory_exists(path)) {
        add_package(wanted,
                    &(struct package){.names = directory_files(path), .file_of = file_in_folder, .folder = path});
        return;
    }
    struct bytes file = file_exists(path) ? os_map(path) : (struct bytes){0};
    if (!file.data)
        fail("cannot read %s: %s; give --for a program, an extension, a wheel or a cuda_config.h", path_native(path),
             os_stat(path).kind == OS_OTHER ? "it is not a file" : os_error());
    const char *text = file.size <= MEBIBYTE ? encoding_decode(file) : NULL;
    if (add_program(wanted, file))
        add_enclosing_config(wanted, path);
    else if (bytes_number(file, 0, 4) == 0x04034B50)
        add_wheel(wanted, path);
    else if (text && strstr(text, "TF_CU"))
        add_config(wanted, path);
    else
        fail("%s is not a program, an extension, a wheel or a cuda_config.h; name the libraries with --name",
             path_native(path));
    os_unmap(file);
}
