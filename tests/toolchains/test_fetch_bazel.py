"""From an empty machine to a passing test, with the real compilers packed as their vendors pack them."""

import json
import shlex
import shutil

import pytest

from rigs import ROOT, Bazel, remote_executor, run, tool, vendors, write_files
from rigs.mirror import serve
from rigs.modules import on_path
from rigs.servers import without_compilers
from rigs.toolkits import windows_toolkit

WIDE = pytest.mark.wide
ACCEPT = "--accept-license=microsoft,nvidia"
REMOTE_ONLY = ("--spawn_strategy=remote", "--noremote_local_fallback", "--remote_download_all")
PROJECT = {
    "BUILD": """
        load("@vcwrap//:cuda.bzl", "cuda_library")

        cc_library(name = "answer", srcs = ["answer.cc"], hdrs = ["answer.h"])
        cc_test(name = "answer_test", srcs = ["answer_test.cc"], deps = [":answer"], linkstatic = True)
        cuda_library(name = "kernel", srcs = ["kernel.cu"], copts = ["--cuda-gpu-arch=sm_80"], linkstatic = True)
        cc_binary(name = "program", srcs = ["program.cc"], deps = [":kernel"])
        genrule(name = "plain", outs = ["plain.txt"], cmd = "touch $@")
    """,
    "answer.h": "#include <string>\nstd::string answer();\n",
    "answer.cc": '#include "answer.h"\nstd::string answer() { return std::to_string(42); }\n',
    "answer_test.cc": '#include <WinError.h>\n#include "answer.h"\nint main() { return answer() != "42"; }\n',
    "kernel.cu": "__global__ void kernel() {}\nvoid launch() { kernel<<<1, 1>>>(); }\n",
    "program.cc": "void launch();\nint main() { launch(); }\n",
}
MODULE = """
    bazel_dep(name = "rules_vcwrap")
    local_path_override(module_name = "rules_vcwrap", path = "{root}")
    vcwrap = use_extension("@rules_vcwrap//bazel:extensions.bzl", "vcwrap")
    vcwrap.toolchain(name = "vcwrap", fetch = "//:fetch.lock", {attributes})
    use_repo(vcwrap, "vcwrap")
    register_toolchains("@vcwrap//:all")
"""
# Bazel downloads its own, which only filters and joins such files.
MERGER = {
    "BUILD": 'filegroup(name = "merger", srcs = ["merge.sh"], visibility = ["//visibility:public"])\n',
    "merge.sh": '#!/bin/sh\ncat "$COVERAGE_DIR"/*.dat > "$COVERAGE_OUTPUT_FILE"\n',
}
WINDOWS = "--platforms=@vcwrap//:windows_x86_64"
FATBIN_MAGIC = b"\x50\xed\x55\xba"


@pytest.fixture(scope="module")
def mirror(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("mirror")) as mirror:
        yield mirror
    shutil.rmtree(mirror.root)


@pytest.fixture(scope="module")
def microsoft(mirror, real_studio):
    vendors.real_visual_studio(mirror, real_studio)


@pytest.fixture(scope="module")
def windows_cuda(mirror):
    vendors.real_windows_cuda(mirror, windows_toolkit())


@pytest.fixture
def fetch(vcwrap, mirror, tmp_path):
    """Returns the `init` line. The cache is gone afterwards."""

    def call(*options):
        words = [f"--mirror=https://={mirror.url}/", "--cache", tmp_path / "cache", ACCEPT, *options]
        output = vcwrap("fetch", tmp_path / "tools", *words, env=mirror.guard).stdout
        shutil.rmtree(tmp_path / "cache")
        return shlex.split(output.splitlines()[-1])

    return call


def declare(project, attributes):
    write_files(project, {"MODULE.bazel": MODULE.format(root=ROOT, attributes=attributes)})


@pytest.fixture
def start_module(vcwrap, mirror, start_bazel, tmp_path):
    """A project that has the lock of the last fetch, and nothing else of it."""

    def start(version, attributes, name="project"):
        project = write_files(tmp_path / name, PROJECT)
        shutil.copy(tmp_path / "tools/fetch.lock", project)
        for folder in ("VC", "Windows Kits", "cuda", "llvm"):
            shutil.rmtree(tmp_path / "tools" / folder, ignore_errors=True)
        declare(project, attributes)
        options = [*mirror.bazel_options(tmp_path), f"--repository_cache={tmp_path / 'repositories'}"]
        write_files(project, {".bazelrc": f"build:mirror {shlex.join(options)}\n"})
        mirror.requests.clear()
        return start_bazel(version, project, bzlmod=True, env={**on_path(vcwrap), **mirror.guard})

    return start


@pytest.mark.usefixtures("microsoft", "windows_cuda", "wine")
def test_fetch_init_and_bazel_with_the_real_cl_and_nvcc(fetch, vcwrap, start_bazel, tmp_path):
    line = fetch("--toolset=auto", "--cuda=13.0")
    vcwrap(*line[1:], "--bazel=7.7.1")
    project = write_files(tmp_path / "project", {**PROJECT, ".bazelrc": f"import {line[2]}/vcwrap.bazelrc\n"})
    bazel = start_bazel("7.7.1", project)
    bazel.test("--config=vcwrap", "//:answer_test", "//:program")
    assert FATBIN_MAGIC in (bazel.bin / "program.exe").read_bytes()


@pytest.mark.usefixtures("microsoft")
def test_programs_get_all_their_dlls_from_the_fetched_tree(fetch, vcwrap, strict_exe, strict_wine, tmp_path):
    """Wine's own C library would print 300, and the strict prefix has no runtime installed."""
    vcwrap(*fetch("--toolset=auto")[1:], "--cuda=none")
    source = '#include <stdio.h>\nint main() { try { throw 300; } catch (int n) { printf("%hhd", n); } }\n'
    root = write_files(strict_wine.directory(), {"a.cc": source})
    run(tmp_path / "tools-wrap/bin/cl", "/MD", "/EHsc", "a.cc", "/Ferelease.exe", cwd=root)
    assert vcwrap("run", tmp_path / "tools-wrap", "--", root / "release.exe").stdout == "44"

    strict_exe("init", root / "wrap", "--backend=msvc", "--vs", tmp_path / "tools", "--cuda=none")
    strict_wine.run(root / "wrap/bin/cl.exe", "/MDd", "/EHsc", "a.cc", "/Fedebug.exe", cwd=root)
    assert strict_wine.run(root / "debug.exe", check=False).returncode
    assert strict_exe("run", root / "wrap", "--", root / "debug.exe").stdout == "44"
    assert strict_wine.run_as_bazel(root / "wrap/runtime/run.exe", root / "debug.exe", cwd=root).stdout == "44"


@pytest.mark.usefixtures("microsoft", "wine")
def test_one_declaration_serves_this_machine_and_a_bare_worker(fetch, mirror, start_module, tmp_path):
    vendors.llvm(mirror, "19.1.7", vendors.real_llvm())
    fetch("--toolset=auto", "--llvm=19")
    bazel = start_module("7.7.1", 'backend = "clang-cl"')
    build = ("--config=mirror", WINDOWS, "//:answer_test")
    bazel.build("--config=mirror", "//:plain", "//:answer")
    refused = bazel.build(*build, check=False).stderr
    assert f"{vendors.LICENSE}17/release-en-us" in refused
    assert 'accept_license = ["microsoft"]' in refused
    assert not mirror.requests

    declare(bazel.workspace, 'backend = "clang-cl", accept_license = ["microsoft"]')
    bazel.test(*build, "--run_under=@vcwrap//:run", "--strategy=TestRunner=local", "--test_env=WINEPREFIX")
    parts = json.loads((bazel.workspace / "fetch.lock").read_text())["parts"]
    assert len(mirror.requests) == sum(len(part["payloads"]) for part in parts.values())
    local = (bazel.bin / "answer_test.exe").read_bytes()

    with remote_executor(tmp_path / "server", without_compilers(tmp_path / "empty")) as url:
        remotely = (*build, f"--remote_executor={url}", *REMOTE_ONLY)
        bazel("clean")
        assert bazel.build(*remotely).processes == {"remote": 4}
        assert (bazel.bin / "answer_test.exe").read_bytes() == local
        assert "has no vcwrap.local" in bazel.build(*remotely, "--define=vcwrap_inputs=off", check=False).stderr
        bazel.close()

        second = start_module("7.7.1", 'backend = "clang-cl", accept_license = ["microsoft"]', "elsewhere")
        assert second.build(*remotely).processes == {"remote cache hit": 4}
        assert not mirror.requests


@WIDE
@pytest.mark.usefixtures("microsoft", "wine")
def test_coverage_needs_nothing_but_the_lock(fetch, mirror, start_module):
    vendors.llvm(mirror, "19.1.7", vendors.real_llvm())
    fetch("--toolset=auto", "--llvm=19")
    bazel = start_module("7.7.1", 'accept_license = ["microsoft"]')
    write_files(bazel.workspace / "merger", MERGER)
    options = ("--config=mirror", WINDOWS, "--coverage_output_generator=//merger", "--test_output=errors")
    bazel("coverage", *options, "--experimental_generate_llvm_lcov", "//:answer_test")
    report = (bazel.workspace / "bazel-testlogs/answer_test/coverage.dat").read_text()
    assert "DA:2,1" in report.partition("SF:answer.cc\n")[2].partition("end_of_record")[0]


@WIDE
@pytest.mark.usefixtures("microsoft", "windows_cuda")
def test_a_worker_with_only_wine_runs_the_real_cl_and_nvcc_and_the_test(fetch, start_module, tmp_path):
    fetch("--toolset=auto", "--cuda=13.0")
    bazel = start_module("8.7.0", 'accept_license = ["microsoft", "nvidia"]')
    with remote_executor(tmp_path / "server", without_compilers(tmp_path / "empty")) as url:
        options = ("--config=mirror", WINDOWS, f"--remote_executor={url}", *REMOTE_ONLY, "--run_under=@vcwrap//:run")
        assert set(bazel.test(*options, "//:answer_test", "//:program").processes) == {"remote"}
    assert FATBIN_MAGIC in (bazel.bin / "program.exe").read_bytes()


@WIDE
def test_linuxs_toolkit_by_itself_and_in_a_workspace(fetch, vcwrap, mirror, tmp_path):
    vendors.real_linux_cuda(mirror, tool("cuda-12.9"))
    fetch("--cuda=12.9")
    project = write_files(tmp_path / "project", PROJECT)
    run(tmp_path / "tools/cuda/bin/nvcc", "-arch=sm_80", "kernel.cu", "program.cc", cwd=project)
    assert FATBIN_MAGIC in (project / "a.out").read_bytes()

    workspace = f"""
        local_repository(name = "rules_vcwrap", path = "{ROOT}")
        load("@rules_vcwrap//bazel:repositories.bzl", "vcwrap_toolchain")
        vcwrap_toolchain(name = "vcwrap", fetch = "//:fetch.lock", accept_license = ["nvidia"])
        register_toolchains("@vcwrap//:all")
    """
    write_files(project, {"WORKSPACE": workspace, "fetch.lock": (tmp_path / "tools/fetch.lock").read_bytes()})
    with Bazel("7.7.1", project, env={**on_path(vcwrap), **mirror.guard}) as bazel:
        bazel.build(*mirror.bazel_options(tmp_path), "--platforms=@vcwrap//:linux_x86_64", "//:program")
        assert FATBIN_MAGIC in (bazel.bin / "program").read_bytes()
