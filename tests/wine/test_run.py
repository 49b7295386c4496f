"""`vcwrap run`: a Windows program's streams and status come through Wine, and no failure passes for a success."""

import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from rigs import Bazel, run, write_files
from rigs.llvm import SYSTEM

CC = "x86_64-w64-mingw32-gcc"
PROGRAM = r"""
    #include <windows.h>
    #include <fcntl.h>
    #include <io.h>
    #include <stdio.h>
    #include <stdlib.h>

    static DWORD WINAPI crash(void *nowhere) { return *(volatile int *)nowhere = 1; }
    static DWORD WINAPI overflow(void *above) { volatile char own[500] = {0}; return overflow((void *)own) + own[1]; }
    static void in_thread(LPTHREAD_START_ROUTINE work) { WaitForSingleObject(CreateThread(0, 0, work, 0, 0, 0), -1); }

    static LONG WINAPI overflow_again(EXCEPTION_POINTERS *unused) { return overflow(0); }
    static LONG WINAPI own_filter(EXCEPTION_POINTERS *unused) { ExitProcess(42); }
    static int start(char *command) {
        PROCESS_INFORMATION child;
        DWORD status = 99;
        if (CreateProcessA(0, command, 0, 0, TRUE, 0, 0, 0, &(STARTUPINFOA){sizeof(STARTUPINFOA)}, &child))
            WaitForSingleObject(child.hProcess, INFINITE), GetExitCodeProcess(child.hProcess, &status);
        return status;
    }

    int wmain(int count, wchar_t **words) {
        const wchar_t *job = words[1];
        _setmode(0, _O_BINARY), _setmode(1, _O_BINARY), _setmode(2, _O_BINARY);
        if (!wcscmp(job, L"crash")) crash(0);
        if (!wcscmp(job, L"crash-in-thread")) in_thread(crash);
        if (!wcscmp(job, L"overflow")) overflow(0);
        if (!wcscmp(job, L"overflow-in-thread")) in_thread(overflow);
        if (!wcscmp(job, L"abort")) abort();
        if (!wcscmp(job, L"raise")) RaiseException(0xE0000000, EXCEPTION_NONCONTINUABLE, 0, 0);
        if (!wcscmp(job, L"fast-fail")) __asm__("int $0x29" : : "c"(7));
        if (!wcscmp(job, L"own-filter")) SetUnhandledExceptionFilter(own_filter), crash(0);
        if (!wcsncmp(job, L"no-room", 7)) AddVectoredExceptionHandler(1, overflow_again);
        if (!wcscmp(job, L"no-room")) CreateThread(0, 0, overflow, 0, 0, 0), Sleep(INFINITE);
        if (!wcscmp(job, L"no-room-joined")) in_thread(overflow);
        if (!wcscmp(job, L"no-room-alone")) overflow(0);
        if (!wcscmp(job, L"child-hangs")) return start("program.exe no-room");
        if (!wcscmp(job, L"child-crashes")) return start("program.exe crash") != 0xC0000005;
        if (!wcscmp(job, L"job")) {
            HANDLE all = CreateJobObjectA(0, 0);
            AssignProcessToJobObject(all, GetCurrentProcess()), TerminateJobObject(all, _wtoi(words[2]));
        }
        if (!wcscmp(job, L"victim")) {
            char command[99];
            sprintf(command, "program.exe end %lu %d", GetCurrentProcessId(), _wtoi(words[2]));
            start(command), Sleep(INFINITE);
        }
        if (!wcscmp(job, L"end")) { /* exit() loads DLLs, and Wine complains if the run ends in the middle of that. */
            TerminateProcess(OpenProcess(PROCESS_TERMINATE, 0, _wtoi(words[2])), _wtoi(words[3]));
            Sleep(INFINITE);
        }
        if (!wcscmp(job, L"threads")) {
            for (int i = 0; i < 50; i++) CloseHandle(CreateThread(0, 0, (void *)Sleep, (void *)(size_t)(i * 9), 0, 0));
            HANDLE other = CreateThread(0, 0, (void *)Sleep, (void *)-1, 0, 0);
            Sleep(150), TerminateThread(other, 0), Sleep(150);
        }
        if (!wcscmp(job, L"debugger")) return IsDebuggerPresent();
        if (!wcscmp(job, L"window")) return !CreateWindowA("STATIC", "", WS_VISIBLE, 0, 0, 9, 9, 0, 0, 0, 0);
        if (!wcscmp(job, L"dialog")) MessageBoxA(0, "Go on?", "", MB_OK);
        if (!wcscmp(job, L"file-streams"))
            return !GetFileInformationByHandle(GetStdHandle(STD_OUTPUT_HANDLE), &(BY_HANDLE_FILE_INFORMATION){0});
        if (!wcscmp(job, L"sleep")) puts("ready"), fflush(stdout), Sleep(_wtoi(words[2]));
        if (!wcscmp(job, L"alternate")) for (int i = 0; i < 500; i++) write(1, "o", 1), write(2, "e", 1);
        if (!wcscmp(job, L"daemon")) WinExec("program.exe sleep 600000", 0);
        if (!wcscmp(job, L"echo")) {
            for (int i = 2; i < count; i++) fwrite(words[i], 2, wcslen(words[i]) + 1, stderr);
            for (int c; (c = getchar()) != EOF;) putchar(c);
        }
        return _wtoi(job);
    }
"""
# As under Bazel, and so that the base prefix is the wrapper directory's own.
# PATH stays, since it chooses the Wine.
PATH = {"PATH": os.environ["PATH"]}
SCRUBBED = dict.fromkeys(os.environ.keys() | {"WINEPREFIX", "WINEDEBUG", "WINEDLLOVERRIDES", "LC_ALL"}) | PATH


@pytest.fixture(scope="module")
def home(vcwrap, tmp_path_factory):
    files = {
        "program.c": PROGRAM,
        "library.c": "int answer(void) { return 0; }",
        "user.c": "int answer(void); int main(void) { return answer(); }",
        "thread.cc": "#include <thread>\nint main() { int n = 1; std::thread([&] { n = 7; }).join(); return n; }",
    }
    home = write_files(tmp_path_factory.mktemp("run"), files)
    run(CC, "-municode", "program.c", "-o", "program.exe", cwd=home)
    run(CC, "-shared", "library.c", "-o", "gone.dll", cwd=home)
    run(CC, "user.c", "gone.dll", "-o", "user.exe", cwd=home)
    (home / "gone.dll").unlink()
    vcwrap("init", home / "wrap", "--backend", "mingw", "--bazel", "7.7.1")
    # Several first runs at once must share one base.
    with ThreadPoolExecutor() as pool:
        runs = pool.map(lambda _: vcwrap("run", "wrap", "--", "program.exe", "0", cwd=home, env=SCRUBBED), range(3))
        assert [result.output for result in runs] == [""] * 3
    return home


@pytest.fixture
def launch(vcwrap, home, tmp_path):
    """Runs a program, and checks that nothing is left in the temporary directory."""

    def launch(*command, **options):
        environment = {**SCRUBBED, "TMPDIR": tmp_path}
        result = vcwrap("run", "wrap", "--", *command, cwd=home, env=environment, check=False, **options)
        assert not list(tmp_path.iterdir())
        return result

    return launch


def children(parent):
    """The name of each, by process ID."""
    listed = Path(f"/proc/{parent}/task/{parent}/children").read_text().split()
    return {int(child): Path(f"/proc/{child}/comm").read_text() for child in listed}


def test_base_is_small_and_single(home):
    assert len(list((home / "wrap/wine").glob("base-*"))) == 1
    assert sum(path.lstat().st_size for path in (home / "wrap/wine").rglob("*")) < 50 << 20


@pytest.mark.quick
def test_arguments_and_streams_are_intact(launch):
    words = ["a b", "", 'q"uote', "back\\", "sp ace\\", "%PATH% & $x *", "Zoë 日本", "--", "--help"]
    data = bytes(range(256)) * 4000
    result = launch("program.exe", "echo", *words, stdin=data)
    assert result.returncode == 0
    assert result.raw_stdout == data
    assert result.raw_stderr.decode("utf-16-le").split("\0")[:-1] == words


@pytest.mark.parametrize(
    ("job", "status"),
    [
        ("7", 7),
        ("256", 1),
        ("crash-in-thread", 0x05),
        ("overflow", 0xFD),
        ("overflow-in-thread", 0xFD),
        ("raise", 1),
        ("fast-fail", 0x09),
        ("own-filter", 42),
        ("no-room", 0xFD),
        ("no-room-joined", 0xFD),
        ("no-room-alone", 1),
        ("child-hangs", 0xFD),
        pytest.param("job 3", 3, marks=pytest.mark.quick),
        ("victim 4", 4),
        ("dialog", 1),
    ],
)
def test_each_ending_gives_the_status_of_windows(launch, job, status):
    assert launch("program.exe", *job.split(), timeout=300).returncode == status


@pytest.mark.parametrize("job", ["job 0", "victim 0", "threads", "child-crashes", "debugger", "window", "file-streams"])
def test_what_windows_lets_pass_is_a_silent_success(launch, job):
    result = launch("program.exe", *job.split(), timeout=300)
    assert (result.returncode, result.output) == (0, "")


def test_streams_in_one_file_keep_their_order(vcwrap, home):
    merged = run("sh", "-c", '"$0" run wrap -- program.exe alternate 2>&1', vcwrap.path, cwd=home, env=SCRUBBED)
    assert merged.stdout == "oe" * 500


def test_names_a_program_that_wine_cannot_run(launch, home):
    program = bytearray((home / "program.exe").read_bytes())
    machine = int.from_bytes(program[60:64], "little") + 4
    program[machine : machine + 2] = (0xAA64).to_bytes(2, "little")
    (home / "foreign.exe").write_bytes(program)
    assert "for the processor arm64" in launch("foreign.exe").stderr
    assert "not a whole Windows program" in launch(write_files(home, {"cut.exe": "MZ"}) / "cut.exe").stderr


def test_a_32_bit_program_runs_or_the_cause_is_named(launch, home):
    write_files(home, {"small.c": "int start(void) { return 7; }"})
    target = ["--target=i686-pc-windows-msvc", "-nostdlib", "-fuse-ld=lld", "-Wl,/entry:start,/subsystem:console"]
    run(SYSTEM / "bin/clang", *target, "small.c", "-o", "small.exe", cwd=home)
    result = launch("small.exe", timeout=300)
    assert result.returncode == 7 or (result.returncode == 1 and "is a 32-bit program" in result.stderr), result


def test_names_a_missing_dll(launch):
    result = launch("user.exe")
    assert result.returncode != 0
    assert "gone.dll" in result.stderr
    assert "0xC0000135" in result.stderr


def test_finds_the_toolchains_runtime(launch, home):
    run("x86_64-w64-mingw32-g++-posix", "thread.cc", "-o", "thread.exe", cwd=home)
    assert launch("thread").returncode == 7


def test_does_not_wait_for_a_daemon(vcwrap, home):
    command = [vcwrap.path, "run", "wrap", "--", "program.exe", "daemon"]
    assert subprocess.run(command, cwd=home, env=PATH, capture_output=True, timeout=120, check=False).returncode == 0


@pytest.mark.parametrize(
    ("victim", "signal_number"),
    [
        ("wineserver", signal.SIGKILL),
        ("wineserver", signal.SIGINT),
        ("program.exe", signal.SIGKILL),
        ("program.exe", signal.SIGINT),
        ("program.exe", signal.SIGQUIT),
        ("parent.exe", signal.SIGKILL),
        ("vcwrap", signal.SIGTERM),
    ],
)
def test_killing_is_not_success(vcwrap, home, tmp_path, victim, signal_number):
    command = [vcwrap.path, "run", "wrap", "--", "program.exe", "sleep", "600000"]
    with subprocess.Popen(command, cwd=home, env={**PATH, "TMPDIR": tmp_path}, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"ready\n"
        started = children(process.pid)
        (target,) = [process.pid] if victim == "vcwrap" else [pid for pid, line in started.items() if victim in line]
        os.kill(target, signal_number)
        assert process.wait() != 0
    assert not [pid for pid in started if Path(f"/proc/{pid}").exists()]
    assert not list(tmp_path.iterdir())


def test_a_wine_whose_system_calls_cannot_be_hooked_still_gives_each_status(vcwrap, home, tmp_path):
    def sleeper(*sandbox):
        command = [*sandbox, vcwrap.path, "run", "wrap", "--", "program.exe", "sleep", "600000"]
        process = subprocess.Popen(command, cwd=home, env=PATH, stdout=subprocess.PIPE)
        assert process.stdout.readline() == b"ready\n"
        (runner,) = children(process.pid) if sandbox else [process.pid]
        (program,) = [pid for pid, name in children(runner).items() if "program.exe" in name]
        return process, program

    process, program = sleeper()
    with process:
        maps = Path(f"/proc/{program}/maps").read_text().splitlines()
        os.kill(program, signal.SIGKILL)
    ntdll = Path(next(line.split(maxsplit=5)[5] for line in maps if line.endswith("/ntdll.dll")))
    # Each system call starts with `mov r10, rcx`, which has a second encoding.
    other = ntdll.read_bytes().replace(b"\x4c\x8b\xd1\xb8", b"\x49\x89\xca\xb8")
    assert other != ntdll.read_bytes()
    (tmp_path / "ntdll.dll").write_bytes(other)
    sandbox = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", tmp_path / "ntdll.dll", ntdll]

    for job, status in {"0": 0, "7": 7, "crash-in-thread": 5, "threads": 0}.items():
        command = [*sandbox, vcwrap.path, "run", "wrap", "--", "program.exe", job]
        result = run(*command, cwd=home, env=SCRUBBED, check=False)
        assert result.returncode == status, result.output
    process, program = sleeper(*sandbox)
    with process:
        os.kill(program, signal.SIGKILL)
    assert process.returncode != 0


def test_clones_the_users_prefix(vcwrap, home, wine):
    (wine.drive_c / "note.txt").write_text("mine")
    cmd = wine.drive_c / "windows/system32/cmd.exe"
    assert vcwrap("run", home / "wrap", "--", cmd, "/c", "type", "C:\\note.txt").stdout == "mine"


def test_googletests_paths_get_a_drive(vcwrap, home):
    environment = {**SCRUBBED, "XML_OUTPUT_FILE": "/out/test.xml"}
    words = ["cmd.exe", "/c", "echo", "%XML_OUTPUT_FILE%", "--gtest_output=xml:/out/r.xml", "--out=/out"]
    result = vcwrap("run", home / "wrap", "--", *words, env=environment)
    assert result.stdout == "Z:\\out\\test.xml --gtest_output=xml:Z:\\out\\r.xml --out=/out\n"


def test_wines_debugger_runs_by_its_name(launch):
    assert "has terminated" in launch("winedbg.exe", "program.exe", "0", stdin=b"cont\nquit\n").stdout


def test_runs_this_hosts_programs_directly(launch):
    assert launch("/bin/sh", "-c", "echo $0; exit 4", "word").output == "word\n"


def test_refusals(vcwrap, home):
    assert "no program absent.exe" in vcwrap.refusal("run", home / "wrap", "--", "absent.exe")
    assert "no program given" in vcwrap.refusal("run", home / "wrap", status=2)
    # A file system with only the two programs has no Wine.
    bare = ["bwrap", "--ro-bind", home, home, "--ro-bind", vcwrap.path, "/vcwrap", "--proc", "/proc"]
    libraries = [word for path in ("/lib", "/lib64") for word in ("--ro-bind", path, path)]
    result = run(*bare, *libraries, "/vcwrap", "run", "-", "--", home / "program.exe", check=False)
    assert result.returncode == 1
    assert "install Wine" in result.stderr


@pytest.mark.parametrize("strategy", ["linux-sandbox", pytest.param("processwrapper-sandbox", marks=pytest.mark.wide)])
def test_bazel_reports_each_of_many_tests(home, tmp_path, strategy):
    files = {
        ".bazelrc": f"import {home}/wrap/vcwrap.bazelrc\n",
        "BUILD": """
            cc_test(name = "passes", srcs = ["slow.c"])
            cc_test(name = "fails", srcs = ["slow.c"], args = ["fail"])
        """,
        "slow.c": """
            #include <stdio.h>
            #include <stdlib.h>
            #include <unistd.h>
            int main(int count, char **words) {
                usleep(atoi(getenv("TEST_RUN_NUMBER")) % 5 * 200000);
                puts("finished");
                return count > 1;
            }
        """,
    }
    with Bazel("7.7.1", write_files(tmp_path, files)) as bazel:
        options = [f"--strategy=TestRunner={strategy}", "--jobs=20", "--local_test_jobs=20", "--local_resources=cpu=20"]
        runs = ["--runs_per_test=fails@20", "--runs_per_test=passes@3", "--test_env=WINEPREFIX="]
        result = bazel.test("--config=vcwrap", *options, *runs, "//:all", check=False)
        assert "FAILED in 20 out of 20" in result.output, result
        assert "1 test passes and 1 fails" in result.output
        logs = list((tmp_path / "bazel-testlogs").glob("*/*/test.log"))
        assert [log.read_text().split()[-1] for log in logs] == ["finished"] * 23
