#include "support/base/buffer.h"
#include "support/base/quoting.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "support/os/wide_windows.h"

/* Splits the command line here: shell32 is slow to load, and msvcrt.dll reads doubled quotes unlike today's runtime. */
struct strings os_start(int argc, char **argv) {
    (void)argc;
    (void)argv;
    SetErrorMode(GetErrorMode() | SEM_FAILCRITICALERRORS); /* no dialog box for a bad DLL, here or in a child */
    const char *line = wide_to_text(GetCommandLineW());
    struct buffer program = {0};
    for (bool quoted = false; *line && (quoted || (*line != ' ' && *line != '\t')); line++) {
        if (*line == '"')
            quoted = !quoted;
        else
            buffer_add_char(&program, *line);
    }
    struct strings arguments = STRINGS(buffer_text(&program));
    strings_extend(&arguments, quoting_split(QUOTING_COMMAND_LINE, line));
    return arguments;
}

const char *os_error(void) {
    DWORD code = GetLastError();
    wchar_t message[512];
    DWORD flags = FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
    DWORD size = FormatMessageW(flags, NULL, code, 0, message, COUNT_OF(message), NULL);
    while (size && (message[size - 1] == L'.' || message[size - 1] <= L' '))
        message[--size] = 0;
    const char *text = size ? wide_to_text(message) : text_format("Windows error %lu", code);
    SetLastError(code);
    return text;
}

bool os_error_is_existing(void) {
    return GetLastError() == ERROR_ALREADY_EXISTS || GetLastError() == ERROR_FILE_EXISTS;
}

const char *os_executable(void) {
    wchar_t path[WIDE_PATH_SIZE];
    if (!GetModuleFileNameW(NULL, path, WIDE_PATH_SIZE))
        fail("cannot find its own executable: %s", os_error());
    return wide_to_path(path);
}

const char *os_working_directory(void) {
    DWORD size = GetCurrentDirectoryW(0, NULL);
    wchar_t *path = arena_allocate((size + 1) * sizeof *path);
    if (!GetCurrentDirectoryW(size, path))
        fail("cannot find the working directory: %s", os_error());
    return wide_to_path(path);
}

unsigned long os_process_id(void) {
    return GetCurrentProcessId();
}

const char *os_variable(const char *name) {
    const wchar_t *wide_name = wide_from_text(name);
    DWORD size = GetEnvironmentVariableW(wide_name, NULL, 0);
    if (size <= 1)
        return NULL;
    wchar_t *value = arena_allocate(size * sizeof *value);
    return GetEnvironmentVariableW(wide_name, value, size) ? wide_to_text(value) : NULL;
}

const char *os_temporary_root(void) {
    wchar_t path[MAX_PATH + 2];
    DWORD size = GetTempPathW(COUNT_OF(path), path);
    return size && size < COUNT_OF(path) ? wide_to_path(path) : ".";
}

uint64_t os_milliseconds(void) {
    return GetTickCount64();
}

uint64_t os_random(void) {
    LARGE_INTEGER now;
    QueryPerformanceCounter(&now);
    return ((uint64_t)now.QuadPart << 16) ^ ((uint64_t)GetCurrentProcessId() << 44);
}

void os_sleep(unsigned milliseconds) {
    Sleep(milliseconds);
}

void os_expect_use(void *memory, size_t size) {
    (void)memory;
    (void)size;
}

static HANDLE handle_of(enum os_stream stream) {
    return GetStdHandle(stream == OS_STDOUT ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

/* A console takes UTF-16, whatever its code page. Returns how many bytes were used. */
static DWORD write_console(HANDLE console, const char *text, size_t size) {
    wchar_t wide[2048];
    size_t used = size < COUNT_OF(wide) ? size : COUNT_OF(wide);
    for (int i = 0; i < 3 && used < size && (text[used] & 0xC0) == 0x80; i++)
        used--;
    int count = MultiByteToWideChar(CP_UTF8, 0, text, (int)used, wide, COUNT_OF(wide));
    return WriteConsoleW(console, wide, (DWORD)count, NULL, NULL) ? (DWORD)used : 0;
}

bool os_write(enum os_stream stream, const void *data, size_t size) {
    HANDLE handle = handle_of(stream);
    DWORD mode = 0;
    bool console = size && GetConsoleMode(handle, &mode);
    for (const char *next = data; size;) {
        DWORD written = 0;
        if (console)
            written = write_console(handle, next, size);
        else
            WriteFile(handle, next, size < 1 << 24 ? (DWORD)size : 1 << 24, &written, NULL);
        if (!written)
            return false;
        next += written;
        size -= written;
    }
    return true;
}

bool os_is_terminal(enum os_stream stream) {
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stream), &mode) &&
           SetConsoleMode(handle_of(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

size_t os_console_columns(void) {
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (!GetConsoleScreenBufferInfo(GetStdHandle(STD_OUTPUT_HANDLE), &screen))
        return 0;
    /* One less than there are: the old console starts a new line as soon as the last one is filled. */
    return (size_t)(screen.srWindow.Right - screen.srWindow.Left);
}

/* Only discovery reads the registry, so no compile waits for this library to load. */
#define ADVAPI(name)                                                                                                   \
    ((__typeof__(&(name)))(void (*)(void))GetProcAddress(                                                              \
        LoadLibraryExW(L"advapi32.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32), #name))

static const char *read_value(HKEY hive, REGSAM view, const char *key, const char *name) {
    HKEY opened = NULL;
    if (ADVAPI(RegOpenKeyExW)(hive, wide_from_text(key), 0, KEY_QUERY_VALUE | view, &opened) != ERROR_SUCCESS)
        return NULL;
    DWORD type = 0, size = WIDE_PATH_SIZE * sizeof(wchar_t);
    wchar_t *value = arena_allocate(size);
    LSTATUS status =
        ADVAPI(RegGetValueW)(opened, NULL, wide_from_text(name), RRF_RT_REG_SZ | RRF_RT_REG_DWORD, &type, value, &size);
    ADVAPI(RegCloseKey)(opened);
    if (status == ERROR_SUCCESS && type == REG_DWORD)
        return text_format("%u", (unsigned)bytes_number((struct bytes){(const char *)value, size}, 0, size));
    return status == ERROR_SUCCESS && *value ? wide_to_text(value) : NULL;
}

const char *os_registry_text(const char *key, const char *name) {
    const char *value = NULL;
    for (int i = 0; i < 4 && !value; i++)
        value = read_value(i < 2 ? HKEY_LOCAL_MACHINE : HKEY_CURRENT_USER, i % 2 ? KEY_WOW64_64KEY : KEY_WOW64_32KEY,
                           key, name);
    return value;
}
