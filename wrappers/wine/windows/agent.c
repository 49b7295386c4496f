/* The DLL that each process of a run loads first. It notes how the process ends, and otherwise stays out of its way. */
#include "wrappers/wine/windows/hooks.h"

enum { ABORT_STATUS = 3, KEPT_FAULTS = 3, HANDLER_ROOM = 32 * 1024, MOST_REPORT_STACKS = 8, FEATURE_COUNT = 64 };

static struct board *board;

/* Stacks */

/* This takes no lock, since the thread that holds the loader's may be waiting for this one. */
static DWORD64 find_module(HANDLE process, DWORD64 address, WCHAR path[MAX_PATH]) {
    (void)process;
    void *base = NULL;
    RtlPcToFileHeader(POINTER(address), &base);
    const LIST_ENTRY *modules = &NtCurrentTeb()->ProcessEnvironmentBlock->Ldr->InMemoryOrderModuleList;
    for (const LIST_ENTRY *link = modules->Flink; link != modules; link = link->Flink) {
        const LDR_DATA_TABLE_ENTRY *module = CONTAINING_RECORD(link, LDR_DATA_TABLE_ENTRY, InMemoryOrderLinks);
        if (module->DllBase == base)
            lstrcpynW(path, module->FullDllName.Buffer, MAX_PATH);
    }
    return (DWORD64)base;
}

static bool is_on_stack(DWORD64 address) {
    const NT_TIB *thread = (const NT_TIB *)NtCurrentTeb();
    return address >= (DWORD64)thread->StackLimit && address + sizeof address <= (DWORD64)thread->StackBase;
}

/* The frame register of a function, which a damaged stack may have filled with anything; or else the stack pointer. */
static DWORD64 frame_pointer(const CONTEXT *context, DWORD64 base, const RUNTIME_FUNCTION *function) {
    if (!function)
        return context->Rsp;
    const BYTE *unwind = POINTER(base + function->UnwindData);
    unsigned prologue_size = unwind[1], number = unwind[3] & 15;
    return number && context->Rip - base - function->BeginAddress >= prologue_size ? (&context->Rax)[number]
                                                                                   : context->Rsp;
}

/* From an exception, or without one from here. */
static void capture(struct stack *stack, const EXCEPTION_POINTERS *exception) {
    CONTEXT context;
    *stack = (struct stack){.thread = GetCurrentThreadId()};
    if (exception) {
        context = *exception->ContextRecord;
        stack->exception = exception->ExceptionRecord->ExceptionCode;
        memcpy(stack->parameters, exception->ExceptionRecord->ExceptionInformation, sizeof stack->parameters);
    } else {
        RtlCaptureContext(&context);
    }
    for (size_t count = 0; count < STACK_FRAMES && (context.Rip || !count); stack->count = count) {
        DWORD64 base, unused;
        void *handler_data;
        RUNTIME_FUNCTION *function = RtlLookupFunctionEntry(context.Rip, &base, NULL);
        stack->frames[count++] = (struct frame){context.Rip, function ? base + function->BeginAddress : 0};
        /* An overflow leaves the stack pointer below the limit, so only the frames above it are checked. */
        bool has_overflowed = count == 1 && stack->exception == STATUS_STACK_OVERFLOW && function;
        if (!has_overflowed && (!is_on_stack(frame_pointer(&context, base, function)) || (!function && count > 2))) {
            context.Rip = 0;
        } else if (function) {
            RtlVirtualUnwind(0, base, context.Rip, function, &context, &handler_data, &unused, NULL);
        } else {
            const DWORD64 *top = POINTER(context.Rsp);
            context.Rip = *top;
            context.Rsp += sizeof context.Rip;
        }
    }
}

static void report(const char *kind, const struct stack *stack, DWORD status) {
    report_stack(kind, GetCurrentProcess(), stack, status, find_module);
}

static void report_here(const char *kind, DWORD status) {
    struct stack stack;
    capture(&stack, NULL);
    report(kind, &stack, status);
}

static void report_text(const char *text) {
    for (size_t size; *text; text += size + (text[size] != '\0')) {
        size = strcspn(text, "\n");
        report_line(REPORT_TEXT "\t%.*s", (int)size, text);
    }
}

/* Exceptions */

static struct stack crash, faults[KEPT_FAULTS];
static volatile LONG fault_count, has_crashed;
static LPTOP_LEVEL_EXCEPTION_FILTER volatile programs_filter;

static bool is_fault(DWORD code) {
    return code >> 16 == 0xC000 || code == STATUS_BREAKPOINT;
}

/* What a child tells a debugger is for its parent to judge, as in a death test. */
static void take_debugger_text(const char *text) {
    static bool in_leaks;
    static volatile LONG count;
    if (!board->has_debug_runtime || board->root != GetCurrentProcessId())
        return;
    bool starts_leaks = strstr(text, "Detected memory leaks!") == text;
    bool starts = starts_leaks || strstr(text, "Assertion failed") || strstr(text, "HEAP CORRUPTION DETECTED");
    if (starts || in_leaks)
        report_text(text);
    if (starts && !starts_leaks && InterlockedIncrement(&count) <= MOST_REPORT_STACKS)
        report_here(STACK_REPORT, 0);
    in_leaks = (in_leaks || starts_leaks) && !strstr(text, "Object dump complete.");
}

/* Test frameworks catch faults, and say only that there was one. */
static LONG WINAPI on_exception(EXCEPTION_POINTERS *exception) {
    static volatile DWORD capturing_thread;
    const EXCEPTION_RECORD *record = exception->ExceptionRecord;
    DWORD error = GetLastError();
    if (record->ExceptionCode == DBG_PRINTEXCEPTION_C && record->NumberParameters == 2 &&
        record->ExceptionInformation[1])
        take_debugger_text(POINTER(record->ExceptionInformation[1]));
    if (is_fault(record->ExceptionCode) && capturing_thread != GetCurrentThreadId()) {
        capturing_thread = GetCurrentThreadId();
        capture(&faults[(ULONG)InterlockedIncrement(&fault_count) % KEPT_FAULTS], exception);
        capturing_thread = 0;
    }
    SetLastError(error);
    return EXCEPTION_CONTINUE_SEARCH;
}

/* Wine would go on to start a debugger. */
static LONG WINAPI on_unhandled(EXCEPTION_POINTERS *exception) {
    bool is_first = !InterlockedExchange(&has_crashed, TRUE);
    if (is_first)
        capture(&crash, exception);
    LPTOP_LEVEL_EXCEPTION_FILTER filter = programs_filter;
    if (!filter || filter(exception) != EXCEPTION_CONTINUE_EXECUTION)
        return EXCEPTION_EXECUTE_HANDLER;
    if (is_first)
        has_crashed = FALSE;
    return EXCEPTION_CONTINUE_EXECUTION;
}

static LPTOP_LEVEL_EXCEPTION_FILTER WINAPI set_filter(LPTOP_LEVEL_EXCEPTION_FILTER filter) {
    LPTOP_LEVEL_EXCEPTION_FILTER before = programs_filter;
    programs_filter = filter;
    return before;
}

/* Endings */

static void report_ending(DWORD status) {
    bool was_handled = false; /* as the loader does with a fault in a DLL's start */
    for (size_t i = 0; i < KEPT_FAULTS; i++)
        was_handled |= faults[i].exception == status;
    if (has_crashed)
        report(STACK_CRASH, &crash, status);
    else if (status == ABORT_STATUS || (is_fault(status) && !was_handled && status != STATUS_CONTROL_C_EXIT))
        report_here(STACK_ENDING, status);
    else
        for (ULONG i = 1; i <= KEPT_FAULTS; i++) {
            const struct stack *fault = &faults[((ULONG)fault_count + i) % KEPT_FAULTS];
            if (fault->count)
                report(fault->exception == status ? STACK_CRASH : STACK_HANDLED, fault, status);
        }
}

static BOOLEAN features[FEATURE_COUNT];

/* Microsoft's runtime asks this just before __fastfail, which runs no handler. */
static BOOLEAN WINAPI has_feature(DWORD feature) {
    if (feature == PF_FASTFAIL_AVAILABLE)
        report_ending(STATUS_STACK_BUFFER_OVERRUN);
    return feature < FEATURE_COUNT && features[feature];
}

/* Wine would end the process with 0. */
static BOOL WINAPI on_control(DWORD event) {
    (void)event;
    ExitProcess(STATUS_CONTROL_C_EXIT);
}

static DWORD end_process(DWORD status) {
    static volatile LONG is_ending;
    static bool has_lost_thread;
    if (InterlockedExchange(&is_ending, TRUE))
        return has_lost_thread && !status ? STATUS_STACK_OVERFLOW : status;
    for (size_t i = 0; i < BOARD_THREADS && !has_lost_thread; i++)
        has_lost_thread = board_process(board->threads[i]) == GetCurrentProcessId() && board_is_lost(board, i);
    if (has_lost_thread) {
        report_line(REPORT_LOST "\t%lu", GetCurrentProcessId());
        return status ? status : STATUS_STACK_OVERFLOW;
    }
    if (status)
        report_ending(status);
    return status;
}

typedef NTSTATUS NTAPI terminator(HANDLE object, DWORD status);
typedef NTSTATUS NTAPI creator(HANDLE *, HANDLE *, ULONG_PTR, ULONG_PTR, void *, void *, ULONG_PTR, ULONG_PTR, void *,
                               void *, void *);
static terminator *real_terminate_process, *real_terminate_thread, *real_terminate_job;
static creator *real_create_process;

/* ExitProcess comes here twice, first with no handle. A handle may lack the right to say whose it is. */
static NTSTATUS NTAPI terminate_process(HANDLE process, DWORD status) {
    DWORD id = process ? GetProcessId(process) : GetCurrentProcessId();
    if (id == GetCurrentProcessId())
        status = end_process(status);
    if (!id || id == board->root)
        board->was_root_asked_to_end = true;
    board_remove_thread(board, id, 0);
    return real_terminate_process(process, status);
}

static NTSTATUS NTAPI terminate_job(HANDLE job, DWORD status) {
    board->was_root_asked_to_end = true;
    return real_terminate_job(job, status);
}

static NTSTATUS NTAPI terminate_thread(HANDLE thread, DWORD status) {
    bool is_own = !thread || thread == GetCurrentThread();
    DWORD process = is_own ? 0 : GetProcessIdOfThread(thread);
    board_remove_thread(board, process ? process : GetCurrentProcessId(),
                        is_own ? GetCurrentThreadId() : GetThreadId(thread));
    return real_terminate_thread(thread, status);
}

static NTSTATUS NTAPI create_process(HANDLE *process, HANDLE *thread, ULONG_PTR process_access, ULONG_PTR thread_access,
                                     void *process_attributes, void *thread_attributes, ULONG_PTR process_flags,
                                     ULONG_PTR thread_flags, void *parameters, void *information, void *attributes) {
    enum { SUSPENDED = 1 };
    NTSTATUS status =
        real_create_process(process, thread, process_access, thread_access, process_attributes, thread_attributes,
                            process_flags, thread_flags, parameters, information, attributes);
    if (status == 0 && (thread_flags & SUSPENDED))
        inject_agent(board, *process, GetProcessId(*process), GetThreadId(*thread));
    return status;
}

/* Dialogs */

static HMODULE user32;

/* Returns if the dialog is to be shown. */
static void take_dialog(const char *text) {
    bool is_report = strstr(text, "Debug ") == text || strstr(text, "Assertion failed") == text;
    if (board->has_display && !is_report)
        return;
    report_text(text);
    report_here(STACK_DIALOG, 0);
    board->has_dialog = true;
    Sleep(INFINITE);
}

/* With a debugger, the answer Retry makes the runtime stop in it. */
static int WINAPI show_dialog(HWND owner, const char *text, const char *title, UINT type) {
    if (IsDebuggerPresent() && (type & MB_TYPEMASK) == MB_ABORTRETRYIGNORE)
        return IDRETRY;
    take_dialog(text ? text : "");
    return IMPORTED(user32, MessageBoxExA)(owner, text, title, type, 0);
}

static int WINAPI show_wide_dialog(HWND owner, const WCHAR *text, const WCHAR *title, UINT type) {
    static char narrow[64 * 1024];
    if (IsDebuggerPresent() && (type & MB_TYPEMASK) == MB_ABORTRETRYIGNORE)
        return IDRETRY;
    WideCharToMultiByte(CP_UTF8, 0, text ? text : L"", -1, narrow, sizeof narrow - 1, NULL, NULL);
    take_dialog(narrow);
    return IMPORTED(user32, MessageBoxExW)(owner, text, title, type, 0);
}

/* Streams */

typedef NTSTATUS NTAPI file_query(HANDLE file, IO_STATUS_BLOCK *result, char *answer, ULONG size, ULONG kind);
static file_query *real_query_file;

/* A standard stream that is a Linux file has no name, so Wine 8 says nothing at all about it, and Python gives up. */
static NTSTATUS NTAPI query_file(HANDLE file, IO_STATUS_BLOCK *result, char *answer, ULONG size, ULONG kind) {
    enum { EVERYTHING = 18, SIZE_WITHOUT_NAME = 100 };
    static const struct {
        ULONG kind, offset;
    } parts[] = {{FileBasicInformation, 0},
                 {FileStandardInformation, 40},
                 {FileInternalInformation, 64},
                 {FilePositionInformation, 80}};
    const NTSTATUS has_no_name = (NTSTATUS)0xC0000024;
    NTSTATUS status = real_query_file(file, result, answer, size, kind);
    if (status != has_no_name || kind != EVERYTHING || size < SIZE_WITHOUT_NAME)
        return status;
    memset(answer, 0, SIZE_WITHOUT_NAME);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if ((status = real_query_file(file, result, answer + parts[i].offset, size - parts[i].offset, parts[i].kind)))
            return status;
    result->Information = SIZE_WITHOUT_NAME;
    return status;
}

/* The start */

struct library_notice {
    ULONG flags;
    const UNICODE_STRING *path, *name;
    HMODULE module;
};

static void CALLBACK on_library(ULONG reason, const struct library_notice *library, void *context) {
    enum { LOADED = 1 };
    (void)context;
    if (reason == LOADED && _wcsicmp(library->name->Buffer, L"dbghelp.dll") == 0)
        mend_dbghelp(library->module);
    if (reason == LOADED && _wcsicmp(library->name->Buffer, L"user32.dll") == 0) {
        user32 = library->module;
        replace_function(user32, "MessageBoxA", (any_function *)show_dialog);
        replace_function(user32, "MessageBoxW", (any_function *)show_wide_dialog);
    }
}

/* No header declares it. */
NTSTATUS NTAPI LdrRegisterDllNotification(ULONG flags, __typeof__(&on_library) function, void *context, void **cookie);

static void start(void) {
    void *cookie;
    for (DWORD feature = 0; feature < FEATURE_COUNT; feature++)
        features[feature] = (BOOLEAN)IsProcessorFeaturePresent(feature);
    replace_function(GetModuleHandleA("ntdll"), "RtlIsProcessorFeaturePresent", (any_function *)has_feature);
    programs_filter = SetUnhandledExceptionFilter(on_unhandled);
    replace_function(GetModuleHandleA("kernelbase"), "SetUnhandledExceptionFilter", (any_function *)set_filter);
    AddVectoredExceptionHandler(FALSE, on_exception);
    SetConsoleCtrlHandler(on_control, TRUE);
    mend_debugger();
    IMPORTED(GetModuleHandleA("ntdll"), LdrRegisterDllNotification)(0, on_library, NULL, &cookie);
    real_terminate_process = (terminator *)wrap_system_call("NtTerminateProcess", (any_function *)terminate_process);
    real_terminate_thread = (terminator *)wrap_system_call("NtTerminateThread", (any_function *)terminate_thread);
    real_terminate_job = (terminator *)wrap_system_call("NtTerminateJobObject", (any_function *)terminate_job);
    real_query_file = (file_query *)wrap_system_call("NtQueryInformationFile", (any_function *)query_file);
    real_create_process = (creator *)wrap_system_call("NtCreateUserProcess", (any_function *)create_process);
    if (!(real_terminate_process && real_terminate_thread) && board->root == GetCurrentProcessId())
        report_line(REPORT_NO_AGENT);
}

/* Wine's own handling of an overflow needs more stack than it keeps for that. It guards only the last page, whatever
 * has been guaranteed. */
static void keep_room_for_handlers(void) {
    enum { PAGE = 4096 };
    ULONG_PTR low, high;
    DWORD protection;
    GetCurrentThreadStackLimits(&low, &high);
    if (high - low > 4 * HANDLER_ROOM && SetThreadStackGuarantee(&(ULONG){HANDLER_ROOM}))
        VirtualProtect(POINTER(low + PAGE), HANDLER_ROOM, PAGE_READWRITE | PAGE_GUARD, &protection);
}

__declspec(dllexport) BOOL WINAPI agent_main(HINSTANCE self, DWORD reason, void *reserved);

BOOL WINAPI agent_main(HINSTANCE self, DWORD reason, void *reserved) {
    (void)self, (void)reserved;
    if (reason == DLL_PROCESS_ATTACH && (board = board_open()))
        start();
    if (!board || (reason != DLL_PROCESS_ATTACH && reason != DLL_THREAD_ATTACH))
        return TRUE;
    keep_room_for_handlers();
    if (real_terminate_thread)
        board_add_thread(board, GetCurrentProcessId(), GetCurrentThreadId());
    else
        board_remove_thread(board, GetCurrentProcessId(), 0);
    return TRUE;
}
