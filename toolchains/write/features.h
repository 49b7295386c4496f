/* The features of the toolchain for Windows, which stand once, in repository/windows_features.tpl. */
#pragma once
#include "toolchains/choose/survey.h"

/* Values for the templates: "features" is the table for config.bzl, and "crosstool_features" the same for CROSSTOOL. It
 * also writes the rules and the bazelrc lines that features need. */
struct strings features_write(struct survey *survey);
