/* What the parent and the agent share. Both are for x64, and use no C runtime but the few functions of ntdll. */
#pragma once
#include "wrappers/wine/protocol.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <windows.h>
#include <winternl.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define OWN_FOLDER "C:\\windows\\vcwrap\\"
#define POINTER(number) ((void *)(ULONG_PTR)(number)) /* NOLINT(performance-no-int-to-ptr) */
/* A function of a loaded DLL, with the type that its declaration has; or NULL. */
#define IMPORTED(module, name) ((__typeof__(&(name)))(void (*)(void))GetProcAddress(module, #name))

typedef void any_function(void);

enum { BOARD_THREADS = 4096, STACK_FRAMES = 64, LINE_SIZE = 2048 };

/* Memory that all processes of a run share. */
struct board {
    DWORD root; /* the program's process */
    bool has_debug_runtime, has_display;
    volatile bool was_root_asked_to_end, has_dialog;
    /* Process and thread of each thread that has not been asked to end. Where Windows would end a whole process, as
     * when a stack has no room left for a handler, Wine ends only the thread. */
    volatile LONG64 threads[BOARD_THREADS];
};

/* NULL on failure. */
struct board *board_open(void);
void board_add_thread(struct board *board, DWORD process, DWORD thread);
/* A `thread` of 0 stands for all of the process. Returns whether there was one. */
bool board_remove_thread(struct board *board, DWORD process, DWORD thread);
/* Whether this entry names a thread that has ended. */
bool board_is_lost(const struct board *board, size_t index);

static inline DWORD board_process(LONG64 entry) {
    return (DWORD)((ULONG64)entry >> 32);
}

/* Has a new, suspended process load the agent before its own DLLs. A 32-bit process goes without, and so does one
 * whose memory cannot be written; then the result is false. */
bool inject_agent(struct board *board, HANDLE process, DWORD process_id, DWORD thread_id);

struct frame {
    DWORD64 address, function; /* the latter is its start, or 0 */
};

struct stack {
    DWORD thread, exception;
    ULONG_PTR parameters[2];
    size_t count;
    struct frame frames[STACK_FRAMES];
};

/* Finds the module at an address, and returns its base; or 0. */
typedef DWORD64 module_finder(HANDLE process, DWORD64 address, WCHAR path[MAX_PATH]);

/* Each appends whole lines to the report, at once. */
void report_line(const char *format, ...);
void report_stack(const char *kind, HANDLE process, const struct stack *stack, DWORD status, module_finder *find);

/* Lets Wine's dbghelp read the PDBs of Visual Studio 2022, and give paths as they are recorded. Another dbghelp is left
 * alone. */
void mend_dbghelp(HMODULE dbghelp);
/* If this process is Wine's debugger, lets it find sources by the end of their paths, and clang's variables. */
void mend_debugger(void);
