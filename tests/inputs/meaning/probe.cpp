/* Prints NAME=VALUE for each fact that the flags decide. It is C and C++, and includes only what a fact needs.
 * wanted.h, which the test writes, defines WANT_NAME for the facts of a case, and MACROS to show its macros. */
#include "wanted.h"

#ifdef __cplusplus
#define C_FUNCTION extern "C"
#else
#define C_FUNCTION extern
#endif
#ifdef _MSC_VER
#define NOT_INLINED __declspec(noinline)
#else
#define NOT_INLINED __attribute__((noinline))
#endif
C_FUNCTION int putchar(int);

static void text(const char *rest) {
    while (*rest)
        putchar(*rest++);
}

static void digits(unsigned long long number) {
    if (number > 9)
        digits(number / 10);
    putchar((int)('0' + number % 10));
}

static void fact(const char *name, long long value) {
    text(name);
    text(value < 0 ? "=-" : "=");
    digits((unsigned long long)(value < 0 ? -value : value));
    text("\n");
}

#define QUOTE(...) #__VA_ARGS__
#define MACRO(name) text(#name "="), text(EXPANDED(name)), text("\n")
#define EXPANDED(...) QUOTE(__VA_ARGS__)

volatile double one = 1, zero = 0;
volatile int largest = 2147483647;

struct padded {
    char first;
    double second;
};

#ifdef WANT_fused
NOT_INLINED double multiply_add(double x, double y, double z) {
    return x * y + z;
}
#endif
#ifdef WANT_wrapped
NOT_INLINED int double_and_halve(int x) {
    return x * 2 / 2;
}
#endif
#ifdef WANT_isnan
#include <math.h>
#endif
#ifdef WANT_extensions
#include <math.h>
#include <string>
using namespace std;
#include <windows.h>
auto deduced() {
    return _hypot(3, 4);
}
#endif
#ifdef WANT_header
#include <string.h>
#include "order.h"
#endif
#ifdef WANT_library
C_FUNCTION int from_library(void);
#endif

#if defined WANT_destroyed || defined WANT_destroyed_past_c
volatile int destroyed;
struct local {
    ~local() {
        destroyed = 1;
    }
};
NOT_INLINED void throw_it() {
    if (largest)
        throw 1;
}
void (*volatile thrower)() = throw_it;
#ifdef WANT_destroyed_past_c
extern "C"
#endif
    NOT_INLINED void
    call_it() {
    thrower();
}
NOT_INLINED void hold_local() {
    local held;
    call_it();
}
static int unwinds() {
    try {
        hold_local();
    } catch (int) {
        return destroyed;
    }
    return -1;
}
#endif

#ifdef WANT_member_pointer
struct plain {};
#endif
#ifdef WANT_vtordisp
struct base {
    virtual void f() {}
};
struct derived : virtual base {
    derived() {}
    void f() {}
};
#endif
#ifdef WANT_enum_size
enum wide { WIDE = 0x100000000LL };
#endif
#ifdef WANT_copies
int copies;
struct counted {
    counted() {}
    counted(const counted &) {
        copies++;
    }
};
counted named() {
    counted result;
    return result;
}
#endif
#ifdef WANT_recursion
constexpr int depth(int n) {
    return n ? depth(n - 1) + 1 : 0;
}
#endif
#ifdef WANT_wchar_is_short
template <class T> struct is_short {
    enum { value = 0 };
};
template <> struct is_short<unsigned short> {
    enum { value = 1 };
};
#endif

int main(void) {
    fact("char", (char)(largest & 255));
    fact("padded", sizeof(struct padded));
    fact("cpp", sizeof('a') == 1);
    MACROS;
#ifdef WANT_fused
    fact("fused", multiply_add(one + 1.0 / (1 << 30), one - 1.0 / (1 << 30), -one) != 0);
#endif
#ifdef WANT_wrapped
    fact("wrapped", double_and_halve(largest));
#endif
#ifdef WANT_isnan
    fact("isnan", isnan(zero / zero) && isinf(one / zero));
#endif
#ifdef WANT_extensions
    fact("extensions", (int)deduced());
#endif
#ifdef WANT_header
    fact("header", ORDER);
#endif
#ifdef WANT_library
    fact("library", from_library());
#endif
#ifdef WANT_destroyed
    fact("destroyed", unwinds());
#endif
#ifdef WANT_destroyed_past_c
    fact("destroyed_past_c", unwinds());
#endif
#ifdef WANT_member_pointer
    fact("member_pointer", sizeof(void(plain::*)()));
#endif
#ifdef WANT_vtordisp
    fact("vtordisp", sizeof(derived));
#endif
#ifdef WANT_enum_size
    fact("enum_size", sizeof(wide));
#endif
#ifdef WANT_copies
    named();
    fact("copies", copies);
#endif
#ifdef WANT_recursion
    constexpr int reached = depth(100);
    fact("recursion", reached);
#endif
#ifdef WANT_wchar_is_short
    fact("wchar_is_short", is_short<decltype(L'a')>::value);
#endif
#ifdef WANT_literal
    fact("literal", sizeof "é" * 10 + sizeof L"é" / sizeof(wchar_t));
#endif
#ifdef WANT_trigraph
    fact("trigraph", sizeof "??=" == 2);
#endif
#ifdef WANT_words
    fact("words", true and not false);
#endif
#ifdef WANT_call
    fact("call", F(3));
#endif
    return 0;
}
