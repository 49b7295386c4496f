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

config_setting(
    name = "asks_for_clang_cl",
    values = {"compiler": "clang-cl"},
)

vcwrap_config(
    name = "config",{{config_attributes}}
)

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

# Under this name, the program runs its arguments as `vcwrap run` does. A remote worker has only these files.
program(
    name = "run",
    src = "bin/vcwrap{{suffix}}",
    data = {{run_files}},
    record = {{run_record}},
)

filegroup(
    name = "redistributable",
    srcs = {{redistributable}},
)
{{targets}}
selection(name = "selection")
