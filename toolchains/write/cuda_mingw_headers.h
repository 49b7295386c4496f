/* The toolkit's headers, fixed for clang with a MinGW target. The toolkit itself stays untouched. */
#pragma once
#include "toolchains/write/files.h"

/* `text` with the fixes for the header `name`, such as "crt/math_functions.hpp". */
const char *cuda_mingw_fix_header(const char *name, const char *text);

/* Adds links to the headers of the view, and copies of those that need a fix. */
void cuda_mingw_write_headers(struct survey *survey);
