#include "toolchains/find/python/target.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/binary.h"
#include "support/formats/macros.h"
#include "toolchains/find/advice.h"
#include "toolchains/find/places.h"
#include "wrappers/wine/wine.h"

#include <string.h>

#define WHOLE_PYTHON "name a Python for Windows from python.org's installer, NuGet, conda or uv"

/* NuGet's package has it in tools, and the archives that uv installs in python or python/install. */
static const char *find_program(const char *path) {
    if (os_stat(path).kind == OS_MISSING)
        fail("there is no Python at %s; give --python a python.exe, or its folder", path_native(path));
    if (!directory_exists(path))
        return path;
    const char *program = places_first(
        path, "python.exe|Scripts/python.exe|tools/python.exe|python/python.exe|python/install/python.exe|bin/python*");
    if (!program)
        fail("%s holds no python.exe; " WHOLE_PYTHON, path_native(path));
    return program;
}

/* The installation that a virtual environment was made from, or NULL if `prefix` is no such environment. */
static const char *find_base(const char *prefix) {
    const char *path = path_join(prefix, "pyvenv.cfg");
    if (!file_exists(path))
        return NULL;
    struct strings lines = text_lines(file_read_text(path, "settings of the virtual environment", MEBIBYTE));
    LIST_FOR_EACH(line, lines) {
        const char *value = strchr(*line, '=');
        if (!value || !text_equal(text_trim(text_copy(*line, (size_t)(value - *line))), "home"))
            continue;
        const char *home = text_trim(value + 1), *base = OS_IS_WINDOWS || *home == '/' ? home : wine_to_host(home);
        if (!base || !file_exists(path_join(base, "python.exe")))
            fail("the virtual environment %s was made from a Python in %s, which is not there; make it again",
                 path_native(prefix), home);
        return path_normalize(base);
    }
    fail("%s names no home; make the virtual environment again", path_native(path));
}

/* Sets `machine`. Returns the stem of the DLL that holds the interpreter, such as python312, or NULL. */
static const char *read_program(struct target_python *python, const char *program) {
    struct bytes file = os_map(program);
    struct binary binary = binary_read(file);
    if (binary.format != BINARY_PE)
        fail("%s is %s; " WHOLE_PYTHON, path_native(program),
             binary.format == BINARY_ELF ? "a program for Linux" : "not a Windows program");
    python->machine = binary.machine;
    const char *stem = NULL;
    LIST_FOR_EACH(name, binary.imports)
        if (text_matches(text_lower(*name), "python*.dll"))
            stem = path_with_suffix(text_lower(*name), "");
    os_unmap(file);
    return stem;
}

static const char *require(const char *base, const char *name, const char *what) {
    const char *path = file_find_any_case(base, name);
    if (path)
        return path;
    if (places_first(base, "python*._pth"))
        fail("%s is Python's embeddable package, which has no %s; " WHOLE_PYTHON, path_native(base), what);
    fail("the Python in %s lacks its %s, %s; install it again, with its development files", path_native(base), what,
         path_native(name));
}

static const char *stated_version(const char *include) {
    const char *path = path_join(include, "patchlevel.h");
    const char *version = macros_word(file_read_text(path, "header", MEBIBYTE), "PY_VERSION");
    if (!version)
        fail("%s states no version; install that Python again", path_native(path));
    return version;
}

/* Conda on Linux puts the packages that suit any system where Linux's Python has them. */
static void check_letter_case(const char *prefix) {
    const char *lower = path_join(prefix, "lib"), *upper = path_join(prefix, "Lib");
    if (!directory_exists(lower) || !directory_exists(upper) || os_same_file(lower, upper))
        return;
    const char *stray = places_first(lower, "python*/site-packages");
    fail("%s has both Lib and lib, so Python cannot find its modules; join them: %s && %s", prefix,
         FIX_COMMAND("cp", "-a", text_concat(stray ? stray : lower, "/."),
                     stray ? path_join(upper, "site-packages") : upper),
         FIX_COMMAND("rm", "-r", lower));
}

static const char *find_numpy(const char *prefix) {
    const char *site = file_find_any_case(prefix, "Lib/site-packages");
    const char *header = site ? places_first(site, "numpy/*core/include/numpy/_numpyconfig.h") : NULL;
    if (header && places_first(site, "numpy/*core/_multiarray_umath*.so"))
        fail("the NumPy in %s is one for Linux, whose headers give types other sizes; install it with pip's "
             "--platform win_amd64",
             path_native(site));
    return header ? path_parent(path_parent(header)) : NULL;
}

struct target_python target_python_open(const char *path) {
    struct target_python python = {.program = find_program(path)};
    const char *folder = path_parent(python.program), *stem = read_program(&python, python.program);
    const char *prefix = text_equal_any_case(path_name(folder), "Scripts") ? path_parent(folder) : folder;
    const char *home = find_base(prefix), *base = home ? home : prefix;
    if (home) /* an environment's own program only starts that one */
        stem = read_program(&python, path_join(base, "python.exe"));
    if (!stem)
        fail("%s is not Python's interpreter; " WHOLE_PYTHON, path_native(python.program));
    check_letter_case(base);
    require(base, text_concat(stem, ".dll"), "interpreter");
    python.include = path_parent(require(base, "include/Python.h", "headers"));
    require(base, "include/pyconfig.h", "headers");
    python.library = require(base, text_format("libs/%s.lib", stem), "import library");
    require(base, "Lib/os.py", "standard library");
    python.prefix = prefix;
    python.version = stated_version(python.include);
    python.is_free_threaded = text_ends(stem, "t");
    const char *expected = text_concat("python", text_replace(text_version_start(python.version, 2), ".", ""));
    if (!text_equal(stem, text_concat(expected, python.is_free_threaded ? "t" : "")))
        fail("%s loads %s.dll, but the headers beside it are of Python %s; install it again",
             path_native(python.program), stem, python.version);
    python.numpy_include = find_numpy(prefix);
    const char *settings = home ? file_try_text(path_join(prefix, "pyvenv.cfg"), MEBIBYTE) : NULL;
    if (!python.numpy_include && settings && strstr(settings, "include-system-site-packages = true"))
        python.numpy_include = find_numpy(base);
    python.folders = places_all(base, ".|Library/bin");
    return python;
}
