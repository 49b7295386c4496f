/* The set-up of one TensorFlow checkout. Examining and planning change nothing on disk. */
#pragma once
#include "commands/doctor/examination.h"
#include "support/base/buffer.h"
#include "support/os/os.h"
#include "wrappers/backends/cuda/architectures.h"

/* In the checkout. It holds all that the set-up writes, but for one import in USER_RC and for PYTHON_SCRIPT. */
#define SETUP_FOLDER ".vcwrap-tensorflow"
#define SETUP_RC SETUP_FOLDER "/bazelrc"
#define CUDA_CONFIG "local_config_cuda/cuda/cuda/cuda_config.h"
/* The wrapper directory as a repository. Old Bazels crash when two options override one repository, so it has another
 * name than the one that --config=vcwrap gives it. */
#define TOOLCHAIN_REPOSITORY "vcwrap_tensorflow"
/* Packages here come before the checkout's own. */
#define PACKAGE_FOLDER "packages"
#define USER_RC ".bazelrc.user"
#define CONFIGURE_RC ".tf_configure.bazelrc"
#define PYTHON_SCRIPT "tools/python_bin_path.sh"

/* TensorFlow's own @local_config_cuda stays on Windows, where the Bazels that it needs crash on an override of a
 * repository that the workspace declares. There it does accept the view. */
#define KEEPS_CUDA_REPOSITORY OS_IS_WINDOWS

struct setup_file {
    const char *name; /* relative to SETUP_FOLDER */
    struct bytes contents;
    bool executable;
    const char *link; /* if set, it is a symbolic link to this, and has no contents */
};

struct setup {
    struct examination examination;
    const struct toolchain *toolchain;
    const char *checkout; /* absolute */
    const char *version;  /* "1.15" */
    bool for_windows;
    bool is_cross;             /* from Linux for Windows */
    struct bazelrc users_rc;   /* the checkout's options, without those of an earlier set-up */
    struct architectures gpus; /* empty without CUDA */
    const char *without_def;   /* on a cross build, why TensorFlow's DEF files cannot be made; else NULL */
    const char *without_wheel; /* likewise for the wheel */
    const char *packer;        /* the Python that packs the wheel, or NULL */
    struct strings repositories;
    struct strings fixes; /* lines of SETUP_RC */
    LIST_OF(struct setup_file);
};

/* Sets `version`. Ends the run if the checkout is no TensorFlow, or one that vcwrap cannot set up. */
void setup_check_version(struct setup *setup);

/* Reports all that the build lacks, and chooses Python and the GPU architectures. */
void setup_examine(struct setup *setup);
/* The part of that which concerns Python. */
void setup_examine_python(struct setup *setup);
/* The value that the options give a variable of the build's actions, or NULL. */
const char *setup_action_variable(const struct bazelrc *bazelrc, const char *name);

/* Adds the repositories that stand for TensorFlow's own, and then the options. */
void setup_plan_cuda(struct setup *setup);
void setup_plan_def_files(struct setup *setup);
void setup_plan_wheel(struct setup *setup);
void setup_plan_fixes(struct setup *setup);
void setup_plan_options(struct setup *setup);
void setup_add_file(struct setup *setup, const char *name, const char *text);
/* From bazel/templates/tensorflow. */
void setup_add_template(struct setup *setup, const char *name, const char *template, struct strings values);

/* The text of a file of the checkout, or "". */
const char *setup_read(const struct setup *setup, const char *name);
/* Whether the checkout has a PYTHON_SCRIPT that the set-up did not write. */
bool setup_has_users_script(const struct setup *setup);

/* The names that vcwrap's @local_config_cuda lacks of those in the checkout's templates for it. */
struct strings setup_cuda_lacks(const struct setup *setup);

/* Each returns what it changed, a line each, or with `dry_run` what it would. */
struct strings setup_apply(const struct setup *setup, bool dry_run);
struct strings setup_undo(const char *checkout, bool dry_run);
