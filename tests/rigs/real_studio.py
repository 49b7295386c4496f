"""The real Visual Studio of this machine, and its tools without any wrapper. It is licensed, so nothing installs it."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self, Unpack

from rigs.process import Argument, Options, Result, with_defaults
from rigs.program import Vcwrap
from rigs.wine import Wine

VARIABLE = "VCWRAP_TEST_VS"


@dataclass(frozen=True)
class RealStudio:
    root: Path  # What --vs takes.
    toolset: str  # 14.44.35207
    kit: Path
    sdk: str

    @classmethod
    def find(cls, vcwrap: Vcwrap) -> Self | None:
        """The one that VCWRAP_TEST_VS names, or else the first with a compiler that `vcwrap list` finds."""
        named = os.environ.get(VARIABLE)
        found = vcwrap.json("list", "--json", *(["--vs", named] if named else []), env={"VCWRAP_SYSTEM_ROOT": None})
        for each in found["msvc"]:
            if each["has_compiler"] and found["sdk"]:
                sdk = found["sdk"][0]
                return cls(Path(each["path"]), each["toolset"], Path(sdk["path"]), sdk["version"])
        if named:
            raise FileNotFoundError(f"{VARIABLE} names {named}, which has no Visual C++ with a Windows SDK")
        return None

    @property
    def directory(self) -> Path:
        """The parent of the toolset's include folder."""
        return self.root / "VC/Tools/MSVC" / self.toolset

    @cached_property
    def program_folders(self) -> list[Path]:
        return [*self.directory.glob("bin/Host[xX]64/x64"), self.kit / "bin" / self.sdk / "x64"]

    @property
    def includes(self) -> list[Path]:
        return [self.directory / "include", *(self.kit / "Include" / self.sdk / n for n in ("ucrt", "shared", "um"))]

    @property
    def libraries(self) -> list[Path]:
        return [self.directory / "lib/x64", *(self.kit / "Lib" / self.sdk / n / "x64" for n in ("ucrt", "um"))]

    def program(self, name: str) -> Path:
        return next(path for folder in self.program_folders if (path := folder / f"{name}.exe").exists())

    def environment(self, wine: Wine) -> dict[str, str]:
        """What vcvarsall.bat would set."""
        lists = {"INCLUDE": self.includes, "LIB": self.libraries, "WINEPATH": self.program_folders}
        return {name: ";".join(map(wine.windows_path, folders)) for name, folders in lists.items()}

    def bare(self, wine: Wine, name: str, *arguments: Argument, **options: Unpack[Options]) -> Result:
        """Runs Microsoft's tool itself, under the kept server of `wine`."""
        __tracebackhide__ = True
        return wine.run(self.program(name), *arguments, **with_defaults(options, self.environment(wine)))
