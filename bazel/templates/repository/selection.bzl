"""The platforms, and when Bazel selects this toolchain. Written by vcwrap, which overwrites changes."""

load(":compat.bzl", "cc_info")
load(":context.bzl", "BAZEL", "HOST", "MODULE", "PLATFORM")

# The value of --cpu that goes with each platform.
CPUS = {
    "linux_x86_64": "k8",
    "windows_arm64": "x64_arm64_windows",
    "windows_x86_32": "x64_x86_windows",
    "windows_x86_64": "x64_windows",
}

_RUNNER_TYPE = "@bazel_tools//tools/cpp:test_runner_toolchain_type"
_TESTS = "@bazel_tools//tools/test:"

# What rules_vcwrap promises under a toolchain's name, wherever its files are.
_PUBLIC = ["numpy_headers", "python", "python_headers", "run", "toolchain", "vcwrap", "vcwrap.lock"]

def _constraints(platform):
    os, _, cpu = platform.partition("_")
    if BAZEL >= (1,):
        return ["@platforms//os:" + os, "@platforms//cpu:" + cpu]
    return ["@bazel_tools//platforms:" + name for name in [os, cpu.replace("arm64", "aarch64")]]

def _roles(platform):
    """The toolchains that serve a platform: the name, the type and the target in a wrapper directory."""
    roles = [("cc", "@bazel_tools//tools/cpp:toolchain_type", "cc_toolchain")]
    if MODULE:
        roles.append(("cuda_parts", MODULE["parts_type"], "parts"))
    if platform.startswith("windows") and BAZEL >= (7, 7):
        roles.append(("cc_tests", _RUNNER_TYPE, "test_runner"))
    if platform.startswith("windows") and HOST.startswith("linux") and BAZEL >= (8, 3):
        roles.append(("scripts", "@bazel_tools//tools/launcher:launcher_toolchain_type", "script_launcher"))
    return roles

def _parts_implementation(ctx):
    libraries = {library.label.name: library for library in ctx.attr.libraries}

    # Only this repository knows where its Bazel keeps CcInfo.
    return [platform_common.ToolchainInfo(name = MODULE["name"], libraries = libraries, cc_info = cc_info)]

_parts = rule(implementation = _parts_implementation, attrs = {"libraries": attr.label_list()})

def _selected_runner_implementation(ctx):
    return [ctx.toolchains[_RUNNER_TYPE]]

_selected_runner = rule(implementation = _selected_runner_implementation, toolchains = [_RUNNER_TYPE])

def _unavailable_implementation(_ctx):
    fail(MODULE["obstacle"])

_unavailable = rule(implementation = _unavailable_implementation)

def _rules_cuda(platform):
    """What the platform and its toolchain need to serve rules_cuda; empty if they do not."""
    return (MODULE and platform.endswith("x86_64") and MODULE["rules_cuda"]) or {}

def _platform(name):
    own = [":selected", MODULE["named"]] + _rules_cuda(name).get("constraints", []) if MODULE else []

    # --cpu names the output folder, and many projects still select on it.
    flags = ["--cpu=" + CPUS[name]] + _rules_cuda(name).get("flags", [])
    if BAZEL < (10,):  # Without it, `bazel coverage` leaves LLVM's raw profiles. A later Bazel may drop the flag.
        flags.append("--experimental_generate_llvm_lcov")
    settings = {"flags": flags} if BAZEL >= (8,) and name.startswith("windows") else {}
    native.platform(name = name, constraint_values = _constraints(name) + own, **settings)

def _toolchains(platform, files, serves_others):
    """`files` starts the labels of the toolchains' targets. With None, each fails with the reason."""
    conditions = {"exec_compatible_with": _constraints(HOST), "target_compatible_with": _constraints(platform)}
    if MODULE:
        native.config_setting(name = "is_" + platform, constraint_values = _constraints(platform))
        others = ":is_" + platform if serves_others else ":is_selected"
        applies = select({MODULE["named"]: ":is_selected", "//conditions:default": others})
        native.alias(name = "applies_" + platform, actual = applies)
        conditions["target_settings"] = [":applies_" + platform]
    toolchains = [(name, kind, files + target if files else ":unavailable") for name, kind, target in _roles(platform)]
    if BAZEL >= (9,):  # Without this, a test needs a host that has every constraint of the platform.
        toolchains.append(("tests", _TESTS + "default_test_toolchain_type", _TESTS + "empty_toolchain"))
    for name, kind, target in toolchains:
        suffix = "_" + platform if MODULE else ""
        native.toolchain(name = name + suffix, toolchain = target, toolchain_type = kind, **conditions)
    cuda = _rules_cuda(platform)
    if cuda:
        conditions["target_settings"] += cuda["settings"]
        target = files.removesuffix(":").removesuffix("//") + "//rules_cuda:toolchain"
        native.toolchain(name = "rules_cuda_" + platform, toolchain = target, toolchain_type = cuda["type"], **conditions)

def _module_targets(name, files):
    native.constraint_setting(name = name)
    native.constraint_value(name = "selected", constraint_setting = name)
    native.config_setting(name = "is_selected", constraint_values = [":selected"])
    if files == ":":
        _parts(name = "parts", libraries = [each for each in MODULE["cuda_libraries"] if native.existing_rule(each)])
        return
    if not files:
        _unavailable(name = "unavailable")
    for label in _PUBLIC + MODULE["cuda_libraries"]:
        native.alias(name = label, actual = files + label if files else ":unavailable", tags = ["manual"])

def selection(name):
    """Declares the platforms and the toolchains to register.

    These serve the platforms, and any other that fits one of them and names no toolchain. A toolchain of the module's
    that this host cannot have serves only to say why. It has every platform, but keeps only those of MODULE["served"]
    from passing to another compiler.

    Args:
      name: The name of the constraint by which a platform names a toolchain of the module's.
    """
    served = MODULE["served"] if MODULE else {PLATFORM: ":"}
    files = served.get(PLATFORM)
    for platform in served if files else CPUS:
        _platform(platform)
        _toolchains(platform, served.get(platform), serves_others = platform in served)
    if MODULE:
        _module_targets(name, files)

    dlls = {platform: prefix + "redistributable" if prefix else ":unavailable" for platform, prefix in served.items()}
    choices = {":is_" + platform: label for platform, label in dlls.items() if platform != PLATFORM}
    choices["//conditions:default"] = dlls.get(PLATFORM, ":unavailable")
    native.alias(name = "runtime_dlls", actual = select(choices), tags = ["manual"])
    if BAZEL >= (7, 7):
        _selected_runner(name = "selected_test_runner", tags = ["manual"])
