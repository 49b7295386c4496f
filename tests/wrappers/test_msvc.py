"""The msvc back end and VC/ on stand-ins, for the toolsets, languages and failures that the real tools cannot show."""

import os
import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest

from rigs import ROOT, Result, Vcwrap, Wine, run, tool, write_files
from rigs.powershell import POWERSHELL_ENVIRONMENT, powershell_command
from rigs.visual_studio import TOOLSETS, Studio, msvc_wine, visual_studio
from rigs.wine import WINE

NOTE = "Note: including file: "


@dataclass
class Host:
    studio: Studio
    wrap: Path
    wine: Wine | None

    def __call__(self, name: str, *arguments, **options) -> Result:
        if self.wine:
            return self.wine.run(self.wrap / f"VC/bin/amd64/{name}.exe", *arguments, **options)
        return run(self.wrap / "bin" / name, *arguments, **options)

    def native(self, path: str) -> str:
        return path.replace("/", "\\") if self.wine else path


def on_z(path: Path) -> str:
    return f"Z:{path}".replace("/", "\\")


@pytest.fixture(scope="module")
def hosts(vcwrap: Vcwrap, vcwrap_exe: Vcwrap, wine: Wine, tmp_path_factory) -> dict[str, Host]:
    base = tmp_path_factory.mktemp("msvc")
    studio = visual_studio(base / "drive", 2026)
    vcwrap("init", base / "linux", "--vs", studio.root)
    vcwrap_exe("init", base / "windows", "--vs", studio.root)
    return {"linux": Host(studio, base / "linux", None), "windows": Host(studio, base / "windows", wine)}


@pytest.fixture
def windows(hosts) -> Iterator[Host]:
    yield hosts["windows"]
    hosts["windows"].studio.reply()


@pytest.fixture
def linux(hosts, windows) -> Host:
    return hosts["linux"]


@pytest.fixture(params=["linux", "windows"])
def host(request) -> Host:
    return request.getfixturevalue(request.param)


@pytest.fixture
def project(tmp_path: Path) -> Path:
    return write_files(tmp_path / "w", {"a.c": "", "lib/n.h": "", "lib/Zoë.h": "", "sdk/um/widget.h": ""})


def test_notes_reach_bazel_in_one_form(host, project) -> None:
    system = host.studio.toolsets[TOOLSETS[2026]] / "include/toolset.h"
    lines = [
        b"a.c",
        "注意: 包含文件:  lib\\n.h".encode("cp936"),
        f"Nota: file incluso  {on_z(project)}\\sdk\\um\\Widget.h".encode(),
        "Hinweis: Einlesen der Datei:   lib\\Zoë.h".encode("cp850"),
        f"Примечание: включение файла: {on_z(system).lower()}".encode("cp866"),
        b"a.c(1): warning C4005: kept",
    ]
    host.studio.reply(b"".join(line + b"\r\n" for line in lines))
    printed = host("cl", "/c", "a.c", "/showIncludes", "/Foa.obj", cwd=project).stdout.splitlines()
    notes = [NOTE + host.native(path) for path in ("lib/n.h", "sdk/um/widget.h", "lib/Zoë.h")]
    assert printed == ["a.c", "a.c(1): warning C4005: kept", *notes]
    assert host.studio.calls("cl")[-1].env["VSLANG"] == "1033"


def test_without_cls_report_a_note_that_names_no_file_fails_the_compile(host, project) -> None:
    host.studio.reply(b"Note: including file: lib\\??.hh\r\n")
    result = host("cl", "/c", "a.c", "/showIncludes", "/Foa.obj", cwd=project, check=False)
    assert result.returncode == 1
    assert "edits to it would be missed" in result.stderr
    assert not (project / "a.obj").exists()


def test_a_path_out_of_reach_is_explained(host, project) -> None:
    """Under Wine the real cl opens some paths that it cannot on Windows."""
    name = "n" * 252 + ".h"
    write_files(project / "library", {name: ""})
    host.studio.reply(f"a.c(1): fatal error C1083: Cannot open include file: '{name}'\r\n".encode(), status=2)
    assert "take at most 259" in host("cl", "/c", "a.c", "/Ilibrary", cwd=project, check=False).stderr
    assert host("cl", "/c", "a.c", "/Isdk", cwd=project, check=False).stderr == ""


def test_a_helper_that_outlives_the_compiler_is_not_waited_for(host, project) -> None:
    host.studio.reply(b"done\r\n", linger="on")
    assert host("cl", "/c", "a.c", cwd=project, timeout=120).stdout == "done\n"


def test_a_fatal_link_error_is_never_a_success(linux, project) -> None:
    linux.studio.reply(b"LINK : fatal error LNK1280: its number is a multiple of 256\r\n", status=1280)
    assert linux("link", "a.obj", cwd=project, check=False).returncode == 1


def test_the_other_tools_are_forwarded(host, project) -> None:
    host.studio.reply(b"answer\r\n")
    for name in ("dumpbin", "undname", "rc", "mt", "ml64", "lib"):
        assert host(name, "?f@@YAXXZ", cwd=project).stdout == "answer\n"
        assert "?f@@YAXXZ" in host.studio.calls(name)[-1].arguments


def test_only_flags_that_the_tools_have_make_the_build_reproducible(vcwrap, linux, tmp_path) -> None:
    def added(wrap: Path, *command: str) -> set[str]:
        argv = vcwrap.json("explain", wrap, "--json", "--", *command)["commands"][0]["argv"]
        return {word.partition("=")[0].split(":Z:")[0] for word in argv[argv.index("--") + 2 :]} - set(command)

    assert {"/Brepro", "/experimental:deterministic", "/pathmap"} <= added(linux.wrap, "cl", "/c", "a.c")
    assert {"/Brepro", "/PDBALTPATH:%_PDB%", "/INCREMENTAL:NO"} <= added(linux.wrap, "link", "/DEBUG", "a.obj")
    assert added(linux.wrap, "lib", "a.obj") == {"/Brepro"}

    old = visual_studio(tmp_path, 2017)
    assert "has no /pathmap" in vcwrap("init", tmp_path / "wrap", "--vs", old.root).stdout
    assert added(tmp_path / "wrap", "cl", "/c", "a.c") == {"/Brepro"}
    vcwrap("init", tmp_path / "wrap", "--no-reproducible")
    assert added(tmp_path / "wrap", "cl", "/c", "a.c") == set()

    shutil.rmtree(old.toolsets[TOOLSETS[2017]])
    result = run(tmp_path / "wrap/bin/cl", "/c", "a.c", check=False)
    assert result.returncode == 1
    assert f"vcwrap init {tmp_path}/wrap" in result.stderr


@pytest.mark.parametrize("target", [pytest.param("x86", marks=pytest.mark.wide), "arm64"])
def test_other_targets(vcwrap, wine, project, tmp_path, target) -> None:
    studio = visual_studio(tmp_path, 2022, targets=["x64", target])
    vcwrap("init", tmp_path / "wrap", "--vs", studio.root, "--target", target)
    for folder in (target, "x64"):
        run(tmp_path / f"wrap/VC/Tools/MSVC/{TOOLSETS[2022]}/bin/HostX64/{folder}/link.exe", "a.obj", cwd=project)
        call = studio.calls("link")[-1]
        assert call.program.endswith(rf"Hostx64\{folder}\link.exe")
        assert all(path.endswith(folder) for path in call.env["LIB"].split(";"))
    only_x64 = visual_studio(tmp_path, 2019)
    assert "only for: x64" in vcwrap.refusal("init", tmp_path / "wrap", "--vs", only_x64.root)


def test_any_compiler_builds_through_wine_on_linux(vcwrap, wine, start_bazel, tmp_path) -> None:
    root = os.environ.get("VCWRAP_TEST_VS") or msvc_wine(tmp_path / "msvc", tools="zig").root
    vcwrap("init", tmp_path / "wrap", "--backend", "msvc", "--vs", root, "--bazel", "7.7.1")
    project = Path(shutil.copytree(ROOT / "examples/bazel_vc", tmp_path / "project"))
    write_files(project, {".bazelrc": f"import {tmp_path}/wrap/vcwrap.bazelrc\n"})
    (project / "hello.c").write_text("#include <WINDOWS.H>\n" + (project / "hello.c").read_text())
    bazel = start_bazel("7.7.1", project)
    for word in ("Hello", "Howdy"):
        header = project / "greeting.h"
        header.write_text(header.read_text().replace("Hello", word))
        bazel.build("--config=vcwrap", "--action_env=WINEPREFIX", "--linkopt=Shell32.Lib", "//:hello")
        assert wine.run(bazel.bin / "hello.exe").stdout.startswith(f"{word} from Visual C++ 19")


@pytest.mark.parametrize(
    ("script", "programs"),
    [
        ("vcwrap-env.cmd", f"VC/Tools/MSVC/{TOOLSETS[2026]}/bin/HostX64/x64"),
        ("VC/Auxiliary/Build/vcvarsall.bat", f"VC/Tools/MSVC/{TOOLSETS[2026]}/bin/HostX64/x64"),
        ("VC/vcvarsall.bat", "VC/bin/amd64"),
        ("VC/bin/amd64/vcvars64.bat", "VC/bin/amd64"),
    ],
)
def test_scripts_set_the_environment(windows, wine, script, programs) -> None:
    printed = wine.run_batch(f'call "{on_z(windows.wrap / script)}" amd64 -vcvars_ver=14.50\nset').stdout
    variables = {name.upper(): value for name, _, value in (line.partition("=") for line in printed.splitlines())}
    assert variables["PATH"].split(";")[0] == on_z(windows.wrap / programs)
    assert variables["INCLUDE"].startswith(on_z(windows.studio.toolsets[TOOLSETS[2026]] / "include") + ";")
    assert variables["WINDOWSSDKDIR"].endswith("Windows Kits\\10\\")
    assert variables.get("BAZEL_VC") == (on_z(windows.wrap / "VC") if script.endswith(".cmd") else None)


@pytest.mark.own_program
@pytest.mark.parametrize(
    ("script", "options"),
    [
        ("VC/Auxiliary/Build/vcvarsall.bat", ""),  # As TensorFlow's wrapper runs it.
        pytest.param("VC/vcvarsall.bat", "-ccbin wrap/VC/bin/amd64/cl.exe", marks=pytest.mark.wide),
    ],
)
def test_nvcc_takes_the_wrapper_for_cl(vcwrap_exe, wine, script, options) -> None:
    source = '#include "k.h"\n__global__ void kernel() {}\nvoid launch() { kernel<<<1, 1>>>(); }\n'
    project = write_files(wine.directory(), {"k.cu": source, "k.h": ""})
    toolkit = tool("cuda-windows-13.0") / "nvidia/cu13"
    studio = visual_studio(wine.directory(), 2022, tools="cuda")
    vcwrap_exe("init", project / "wrap", "--vs", studio.root, "--cuda", toolkit)
    nvcc = f"{on_z(toolkit / 'bin/nvcc.exe')} {options} -Xcompiler /showIncludes -c k.cu -o k.obj"
    result = wine.run_batch(f"call {wine.windows_path(project / 'wrap' / script)} amd64\n{nvcc}", cwd=project)
    assert b".nv_fatb" in (project / "k.obj").read_bytes()
    assert NOTE + "k.h" in result.output.splitlines()
    assert "/Brepro" in studio.calls("cl")[-1].arguments


def test_the_powershell_script_keeps_paths_as_text(vcwrap_exe, windows, tmp_path) -> None:
    vcwrap_exe("init", tmp_path / "it's $x", "--vs", windows.studio.root)
    script = tmp_path / "it's $x/vcwrap-env.ps1"
    assert script.read_bytes().startswith(b"\xef\xbb\xbf")  # Or Windows PowerShell reads it in the ANSI code page.
    shell = powershell_command(". $env:SCRIPT; $env:BAZEL_VC")
    env = {**POWERSHELL_ENVIRONMENT, "SCRIPT": script, "HOME": tmp_path}
    assert run(*shell, env=env).stdout == f"{on_z(tmp_path)}\\it's $x\\VC\n"


def test_arguments_and_status_cross_the_windows_program_exactly(windows, wine, project) -> None:
    arguments = ["/DA=Zoë 日本 😀", '/DB="q" \\"', "/DC=100%PATH%^&|", "/ID:\\my inc\\"]
    windows("cl", "/c", "a.c", *arguments, cwd=project)
    assert windows.studio.calls("cl")[-1].arguments[-4:] == arguments

    windows.studio.reply(b"out", b"err", status=0xC0000005)
    result = wine.run_batch(f"{on_z(windows.wrap)}\\bin\\link.exe a.obj\necho %ERRORLEVEL%\nexit /b 0", cwd=project)
    assert (result.stdout, result.stderr) == ("out-1073741819\n", "err")


@pytest.mark.parametrize("command", ["verify", "doctor --json", "overlay --list"])
def test_a_quoted_directory_may_end_in_a_backslash(windows, wine, project, command) -> None:
    wrap = on_z(windows.wrap)
    plain, quoted = (
        wine.run_batch(f"{wrap}\\bin\\vcwrap.exe {command} {directory}\necho %ERRORLEVEL%\nexit /b 0", cwd=project)
        for directory in (wrap, f'"{wrap}\\"')
    )
    assert (quoted.stdout, quoted.stderr) == (plain.stdout, plain.stderr)
    assert "not a wrapper directory" not in plain.output


def test_the_windows_program_loads_only_what_every_program_does(vcwrap_exe) -> None:
    imports = re.findall(r"DLL Name: (\S+)", run("x86_64-w64-mingw32-objdump", "-p", vcwrap_exe.path).stdout)
    assert {name.lower() for name in imports} == {"kernel32.dll", "msvcrt.dll"}


def wait_until(condition) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.mark.parametrize("ending", ["kill", "interrupt"])
def test_children_end_with_the_windows_program(windows, wine, project, ending) -> None:
    def stand_ins() -> int:
        program = on_z(windows.studio.root).encode()
        lines = (run("ps", "-eww", "-o", "args").raw_stdout).splitlines()
        return sum(line.startswith(program) for line in lines)

    wait_until(lambda: stand_ins() == 0)
    windows.studio.reply(linger="wait")
    command = [*WINE, on_z(windows.wrap / "bin/cl.exe"), "/c", "a.c"]
    with subprocess.Popen(command, cwd=project, stdin=subprocess.DEVNULL) as wrapper:
        try:
            wait_until(lambda: stand_ins() == 2)
            wrapper.send_signal({"kill": 9, "interrupt": 2}[ending])  # Wine delivers SIGINT as Ctrl-C.
            assert wrapper.wait(60) != 0
            wait_until(lambda: stand_ins() == 0)
        finally:
            windows.studio.reply()
