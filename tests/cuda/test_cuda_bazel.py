"""CUDA through real Bazels: cuda_library, the toolkit's targets, and TensorFlow's way. No GPU is needed."""

import re
import shlex
import struct
from pathlib import Path

import pytest

from rigs import run, tool, write_files
from rigs.cuda_programs import copy_cuda_example, device_images, dump_fatbins, stand_in_cudart
from rigs.projects import imported_dlls
from rigs.toolkits import whole_toolkit

wide = pytest.mark.wide


def init(vcwrap, directory: Path, backend: str, cuda: str, bazel: str, *more: str | Path) -> str:
    toolkit = tool(f"cuda-{cuda}")
    options = ["--backend", backend, "--cuda", toolkit, "--cuda-arch", "9.0", "--bazel", bazel]
    return vcwrap("init", directory, *options, *more).stdout


@pytest.fixture
def start_project(vcwrap, start_bazel, tmp_path: Path):
    """Starts Bazel in a copy of the example, to which `files` are added."""

    def start(backend: str, cuda: str, bazel: str, files: dict[str, str] | None = None, *more: str | Path):
        init(vcwrap, tmp_path / "wrap", backend, cuda, bazel, *more)
        workspace = copy_cuda_example(tmp_path / "project", tmp_path / "wrap")
        return start_bazel(bazel, write_files(workspace, files or {}))

    return start


def kernels(file: Path) -> set[str]:
    return set(re.findall(r"Function : (\w+)", dump_fatbins(file, "-sass")))


@pytest.mark.parametrize(
    ("cuda", "version"),
    [
        ("12.9", "0.26.1"),
        ("13.0", "8.7.0"),
        pytest.param("12.9", "6.6.0", marks=wide),
        pytest.param("13.0", "7.7.1", marks=wide),
    ],
)
def test_example_for_linux(start_project, cuda: str, version: str) -> None:
    bazel = start_project("native", cuda, version)
    bazel.build("--config=vcwrap", "//...")
    program = bazel.bin / "compare"
    assert {"saxpy", "polynomial", "_Z6hornerf"} <= kernels(program)
    assert device_images(program) == {"sm_90.cubin", "sm_90.ptx"}
    ran = run(program, check=False)
    if Path("/dev/nvidiactl").exists():
        assert (ran.returncode, ran.stdout.count("agrees with")) == (0, 2), ran
    else:  # The two errors that say that there is no driver, or no GPU.
        assert re.match(r"CUDA error (35|100):", ran.stderr), ran

    (bazel.workspace / "horner.cuh").write_text("#error edited\n")
    assert "#error edited" in bazel.build("--config=vcwrap", "//:compare", check=False).output


@pytest.mark.parametrize(
    ("cuda", "version"),
    [("13.0", "7.7.1"), pytest.param("12.9", "0.26.1", marks=wide), pytest.param("12.9", "8.7.0", marks=wide)],
)
def test_example_for_windows(start_project, wine, cuda: str, version: str) -> None:
    bazel = start_project("mingw", cuda, version)
    bazel.build("--config=vcwrap", "//:compare")
    program = bazel.bin / "compare.exe"
    assert {"saxpy", "polynomial", "_Z6hornerf"} <= kernels(program)
    lines = wine.run(program, env={"WINEPATH": stand_in_cudart()}, check=False).stdout.splitlines()
    count, factor = struct.pack("<i", 1000).hex(), struct.pack("<f", 3).hex()
    launches = [line for line in lines if line.startswith("launch")]
    assert launches == [f"launch saxpy 4 256 {count} {factor}", f"launch polynomial 4 256 {count}"]


RELOCATABLE_LIBRARIES = {
    "parts/BUILD": """
        load("@vcwrap//:cuda.bzl", "cuda_library")

        cuda_library(name = "base", srcs = ["base.cu"], rdc = True)
        cc_library(name = "between", deps = [":base"])
        cuda_library(name = "left", srcs = ["left.cu"], rdc = True, deps = [":between"])
        cc_test(name = "chain", srcs = ["chain.cc"], deps = [":left"])

        cuda_library(name = "right", srcs = ["right.cu"], rdc = True, device_link = False, deps = [":base"])
        HOOK = select({"//conditions:default": ["hook.cu"]})
        cuda_library(name = "hook", srcs = HOOK, rdc = True, device_link = False)
        cuda_library(name = "all_code", rdc = True, deps = [":left", ":right", ":hook"])
        cc_binary(name = "diamond", srcs = ["diamond.cc"], deps = [":all_code"])
    """,
    "parts/base.cu": "__device__ int base() { return 1; }\n",
    "parts/hook.cu": "__device__ int hook() { return 2; }\n",
    "parts/left.cu": """
        __device__ int base();
        extern "C" __global__ void left(int *out) { *out = base(); }
        void launch_left() { left<<<1, 1>>>(nullptr); }
    """,
    "parts/right.cu": """
        __device__ int base(), hook();
        extern "C" __global__ void right(int *out) { *out = base() + hook(); }
        void launch_right() { right<<<1, 1>>>(nullptr); }
    """,
    "parts/chain.cc": "void launch_left();\nint main() { launch_left(); }\n",
    "parts/diamond.cc": "void launch_left(), launch_right();\nint main() { launch_left(); launch_right(); }\n",
}


@wide
@pytest.mark.parametrize(("backend", "suffix"), [("native", ""), ("mingw", ".exe")])
def test_device_code_links_across_libraries(start_project, backend: str, suffix: str) -> None:
    bazel = start_project(backend, "12.9", "7.7.1", RELOCATABLE_LIBRARIES)
    bazel.build("--config=vcwrap", "-c", "opt", "--copt=--cuda-gpu-arch=sm_80", "//parts:all")
    assert "left" in kernels(bazel.bin / f"parts/chain{suffix}")
    assert {"left", "right"} <= kernels(bazel.bin / f"parts/diamond{suffix}")
    assert device_images(bazel.bin / f"parts/diamond{suffix}") == {"sm_80.cubin", "sm_80.ptx"}


LIBRARY_USERS = {
    "users/BUILD": """
        load("@vcwrap//:cuda.bzl", "cuda_library")

        cuda_library(name = "parent", srcs = ["parent.cu"], rdc = True, runtime = "@vcwrap//:cuda_runtime_static")
        cc_binary(name = "standalone", deps = [":parent"])
        cuda_library(name = "shared_parent", srcs = ["parent.cu"], rdc = True)
        cc_binary(name = "dependent", deps = [":shared_parent"])
        cc_library(name = "kernel", srcs = ["kernel.cu.cc"], copts = ["-x", "cuda"], deps = ["@vcwrap//:cuda_runtime"])
        cc_test(name = "versions", srcs = ["versions.cc"], deps = [":kernel", "@vcwrap//:cudnn", "@vcwrap//:curand"])
    """,
    "users/kernel.cu.cc": "__global__ void kernel() {}\nvoid launch() { kernel<<<1, 1>>>(); }\n",
    "users/parent.cu": """
        __global__ void child() {}
        __global__ void parent() { child<<<1, 1>>>(); }
        int main() { parent<<<1, 1>>>(); }
    """,
    "users/versions.cc": """
        #include <cudnn.h>
        #include <curand.h>
        void launch();
        int main() {
            int curand = 0;
            launch();
            curandGetVersion(&curand);
            return curand != CURAND_VERSION || cudnnGetVersion() != CUDNN_VERSION;
        }
    """,
}


@wide
def test_toolkit_libraries_link_and_load(start_project) -> None:
    bazel = start_project("native", "12.9", "7.7.1", LIBRARY_USERS, "--cudnn", tool("cudnn-9"))
    assert "PASSED" in bazel.test("--config=vcwrap", "//users:all").output
    for name, shared in (("standalone", False), ("dependent", True)):
        assert run(bazel.bin / "users" / name).returncode == 0
        assert ("libcudart" in run("ldd", bazel.bin / "users" / name).stdout) == shared


# For each target: its header, a call that returns 0 without a GPU, and the DLL that NVIDIA ships with CUDA 12.
LIBRARY_CALLS = {
    "cublas": ("cublas_v2.h", "cublasGetProperty(MAJOR_VERSION, &n)", "cublas64_12.dll"),
    "cublasLt": ("cublasLt.h", "cublasLtGetProperty(MAJOR_VERSION, &n)", "cublaslt64_12.dll"),
    "cufft": ("cufft.h", "cufftGetVersion(&n)", "cufft64_11.dll"),
    "cusolver": ("cusolverDn.h", "cusolverGetVersion(&n)", "cusolver64_11.dll"),
    "cusparse": ("cusparse.h", "cusparseGetProperty(MAJOR_VERSION, &n)", "cusparse64_12.dll"),
    "nvJitLink": ("nvJitLink.h", "nvJitLinkVersion((unsigned *)&n, (unsigned *)&n)", "nvjitlink_120_0.dll"),
    "nvrtc": ("nvrtc.h", "nvrtcVersion(&n, &n)", "nvrtc64_120_0.dll"),
    "cuda_driver": ("cuda.h", "cuDriverGetVersion(&n)", "nvcuda.dll"),
}


@wide
@pytest.mark.parametrize("backend", ["native", "mingw"])
def test_each_library_of_a_whole_toolkit_links(vcwrap, start_bazel, tmp_path: Path, backend: str) -> None:
    vcwrap("init", tmp_path / "wrap", "--backend", backend, "--cuda", whole_toolkit(), "--bazel", "7.7.1")
    files = {"users/BUILD": ""}
    for name, (header, call, _) in LIBRARY_CALLS.items():
        files[f"users/{name}.cc"] = f"#include <{header}>\nint main() {{ int n; return {call}; }}\n"
        files["users/BUILD"] += f'cc_binary(name = "{name}", srcs = ["{name}.cc"], deps = ["@vcwrap//:{name}"])\n'
    bazel = start_bazel("7.7.1", write_files(copy_cuda_example(tmp_path / "project", tmp_path / "wrap"), files))
    bazel.build("--config=vcwrap", "--keep_going", "//users:all")
    for name, (_, _, dll) in LIBRARY_CALLS.items():
        if backend == "mingw":
            assert dll in imported_dlls(bazel.bin / f"users/{name}.exe")
        elif name == "cuda_driver":
            assert "libcuda.so.1" in run("readelf", "--dynamic", bazel.bin / "users" / name).stdout
        else:
            run(bazel.bin / "users" / name)


@wide
def test_without_a_toolkit_only_cuda_targets_fail(vcwrap, start_bazel, tmp_path: Path) -> None:
    vcwrap("init", tmp_path / "wrap", "--backend", "mingw", "--cuda", "none", "--bazel", "7.7.1")
    workspace = copy_cuda_example(tmp_path / "project", tmp_path / "wrap")
    failed = start_bazel("7.7.1", workspace).build("--config=vcwrap", "//:compare", check=False)
    assert "vcwrap: this toolchain has no CUDA toolkit" in failed.output


# The shape of a configured TensorFlow 1.x checkout. Its own toolchain is one that cannot be loaded, so a build that
# chooses it fails.
TENSORFLOW = {
    ".bazelrc": """
        build:using_cuda --define=using_cuda=true
        build:using_cuda --crosstool_top=@local_config_cuda//crosstool:toolchain
        build:cuda --config=using_cuda --define=using_cuda_nvcc=true
        build --spawn_strategy=standalone
        build -c opt
        build --copt=-w
        try-import %workspace%/.tf_configure.bazelrc
    """,
    ".tf_configure.bazelrc": """
        build --action_env TF_CUDA_COMPUTE_CAPABILITIES="7.5,8.6"
        build --config=cuda
        build:opt --copt=-O2
    """,
    "WORKSPACE": 'local_repository(name = "local_config_cuda", path = "local_config_cuda")\n',
    "local_config_cuda/WORKSPACE": "",
    "local_config_cuda/crosstool/BUILD": 'fail("TensorFlow\'s own toolchain was chosen")\n',
    "BUILD": """
        NVCC_OPTIONS = ["-nvcc_options=relaxed-constexpr", "-nvcc_options=ftz=true"]

        config_setting(name = "using_nvcc", values = {"define": "using_cuda_nvcc=true"})

        cc_library(
            name = "kernels",
            srcs = ["fill_gpu.cu.cc"],
            copts = select({
                ":using_nvcc": ["-x", "cuda", "-DGOOGLE_CUDA=1"] + NVCC_OPTIONS,
                "//conditions:default": [],
            }),
            linkstatic = True,
        )
    """,
    "fill_gpu.cu.cc": """
        #if GOOGLE_CUDA
        #ifdef _WIN32
        static_assert(char(-1) > 0, "TensorFlow's toolchain for Windows has /J");
        #endif
        constexpr float factor() { return 3; }
        extern "C" __global__ void fill(float *out) { *out *= factor(); }
        #endif
    """,
}


@pytest.mark.parametrize(
    ("backend", "version", "library"),
    [
        ("native", "0.26.1", "libkernels.a"),
        pytest.param("mingw", "0.26.1", "kernels.lib", marks=wide),
        pytest.param("mingw", "0.19.1", "libkernels.a", marks=wide),
    ],
)
def test_printed_lines_win_over_tensorflows_toolchain(
    vcwrap, start_bazel, tmp_path: Path, backend: str, version: str, library: str
) -> None:
    printed = [line.strip() for line in init(vcwrap, tmp_path / "wrap", backend, "12.9", version).splitlines()]
    (rc_line,) = (line for line in printed if line.startswith("import "))
    (command,) = (line for line in printed if line.startswith("bazel build") and "tensorflow" in line)
    options = shlex.split(command)[2:-1]
    workspace = write_files(tmp_path / "tensorflow", TENSORFLOW)
    with (workspace / ".bazelrc").open("a") as rc:
        print(rc_line, file=rc)
    bazel = start_bazel(version, workspace)

    assert "more than once" not in bazel.build(*options, "//:kernels").output
    assert device_images(bazel.bin / library) == {"sm_75.cubin", "sm_75.ptx", "sm_86.cubin", "sm_86.ptx"}
    assert re.search(r"mul\.(rn\.)?ftz\.f32", dump_fatbins(bazel.bin / library, "-ptx"))

    assert "own toolchain was chosen" in bazel.build(*options, "--config=cuda", "//:kernels", check=False).output
