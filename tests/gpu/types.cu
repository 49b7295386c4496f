// Asks the host and the device the same questions about types. Both answers can be read from the object.
#include <stddef.h>

struct Mixed {
    char tag;
    double real;
    short small;
    int field : 2;
};

template <class A, class B> struct Same { enum { value = 0 }; };
template <class A> struct Same<A, A> { enum { value = 1 }; };

#define FACTS                                                                                                          \
    251, 252, 253, (char)200 > 0, sizeof(Mixed), offsetof(Mixed, small), Mixed{0, 0, 0, -1}.field > 0,                 \
        Same<wchar_t, unsigned short>::value, Same<decltype(u8'a'), char>::value, sizeof(L"é"), 254

extern const unsigned char host_facts[] = {FACTS};
__device__ unsigned char device_facts[] = {FACTS};

// What the host wrote, as a kernel reads it: by value, and through a pointer at any alignment that the layout allows.
struct Written {
    char mark[16];
    Mixed records[2];
};
extern const Written written = {"the host wrote:", {{'m', 0.5, 7, 1}, {(char)200, 4096.0, -300, -1}}};

extern "C" __global__ void read_mixed(Mixed first, const Mixed *records, long long *fields) {
    fields[0] = first.small;
    fields[1] = records[1].tag;
    fields[2] = (long long)records[1].real;
    fields[3] = records[1].small;
    fields[4] = records[1].field;
}
