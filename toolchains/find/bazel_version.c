#include "toolchains/find/bazel_version.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/zip_reader.h"
#include "support/os/os.h"
#include "toolchains/find/places.h"

#include <string.h>

/* Bazelisk's "latest" is this one or a later one. */
#define NEWEST_KNOWN "9"

enum { SCRIPT_LIMIT = 256 * KIBIBYTE, DEEPEST_SHIM = 4, COMMIT_SIZE = 40 };

const char *bazel_version_parse(const char *text) {
    text = text_unquote(text);
    size_t fork = strcspn(text, "/ \t\r\n");
    text += text[fork] == '/' ? fork + 1 : 0;
    size_t size = strspn(text, "0123456789abcdef") == COMMIT_SIZE ? 0 : strspn(text, "0123456789.");
    while (size && text[size - 1] == '.')
        size--;
    return size && *text != '.' ? text_copy(text, size) : NULL;
}

static const char *home(void) {
    return os_variable(OS_IS_WINDOWS ? "USERPROFILE" : "HOME");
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

static const char *label_of(const char *program) {
    struct bazel_version bazel = {NULL, program};
    fail_catch(read_label, &bazel);
    return bazel.version;
}

/* Bazelisk keeps each Bazel that it has downloaded under a name such as bazel-9.2.0-linux-x86_64. */
static const char *newest_release(void) {
    const char *cache = os_variable(OS_IS_WINDOWS ? "LOCALAPPDATA" : "XDG_CACHE_HOME");
    cache = cache || !home() ? cache : path_join(home(), ".cache");
    const char *root = os_variable("BAZELISK_HOME");
    root = root || !cache ? root : path_join(cache, "bazelisk");
    const char *path = root ? places_first(root, "downloads/metadata/*/bazel-*|downloads/*/bazel-*") : NULL;
    const char *version = path ? bazel_version_parse(text_after(path_name(path), "bazel-")) : NULL;
    return version && text_compare_versions(version, NEWEST_KNOWN) > 0 ? version : NEWEST_KNOWN;
}

/* What Bazelisk takes for a version. NULL for a tool that Bazelisk starts in Bazel's place, and that reads on. */
static const char *resolve(const char *request) {
    request = text_unquote(request);
    if (text_after(request, "~/") && home())
        request = path_join(home(), request + 2);
    if (path_is_absolute(request))
        return label_of(request);
    if (text_after(request, "aspect/") || text_after(request, "buildbuddy-io/"))
        return NULL;
    const char *name = path_name(request);
    bool is_newest = text_after(name, "latest") || text_after(name, "last_") || text_equal(name, "rolling") ||
                     strspn(name, "0123456789abcdef") == COMMIT_SIZE;
    return is_newest ? newest_release() : bazel_version_parse(request);
}

/* The version after `key` at the start of a line: KEY=VALUE, KEY = "VALUE" or KEY VALUE. For NULL, any line's. */
static const char *version_in(const char *text, const char *key) {
    struct strings lines = text_split(text, "\r\n");
    LIST_FOR_EACH(line, lines) {
        const char *rest = text_trim(*line), *exported = text_after(rest, "export ");
        rest = key ? text_after(exported ? exported : rest, key) : rest;
        if (!rest || (key && !strspn(rest, " \t=")))
            continue;
        rest += strspn(rest, " \t=");
        const char *version = resolve(text_copy(rest, strcspn(rest, "#")));
        if (version)
            return version;
    }
    return NULL;
}

/* Looks in `start` and each folder above it, and then in the home directory if that is asked for. */
static struct bazel_version from_file(const char *start, const char *name, const char *key, bool also_home) {
    struct strings folders = STRINGS(start);
    while (!text_equal(start, path_parent(start)))
        strings_add(&folders, start = path_parent(start));
    if (also_home && home())
        strings_add(&folders, home());
    LIST_FOR_EACH(folder, folders) {
        const char *path = path_join(*folder, name), *version = version_in(file_try_text(path, SCRIPT_LIMIT), key);
        if (version)
            return (struct bazel_version){version, path_native(path)};
    }
    return (struct bazel_version){0};
}

/* A row without a file is a variable. */
static const struct {
    const char *file, *key;
    bool also_home;
} requests[] = {
    {NULL, "USE_BAZEL_VERSION", false},  {".bazeliskrc", "USE_BAZEL_VERSION", true}, {".bazelversion", NULL, false},
    {NULL, "ASDF_BAZEL_VERSION", false}, {NULL, "MISE_BAZEL_VERSION", false},        {"mise.toml", "bazel", false},
    {".mise.toml", "bazel", false},      {".tool-versions", "bazel", true},
};

struct bazel_version bazel_version_requested(const char *start) {
    struct bazel_version found = {0};
    for (size_t i = 0; i < COUNT_OF(requests) && !found.version; i++)
        found = requests[i].file
                    ? from_file(start, requests[i].file, requests[i].key, requests[i].also_home)
                    : (struct bazel_version){version_in(os_variable(requests[i].key), NULL), requests[i].key};
    return found.version ? found : (struct bazel_version){0};
}

struct launcher {
    const char *version;
    bool is_bazelisk;
};

/* The programs that a script may start: its words that name a Bazel, as they stand, beside the script, or on PATH. */
static struct strings named_in(const char *script, const char *folder) {
    struct strings programs = {0}, lines = text_split(script, "\r\n");
    LIST_FOR_EACH(line, lines) {
        struct strings words = text_split(*line, " \t\"'=;()"), quoted = text_split(*line, "\"'");
        strings_extend(&words, quoted);
        for (size_t i = 0; i < words.count && *text_trim(*line) != '#'; i++) {
            const char *word = words.items[i], *name = path_name(word);
            if (!text_after_any_case(name, "bazel"))
                continue;
            const char *on_path = name == word && text_after(name, "bazelisk") ? file_find_program(name) : NULL;
            strings_add_new(&programs, on_path ? on_path : path_is_absolute(word) ? word : path_join(folder, name));
        }
    }
    return programs;
}

static struct launcher look_behind(const char *program, int depth) {
    const char *real = depth <= DEEPEST_SHIM && file_exists(program) ? os_real_path(program) : NULL;
    struct launcher found = {.version = real ? label_of(real) : NULL};
    if (!real || found.version)
        return found;
    /* Scoop's shims are programs that read NAME.shim. */
    const char *script = file_try_text(path_with_suffix(real, ".shim"), SCRIPT_LIMIT);
    script = script ? script : file_try_text(real, SCRIPT_LIMIT);
    if ((!script && file_contains(real, "BAZELISK_")) || strstr(text_lower(path_name(real)), "bazelisk"))
        return (struct launcher){.is_bazelisk = true};
    if ((found.version = version_in(script, "USE_BAZEL_VERSION")) ||
        (found.version = version_in(script, "# asdf-plugin: bazel")))
        return found;
    /* Distributions keep the real program beside their script, and Chocolatey in a folder of its own. */
    const char *folder = path_parent(real);
    struct strings programs = places_all(folder, "bazel-real*|../lib/bazel*/bazel*.exe|../lib/bazel*/tools/bazel*.exe");
    strings_extend(&programs, named_in(script ? script : "", folder));
    LIST_FOR_EACH(next, programs)
        if (!found.version && !found.is_bazelisk && !os_same_file(*next, real))
            found = look_behind(*next, depth + 1);
    return found;
}

struct bazel_version bazel_version_installed(void) {
    const char *program = file_find_program("bazel");
    if (!program)
        return (struct bazel_version){0};
    return (struct bazel_version){look_behind(program, 0).version, path_native(program)};
}

struct bazel_version bazel_version_in_use(const char *start) {
    struct bazel_version requested = bazel_version_requested(start);
    const char *program = file_find_program("bazel");
    program = program ? program : file_find_program("bazelisk");
    if (requested.version || !program)
        return requested;
    struct launcher found = look_behind(program, 0);
    if (!found.is_bazelisk)
        return (struct bazel_version){found.version, path_native(program)};
    const char *fallback = os_variable("USE_BAZEL_FALLBACK_VERSION");
    const char *version = fallback ? resolve(strchr(fallback, ':') ? strchr(fallback, ':') + 1 : fallback) : NULL;
    if (version)
        return (struct bazel_version){version, "USE_BAZEL_FALLBACK_VERSION"};
    return (struct bazel_version){
        newest_release(), text_format("the default of Bazelisk at %s, which is the newest,", path_native(program))};
}
