"""Checks that includes go one way: a file includes only from its own folder and from those listed before it."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# The folders of one line may include each other.
LAYERS = """
support/base support/os
support/formats
wrappers/record
wrappers/options
wrappers/run wrappers/wine wrappers/wine/windows
wrappers/backends
wrappers/backends/msvc
wrappers/backends/*
wrappers/backends/cuda
wrappers
toolchains/find
toolchains/find/*
toolchains/inspect
toolchains/fetch
toolchains/choose
toolchains/write
commands
commands/*
commands/bundle
commands/tensorflow
"""
_RANKS = {folder: rank for rank, line in enumerate(LAYERS.splitlines()) for folder in line.split()}


def _may_include(folder: Path, included: Path) -> bool:
    """The folders that one * stands for know nothing of each other."""
    own, other = _rank(folder), _rank(included)
    if own is None or other is None:
        return False
    return folder == included or other < own or (other == own and str(folder) in _RANKS)


def _rank(folder: Path) -> int | None:
    return _RANKS.get(str(folder), _RANKS.get(str(folder.parent / "*")))


def findings(file: Path) -> Iterator[str]:
    for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
        include = re.match(r'\s*#\s*include\s*"(.*)"', line)
        if include and not _may_include(file.parent, Path(include[1]).parent):
            yield f"{file}:{number}: {file.parent} may not include {include[1]}; see LAYERS in tools/layers.py"


if __name__ == "__main__":
    sys.exit("\n".join(finding for name in sys.argv[1:] for finding in findings(Path(name))) or None)
