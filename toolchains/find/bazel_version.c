#include "toolchains/find/bazel_version.h"

#include "support/base/capture.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/zip_reader.h"

#include <string.h>

const char *bazel_version_parse(const char *text) {
    text = text_unquote(text);
    size_t size = strspn(text, "0123456789.");
    while (size && text[size - 1] == '.')
        size--;
    return size && *text != '.' ? text_copy(text, size) : NULL;
}

struct bazel_version bazel_version_requested(const char *start) {
    const char *variable = os_variable("USE_BAZEL_VERSION");
    if (variable)
        return (struct bazel_version){bazel_version_parse(variable), "USE_BAZEL_VERSION"};
    for (const char *directory = start, *below = NULL; !text_equal(directory, below);
         below = directory, directory = path_parent(directory)) {
        const char *path = path_join(directory, ".bazelversion"), *text = file_try_text(path, KIBIBYTE);
        if (text)
            return (struct bazel_version){bazel_version_parse(text), path_native(path)};
    }
    return (struct bazel_version){0};
}

static struct bytes entry_of(const struct zip_archive *archive, const char *name) {
    LIST_FOR_EACH(entry, *archive)
        if (text_equal(entry->name, name))
            return zip_read(archive, entry, (size_t)512 * MEBIBYTE);
    return (struct bytes){0};
}

/* Bazel is a launcher in front of a zip file, and the old ones have no --version. */
static void read_label(void *context) {
    struct bazel_version *bazel = context;
    struct zip_archive archive = zip_open(bazel->source);
    const char *label = entry_of(&archive, "build-label.txt").data;
    if (!label) {
        struct zip_archive server = zip_parse(entry_of(&archive, "A-server.jar"), "A-server.jar");
        const char *properties = entry_of(&server, "build-data.properties").data;
        label = properties ? strstr(properties, "build.label=") : NULL;
        label = label ? strchr(label, '=') + 1 : "";
    }
    bazel->version = bazel_version_parse(label);
}

struct bazel_version bazel_version_installed(void) {
    const char *program = file_find_program("bazel");
    if (!program)
        return (struct bazel_version){0};
    struct bazel_version bazel = {NULL, path_native(program)};
    const char *real = os_real_path(program);
    /* Distributions put a script in front of the real program. */
    if (real && bytes_number(os_read_file(real, 2), 0, 2) == ('#' | '!' << 8) && !strstr(real, "bazelisk")) {
        struct capture answer =
            capture_command((struct os_command){.argv = STRINGS(program, "--version"), .timeout = 10000});
        const char *version = answer.succeeded ? text_after(answer.out, "bazel ") : NULL;
        bazel.version = version ? bazel_version_parse(version) : NULL;
    } else {
        fail_catch(read_label, &bazel);
    }
    return bazel;
}
