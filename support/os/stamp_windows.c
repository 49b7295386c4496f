#include "support/os/stamp.h"

#include "support/os/wide_windows.h"

struct os_stamp os_stamp(const char *path) {
    HANDLE file =
        CreateFileW(wide_from_path(path), FILE_READ_ATTRIBUTES, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                    NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return (struct os_stamp){0};
    FILE_BASIC_INFO times;
    FILE_STANDARD_INFO sizes;
    BOOL is_known = GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times) &&
                    GetFileInformationByHandleEx(file, FileStandardInfo, &sizes, sizeof sizes);
    CloseHandle(file);
    if (!is_known)
        return (struct os_stamp){0};
    return (struct os_stamp){(uint64_t)sizes.EndOfFile.QuadPart, (uint64_t)times.LastWriteTime.QuadPart * 100,
                             (uint64_t)times.ChangeTime.QuadPart * 100 | 1};
}
