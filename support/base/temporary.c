#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"

const char *directory_temporary(void) {
    const char *root = path_absolute(os_temporary_root());
    for (;;) {
        /* Sandboxes repeat process ids, and a name that was removed must not come back while its maker lives. */
        const char *path = text_format("%s/vcwrap-%012llx", root, (unsigned long long)os_random() >> 16);
        if (os_make_directory(path, true)) {
            os_remove_at_exit(path);
            return path;
        }
        if (!os_error_is_existing())
            fail("cannot make a temporary directory in %s: %s; point %s at a writable directory", path_native(root),
                 os_error(), OS_IS_WINDOWS ? "TMP and TEMP" : "TMPDIR");
    }
}
