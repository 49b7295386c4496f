/* Which checkouts can be set up. */
#include "commands/tensorflow/setup.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"

#define FIRST_VERSION "1.13"
#define LAST_VERSION "2.0"

static bool imports_users_options(const struct setup *setup) {
    struct bazelrc lines = bazelrc_parse(setup_read(setup, ".bazelrc"), "");
    LIST_FOR_EACH(line, lines)
        if (text_among(line->command, "import try-import") && strings_contain(line->arguments, "%workspace%/" USER_RC))
            return true;
    return false;
}

static _Noreturn void refuse_newer(const struct setup *setup) {
    struct strings lacks = setup_cuda_lacks(setup);
    fail("TensorFlow %s is not supported: vcwrap knows configure's answers only for " FIRST_VERSION " to " LAST_VERSION
         "%s. To use the toolchain alone, run ./configure, import %s at the end of " USER_RC
         ", and give --config=%s%s as the last config of each build",
         setup->version ? setup->version : "of this version",
         lacks.count ? text_concat(", and its @local_config_cuda lacks this version's ", strings_join(lacks, ", "))
                     : "",
         path_native(path_join(setup->toolchain->directory, "vcwrap.bazelrc")), setup->toolchain->settings.name,
         setup->toolchain->lock.cuda ? "-tensorflow" : "");
}

void setup_check_version(struct setup *setup) {
    setup->version = examine_tensorflow_version(setup->checkout);
    if (!setup->version && !file_exists(path_join(setup->checkout, "tensorflow/tensorflow.bzl")))
        fail("%s is not a checkout of TensorFlow, since it has no tensorflow/core/public/version.h with a version; run "
             "this in the checkout, or name the checkout after DIR",
             path_native(setup->checkout));
    if (!setup->version || text_compare_versions(setup->version, LAST_VERSION) > 0)
        refuse_newer(setup);
    if (text_compare_versions(setup->version, FIRST_VERSION) < 0)
        fail("TensorFlow %s is not supported: it needs a Bazel before 0.19; check out " FIRST_VERSION " or later",
             setup->version);
    if (!imports_users_options(setup))
        fail("%s does not read " USER_RC ", where the set-up goes; add the line `try-import %%workspace%%/" USER_RC
             "` to its end",
             path_native(path_join(setup->checkout, ".bazelrc")));
}
