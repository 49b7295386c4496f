"""Microsoft's real tools from Linux: the wrappers beside the bare tools under a kept server."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bench.meter import Cost, adopt_daemons, medians
from bench.replay import abseil_compiles
from bench.timing import VCWRAP, CannotRunError, Figure
from rigs import RealStudio, Vcwrap, Wine, run, write_files
from rigs.process import Argument
from rigs.toolkits import windows_toolkit

# The wrappers get the environment of a user who has set nothing up.
NO_WINE = dict.fromkeys(("WINEPREFIX", "WINEDEBUG", "WINEDLLOVERRIDES"))
KERNEL = "__global__ void scale(float *x, float a) { x[threadIdx.x] *= a; }\n"


@dataclass(frozen=True)
class Bench:
    """No call has a time limit, for with one Python looks only every 50 ms whether it has ended."""

    root: Path
    studio: RealStudio

    def options(self, cuda: Argument = "none") -> list[Argument]:
        return ["--backend", "msvc", "--vs", self.studio.root, "--cuda", cuda]

    def init(self, name: str = "wrap") -> None:
        run(VCWRAP, "init", self.root / name, *self.options(), "--bazel", "7.7.1", env=NO_WINE, timeout=None)

    def wrapped(self, tool: str, arguments: Sequence[str], directory: Path) -> None:
        run(self.root / "wrap/bin" / tool, *arguments, cwd=directory, env=NO_WINE, timeout=None)

    def bare(self, wine: Wine, program: Path, arguments: Sequence[str], directory: Path) -> None:
        """As directly as a user could, so that the baseline pays for nothing of the rig's."""
        env = {**wine.env, **self.studio.environment(wine)}
        run("wine", program, *arguments, cwd=directory, env=env, timeout=None)


@contextmanager
def _bench() -> Iterator[Bench]:
    studio = RealStudio.find(Vcwrap(VCWRAP))
    if not studio:
        raise CannotRunError("needs a real Visual Studio; set VCWRAP_TEST_VS to one")
    adopt_daemons()
    with tempfile.TemporaryDirectory() as name:
        yield Bench(Path(name), studio)


def _ratios(label: str, ours: Cost, bare: Cost, target: str) -> list[Figure]:
    return [
        (f"{label}: elapsed time over the bare tool's", ours.elapsed / bare.elapsed, target),
        (f"{label}: CPU time over the bare tool's", ours.cpu / bare.cpu, target),
    ]


def measure_tools() -> list[Figure]:
    calls = {"cl": ["/nologo", "/c", "a.c"], "link": ["/nologo", "a.obj"], "lib": ["/nologo", "a.obj", "/OUT:b.lib"]}
    figures = []
    with _bench() as bench, Wine(bench.root / "prefix") as wine:
        bench.init()
        work = write_files(bench.root / "work", {"a.c": "int main(void) { return 0; }\n"})
        for tool, arguments in calls.items():
            wrapped = partial(bench.wrapped, tool, arguments, work)
            ours, bare = medians([wrapped, partial(bench.bare, wine, bench.studio.program(tool), arguments, work)], 21)
            figures += _ratios(f"Wine, {tool} of one line", ours, bare, "<= 1.1")
            figures.append((f"Wine, {tool} of one line: milliseconds", ours.elapsed * 1000, ""))
    return figures


def measure_abseil() -> list[Figure]:
    wrapped = direct = 0.0
    with _bench() as bench, Wine(bench.root / "prefix") as wine:
        workspace, compiles = abseil_compiles(bench.root, *bench.options())
        # The wrapper treats Bazel's working directory in its own way.
        work = bench.root / "execroot/_main"
        shutil.copytree(workspace / "absl", work / "absl")
        for arguments in compiles:
            at = arguments.index("-MF")
            (work / arguments[at + 1]).parent.mkdir(parents=True, exist_ok=True)
            plain = [word for word in arguments[:at] + arguments[at + 2 :] if word != "-MD"] + ["/showIncludes"]
            sides = [
                partial(bench.wrapped, "cl", arguments, work),
                partial(bench.bare, wine, bench.studio.program("cl"), plain, work),
            ]
            ours, bare = medians(sides, 3)
            wrapped, direct = wrapped + ours.cpu, direct + bare.cpu
    return [("Wine, Abseil's compiles: CPU time over the bare tool's", wrapped / direct, "<= 0.85")]


def measure_nvcc() -> list[Figure]:
    arguments = ["-arch=sm_90", "-c", "k.cu", "-o", "k.obj"]
    with _bench() as bench, Wine(bench.root / "prefix") as wine:
        toolkit, work = windows_toolkit(), write_files(bench.root / "work", {"k.cu": KERNEL})
        run(VCWRAP, "init", bench.root / "wrap", *bench.options(toolkit), "--bazel", "7.7.1", env=NO_WINE)
        nvcc = partial(bench.bare, wine, toolkit / "bin/nvcc.exe", ["--use-local-env", *arguments], work)
        ours, bare = medians([partial(bench.wrapped, "nvcc", arguments, work), nvcc], 5)
    return _ratios("Wine, nvcc.exe of one kernel", ours, bare, "<= 1.05")


def measure_run() -> list[Figure]:
    with _bench() as bench, Wine(bench.root / "prefix") as wine:
        bench.init()
        work = write_files(bench.root / "work", {"a.c": "int main(void) { return 0; }\n"})
        bench.wrapped("cl", ["/MD", "a.c"], work)
        wrapped = partial(run, VCWRAP, "run", bench.root / "wrap", "--", "a.exe", cwd=work, env=NO_WINE, timeout=None)
        ours, bare = medians([wrapped, partial(bench.bare, wine, work / "a.exe", [], work)], 15)
    return [
        ("Wine, run of an empty program: elapsed time over that under a kept server", ours.elapsed / bare.elapsed, ""),
        ("Wine, run of an empty program: milliseconds", ours.elapsed * 1000, ""),
    ]


def measure_init() -> list[Figure]:
    with _bench() as bench:

        def first() -> None:
            shutil.rmtree(bench.root / "wrap", ignore_errors=True)
            bench.init()

        (new,), (again,) = medians([first], 3), medians([bench.init], 5)
    return [
        ("Wine, first init of msvc: seconds", new.elapsed, ""),
        ("Wine, repeated init of msvc: seconds", again.elapsed, "< 1"),
    ]
