"""CMake, Meson and Cargo, each with the file that `init` wrote for it. None of them may download anything."""

import json
import os
import shutil
import sys
from pathlib import Path
from typing import Any, Unpack

from rigs.process import Argument, Options, Result, run, with_defaults
from tools.pinned import tool
from tools.provision import ROOT, cached

SAMPLES = ROOT / "tests/inputs/build_systems"


def copy_sample(name: str, destination: Path) -> Path:
    return Path(shutil.copytree(SAMPLES / name, destination))


class Build:
    """A configured build directory."""

    directory: Path

    def answers(self) -> Any:
        """What a sample's probes found."""
        return json.loads((self.directory / "answers.json").read_text())


class CMake(Build):
    def __init__(self, version: str, wrap: Path, source: Path, directory: Path, *options: str) -> None:
        self.programs = tool(f"cmake-{version}") / "cmake/data/bin"
        self.directory = directory
        generator = [] if any(option.startswith("-G") for option in options) else ["-GNinja"]
        arguments = [*generator, "-DFETCHCONTENT_FULLY_DISCONNECTED=ON", *options]
        run(self.programs / "cmake", "-S", source, "-B", directory, "--toolchain", wrap / "vcwrap.cmake", *arguments)

    def build(self, *arguments: str, **options: Unpack[Options]) -> Result:
        return run(self.programs / "cmake", "--build", self.directory, "-j2", *arguments, **options)

    def test(self, *arguments: str) -> str:
        return run(self.programs / "ctest", "--test-dir", self.directory, "-V", "--no-tests=error", *arguments).stdout


class Meson(Build):
    def __init__(self, wrap: Path, source: Path, directory: Path, *options: str) -> None:
        self.directory = directory
        cross_file = wrap / "vcwrap-meson.ini"
        self._run("setup", directory, source, "--cross-file", cross_file, "--wrap-mode=nodownload", *options)

    def test(self) -> str:
        """Builds first."""
        self._run("compile", "-C", self.directory, "-j2")
        return self._run("test", "-C", self.directory, "--verbose", "--timeout-multiplier=10").stdout

    @staticmethod
    def _run(*arguments: Argument) -> Result:
        return run(sys.executable, "-m", "mesonbuild.mesonmain", *arguments, env={"PYTHONPATH": tool("meson")})


def cargo(wrap: Path, crate: Path, *arguments: str, **options: Unpack[Options]) -> Result:
    """Runs in a copy of the sample crate, whose dependencies are downloaded once."""
    programs = tool("rust") / "bin"
    environment = {"PATH": f"{programs}:{os.environ['PATH']}", "CARGO_HOME": str(crate / "home")}

    def vendor(directory: Path) -> None:
        run(programs / "cargo", "vendor", directory, cwd=crate, env={"PATH": environment["PATH"]})

    crates = cached("crates", (SAMPLES / "crate/Cargo.toml").read_text(), vendor)
    settings = [
        wrap / "vcwrap-cargo.toml",
        'source.crates-io.replace-with="local"',
        f"source.local.directory={json.dumps(str(crates))}",
    ]
    configuration = [f"--config={setting}" for setting in settings]
    return run(
        programs / "cargo", "--offline", *configuration, *arguments, **with_defaults(options, environment, crate)
    )
