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

// <math.h> hides these under a strict standard.
_CRTIMP double _j0(double), _j1(double), _jn(int, double), _y0(double), _y1(double), _yn(int, double);
}

// nvcc has these for the host too, and clang only for the device.
#define VCWRAP_LEAST_AND_GREATEST(prefix, result, first, second)                                                       \
    static inline __host__ result prefix##min(first a, second b) {                                                     \
        return a != a || (result)b < (result)a ? (result)b : (result)a;                                                \
    }                                                                                                                  \
    static inline __host__ result prefix##max(first a, second b) {                                                     \
        return a != a || (result)b > (result)a ? (result)b : (result)a;                                                \
    }
#define VCWRAP_EVERY_MIX(narrow, wide)                                                                                 \
    VCWRAP_LEAST_AND_GREATEST(, narrow, narrow, narrow)                                                                \
    VCWRAP_LEAST_AND_GREATEST(, wide, narrow, wide)                                                                    \
    VCWRAP_LEAST_AND_GREATEST(, wide, wide, narrow)                                                                    \
    VCWRAP_LEAST_AND_GREATEST(, wide, wide, wide)
VCWRAP_EVERY_MIX(int, unsigned)
VCWRAP_EVERY_MIX(long, unsigned long)
VCWRAP_EVERY_MIX(long long, unsigned long long)
VCWRAP_EVERY_MIX(float, double)
VCWRAP_LEAST_AND_GREATEST(u, unsigned, unsigned, unsigned)
VCWRAP_LEAST_AND_GREATEST(ll, long long, long long, long long)
VCWRAP_LEAST_AND_GREATEST(ull, unsigned long long, unsigned long long, unsigned long long)
#undef VCWRAP_EVERY_MIX
#undef VCWRAP_LEAST_AND_GREATEST
static inline __host__ double exp10(double a) { return pow(10.0, a); }
static inline __host__ float exp10f(float a) { return (float)exp10((double)a); }
static inline __host__ float exp10(float a) { return exp10f(a); }
static inline __host__ void sincos(float a, float *sine, float *cosine) { sincosf(a, sine, cosine); }
static inline __host__ float j0f(float a) { return (float)_j0(a); }
static inline __host__ float j1f(float a) { return (float)_j1(a); }
static inline __host__ float jnf(int order, float a) { return (float)_jn(order, a); }
static inline __host__ float y0f(float a) { return (float)_y0(a); }
static inline __host__ float y1f(float a) { return (float)_y1(a); }
static inline __host__ float ynf(int order, float a) { return (float)_yn(order, a); }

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
