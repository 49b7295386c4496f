# Each program prints the number that its view of common.h gives.

load("@vcwrap//:precompiled.bzl", "cc_library", "cc_test", "precompiled_header")

cc_library(
    name = "inner",
    hdrs = ["first/inner.h"],
    includes = ["first"],
)

precompiled_header(
    name = "common",
    header = "common.h",
    deps = [":inner"],
)

cc_library(
    name = "library",
    srcs = [
        "library.cc",
        "plain.c",
    ],
    pch = ":common",
)

cc_test(
    name = "agrees",
    srcs = ["main.cc"],
    pch = ":common",
    deps = [":library"],
)

cc_test(
    name = "other_macro",
    srcs = ["main.cc"],
    local_defines = ["OFFSET=100"],
    pch = ":common",
    deps = [":library"],
)

cc_library(
    name = "other_inner",
    hdrs = ["other/inner.h"],
    includes = ["other"],
)

cc_test(
    name = "other_header",
    srcs = ["main.cc"],
    pch = ":common",
    deps = [
        ":other_inner",  # do not sort
        ":library",
    ],
)
