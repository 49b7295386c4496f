"""The wrappers in front of the real nvcc.exe, under Wine. Behind it is a stand-in cl.exe that forwards to clang."""

import re
from dataclasses import dataclass
from pathlib import Path

import pytest

from rigs import Result, WindowsBazel, Wine, run, tool, write_files
from rigs.cuda_objects import (
    ANONYMOUS_KERNEL,
    AWKWARD_DEFINITIONS,
    FACTOR_HEADER,
    definitions_source,
    images,
    machine_code,
)
from rigs.visual_studio import Studio, visual_studio

KERNEL = {"src/k.cu": ANONYMOUS_KERNEL, "src/factor.h": FACTOR_HEADER}
WIDE = pytest.mark.wide


def toolkit() -> Path:
    return tool("cuda-windows-13.0") / "nvidia/cu13"


@dataclass(frozen=True)
class Wrappers:
    directory: Path
    wine: Wine | None  # None on a Linux host.

    def __call__(self, name: str, *arguments: str | Path, **options) -> Result:
        if self.wine:
            return self.wine.run(self.directory / f"bin/{name}.exe", *arguments, **options)
        return run(self.directory / "bin" / name, *arguments, **options)


@pytest.fixture(scope="module")
def studio(wine) -> Studio:
    return visual_studio(wine.directory(), 2026, tools="cuda", toolsets=["14.44.35207", "14.50.35717"])


def init(program, directory: Path, studio: Studio, *options: str) -> Path:
    program("init", directory, "--vs", studio.root, "--cuda", toolkit(), "--cuda-arch", "9.0", *options)
    return directory


@pytest.fixture(scope="module")
def on_windows(vcwrap_exe, wine, studio) -> Wrappers:
    return Wrappers(init(vcwrap_exe, wine.directory() / "wrap", studio, "--bazel", "0.25.1"), wine)


@pytest.fixture(scope="module")
def on_linux(vcwrap, studio, tmp_path_factory) -> Wrappers:
    return Wrappers(init(vcwrap, tmp_path_factory.mktemp("linux") / "wrap", studio, "--backend", "msvc"), None)


@pytest.fixture(params=["on_windows", "on_linux"])
def wrappers(request) -> Wrappers:
    return request.getfixturevalue(request.param)


@pytest.mark.quick
def test_definitions_headers_and_a_long_command(wrappers, wine, studio) -> None:
    """More than cmd.exe or CreateProcess take, with definitions that no options file can hold in the middle."""
    directories = [f"{index:080}" for index in range(500)]
    source = '#include <H.h>\n#include "My Dir/x.h"\n#ifndef __AVX2__\n#error\n#endif\n'
    flags = [f"/DD{index}={text}" for index, text in enumerate(AWKWARD_DEFINITIONS)]
    includes = [f"/I{name}" for name in directories]
    arguments = [*includes[:250], *flags, *includes[250:], "/Ia,b", "/nologo", "/arch:AVX2", "/showIncludes"]
    arguments += ["-x", "cuda", "-nvcc_options=disable-warnings", "/c", "k.cu.cc", "/Foout/k.obj"]
    files = {
        "k.cu.cc": source + definitions_source(AWKWARD_DEFINITIONS),
        f"{directories[100]}/h.h": "",
        f"{directories[400]}/h.h": "#error\n",
        "a,b/my dir/x.h": "",
        "arguments.rsp": "\n".join(f'"{windows_escaped(word)}"' for word in arguments),
        "out/keep": "",
    }
    project = write_files(wine.directory(), files)
    result = wrappers("cl", "@arguments.rsp", cwd=project)
    notes = [f"Note: including file: {name}" for name in (f"{directories[100]}/h.h", "a,b/my dir/x.h")]
    assert result.output.replace("\\", "/").splitlines() == notes
    assert images(project / "out/k.obj") == {"sm_90.cubin", "sm_90.ptx"}
    assert sorted(path.name for path in (project / "out").iterdir()) == ["k.obj", "keep"]
    assert "14.44.35207" in studio.calls("cl")[-1].program


def windows_escaped(word: str) -> str:
    return re.sub(r'(\\*)("|$)', lambda match: match[1] * 2 + ('\\"' if match[2] else ""), word)


@pytest.mark.parametrize(
    ("host", "flags"),
    [
        ("on_windows", "/O2"),
        pytest.param("on_linux", "/O2", marks=WIDE),
        pytest.param("on_windows", "-fgpu-rdc --cuda-gpu-arch=sm_80,sm_90", marks=WIDE),
    ],
)
def test_same_bytes(request, wine, host: str, flags: str) -> None:
    wrappers = request.getfixturevalue(host)
    objects = []
    for name in ("one", "the/other one"):
        project = write_files(wine.directory() / name, KERNEL)
        wrappers("cl", *flags.split(), "/c", "src/k.cu", "/Fok.obj", cwd=project)
        objects.append((project / "k.obj").read_bytes())
    assert objects[0] == objects[1]


@pytest.mark.own_program
def test_temporary_directory_with_a_space(on_windows, wine) -> None:
    """nvcc.exe fails in such a one, which every user name with a space brings."""
    project = write_files(wine.directory(), {**KERNEL, "a b/keep": ""})
    command = f'set "TMP={wine.windows_path(project / "a b")}"\nset TEMP=%TMP%\n'
    result = wine.run_batch(command + f"{wine.windows_path(on_windows.directory)}/bin/cl.exe /E src/k.cu", cwd=project)
    assert "times_factor" in result.stdout
    assert sorted(path.name for path in project.iterdir()) == ["a b", "src"]


def test_errors_name_the_users_file(on_linux, tmp_path) -> None:
    write_files(tmp_path, {"k.cu": "__global__ void kernel() { undeclared(); }"})
    result = on_linux("cl", "/c", tmp_path / "k.cu", f"/Fo{tmp_path}/k.obj", cwd=tmp_path, check=False)
    assert result.returncode != 0
    assert f"{tmp_path}/k.cu(1): error" in result.output
    assert [path.name for path in tmp_path.iterdir()] == ["k.cu"]


@pytest.mark.own_program
@WIDE
def test_nvcc_dialect_and_device_link(on_windows, wine) -> None:
    project = write_files(wine.directory(), KERNEL)
    result = on_windows("nvcc", "-dc", "src/k.cu", "/bigobj", "/std:c++17", "-Xcompiler", "/showIncludes", cwd=project)
    assert result.output.splitlines() == ["Note: including file: src\\factor.h"]
    on_windows("cl", "-x", "cuda", "--cuda-device-link", "k.obj", "/c", "/Foall.obj", cwd=project)
    assert machine_code(project / "all.obj")["sm_90"]


@pytest.mark.own_program
def test_wrapper_as_host_compiler(on_windows, wine) -> None:
    """As rules_cuda and TensorFlow's own wrapper do it, with the cl.exe that Bazel found."""
    project = write_files(wine.directory(), KERNEL)
    (cl,) = on_windows.directory.glob("VC/Tools/MSVC/*/bin/Host*/x64/cl.exe")
    arguments = ["-ccbin", cl, "-arch=sm_80", "-Xcompiler=-mavx2,/showIncludes", "-c", "src/k.cu"]
    result = wine.run(toolkit() / "bin/nvcc.exe", *arguments, cwd=project, env={"WINEPATH": cl.parent})
    assert images(project / "k.obj") == {"sm_80.cubin", "sm_80.ptx"}
    assert "Note: including file: src\\factor.h" in result.output


@pytest.mark.own_program
def test_lost_kernels_are_an_error(on_windows, wine) -> None:
    project = write_files(wine.directory(), KERNEL)
    result = on_windows(
        "cl", "/clang:-fno-keep-persistent-storage-variables", "/c", "src/k.cu", cwd=project, check=False
    )
    assert result.returncode == 1
    assert "left the kernels out of k.obj" in result.stderr
    assert not (project / "k.obj").exists()


CLANG_FORWARDER = """
    #include <process.h>
    #include <stdlib.h>
    #include <string.h>
    int main(void) {
        const char *line = _acmdln, *rest = *line == '"' ? strchr(line + 1, '"') + 1 : line + strcspn(line, " ");
        return (int)_spawnl(_P_WAIT, ZIG, "zig clang", rest, NULL);
    }
"""


@pytest.mark.own_program
def test_clang_cl_as_host_keeps_the_kernels(vcwrap_exe, wine, studio) -> None:
    """The only clang for Windows at hand is inside zig.exe."""
    llvm = write_files(wine.directory(), {"clang.c": CLANG_FORWARDER, "lld-link.exe": "", "llvm-lib.exe": ""})
    zig = f'-DZIG="Z:{tool("zig-windows")}/ziglang/zig.exe"'
    run("x86_64-w64-mingw32-gcc", zig, "clang.c", "-o", "clang.exe", cwd=llvm)
    directory = init(vcwrap_exe, wine.directory() / "wrap", studio, "--backend", "clang-cl", "--llvm", llvm)
    project = write_files(wine.directory(), KERNEL)
    result = Wrappers(directory, wine)("cl", "/O2", "/w", "/showIncludes", "/c", "src/k.cu", cwd=project)
    assert result.output.splitlines() == ["Note: including file: src\\factor.h"]
    assert machine_code(project / "k.obj")["sm_90"]
    assert "__cudaRegisterFunction" in run("llvm-nm-19", "--undefined-only", project / "k.obj").stdout


BUILD = """
    cc_library(
        name = "kernel",
        srcs = ["k.cu.cc"],
        hdrs = ["factor.h"],
        copts = ["-x", "cuda", "-DGOOGLE_CUDA=1"],
        linkstatic = True,
    )
"""


@pytest.mark.parametrize("way", ["BAZEL_VC", "crosstool_top"])
def test_bazel_builds_and_follows_a_header(on_windows, wine, way: str) -> None:
    source = "#ifndef __AVX2__\n#error\n#endif\n" + ANONYMOUS_KERNEL + "__global__ void warns() { int unused; }"
    rc = f"import {wine.windows_path(on_windows.directory / 'vcwrap.bazelrc')}\n".replace("\\", "/")
    project = write_files(
        wine.directory(), {"BUILD": BUILD, "k.cu.cc": source, "factor.h": FACTOR_HEADER, ".bazelrc": rc}
    )
    options = ["--copt=/arch:AVX2", "--copt=-nvcc_options=disable-warnings"]
    if way == "crosstool_top":
        options += ["--config=vcwrap", "--crosstool_top=@vcwrap//:toolchain", "--cpu=x64_windows", "--compiler=msvc-cl"]
    bazel = WindowsBazel("0.25.1", project, wine, env={"BAZEL_VC": on_windows.directory / "VC"})
    result = bazel.build(*options, "--subcommands", "//:kernel")
    assert ("/bin/cl.exe" in result.output.replace("\\", "/")) == (way == "crosstool_top")
    assert "never referenced" not in result.output
    (built,) = bazel.bin.glob("_objs/kernel/*.obj")
    before = machine_code(built)
    write_files(project, {"factor.h": FACTOR_HEADER.replace("3", "5")})
    assert bazel.build(*options, "//:kernel").processes == {"local": 2}
    assert before["sm_90"] != machine_code(built)["sm_90"]
