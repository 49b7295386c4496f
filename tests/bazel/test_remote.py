"""Real remote caches and a real worker. Bazel falls back to local work quietly, so the tests read its own counts."""

import pytest

from rigs import Bazel, http_cache, remote_executor, tool, write_files
from rigs.llvm import copy_llvm, upgrade
from rigs.projects import copy_project
from rigs.toolkits import HEADERS, patch_of
from rigs.visual_studio import xwin

PROJECT = {
    "BUILD": """
        cc_library(name = "answer", srcs = ["answer.c"], hdrs = ["answer.h"])
        cc_binary(name = "main", srcs = ["main.c"], deps = [":answer"])
    """,
    "answer.h": "int answer(void);\n",
    "answer.c": '#include "answer.h"\nint answer(void) { return 42; }\n',
    "main.c": '#include <stdio.h>\n#include "answer.h"\nint main(void) { return printf("%d", answer()) < 0; }\n',
}
REMOTE_ONLY = ("--spawn_strategy=remote", "--noremote_local_fallback", "--remote_download_all")


def checkout(vcwrap, root, *options):
    """A project with its own wrapper directory, SDK and LLVM."""
    sdk, llvm = xwin(root / "sdk").root, copy_llvm(root / "llvm")
    vcwrap("init", root / "wrap", "--backend", "clang-cl", "--vs", sdk, "--llvm", llvm, "--bazel", "7.7.1", *options)
    return write_files(root / "project", {**PROJECT, ".bazelrc": f"import {root}/wrap/vcwrap.bazelrc\n"})


@pytest.mark.parametrize("server", [http_cache, pytest.param(remote_executor, marks=pytest.mark.wide)])
def test_a_second_checkout_hits_the_cache_and_a_changed_compiler_does_not(vcwrap, start_bazel, tmp_path, server):
    with server(tmp_path / "server") as url:
        build = ("--config=vcwrap", f"--remote_cache={url}", "-c", "dbg", "//:main")
        with Bazel("7.7.1", checkout(vcwrap, tmp_path / "first")) as first:
            assert first.build(*build).processes == {"local": 4}

        root = tmp_path / "second/elsewhere"
        project = checkout(vcwrap, root, "--locked", tmp_path / "first/wrap/vcwrap.lock")
        second = start_bazel("7.7.1", project, env={"PATH": "/opt/elsewhere:/usr/bin:/bin"})
        assert second.build(*build).processes == {"remote cache hit": 4}

        upgrade(root / "llvm")
        assert "does not match vcwrap.lock" in second.build(*build, "--copt=/DNEW", check=False).stderr
        vcwrap("init", root / "wrap")
        assert second.build(*build).processes == {"local": 4}


def test_a_worker_builds_the_same_bytes_and_refuses_other_compilers(vcwrap, start_bazel, tmp_path):
    vcwrap("init", tmp_path / "wrap", "--backend", "mingw", "--bazel", "7.7.1")
    vcwrap("init", tmp_path / "worker", "--locked", tmp_path / "wrap/vcwrap.lock")
    bazel = start_bazel("7.7.1", copy_project("examples/hello", tmp_path / "project", tmp_path / "wrap"))
    build = ("--config=vcwrap", "-c", "dbg", "//:hello")
    outputs = ("hello.exe", "hello.pdb", "greeting.lib", "_objs/hello/hello.obj")
    assert bazel.build(*build).processes == {"local": 4}
    local = [(bazel.bin / name).read_bytes() for name in outputs]

    with remote_executor(tmp_path / "server", {"/etc/vcwrap": tmp_path / "worker"}) as url:
        remotely = (*build, f"--remote_executor={url}", *REMOTE_ONLY)
        bazel("clean")
        assert bazel.build(*remotely).processes == {"remote": 4}
        assert [(bazel.bin / name).read_bytes() for name in outputs] == local

        upgrade(copy_llvm(tmp_path / "llvm"))
        vcwrap("init", tmp_path / "worker", "--llvm", tmp_path / "llvm")
        refused = bazel.build(*remotely, "--copt=/DNEW", check=False)
        assert "the compilers that /etc/vcwrap/vcwrap.local records do not match" in refused.stderr


@pytest.mark.wide
def test_patched_cuda_headers_travel_to_the_worker(vcwrap, start_bazel, tmp_path):
    cuda, wrap, worker = tool("cuda-13.0"), tmp_path / "wrap", tmp_path / "worker"
    guard = "#define __CUDA_FP16_H__"
    write_files(tmp_path, {"a.patch": patch_of(cuda / HEADERS, "cuda_fp16.h", guard, f"{guard}\n#define PATCHED 7")})
    vcwrap("init", wrap, "--backend", "native", "--cuda", cuda, "--cuda-arch", "8.0", "--bazel", "7.7.1")
    vcwrap("overlay", wrap, "--patch", tmp_path / "a.patch")
    vcwrap("init", worker, "--locked", wrap / "vcwrap.lock", "--cuda", cuda)
    files = {
        "BUILD": 'cc_library(name = "k", srcs = ["k.cc"], copts = ["-x", "cuda"], linkstatic = True)',
        "k.cc": "#include <cuda_fp16.h>\n__global__ void k(int *a) { *a = PATCHED; }\n",
        ".bazelrc": f"import {wrap}/vcwrap.bazelrc\n",
    }
    bazel = start_bazel("7.7.1", write_files(tmp_path / "project", files))
    bazel.build("--config=vcwrap", "//:k")
    local = (bazel.bin / "libk.a").read_bytes()
    bazel("clean")
    # The worker's own view is not mounted, so only the action's inputs have the patch.
    with remote_executor(tmp_path / "server", {"/etc/vcwrap": worker, str(cuda): cuda}) as url:
        result = bazel.build("--config=vcwrap", "//:k", f"--remote_executor={url}", *REMOTE_ONLY)
    assert result.processes == {"remote": 2}
    assert (bazel.bin / "libk.a").read_bytes() == local
