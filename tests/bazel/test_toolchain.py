"""Real Bazels build tests/inputs/projects/features through the generated toolchain, with the mingw back end."""

from dataclasses import dataclass

import pytest

from rigs import Bazel, write_files
from rigs.projects import copy_project, exported_names, imported_dlls

WIDE = pytest.mark.wide
BY_PLATFORM_ALONE = (
    "--incompatible_enable_cc_toolchain_resolution",
    "--crosstool_top=@bazel_tools//tools/cpp:toolchain",
    "--cpu=k8",
)
EXPECTED = r"editable=41 assembler=78 alwayslink=1 dll=18 tool=linux quoted=a b\c system=.txt"


@dataclass
class Route:
    version: str
    bzlmod: bool = False
    flags: tuple = ()


ROUTES = [
    pytest.param(Route("0.19.1"), id="0.19.1-crosstool"),
    pytest.param(Route("0.26.1"), id="0.26.1-crosstool", marks=pytest.mark.quick),
    pytest.param(Route("6.6.0"), id="6.6-crosstool", marks=WIDE),
    pytest.param(Route("6.6.0", flags=BY_PLATFORM_ALONE), id="6.6-platforms", marks=WIDE),
    pytest.param(Route("7.7.1"), id="7.7-workspace"),
    pytest.param(Route("7.7.1", bzlmod=True), id="7.7-bzlmod", marks=WIDE),
    pytest.param(Route("8.7.0", bzlmod=True), id="8.7-bzlmod"),
]


@pytest.fixture(scope="module", params=ROUTES)
def bazel(request, tmp_path_factory, vcwrap, wine):
    route = request.param
    root = tmp_path_factory.mktemp("route")
    wrappers = root / ("wrap (e) #1" if route.version == "0.19.1" else "wrap (é) #1")
    vcwrap("init", wrappers, "--backend", "mingw", "--bazel", route.version)
    project = copy_project("tests/inputs/projects/features", root / "project", wrappers)
    with (project / ".bazelrc").open("a") as rc:
        rc.write(" ".join(["build --config=vcwrap", *route.flags]) + "\n")
    with Bazel(route.version, project, bzlmod=route.bzlmod) as bazel:
        yield bazel


def output_of(bazel, *flags):
    bazel.test("//:main", *flags)
    return (bazel.workspace / "bazel-testlogs/main/test.log").read_text()


def test_every_kind_of_target_builds_and_runs(bazel):
    assert f"{EXPECTED} caught" in output_of(bazel)
    assert exported_names(bazel.bin / "shared.dll") == {"shared_number", "_Z12shared_twicei"}
    assert "libstdc++-6.dll" not in imported_dlls(bazel.bin / "main.exe")


@pytest.mark.parametrize("version", ["7.7.1", pytest.param("8.7.0", marks=WIDE)])
def test_without_the_config_the_workspace_still_builds_for_the_host(vcwrap, start_bazel, tmp_path, version):
    vcwrap("init", tmp_path / "wrap", "--backend", "mingw", "--bazel", version)
    bazel = start_bazel(version, copy_project("examples/hello", tmp_path / "project", tmp_path / "wrap"), bzlmod=True)
    bazel.build("//:greeting")
    assert (bazel.bin / "libgreeting.a").exists()


def test_a_failing_test_fails(bazel):
    assert bazel.test("//:failing", check=False).returncode == 3


@pytest.mark.parametrize("flags", [(), pytest.param(("--spawn_strategy=standalone",), marks=WIDE)])
def test_editing_a_header_rebuilds(bazel, flags):
    header = bazel.workspace / "lib/numbers.h"
    original = header.read_text()
    try:
        header.write_text(original + "// Built once under this strategy.\n")
        bazel.build("//:numbers", *flags)
        before = (bazel.bin / "numbers.lib").read_bytes()
        header.write_text(original.replace("41", "42"))
        bazel.build("//:numbers", *flags)
        assert (bazel.bin / "numbers.lib").read_bytes() != before
    finally:
        header.write_text(original)


def test_an_undeclared_header_is_an_error(bazel):
    result = bazel.build("//:undeclared", "--spawn_strategy=standalone", check=False)
    assert result.returncode == 1
    assert "undeclared inclusion" in result.stderr
    assert "lib/numbers.h" in result.stderr


@WIDE
def test_debug_mode_with_the_dynamic_runtime_and_a_parameter_file(bazel):
    log = output_of(bazel, "-c", "dbg", "--features=dynamic_link_msvcrt", "--features=compiler_param_file")
    assert f"{EXPECTED} _DEBUG caught" in log
    assert "libstdc++-6.dll" in imported_dlls(bazel.bin / "main.exe")
    assert (bazel.bin / "main.pdb").read_bytes().startswith(b"Microsoft C/C++ MSF")


@WIDE
def test_optimised_mode_with_flags_of_other_compilers(bazel):
    log = output_of(bazel, "-c", "opt", "--copt=/arch:AVX2", "--copt=-nvcc_options=disable-warnings")
    assert f"{EXPECTED} NDEBUG AVX2 caught" in log


@pytest.mark.parametrize(("running", "written"), [("9.0.0", "7"), pytest.param("7.7.1", "9", marks=WIDE)])
def test_files_for_another_bazel_say_so_first(vcwrap, start_bazel, request, tmp_path, running, written):
    rules = request.getfixturevalue("real_rules") if running == "9.0.0" else None
    vcwrap("init", tmp_path / "wrap", "--backend", "mingw", "--bazel", written)
    project = copy_project("examples/hello", tmp_path / "project", tmp_path / "wrap")
    build = 'load("{}", "cc_library")\ncc_library(name = "answer")\n'.format
    write_files(project, {"BUILD": build("@rules_cc//cc:defs.bzl"), "ours/BUILD": build("@vcwrap//:precompiled.bzl")})
    bazel = start_bazel(running, project, bzlmod=True, rules=rules)
    for target in ("//:answer", "//ours:answer"):
        printed = bazel.build("--config=vcwrap", "--keep_going", target, check=False).stderr
        first = printed.split("ERROR")[1]
        assert f"these files are for Bazel {written}; run `vcwrap init {tmp_path}/wrap --bazel VERSION`" in first
        assert (printed.count("Traceback"), "cannot load" in printed) == (1, False), "another error races with it"
