/* The Pythons of a build. One runs its tools and is what the wheel is for, except in a build from Linux for Windows,
 * where the wheel is for the wrapper directory's. */
#include "commands/tensorflow/setup.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"

#include <string.h>

#define SETUP_SCRIPT "tensorflow/tools/pip_package/setup.py"

/* What the wheel's build imports or runs, besides NumPy. */
static const char *const modules[] = {"setuptools", "wheel", "keras_applications", "keras_preprocessing"};

struct python_choice {
    const char *named;
    const struct python *python;
};

static void open_python(void *context) {
    struct python_choice *choice = context;
    choice->python = python_open(choice->named);
}

static const char *name_python(const struct setup *setup) {
    const char *const candidates[] = {
        cli_value(setup->examination.call, "--python"),
        setup_action_variable(&setup->examination.bazelrc, "PYTHON_BIN_PATH"),
        os_variable("PYTHON_BIN_PATH"),
        setup->is_cross ? NULL : setup->toolchain->local.python,
        file_find_program("python"),
        file_find_program("python3"),
    };
    for (size_t i = 0; i < COUNT_OF(candidates); i++)
        if (candidates[i])
            return candidates[i];
    return NULL;
}

/* The strings that stand alone on a line of setup.py, as its requirements and classifiers do. */
static struct strings listed_strings(const struct setup *setup) {
    struct strings lines = text_lines(setup_read(setup, SETUP_SCRIPT)), texts = {0};
    LIST_FOR_EACH(line, lines) {
        const char *text = text_after(text_trim(*line), "'");
        if (text)
            strings_add(&texts, text_copy(text, strcspn(text, "'")));
    }
    return texts;
}

/* Google's releases stop at 3.7, also where they name only 3.6. */
static const char *newest_python(struct strings listed) {
    const char *newest = "3.7";
    LIST_FOR_EACH(text, listed) {
        const char *version = text_after(*text, "Programming Language :: Python :: ");
        if (version && text_compare_versions(version, newest) > 0)
            newest = version;
    }
    return newest;
}

/* NumPy 1.19 changed a type that Google's releases use, whatever they allow. A port that asks for more has followed. */
static const char *numpy_versions(struct strings listed, const char *python_version) {
    LIST_FOR_EACH(text, listed) {
        const char *versions = python_requirement_on(*text, "numpy", python_version);
        if (versions && !python_version_meets("1.18.5", versions))
            return versions;
    }
    return "<1.19";
}

static bool has_module(const struct python *python, const char *name) {
    LIST_FOR_EACH(site, python->sites)
        if (directory_exists(path_join(*site, name)))
            return true;
    return false;
}

/* Linux's pip does it, since a Windows Python need have neither pip nor certificates. */
static const char *install_command(const struct setup *setup, const struct python *python, struct strings packages) {
    struct strings words = STRINGS("install");
    if (setup->is_cross)
        STRINGS_ADD(&words, "--platform=win_amd64", text_concat("--python-version=", python->version),
                    "--only-binary=:all:", "--upgrade",
                    text_concat("--target=", path_join(python->prefix, "Lib/site-packages")));
    strings_extend(&words, packages);
    return python_pip(setup->is_cross ? setup->examination.python : python, words);
}

/* These are warnings, since the C++ targets need none of it. */
static void check_for_wheel(struct setup *setup, const struct python *python) {
    struct report *report = &setup->examination.report;
    struct strings listed = listed_strings(setup), packages = {0}, lacking = {0};
    const char *program = path_native(python->program), *newest = newest_python(listed);
    if (text_compare_versions(python->version, newest) > 0) { /* the NumPy that it needs is not made for it either */
        report_problem(report, LEVEL_WARNING, "wheel-python",
                       text_format("install Python %s, and name it with %s", newest,
                                   setup->is_cross ? "`vcwrap init --python`" : "--python"),
                       "%s is Python %s, and the wheel's sources were written for %s and older", program,
                       python->version, newest);
        return;
    }
    report_ok(report, "wheel-python", "The wheel is for %s, which is Python %s", program, python->version);
    const char *versions = numpy_versions(listed, python->version), *numpy = text_concat("numpy", versions);
    const struct package *installed = python_package(python, "numpy");
    if (!installed || !python_version_meets(installed->version, versions))
        strings_add(&lacking, numpy);
    for (size_t i = 0; i < COUNT_OF(modules); i++)
        if (!has_module(python, modules[i]))
            strings_add(&lacking, modules[i]);
    strings_extend(&packages, lacking);
    strings_add_new(&packages, numpy); /* or Keras would bring the newest */
    if (lacking.count)
        report_problem(report, LEVEL_WARNING, "python-packages",
                       text_format("%s%s", install_command(setup, python, packages),
                                   setup->is_cross && strings_contain(lacking, numpy)
                                       ? text_concat(" && ", toolchain_init_command(setup->toolchain))
                                       : ""),
                       "the wheel's build needs %s, which this Python lacks", strings_join(lacking, ", "));
}

static void check_target_python(struct setup *setup) {
    struct report *report = &setup->examination.report;
    struct python_choice choice = {setup->toolchain->local.python, NULL};
    const char *failure = fail_catch(open_python, &choice);
    if (failure)
        report_problem(report, LEVEL_ERROR, "wheel-python",
                       text_concat(toolchain_init_command(setup->toolchain), " --python PATH"),
                       "the wrapper directory's Python, %s, is gone", choice.named);
    else
        check_for_wheel(setup, choice.python);
    if (setup_has_users_script(setup))
        report_problem(report, LEVEL_ERROR, "configure", "remove " PYTHON_SCRIPT,
                       "the checkout was configured for Linux's Python, which would label the wheel as one for Linux");
}

void setup_examine_python(struct setup *setup) {
    struct report *report = &setup->examination.report;
    struct python_choice choice = {name_python(setup), NULL};
    const char *failure = choice.named ? fail_catch(open_python, &choice) : "there is no python on PATH";
    if (failure || !choice.python->program) {
        report_problem(report, LEVEL_ERROR, "python", "install Python 3.7, and name it with --python",
                       "TensorFlow's build runs Python, and %s",
                       failure ? failure : text_concat(choice.named, " has no interpreter"));
        return;
    }
    if (choice.python->for_windows && !OS_IS_WINDOWS) {
        report_problem(
            report, LEVEL_ERROR, "python",
            text_format("%s, and leave --python out here",
                        FIX_COMMAND("vcwrap", "init", setup->toolchain->directory, "--python", choice.named)),
            "%s is a Python for Windows, and the build's tools need one for Linux", choice.named);
        return;
    }
    setup->examination.python = choice.python;
    if (!OS_IS_WINDOWS && !file_find_program("python"))
        report_problem(report, LEVEL_WARNING, "python-on-path",
                       "activate a virtual environment, or install the package python-is-python3",
                       "Bazel starts TensorFlow's Python tools through `env python`, and PATH has no python");
    if (!setup->is_cross) {
        check_for_wheel(setup, choice.python);
        return;
    }
    report_ok(report, "python", "The build's tools run on %s, which is Python %s", choice.python->program,
              choice.python->version);
    if (setup->toolchain->local.python)
        check_target_python(setup);
}
