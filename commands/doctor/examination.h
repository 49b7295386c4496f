/* One run of the doctor. Each examine_ function adds findings, and some note what later ones build on. */
#pragma once
#include "commands/doctor/report.h"
#include "support/base/cli.h"
#include "toolchains/find/advice.h"
#include "toolchains/find/bazelrc.h"
#include "toolchains/find/cuda/toolkit.h"
#include "toolchains/find/python/python.h"
#include "wrappers/record/toolchain.h"

struct examination {
    struct report report;
    const struct cli_call *call;
    /* Each is NULL if there is none. */
    const struct toolchain *toolchain;
    const struct cuda_toolkit *toolkit;
    const struct cudnn *cudnn;
    const struct python *python;
    const char *driver;        /* its version */
    const char *workspace;     /* the Bazel project around the working directory */
    const char *bazel;         /* the version that would run there */
    const char *nvcc;          /* its version, as it answered */
    const char *architectures; /* the N of each sm_N that nvcc has, space-separated */
    bool is_tensorflow;        /* whether the workspace is TensorFlow's source */
    struct bazelrc bazelrc;
};

/* The wrapper directory. Sets `toolchain`. */
void examine_directory(struct examination *examination, const char *directory);
/* The same checks for another one, which `variable` leads to. Only faults are reported. */
void examine_other_directory(struct examination *examination, const char *directory, const char *variable);

/* The Bazel project around the working directory, or NULL. */
const char *examine_find_workspace(void);
/* Bazel's version against a project's wishes. Sets `workspace` (may be NULL), `is_tensorflow`, `bazel` and `bazelrc`.
 */
void examine_workspace(struct examination *examination, const char *workspace);
/* The same for the project around the working directory, and then the options that choose its toolchain. */
void examine_bazel(struct examination *examination);
/* The Bazel that a wrapper directory was written for, and the release of a TensorFlow checkout ("1.15"); or NULL. */
const char *examine_written_for(const struct toolchain *toolchain);
const char *examine_tensorflow_version(const char *workspace);
/* BAZEL_VC and its kin, MSYS2, long paths and names that are not ASCII. */
void examine_variables(struct examination *examination);
void examine_host(struct examination *examination);
/* The bash that Bazel would run, or NULL. */
const char *examine_bash(void);
void examine_runtime(struct examination *examination);

/* Sets `toolkit` and `cudnn`, and reports nothing. A --cuda that names no toolkit ends the run. */
void examine_choose_toolkit(struct examination *examination);
/* Sets `nvcc` and `architectures`. */
void examine_toolkit(struct examination *examination);
void examine_compilers(struct examination *examination);
/* Sets `driver`. */
void examine_driver(struct examination *examination);
void examine_gpus(struct examination *examination);
void examine_cudnn(struct examination *examination);
void examine_copies(struct examination *examination);

void examine_packages(struct examination *examination);
void examine_cupy(struct examination *examination);
void examine_tensorflow(struct examination *examination);
void examine_conda(struct examination *examination);

void examine_program(struct examination *examination, const char *path);
void examine_conflicts(struct examination *examination, const char *source, struct strings flags);

/* Whether the examined toolkit is the one that the wrapper directory recorded. */
bool examination_uses_recorded_cuda(const struct examination *examination);

/* Reports a driver that is too old for a CUDA release, which `user` needs. Returns whether it did. */
bool examine_driver_is_too_old(struct examination *examination, const char *id, const char *user, const char *release);

/* The commands that install NVIDIA's packages for the system that the examined toolkit is for. */
const char *examine_pip_fix(const struct examination *examination, const char *requirement);
const char *examine_conda_fix(const struct examination *examination, struct strings packages);
/* The command that installs a cuDNN for a CUDA release without root. `major` may be 0 for the newest that fits. */
const char *examine_cudnn_fix(const struct examination *examination, const char *release, unsigned major);

/* If the cuDNN of that name is installed, reports whether `user` can load it, and returns true. */
bool examine_python_finds_cudnn(struct examination *examination, const char *id, const char *user, const char *name);
/* A library in Python's environment, on the search path or in the toolkit; or NULL. */
const char *examine_python_library(const struct examination *examination, const char *name);
/* The toolkits that Python can see: its environment's own, then the examined one. */
struct cuda_toolkits examine_python_toolkits(const struct examination *examination);
