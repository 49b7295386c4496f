/* The features of the toolchain for Windows, which stand once, in repository/windows_features.tpl. */
#pragma once
#include "toolchains/choose/survey.h"

/* Values for the templates, among them "features": the table in the language of config.bzl or of CROSSTOOL, whichever
 * this Bazel reads. It also adds the files and the bazelrc lines that features need. */
struct strings features_write(struct survey *survey);
