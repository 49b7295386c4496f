"""What the benchmarks of the wrappers share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from rigs import ROOT, run
from rigs.llvm import replace_tool
from rigs.process import Argument

VCWRAP = ROOT / "build/bin/vcwrap"
Figure = tuple[str, float, str]


class CannotRunError(Exception):
    """This machine lacks what a part needs."""


@dataclass(frozen=True)
class Timing:
    microseconds: float
    megabytes: float


def program(name: str, directory: Path, *, windows: bool = False) -> Path:
    """One of programs/, built as vcwrap is."""
    output = directory / (f"{name}.exe" if windows else name)
    source = Path(__file__).parent / f"programs/{name}.c"
    run("x86_64-w64-mingw32-gcc" if windows else "cc", "-O2", "-static", "-s", "-D_GNU_SOURCE", source, "-o", output)
    return output


def idle_wrappers(directory: Path) -> Path:
    """A mingw toolchain whose compiler does nothing. Returns its cl."""
    run(VCWRAP, "init", directory / "wrap", "--backend", "mingw")
    replace_tool(directory / "wrap", "compiler", program("nothing", directory))
    return directory / "wrap/bin/cl"


def tensorflow_arguments(count: int) -> list[str]:
    flags = "/nologo /DCOMPILER_MSVC /DNOMINMAX /bigobj /Zm500 /J /Gy /GF /EHsc"
    flags += " /wd4351 /wd4291 /wd4250 /wd4996 /MD /O2 /arch:AVX2 -w -nvcc_options=disable-warnings"
    fixed = [*flags.split(), "/Foa.obj", "/c", "a.cc"]
    varied = [
        f"/Ibazel-out/x64_windows-opt/bin/external/repository_{n}" if n % 5 else f"/DTENSORFLOW_OPTION_{n}=1"
        for n in range(count - len(fixed))
    ]
    return varied + fixed


def take_turns(
    commands: Sequence[Sequence[Argument]], rounds: int, directory: Path, env: Mapping[str, str] | None = None
) -> list[Timing]:
    files = [directory / f"command-{number}" for number in range(len(commands))]
    for file, command in zip(files, commands, strict=True):
        file.write_text("".join(f"{word}\0" for word in command))
    lines = run(program("timer", directory), str(rounds), *files, cwd=directory, env=env or {}).stdout.splitlines()
    return [Timing(float(time), int(peak) * 1024 / 1e6) for time, peak in map(str.split, lines)]
