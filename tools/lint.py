"""Runs each linter over the files that it knows: all of the repository's, or those named on the command line."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from tools.pinned import tool
from tools.provision import run

Command = list[str]

LLVM = os.environ.get("VCWRAP_LLVM_VERSION", "19")
C = r"\.[ch]$"
WINDOWS_C = r"_windows\.c$|(^|/)windows/"
STARLARK = r"\.(bzl|bazel|BUILD)$|(^|/)(BUILD|WORKSPACE)$"
# Inputs of tests, and examples in other people's style, are not held to the product's.
NOT_PRODUCT_C = r"^examples/|^tests/inputs/projects/(options|tensorflow)/|^tests/inputs/build_systems/"


@dataclass(frozen=True)
class Linter:
    name: str
    pattern: str
    commands: Callable[[list[str]], list[Command]]


def once(*command: str) -> Callable[[list[str]], list[Command]]:
    return lambda files: [[*command, *files]]


def pinned(name: str, *options: str) -> Callable[[list[str]], list[Command]]:
    return lambda files: [[str(tool(name) / "bin" / name), *options, *files]]


def clang_tidy(files: list[str]) -> list[Command]:
    def flags(file: str) -> list[str]:
        target = ["--target=x86_64-w64-mingw32"] if re.search(WINDOWS_C, file) else []
        return ["-I.", "-std=c11", "-D_GNU_SOURCE", f"-isystem/usr/lib/llvm-{LLVM}/include", *target]

    return [
        [f"clang-tidy-{LLVM}", "--quiet", "--warnings-as-errors=*", file, "--", *flags(file)]
        for file in files
        if not re.search(NOT_PRODUCT_C, file)
    ]


LINTERS = (
    Linter("layers", r"^(support|wrappers|toolchains|commands)/.*\.[ch]$", once(sys.executable, "-m", "tools.layers")),
    Linter("clang-format", C, once(f"clang-format-{LLVM}", "--dry-run", "--Werror")),
    Linter("buildifier", STARLARK, pinned("buildifier", "-mode=check", "-lint=warn")),
    Linter("shellcheck", r"\.sh$|^dev$|^\.ci/run$", once("shellcheck", "--external-sources")),
    Linter("ruff check", r"\.py$", once("ruff", "check", "--quiet")),
    Linter("ruff format", r"\.py$", once("ruff", "format", "--quiet", "--diff")),
    Linter("mypy", r"^(tools|tests/rigs|tests/bench)/.*\.py$", once("mypy", "--strict")),
    Linter("actionlint", r"^(\.github/workflows|examples)/.*\.ya?ml$", pinned("actionlint")),
    Linter("clang-tidy", r"\.c$", clang_tidy),
)


def repository_files() -> list[str]:
    listing = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    return [name for name in listing.split("\0") if Path(name).is_file()]


def findings(command: Command) -> str:
    """What the command has against its files; empty if it passes."""
    if not shutil.which(command[0]):
        return f"dev: {command[0]} is missing; install it\n"
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    return (result.stdout or f"{command[0]} failed\n") if result.returncode else ""


def failed_linters(files: list[str]) -> Iterator[str]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for linter in LINTERS:
            if chosen := [file for file in files if re.search(linter.pattern, file)]:
                print(f"{linter.name}: {len(chosen)} to check", flush=True)
                if report := "".join(pool.map(findings, linter.commands(chosen))):
                    print(report, end="", flush=True)
                    yield linter.name


def main(paths: list[str]) -> None:
    """Each of `paths` is a file or a directory, from the repository's root."""
    files = repository_files()
    chosen = []
    for path in map(os.path.relpath, paths or ["."]):
        under = [file for file in files if Path(file).is_relative_to(path)]
        if not under:
            sys.exit(f"dev: the repository has no {path}")
        chosen += under
    if failed := list(failed_linters(sorted(set(chosen)))):
        sys.exit(f"dev: not clean under {', '.join(failed)}")


if __name__ == "__main__":
    main(sys.argv[1:])
