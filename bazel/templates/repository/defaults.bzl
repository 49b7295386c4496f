"""Finds out which features are on by default in the MSVC toolchain of the rules_cc that the workspace really has."""

# Each is on there if its configuration has this text. A version's number would not do: a checkout has none.
_MARKS = {
    "compiler_msvc_define": "/DCOMPILER_MSVC",
    "default_c_std": "/std:c17",
    "default_cpp_std": "/std:c++17",
    "remove_unreferenced_code": "/Zc:inline",
    "shorten_virtual_includes": "shorten_virtual_includes",
}

_RULE = """
def _implementation(_ctx):
    return [platform_common.ToolchainInfo(features = %r)]

defaults = rule(implementation = _implementation)
"""

_BUILD = """
load(":rule.bzl", "defaults")

defaults(name = "defaults", visibility = ["//visibility:public"])
"""

def _implementation(ctx):
    rules = ctx.path(Label("@rules_cc//cc:defs.bzl")).dirname
    file = ctx.path("%s/private/toolchain/windows_cc_toolchain_config.bzl" % rules)
    text = ctx.read(file) if file.exists else ""
    ctx.file("rule.bzl", _RULE % {name: mark in text for name, mark in _MARKS.items() if text}, executable = False)
    ctx.file("BUILD", _BUILD, executable = False)

# As a local one, it is made again by each server, and whenever rules_cc changes.
rules_cc_defaults = repository_rule(implementation = _implementation, local = True)
