#include "wrappers/wine/windows/hooks.h"

static void patch(void *place, const void *bytes, size_t size) {
    DWORD protection;
    if (!VirtualProtect(place, size, PAGE_EXECUTE_READWRITE, &protection))
        return;
    memcpy(place, bytes, size);
    VirtualProtect(place, size, protection, &protection);
}

#pragma pack(push, 1)
struct jump {
    BYTE through_next[6];
    ULONG_PTR target;
};
#pragma pack(pop)

static struct jump jump_to(ULONG_PTR target) {
    return (struct jump){{0xFF, 0x25}, target};
}

void replace_function(HMODULE module, const char *name, any_function *replacement) {
    struct jump jump = jump_to((ULONG_PTR)replacement);
    void *function = POINTER(GetProcAddress(module, name));
    if (function)
        patch(function, &jump, sizeof jump);
}

/* A system call starts with three instructions that run anywhere: two moves, and a test. A copy of them, and a jump to
 * the rest, stand for the original. Wine keeps that shape because Windows programs rely on it. */
any_function *wrap_system_call(const char *name, any_function *wrapper) {
    enum { START_SIZE = 16 };
    static struct {
        BYTE start[START_SIZE];
        struct jump rest;
    } *next;
    HMODULE ntdll = GetModuleHandleA("ntdll");
    const BYTE *code = POINTER(GetProcAddress(ntdll, name));
    if (!next)
        next = VirtualAlloc(NULL, 1, MEM_RESERVE | MEM_COMMIT, PAGE_EXECUTE_READWRITE);
    if (!next || !code || memcmp(code, "\x4C\x8B\xD1\xB8", 4) != 0 || memcmp(code + 8, "\xF6\x04\x25", 3) != 0)
        return NULL;
    memcpy(next->start, code, START_SIZE);
    next->rest = jump_to((ULONG_PTR)(code + START_SIZE));
    replace_function(ntdll, name, wrapper);
    return (any_function *)(ULONG_PTR)next++; /* NOLINT(performance-no-int-to-ptr) */
}

void replace_import(HMODULE module, const char *library, const char *name, any_function *replacement) {
    char *image = (char *)module;
    const IMAGE_NT_HEADERS *headers = (const IMAGE_NT_HEADERS *)(image + ((IMAGE_DOS_HEADER *)image)->e_lfanew);
    DWORD table = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    ULONG_PTR real = (ULONG_PTR)GetProcAddress(GetModuleHandleA(library), name), ours = (ULONG_PTR)replacement;
    for (const IMAGE_IMPORT_DESCRIPTOR *import = (void *)(image + table); import->Name; import++)
        for (ULONG_PTR *function = (ULONG_PTR *)(image + import->FirstThunk); *function; function++)
            if (*function == real)
                patch(function, &ours, sizeof ours);
}
