"""A wrapper directory of the msvc back end on each host: Linux, and vcwrap.exe under Wine."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Unpack

from rigs.process import Argument, Options, Result, run
from rigs.program import Vcwrap
from rigs.wine import Wine


@dataclass(frozen=True)
class Host:
    wrap: Path
    wine: Wine | None = None
    folder: str = "bin"

    def __call__(self, tool: str, *arguments: Argument, **options: Unpack[Options]) -> Result:
        __tracebackhide__ = True
        if self.wine:
            return self.wine.run(self.wrap / self.folder / f"{tool}.exe", *arguments, **options)
        return run(self.wrap / self.folder / tool, *arguments, **options)

    def native(self, path: Argument) -> str:
        return self.wine.windows_path(Path(path)) if self.wine else str(path)


@cache
def windows_host(vcwrap_exe: Vcwrap, wine: Wine, studio: Path) -> Host:
    """It is shared, so change nothing in it."""
    wrap = wine.directory() / "wrap"
    vcwrap_exe("init", wrap, "--backend", "msvc", "--vs", studio, "--cuda", "none", "--bazel", "7.7.1")
    return Host(wrap, wine)
