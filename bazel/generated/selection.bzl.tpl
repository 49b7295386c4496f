"""When Bazel selects this toolchain, among all that rules_vcwrap made. Written by rules_vcwrap."""

load(":compat.bzl", "cc_info")

_NAME = {{name}}
_MORE_TARGETS = {{more_targets}}
_NAMED = {{named}}
_PARTS_TYPE = {{parts_type}}
_CUDA_LIBRARIES = {{cuda_libraries}}
_OBSTACLE = {{obstacle}}
_CC_TYPE = "@bazel_tools//tools/cpp:toolchain_type"
_PUBLIC = ["run", "toolchain", "vcwrap", "vcwrap.lock"] + _CUDA_LIBRARIES

def _parts_implementation(ctx):
    libraries = {library.label.name: library for library in ctx.attr.libraries}

    # Only this repository knows where its Bazel keeps CcInfo.
    return [platform_common.ToolchainInfo(name = _NAME, libraries = libraries, cc_info = cc_info)]

_parts = rule(implementation = _parts_implementation, attrs = {"libraries": attr.label_list()})

def _fail(_ctx):
    fail(_OBSTACLE)

_unavailable = rule(implementation = _fail)

def _platforms(platforms):
    native.constraint_setting(name = "selection")
    native.constraint_value(name = "selected", constraint_setting = ":selection")
    for name, constraints in platforms.items():
        native.platform(name = name, constraint_values = constraints + [":selected", _NAMED])

def _toolchains(suffix, host, target, files):
    native.config_setting(name = "is_target" + suffix, constraint_values = target)
    native.alias(
        name = "applies" + suffix,
        actual = select({_NAMED: ":is_selected", "//conditions:default": ":is_target" + suffix}),
    )
    for label, toolchain, kind in [("cc", "cc_toolchain", _CC_TYPE), ("cuda_parts", "parts", _PARTS_TYPE)]:
        native.toolchain(
            name = label + suffix,
            exec_compatible_with = host,
            target_compatible_with = target,
            target_settings = [":applies" + suffix],
            toolchain = files + toolchain,
            toolchain_type = kind,
        )

def selection(name, host, target, files = ":"):
    """Declares the platform `name`, one for each further target, and the toolchains to register.

    They serve those platforms, and any other that fits one of the targets and names no toolchain.

    Args:
      name: The platform's name.
      host: The constraints of the machines that can run the wrappers.
      target: The constraints of those that can run what they build.
      files: What the labels of the toolchain's own targets start with, if they are in another repository.
    """
    native.config_setting(name = "is_selected", constraint_values = [":selected"])
    if files == ":":
        _parts(name = "parts", libraries = [library for library in _CUDA_LIBRARIES if native.existing_rule(library)])
    else:
        for label in _PUBLIC:
            native.alias(name = label, actual = files + label, tags = ["manual"])
    platforms = {name: target}
    _toolchains("", host, target, files)
    for cpu, repository in _MORE_TARGETS.items():
        platforms["windows_" + cpu] = ["@platforms//os:windows", "@platforms//cpu:" + cpu]
        _toolchains("_" + cpu, host, platforms["windows_" + cpu], repository)
    _platforms(platforms)

def unavailable(name, platforms):
    """Stands in for a toolchain that this host cannot run. Only its own platforms select it, and then it says why.

    Args:
      name: The target that fails.
      platforms: The constraints of each platform that the toolchain might have had.
    """
    _platforms(platforms)
    _unavailable(name = name)
    for label in _PUBLIC:
        native.alias(name = label, actual = name)
    for label, kind in [("cc", _CC_TYPE), ("cuda_parts", _PARTS_TYPE)]:
        native.toolchain(name = label, target_compatible_with = [":selected"], toolchain = name, toolchain_type = kind)
