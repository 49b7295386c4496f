/* Programs, libraries and objects: PE, COFF and little-endian ELF, read from bytes that may be anything.
 * What lies outside the bytes is left out. A list holds at most BINARY_MOST_ENTRIES entries, and a name at most
 * BINARY_LONGEST_NAME bytes. The bytes must outlive the result. */
#pragma once
#include "support/base/buffer.h"
#include "support/base/strings.h"

enum { BINARY_MOST_ENTRIES = 65536, BINARY_LONGEST_NAME = 4096 };

/* BINARY_IMPORT is a member of an import library, and BINARY_LTCG an object from cl's /GL. */
enum binary_format { BINARY_UNKNOWN, BINARY_PE, BINARY_COFF, BINARY_IMPORT, BINARY_LTCG, BINARY_ELF };

struct binary_section {
    const char *name;
    uint64_t address;      /* relative to the image's base */
    uint64_t offset, size; /* in the file; the size is 0 if it has no bytes there */
};

struct binary_sections {
    LIST_OF(struct binary_section);
};

enum { BINARY_DEBUG_CODEVIEW = 2, BINARY_DEBUG_REPRO = 16 };

/* A row of a PE's debug directory. */
struct binary_debug_entry {
    uint32_t type;
    uint64_t stamp_offset; /* of its time stamp, 4 bytes */
    uint64_t offset, size; /* of its data */
    const char *pdb;       /* for CodeView, whose GUID and age are the 20 bytes at offset + 4; otherwise NULL */
};

struct binary_debug_entries {
    LIST_OF(struct binary_debug_entry);
};

struct binary {
    struct bytes file;
    enum binary_format format;
    const char *machine; /* "x64", "x86", "arm64" or "unknown" */
    bool is_64_bit;
    bool truncated;  /* the file ends before a section or segment does */
    bool is_library; /* a DLL; or an ELF that is position-independent and names no interpreter */
    struct binary_sections sections;
    struct binary_sections loaded;  /* what the loader maps: a PE's sections, an ELF's segments */
    struct strings imports;         /* libraries needed to start, in order */
    struct strings delayed_imports; /* PE: libraries loaded at the first call */
    const char *soname;             /* the name that a library gives itself, or NULL */

    /* PE and COFF. Offsets are in the file, of 4 bytes, and 0 where there is no such field. */
    uint64_t stamp_offset, checksum_offset, export_stamp_offset;
    struct binary_debug_entries debug;
    const char *file_version; /* "6.14.11.12090", from the version resource; or NULL */

    /* ELF. Lists are split, with $ORIGIN as written. */
    struct strings rpath, runpath;
    struct strings versioned_imports; /* the imports whose symbols are asked for by version */
    const char *interpreter;          /* or NULL */
};

/* `format` is BINARY_UNKNOWN for any other file. */
struct binary binary_read(struct bytes file);

/* The file's bytes from a loaded address to the end of its section or segment; `data` is NULL if there are none. */
struct bytes binary_at(const struct binary *binary, uint64_t address);

struct binary_export {
    const char *name;
    uint64_t address;
};

struct binary_exports {
    LIST_OF(struct binary_export);
};

/* A PE's named exports, or an ELF's functions, which have one entry for each version. */
struct binary_exports binary_exports(const struct binary *binary);
/* What an exported x86 function returns, if its whole body is `return CONSTANT`; otherwise 0. */
uint32_t binary_exported_constant(const struct binary *binary, const char *name);
