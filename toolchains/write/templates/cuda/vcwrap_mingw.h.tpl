// Included before each CUDA source that vcwrap's mingw back end compiles. Written by `vcwrap init`.
#pragma once
#pragma clang system_header

extern "C" {
// What MinGW's assert() calls.
static inline __device__ void _assert(const char *message, const char *file, unsigned line) {
    __assertfail(message, file, line, "", sizeof(char));
}
static inline __device__ void _wassert(const wchar_t *message, const wchar_t *file, unsigned line) {
    __assertfail((const char *)message, (const char *)file, line, "", sizeof(wchar_t));
}

// libcu++ names these two, which MinGW lacks. A call fails to link.
void *aligned_alloc(size_t alignment, size_t size);
int timespec_get(struct timespec *time, int base);
}

// Both the host and the device compile this, so neither can leave Windows' layout unnoticed.
namespace vcwrap_layout {
struct bit_fields {
    char low : 1;
    int high : 1;
};
static_assert(sizeof(long) == 4 && sizeof(wchar_t) == 2 && sizeof(void *) == 8 && sizeof(long double) == 16 &&
                  alignof(long double) == 16 && sizeof(bit_fields) == 4 + alignof(bit_fields),
              "vcwrap: an option changes the layout of types, so host and device code may disagree; remove it");
} // namespace vcwrap_layout
