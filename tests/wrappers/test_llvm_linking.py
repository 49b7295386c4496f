"""The LLVM back ends on Microsoft's real libraries: what link.exe would find, they find."""

import shutil

import pytest

from rigs import run, write_files
from rigs.llvm import copy_llvm
from rigs.projects import exported_names

MAIN = "int main(void) { return 0; }\n"
WIDE = '#include <stdio.h>\n#include <wchar.h>\nint wmain(void) { return puts("wide") < 0; }\n'
MANIFEST = '<assembly xmlns="urn:schemas-microsoft-com:asm.v1" manifestVersion="1.0"><file name="{}"/></assembly>'


@pytest.fixture
def call(real_wrappers, vcwrap, tmp_path_factory, tmp_path):
    """call("clang-cl", "cl", ...) runs a wrapper in tmp_path."""

    def directory(backend):
        if backend != "mingw":
            return real_wrappers(backend)
        path = tmp_path_factory.getbasetemp() / "linking-mingw"
        if not path.exists():
            vcwrap("init", path, "--backend", "mingw", "--cuda", "none")
        return path

    def wrapper(backend, name, *arguments, **options):
        return run(directory(backend) / "bin" / name, *arguments, cwd=tmp_path, **options)

    wrapper.directory = directory
    return wrapper


@pytest.mark.parametrize(("backend", "flags"), [("msvc", []), ("clang-cl", []), ("clang-cl", ["-flto=thin"])])
def test_everything_is_exported_even_under_the_names_of_keywords(call, tmp_path, backend, flags):
    write_files(tmp_path, {"a.c": "int f(void) { return 7; }\nint VERSION = 1, DATA = 2;\nvoid NAME(void) {}\n"})
    call(backend, "cl", "/c", "a.c", *flags)
    call(backend, "link", "/DLL", "/EXPORTALL", "/WX", "a.obj")
    assert exported_names(tmp_path / "a.dll") == {"f", "VERSION", "DATA", "NAME"}


def test_exporting_everything_from_unreadable_objects_is_refused(call, tmp_path):
    write_files(tmp_path, {"a.c": "int f(void) { return 7; }\n"})
    call("msvc", "cl", "/c", "/GL", "a.c")
    result = call("msvc", "link", "/DLL", "/EXPORTALL", "a.obj", check=False)
    assert result.returncode == 1
    assert "a.obj cannot be read, as with any object of /GL" in result.stderr


@pytest.mark.parametrize("flags", ["/Z7 /MT", "/Z7 /MTd", "/MD -flto=thin"])
def test_the_runtime_libraries_link_without_a_word(call, tmp_path, flags):
    write_files(tmp_path, {"a.c": MAIN})
    call("clang-cl", "cl", "/c", "a.c", *flags.split())
    assert call("clang-cl", "link", "/DEBUG", "/WX", "a.obj").output == ""
    assert {path.name for path in tmp_path.iterdir()} == {"a.c", "a.obj", "a.exe", "a.pdb"}


def test_options_that_llvm_lacks_are_not_taken_for_files(call, tmp_path):
    write_files(tmp_path, {"a.c": MAIN})
    assert call("clang-cl", "cl", "/c", "/Zf", "/Gu", "/pathmap:a=b", "/Foa.obj", "--", "a.c").output == ""
    assert call("clang-cl", "link", "/NOEXP", "/WX:4006", "a.obj").output == ""
    assert call("clang-cl", "lib", "/WX:4006", "/OUT:a.lib", "a.obj").output == ""
    assert "NONESUCH" in call("clang-cl", "lib", "/NONESUCH", "/OUT:a.lib", "a.obj").output


def test_mt_merges_manifests_and_refuses_to_embed_one(call, tmp_path):
    write_files(tmp_path, {f"{name}.manifest": MANIFEST.format(f"{name}.dll") for name in "ab"})
    call("clang-cl", "mt", "/nologo", "/manifest", "a.manifest", tmp_path / "b.manifest", "/out:c.manifest")
    assert "b.dll" in (tmp_path / "c.manifest").read_text()
    result = call("clang-cl", "mt", "-manifest", "a.manifest", "-outputresource:a.exe", check=False)
    assert result.returncode == 1
    assert "/MANIFEST:EMBED" in result.stderr


def test_mingw_finds_the_entry_point_and_dwarf_inside_a_library(call, wine, tmp_path):
    write_files(tmp_path, {"a.c": WIDE, "b.c": "int b;\n"})
    call("mingw", "cl", "/c", "a.c", "-gdwarf")
    call("mingw", "cl", "/c", "b.c")
    call("mingw", "lib", "/OUT:a.lib", "a.obj")
    call("mingw", "link", "b.obj", "a.lib")
    assert wine.run(tmp_path / "b.exe").stdout == "wide\n"
    assert "wmain" in run("llvm-dwarfdump-19", "--name=wmain", tmp_path / "b.exe").stdout


@pytest.mark.parametrize("backend", ["clang-cl", "mingw"])
@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("link /DEBUG /OUT:a.exe a.obj Kernel32.lib", "a.exe"),
        ("link /DLL /EXPORTALL /OUT:a.dll a.obj", "a.dll"),
        ("cl /Fob.obj a.c /link Kernel32.lib", "a.exe"),
        ("rc /fo a.res a.rc", "a.res"),
    ],
)
def test_the_script_of_explain_makes_the_same_bytes(call, vcwrap, tmp_path, backend, command, output):
    write_files(tmp_path, {"a.c": WIDE, "a.rc": '1 RCDATA "res\\\\é.txt"\n'.encode("utf-16"), "res/é.txt": "data"})
    call(backend, "cl", "/c", "/Z7", "a.c")
    call(backend, *command.split())
    right = (tmp_path / output).read_bytes()
    (tmp_path / output).unlink()
    report = vcwrap.json("explain", call.directory(backend), "--json", "--", *command.split(), cwd=tmp_path)
    run("sh", "-c", "\n".join(report["script"]), cwd=tmp_path)
    assert (tmp_path / output).read_bytes() == right


def test_init_names_an_llvm_that_is_too_old_for_the_cpp_library(vcwrap, real_studio, tmp_path):
    clang = copy_llvm(tmp_path / "llvm") / "bin/clang"
    shutil.move(clang, clang.with_name("real"))
    clang.write_text(f'#!/bin/sh\n[ "$1" = -dumpversion ] && echo 7.1.0 || exec {clang.with_name("real")} "$@"\n')
    clang.chmod(0o755)
    arguments = ["--backend", "clang-cl", "--vs", real_studio.root, "--llvm", tmp_path / "llvm", "--cuda", "none"]
    message = vcwrap.refusal("init", tmp_path / "wrap", *arguments)
    assert "LLVM 7.1.0" in message
    assert "STL1000" in message
