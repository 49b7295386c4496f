/* For the readers behind binary.h only: what each format supplies, and what they share. */
#pragma once
#include "support/formats/binary.h"

/* Each fills in `binary` from its `file`, or returns false and leaves it alone if that has another format. */
bool pe_read(struct binary *binary);
bool elf_read(struct binary *binary);
/* `image_header` is where a PE has its COFF header, and 0 for an object. */
bool coff_read(struct binary *binary, uint64_t image_header, uint64_t most_sections);

enum { COFF_HEADER_SIZE = 20 };

struct binary_exports pe_exports(const struct binary *binary);
struct binary_exports elf_exports(const struct binary *binary);

/* The NUL-terminated name at `offset`; empty if it is outside. */
const char *binary_name(struct bytes table, uint64_t offset);

/* Appends the section, with its size cut to what the file holds. */
void binary_add_section(struct binary *binary, struct binary_sections *sections, struct binary_section section);
