"""Lets the host run a program that is built for Windows. Written by vcwrap, which overwrites changes."""

load(":context.bzl", "BAZEL", "HOST", "MODULE", "PLATFORM")
load(":running.bzl", "under_wine")
load(":selection.bzl", "CPUS")

_CPU = "//command_line_option:cpu"
_PLATFORMS = "//command_line_option:platforms"
_TOOLCHAINS = "//command_line_option:extra_toolchains"
_OPTIONS = [_CPU, _PLATFORMS, _TOOLCHAINS]

def _for_windows_implementation(settings, attributes):
    if attributes.is_for_windows:
        return {}
    if not PLATFORM.startswith("windows"):
        fail("vcwrap: this toolchain builds for Linux; load windows_program from one for Windows")

    # The module's toolchains are registered. Those of a directory come with a --config, which this build may lack.
    own = [] if MODULE else [str(Label(":all"))]
    return {
        _CPU: CPUS[PLATFORM],
        _PLATFORMS: str(Label(":" + PLATFORM)),
        _TOOLCHAINS: [each for each in settings[_TOOLCHAINS] if each not in own] + own,
    }

_for_windows = transition(implementation = _for_windows_implementation, inputs = [_TOOLCHAINS], outputs = _OPTIONS)

def _windows_program_implementation(ctx):
    (actual,) = ctx.attr.actual
    (runner,) = ctx.attr._runner
    wine = getattr(runner[platform_common.ToolchainInfo], "wine", None)
    if not wine:
        fail("vcwrap: %s needs a toolchain of vcwrap's for Windows, and this build has selected another" % ctx.label)
    program = actual[DefaultInfo].files_to_run.executable
    file, runfiles = under_wine(ctx, ctx.label.name, program, wine)
    return [DefaultInfo(executable = file, runfiles = runfiles.merge(actual[DefaultInfo].default_runfiles))]

_windows_program = rule(
    implementation = _windows_program_implementation,
    attrs = {
        "actual": attr.label(cfg = _for_windows, executable = True, allow_files = True, mandatory = True),
        "is_for_windows": attr.bool(),
        "_runner": attr.label(cfg = _for_windows, default = ":selected_test_runner"),
    },
    executable = True,
)

def windows_program(name, actual, **kwargs):
    """A program for the host that runs `actual`, with its DLLs and runfiles. Use it as a tool, or as a test's data.

    Args:
      name: The target's name.
      actual: A program. Unless the build is for Windows already, it is built for this toolchain's platform.
      **kwargs: Attributes that all rules have, such as `visibility`.
    """
    if HOST.startswith("windows"):
        native.alias(name = name, actual = actual, **kwargs)
        return
    if BAZEL < (7, 7):
        fail("vcwrap: windows_program needs Bazel 7.7 or later; with such a one, give `vcwrap init` its full version in --bazel")
    is_for_windows = select({Label("@platforms//os:windows"): True, "//conditions:default": False})
    _windows_program(name = name, actual = actual, is_for_windows = is_for_windows, **kwargs)
