# Written by `vcwrap init`.

load(":compat.bzl", "cc_import", "cc_library", "cc_toolchain", "cc_toolchain_suite")
load(":config.bzl", "vcwrap_config")
load(":program.bzl", "program")
load(":selection.bzl", "selection")

package(default_visibility = ["//visibility:public"])

licenses(["notice"])

# Inputs of every action: they key the caches, and travel to remote workers.
filegroup(
    name = "wrapper_files",
    srcs = [
        "vcwrap.ini",
        "vcwrap.lock",
    ] + glob(
        [
            "bin/**",
            "overlay/**",
        ],{{allow_empty}}
    ),
)

filegroup(name = "no_files")

vcwrap_config(name = "config")

cc_toolchain(
    name = "cc_toolchain",
    all_files = ":{{all_files}}",
    ar_files = ":{{archiver_files}}",
    as_files = ":{{compiler_files}}",
    compiler_files = ":{{compiler_files}}",
    dwp_files = ":no_files",
    linker_files = ":{{linker_files}}",
    objcopy_files = ":no_files",
    strip_files = ":no_files",{{header_parsing}}
    supports_param_files = 1,
    toolchain_config = ":config",
    toolchain_identifier = "{{name}}",
)

cc_toolchain_suite(
    name = "toolchain",
    toolchains = {
        "{{cpu}}": ":cc_toolchain",
        "{{cpu}}|{{compiler}}": ":cc_toolchain",{{other_compiler}}
    },
)

exports_files(["vcwrap.lock"])

program(
    name = "vcwrap",
    src = "bin/vcwrap{{suffix}}",
)

# For --run_under. Under this name, the program runs its arguments as `vcwrap run` does.
program(
    name = "run",
    src = "bin/vcwrap{{suffix}}",
    data = {{run_files}},
)
{{targets}}
selection(
    name = "{{platform}}",
    host = {{host_constraints}},
    target = {{target_constraints}},
)
