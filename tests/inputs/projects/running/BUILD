load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_import", "cc_test")
load("@vcwrap//:windows_program.bzl", "windows_program")

package(
    default_visibility = ["//visibility:public"],
    features = ["dynamic_link_msvcrt"],
)

cc_binary(
    name = "answer",
    srcs = ["answer.c"],
    linkshared = True,
)

filegroup(
    name = "interface",
    srcs = [":answer"],
    output_group = "interface_library",
)

cc_import(
    name = "imported",
    interface_library = ":interface",
    shared_library = ":answer",
)

cc_binary(
    name = "report",
    srcs = ["report.cc"],
    data = ["data.txt"],
    deps = [":imported"],
)

cc_test(
    name = "passing",
    srcs = ["report.cc"],
    args = ["\"it's $$here\""],
    data = ["data.txt"],
    env = {"VARIABLE": "set"},
    deps = [":imported"],
)

cc_test(
    name = "failing",
    srcs = ["status.c"],
    args = ["7"],
)

cc_test(
    name = "succeeding",
    srcs = ["status.c"],
    args = ["0"],
)

windows_program(
    name = "tool",
    actual = ":report",
)

genrule(
    name = "generated",
    outs = ["generated.txt"],
    cmd = "$(location :tool) 'a b' > $@",
    tools = [":tool"],
)

config_setting(
    name = "x64_windows",
    values = {"cpu": "x64_windows"},
)

genrule(
    name = "by_cpu",
    outs = ["by_cpu.txt"],
    cmd = select({
        ":x64_windows": "echo windows > $@",
        "//conditions:default": "echo other > $@",
    }),
)

platform(
    name = "own",
    constraint_values = [
        "@platforms//os:windows",
        "@platforms//cpu:x86_64",
    ],
)
