#include "wrappers/wine/windows/common.h"

enum { ALLOCATION_STEP = 0x10000, MOST_IMPORTS = 1024 };

struct board *board_open(void) {
    HANDLE memory = CreateFileMappingA(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE, 0, sizeof(struct board), "vcwrap");
    return memory ? MapViewOfFile(memory, FILE_MAP_WRITE, 0, 0, 0) : NULL;
}

static LONG64 entry_of(DWORD process, DWORD thread) {
    return (LONG64)((ULONG64)process << 32 | thread);
}

/* Identifiers are multiples of 4. Of two threads that meet in one place, only the later is watched. */
static size_t index_of(DWORD thread) {
    return thread / 4 % BOARD_THREADS;
}

void board_add_thread(struct board *board, DWORD process, DWORD thread) {
    board->threads[index_of(thread)] = entry_of(process, thread);
}

bool board_remove_thread(struct board *board, DWORD process, DWORD thread) {
    if (thread)
        return InterlockedCompareExchange64(&board->threads[index_of(thread)], 0, entry_of(process, thread)) ==
               entry_of(process, thread);
    bool found = false;
    for (size_t i = 0; i < BOARD_THREADS; i++) {
        LONG64 entry = board->threads[i];
        if (entry && board_process(entry) == process)
            found |= InterlockedCompareExchange64(&board->threads[i], 0, entry) == entry;
    }
    return found;
}

bool board_is_lost(const struct board *board, size_t index) {
    LONG64 entry = board->threads[index];
    if (!entry)
        return false;
    HANDLE thread = OpenThread(SYNCHRONIZE, FALSE, (DWORD)entry);
    bool has_ended = thread ? WaitForSingleObject(thread, 0) == WAIT_OBJECT_0 : GetLastError() != ERROR_ACCESS_DENIED;
    if (thread)
        CloseHandle(thread);
    return has_ended && board->threads[index] == entry; /* a thread that ends by itself leaves the board first */
}

/* A table of imports for a program: the agent's first export, and then the program's own. */
struct imports {
    ULONG64 wanted[2], bound[2];
    char name[sizeof OWN_FOLDER AGENT_FILE];
    IMAGE_IMPORT_DESCRIPTOR agent, own[MOST_IMPORTS];
};

static bool read_from(HANDLE process, const void *address, void *copy, size_t size) {
    return ReadProcessMemory(process, address, copy, size, NULL);
}

/* Returns the size of the table up to the end of its closing row; 0 if it cannot be read. */
static size_t read_imports(HANDLE process, const char *image, IMAGE_DATA_DIRECTORY directory, struct imports *imports) {
    size_t count = min(directory.Size / sizeof *imports->own, MOST_IMPORTS), end = 0;
    if (count && !read_from(process, image + directory.VirtualAddress, imports->own, count * sizeof *imports->own))
        return 0;
    while (end < count && imports->own[end].Name)
        end++;
    return directory.VirtualAddress && end == count ? 0 : (size_t)((char *)&imports->own[end + 1] - (char *)imports);
}

static bool add_import(HANDLE process, char *image, struct imports *imports) {
    IMAGE_DOS_HEADER start;
    IMAGE_NT_HEADERS64 headers;
    if (!read_from(process, image, &start, sizeof start) ||
        !read_from(process, image + start.e_lfanew, &headers, sizeof headers) ||
        headers.FileHeader.Machine != IMAGE_FILE_MACHINE_AMD64 ||
        headers.OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_COM_DESCRIPTOR].Size)
        return false;
    IMAGE_DATA_DIRECTORY *directory = &headers.OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT];
    size_t size = read_imports(process, image, *directory, imports);
    /* The table must lie within 2 GB above the image. */
    DWORD place = (headers.OptionalHeader.SizeOfImage / ALLOCATION_STEP + 1) * ALLOCATION_STEP;
    while (size && place < MAXLONG &&
           !VirtualAllocEx(process, image + place, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE))
        place += ALLOCATION_STEP;
    imports->wanted[0] = imports->bound[0] = IMAGE_ORDINAL_FLAG64 | 1;
    memcpy(imports->name, OWN_FOLDER AGENT_FILE, sizeof imports->name);
    imports->agent.OriginalFirstThunk = place + (DWORD)offsetof(struct imports, wanted);
    imports->agent.FirstThunk = place + (DWORD)offsetof(struct imports, bound);
    imports->agent.Name = place + (DWORD)offsetof(struct imports, name);
    *directory = (IMAGE_DATA_DIRECTORY){place + (DWORD)offsetof(struct imports, agent),
                                        (DWORD)(size - offsetof(struct imports, agent))};
    char *remote = image + start.e_lfanew + ((char *)directory - (char *)&headers);
    DWORD protection;
    return size && place < MAXLONG && WriteProcessMemory(process, image + place, imports, size, NULL) &&
           VirtualProtectEx(process, remote, sizeof *directory, PAGE_READWRITE, &protection) &&
           WriteProcessMemory(process, remote, directory, sizeof *directory, NULL) &&
           VirtualProtectEx(process, remote, sizeof *directory, protection, &protection);
}

bool inject_agent(struct board *board, HANDLE process, DWORD process_id, DWORD thread_id) {
    PROCESS_BASIC_INFORMATION basics;
    char *image;
    struct imports *imports = HeapAlloc(GetProcessHeap(), HEAP_ZERO_MEMORY, sizeof *imports);
    bool is_injected =
        imports && NtQueryInformationProcess(process, ProcessBasicInformation, &basics, sizeof basics, NULL) == 0 &&
        read_from(process, (const void *)&basics.PebBaseAddress->Reserved3[1], (void *)&image, sizeof image) &&
        add_import(process, image, imports);
    if (is_injected)
        board_add_thread(board, process_id, thread_id);
    HeapFree(GetProcessHeap(), 0, imports);
    return is_injected;
}

static void append(const char *text, int size) {
    HANDLE file = CreateFileA(OWN_FOLDER REPORT_FILE, FILE_APPEND_DATA, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL,
                              OPEN_ALWAYS, 0, NULL);
    DWORD written;
    WriteFile(file, text, (DWORD)size, &written, NULL);
    CloseHandle(file);
}

/* Returns the size of the line, which is cut if need be. */
static int format_line(char line[LINE_SIZE], const char *format, va_list arguments) {
    int size = _vsnprintf(line, LINE_SIZE - 1, format, arguments);
    size = size < 0 ? LINE_SIZE - 1 : size;
    line[size] = '\n';
    return size + 1;
}

void report_line(const char *format, ...) {
    char line[LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    append(line, format_line(line, format, arguments));
    va_end(arguments);
}

static int add_line(char *end, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int size = format_line(end, format, arguments);
    va_end(arguments);
    return size;
}

/* The heap may be what broke, and little may be left of the stack. */
void report_stack(const char *kind, HANDLE process, const struct stack *stack, DWORD status, module_finder *find) {
    char *text = VirtualAlloc(NULL, (STACK_FRAMES + 1) * LINE_SIZE, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    if (!text)
        return;
    int size = add_line(text, REPORT_STACK "\t%s\t%lu\t%lu\t%lu\t%lu\t%I64u\t%I64u", kind, GetProcessId(process),
                        stack->thread, status, stack->exception, stack->parameters[0], stack->parameters[1]);
    for (const struct frame *frame = stack->frames; frame < stack->frames + stack->count; frame++) {
        WCHAR wide[MAX_PATH] = {0};
        char path[3 * MAX_PATH];
        DWORD64 base = find(process, frame->address, wide);
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, sizeof path, NULL, NULL);
        size += add_line(text + size, REPORT_FRAME "\t%s\t%I64u\t%I64u", path, frame->address - base,
                         frame->function ? frame->function - base : 0);
    }
    append(text, size);
    VirtualFree(text, 0, MEM_RELEASE);
}
