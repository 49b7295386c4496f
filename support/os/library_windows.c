#include "support/os/library.h"

#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "support/os/wide_windows.h"

struct os_library *os_library_open(const char *name, const char **cause) {
    SetDllDirectoryW(L""); /* none from the working directory */
    HMODULE library = path_is_absolute(name) ? LoadLibraryExW(wide_from_path(name), NULL, LOAD_WITH_ALTERED_SEARCH_PATH)
                                             : LoadLibraryW(wide_from_text(name));
    if (!library) {
        const char *error = os_error();
        *cause = text_format("%s: %s", path_native(name), error);
    }
    return (struct os_library *)library;
}

os_function os_library_function(struct os_library *library, const char *name) {
    return (os_function)GetProcAddress((HMODULE)library, name);
}
