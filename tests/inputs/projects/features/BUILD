# Every kind of target that the generated toolchain covers. main.cc checks each when it runs.
# The rules are Bazel's built-in ones, so that Bazel 0.19 can read this file.

# buildifier: disable=native-cc-library
cc_library(
    name = "numbers",
    srcs = [
        "lib/eight.S",
        "lib/numbers.c",
        "lib/seven.asm",
    ],
    hdrs = ["lib/numbers.h"],
    copts = [
        "-std=c99",
        "-Wno-shadow",
    ],
    linkopts = [
        "-lm",
        "-lpthread",
    ],
)

# buildifier: disable=native-cc-library
cc_library(
    name = "registered",
    srcs = ["lib/registered.cc"],
    alwayslink = 1,
)

# buildifier: disable=native-cc-binary
cc_binary(
    name = "shared.dll",
    srcs = ["lib/shared.cc"],
    features = ["windows_export_all_symbols"],
    linkshared = 1,
)

filegroup(
    name = "shared_interface",
    srcs = [":shared.dll"],
    output_group = "interface_library",
)

# buildifier: disable=native-cc-import
cc_import(
    name = "shared",
    interface_library = ":shared_interface",
    shared_library = ":shared.dll",
)

# buildifier: disable=native-cc-binary
cc_binary(
    name = "generator",
    srcs = ["generator.c"],
)

genrule(
    name = "generate",
    outs = ["generated.h"],
    cmd = "$(location :generator) > $@",
    tools = [":generator"],
)

# buildifier: disable=native-cc-test
cc_test(
    name = "main",
    srcs = [
        "generated.h",
        "main.cc",
    ],
    copts = ["'/DQUOTED=\"a b\\\\c\"'"],
    linkopts = ["-DEFAULTLIB:ShLwApi.lib"],
    deps = [
        ":numbers",
        ":registered",
        ":shared",
    ],
)

# buildifier: disable=native-cc-test
cc_test(
    name = "failing",
    srcs = ["failing.c"],
    tags = ["manual"],
)

# buildifier: disable=native-cc-library
cc_library(
    name = "undeclared",
    srcs = ["undeclared.c"],
    tags = ["manual"],
)
