"""The C++ rules and providers, which come from rules_cc from Bazel 9 on."""

# Every release has this file. A file that an old rules_cc lacks could be reported before version.bzl fails.
load(
    "@rules_cc//cc:defs.bzl",
    "CcInfo",
    "CcToolchainConfigInfo",
    "cc_common",
    _cc_binary = "cc_binary",
    _cc_import = "cc_import",
    _cc_library = "cc_library",
    _cc_test = "cc_test",
    _cc_toolchain = "cc_toolchain",
)
load(":version.bzl", "CHECKED")  # @unused

cc_binary = _cc_binary
cc_common_module = cc_common
cc_import = _cc_import
cc_info = CcInfo
cc_library = _cc_library
cc_test = _cc_test
cc_toolchain = _cc_toolchain
cc_toolchain_config_info = CcToolchainConfigInfo

def cc_toolchain_suite(name, toolchains):
    """Nothing selects a toolchain by --crosstool_top any more; the label stays."""
    native.alias(name = name, actual = toolchains.values()[0])
