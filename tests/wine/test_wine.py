"""The private Wine: any directory works, nothing is shared or left behind, and what a program needs is started."""

import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from rigs import run, write_files

CC = "x86_64-w64-mingw32-gcc"
PROGRAMS = {
    # Copies each file that an odd argument names to the next one.
    "copy": r"""
        #include <stdio.h>
        int main(int count, char **words) {
            for (int i = 1; i < count; i += 2) {
                FILE *from = fopen(words[i], "rb"), *to = fopen(words[i + 1], "wb");
                if (!from || !to) return 10 + i;
                for (int c; (c = getc(from)) != EOF;) putc(c, to);
                fclose(to);
            }
        }
    """,
    # Counts the processes, and shows that the data which Wine's own start-up fills in is there.
    "plain": r"""
        #include <windows.h>
        #include <stdio.h>
        #include <tlhelp32.h>
        int main(int count, char **words) {
            HANDLE all = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
            PROCESSENTRY32 one = {sizeof one};
            for (BOOL more = Process32First(all, &one); more; more = Process32Next(all, &one)) puts(one.szExeFile);
            printf("sse2=%d\n", IsProcessorFeaturePresent(PF_XMMI64_INSTRUCTIONS_AVAILABLE));
            fflush(stdout);
            if (count > 1) Sleep(INFINITE);
        }
    """,
    "services": r"""
        #include <winsock2.h>
        #include <iphlpapi.h>
        #include <shlobj.h>
        #include <stdio.h>
        int main(int count, char **words) {
            WSADATA data; ULONG size = 0; HKEY key; IRunningObjectTable *table; IUnknown *link;
            struct sockaddr_in address = {AF_INET, 0, {{{127, 0, 0, 1}}}};
            if (WSAStartup(0x202, &data) || bind(socket(AF_INET, SOCK_STREAM, 0), (void *)&address, 16)) return 10;
            if (GetIfTable(0, &size, 0) != ERROR_INSUFFICIENT_BUFFER) return 11;
            if (RegOpenKeyA(HKEY_CLASSES_ROOT, "CLSID", &key)) return 12;
            if (CoInitialize(0) || CoCreateInstance(&CLSID_ShellLink, 0, 1, &IID_IUnknown, (void **)&link)) return 13;
            IEnumMoniker *running; /* The table is kept by a service, and reached by RPC. */
            if (GetRunningObjectTable(0, &table) || table->lpVtbl->EnumRunning(table, &running)) return 14;
            puts("sse2="), fflush(stdout);
            if (count > 1) Sleep(INFINITE);
        }
    """,
    "late": r"""
        #include <windows.h>
        int main(void) {
            void *(*open)(void *, void *, int) = (void *)GetProcAddress(LoadLibraryA("advapi32"), "OpenSCManagerA");
            return !open(0, 0, SC_MANAGER_CONNECT);
        }
    """,
}
NO_WINE = dict.fromkeys(("WINEPREFIX", "WINEDEBUG", "WINEDLLOVERRIDES"))
PATH = {"PATH": os.environ["PATH"]}  # It chooses the Wine.
DEEP = "/".join(["d" * 90] * 4)


@pytest.fixture(scope="module")
def home(vcwrap, tmp_path_factory):
    home = write_files(tmp_path_factory.mktemp("wine"), {f"{name}.c": text for name, text in PROGRAMS.items()})
    for name in PROGRAMS:
        run(CC, f"{name}.c", "-o", f"{name}.exe", "-lws2_32", "-liphlpapi", "-lole32", "-luuid", cwd=home)
    vcwrap("init", home / "wrap", "--backend", "mingw", "--bazel", "7.7.1", env=NO_WINE)
    vcwrap("run", home / "wrap", "--", home / "copy.exe", env=NO_WINE)
    return home


@pytest.fixture
def start(vcwrap, home):
    def start(command, program, *arguments, env=None, **options):
        words = [command, home / "wrap", "--", home / program, *arguments]
        return vcwrap(*words, env={**NO_WINE, **(env or {})}, **options)

    return start


def processes_using(directory):
    found = []
    for file in Path("/proc").glob("[0-9]*/environ"):
        try:
            found += [file.parent.name] * (f"={directory}".encode() in file.read_bytes())  # TMPDIR, or WINEPREFIX.
        except OSError:
            continue
    return found


@pytest.mark.parametrize("command", ["run", "launch"])
@pytest.mark.parametrize(
    "place", [DEEP, 'a/b"c/d\\e', "a/%b%/c=d;e", "a/b./Zoë "], ids=["deep", "quote", "percent", "dot"]
)
def test_any_working_directory(start, tmp_path, command, place):
    work = tmp_path / place
    work.mkdir(parents=True)
    write_files(tmp_path, {"top": "1"})
    write_files(work, {"here": "2"})
    climb = "../" * (place.count("/") + 1)
    start(
        command, "copy.exe", f"{climb}top", "from-top", "here", "../up", str(tmp_path / "top"), f"{climb}new", cwd=work
    )
    assert [path.read_text() for path in (work / "from-top", work.parent / "up", tmp_path / "new")] == ["1", "2", "1"]


def test_a_test_with_a_long_label_finds_its_files(vcwrap, home, tmp_path):
    files = tmp_path / "execroot/_main/bazel-out" / DEEP
    work = write_files(files / "t.runfiles/_main", {"data": "1"})
    (files / "t.exe").write_bytes((home / "copy.exe").read_bytes())
    vcwrap("run", home / "wrap", "--", files / "t.exe", "data", "copied", cwd=work, env=NO_WINE)
    assert (work / "copied").read_text() == "1"
    script = r"type %TEST_SRCDIR%\_main\data > %XML_OUTPUT_FILE%"
    variables = {"TEST_SRCDIR": work.parent, "XML_OUTPUT_FILE": files / "test.xml"}
    vcwrap("run", home / "wrap", "--", "cmd.exe", "/c", script, cwd=work, env={**NO_WINE, **variables})
    assert (files / "test.xml").read_text() == "1"


def test_services_start_only_for_programs_that_may_need_them(start):
    plain = start("run", "plain.exe").stdout
    assert "services.exe" not in plain
    assert "sse2=1" in plain
    assert "services.exe" in start("run", "plain.exe", env={"VCWRAP_WINE_START": "full"}).stdout
    assert start("run", "services.exe").stdout == "sse2=\n"
    assert start("run", "late.exe").output == ""


def other_wine(tmp_path, change, server="bin"):
    """The environment for a Wine that first runs a line of shell, and has its server in that folder."""
    scripts = {
        "bin/wine": f'#!/bin/sh\n{change}\nexec {shutil.which("wine")} "$@"\n',
        f"{server}/wineserver": f'#!/bin/sh\nexec {shutil.which("wineserver")} "$@"\n',
    }
    return {"PATH": write_files(tmp_path, scripts) / "bin", "XDG_CACHE_HOME": tmp_path}


@pytest.mark.parametrize(
    ("command", "change", "server"),
    [
        ("run", "unset WINEBOOTSTRAPMODE", "bin"),
        # From 11.18 on, NTLM needs a service. The server is where Debian's unstable release has it.
        ("launch", '[ -z "$WINEBOOTSTRAPMODE" ] || WINEDLLOVERRIDES=msv1_0=', "lib/x86_64-linux-gnu/wine"),
    ],
)
def test_a_wine_that_fails_a_trial_gets_the_full_start(vcwrap, home, wine, tmp_path, command, change, server):
    environment = {**other_wine(tmp_path, change, server), "WINEPREFIX": wine.prefix}
    assert "services.exe" in vcwrap(command, home / "wrap", "--", home / "plain.exe", env=environment).stdout


def test_a_tool_gets_the_parent_where_wine_hides_a_signal(vcwrap, home, tmp_path):
    environment = other_wine(tmp_path, f'{shutil.which("wine")} "$@"; exit')
    assert "parent.exe" in vcwrap("launch", home / "wrap", "--", home / "plain.exe", env=environment).stdout


@pytest.mark.quick
def test_this_wine_passes_each_trial(start):
    assert start("launch", "plain.exe").stdout.split()[:-1] == ["plain.exe"]


def test_doctor_misses_the_server(vcwrap, home, tmp_path):
    environment = other_wine(tmp_path, "", "nowhere")
    assert "has no wineserver" in vcwrap("doctor", home / "wrap", cwd=tmp_path, env=environment, check=False).stdout


@pytest.mark.quick
def test_after_init_a_run_needs_to_write_nothing_and_makes_nothing(vcwrap, home, tmp_path):
    """As in Bazel's sandbox, where only the temporary directory can be written."""
    vcwrap("init", tmp_path / "wrap", "--backend", "mingw", "--bazel", "7.7.1", env=NO_WINE)
    temporary = write_files(tmp_path / "temp", {})
    runtime = ["--tmpfs", "/run", "--dir", f"/run/user/{os.getuid()}", "--remount-ro", "/run"]
    sandbox = ["bwrap", "--ro-bind", "/", "/", "--dev", "/dev", "--bind", "/proc", "/proc", *runtime]
    command = ["--bind", temporary, temporary, vcwrap.path, "run", tmp_path / "wrap", "--", home / "plain.exe"]
    environment = {**NO_WINE, "TMPDIR": temporary, "XDG_CACHE_HOME": temporary}
    assert "plain.exe" in run(*sandbox, *command, env=environment).stdout
    assert not list(temporary.iterdir())


@pytest.mark.parametrize(
    ("command", "program", "number", "group"),
    [
        ("run", "services.exe", signal.SIGKILL, False),
        ("run", "services.exe", signal.SIGKILL, True),
        ("run", "services.exe", signal.SIGQUIT, False),
        ("launch", "plain.exe", signal.SIGKILL, True),
    ],
)
def test_nothing_is_left_after_a_kill(vcwrap, home, tmp_path, command, program, number, group):
    words = [vcwrap.path, command, "wrap", "--", program, "wait"]
    with subprocess.Popen(
        words, cwd=home, env={**PATH, "TMPDIR": tmp_path}, stdout=subprocess.PIPE, process_group=0
    ) as process:
        assert any(line.startswith(b"sse2=") for line in process.stdout)
        assert len(processes_using(tmp_path)) > 2
        (os.killpg if group else os.kill)(process.pid, number)
        assert process.wait() == -number
    deadline = time.monotonic() + 60
    while left := processes_using(tmp_path) + list(tmp_path.iterdir()):
        assert time.monotonic() < deadline, left
        time.sleep(0.05)


@pytest.mark.parametrize("number", [pytest.param(signal.SIGQUIT, marks=pytest.mark.quick), signal.SIGINT])
def test_a_tool_that_a_signal_ends_has_failed(vcwrap, home, number):
    words = [vcwrap.path, "launch", "wrap", "--", "plain.exe", "wait"]
    with subprocess.Popen(words, cwd=home, env=PATH, stdout=subprocess.PIPE) as process:
        assert any(line.startswith(b"sse2=") for line in process.stdout)
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        (tool,) = [child for child in children if Path(f"/proc/{child}/comm").read_text() == "plain.exe\n"]
        os.kill(int(tool), number)
        assert process.wait() == -number


@pytest.mark.parametrize("command", ["run", "launch"])
def test_odd_surroundings(vcwrap, start, home, tmp_path, command):
    temporary = tmp_path / DEEP
    temporary.mkdir(parents=True)
    assert "plain.exe" in start(command, "plain.exe", env={"WINEARCH": "win32", "TMPDIR": temporary}).stdout
    nobody = ["bwrap", "--unshare-user", "--uid", "54321", "--dev-bind", "/", "/", "env", "-i", f"PATH={PATH['PATH']}"]
    assert "plain.exe" in run(*nobody, vcwrap.path, command, home / "wrap", "--", home / "plain.exe").stdout


def test_refusals(vcwrap, home):
    wrap, program = home / "wrap", home / "plain.exe"
    assert "short, fixed, real" in vcwrap.refusal("launch", wrap, "--view", "x", "--", program, status=2)
    assert "no program" in vcwrap.refusal("launch", wrap, "--", "absent.exe")
    assert "full or auto" in vcwrap.refusal("run", wrap, "--", program, env={"VCWRAP_WINE_START": "x"})
