"""`vcwrap overlay`: patched CUDA headers for one toolchain."""

import shutil
import subprocess
import time

import pytest

from rigs import run, tool, write_files
from rigs.toolkits import HEADERS, NO_AMBIENT, edit, facts, patch_of, small_toolkit, snapshot, windows_toolkit
from rigs.visual_studio import visual_studio

GUARD = "#define __HOST_CONFIG_H__\n"


@pytest.fixture(autouse=True)
def _no_ambient(monkeypatch):
    for name in NO_AMBIENT:
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def toolkit(tmp_path):
    return small_toolkit(tmp_path / "toolkit")


@pytest.fixture
def wrap(vcwrap, toolkit, tmp_path):
    """Its compiler has no system headers, which each `init` would hash again."""
    compiler = write_files(tmp_path, {"gcc": '#!/bin/sh\nexec gcc -nostdinc "$@"\n'}) / "gcc"
    vcwrap("init", tmp_path / "wrap", "--backend", "native", "--cuda", toolkit, env={"CC": compiler})
    return tmp_path / "wrap"


def save(path, text):
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def defining(include, macro="PATCHED 1"):
    """Changes a header that the toolkit reaches only by a relative path."""
    return patch_of(include, "crt/host_config.h", GUARD, f"{GUARD}#define {macro}\n")


def state(wrap):
    return (wrap / "vcwrap.lock").read_text(), snapshot(wrap / "cuda"), snapshot(wrap / "overlay")


def test_real_compiles_see_the_patches_of_a_read_only_toolkit(vcwrap, tmp_path):
    toolkit, cudnn, wrap = tool("cuda-12.9"), tool("cudnn-9"), tmp_path / "wrap"
    read_only = ("bwrap", "--dev-bind", "/", "/", "--ro-bind", toolkit, toolkit, "--ro-bind", cudnn, cudnn)
    major = "#define CUDNN_MAJOR 9\n"
    patch = defining(toolkit / HEADERS) + patch_of(
        cudnn / "include", "cudnn_version.h", major, f"{major}#define TOO 2\n"
    )
    run(*read_only, vcwrap.path, "init", wrap, "--backend", "native", "--cuda", toolkit, "--cudnn", cudnn)
    output = run(*read_only, vcwrap.path, "overlay", wrap, "--patch", save(tmp_path / "fix.patch", patch)).stdout
    assert "parse, says libclang" in output

    source = '#include <cuda_runtime.h>\n#include <cudnn.h>\nstatic_assert(PATCHED + TOO == 3, "");\n'
    write_files(tmp_path, {"host.cc": source, "kernel.cu": source + "__global__ void k(int *p) { *p = PATCHED; }\n"})
    run(*read_only, wrap / "bin/cc", "-c", "host.cc", "-o", "host.o", cwd=tmp_path)
    run(*read_only, wrap / "bin/cc", "-c", "kernel.cu", "-o", "kernel.o", cwd=tmp_path)
    run(*read_only, wrap / "bin/nvcc", "-E", "kernel.cu", "-o", "kernel.ii", cwd=tmp_path)
    assert "*p = 1;" in (tmp_path / "kernel.ii").read_text()
    assert "PATCHED" not in (toolkit / HEADERS / "crt/host_config.h").read_text()
    assert vcwrap("verify", wrap).returncode == 0


@pytest.mark.quick
def test_the_life_of_patches(vcwrap, wrap, toolkit, tmp_path):
    untouched, clean_lock = snapshot(toolkit), (wrap / "vcwrap.lock").read_text()
    header = wrap / "cuda/include/crt/host_config.h"
    first = save(tmp_path / "my fix é.diff", defining(toolkit / "include"))
    vcwrap("overlay", wrap, "--patch", first)
    once = state(wrap)
    assert "already have the changes" in vcwrap("overlay", wrap, "--patch", first).stdout
    assert state(wrap) == once
    assert once[0] != clean_lock

    second = patch_of(wrap / "cuda/include", "crt/host_config.h", "PATCHED 1", "PATCHED 2")
    new_file = "--- /dev/null\n+++ b/include/mine/extra.h\n@@ -0,0 +1 @@\n+#define EXTRA 1\n"
    vcwrap(
        "overlay", wrap, "--patch", save(tmp_path / "second.patch", second), "--patch", save(tmp_path / "n", new_file)
    )
    vcwrap("init", wrap)
    assert vcwrap("overlay", wrap, "--list").stdout.split() == [
        "001-my_fix___.patch",
        "002-second.patch",
        "003-n.patch",
    ]
    assert "PATCHED 2" in header.read_text()
    run("diff", "-r", wrap / "cuda/include", wrap / "overlay/include")

    assert "002-second.patch does not apply without it" in vcwrap.refusal("overlay", wrap, "--remove", "1")
    assert "has no patch" in vcwrap.refusal("overlay", wrap, "--remove", "third")
    vcwrap("overlay", wrap, "--remove", "second", "--remove", "3")
    assert (wrap / "vcwrap.lock").read_text() == once[0]
    assert not (wrap / "cuda/include/mine").exists()
    vcwrap("overlay", wrap, "--remove", "all")
    assert (wrap / "vcwrap.lock").read_text() == clean_lock
    assert "PATCHED" not in header.read_text()
    assert not (wrap / "overlay/include").exists()
    assert snapshot(toolkit) == untouched


def test_a_patch_reads_the_same_however_it_was_saved(vcwrap, wrap, toolkit, tmp_path):
    text = defining(toolkit / "include")
    header = toolkit / "include/crt/host_config.h"
    header.write_bytes(header.read_bytes().replace(b"\n", b"\r\n"))
    vcwrap("init", wrap)
    crlf = text.replace("\n", "\r\n")
    vcwrap("overlay", wrap, "--patch", save(tmp_path / "p", crlf.encode("utf-16")))
    patched = (wrap / "cuda/include/crt/host_config.h").read_bytes()
    assert patched == header.read_text().replace(GUARD, f"{GUARD}#define PATCHED 1\n").replace("\n", "\r\n").encode()
    for saved in (text.encode(), crlf.encode("utf-8-sig"), text.replace("/include/", "/").encode()):
        assert "already have" in vcwrap("overlay", wrap, "--patch", save(tmp_path / "p", saved)).stdout


def test_a_refused_patch_changes_nothing(vcwrap, wrap, toolkit, tmp_path):
    include, before = toolkit / "include", state(wrap)
    good = defining(include)
    device_only = "__CUDA_FP16_DECL__ __half hsin(const __half a) {"
    cases = {
        "matches nothing in include/cuda.h": good + "--- a/cuda.h\n+++ b/cuda.h\n@@ -1 +1 @@\n-no such line\n+x\n",
        "is not among the headers": good.replace("host_config.h\n", "nothing.h\n"),
        "not among the headers": "--- /dev/null\n+++ b/../../escape.h\n@@ -0,0 +1 @@\n+x\n",
        "is not a unified diff": "hello\n",
        "is not text": b"\x7fELF\0\0",
        "unterminated conditional": patch_of(include, "crt/host_config.h", GUARD, GUARD + "#if 1\n"),
        "unknown type name 'nonsense'": patch_of(
            include, "vector_types.h", "struct __device_builtin__ char1", "nonsense x;\nstruct char1"
        ),
        "include/cuda_fp16.hpp": patch_of(include, "cuda_fp16.hpp", device_only, device_only + " if ( ;"),
    }
    for cause, text in cases.items():
        assert cause in vcwrap.refusal("overlay", wrap, "--patch", save(tmp_path / "p", text))
    assert "cannot read" in vcwrap.refusal("overlay", wrap, "--patch", save(tmp_path / "p", good), "--patch", "missing")
    assert "one of" in vcwrap.refusal("overlay", wrap, status=2)
    assert "not a wrapper directory" in vcwrap.refusal("overlay", toolkit, "--list")
    assert state(wrap) == before


def test_the_check_passes_device_code_and_can_be_left_out(vcwrap, wrap, toolkit, tmp_path):
    anchor = "__CUDA_FP16_DECL__ __half hsin(const __half a) {"
    lane = "static __device__ int lane(int x) { return __shfl_sync(~0u, x, threadIdx.x); }\n"
    host = defining(toolkit / "include", "A\n#include <type_traits>\nstatic_assert(std::is_unsigned<std::size_t>());")
    device = save(tmp_path / "device", host + patch_of(toolkit / "include", "cuda_fp16.hpp", anchor, lane + anchor))
    assert "parse, says libclang" in vcwrap("overlay", wrap, "--patch", device).stdout
    broken = save(tmp_path / "broken", defining(wrap / "cuda/include", "B\n#error on purpose"))
    assert "were not parsed" in vcwrap("overlay", wrap, "--patch", broken, env={"VCWRAP_LIBCLANG": "none"}).stdout
    vcwrap("overlay", wrap, "--remove", broken)
    assert "parse" not in vcwrap("overlay", wrap, "--patch", broken, "--no-check").stdout


def test_a_patch_that_an_update_outdates(vcwrap, wrap, toolkit, tmp_path):
    patch = patch_of(toolkit / "include", "crt/host_config.h", "__GNUC__ > 14", "__GNUC__ > 15")
    vcwrap("overlay", wrap, "--patch", save(tmp_path / "gcc.patch", patch))
    edit(toolkit / "include/crt/host_config.h", "__GNUC__ > 14", "__GNUC__ > 16")
    assert "--remove 001-gcc.patch" in vcwrap.refusal("init", wrap)
    vcwrap("overlay", wrap, "--remove", "001-gcc.patch")
    assert "overlay" not in facts(wrap)


def test_nothing_is_written_through_a_link(vcwrap, wrap, toolkit, tmp_path):
    untouched = snapshot(toolkit)
    shutil.rmtree(wrap / "cuda/include/crt")
    (wrap / "cuda/include/crt").symlink_to(toolkit / "include/crt")
    patch = save(tmp_path / "p", defining(toolkit / "include"))
    assert "holds cuda/include/crt, which" in vcwrap.refusal("overlay", wrap, "--patch", patch)
    (wrap / "cuda/include/crt").unlink()
    vcwrap("overlay", wrap, "--patch", patch)
    assert "PATCHED" in (wrap / "cuda/include/crt/host_config.h").read_text()
    (wrap / "cuda/include/cuda.h").write_text("edited in place")
    assert snapshot(toolkit) == untouched


@pytest.mark.parametrize("sign", ["overlay/patches/001-p.patch", "overlay/include/crt"])
def test_a_killed_overlay_is_finished_by_the_next(vcwrap, wrap, toolkit, tmp_path, sign):
    command = ("overlay", wrap, "--patch", save(tmp_path / "p", defining(toolkit / "include")), "--no-check")
    with subprocess.Popen((vcwrap.path, *command), stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and not (wrap / sign).exists():
            time.sleep(0.001)
        process.kill()
    vcwrap(*command)
    assert vcwrap("overlay", wrap, "--list").stdout == "001-p.patch\n"
    assert "PATCHED" in (wrap / "overlay/include/crt/host_config.h").read_text()
    run("diff", "-r", wrap / "cuda/include", wrap / "overlay/include")
    vcwrap("verify", wrap)


@pytest.mark.own_program
def test_on_windows(vcwrap_exe, wine, tmp_path):
    studio, wrap = visual_studio(tmp_path / "drive", 2022, tools="cuda"), wine.directory() / "wrap"
    patch = save(tmp_path / "p.patch", defining(windows_toolkit() / "include"))
    vcwrap_exe("init", wrap, "--vs", studio.root, "--cuda", windows_toolkit())
    vcwrap_exe("overlay", wrap, "--patch", patch)
    assert "PATCHED" not in (windows_toolkit() / "include/crt/host_config.h").read_text()
    write_files(wrap.parent, {"k.cu": "__global__ void k(int *p) { *p = PATCHED; }\n"})
    wine.run(wrap / "bin/cl.exe", "/c", "k.cu", "/Fok.obj", cwd=wrap.parent)
    assert (wrap.parent / "k.obj").is_file()


GIT = "git -c user.name=a -c user.email=a@example.org -c core.quotePath=true"
IN_A_CHECKOUT = f"cd orig; git init -q; git add -A; {GIT} commit -qm a; git --work-tree=../mod add -A; {GIT}"
# Each starts beside the folders orig and mod, and prints a patch.
PATCH_MAKERS = {
    "diff": "diff -ruN orig mod",
    "diff from beside": "mkdir here; cd here; TZ=America/Denver diff -ruN ../orig ../mod",
    "diff with whole paths": 'diff -ruNp "$PWD/orig" "$PWD/mod"',
    "diff without context": "diff -rN -U0 orig mod",
    "git": f"{IN_A_CHECKOUT} diff --cached",
    "git without prefixes or context": f"{IN_A_CHECKOUT} diff --cached --no-prefix -U0",
    "git by mail": f"{IN_A_CHECKOUT} commit -qm 'A fix'; git format-patch -1 --stdout",
    "git without a checkout": "git diff --no-index orig mod",
}


def two_copies(toolkit, root):
    for side in ("orig", "mod"):
        write_files(root / side, {"crt/host_config.h": (toolkit / "include/crt/host_config.h").read_text()})
        shutil.copy(toolkit / "include/vector_types.h", root / side)
    edit(root / "mod/crt/host_config.h", GUARD, f"{GUARD}#define PATCHED 1\n")
    return root


def made_by(script, root):
    return save(root / "fix.patch", run("bash", "-c", script, cwd=root, check=False).raw_stdout)


@pytest.mark.parametrize("maker", PATCH_MAKERS)
def test_patches_as_their_tools_write_them(vcwrap, wrap, toolkit, tmp_path, maker):
    root = two_copies(toolkit, tmp_path / "copies")
    empty = {"crt/no text.h": "", "né.h": ""} if maker.startswith("git") else {}  # diff says nothing of these.
    write_files(root / "mod", {"crt/a new.h": "#pragma once\n", **empty})
    patch = made_by(PATCH_MAKERS[maker], root)
    vcwrap("overlay", wrap, "--patch", patch, "--no-check")
    for name in ("crt/host_config.h", "crt/a new.h", *empty):
        assert (wrap / "cuda/include" / name).read_bytes() == (root / "mod" / name).read_bytes()
    save(patch, b"The same again.\n" + patch.read_bytes())
    assert "already have" in vcwrap("overlay", wrap, "--patch", patch, "--no-check").stdout


def test_no_part_of_a_patch_is_dropped(vcwrap, wrap, toolkit, tmp_path):
    before = state(wrap)
    cases = [
        (f"rm mod/vector_types.h; {script}", "vector_types.h, which nvcc would still find")
        for script in PATCH_MAKERS.values()
    ]
    cases += [
        ("echo > mod/new.h; diff -ru orig mod", "diff -ruN"),
        ("rm mod/vector_types.h; diff -ru orig mod", "diff -ruN"),
        ("ln -s vector_types.h mod/link.h; git diff --no-index orig mod", "links cannot be overlaid"),
        (r"printf '\0' > mod/data.h; diff -ruN orig mod", "binary changes"),
    ]
    for number, (script, cause) in enumerate(cases):
        patch = made_by(script, two_copies(toolkit, tmp_path / str(number)))
        assert cause in vcwrap.refusal("overlay", wrap, "--patch", patch), script
    assert state(wrap) == before


def test_a_kept_patch_that_mentions_a_file_stays_in_effect(vcwrap, wrap, toolkit):
    write_files(wrap, {"overlay/patches/001-old.patch": "Only in b: notes.txt\n" + defining(toolkit / "include")})
    vcwrap("init", wrap)
    assert "PATCHED" in (wrap / "cuda/include/crt/host_config.h").read_text()
