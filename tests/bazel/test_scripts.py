"""The real rules_shell, rules_python and rules_pkg, beside programs for Windows."""

import zipfile

import pytest

from rigs import Bazel
from rigs.modules import declare_toolchain, on_path
from rigs.projects import copy_project

WIDE = pytest.mark.wide
WINDOWS = "--platforms=@vcwrap//:windows_x86_64"
MORE = """
bazel_dep(name = "rules_pkg", version = "1.1.0")
bazel_dep(name = "rules_python", version = "1.7.0")
bazel_dep(name = "rules_shell", version = "0.6.1")
register_toolchains("@rules_python//python/runtime_env_toolchains:all")
"""


@pytest.fixture(scope="module", params=["9.0.0", pytest.param("8.7.0", marks=WIDE)])
def bazel(request, tmp_path_factory, vcwrap, real_rules):
    project = copy_project("tests/inputs/projects/running", tmp_path_factory.mktemp("scripts") / "project")
    declare_toolchain(project, 'backend = "mingw"', MORE)
    with Bazel(request.param, project, rules=real_rules, env=on_path(vcwrap)) as bazel:
        yield bazel


@pytest.mark.parametrize("platform", [(), (WINDOWS,), pytest.param((WINDOWS, "--run_under=@vcwrap//:run"), marks=WIDE)])
def test_script_tests_drive_a_windows_program(bazel, platform):
    bazel.test(*platform, "//scripts:shell", "//scripts:python")
    for name in ("shell", "python"):
        assert f"answer=42 data=from the runfiles argument={name}" in bazel.log_of(f"scripts/{name}")


def test_a_script_that_starts_an_exe_itself_is_told_of_the_rule(bazel):
    assert bazel.test(WINDOWS, "//scripts:direct", check=False).returncode == 3
    assert "wrap it in windows_program" in bazel.log_of("scripts/direct")


def test_a_scripts_launcher_is_still_a_windows_program(bazel, wine):
    bazel.build(WINDOWS, "//scripts:shell")
    assert "Cannot launch process" in wine.run(bazel.bin / "scripts/shell.exe", check=False).output.replace("\0", "")


def test_a_package_with_the_runtime_dlls_runs_by_itself(bazel, wine, tmp_path):
    bazel.build(WINDOWS, "//scripts:package")
    with zipfile.ZipFile(bazel.bin / "scripts/package.zip") as archive:
        archive.extractall(tmp_path)
    assert "answer=42" in wine.run(tmp_path / "report.exe", "x", check=False).stdout
