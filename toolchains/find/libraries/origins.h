/* Where a library comes from, known by its name. */
#pragma once

enum library_origin {
    ORIGIN_UNKNOWN,
    ORIGIN_WINDOWS, /* Windows 10 has it */
    ORIGIN_NVIDIA_DRIVER,
    ORIGIN_GRAPHICS_DRIVER, /* any vendor's installs it */
    ORIGIN_ZLIB_FOR_CUDNN,
    ORIGIN_DEBUG_RUNTIME, /* Visual C++'s, which may not be redistributed */
    ORIGIN_REDISTRIBUTABLE,
    ORIGIN_MINGW,
    ORIGIN_COUNT,
};

enum library_origin library_origin_of(const char *name);
