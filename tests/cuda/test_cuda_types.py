"""An option that changes a type means the same on the host and on the device, or is refused."""

import re
from pathlib import Path

import pytest

from rigs import ROOT, run, tool
from rigs.cuda_programs import dump_fatbins
from rigs.toolkits import windows_toolkit

WIDE = pytest.mark.wide
SOURCE = ROOT / "tests/gpu/types.cu"
NAMES = ["unsigned char", "size", "offset", "unsigned field", "wchar_t is short", "u8 is char", "wide string"]


@pytest.fixture(scope="module")
def programs(request, vcwrap, tmp_path_factory) -> Path:
    backend, directory = request.param, tmp_path_factory.mktemp("types") / "wrap"
    options = ["--cuda", tool("cuda-12.9")]
    if backend == "msvc":
        options = ["--cuda", windows_toolkit(), "--vs", request.getfixturevalue("real_studio").root]
    vcwrap("init", directory, "--backend", backend, "--cuda-arch", "9.0", *options)
    return directory / "bin"


def answers(programs: Path, call: str, directory: Path, **options) -> dict[str, int]:
    """The host's, which must also be the device's."""
    name, *flags = call.split()
    output = "-Fotypes.o" if name == "cl" else "-otypes.o" if name == "cc" else "-o=types.o"
    run(programs / name, *flags, "-std=c++17", "-w", "-c", SOURCE, output, cwd=directory, **options)
    (host,) = set(re.findall(rb"\xfb\xfc\xfd(.{7})\xfe", (directory / "types.o").read_bytes(), re.DOTALL))
    device = re.search(
        r"device_facts\[\d+\] = \{251, 252, 253, (.*), 254\}", dump_fatbins(directory / "types.o", "-ptx")
    )
    assert device
    assert list(host) == [int(number) for number in device[1].split(",")]
    return dict(zip(NAMES, host, strict=True))


def case(backend: str, call: str, expected: dict[str, int], *marks):
    return pytest.param(backend, call, expected, marks=marks, id=f"{backend} {call}")


@pytest.mark.parametrize(
    ("programs", "call", "expected"),
    [
        case("native", "cc -funsigned-char", {"unsigned char": 1}),
        case("native", "cc -funsigned-bitfields -fchar8_t", {"unsigned field": 1, "u8 is char": 0}),
        case("native", "cc -funsigned-char -fshort-enums -fsigned-char -fno-short-enums", {"unsigned char": 0}),
        case("native", "nvcc -Xcompiler=-O1,-fno-signed-char", {"unsigned char": 1}),
        case("msvc", "cl /J /Zp2 /utf-8", {"unsigned char": 1, "size": 16, "wide string": 4}),
        case("msvc", "cl /Zc:wchar_t- /Zc:char8_t /Zp", {"wchar_t is short": 1, "u8 is char": 0, "size": 15}, WIDE),
        case("msvc", "cc -funsigned-char -fpack-struct=4", {"unsigned char": 1, "size": 20}, WIDE),
        case("mingw", "cl /J /Zp2 /Zc:char8_t", {"unsigned char": 1, "size": 16, "u8 is char": 0}),
    ],
    indirect=["programs"],
)
def test_both_sides_follow(programs: Path, call: str, expected: dict[str, int], tmp_path: Path) -> None:
    assert answers(programs, call, tmp_path).items() >= expected.items()


@pytest.mark.parametrize(
    ("programs", "variables"),
    [("native", {"NVCC_APPEND_FLAGS": "-Xcompiler -funsigned-char"}), pytest.param("msvc", {"CL": "/J"}, marks=WIDE)],
    indirect=["programs"],
)
def test_options_in_variables_count(programs: Path, variables: dict[str, str], tmp_path: Path) -> None:
    assert answers(programs, "nvcc", tmp_path, env=variables)["unsigned char"] == 1


@pytest.mark.parametrize(
    ("programs", "name", "options"),
    [
        ("native", "cc", "-fshort-enums -fshort-wchar -mms-bitfields -mlong-double-64 -fsingle-precision-constant"),
        ("native", "nvcc", "-Xcompiler=-m32 -fpack-struct=2 -fexec-charset=latin1 -fsso-struct=big-endian"),
        ("msvc", "cl", "/vmg /vd0 /vd2 /Zc:enumTypes /execution-charset:.932"),
    ],
    indirect=["programs"],
)
def test_what_the_device_cannot_follow_is_refused(programs: Path, name: str, options: str, tmp_path: Path) -> None:
    for option in options.split():
        result = run(programs / name, option, "-c", SOURCE, cwd=tmp_path, check=False)
        assert result.returncode == 1
        assert f"{option.removeprefix('-Xcompiler=')} changes" in result.output
        assert not list(tmp_path.iterdir())
