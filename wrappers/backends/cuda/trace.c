/* What `nvcc -v` prints under Wine, as CMake must read it. */
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/backends/cuda/call.h"
#include "wrappers/wine/wine.h"

#include <string.h>

/* nvcc's own paths lead to the toolkit itself. Its view has the same layout, and the patched and added files too. */
static const char *with_view_paths(const struct local *local, const char *line) {
    const char *own = text_lower(text_replace(wine_to_windows(local->cuda), "\\", "/"));
    struct buffer result = {0};
    line = text_replace(line, "\\", "/");
    for (const char *lower = text_lower(line), *found; (found = strstr(lower, own)); lower = found + strlen(own)) {
        buffer_add(&result, line, (size_t)(found - lower));
        buffer_add_text(&result, path_parent(local->cuda_include));
        line += (size_t)(found - lower) + strlen(own);
    }
    return text_replace(text_concat(buffer_text(&result), line), "/bin/../", "/");
}

const char *nvcc_trace_for_cmake(const struct local *local, const char *line) {
    if (text_after(line, "#$ TOP="))
        return text_format("#$ TOP=%s\n", path_parent(local->cuda_include));
    line = with_view_paths(local, text_replace(line, "\r", ""));
    /* CMake would read the link's arguments from their file, which keeps the paths of Windows. */
    const char *arguments = text_after(line, "#$ resource file ") ? strstr(line, ".exe.res: [") : NULL;
    if (!arguments || !text_ends(line, "]\n"))
        return line;
    arguments = strchr(arguments, '[') + 1;
    return text_format("#$ cl.exe %.*s\n", (int)(strlen(arguments) - strlen("]\n")), arguments);
}
