# Written by rules_vcwrap. The compilers are in another repository, which Bazel fetches once this toolchain is selected.

load(":selection.bzl", "selection")

package(default_visibility = ["//visibility:public"])

OS = {{os}}

CPU = {{cpu}}

selection(
    name = OS + "_" + CPU,
    files = {{files}},
    host = [
        "@platforms//os:" + {{host}},
        "@platforms//cpu:x86_64",
    ],
    target = [
        "@platforms//os:" + OS,
        "@platforms//cpu:" + CPU,
    ],
)
