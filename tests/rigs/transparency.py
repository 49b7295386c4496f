"""The cases of transparency.txt, the ways to spell each one, and what is compared of a call."""

import os
import re
import shlex
import struct
import subprocess
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from rigs import ROOT
from rigs.process import Result

VARIABLES = {"cl": "_CL_", "link": "_LINK_"}
QUICK_SHARE = 5  # Without --all, one case in so many runs.


@dataclass(frozen=True)
class Call:
    """$PWD is still to be filled in."""

    tool: str
    words: list[str]
    env: Mapping[str, str] = field(default_factory=dict)
    files: Mapping[str, bytes] = field(default_factory=dict)

    def at(self, directory: str) -> "Call":
        def fill(text: str) -> str:
            return text.replace("$PWD", directory)

        return replace(self, words=[*map(fill, self.words)], env={name: fill(text) for name, text in self.env.items()})


@dataclass(frozen=True)
class Case:
    line: int
    call: Call
    may_fail: bool
    differs: str  # What follows "~", or nothing.

    @property
    def is_quick(self) -> bool:
        name = " ".join([self.call.tool, *self.call.words, *map(repr, self.call.files.values())])
        return not zlib.crc32(name.encode()) % QUICK_SHARE


def read_cases() -> list[Case]:
    cases, section, path = [], [""], ROOT / "tests/inputs/transparency.txt"
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if line.startswith("["):
            section = line.strip("[]").split()
        elif line and not line.startswith("#"):
            marks = re.fullmatch(r"(! )?(?:~(messages|files|bytes|paths) )?(.*)", line)
            assert marks
            cases.append(Case(number, _call(section, marks[3]), bool(marks[1]), marks[2] or ""))
    return cases


def _call(section: list[str], text: str) -> Call:
    env: dict[str, str] = {}
    files = {}
    if file := re.fullmatch(r"@(\S+) (.*)", text):
        words = [f"@{file[1]}"]
        escapes = {r"\r": "\r", r"\n": "\n", "\\\\": "\\"}
        contents = re.sub(r"\\x..|\\[rn\\]", lambda m: escapes.get(m[0]) or chr(int(m[0][2:], 16)), file[2])
        files[file[1]] = contents.encode("latin-1")
    else:
        words = shlex.split(text)
    while variable := re.fullmatch(r"(\w+)=(.*)", words[0]):
        env[variable[1]] = variable[2]
        words.pop(0)
    place = section.index("{}")
    return Call(section[0], [*section[1:place], *words, *section[place + 1 :]], env, files)


def _linker_line(words: list[str]) -> str:
    return " ".join(f'"{word}"' if " " in word else word for word in words)


def _in_files(call: Call) -> Iterator[tuple[str, bytes]]:
    is_linker = call.tool in ("link", "lib")
    line = _linker_line(call.words) if is_linker else subprocess.list2cmdline(call.words)
    yield "ansi.rsp", line.encode("cp1252") + b"\r\n"
    yield "wide.rsp", line.encode("utf-16")
    yield "bom.rsp", line.encode("utf-8-sig")
    if is_linker:
        yield "a.exe-2.params", "\n".join(call.words).encode()
    else:
        yield "gcc.obj.params", "\n".join(re.sub(r"""['"\\ ]""", r"\\\g<0>", word) for word in call.words).encode()
        yield "shell.obj.params", "\n".join(map(shlex.quote, call.words)).encode()


def variants(call: Call, directory: str) -> Iterator[Call]:
    """The call as it is, and then its other spellings."""
    yield call.at(directory)
    if call.files or call.tool == "undname":
        return
    # -Wall is gcc's even for cl, which docs/backends.md lists.
    dashed = [re.sub(r"^/(?!Wall$)", "-", word) for word in call.words]
    yield replace(call, words=dashed).at(directory)
    if call.words[0] in ("/dump", "/edit", "/lib"):  # link looks for these on its command line only.
        return
    for words in (call.words, dashed):
        filled = replace(call, words=words).at(directory)
        for name, contents in _in_files(filled):
            yield replace(filled, words=[f"@{name}"], files={name: contents})
        if (variable := VARIABLES.get(call.tool)) and variable not in call.env:
            line = _linker_line(filled.words[1:]) if call.tool == "link" else subprocess.list2cmdline(filled.words[1:])
            if filled.words[0] == "/nologo":
                yield replace(filled, words=filled.words[:1], env={**filled.env, variable: line})


def _portable(text: str) -> str:
    """With Linux's paths and line ends, and "/" before each option that a message quotes."""
    text = re.sub(r"\\+", "/", text.replace("\r\n", "\n"))
    text = re.sub(r"(?i)(?<=file://)/z:|\bz:(?=/)", "", text)
    return re.sub(r"(?m)(?:^|(?<='))-(?=\w)", "/", text)


def _decoded(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("latin-1")


def _messages(data: bytes, directory: Path) -> str:
    """The wrapper gives each header's path from the working directory. Bare cl gives D9028 on some runs only."""
    text = re.sub(r"cl : Command line warning D9028 .*\n", "", _portable(_decoded(data)))
    return re.sub(r"(?<=including file: ).*", lambda path: os.path.relpath(directory / path[0], directory), text)


def _sections(data: bytes, start: int, count: int) -> Iterator[tuple[bytes, int, bytes]]:
    for offset in range(start, start + 40 * count, 40):
        name, _, _, size, place, *_, flags = struct.unpack_from("<8s6I2HI", data, offset)
        yield name.rstrip(b"\0"), flags, data[place : place + size] if place else b""


def _object(data: bytes) -> object:
    """All but the parts that hold a time or name the directory."""
    is_big = data[:6] == b"\0\0\xff\xff\x02\0"
    start, count = (56, *struct.unpack_from("<I", data, 44)) if is_big else (20, *struct.unpack_from("<H", data, 2))
    sections = _sections(data, start, count)
    return [
        (name, flags, b"" if name.startswith((b".debug", b".chks", b".edata")) else raw)
        for name, flags, raw in sections
    ]


def _image(data: bytes) -> object:
    """What options set in the headers. /Brepro adds an entry to the debug directory, which moves addresses."""
    (pe,) = struct.unpack_from("<I", data, 60)
    (count,) = struct.unpack_from("<H", data, pe + 6)
    optional = data[pe + 24 : pe + 264]
    directories = [any(optional[112 + 8 * i : 120 + 8 * i]) for i in range(16) if i != 6]
    sections = [(name, flags) for name, flags, _ in _sections(data, pe + 264, count)]
    return pe, data[pe + 22 : pe + 24], optional[24:56], optional[68:112], directories, sections


def _archive(data: bytes) -> Iterator[tuple[bytes, object]]:
    offset = 8
    while offset < len(data):
        name, size = data[offset : offset + 16].strip(), int(data[offset + 48 : offset + 58])
        yield name, None if name == b"/" else _contents("", data[offset + 60 : offset + 60 + size])
        offset += 60 + size + size % 2


def _contents(suffix: str, data: bytes) -> object:
    if data.startswith((b"\x64\x86", b"\0\0\xff\xff\x02\0")):
        return _object(data)
    if data.startswith(b"MZ") and b"PE\0\0" in data:
        return _image(data)
    if data.startswith(b"!<arch>"):
        return list(_archive(data))
    if b"\0" in data or suffix == ".map":  # Formats that hold times, addresses and random numbers.
        return bool(data)
    text = _portable(_decoded(data))
    return text.lower() if suffix == ".json" else text


def outcome(case: Case, result: Result, files: Mapping[str, bytes], directory: Path) -> dict[str, object]:
    """What must agree. `files` are those that the call made or changed."""
    found: dict[str, object] = {"status": result.returncode}
    if case.differs != "files":
        found["files"] = sorted(files)
    if case.differs != "messages":
        found["stdout"], found["stderr"] = (
            _messages(data, directory) for data in (result.raw_stdout, result.raw_stderr)
        )
    if case.differs not in ("files", "bytes"):
        found |= {name: _contents(Path(name).suffix, data) for name, data in files.items()}
    if case.differs == "paths":
        found |= {name: text.replace(str(directory), ".") for name, text in found.items() if isinstance(text, str)}
    return found
