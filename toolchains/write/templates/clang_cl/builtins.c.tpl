/* The functions that clang's code calls where a processor has no instruction, and that Visual C++'s libraries lack.
 * `vcwrap init` compiles this for the clang-cl back end. Each is weak, so that any other definition wins. */
#define HELPER __attribute__((weak))

typedef unsigned long long u64;

/* Shifts right, and rounds to the nearest, or from halfway to an even number. */
static u64 round_off(u64 bits, int count) {
    u64 kept = bits >> count, lost = bits & ((1ULL << count) - 1), half = 1ULL << (count - 1);
    return kept + (lost > half || (lost == half && (kept & 1)));
}

/* The bits of a 16-bit number with so many bits of fraction: 10 in _Float16, and 7 in __bf16. */
static unsigned short narrow(double value, int fraction_bits) {
    u64 bits = __builtin_bit_cast(u64, value), fraction = bits & ((1ULL << 52) - 1);
    int bias = (1 << (14 - fraction_bits)) - 1, exponent = (int)(bits >> 52 & 0x7FF) - 1023 + bias;
    u64 infinity = (u64)(2 * bias + 1) << fraction_bits, result = 0;
    if (value != value)
        result = infinity | 1ULL << (fraction_bits - 1) | fraction >> (52 - fraction_bits);
    else if (exponent > 2 * bias)
        result = infinity;
    else if (exponent > 0)
        result = round_off((u64)exponent << 52 | fraction, 52 - fraction_bits);
    else if (exponent >= -fraction_bits)
        result = round_off(1ULL << 52 | fraction, 53 - fraction_bits - exponent);
    return (unsigned short)(bits >> 63 << 15 | result);
}

#if defined __FLT16_MAX__ && !defined __aarch64__ /* which has instructions for these */
HELPER _Float16 __truncdfhf2(double value) {
    return __builtin_bit_cast(_Float16, narrow(value, 10));
}

HELPER _Float16 __truncsfhf2(float value) {
    return __truncdfhf2(value);
}

HELPER float __extendhfsf2(_Float16 value) {
    unsigned bits = __builtin_bit_cast(unsigned short, value), rest = bits & 0x7FFF;
    float size = rest < 0x400 ? (float)rest * 0x1p-24F
                              : __builtin_bit_cast(float, (rest << 13) + ((rest < 0x7C00 ? 112U : 224U) << 23));
    return bits >> 15 ? -size : size;
}

HELPER double __extendhfdf2(_Float16 value) {
    return __extendhfsf2(value);
}
#endif

#if defined __FLT16_MAX__ && __clang_major__ >= 17
HELPER __bf16 __truncdfbf2(double value) {
    return __builtin_bit_cast(__bf16, narrow(value, 7));
}

HELPER __bf16 __truncsfbf2(float value) {
    return __truncdfbf2(value);
}
#endif

#ifdef __SIZEOF_INT128__
typedef unsigned __int128 u128;
typedef __int128 i128;

static int width_of(u128 value) {
    return value >> 64 ? 128 - __builtin_clzll((u64)(value >> 64)) : value ? 64 - __builtin_clzll((u64)value) : 0;
}

static u128 size_of(i128 value) {
    return value < 0 ? -(u128)value : (u128)value;
}

/* A divisor of 0 traps, as in a narrower division. */
HELPER u128 __udivmodti4(u128 rest, u128 divisor, u128 *remainder) {
    u128 quotient = 0;
    if (!(divisor >> 64) && (!(rest >> 64) || !divisor)) {
        volatile u64 narrow_divisor = (u64)divisor;
        quotient = (u64)rest / narrow_divisor;
        rest -= quotient * divisor;
    }
#ifdef __x86_64__
    else if (!(divisor >> 64)) {
        u64 high = (u64)(rest >> 64), low = (u64)rest, carried = high % (u64)divisor;
        __asm__("divq %2" : "+a"(low), "+d"(carried) : "r"((u64)divisor));
        quotient = (u128)(high / (u64)divisor) << 64 | low;
        rest = carried;
    }
#endif
    for (int shift = width_of(rest) - width_of(divisor); shift >= 0; shift--) {
        if (rest >= divisor << shift) {
            rest -= divisor << shift;
            quotient |= (u128)1 << shift;
        }
    }
    if (remainder)
        *remainder = rest;
    return quotient;
}

HELPER u128 __udivti3(u128 a, u128 b) {
    return __udivmodti4(a, b, 0);
}

HELPER u128 __umodti3(u128 a, u128 b) {
    __udivmodti4(a, b, &a);
    return a;
}

HELPER i128 __divti3(i128 a, i128 b) {
    u128 size = __udivti3(size_of(a), size_of(b));
    return (i128)((a < 0) != (b < 0) ? -size : size);
}

HELPER i128 __modti3(i128 a, i128 b) {
    u128 size = __umodti3(size_of(a), size_of(b));
    return (i128)(a < 0 ? -size : size);
}

HELPER i128 __muloti4(i128 a, i128 b, int *overflow) {
    u128 limit = ((u128)1 << 127) - ((a < 0) == (b < 0));
    *overflow = b && size_of(a) > __udivti3(limit, size_of(b));
    return (i128)((u128)a * (u128)b);
}

/* The top 63 bits, the last of them set if any below was, so that the one conversion rounds as the whole would. */
static long long top_of(u128 value, double *scale) {
    int shift = width_of(value) > 63 ? width_of(value) - 63 : 0;
    *scale = __builtin_bit_cast(double, (u64)(1023 + shift) << 52);
    return (long long)(value >> shift) | (value >> shift << shift != value);
}

#define FROM_128(type, suffix)                                                                                         \
    static type signed_##suffix(u128 size, int sign) {                                                                 \
        double scale;                                                                                                  \
        type top = (type)(sign * top_of(size, &scale));                                                                \
        return top * (type)scale;                                                                                      \
    }                                                                                                                  \
    HELPER type __floatunti##suffix(u128 value) {                                                                      \
        return signed_##suffix(value, 1);                                                                              \
    }                                                                                                                  \
    HELPER type __floatti##suffix(i128 value) {                                                                        \
        return signed_##suffix(size_of(value), value < 0 ? -1 : 1);                                                    \
    }

FROM_128(float, sf)
FROM_128(double, df)

HELPER u128 __fixunsdfti(double value) {
    if (!(value >= 1))
        return 0;
    u64 bits = __builtin_bit_cast(u64, value);
    int shift = (int)(bits >> 52) - 1023 - 52;
    u128 digits = 1ULL << 52 | (bits & ((1ULL << 52) - 1));
    return shift > 128 - 53 ? ~(u128)0 : shift < 0 ? digits >> -shift : digits << shift;
}

HELPER i128 __fixdfti(double value) {
    return (i128)(value < 0 ? -__fixunsdfti(-value) : __fixunsdfti(value));
}

HELPER u128 __fixunssfti(float value) {
    return __fixunsdfti(value);
}

HELPER i128 __fixsfti(float value) {
    return __fixdfti(value);
}

#ifdef __FLT16_MAX__
HELPER _Float16 __floatuntihf(u128 value) {
    return (_Float16)__floatuntidf(value);
}

HELPER _Float16 __floattihf(i128 value) {
    return (_Float16)__floattidf(value);
}

HELPER u128 __fixunshfti(_Float16 value) {
    return __fixunsdfti(value);
}

HELPER i128 __fixhfti(_Float16 value) {
    return __fixdfti(value);
}
#endif
#endif

/* Atomic objects that are too wide for an instruction. Each program and DLL has its own locks, as with compiler-rt. */
static int locks[64];

static int *lock(const void *object) {
    int *flag = &locks[(__UINTPTR_TYPE__)object / 16 % 64];
    while (__atomic_exchange_n(flag, 1, __ATOMIC_SEQ_CST))
        ;
    return flag;
}

/* Copies the object to `old`, and then replaces it, unless `expected` differs. Any of the three may be null. */
static _Bool swap(__SIZE_TYPE__ size, void *object, void *old, const void *expected, const void *desired) {
    int *flag = lock(object);
    unsigned char *bytes = object;
    _Bool agrees = !expected || !__builtin_memcmp(object, expected, size);
    for (__SIZE_TYPE__ i = 0; i < size; i++) {
        unsigned char byte = bytes[i];
        if (agrees && desired)
            bytes[i] = ((const unsigned char *)desired)[i];
        if (old)
            ((unsigned char *)old)[i] = byte;
    }
    __atomic_store_n(flag, 0, __ATOMIC_SEQ_CST);
    return agrees;
}

/* clang keeps these names for itself, so the functions get them only in the object. */
#ifdef __i386__
#define NAMED(name) __asm__("_" name)
#else
#define NAMED(name) __asm__(name)
#endif
HELPER void load(__SIZE_TYPE__ size, void *object, void *old) NAMED("__atomic_load");
HELPER void store(__SIZE_TYPE__ size, void *object, void *desired) NAMED("__atomic_store");
HELPER void exchange(__SIZE_TYPE__ size, void *object, void *desired, void *old) NAMED("__atomic_exchange");
HELPER _Bool compare(__SIZE_TYPE__ size, void *object, void *expected, void *desired) NAMED("__atomic_compare_exchange");
HELPER _Bool is_lock_free(void) NAMED("__atomic_is_lock_free");

void load(__SIZE_TYPE__ size, void *object, void *old) {
    swap(size, object, old, 0, 0);
}

void store(__SIZE_TYPE__ size, void *object, void *desired) {
    swap(size, object, 0, 0, desired);
}

void exchange(__SIZE_TYPE__ size, void *object, void *desired, void *old) {
    swap(size, object, old, 0, desired);
}

_Bool compare(__SIZE_TYPE__ size, void *object, void *expected, void *desired) {
    return swap(size, object, expected, expected, desired);
}

_Bool is_lock_free(void) {
    return 0;
}

/* Complex numbers keep their infinities, as Annex G of the C standard asks. */
static int is_infinite(double real, double imaginary) {
    return __builtin_isinf(real) || __builtin_isinf(imaginary);
}

/* Of a part of an infinite number, only its direction counts. */
static double direction(double part, int of_infinite) {
    return of_infinite || part != part ? __builtin_copysign(__builtin_isinf(part) != 0, part) : part;
}

static _Complex double infinite_product(double a, double b, double c, double d) {
    int first = is_infinite(a, b), second = is_infinite(c, d);
    a = direction(a, first), b = direction(b, first), c = direction(c, second), d = direction(d, second);
    return __builtin_complex(__builtin_inf() * (a * c - b * d), __builtin_inf() * (a * d + b * c));
}

HELPER _Complex double __muldc3(double a, double b, double c, double d) {
    double real = a * c - b * d, imaginary = a * d + b * c;
    int is_lost = real != real && imaginary != imaginary;
    if (is_lost && (is_infinite(a, b) || is_infinite(c, d) || is_infinite(a * c, b * d) || is_infinite(a * d, b * c)))
        return infinite_product(a, b, c, d);
    return __builtin_complex(real, imaginary);
}

HELPER _Complex double __divdc3(double a, double b, double c, double d) {
    if (c == 0 && d == 0)
        return __builtin_complex(a / c, b / c);
    if (is_infinite(a, b) && __builtin_isfinite(c) && __builtin_isfinite(d))
        return infinite_product(a, b, c, -d);
    if (is_infinite(c, d) && __builtin_isfinite(a) && __builtin_isfinite(b)) {
        c = direction(c, 1), d = direction(d, 1);
        return __builtin_complex(0.0 * (a * c + b * d), 0.0 * (b * c - a * d));
    }
    if (__builtin_fabs(c) < __builtin_fabs(d)) /* Smith's method divides by the larger part, to avoid overflow */
        return __divdc3(b, -a, d, -c);
    double ratio = d / c, divisor = c + d * ratio;
    return __builtin_complex((a + b * ratio) / divisor, (b - a * ratio) / divisor);
}

HELPER _Complex float __mulsc3(float a, float b, float c, float d) {
    return __muldc3(a, b, c, d);
}

HELPER _Complex float __divsc3(float a, float b, float c, float d) {
    return __divdc3(a, b, c, d);
}

#if defined __x86_64__ || defined __i386__
#include <cpuid.h>

/* For __builtin_cpu_supports() and __builtin_cpu_is(), which is told the vendor and no model. */
HELPER struct {
    unsigned vendor, type, subtype, features;
} __cpu_model;

enum { B = 1, C, D, SAVES_AVX = 0x6, SAVES_AVX512 = 0xE6, EXTENDED = (int)0x80000001 };

/* In the order of the bits of `features`: where cpuid tells of each, and what the system must save for it. */
static const struct {
    int leaf, word, bit, saves;
} features[] = {
    {1, D, 15}, {1, D, 23}, {1, C, 23}, {1, D, 25}, {1, D, 26}, {1, C, 0}, {1, C, 9}, {1, C, 19}, {1, C, 20},
    {1, C, 28, SAVES_AVX}, {7, B, 5, SAVES_AVX}, {EXTENDED, C, 6}, {EXTENDED, C, 16, SAVES_AVX},
    {EXTENDED, C, 11, SAVES_AVX}, {1, C, 12, SAVES_AVX}, {7, B, 16, SAVES_AVX512}, {7, B, 3}, {7, B, 8}, {1, C, 25},
    {1, C, 1}, {7, B, 31, SAVES_AVX512}, {7, B, 30, SAVES_AVX512}, {7, B, 17, SAVES_AVX512}, {7, B, 28, SAVES_AVX512},
    {7, B, 27, SAVES_AVX512}, {7, B, 26, SAVES_AVX512}, {7, C, 1, SAVES_AVX512}, {7, B, 21, SAVES_AVX512},
    {7, D, 2, SAVES_AVX512}, {7, D, 3, SAVES_AVX512}, {7, C, 14, SAVES_AVX512}, {7, C, 6, SAVES_AVX512},
};

static unsigned ask_processor(int leaf, int word) {
    unsigned words[4] = {0};
    __get_cpuid_count((unsigned)leaf, 0, &words[0], &words[B], &words[C], &words[D]);
    return words[word];
}

HELPER void __cpu_indicator_init(void) {
    unsigned saved = 0, vendor = ask_processor(0, B);
    if (ask_processor(1, C) & bit_OSXSAVE)
        __asm__("xgetbv" : "=a"(saved) : "c"(0) : "edx");
    for (int i = 0; i < 32; i++)
        if ((saved & features[i].saves) == features[i].saves)
            __cpu_model.features |= (ask_processor(features[i].leaf, features[i].word) >> features[i].bit & 1) << i;
    __cpu_model.vendor = vendor == signature_INTEL_ebx ? 1 : vendor == signature_AMD_ebx ? 2 : 3;
}

__attribute__((constructor(101))) static void before_main(void) {
    __cpu_indicator_init();
}
#endif
