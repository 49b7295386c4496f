/* hold_open MILLISECONDS FILE...: keeps the files open as a scanner does, until then or until its input ends. */
#include <windows.h>

#include <stdio.h>
#include <stdlib.h>

static DWORD WINAPI await_end_of_input(void *unused) {
    (void)unused;
    while (getchar() != EOF)
        continue;
    return 0;
}

int wmain(int argc, wchar_t **argv) {
    for (int i = 2; i < argc; i++)
        if (CreateFileW(argv[i], GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL) == INVALID_HANDLE_VALUE)
            return 1;
    puts("held");
    (void)fflush(stdout);
    WaitForSingleObject(CreateThread(NULL, 0, await_end_of_input, NULL, 0, NULL), wcstoul(argv[1], NULL, 10));
    ExitProcess(0);
}
