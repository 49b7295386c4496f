# Written by rules_vcwrap.

load(":toolchain.bzl", "wrapper_toolchain")

wrapper_toolchain(
    name = "toolchain",
    for_windows = {{for_windows}},
    nvcc = {{nvcc}},
    version = {{version}},
)
