"""Builds what Debian lacks for MinGW-w64 from its source packages, into the cache, and prints the directory.

Only the files that vcwrap needs are compiled, and no configure script runs, which keeps this to seconds. The directory
is named after this file's hash, by which tools/configure.sh finds it.
"""

import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from tools.provision import DebianSource, ProvisionError, cached, install, run


@dataclass(frozen=True)
class Library:
    """Each text is a list of words. Paths start in the source tree, and a pattern may match nothing."""

    source: DebianSource
    files: str
    headers: dict[str, str]  # by the folder that they are installed in
    flags: str
    configuration: str = "config.h"  # the header that configure would write; it is empty, and the flags stand for it


def _each(form: str, words: str) -> str:
    return "".join(form.format(word) + " " for word in words.split())


LIBRARIES = {
    "jansson": Library(
        DebianSource("jansson", "2.14"),
        _each("src/{}.c", "error hashtable hashtable_seed load memory strbuffer strconv utf value dtoa"),
        {".": "src/jansson.h android/jansson_config.h"},
        "-DHAVE_STDINT_H",
        "jansson_private_config.h",
    ),
    "nettle": Library(
        DebianSource("nettle", "3.8.1"),
        "sha256.c sha256-compress*.c write-be32.c",
        {"nettle": "sha2.h nettle-types.h"},
        "-O3",
    ),
    "utf8proc": Library(DebianSource("utf8proc", "2.8.0"), "utf8proc.c", {".": "utf8proc.h"}, "-DUTF8PROC_STATIC"),
    "lzma": Library(
        DebianSource("xz-utils", "5.4.1"),
        _each("src/liblzma/check/{}.c", "check crc??_fast crc??_table sha256")
        + _each("src/liblzma/common/{}.c", "alone_decoder block_decoder block_header_decoder block_util common")
        + _each("src/liblzma/common/{}.c", "filter_common filter_decoder filter_flags_decoder index_hash")
        + _each(
            "src/liblzma/common/{}.c", "stream_decoder stream_flags_common stream_flags_decoder vli_decoder vli_size"
        )
        + _each("src/liblzma/{}.c", "lz/lz_decoder lzma/lzma*_decoder simple/simple_coder simple/simple_decoder")
        + _each("src/liblzma/{}.c", "simple/x86 delta/delta_common delta/delta_decoder"),
        {".": "src/liblzma/api/lzma.h", "lzma": "src/liblzma/api/lzma/*.h"},
        _each("-Isrc/liblzma/{}", "../common api check common delta lz lzma rangecoder simple")
        + _each("-DHAVE_{}", "DECODER_LZMA1 DECODER_LZMA2 DECODER_X86 DECODER_DELTA CHECK_CRC32 CHECK_CRC64")
        + _each("-DHAVE_{}", "CHECK_SHA256 STDBOOL_H STDINT_H INTTYPES_H VISIBILITY=0")
        + "-DTUKLIB_FAST_UNALIGNED_ACCESS",
    ),
    "archive": Library(
        DebianSource("libarchive", "3.6.2"),
        _each("libarchive/archive_{}.c", "acl check_magic entry entry_sparse entry_xattr options read")
        + _each("libarchive/archive_{}.c", "read_set_options read_support_filter_xz read_support_format_tar")
        + _each("libarchive/archive_{}.c", "string string_sprintf time util virtual windows"),
        {".": "libarchive/archive.h libarchive/archive_entry.h"},
        '-O1 -I. -DPLATFORM_CONFIG_H="contrib/android/config/windows_host.h" -DHAVE_LZMA_H -DHAVE_LIBLZMA'
        " -DLIBARCHIVE_STATIC -DLZMA_API_STATIC -U_WIN32_WINNT -D__WINCRYPT_H__ -DHCRYPTPROV=int "
        # Only its temporary files need these, and advapi32.dll would slow each start of vcwrap.exe.
        + _each("-DCrypt{}(...)=0", "AcquireContext GenRandom ReleaseContext"),
    ),
}


def _matches(tree: Path, patterns: str) -> list[Path]:
    return [path for pattern in patterns.split() for path in sorted(tree.glob(pattern))]


def _build(name: str, library: Library, prefix: Path) -> None:
    tree = install(library.source.package, library.source)
    for folder, patterns in library.headers.items():
        (prefix / "include" / folder).mkdir(parents=True, exist_ok=True)
        for header in _matches(tree, patterns):
            shutil.copy(header, prefix / "include" / folder)
    objects = prefix / "objects" / name
    objects.mkdir(parents=True)
    (objects / library.configuration).touch()
    compiler = os.environ.get("WINDOWS_CC", "x86_64-w64-mingw32-gcc").split()
    flags = ["-c", "-w", "-O2", f"-I{objects}", f"-I{prefix / 'include'}", *library.flags.split()]

    def compile_one(file: Path) -> None:
        run(*compiler, *flags, file.relative_to(tree), "-o", objects / f"{file.stem}.o", cwd=tree)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(compile_one, _matches(tree, library.files)))
    archiver = os.environ.get("WINDOWS_AR", "x86_64-w64-mingw32-ar")
    run(archiver, "qcsD", prefix / f"lib/lib{name}.a", *sorted(objects.glob("*.o")))
    shutil.copy(tree / "debian/copyright", prefix / "copyright" / library.source.package)


def _build_all(prefix: Path) -> None:
    print(f"dev: building {', '.join(LIBRARIES)} for Windows", file=sys.stderr, flush=True)
    for folder in ("lib", "copyright"):
        (prefix / folder).mkdir()
    for name, library in LIBRARIES.items():
        _build(name, library, prefix)
    shutil.rmtree(prefix / "objects")


def windows_libraries() -> Path:
    """It has `include`, `lib` and each source package's `copyright`."""
    return cached("windows-libraries", Path(__file__).read_text(encoding="utf-8"), _build_all)


if __name__ == "__main__":
    try:
        print(windows_libraries())
    except ProvisionError as error:
        sys.exit(f"dev: {error}")
