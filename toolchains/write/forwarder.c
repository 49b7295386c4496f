#include "toolchains/write/forwarder.h"

#include "support/base/arena.h"
#include "support/base/list.h"

#include <stdint.h>
#include <string.h>

/* Places in the file. The one section follows the headers, and is loaded at PAGE. */
enum { BLOCK = 0x200, PAGE = 0x1000, COFF = 0x44, OPTIONAL = COFF + 20, OPTIONAL_SIZE = 240 };
enum { SECTION = OPTIONAL + OPTIONAL_SIZE, EXPORTS = BLOCK, FILE_SIZE = 2 * BLOCK };
/* Places in the section, after the export directory. */
enum { FUNCTIONS = 40, NAMES = 44, ORDINALS = 48, TEXTS = 52 };

struct bytes forwarder_dll(const char *name, const char *function, const char *target) {
    size_t function_at = TEXTS + strlen(name) + 1, target_at = function_at + strlen(function) + 1;
    const struct {
        size_t at, size;
        uint64_t value;
    } fields[] = {
        {0, 2, 0x5A4D},                      /* "MZ" */
        {0x3C, 4, COFF - 4},                 /* where the signature is */
        {COFF - 4, 4, 0x4550},               /* "PE" */
        {COFF, 2, 0x8664},                   /* Machine */
        {COFF + 2, 2, 1},                    /* NumberOfSections */
        {COFF + 16, 2, OPTIONAL_SIZE},       /* SizeOfOptionalHeader */
        {COFF + 18, 2, 0x2022},              /* an executable DLL that takes large addresses */
        {OPTIONAL, 2, 0x20B},                /* PE32+ */
        {OPTIONAL + 24, 8, 0x180000000},     /* ImageBase */
        {OPTIONAL + 32, 4, PAGE},            /* SectionAlignment */
        {OPTIONAL + 36, 4, BLOCK},           /* FileAlignment */
        {OPTIONAL + 48, 2, 6},               /* MajorSubsystemVersion */
        {OPTIONAL + 56, 4, PAGE + PAGE},     /* SizeOfImage */
        {OPTIONAL + 60, 4, BLOCK},           /* SizeOfHeaders */
        {OPTIONAL + 68, 2, 3},               /* the console subsystem */
        {OPTIONAL + 70, 2, 0x160},           /* it may be loaded anywhere, and runs no data */
        {OPTIONAL + 108, 4, 16},             /* NumberOfRvaAndSizes */
        {OPTIONAL + 112, 4, PAGE},           /* the export directory */
        {OPTIONAL + 116, 4, BLOCK},          /* its size: an address inside it marks a forwarder */
        {SECTION + 8, 4, BLOCK},             /* VirtualSize */
        {SECTION + 12, 4, PAGE},             /* VirtualAddress */
        {SECTION + 16, 4, BLOCK},            /* SizeOfRawData */
        {SECTION + 20, 4, EXPORTS},          /* PointerToRawData */
        {SECTION + 36, 4, 0x40000040},       /* readable data */
        {EXPORTS + 12, 4, PAGE + TEXTS},     /* Name */
        {EXPORTS + 16, 4, 1},                /* Base */
        {EXPORTS + 20, 4, 1},                /* NumberOfFunctions */
        {EXPORTS + 24, 4, 1},                /* NumberOfNames */
        {EXPORTS + 28, 4, PAGE + FUNCTIONS}, /* AddressOfFunctions */
        {EXPORTS + 32, 4, PAGE + NAMES},     /* AddressOfNames */
        {EXPORTS + 36, 4, PAGE + ORDINALS},  /* AddressOfNameOrdinals */
        {EXPORTS + FUNCTIONS, 4, PAGE + target_at},
        {EXPORTS + NAMES, 4, PAGE + function_at},
    };
    char *file = arena_allocate(FILE_SIZE);
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        for (size_t byte = 0; byte < fields[i].size; byte++)
            file[fields[i].at + byte] = (char)(fields[i].value >> (8 * byte));
    memcpy(file + SECTION, ".edata", sizeof ".edata");
    memcpy(file + EXPORTS + TEXTS, name, strlen(name) + 1);
    memcpy(file + EXPORTS + function_at, function, strlen(function) + 1);
    memcpy(file + EXPORTS + target_at, target, strlen(target) + 1);
    return (struct bytes){file, FILE_SIZE};
}
