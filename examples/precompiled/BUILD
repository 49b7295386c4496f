load("@vcwrap//:precompiled.bzl", "cc_library", "cc_test", "precompiled_header")

precompiled_header(
    name = "common",
    header = "common.h",
)

cc_library(
    name = "words",
    srcs = ["words.cc"],
    hdrs = ["words.h"],
    pch = ":common",
)

cc_test(
    name = "words_test",
    srcs = ["words_test.cc"],
    pch = ":common",
    deps = [":words"],
)
