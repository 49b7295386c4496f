/* Stands between a program and kernel32.dll, and refuses what Windows refuses and Wine forgives. A function named
 * strict_X replaces X; strict_windows.py forwards the others. */
#include <windows.h>

#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <winternl.h>

enum { LONGEST_PATH = 4096, MOST_HANDLES = 256, SHORT_NAME = 12 };

#define STATUS_NAME_TOO_LONG ((NTSTATUS)0xC0000106)

static DWORD scanner_milliseconds;
static BOOL on_network_drive;
static HANDLE volatile created[MOST_HANDLES], doomed[MOST_HANDLES];

static BOOL refuse(DWORD cause) {
    SetLastError(cause);
    return FALSE;
}

static BOOL exchange(HANDLE volatile *handles, HANDLE old, HANDLE new) {
    for (int i = 0; i < MOST_HANDLES; i++)
        if (InterlockedCompareExchangePointer(&handles[i], new, old) == old)
            return TRUE;
    return FALSE;
}

/* Paths that are too long */

static BOOL exceeds(const wchar_t *path, DWORD limit) {
    return path && wcsncmp(path, L"\\\\?\\", 4) != 0 && GetFullPathNameW(path, 0, NULL, NULL) > limit;
}

static NTSTATUS(NTAPI *to_native_path)(const wchar_t *, UNICODE_STRING *, wchar_t **, void *);

static NTSTATUS NTAPI convert_with_status(const wchar_t *path, UNICODE_STRING *native, wchar_t **name, void *relative) {
    return exceeds(path, MAX_PATH) ? STATUS_NAME_TOO_LONG : to_native_path(path, native, name, relative);
}

static BOOLEAN NTAPI convert(const wchar_t *path, UNICODE_STRING *native, wchar_t **name, void *relative) {
    return convert_with_status(path, native, name, relative) == 0;
}

/* Every function of the system that takes a path converts it with one of these two. */
static void limit_paths(char *module) {
    IMAGE_NT_HEADERS *headers = (IMAGE_NT_HEADERS *)(module + ((IMAGE_DOS_HEADER *)module)->e_lfanew);
    DWORD imports = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    HMODULE ntdll = GetModuleHandleW(L"ntdll.dll");
    void *plain = (void *)GetProcAddress(ntdll, "RtlDosPathNameToNtPathName_U");
    to_native_path = (void *)GetProcAddress(ntdll, "RtlDosPathNameToNtPathName_U_WithStatus");
    for (IMAGE_IMPORT_DESCRIPTOR *library = (void *)(module + imports); library->Name; library++)
        for (void **slot = (void **)(module + library->FirstThunk); *slot; slot++) {
            DWORD protection;
            if (*slot != plain && *slot != (void *)to_native_path)
                continue;
            VirtualProtect((void *)slot, sizeof *slot, PAGE_READWRITE, &protection);
            *slot = *slot == plain ? (void *)convert : (void *)convert_with_status;
            VirtualProtect((void *)slot, sizeof *slot, protection, &protection);
        }
}

BOOL WINAPI strict_CreateDirectoryW(const wchar_t *path, SECURITY_ATTRIBUTES *security) {
    return exceeds(path, MAX_PATH - SHORT_NAME) ? refuse(ERROR_FILENAME_EXCED_RANGE) : CreateDirectoryW(path, security);
}

/* No prefix lifts the limit of a working directory. */
BOOL WINAPI strict_CreateProcessW(const wchar_t *program, wchar_t *line, SECURITY_ATTRIBUTES *process,
                                  SECURITY_ATTRIBUTES *thread, BOOL inherit, DWORD flags, void *environment,
                                  const wchar_t *directory, STARTUPINFOW *startup, PROCESS_INFORMATION *result) {
    if (directory && GetFullPathNameW(directory, 0, NULL, NULL) >= MAX_PATH)
        return refuse(ERROR_DIRECTORY);
    return CreateProcessW(program, line, process, thread, inherit, flags, environment, directory, startup, result);
}

/* Folders in which a file is open */

static BOOL holds_open_file(const wchar_t *folder) {
    wchar_t path[LONGEST_PATH];
    WIN32_FIND_DATAW entry;
    BOOL found = FALSE;
    (void)swprintf(path, LONGEST_PATH, L"%ls\\*", folder);
    HANDLE search = FindFirstFileW(path, &entry);
    for (BOOL more = search != INVALID_HANDLE_VALUE; more && !found; more = FindNextFileW(search, &entry)) {
        (void)swprintf(path, LONGEST_PATH, L"%ls\\%ls", folder, entry.cFileName);
        if (entry.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) {
            found = wcscmp(entry.cFileName, L".") != 0 && wcscmp(entry.cFileName, L"..") != 0 && holds_open_file(path);
            continue;
        }
        HANDLE file = CreateFileW(path, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_EXISTING, 0, NULL);
        found = file == INVALID_HANDLE_VALUE && GetLastError() == ERROR_SHARING_VIOLATION;
        CloseHandle(file);
    }
    FindClose(search);
    return found;
}

BOOL WINAPI strict_MoveFileExW(const wchar_t *from, const wchar_t *to, DWORD flags) {
    wchar_t full[LONGEST_PATH] = L"\\\\?\\";
    GetFullPathNameW(from, LONGEST_PATH - 4, wcsncmp(from, full, 4) == 0 ? full : full + 4, NULL);
    return holds_open_file(full) ? refuse(ERROR_ACCESS_DENIED) : MoveFileExW(from, to, flags);
}

/* A scanner, which opens each new file as soon as it is closed */

HANDLE WINAPI strict_CreateFileW(const wchar_t *path, DWORD access, DWORD share, SECURITY_ATTRIBUTES *security,
                                 DWORD disposition, DWORD flags, HANDLE model) {
    HANDLE file = CreateFileW(path, access, share, security, disposition, flags, model);
    if (scanner_milliseconds && file != INVALID_HANDLE_VALUE && disposition <= CREATE_ALWAYS)
        exchange(created, NULL, file);
    return file;
}

static DWORD WINAPI scan(void *file) {
    Sleep(scanner_milliseconds);
    return !CloseHandle(file);
}

BOOL WINAPI strict_CloseHandle(HANDLE handle) {
    wchar_t path[LONGEST_PATH];
    BOOL is_new = handle && exchange(created, handle, NULL) && GetFinalPathNameByHandleW(handle, path, LONGEST_PATH, 0);
    exchange(doomed, handle, NULL);
    BOOL closed = CloseHandle(handle);
    DWORD cause = GetLastError();
    HANDLE file = is_new
                      ? CreateFileW(path, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, OPEN_EXISTING, 0, 0)
                      : INVALID_HANDLE_VALUE;
    if (file != INVALID_HANDLE_VALUE)
        CloseHandle(CreateThread(NULL, 0, scan, file, 0, NULL));
    SetLastError(cause);
    return closed;
}

/* A network drive, which takes no more data for a file that is to be deleted */

BOOL WINAPI strict_SetFileInformationByHandle(HANDLE file, FILE_INFO_BY_HANDLE_CLASS kind, void *data, DWORD size) {
    if (on_network_drive && kind == FileDispositionInfo && *(BOOLEAN *)data)
        exchange(doomed, NULL, file);
    return SetFileInformationByHandle(file, kind, data, size);
}

BOOL WINAPI strict_WriteFile(HANDLE file, const void *data, DWORD size, DWORD *written, OVERLAPPED *request) {
    return file && exchange(doomed, file, file) ? refuse(ERROR_ACCESS_DENIED)
                                                : WriteFile(file, data, size, written, request);
}

BOOL WINAPI DllMain(HINSTANCE self, DWORD event, void *unused) {
    (void)self;
    (void)unused;
    if (event != DLL_PROCESS_ATTACH)
        return TRUE;
    const wchar_t *scanner = _wgetenv(L"STRICT_SCANNER"), *directory = _wgetenv(L"STRICT_DIRECTORY");
    scanner_milliseconds = scanner ? wcstoul(scanner, NULL, 10) : 0;
    on_network_drive = _wgetenv(L"STRICT_NETWORK_DRIVE") != NULL;
    if (directory && SetCurrentDirectoryW(directory))
        SetEnvironmentVariableW(L"STRICT_DIRECTORY", NULL);
    limit_paths((char *)GetModuleHandleW(L"kernelbase.dll"));
    limit_paths((char *)GetModuleHandleW(L"kernel32.dll"));
    return TRUE;
}
