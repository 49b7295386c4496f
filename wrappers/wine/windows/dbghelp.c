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

void mend_dbghelp(HMODULE dbghelp) {
    if (is_wines(dbghelp))
        replace_import(dbghelp, "kernel32", "MapViewOfFile", (any_function *)map_view);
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

void mend_debugger(void) {
    HMODULE program = GetModuleHandleA("winedbg.exe");
    if (!program || !is_wines(program))
        return;
    replace_import(program, "dbghelp", "SymEnumLines", (any_function *)search_lines);
    replace_import(program, "dbghelp", "SymGetLineFromAddr64", (any_function *)line_at);
}
