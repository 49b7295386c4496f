/* The features of the toolchain for Windows, which stand once, in repository/windows_features.tpl. */
#pragma once
#include "wrappers/record/toolchain.h"

/* Values for the templates: "features" is the table for config.bzl, and "crosstool_features" the same for CROSSTOOL. */
struct strings features_values(const struct toolchain *toolchain);
