"""`vcwrap compile-commands` on a real Bazel, judged by clangd."""

import json
import re
import shlex
import shutil

import pytest

from rigs import ROOT, Bazel, run, tool, write_files
from rigs.llvm import LLVM_VERSION
from rigs.visual_studio import visual_studio, xwin

WIDE = pytest.mark.wide
FILES = {
    "WORKSPACE": 'local_repository(name = "other", path = "../other")\n',
    "../other/WORKSPACE": "",
    "../other/BUILD": """
        cc_library(name = "other", hdrs = ["o.h"], includes = ["."], visibility = ["//visibility:public"])
    """,
    "../other/o.h": "constexpr int other = 1;\n",
    "app/BUILD": """
        genrule(name = "generate", outs = ["made.h"], cmd = "echo 'constexpr int made = 2;' > $@")
        cc_library(
            name = "app",
            srcs = ["app.cc", "made.h"],
            copts = ["-mavx2", "-std=c++20"],
            defines = ["'TEXT=\\"a b\\"'"],
            features = ["compiler_param_file"],
            deps = ["@other"],
        )
        filegroup(name = "nothing")
    """,
    "app/app.cc": """
        #include <o.h>
        #include <stdio.h>
        #include "app/made.h"
        static_assert(other + made == 3 && __AVX2__ && __cplusplus >= 202002 && sizeof TEXT == 4);
        #ifdef _WIN32
        static_assert(sizeof(long) == 4);
        #endif
        int show() { return puts(TEXT); }
    """,
}


@pytest.fixture(scope="module")
def bazel(tmp_path_factory):
    root = tmp_path_factory.mktemp("editors")
    workspace = write_files(shutil.copytree(ROOT / "examples/cuda", root / "project"), FILES)
    with Bazel("7.7.1", workspace) as bazel:
        write_files(root, {"bin/bazel": f'#!/bin/sh\nexec {shlex.join(map(str, bazel.command_line()))} "$@"\n'})
        yield bazel


@pytest.fixture
def use(bazel, vcwrap, tmp_path):
    def init(*options):
        vcwrap("init", tmp_path / "wrap", "--bazel", bazel.version, *options)
        (bazel.workspace / ".bazelrc").write_text(f"import {tmp_path}/wrap/vcwrap.bazelrc\n")

    return init


@pytest.fixture
def compile_commands(bazel, vcwrap):
    def call(*arguments, **options):
        program = bazel.workspace.parent / "bin/bazel"
        arguments = ("compile-commands", "--bazel", program, *arguments, "--", "--config=vcwrap")
        return vcwrap(*arguments, cwd=bazel.workspace, env=bazel.env, **options)

    return call


def commands(bazel) -> dict[str, list[str]]:
    entries = json.loads((bazel.workspace / "compile_commands.json").read_text())
    return {entry["file"].removeprefix(f"{bazel.workspace}/"): entry["arguments"] for entry in entries}


def check_with_clangd(bazel, source: str) -> None:
    log = run(f"clangd-{LLVM_VERSION}", f"--check={bazel.workspace / source}", "--check-locations=false").stderr
    assert "Compile command from CDB is" in log
    assert re.search(r"All checks completed, 0 errors", log), log


@pytest.mark.parametrize(
    ("backend", "words"),
    [
        pytest.param("mingw", {"--target=x86_64-w64-mingw32", "-mavx2"}, marks=pytest.mark.quick),
        ("native", {"-mavx2"}),
        pytest.param("clang-cl", {"--driver-mode=cl", "/clang:-mavx2"}, marks=WIDE),
        pytest.param("msvc", {"--driver-mode=cl", "/clang:-mavx2", "-fms-compatibility-version=19.44"}, marks=WIDE),
    ],
)
def test_cpp(bazel, use, compile_commands, request, tmp_path, backend, words):
    places = []
    if backend == "clang-cl":
        places = ["--vs", xwin(tmp_path / "sdk").root]
    elif backend == "msvc":
        request.getfixturevalue("wine")
        places = ["--vs", visual_studio(tmp_path / "drive", 2022, tools="zig").root]
    use("--backend", backend, "--cuda", "none", *places)
    bazel.build("--config=vcwrap", "//app:generate")  # It also takes @other out of the execution root.
    assert "1 files, 1 through vcwrap" in compile_commands("//app").stdout
    assert words <= set(commands(bazel)["app/app.cc"])
    check_with_clangd(bazel, "app/app.cc")


@pytest.mark.parametrize(
    ("backend", "cuda"),
    [
        ("native", "13.0"),
        pytest.param("native", "12.9", marks=WIDE),
        pytest.param("mingw", "12.9", marks=WIDE),
        pytest.param("mingw", "13.0", marks=WIDE),
    ],
)
def test_cuda(bazel, use, compile_commands, backend, cuda):
    use("--backend", backend, "--cuda", tool(f"cuda-{cuda}"), "--cuda-arch", "8.6")
    compile_commands("//:compare")
    found = commands(bazel)
    assert found.keys() == {"compare.cc", "horner.cu", "polynomial.cu", "saxpy.cu"}
    assert "--cuda-gpu-arch=sm_86" in found["saxpy.cu"]
    check_with_clangd(bazel, "saxpy.cu")
    check_with_clangd(bazel, "compare.cc")


@WIDE
def test_cuda_with_nvcc_for_windows(bazel, use, compile_commands, wine, tmp_path):
    studio = visual_studio(tmp_path / "drive", 2022, tools="cuda")
    use("--vs", studio.root, "--cuda", tool("cuda-windows-13.0") / "nvidia/cu13", "--cuda-arch", "8.6")
    compile_commands("//:saxpy")
    assert {"--driver-mode=cl", "-xcuda"} <= set(commands(bazel)["saxpy.cu"])
    check_with_clangd(bazel, "saxpy.cu")


@pytest.mark.parametrize(("target", "message"), [("//app:absent", "aquery` failed"), ("//app:nothing", "nothing is")])
def test_a_failure_keeps_the_old_file(bazel, use, compile_commands, tmp_path, target, message):
    use("--backend", "native", "--cuda", "none")
    out = write_files(tmp_path, {"old.json": "[]"}) / "old.json"
    result = compile_commands(target, "--out", out, check=False)
    assert result.returncode == 1
    assert message in result.stderr.splitlines()[-1]
    assert out.read_text() == "[]"


def answering(directory, answer):
    """A Bazel whose aquery prints `answer`."""
    script = f'#!/bin/sh\nif [ "$1" = info ]; then echo {directory}; else cat {directory}/answer; fi\n'
    (write_files(directory, {"answer": answer, "bazel": script}) / "bazel").chmod(0o755)
    return directory / "bazel"


def test_only_compiles_of_sources_are_listed(vcwrap, tmp_path):
    compile_ = ["cl", "/c", '/DA="}]\\', "/c", "a.cc"]
    others = [["ml64", "/c", "b.asm"], ["-c", 1, None, "-c"], []]
    actions = [{"mnemonic": "CppCompile", "arguments": each} for each in [*others, compile_, compile_]]
    actions.append({"mnemonic": "Genrule", "arguments": ["sh", "-c", "c.c"]})
    answer = json.dumps({"targets": [{"id": 1}], "actions": actions})
    vcwrap("compile-commands", "--bazel", answering(tmp_path, answer))
    assert [entry["arguments"] for entry in json.loads((tmp_path / "compile_commands.json").read_text())] == [compile_]


@pytest.mark.parametrize("answer", ["action 'Compiling a.cc'", "[]", '{"actions": [{"a": 1}', '{"actions": [{a}]}'])
def test_other_text_is_no_list_of_actions(vcwrap, tmp_path, answer):
    assert "did not answer in JSON" in vcwrap.refusal("compile-commands", "--bazel", answering(tmp_path, answer))
    assert not list(tmp_path.glob("compile_commands*"))


def test_a_missing_bazel(vcwrap, tmp_path):
    assert "--bazel" in vcwrap.refusal("compile-commands", env={"PATH": tmp_path})
