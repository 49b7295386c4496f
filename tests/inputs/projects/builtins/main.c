/* Prints what clang's helper functions give. The same source is built for Linux, whose libgcc is the oracle. */
#include <stdio.h>
#include <string.h>

typedef unsigned __int128 u128;
typedef __int128 i128;

static unsigned long long state = 1, sum;

static unsigned long long next(void) {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return state ^ state >> 29;
}

static u128 wide(void) {
    u128 high = next();
    u128 all = high << 64 | next();
    return all >> next() % 128;
}

static void add(const void *value, size_t size) {
    for (size_t i = 0; i < size; i++)
        sum = sum * 1099511628211ULL + ((const unsigned char *)value)[i];
}

#define ADD(type, value) add(&(type){(type)(value)}, sizeof(type))

static void show(const char *name) {
    printf("%s %llx\n", name, sum);
    sum = 0;
}

/* C asks only that some part of an infinite result is infinite. */
static void show_complex(_Complex double value) {
    if (__builtin_isinf(__real__ value) || __builtin_isinf(__imag__ value))
        value = __builtin_inf();
    for (int i = 0; i < 2; i++) {
        double part = i ? __imag__ value : __real__ value;
        printf("%g%c", __builtin_isnan(part) ? -1 : part + 0.0, i ? '\n' : ' ');
    }
}

static void integers(void) {
    for (int i = 0; i < 20000; i++) {
        u128 a = wide(), b = wide() | 1;
        i128 c = (i128)(i & 1 ? a : -a), d = (i128)(i & 2 ? b : -b) | 2;
        ADD(u128, a / b), ADD(u128, a % b), ADD(i128, c / d), ADD(i128, c % d);
    }
    show("division");
    for (int i = 0; i < 20000; i++) {
        u128 a = wide();
        i128 c = (i128)(a >> 2) * (i & 1 ? 1 : -1);
        ADD(double, a), ADD(float, a), ADD(double, c), ADD(float, c);
        ADD(u128, (double)(a >> 1) / 3), ADD(i128, (double)c / 3), ADD(u128, (float)(a >> 1)), ADD(i128, (float)c);
    }
    show("conversion");
}

static void halves(void) {
    for (unsigned bits = 0; bits < 65536; bits++) {
        _Float16 half = __builtin_bit_cast(_Float16, (unsigned short)bits);
        double value = half;
        if (__builtin_isnan(value))
            continue;
        ADD(double, value), ADD(_Float16, value * 1.0007), ADD(_Float16, (float)value * 0.37F);
        ADD(_Float16, value + value / 2048);
    }
    show("halves");
}

int main(void) {
    integers();
    halves();
    volatile double parts[] = {0, 1.5, -4, __builtin_inf()};
    for (int i = 0; i < 256; i++) {
        _Complex double a = __builtin_complex(parts[i & 3], parts[i >> 2 & 3]);
        _Complex double b = __builtin_complex(parts[i >> 4 & 3], parts[i >> 6]);
        show_complex(a * b), show_complex(a / b), show_complex((_Complex float)a / (_Complex float)b);
    }
    static _Atomic struct three {
        long long a, b, c;
    } shared;
    static _Atomic i128 counter = 5;
    struct three expected = {0}, desired = {1, 2, 3};
    for (int i = 0; i < 2; i++)
        printf("%d ", __c11_atomic_compare_exchange_strong(&shared, &expected, desired, 5, 5));
    printf("%lld %d\n", expected.c, (int)++counter);
    printf("%d %d %d %d\n", __builtin_cpu_supports("sse4.2"), __builtin_cpu_supports("avx2"),
           __builtin_cpu_supports("avx512vl"), __builtin_cpu_supports("xop"));
    return 0;
}
