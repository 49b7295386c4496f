"""The clang-cl back end beside plain clang-cl and lld-link, on Microsoft's headers and libraries."""

import shutil
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from bench.meter import medians
from bench.timing import VCWRAP, CannotRunError, Figure
from rigs import RealStudio, Vcwrap, run, write_files
from rigs.process import Argument

LIBRARIES = 500
SOURCES = {
    "one.c": "int one(void) { return 1; }\n",
    "heavy.cc": '#include <regex>\nint main() { return std::regex_match("a", std::regex("a")); }',
    "main.c": "int one(void);\nint main(void) { return one(); }\n",
}


def _ratio(ours: Sequence[Argument], plain: Sequence[Argument], rounds: int, root: Path) -> float:
    wrapped, bare = medians([partial(run, *command, cwd=root) for command in (ours, plain)], rounds)
    return wrapped.cpu / bare.cpu


def _wide_link(root: Path) -> list[str]:
    """Each library lies in a folder of its own, and is named without it."""
    run(root / "wrap/bin/cl", "/c", "one.c", "main.c", cwd=root)
    run(root / "wrap/bin/lib", "one.obj", "/OUT:one.lib", cwd=root)
    for number in range(LIBRARIES):
        (root / str(number)).mkdir()
        shutil.copy(root / "one.lib", root / f"{number}/part{number}.lib")
    return ["main.obj", *(word for n in range(LIBRARIES) for word in (f"/LIBPATH:{n}", f"part{n}.lib"))]


def measure() -> list[Figure]:
    studio = RealStudio.find(Vcwrap(VCWRAP))
    if not studio:
        raise CannotRunError("needs a real Visual Studio")
    with tempfile.TemporaryDirectory() as name:
        root = write_files(Path(name), SOURCES)
        run(VCWRAP, "init", root / "wrap", "--backend=clang-cl", "--vs", studio.root, "--cuda=none")
        tools = Vcwrap(VCWRAP).json("explain", root / "wrap", "--json", "--", "cl", "/c", "one.c", cwd=root)
        clang = Path(tools["commands"][0]["argv"][0])
        plain: list[Argument] = [clang, "--driver-mode=cl", *(f"/imsvc{folder}" for folder in studio.includes)]
        one, heavy = (
            _ratio([root / "wrap/bin/cl", "/c", "/EHsc", source], [*plain, "/c", "/EHsc", source], rounds, root)
            for source, rounds in (("one.c", 101), ("heavy.cc", 9))
        )
        # Plain lld needs the system's libraries in lower case.
        spelled = write_files(root / "spelled", {})
        files = {file.name.lower(): file for folder in studio.libraries for file in folder.iterdir()}
        for library in ("libcmt.lib", "oldnames.lib", "kernel32.lib", "libvcruntime.lib", "libucrt.lib", "uuid.lib"):
            (spelled / library).symlink_to(files[library])
        words = _wide_link(root)
        lld: list[Argument] = [clang.with_name("lld-link"), *words, "/LIBPATH:spelled"]
        link = _ratio([root / "wrap/bin/link", *words], lld, 9, root)
    return [
        ("clang-cl, one line: CPU over plain clang-cl", one, "<= 1.15"),
        ("clang-cl, a heavy file: CPU over plain clang-cl", heavy, "<= 0.95"),
        (f"clang-cl, a link of {LIBRARIES} libraries in as many folders: CPU over bare lld", link, "<= 1.5"),
    ]
