"""Bazel builds tests/inputs/projects/features on Microsoft's own headers and libraries, with cl and with clang-cl."""

import re

import pytest

from rigs import Bazel
from rigs.projects import copy_project, exported_names, imported_dlls

WIDE = pytest.mark.wide
EXPECTED = r"editable=41 assembler=78 alwayslink=1 dll=18 tool=linux quoted=a b\c system=.txt"
MODES = {"fastbuild": "", "dbg": " _DEBUG", "opt": " NDEBUG"}


@pytest.fixture(scope="module", params=["msvc", "clang-cl"])
def wrappers(request, real_wrappers):
    return real_wrappers(request.param)


def start(wrappers, workspace) -> Bazel:
    copy_project("tests/inputs/projects/features", workspace, wrappers)
    with (workspace / ".bazelrc").open("a") as rc:
        rc.write("build --config=vcwrap --features=treat_warnings_as_errors\n")
    return Bazel("7.7.1", workspace)


@pytest.fixture(scope="module")
def bazel(wrappers, tmp_path_factory):
    with start(wrappers, tmp_path_factory.mktemp("real") / "project") as bazel:
        yield bazel


@pytest.mark.parametrize(
    ("mode", "runtime"),
    [
        ("fastbuild", "/MD"),
        ("dbg", "/MD"),
        ("opt", "/MT"),
        pytest.param("fastbuild", "/MT", marks=WIDE),
        pytest.param("dbg", "/MT", marks=WIDE),
        pytest.param("opt", "/MD", marks=WIDE),
    ],
)
def test_every_kind_of_target_builds_without_a_warning_and_runs(bazel, mode, runtime):
    result = bazel.test("//:main", "-c", mode, *(["--features=static_link_msvcrt"] if runtime == "/MT" else []))
    assert not re.search(r"\bwarning\b", result.output)  # Bazel's own are in capitals.
    assert f"{EXPECTED}{MODES[mode]} caught" in (bazel.workspace / "bazel-testlogs/main/test.log").read_text()
    assert exported_names(bazel.bin / "shared.dll") == {"?shared_number@@3HA", "?shared_twice@@YAHH@Z"}
    runtimes = {name for name in imported_dlls(bazel.bin / "main.exe") if name.startswith("msvcp")}
    assert runtimes == (set() if runtime == "/MT" else {"msvcp140d.dll" if mode == "dbg" else "msvcp140.dll"})


def test_a_failing_test_fails(bazel):
    assert bazel.test("//:failing", check=False).returncode == 3


def test_an_undeclared_header_is_an_error(bazel):
    result = bazel.build("//:undeclared", "--spawn_strategy=standalone", check=False)
    assert "undeclared inclusion" in result.stderr
    assert "lib/numbers.h" in result.stderr


def outputs(bazel) -> dict[str, bytes]:
    files = [file for file in bazel.bin.rglob("*") if file.suffix in (".obj", ".lib", ".dll", ".exe")]
    files = [file for file in files if file.is_file() and ".runfiles" not in str(file)]
    return {str(file.relative_to(bazel.bin)): file.read_bytes() for file in files}


@WIDE
def test_another_depth_gives_the_same_bytes(bazel, wrappers, tmp_path, monkeypatch):
    bazel("clean")
    bazel.build("//:main")
    deep = tmp_path / ("deep" * 20) / ("er" * 30)
    deep.mkdir(parents=True)
    monkeypatch.setattr("tempfile.tempdir", str(deep))  # Where the rig puts Bazel's output base.
    with start(wrappers, deep / "project") as other:
        other.build("//:main")
        assert {"main.exe", "shared.dll", "numbers.lib", "_objs/numbers/seven.obj"} <= outputs(other).keys()
        assert [name for name, contents in outputs(other).items() if outputs(bazel)[name] != contents] == []
