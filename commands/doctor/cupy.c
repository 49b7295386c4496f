/* --python: CuPy against CUDA, the driver and cuDNN. */
#include "commands/doctor/examination.h"
#include "commands/doctor/frameworks.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/json_reader.h"
#include "support/os/os.h"
#include "toolchains/find/cuda/library_names.h"
#include "toolchains/find/places.h"

#include <string.h>

static bool fits(const struct package *cupy, const struct cupy_release *release, const char *cuda) {
    if (!release || cupy_name_release(cupy->name))
        return cupy_name_fits(cupy->name, cuda);
    return text_compare_versions(cuda, release->least_cuda) >= 0 &&
           text_compare_versions(cuda, release->most_cuda) <= 0;
}

static const char *wanted_cuda(const struct package *cupy, const struct cupy_release *release) {
    const char *named = cupy_name_release(cupy->name);
    if (!named)
        return !release ? "of an unknown release"
                        : text_format("%s to %s", release->least_cuda, text_replace(release->most_cuda, ".99", ".x"));
    return strchr(named, '.') ? named : text_equal(named, "11") ? "11.2 to 11.8" : text_concat(named, ".x");
}

/* Returns the release that CuPy would use, or NULL. */
static const char *check_cuda(struct examination *examination, const struct package *cupy,
                              const struct cupy_release *release) {
    const char *title = python_package_title(cupy), *wanted = wanted_cuda(cupy, release);
    struct cuda_toolkits toolkits = examine_python_toolkits(examination);
    LIST_FOR_EACH(toolkit, toolkits)
        if (fits(cupy, release, toolkit->version)) {
            report_ok(&examination->report, "cupy-cuda", "%s is for CUDA %s, and %s is %s", title, wanted,
                      path_native(toolkit->path), toolkit->version);
            return toolkit->version;
        }
    const struct python *python = examination->python;
    if (!toolkits.count) {
        report_problem(&examination->report, LEVEL_WARNING, "cupy-cuda",
                       text_format("install CUDA %s, and set CUDA_PATH to its folder", wanted),
                       "%s needs CUDA %s, and no toolkit was found", title, wanted);
        return NULL;
    }
    report_problem(&examination->report, LEVEL_ERROR, "cupy-cuda",
                   text_format("%s && %s", python_pip(python, STRINGS("uninstall", "-y", cupy->name)),
                               python_pip(python, STRINGS("install", cupy_name_for(toolkits.items->version)))),
                   "%s is for CUDA %s, but %s is %s", title, wanted, path_native(toolkits.items->path),
                   toolkits.items->version)
        ->source = "docs.cupy.dev, Installation";
    return NULL;
}

/* Where the wheel brings its own cuDNN, and where cupyx.tools.install_library puts one. From cupy/_environment.py. */
static const char *own_cudnn(const struct package *cupy, const char *name) {
    const char *home = os_variable(OS_IS_WINDOWS ? "USERPROFILE" : "HOME"), *store = os_variable("CUPY_CUDA_LIB_PATH");
    const char *bundled = places_first(cupy->site, "cupy/.data/lib/*cudnn*|cupy*.libs/*cudnn*");
    if (bundled || !(store || home))
        return bundled;
    return places_first(store ? store : path_join(home, ".cupy/cuda_lib"), text_format("*/cudnn/*/*/%s*", name));
}

/* The file that this wheel loads, from its _wheel.json; else those that its release accepts, newest first. */
static struct strings cudnn_names(const struct python *python, const struct cupy_release *release,
                                  const struct json *wheel) {
    const struct json *cudnn = json_member(wheel, "cudnn"), *listed = json_member(cudnn, "filenames");
    const char *name = listed && listed->count ? listed->items[0].text : json_member_text(cudnn, "filename");
    struct library_name stated = library_name_parse(name ? name : "");
    unsigned least = stated.library ? stated.major : release->least_cudnn;
    struct strings names = {0};
    for (unsigned major = stated.library ? stated.major : release->most_cudnn; major && major >= least; major--)
        strings_add(&names, library_name_of_cudnn(stated.library ? stated.for_windows : python->for_windows, major));
    return names;
}

static void check_cudnn(struct examination *examination, const struct package *cupy, const struct cupy_release *known,
                        const char *cuda) {
    const struct python *python = examination->python;
    const struct json *wheel = json_parse(file_try_text(path_join(cupy->site, "cupy/.data/_wheel.json"), MEBIBYTE));
    struct strings names = cudnn_names(python, known, wheel);
    if (!names.count || (wheel && !json_member(wheel, "cudnn")))
        return;
    LIST_FOR_EACH(name, names) {
        const char *own = own_cudnn(cupy, *name);
        if (own)
            report_ok(&examination->report, "cupy-cudnn", "CuPy has its own cuDNN, %s", path_native(own));
        if (own || examine_python_finds_cudnn(examination, "cupy-cudnn", "CuPy", *name))
            return;
    }
    const char *name = names.items[0];
    const char *release = json_member_text(wheel, "cuda"), *named = cupy_name_release(cupy->name);
    if (!release && named)
        release = strchr(named, '.') ? named : text_concat(named, ".x");
    const char *fix = examine_cudnn_fix(examination, cuda, library_name_parse(name).major);
    if (release && text_compare_versions(cupy->version, "8") >= 0)
        fix = FIX_COMMAND(python->program ? path_native(python->program) : "python", "-m",
                          "cupyx.tools.install_library", "--library", "cudnn", "--cuda", release);
    report_problem(&examination->report, LEVEL_WARNING, "cupy-cudnn", fix,
                   "%s finds no cuDNN (%s), so Chainer and others run without it; the fix needs no root",
                   python_package_title(cupy), name)
        ->source = "cupy/_environment.py";
}

static void check_tested_numpy(struct examination *examination, const struct package *cupy,
                               const struct cupy_release *release) {
    const struct package *numpy = python_package(examination->python, "numpy");
    if (!numpy || python_version_meets(numpy->version, release->numpy) ||
        report_has(&examination->report, "cupy-numpy"))
        return;
    report_problem(&examination->report, LEVEL_WARNING, "cupy-numpy",
                   python_pip(examination->python, STRINGS("install", text_concat("numpy", release->numpy))),
                   "CuPy %s was tested with numpy%s; whether it works with %s is unknown", cupy->version,
                   release->numpy, numpy->version)
        ->source = release->source;
}

void examine_cupy(struct examination *examination) {
    const struct package *cupy = python_package(examination->python, "cupy cupy-cuda*");
    if (!cupy)
        return;
    const struct cupy_release *release = cupy_release_find(cupy->version);
    const char *named = cupy_name_release(cupy->name);
    if (!release)
        report_problem(&examination->report, LEVEL_WARNING, "cupy",
                       "see https://docs.cupy.dev/en/stable/install.html for what it needs",
                       "%s is unknown to this vcwrap, and so is what it needs of NumPy and cuDNN",
                       python_package_title(cupy));
    const char *cuda = release || named ? check_cuda(examination, cupy, release) : NULL;
    if (named)
        examine_driver_is_too_old(examination, "cupy-driver", python_package_title(cupy),
                                  strchr(named, '.') ? named
                                                     : text_concat(named, text_equal(named, "11") ? ".2" : ".0"));
    if (!release)
        return;
    check_tested_numpy(examination, cupy, release);
    check_cudnn(examination, cupy, release, cuda);
}
