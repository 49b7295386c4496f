/* The program that starts a user's program, and reports how it ended. See protocol.h. */
#include "wrappers/wine/windows/common.h"

#include <dbghelp.h>
#include <psapi.h>
#define SECURITY_WIN32
#include <security.h>

enum { POLL_MILLISECONDS = 100, ENDING_MILLISECONDS = 1000, INPUT_LIMIT = 16 * 1024 * 1024 };

static PROCESS_INFORMATION program;

static void print(const char *text) {
    DWORD written;
    WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), text, (DWORD)strlen(text), &written, NULL);
}

/* What the system does for Ctrl-C. */
static void interrupt(HANDLE process) {
    any_function *routine = (any_function *)GetProcAddress(GetModuleHandleA("kernelbase"), "CtrlRoutine");
    CreateRemoteThread(process, NULL, 0, (LPTHREAD_START_ROUTINE)routine, POINTER(CTRL_C_EVENT), 0, NULL);
}

/* The stacks of other processes */

static DWORD64 WINAPI base_at(HANDLE process, DWORD64 address) {
    MEMORY_BASIC_INFORMATION region;
    bool is_image = VirtualQueryEx(process, POINTER(address), &region, sizeof region) && region.Type == MEM_IMAGE;
    return is_image ? (DWORD64)region.AllocationBase : 0;
}

static DWORD64 find_module(HANDLE process, DWORD64 address, WCHAR path[MAX_PATH]) {
    DWORD64 base = base_at(process, address);
    return base && K32GetModuleFileNameExW(process, POINTER(base), path, MAX_PATH - 1) ? base : 0;
}

/* dbghelp's own function would first load each module's symbols. */
static void *WINAPI function_at(HANDLE process, DWORD64 address) {
    static RUNTIME_FUNCTION function;
    IMAGE_DOS_HEADER start;
    IMAGE_NT_HEADERS64 headers;
    const char *image = POINTER(base_at(process, address));
    if (!image || !ReadProcessMemory(process, image, &start, sizeof start, NULL) ||
        !ReadProcessMemory(process, image + start.e_lfanew, &headers, sizeof headers, NULL))
        return NULL;
    IMAGE_DATA_DIRECTORY table = headers.OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_EXCEPTION];
    for (size_t low = 0, high = table.Size / sizeof function; low < high;) {
        size_t middle = (low + high) / 2;
        if (!ReadProcessMemory(process, image + table.VirtualAddress + middle * sizeof function, &function,
                               sizeof function, NULL))
            break;
        if (address - (DWORD64)image < function.BeginAddress)
            high = middle;
        else if (address - (DWORD64)image >= function.EndAddress)
            low = middle + 1;
        else
            return &function;
    }
    return NULL;
}

static void report_thread(HANDLE process, HANDLE thread) {
    static struct stack stack;
    CONTEXT context = {.ContextFlags = CONTEXT_FULL};
    HMODULE dbghelp = LoadLibraryA("dbghelp");
    if (!dbghelp || !GetThreadContext(thread, &context))
        return;
    STACKFRAME64 frame = {.AddrPC = {context.Rip, 0, AddrModeFlat},
                          .AddrFrame = {context.Rbp, 0, AddrModeFlat},
                          .AddrStack = {context.Rsp, 0, AddrModeFlat}};
    stack = (struct stack){.thread = GetThreadId(thread)};
    while (stack.count < STACK_FRAMES &&
           IMPORTED(dbghelp, StackWalk64)(IMAGE_FILE_MACHINE_AMD64, process, thread, &frame, &context, NULL,
                                          function_at, base_at, NULL) &&
           frame.AddrPC.Offset) {
        DWORD64 address = frame.AddrPC.Offset;
        const RUNTIME_FUNCTION *function = function_at(process, address);
        stack.frames[stack.count++] =
            (struct frame){address, function ? base_at(process, address) + function->BeginAddress : 0};
    }
    report_stack(STACK_STOPPED, process, &stack, 0, find_module);
}

static void report_threads(const struct board *board) {
    static HANDLE threads[BOARD_THREADS];
    for (size_t i = 0; i < BOARD_THREADS; i++)
        if (board->threads[i] && (threads[i] = OpenThread(THREAD_ALL_ACCESS, FALSE, (DWORD)board->threads[i])))
            SuspendThread(threads[i]);
    for (size_t i = 0; i < BOARD_THREADS; i++)
        if (threads[i])
            report_thread(OpenProcess(PROCESS_ALL_ACCESS, FALSE, GetProcessIdOfThread(threads[i])), threads[i]);
}

/* run */

static void end_processes_with_lost_threads(struct board *board) {
    for (size_t i = 0; i < BOARD_THREADS; i++) {
        DWORD id = board_process(board->threads[i]);
        if (!board_is_lost(board, i))
            continue;
        HANDLE process = OpenProcess(SYNCHRONIZE | PROCESS_TERMINATE, FALSE, id);
        bool goes_on = process && WaitForSingleObject(process, ENDING_MILLISECONDS) == WAIT_TIMEOUT;
        if (goes_on) {
            report_line(REPORT_LOST "\t%lu", id);
            TerminateProcess(process, STATUS_STACK_OVERFLOW);
        }
        if (goes_on || id != board->root)
            board_remove_thread(board, id, 0);
        CloseHandle(process);
    }
}

static bool is_apart;

static BOOL WINAPI on_control(DWORD event) {
    if (is_apart && event == CTRL_C_EVENT)
        interrupt(program.hProcess);
    return TRUE;
}

/* Copies the word of a command line that starts at `text`, and returns the start of the next. A path has no quotes. */
static WCHAR *take_word(WCHAR *text, WCHAR *word, size_t capacity) {
    bool is_quoted = false;
    for (; *text && (is_quoted || *text != ' '); text++)
        if (*text == '"')
            is_quoted = !is_quoted;
        else if (capacity > 1)
            *word++ = *text, capacity--;
    *word = 0;
    return text + (*text == ' ');
}

static void run(WCHAR *line) {
    static WCHAR traits[8], path[32768];
    line = take_word(line, traits, COUNT_OF(traits));
    take_word(line, path, COUNT_OF(path));
    is_apart = wcsstr(traits, L"" TRAIT_APART) != NULL;
    SetConsoleCtrlHandler(on_control, TRUE);
    struct board *board = board_open();
    STARTUPINFOW startup = {.cb = sizeof startup,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                            .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                            .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    if (!board || !CreateProcessW(path, line, NULL, NULL, TRUE, CREATE_SUSPENDED, NULL, NULL, &startup, &program)) {
        report_line(REPORT_UNSTARTED "\t%lu", GetLastError());
        return;
    }
    board->root = program.dwProcessId;
    board->has_debug_runtime = wcsstr(traits, L"" TRAIT_DEBUG_RUNTIME) != NULL;
    board->has_display = wcsstr(traits, L"" TRAIT_DISPLAY) != NULL;
    if (!inject_agent(board, program.hProcess, program.dwProcessId, program.dwThreadId))
        report_line(REPORT_NO_AGENT);
    ResumeThread(program.hThread);

    DWORD status = 1;
    while (WaitForSingleObject(program.hProcess, POLL_MILLISECONDS) == WAIT_TIMEOUT) {
        bool must_stop = GetFileAttributesA(OWN_FOLDER STOP_FILE) != INVALID_FILE_ATTRIBUTES;
        if (must_stop)
            report_threads(board);
        if (must_stop || board->has_dialog) {
            board->was_root_asked_to_end = true;
            TerminateProcess(program.hProcess, status);
        }
        end_processes_with_lost_threads(board);
    }
    GetExitCodeProcess(program.hProcess, &status);
    /* Wine gives these codes to a process that a signal has killed. */
    if (status <= 1 && !board->was_root_asked_to_end && board_remove_thread(board, board->root, 0))
        report_line(REPORT_KILLED);
    report_line(REPORT_STATUS "\t%lu\t%lu", status, board->root);
}

/* symbols */

static void print_symbol(HMODULE dbghelp, HANDLE session, DWORD64 address) {
    static char text[3 * LINE_SIZE], file[LINE_SIZE];
    static union {
        SYMBOL_INFO symbol;
        char room[sizeof(SYMBOL_INFO) + LINE_SIZE];
    } found;
    found.symbol = (SYMBOL_INFO){.SizeOfStruct = sizeof found.symbol, .MaxNameLen = LINE_SIZE};
    IMAGEHLP_LINEW64 line = {.SizeOfStruct = sizeof line};
    IMAGEHLP_MODULE64 module = {.SizeOfStruct = sizeof module};
    DWORD64 distance;
    /* Without debug information, dbghelp names the nearest export, however far away it is. */
    bool is_named = IMPORTED(dbghelp, SymFromAddr)(session, address, &distance, &found.symbol) &&
                    IMPORTED(dbghelp, SymGetModuleInfo64)(session, address, &module) && module.SymType != SymExport;
    bool has_line = is_named && IMPORTED(dbghelp, SymGetLineFromAddrW64)(session, address, &(DWORD){0}, &line);
    WideCharToMultiByte(CP_UTF8, 0, has_line ? line.FileName : L"", -1, file, sizeof file - 1, NULL, NULL);
    _snprintf(text, sizeof text - 1, "%s\t%s\t%lu\n", is_named ? found.symbol.Name : "", file, line.LineNumber);
    print(text);
}

/* The questions about one module follow each other. */
static void symbols(void) {
    static WCHAR path[LINE_SIZE];
    char *input = VirtualAlloc(NULL, INPUT_LIMIT + 1, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    HMODULE dbghelp = LoadLibraryA("dbghelp");
    HANDLE session = POINTER(1); /* no process */
    DWORD size;
    if (!input || !dbghelp || !ReadFile(GetStdHandle(STD_INPUT_HANDLE), input, INPUT_LIMIT, &size, NULL))
        return;
    mend_dbghelp(dbghelp);
    IMPORTED(dbghelp, SymSetOptions)(SYMOPT_UNDNAME | SYMOPT_LOAD_LINES);
    IMPORTED(dbghelp, SymInitialize)(session, "", FALSE);
    DWORD64 base = 0;
    for (char *line = input, *loaded = "", *tab; (tab = strchr(line, '\t')); line = strchr(tab + 1, '\n') + 1) {
        *tab = '\0';
        if (strcmp(line, loaded) != 0) {
            MultiByteToWideChar(CP_UTF8, 0, loaded = line, -1, path, COUNT_OF(path) - 1);
            base += (DWORD64)1 << 32;
            IMPORTED(dbghelp, SymLoadModuleExW)(session, NULL, path, NULL, base, 0, NULL, 0);
        }
        print_symbol(dbghelp, session, base + strtoul(tab + 1, NULL, 10));
    }
}

/* trial */

/* Wine ends another thread with SIGQUIT. */
static DWORD WINAPI quit(void *main_thread) {
    TerminateThread(main_thread, 0);
    return (DWORD)TerminateThread(GetCurrentThread(), 0);
}

static void trial(void) {
    static const char *const files[] = {TRIAL_FILES};
    SetCurrentDirectoryA("C:\\windows\\system32");
    CloseHandle(CreateFileA(files[0], GENERIC_WRITE, 0, NULL, CREATE_ALWAYS, 0, NULL));
    DeleteFileA(files[1]);
    MoveFileA(files[2], "elsewhere");
    SetFileAttributesA(files[3], FILE_ATTRIBUTE_READONLY);
    print(TRIAL_DONE);

    HMODULE security = LoadLibraryA("secur32");
    CredHandle credentials;
    if (security && IMPORTED(security, AcquireCredentialsHandleA)(NULL, "NTLM", SECPKG_CRED_INBOUND, NULL, NULL, NULL,
                                                                  NULL, &credentials, NULL) == SEC_E_OK)
        print(TRIAL_NTLM);
    CreateThread(NULL, 0, quit, OpenThread(THREAD_TERMINATE, FALSE, GetCurrentThreadId()), 0, NULL);
    Sleep(INFINITE);
}

void parent_main(void);

void parent_main(void) {
    WCHAR job[16];
    WCHAR *rest = take_word(take_word(GetCommandLineW(), job, COUNT_OF(job)), job, COUNT_OF(job));
    if (wcscmp(job, L"run") == 0)
        run(rest);
    else if (wcscmp(job, L"symbols") == 0)
        symbols();
    else
        trial();
    ExitProcess(0);
}
