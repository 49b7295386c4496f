"""Copies of the workspaces in tests/inputs/projects and examples, set up as `vcwrap init` tells a user to."""

import shutil
from pathlib import Path

from rigs.process import run
from tools.provision import ROOT


def copy_project(source: str, destination: Path, *wrappers: Path, name: str = "vcwrap") -> Path:
    """`source` is relative to the repository's root. The copy imports the bazelrc of each wrapper directory."""
    shutil.copytree(ROOT / source, destination)
    (destination / ".bazelrc").write_text("".join(f'import "{each}/vcwrap.bazelrc"\n' for each in wrappers))
    (destination / "MODULE.bazel").write_text(f'bazel_dep(name = "rules_cc")\nbazel_dep(name = "{name}")\n')
    return destination


def imported_dlls(program: Path) -> set[str]:
    lines = run("llvm-objdump-19", "-p", program).stdout.splitlines()
    return {line.partition("DLL Name:")[2].strip().lower() for line in lines if "DLL Name:" in line}


def exported_names(library: Path) -> set[str]:
    lines = run("llvm-readobj-19", "--coff-exports", library).stdout.splitlines()
    return {line.partition("Name:")[2].strip() for line in lines if line.strip().startswith("Name:")}
