"""Resource scripts, read back from the program under Wine."""

import struct

import pytest

from rigs import Bazel, run, write_files

WIDE = pytest.mark.wide
BITMAP = struct.pack("<3I2H6I", 40, 1, 2, 1, 32, 0, 8, 0, 0, 0, 0) + b"PIXL" + bytes(4)
ICON = struct.pack("<3H4B2H2I", 0, 1, 1, 1, 1, 0, 0, 1, 32, len(BITMAP), 22) + BITMAP
SCRIPT = r"""
#include <windows.h>
#include "names.h"
1 ICON "art\\app.ico"
1 RT_MANIFEST "app.manifest"
1 VERSIONINFO
FILEVERSION 1, 2, 3, BUILD
BEGIN
END
STRINGTABLE
BEGIN
    TITLE "Café C:\\art"
END
"""
FILES = {
    "app/BUILD": """
        load("@vcwrap//:resources.bzl", "windows_resources")

        cc_library(name = "version", defines = ["BUILD=77"])
        windows_resources(
            name = "resources",
            srcs = ["app.rc"],
            data = ["app.manifest", "art/app.ico", "names.h"],
            deps = [":version"],
        )
        cc_binary(name = "app", srcs = ["app.c"], deps = [":resources"])
        windows_resources(name = "iconless", srcs = ["app.rc"], data = ["app.manifest", "names.h"], deps = [":version"])
    """,
    "app/app.rc": SCRIPT,
    "app/names.h": "#define TITLE 1\n",
    "app/art/app.ico": ICON,
    "app/app.manifest": '<assembly xmlns="urn:schemas-microsoft-com:asm.v1" manifestVersion="1.0"/>',
    "app/app.c": r"""
        #include <windows.h>
        int putchar(int);
        int main(void) {
            static const int types[] = {3, 6, 16, 24};
            for (int i = 0; i < 4; i++) {
                HRSRC found = FindResourceA(NULL, MAKEINTRESOURCEA(1), MAKEINTRESOURCEA(types[i]));
                const unsigned char *data = LockResource(LoadResource(NULL, found));
                for (DWORD at = 0; at < 2 * SizeofResource(NULL, found); at++)
                    putchar("0123456789abcdef"[at % 2 ? data[at / 2] % 16 : data[at / 2] / 16]);
                putchar('\n');
            }
            return 0;
        }
    """,
}


@pytest.fixture(scope="module", params=["mingw", "clang-cl", "msvc"])
def wrappers(request, vcwrap, tmp_path_factory):
    if request.param != "mingw":
        return request.getfixturevalue("real_wrappers")(request.param)
    root = tmp_path_factory.mktemp("resources")
    vcwrap("init", root / "wrap", "--backend", request.param, "--cuda", "none", "--bazel", "7.7.1")
    return root / "wrap"


def project(directory, wrappers):
    return write_files(directory, {**FILES, ".bazelrc": f"import {wrappers}/vcwrap.bazelrc\nbuild --config=vcwrap\n"})


def compile_script(wrappers, directory, files, *options) -> bytes:
    write_files(directory, {**FILES, **files})
    run(wrappers / "bin/rc", "/nologo", "/d", "BUILD=77", *options, "app/app.rc", cwd=directory)
    return (directory / "app/app.res").read_bytes()


@WIDE
def test_the_rule_builds_them_into_the_program(wrappers, wine, tmp_path):
    with Bazel("7.7.1", project(tmp_path, wrappers)) as bazel:
        bazel.build("//app")
        icon, strings, version, manifest = map(bytes.fromhex, wine.run(bazel.bin / "app/app.exe").stdout.splitlines())
        assert icon == BITMAP
        assert "Café C:\\art" in strings.decode("utf-16-le")
        assert struct.pack("<2I4H", 0xFEEF04BD, 0x10000, 2, 1, 77, 3) in version
        assert manifest.decode() == FILES["app/app.manifest"]

        (tmp_path / "app/art/app.ico").write_bytes(ICON.replace(b"PIXL", b"EDIT"))
        bazel.build("//app")
        assert b"EDIT" in (bazel.bin / "app/app.exe").read_bytes()
        assert "app.ico" in bazel.build("//app:iconless", check=False).output


@pytest.mark.parametrize("wrappers", ["mingw", "clang-cl"], indirect=True)
@pytest.mark.parametrize(
    ("encoding", "pragma"), [("utf-8-sig", 1252), ("utf-16", 1252), ("cp1252", 1252), ("utf-8", 65001)]
)
def test_any_encoding_in_any_directory_gives_the_same_bytes(wrappers, tmp_path, encoding, pragma):
    clean = compile_script(wrappers, tmp_path / "clean", {}, "/c65001")
    assert "Café".encode("utf-16-le") in clean
    texts = {"app/app.rc": f"#pragma code_page({pragma})\n{SCRIPT}", "app/names.h": FILES["app/names.h"]}
    saved = {name: text.replace("\n", "\r\n").encode(encoding) for name, text in texts.items()}
    assert compile_script(wrappers, tmp_path / "as saved", saved) == clean


def test_an_error_leaves_no_output(wrappers, tmp_path):
    write_files(tmp_path, {"bad.rc": '1 ICON "absent.ico"\n'})
    result = run(wrappers / "bin/rc", "/fo", "bad.res", "bad.rc", cwd=tmp_path, check=False)
    assert result.returncode == 1
    assert "absent.ico" in result.output
    assert not (tmp_path / "bad.res").exists()
