/* TensorFlow's DLLs export what a filter leaves of the DEF file that Bazel lists. On Linux, Bazel's lister does nothing
 * and the filter is an empty file, so a cross build gets working ones. */
#include "commands/tensorflow/setup.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/extraction.h"
#include "support/formats/zip_reader.h"
#include "support/os/os.h"
#include "toolchains/write/template.h"
#include "wrappers/backends/exports.h"

#include <string.h>

#define FILTER "local_config_def_file_filter"
#define PARSER_PACKAGE "tools/def_parser/"

enum { LARGEST_FILE = 64 * MEBIBYTE };

/* Nothing smaller than a whole repository can be replaced, and Bazel's program is an archive that holds this one. */
static void add_bazel_tools(void *context) {
    struct setup *setup = context;
    const char *program = file_find_program("bazel");
    if (!program)
        fail("there is no bazel on PATH");
    /* Distributions put a script in front of the real program. */
    const char *real = text_concat(os_real_path(program), "-real");
    struct zip_archive archive = zip_open(file_exists(real) ? real : program);
    size_t before = setup->count;
    LIST_FOR_EACH(entry, archive) {
        const char *name = text_after(entry->name, "embedded_tools/");
        if (name && !zip_is_directory(entry) && !text_after(name, "jdk/") && !text_after(name, PARSER_PACKAGE) &&
            !extraction_name_danger(name, false))
            LIST_ADD(setup, (struct setup_file){path_join("bazel_tools", name), zip_read(&archive, entry, LARGEST_FILE),
                                                true, NULL});
    }
    if (setup->count == before)
        fail("%s holds no embedded_tools", program);
    setup_add_template(setup, "bazel_tools/" PARSER_PACKAGE "BUILD", "def_parser.BUILD.tpl", (struct strings){0});
    LIST_ADD(setup, (struct setup_file){"bazel_tools/" PARSER_PACKAGE "bin/" EXPORTS_DEF_PARSER,
                                        file_read(os_executable(), "program", LARGEST_FILE), true, NULL});
}

static bool overrides_bazel_tools(const struct setup *setup) {
    struct bazelrc_settings all =
        bazelrc_values(&setup->users_rc, "build", (struct strings){0}, "--override_repository=");
    LIST_FOR_EACH(setting, all)
        if (text_after(setting->value, "bazel_tools="))
            return true;
    return false;
}

/* The text between the quotes of a Python string. */
static const char *tool_path(const struct setup *setup, const char *name) {
    const char *quoted = template_starlark_string(text_format("%s/bin/%s", setup->toolchain->directory, name));
    return text_copy(quoted + 1, strlen(quoted) - 2);
}

void setup_plan_def_files(struct setup *setup) {
    if (!setup->is_cross)
        return;
    if (setup->toolchain->settings.backend->vendor != VENDOR_MICROSOFT) {
        setup->without_def =
            "TensorFlow's filter of exports needs Microsoft's undname, which only the msvc back end has";
        return;
    }
    const char *script = setup_read(setup, "tensorflow/tools/def_file_filter/def_file_filter.py.tpl");
    const char *build = setup_read(setup, "tensorflow/tools/def_file_filter/BUILD.tpl");
    if (!*script || !*build) {
        setup->without_def = "the checkout has no tensorflow/tools/def_file_filter";
        return;
    }
    if (overrides_bazel_tools(setup)) {
        setup->without_def = "their list of exports needs a copy of Bazel's tools, and your options name another";
        return;
    }
    size_t before = setup->count;
    const char *failure = fail_catch(add_bazel_tools, setup);
    if (failure) {
        setup->count = before;
        setup->without_def =
            text_format("their list of exports needs a copy of Bazel's tools, and %s. Put Bazel itself "
                        "on PATH, rather than Bazelisk, and run this again",
                        failure);
        return;
    }
    script = text_replace(script, "%{undname_bin_path}", tool_path(setup, "undname"));
    setup_add_file(setup, FILTER "/def_file_filter.py",
                   text_replace(script, "%{dumpbin_bin_path}", tool_path(setup, "dumpbin")));
    setup_add_file(setup, FILTER "/BUILD", build);
    STRINGS_ADD(&setup->repositories, "bazel_tools", FILTER);
}
