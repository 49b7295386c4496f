"""Installs pinned programs and sources into the download cache, on first use.

A source says where something comes from. `install(name, source)` returns the directory that holds it:

    ZIG = Wheels("ziglang==0.14.1", platform="win_amd64")
    zig = install("zig", ZIG) / "ziglang/zig.exe"

Any number of processes may ask at once. The directories are shared, so callers never write in them.
"""

import asyncio
import fcntl
import hashlib
import os
import shutil
import ssl
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path
from platform import freedesktop_os_release
from typing import Literal, Protocol

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(
    os.environ.get("VCWRAP_CACHE") or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "vcwrap"
).absolute()
CPP_RUNTIME = ("libgcc=16.2.0", "libstdcxx=16.2.0")  # What conda-forge's programs link against.
DEBIAN = "http://deb.debian.org/debian"  # For a system whose apt knows no mirror of Debian.
KEYRING = "[signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]"


class ProvisionError(Exception):
    """Something could not be installed. The message names it and the cause."""


class Source(Protocol):
    """Its str() is the pin: a source that prints differently is installed afresh."""

    def unpack(self, directory: Path) -> None:
        """Fills the empty `directory`."""


def run(*command: str | Path, cwd: Path | None = None) -> str:
    """The standard output of a command that must succeed."""
    if not shutil.which(command[0]):
        raise ProvisionError(f"{command[0]} is missing; install it")
    result = subprocess.run(command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    if result.returncode:
        raise ProvisionError(f"{' '.join(map(str, command))} failed:\n{result.stdout}{result.stderr}")
    return result.stdout


def cached(name: str, key: str, fill: Callable[[Path], None]) -> Path:
    """The directory that `fill` makes, once for each `name` and `key`.

    It is filled in its final place, since conda packages and Wine prefixes record their own path. A marker written
    last tells a whole directory from an interrupted one.
    """
    directory = CACHE / "tools" / f"{name}-{hashlib.sha256(key.encode()).hexdigest()[:8]}"
    marker = directory.with_name(directory.name + ".done")
    directory.parent.mkdir(parents=True, exist_ok=True)
    with directory.with_name(directory.name + ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (marker.exists() and directory.exists()):
            marker.unlink(missing_ok=True)
            shutil.rmtree(directory, ignore_errors=True)
            directory.mkdir()
            fill(directory)
            marker.touch()
    return directory


def install(name: str, source: Source) -> Path:
    """The directory that holds `source`, which is downloaded if the cache lacks it."""

    def fill(directory: Path) -> None:
        print(f"installing {name} ({source})", file=sys.stderr, flush=True)
        start = time.monotonic()
        source.unpack(directory)
        print(f"installed {name} in {time.monotonic() - start:.0f} s", file=sys.stderr, flush=True)

    return cached(name, str(source), fill)


class Wheels:
    """PyPI wheels (`name==version`) for any platform, unpacked over each other without their dependencies."""

    def __init__(self, *requirements: str, platform: str = "") -> None:
        self.requirements = requirements
        self.platform = platform

    def __str__(self) -> str:
        return f"PyPI: {' '.join(self.requirements)} {self.platform}".strip()

    def unpack(self, directory: Path) -> None:
        options = ["--no-deps", "--only-binary=:all:", "--no-cache-dir"]
        if self.platform:
            options.append(f"--platform={self.platform}")
        with tempfile.TemporaryDirectory(dir=CACHE) as downloads:
            run(sys.executable, "-m", "pip", "download", *options, "--dest", downloads, *self.requirements)
            for wheel in Path(downloads).iterdir():
                with zipfile.ZipFile(wheel) as archive:
                    for member in archive.infolist():
                        path = Path(archive.extract(member, directory))
                        if (member.external_attr >> 16) & 0o100:
                            path.chmod(0o755)


class Conda:
    """Packages of conda-forge (`name=version` or `name=version=build`) in one prefix.

    Nothing is solved: exactly these are installed, so the result never drifts and holds only what is used.
    """

    def __init__(self, *packages: str, platform: Literal["linux-64", "win-64"] = "linux-64") -> None:
        self.packages = packages
        self.platform = platform

    def __str__(self) -> str:
        return f"conda-forge: {' '.join(self.packages)}"

    def unpack(self, directory: Path) -> None:
        asyncio.run(self._install(directory))

    async def _install(self, directory: Path) -> None:
        import rattler  # noqa: PLC0415 - slow to load, and seldom needed

        gateway = rattler.Gateway(cache_dir=CACHE / "conda/index")
        records = []
        for package in self.packages:
            name, version, *build = package.split("=")
            spec = " ".join([name, f"=={version}", *build])
            found = await gateway.query(["conda-forge"], [self.platform, "noarch"], [spec], recursive=False)
            matches = [record for subdirectory in found for record in subdirectory]
            if not matches:
                raise ProvisionError(f"conda-forge has no {package}")
            records.append(max(matches, key=lambda record: (record.version, record.build_number, record.file_name)))
        platform, cache = rattler.Platform(self.platform), CACHE / "conda/packages"
        await rattler.install(records, directory, cache_dir=cache, platform=platform, show_progress=False)


class Npm:
    """The files of one npm package (`name@version`), under `package/`."""

    NODE = Conda(
        "nodejs=20.20.2=h44b80ee_0", "icu=78.3", "libuv=1.52.1", "openssl=3.6.5", "libzlib=1.3.2", *CPP_RUNTIME
    )

    def __init__(self, package: str) -> None:
        self.package = package

    def __str__(self) -> str:
        return f"npm: {self.package}"

    def unpack(self, directory: Path) -> None:
        npm: list[str | Path] = ["npm"]
        if not shutil.which("npm"):  # Debian's npm would bring hundreds of packages.
            npm = [install("node", self.NODE) / "bin" / program for program in ("node", "npm")]
            npm.append(f"--cafile={ssl.get_default_verify_paths().cafile}")  # Node.js ignores the system's.
        with tempfile.TemporaryDirectory(dir=CACHE) as downloads:
            run(*npm, "pack", "--loglevel=error", "--cache", downloads, self.package, cwd=Path(downloads))
            run("tar", "--no-same-owner", "-xf", *Path(downloads).glob("*.tgz"), "-C", directory)


class DebianSource:
    """A source package of Debian 12 with Debian's patches applied. `version` is the upstream one.

    Any Debian's mirror has it. A system that knows no such mirror, as Ubuntu, gives the version that it has itself.
    """

    SUITE = "bookworm"

    def __init__(self, package: str, version: str) -> None:
        self.package = package
        self.version = version

    def __str__(self) -> str:
        return f"Debian source: {self.package} {self.version}"

    def unpack(self, directory: Path) -> None:
        index = cached("source-index", time.strftime("%F"), self._download_index)
        with tempfile.TemporaryDirectory(dir=CACHE) as downloads:
            _apt(index, "source", "--only-source", self.package, cwd=Path(downloads))
            (tree,) = Path(downloads).glob("*/")
            if tree.name != f"{self.package}-{self.version}":
                print(f"this system has {tree.name}, which stands in for {self.version}", file=sys.stderr)
            tree.replace(directory)

    def _download_index(self, index: Path) -> None:
        """Keeps a private sources list, so that neither root nor a change to the system's own is needed."""

        def sources(form: str, condition: str) -> set[str]:
            return set(run("apt-get", "indextargets", "--format", f"deb-src {form}", condition).splitlines())

        debian = sources(f"{KEYRING} $(REPO_URI) {self.SUITE} main", "Label: Debian")
        system = freedesktop_os_release()
        own = "Ubuntu" if "UBUNTU_CODENAME" in system else system["NAME"].split()[0]
        lines = debian or sources("$(REPO_URI) $(RELEASE) $(COMPONENT)", f"Origin: {own}")
        if not lines:
            raise ProvisionError("apt knows no mirror; run apt-get update")
        (index / "sources.list").write_text("".join(f"{line}\n" for line in sorted(lines)))
        (index / "lists/partial").mkdir(parents=True)
        _apt(index, "update", "--error-on=any", cwd=index)


def download_debian_packages(suite: str, packages: tuple[str, ...], directory: Path) -> list[Path]:
    """The files of these packages of any Debian release, without their dependencies. `directory` must be empty."""
    mirrors = run("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian").split()
    (directory / "lists/partial").mkdir(parents=True)
    (directory / "sources.list").write_text(f"deb {KEYRING} {(*mirrors, DEBIAN)[0]} {suite} main\n")
    for arguments in (("update", "--error-on=any"), ("download", *packages)):
        _apt(directory, "-oDir::State::status=/dev/null", "-oAcquire::Languages=none", *arguments, cwd=directory)
    return sorted(directory.glob("*.deb"))


def _apt(index: Path, *arguments: str, cwd: Path) -> None:
    settings = {
        "Etc::SourceList": index / "sources.list",
        "Etc::SourceParts": "-",
        "Etc::TrustedParts": "/usr/share/keyrings",
        "State::Lists": index / "lists",
        "Cache": index,
    }
    run("apt-get", *(f"-oDir::{name}={value}" for name, value in settings.items()), *arguments, cwd=cwd)
