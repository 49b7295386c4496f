"""Projects for rules_cuda, built from Linux. rules_cuda is a stand-in unless a test's name says "real"."""

import json
import re
import shlex
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest

from rigs import ROOT, Bazel, RealRules, tool, write_files
from rigs.cuda_programs import device_images, dump_fatbins, stand_in_cudart
from rigs.modules import on_path
from rigs.toolkits import HEADERS, NO_AMBIENT, patch_of, windows_toolkit

WIDE = pytest.mark.wide
INPUTS = ROOT / "tests/inputs/rules_cuda"
REPLACE_TOOLKIT = 'use_repo(vcwrap, "vcwrap_cuda")\noverride_repo(cuda, cuda = "vcwrap_cuda")\n'


@dataclass(frozen=True)
class Setup:
    backend: str
    rules: RealRules | None
    studio: Path | None

    @property
    def platform(self) -> str:
        return f"--platforms=@wrap//:{'linux' if self.backend == 'native' else 'windows'}_x86_64"

    @property
    def suffix(self) -> str:
        return "" if self.backend == "native" else ".exe"

    def start(self, workspace: Path, vcwrap) -> Bazel:
        shutil.copytree(ROOT / "examples/cuda", workspace, ignore=shutil.ignore_patterns("bazel-*", "WORKSPACE", ".*"))
        shutil.copytree(INPUTS / "project", workspace, dirs_exist_ok=True)
        toolkit = windows_toolkit() if self.studio else tool("cuda-12.9")
        guard = "#define __CUDA_RUNTIME_H__\n"
        include = toolkit / ("include" if self.studio else HEADERS)
        stand_in = f'local_path_override(module_name = "rules_cuda", path = "{INPUTS / "stand_in"}")'
        module = f"""
            bazel_dep(name = "rules_cc", version = "0.0.9")
            bazel_dep(name = "rules_cuda", version = "0.3.0")
            bazel_dep(name = "rules_vcwrap")
            local_path_override(module_name = "rules_vcwrap", path = "{ROOT}")
            {"" if self.rules else stand_in}
            cuda = use_extension("@rules_cuda//cuda:extensions.bzl", "toolchain")
            use_repo(cuda, "cuda")
            vcwrap = use_extension("@rules_vcwrap//bazel:extensions.bzl", "vcwrap")
            vcwrap.toolchain(
                name = "wrap",
                backend = "{self.backend}",
                cuda = "{toolkit}",
                cuda_arch = ["9.0"],
                patches = ["//:seven.patch"],
                vs = "{self.studio or ""}",
            )
            use_repo(vcwrap, "wrap")
            register_toolchains("@wrap//:all")
        """
        patch = patch_of(include, "cuda_runtime.h", guard, guard + "#define PATCHED 7\n")
        write_files(workspace, {"MODULE.bazel": module, "seven.patch": patch})
        if self.backend == "native":
            replace_toolkit(workspace)
        environment = {**NO_AMBIENT, **on_path(vcwrap)}
        return Bazel("9.0.0" if self.rules else "8.7.0", workspace, env=environment, rules=self.rules)


def replace_toolkit(workspace: Path) -> None:
    module = workspace / "MODULE.bazel"
    module.write_text(module.read_text().replace(REPLACE_TOOLKIT, "") + REPLACE_TOOLKIT)


@pytest.fixture(
    scope="module",
    params=["mingw", *(pytest.param(name, marks=WIDE) for name in ("msvc", "native", "msvc-real", "native-real"))],
)
def setup(request) -> Setup:
    backend, _, real = request.param.partition("-")
    studio = request.getfixturevalue("real_studio").root if backend == "msvc" else None
    return Setup(backend, request.getfixturevalue("real_rules") if real else None, studio)


@pytest.fixture(scope="module")
def bazel(setup: Setup, vcwrap, wine, tmp_path_factory) -> Iterator[Bazel]:
    with setup.start(tmp_path_factory.mktemp("rules_cuda") / "project", vcwrap) as bazel:
        yield bazel


def wrappers_of(bazel: Bazel) -> Path:
    return bazel.output_base / "external/rules_vcwrap++vcwrap+wrap"


def test_libraries_and_objects_make_a_program(setup: Setup, bazel: Bazel, vcwrap) -> None:
    assert "warning" not in bazel.build(setup.platform, "//:compare").output
    program = bazel.bin / f"compare{setup.suffix}"
    assert device_images(program) == {"sm_90.cubin", "sm_90.ptx"}
    assert set(re.findall(r"Function : (\w+)", dump_fatbins(program, "-sass"))) == {"saxpy", "polynomial", "_Z6hornerf"}
    if setup.backend != "native":
        runtime = next(tool("cudart-windows-12.9").rglob("cudart64_12.dll")).parent
        result = vcwrap("run", wrappers_of(bazel), "--", program, env={"WINEPATH": runtime}, check=False)
        assert (result.returncode, result.stderr[:10]) == (2, "CUDA error"), result


def test_its_own_architectures_win(setup: Setup, bazel: Bazel) -> None:
    listed = bazel("aquery", setup.platform, "--@rules_cuda//cuda:archs=sm_80", 'mnemonic("CudaCompile", //:saxpy)')
    assert "arch=compute_80,code=sm_80" in listed.stdout
    assert "rules_vcwrap++vcwrap+wrap/bin/nvcc" in listed.stdout


def test_compile_commands_list_its_sources(setup: Setup, bazel: Bazel, vcwrap, tmp_path: Path) -> None:
    write_files(tmp_path, {"bazel": f'#!/bin/sh\nexec {shlex.join(map(str, bazel.command_line()))} "$@"\n'})
    options = ["--bazel", tmp_path / "bazel", "--out", tmp_path, "--", setup.platform]
    vcwrap("compile-commands", "//:compare", *options, cwd=bazel.workspace, env=bazel.env)
    entries = {
        Path(entry["file"]).name: entry for entry in json.loads((tmp_path / "compile_commands.json").read_text())
    }
    assert set(entries) == {"compare.cc", "horner.cu", "polynomial.cu", "saxpy.cu"}
    assert {"-xcuda", "cuda"} & set(entries["saxpy.cu"]["arguments"])


def test_the_replaced_toolkit_serves_tests_and_thrust(setup: Setup, bazel: Bazel) -> None:
    replace_toolkit(bazel.workspace)
    bazel.build(setup.platform, "//:with_thrust")
    runtime = [f"--test_env=WINEPATH={stand_in_cudart()}"] if setup.backend == "mingw" else []
    assert "PASSED" in bazel.test(setup.platform, *runtime, "//:host_test").output


@WIDE
def test_same_bytes_from_two_directories(setup: Setup, bazel: Bazel, vcwrap, tmp_path: Path) -> None:
    replace_toolkit(bazel.workspace)
    with setup.start(tmp_path / "another/place", vcwrap) as other:
        replace_toolkit(other.workspace)
        for each in (bazel, other):
            each.build(setup.platform, "//:compare")
        vcwrap("diff", *(each.bin / f"compare{setup.suffix}" for each in (bazel, other)))


@WIDE
def test_real_examples(real_rules: RealRules, real_studio, vcwrap, wine, tmp_path: Path) -> None:
    setup = Setup("msvc", real_rules, real_studio.root)
    with setup.start(tmp_path / "project", vcwrap) as bazel:
        replace_toolkit(bazel.workspace)
        bazel.build(setup.platform, "--nobuild", "//:compare")
        for name in ("basic", "rdc", "thrust", "if_cuda"):
            shutil.copytree(bazel.output_base / "external/rules_cuda+/examples" / name, bazel.workspace / name)
        programs = ["basic/main", "rdc/main_from_library", "rdc/main_from_objects", "thrust/main", "if_cuda/main"]
        assert (
            "LNK4098" not in bazel.build(setup.platform, *(f"//{name.replace('/', ':')}" for name in programs)).output
        )
        for name in programs:
            assert "sm_90.cubin" in device_images(bazel.bin / f"{name}.exe")
            if name != "thrust/main":  # It ends with an exception.
                assert (
                    "CUDA Error"
                    in vcwrap("run", wrappers_of(bazel), "--", bazel.bin / f"{name}.exe", check=False).stderr
                )
