"""A toolchain for Linux, in GCC's dialect. Written by `vcwrap init`. Bazel's built-in features supply the rest."""

load("{{definitions}}:cc_toolchain_config_lib.bzl", "feature", "tool_path")
load(":compat.bzl", "cc_common_module", "cc_toolchain_config_info")
load(":features.bzl", "COMPILE", "LINK", "always", "environment", "flags", "limits", "refusal", "reject_on_command_line")

_IS_CLANG = "{{compiler}}" == "clang"

_NO_MODULES = "this toolchain has no C++20 modules"

def _implementation(ctx):
    reject_on_command_line(ctx, {
        "layering_check": "only the back ends clang-cl and mingw have it",
        "thin_lto": "use the feature lto",
    })
    paths = {"ar": "bin/ar", "cpp": "bin/cc", "gcc": "bin/cc", "ld": "bin/cc"}
    return cc_common_module.create_cc_toolchain_config_info(
        ctx = ctx,
        toolchain_identifier = "{{name}}",
        host_system_name = "local",
        target_system_name = "local",
        target_cpu = "{{cpu}}",
        target_libc = "local",
        compiler = "{{compiler}}",
        abi_version = "local",
        abi_libc_version = "local",
        features = [
            always("supports_pic"),
            always("supports_dynamic_linker"),
            feature(name = "dbg"),
            feature(name = "opt"),
            environment({"PATH": "/usr/bin:/bin"}),
            always("default_compile_flags", [
                flags(COMPILE, ["-Wall", "-fno-omit-frame-pointer"]),
                flags(COMPILE, ["-g"], when = ["dbg"]),
                flags(COMPILE, ["-g0", "-O2", "-DNDEBUG", "-ffunction-sections", "-fdata-sections"], when = ["opt"]),
            ]),
            always("precompiled_headers"),
            always("vcwrap_clang" if _IS_CLANG else "vcwrap_gcc"),
            limits([_NO_MODULES]),
            refusal("cpp_modules", _NO_MODULES),
            feature(name = "lto", flag_sets = [flags(COMPILE + LINK, ["-flto=thin" if _IS_CLANG else "-flto=auto"])]),
            feature(name = "asan", flag_sets = [flags(COMPILE + LINK, ["-fsanitize=address"] + (["-fno-sanitize-ignorelist"] if _IS_CLANG else []))]),
            feature(name = "treat_warnings_as_errors", flag_sets = [
                flags(COMPILE, ["-Werror"]),
                flags(LINK, ["-Wl,--fatal-warnings"]),
            ]),
            feature(name = "generate_linkmap", flag_sets = [
                flags(LINK, ["-Wl,-Map=%{output_execpath}.map"], needs = "output_execpath"),
            ]),
            feature(name = "parse_headers", flag_sets = [flags(["c++-header-parsing"], ["-x", "c++", "-w"])]),
            always("default_link_flags", [
                flags(LINK, ["-Wl,--no-as-needed", "-Wl,-z,relro,-z,now", "-lstdc++", "-lm"]),
                flags(LINK, ["-Wl,--gc-sections"], when = ["opt"]),
            ]),
        ],
        tool_paths = [
            tool_path(name = name, path = paths.get(name, "/usr/bin/" + name))
            for name in paths.keys() + ["dwp", "gcov", "nm", "objcopy", "objdump", "strip"]
        ],
    )

vcwrap_config = rule(implementation = _implementation, attrs = {}, provides = [cc_toolchain_config_info])
