#include "wrappers/wine/needs.h"

#include "support/base/encoding.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/binary.h"
#include "support/os/os.h"

#include <string.h>

/* The system's DLLs that work without services, but for the functions below. */
static const char plain_libraries[] =
    "kernel32.dll ntdll.dll msvcrt.dll ucrtbase* api-ms-win-crt-* api-ms-win-core-synch-* "
    "vcruntime* msvcp* concrt* vcomp* bcrypt.dll dbghelp.dll";

/* Parts of the names of functions that run other code, or that ask about volumes and devices. */
static const char telling_functions[] =
    "CreateProcess WinExec _spawn _wspawn _exec _wexec _popen _wpopen _wsystem LoadLibraryA LoadLibraryW "
    "LoadLibraryExA LdrLoadDll Volume DosDevice DeviceIoControl ComputerNameEx";

/* The static C runtime imports LoadLibraryExW for itself, so what else it loads shows only by name. */
static const char telling_libraries[] = "ole32 combase rpcrt4 ws2_32 iphlpapi setupapi sechost advapi32.dll";

/* The C++ library's messages end with the same word. */
static bool imports_system(struct bytes bytes) {
    const struct bytes name = {"system", sizeof "system"};
    const char *end = bytes.data + bytes.size;
    for (const char *at = bytes.data; (at = bytes_find((struct bytes){at + 1, (size_t)(end - at - 1)}, name));)
        if (at[-1] != ' ')
            return true;
    return false;
}

static struct bytes wide(const char *text) {
    struct bytes marked = encoding_to_utf16(text);
    return bytes_slice(marked, 2, marked.size - 2);
}

static bool holds_any(struct bytes bytes, const char *words, struct bytes (*encode)(const char *)) {
    struct strings list = text_split(words, " ");
    LIST_FOR_EACH(word, list)
        if (bytes_find(bytes, encode(*word)))
            return true;
    return false;
}

static void read_constants(struct wine_needs *needs, const struct binary *binary) {
    LIST_FOR_EACH(section, binary->sections) {
        struct bytes bytes = bytes_slice(binary->file, section->offset, section->size);
        if (!bytes.size || !text_among(section->name, ".rdata .idata"))
            continue;
        needs->debug_runtime |= bytes_find(bytes, wide("Debug %ls!")) != NULL;
        needs->services = needs->services || holds_any(bytes, telling_functions, bytes_of_text) ||
                          imports_system(bytes) || holds_any(bytes, telling_libraries, wide);
    }
}

struct wine_needs wine_needs_of(const char *program, struct strings folders) {
    struct wine_needs needs = {0};
    struct strings files = STRINGS(program), places = STRINGS(path_parent(program), ".");
    strings_extend(&places, folders);
    for (size_t i = 0; i < files.count; i++) {
        struct bytes file = os_map(files.items[i]);
        struct binary binary = binary_read(file);
        needs.services |= binary.format != BINARY_PE || !binary.is_64_bit || !binary.imports.count;
        read_constants(&needs, &binary);
        strings_extend(&binary.imports, binary.delayed_imports);
        LIST_FOR_EACH(import, binary.imports) {
            const char *name = text_lower(*import), *found = NULL;
            needs.debug_runtime |= text_equal(name, "ucrtbased.dll");
            if (text_matches_any(name, plain_libraries))
                continue;
            for (size_t place = 0; !found && place < places.count; place++)
                found = file_find_any_case(places.items[place], name);
            if (found)
                strings_add_new(&files, found);
            needs.services |= !found;
        }
        os_unmap(file);
    }
    needs.files = files;
    return needs;
}
