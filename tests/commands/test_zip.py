"""`vcwrap zip` on both systems, beside Bazel's zipper, unzip and Python's zipfile."""

import os
import pty
import random
import shutil
import signal
import struct
import subprocess
import zipfile
import zlib
from pathlib import Path

import pytest

from rigs import Bazel, run, write_files
from rigs.zipper import bazel_zipper, cost, write_large_list

PIECE = 256 * 1024
ENTRIES = ("numbers", "dir", "dir/tool", "empty=", "new/name=numbers", "a=b=c", "other=dir", "nothing", "./numbers")


def text(size):
    words = [f"word{number} ".encode() for number in range(500)]
    return b"".join(random.Random(size).choices(words, k=size // 6 + 1))[:size]


def contents(archive):
    with zipfile.ZipFile(archive) as opened:
        return {entry.filename: opened.read(entry) for entry in opened.infolist()}


def tree(root):
    return {
        str(path.relative_to(root)): path.is_file() and (path.stat().st_mode, path.read_bytes())
        for path in root.rglob("*")
    }


def write_archive(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)


def write_sparse(path, size):
    with path.open("wb") as file:
        file.truncate(size)


@pytest.fixture(params=["vcwrap", "vcwrap_exe"])
def program(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def work(tmp_path, monkeypatch):
    files = {"numbers": text(9000), "dir/tool": "#!/bin/sh\n", "b=c": "x", "nothing": ""}
    monkeypatch.chdir(write_files(tmp_path / "work", files))
    return Path.cwd()


@pytest.mark.parametrize("letters", ["cv", "cvC", "vCcf"])
def test_small_archive_is_that_of_bazels_zipper(vcwrap, work, letters):
    entries = [entry for entry in ENTRIES if "f" not in letters or "=" not in entry]
    theirs = run(bazel_zipper(), letters, "theirs.zip", *entries)
    assert vcwrap("zip", letters, "ours.zip", *entries).stdout == theirs.stdout
    assert (work / "ours.zip").read_bytes() == (work / "theirs.zip").read_bytes()


@pytest.mark.parametrize(("letters", "chosen"), [("v", ()), ("xv", ()), ("xvf", ()), ("xv", ("dir/tool", "empty"))])
def test_lists_and_extracts_as_bazels_zipper(vcwrap, work, letters, chosen):
    run(bazel_zipper(), "cC", "a.zip", *ENTRIES)
    theirs = run(bazel_zipper(), letters, "a.zip", "-d", "theirs", *chosen)
    assert vcwrap("zip", letters, "a.zip", "-d", "ours", *chosen).stdout == theirs.stdout
    assert tree(work / "ours") == tree(work / "theirs")


def test_round_trip_is_the_same_on_any_thread_count(program, work):
    noise = random.Random(1).randbytes
    files = {f"text{size}": text(size) for size in (1, PIECE - 1, PIECE, PIECE + 1, 2 * PIECE, 20 * PIECE + 5)}
    files |= {f"many/{index}": text(index) for index in range(300)}
    files |= {"Zoë 100% & 'more'/日本.txt": b"x", "noise": noise(PIECE), "long noise": noise(3 * PIECE + 7)}
    write_files(work, files)
    (work / "list").write_text("\n".join(files))
    archives = set()
    for threads in ("1", "2", "7"):
        program("zip", "cC", "a.zip", "@list", env={"VCWRAP_ZIP_THREADS": threads})
        archives.add((work / "a.zip").read_bytes())
    assert len(archives) == 1
    assert contents("a.zip") == files
    with zipfile.ZipFile("a.zip") as archive:
        assert archive.namelist() == list(files)
        assert archive.getinfo("long noise").compress_type == zipfile.ZIP_STORED
        assert archive.getinfo(f"text{2 * PIECE}").compress_size < PIECE
    run("unzip", "-tq", "a.zip")
    run(bazel_zipper(), "x", "a.zip", "-d", "theirs")
    program("zip", "x", "a.zip", "-d", work / "ours")
    for name, data in files.items():
        assert (work / "ours" / name).read_bytes() == (work / "theirs" / name).read_bytes() == data


@pytest.mark.quick
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_list_saved_by_notepad(vcwrap, work, encoding):
    (work / "list").write_bytes("é=b=c\r\n\r\nnothing".encode(encoding))
    vcwrap("zip", "c", "a.zip", "@list")
    assert contents("a.zip") == {"é": b"x", "nothing": b""}


def test_windows_names_get_forward_slashes(vcwrap_exe, work):
    vcwrap_exe("zip", "c", "a.zip", "dir\\tool")
    assert list(contents("a.zip")) == ["dir/tool"]


def test_more_entries_than_plain_zip_counts(program, work):
    (work / "list").write_text("".join(f"{index}=\n" for index in range(66_000)))
    program("zip", "c", "a.zip", "@list")
    assert run("unzip", "-Z", "-t", "a.zip").stdout.startswith("66000 files")
    assert len(program("zip", "v", "a.zip").stdout.splitlines()) == 66_000


@pytest.mark.quick
def test_extracts_archives_of_others(vcwrap, work):
    with zipfile.ZipFile("plain.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = b"a comment" * 7000
        with archive.open("/rooted/wide", "w", force_zip64=True) as entry:
            entry.write(b"wide")
    (work / "launched.zip").write_bytes(b"#!/usr/bin/env python\n" + (work / "plain.zip").read_bytes())
    vcwrap("zip", "x", "launched.zip", "-d", "out")
    assert (work / "out/rooted/wide").read_bytes() == b"wide"
    (work / "piped.zip").write_bytes(run("sh", "-c", "zip -q - numbers | cat").raw_stdout)
    vcwrap("zip", "x", "piped.zip", "-d", "out")
    assert (work / "out/numbers").read_bytes() == text(9000)


@pytest.mark.parametrize("name", ["../out", "a/../../out", "a\\..\\..\\out"])
def test_extraction_stays_in_its_directory(program, work, name):
    write_archive("a.zip", {"first": "1", name: "2"})
    assert "leads out" in program.refusal("zip", "x", "a.zip", "-d", "target")
    assert not (work / "out").exists()
    assert not (work / "target").exists()


def test_extraction_follows_no_link_out(vcwrap, work):
    (work / "target").mkdir()
    (work / "target/file").symlink_to("../numbers")
    (work / "target/folder").symlink_to("../dir")
    write_archive("a.zip", {"file": "new", "folder/tool": "new"})
    assert "is a link" in vcwrap.refusal("zip", "x", "a.zip", "-d", "target")
    assert (work / "target/file").read_text() == "new"
    assert (work / "numbers").read_bytes() == text(9000)
    assert (work / "dir/tool").read_text() == "#!/bin/sh\n"


def test_damaged_entry_leaves_the_old_file(program, work):
    write_archive("a.zip", {"numbers": "correct"}, zipfile.ZIP_STORED)
    (work / "a.zip").write_bytes((work / "a.zip").read_bytes().replace(b"correct", b"corrupt"))
    before = tree(work)
    assert "numbers fails its CRC" in program.refusal("zip", "x", "a.zip")
    assert tree(work) == before


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (("c", "a.zip", "numbers", "absent"), 1, "cannot read absent"),
        (("c", "a.zip", "@absent"), 1, "cannot read the list absent"),
        (("c", "a.zip", "=numbers"), 1, "has no name"),
        (("cf", "a.zip", "a=numbers"), 1, "letter f"),
        (("c", "dir", "numbers"), 1, "dir is not a file"),
        (("x", "a.zip", "absent"), 1, "no entry absent"),
        (("x", "a.zip"), 1, "compression method 12"),
        (("v", "numbers"), 1, "not a zip archive"),
        (("v", "nothing"), 1, "--repair"),
        (("--repair", "a.zip"), 1, "--materialize_param_files"),
        (("c", "a.zip"), 2, "needs entries"),
        (("cx", "a.zip", "numbers"), 2, "give one of them"),
        (("cz", "a.zip", "numbers"), 2, "letters"),
        (("C", "a.zip"), 2, "nothing to do"),
        (("x", "a.zip", "-d"), 2, "needs a directory"),
        ((), 2, "too few"),
    ],
)
def test_refusal_changes_nothing(program, work, arguments, status, cause):
    write_archive("a.zip", {"old": "old"}, zipfile.ZIP_BZIP2)
    before = tree(work)
    assert cause in program.refusal("zip", *arguments, status=status)
    assert tree(work) == before


def test_full_disk_keeps_the_old_archive(vcwrap, work):
    write_sparse(work / "large", 4 << 20)
    script = 'echo old > dir/a.zip; "$0" zip c dir/a.zip large; echo $?; ls -A dir; cat dir/a.zip'
    result = run(
        "bwrap", "--dev-bind", "/", "/", "--size", "1048576", "--tmpfs", work / "dir", "sh", "-c", script, vcwrap.path
    )
    assert result.stdout == "1\na.zip\nold\n"
    assert result.stderr.startswith("vcwrap: cannot write dir/a.zip: No space left on device")


@pytest.mark.parametrize("signal_number", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGPIPE])
def test_killed_zip_leaves_the_old_archive(vcwrap, work, signal_number):
    write_files(work, {"a.zip": "old", "list": "".join(f"entry{index}=numbers\n" for index in range(100_000))})
    before = tree(work)
    command = ["env", "--default-signal", vcwrap.path, "zip", "cvC", "a.zip", "@list"]  # A background job ignores INT.
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"f 644 entry0\n"
        if signal_number == signal.SIGPIPE:
            process.stdout.close()
        else:
            process.send_signal(signal_number)
        assert process.wait() == -signal_number
    assert tree(work) == before


def test_progress_on_a_terminal(vcwrap, work):
    write_sparse(work / "large", 64 << 30)
    ours, theirs = pty.openpty()
    with subprocess.Popen([vcwrap.path, "zip", "cC", "a.zip", "large"], stderr=theirs) as process:
        os.close(theirs)
        shown = os.read(ours, 100)
        process.terminate()
    os.close(ours)
    assert b"% of 65536.0 MiB" in shown


def test_runs_as_zipper(vcwrap, work):
    shutil.copy(vcwrap.path, work / "zipper")
    run(work / "zipper", "c", "a.zip", "b=b=c")
    assert contents("a.zip") == {"b": b"x"}


def test_repairs_a_python_zip_of_bazels(vcwrap, vcwrap_exe, tmp_path):
    files = {
        "BUILD": 'py_binary(name = "console", srcs = ["console.py"], data = ["data.txt"])',
        "console.py": "print(42)",
    }
    project = write_files(tmp_path / "project", {**files, "data.txt": text(5000)})
    with Bazel("0.19.1", project) as bazel:
        bazel.build("--build_python_zip", "//:console")
        archive = project / "bazel-bin/console.zip"
        expected = contents(archive)
        for program in (vcwrap_exe, vcwrap):
            archive.unlink()
            archive.touch(0o555)
            # Wine does not resolve Unix links.
            result = program("zip", "--repair", archive.resolve() if program is vcwrap_exe else archive, cwd=tmp_path)
            assert f"{len(expected)} entries" in result.stdout
            assert contents(archive) == expected


@pytest.mark.wide
@pytest.mark.parametrize("letters", ["c", "cC"])
def test_five_gibibytes_in_little_memory(vcwrap, work, letters):
    write_large_list(work)
    peak = cost(vcwrap.path, "zip", letters, "a.zip", "@list", cwd=work).megabytes
    assert peak < 64 or "sanitized" in vcwrap.path.parts
    run("unzip", "-tq", "a.zip")
    with zipfile.ZipFile("a.zip") as archive:
        assert len(archive.infolist()) == 100_000
        assert archive.getinfo("big0").file_size == 4200 << 20
        assert archive.read(archive.infolist()[-1]).startswith(b"import tensorflow")
    (work / "a.zip").unlink()


@pytest.mark.wide
def test_beyond_four_gibibytes_on_windows(vcwrap_exe, work):
    write_sparse(work / "large", 4200 << 20)
    vcwrap_exe("zip", "c", "a.zip", "large", "numbers")
    with zipfile.ZipFile("a.zip") as archive:
        assert archive.testzip() is None
    vcwrap_exe("zip", "x", "a.zip", "-d", "out")
    assert (work / "out/large").stat().st_size == 4200 << 20
    assert (work / "out/numbers").read_bytes() == text(9000)
    shutil.rmtree(work / "out")
    (work / "a.zip").unlink()


def entry(name, attributes=0o100644 << 16, system=3, extra=b""):
    made = zipfile.ZipInfo(name)
    made.external_attr, made.create_system, made.extra = attributes, system, extra
    return made


def link(name):
    return entry(name, 0o120777 << 16)


def files_in(root):
    return {str(path.relative_to(root)): path.read_text() for path in root.rglob("*") if path.is_file()}


def rename_unflagged(archive, names):
    """zipfile writes only ASCII without the flag for UTF-8."""
    data = archive.read_bytes()
    for placeholder, name in names.items():
        data = data.replace(placeholder.encode(), name)
    archive.write_bytes(data)


def test_names_in_an_old_code_page_stay_apart(program, work):
    names = {"AAAA.txt": "файл.txt".encode("cp866"), "BBBB.txt": "план.txt".encode("cp866")}
    write_archive("a.zip", {"AAAA.txt": "1", "BBBB.txt": "2"})
    rename_unflagged(work / "a.zip", names)
    program("zip", "x", "a.zip", "-d", "out")
    read = (lambda name: name.decode("cp437")) if program.path.suffix else os.fsdecode
    assert files_in(work / "out") == {read(names["AAAA.txt"]): "1", read(names["BBBB.txt"]): "2"}


def test_composed_and_decomposed_names_stay_apart(vcwrap, work):
    files = {"caf\u00e9": "1", "cafe\u0301": "2"}
    write_archive("a.zip", files)
    vcwrap("zip", "x", "a.zip", "-d", "out")
    assert files_in(work / "out") == files


def test_a_name_in_the_unicode_field_wins(program, work):
    old, new = "файл".encode("cp866"), "файл".encode()
    field = struct.pack("<HHBI", 0x7075, 5 + len(new), 1, zlib.crc32(old)) + new
    write_archive("a.zip", {entry("AAAA", extra=field): "1", entry("renamed since", extra=field): "2"})
    rename_unflagged(work / "a.zip", {"AAAA": old})
    program("zip", "x", "a.zip", "-d", "out")
    assert files_in(work / "out") == {"файл": "1", "renamed since": "2"}


@pytest.mark.parametrize(
    ("letters", "first", "second"),
    [("x", "a/b", "./a//b"), ("x", "a/b", "a\\b"), ("x", "/a", "a"), ("xf", "a/x", "b/x")],
)
def test_two_entries_for_one_file(vcwrap, work, letters, first, second):
    write_archive("a.zip", {first: "1", second: "2"})
    assert "would be one file" in vcwrap.refusal("zip", letters, "a.zip", "-d", "out")
    assert not (work / "out").exists()
    write_archive("a.zip", {first: "1", second: "1"})
    vcwrap("zip", letters, "a.zip", "-d", "out")
    assert list(files_in(work / "out").values()) == ["1"]


@pytest.mark.parametrize(("first", "second"), [("xt_MARK.h", "xt_mark.h"), ("Файл", "файл"), ("a", "a.")])
def test_names_that_only_windows_merges(vcwrap, vcwrap_exe, work, first, second):
    write_archive("a.zip", {first: "1", second: "2"})
    assert f"{first} and {second} in a.zip differ" in vcwrap_exe.refusal("zip", "x", "a.zip", "-d", "windows")
    assert files_in(work / "windows") in ({}, {first: "1"})
    vcwrap_exe("zip", "x", "a.zip", "-d", "second", second)
    assert list(files_in(work / "second").values()) == ["2"]
    vcwrap("zip", "x", "a.zip", "-d", "linux")
    assert files_in(work / "linux") == {first: "1", second: "2"}


def test_entries_that_meet_through_an_old_link(vcwrap, work):
    (work / "alias").symlink_to("dir")
    write_archive("a.zip", {"dir/tool": "1", "alias/tool": "2"})
    assert "would be one file" in vcwrap.refusal("zip", "x", "a.zip")
    assert files_in(work / "dir") == {"tool": "1"}


@pytest.mark.parametrize("name", ["folder/", "a/."])
def test_a_directory_with_contents_is_refused(vcwrap, work, name):
    write_archive("a.zip", {entry(name): "lost"})
    assert "has contents" in vcwrap.refusal("zip", "x", "a.zip", "-d", "out")


def test_an_archive_from_windows(program, work):
    entries = {entry("a\\b\\c.txt", 0x20, 0): "1", entry("pinned", 0x80020, 0): "2"}
    write_archive("a.zip", entries | {entry("a\\empty\\", 0x10, 0): "", entry("bare", 0x100010, 0): ""})
    program("zip", "x", "a.zip", "-d", "out")
    assert files_in(work / "out") == {"a/b/c.txt": "1", "pinned": "2"}
    assert (work / "out/pinned").stat().st_mode & 0o600 == 0o600
    assert (work / "out/a/empty").is_dir()
    assert (work / "out/bare").is_dir()
    program("zip", "x", "a.zip", "-d", "one", "a\\b\\c.txt")
    assert files_in(work / "one") == {"a/b/c.txt": "1"}


def test_links_are_links_or_on_windows_copies(program, work):
    links = {link("lib64"): "lib", link("lib/a.so"): "a.so.1", link("lib/a.so.1"): "../lib/a.so.1.2"}
    write_archive("a.zip", links | {"lib/a.so.1.2": "code"})
    for _ in range(2):
        program("zip", "x", "a.zip", "-d", "out")
        assert (work / "out/lib64/a.so").read_text() == "code"
        assert (work / "out/lib/a.so").is_symlink() == (not program.path.suffix)


@pytest.mark.parametrize("target", ["../..", "../../numbers", "{work}/numbers", "b/../../../numbers"])
def test_a_link_that_leads_out_is_refused(program, work, target):
    write_archive("a.zip", {"first": "1", link("a/link"): target.format(work=work)})
    assert "leads out" in program.refusal("zip", "x", "a.zip", "-d", "out")
    assert not (work / "out").exists()


def test_no_link_leads_out_through_another(vcwrap, work):
    write_archive("a.zip", {link("a/up"): "..", link("b"): "a/up/.."})
    vcwrap("zip", "x", "a.zip", "-d", "out")
    assert (work / "out/b").resolve() == work / "out/a"
    write_archive("a.zip", {link("a/up/c"): "../numbers"})
    assert "leads out" in vcwrap.refusal("zip", "x", "a.zip", "-d", "out")
    assert not (work / "out/c").is_symlink()


def test_a_broken_link_is_not_lost(vcwrap, vcwrap_exe, work):
    write_archive("a.zip", {link("link"): "absent"})
    assert "cannot be copied" in vcwrap_exe.refusal("zip", "x", "a.zip", "-d", "out")
    vcwrap("zip", "x", "a.zip", "-d", "out")
    assert (work / "out/link").readlink() == Path("absent")
