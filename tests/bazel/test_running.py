"""With only the declaration and --platforms, Bazel runs what it built for Windows, as tests and as tools."""

import re

import pytest

from rigs import Bazel, remote_executor
from rigs.modules import declare_toolchain, on_path
from rigs.projects import copy_project
from rigs.servers import without_compilers

WIDE = pytest.mark.wide
WINDOWS = "--platforms=@vcwrap//:windows_x86_64"
PROJECT = "tests/inputs/projects/running"
REMOTE_TESTS = ("--strategy=TestRunner=remote", "--spawn_strategy=sandboxed", "--noremote_local_fallback")


MINGW = 'backend = "mingw"'
STAND_INS = [("8.7.0", False), pytest.param(("7.7.1", False), marks=WIDE)]
REAL = [("9.0.0", True), pytest.param(("8.7.0", True), marks=WIDE)]


@pytest.fixture(scope="module", params=STAND_INS + REAL, ids=lambda each: each[0] + "-real" * each[1])
def bazel(request, tmp_path_factory, vcwrap):
    version, is_real = request.param
    rules = request.getfixturevalue("real_rules") if is_real else None
    workspace = declare_toolchain(copy_project(PROJECT, tmp_path_factory.mktemp("running") / "project"), MINGW)
    with Bazel(version, workspace, bzlmod=True, rules=rules, shares_tmp=False, env=on_path(vcwrap)) as bazel:
        yield bazel


def test_tests_run_in_the_sandbox_with_their_dlls_data_arguments_and_variables(bazel):
    result = bazel.test(WINDOWS, "--spawn_strategy=linux-sandbox", "//:passing", "//:failing", check=False)
    assert result.returncode == 3
    assert re.search(r"//:passing +PASSED", result.stdout)
    assert re.search(r"FAIL: //:failing( \(Exit 7\))? \(see", result.stderr)
    assert "answer=42 data=from the runfiles argument=it's $here variable=set" in bazel.log_of("passing")


def test_the_flags_of_the_last_release_still_work(bazel):
    flags = ("--run_under=@vcwrap//:run", "--strategy=TestRunner=local", "--test_env=WINEPREFIX")
    bazel.test(WINDOWS, *flags, "//:passing")
    assert "answer=42" in bazel.log_of("passing")


@WIDE
def test_wine_itself_as_the_runner_still_gives_the_status(bazel, wine):
    flags = ("--run_under=wine", "--strategy=TestRunner=local", f"--test_env=WINEPREFIX={wine.prefix}")
    assert bazel.test(WINDOWS, *flags, "//:failing", check=False).returncode == 3
    bazel.test(WINDOWS, *flags, "--test_env=AGAIN=1", "//:succeeding")


def test_a_runner_of_ones_own_gets_the_program_itself(bazel):
    bazel.test(WINDOWS, "--features=-test_runner", "--run_under=head -q -c 2", "//:failing", check=False)
    assert "\nMZ" in bazel.log_of("failing")


def test_a_select_on_the_cpu_takes_the_windows_branch_or_the_build_is_told(bazel):
    result = bazel.build(WINDOWS, "//:by_cpu", "//:answer")
    if bazel.version.startswith("7"):
        assert "add --cpu=x64_windows beside --platforms" in result.stderr
        result = bazel.build(WINDOWS, "--cpu=x64_windows", "//:by_cpu", "//:answer")
    assert "vcwrap: " not in result.stderr
    assert (bazel.bin / "by_cpu.txt").read_text() == "windows\n"
    assert bazel.bin.parent.name.startswith("x64_windows-")


def test_a_platform_of_ones_own_is_told_to_set_the_cpu(bazel):
    assert "add --cpu=x64_windows" in bazel.build("--nobuild", "--platforms=//:own", "//:failing").stderr


@pytest.mark.parametrize("platform", [(), pytest.param((WINDOWS,), marks=WIDE)])
def test_a_genrule_drives_a_windows_program(bazel, platform):
    bazel.build(*platform, "//:generated")
    assert "answer=42 data=from the runfiles argument=a b" in (bazel.bin / "generated.txt").read_text()


@WIDE
def test_bazel_run_starts_a_windows_program(bazel):
    assert "answer=42 data=from the runfiles argument=x" in bazel("run", "//:tool", "--", "x").stdout


def test_the_runtime_dlls_are_a_target(bazel):
    files = bazel("cquery", "--output=files", WINDOWS, "@vcwrap//:runtime_dlls").stdout.split()
    names = {file.rpartition("/")[2] for file in files}
    assert names == {
        "libgcc_s_seh-1.dll",
        "libstdc++-6.dll",
        "libwinpthread-1.dll",
    }
    assert all((bazel.output_base / file).read_bytes().startswith(b"MZ") for file in files)


def test_a_worker_with_only_wine_runs_a_test(bazel, tmp_path):
    with remote_executor(tmp_path / "server", without_compilers(tmp_path / "empty")) as url:
        result = bazel.test(WINDOWS, f"--remote_executor={url}", *REMOTE_TESTS, "--test_env=AGAIN=1", "//:passing")
    assert result.processes["remote"]
    assert "answer=42 data=from the runfiles" in bazel.log_of("passing")


def test_verify_and_doctor_take_the_repository_through_bazel_run(bazel, vcwrap):
    assert "match vcwrap.lock" in bazel("run", "@vcwrap//:vcwrap", "--", "verify").stdout
    assert "is a current mingw toolchain" in bazel("run", "@vcwrap//:vcwrap", "--", "doctor", check=False).stdout
    bazel("run", "@vcwrap//:vcwrap", "--", "zip", "c", "here.zip", "data.txt")
    assert (bazel.workspace / "here.zip").exists()

    (repository,) = (bazel.output_base / "external").glob("rules_vcwrap*vcwrap[+~]vcwrap")
    rules = repository / "resources.bzl"
    original = rules.read_text()
    try:
        rules.write_text(original + "# An edit.\n")
        assert "`bazel fetch --force --configure`" in vcwrap("verify", repository, check=False).stderr
    finally:
        rules.write_text(original)


def test_the_defaults_are_those_of_the_workspaces_rules_cc(bazel):
    command = bazel("aquery", WINDOWS, 'mnemonic("CppCompile", //:answer)').stdout.split()
    assert ("/std:c17" in command) == bool(bazel.rules)
    assert ("/DCOMPILER_MSVC" in command) != bool(bazel.rules)
    assert "/Z7" in command


@pytest.mark.parametrize("mode", ["dbg", pytest.param("opt", marks=WIDE)])
def test_microsofts_runtime_reaches_a_worker_and_ships_without_debug_dlls(bazel, real_studio, tmp_path, mode):
    original = (bazel.workspace / "MODULE.bazel").read_text()
    msvc = f'backend = "msvc", vs = "{real_studio.root}"'
    try:
        (bazel.workspace / "MODULE.bazel").write_text(original.replace(MINGW, msvc))
        bazel.test(WINDOWS, "-c", mode, "//:passing")
        with remote_executor(tmp_path / "server", without_compilers(tmp_path / "empty")) as url:
            remotely = (f"--remote_executor={url}", *REMOTE_TESTS, "--test_env=AGAIN=1")
            assert bazel.test(WINDOWS, "-c", mode, *remotely, "//:passing").processes["remote"]
        names = bazel("cquery", "--output=files", WINDOWS, "@vcwrap//:runtime_dlls").stdout
        assert "/msvcp140.dll" in names
        assert "d.dll" not in names
    finally:
        (bazel.workspace / "MODULE.bazel").write_text(original)
