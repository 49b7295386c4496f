"""Runs the tests of Wine in the settings that this machine is not: under Wine 8 and 10, with and without /run/user.

python -m tools.wines                     runs them
python -m tools.wines VERSION             installs that Wine, and prints the folder to put first on PATH
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tools.pinned import tool
from tools.provision import CACHE, ProvisionError, download_debian_packages, install, run

SUITES = {"8": "bookworm", "10": "trixie"}


class DebianWine:
    """The Wine of a Debian release, on that release's own C library, so that it runs on any other."""

    PACKAGES = ("libwine", "wine64", "wine", "libc6", "libunwind8", "libz-mingw-w64")

    def __init__(self, suite: str) -> None:
        self.suite = suite

    def __str__(self) -> str:
        return f"Debian {self.suite}: {' '.join(self.PACKAGES)}"

    def unpack(self, directory: Path) -> None:
        with tempfile.TemporaryDirectory(dir=CACHE) as downloads:
            for package in download_debian_packages(self.suite, self.PACKAGES, Path(downloads)):
                run("dpkg-deb", "--extract", package, directory)
        # Debian 12 has the C library outside /usr.
        libraries = directory / "usr/lib/x86_64-linux-gnu"
        if (directory / "lib/x86_64-linux-gnu").is_dir():
            shutil.copytree(directory / "lib/x86_64-linux-gnu", libraries, symlinks=True, dirs_exist_ok=True)
        # The package's own set-up marks MinGW's zlib as one of Wine's DLLs.
        zlib = bytearray((directory / "usr/x86_64-w64-mingw32/lib/zlib1.dll").read_bytes())
        zlib[64:96] = b"Wine builtin DLL".ljust(32, b"\0")
        (libraries / "wine/x86_64-windows/zlib1.dll").unlink(missing_ok=True)
        (libraries / "wine/x86_64-windows/zlib1.dll").write_bytes(zlib)
        (directory / "bin").mkdir()
        for name in ("wine", "wineserver"):
            program = directory / f"usr/lib/wine/{name}64"
            loader = ("--set-interpreter", f"{libraries}/ld-linux-x86-64.so.2")
            run(tool("patchelf") / "bin/patchelf", *loader, "--force-rpath", "--set-rpath", libraries, program)
            (directory / "bin" / name).symlink_to(program)
            # Wine starts its server and its children by these names, and Debian's scripts would take the system's.
            program.with_name(name).unlink(missing_ok=True)
            program.with_name(name).symlink_to(program)


def wine_folder(version: str) -> Path | None:
    """The folder that has `wine` of this major version; None if that is the system's own."""
    if run("wine", "--version").startswith(f"wine-{version}."):
        return None
    return install(f"wine-{version}", DebianWine(SUITES[version])) / "bin"


def test(version: str, has_runtime_directory: bool, markers: str) -> None:
    print(f"Wine {version}, {'with' if has_runtime_directory else 'without'} /run/user: {markers}", flush=True)
    folder = wine_folder(version)
    # Each place that is mounted over must exist, and what else /run holds stays visible.
    others = [word for path in Path("/run").glob("*") if path.name != "user" for word in ("--bind-try", path, path)]
    runtime = ["--dir", f"/run/user/{os.getuid()}"] if has_runtime_directory else []
    sandbox = ["bwrap", "--dev-bind", "/", "/", "--tmpfs", "/run", *map(str, others), *runtime]
    pytest = [sys.executable, "-m", "pytest", "--numprocesses=2", "--dist=loadfile", "-m", markers, "tests/wine"]
    path = f"{folder}:{os.environ['PATH']}" if folder else os.environ["PATH"]
    if status := subprocess.run([*sandbox, *pytest], env={**os.environ, "PATH": path}, check=False).returncode:
        sys.exit(status)


def main(versions: list[str]) -> None:
    """The system's own Wine has had all of the tests already, in one of the two settings."""
    if versions:
        print(wine_folder(versions[0]) or "")
        return
    has_own = Path(f"/run/user/{os.getuid()}").is_dir()
    for version in SUITES:
        if wine_folder(version):
            test(version, has_own, "not wide")
        test(version, not has_own, "quick")


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except ProvisionError as error:
        sys.exit(f"dev: {error}")
