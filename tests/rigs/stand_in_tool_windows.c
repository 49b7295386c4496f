/* Stands in for cl.exe, link.exe and Microsoft's other tools, by its own name. visual_studio.py builds it, and writes
 * its settings as one small file each into the folder `stand-in` beside it:
 *
 *   log      the folder where each call is recorded
 *   lacks    flags that it answers with a warning, one a line
 *   zig      zig.exe, to which it forwards; without it, it only makes empty outputs
 *   flags    the first arguments of zig's clang-cl
 *   stdout, stderr, status, linger    what to print, what to exit with, and whether to leave a helper running
 *
 * Like the real tools, it reads response files by each tool's rules, and refuses paths beyond MAX_PATH and flags that
 * conflict. */
#include <windows.h>

#include <fcntl.h>
#include <io.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

enum { TEXT_SIZE = 1 << 20, MOST_WORDS = 1 << 16 };

static wchar_t self[MAX_PATH], folder[MAX_PATH];
static const wchar_t *tool, *words[MOST_WORDS];
static int count;

/* Zeroed memory that lasts until the process ends. */
static void *allocate(size_t items, size_t item_size) {
    return HeapAlloc(GetProcessHeap(), HEAP_ZERO_MEMORY, items * item_size);
}

static wchar_t *join(const wchar_t *a, const wchar_t *b, const wchar_t *c) {
    size_t size = wcslen(a) + wcslen(b) + wcslen(c) + 1;
    wchar_t *joined = allocate(size, sizeof *joined);
    _snwprintf(joined, size, L"%ls%ls%ls", a, b, c);
    return joined;
}

/* Returns NULL if there is no such file. */
static char *read_file(const wchar_t *path, size_t *size) {
    FILE *file = _wfopen(path, L"rb");
    if (!file)
        return NULL;
    char *data = allocate(TEXT_SIZE + 2, 1);
    *size = fread(data, 1, TEXT_SIZE, file);
    (void)fclose(file);
    return data;
}

static wchar_t *read_text(const wchar_t *path, UINT code_page) {
    size_t size = 0;
    char *data = read_file(path, &size);
    if (!data || (data[0] == '\xFF' && data[1] == '\xFE'))
        return data ? (wchar_t *)data + 1 : NULL;
    wchar_t *text = allocate(size + 1, sizeof *text);
    MultiByteToWideChar(code_page, 0, data, (int)size, text, (int)size);
    return text;
}

static wchar_t *setting(const wchar_t *name) {
    return read_text(join(folder, L"\\stand-in\\", name), CP_UTF8);
}

static bool is(const wchar_t *name) {
    return _wcsicmp(tool, name) == 0;
}

/* The value of the option `name` if `word` is that option, else NULL. */
static const wchar_t *option(const wchar_t *word, const wchar_t *name) {
    size_t size = wcslen(name);
    bool same = (*word == L'/' || *word == L'-') && (is(L"cl.exe") ? wcsncmp : _wcsnicmp)(word + 1, name, size) == 0;
    return same ? word + 1 + size : NULL;
}

/* In link's files, quotes only group and nothing is an escape. */
static void add_linker_words(const wchar_t *line) {
    for (line += wcsspn(line, L" \t"); *line; line += wcsspn(line, L" \t")) {
        wchar_t *word = allocate(wcslen(line) + 1, sizeof *word);
        words[count++] = word;
        for (bool quoted = false; *line && (quoted || !wcschr(L" \t", *line)); line++)
            if (*line == L'"')
                quoted = !quoted;
            else
                *word++ = *line;
    }
}

static void add_words(const wchar_t *line, bool expand) {
    int found = 0;
    wchar_t **split = CommandLineToArgvW(line, &found);
    for (int i = 1; i < found; i++) {
        wchar_t *text = expand && *split[i] == L'@' ? read_text(split[i] + 1, CP_ACP) : NULL, *place = NULL;
        if (!text)
            words[count++] = split[i];
        for (wchar_t *row; text && (row = wcstok_s(place ? NULL : text, L"\r\n", &place));)
            if (is(L"link.exe") || is(L"lib.exe"))
                add_linker_words(row);
            else
                add_words(join(L"program ", row, L""), false);
    }
}

static void write_field(FILE *file, const wchar_t *text) {
    if (text)
        (void)fwrite(text, sizeof *text, wcslen(text), file);
    (void)fwrite("\0", 1, sizeof *text, file);
}

static void record(void) {
    static const wchar_t *const variables[] = {L"INCLUDE", L"LIB", L"PATH", L"VSLANG", L"CL"};
    FILETIME now;
    wchar_t name[64];
    GetSystemTimeAsFileTime(&now);
    _snwprintf(name, 63, L"\\%08lx%08lx-%lu", now.dwHighDateTime, now.dwLowDateTime, GetCurrentProcessId());
    FILE *file = _wfopen(join(setting(L"log"), name, L""), L"wb");
    if (!file)
        return;
    write_field(file, self);
    write_field(file, GetCommandLineW());
    for (size_t i = 0; i < ARRAYSIZE(variables); i++)
        write_field(file, _wgetenv(variables[i]));
    for (int i = 0; i < count; i++)
        write_field(file, words[i]);
    (void)fclose(file);
}

static void replay(const wchar_t *name, FILE *stream) {
    size_t size = 0;
    char *data = read_file(join(folder, L"\\stand-in\\", name), &size);
    if (data)
        (void)fwrite(data, 1, size, stream);
    (void)fflush(stream);
}

static int start(wchar_t *line, bool wait) {
    STARTUPINFOW startup = {.cb = sizeof startup};
    PROCESS_INFORMATION process;
    DWORD status = 0;
    if (!CreateProcessW(NULL, line, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &process))
        return 127;
    if (wait && WaitForSingleObject(process.hProcess, INFINITE) == WAIT_OBJECT_0)
        GetExitCodeProcess(process.hProcess, &status);
    return (int)status;
}

static const wchar_t *output_of(const wchar_t *word) {
    static const wchar_t *const names[] = {L"Fo", L"OUT:", L"IMPLIB:"};
    const wchar_t *value = NULL;
    for (size_t i = 0; i < ARRAYSIZE(names) && !value; i++)
        value = option(word, names[i]);
    return value && *value ? value : NULL;
}

/* Drops each flag that this version lacks. Returns false if a path is too long. */
static bool check_words(void) {
    const wchar_t *lacks = setting(L"lacks");
    int kept = 0;
    for (int i = 0; i < count; i++) {
        const wchar_t *word = words[i], *path = *word == L'/' || *word == L'-' ? output_of(word) : word;
        if (path && GetFullPathNameW(path, 0, NULL, NULL) > MAX_PATH) {
            printf("fatal error C1083: Cannot open file: '%ls': No such file or directory\r\n", path);
            return false;
        }
        wchar_t *name = join(L"\n", word, L"");
        name[wcscspn(name, option(word, L"pathmap") || option(word, L"PDBALTPATH") ? L":" : L"")] = 0;
        if (lacks && wcsstr(lacks, join(name, L"\n", L"")))
            printf("warning %s: ignoring unknown option '%ls'\r\n", is(L"cl.exe") ? "D9002" : "LNK4044", word);
        else
            words[kept++] = word;
    }
    count = kept;
    return true;
}

static bool gives(const wchar_t *name) {
    for (int i = 0; i < count; i++)
        if (option(words[i], name))
            return true;
    return false;
}

/* Returns false where the real tool stops. */
static bool check_combinations(void) {
    bool is_deterministic = gives(L"experimental:deterministic");
    if (is(L"cl.exe") && !is_deterministic && gives(L"pathmap:"))
        (void)fputs("cl : Command line warning D9007 : '/pathmap:' requires '/experimental:deterministic'\r\n", stderr);
    bool conflicts = is(L"cl.exe") && is_deterministic && gives(L"ZI");
    if (conflicts)
        (void)fputs("cl : Command line error D8016 : '/ZI' and '/experimental:deterministic' are incompatible\r\n",
                    stderr);
    return !conflicts;
}

static void touch(const wchar_t *path) {
    FILE *file = _wfopen(path, L"wb");
    if (file)
        (void)fclose(file);
}

static int make_outputs(void) {
    for (int i = 0; i < count; i++) {
        const wchar_t *output = output_of(words[i]);
        if (output)
            touch(output);
        if (output && is(L"link.exe") && option(words[i], L"OUT:") && wcsrchr(output, L'.')) {
            wchar_t *stem = join(output, L"", L"");
            *wcsrchr(stem, L'.') = 0;
            touch(join(stem, L".pdb", L""));
        }
    }
    const wchar_t *status = setting(L"status");
    return status ? (int)wcstoul(status, NULL, 10) : 0;
}

static wchar_t *add_quoted(wchar_t *end, const wchar_t *word) {
    *end++ = L' ';
    *end++ = L'"';
    for (size_t backslashes = 0;; backslashes = *word++ == L'\\' ? backslashes + 1 : 0) {
        for (size_t i = 0; (!*word || *word == L'"') && i < backslashes + (*word == L'"'); i++)
            *end++ = L'\\';
        *end++ = *word ? *word : L'"';
        if (!*word)
            return end;
    }
}

/* What LLVM's tools have in place of one of Microsoft's flags; NULL for nothing. */
static const wchar_t *for_llvm(const wchar_t *word) {
    const wchar_t *map = option(word, L"pathmap:");
    if (map)
        return is(L"cl.exe") ? join(L"/clang:-ffile-prefix-map=", map, L"") : NULL;
    if (option(word, L"experimental:deterministic"))
        return is(L"cl.exe") ? L"/clang:-ffile-compilation-dir=." : L"/pdbsourcepath:X:\\";
    if (option(word, L"d1nodatetime"))
        return L"-Wno-builtin-macro-redefined";
    if ((is(L"lib.exe") && option(word, L"Brepro")) || wcsstr(word, L"-charset:.65001"))
        return NULL;
    return word;
}

static int forward(const wchar_t *zig) {
    static wchar_t arguments[TEXT_SIZE] = {0xFEFF};
    wchar_t *end = arguments + 1, response[MAX_PATH];
    for (int i = 0; i < count; i++)
        if (option(words[i], L"sourceDependencies"))
            i++;
        else if (for_llvm(words[i]))
            end = add_quoted(end, for_llvm(words[i]));
    const wchar_t *mode = is(L"cl.exe")    ? join(L"clang ", setting(L"flags"), L"")
                          : is(L"lib.exe") ? L"lib"
                                           : L"lld-link";
    const wchar_t *program = join(join(L"\"", zig, L"\" "), mode, L"");
    (void)fflush(stdout);
    if (end - arguments < 30000)
        return start(join(program, arguments + 1, L""), true);
    FILE *file = GetTempFileNameW(setting(L"log"), L"rsp", 0, response) ? _wfopen(response, L"wb") : NULL;
    if (!file || !fwrite(arguments, sizeof *end, (size_t)(end - arguments), file) || fclose(file))
        return 127;
    int status = start(join(join(program, L" \"@", response), L"\"", L""), true);
    DeleteFileW(response);
    return status;
}

int main(void) {
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    GetModuleFileNameW(NULL, self, MAX_PATH);
    tool = wcsrchr(self, L'\\') + 1;
    wmemcpy(folder, self, (size_t)(tool - self - 1));
    add_words(GetCommandLineW(), true);
    if (count == 1 && option(words[0], L"linger")) { /* as mspdbsrv.exe does, with its parent's streams */
        while (setting(L"linger"))
            Sleep(100);
        return 0;
    }
    record();
    if (!count && is(L"link.exe")) {
        printf(" usage: LINK [options] [files] [@commandfile]\r\n\r\n      /DEBUG[:{FASTLINK|FULL|NONE}]\r\n");
        return 1100;
    }
    replay(L"stdout", stdout);
    replay(L"stderr", stderr);
    if (setting(L"linger"))
        start(join(L"\"", self, L"\" /linger"), wcscmp(setting(L"linger"), L"wait") == 0);
    if (!check_words() || !check_combinations())
        return 2;
    const wchar_t *zig = setting(L"zig");
    return zig && (is(L"cl.exe") || is(L"link.exe") || is(L"lib.exe")) ? forward(zig) : make_outputs();
}
