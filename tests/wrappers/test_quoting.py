"""Seeded properties: any argument list survives each quoting, as the real program on the other side reads it."""

import json
import random
import re
import shlex
import subprocess

import pytest

from rigs import ROOT, run, tool, write_files
from rigs.visual_studio import xwin

PIECES = [*" \t\"'\\\\\\,;%$&^|<>#=@*?!`(){}~-/ab", "é", "注", "😀", '\\"', '""', "%PATH%"]
SEEDS = [1, *(pytest.param(seed, marks=pytest.mark.wide) for seed in range(2, 6))]


def words(seed, count=150):
    generator = random.Random(seed)
    return ["".join(generator.choices(PIECES, k=generator.randrange(9))) for _ in range(count)]


def c_string(text):
    return '"' + re.sub(r'["\\?]', r"\\\g<0>", text).replace("\t", "\\t") + '"'


def gcc_escaped(word):
    return re.sub(r"""['"\\ \t]""", r"\\\g<0>", word) or "''"


WRITERS = {
    "gcc.obj.params": lambda arguments: "\n".join(map(gcc_escaped, arguments)).encode(),
    "shell.obj.params": lambda arguments: "\n".join(map(shlex.quote, arguments)).encode(),
    "windows.rsp": lambda arguments: subprocess.list2cmdline(arguments).encode(),
    "wide.rsp": lambda arguments: subprocess.list2cmdline(arguments).encode("utf-16"),
}


@pytest.fixture(scope="module")
def wrappers(vcwrap, tmp_path_factory):
    root = tmp_path_factory.mktemp("wrappers")
    vcwrap("init", root / "mingw", "--backend", "mingw")
    vcwrap("init", root / "clang-cl", "--vs", xwin(root / "sdk").root)
    vcwrap("init", root / "native", "--backend", "native", "--cuda", tool("cuda-13.0"), "--cuda-arch", "8.0")
    return root


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", WRITERS)
def test_vcwrap_reads_each_kind_of_response_file(vcwrap, wrappers, tmp_path, name, seed):
    arguments = [f"/DA={word}" for word in words(seed)]
    write_files(tmp_path, {name: WRITERS[name](arguments)})
    report = vcwrap.json("explain", wrappers / "mingw", "--json", "--", "cl", "/c", "a.c", f"@{name}", cwd=tmp_path)
    assert [each["input"] for each in report["arguments"][2:]] == arguments


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("padding", [0, 3000], ids=["command line", "response file"])
@pytest.mark.parametrize(
    ("backend", "language"), [("mingw", "c++"), ("clang-cl", "c++"), ("native", "c++"), ("native", "cuda")]
)
def test_the_real_compilers_read_what_vcwrap_writes(wrappers, tmp_path, backend, language, padding, seed):
    values = [c_string(word) for word in words(seed)]
    same = "constexpr bool same(const char *a, const char *b) { return *a == *b && (!*a || same(a + 1, b + 1)); }\n"
    checks = "".join(f'static_assert(same(A{n}, {value}), "");\n' for n, value in enumerate(values))
    arguments = [f"-DA{n}={value}" for n, value in enumerate(values)] + [f"-I{'d' * 30}{n}" for n in range(padding)]
    write_files(tmp_path, {"a.cc": same + checks, "a.o.params": WRITERS["gcc.obj.params"](arguments)})
    run(wrappers / backend / "bin/cc", "-x", language, "-c", "a.cc", "-o", "a.o", "@a.o.params", cwd=tmp_path)
    assert (tmp_path / "a.o").exists()


@pytest.mark.parametrize("seed", SEEDS)
def test_windows_reads_the_command_line_that_vcwrap_exe_writes(vcwrap_exe, tmp_path, seed):
    run("x86_64-w64-mingw32-gcc", ROOT / "tests/rigs/print_arguments_windows.c", "-o", tmp_path / "print.exe")
    fingerprint = "[vcwrap]\nfingerprint = 0\n"
    files = {
        "vcwrap.ini": "[vcwrap]\nbackend = msvc",
        "vcwrap.lock": fingerprint + "[settings]\nvcwrap.backend = msvc\n[facts]\nbackend = msvc",
        "vcwrap.local": fingerprint,
    }
    arguments = [*words(seed), "two\nlines"]
    result = vcwrap_exe("run", write_files(tmp_path / "wrap", files), "--", tmp_path / "print.exe", *arguments)
    assert json.loads(result.stdout) == arguments
