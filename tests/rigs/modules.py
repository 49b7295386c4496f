"""Workspaces that use rules_vcwrap."""

import os
import shutil
from pathlib import Path

from rigs.process import Argument
from rigs.program import Vcwrap
from tools.provision import ROOT


def copy_bzlmod_example(destination: Path, override: str | None = None) -> Path:
    """A copy of examples/bzlmod. It takes rules_vcwrap from this checkout, or as the text of `override` says."""
    shutil.copytree(ROOT / "examples/bzlmod", destination, ignore=shutil.ignore_patterns("bazel-*"))
    module = destination / "MODULE.bazel"
    before, _, rest = module.read_text().partition("local_path_override(")
    override = override or f'local_path_override(module_name = "rules_vcwrap", path = "{ROOT}")'
    module.write_text(before + override + rest.partition(")")[2])
    return destination


def declare_toolchain(workspace: Path, attributes: str, more: str = "") -> Path:
    """Writes a MODULE.bazel with one toolchain, @vcwrap, that has no CUDA."""
    lines = [
        'bazel_dep(name = "platforms", version = "1.0.0")',
        'bazel_dep(name = "rules_cc", version = "0.2.22")',
        'bazel_dep(name = "rules_vcwrap")',
        f'local_path_override(module_name = "rules_vcwrap", path = "{ROOT}")',
        'vcwrap = use_extension("@rules_vcwrap//bazel:extensions.bzl", "vcwrap")',
        f'vcwrap.toolchain(cuda = "none", {attributes})',
        'use_repo(vcwrap, "vcwrap")',
        'register_toolchains("@vcwrap//:all")',
    ]
    (workspace / "MODULE.bazel").write_text("\n".join([*lines, more]))
    return workspace


def on_path(vcwrap: Vcwrap) -> dict[str, Argument]:
    """The environment of a user who has installed the program."""
    return {"PATH": f"{vcwrap.path.parent}:{os.environ['PATH']}"}
