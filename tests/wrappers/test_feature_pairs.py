"""Features that meet in one call, with the real tools. tests/unit/pairs_test.c crosses them all, without running."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from rigs import run, write_files
from rigs.projects import exported_names


@pytest.fixture(scope="module")
def mingw(vcwrap, tmp_path_factory):
    wrap = tmp_path_factory.mktemp("pairs") / "wrap"
    vcwrap("init", wrap, "--backend", "mingw", "--cuda", "none", "--bazel", "7.7.1")
    return wrap


def test_a_probe_through_tools_gets_the_answer_of_cl(real_wrappers, tmp_path):
    write_files(tmp_path, {"a.cc": ""})
    call = ["/nologo", "/c", "/std:c++11", "a.cc"]
    assert "D9002" in run(real_wrappers("msvc") / "tools/cl", *call, cwd=tmp_path).output
    assert "D9002" not in run(real_wrappers("msvc") / "bin/cl", *call, cwd=tmp_path).output


@pytest.mark.parametrize(
    ("encoding", "pragma"), [("utf-8", "#pragma code_page(65001)"), ("utf-16", ""), ("cp1252", "")]
)
def test_windres_reads_a_script_as_rc_does(mingw, tmp_path, encoding, pragma):
    script = f'{pragma}\n#include "names.h"\nSTRINGTABLE BEGIN\n TITLE "© Müller"\n 2 OWNER\nEND\n'
    write_files(tmp_path, {"a.rc": script.encode(encoding), "include/names.h": "#define TITLE 1\n"})
    run(mingw / "bin/rc", "/Iinclude", '/DOWNER="me"', "/fo", "rc.res", "a.rc", cwd=tmp_path)
    common = [mingw / "tools/windres", "-Iinclude", r"-DOWNER=\"me\""]
    run(*common, "-i", "a.rc", "-o", "windres.res", cwd=tmp_path)
    assert (tmp_path / "windres.res").read_bytes() == (tmp_path / "rc.res").read_bytes()

    listing = [word for each in ("-MD", "-MF", "a.d") for word in ("--preprocessor-arg", each)]
    run(*common, "-O", "coff", *listing, "a.rc", "a.obj", cwd=tmp_path)
    assert "© Müller".encode("utf-16-le") in (tmp_path / "a.obj").read_bytes()
    assert "include/names.h" in (tmp_path / "a.d").read_text()


@pytest.mark.parametrize("backend", ["clang-cl", "mingw"])
def test_a_library_among_the_pieces_for_the_linker_is_found_in_any_letter_case(request, backend, tmp_path):
    wrap = request.getfixturevalue("mingw") if backend == "mingw" else request.getfixturevalue("real_wrappers")(backend)
    source = "long RegCloseKey(void *key);\nint own(void);\nint main(void) { return RegCloseKey(0) + own(); }\n"
    write_files(tmp_path, {"u.c": source, "own.c": "int own(void) { return 0; }\n", "more/.keep": ""})
    run(wrap / "bin/cl", "/c", "u.c", "own.c", cwd=tmp_path)
    run(wrap / "bin/lib", "own.obj", "/OUT:more/Own.lib", cwd=tmp_path)
    run(wrap / "bin/link", "u.obj", "-Wl,advapi32.lib,/LIBPATH:more", "-Xlinker", "OWN.LIB", cwd=tmp_path)
    assert b"RegCloseKey" in (tmp_path / "u.exe").read_bytes()


@pytest.mark.parametrize(("backend", "count"), [("mingw", 12), ("clang-cl", 4), ("msvc", 2)])
def test_links_that_name_no_output_share_no_file(request, backend, count, tmp_path):
    wrap = request.getfixturevalue("mingw") if backend == "mingw" else request.getfixturevalue("real_wrappers")(backend)
    sources = {f"d{number}.c": f"int f{number}(void) {{ return 0; }}\n" for number in range(count)}
    run(wrap / "bin/cl", "/c", *sources, cwd=write_files(tmp_path, sources))

    def link(number):
        run(wrap / "bin/link", "/DLL", "/EXPORTALL", f"d{number}.obj", cwd=tmp_path)
        return [*exported_names(tmp_path / f"d{number}.dll")]

    with ThreadPoolExecutor(count) as pool:
        assert [*pool.map(link, range(count))] == [[f"f{number}"] for number in range(count)]
