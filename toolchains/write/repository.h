/* The wrapper directory as a Bazel repository. */
#pragma once
#include "toolchains/write/files.h"

/* Settles survey->bazel. */
void repository_choose_bazel(struct survey *survey);

/* Writes the BUILD file, the toolchain's configuration and the bazelrc, and puts their lines first in survey->usage. */
void repository_write(struct survey *survey);

/* Whether the files are written for this version or a later one. */
bool repository_is_at_least(const struct survey *survey, const char *version);

/* The name of the toolchain's platform, as windows_x86_64. */
const char *repository_platform(const struct survey *survey);

/* `text` as one word of a bazelrc. */
const char *repository_rc_word(const char *text);

/* The options that give a Windows build the flags of TensorFlow's own toolchain. */
struct strings repository_tensorflow_flags(void);

/* Writes vcwrap.bazelrc, and adds the lines that say how to use it. */
void bazelrc_write(struct survey *survey);
