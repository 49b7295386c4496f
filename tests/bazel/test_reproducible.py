"""The same sources and lock give the same bytes, and a debugger still finds the sources."""

import os
import re
import shlex
import time

import pytest

from rigs import ROOT, Bazel, run, write_files
from rigs.llvm import LLVM_VERSION
from rigs.projects import copy_project
from rigs.visual_studio import xwin

SOURCES = {
    "lib/stamp.c": """
        #include <stdio.h>
        #include "lib/stamp.h"
        __declspec(dllexport) int stamp(void) {
            return puts(__DATE__ __TIME__ __TIMESTAMP__ __FILE__ HERE);
        }
    """,
    "lib/stamp.h": "#define HERE __FILE__\n",
    "hidden.cc": "namespace { int twice(int n) { return 2 * n; } }\nint visible(int n) { return twice(n); }\n",
    "once.cc": """
        #ifdef __MINGW32__
        #include <mutex>
        void once(std::once_flag &flag) { std::call_once(flag, [] {}); }
        #endif
    """,
    "seven.asm": ".code\nseven proc\n ret\nseven endp\nend\n",
    "main.c": "int stamp(void);\n\nint main(void) {\n    return stamp() < 0;\n}\n",
}
PLACES = {
    "a": {"TZ": "UTC", "LANG": "C", "USER": "ada"},
    "another place é": {"TZ": "Asia/Tokyo", "LANG": "de_DE.UTF-8", "USER": "bo"},
}


def build(vcwrap, root, backend, env, *options):
    sdk = ["--vs", xwin(root / "sdk").root] if backend == "clang-cl" else []
    vcwrap("init", root / "wrap", "--backend", backend, *sdk, *options)
    source = write_files(root / "source", SOURCES)
    for number, file in enumerate(source.rglob("*.*")):
        os.utime(file, (0, len(str(root)) * 1000 + number))
    (source / "out").mkdir()
    for command in (
        ["cl", "/c", "/Z7", "/Od", "/I", source, source / "lib/stamp.c", "hidden.cc", "main.c", "/Foout/"],
        ["cl", "/c", "/Z7", "once.cc", "/Foout/"],
        ["ml64", "/c", "/Foout/seven.obj", "seven.asm"],
        ["lib", "/OUT:out/static.lib", "out/hidden.obj", "out/seven.obj"],
        ["link", "/DLL", "/NOENTRY", "/DEBUG", "/EXPORTALL", "/OUT:out/stamp.dll", "out/stamp.obj", "out/static.lib"],
        ["link", "/DEBUG", "/OUT:out/main.exe", "out/main.obj", "out/stamp.lib", "Kernel32.lib"],
    ):
        run(root / "wrap/bin" / command[0], *command[1:], cwd=source, env=env)
    return source / "out"


@pytest.mark.parametrize("backend", ["mingw", "clang-cl"])
def test_every_output_is_the_same_in_another_place_and_time(vcwrap, tmp_path, backend):
    outputs = []
    for place, env in PLACES.items():
        outputs.append(build(vcwrap, tmp_path / place, backend, env))
        time.sleep(1.1)  # A time stamp counts seconds.
    assert {path.suffix for path in outputs[0].iterdir()} == {".obj", ".lib", ".dll", ".exe", ".pdb"}
    vcwrap("diff", *outputs)
    assert len({(tmp_path / place / "wrap/vcwrap.lock").read_text() for place in PLACES}) == 1


def test_no_reproducible_adds_none_of_the_flags(vcwrap, tmp_path):
    outputs = [build(vcwrap, tmp_path / place, "mingw", env, "--no-reproducible") for place, env in PLACES.items()]
    assert "path" in vcwrap("diff", *outputs, check=False).stdout
    for command in (["cl", "/c", "/Z7", "a.c"], ["link", "/DEBUG", "a.obj"]):
        text = vcwrap("explain", tmp_path / "a/wrap", "--", *command).stdout
        assert not re.search("Brepro|prefix-map|compilation-dir|__DATE__|PDBALTPATH|incremental-linker", text)


@pytest.mark.parametrize("backend", ["mingw", "clang-cl"])
def test_an_address_resolves_to_its_line_under_the_printed_mapping(vcwrap, tmp_path, backend):
    program = build(vcwrap, tmp_path, backend, {}) / "main.exe"
    printed = re.search(r'information has "(.*)" in place', vcwrap("init", tmp_path / "wrap").stdout)[1]
    symbols = run("llvm-pdbutil-19", "dump", "--symbols", program.with_suffix(".pdb")).stdout
    offset = int(re.search(r"`main`\n.*addr = 0001:(\d+)", symbols)[1])
    place = run("llvm-symbolizer-19", f"--obj={program}", "--relative-address", hex(0x1000 + offset)).stdout.split()[1]
    file, line, _ = place.replace(printed, str(tmp_path / "source")).replace("\\", "/").split(":")
    assert (tmp_path / "source" / file).read_text().splitlines()[int(line) - 1] == "int main(void) {"


@pytest.mark.parametrize(
    ("backend", "flags", "debugger"),
    [
        ("mingw", "/Z7", "lldb"),
        ("clang-cl", "/Z7", "lldb"),
        ("mingw", "/Z7 -gdwarf", "lldb"),
        ("mingw", "/Z7 -gdwarf", "gdb"),
        ("native", "-g", "lldb"),
        ("native", "-g", "gdb"),
    ],
)
def test_a_debugger_lists_the_source_under_the_printed_mapping(vcwrap, tmp_path, backend, flags, debugger):
    sdk = ["--vs", xwin(tmp_path / "sdk").root] if backend == "clang-cl" else []
    printed = vcwrap("init", tmp_path / "wrap", "--backend", backend, *sdk).stdout
    source = write_files(tmp_path / "source", {"app/main.c": "int main(void) {\n    return 6 * 7;\n}\n"})
    run(tmp_path / "wrap/bin/cc", *flags.split(), "app/main.c", "-o", "main.exe", cwd=source)
    mapping = re.search(rf"^ +{debugger} +(.*ROOT)", printed, re.MULTILINE)[1].replace("ROOT", str(source))
    command = {
        "lldb": [f"lldb-{LLVM_VERSION}", "--batch", "--no-lldbinit", "-o", mapping, "-o", "source list -n main"],
        "gdb": ["gdb", "-batch", "-nx", "-ex", mapping, "-ex", "list main"],
    }[debugger]
    assert "return 6 * 7;" in run(*command, source / "main.exe", cwd=tmp_path).stdout


@pytest.mark.wide
@pytest.mark.parametrize("mode", ["dbg", "opt"])
def test_bazel_builds_the_same_bytes_twice_as_the_ci_recipe_does(vcwrap, tmp_path, mode):
    compare = shlex.split(re.search(r"run: vcwrap (diff .*)", (ROOT / "examples/ci/reproducible.yml").read_text())[1])
    places = ("first", "second-place")
    for place in places:
        vcwrap("init", tmp_path / f"{place}-wrap", "--backend", "mingw", "--bazel", "7.7.1")
        copy_project("examples/hello", tmp_path / place, tmp_path / f"{place}-wrap")
    with Bazel("7.7.1", tmp_path / places[0]) as first, Bazel("7.7.1", tmp_path / places[1]) as second:
        for bazel in (first, second):
            bazel.build("--config=vcwrap", "-c", mode, "//...")
        assert (first.bin / "hello.exe").exists()
        vcwrap(*compare, cwd=tmp_path)
