"""The real nvcc.exe with the real cl. Without a GPU, a program gets as far as its first call of the driver."""

import re
import shutil

import pytest

from rigs import ROOT, Bazel, WindowsBazel, run, write_files
from rigs.cuda_objects import ANONYMOUS_KERNEL, FACTOR_HEADER
from rigs.cuda_programs import copy_cuda_example, dump_fatbins
from rigs.toolkits import windows_toolkit

WIDE = pytest.mark.wide


def init(program, directory, studio, bazel):
    options = ["--vs", studio.root, "--cuda", windows_toolkit(), "--cuda-arch", "9.0", "--bazel", bazel]
    program("init", directory, "--backend", "msvc", *options)
    return directory


@pytest.fixture(scope="module")
def wrap(vcwrap, real_studio, tmp_path_factory):
    return init(vcwrap, tmp_path_factory.mktemp("cuda") / "wrap", real_studio, "7.7.1")


def kernels(file) -> set[str]:
    return set(re.findall(r"Function : (\w+)", dump_fatbins(file, "-sass")))


def assert_starts(result):
    assert (result.returncode, result.stderr[:10]) == (2, "CUDA error"), result


def test_the_example_from_linux(vcwrap, wrap, tmp_path):
    with Bazel("7.7.1", copy_cuda_example(tmp_path / "project", wrap)) as bazel:
        assert "warning" not in bazel.build("--config=vcwrap", "//:compare").output
        assert kernels(bazel.bin / "compare.exe") == {"saxpy", "polynomial", "_Z6hornerf"}
        assert_starts(vcwrap("run", wrap, "--", bazel.bin / "compare.exe", check=False))


@WIDE
def test_the_example_with_bazel_exe(vcwrap_exe, wine, real_studio):
    directory = wine.directory()
    workspace = copy_cuda_example(directory / "p", init(vcwrap_exe, directory / "w", real_studio, "0.27.0"))
    (workspace / ".bazelrc").write_text("import %workspace%/../w/vcwrap.bazelrc\n")
    bazel = WindowsBazel("0.27.0", workspace, wine, env={"BAZEL_VC": directory / "w/VC"})
    bazel.build("--config=vcwrap", "//:compare")
    assert kernels(bazel.bin / "compare.exe") == {"saxpy", "polynomial", "_Z6hornerf"}
    assert_starts(vcwrap_exe("run", directory / "w", "--", bazel.bin / "compare.exe", check=False))


@pytest.mark.third_party
@WIDE
def test_thrust(vcwrap, wrap, tmp_path):
    shutil.copy(ROOT / "tests/gpu/thrust.cu", tmp_path)
    run(wrap / "bin/nvcc", "-std=c++17", "-O2", "thrust.cu", "-o", "thrust.exe", cwd=tmp_path)
    assert any("RadixSort" in name for name in kernels(tmp_path / "thrust.exe"))
    assert_starts(vcwrap("run", wrap, "--", tmp_path / "thrust.exe", check=False))


@pytest.mark.parametrize("flags", ["/O2 /Z7", pytest.param("-fgpu-rdc /Od /Z7", marks=WIDE)])
def test_same_bytes_from_very_different_depths(wrap, tmp_path, flags):
    objects = []
    for name in ("a", "/".join(["a long name"] * 22)):
        project = write_files(tmp_path / name, {"src/k.cu": ANONYMOUS_KERNEL, "src/factor.h": FACTOR_HEADER})
        run(wrap / "bin/cl", *flags.split(), "/c", "src/k.cu", "/Fok.obj", cwd=project)
        objects.append((project / "k.obj").read_bytes())
    assert objects[0] == objects[1]


def test_explained_commands_make_the_same_object(vcwrap, wrap, tmp_path):
    write_files(tmp_path, {"k.cu": ANONYMOUS_KERNEL, "factor.h": FACTOR_HEADER})
    call = ["cl", "/c", "k.cu", *(f"/I{number:080}" for number in range(400))]
    run(wrap / "bin" / call[0], *call[1:], cwd=tmp_path)
    (tmp_path / "k.obj").rename(tmp_path / "wrapper.obj")
    script = vcwrap.json("explain", wrap, "--json", "--", *call, cwd=tmp_path)["script"]
    run("sh", stdin="\n".join(script).encode(), cwd=tmp_path)
    assert (tmp_path / "k.obj").read_bytes() == (tmp_path / "wrapper.obj").read_bytes()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["factor.h", "k.cu", "k.obj", "wrapper.obj"]


@pytest.mark.parametrize("standard", [["-std=c++17"], []])
def test_gccs_meaning_and_defaults_hold_in_a_cuda_file_as_in_any_other(wrap, tmp_path, standard):
    source = "#ifndef __CUDA_ARCH__\n#if __cplusplus != 201703L || _MSVC_TRADITIONAL\n#error\n#endif\n#endif\n"
    source += 'static_assert(sizeof L"é" == 4 && sizeof "é" == 3);\n'
    write_files(tmp_path, {"k.cc": source, "k.cu": source})
    for name in ("k.cc", "k.cu"):
        run(wrap / "bin/cc", *standard, "-c", name, "-o", f"{name}.o", cwd=tmp_path)
        assert (tmp_path / f"{name}.o").exists()
