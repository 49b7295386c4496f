# For the features that a build turns on.

load("@vcwrap//:compat.bzl", "cc_binary", "cc_library", "cc_test")

cc_library(
    name = "answer",
    srcs = ["answer.c"],
    hdrs = ["answer.h"],
)

cc_library(
    name = "middle",
    deps = [":answer"],
)

cc_test(
    name = "main",
    srcs = ["main.c"],
    deps = [":answer"],
)

cc_binary(
    name = "answer.dll",
    srcs = ["exported.c"],
    linkshared = True,
    deps = [":answer"],
)

cc_library(
    name = "exports_all",
    srcs = ["answer.c"],
    hdrs = ["answer.h"],
    features = ["windows_export_all_symbols"],
)

cc_test(
    name = "dynamic",
    srcs = ["main.c"],
    linkstatic = False,
    deps = [":exports_all"],
)

cc_library(
    name = "skips_a_layer",
    srcs = ["main.c"],
    deps = [":middle"],
)

cc_library(
    name = "incomplete",
    hdrs = ["incomplete.h"],
)

# As Abseil's packages ask, whatever the compiler.
cc_library(
    name = "strict",
    srcs = ["main.c"],
    features = [
        "layering_check",
        "parse_headers",
    ],
    deps = [":answer"],
)

config_setting(
    name = "is_clang",
    flag_values = {"@bazel_tools//tools/cpp:compiler": "clang-cl"},
)

cc_library(
    name = "selects",
    srcs = ["answer.c"],
    hdrs = ["answer.h"],
    copts = select({
        ":is_clang": ["-msse4.2"],
        "//conditions:default": [],
    }),
)
