"""Debugging from Linux: the stack of a failed run, programs that name their own functions, and `run --debug`."""

import os
import re
import signal
import subprocess
from functools import cache

import pytest

from rigs import Bazel, run, write_files

LIBRARY = """
    __declspec(dllexport) void call_back(void (*work)(const char *), const char *job) {
        work(job); // library
    }
"""
PROGRAM = r"""
    #include <windows.h>
    #include <dbghelp.h>
    #include <cassert>
    #include <cstdio>
    #include <cstdlib>
    #include <cstring>
    #include <stdexcept>

    extern "C" __declspec(dllimport) void call_back(void (*work)(const char *), const char *job);
    static void store(volatile int *place) { *place = 1; } // crash
    static int recurse(volatile char *above) { volatile char own[500] = {}; return recurse(own) + *own; } // overflow
    static DWORD WINAPI overflow(void *) { return recurse(0); }
    static DWORD WINAPI wait(void *) { puts("ready"), fflush(stdout); for (;;) Sleep(9); } // waiter

    static void work(const char *job) {
        auto is = [&](const char *name) { return !strcmp(job, name); };
        if (is("crash")) store(0);
        if (is("abort")) abort(); // abort
        if (is("throw")) throw std::runtime_error("thrown"); // throw
        if (is("assert")) assert(1 + 1 == 3); // assert
        if (is("overflow")) CreateThread(0, 0, overflow, 0, 0, 0), Sleep(INFINITE);
        if (is("hang")) WaitForSingleObject(CreateThread(0, 0, wait, 0, 0, 0), INFINITE); // hang
        if (is("three")) exit(3);
        if (is("symbol")) {
            struct { SYMBOL_INFO symbol; char name[200]; } found = {{sizeof found.symbol}};
            found.symbol.MaxNameLen = 200;
            SymInitialize(GetCurrentProcess(), 0, TRUE);
            SymFromAddr(GetCurrentProcess(), (DWORD64)store, 0, &found.symbol);
            puts(found.symbol.Name);
        }
    #ifndef __MINGW32__
        if (is("quiet")) _set_abort_behavior(0, _WRITE_ABORT_MSG | _CALL_REPORTFAULT), abort(); // As GoogleTest does.
        if (is("caught")) [] { __try { store(0); } __except (1) { exit(1); } }();
    #endif
    }

    int main(int, char **words) {
        int answer = 6 * 7;
        call_back(work, words[1]); // main
        return answer - 42;
    }
"""
SOURCES = {"pkg/program.cc": PROGRAM, "pkg/library.c": LIBRARY}
BACKENDS = ["mingw", "msvc", "clang-cl"]
NO_WINE = dict.fromkeys(("WINEPREFIX", "WINEDEBUG", "WINEDLLOVERRIDES"))


def place(project, mark):
    """FILE:LINE of the line that ends with this comment."""
    (found,) = [
        f"{project / name}:{number}"
        for name in SOURCES
        for number, line in enumerate((project / name).read_text().splitlines(), 1)
        if line.endswith(f"// {mark}")
    ]
    return found


def has_frames(output, project, *marks):
    return re.search(".*".join(f" at {re.escape(place(project, mark))}\n" for mark in marks), output, re.DOTALL)


@pytest.fixture(scope="module")
def build(request, vcwrap, tmp_path_factory):
    """build(backend, *flags) is a project with its wrapper directory, `wrap`, and with out/program.exe."""

    @cache
    def wrappers(backend):
        wrap = tmp_path_factory.mktemp("stacks") / "wrap"
        studio = [] if backend == "mingw" else ["--vs", request.getfixturevalue("real_studio").root]
        vcwrap("init", wrap, "--backend", backend, "--cuda", "none", "--bazel", "7.7.1", *studio, env=NO_WINE)
        return wrap

    @cache
    def build(backend, *flags):
        project = write_files(tmp_path_factory.mktemp("project"), SOURCES)
        (project / "out").mkdir()
        (project / "wrap").symlink_to(wrappers(backend))
        cl = [wrappers(backend) / "bin/cl", *(flags or ("/MD", "/Z7"))]
        run(*cl, "/LD", "pkg/library.c", "/Feout/library.dll", cwd=project)
        run(*cl, "/EHsc", "pkg/program.cc", "out/library.lib", "dbghelp.lib", "/Feout/program.exe", cwd=project)
        return project

    return build


@pytest.fixture
def start(vcwrap):
    def start(project, job, program="out/program.exe"):
        return vcwrap("run", project / "wrap", "--", project / program, job, env=NO_WINE, check=False, timeout=300)

    return start


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(
    ("job", "cause"),
    [
        ("crash", "an access violation (0xC0000005), writing address 0x0"),
        ("abort", "a call of abort()"),
        ("throw", "an uncaught C++ exception"),
        ("assert", "a failed assertion"),
    ],
)
def test_a_failure_shows_its_stack(build, start, backend, job, cause):
    project = build(backend)
    result = start(project, job)
    assert result.returncode == (5 if job == "crash" else 3)
    assert cause in result.stderr
    assert has_frames(result.stderr, project, job, "library", "main"), result
    assert f"call_back at {place(project, 'library')}" in result.stderr
    assert "debugger" not in result.stderr


@pytest.mark.quick
def test_an_overflow_in_a_thread_ends_the_process_at_once(build, start):
    result = start(build("mingw"), "overflow")
    assert result.returncode == 0xFD
    assert "a stack overflow" in result.stderr
    assert has_frames(result.stderr, build("mingw"), "overflow"), result


def test_the_status_of_abort_alone_shows_nothing(build, start):
    result = start(build("mingw"), "three")
    assert (result.returncode, result.output) == (3, "")


def test_a_fault_that_a_framework_catches_is_shown_if_the_run_fails(build, start):
    result = start(build("msvc"), "caught")
    assert "which the program handled" in result.stderr
    assert has_frames(result.stderr, build("msvc"), "crash", "main"), result


@pytest.mark.parametrize(("job", "status"), [("abort", 9), ("quiet", 3), ("crash", 5)])
def test_without_debug_information_there_are_modules_and_advice(build, start, job, status):
    """The static runtime is Microsoft's own, whose abort() ends the process with no handler."""
    result = start(build("msvc", "/MT"), job)
    assert result.returncode == status
    assert re.search(r"in program\.exe\+0x\w+\n.*call_back in library\.dll\+0x", result.stderr, re.DOTALL), result
    assert "link with /DEBUG" in result.stderr
    assert job == "crash" or "abort()" in result.stderr


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_program_names_its_own_functions_through_a_link(build, start, backend):
    project = build(backend)
    (project / "runfiles").mkdir()
    for name in ("program.exe", "library.dll"):
        (project / "runfiles" / name).symlink_to(project / "out" / name)
    assert start(project, "symbol", "runfiles/program.exe").output == "store\n"


def test_termination_shows_each_thread(vcwrap, build):
    project = build("mingw")
    command = [vcwrap.path, "run", project / "wrap", "--", project / "out/program.exe", "hang"]
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env={"PATH": os.environ["PATH"]}, text=True, process_group=0, **streams) as process:
        assert process.stdout.readline() == "ready\n"
        os.killpg(process.pid, signal.SIGTERM)
        _, errors = process.communicate()
    assert process.returncode == -signal.SIGTERM
    assert has_frames(errors, project, "hang", "library", "main"), errors
    assert has_frames(errors, project, "waiter"), errors


@pytest.mark.parametrize("backend", BACKENDS)
def test_the_debugger_stops_at_a_line_and_prints_a_variable(vcwrap, build, backend):
    project = build(backend)
    line = place(project, "main").rpartition("/")[2]
    commands = f"break {line}\nbreak {place(project, 'library')}\ncont\nprint answer\ncont\nprint job\ncont\nquit\n"
    words = ["run", project / "wrap", "--debug", "--", project / "out/program.exe", "a b"]
    shown = vcwrap(*words, stdin=commands.encode(), env=NO_WINE, timeout=300).stdout
    assert re.search(r'words\[1\]\); // main\n.*>0x2a\n.*// library\n.*>"a b"\n', shown, re.DOTALL), shown


def test_the_debugger_of_a_linux_program_is_gdb(vcwrap):
    assert '"a b"' in vcwrap("run", "-", "--debug", "--", "/bin/true", "a b", stdin=b"show args\n").stdout.replace(
        "\\", ""
    )


@pytest.mark.parametrize("backend", ["mingw", *(pytest.param(name, marks=pytest.mark.wide) for name in BACKENDS[1:])])
def test_bazels_logs_have_the_stacks(build, tmp_path, backend):
    rules = """
        cc_binary(name = "library.dll", srcs = ["library.c"], linkshared = True)
        filegroup(name = "imports", srcs = [":library.dll"], output_group = "interface_library")
        cc_import(name = "library", interface_library = ":imports", shared_library = ":library.dll")
        [
            cc_test(name = job, srcs = ["program.cc"], args = [job], linkopts = ["dbghelp.lib"], deps = [":library"])
            for job in ("crash", "hang")
        ]
    """
    bazelrc = f"import {(build(backend) / 'wrap').resolve()}/vcwrap.bazelrc\n"
    project = write_files(tmp_path, {**SOURCES, "pkg/BUILD": rules, ".bazelrc": bazelrc})
    with Bazel("7.7.1", project, env=NO_WINE) as bazel:
        options = ["--config=vcwrap", "--strategy=TestRunner=linux-sandbox"]
        assert "FAILED" in bazel.test(*options, "//pkg:crash", check=False).output
        assert "TIMEOUT" in bazel.test(*options, "--test_timeout=10", "//pkg:hang", check=False).output
        for job in ("crash", "hang"):
            log = (project / f"bazel-testlogs/pkg/{job}/test.log").read_text()
            assert has_frames(log, project, job, "library", "main"), log
