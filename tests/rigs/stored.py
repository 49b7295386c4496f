"""What earlier releases wrote, kept in tests/inputs/formats/RELEASE.tar.xz with the stand-in tools that it describes.

An archive has a wrapper directory for each back end, and interface.json. It never changes. To add a release:

    PYTHONPATH=.:tests python -m rigs.stored PROGRAM RELEASE
"""

import hashlib
import json
import re
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rigs.files import write_files
from rigs.program import Vcwrap
from rigs.toolkits import NO_AMBIENT, patch_of
from rigs.visual_studio import msvc_wine
from tools.provision import ROOT

BACKENDS = ("msvc", "clang-cl", "mingw", "native")
RULES = "[cuda]\nthreads = 3\n[compile]\nadd = -DSTORED=7  # Ours.\ndrop = /wd*\n[link]\ndrop = -lnonesuch\n"

# Stands for the archive's own place, in Linux's spelling and in Wine's.
_PLACES = {"/": "@ROOT@", "\\": "@WINDOWS_ROOT@"}

_SCRIPT = '#!/bin/sh\nhere=$(cd "$(dirname "$0")/.." && pwd)\n'
_GCC = """case $1 in
-print-prog-name=*) echo "$here/bin/${1#*=}" ;;
-print-file-name=*) echo "$here/lib/${1#*=}" ;;
-x) printf '#define __GNUC__ 12\\n#define __GNUC_MINOR__ 2\\n#define __GNUC_PATCHLEVEL__ 0\\n'
    printf '#include <...> search starts here:\\n %s/include\\nEnd of search list.\\n' "$here" >&2 ;;
esac
"""
_CLANG = """case $* in
-dumpversion) echo 19.1.7 ;;
-print-resource-dir) echo "$here/lib/clang/19" ;;
*"-E -v"*) printf '#include <...>\\n %s\\n %s\\n %s\\n' "$here/mingw/c++" "$here/lib/clang/19/include" \\
    "$here/mingw/include" >&2 ;;
*"-###"*) echo "\\"-L$here/mingw/lib\\"" >&2 ;;
esac
"""
_NVCC = """case $1 in
--version) echo "Cuda compilation tools, release 12.9, V12.9.86" ;;
--help) printf '%s\\n' Usage "--list-gpu-code (-code-ls)" ;;
--list-gpu-code) printf '%s\\n' sm_75 sm_80 ;;
esac
"""


def _write_tools(root: Path) -> None:
    """They answer `init`, and are the same on every machine."""
    msvc_wine(root / "vs")
    programs = "gcc/bin/cc1 gcc/bin/cc1plus gcc/bin/as gcc/bin/ld gcc/bin/ar llvm/bin/lld-link llvm/bin/ld.lld"
    programs += " llvm/bin/llvm-lib llvm/bin/llvm-ar llvm/bin/llvm-rc cuda/bin/ptxas cuda/bin/cudafe++"
    programs += " cuda/bin/fatbinary cuda/nvvm/bin/cicc"
    others = "gcc/include/stdio.h gcc/lib/crtbegin.o gcc/lib/crt1.o llvm/lib/libLLVM.so.19 llvm/lib/libclang-cpp.so.19"
    others += " llvm/lib/clang/19/include/stddef.h llvm/mingw/c++/vector llvm/mingw/include/windows.h"
    others += " llvm/mingw/lib/crt2.o cuda/include/cuda_runtime.h cuda/include/thrust/version.h"
    others += " cuda/nvvm/libdevice/libdevice.10.bc cuda/lib64/libcudart_static.a"
    write_files(root, {name: f"{_SCRIPT}# {name}\n" for name in programs.split()})
    write_files(root, {name: f"/* {name} */\n" for name in others.split()})
    write_files(
        root, {"gcc/bin/gcc": _SCRIPT + _GCC, "llvm/bin/clang": _SCRIPT + _CLANG, "cuda/bin/nvcc": _SCRIPT + _NVCC}
    )
    write_files(
        root / "cuda/include", {"cuda_runtime_api.h": "#define CUDART_VERSION 12090\n", "crt/host_config.h": "//\n"}
    )


def places(root: Path, backend: str) -> dict[str, Path | str]:
    """The flags of `init` that say where the tools are."""
    names = {"msvc": "vs", "clang-cl": "vs llvm", "mingw": "llvm cuda", "native": "cuda"}[backend]
    return {"cuda": "none"} | {name: root / name for name in names.split()}


def flags(root: Path, backend: str) -> list[str]:
    return [f"--{name}={place}" for name, place in places(root, backend).items()]


def environment(root: Path) -> dict[str, Any]:
    return NO_AMBIENT | {"CC": root / "gcc/bin/gcc", "CUDA_PATH": root / "cuda", "HOME": root}


def _keys(value: Any, prefix: str = "") -> set[str]:
    if isinstance(value, list):
        return {key for item in value for key in _keys(item, prefix)}
    if isinstance(value, dict) and not prefix.endswith("env."):  # The names of variables are data.
        return {key for name, item in value.items() for key in {prefix + name, *_keys(item, f"{prefix}{name}.")}}
    return set()


def interface(vcwrap: Vcwrap, root: Path) -> set[str]:
    """Each command with its flags, and the keys of the JSON that it prints."""
    found = set()
    for command in re.findall(r"(?m)^  (\S+)  ", vcwrap("--help").stdout):
        found |= {f"{command} {flag}" for flag in ("", *re.findall(r"--[a-z-]+", vcwrap(command, "--help").stdout))}
    calls: list[list[str | Path]] = [
        ["list", "--json", "--vs", root / "vs"],
        ["doctor", root / "native", "--json"],
        ["diff", "--json", root / "gcc", root / "llvm"],
        ["explain", root / "native", "--json", "--", "cc", "-c", "a.c"],
    ]
    for words in calls:
        answer = json.loads(vcwrap(*words, env=environment(root), check=False).stdout)
        found |= {f"{words[0]} {key}" for key in _keys(answer)}
    return found


def _files(root: Path) -> Iterator[Path]:
    return (path for path in sorted(root.rglob("*")) if path.is_file() and not path.is_symlink())


def _relocate(root: Path, spellings: dict[str, str]) -> None:
    for path in _files(root):
        before = after = path.read_bytes()
        for old, new in spellings.items():
            after = after.replace(old.encode(), new.encode())
        if after != before:
            path.write_bytes(after)
    for path in root.rglob("*"):
        if path.is_symlink():
            target = str(path.readlink())
            for old, new in spellings.items():
                target = target.replace(old, new)
            path.unlink()
            path.symlink_to(target)


def restore(release: str, root: Path) -> Path:
    """The programs of the release are stubs, and the hashes of the files that name `root` are those of today."""
    with tarfile.open(ROOT / f"tests/inputs/formats/{release}.tar.xz") as archive:
        archive.extraction_filter = getattr(tarfile, "fully_trusted_filter", None)
        archive.extractall(root)
    _relocate(root, {mark: str(root).replace("/", slash) for slash, mark in _PLACES.items()})
    for backend in BACKENDS:
        lines = (root / backend / "vcwrap.files").read_text().splitlines(keepends=True)
        for number, line in enumerate(lines):
            if name := line.partition(" written/")[2]:
                digest = hashlib.sha256((root / backend / name.strip()).read_bytes()).hexdigest()
                lines[number] = f"{digest} written/{name}"
        (root / backend / "vcwrap.files").write_text("".join(lines))
    return root


def _anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
    member.uname, member.gname, member.uid, member.gid, member.mtime = "", "", 0, 0, 1700000000
    return None if re.search(r"(/wine/base|/vs/calls/|/\.cache)", member.name) else member


def store(vcwrap: Vcwrap, release: str, root: Path) -> None:
    _write_tools(root)
    patch = patch_of(root / "cuda/include", "crt/host_config.h", "//\n", "#define PATCHED 1\n")
    write_files(root, {"fix.patch": patch})
    for backend in BACKENDS:
        wrap, env = root / backend, environment(root)
        options = ["--backend", backend, "--bazel", "7.7.1", *flags(root, backend)]
        vcwrap("init", wrap, *options, env=env)
        with (wrap / "vcwrap.ini").open("a") as settings:
            settings.write(RULES)
        vcwrap("init", wrap, env=env)
        if (wrap / "cuda").exists():
            vcwrap("overlay", wrap, "--patch", root / "fix.patch", "--no-check", env=env)
    write_files(root, {"interface.json": json.dumps(sorted(interface(vcwrap, root)), indent=0)})
    for backend in BACKENDS:
        for program in (root / backend / "bin").iterdir():
            program.write_text("#!/bin/sh\nexit 1\n")
    _relocate(root, {str(root).replace("/", slash): mark for slash, mark in _PLACES.items()})
    with tarfile.open(ROOT / f"tests/inputs/formats/{release}.tar.xz", "w:xz") as archive:
        archive.add(root, ".", filter=_anonymous)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        store(Vcwrap(Path(sys.argv[1]).absolute()), sys.argv[2], Path(scratch))
