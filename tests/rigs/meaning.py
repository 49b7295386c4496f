"""The cases of tests/inputs/meaning, and what a compiler makes of one.

A section `[WRAPPER ORACLE]` names the wrapper, and the compiler that gives the right values. A case is one line:

    [+] ARGUMENTS => NAME=VALUE ... | BACKEND NAME=VALUE ...

`+` puts it in the quick set. Unless the arguments name a source or ask a question, they build probe.cpp, which is then
run. The values after `=>` must hold for the oracle and for each back end, and all that the probe prints unasked must
agree too. After `|` come the documented differences of a back end, where `*` takes any value. The names are:

    status                0 (the default), failed, or refused
    file, no_file         a file that the command leaves, or does not
    printed               text in the command's output, without its spaces
    flag, no_flag         a flag in the image's headers; HEADER_FIELDS and `exports` also describe the image
    any other lower case  a fact of probe.cpp
    any other             a macro, as the probe expands it
"""

import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from rigs import ROOT
from rigs.files import write_files
from rigs.process import Result, run
from rigs.projects import exported_names

DIRECTORY = ROOT / "tests/inputs/meaning"
ALWAYS_PRINTED = ("char", "padded", "cpp")
HEADER_FIELDS = {
    "stack": "SizeOfStackReserve",
    "heap": "SizeOfHeapReserve",
    "base": "ImageBase",
    "file_alignment": "FileAlignment",
    "section_alignment": "SectionAlignment",
    "version": "MajorImageVersion",
    "subsystem_minor": "MinorSubsystemVersion",
}
FILES = {
    "text.c": "/* comment */\n#ifdef NEEDS\n#if !(NEEDS)\n#error\n#endif\n#else\nint a = A;\n#endif\n",
    "hypot.cpp": "#include <math.h>\ndouble f() { return _hypot(3, 4); }\n",
    "library.c": "int from_library(void) { return 7; }\n",
    "library.def": "EXPORTS\n from_library\n",
    "wide.c": "int wmain(void) { return 0; }\n",
    "window.c": "int WinMain(void *a, void *b, char *c, int d) { return 0; }\n",
    "sub/beside.h": "#define FORCED 1\n",
    "first/forced.h": "#define FORCED 2\n",
    "first/order.h": "#define ORDER 1\n",
    "second/order.h": "#define ORDER 2\n",
    "hiding/order.h": "#define ORDER 3\n",
    "hiding/string.h": "#error it hides the header of the system\n",
    "external/noisy.h": "inline int noisy() { int unused; return 0; }\n",
    "symbols.lds": "{ main; };\n",
    "a.natvis": '<AutoVisualizer xmlns="http://schemas.microsoft.com/vstudio/debugger/natvis/2010"/>\n',
    "a.manifest": '<assembly xmlns="urn:schemas-microsoft-com:asm.v1" manifestVersion="1.0"/>\n',
}
ENVIRONMENT = {"SECOND": "absent;second"}

Facts = list[tuple[str, str]]


@dataclass(frozen=True)
class Case:
    place: str
    wrapper: str
    oracle: str
    is_quick: bool
    arguments: list[str]
    facts: Facts
    differences: dict[str, Facts]

    def expected(self, backend: str) -> Facts:
        own = self.differences.get(backend, [])
        status = dict([("status", "0"), *self.facts, *own])["status"]
        if status != "0":
            return [("status", status)]
        replaced = {"status", *dict(own)}
        return [("status", "0"), *(fact for fact in self.facts if fact[0] not in replaced), *own]

    @property
    def command(self) -> list[str]:
        """The arguments, with the probe where they name no source."""
        if any(re.search(r"\.(c|cpp)$|^(/\?|/help|/HELP|--version|-v)$", word) for word in self.arguments):
            return self.arguments
        if self.wrapper == "cl":
            return ["sub/probe.cpp", *self.arguments]
        before = 2 if self.arguments[:1] == ["-x"] else 0
        return [*self.arguments[:before], "sub/probe.cpp", *self.arguments[before:], "-o", "probe.exe"]


def _facts(words: list[str]) -> Facts:
    return [(name, value) for name, value in (word.split("=", 1) for word in words)]


def read_cases() -> list[Case]:
    cases = []
    for file in sorted(DIRECTORY.glob("*.txt")):
        wrapper = oracle = ""
        for number, line in enumerate(file.read_text().splitlines(), 1):
            if line.startswith("["):
                wrapper, oracle = line.strip("[]").split()
            elif line and not line.startswith("#"):
                given, results = line.removeprefix("+").split("=>")
                facts, *others = (part.split() for part in results.split("|"))
                differences = {other[0]: _facts(other[1:]) for other in others}
                place = f"{file.stem}{number}"
                cases.append(
                    Case(place, wrapper, oracle, line[0] == "+", shlex.split(given), _facts(facts), differences)
                )
    return cases


def prepare(case: Case, directory: Path) -> None:
    names = [name for name, _ in case.facts]
    macros = "".join(f"MACRO({name}), " for name in names if not name[0].islower())
    wanted = "".join(f"#define WANT_{name}\n" for name in set(names)) + f"#define MACROS {macros}(void)0\n"
    sources = {"sub/probe.cpp": "probe.cpp", "warnings.cpp": "warnings.cpp"}
    write_files(directory, {**FILES, "sub/wanted.h": wanted})
    write_files(directory, {path: (DIRECTORY / name).read_bytes() for path, name in sources.items()})


class Outcome:
    """What a command left in `directory`. `start` runs a program that it built."""

    def __init__(self, result: Result, directory: Path, start: Callable[[Path], Result]) -> None:
        self.result = result
        self.directory = directory
        probe = directory / "probe.exe"
        printed = start(probe).stdout if probe.exists() and not result.returncode else ""
        self.probed = dict(_facts(printed.splitlines()))

    def _image(self) -> Path:
        return next(path for path in sorted(self.directory.iterdir()) if path.suffix in (".exe", ".dll"))

    def _headers(self) -> str:
        return run("llvm-readobj-19", "-h", self._image()).stdout

    def _status(self) -> str:
        if not self.result.returncode:
            return "0"
        return "refused" if " is refused: " in self.result.stderr else "failed"

    def observe(self, name: str, value: str) -> str | None:
        """The value that the fact has. Where `value` names a thing, it comes back if the fact is true of it."""
        kind = name.removeprefix("no_")
        checks: dict[str, Callable[[], bool]] = {
            "file": (self.directory / value).exists,
            "printed": lambda: value in self.result.output.replace(" ", ""),
            "flag": lambda: f"_{value} " in self._headers(),
        }
        if name == "status":
            return self._status()
        if self.result.returncode:
            return None
        if kind in checks:
            return value if checks[kind]() == (kind == name) else None
        if name == "exports":
            return ",".join(sorted(exported_names(self._image())))
        if name in HEADER_FIELDS:
            return str(re.findall(rf"\b{HEADER_FIELDS[name]}: (\w+)", self._headers())[0])
        seen = self.probed.get(name)
        return f"{seen}L" if f"{seen}L" == value else seen  # Compilers differ in whether a number is long.

    def faults(self, expected: Facts) -> list[str]:
        seen = ((name, value, self.observe(name, value)) for name, value in expected if value != "*")
        return [f"{name} is {actual}, not {value}" for name, value, actual in seen if actual != value]
