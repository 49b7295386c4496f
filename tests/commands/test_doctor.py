"""vcwrap doctor on the machine: Bazel, its variables, compilers, the driver and libraries.

Toolkits, cuDNNs and Bazels are real. Visual Studio and nvidia-smi are stand-ins.
"""

import os
import pty
import re
import shlex
import subprocess
import termios

import pytest

from rigs import run, tool, write_files
from rigs.doctor import Doctor, linux_binary, toolkit_layout
from rigs.visual_studio import visual_studio

TENSORFLOW_RC = """
    build:using_cuda --crosstool_top=@local_config_cuda//crosstool:toolchain  # as in TensorFlow 1.15
    build:cuda --config=using_cuda
    try-import %workspace%/.tf_configure.bazelrc
"""


@pytest.fixture
def doctor(vcwrap, tmp_path):
    return Doctor(vcwrap, tmp_path)


@pytest.fixture
def doctor_exe(vcwrap_exe, tmp_path):
    return Doctor(vcwrap_exe, tmp_path)


def put_bazel_on_path(home, version):
    (home / "bin").mkdir(exist_ok=True)
    (home / "bin/bazel").symlink_to(tool(f"bazel-{version}") / "bazel")


def put_gpu_on_path(home, driver, capability):
    script = f'#!/bin/sh\ncase $1 in *driver*) echo {driver};; *) echo "{capability}, Some GPU";; esac\n'
    write_files(home, {"bin/nvidia-smi": script})


def test_a_real_toolkit_and_cudnn_pass(doctor):
    findings = doctor("--cuda", tool("cuda-12.9"), "--cudnn", tool("cudnn-9"))
    findings.one("cuda", "ok", "12.9.86")
    findings.one("cuda-compiler", "ok", "gcc")
    findings.one("cudnn", "ok", "9.10.1", "agrees")
    findings.one("cupti", "ok")
    assert not findings.errors


def test_an_unknown_cuda_is_never_fine(doctor, tmp_path):
    put_gpu_on_path(tmp_path, "700.10", "9.0")
    findings = doctor("--cuda", toolkit_layout(tmp_path / "cuda", "15.0"), "--cudnn", tool("cudnn-9"))
    findings.one("cudnn-cuda", "warning", "unknown")
    findings.one("cuda", "warning", "unknown")
    findings.one("cuda-driver", "warning", "unknown")


@pytest.mark.parametrize(
    ("version", "files", "id_", "level", "fragment"),
    [
        ("7.7.1", {".bazelversion": "6.5.0\r\n"}, "bazel", "error", "asks for 6.5.0"),
        ("7.7.1", {".bazelversion": "7.x\n"}, "bazel", "ok", "7.7.1"),
        (
            "0.26.1",
            {"configure.py": "  check_bazel_version('0.19.0', '0.21.0')\n"},
            "bazel-tensorflow",
            "error",
            "0.21.0",
        ),
        (
            "0.26.1",
            {"configure.py": "_TF_MIN_BAZEL_VERSION = '0.24.1'\n_TF_MAX_BAZEL_VERSION = '0.26.1'\n"},
            "bazel-tensorflow",
            "ok",
            "0.24.1 to 0.26.1",
        ),
        ("7.7.1", {".bazelrc": "build --crosstool_top=//a\n"}, "bazel-crosstool", "warning", "silently ignores"),
    ],
)
def test_bazels_version(doctor, tmp_path, version, files, id_, level, fragment):
    put_bazel_on_path(tmp_path, version)
    project = write_files(tmp_path / "project", {"WORKSPACE": "", "sub/BUILD": "", **files})
    doctor(cwd=project / "sub").one(id_, level, fragment)


def test_a_crosstool_that_loses_to_config_cuda(doctor, tmp_path):
    project = write_files(tmp_path / "project", {"WORKSPACE": "", ".bazelrc": TENSORFLOW_RC})
    doctor("--", "--crosstool_top=@mine", "--config=cuda", cwd=project).one("bazel-crosstool", "error", "command line")
    doctor("--", "--config", "cuda", "--crosstool_top=@mine", cwd=project).one("bazel-crosstool", "ok", "@mine")

    write_files(project, {".tf_configure.bazelrc": "build --crosstool_top=@mine\n"})
    doctor(cwd=project).one("bazel-crosstool", "warning", "would lose")
    write_files(project, {".tf_configure.bazelrc": "build --crosstool_top=@mine\nbuild --config=cuda\n"})
    finding = doctor(cwd=project).one("bazel-crosstool", "error", ".tf_configure.bazelrc:1", "project/.bazelrc:1")
    run("sh", "-c", finding.fix)
    doctor(cwd=project).one("bazel-crosstool", "ok", "@mine")


@pytest.mark.wide
def test_real_bazel_takes_the_crosstool_that_the_doctor_names(doctor, start_bazel, tmp_path):
    lines = "build:cuda --crosstool_top=//theirs\nbuild --crosstool_top=//mine\nbuild --config=cuda\n"
    project = write_files(tmp_path / "project", {"WORKSPACE": "", "BUILD": 'cc_library(name = "a")', ".bazelrc": lines})
    bazel = start_bazel("0.26.1", project)
    finding = doctor(cwd=project).one("bazel-crosstool", "error", "sets it to //theirs")
    assert "no such package 'theirs'" in bazel.build("//:a", check=False).stderr
    run("sh", "-c", finding.fix)
    assert "no such package 'mine'" in bazel.build("//:a", check=False).stderr


def test_bazels_variables(doctor, tmp_path):
    write_files(tmp_path, {".bazelversion": "0.26.1\n"})
    studio = visual_studio(tmp_path / "c", 2019).root
    doctor(BAZEL_VC=studio / "VC").one("bazel-vc", "ok", "14.29")
    assert doctor(BAZEL_VC=f'"{studio}/VC"').one("bazel-vc", "error", "quotes").fix.endswith("Community/VC'")
    doctor(BAZEL_VC=studio).one("bazel-vc", "error", "wrong level")
    doctor(BAZEL_VC=studio / "VC", BAZEL_VC_FULL_VERSION="14.29").one("bazel-vc", "error", "only 14.29.30133")
    doctor(BAZEL_VC=visual_studio(tmp_path / "c", 2026).root / "VC").one("bazel-vc", "error", "2017 or 2019")
    findings = doctor(BAZEL_VS=tmp_path / "gone", BAZEL_SH="'/bin/sh'", BAZEL_VC=write_files(tmp_path / "empty", {}))
    findings.one("bazel-vs", "error", "does not exist")
    findings.one("bazel-sh", "error", "quotes")
    findings.one("bazel-vc", "error", "no Visual C++")


def test_says_who_chose_between_two_visual_studios(doctor, tmp_path):
    old, new = (visual_studio(tmp_path / "c", year).root for year in (2019, 2022))
    next(old.rglob("undname.exe")).unlink()
    project = write_files(tmp_path / "tensorflow", {"WORKSPACE": "", "tensorflow/tensorflow.bzl": ""})
    findings = doctor(BAZEL_VC=old / "VC", BAZEL_VS=new, VCPKG_VISUAL_STUDIO_PATH=new, cwd=project)
    findings.one("msvc", "ok", "14.29.30133 (2019)", "chosen by BAZEL_VC", "also 14.44")
    findings.one("msvc", "error", "undname.exe")
    findings.one("bazel-vc", "warning", "vcpkg")


def test_msvc_against_cuda(doctor, tmp_path):
    cuda = tool("cuda-windows-13.0")
    studio = visual_studio(tmp_path / "c", 2026)
    assert "CUDA 13.2" in doctor("--cuda", cuda, "--vs", studio.root).one("cuda-compiler", "error", "1950").fix
    studio.add_toolset("14.44.35207")
    assert "--toolset 14.44.35207" in doctor("--cuda", cuda, "--vs", studio.root).one("cuda-compiler", "error").fix
    old = toolkit_layout(tmp_path / "v11.8", "11.8")
    doctor("--cuda", old, "--vs", visual_studio(tmp_path / "d", 2022).root).one("cuda-compiler", "error", "STL1002")


@pytest.mark.quick
def test_gcc_against_cuda(doctor, tmp_path):
    newer = '#!/bin/sh\ngcc "$@" | sed "s/__GNUC__ .*/__GNUC__ 15/"\n'
    compiler = write_files(tmp_path, {"gcc-15": newer}) / "gcc-15"
    finding = doctor("--cuda", tool("cuda-12.9"), CC=compiler).one("cuda-compiler", "error", "gcc 15")
    assert re.match(r"CC=/usr/bin/\S+ vcwrap init", finding.fix)


@pytest.mark.parametrize(
    ("driver", "gpu", "asked", "id_", "level", "fragment"),
    [
        ("575.57.08", "9.0", "", "cuda-driver", "error", "driver 580 or newer"),
        ("580.95.05", "9.0", "", "cuda-driver", "ok", "580.95.05"),
        ("580.95.05", "6.1", "", "gpu", "error", "CUDA 13.0 has no code"),
        ("580.95.05", "8.6", "8.0", "gpu", "ok", "machine code"),
        ("580.95.05", "9.0", "7.5", "gpu", "warning", "only PTX"),
        ("580.95.05", "7.5", "9.0", "gpu", "error", "no code"),
        ("580.95.05", "9.0", "3.5,9.0", "cuda-architectures", "error", "sm_35"),
    ],
)
def test_driver_and_gpus(doctor, tmp_path, driver, gpu, asked, id_, level, fragment):
    put_gpu_on_path(tmp_path, driver, gpu)
    findings = doctor("--cuda", tool("cuda-13.0"), TF_CUDA_COMPUTE_CAPABILITIES=asked, CUDA_VISIBLE_DEVICES="-1")
    findings.one(id_, level, fragment)


def test_a_stub_in_place_of_the_driver(doctor, tmp_path):
    linux_binary(tmp_path / "stubs/libcuda.so.1")
    assert doctor(LD_LIBRARY_PATH=f"{tmp_path}/stubs:/opt").one("driver-stub", "error").fix.endswith("PATH=/opt")


def test_cudnns_header_against_its_library(doctor, tmp_path):
    cuda, seven = tool("cuda-12.9"), tool("cudnn-7")
    doctor("--cuda", cuda, "--cudnn", seven).one("cudnn-cuda", "error", "CUDA 9.2", "12.9")
    old = toolkit_layout(tmp_path / "cuda-10.2", "10.2")
    doctor("--cuda", old, "--cudnn", tool("cudnn-9")).one("cudnn-cuda", "error", "no build for CUDA 10.2")

    # Without its full name, only the library's code tells its version.
    header = (seven / "include/cudnn.h").read_text().replace("CUDNN_MINOR 6", "CUDNN_MINOR 4")
    mixed = write_files(tmp_path / "mixed", {"include/cudnn.h": header, "lib/.keep": ""})
    run("cp", "--reflink=auto", seven / "lib/libcudnn.so.7.6.5", mixed / "lib/libcudnn.so.7")
    doctor("--cudnn", mixed).one("cudnn", "error", "header is 7.4.5", "library is 7.6.5")

    linux_binary(tmp_path / "old/libcudnn.so.7", source="long cudnnGetVersion(void) { return 7401; }")
    doctor("--cudnn", seven, LD_LIBRARY_PATH=tmp_path / "old").one("cudnn-loaded", "error", "7.6.5", "load 7.4.1")
    assert "nvidia-cudnn-cu12" in doctor("--cuda", cuda).one("cudnn", "warning").fix


def test_lists_every_copy_and_the_winner(doctor, tmp_path):
    cuda = tool("cuda-12.9")
    other = linux_binary(tmp_path / "other/libcudart.so.12")
    path = f"{other.parent}:{cuda}/lib:{cuda}/targets/x86_64-linux/lib"
    finding = doctor("--cuda", cuda, LD_LIBRARY_PATH=path).one("library-copies", "warning", "2 different")
    assert finding.message.splitlines()[1:] == [
        f"wins: {other}",
        f"hidden: {cuda}/lib/libcudart.so.12 (libcudart.so.12.9.79)",
    ]
    fixed = run("sh", "-c", f'{finding.fix}; printf %s "$LD_LIBRARY_PATH"', env={"LD_LIBRARY_PATH": path}).stdout
    doctor("--cuda", cuda, LD_LIBRARY_PATH=fixed).one("library-copies", "ok", "the toolkit's wins")


def test_cuptis_folder(doctor, tmp_path):
    files = ("bin/cudart64_101.dll", "extras/CUPTI/include/cupti.h", "extras/CUPTI/lib64/cupti64_101.dll")
    cuda = toolkit_layout(tmp_path / "v10.1", "10.1", *files)
    assert "CUPTI\\lib64" in doctor("--cuda", cuda).one("cupti", "warning").fix
    doctor("--cuda", cuda, WINEPATH=cuda / "extras/CUPTI/lib64").one("cupti", "ok")


def test_wrapper_directories(doctor, vcwrap, tmp_path):
    compiler = write_files(tmp_path, {"cc": '#!/bin/sh\nexec gcc "$@"\n'}) / "cc"
    wrap = tmp_path / "my wrap"
    environment = doctor.environment({"CC": compiler})
    vcwrap("init", wrap, "--backend", "native", env=environment)
    doctor(wrap).one("wrapper", "ok", "native")
    assert doctor(wrap, USE_BAZEL_VERSION="0.26.1").one("wrapper-bazel", "warning").fix.endswith("--bazel 0.26.1")

    def edit(name, old, new):
        (wrap / name).write_text(re.sub(old, new, (wrap / name).read_text(), count=1, flags=re.MULTILINE))

    def expect_and_fix(*expected):
        vcwrap(*shlex.split(doctor(wrap).one(*expected).fix)[1:], env=environment)
        doctor(wrap).one("wrapper", "ok")

    edit("vcwrap.local", r"^version = .*", "version = 0.0.1")
    expect_and_fix("wrapper-version", "warning", "vcwrap 0.0.1")
    program = (wrap / "bin/vcwrap").read_bytes()
    (wrap / "bin/vcwrap").unlink()
    (wrap / "bin/vcwrap").write_bytes(program + b"\0")
    expect_and_fix("wrapper-version", "warning", "another build")
    compiler.write_text('#!/bin/sh\nexec gcc  "$@"\n')
    expect_and_fix("wrapper-stale", "error", "has changed")
    edit("vcwrap.ini", r"\Z", "[compile]\nadd = -DNEW\n")
    expect_and_fix("wrapper-stale", "error", "older than the edits")
    (wrap / "vcwrap.lock").unlink()
    doctor(BAZEL_VS=wrap).one("wrapper", "error", "BAZEL_VS leads to a stale")
    expect_and_fix("wrapper", "error", "did not finish")
    edit("vcwrap.lock", r"^format = .*", "format = 99")
    doctor(wrap).one("wrapper", "error", "99")
    doctor(tmp_path / "bin").one("wrapper", "error", "not a wrapper directory")


def test_a_user_name_that_is_not_ascii(doctor, tmp_path):
    home = write_files(tmp_path / "Zoë", {})
    findings = doctor(HOME=home, TMPDIR=home)
    findings.one("temp", "warning", "Zoë")
    run("sh", "-c", findings.one("output-root", "warning", "Zoë").fix)
    doctor(HOME=home).one("output-root", "ok")


def test_on_windows(doctor_exe, vcwrap_exe, wine, tmp_path):
    msys = write_files(tmp_path / "msys64/usr/bin", {"bash.exe": "", "pacman.exe": "", "patch.exe": ""})
    studio = visual_studio(tmp_path / "c", 2022).root
    cuda = tool("cuda-windows-13.0") / "nvidia/cu13"
    key = r"HKLM\SYSTEM\CurrentControlSet\Control\FileSystem"
    wine.run("reg", "add", key, "/v", "LongPathsEnabled", "/t", "REG_DWORD", "/d", "0", "/f")
    findings = doctor_exe(BAZEL_SH=msys / "bash.exe", BAZEL_VC=studio / "VC", CUDA_PATH=cuda, WINEPATH=cuda / "bin")
    findings.one("cuda", "ok", "13.0.88", "CUDA_PATH")
    findings.one("cuda-compiler", "ok", "14.44")
    assert findings.one("msys2", "warning", "no unzip").fix.endswith("pacman.exe -S unzip")
    assert "x86_64" in findings.one("library-path", "warning", "cudart64_13.dll").fix
    wine.run_batch(findings.one("long-paths", "warning").fix)

    profile = wine.windows_path(write_files(tmp_path / "Zoë", {}))
    assignments = "".join(f'set "{name}={profile}"\n' for name in ("USERPROFILE", "TEMP", "TMP"))
    script = f"chcp 65001 >nul\nset HOME=\n{assignments}{wine.windows_path(vcwrap_exe.path)} doctor"
    table = wine.run_batch(script, cwd=tmp_path).stdout
    assert re.search(r"^ok +long-paths", table, re.MULTILINE)
    assert re.search(r"^warning +output-root .*\n +fix: echo startup --output_user_root=C:/bazel", table, re.MULTILINE)
    assert re.search(r'^warning +temp .*\n +fix: .*set "TEMP=C:\\tmp"', table, re.MULTILINE)


def test_the_drivers_version_comes_from_its_dll_on_windows(doctor_exe, tmp_path):
    write_files(tmp_path, {"version.rc": "1 VERSIONINFO\nFILEVERSION 32,0,15,7602\nBEGIN\nEND\n"})
    run("x86_64-w64-mingw32-windres", "version.rc", "version.o", cwd=tmp_path)
    run("x86_64-w64-mingw32-gcc", "-shared", "version.o", "-o", "nvcuda.dll", cwd=tmp_path)
    cuda = toolkit_layout(tmp_path / "v13.0", "13.0", "bin/x64/cudart64_13.dll")
    doctor_exe("--cuda", cuda, WINEPATH=tmp_path).one("cuda-driver", "error", "has 576.02")


@pytest.mark.parametrize("no_color", [None, "1"])
def test_the_table_on_a_terminal(doctor, vcwrap, tmp_path, no_color):
    environment = {**os.environ, **doctor.environment({"TERM": "xterm", "NO_COLOR": no_color, "BAZEL_VS": "/gone"})}
    primary, secondary = pty.openpty()
    termios.tcsetwinsize(secondary, (24, 70))
    with os.fdopen(primary, "rb", buffering=0) as terminal, os.fdopen(secondary, "wb") as device:
        variables = {name: str(value) for name, value in environment.items() if value is not None}
        subprocess.run([vcwrap.path, "doctor"], stdout=device, env=variables, cwd=tmp_path, check=False)
        shown = terminal.read(65536).decode()
    assert ("\033[1;31merror" in shown) == (no_color is None)
    assert re.search(r"bazel-vs +BAZEL_VS names /gone, .{1,30}\r\n {20,}\S", shown)
    assert "\033" not in vcwrap("doctor", env=doctor.environment({}), cwd=tmp_path, check=False).stdout


@pytest.mark.parametrize("flag", ["--cuda", "--cudnn", "--vs"])
def test_a_place_that_holds_nothing_gets_one_line(vcwrap, tmp_path, flag):
    assert "holds no" in vcwrap.refusal("doctor", flag, tmp_path)
