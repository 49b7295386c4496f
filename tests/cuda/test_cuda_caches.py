"""CUDA compiles behind ccache and sccache, and the seed that lets an edit of a comment leave the object alone."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest

from rigs import run, tool, write_files
from rigs.cuda_programs import dump_fatbins
from rigs.toolkits import edit, windows_toolkit

WIDE = pytest.mark.wide
OTHERS = ("native cc", "msvc nvcc", "msvc cl", "mingw cc")

# nvcc -E shows only what the first architecture's device code sees.
PROJECT = {
    "k.cu": """
        #include "both.h" // first remark
        #ifndef __CUDA_ARCH__
        #include <host.h>
        #elif __CUDA_ARCH__ >= 900
        #define CHOSEN "newer.h"
        #include CHOSEN
        #endif
        #ifndef MORE
        #define MORE 0
        #endif
        static __global__ void kernel(int *out) { *out = BOTH + MORE; }
        static struct Launcher { Launcher() { kernel<<<1, 1>>>(nullptr); } } launcher;
    """,
    "both.h": "#define BOTH 1 /* second remark */\n",
    "include/host.h": 'extern const char address[] = "http://one";\n',
    "newer.h": "#define MORE 100\n",
}


@dataclass(frozen=True)
class Compiler:
    program: Path

    def __call__(self, directory: Path, *more: str, front: tuple[Path, ...] = (), name="k.obj", env=None) -> bytes:
        output = [f"-Fo{name}", "-Z7"] if self.program.name == "cl" else ["-o", name]
        (directory / name).unlink(missing_ok=True)
        run(*front, self.program, "-Iinclude", *more, "-c", "k.cu", *output, cwd=directory, env=env or {})
        return (directory / name).read_bytes()


@pytest.fixture(
    scope="module",
    params=[
        "native nvcc",
        *(pytest.param(name, marks=WIDE) for name in OTHERS),
    ],
)
def compiler(request, vcwrap, tmp_path_factory) -> Compiler:
    backend, name = request.param.split()
    options = ["--cuda", tool("cuda-12.9")]
    if backend == "msvc":
        options = ["--cuda", windows_toolkit(), "--vs", request.getfixturevalue("real_studio").root]
    directory = tmp_path_factory.mktemp("caches") / "wrap"
    vcwrap("init", directory, "--backend", backend, "--cuda-arch", "8.0,9.0", *options)
    return Compiler(directory / "bin" / name)


class Ccache:
    def __init__(self, directory: Path) -> None:
        self.program = tool("ccache") / "bin/ccache"
        self.env = {"CCACHE_DIR": directory, "CCACHE_SLOPPINESS": "include_file_ctime,include_file_mtime"}

    def hits(self) -> int:
        lines = run(self.program, "--print-stats", env=self.env).stdout
        return sum(map(int, re.findall(r"^(?:direct|preprocessed)_cache_hit\t(\d+)", lines, re.MULTILINE)))


class Sccache:
    def __init__(self, directory: Path) -> None:
        self.program = tool("sccache") / "bin/sccache"
        self.env = {"SCCACHE_DIR": directory, "SCCACHE_SERVER_UDS": f"{directory}.socket", "SCCACHE_CONF": "/dev/null"}

    def hits(self) -> int:
        stats = json.loads(run(self.program, "--show-stats", "--stats-format=json", env=self.env).stdout)
        return sum(stats["stats"]["cache_hits"]["counts"].values())


@pytest.fixture(params=[Ccache, Sccache])
def cache(request, tmp_path_factory) -> Iterator[Ccache | Sccache]:
    cache = request.param(tmp_path_factory.mktemp("c") / "c")
    yield cache
    if request.param is Sccache:
        run(cache.program, "--stop-server", env=cache.env, check=False)


def test_comments_hit_and_the_code_of_any_pass_misses(compiler: Compiler, cache, tmp_path: Path) -> None:
    def build() -> bytes:
        return compiler(tmp_path, front=(cache.program,), env=cache.env)

    write_files(tmp_path, PROJECT)
    first = build()
    edit(tmp_path / "k.cu", "first remark", "another, longer remark")
    edit(tmp_path / "both.h", "second", "changed")
    assert (build() == first, cache.hits()) == (True, 1)
    assert compiler(tmp_path) == first

    edit(tmp_path / "include/host.h", "//one", "//two")
    assert b"http://two" in build()
    edit(tmp_path / "newer.h", "100", "200")
    build()
    assert ", 201;" in dump_fatbins(tmp_path / "k.obj", "-ptx")
    assert cache.hits() == 1


def test_a_header_whose_name_macros_assemble_is_followed(compiler: Compiler, cache, tmp_path: Path) -> None:
    assembled = PROJECT["k.cu"].replace('CHOSEN "newer.h"', "QUOTED(name) #name\n#define CHOSEN QUOTED(newer.h)")
    write_files(tmp_path, {**PROJECT, "k.cu": assembled})
    compiler(tmp_path, front=(cache.program,), env=cache.env)
    edit(tmp_path / "newer.h", "100", "200")
    compiler(tmp_path, front=(cache.program,), env=cache.env)
    assert ", 201;" in dump_fatbins(tmp_path / "k.obj", "-ptx")


@WIDE
def test_a_cached_compile_follows_its_options_and_lists_its_headers(compiler: Compiler, cache, tmp_path: Path) -> None:
    write_files(tmp_path, {**PROJECT, "include/host.h": "extern const char text[] = TEXT;\n"})
    listing = [] if compiler.program.name == "cl" else ["-MD", "-MF", "k.d"]
    for text in ("first text", "second text"):
        contents = compiler(tmp_path, f'-DTEXT="{text}"', *listing, front=(cache.program,), env=cache.env)
        assert text.encode() in contents
    if listing:
        assert {"both.h", "include/host.h", "newer.h"} <= set((tmp_path / "k.d").read_text().split())


def test_objects_of_one_program_differ(compiler: Compiler, tmp_path: Path) -> None:
    """One source twice, and another of the same name from another directory. No function has a name of its own."""
    source = PROJECT["k.cu"].rpartition("#endif")[2].replace("BOTH + MORE", "%d")
    write_files(tmp_path, {"a/k.cu": source % 1, "b/k.cu": source % 2})
    objects = [("a", "k.obj"), ("a", "again.obj"), ("b", "k.obj")]
    contents = [compiler(tmp_path / folder, "-fgpu-rdc", name=name) for folder, name in objects]
    assert len({re.findall(rb"__cudaRegisterLinkedBinary\w+", each)[0] for each in contents}) == len(objects)
    paths = [f"{folder}/{name}" for folder, name in objects]
    run(compiler.program.with_name("nvcc"), "-dlink", *paths, "-o", "linked.obj", cwd=tmp_path)
    assert len(set(re.findall(r"Function : (\S+)", dump_fatbins(tmp_path / "linked.obj", "-sass")))) == len(objects)
