"""A Wine that refuses what Windows refuses. Tests get it as the fixtures `strict_wine` and `strict_exe`.

No Visual C++ runtime is installed in it. For a program that strict_copy() made, and so for the wrappers that
`strict_exe` writes, these hold too:

    a path over 259 characters needs the prefix \\\\?\\, and a working directory cannot be that long at all
    a folder cannot be renamed while a file below it is open or running
    with env=SCANNER, each file that the program has written can for a moment be neither renamed nor deleted
    with env=NETWORK_DRIVE, a file that is marked for deletion cannot be written

Wine itself refuses to replace, delete or write a program that runs, and a file that held_open() holds.
"""

import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Unpack

from rigs.process import Argument, Options, Result, run, with_defaults
from rigs.wine import WINE, Wine
from tools.provision import cached

SCANNER = {"STRICT_SCANNER": "25"}  # milliseconds
NETWORK_DRIVE = {"STRICT_NETWORK_DRIVE": "1"}

_LIBRARY = b"strict32.dll"  # as long as the name that it replaces
_RUNTIMES = ("vcruntime1*", "msvcp1*", "msvcr1*", "concrt1*", "vcomp1*")
_FOREVER = 0xFFFFFFFF


def compile_windows(source: Path, output: Path, *options: Argument) -> None:
    run("x86_64-w64-mingw32-gcc", "-O1", "-s", "-Wall", "-Wextra", "-Wconversion", source, *options, "-o", output)


def windows_program(name: str) -> Path:
    """The program whose source is NAME_windows.c, beside this file."""
    source = Path(__file__).with_name(f"{name}_windows.c")
    folder = cached(name, source.read_text(), lambda folder: compile_windows(source, folder / "a.exe", "-municode"))
    return folder / "a.exe"


def _library(kernel: Path) -> Path:
    source = Path(__file__).with_suffix(".c")
    listing = run("x86_64-w64-mingw32-objdump", "-p", kernel).stdout.partition("[Ordinal/Name Pointer] Table")[2]
    names = re.findall(r"^\t\[ *\d+\] .*?(\w+)$", listing.partition("\n\n")[0], re.MULTILINE)
    own = re.findall(r"WINAPI strict_(\w+)", source.read_text())
    exports = "EXPORTS\n" + "".join(f'"{name}"="{"strict_" if name in own else "kernel32."}{name}"\n' for name in names)

    def build(folder: Path) -> None:
        (folder / "a.def").write_text(exports)
        compile_windows(source, folder / _LIBRARY.decode(), "-shared", folder / "a.def")

    return cached("strict-windows", source.read_text() + exports, build) / _LIBRARY.decode()


def strict_copy(program: Path, copy: Path) -> Path:
    """The copy runs only under a StrictWine."""
    contents, count = re.subn(rb"(?i)kernel32\.dll\0", _LIBRARY + b"\0", program.read_bytes())
    assert count
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy.write_bytes(contents)
    return copy


class StrictWine(Wine):
    def start(self) -> None:
        super().start()
        system = self.drive_c / "windows/system32"
        for file in [file for pattern in _RUNTIMES for file in system.glob(pattern)]:
            file.unlink()
        (system / _LIBRARY.decode()).symlink_to(_library(system / "kernel32.dll"))

    def directory(self, length: int = 0) -> Path:
        """Its name has capitals. With `length`, its Windows path has that many characters."""
        path = super().directory() / "My Files"
        while (missing := length - len(self.windows_path(path))) > 1:
            path /= "D" * (100 if missing > 200 else missing - 1)
        path.mkdir(parents=True)
        return path

    def run_as_bazel(self, program: Path, *arguments: Argument, **options: Unpack[Options]) -> Result:
        """Like run(), with each Path in lower case, as Bazel spells its output root; so too a strict copy's `cwd`."""
        __tracebackhide__ = True

        def lower(argument: Argument) -> str:
            return self.windows_path(argument).lower() if isinstance(argument, Path) else argument

        directory = {"STRICT_DIRECTORY": lower(options["cwd"])} if "cwd" in options else {}
        return self.run(lower(program), *map(lower, arguments), **with_defaults(options, directory))

    @contextmanager
    def held_open(self, *files: Path, seconds: float | None = None) -> Iterator[None]:
        """Another program has the files open and lets others only read them, to the end of the block at most."""
        milliseconds = _FOREVER if seconds is None else int(seconds * 1000)
        command = [*WINE, str(windows_program("hold_open")), str(milliseconds), *map(self.windows_path, files)]
        with subprocess.Popen(command, env=os.environ | self.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as it:
            assert it.stdout
            assert it.stdout.readline().strip() == b"held"
            yield
