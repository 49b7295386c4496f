"""Compilers that a test may change."""

import hashlib
import os
import re
import shutil
from pathlib import Path

LLVM_VERSION = os.environ.get("VCWRAP_LLVM_VERSION", "19")  # ./dev chooses it.
SYSTEM = Path(f"/usr/lib/llvm-{LLVM_VERSION}")
SECONDS_BEFORE_1970 = 11644473600  # Windows counts from 1601.
PATH_COLUMN = 135  # In a line of vcwrap.files.


def copy_llvm(root: Path) -> Path:
    """Its clang is a file of its own. The rest are links, so a fresh copy has the system's hashes."""
    (root / "bin").mkdir(parents=True)
    for program in (SYSTEM / "bin").iterdir():
        if program.name != "clang":
            (root / "bin" / program.name).symlink_to(program)
    shutil.copy2(SYSTEM / "bin/clang", root / "bin/clang")
    (root / "lib").mkdir()
    for library in (
        *(SYSTEM / "lib").iterdir(),
        *Path("/usr/lib/x86_64-linux-gnu").glob(f"libLLVM.so.{LLVM_VERSION}.*"),
    ):
        if not (root / "lib" / library.name).exists():
            (root / "lib" / library.name).symlink_to(library)
    return root


def upgrade(root: Path) -> None:
    """Makes clang another file that works the same."""
    with (root / "bin/clang").open("ab") as clang:
        clang.write(b"\0")


def replace_tool(wrappers: Path, name: str, program: Path, spelled: str | None = None) -> None:
    """Makes the wrappers run `program` as the tool `name`. Under Wine they need its path `spelled` for Windows."""
    local, ledger, status = wrappers / "vcwrap.local", wrappers / "vcwrap.files", program.stat()
    path, times = spelled or str(program), [status.st_mtime_ns, status.st_ctime_ns]
    if spelled:
        times = [time // 100 * 100 + SECONDS_BEFORE_1970 * 10**9 for time in times]
    local.write_text(re.sub(f"(?m)^{name} = .*", lambda _: f"{name} = {path}", local.read_text()))
    heading, *lines = ledger.read_text().splitlines()
    digest = hashlib.sha256(program.read_bytes()).hexdigest()
    line = f"e {digest} {status.st_size:016x} {times[0]:016x} {times[1] | 1:016x} {0:016x} {path}"
    lines = [line, *(other for other in lines if other[PATH_COLUMN:] != path)]
    lines.sort(key=lambda line: (line[0], line[PATH_COLUMN:].lower()))
    ledger.write_text("".join(f"{line}\n" for line in (heading, *lines)))
