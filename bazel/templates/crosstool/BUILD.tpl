# Written by `vcwrap init`.

package(default_visibility = ["//visibility:public"])

licenses(["notice"])

# Inputs of every action: they key the caches, and travel to remote workers.
filegroup(
    name = "wrapper_files",
    srcs = [
        "vcwrap.ini",
        "vcwrap.lock",
    ] + glob([
        "bin/**",
        "overlay/**",
    ]),
)

filegroup(name = "no_files")

cc_toolchain(
    name = "cc_toolchain",
    all_files = ":wrapper_files",
    compiler_files = ":wrapper_files",
    cpu = "{{cpu}}",
    dwp_files = ":no_files",
    dynamic_runtime_libs = [":no_files"],
    linker_files = ":wrapper_files",
    objcopy_files = ":no_files",
    static_runtime_libs = [":no_files"],
    strip_files = ":no_files",
    supports_param_files = 1,
    toolchain_identifier = "{{name}}",
)

cc_toolchain_suite(
    name = "toolchain",
    toolchains = {
        "{{cpu}}": ":cc_toolchain",
        "{{cpu}}|{{compiler}}": ":cc_toolchain",{{other_compiler}}
    },
)

platform(
    name = "{{platform}}",
    constraint_values = [
        "@bazel_tools//platforms:windows",
        "@bazel_tools//platforms:{{old_processor}}",
    ],
)
{{targets}}
