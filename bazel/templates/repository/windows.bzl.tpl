"""A toolchain for Windows, in Visual C++'s dialect whatever the back end. Written by `vcwrap init`.

Its defaults and feature names are those of the MSVC toolchain that comes with Bazel or rules_cc.
"""

load("{{definitions}}:cc_toolchain_config_lib.bzl", "action_config", "artifact_name_pattern", "feature", "flag_group", "flag_set", "make_variable", "tool", "tool_path", "variable_with_value", "with_feature_set")
load(":compat.bzl", "cc_common_module", "cc_toolchain_config_info")
load(":context.bzl", "BAZEL", "HOST")
load(":features.bzl", "ARCHIVE", "ASSEMBLE", "COMPILE", "LINK", "environment", "reject_on_command_line")
load(":selection.bzl", "CPUS")

_BACKEND = "{{backend}}"

_COVERAGE_TOOLS = {{coverage_tools}}

_UNAVAILABLE = {{unavailable}}

_SUFFIXES = {
    "alwayslink_static_library": ".lo.lib",
    "dynamic_library": ".dll",
    "executable": ".exe",
    "interface_library": ".if.lib",
    "object_file": ".obj",
    "static_library": ".lib",
}

def _features(defaults):
    return {{features}}

def _wrapper(name):
    return "bin/" + name + "{{suffix}}"

def _defaults(ctx):
    """Whether each feature is on, where the workspace or the build decides that."""
    defaults = dict(ctx.attr.defaults[platform_common.ToolchainInfo].features if ctx.attr.defaults else {})
    if BAZEL >= (6,):  # The target platform decides whether tests link statically, and --crosstool_top sets none.
        windows = ctx.attr._windows[platform_common.ConstraintValueInfo]
        defaults["supports_dynamic_linker"] = ctx.target_platform_has_constraint(windows)
    return defaults

def _compiler(ctx):
    if ctx.attr.asks_for_clang_cl and _BACKEND == "clang-cl":
        return _BACKEND
    if ctx.attr.asks_for_clang_cl and BAZEL < (7,):  # Later, --compiler chooses nothing.
        fail("vcwrap: --compiler=clang-cl needs the back end clang-cl, and this toolchain has " + _BACKEND)
    return "{{compiler_name}}"

def _check_cpu(ctx):
    if "/%s-" % CPUS[HOST] in ctx.bin_dir.path and CPUS[HOST] != "{{cpu}}":
        # buildifier: disable=print
        print("vcwrap: --cpu is still %s, so a select() on it takes the host's branch, " % CPUS[HOST] +
              "and the outputs share the host's folder; add --cpu={{cpu}} beside --platforms")

def _implementation(ctx):
    reject_on_command_line(ctx, _UNAVAILABLE)
    _check_cpu(ctx)
    folder = "".join([part + "/" for part in [ctx.label.workspace_root, ctx.label.package] if part])
    tools = [("cl", COMPILE), ("{{assembler}}", ASSEMBLE), ("link", LINK), ("lib", ARCHIVE)]
    programs = {"ar": "lib", "cpp": "cl", "gcc": "cl", "ld": "link", "ml": "{{assembler}}"}
    paths = {
        name: _wrapper(programs.get(name, "unavailable"))
        for name in programs.keys() + ["dwp", "gcov", "nm", "objcopy", "objdump", "strip"]
    }
    return cc_common_module.create_cc_toolchain_config_info(
        ctx = ctx,
        toolchain_identifier = "{{name}}",
        host_system_name = "local",
        target_system_name = "windows",
        target_cpu = "{{cpu}}",
        target_libc = "msvcrt",
        compiler = _compiler(ctx),
        abi_version = "local",
        abi_libc_version = "local",
        action_configs = [
            action_config(action_name = action, enabled = True, tools = [tool(path = _wrapper(name))])
            for name, actions in tools
            for action in actions
        ],
        artifact_name_patterns = [
            artifact_name_pattern(category_name = category, prefix = "", extension = suffix)
            for category, suffix in _SUFFIXES.items()
            # Bazel 0.26 crashes on a cc_library with a slash in its name, unless archives have its default names.
            if not (category.endswith("static_library") and "gnu_archive_names" in ctx.features)
        ],
        features = [environment({"PATH": "/usr/bin:/bin"} if HOST.startswith("linux") else {})] + _features(_defaults(ctx)),
        make_variables = [make_variable(name = "DUMPBIN", value = folder + _wrapper("dumpbin"))] if _BACKEND == "msvc" else [],
        tool_paths = [tool_path(name = name, path = path) for name, path in dict(paths, **_COVERAGE_TOOLS).items()],
    )

vcwrap_config = rule(
    implementation = _implementation,
    attrs = dict(
        {"_windows": attr.label(default = "@platforms//os:windows")} if BAZEL >= (6,) else {},
        asks_for_clang_cl = attr.bool(),
        defaults = attr.label(),
    ),
    provides = [cc_toolchain_config_info],
)
