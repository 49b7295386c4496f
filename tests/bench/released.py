"""The programs of an earlier release, built from this repository's history."""

import shutil
from pathlib import Path

from rigs.process import run
from tools.provision import ROOT, cached

FIRST_RELEASE = "4d9488f"


def released(commit: str = FIRST_RELEASE) -> Path:
    """A checkout of `commit` with build/bin/vcwrap, build/bin/vcwrap-inspect, and the Bazel module."""

    def build(directory: Path) -> None:
        if run("git", "cat-file", "-e", commit, cwd=ROOT, check=False).returncode:
            raise FileNotFoundError(f"this clone lacks the commit {commit}; run `git fetch --unshallow`")
        run("git", "archive", "--output", directory / "source.tar", commit, cwd=ROOT)
        run("tar", "-xf", "source.tar", cwd=directory)
        run("ninja", "linux", cwd=directory)
        shutil.rmtree(directory / "build/objects")

    return cached("vcwrap-release", commit, build)
