"""CUDA for Windows, compiled on Linux by the mingw back end. Under Wine, cudart is a stand-in unless a test says so."""

import re
import struct
from pathlib import Path

import pytest

from gpu.fatbin import RECORD_FIELDS, RECORD_FORMAT
from rigs import ROOT, Result, run, tool, write_files
from rigs.cuda_programs import device_images, dump_fatbins, stand_in_cudart

KERNEL = "__global__ void kernel(int *out) { *out = 1; }\n"
LAYOUT_PROGRAM = {
    "layout.cu": (ROOT / "tests/gpu/layout.cu").read_text(),
    "main.cc": """
        #include <cstdio>
        #include <cuda_runtime_api.h>
        void launch_read_record(long long *fields);
        int main() {
            launch_read_record(nullptr);
            std::printf("status %d\\n", cudaGetLastError());
        }
    """,
}


class Toolchain:
    def __init__(self, directory: Path) -> None:
        self.directory = directory

    def cl(self, cwd: Path, *arguments: str, check: bool = True) -> Result:
        return run(self.directory / "bin/cl", "/nologo", *arguments, cwd=cwd, check=check)

    def link(self, cwd: Path, *objects: str) -> Path:
        run(self.directory / "bin/link", "/nologo", "/OUT:a.exe", *objects, "cudart.lib", cwd=cwd)
        return cwd / "a.exe"


def make_toolchain(vcwrap, directory: Path, version: str) -> Toolchain:
    vcwrap("init", directory, "--backend", "mingw", "--cuda", tool(f"cuda-{version}"), "--cuda-arch", "9.0")
    return Toolchain(directory)


@pytest.fixture(scope="module", params=["12.9", pytest.param("13.0", marks=pytest.mark.wide)])
def version(request) -> str:
    return request.param


@pytest.fixture(scope="module")
def toolchain(vcwrap, tmp_path_factory, version: str) -> Toolchain:
    return make_toolchain(vcwrap, tmp_path_factory.mktemp("mingw") / "a b,c", version)


@pytest.fixture(scope="module")
def layout_program(toolchain: Toolchain, tmp_path_factory) -> Path:
    directory = write_files(tmp_path_factory.mktemp("layout"), LAYOUT_PROGRAM)
    assert toolchain.cl(directory, "/c", "/W4", "/WX", "/arch:AVX2", "layout.cu").output == ""
    toolchain.cl(directory, "/c", "main.cc")
    return toolchain.link(directory, "main.obj", "layout.obj")


@pytest.mark.quick
def test_host_and_device_lay_out_a_record_as_windows_does(layout_program: Path, wine) -> None:
    lines = wine.run(layout_program, env={"WINEPATH": stand_in_cudart()}).stdout.splitlines()
    assert lines[:2] == ["fatbin 466243b1 1 ba55ed50", "kernel read_record"]
    *launch, argument = lines[2].split()
    assert launch == ["launch", "read_record", "1", "1"]
    tag, number, letter, low, high, size, real = struct.unpack(RECORD_FORMAT, bytes.fromhex(argument))
    assert (tag, number, letter, low & 7, high & 127, size, real) == RECORD_FIELDS

    ptx = dump_fatbins(layout_program, "-ptx")
    assert f"read_record_param_0[{struct.calcsize(RECORD_FORMAT)}]" in ptx
    offsets = {int(offset or 0) for offset in re.findall(r"ld\.param.*\[read_record_param_0\+?(\d*)\]", ptx)}
    assert offsets == {0, 4, 8, 10, 12, 16, 24}


def test_program_starts_with_nvidias_runtime(layout_program: Path, version: str, wine) -> None:
    package = tool("cudart-windows-12.9" if version == "12.9" else "cuda-windows-13.0")
    (dll,) = package.rglob("cudart64_*.dll")
    # Wine has no driver, which each release reports in its own way.
    assert wine.run(layout_program, env={"WINEPATH": dll.parent}).stdout in ("status 35\n", "status 801\n")


def test_host_code_has_nvccs_functions(toolchain: Toolchain, tmp_path: Path, wine) -> None:
    source = """
        #include <cstdio>
        int main(int one, char **) {
            std::printf("%d %u %g %g %g %g", max(one, 7), min(-one, 2u), max(0.5f, 0.25), exp10f(2), j0f(0), rsqrt(4.));
        }
    """
    write_files(tmp_path, {"a.cu": source})
    assert toolchain.cl(tmp_path, "/c", "/Z7", "/W4", "-std=c++17", "--extended-lambda", "a.cu").output == ""
    assert (
        wine.run(toolchain.link(tmp_path, "a.obj"), env={"WINEPATH": stand_in_cudart()}).stdout == "7 2 0.5 100 1 0.5"
    )


def test_long_double_keeps_its_layout_and_device_code_cannot_use_it(toolchain: Toolchain, tmp_path: Path) -> None:
    source = """
        struct Mixed { char tag; long double wide; int count; };
        static_assert(sizeof(Mixed) == 48 && __builtin_offsetof(Mixed, count) == 32, "as on the host");
        __global__ void kernel(Mixed mixed, int *out) { *out = mixed.FIELD; }
    """
    write_files(tmp_path, {"a.cu": source})
    toolchain.cl(tmp_path, "/c", "/DFIELD=count", "a.cu")
    failed = toolchain.cl(tmp_path, "/c", "/DFIELD=wide", "a.cu", check=False)
    assert failed.returncode == 1
    assert "'long double' type support" in failed.output
    assert not (tmp_path / "a.obj").exists()


def test_option_that_changes_the_layout_is_caught(toolchain: Toolchain, tmp_path: Path) -> None:
    write_files(tmp_path, {"a.cu": KERNEL})
    failed = run(toolchain.directory / "bin/cc", "-c", "-mno-ms-bitfields", "a.cu", cwd=tmp_path, check=False)
    assert failed.returncode == 1
    assert "host and device code may disagree" in failed.output


def test_the_log_shows_only_the_commands_that_start(toolchain: Toolchain, tmp_path: Path) -> None:
    write_files(tmp_path, {"a.cu": KERNEL, "bad.cu": "#error no\n"})
    shown = toolchain.cl(tmp_path, "/c", "--cuda_log", "a.cu").stdout
    assert all(part in shown for part in ("--cuda-device-only", "ptxas", "fatbinary", "--cuda-host-only"))
    assert len(toolchain.cl(tmp_path, "/c", "--cuda_log", "bad.cu", check=False).stdout.splitlines()) == 1


def test_architectures_that_clang_lacks_come_from_its_newest_ptx(toolchain: Toolchain, tmp_path: Path) -> None:
    write_files(tmp_path, {"a.cu": KERNEL})
    flags = [f"--cuda-gpu-arch=sm_{number}" for number in (75, 100, 120)]
    toolchain.cl(tmp_path, "/c", "a.cu", *flags, "--cuda-include-ptx=sm_120")
    assert device_images(tmp_path / "a.obj") == {"sm_75.cubin", "sm_100.cubin", "sm_120.cubin", "sm_90.ptx"}


@pytest.mark.parametrize(("options", "root"), [([], "sqrt.rn.f32"), (["use_fast_math"], "sqrt.approx.ftz.f32")])
def test_square_root_is_as_exact_as_nvccs(toolchain: Toolchain, tmp_path: Path, options: list[str], root: str) -> None:
    write_files(tmp_path, {"a.cu": "__global__ void kernel(float *out) { *out = sqrtf(*out); }\n"})
    toolchain.cl(tmp_path, "/c", "a.cu", *(f"-nvcc_options={option}" for option in options))
    assert re.findall(r"sqrt\.\S+", dump_fatbins(tmp_path / "a.obj", "-ptx")) == [root]


@pytest.mark.parametrize(
    ("arguments", "fragment"),
    [
        (["cl", "/c", "a.cu", "--cuda-gpu-arch=sm_100a"], "ask for sm_100 instead"),
        (["cl", "/c", "a.cu", "--cuda-gpu-arch=native"], "name one"),
        (["cl", "/c", "a.cu", "-nvcc_options=dlink-time-opt"], "clang, which has no such option"),
        (["cl", "/c", "a.cu", "b.cu"], "one CUDA source at a time"),
        (["cl", "a.cu"], "add -c"),
        (["cl", "/c", "-x", "cuda", "--cuda-device-link", "a.cu"], "rdc=true"),
        (["nvcc", "-c", "a.cu", "-dlto"], "clang, which has no such option"),
    ],
)
def test_refusals(toolchain: Toolchain, tmp_path: Path, arguments: list[str], fragment: str) -> None:
    write_files(tmp_path, {"a.cu": KERNEL, "b.cu": KERNEL})
    failed = run(toolchain.directory / "bin" / arguments[0], *arguments[1:], cwd=tmp_path, check=False)
    (line,) = failed.output.splitlines()
    assert (failed.returncode, line.startswith("vcwrap: "), fragment in line) == (1, True, True), line
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.cu", "b.cu"]


def test_headers_of_both_sides_are_reported(toolchain: Toolchain, tmp_path: Path) -> None:
    source = """
        #include <cuda_fp16.h>
        #ifdef __CUDA_ARCH__
        #include "device.h"
        #else
        #include "host.h"
        #endif
        static_assert(sizeof TEXT == sizeof "a, b", "the define arrives whole");
        __global__ void kernel(const __half *in, __half *out) { *out = __ldg(in); }
    """
    write_files(tmp_path, {"a.cc": source, "device.h": "", "host.h": ""})
    tensorflow = ["-x", "cuda", "-nvcc_options=relaxed-constexpr", "-nvcc_options=ftz=true"]
    unfixed = f"/I{toolchain.directory}/cuda/include"
    result = toolchain.cl(tmp_path, "/c", "a.cc", "/showIncludes", '/DTEXT="a, b"', unfixed, *tensorflow)
    assert result.output.splitlines() == [f"Note: including file: {name}.h" for name in ("device", "host")]


def test_objects_are_the_same_from_another_directory(
    vcwrap, toolchain: Toolchain, version: str, tmp_path: Path
) -> None:
    source = "#include <cassert>\nstatic __global__ void kernel(int *in) { assert(*in); }\n"
    source += "void launch() { kernel<<<1, 1>>>(nullptr); }\n"
    outputs = []
    for name, each in (("one", toolchain), ("other/place", make_toolchain(vcwrap, tmp_path / "second", version))):
        directory = write_files(tmp_path / name, {"a.cu": source})
        each.cl(directory, "/c", "/Z7", "a.cu", "-nvcc_options=rdc=true")
        each.cl(directory, "/c", "/Z7", "-x", "cuda", "--cuda-device-link", "a.obj", "/Folinked.obj")
        outputs.append([(directory / file).read_bytes() for file in ("a.obj", "linked.obj")])
    assert outputs[0] == outputs[1]


def test_static_kernel_has_one_name_on_both_sides(toolchain: Toolchain, tmp_path: Path, wine) -> None:
    files = {
        "a.cu": """
            __device__ int twice(int);
            static __global__ void kernel(int *out) { *out = twice(*out); }
            int main() { kernel<<<2, 3>>>(nullptr); }
        """,
        "b.cu": "__device__ int twice(int x) { return 2 * x; }\n",
    }
    write_files(tmp_path, files)
    for source in files:
        toolchain.cl(tmp_path, "/c", source, "-fgpu-rdc")
    toolchain.cl(tmp_path, "/c", "-x", "cuda", "--cuda-device-link", "a.obj", "b.obj", "/Folinked.obj")
    program = toolchain.link(tmp_path, "a.obj", "b.obj", "linked.obj")
    fatbin, kernel, launch = wine.run(program, env={"WINEPATH": stand_in_cudart()}).stdout.splitlines()
    name = kernel.removeprefix("kernel ")
    assert (fatbin, launch) == ("fatbin 466243b1 2 ba55ed50", f"launch {name} 2 3")
    assert f"Function : {name}\n" in dump_fatbins(tmp_path / "linked.obj", "-sass")

    failed = toolchain.cl(tmp_path, "/c", "-x", "cuda", "--cuda-device-link", "a.obj", "/Fobroken.obj", check=False)
    assert "Undefined reference to '_Z5twicei'" in failed.output
    assert (failed.returncode != 0, (tmp_path / "broken.obj").exists()) == (True, False)


def test_thrust_cub_and_the_device_library(toolchain: Toolchain, tmp_path: Path) -> None:
    source = """
        #include <cassert>
        #include <cmath>
        #include <cstdio>
        #include <cub/block/block_reduce.cuh>
        #include <cuda_bf16.h>
        #include <thrust/device_vector.h>
        #include <thrust/reduce.h>
        __global__ void kernel(const float *in, long *out) {
            assert(*in > 0);
            printf("%f\\n", std::sin(*in));
            *out = cub::BlockReduce<long, 32>().Sum(__ldg(out + 1));
        }
        int main() {
            thrust::device_vector<int> ones(10, 1);
            return thrust::reduce(ones.begin(), ones.end()) + (int)rsqrt(4.0);
        }
    """
    write_files(tmp_path, {"a.cu": source})
    toolchain.cl(tmp_path, "/c", "/std:c++17", "/EHsc", "a.cu")
    assert "DeviceReduce" in dump_fatbins(toolchain.link(tmp_path, "a.obj"), "-ptx")
