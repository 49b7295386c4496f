"""The C++ rules and providers, which Bazel has built in up to version 8."""

load(":version.bzl", "CHECKED")  # @unused

# buildifier: disable=native-cc-common
cc_common_module = cc_common

# buildifier: disable=native-cc-info
cc_info = CcInfo

# buildifier: disable=native-cc-toolchain-config-info
cc_toolchain_config_info = CcToolchainConfigInfo

def cc_binary(**attributes):
    native.cc_binary(**attributes)  # buildifier: disable=native-cc-binary

def cc_import(**attributes):
    native.cc_import(**attributes)  # buildifier: disable=native-cc-import

def cc_library(**attributes):
    native.cc_library(**attributes)  # buildifier: disable=native-cc-library

def cc_test(**attributes):
    native.cc_test(**attributes)  # buildifier: disable=native-cc-test

def cc_toolchain(**attributes):
    native.cc_toolchain(**attributes)  # buildifier: disable=native-cc-toolchain

def cc_toolchain_suite(**attributes):
    native.cc_toolchain_suite(**attributes)  # buildifier: disable=native-cc-toolchain-suite
