# Written by rules_vcwrap, for a toolchain whose files are not here. context.bzl says where they are, or why there are none.

load(":selection.bzl", "selection")

package(default_visibility = ["//visibility:public"])

selection(name = "selection")
