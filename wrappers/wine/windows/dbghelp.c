/* What Wine's dbghelp and its debugger need in order to use the debug information of vcwrap's builds. */
#include "wrappers/wine/windows/hooks.h"

#include <dbghelp.h>

static bool is_wines(HMODULE module) {
    static const char mark[] = "Wine builtin DLL";
    return memcmp((char *)module + sizeof(IMAGE_DOS_HEADER), mark, sizeof mark) == 0;
}

/* A PDB lists the streams of optional debug data. Since Visual Studio 2022 the list has a twelfth entry, and Wine 8
 * refuses the whole file for that. So dbghelp gets a private view of the file, in which the list has eleven. */

enum { MODULES_STREAM = 3, LIST_SIZE_FIELD = 12, KNOWN_LIST_SIZE = 22 };

struct pdb_header {
    char magic[32];
    DWORD block_size, free_map, block_count, directory_size, unused, directory_map;
};

/* A word of a block; NULL if it lies outside the view. */
static DWORD *word_at(struct pdb_header *pdb, size_t size, DWORD block, size_t index) {
    size_t offset = (size_t)block * pdb->block_size + index * sizeof(DWORD);
    return offset + sizeof(DWORD) <= size ? (DWORD *)((char *)pdb + offset) : NULL;
}

/* The directory holds the number of streams, their sizes, and then the blocks of each. */
static DWORD directory_word(struct pdb_header *pdb, size_t size, size_t index) {
    size_t words = pdb->block_size / sizeof(DWORD);
    const DWORD *block = word_at(pdb, size, pdb->directory_map, index / words);
    const DWORD *word = block ? word_at(pdb, size, *block, index % words) : NULL;
    return word ? *word : 0;
}

static void shorten_list(struct pdb_header *pdb, size_t size) {
    size_t index = (size_t)1 + directory_word(pdb, size, 0);
    for (size_t stream = 0; stream < MODULES_STREAM; stream++) {
        DWORD bytes = directory_word(pdb, size, 1 + stream);
        index += bytes == MAXDWORD ? 0 : ((size_t)bytes + pdb->block_size - 1) / pdb->block_size;
    }
    DWORD block = directory_word(pdb, size, index), *list_size = word_at(pdb, size, block, LIST_SIZE_FIELD);
    if (block && list_size && *list_size > KNOWN_LIST_SIZE)
        *list_size = KNOWN_LIST_SIZE;
}

static void *WINAPI map_view(HANDLE mapping, DWORD access, DWORD high, DWORD low, SIZE_T size) {
    static const char magic[] = "Microsoft C/C++ MSF 7.00";
    bool is_whole = access == FILE_MAP_READ && !high && !low && !size;
    struct pdb_header *view = MapViewOfFile(mapping, is_whole ? FILE_MAP_COPY : access, high, low, size);
    MEMORY_BASIC_INFORMATION region;
    if (view && is_whole && memcmp(view->magic, magic, sizeof magic - 1) == 0 && view->block_size >= sizeof *view &&
        VirtualQuery(view, &region, sizeof region))
        shorten_list(view, region.RegionSize);
    return view;
}

WCHAR *wine_get_dos_file_name(const char *path);

/* dbghelp takes each source's path for one of Linux, and would start a relative one at the working directory. */
static WCHAR *source_name(const char *path) {
    if (*path == '/')
        return IMPORTED(GetModuleHandleA("kernel32"), wine_get_dos_file_name)(path);
    int size = (int)strlen(path) + 1;
    WCHAR *wide = HeapAlloc(GetProcessHeap(), 0, (size_t)size * sizeof *wide);
    if (wide)
        MultiByteToWideChar(CP_UTF8, 0, path, size, wide, size);
    return wide;
}

void mend_dbghelp(HMODULE dbghelp) {
    if (!is_wines(dbghelp))
        return;
    replace_import(dbghelp, "kernel32", "MapViewOfFile", (any_function *)map_view);
    replace_import(dbghelp, "kernel32", "wine_get_dos_file_name", (any_function *)source_name);
}

/* The debugger knows a source only by the whole path that was recorded, which in a reproducible build is no real one.
 */

static bool is_separator(char c) {
    return c == '/' || c == '\\';
}

/* The path from where the source was compiled. See wine_source_path(). */
static const char *without_root(const char *path) {
    if (_strnicmp(path, "X:", 2) == 0 && _strnicmp(path + 3, "src", 3) == 0 && is_separator(path[6]))
        path += sizeof "X:/src";
    else if (_strnicmp(path, "W:", 2) == 0)
        path += sizeof "W:";
    while ((*path == '.' || *path == '-') && is_separator(path[1]))
        path += 2;
    return path;
}

/* Whether one path is the end of the other. */
static bool is_same_source(const char *first, const char *second) {
    const char *a = first + strlen(first), *b = second + strlen(second);
    while (a > first && b > second && (_strnicmp(a - 1, b - 1, 1) == 0 || (is_separator(a[-1]) && is_separator(b[-1]))))
        a--, b--;
    return (a == first && (b == second || is_separator(b[-1]) || is_separator(*a))) ||
           (b == second && is_separator(a[-1]));
}

struct line_search {
    const char *source;
    PSYM_ENUMLINES_CALLBACK take;
    void *context;
};

static BOOL CALLBACK take_line(SRCCODEINFO *line, void *context) {
    const struct line_search *search = context;
    return !is_same_source(without_root(search->source), without_root(line->FileName)) ||
           search->take(line, search->context);
}

static BOOL WINAPI search_lines(HANDLE process, ULONG64 base, const char *object, const char *source,
                                PSYM_ENUMLINES_CALLBACK take, void *context) {
    return IMPORTED(GetModuleHandleA("dbghelp"), SymEnumLines)(process, base, object, "*", take_line,
                                                               &(struct line_search){source, take, context});
}

static BOOL WINAPI line_at(HANDLE process, DWORD64 address, DWORD *distance, IMAGEHLP_LINE64 *line) {
    static char roots[32768], found[MAX_PATH];
    if (!IMPORTED(GetModuleHandleA("dbghelp"), SymGetLineFromAddr64)(process, address, distance, line))
        return FALSE;
    GetEnvironmentVariableA(SOURCE_ROOTS_VARIABLE, roots, sizeof roots);
    DWORD size = SearchPathA(roots, without_root(line->FileName), NULL, sizeof found, found, NULL);
    if (size && size < sizeof found)
        line->FileName = found;
    return TRUE;
}

/* Whether clang addresses this variable from RBP. It does where the function sets that up as its frame register, except
 * for the locals of one that then aligns its stack. */
static bool is_by_frame_register(HANDLE process, const SYMBOL_INFO *variable) {
    enum { RBP = 5, MOST_LEVELS = 64 };
    HMODULE dbghelp = GetModuleHandleA("dbghelp");
    __typeof__(&SymGetTypeInfo) ask = IMPORTED(dbghelp, SymGetTypeInfo);
    DWORD64 address = 0;
    ULONG scope = variable->info; /* MinGW-w64's name for the index */
    for (int level = 0; level < MOST_LEVELS && !address; level++)
        if (ask(process, variable->ModBase, scope, TI_GET_LEXICALPARENT, &scope))
            ask(process, variable->ModBase, scope, TI_GET_ADDRESS, &address);
    const RUNTIME_FUNCTION *function = IMPORTED(dbghelp, SymFunctionTableAccess64)(process, address);
    const char *image = POINTER(variable->ModBase);
    IMAGE_DOS_HEADER start;
    IMAGE_NT_HEADERS64 headers;
    BYTE unwind[4], code[3];
    return function && ReadProcessMemory(process, image, &start, sizeof start, NULL) &&
           ReadProcessMemory(process, image + start.e_lfanew, &headers, sizeof headers, NULL) &&
           headers.OptionalHeader.MinorLinkerVersion == 0 /* lld's */ &&
           ReadProcessMemory(process, image + function->UnwindData, unwind, sizeof unwind, NULL) &&
           (unwind[3] & 15) == RBP &&
           ReadProcessMemory(process, image + function->BeginAddress + unwind[1], code, sizeof code, NULL) &&
           ((variable->Flags & SYMFLAG_PARAMETER) || code[0] != 0x48 || code[2] != 0xE4 /* and rsp, ... */);
}

struct symbol_search {
    HANDLE process;
    PSYM_ENUMERATESYMBOLS_CALLBACK take;
    void *context;
};

/* Wine takes RSP for the frame register of every function, and would show the value of another variable. */
static BOOL CALLBACK take_symbol(SYMBOL_INFO *symbol, ULONG size, void *context) {
    enum { CODEVIEW_RBP = 334, CODEVIEW_RSP = 335 };
    const struct symbol_search *search = context;
    if ((symbol->Flags & SYMFLAG_REGREL) && symbol->Register == CODEVIEW_RSP &&
        is_by_frame_register(search->process, symbol))
        symbol->Register = CODEVIEW_RBP;
    return search->take(symbol, size, search->context);
}

static BOOL WINAPI search_symbols(HANDLE process, ULONG64 base, const char *mask, PSYM_ENUMERATESYMBOLS_CALLBACK take,
                                  void *context) {
    return IMPORTED(GetModuleHandleA("dbghelp"), SymEnumSymbols)(process, base, mask, take_symbol,
                                                                 &(struct symbol_search){process, take, context});
}

void mend_debugger(void) {
    HMODULE program = GetModuleHandleA("winedbg.exe");
    if (!program || !is_wines(program))
        return;
    replace_import(program, "dbghelp", "SymEnumLines", (any_function *)search_lines);
    replace_import(program, "dbghelp", "SymGetLineFromAddr64", (any_function *)line_at);
    replace_import(program, "dbghelp", "SymEnumSymbols", (any_function *)search_symbols);
}
