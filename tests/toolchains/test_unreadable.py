"""A folder or file that the user may not read is never taken for an empty one."""

import os

import pytest

from rigs import run, write_files

# Root may read anything. In this namespace the same files belong to an ordinary user.
AS_A_USER = ("bwrap", "--dev-bind", "/", "/", "--unshare-user", "--uid", "1000", "--gid", "1000", "--cap-drop", "ALL")


@pytest.fixture
def forbid():
    paths = []

    def set_mode(path, mode):
        paths.append(path)
        path.chmod(mode)

    yield set_mode
    for path in paths:
        path.chmod(0o755)


def refusal(vcwrap, *arguments, **options):
    result = run(*AS_A_USER, vcwrap.path, *arguments, check=False, **options)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1), result.stderr
    return result.stderr


@pytest.mark.parametrize("sides", ["a", "b", "ab"])
@pytest.mark.parametrize(("name", "mode"), [("sub", 0), ("sub", 0o444), ("sub", 0o111), ("sub/file", 0)])
def test_diff(vcwrap, tmp_path, forbid, sides, name, mode):
    write_files(tmp_path, {"a/same": "x", "b/same": "x", "a/sub/file": "1", "b/sub/file": "2"})
    for side in sides:
        forbid(tmp_path / side / name, mode)
    for form in ((), ("--json",)):
        assert f"cannot read {sides[0]}/sub" in refusal(vcwrap, "diff", "a", "b", *form, cwd=tmp_path)
    for pattern in ("sub", "sub/", "sub/*"):
        result = run(*AS_A_USER, vcwrap.path, "diff", "a", "b", "--exclude", pattern, cwd=tmp_path)
        assert result.stdout.startswith("Identical: 1 file")


def test_diff_of_other_things_that_cannot_be_read(vcwrap, tmp_path, forbid):
    write_files(tmp_path, {"a/same": "x", "b/same": "x", "hidden/file": "x"})
    (tmp_path / "a/link").symlink_to("../hidden/file")
    forbid(tmp_path / "hidden", 0)
    assert "a/link: Permission denied" in refusal(vcwrap, "diff", "a", "b", cwd=tmp_path)
    assert "hidden: Permission denied" in refusal(vcwrap, "diff", "hidden", "b", cwd=tmp_path)
    os.mkfifo(tmp_path / "b/pipe")
    assert "b/pipe: it is neither" in refusal(vcwrap, "diff", "a", "b", "--exclude=link", cwd=tmp_path)


@pytest.mark.parametrize("mode", [0, 0o444])
def test_the_lock(vcwrap, tmp_path, forbid, mode):
    script = f'#!/bin/sh\nexec gcc -nostdinc -isystem {tmp_path}/system "$@"\n'
    write_files(tmp_path, {"gcc": script, "system/a.h": ""})
    (tmp_path / "system/sub").mkdir()
    init = ("init", tmp_path / "wrap", "--backend", "native", "--cuda", "none")
    vcwrap(*init, env={"CC": tmp_path / "gcc"})
    run(*AS_A_USER, vcwrap.path, "verify", tmp_path / "wrap")
    write_files(tmp_path, {"system/sub/new.h": ""})
    forbid(tmp_path / "system/sub", mode)
    assert "system/sub" in refusal(vcwrap, "verify", tmp_path / "wrap")
    assert "system/sub" in refusal(vcwrap, *init, env={"CC": tmp_path / "gcc"})


def test_the_stored_patches(vcwrap, tmp_path, forbid):
    write_files(tmp_path, {"vcwrap.local": "", "overlay/patches/001-a.patch": ""})
    forbid(tmp_path / "overlay/patches", 0)
    assert "cannot list" in refusal(vcwrap, "overlay", tmp_path, "--list")
