/* The wheel of a build from Linux for Windows. TensorFlow takes its Python from the host in three places: for the
 * extension's headers, to generate its API by importing itself, and to pack. Each gets the wrapper directory's. */
#include "commands/tensorflow/setup.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "toolchains/find/python/target.h"

#include <string.h>

#define REPOSITORY "local_config_python"
#define GENERATOR_PACKAGE "tensorflow/python/tools/api/generator"
#define GENERATOR_RULES "api_gen.bzl"
#define THEIR_RULE "native.genrule("

/* As a genrule's tool, the generator would need a whole TensorFlow for Linux. Nothing smaller than a package can be
 * replaced, so its other files are links to the checkout's. */
static void add_generator_package(struct setup *setup, const char *rules) {
    const char *folder = PACKAGE_FOLDER "/" GENERATOR_PACKAGE;
    setup_add_file(setup, path_join(folder, GENERATOR_RULES),
                   text_concat("load(\":under_wine.bzl\", \"genrule_under_wine\")\n",
                               text_replace(rules, THEIR_RULE, "genrule_under_wine(")));
    setup_add_template(setup, path_join(folder, "under_wine.bzl"), "under_wine.bzl.tpl",
                       STRINGS("name", TOOLCHAIN_REPOSITORY, "python", TARGET_PYTHON_PROGRAM));
    const char *theirs = path_join(setup->checkout, GENERATOR_PACKAGE);
    struct strings names = directory_list(theirs);
    LIST_FOR_EACH(name, names)
        if (!text_equal(*name, GENERATOR_RULES))
            LIST_ADD(setup, (struct setup_file){.name = path_join(folder, *name), .link = path_join(theirs, *name)});
}

void setup_plan_wheel(struct setup *setup) {
    if (!setup->is_cross) {
        setup->packer = setup->examination.python ? setup->examination.python->program : NULL;
        return;
    }
    const char *rules = setup_read(setup, GENERATOR_PACKAGE "/" GENERATOR_RULES);
    if (setup->without_def)
        setup->without_wheel = setup->without_def;
    else if (!setup->toolchain->local.python)
        setup->without_wheel = text_format("it needs a Python for Windows. Run `%s --python PATH`, and then this again",
                                           toolchain_init_command(setup->toolchain));
    else if (!strstr(rules, THEIR_RULE))
        setup->without_wheel = "the checkout has no genrule in " GENERATOR_PACKAGE "/" GENERATOR_RULES;
    if (setup->without_wheel)
        return;
    strings_add(&setup->repositories, REPOSITORY);
    setup_add_template(setup, REPOSITORY "/BUILD", "python.BUILD.tpl", STRINGS("name", TOOLCHAIN_REPOSITORY));
    add_generator_package(setup, rules);
    setup->packer = path_join(setup->toolchain->directory, TARGET_PYTHON_PROGRAM);
}
