"""Microsoft's own tools and runtime under the private Wine."""

import json
import re
from pathlib import Path

import pytest

from rigs import Bazel, run, write_files

PROGRAM = r"""
    #include <crtdbg.h>
    #include <cmath>
    #include <cstdio>
    #include <sstream>
    #include <vector>

    int main(int, char **words) {
        char *block = (char *)malloc(4);
        double plain, tiny;
        switch (*words[1]) {
        case 'f': // As GoogleTest sets it.
            _CrtSetReportMode(_CRT_ASSERT, _CRTDBG_MODE_FILE | _CRTDBG_MODE_DEBUG);
            _CrtSetReportFile(_CRT_ASSERT, _CRTDBG_FILE_STDERR);
        case 'a': _ASSERTE(1 + 1 == 3); break;
        case 'h': block[4] = 1; break;
        case 'l': _CrtDumpMemoryLeaks(); break;
        case 'v': std::vector<int>(1)[2] = 1; break;
        default:
            try { throw 1; } catch (int) { fputs("caught\n", stderr); }
            std::istringstream("0x1.8p1 1e-310") >> plain >> tiny;
            printf("%g %g %.4f\n", plain, tiny, std::cyl_bessel_j(1.0, 2.0));
        }
        free(block);
    }
"""
NUMBERS = "3 1e-310 0.5767\n"
NO_WINE = dict.fromkeys(("WINEPREFIX", "WINEDEBUG", "WINEDLLOVERRIDES"))


@pytest.fixture(scope="module")
def wrap(real_wrappers):
    return real_wrappers("msvc")


@pytest.fixture(scope="module")
def built(wrap, tmp_path_factory):
    """The program, for each runtime."""
    directory = write_files(tmp_path_factory.mktemp("runtime"), {"a.cc": PROGRAM})
    for runtime in ("MD", "MDd", "MTd"):
        run(wrap / "bin/cl", f"/{runtime}", "/EHsc", "/std:c++17", "a.cc", f"/Fe{runtime}.exe", cwd=directory)
    return directory


@pytest.mark.parametrize(("backend", "runtime"), [("msvc", "MD"), ("msvc", "MDd"), ("msvc", "MTd"), ("clang-cl", "MD")])
def test_programs_load_microsofts_runtime(vcwrap, wine, real_wrappers, built, backend, runtime):
    result = vcwrap("run", real_wrappers(backend), "--", built / runtime, "numbers", env={"WINEPREFIX": wine.prefix})
    assert (result.stdout, result.stderr) == (NUMBERS, "caught\n")


@pytest.mark.parametrize(
    ("runtime", "job", "report"),
    [
        ("MTd", "assert", "Expression: 1 + 1 == 3"),
        ("MDd", "assert", "Expression: 1 + 1 == 3"),
        ("MTd", "file", "Assertion failed: 1 + 1 == 3"),
        ("MTd", "heap", "HEAP CORRUPTION DETECTED"),
        ("MDd", "leak", "4 bytes long"),
        ("MDd", "vector", "vector subscript out of range"),
    ],
)
def test_a_debug_report_is_printed_and_fails(vcwrap, wine, wrap, built, runtime, job, report):
    result = vcwrap("run", wrap, "--", built / runtime, job, env={"WINEPREFIX": wine.prefix}, check=False, timeout=120)
    assert result.returncode == 1
    assert report in result.stderr
    assert job == "leak" or f"in {runtime}.exe+0x" in result.stderr


@pytest.mark.parametrize("flags", [["/MDd", "/openmp"], ["/MD", "/openmp:llvm"]])
def test_openmp(vcwrap, wine, wrap, tmp_path, flags):
    source = "int main(void) {\nint n = 0;\n#pragma omp parallel reduction(+:n) num_threads(3)\nn++;\nreturn n - 3; }"
    run(wrap / "bin/cl", *flags, "a.c", cwd=write_files(tmp_path, {"a.c": source}))
    assert vcwrap("run", wrap, "--", tmp_path / "a.exe", env={"WINEPREFIX": wine.prefix}).output == ""


def test_doctor_says_whose_runtime_is_loaded(vcwrap, wrap, tmp_path):
    findings = json.loads(vcwrap("doctor", wrap, "--json", cwd=tmp_path, check=False).stdout)["findings"]
    (finding,) = [each for each in findings if each["id"] == "wine-runtime"]
    assert finding["level"] == "ok"
    assert "msvcp140.dll" in finding["message"].partition("from Microsoft")[2].partition("from Wine")[0]


@pytest.mark.parametrize("flag", ["/FS", "/MP"])
def test_the_pdb_server_needs_nothing_installed(wrap, tmp_path, flag):
    files = {"a.c": "struct first { int n; } a;", "b.c": "struct second { int n; } b; int main(void) { return 0; }"}
    run(wrap / "bin/cl", "/c", "/Zi", flag, "a.c", "b.c", cwd=write_files(tmp_path, files), env={"PATH": ""})
    run(wrap / "bin/link", "/DEBUG", "/WX", "a.obj", "b.obj", cwd=tmp_path)
    types = run("llvm-pdbutil-19", "dump", "--types", tmp_path / "a.pdb").stdout
    assert "`first`" in types
    assert "`second`" in types


def test_the_compiler_runs_on_microsofts_c_library(studio_with_c_library, tmp_path):
    wrap, _ = studio_with_c_library
    write_files(tmp_path, {"a.c": "#include <math.h>\ndouble f(void) { return cos(14.695908678663123); }"})
    run(wrap / "bin/cl", "/c", "/O2", "/fp:fast", "a.c", cwd=tmp_path)
    assert b"__real@bfe0f6bd9b4ef1af" in (tmp_path / "a.obj").read_bytes()


def test_a_lock_without_that_library_is_accepted_and_gains_it(vcwrap, studio_with_c_library, tmp_path):
    wrap, _ = studio_with_c_library
    lock = (wrap / "vcwrap.lock").read_text()
    older, count = re.subn(r"compiler\.ucrtbase = .*\n", "", lock)
    vcwrap("init", wrap, "--locked", write_files(tmp_path, {"older.lock": older}) / "older.lock")
    assert (count, (wrap / "vcwrap.lock").read_text()) == (1, lock)


def test_programs_run_on_microsofts_c_library(vcwrap, studio_with_c_library, tmp_path):
    wrap, _ = studio_with_c_library
    write_files(tmp_path, {"a.c": '#include <stdio.h>\nint main(void) { printf("%hhd", 300); }'})
    run(wrap / "bin/cl", "/MD", "/Zi", "/FS", "a.c", cwd=tmp_path)
    assert vcwrap("run", wrap, "--", tmp_path / "a.exe", env=NO_WINE).output == "44"


def test_closed_streams_give_no_stale_success(wrap, tmp_path):
    write_files(tmp_path, {"a.c": "int a;", "a.obj": "old"})
    for closing in ("<&- >&-", "<&- >&- 2>&-", "<&-"):
        status = run("sh", "-c", f'"$0" /c a.c {closing}', wrap / "bin/cl", cwd=tmp_path, check=False).returncode
        assert status or (tmp_path / "a.obj").read_bytes() != b"old"
    assert status == 0


def test_a_long_temporary_directory_holds_a_response_file(wrap, tmp_path):
    temporary = tmp_path / "/".join(["t" * 90] * 3)
    temporary.mkdir(parents=True)
    defines = [f"/DNAME_{number}={number}" for number in range(2000)]
    write_files(tmp_path, {"a.c": "char a[NAME_1999];"})
    run(wrap / "bin/cl", "/c", *defines, "a.c", cwd=tmp_path, env={"TMPDIR": temporary})
    assert (tmp_path / "a.obj").exists()


@pytest.mark.parametrize("call", [["cl", "/c", "/Z7", "a.c"], ["ml64", "/c", "a.asm"]])
def test_explained_step_does_what_the_wrapper_does(vcwrap, wrap, tmp_path, call):
    files = {"up.h": "int up;", "a=b/a.c": '#include "../up.h"', "a=b/a.asm": ".code\nf proc\nret\nf endp\nend\n"}
    work = write_files(tmp_path, files) / "a=b"
    run(wrap / "bin" / call[0], *call[1:], cwd=work)
    wrapped = (work / "a.obj").read_bytes()
    (work / "a.obj").unlink()
    run("sh", "-c", vcwrap("explain", wrap, "--", *call, cwd=work).stdout.partition("Would run:")[2], cwd=work)
    assert (work / "a.obj").read_bytes() == wrapped


@pytest.mark.wide
def test_a_second_checkout_has_cache_hits_for_debug_tests(vcwrap, real_studio, wine, tmp_path):
    files = {"BUILD": 'cc_test(name = "t", srcs = ["t.c"])', "t.c": "int main(void) { return 0; }"}
    outputs = []
    for name in ("first", "second"):
        wrap = tmp_path / name / "wrap"
        vcwrap("init", wrap, "--backend", "msvc", "--vs", real_studio.root, "--cuda", "none", "--bazel", "7.7.1")
        project = write_files(tmp_path / name / "project", {**files, ".bazelrc": f"import {wrap}/vcwrap.bazelrc\n"})
        with Bazel("7.7.1", project, env={"WINEPREFIX": wine.prefix}) as bazel:
            outputs.append(bazel.test("--config=vcwrap", "-c", "dbg", f"--disk_cache={tmp_path}/cache", "//:t").output)
    assert ["(cached) PASSED" in output for output in outputs] == [False, True]


@pytest.mark.wide
@pytest.mark.timeout(3600)
def test_thousands_of_sandboxes_share_a_temporary_directory(wrap, tmp_path):
    """Each sandbox has process ids of its own, so they repeat."""
    count, temporary = 2000, tmp_path / "temp"
    temporary.mkdir()
    command = f"TMPDIR={temporary} {wrap}/bin/ml64 /nologo /c /Fo$@ $<"
    one = f'genrule(name = "g%d" % n, srcs = ["a.asm"], outs = ["%d.obj" % n], cmd = "{command}")'
    rule = f"[{one} for n in range({count})]"
    with Bazel("7.7.1", write_files(tmp_path / "project", {"BUILD": rule, "a.asm": "end\n"})) as bazel:
        options = ["--spawn_strategy=linux-sandbox", f"--sandbox_writable_path={temporary}", "--jobs=6"]
        options += ["--local_resources=cpu=6", *(["--sandbox_tmpfs_path=/run/user"] * Path("/run/user").exists())]
        assert bazel.build(*options, "//:all", timeout=3400).processes == {"local": count}
        assert len(list(bazel.bin.glob("*.obj"))) == count
    assert not list(temporary.iterdir())
