#include "toolchains/find/python/python.h"

#include "support/base/capture.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/find/advice.h"
#include "toolchains/find/places.h"

#include <string.h>

enum { ANSWER_TIMEOUT = 20000, RECORD_START = 256 * KIBIBYTE };

#define MARK "vcwrap-python:"

/* The packages that are examined. Only their metadata is read, since an environment may hold thousands. */
static const char examined[] = "cupy* chainer* tensorflow* tf_nightly* numpy*";

/* For Python 2.7 and later. The marks set the answer apart from whatever a start-up file prints. */
static const char question[] =
    "import sys; p = sys.prefix; "
    "sys.stdout.write(''.join('\\n" MARK "%s' % x for x in "
    "['%d.%d' % sys.version_info[:2], sys.platform, p, getattr(sys, 'base_prefix', p)] + sys.path))";

static bool ask(struct python *python) {
    struct capture answer = capture_command((struct os_command){.argv = STRINGS(python->program, "-B", "-c", question),
                                                                .environment = STRINGS("PYTHONIOENCODING=utf-8"),
                                                                .timeout = ANSWER_TIMEOUT});
    struct strings lines = text_lines(answer.out), values = {0};
    LIST_FOR_EACH(line, lines) {
        const char *value = text_after(*line, MARK);
        if (value && *value)
            strings_add(&values, value);
    }
    if (!answer.succeeded || values.count < 4)
        return false;
    python->version = values.items[0];
    python->for_windows = text_equal(values.items[1], "win32");
    python->prefix = path_normalize(values.items[2]);
    python->base = path_normalize(values.items[3]);
    struct strings sites = strings_tail(values, 4);
    LIST_FOR_EACH(site, sites)
        strings_add_new(&python->sites, path_normalize(*site));
    return true;
}

static const char *version_on_disk(const struct python *python) {
    const char *config = file_try_text(path_join(python->prefix, "pyvenv.cfg"), MEBIBYTE);
    const char *stated = config ? strstr(config, "\nversion") : NULL;
    const char *version = text_find_release(stated ? stated : path_name(path_parent(python->sites.items[0])));
    const char *dll = places_first(python->prefix, "python3*.dll");
    if (!version && dll && strspn(path_name(dll) + strlen("python3"), "0123456789"))
        version = text_find_release(text_concat("3.", path_name(dll) + strlen("python3")));
    return version ? version : "0";
}

static bool look_around(struct python *python, const char *folder) {
    python->prefix = python->base =
        text_among(text_lower(path_name(folder)), "bin scripts") ? path_parent(folder) : folder;
    python->sites = places_holding(python->prefix, "Lib/site-packages|lib/python*/site-packages", "*");
    if (!python->sites.count)
        return false;
    python->for_windows = !text_after(path_name(path_parent(python->sites.items[0])), "python");
    python->version = version_on_disk(python);
    return true;
}

static bool is_examined(const char *entry) {
    const char *name = text_lower(entry);
    return (text_ends(name, ".dist-info") || text_ends(name, ".egg-info")) && text_matches_any(name, examined);
}

/* An .egg-info may be a folder or the metadata itself. */
static void read_site(struct python *python, const char *site) {
    struct strings entries = os_list(site);
    if (text_ends(site, ".egg") && is_examined(text_concat(path_name(site), "-info")))
        entries = STRINGS("EGG-INFO");
    LIST_FOR_EACH(entry, entries) {
        if (!is_examined(*entry) && !text_equal(*entry, "EGG-INFO"))
            continue;
        const char *path = path_join(site, *entry);
        const char *text =
            file_try_text(file_exists(path) ? path : places_first(path, "METADATA|PKG-INFO"), 4 * MEBIBYTE);
        struct package package = python_parse_metadata(text ? text : "");
        package.site = site;
        if (package.name && package.version)
            LIST_ADD(&python->packages, package);
    }
}

/* A record is named NAME-VERSION-BUILD.json, and only NAME may hold hyphens. */
static void read_conda(struct python *python) {
    struct strings records = places_all(python->prefix, "conda-meta/*-*-*.json");
    strings_sort(&records);
    LIST_FOR_EACH(record, records) {
        struct strings parts = text_split(path_name(*record), "-");
        struct bytes file = os_map(*record);
        if (parts.count >= 3 && file.data) {
            const char *version = parts.items[parts.count - 2];
            parts.count -= 2;
            const char *start = text_copy(file.data, file.size < RECORD_START ? file.size : RECORD_START);
            LIST_ADD(&python->conda,
                     (struct conda_package){strings_join(parts, "-"), version, python_parse_channel(start)});
        }
        os_unmap(file);
    }
}

const struct python *python_open(const char *path) {
    struct python *python = arena_allocate(sizeof *python);
    const char *named = text_unquote(path);
    const char *on_path =
        strpbrk(named, "/\\")
            ? NULL
            : file_find_program(text_ends_any_case(named, ".exe") ? path_with_suffix(named, "") : named);
    const char *start = on_path ? on_path : path_absolute(named);
    if (os_stat(start).kind == OS_MISSING)
        fail("found no Python %s; give --python an interpreter, or the folder of an environment", named);
    bool is_folder = directory_exists(start);
    python->program = is_folder ? places_first(start, "bin/python|bin/python3|Scripts/python.exe|python.exe") : start;
    bool can_run = python->program && (OS_IS_WINDOWS || !text_ends_any_case(python->program, ".exe"));
    if (!(can_run && ask(python)) && !look_around(python, is_folder ? start : path_parent(start)))
        fail("%s neither runs as Python nor has a site-packages folder near it; give --python an interpreter, or the "
             "folder of an environment",
             path_native(start));
    LIST_FOR_EACH(site, python->sites)
        read_site(python, *site);
    read_conda(python);
    return python;
}

struct packages python_packages(const struct python *python, const char *patterns) {
    struct packages found = {0};
    LIST_FOR_EACH(package, python->packages)
        if (text_matches_any(package->name, patterns))
            LIST_ADD(&found, *package);
    return found;
}

const struct package *python_package(const struct python *python, const char *patterns) {
    return python_packages(python, patterns).items;
}

const char *python_package_title(const struct package *package) {
    return text_format("%s %s", package->name, package->version);
}

struct strings python_library_folders(const struct python *python) {
    struct strings folders = places_all(python->prefix, python->conda.count ? "lib|Library/bin" : "");
    LIST_FOR_EACH(site, python->sites)
        strings_extend(&folders, places_all(*site, "nvidia/*/lib|nvidia/*/bin|nvidia/*/bin/x86_64"));
    return folders;
}

const char *python_pip(const struct python *python, struct strings arguments) {
    struct strings words = STRINGS(python && python->program ? path_native(python->program) : "python", "-m", "pip");
    strings_extend(&words, arguments);
    return fix_command(words);
}
