"""`vcwrap fetch` loses nothing of the user's, and shows no password."""

import itertools
import json
import os
import shutil
import tarfile

import pytest

from rigs import ROOT, run, write_files
from rigs.fetching import ACCEPT, CUDA, NEW, entries, names, tree

FORMAT_1 = ROOT / "tests/inputs/formats/fetch-1"
SECRET = "s3cr3t"


def test_added_files_stay_through_every_change_of_a_part(fetch, tmp_path):
    fetch("--cuda=12.0")
    mine = {"cuda/include/mine.h": "a", "cuda/notes/é/b.txt": "b", "cuda/include/cudnn.h": "for 12", "top.txt": "c"}
    write_files(fetch.dest, mine)
    (fetch.dest / "cuda/notes").chmod(0o700)
    (fetch.dest / "cuda/outside").symlink_to(write_files(tmp_path / "outside", {"kept": ""}))
    (fetch.dest / "cuda/empty").mkdir()
    assert "Unpacking" not in fetch("--cuda=12.0").stdout

    assert "Replaces CUDA 12.0.1 for linux\n" in fetch(*CUDA, "--cudnn=9.14").stdout
    assert (fetch.dest / "cuda/bin/nvcc").read_text() == "12.9.1"
    assert {name: (fetch.dest / name).read_text() for name in mine} == mine
    assert (fetch.dest / "cuda/notes").stat().st_mode & 0o777 == 0o700

    fetch("--llvm=19", dest=tmp_path / "other")
    assert "Removes CUDA 12.9.1 with cuDNN" in fetch("--locked", tmp_path / "other/fetch.lock").stdout
    assert names(fetch.dest / "cuda") == {"include/mine.h", "notes/é/b.txt", "outside"}
    assert entries(fetch.dest / "cuda/outside") == ["kept"]
    assert entries(fetch.dest / "cuda/empty") == []


def test_an_added_file_that_a_new_part_needs_the_name_of_stops_the_run(fetch):
    fetch(*CUDA)
    write_files(fetch.dest / "cuda/include", {"cudnn.h": "mine", "libcublas.h/folder": "mine"})
    assert "(cuda/include/cudnn.h, cuda/include/libcublas.h)" in fetch.refusal(*CUDA, "--cudnn=9.14")


def test_an_edited_file_is_set_aside(fetch):
    fetch(*CUDA)
    header = fetch.dest / "cuda/include/cuda_cccl.h"
    header.touch()
    assert "Unpacking" not in fetch(*CUDA).stdout
    header.write_text("patch1")
    assert "changed cuda/include/cuda_cccl.h" in fetch(*CUDA).stderr
    assert header.read_text() == "12.9.1"
    header.write_text("patch2")
    os.utime(header, (0, 0))
    fetch("--cuda=12.0")
    assert tree(fetch.dest / "edited") == {"cuda/include/cuda_cccl.h": b"patch1"}
    assert tree(fetch.dest / "edited-2") == {"cuda/include/cuda_cccl.h": b"patch2"}


def test_a_lock_of_the_users_is_set_aside_and_a_linked_part_is_left(fetch, tmp_path):
    pinned = (FORMAT_1 / "fetch.lock").read_bytes()
    write_files(fetch.dest, {"fetch.lock": pinned})
    fetch(*CUDA)
    assert (fetch.dest / "edited/fetch.lock").read_bytes() == pinned
    checked_out = (fetch.dest / "fetch.lock").read_bytes().replace(b"\n", b"\r\n")
    clone = write_files(tmp_path / "clone", {"fetch.lock": checked_out})
    assert not fetch("--locked", clone / "fetch.lock", dest=clone).stderr
    assert (clone / "fetch.lock").read_bytes() == checked_out
    (fetch.dest / "cuda").symlink_to((fetch.dest / "cuda").rename(tmp_path / "large disk"))
    assert "is a link" in fetch.refusal("--cuda=12.0")


def test_what_a_later_run_does_not_mention_is_kept(fetch):
    options = ("--toolset=14.44", *CUDA)
    fetch(*options, "--sdk=9600", "--target=x64,x86", "--atl", "--cudnn=9.14", "--cuda-libs=cusparse")
    whole = tree(fetch.dest)
    assert "Replaces" not in fetch(*options).stdout
    assert tree(fetch.dest) == whole
    fetch("--toolset=14.39", "--cuda=12.0")
    assert {"cudnn.h", "libcusparse.h"} < names(fetch.dest / "cuda/include")
    assert (fetch.dest / "VC/Tools/MSVC/14.39.33519/atlmfc/lib/x86").is_dir()

    less = (*options, "--cudnn=none", "--cuda-libs=none", "--target=x64")
    removals = fetch.plan(*less)["removals"]
    assert [line.partition(", and removes ")[2] for line in removals] == [
        "x86",
        "x86",
        "cuDNN, cublas, cusparse, nvjitlink, nvrtc",
    ]
    output = fetch(*less).stdout
    assert output.index(removals[-1]) < output.index("Unpacking")
    assert names(fetch.dest / "cuda/include") == {"cuda_cccl.h"}


@pytest.mark.own_program
@pytest.mark.parametrize(
    ("calls", "fault"),
    [
        ("/^rename", "error=EACCES:when={}"),
        ("/^rename", "signal=KILL:when={}"),
        ("write", "error=ENOSPC:when={}"),
        ("pwrite64", "error=ENOSPC:when={}"),
        pytest.param("/^rename", "error=EACCES:when={}+", marks=pytest.mark.wide),
        pytest.param("/^rename", "signal=INT:when={}", marks=pytest.mark.wide),
        ("/^mkdir", "error=ENOSPC:when={}"),
        pytest.param("/^(sym)?link", "error=ENOSPC:when={}", marks=pytest.mark.wide),
        pytest.param("/^unlink", "error=EACCES:when={}", marks=pytest.mark.wide),
    ],
)
def test_a_fault_at_any_step_leaves_the_earlier_compilers(fetch, tmp_path, calls, fault):
    """The run replaces one part, adds one and removes one. Each of its calls of one kind fails in turn."""
    fetch(*CUDA, "--llvm=19", dest=tmp_path / "wanted")
    fetch("--cuda=12.0", "--cuda-for=linux", "--toolset=14.44", "--sdk=none")
    write_files(fetch.dest, {"cuda/include/mine.h": "added", "cuda/bin/nvcc": "edited", f"{NEW}/mine": "added"})
    earlier = shutil.copytree(fetch.dest, tmp_path / "earlier", symlinks=True)
    options = ("--locked", tmp_path / "wanted/fetch.lock", "--offline")

    def outcome():
        return {name: data for name, data in tree(fetch.dest).items() if not name.startswith(".fetch/work/")}

    before = outcome()
    fetch(*options)
    after, log = outcome(), tmp_path / "calls"
    for number in itertools.count(1):
        shutil.rmtree(fetch.dest)
        shutil.copytree(earlier, fetch.dest, symlinks=True)
        trace = ["strace", "-o", log, f"--trace={calls}", f"--inject={calls}:{fault.format(number)}"]
        result = run(*trace, fetch.vcwrap.path, *fetch.words(ACCEPT, *options), env=fetch.env, check=False)
        if result.returncode >= 0 and "INJECTED" not in log.read_text():
            break
        if (fetch.dest / ".fetch/work/journal").exists():
            assert "signal" in fault or "puts everything back" in result.stderr
            fetch.vcwrap.refusal(*fetch.words(*options), env=fetch.env)  # for want of a licence
        has_finished = result.returncode == 0 or "standard output" in result.stderr
        assert outcome() == before or (has_finished and outcome() == after), (number, result)
        assert result.returncode or outcome() == after, (number, result)
    assert outcome() == after
    assert number > 3


@pytest.fixture
def released(tmp_path):
    """The directory that vcwrap 0.2 made from the stored lock, and its cache."""
    with tarfile.open(FORMAT_1 / "fetched.tar.xz") as archive:
        archive.extractall(tmp_path / "released")
    return tmp_path / "released"


def test_a_stored_lock_still_gives_its_tree(fetch, released):
    def visible(root):
        return {name: data for name, data in tree(root).items() if not name.startswith(".fetch/")}

    options = ("--locked", FORMAT_1 / "fetch.lock", "--offline")
    fetch(*options, "--cache", released / "cache")
    assert visible(fetch.dest) == visible(released / "tools")
    assert "Unpacking" not in fetch(*options, dest=released / "tools").stdout


@pytest.mark.parametrize("added", [{}, {"mine.h": "mine"}])
def test_a_stored_directory_is_updated_without_loss(fetch, released, added):
    write_files(released / "tools/cuda/include", added)
    if not added:
        shutil.rmtree(released / "cache")
    fetch("--cuda=13.3", "--cudnn=none", "--cache", released / "cache", dest=released / "tools")
    assert names(released / "tools/cuda/include") == {"cccl.h", "cuda_crt.h", "libnvvm.h", *added}
    assert len(json.loads((released / "tools/fetch.lock").read_text())["parts"]) == 4


@pytest.mark.parametrize(
    ("end", "fault", "options"),
    [
        (".xz", 404, CUDA),
        (".xz", "page", CUDA),
        (".json", 403, CUDA),
        (".json", "page", CUDA),
        ("X64.tar.xz", 404, ["--llvm=19"]),
    ],
)
def test_a_mirrors_password_is_in_no_message_file_or_command_line(fetch, tmp_path, end, fault, options):
    spy = f'#!/bin/sh\necho "$@" >>{tmp_path}/seen\ncat {fetch.cache}/* >>{tmp_path}/seen 2>&1\n'
    write_files(tmp_path / "bin", {"curl": spy + f'exec {shutil.which("curl")} "$@"\n'})
    fetch.env["PATH"] = f"{tmp_path / 'bin'}:{os.environ['PATH']}"
    fetch.mirror.url = fetch.mirror.url.replace("://", f"://ci:{SECRET}@")
    fetch.mirror.faults[end] = [fault] * 99
    message = fetch.refusal(*options)
    assert f"***@{fetch.mirror.address}/" in message
    fetch.mirror.faults.clear()
    output = message + fetch(*options).output
    assert fetch.mirror.passwords == {f"ci:{SECRET}"}
    assert SECRET.encode() not in b"".join([output.encode(), *map(os.fsencode, tree(tmp_path).values())])


def test_no_other_password_is_shown(fetch):
    address = fetch.mirror.url.replace("://", f"://ci:{SECRET}@")
    channel = f"--channel={address}/aka.ms/vs/17/release/channel"
    messages = [
        fetch.refusal(f"--mirror=ci:{SECRET}@host", status=2),
        fetch.refusal(f"--channel={address}/absent"),
        fetch.refusal(f"--channel={fetch.mirror.url}/absent?token={SECRET}"),
        fetch.refusal(channel, "--offline"),
        fetch.refusal(channel, "--target=arm64", "--asan"),
        fetch("--list", channel).output,
    ]
    fetch.env |= {"http_proxy": f"http://ci:{SECRET}@127.0.0.1:port", "no_proxy": None, "NO_PROXY": None}
    messages.append(fetch.refusal(*CUDA))
    assert all("***" in message and SECRET not in message for message in messages), messages
