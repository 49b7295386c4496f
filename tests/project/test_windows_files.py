"""How vcwrap.exe writes, replaces and removes files where Windows is stricter than Wine."""

import zipfile

import pytest

from rigs import write_files
from rigs.strict_windows import NETWORK_DRIVE, SCANNER

FILES = {"a.txt": "first", "folder/b.txt": "second"}


@pytest.mark.parametrize(("env", "length"), [(SCANNER, 0), (NETWORK_DRIVE, 0), ({}, 400)])
def test_an_archive_is_made_and_extracted_twice(strict_exe, strict_wine, env, length):
    root, out = write_files(strict_wine.directory(), FILES), strict_wine.directory(length)
    for _ in range(2):
        strict_exe("zip", "cC", out / "a.zip", *FILES, cwd=root, env=env)
        strict_exe("zip", "x", out / "a.zip", "-d", out, env=env)
    assert {name: (out / name).read_text() for name in FILES} == FILES
    assert sorted(path.name for path in out.iterdir()) == ["a.txt", "a.zip", "folder"]


def test_a_held_file_is_waited_for(strict_exe, strict_wine):
    root = write_files(strict_wine.directory(), {**FILES, "a.zip": "old"})
    with strict_wine.held_open(root / "a.zip", seconds=2):
        strict_exe("zip", "c", "a.zip", "a.txt", cwd=root)
    assert zipfile.ZipFile(root / "a.zip").read("a.txt") == b"first"


@pytest.mark.wide
def test_a_file_that_stays_held_is_kept(strict_exe, strict_wine):
    root = write_files(strict_wine.directory(), {**FILES, "a.zip": "old"})
    with strict_wine.held_open(root / "a.zip"):
        assert "cannot replace a.zip" in strict_exe("zip", "c", "a.zip", "a.txt", cwd=root, check=False).stderr
    assert (root / "a.zip").read_text() == "old"
    assert sorted(path.name for path in root.iterdir()) == ["a.txt", "a.zip", "folder"]


@pytest.mark.parametrize(("env", "left"), [({}, []), ({"TMP": "Y:\\absent"}, ["running.exe.vcwrap-old"])])
def test_a_running_program_is_replaced(strict_exe, strict_wine, env, left):
    root = write_files(strict_wine.directory(), {"new": "new", "running.exe": strict_exe.path.read_bytes()})
    strict_exe("zip", "c", "a.zip", "running.exe=new", cwd=root)
    script = f"set TMP={env['TMP']}&& " if env else ""
    strict_wine.run("cmd", "/c", script + "running.exe zip x a.zip", cwd=root)
    assert (root / "running.exe").read_text() == "new"
    assert sorted(path.name for path in root.iterdir()) == ["a.zip", "new", "running.exe", *left]
