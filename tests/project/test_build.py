"""The build as a packager uses it, and the rule that includes go one way."""

import json
import shutil
import sys

import pytest

from rigs import ROOT, run, write_files
from rigs.llvm import LLVM_VERSION

PACKAGER = {"WERROR": None, "WINDOWS_CC": "no-mingw-here", "NINJAFLAGS": None}


@pytest.fixture
def checkout(tmp_path):
    directory = tmp_path / "a $checkout's"
    for name in ("bazel", "commands", "support", "toolchains", "tools", "wrappers", "tests/unit", "tests/fuzz"):
        shutil.copytree(ROOT / name, directory / name)
    shutil.copy(ROOT / "build.ninja", directory)
    return directory


def commands(checkout, **variables) -> list[str]:
    return run("ninja", cwd=checkout, env={**PACKAGER, "NINJAFLAGS": "-n -v", **variables}).stdout.splitlines()


def test_the_packagers_compiler_and_flags_are_used_and_nothing_needs_mingw(checkout):
    lines = commands(checkout, CC="my-cc", CPPFLAGS="-DMINE", CFLAGS="-O1", LDFLAGS="-Wl,-z,now")
    compiles, links = ([line for line in lines if word in line] for word in (" -c ", " -o build/bin/"))
    assert len(compiles) > 100
    assert all("my-cc " in line and line.index("-O2") < line.index("-DMINE -O1") for line in compiles)
    assert ["my-cc " in line and "-Wl,-z,now" in line for line in links] == [True, True]
    assert not [line for line in lines if "-Werror" in line or "objects/windows" in line]
    assert all("-Werror" in line for line in commands(checkout, WERROR="1") if " -c " in line)


def test_a_new_source_is_found(checkout):
    assert "support/base/new.c" not in "".join(commands(checkout))
    write_files(checkout, {"support/base/new.c": ""})
    assert "support/base/new.c" in "".join(commands(checkout))


def test_an_llvm_without_libclang_is_named(checkout):
    program = write_files(checkout, {"llvm-config": "#!/bin/sh\necho /nowhere\n"}) / "llvm-config"
    result = run("ninja", cwd=checkout, env={"LLVM_CONFIG": program}, check=False)
    assert result.returncode != 0
    assert "libclang's headers were not found" in result.output


@pytest.mark.own_program
@pytest.mark.wide
def test_clang_builds_a_program_that_runs_and_a_compilation_database(checkout):
    run("ninja", cwd=checkout, env={**PACKAGER, "CC": f"clang-{LLVM_VERSION}", "CFLAGS": "-O0 -g0"})
    assert run(checkout / "build/bin/vcwrap", "--version").stdout.startswith("vcwrap ")
    assert not (checkout / "build/windows").exists()
    database = json.loads((checkout / "compile_commands.json").read_text())
    entry = next(entry for entry in database if entry["file"] == "wrappers/wrapper.c")
    assert entry["command"].startswith(f"clang-{LLVM_VERSION} ")


@pytest.mark.parametrize(
    ("file", "included", "allowed"),
    [
        ("wrappers/run/a.c", "wrappers/record/b.h", True),
        ("wrappers/record/a.c", "wrappers/run/b.h", False),
        ("wrappers/a.c", "toolchains/find/b.h", False),
        ("wrappers/backends/llvm/a.c", "wrappers/backends/native/b.h", False),
        ("toolchains/unlisted/a.c", "support/base/b.h", False),
    ],
)
def test_the_linter_refuses_an_include_that_goes_the_other_way(tmp_path, file, included, allowed):
    write_files(tmp_path, {file: f'#include "{included}"\n'})
    result = run(sys.executable, ROOT / "tools/layers.py", file, cwd=tmp_path, check=False)
    assert (result.returncode, included in result.stderr) == ((0, False) if allowed else (1, True))
