"""vcwrap doctor --program and --conflicts."""

import shlex
import sys

import pytest

from rigs import run, tool, write_files
from rigs.doctor import Doctor, linux_binary, toolkit_layout, unpack, windows_binary, windows_wheel
from rigs.llvm import LLVM_VERSION


@pytest.fixture
def doctor(vcwrap, tmp_path):
    return Doctor(vcwrap, tmp_path)


def test_names_the_dll_that_cudnn_lacks(doctor, vcwrap_exe, tmp_path):
    program = windows_binary(tmp_path / "app/app.exe", imports=["KERNEL32.dll", "cudnn64_8.dll"])
    windows_binary(tmp_path / "cudnn/CUDNN64_8.dll", imports=["zlibwapi.dll"])
    for each in (doctor, Doctor(vcwrap_exe, tmp_path)):
        findings = each("--program", program, WINEPATH=tmp_path / "cudnn")
        assert findings.errors == [
            findings.one("missing-library", "error", "zlibwapi.dll is not", "app.exe > cudnn64_8")
        ]

    windows_binary(tmp_path / "app/zlibwapi.dll", bits=32)
    doctor("--program", program, WINEPATH=tmp_path / "cudnn").one("missing-library", "error", "built for x86, not x64")
    windows_binary(tmp_path / "cudnn/zlibwapi.dll")
    doctor("--program", program, WINEPATH=tmp_path / "cudnn").one("program", "ok", "every library", "cudnn/zlibwapi")


@pytest.mark.parametrize(
    ("python", "is_found"), [("python37.dll", True), ("python38.dll", False), ("python311.dll", False)]
)
def test_python_3_8_does_not_search_path(doctor, tmp_path, python, is_found):
    extension = windows_binary(tmp_path / "site/a/a.pyd", imports=[python, "VCRUNTIME140.dll", "zlibwapi.dll"])
    windows_binary(tmp_path / "zlib/zlibwapi.dll")
    findings = doctor("--program", extension, WINEPATH=tmp_path / "zlib")
    if is_found:
        assert not findings.errors
    else:
        assert 'os.add_dll_directory(r"Z:' in findings.one("missing-library", "error", "does not search PATH").fix
        windows_binary(tmp_path / "site/a.libs/zlibwapi.dll")
        assert not doctor("--program", extension).errors


def test_finds_the_dlls_that_cuda_13_moved(doctor, vcwrap_exe, tmp_path):
    program = windows_binary(tmp_path / "app.exe", imports=["cudart64_13.dll"])
    cuda = tool("cuda-windows-13.0") / "nvidia/cu13"
    finding = Doctor(vcwrap_exe, tmp_path)("--program", program, WINEPATH=cuda / "bin").one("missing-library", "error")
    assert finding.fix.endswith('\\bin\\x86_64;%PATH%"')
    assert not doctor("--program", program, WINEPATH=cuda / "bin/x86_64").errors


def test_proposes_an_alias_that_fixes_it(doctor, vcwrap, tmp_path):
    program = windows_binary(tmp_path / "app/app.exe", imports=["cublas64_101.dll"])
    cuda = toolkit_layout(tmp_path / "v10.1", "10.1", "bin/cudart64_101.dll")
    windows_binary(cuda / "bin/cublas64_10.dll")
    finding = doctor("--program", program, WINEPATH=cuda / "bin").one("missing-library", "error", "it cublas64_10.dll")
    vcwrap(*shlex.split(finding.fix)[1:], cwd=tmp_path)
    assert not doctor("--program", program, WINEPATH=tmp_path / "cuda-aliases").errors


def test_a_delayed_import_is_a_warning_and_cycles_end(doctor, tmp_path):
    program = windows_binary(tmp_path / "app.exe", imports=["a.dll"], delayed=["nvcuda.dll"])
    windows_binary(tmp_path / "a.dll", imports=["b.dll"])
    windows_binary(tmp_path / "b.dll", imports=["A.dll"])
    findings = doctor("--program", program)
    findings.one("missing-library", "warning", "nvcuda.dll", "on first use", "driver")
    assert not findings.errors


@pytest.mark.parametrize(("tags", "runs"), [("--disable-new-dtags", True), ("--enable-new-dtags", False)])
def test_agrees_with_the_linux_loader_on_rpath_and_runpath(doctor, tmp_path, tags, runs):
    inner = linux_binary(tmp_path / "lib/libinner.so.1")
    outer = linux_binary(tmp_path / "lib/libouter.so.1", inner)
    program = linux_binary(tmp_path / "bin/app", outer, f"-Wl,{tags},-rpath,$ORIGIN/../lib")
    assert (run(program, check=False).returncode == 0) == runs
    findings = doctor("--program", program)
    assert bool(findings.errors) != runs
    if not runs:
        findings.one("missing-library", "error", "libinner.so.1 is not found", "app > libouter.so.1")
        assert not doctor("--program", program, LD_LIBRARY_PATH=tmp_path / "lib").errors


def test_the_fix_makes_a_linux_program_start(doctor, tmp_path):
    cuda = tool("cuda-12.9")
    program = linux_binary(tmp_path / "app", cuda / "lib/libcupti.so.12")
    finding = doctor("--program", program, "--cuda", cuda).one("missing-library", "error", "libcupti.so.12")
    assert run(program, check=False).returncode == 127
    run("sh", "-c", f"{finding.fix}; ./app", cwd=tmp_path)


def test_finds_the_same_files_as_ldd(doctor):
    message = (
        doctor("--program", sys.executable, "--program", f"/usr/bin/clang-{LLVM_VERSION}").all("program")[1].message
    )
    listed = [line.split() for line in run("ldd", f"/usr/bin/clang-{LLVM_VERSION}").stdout.splitlines() if "=>" in line]
    assert len(listed) > 5
    assert all(f"\n{name}: " in message for name, *_ in listed)


def test_follows_what_real_cudnn_loads_by_itself(doctor, tmp_path):
    library = tool("cudnn-9") / "lib/libcudnn.so.9"
    doctor("--program", library).one("program", "ok", "every library", "libcudnn_graph.so.9")
    alone = write_files(tmp_path, {"libcudnn.so.9": library.read_bytes()}) / "libcudnn.so.9"
    assert "libcudnn_graph.so.9 is not found" in doctor("--program", alone).errors[0].message


def test_bad_programs_get_one_line(vcwrap, tmp_path):
    dll = (tool("cudart-windows-12.9") / "nvidia/cuda_runtime/bin/cudart64_12.dll").read_bytes()
    write_files(tmp_path, {"cut.dll": dll[:5000], "script": "#!/bin/sh\n", "empty.exe": ""})
    for name, fragment in [
        ("cut.dll", "cut short"),
        ("script", "neither"),
        ("empty.exe", "neither"),
        (".", "not a file"),
    ]:
        assert fragment in vcwrap.refusal("doctor", "--program", name, cwd=tmp_path)


def test_lists_conflicts_with_both_places(doctor, tmp_path):
    files = {
        "inc/mine.h": "// types\nstruct float2 { float x, y; };\n",
        "a.cc": '#include <vector_types.h>\n#include "mine.h"\n',
    }
    write_files(tmp_path, files)
    arguments = ("--cuda", tool("cuda-12.9"), "--conflicts", "a.cc")
    finding = doctor(*arguments, "--", "/Iinc").one("conflict", "error", "float2", "mine.h:2", "vector_types.h:")
    assert "vcwrap overlay" in finding.fix
    doctor(*arguments).one("conflicts", "warning", "mine.h")
    doctor(*arguments, VCWRAP_LIBCLANG=tmp_path / "absent.so").one("conflicts", "warning", "unknown")
    write_files(tmp_path, {"mine.h": ""})
    doctor(*arguments).one("conflicts", "ok")


@pytest.mark.wide
def test_real_cudnn_for_windows(doctor, tmp_path):
    wheel = windows_wheel("nvidia-cudnn-cu12==9.1.0.70")
    cudnn = unpack(wheel, tmp_path, "include/", "cudnn64_9", "graph64_9", "cnn64_9", "ops64_9") / "nvidia/cudnn"
    assert not doctor("--program", cudnn / "bin/cudnn64_9.dll").errors
    header = cudnn / "include/cudnn_version.h"
    header.write_text(header.read_text().replace("CUDNN_MINOR 1", "CUDNN_MINOR 2"))
    doctor("--cudnn", cudnn).one("cudnn", "error", "header is 9.2.0", "library is 9.1.0.70")


@pytest.mark.wide
def test_real_cupy_extensions_with_real_dlls(doctor, tmp_path):
    site = unpack(windows_wheel("cupy-cuda112==8.5.0"), tmp_path / "site", "cupy_backends/cuda")
    cuda = unpack(windows_wheel("nvidia-cuda-runtime-cu11==11.8.89"), site) / "nvidia/cuda_runtime"
    runtime = site / "cupy_backends/cuda/api/runtime.cp38-win_amd64.pyd"
    doctor("--program", runtime, WINEPATH=cuda / "bin").one("missing-library", "error", "cudart64_110", "Python 3.8")
    assert not doctor("--program", runtime, CUDA_PATH=cuda).errors

    unpack(windows_wheel("nvidia-cublas-cu11==11.11.3.6"), site, ".dll")
    (cuda / "bin/cublas64_11.dll").symlink_to(site / "nvidia/cublas/bin/cublas64_11.dll")
    findings = doctor("--program", site / "cupy_backends/cuda/libs/cublas.cp38-win_amd64.pyd", CUDA_PATH=cuda)
    findings.one("missing-library", "error", "cublasLt64_11.dll is not found", "> cublas64_11.dll")
