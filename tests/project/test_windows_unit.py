"""The unit tests, as a Windows program under Wine."""

import re
import shutil
from pathlib import Path

import pytest

from rigs import ROOT, run, tool
from tools.provision import cached
from tools.windows_libraries import windows_libraries

COMPILER = "x86_64-w64-mingw32-gcc"
OBJECTS = ROOT / "build/objects/windows"
LIBRARIES = "-ljansson -lnettle -lutf8proc -larchive -llzma -lz -pthread"
# What Check's configure script finds on MinGW-w64.
CHECK_SETTINGS = (
    "HAVE_MALLOC HAVE_REALLOC HAVE_GETTIMEOFDAY HAVE_GETPID HAVE_DECL_STRDUP HAVE_SYS_TIME_H HAVE_UNISTD_H"
    " HAVE_STDINT_H HAVE_WINDOWS_H timer_t=int __USE_MINGW_ANSI_STDIO"
)
CHECK_REPLACEMENTS = (
    "alarm clock_gettime getline libcompat localtime_r strsignal timer_create timer_delete timer_settime"
)


def build_check(directory: Path) -> None:
    """Debian has no Check for MinGW."""
    source = tool("check")
    values = {"CHECK_MAJOR_VERSION": "0", "CHECK_MINOR_VERSION": "15", "CHECK_MICRO_VERSION": "2"}
    header = re.sub(r"@([A-Z_]+)@", lambda name: values.get(name[1], "0"), (source / "src/check.h.in").read_text())
    (directory / "check.h").write_text(header.replace("FORMAT(printf", "FORMAT(gnu_printf"))
    (directory / "check_stdint.h").write_text("#include <stdint.h>\n")
    (directory / "config.h").touch()
    shutil.copytree(source / "src", directory / "src", ignore=shutil.ignore_patterns("check.h"))
    shutil.copytree(source / "lib", directory / "lib")
    files = [*directory.glob("src/*.c"), *(directory / f"lib/{name}.c" for name in CHECK_REPLACEMENTS.split())]
    run(COMPILER, "-c", "-w", "-I.", *(f"-D{name}" for name in CHECK_SETTINGS.split()), *files, cwd=directory)


@pytest.mark.own_program
def test_unit_tests_pass_on_windows(wine, tmp_path: Path) -> None:
    check = cached("check-windows", CHECK_SETTINGS + CHECK_REPLACEMENTS, build_check)
    run(
        "ninja",
        "-f",
        "tools/ninja/main.ninja",
        OBJECTS.relative_to(ROOT) / "unit.a",
        cwd=ROOT,
        env={"C_INCLUDE_PATH": check},
    )
    tests = ["-Wl,--whole-archive", OBJECTS / "unit.a", "-Wl,--no-whole-archive"]
    product = [
        OBJECTS / "support/os/wide_windows.o",
        OBJECTS / "vcwrap.a",
        f"-L{windows_libraries()}/lib",
        *LIBRARIES.split(),
    ]
    run(COMPILER, "-static", "-o", tmp_path / "unit.exe", *tests, *product, *check.glob("*.o"))
    summary = re.search(r"Checks: (\d+), Failures: 0, Errors: 0", wine.run(tmp_path / "unit.exe", cwd=ROOT).stdout)
    assert summary
    assert int(summary[1]) > 100
