/* The absolute path of itself that the assembler writes into each object. */
#pragma once

/* Leaves only the file's name there. An object with line numbers, or of any other shape, stays as it is. */
void msvc_object_name_shorten(const char *path);
