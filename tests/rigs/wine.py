"""A private Wine prefix."""

import os
import shutil
import tempfile
from pathlib import Path
from typing import Self, Unpack

from rigs.process import Argument, Options, Result, run, with_defaults
from tools.provision import cached

# With a random heap, one start in some thousands fails silently: the heap lands on an address that Wine needs.
# Debian's Wine 10 aborts if TMPDIR is set and /run/user/UID is absent.
WINE = ("env", "--unset=TMPDIR", "setarch", "--addr-no-randomize", "wine")
SERVER = ("env", "--unset=TMPDIR", "wineserver")


def _environment(prefix: Path) -> dict[str, str]:
    return {
        "WINEPREFIX": str(prefix),
        "WINEDEBUG": "-all",
        # No offer to install Mono or Gecko, no menu entries, and no debugger that waits after a crash.
        "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
        # Wine reads file names and arguments in the locale's encoding.
        "LC_ALL": "C.UTF-8",
    }


def _stop_server(prefix: Path) -> None:
    for option in ("-k", "-w"):
        run(*SERVER, option, env=_environment(prefix), check=False)


def _create_template(prefix: Path) -> None:
    environment = {**_environment(prefix), "DISPLAY": None}
    run(*WINE, "wineboot", "--init", env=environment)
    run(*WINE, "winecfg", "-v", "win10", env=environment)
    _stop_server(prefix)
    # Debian's Wine notes its socket directory here, and copies must not share one.
    (prefix / "wineserver").unlink(missing_ok=True)


def _link_or_copy(source: str, destination: str) -> None:
    """Nearly all of a prefix is Wine's own programs, which nothing writes to."""
    if source.endswith((".dll", ".exe", ".drv", ".sys")):
        try:
            return os.link(source, destination)
        except OSError:
            pass
    shutil.copy2(source, destination)
    return None


class Wine:
    """Windows 10 in `prefix`, with a server that runs from start() to stop(), or for a `with` block."""

    def __init__(self, prefix: Path) -> None:
        self.prefix = prefix
        self.drive_c = prefix / "drive_c"
        self.env = _environment(prefix)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        """Replaces whatever is at `prefix`."""
        self.stop()
        shutil.rmtree(self.prefix, ignore_errors=True)
        template = cached("wine-prefix", run("wine", "--version", env=self.env).stdout, _create_template)
        shutil.copytree(template, self.prefix, symlinks=True, copy_function=_link_or_copy)
        run(*SERVER, "-p", env=self.env)
        # The first program starts Wine's services, which inherit its streams and environment: let it be ours.
        self.run("cmd", "/c", "exit", env={"DISPLAY": None})

    def stop(self) -> None:
        if self.prefix.exists():
            _stop_server(self.prefix)

    def run(self, program: Argument, *arguments: Argument, **options: Unpack[Options]) -> Result:
        """Runs a Windows program. Each Path, also in `env`, becomes a Windows path. WINEPATH adds to its PATH."""
        __tracebackhide__ = True
        options["env"] = {
            name: None if value is None else self._argument(value) for name, value in options.get("env", {}).items()
        }
        return run(*WINE, *map(self._argument, (program, *arguments)), **with_defaults(options, self.env))

    def run_batch(self, script: str, **options: Unpack[Options]) -> Result:
        """Runs the lines of `script` as a batch file, without echo."""
        __tracebackhide__ = True
        with tempfile.TemporaryDirectory(dir=self.drive_c) as directory:
            file = Path(directory, "script.bat")
            file.write_text(f"@echo off\n{script}\n", encoding="utf-8", newline="\r\n")
            return self.run("cmd", "/c", file, **options)

    def directory(self) -> Path:
        """A new, empty directory with a short path on drive C."""
        return Path(tempfile.mkdtemp(prefix="", dir=self.drive_c))

    def windows_path(self, path: Path) -> str:
        if not path.is_absolute():
            spelled = str(path)
        elif path.is_relative_to(self.drive_c):
            spelled = "C:/" + "/".join(path.relative_to(self.drive_c).parts)
        else:
            spelled = f"Z:{path}"
        return spelled.replace("/", "\\")

    def unix_path(self, path: str) -> Path:
        """The file that an absolute path on drive C or Z names."""
        drive, rest = path.replace("\\", "/").split(":/", 1)
        return {"C": self.drive_c, "Z": Path("/")}[drive.upper()] / rest

    def _argument(self, argument: Argument) -> str:
        return self.windows_path(argument) if isinstance(argument, Path) else argument
