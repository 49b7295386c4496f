/* Stands in for msiexec /a, which Wine's cannot do. It copies what the folder MSIEXEC_FILES has under the MSI's name.
 * While the folder MSIEXEC_BUSY has files, each call deletes one and says that another installer runs. */
#include <windows.h>

#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

enum { LONGEST = 2048 };

static FILE *errors;

static void note(const wchar_t *text) {
    (void)fwrite(text, sizeof *text, wcslen(text), errors);
}

static BOOL copy(const wchar_t *from, const wchar_t *to) {
    BOOL is_folder = GetFileAttributesW(from) & FILE_ATTRIBUTE_DIRECTORY;
    if (wcslen(to) >= MAX_PATH || (!is_folder && !CopyFileW(from, to, FALSE))) {
        note(L"Error 1304. Error writing to file: ");
        note(to);
        return FALSE;
    }
    if (is_folder)
        CreateDirectoryW(to, NULL);
    wchar_t source[LONGEST], target[LONGEST];
    WIN32_FIND_DATAW entry;
    (void)swprintf(source, LONGEST, L"%ls\\*", from);
    HANDLE search = FindFirstFileW(source, &entry);
    for (BOOL more = search != INVALID_HANDLE_VALUE; more; more = FindNextFileW(search, &entry)) {
        (void)swprintf(source, LONGEST, L"%ls\\%ls", from, entry.cFileName);
        (void)swprintf(target, LONGEST, L"%ls\\%ls", to, entry.cFileName);
        if (entry.cFileName[0] != L'.' && !copy(source, target))
            return FALSE;
    }
    return TRUE;
}

int wmain(int argc, wchar_t **argv) {
    if (argc != 7 || wcscmp(argv[1], L"/a") != 0 || !wcsstr(GetCommandLineW(), L" TARGETDIR=\""))
        return ERROR_INVALID_COMMAND_LINE;
    if (wcslen(argv[2]) >= MAX_PATH || GetFileAttributesW(argv[2]) == INVALID_FILE_ATTRIBUTES)
        return ERROR_INSTALL_PACKAGE_OPEN_FAILED;
    wchar_t path[LONGEST];
    for (wchar_t name = L'0'; _wgetenv(L"MSIEXEC_BUSY") && name <= L'9'; name++) {
        (void)swprintf(path, LONGEST, L"%ls\\%lc", _wgetenv(L"MSIEXEC_BUSY"), name);
        if (DeleteFileW(path))
            return ERROR_INSTALL_ALREADY_RUNNING;
    }
    errors = _wfopen(argv[5], L"wb");
    if (!errors)
        return ERROR_INSTALL_LOG_FAILURE;
    note(L"\xFEFF=== Logging started ===\r\n");
    (void)swprintf(path, LONGEST, L"\\\\?\\%ls%ls", _wgetenv(L"MSIEXEC_FILES"), wcsrchr(argv[2], L'\\'));
    return copy(path, wcschr(argv[6], L'=') + 1) ? 0 : ERROR_INSTALL_FAILURE;
}
