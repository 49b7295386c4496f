/* --python: the packages against each other. */
#include "commands/doctor/examination.h"
#include "commands/doctor/frameworks.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "toolchains/find/libraries/loader.h"

static const char examined[] = CUPY_PACKAGES " chainer " TENSORFLOW_PACKAGES " numpy";

static struct strings titles_and_sites(struct packages packages) {
    struct strings lines = {0};
    LIST_FOR_EACH(package, packages)
        strings_add(&lines, text_format("%s in %s", python_package_title(package), path_native(package->site)));
    return lines;
}

static void describe(struct examination *examination) {
    const struct python *python = examination->python;
    struct packages packages = python_packages(python, examined);
    struct strings titles = {0};
    LIST_FOR_EACH(package, packages)
        strings_add(&titles, python_package_title(package));
    report_ok(&examination->report, "python", "Python%s in %s has %s",
              text_equal(python->version, "0") ? "" : text_concat(" ", python->version), path_native(python->prefix),
              titles.count ? strings_join(titles, ", ") : "none of CuPy, Chainer, TensorFlow and NumPy");
}

/* Packages that fill the same folder damage each other, and removing one takes files from the other. */
static void check_one_of(struct examination *examination, const char *id, enum level level, const char *title,
                         struct packages packages, const struct package *keep) {
    if (packages.count < 2)
        return;
    struct strings removal = STRINGS("uninstall", "-y");
    LIST_FOR_EACH(package, packages)
        strings_add_new(&removal, package->name);
    const char *again = text_format("%s==%s", keep->name, keep->version);
    report_problem(&examination->report, level, id,
                   text_format("%s && %s", python_pip(examination->python, removal),
                               python_pip(examination->python, STRINGS("install", again))),
                   "%zu %s packages are installed at once, and overwrite or hide each other's files", packages.count,
                   title)
        ->details = titles_and_sites(packages);
}

/* Of several CuPys, the one for the CUDA that Python sees. */
static const struct package *cupy_to_keep(const struct examination *examination, struct packages cupys) {
    struct cuda_toolkits toolkits = examine_python_toolkits(examination);
    LIST_FOR_EACH(toolkit, toolkits)
        LIST_FOR_EACH(cupy, cupys)
            if (cupy_name_fits(cupy->name, toolkit->version))
                return cupy;
    return cupys.items;
}

/* The versions of `name` that a package's own metadata asks for, or NULL. */
static const char *declared_versions(const struct python *python, const struct package *package, const char *name) {
    LIST_FOR_EACH(requirement, package->requirements) {
        const char *versions = python_requirement_on(*requirement, name, python->version);
        if (versions)
            return versions;
    }
    return NULL;
}

static bool apply(struct examination *examination, const struct package_rule *rule) {
    const struct python *python = examination->python;
    const struct package *package = python_package(python, rule->package), *other = python_package(python, rule->other);
    if (!package || !other || !python_version_meets(package->version, rule->versions) ||
        !python_version_meets(other->version, rule->other_versions))
        return false;
    const char *fix = NULL;
    if (rule->fix) {
        bool on_other = rule->fix[0] == '<' || rule->fix[0] == '>';
        const char *wanted = on_other ? text_concat(other->name, rule->fix) : rule->fix;
        const char *declared = text_equal(other->name, "numpy") ? declared_versions(python, package, "numpy") : NULL;
        fix = python_pip(python,
                         STRINGS("install", declared && *declared ? text_format("%s,%s", wanted, declared) : wanted));
        /* CuPy 7 has no package for later releases of CUDA. */
        if (on_other &&
            text_compare_versions(cupy_name_release(other->name) ? cupy_name_release(other->name) : "0", "11.0") > 0 &&
            text_equal(rule->id, "chainer-cupy"))
            fix = text_format("%s && %s", python_pip(python, STRINGS("uninstall", "-y", other->name)),
                              python_pip(python, STRINGS("install", text_concat("cupy-cuda102", rule->fix))));
    }
    report_problem(&examination->report, rule->level, rule->id, fix, "%s with %s: %s", python_package_title(package),
                   python_package_title(other), rule->cause)
        ->source = rule->source;
    return true;
}

static void check_declared_numpy(struct examination *examination, const char *id, const struct package *package) {
    const struct python *python = examination->python;
    const struct package *numpy = python_package(python, "numpy");
    const char *versions = package ? declared_versions(python, package, "numpy") : NULL;
    if (!versions || (numpy && python_version_meets(numpy->version, versions)))
        return;
    report_problem(&examination->report, numpy ? LEVEL_ERROR : LEVEL_WARNING, id,
                   python_pip(python, STRINGS("install", text_concat("numpy", versions))),
                   "%s requires numpy%s, and the environment has %s", python_package_title(package), versions,
                   numpy ? numpy->version : "none");
}

static void check_pairs(struct examination *examination) {
    static const char *const numpy_users[][2] = {
        {"cupy-numpy", CUPY_PACKAGES}, {"chainer-numpy", "chainer"}, {"tensorflow-numpy", TENSORFLOW_PACKAGES}};
    struct strings settled = {0};
    for (const struct package_rule *rule = package_rules; rule->id; rule++)
        if (!strings_contain(settled, rule->id) && apply(examination, rule))
            strings_add(&settled, rule->id);
    for (size_t i = 0; i < COUNT_OF(numpy_users); i++)
        if (!strings_contain(settled, numpy_users[i][0]))
            check_declared_numpy(examination, numpy_users[i][0],
                                 python_package(examination->python, numpy_users[i][1]));
}

void examine_packages(struct examination *examination) {
    const struct python *python = examination->python;
    describe(examination);
    struct packages cupys = python_packages(python, CUPY_PACKAGES);
    check_one_of(examination, "cupy-duplicates", LEVEL_ERROR, "CuPy", cupys, cupy_to_keep(examination, cupys));
    /* On Windows, tensorflow 2.11 and later is an empty package that brings in tensorflow-intel. */
    struct packages tensorflows =
        python_packages(python, "tensorflow tensorflow-gpu tensorflow-cpu tf-nightly tf-nightly-gpu");
    const struct package *for_gpu = python_package(python, "tensorflow-gpu");
    check_one_of(examination, "tensorflow-duplicates", LEVEL_WARNING, "TensorFlow", tensorflows,
                 for_gpu ? for_gpu : tensorflows.items);
    const struct package *chainer = python_package(python, "chainer");
    if (chainer && !python_version_meets(chainer->version, chainer_known_versions))
        report_problem(&examination->report, LEVEL_WARNING, "chainer",
                       python_pip(python, STRINGS("install", "chainer==7.8.1")),
                       "%s is unknown to this vcwrap, which knows Chainer 5 to 7.8.1", python_package_title(chainer));
    check_pairs(examination);
}

struct cuda_toolkits examine_python_toolkits(const struct examination *examination) {
    const struct python *python = examination->python;
    struct strings places = python->conda.count ? STRINGS(python->prefix) : (struct strings){0};
    LIST_FOR_EACH(site, python->sites)
        strings_add(&places, path_join(*site, "nvidia"));
    struct cuda_toolkits toolkits = {0};
    LIST_FOR_EACH(place, places) {
        const struct cuda_toolkit *toolkit = cuda_toolkit_at(*place);
        if (toolkit)
            LIST_ADD(&toolkits, *toolkit);
    }
    if (examination->toolkit)
        LIST_ADD(&toolkits, *examination->toolkit);
    return toolkits;
}

const char *examine_python_library(const struct examination *examination, const char *name) {
    struct search_path search = loader_search_path(text_ends(name, ".dll"));
    struct strings files = loader_files_in(search.for_windows, python_library_folders(examination->python), name);
    strings_extend(&files, loader_copies(&search, name));
    /* A toolkit that is not on the search path is reported once, and not for each library. */
    if (examination->toolkit)
        strings_extend(&files, loader_files_in(search.for_windows, examination->toolkit->runtime, name));
    return files.count ? files.items[0] : NULL;
}

bool examine_python_finds_cudnn(struct examination *examination, const char *id, const char *user, const char *name) {
    const char *found = examine_python_library(examination, name);
    const char *apart = examination->cudnn ? examination->cudnn->runtime : NULL;
    bool for_windows = text_ends(name, ".dll");
    if (found)
        report_ok(&examination->report, id, "%s's cuDNN is %s", user, path_native(found));
    else if (apart && (found = loader_file_in(for_windows, apart, name)))
        report_problem(&examination->report, LEVEL_WARNING, id, fix_search_path(for_windows, STRINGS(apart)),
                       "%s does not find %s, whose folder is not on %s", user, path_native(found),
                       fix_search_variable(for_windows));
    return found != NULL;
}
