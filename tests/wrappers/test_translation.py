"""Translation by its effect: the macros defined, the code emitted, the symbols exported, and what is printed."""

import pytest

from rigs import ROOT, run, tool, write_files
from rigs.projects import exported_names, imported_dlls
from rigs.visual_studio import xwin

BACKENDS = ["mingw", "clang-cl"]
HELLO = '#include <stdio.h>\nint main(void) { return puts("hello") < 0; }\n'


@pytest.fixture(scope="module")
def directories(tmp_path_factory, vcwrap):
    root = tmp_path_factory.mktemp("wrappers")
    vcwrap("init", root / "mingw", "--backend", "mingw")
    vcwrap("init", root / "clang-cl", "--backend", "clang-cl", "--vs", xwin(root / "sdk").root)
    return root


class Tools:
    """The wrappers of one back end, at work in one directory."""

    def __init__(self, wrappers, directory):
        self.wrappers = wrappers
        self.directory = directory

    def __call__(self, name, *arguments, **options):
        return run(self.wrappers / "bin" / name, *arguments, cwd=self.directory, **options)

    def write(self, files):
        write_files(self.directory, files)

    def expand(self, text, *flags, source="m.cc", **options):
        self.write({source: text})
        result = self("cl", "/EP", source, *flags, **options)
        assert result.stderr == ""
        return " ".join(result.stdout.split())

    def disassemble(self, text, *flags):
        self.write({"m.c": text})
        assert self("cl", "/c", "m.c", *flags).output == ""
        return run("llvm-objdump-19", "-d", self.directory / "m.obj").stdout


@pytest.fixture(params=BACKENDS)
def tools(request, directories, tmp_path):
    return Tools(directories / request.param, tmp_path)


@pytest.fixture
def mingw(directories, tmp_path):
    return Tools(directories / "mingw", tmp_path)


@pytest.fixture
def output_of(wine, tmp_path):
    return lambda program, *arguments: wine.run(tmp_path / program, *arguments).stdout


@pytest.mark.parametrize(
    ("flags", "condition"),
    [
        ("", "!__AVX__"),
        ("/arch:AVX", "__AVX__ && !__AVX2__"),
        ("/arch:AVX2", "__AVX2__ && __FMA__ && __BMI__ && __BMI2__ && !__AVX512F__"),
        ("/arch:AVX512", "__AVX512F__ && __AVX512CD__ && __AVX512BW__ && __AVX512DQ__ && __AVX512VL__"),
        ("/arch:AVX512 /arch:AVX", "__AVX__ && !__AVX2__"),
        ("-mavx2 -O3 -nvcc_options=disable-warnings", "__AVX2__ && __OPTIMIZE__"),
        ("-msse4.2", "__SSE4_2__ && !__AVX__"),
        ("/O2 /Od", "!__OPTIMIZE__"),
        ("/O1", "__OPTIMIZE_SIZE__"),
        ("", "__cplusplus == 201402"),
        ("/std:c++20", "__cplusplus == 202002"),
        ("-std=c++17", "__cplusplus == 201703"),
        ("/TC /std:c11 /std:c++17", "__STDC_VERSION__ == 201112 && !defined __cplusplus"),
        ("/EHsc", "__cpp_exceptions"),
        ("/EHsc /EHs-c-", "!__cpp_exceptions"),
        ("/EHsc -fno-exceptions", "!__cpp_exceptions"),
        ("/GR-", "!__GXX_RTTI && !_CPPRTTI"),
        ("/J", "'\\xff' > 0"),
        ("/MDd", "_DLL && _MT && _DEBUG"),
        ("/MD /MT", "_MT && !_DLL"),
        ("-ffast-math", "__FAST_MATH__"),
        ("/openmp", "_OPENMP"),
        ("/Zc:char8_t", "__cpp_char8_t"),
        ("/DA=2 /D B#3 /DC /UC", "A == 2 && B == 3 && !defined C"),
        ("-Wno-shadow -Wextra -Wframe-larger-than=4096 -W3 -WX -fPIC -pthread", "_WIN64"),
    ],
)
def test_flags_define_their_macros(tools, flags, condition):
    assert tools.expand(f"#if {condition}\nyes\n#endif\n", *flags.split()) == "yes"


@pytest.mark.quick
def test_avx2_reaches_the_instructions(tools):
    source = (
        "unsigned f(unsigned a, unsigned b) { return ~a & b; }\nvoid g(int *a) { for (int i = 0; i < 64; i++) a[i]++; }"
    )
    assert not any(word in tools.disassemble(source, "/O2") for word in ("andn", "ymm"))
    assert all(word in tools.disassemble(source, "/O2", "/arch:AVX2") for word in ("andn", "ymm"))


def test_warnings_can_be_made_errors_and_silenced(tools):
    tools.write({"a.cc": "[[deprecated]] int f();\nint g() { return f(); }\n"})
    assert tools("cl", "/c", "/W3", "/WX", "a.cc", check=False).returncode == 1
    assert tools("cl", "/c", "/W3", "/WX", "/wd4996", "a.cc").output == ""


@pytest.mark.parametrize(
    ("flags", "warns"), [("/W3", True), ("/W0 /W3", True), ("/W4 /W1", False), ("/wd4101 /W3", False)]
)
def test_the_last_warning_level_counts_and_a_silenced_warning_stays_so(mingw, flags, warns):
    mingw.write({"a.c": "void f(void) { int unused; }"})
    assert ("unused variable" in mingw("cl", "/c", "a.c", *flags.split()).stderr) == warns


def test_openmp_runs_in_parallel_with_llvms_runtime(mingw, output_of):
    source = """
        #include <omp.h>
        #include <stdio.h>
        int main(void) {
            int sum = 0;
        #pragma omp parallel num_threads(3) reduction(+ : sum)
            sum += 1 << omp_get_thread_num();
            return printf("%d", sum) < 0;
        }
    """
    runtime = tool("openmp-windows") / "Library"
    mingw.write({"a.c": source, "libomp.dll": (runtime / "bin/libomp.dll").read_bytes()})
    mingw("cl", "/openmp", "/I", runtime / "include", "a.c", runtime / "lib/libomp.lib")
    assert output_of("a.exe") == "7"


@pytest.mark.parametrize(
    "flags", ["/std:c++17 /MD", "/std:c++20 /MT", pytest.param("/std:c++latest /O2", marks=pytest.mark.wide)]
)
def test_clang_agrees_with_gccs_cpp_library(vcwrap, wine, mingw, flags):
    source = ROOT / "tests/inputs/projects/standard_library/main.cc"
    assert mingw("cl", "/EHsc", "/W4", "/WX", "/showIncludes", *flags.split(), source).output == ""
    assert vcwrap("run", mingw.wrappers, "--", mingw.directory / "main.exe", cwd=mingw.directory).stdout == "1" * 9


def test_the_cl_variables_apply_once_before_and_after(tools):
    env = {"CL": "/DA#1 /DB#1 /FIonce.h", "_CL_": '/UB "/DC#x y"'}
    tools.write({"once.h": "once\n"})
    assert tools.expand("A B C", "/UA", "/DA=2", env=env) == "once 2 B x y"


def test_preprocessing_to_a_file(tools):
    tools.write({"a.c": "int N;"})
    tools("cl", "/P", "/DN=named", "a.c")
    tools("cl", "/P", "/Fiother.i", "a.c")
    assert "int named;" in (tools.directory / "a.i").read_text()
    assert "int N;" in (tools.directory / "other.i").read_text()


def test_a_source_whose_path_looks_like_an_option_is_a_source(tools):
    tools.write({"Data/b.c": "int b;"})
    tools("cl", "/c", f"{tools.directory}/Data/b.c", "/Fo" + "Data/")
    assert (tools.directory / "Data/b.obj").exists()


@pytest.mark.parametrize(
    ("name", "contents"),
    [
        ("a.obj.params", b'/DTAG=\\"red\\ fox\\\\\\\\\\ \xc3\xa9\\"\n'),
        ("a.obj.params", b"'/DTAG=\"red fox\\\\ \xc3\xa9\"'\n"),
        ("a.rsp", '\ufeff"/DTAG=\\"red fox\\\\ é\\""\r\n'.encode()),
        ("a.rsp", '"/DTAG=\\"red fox\\\\ é\\""\r\n'.encode("utf-16")),
    ],
)
def test_arguments_arrive_intact_from_response_files(tools, name, contents):
    tools.write({name: contents})
    assert tools.expand("TAG", f"@{name}") == '"red fox\\\\ é"'


def test_commands_too_long_for_the_system_leave_through_a_response_file(tools, output_of):
    many = [f"/I{'d' * 76}{number:04}" for number in range(30_000)]
    tools.write({"a.obj.params": "\n".join([*many, '/DTAG=\\"a\\ b\\\\\\\\\\"']), "a.c": HELLO})
    assert tools.expand("TAG", "@a.obj.params") == '"a b\\\\"'

    long_name = "./" * 400 + "my b.obj"
    tools.write({"my b.c": "static int b;", "a.lib-2.params": f"{long_name}\n" * 200})
    tools("cl", "/c", "a.c", "my b.c")
    tools("lib", "/OUT:a.lib", "@a.lib-2.params")
    tools("link", "a.obj", "a.lib", "@a.lib-2.params")
    assert output_of("a.exe") == "hello\n"


@pytest.mark.quick
def test_only_the_projects_headers_are_reported_relative_to_the_root(tools):
    tools.write(
        {"a.c": '#include <stdio.h>\n#include <s.h>\n#include "./lib/../lib/my n.h"\n', "lib/my n.h": "", "sys/s.h": ""}
    )
    result = tools("cl", "/c", "a.c", "/external:I", tools.directory / "sys", "/showIncludes", "-MD", "-MF", "a.d")
    assert result.stdout == "Note: including file: sys/s.h\nNote: including file: lib/my n.h\n"
    assert (tools.directory / "a.d").read_text().split(" \\\n  ")[1:] == ["a.c", "sys/s.h", "lib/my\\ n.h\n"]


def test_system_headers_and_libraries_resolve_in_any_letter_case(tools, output_of):
    source = """
        #include <WINDOWS.h>
        #include <StdIO.H>
        #pragma comment(lib, "KerNel32")
        int main(void) { return printf("%d", GetCurrentProcessId() != 0) < 0; }
    """
    tools.write({"a.c": source})
    tools("cl", "a.c", "/link", "KERNEL32.Lib", "-lm", "-ldl", "-lpthread", "-Wl,-rpath,lib")
    assert output_of("a.exe") == "1"
    assert sorted(path.name for path in tools.directory.iterdir()) == ["a.c", "a.exe", "a.obj"]


def test_a_directive_brings_in_a_library_that_mingw_does_not_link_by_itself(mingw):
    source = """
        #include <WinSock2.h>
        #pragma comment(lib, "Ws2_32.lib")
        int main(void) { return WSAGetLastError(); }
    """
    mingw.write({"a.c": source})
    mingw("cl", "a.c")
    assert "ws2_32.dll" in imported_dlls(mingw.directory / "a.exe")


@pytest.mark.parametrize(
    ("flags", "exported"),
    [
        ([], {"marked"}),
        (["/DEF:a.def"], {"marked", "listed"}),
        (["/EXPORTALL", "/DEF:empty.def"], {"marked", "listed", "plain", "number"}),
        (["/EXPORTALL", "/DEF:a.def"], {"marked", "listed"}),
    ],
)
def test_a_dll_exports_what_link_would(tools, output_of, flags, exported):
    tools.write(
        {
            "a.c": '__declspec(dllexport) const char *marked(void) { return "dll"; }\n'
            "int number = 1;\nvoid listed(void) {}\nvoid plain(void) {}\n",
            "a.def": "EXPORTS\n listed\n",
            "empty.def": "",
            "main.c": "#include <stdio.h>\nconst char *marked(void);\nint main(void) { return puts(marked()) < 0; }",
        }
    )
    tools("cl", "/c", "a.c")
    tools("link", "/DLL", "/NOENTRY", "/OUT:a.dll", "/IMPLIB:Import.lib", "a.obj", *flags)
    assert exported_names(tools.directory / "a.dll") == exported
    tools("cl", "main.c", "-L.", "-limport")
    assert output_of("main.exe") == "dll\n"


def test_lib_makes_an_import_library_for_the_toolchains_machine(tools):
    tools.write({"a.def": "LIBRARY a.dll\nEXPORTS\n listed\n"})
    tools("lib", "/DEF:a.def", "/OUT:a.lib")
    assert "COFF-import-file-x86-64" in run("llvm-readobj-19", tools.directory / "a.lib").stdout


def test_link_dump_is_dumpbin(tools):
    assert tools("link", "/DUMP", "/HEADERS", "a.obj", check=False).stderr.startswith("vcwrap: LLVM has no dumpbin")


@pytest.mark.parametrize("whole", [["/WHOLEARCHIVE:b.lib"], ["-Wl,--whole-archive", "b.lib", "-Wl,--no-whole-archive"]])
def test_a_whole_archive_keeps_what_nothing_refers_to(tools, whole):
    tools.write({"a.c": HELLO, "b.c": "__declspec(dllexport) int unused;"})
    tools("cl", "/c", "a.c", "b.c")
    tools("link", "/LIB", "/nologo", "/OUT:b.lib", "b.obj")
    tools("link", "/OUT:a.exe", "a.obj", "b.lib")
    assert exported_names(tools.directory / "a.exe") == set()
    tools("link", "/OUT:a.exe", "a.obj", *whole)
    assert exported_names(tools.directory / "a.exe") == {"unused"}


@pytest.mark.quick
def test_masm_links_with_c_and_debug_information(tools, output_of):
    tools.write(
        {
            "seven.asm": ".code\nseven proc\n mov eax, N\n ret\nseven endp\nend\n",
            "a.c": '#include <stdio.h>\nint seven(void);\nint main(void) { return printf("%d", seven()) < 0; }',
        }
    )
    tools("ml64", "/nologo", "/c", "/DN=7", "/Foseven.obj", tools.directory / "seven.asm")
    tools("cl", "/Z7", "a.c", "seven.obj", "/Feapp", "/link", "/OPT:REF", "/STACK:4194304")
    assert output_of("app.exe") == "7"
    assert "`main`" in run("llvm-pdbutil-19", "dump", "--symbols", tools.directory / "app.pdb").stdout
    assert "SizeOfStackReserve: 4194304" in run("llvm-readobj-19", "-h", tools.directory / "app.exe").stdout


def test_the_entry_point_follows_the_objects(mingw, output_of):
    mingw.write(
        {
            "wide.c": "#include <stdio.h>\n#include <wchar.h>\n"
            'int wmain(int c, wchar_t **v) { return printf("%x", v[1][0]) < 0; }',
            "window.c": "#include <windows.h>\n"
            "int WINAPI WinMain(HINSTANCE a, HINSTANCE b, char *c, int d) { return 0; }",
        }
    )
    mingw("cl", "wide.c")
    assert output_of("wide.exe", "é") == "e9"
    mingw("cl", "window.c", "/link", "/SUBSYSTEM:WINDOWS")
    assert "WINDOWS_GUI" in run("llvm-readobj-19", "-h", mingw.directory / "window.exe").stdout


def test_the_gnu_dialect_works_too(tools, output_of):
    tools.write({"a.c": HELLO})
    tools("cc", "-O2", "-std=c11", "-Wall", "a.c", "-o", "b.exe", "-lm")
    assert output_of("b.exe") == "hello\n"


def test_bazels_probes_are_answered(tools):
    link = tools("link", check=False)
    assert link.returncode != 0
    assert "/DEBUG[:{FASTLINK|FULL|NONE}]" in link.stdout
    tools.write({"main.cpp": '#include "bazel_showincludes.h"\nint main() {}', "bazel_showincludes.h": ""})
    probe = tools("cl", "/nologo", "/showIncludes", "/c", "main.cpp", "/out", "main.exe", "/Fo", "main.obj")
    assert probe.stdout.splitlines()[-1] == "Note: including file: bazel_showincludes.h"


def test_an_unknown_option_warns_and_a_meaningful_one_is_refused(mingw):
    mingw.write({"a.c": ""})
    assert mingw("cl", "/c", "a.c", "/nonesuch").stderr.startswith("vcwrap: warning: ignoring /nonesuch")
    refused = mingw("cl", "/c", "a.c", "/clr", check=False)
    assert (refused.returncode, refused.stderr[:23]) == (1, "vcwrap: /clr is refused")


@pytest.mark.quick
def test_explain_shows_each_argument_and_runs_nothing(vcwrap, directories, tmp_path):
    arguments = ["cl", "/c", "a.c", "/arch:AVX", "-nvcc_options=x", "/D", "A"]
    report = vcwrap.json("explain", directories / "mingw", "--json", "--", *arguments, cwd=tmp_path)
    assert [(each["input"], each["action"], each["output"]) for each in report["arguments"][1:]] == [
        ("a.c", "pass", ["a.c"]),
        ("/arch:AVX", "translate", ["-mavx"]),
        ("-nvcc_options=x", "drop", []),
        ("/D A", "translate", ["-DA"]),
    ]
    assert all(each["reason"] for each in report["arguments"])
    assert "-mavx" in report["commands"][0]["argv"]
    assert "/arch:AVX  =>  -mavx" in vcwrap("explain", directories / "mingw", "--", *arguments).stdout
    assert not list(tmp_path.iterdir())


def test_gnu_assembler_sources_go_to_clang_with_their_headers(tools):
    tools.write({"a.S": '#include "a.h"\n.text\n movl $(N), %eax\n', "a.h": "#define N 8\n"})
    assert tools("ml64", "/nologo", "/showIncludes", "/Foa.obj", "/c", "a.S").output == "Note: including file: a.h\n"
    assert "$0x8, %eax" in run("llvm-objdump-19", "-d", tools.directory / "a.obj").stdout
