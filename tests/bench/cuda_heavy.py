"""Files that use CUB or Eigen, for eight architectures: shared PTX, calls that run at once, and a cache in front."""

import contextlib
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from bench.cuda import ARCHITECTURES
from bench.meter import adopt_daemons, cost
from bench.timing import VCWRAP, CannotRunError, Figure
from rigs import RealStudio, Vcwrap, run, tool, write_files
from rigs.process import Argument
from rigs.toolkits import edit, windows_toolkit

CALLS_AT_ONCE = 6
SOURCES = {
    "CUB.cu": """
        #include <cub/cub.cuh> // A remark.

        cudaError_t sum(void *space, size_t &size, const float *in, float *out, int count) {
            return cub::DeviceReduce::Sum(space, size, in, out, count);
        }
    """,
    "Eigen.cu": """
        #define EIGEN_USE_GPU
        #include <unsupported/Eigen/CXX11/Tensor>

        using Matrix = Eigen::TensorMap<Eigen::Tensor<float, 2, Eigen::RowMajor, int>>;

        void activate(const Eigen::GpuDevice &device, Matrix in, Matrix out) {
            out.device(device) = in.tanh() * in.sigmoid() + in.cwiseMax(0.f);
        }
    """,
    "headers.cu": "#include <cub/block/block_reduce.cuh>\n",
}


@contextlib.contextmanager
def _project(*options: Argument) -> Iterator[Path]:
    """The sources, and a wrapper directory for each of the settings that are compared."""
    settings = {"default": "", "family": "share_ptx = family", "four": "threads = 4"}
    with tempfile.TemporaryDirectory() as name:
        directory = write_files(Path(name), SOURCES)
        for folder, line in settings.items():
            write_files(directory / folder, {"vcwrap.ini": f"[cuda]\n{line}\n"})
            run(VCWRAP, "init", directory / folder, "--cuda-arch", ",".join(map(str, ARCHITECTURES)), *options)
        yield directory


def _command(folder: str, source: str, output: str = "k.obj") -> list[Argument]:
    flags = ["-O2", "-std=c++17", "-w", "--expt-relaxed-constexpr", f"-I{tool('eigen')}/include/eigen3"]
    return [f"./{folder}/bin/nvcc", *flags, "-c", source, "-o", output]


def _one_at_a_time(name: str, *options: Argument) -> list[Figure]:
    adopt_daemons()
    with _project(*options) as directory:
        ccache, environment = tool("ccache") / "bin/ccache", {"CCACHE_DIR": directory / "cache"}

        def seconds(*command: Argument) -> float:
            return cost(lambda: run(*command, cwd=directory, env=environment)).cpu

        missed = seconds(ccache, *_command("default", "CUB.cu"))
        edit(directory / "CUB.cu", "A remark", "Another remark")
        hit = seconds(ccache, *_command("default", "CUB.cu"))
        whole = missed - hit  # A miss does all that a hit does, and then compiles.
        cub = seconds(*_command("family", "CUB.cu")) / whole
        eigen = seconds(*_command("family", "Eigen.cu")) / seconds(*_command("default", "Eigen.cu"))
    return [
        (f"{name}, CUB: CPU with shared PTX beside the default", cub, "<= 0.65"),
        (f"{name}, Eigen: CPU with shared PTX beside the default", eigen, "<= 0.8"),
        (f"{name}, CUB: CPU with ccache after an edit of a comment", hit / whole, "<= 0.15"),
    ]


def measure_nvcc() -> list[Figure]:
    return _one_at_a_time("nvcc", "--backend", "native", "--cuda", tool("cuda-12.9"))


def measure_nvcc_exe() -> list[Figure]:
    studio = RealStudio.find(Vcwrap(VCWRAP))
    if not studio:
        raise CannotRunError("needs a real Visual Studio")
    return _one_at_a_time("nvcc.exe", "--backend", "msvc", "--vs", studio.root, "--cuda", windows_toolkit())


def _memory_below(process: int | str) -> int:
    """Of the process and all its descendants, in KiB. A page that several of them share counts once."""
    total = 0
    with contextlib.suppress(OSError, IndexError):
        total += int(re.findall(r"Pss: +(\d+)", Path(f"/proc/{process}/smaps_rollup").read_text())[0])
        for children in Path(f"/proc/{process}/task").glob("*/children"):
            total += sum(map(_memory_below, children.read_text().split()))
    return total


def _at_once(directory: Path, folder: str, count: int) -> tuple[float, int]:
    """The elapsed time, and the peak of memory."""
    start, peak = time.perf_counter(), 0
    four = "--cuda-gpu-arch=sm_75,sm_80,sm_86,sm_90"
    commands = [[*_command(folder, "headers.cu", f"{n}.o"), four] for n in range(count)]
    calls = [subprocess.Popen(command, cwd=directory) for command in commands]
    while running := [call for call in calls if call.poll() is None]:
        peak = max(peak, sum(_memory_below(call.pid) for call in running))
        time.sleep(0.1)
    if any(call.returncode for call in calls):
        raise AssertionError("a compile failed")
    return time.perf_counter() - start, peak


def measure_cores() -> list[Figure]:
    """The elapsed times mean something only on an idle machine, where more threads win no larger share."""
    allowed = os.sched_getaffinity(0)
    with _project("--backend", "native", "--cuda", tool("cuda-13.0")) as directory:
        os.sched_setaffinity(0, sorted(allowed)[:2])
        try:
            ours, four = (_at_once(directory, folder, CALLS_AT_ONCE) for folder in ("default", "four"))
            alone, four_alone = (_at_once(directory, folder, 1)[0] for folder in ("default", "four"))
        finally:
            os.sched_setaffinity(0, allowed)
    return [
        ("six CUDA compiles on two cores: peak memory beside four threads each", ours[1] / four[1], "<= 0.5"),
        ("six CUDA compiles on two cores: elapsed time beside four threads each", ours[0] / four[0], "<= 1.05"),
        ("one CUDA compile on two cores: elapsed time beside four threads", alone / four_alone, "<= 1.05"),
    ]
