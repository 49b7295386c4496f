/* The toolkit's headers, fixed for clang with a MinGW target. The toolkit itself stays untouched. */
#pragma once

/* `text` with the fixes for the header `name`, such as "crt/math_functions.hpp". */
const char *cuda_mingw_fix_header(const char *name, const char *text);

/* Fills the new folder `to` with links to the headers in `from`, and with copies of those that need a fix. */
void cuda_mingw_write_headers(const char *from, const char *to);
