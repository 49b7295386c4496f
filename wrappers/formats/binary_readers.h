/* Inside binary/ only: what each format supplies, and what they share. */
#pragma once
#include "wrappers/formats/binary.h"

/* Each fills in `binary` from its `file`, or returns false and leaves it alone if that has another format. */
bool pe_read(struct binary *binary);
bool coff_read(struct binary *binary);
bool elf_read(struct binary *binary);

/* The address of an export, or 0. */
uint64_t pe_export_address(const struct binary *binary, const char *name);
uint64_t elf_export_address(const struct binary *binary, const char *name);

/* The NUL-terminated name at `offset`; empty if it is outside. */
const char *binary_name(struct bytes table, uint64_t offset);
/* Whether the name at `offset` is `name`. Allocates nothing. */
bool binary_name_is(struct bytes table, uint64_t offset, const char *name);

/* Appends the section, with its size cut to what the file holds. */
void binary_add_section(struct binary *binary, struct binary_sections *sections, struct binary_section section);
