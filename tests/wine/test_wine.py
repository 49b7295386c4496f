"""The private Wine: any directory works, nothing is shared or left behind, and what a program needs is started."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

from rigs import run, write_files
from rigs.toolkits import snapshot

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
DEEP = "/".join(["d" * 90] * 4)


@pytest.fixture(scope="module")
def home(vcwrap, tmp_path_factory):
    home = write_files(tmp_path_factory.mktemp("wine"), {f"{name}.c": text for name, text in PROGRAMS.items()})
    for name in PROGRAMS:
        run(CC, f"{name}.c", "-o", f"{name}.exe", "-lws2_32", "-liphlpapi", "-lole32", "-luuid", cwd=home)
    vcwrap("init", home / "wrap", "--backend", "mingw", "--bazel", "7.7.1")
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
            found += [file.parent.name] * (f"WINEPREFIX={directory}".encode() in file.read_bytes())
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
    (cmd,) = (home / "wrap/wine").glob("base-*/drive_c/windows/system32/cmd.exe")
    script = r"type %TEST_SRCDIR%\_main\data > %XML_OUTPUT_FILE%"
    variables = {"TEST_SRCDIR": work.parent, "XML_OUTPUT_FILE": files / "test.xml"}
    vcwrap("run", home / "wrap", "--", cmd, "/c", script, cwd=work, env={**NO_WINE, **variables})
    assert (files / "test.xml").read_text() == "1"


@pytest.mark.parametrize("users", [False, True], ids=["own", "users"])
def test_no_run_writes_into_the_base(start, home, wine, users):
    base = wine.drive_c / "windows" if users else home / "wrap/wine"
    before = {path: status[:2] for path, status in snapshot(base).items()}
    places = ["windows/new", "windows/win.ini", "windows/system32/new", "windows/system32/drivers/etc/hosts"]
    pairs = [word for place in (*places, "ProgramData/new", "Program Files/new") for word in ("copy.c", f"C:/{place}")]
    start("run", "copy.exe", *pairs, cwd=home, env={"WINEPREFIX": wine.prefix if users else None})
    assert {path: status[:2] for path, status in snapshot(base).items()} == before


def test_services_start_only_for_programs_that_may_need_them(start):
    plain = start("run", "plain.exe").stdout
    assert "services.exe" not in plain
    assert "sse2=1" in plain
    assert "services.exe" in start("run", "plain.exe", env={"VCWRAP_WINE_START": "full"}).stdout
    assert start("run", "services.exe").stdout == "sse2=\n"
    assert start("run", "late.exe").output == ""


def test_another_wine_gets_the_full_start(vcwrap, home, wine, tmp_path):
    """This one lacks the mode that the bare start relies on. No wrapper directory is given, as on a remote worker."""
    scripts = {
        "wine": '#!/bin/sh\nunset WINEBOOTSTRAPMODE\nexec /usr/bin/wine "$@"\n',
        "wineserver": '#!/bin/sh\nexec /usr/bin/wineserver "$@"\n',
    }
    environment = {
        "PATH": write_files(tmp_path / "bin", scripts),
        "XDG_CACHE_HOME": tmp_path,
        "WINEPREFIX": wine.prefix,
    }
    assert "services.exe" in vcwrap("run", "-", "--", home / "plain.exe", env=environment).stdout
    assert [file.read_text() for file in tmp_path.glob("vcwrap-wine-*/builtins-*")] == ["\n"]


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
        words, cwd=home, env={"TMPDIR": tmp_path}, stdout=subprocess.PIPE, process_group=0
    ) as process:
        assert any(line.startswith(b"sse2=") for line in process.stdout)
        assert len(processes_using(tmp_path)) > 2
        (os.killpg if group else os.kill)(process.pid, number)
        assert process.wait() == -number
    deadline = time.monotonic() + 60
    while left := processes_using(tmp_path) + list(tmp_path.iterdir()):
        assert time.monotonic() < deadline, left
        time.sleep(0.05)


@pytest.mark.quick
def test_a_tool_that_quits_has_failed(vcwrap, home):
    words = [vcwrap.path, "launch", "wrap", "--", "plain.exe", "wait"]
    with subprocess.Popen(words, cwd=home, env={}, stdout=subprocess.PIPE) as process:
        assert any(line.startswith(b"sse2=") for line in process.stdout)
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        (tool,) = [child for child in children if Path(f"/proc/{child}/comm").read_text() == "plain.exe\n"]
        os.kill(int(tool), signal.SIGQUIT)
        assert process.wait() == -signal.SIGQUIT


@pytest.mark.parametrize("command", ["run", "launch"])
def test_odd_surroundings(vcwrap, start, home, tmp_path, command):
    temporary = tmp_path / DEEP
    temporary.mkdir(parents=True)
    assert "plain.exe" in start(command, "plain.exe", env={"WINEARCH": "win32", "TMPDIR": temporary}).stdout
    nobody = ["bwrap", "--unshare-user", "--uid", "54321", "--dev-bind", "/", "/", "env", "-i"]
    assert "plain.exe" in run(*nobody, vcwrap.path, command, home / "wrap", "--", home / "plain.exe").stdout


def test_refusals(vcwrap, home):
    wrap, program = home / "wrap", home / "plain.exe"
    assert "short, fixed, real" in vcwrap.refusal("launch", wrap, "--view", "x", "--", program, status=2)
    assert "no program" in vcwrap.refusal("launch", wrap, "--", "absent.exe")
    assert "full or auto" in vcwrap.refusal("run", wrap, "--", program, env={"VCWRAP_WINE_START": "x"})
