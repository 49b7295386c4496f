"""Nothing that a program does on drive C changes a file outside the run. Each file that is at risk here is a copy."""

import os
import shutil
import stat
from pathlib import Path

import pytest

from rigs import run, write_files

# Each job is followed by two paths.
PROGRAM = r"""
    #include <windows.h>
    #include <stdio.h>
    int main(int count, char **words) {
        for (char **job = words + 1; job < words + count; job += 3) {
            FILE *file;
            char text[99] = "";
            BOOL is_done = !strcmp(*job, "copy")      ? CopyFileA(job[1], job[2], FALSE)
                           : !strcmp(*job, "move")    ? MoveFileExA(job[1], job[2], MOVEFILE_REPLACE_EXISTING)
                           : !strcmp(*job, "link")    ? CreateHardLinkA(job[2], job[1], 0)
                           : !strcmp(*job, "delete")  ? DeleteFileA(job[1]) || RemoveDirectoryA(job[1])
                           : !strcmp(*job, "folder")  ? CreateDirectoryA(job[1], 0)
                           : !strcmp(*job, "protect") ? SetFileAttributesA(job[1], FILE_ATTRIBUTE_READONLY | 2)
                           : !strcmp(*job, "gone")    ? GetFileAttributesA(job[1]) == INVALID_FILE_ATTRIBUTES
                           : !strcmp(*job, "append")  ? (file = fopen(job[1], "a")) && fputs("+", file) + !fclose(file)
                           : (file = fopen(job[1], "r")) && fgets(text, 99, file) && !fclose(file) &&
                             !strcmp(text, job[2]);
            if (!is_done) return printf("%s %s: %lu\n", job[0], job[1], GetLastError());
        }
    }
"""
# The watch on drive C is a seccomp filter with a listener, and a process can have only one of those.
WITHOUT_WATCH = r"""
    #include <linux/filter.h>
    #include <linux/seccomp.h>
    #include <sys/prctl.h>
    #include <sys/syscall.h>
    #include <unistd.h>
    int main(int count, char **words) {
        struct sock_filter allow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
        dup(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 8, &(struct sock_fprog){1, &allow}));
        return execv(words[1], words + 1);
    }
"""
NO_WINE = dict.fromkeys(("WINEPREFIX", "WINEDEBUG", "WINEDLLOVERRIDES"))


@pytest.fixture(scope="module")
def home(vcwrap, tmp_path_factory):
    home = write_files(
        tmp_path_factory.mktemp("drive"), {"jobs.c": PROGRAM, "unwatched.c": WITHOUT_WATCH, "new": "new"}
    )
    run("x86_64-w64-mingw32-gcc", "jobs.c", "-o", "jobs.exe", cwd=home)
    run("gcc", "-w", "unwatched.c", "-o", "unwatched", cwd=home)
    vcwrap("init", home / "wrap", "--backend", "mingw", "--bazel", "7.7.1", env=NO_WINE)
    return home


def state(root):
    """All that a run might change."""
    found = {}
    for folder, folders, files in os.walk(root):
        for path in (Path(folder, name) for name in folders + files):
            status = path.lstat()
            found[path] = (status.st_mode, status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_nlink)
    return found


@pytest.fixture
def prefix(home, tmp_path):
    """A user's prefix with files of its own, and with links to files outside."""
    (base,) = (home / "wrap/wine").glob("base-*")
    prefix = shutil.copytree(base, tmp_path / "own/prefix", symlinks=True)
    names = ["small", "doomed", "moved", "replaced", "protected", "linked", "folder/deep/file", "tree/file"]
    write_files(prefix / "drive_c/data", dict.fromkeys(names, "old") | {"large": "old" + " " * 1000000})
    outside = write_files(tmp_path / "own/outside", {"a.dll": "old", "b.dll": "old", "documents/letter": "old"})
    for name in ("a.dll", "b.dll", "absent.dll"):
        (prefix / "drive_c/windows/system32" / name).symlink_to(outside / name)
    (prefix / "drive_c/users/Documents").symlink_to(outside / "documents")
    return prefix


@pytest.mark.parametrize("watched", [pytest.param(True, marks=pytest.mark.quick), False], ids=["watched", "copied"])
def test_every_change_works_and_stays_in_the_run(vcwrap, home, prefix, tmp_path, watched):
    jobs = f"""
        copy new C:/data/small              read C:/data/small new
        copy new C:/data/large              read C:/data/large new
        append C:/data/folder/deep/file -   read C:/data/folder/deep/file old+
        delete C:/data/doomed -             gone C:/data/doomed -
        move C:/data/moved C:/data/replaced gone C:/data/moved -
        protect C:/data/protected -
        link C:/data/linked C:/twin         append C:/twin -    read C:/data/linked old+
        folder C:/data/folder/more -        delete C:/data/folder/more -
        move C:/data/tree {tmp_path}/out    append {tmp_path}/out/file -
        copy new C:/windows/system32/a.dll  read C:/windows/system32/a.dll new
        delete C:/windows/system32/b.dll -  gone C:/windows/system32/b.dll -
        copy new C:/windows/system32/absent.dll
        copy new C:/users/Documents/letter  copy new C:/windows/temp/scratch
    """
    before = state(prefix.parent)
    command = [*([] if watched else [home / "unwatched"]), vcwrap.path, "run", "wrap", "--", "jobs.exe", *jobs.split()]
    result = run(*command, cwd=home, env={"WINEPREFIX": prefix})
    assert state(prefix.parent) == before
    assert stat.S_ISREG((tmp_path / "out/file").lstat().st_mode)
    assert r"discarded: C:\data\folder\deep\file, C:\data\large, " in result.stderr
    assert "scratch" not in result.stderr


def test_a_run_that_saves_nothing_is_silent_and_drive_z_is_real(vcwrap, home, prefix):
    data = prefix / "drive_c/data"
    jobs = ["read", "C:/data/small", "old", "delete", data / "doomed", "-", "append", data / "small", "-"]
    assert vcwrap("run", "wrap", "--", "jobs.exe", *jobs, cwd=home, env={"WINEPREFIX": prefix}).output == ""
    assert ((data / "small").read_text(), (data / "doomed").exists()) == ("old+", False)


@pytest.mark.parametrize("command", ["run", "launch"])
def test_the_toolsets_dlls_stay_as_they_are(vcwrap, home, studio_with_c_library, command):
    wrap, library = studio_with_c_library
    before = state(library.parent)
    jobs = ["move", "C:/windows/system32/ucrtbase.dll", "C:/moved", "copy", "new", "C:/moved"]
    vcwrap(command, wrap, "--", "jobs.exe", *jobs, cwd=home, env=NO_WINE)
    assert state(library.parent) == before
