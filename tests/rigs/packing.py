"""Archives of the kinds that the vendors publish. None is compressed, since that would only cost time."""

import hashlib
import io
import stat
import struct
import tarfile
import uuid
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from rigs.files import write_files
from rigs.process import run


@dataclass(frozen=True)
class Link:
    target: str


Contents = str | bytes | Path | Link
Files = Mapping[str, Contents]


def _bytes(contents: Contents) -> bytes:
    assert not isinstance(contents, Link)
    return contents.read_bytes() if isinstance(contents, Path) else _encoded(contents)


def _encoded(contents: str | bytes) -> bytes:
    return contents.encode() if isinstance(contents, str) else contents


def files_below(root: Path, *patterns: str, prefix: str = "") -> dict[str, Contents]:
    found = sorted(path for pattern in patterns for path in root.glob(pattern) if path.is_file())
    return {prefix + str(path.relative_to(root)): path for path in found}


def zip_of(files: Files) -> bytes:
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, contents in files.items():
            entry = zipfile.ZipInfo(name)
            if isinstance(contents, Link):
                entry.external_attr = (stat.S_IFLNK | 0o777) << 16
            archive.writestr(entry, contents.target if isinstance(contents, Link) else _bytes(contents))
    return output.getvalue()


def _with_crc(data: bytes) -> bytes:
    return data + struct.pack("<I", zlib.crc32(data))


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _stored_xz(data: bytes) -> bytes:
    """One block of LZMA2's uncompressed chunks, which no xz program writes on request."""
    flags, header = b"\0\1", _with_crc(b"\2\0\x21\1\0\0\0\0")
    pieces = [memoryview(data)[at : at + 65536] for at in range(0, len(data), 65536)]
    chunks = b"".join(struct.pack(">BH", 1, len(piece) - 1) + piece for piece in pieces) + b"\0"
    index = b"\0\1" + _varint(len(header) + len(chunks) + 4) + _varint(len(data))
    index = _with_crc(index + bytes(-len(index) % 4))
    footer = struct.pack("<I", len(index) // 4 - 1) + flags
    check, footer_check = (struct.pack("<I", zlib.crc32(each)) for each in (data, footer))
    parts = [b"\xfd7zXZ\0", _with_crc(flags), header, chunks, bytes(-len(chunks) % 4), check, index]
    return b"".join([*parts, footer_check, footer, b"YZ"])


def tar_xz_of(files: Files) -> bytes:
    output = io.BytesIO()
    with tarfile.open(fileobj=output, mode="w") as archive:
        for name, contents in files.items():
            member = tarfile.TarInfo(name)
            member.mode = 0o755 if "/bin/" in name else 0o644
            if isinstance(contents, Link):
                member.type, member.linkname = tarfile.SYMTYPE, contents.target
                archive.addfile(member)
                continue
            data = _bytes(contents)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return _stored_xz(output.getvalue())


def _table(name: str, columns: str, rows: list[tuple[object, ...]]) -> str:
    """The text that msibuild imports. `columns` is as "Name:type ...", and the first is the key."""
    names, types = zip(*(column.split(":") for column in columns.split()), strict=True)
    return "".join("\t".join(map(str, row)) + "\r\n" for row in [names, types, (name, names[0]), *rows])


def _tables(names: list[str], sizes: list[int], cabinet: str) -> dict[str, str]:
    folders = sorted({folder for name in names for folder in PurePosixPath(name).parents[:-1]})
    ids = {PurePosixPath(): "ProgramFilesFolder"} | {folder: f"d{i}" for i, folder in enumerate(folders)}
    roots: list[tuple[object, ...]] = [("TARGETDIR", "", "SourceDir"), ("ProgramFilesFolder", "TARGETDIR", ".")]
    paths = list(map(PurePosixPath, names))
    steps = "CostInitialize FileCost CostFinalize InstallValidate InstallInitialize InstallFiles InstallFinalize"
    tables: dict[str, tuple[str, list[tuple[object, ...]]]] = {
        "Directory": (
            "Directory:s72 Directory_Parent:S72 DefaultDir:l255",
            roots + [(ids[folder], ids[folder.parent], folder.name) for folder in folders],
        ),
        "Component": (
            "Component:s72 ComponentId:S38 Directory_:s72 Attributes:i2 Condition:S255 KeyPath:S72",
            [(key, f"{{{uuid.UUID(int=i)}}}".upper(), key, 0, "", "") for i, key in enumerate(ids.values(), 1)],
        ),
        "File": (
            "File:s72 Component_:s72 FileName:l255 FileSize:i4 Version:S72 Language:S20 Attributes:I2 Sequence:i4",
            [(f"f{i}", ids[path.parent], path.name, sizes[i], "", "", 16384, i + 1) for i, path in enumerate(paths)],
        ),
        "Media": (  # Microsoft's have rows without a cabinet too.
            "DiskId:i2 LastSequence:i4 DiskPrompt:L64 Cabinet:S255 VolumeLabel:S32 Source:S72",
            [(1, 0, "", "", "", ""), *([(2, len(names), "", cabinet, "", "")] if names else [])],
        ),
        "Feature": (
            "Feature:s38 Feature_Parent:S38 Title:L64 Description:L255 Display:I2 Level:i2 Directory_:S72 "
            "Attributes:i2",
            [("all", "", "", "", 0, 1, "", 0)],
        ),
        "FeatureComponents": ("Feature_:s38 Component_:s72", [("all", key) for key in ids.values()]),
        "Property": ("Property:s72 Value:l0", [("ProductCode", f"{{{uuid.UUID(cabinet[:32])}}}".upper())]),
        "AdminExecuteSequence": (
            "Action:s72 Condition:S255 Sequence:I2",
            [(step, "", number) for number, step in enumerate(steps.split(), 1)],
        ),
    }
    texts = {f"{name}.idt": _table(name, *table) for name, table in tables.items()}
    joint = "FeatureComponents\tFeature_"
    texts["FeatureComponents.idt"] = texts["FeatureComponents.idt"].replace(joint, f"{joint}\tComponent_")
    return texts


def msi_of(name: str, files: Files) -> dict[str, bytes]:
    """An installer that puts `files` below Program Files, and its cabinet, by their file names."""
    cabinet = hashlib.sha256(name.encode()).hexdigest()[:32] + ".cab"
    members = {f"f{i}": _bytes(contents) for i, contents in enumerate(files.values())}
    tables = _tables(list(files), [len(data) for data in members.values()], cabinet)
    with TemporaryDirectory() as temporary:
        work = write_files(Path(temporary), {**members, **{key: text.encode() for key, text in tables.items()}})
        run("msibuild", "a.msi", "-i", *tables, cwd=work)
        if not files:
            return {name: (work / "a.msi").read_bytes()}
        run("gcab", "--create", cabinet, *members, cwd=work)
        return {name: (work / "a.msi").read_bytes(), cabinet: (work / cabinet).read_bytes()}
