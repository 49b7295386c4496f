/* The host's part of a device link with vcwrap's mingw back end. Written by `vcwrap init`.
 * MODULES(EACH) names the linked objects. The constructor of each calls its function here, and the last one registers
 * the linked code and then every object's kernels and variables. */
#include <stdlib.h>

struct fatbin_wrapper {
    int magic, version;
    const void *data;
    const void **parts; /* the objects' own fatbins, from which the driver can link for another GPU; ends with NULL */
};

typedef void registration(void **handle);

void **__cudaRegisterFatBinary(const struct fatbin_wrapper *wrapper);
void __cudaRegisterFatBinaryEnd(void **handle);
void __cudaUnregisterFatBinary(void **handle);

__asm__(".section .nv_fatbin, \"dr\"\n"
        ".balign 8\n"
        "linked_code: .incbin \"device.fatbin\"\n"
        ".text\n");
extern const char linked_code[];

#define ONE(id) +1
enum { MODULE_COUNT = MODULES(ONE) };

static const void *parts[MODULE_COUNT + 1];
static registration *registrations[MODULE_COUNT];
static void **handle;

__attribute__((section(".nvFatBinSegment"))) static const struct fatbin_wrapper linked = {0x466243b1, 2, linked_code, parts};

static void unregister(void) {
    __cudaUnregisterFatBinary(handle);
}

static void arrive(registration *callback, const struct fatbin_wrapper *own) {
    static int arrived;
    parts[arrived] = own->data;
    registrations[arrived] = callback;
    if (++arrived < MODULE_COUNT)
        return;
    handle = __cudaRegisterFatBinary(&linked);
    for (int i = 0; i < MODULE_COUNT; i++)
        registrations[i](handle);
    __cudaRegisterFatBinaryEnd(handle);
    atexit(unregister);
}

/* Naming each object's wrapper makes the linker take all of them from their archives, so that all arrive. */
#define ENTRY(id)                                                                                                      \
    extern const struct fatbin_wrapper __fatbinwrap##id;                                                               \
    void __cudaRegisterLinkedBinary##id(registration *callback) {                                                      \
        arrive(callback, &__fatbinwrap##id);                                                                           \
    }
MODULES(ENTRY)
