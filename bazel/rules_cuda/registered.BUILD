# Written by rules_vcwrap. rules_cuda registers these three names. The wrappers' own toolchains do the work of two.

load("@rules_cuda//cuda:defs.bzl", "cuda_toolchain_config_disabled")

config_setting(
    name = "is_disabled",
    flag_values = {"@rules_cuda//cuda:enable": "False"},
)

cuda_toolchain_config_disabled(name = "disabled")

[toolchain(
    name = name + "-local-toolchain",
    target_settings = [":is_disabled"],
    toolchain = ":disabled",
    toolchain_type = "@rules_cuda//cuda:toolchain_type",
    visibility = ["//visibility:public"],
) for name in [
    "clang",
    "disabled",
    "nvcc",
]]
