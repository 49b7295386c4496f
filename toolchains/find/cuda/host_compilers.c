#include "toolchains/find/cuda/host_compilers.h"

#include "support/base/capture.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/macros.h"
#include "toolchains/find/cuda/toolkit.h"
#include "wrappers/record/schema.h"

#include <string.h>

static const struct {
    const char *family, *major, *minor, *patch;
} families[] = {
    {"clang", "__clang_major__", "__clang_minor__", "__clang_patchlevel__"}, /* first: it defines gcc's macros too */
    {"gcc", "__GNUC__", "__GNUC_MINOR__", "__GNUC_PATCHLEVEL__"},
};

static struct strings search_list(const char *log) {
    struct strings folders = {0}, lines = text_lines(log);
    bool inside = false;
    LIST_FOR_EACH(line, lines) {
        if (**line != ' ')
            inside = text_after(*line, "#include <...>") != NULL;
        else if (inside && os_real_path(*line + 1))
            strings_add_new(&folders, os_real_path(*line + 1));
    }
    return folders;
}

static bool comes_before(const struct host_compiler *a, const struct host_compiler *b) {
    if (!text_equal(a->family, b->family))
        return text_equal(a->family, "gcc");
    return text_compare_versions(a->version, b->version) > 0;
}

static void insert(struct host_compilers *compilers, struct host_compiler compiler, const char *path) {
    size_t at = compilers->count;
    while (at && comes_before(&compiler, &compilers->items[at - 1]))
        at--;
    LIST_INSERT(compilers, at, compiler);
    LIST_INSERT(&compilers->paths, at, path);
}

const char *host_compilers_add(struct host_compilers *compilers, const char *path) {
    struct capture answer = capture_command((struct os_command){
        .argv = STRINGS(path, "-x", "c++", "-E", "-dM", "-v", "-"),
        .environment = STRINGS("LC_ALL=C", "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"),
    });
    for (size_t i = 0; answer.succeeded && i < COUNT_OF(families); i++) {
        long major = macros_number(answer.out, families[i].major);
        if (major < 0)
            continue;
        const char *version = text_format("%ld.%ld.%ld", major, macros_number(answer.out, families[i].minor),
                                          macros_number(answer.out, families[i].patch));
        insert(compilers, (struct host_compiler){families[i].family, version, 0, search_list(answer.err)}, path);
        return NULL;
    }
    struct strings lines = text_split(answer.err, "\n");
    return !answer.succeeded && lines.count ? lines.items[lines.count - 1] : "it is neither gcc nor clang";
}

static bool is_compiler_name(const char *name) {
    const char *version = text_after(name, "gcc") ? text_after(name, "gcc") : text_after(name, "clang");
    if (!version)
        return text_equal(name, "cc");
    return !*version || (*version == '-' && version[1] && !version[1 + strspn(version + 1, "0123456789.")]);
}

/* A link to a cache or to vcwrap itself hides the compiler that the lock must hash. */
static bool is_stand_in(const char *real) {
    return text_among(path_name(real), "ccache sccache distcc icecc") ||
           file_exists(path_join(path_parent(real), "../" SETTINGS_FILE));
}

const char *host_compilers_program(const char *name) {
    struct strings folders = strchr(name, '/') ? STRINGS(".") : file_search_path("PATH");
    LIST_FOR_EACH(folder, folders) {
        const char *path = path_absolute(path_join(*folder, name));
        if (file_exists(path) && os_stat(path).executable && !is_stand_in(os_real_path(path)))
            return path;
    }
    return NULL;
}

struct host_compilers host_compilers_find(void) {
    struct host_compilers compilers = {0};
    struct string_set names = {0}, programs = {0};
    struct strings folders = file_search_path("PATH");
    LIST_FOR_EACH(folder, folders) {
        struct strings entries = os_list(*folder);
        /* Backwards, gcc-12 comes before the links gcc and cc, which a system update may point elsewhere. */
        for (size_t i = entries.count; i--;) {
            const char *name = entries.items[i];
            const char *path = is_compiler_name(name) ? path_absolute(path_join(*folder, name)) : NULL;
            const char *real = path ? os_real_path(path) : NULL;
            if (real && !is_stand_in(real) && string_set_add(&names, name) && string_set_add(&programs, real))
                host_compilers_add(&compilers, path);
        }
    }
    return compilers;
}
