"""Compiler caches and build systems notice a change of toolchain."""

import os
import subprocess
import time
from contextlib import contextmanager

import pytest

from rigs import run, tool, write_files
from rigs.build_systems import CMake, Meson, cargo, copy_sample
from rigs.visual_studio import xwin

SOURCE = """
    #include <stddef.h>
    enum small { ONE };
    const char text[] = {'s', 'i', 'z', 'e', '0' + sizeof(enum small)};
"""
SHORT_ENUMS = {"mingw": "-fshort-enums", "native": "-fshort-enums", "clang-cl": "/Dsizeof=1+0*sizeof"}
COMPILERS = {"mingw": "tools/clang", "native": "bin/cc", "clang-cl": "tools/clang-cl"}


def initialize(vcwrap, wrap, backend):
    places = ["--vs", xwin(wrap.with_name(f"{wrap.name}-sdk")).root] if backend == "clang-cl" else []
    vcwrap("init", wrap, "--backend", backend, "--cuda", "none", "--bazel", "7.7.1", *places)
    return wrap


def add_rule(wrap, rule):
    with (wrap / "vcwrap.ini").open("a") as settings:
        settings.write(f"[compile]\nadd = {rule}\n")


@contextmanager
def cache(name, directory):
    """Yields the launcher's command line and environment."""
    if name != "sccache":
        check = {"CCACHE_COMPILERCHECK": name.removeprefix("ccache by "), "CCACHE_DIR": directory / "cache"}
        yield tool("ccache") / "bin/ccache", check | {"CCACHE_SLOPPINESS": "include_file_ctime,include_file_mtime"}
        return
    program, socket = tool("sccache") / "bin/sccache", f"\\x00vcwrap-test-{os.getpid()}"
    environment = {"SCCACHE_DIR": str(directory / "cache"), "SCCACHE_SERVER_UDS": socket, "HOME": str(directory)}
    quiet = subprocess.DEVNULL
    subprocess.run([program, "--start-server"], env=os.environ | environment, stdout=quiet, stderr=quiet, check=True)
    try:
        yield program, environment
    finally:
        run(program, "--stop-server", env=environment)


@pytest.mark.parametrize(
    ("name", "backend"),
    [
        ("ccache by mtime", "clang-cl"),
        ("ccache by content", "mingw"),
        pytest.param("ccache by content", "native", marks=pytest.mark.wide),
        ("sccache", "mingw"),
        pytest.param("sccache", "clang-cl", marks=pytest.mark.wide),
        pytest.param("sccache", "native", marks=pytest.mark.wide),
    ],
)
def test_a_cache_tells_toolchains_and_edits_apart(vcwrap, tmp_path, name, backend):
    first = initialize(vcwrap, write_files(tmp_path, {"a.c": SOURCE}) / "first", backend)
    run("cp", "-a", first, tmp_path / "second")
    add_rule(tmp_path / "second", SHORT_ENUMS[backend])
    vcwrap("init", tmp_path / "second")
    time.sleep(1)  # A cache does not trust a file of this very second.

    with cache(name, tmp_path) as (launcher, environment):

        def size_by(wrap):
            output = ["/Foa.obj"] if backend == "clang-cl" else ["-o", "a.obj"]
            run(launcher, wrap / COMPILERS[backend], "-c", "a.c", *output, cwd=tmp_path, env=environment)
            data = (tmp_path / "a.obj").read_bytes()
            return [size for size in (1, 4) if f"size{size}".encode() in data]

        assert [size_by(first), size_by(first), size_by(tmp_path / "second")] == [[4], [4], [1]]
        statistics = run(launcher, "--print-stats" if "ccache " in name else "--show-stats", env=environment).stdout
        assert {"direct_cache_hit 1", "Cache hits 1"} & {" ".join(line.split()) for line in statistics.splitlines()}
        add_rule(first, SHORT_ENUMS[backend])
        assert size_by(first) == [1]


@pytest.mark.parametrize("backend", ["mingw", pytest.param("clang-cl", marks=pytest.mark.wide)])
def test_meson_builds_again_after_an_edit_and_stops_after_init(vcwrap, tmp_path, backend):
    wrap = initialize(vcwrap, tmp_path / "wrap", backend)
    source = write_files(
        tmp_path / "source", {"a.c": SOURCE, "meson.build": "project('p', 'c')\nstatic_library('a', 'a.c')"}
    )
    build = Meson(wrap, source, tmp_path / "build").directory
    run("ninja", "-C", build)
    assert "no work to do" in run("ninja", "-C", build).stdout
    add_rule(wrap, SHORT_ENUMS[backend])
    run("ninja", "-C", build)
    assert b"size1" in (build / "liba.a.p/a.c.obj").read_bytes()

    vcwrap("init", wrap)
    env = {"PYTHONPATH": tool("meson")}
    assert "meson setup --wipe" in run("ninja", "-C", build, env=env, check=False).output
    Meson(wrap, source, build, "--wipe")
    run("ninja", "-C", build)


def test_cmake_builds_again_after_an_edit(vcwrap, tmp_path):
    wrap = initialize(vcwrap, tmp_path / "wrap", "clang-cl")
    project = "cmake_minimum_required(VERSION 3.16)\nproject(p C)\nadd_library(a a.c)"
    source = write_files(tmp_path / "source", {"a.c": SOURCE, "CMakeLists.txt": project})
    cmake = CMake("4.5", wrap, source, tmp_path / "build", "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY")
    cmake.build()
    assert "no work to do" in cmake.build().stdout
    add_rule(wrap, SHORT_ENUMS["clang-cl"])
    cmake.build()
    assert b"size1" in (cmake.directory / "a.lib").read_bytes()


@pytest.mark.wide
def test_cargo_builds_again_after_init(vcwrap, real_studio, tmp_path):
    wrap, crate = tmp_path / "wrap", copy_sample("crate", tmp_path / "crate")
    vcwrap("init", wrap, "--backend", "clang-cl", "--vs", real_studio.root, "--cuda", "none")
    write_files(crate, {"src/sizes.c": SOURCE})
    cargo(wrap, crate, "build")
    assert "Compiling" not in cargo(wrap, crate, "build").stderr
    add_rule(wrap, SHORT_ENUMS["clang-cl"])
    vcwrap("init", wrap)
    cargo(wrap, crate, "build")
    assert b"size1" in next(crate.glob("target/*/debug/*.rlib")).read_bytes()
