"""The C++ rules and providers, which come from rules_cc from Bazel 9 on."""

load("@rules_cc//cc:cc_binary.bzl", _cc_binary = "cc_binary")
load("@rules_cc//cc:cc_import.bzl", _cc_import = "cc_import")
load("@rules_cc//cc:cc_library.bzl", _cc_library = "cc_library")
load("@rules_cc//cc:cc_test.bzl", _cc_test = "cc_test")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("@rules_cc//cc/toolchains:cc_toolchain.bzl", _cc_toolchain = "cc_toolchain")
load("@rules_cc//cc/toolchains:cc_toolchain_config_info.bzl", "CcToolchainConfigInfo")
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
