"""What the msvc back end adds to Microsoft's real tools: headers, paths, debug information and reproducible bytes."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from rigs import run, write_files
from rigs.hosts import Host, windows_host

NOTE = "Note: including file: "
MAIN = "int main(void) { return 0; }\n"
WIDE = pytest.mark.wide


@pytest.fixture
def linux(real_wrappers) -> Host:
    return Host(real_wrappers("msvc"))


@pytest.fixture(params=["linux", "windows"])
def host(request, real_studio) -> Host:
    if request.param == "linux":
        return request.getfixturevalue("linux")
    return windows_host(request.getfixturevalue("vcwrap_exe"), request.getfixturevalue("wine"), real_studio.root)


def notes(text: str) -> list[str]:
    return [line.removeprefix(NOTE).replace("\\", "/") for line in text.splitlines() if line.startswith(NOTE)]


def types_in(pdb: Path) -> str:
    return run("llvm-pdbutil-19", "dump", "--types", pdb).stdout


def test_the_time_macros_are_a_fixed_real_date(host, tmp_path) -> None:
    write_files(tmp_path, {"t.c": "__DATE__ __TIME__ __TIMESTAMP__\n"})
    printed = host("cl", "/EP", "/WX", '/D__TIME__="mine"', "t.c", cwd=tmp_path).stdout
    assert printed.strip() == '"Jan  1 1970" "mine" "Thu Jan  1 00:00:00 1970"'


def test_a_compile_does_not_read_the_hosts_fonts(linux, tmp_path) -> None:
    write_files(tmp_path, {"m.c": MAIN, "fonts.conf": "<fontconfig><unclosed"})
    fonts = {"FONTCONFIG_FILE": tmp_path / "fonts.conf", "FONTCONFIG_SYSROOT": "/"}
    assert linux("cl", "/nologo", "/c", "m.c", cwd=tmp_path, env=fonts).stderr == ""


@pytest.mark.quick
def test_exactly_the_headers_read_are_reported(host, tmp_path) -> None:
    read = ["Файл.h", "ā.h", "Zoë.h", "Inc/表/Zeta.h"]
    source = "".join(f'#include "{name}"\n' for name in [*read[:3], "表/ZETA.H", "stddef.h", "ā.h"])
    decoys = ["base.h", "a.h", "план.h", "Inc/x/Zeta.h"]
    write_files(tmp_path, {"k.c": source, **dict.fromkeys(read + decoys, "")})
    result = host("cl", "/c", "/utf-8", "/IInc", "/showIncludes", "-MD", "-MF", "k.d", "k.c", cwd=tmp_path)
    assert sorted(notes(result.stdout)) == sorted(read)
    assert sorted((tmp_path / "k.d").read_text().replace("\\\n", "").split()) == sorted(["k.o:", "k.c", *read])


def test_the_assembler_reports_its_includes(linux, tmp_path) -> None:
    files = {"s/m.asm": "INCLUDE One.inc ; why\nend\n", "inc/one.inc": "  include <two.inc>\n", "inc/two.inc": ""}
    write_files(tmp_path, {**files, "g.S": ".globl f\n"})
    linux("ml64", "-MD", "-MF", "m.d", "/Iinc", "/c", "s/m.asm", "-o", "out.obj", cwd=tmp_path)
    assert (tmp_path / "m.d").read_text().replace("\\\n", "").split() == ["out.obj:", *files]
    assert (tmp_path / "out.obj").exists()
    assert "use the clang-cl or mingw back end" in linux("ml64", "/c", "g.S", cwd=tmp_path, check=False).stderr


def test_reports_name_files_that_exist(linux, tmp_path) -> None:
    project = write_files(tmp_path / "A=B", {"K.c": '#include "zeta.h"\n', "Inc/Zeta.h": "int z;\n", "inc/x.h": ""})
    linux("cl", "/P", f"/I{project}/Inc", "/sourceDependencies", "d.json", "K.c", cwd=project)
    data = json.loads((project / "d.json").read_text())["Data"]
    assert (data["Source"], data["Includes"]) == (f"{project}/K.c", [f"{project}/Inc/Zeta.h"])
    assert f'#line 1 "{project}/Inc/Zeta.h"' in (project / "K.i").read_text()


def test_messages_are_utf8_and_outlive_bazels_sandbox(linux, tmp_path) -> None:
    body = "int {}(void) {{ int unused; return 0; }}\n"
    files = {"файл.c": '#include "é.h"\n' + body.format("f"), "inc/é.h": body.format("g"), "bazel-out/.keep": ""}
    execroot = write_files(tmp_path / "sandbox/1/execroot/_main", files)
    result = linux("cl", "/nologo", "/c", "/utf-8", "/W4", "/Z7", "/Iinc", "файл.c", "/Fobazel-out/o.obj", cwd=execroot)
    warning = "warning C4101: 'unused': unreferenced local variable\n"
    assert result.raw_stdout.decode() == f"inc/é.h(1): {warning}файл.c(2): {warning}"


@pytest.mark.parametrize("place", ["c", "c=/" + "d" * 130])
def test_the_linker_finds_a_pdb_from_another_directory(linux, tmp_path, place) -> None:
    source = write_files(tmp_path / place, {"a.c": f"struct Mine {{ int x; }} mine;\n{MAIN}", "pdb/.keep": ""})
    linux("cl", "/c", "/Zi", "/Fdpdb/x.pdb", "a.c", cwd=source)
    (tmp_path / "l").mkdir()
    linux("link", "/DEBUG", "/WX", f"../{place}/a.obj", cwd=tmp_path / "l")
    assert "`Mine`" in types_in(tmp_path / "l/a.pdb")


def test_under_bazel_the_object_holds_its_debug_information(host, tmp_path) -> None:
    write_files(tmp_path, {"a.c": f"struct Mine {{ int x; }} mine;\n{MAIN}", "bazel-out/.keep": ""})
    assert host("cl", "/nologo", "/c", "/Z7", "/Zi", "a.c", "/Fobazel-out/a.obj", cwd=tmp_path).output == ""
    assert not list(tmp_path.rglob("*.pdb"))
    host("link", "/DEBUG", "/WX", "bazel-out/a.obj", cwd=tmp_path)
    assert "`Mine`" in types_in(tmp_path / "a.pdb")


def test_compiles_that_share_a_pdb_lose_no_type(linux, tmp_path) -> None:
    names = [f"T{number}" for number in range(4)]
    write_files(tmp_path, {"main.c": MAIN, **{f"{n}.c": f"struct {n} {{ int x; }} v{n};\n" for n in names}})
    with ThreadPoolExecutor(len(names)) as pool:
        list(pool.map(lambda name: linux("cl", "/c", "/Zi", "/FS", "/Fdshared", f"{name}.c", cwd=tmp_path), names))
    linux("cl", "/Zi", "/Fdshared", "main.c", *(f"{name}.obj" for name in names), "/link", "/WX", cwd=tmp_path)
    types = types_in(tmp_path / "main.pdb")
    assert [name for name in names if f"`{name}`" in types] == names


def build_everything(host: Host, directory: Path, spelled: Path) -> dict[str, bytes]:
    files = {
        "src/f.c": '#include "h.h"\n#include <stddef.h>\n__declspec(dllexport) const char *f(void) { return h(); }\n',
        "inc/h.h": "static const char *h(void) { return __FILE__ __DATE__; }\n",
        "main.c": "const char *f(void);\nint seven(void);\nint main(void) { return !f() + seven() - 7; }\n",
        "m.asm": ".code\nseven proc\nmov eax, 7\nret\nseven endp\nend\n",
        "out/.keep": "",
    }
    write_files(directory, files)
    for command in (
        ["cl", "/c", "/Z7", "/I", spelled / "inc", spelled / "src/f.c", "main.c", "/Foout/"],
        ["ml64", "/c", "/Foout/m.obj", "m.asm"],
        ["lib", "/OUT:out/m.lib", "out/m.obj"],
        ["link", "/DLL", "/DEBUG", "/OUT:out/f.dll", "out/f.obj"],
        ["link", "/DEBUG", "/OUT:out/main.exe", "out/main.obj", "out/f.lib", "out/m.lib"],
    ):
        host(*command, cwd=directory)
    return {path.name: path.read_bytes() for path in (directory / "out").iterdir() if path.suffix != ".pdb"}


def test_the_same_bytes_from_very_different_directories(host, wine, tmp_path) -> None:
    near = tmp_path / "a"
    # Windows itself starts no program in a directory beyond 258 characters.
    far = tmp_path.joinpath(*(["a long name"] * 6 if host.wine else ["a long=name"] * 24))
    link = tmp_path / "link"
    link.symlink_to(far)
    first, second = build_everything(host, near, near), build_everything(host, far, link)
    assert {Path(name).suffix for name in first} >= {".obj", ".lib", ".dll", ".exe", ".exp"}
    assert [name for name in first if first[name] != second[name]] == []
    wine.run(near / "out/main.exe")


def test_an_equals_sign_in_the_directory_changes_no_byte_silently(host, tmp_path) -> None:
    places = [write_files(tmp_path / name, {"a.c": MAIN}) for name in ("a", "x=y")]
    for place in places:
        host("cl", "/c", "a.c", cwd=place)
    assert len({(place / "a.obj").read_bytes() for place in places}) == 1
    assert ("another directory" in host("cl", "/c", "/Z7", "a.c", cwd=places[1]).stderr) == bool(host.wine)


@WIDE
def test_the_same_bytes_of_intermediate_code_and_of_sources_above(linux, tmp_path) -> None:
    objects = []
    for name in ("a", "b/" + "c" * 140):
        root = write_files(tmp_path / name, {"src/a.c": MAIN, "build/.keep": ""})
        linux("cl", "/c", "/Z7", "../src/a.c", cwd=root / "build")
        linux("cl", "/c", "/GL", "/Fogl.obj", "../src/a.c", cwd=root / "build")
        objects.append([(root / "build" / file).read_bytes() for file in ("a.obj", "gl.obj")])
    assert objects[0] == objects[1]


@pytest.mark.parametrize("length", [97, pytest.param(230, marks=WIDE)])
def test_a_header_above_a_long_include_directory(linux, tmp_path, length) -> None:
    directory = Path(str(tmp_path).ljust(116, "w"))
    parent = "/".join(["i" * 45] * 6)[: length - 4].rstrip("/")
    files = {"a.c": '#include "h.h"\n', f"{parent}/sub/h.h": '#include "../up.h"\n', f"{parent}/up.h": ""}
    result = linux("cl", "/c", "/showIncludes", f"/I{parent}/sub", "a.c", cwd=write_files(directory, files))
    assert notes(result.stdout) == [f"{parent}/sub/h.h", f"{parent}/up.h"]


def test_paths_beyond_260_characters(host, tmp_path) -> None:
    deep = "/".join(["a-folder-with-a-rather-long-name"] * 8)
    files = {"b.c": "const char *file = __FILE__;\n", "b.obj.params": f"/c\n{deep}/b.c\n/Fo{deep}/b.obj\n"}
    write_files(tmp_path / deep, files)
    host("cl", f"@{deep}/b.obj.params", cwd=tmp_path)
    assert f"{deep}/b.c".encode() in (tmp_path / deep / "b.obj").read_bytes().replace(b"\\", b"/")


def test_a_command_too_long_for_windows(host, tmp_path) -> None:
    folders = [word for number in range(500) for word in ("/I", f"folder-{number:070}")]
    lines = [r"/DTAG=\"red\ fox\"", "/DNAME=日本", *folders, "/EP", "/utf-8", "a.c"]
    write_files(tmp_path, {"a.obj.params": "\n".join(lines), "a.c": "TAG NAME\n"})
    assert host("cl", "@a.obj.params", cwd=tmp_path).stdout.strip() == '"red fox" 日本'


def test_a_dash_mt_beside_the_dependency_file_chooses_the_runtime(linux, tmp_path) -> None:
    write_files(tmp_path, {"b.c": ""})
    for flags, library in ((["-MD", "-MF", "a.d", "-MT"], b"LIBCMT"), (["-MD", "-MF", "a.d", "/O2", "-MD"], b"MSVCRT")):
        assert linux("cl", "/nologo", *flags, "/Foout.obj", "/c", "--", "b.c", cwd=tmp_path).stderr == ""
        assert library in (tmp_path / "out.obj").read_bytes()


def test_the_callers_search_path_keeps_its_order_and_loses_other_toolsets(host, tmp_path) -> None:
    old = tmp_path / "old/VC/Tools/MSVC/14.16.1/include"
    write_files(old, {"stale.h": ""})
    write_files(tmp_path, {"mine/stddef.h": "mine\n", "a.c": "#include <stddef.h>\n#include <stale.h>\n"})
    env = {"INCLUDE": f"{host.native(tmp_path / 'mine')};{host.native(old)}"}
    result = host("cl", "/EP", "a.c", cwd=tmp_path, env=env, check=False)
    assert result.stdout.split() == ["mine"]
    assert "'stale.h'" in result.stderr


def test_host_flags_that_nvcc_passes_as_one_word_arrive(host, tmp_path) -> None:
    write_files(tmp_path, {"k.cu": "_DLL WORD TEXT\n"})
    words = ["-D__CUDACC_VER_MAJOR__=13", "-EP", "-TP", " /nologo /DWORD=1 /MD -Ia /c", "-DTEXT=a -b", "k.cu"]
    result = host("cl", *words, cwd=tmp_path)
    assert (result.stdout.strip(), result.stderr) == ("1 1 a -b", "k.cu\n")


def test_mt_tells_cmake_that_the_manifest_changed(linux, tmp_path) -> None:
    write_files(tmp_path, {"a.manifest": '<assembly xmlns="urn:schemas-microsoft-com:asm.v1" manifestVersion="1.0"/>'})

    def status(manifest: str) -> int:
        words = ["/nologo", "/manifest", tmp_path / manifest, f"/out:{tmp_path}/b.manifest", "/notify_update"]
        return linux("mt", *words, check=False).returncode

    assert [status("a.manifest"), status("a.manifest")] == [0xBB, 0]
    assert status("missing.manifest") not in (0, 0xBB)


@WIDE
def test_link_dumps_with_a_very_long_command(linux, tmp_path) -> None:
    name = "n" * 150 + ".obj"
    linux("cl", "/c", "a.c", f"/Fo{name}", cwd=write_files(tmp_path, {"a.c": MAIN}))
    assert linux("link", "/dump", *[name] * 200, cwd=tmp_path).stdout.count("Dump of file") == 200
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.c", name]
