"""Fails if these files are for another Bazel. Written by `vcwrap init`.

Bazel evaluates a file's loads in any order, so compat.bzl loads this, and all that could fail first loads compat.bzl.
"""

load(":context.bzl", "BAZEL")

def _check():
    # A .bzl file cannot ask for Bazel's version, but these two tell apart the releases that need different files.
    running = 9 if not hasattr(cc_common, "create_cc_toolchain_config_info") else 8 if hasattr(config, "none") else 7
    if (running == 9) != (BAZEL >= (9,)) or (running == 7 and BAZEL >= (8,)):
        fail("vcwrap: these files are for Bazel {{bazel}}; run `%s --bazel VERSION` with the version in use" % {{init}})

CHECKED = _check()
