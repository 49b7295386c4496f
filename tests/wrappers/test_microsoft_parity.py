"""What the LLVM back ends make, beside what Microsoft's tools make of the same inputs."""

import re
import shutil
from xml.etree import ElementTree

import pytest

from rigs import ROOT, run, write_files
from rigs.llvm import SYSTEM

LLVM = ["clang-cl", "mingw"]
ALL = ["msvc", *LLVM]
MAIN = "int main(void) { return 0; }\n"
ASM = "urn:schemas-microsoft-com:asm.v"
SETTINGS = "http://schemas.microsoft.com/SMI/2016/WindowsSettings"


@pytest.fixture(scope="module")
def wrappers(request, vcwrap, tmp_path_factory):
    mingw = tmp_path_factory.mktemp("parity") / "wrap"
    vcwrap("init", mingw, "--backend", "mingw", "--cuda", "none", "--bazel", "7.7.1")
    return lambda backend: mingw if backend == "mingw" else request.getfixturevalue("real_wrappers")(backend)


@pytest.fixture
def call(wrappers, tmp_path):
    def call(backend, name, *arguments, **options):
        return run(wrappers(backend) / "bin" / name, *arguments, **{"cwd": tmp_path, **options})

    return call


def manifest(space="3", level="asInvoker", name="A"):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
        <!-- <remark> -->
        <assembly xmlns="{ASM}1" manifestVersion="1.0" xmlns:v3="{ASM}3">
          <assemblyIdentity type='win32' name="Café &amp; Co" version="1.0.0.0"/>
          <trustInfo xmlns="{ASM}{space}"><security><requestedPrivileges>
            <requestedExecutionLevel level="{level}" uiAccess="false"/>
          </requestedPrivileges></security></trustInfo>
          <v3:application><v3:windowsSettings xmlns:ws="{SETTINGS}">
            <ws:longPathAware>true</ws:longPathAware>
          </v3:windowsSettings></v3:application>
          <dependency><dependentAssembly>
            <assemblyIdentity type="win32" name="{name}" version="1.0.0.0"/>
          </dependentAssembly></dependency>
        </assembly>""".lstrip()


def meaning_of(path):
    """Each element with its parents, attributes and text. Windows takes asm.v1 to v3 for one namespace."""

    def walk(element, parents):
        here = f"{parents}/{re.sub(ASM + '[123]', '', element.tag)}"
        yield here, sorted(element.attrib.items()), (element.text or "").strip()
        for child in element:
            yield from walk(child, here)

    [text] = re.findall(rb"(?s)<assembly[ >].*</assembly>", path.read_bytes())
    return sorted(walk(ElementTree.fromstring(text), ""))


@pytest.mark.parametrize(
    ("manifests", "options"),
    [
        ([manifest()], []),
        ([manifest("2"), manifest("3", name="B")], []),
        ([manifest(level="highestAvailable")], ["/MANIFESTUAC:level='highestAvailable' uiAccess='false'"]),
        ([manifest(level="requireAdministrator").replace("UTF-8", "UTF-16").encode("utf-16")], ["/MANIFESTUAC:NO"]),
        ([f'<assembly xmlns="{ASM}1" manifestVersion="1.0"/>'], ["/MANIFESTDEPENDENCY:type='win32' name='C'"]),
    ],
    ids=["one", "two", "level", "utf-16", "empty"],
)
def test_an_embedded_manifest_says_what_links_does(call, tmp_path, manifests, options):
    files = {f"{number}.manifest": text for number, text in enumerate(manifests)}
    write_files(tmp_path, {**files, "a.c": MAIN})
    options = [*options, "/MANIFEST:EMBED", *(f"/MANIFESTINPUT:{name}" for name in files)]
    for backend in ALL:
        call(backend, "cl", "a.c", f"/Fe{backend}.exe", "/link", *options)
        assert meaning_of(tmp_path / f"{backend}.exe") == meaning_of(tmp_path / "msvc.exe"), backend


def test_mt_merges_as_microsofts_does(call, tmp_path):
    write_files(tmp_path, {"a.manifest": manifest("2"), "b.manifest": manifest("3", name="B")})
    for backend in ALL:
        call(backend, "mt", "/nologo", "-manifest", "a.manifest", "b.manifest", f"-out:{backend}.xml")
        assert meaning_of(tmp_path / f"{backend}.xml") == meaning_of(tmp_path / "msvc.xml"), backend


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (manifest(level="requireAdministrator"), "/MANIFESTUAC:NO"),
        (manifest()[:-3], "not well-formed"),
        (manifest().replace("xmlns:ws", "xmlns:other"), "not well-formed"),
        (manifest().encode("cp1252"), "neither UTF-8"),
        ("<a>" * 5000, "not well-formed"),
        ("<project/>", "is no manifest"),
    ],
    ids=["level", "cut", "prefix", "encoding", "deep", "other"],
)
def test_a_bad_manifest_is_named(call, tmp_path, text, message):
    write_files(tmp_path, {"a.manifest": text})
    result = call("mingw", "link", "a.obj", "/MANIFEST:EMBED", "/MANIFESTINPUT:a.manifest", check=False)
    assert message in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["a.manifest"]


def test_headers_and_exports_are_those_of_link(call, tmp_path):
    write_files(tmp_path, {"a.c": f"__declspec(dllexport) int f(void) {{ return 1; }}\n{MAIN}", "plain.c": MAIN})
    facts = {}
    for backend in ALL:
        call(backend, "cl", "a.c", f"/Fe{backend}.exe")
        call(backend, "cl", "plain.c")
        shown = run(SYSTEM / "bin/llvm-readobj", "--file-headers", "--coff-exports", tmp_path / f"{backend}.exe").stdout
        facts[backend] = re.findall(r".*(?:IMAGE_|[Ss]ystemVersion|SizeOfStack|SizeOfHeap|ImageBase|Name:).*", shown)
        assert facts[backend] == facts["msvc"]
    assert sorted(path.stem for path in tmp_path.glob("*.lib")) == sorted(ALL)


STRINGS = 'STRINGTABLE {{\n {} "© Müller €" // Müller\n}}\n'
WESTERN, UNICODE = STRINGS.format(1).encode("cp1252"), STRINGS.format(2)


@pytest.mark.parametrize(
    "files",
    [
        {"a.rc": b"#pragma code_page(65001)\n" + UNICODE.encode() + b"#pragma code_page(1252)\n" + WESTERN},
        {"a.rc": WESTERN + b'#include "b.rc"\n', "b.rc": UNICODE.encode("utf-16")},
        {"a.rc": (UNICODE + '#include "b.rc"\n').encode("utf-16"), "b.rc": WESTERN},
        {"a.rc": b'#pragma code_page(932)\n// \x95\x5c\x8e\xa6\nSTRINGTABLE { 1 "a" }\n'},
        {"a.rc": b'#pragma code_page(65001)\n/* "\xfc\n\xfc" */\n' + UNICODE.encode()},
    ],
    ids=["two-pages", "wide-inside", "wide-outside", "japanese-comment", "western-comment"],
)
def test_resources_have_the_letters_that_rc_gives(call, tmp_path, files):
    write_files(tmp_path, files)
    for backend in ALL:
        call(backend, "rc", "/nologo", f"/fo{backend}.res", "a.rc")
        assert (tmp_path / f"{backend}.res").read_bytes() == (tmp_path / "msvc.res").read_bytes(), backend


@pytest.mark.parametrize("backend", ALL)
def test_a_string_that_is_not_in_its_code_page_is_refused(call, tmp_path, backend):
    write_files(tmp_path, {"a.rc": '#include "b.rc"\n', "b.rc": WESTERN})
    message = call(backend, "rc", "/nologo", "/c65001", "a.rc", check=False).stderr
    assert "b.rc(2)" in message
    assert "#pragma code_page(1252)" in message
    assert not (tmp_path / "a.res").exists()


@pytest.mark.parametrize("runtime", ["/MT", "/MD"])
def test_clangs_helpers_link_and_agree_with_libgcc(call, vcwrap, wrappers, tmp_path, runtime):
    source = ROOT / "tests/inputs/projects/builtins/main.c"
    run(SYSTEM / "bin/clang", "-w", source, "-o", "oracle", "-latomic", cwd=tmp_path)
    call("clang-cl", "cl", runtime, source)
    printed = vcwrap("run", wrappers("clang-cl"), "--", tmp_path / "main.exe").stdout
    assert printed.splitlines() == run(tmp_path / "oracle").stdout.splitlines()


@pytest.mark.parametrize("backend", ALL)
def test_a_library_named_like_one_of_windows_does_not_hide_it(call, tmp_path, backend):
    main = """
        #include <windows.h>
        #pragma comment(lib, "Synchronization.lib")
        int own(void);
        int main(void) { int x; WakeByAddressAll(&x); return own() + IID_IUnknown.Data1; }
    """
    write_files(tmp_path, {"main.c": main, "absl/own.c": "int own(void) { return 0; }\n"})
    call(backend, "cl", "/c", "main.c", "absl/own.c")
    call(backend, "lib", "own.obj", "/OUT:absl/synchronization.lib")
    call(backend, "link", "main.obj", "absl/synchronization.lib")
    refused = call(
        backend, "link", "main.obj", "absl/synchronization.lib", "/NODEFAULTLIB:synchronization.lib", check=False
    )
    assert "WakeByAddressAll" in refused.output


@pytest.mark.parametrize("backend", ALL)
@pytest.mark.parametrize("command", [["ml64", "/nologo", "/Foa.obj", "/c"], ["cc", "-o", "a.obj", "-c"]])
def test_masm_with_the_c_preprocessor(call, vcwrap, wrappers, tmp_path, backend, command):
    source = '#include "n.h"\n.CODE ; it\'s code\nanswer PROC\n mov eax, BASE + MORE\n ret\nanswer ENDP\nEND\n'
    main = "int answer(void);\nint main(void) { return answer(); }\n"
    write_files(tmp_path, {"src/a.S": source, "include/n.h": "#define BASE 40\n", "main.c": main})
    call(backend, *command, "-Iinclude", "-DMORE=2", "-MD", "-MF", "a.d", "src/a.S")
    assert (tmp_path / "a.d").read_text().replace("\\\n", "").split() == ["a.obj:", "src/a.S", "include/n.h"]
    call(backend, "cl", "main.c", "a.obj")
    assert vcwrap("run", wrappers(backend), "--", tmp_path / "main.exe", check=False).returncode == 42
    assert not list(tmp_path.glob("*vcwrap*"))


@pytest.mark.parametrize("packing", ["/Zp8", "/Zp16"])
@pytest.mark.parametrize("backend", LLVM)
def test_packing_leaves_vectors_aligned(call, tmp_path, backend, packing):
    source = '#include <xmmintrin.h>\nstruct S { char c; __m128 v; };\nstatic_assert(sizeof(S) == 32, "");\n'
    write_files(tmp_path, {"a.cc": source})
    assert not call(backend, "cl", "/c", "/Zp1", packing, "a.cc").output


@pytest.mark.parametrize("backend", LLVM)
def test_temporary_inputs_leave_no_trace(call, tmp_path, backend):
    write_files(tmp_path, {"a.c": MAIN, "b.c": "int b;\n", "a.exe.libraries/mine.txt": "mine"})
    call(backend, "cl", "/c", "/Z7", "a.c")
    made = []
    for folder in ("rustcAb12Cd", "rustcEf34Gh"):  # As rustc names its own.
        shutil.copy(tmp_path / "a.obj", write_files(tmp_path / folder, {}) / "symbols.o")
        call(backend, "link", "/DEBUG", "/OUT:a.exe", tmp_path / folder / "symbols.o")
        call(backend, "cc", "-g", "a.c", "b.c", "-o", "b.exe")
        made.append([(tmp_path / name).read_bytes() for name in ("a.exe", "a.pdb", "b.exe")])
    assert made[0] == made[1]
    assert (tmp_path / "a.exe.libraries/mine.txt").read_text() == "mine"


@pytest.mark.parametrize("backend", LLVM)
def test_system_headers_are_found_in_any_letter_case(call, tmp_path, backend):
    source = '#include <WINDOWS.H>\n#include "WinSock.h"\n#include <Sys\\Types.h>\nint a;\n'
    write_files(tmp_path, {"a.c": source})
    assert not call(backend, "cl", "/c", "/W4", "/showIncludes", "a.c").output


@pytest.mark.parametrize("backend", ALL)
def test_a_precompiled_header_is_left_when_has_include_would_answer_otherwise(call, tmp_path, backend):
    flags = ["/nologo", "/I.", "/Ishared"]
    record = '{"language": "c++", "forms": [{"flags": ["/nologo", "/I.", "/Ishared"], "makefile": "p.d", "use": []}]}'
    header = '#define HAS(name) __has_include(name)\n#if HAS(<Lib/fast.h>) || __has_include("near.h")\n#endif\n'
    files = {"pch/p.h": header, "pch/p.h.json": record, "src/empty.cc": "", "shared/other.h": ""}
    write_files(tmp_path, files)
    call(backend, "cl", *flags, "/FIpch/p.h", "--precompiling", "-MD", "-MF", "p.d", "/c", "src/empty.cc")
    use = (backend, "cl", *flags, "/Iadded", "--precompiled=pch/p.h", "/c", "src/empty.cc")
    assert "precompiled" not in call(*use).stderr
    for name in ("added/Lib/fast.h", "shared/Lib/fast.h", "pch/near.h"):
        write_files(tmp_path, {name: ""})
        assert f"{name} may hide" in call(*use).stderr
        (tmp_path / name).unlink()
