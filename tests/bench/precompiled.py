"""Abseil's smaller tests with and without a precompiled GoogleTest: Bazel's own commands, replayed without it."""

import json
import tempfile
from functools import partial
from pathlib import Path

from bench.meter import adopt_daemons, cost
from bench.timing import VCWRAP, CannotRunError, Figure
from rigs import Bazel, RealStudio, Vcwrap, run, write_files
from rigs.abseil import VERSION, abseil_workspace

PACKAGES = ("algorithm", "base", "cleanup", "functional", "strings", "time", "types", "utility")
MOST_LINES = 320
HEADER = '#pragma once\n#include "gmock/gmock.h"\n#include "gtest/gtest.h"\n'
BUILD = """
load("@vcwrap//:precompiled.bzl", "cc_library", "precompiled_header")
DEPS = ["@com_google_googletest//:gtest"]
precompiled_header(name = "header", header = "header.h", deps = DEPS)
cc_library(name = "with", srcs = glob(["*.cc"]), pch = ":header")
cc_library(name = "without", srcs = glob(["*.cc"]), deps = DEPS)
"""


def _tests(workspace: Path) -> dict[str, str]:
    files = [file for package in PACKAGES for file in workspace.glob(f"absl/{package}/*_test.cc")]
    texts = {file.name: file.read_text() for file in files}
    return {name: text for name, text in texts.items() if text.count("\n") <= MOST_LINES}


def _seconds(bazel: Bazel, query: str) -> float:
    actions = json.loads(bazel("aquery", "--config=vcwrap", "--output=jsonproto", query).stdout)["actions"]
    (root,) = bazel.output_base.glob("execroot/[a-z_]*")
    seconds = 0.0
    for action in actions:
        arguments = action["arguments"]
        (root / arguments[arguments.index("-MF") + 1]).parent.mkdir(parents=True, exist_ok=True)
        env = {each["key"]: each["value"] for each in action["environmentVariables"]} | {"PWD": "/proc/self/cwd"}
        seconds += cost(partial(_compile, arguments, root, env)).cpu
    return seconds


def _compile(arguments: list[str], root: Path, env: dict[str, str]) -> None:
    if "without its precompiled header" in (output := run(*arguments, cwd=root, env=env).output):
        raise RuntimeError(output)


def _figures(backend: str, studio: RealStudio, root: Path) -> list[Figure]:
    run(VCWRAP, "init", root / "wrap", "--backend", backend, "--vs", studio.root, "--cuda", "none", "--bazel", VERSION)
    workspace = abseil_workspace(root)
    tests = _tests(workspace)
    write_files(workspace / "bench", {"BUILD": BUILD, "header.h": HEADER, **tests})
    with Bazel(VERSION, workspace) as bazel:
        bazel.build("--config=vcwrap", "//bench:header")
        run("chmod", "-R", "u+w", bazel.bin)
        header = _seconds(bazel, "mnemonic(PrecompileHeader, //bench:header)")
        with_it, without = (_seconds(bazel, f"mnemonic(CppCompile, //bench:{name})") for name in ("with", "without"))
    label = f"Precompiled header, {backend}, {len(tests)} tests"
    return [
        (f"{label}: CPU time, with making it, over none", (header + with_it) / without, "<= 0.5"),
        (f"{label}: CPU seconds without it", without, ""),
        (f"{label}: CPU seconds to make it", header, ""),
    ]


def measure() -> list[Figure]:
    studio = RealStudio.find(Vcwrap(VCWRAP))
    if not studio:
        raise CannotRunError("needs a real Visual Studio; set VCWRAP_TEST_VS to one")
    adopt_daemons()
    figures = []
    for backend in ("msvc", "clang-cl"):
        with tempfile.TemporaryDirectory() as name:
            figures += _figures(backend, studio, Path(name))
    return figures
