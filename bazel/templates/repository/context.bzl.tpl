"""What this repository was made for. Written by vcwrap, which overwrites changes."""

BAZEL = {{bazel_numbers}}

# The platforms that run the wrappers and what they build.
HOST = {{host}}
PLATFORM = {{own_platform}}

# None in a directory of `vcwrap init`. rules_vcwrap puts here what selection.bzl needs to choose among its toolchains.
MODULE = {{module}}
