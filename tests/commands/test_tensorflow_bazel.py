"""After `vcwrap tensorflow`, real Bazels build a workspace of TensorFlow's shape on each route."""

import re

import pytest

from rigs import Bazel, WindowsBazel, run, write_files
from rigs.cuda_programs import device_images, dump_fatbins
from rigs.tensorflow import bazel_on_path, checkout, whole_toolkit, windows_programs
from rigs.toolkits import NO_AMBIENT
from tools.pinned import tool

WIDE = pytest.mark.wide
CORE = "//tensorflow/core:"
CUB = CORE + "ops/reduce_gpu"
WHEEL = "//tensorflow/tools/pip_package:build_pip_package"
IMAGES = {"sm_75.cubin", "sm_75.ptx", "sm_86.cubin", "sm_86.ptx"}


@pytest.fixture(scope="module")
def linux_cuda(tmp_path_factory):
    return whole_toolkit(tmp_path_factory.mktemp("linux") / "cuda", "linux")


@pytest.fixture(scope="module")
def windows_cuda(tmp_path_factory):
    return whole_toolkit(tmp_path_factory.mktemp("windows"), "windows")


def set_up(vcwrap, root, version, bazel, *options):
    source = checkout(root / "checkout", version)
    env = {**NO_AMBIENT, "PATH": bazel_on_path(root / "path", bazel)}
    vcwrap("init", root / "wrap", "--cuda-arch", "7.5,8.6", *options, env=env)
    return source, vcwrap("tensorflow", root / "wrap", cwd=source, env=env).stdout


def assert_kernels(library):
    assert device_images(library) == IMAGES
    assert re.search(r"mul\.(rn\.)?ftz\.f32", dump_fatbins(library, "-ptx"))


def runtimes(library):
    return set(re.findall(rb'(?i)/DEFAULTLIB:"?(msvcrtd?|libcmtd?)\b', library.read_bytes().upper()))


@pytest.mark.quick
def test_linux(vcwrap, linux_cuda, tmp_path):
    source, printed = set_up(vcwrap, tmp_path, "1.15", "0.26.1", "--backend", "native", "--cuda", linux_cuda)
    assert "    bazel build --config=opt //tensorflow/tools/pip_package:build_pip_package\n" in printed
    with Bazel("0.26.1", source) as bazel:
        assert "WARNING" not in bazel.build("--config=opt", CORE + "kernels", CORE + "versions", CUB).output
        assert_kernels(bazel.bin / "tensorflow/core/libkernels.a")
        assert run(bazel.bin / "tensorflow/core/versions").stdout == "12.9 12 9 7 7 7.5 8.6"
        assert "no targets found" in bazel.build("//.vcwrap-tensorflow/...", check=False).output
        assert (
            "@vcwrap_tensorflow//:cudnn"
            in bazel("query", "--nohost_deps", "--noimplicit_deps", f"deps({CORE}versions)").stdout
        )

        for configs in ("cuda opt", "opt cuda", "opt using_cuda", "vcwrap-tensorflow cuda", "cuda vcwrap"):
            result = bazel.build(*(f"--config={name}" for name in configs.split()), "--nobuild", CORE + "kernels")
            assert "more than once" not in result.output, configs


@WIDE
def test_a_checkout_that_was_configured_and_imports_the_directory(vcwrap, linux_cuda, tmp_path):
    source, _ = set_up(vcwrap, tmp_path, "1.15", "0.26.1", "--backend", "native", "--cuda", linux_cuda)
    answers = 'build --action_env TF_CUDA_COMPUTE_CAPABILITIES="8.0"\nbuild --config=cuda\nbuild:opt --copt=-DMINE\n'
    write_files(source, {".tf_configure.bazelrc": answers})
    with (source / ".bazelrc").open("a") as file:
        print(f"import {tmp_path}/wrap/vcwrap.bazelrc", file=file)
    vcwrap("tensorflow", tmp_path / "wrap", source)
    with Bazel("0.26.1", source) as bazel:
        result = bazel.build("--config=opt", "--config=vcwrap-tensorflow", "-s", CORE + "kernels", CORE + "versions")
        assert ("-DMINE" in result.output, "-march=native" in result.output) == (True, False)
        assert device_images(bazel.bin / "tensorflow/core/libkernels.a") == {"sm_80.cubin", "sm_80.ptx"}
        assert run(bazel.bin / "tensorflow/core/versions").stdout.endswith(" 7 8.0")


def test_linux_to_windows(vcwrap, real_studio, windows_cuda, tmp_path):
    options = ("--backend", "msvc", "--vs", real_studio.root, "--cuda", windows_cuda)
    source, printed = set_up(vcwrap, tmp_path, "1.15", "0.26.1", *options)
    assert "its wheel does not: it needs a Python for Windows" in printed
    with Bazel("0.26.1", source, own_tools=False) as bazel:
        names = ("kernels", "generated", "versions", "tensorflow.dll")
        bazel.build("--config=opt", CUB, *(CORE + name for name in names))
        built = bazel.bin / "tensorflow/core"
        assert_kernels(built / "libkernels.a")
        assert runtimes(built / "libkernels.a") == {b"MSVCRT"}
        assert (source / "bazel-genfiles/tensorflow/core/generated.h").read_text() == "#define HOST_CHAR -1\n"
        assert vcwrap("run", tmp_path / "wrap", "--", built / "versions.exe").stdout == "64_130 64_13 64_9 7 7 7.5 8.6"
        exports = run(tmp_path / "wrap/bin/dumpbin", "/exports", built / "tensorflow.dll").stdout
        assert re.findall(r"\?\w+@\w*", exports) == ["?Now@tensorflow", "?answer@tensorflow"]
        bazel.build("--config=opt", "//tensorflow/lite/experimental/c:c_api_test")
        vcwrap("run", tmp_path / "wrap", "--", bazel.bin / "tensorflow/lite/experimental/c/c_api_test.exe")
        bazel.build("--compilation_mode=dbg", CORE + "tensorflow.dll")


def test_the_wheel_from_linux(vcwrap, real_studio, tmp_path):
    python = tool("python-windows-3.7")
    options = ("--backend", "msvc", "--vs", real_studio.root, "--cuda", "none", "--python", python)
    source, printed = set_up(vcwrap, tmp_path, "1.15", "0.26.1", *options)
    build, pack = (line.split() for line in printed.splitlines() if line.startswith("    bazel"))
    assert build == ["bazel", "build", "--config=opt", WHEEL]
    with Bazel("0.26.1", source, own_tools=False) as bazel:
        bazel(*build[1:])
        assert len(list(bazel.output_base.glob("execroot/*/bazel-out/*/bin/**/internal.o*"))) == 1
        run(pack[0], tmp_path / "wheel", cwd=source)

    def windows_python(*arguments):
        return vcwrap("run", tmp_path / "wrap", "--", "python", "-B", *arguments, cwd=tmp_path).stdout

    windows_python(
        "-m", "pip", "install", "--no-index", "-t", "site", "wheel/tensorflow-1.15.5-cp37-cp37m-win_amd64.whl"
    )
    use = "import sys; sys.path.append('site'); import tensorflow as t; print(t.__doc__, t.matmul([1, 2], [3, 4]))"
    assert windows_python("-c", use) == "Made on win32. 11\n"


@WIDE
def test_clang_cl_compiles_what_abseil_asserts(vcwrap, real_studio, tmp_path):
    options = ("--backend", "clang-cl", "--vs", real_studio.root, "--cuda", "none")
    source, _ = set_up(vcwrap, tmp_path, "1.15", "0.26.1", *options)
    with Bazel("0.26.1", source) as bazel:
        bazel.build("--config=opt", CORE + "api")


@WIDE
def test_linux_to_windows_with_1_13(vcwrap, real_studio, windows_cuda, tmp_path):
    options = ("--backend", "msvc", "--vs", real_studio.root, "--cuda", windows_cuda)
    source, _ = set_up(vcwrap, tmp_path, "1.13", "0.19.1", *options)
    with Bazel("0.19.1", source, own_tools=False) as bazel:
        bazel.build("--config=cuda", "--config=opt", "--copt=-DOLD_INCLUDE_PATHS", CORE + "kernels", CORE + "api", CUB)
        assert_kernels(bazel.bin / "tensorflow/core/libkernels.a")


@WIDE
def test_linux_to_windows_with_mingw(vcwrap, linux_cuda, tmp_path):
    source, printed = set_up(vcwrap, tmp_path, "1.15", "0.26.1", "--backend", "mingw", "--cuda", linux_cuda)
    assert "Its DLLs and its wheel do not" in printed
    with Bazel("0.26.1", source) as bazel:
        bazel.build("--config=opt", CORE + "kernels", CORE + "generated", CUB)
        assert_kernels(bazel.bin / "tensorflow/core/libkernels.a")


def test_the_config_alone_gives_host_tools_the_hosts_flags(vcwrap, linux_cuda, start_bazel, tmp_path):
    vcwrap("init", tmp_path / "wrap", "--backend", "mingw", "--cuda", linux_cuda, "--bazel", "0.26.1")
    files = {
        ".bazelrc": f"import {tmp_path}/wrap/vcwrap.bazelrc\n",
        "tool.c": "int main(void) { return 0; }\n",
        "BUILD": """
            cc_binary(name = "tool", srcs = ["tool.c"])
            genrule(name = "made", outs = ["out"], cmd = "$(location :tool) > $@", tools = [":tool"])
        """,
    }
    bazel = start_bazel("0.26.1", write_files(tmp_path / "project", files))
    assert bazel.build("--config=vcwrap-tensorflow", "//:made").processes == {"local": 3}


def test_windows(vcwrap_exe, wine, real_studio, windows_cuda):
    root = wine.directory()
    source, env = checkout(root / "tf"), windows_programs(root)
    options = ("--vs", real_studio.root, "--cuda", windows_cuda, "--cuda-arch", "7.5,8.6", "--bazel", "0.25.1")
    vcwrap_exe("init", root / "w", "--backend", "msvc", *options)
    printed = vcwrap_exe("tensorflow", root / "w", cwd=source, env=env).stdout
    assert "vcwrap zip --repair bazel-bin\\tensorflow\\tools\\pip_package\\simple_console_for_windows.zip" in printed
    assert "cudart64_130.dll, cufft64_13.dll, cupti64_130.dll" in printed
    bazel = WindowsBazel("0.25.1", source, wine)
    bazel.build("--config=opt", "--config=using_cuda", CORE + "kernels", CORE + "api")
    assert_kernels(bazel.bin / "tensorflow/core/libkernels.a")
    assert runtimes(bazel.bin / "tensorflow/core/libkernels.a") == {b"MSVCRT"}


def test_host_flags_that_reach_nvcc_as_one_word(vcwrap_exe, wine, real_studio, windows_cuda):
    """With only BAZEL_VC set, TensorFlow's Python wrapper starts nvcc.exe so, and nvcc takes our cl from PATH."""
    source = 'static_assert(_CHAR_UNSIGNED && _DLL && PLAIN == 2, "");\n__global__ void kernel() {}\n'
    root = write_files(wine.directory(), {"k.cu.cc": source})
    vcwrap_exe("init", root / "w", "--backend", "msvc", "--vs", real_studio.root, "--cuda", "none")
    nvcc = wine.windows_path(windows_cuda / "bin/nvcc.exe")
    call = f'{nvcc} --compiler-options="\\"/nologo /MD /J -DPLAIN=2 /EHsc /c\\"" -x cu -c k.cu.cc -o k.obj'
    script = f"call {wine.windows_path(root / 'w/VC/Auxiliary/Build/vcvarsall.bat')} amd64\n{call}"
    assert "D9002" not in wine.run_batch(script, cwd=root).output
    assert runtimes(root / "k.obj") == {b"MSVCRT"}
