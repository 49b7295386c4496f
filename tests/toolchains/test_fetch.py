"""`vcwrap fetch` against a mirror on loopback, with tiny payloads. No request can reach another host."""

import io
import json
import os
import random
import re
import shlex
import shutil
import ssl
import subprocess
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from rigs import run, vendors, write_files
from rigs.fetching import ACCEPT, CUDA, NEW, PAYLOADS, TINY_LLVM, entries, names, tree
from rigs.mirror import serve
from rigs.packing import Link, msi_of, tar_xz_of, zip_of


@pytest.mark.quick
def test_a_toolset_and_its_sdk(fetch, vcwrap):
    output = fetch("--toolset", "2022").stdout
    assert names(fetch.dest / "VC") == {
        *(f"Tools/MSVC/14.44.35207/bin/Hostx64/x64/{name}" for name in ("cl.exe", "1033/clui.dll")),
        *(f"Tools/MSVC/14.44.35207/include/{name}" for name in ("vector", "a b+c.h", "shared.h")),
        *(f"Tools/MSVC/14.44.35207/lib/x64/{name}" for name in ("libcmt.lib", "msvcrt.lib")),
        "Redist/MSVC/14.44.35207/debug_nonredist/x64/DebugCRT/d.dll",
        "Auxiliary/Build/vcvarsall.bat",
    }
    assert names(fetch.dest / "Windows Kits/10") == {
        *(f"Include/10.0.26100.0/{name}" for name in ("ucrt/stdio.h", "um/Windows.h", "um/winsock.h")),
        *(f"Lib/10.0.26100.0/{name}" for name in ("ucrt/x64/ucrt.lib", "um/x64/kernel32.Lib", "um/x64/gdi32.lib")),
        "bin/10.0.26100.0/x64/rc.exe",
        "Redist/10.0.26100.0/ucrt/DLLs/x64/ucrtbase.dll",
    }
    assert (fetch.dest / "fetch.lock").read_text().count('.cab"') == 2 * 7
    assert output.index(f"{vendors.LICENSE}17/release-en-us") < output.index("Total: ") < output.index("Downloading")
    line = ["vcwrap", "init", f"{fetch.dest}-wrap", "--backend", "msvc", "--vs", str(fetch.dest)]
    assert shlex.split(output.splitlines()[-1]) == line
    assert vcwrap.json("list", "--json", "--vs", fetch.dest)["msvc"][0]["toolset"] == "14.44.35207"


def test_other_targets_and_options(fetch):
    assert "--target arm64" in fetch("--toolset=14.44", "--target=ARM64", "--atl").stdout
    wanted = "bin/Hostx64/x64/cl.exe bin/Hostx64/arm64/1033/clui.dll lib/arm64/libcmtd.lib atlmfc/lib/arm64/atls.lib"
    assert set(wanted.split()) <= names(fetch.dest / NEW)
    assert (fetch.dest / "Windows Kits/10/Lib/10.0.26100.0/ucrt/arm64").is_dir()
    assert 'no package "ASAN.arm64"' in fetch.refusal("--toolset=14.44", "--target=arm64", "--asan")
    fetch("--toolset=14.44", "--target=x64", "--asan")
    assert names(fetch.dest / NEW / "include") == {"vector", "a b+c.h", "shared.h", "sanitizer/asan_interface.h"}
    assert entries(fetch.dest / NEW) == ["atlmfc", "bin", "include", "lib"]


@pytest.mark.parametrize(
    ("options", "build"),
    [
        ("", "14.51.36014"),
        ("--toolset v142", "14.29.30159"),
        ("--toolset 1939", "14.39.33523"),
        ("--toolset 14.44.35207", "14.44.35214"),
        ("--toolset 2026", "14.51.36014"),
        ("--toolset auto --cuda 11.4", "14.29.30159"),
        ("--toolset auto --cuda 12.0", "14.39.33523"),
        ("--toolset auto --cuda 12.9", "14.44.35214"),
        ("--toolset auto --cuda 13.3", "14.51.36014"),
        ("--toolset 2022 --cuda 12.0", "14.39.33523"),
        ("--toolset auto --cuda 12.0 --cuda-for linux", "14.51.36014"),
        ("--channel 18/insiders --sdk none", "14.51.36300"),
        ("--toolset v145", "14.51.36014"),
        ("--toolset 14", "14.51.36014"),
        ("--toolset 14.52", "14.52.36100"),
        ("--toolset 1952", "14.52.36100"),
        ("--toolset preview", "14.52.36100"),
        ("--toolset auto --llvm 19", "14.44.35214"),
        ("--toolset auto --llvm 21", "14.51.36014"),
        ("--toolset auto --llvm 22", "14.51.36014"),
    ],
)
def test_the_choice_of_a_toolset(fetch, options, build):
    assert fetch.plan(*options.split())["parts"]["toolset"]["version"] == build
    assert not fetch.mirror.downloads(*PAYLOADS)
    assert not fetch.dest.exists()


@pytest.mark.parametrize(
    ("options", "part", "version"),
    [
        ("--toolset 14.29 --cuda 11", "cuda", "11.4.4"),
        ("--toolset 14.29 --target arm64", "sdk", "10.0.9600.7"),
        ("--toolset 14.44 --target arm64", "sdk", "10.0.26100.7"),
        ("--cuda auto --cudnn 8", "cuda", "12.9.1"),
        ("--cuda auto --cudnn 9", "cuda", "13.3.0"),
    ],
)
def test_the_choice_of_another_part(fetch, options, part, version):
    plan = fetch.plan(*options.split())
    assert (plan["parts"][part]["version"], plan["obstacle"]) == (version, None)


def test_cudnn_is_the_newest_that_is_built_for_the_toolkit(fetch):
    assert fetch.plan("--cuda=11.4", "--cudnn=auto")["parts"]["cuda"]["cudnn"] == "8.9.7"


def test_a_toolset_from_the_future_is_chosen_only_if_nothing_else_has_to_fit(fetch):
    future = vendors.toolset(fetch.mirror, "14.58", "14.58.1", vendors.tiny_toolset("14.58.1"))
    vendors.channel(fetch.mirror, "18/stable", future)
    for options, build in {"": "14.58.1", "--cuda=13.3": "14.44.35214", "--llvm=22": "14.44.35214"}.items():
        assert fetch.plan("--toolset=auto", *options.split())["parts"]["toolset"]["version"] == build
    assert not fetch.plan("--toolset=14.58", "--cuda=13.3", "--llvm=22")["obstacle"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--toolset 14.44 --cuda 12.0", "refuse each other"),
        ("--toolset 14.51 --cuda 12", "refuse each other"),
        ("--toolset 14.51 --llvm 19", "needs LLVM 20 or later"),
        ("--toolset 14.29 --target arm64 --sdk 26100", "cannot compile the headers"),
        ("--cuda 11.4 --llvm 19", "cannot compile with CUDA 11.4"),
    ],
)
def test_a_set_that_does_not_fit_is_refused_before_any_archive(fetch, options, message):
    assert message in fetch.refusal(*options.split())
    assert not fetch.mirror.downloads(*PAYLOADS)
    assert message in fetch(*options.split(), "--allow-unsupported").stderr


def test_what_is_not_on_offer(fetch):
    assert "14.52 (a preview), 14.51, 14.44.17.14, 14.39.17.9, 14.29.16.11" in fetch.refusal("--toolset", "14.28")
    assert "--sdk takes: 10.0.26100, 10.0.9600" in fetch.refusal("--sdk", "22621")
    assert "is 14.44.35207, not 14.44.35000" in fetch.refusal("--toolset", "14.44.35000")
    assert "CUDA 12.7 was not found" in fetch.refusal("--cuda", "12.7")
    assert "choose 11.4 or later" in fetch.refusal("--cuda", "10.2")
    assert "no component cublass" in fetch.refusal(*CUDA, "--cuda-libs", "cublass")
    assert "no build for CUDA 11" in fetch.refusal("--cuda", "11.4", "--cudnn", "9.14")
    assert "choose 19 or later" in fetch.refusal("--llvm", "18")
    assert "404" in fetch.refusal("--llvm", "19.1.99")
    assert "refuse each other" in fetch("--toolset", "14.44", "--cuda", "12.0", "--dry-run").stderr


@pytest.mark.parametrize(
    "options",
    [
        "--cudnn 9",
        "--target mips",
        "--cuda ../1",
        "--llvm 19 --asan",
        "--mirror x",
        "--timeout 0",
        "--locked a --sdk 1",
    ],
)
def test_bad_usage(fetch, options):
    fetch.refusal(*options.split(), status=2)
    assert not fetch.mirror.requests


def test_list(fetch):
    lines = fetch("--list").stdout.splitlines()
    assert [line.split()[1] for line in lines if "preview" in line] == ["14.52"]
    offers = [line.split()[:2] for line in lines]
    assert [name for part, name in offers if part == "--toolset"] == [
        "14.52",
        "14.51",
        "14.44.17.14",
        "14.39.17.9",
        "14.29.16.11",
    ]
    assert [name for part, name in offers if part == "--cuda"][::5] == ["13.3.0", "11.4.2"]
    assert "libcublas" in [offer["name"] for offer in fetch.plan("--list", "--cuda=12")["offers"]]


@pytest.mark.quick
def test_cuda_for_linux(fetch):
    assert "--backend native" in fetch("--cuda=12.9", "--cuda-libs=cusolver", "--cudnn=9.14.0.64").stdout
    files = tree(fetch.dest / "cuda")
    headers = "cuda_cccl cuda_nvrtc cudnn libcublas libcusolver libcusparse libnvjitlink"
    assert sorted(path.stem for path in (fetch.dest / "cuda/include").iterdir()) == headers.split()
    assert (files["bin/nvcc"], files["include/cudnn.h"], files["lib64"]) == (b"12.9.1", b"for 12", "lib")
    assert (files["lib/libcudart.so"], files["licenses/cudnn/LICENSE"]) == ("libcudart.so.12", b"cudnn")
    assert os.access(fetch.dest / "cuda/bin/nvcc", os.X_OK)


def test_the_components_that_cuda_13_has_split_off_or_nested(fetch):
    components = {
        name: {"linux-x86_64": vendors.nvidia_archive(fetch.mirror, "cuda", name, "linux", {})}
        for name in ("cccl", "cuda_compat", "cuda_cudart", "cuda_culibos", "cuda_nvcc")
    }
    components["cuda_compat"] = {"linux-x86_64": {"cuda13.3": components["cuda_compat"]["linux-x86_64"]}}
    vendors.nvidia_manifest(fetch.mirror, "cuda", "13.3.1", components)
    payloads = fetch.plan("--cuda=13.3", "--cuda-libs=compat")["parts"]["cuda"]["payloads"]
    assert [payload["name"].partition("-")[0] for payload in payloads] == list(components)


def test_a_later_run_adds_to_dest_and_suits_what_is_there(fetch):
    fetch("--cuda=12.0", "--cuda-for=windows")
    assert (fetch.dest / "cuda/lib/x64/cudart.lib").exists()
    assert "--cuda" in fetch("--toolset=auto").stdout.splitlines()[-1]
    assert entries(fetch.dest / "VC/Tools/MSVC") == ["14.39.33519"]
    fetch("--cuda=13.3")
    assert names(fetch.dest / "cuda/include") == {"cccl.h", "cuda_crt.h", "libnvvm.h"}
    assert list(json.loads((fetch.dest / "fetch.lock").read_text())["parts"]) == ["toolset", "sdk", "cuda"]
    assert "refuse each other" in fetch.refusal("--cuda=11.4")


@pytest.mark.quick
def test_llvm_keeps_what_is_used_and_needs_no_licence(fetch):
    assert "Total: 21 kB" in fetch.vcwrap(*fetch.words("--llvm=19"), env=fetch.env).stdout
    assert names(fetch.dest / "llvm") == {name for name, data in TINY_LLVM.items() if data != "dropped"}


def test_a_lock_gives_the_same_tree_without_manifests_or_acceptance(fetch, tmp_path):
    fetch("--toolset=14.29", *CUDA, "--llvm=19")
    text = (fetch.dest / "fetch.lock").read_text()
    assert "127.0.0.1" not in text
    lock = write_files(tmp_path, {"saved.lock": text.replace("\n", "\r\n").encode("utf-16")}) / "saved.lock"
    assert "--accept-license microsoft,nvidia" in fetch.refusal("--locked", lock, accept="--accept-license=nvidia")
    shutil.rmtree(fetch.cache)
    fetch.mirror.requests.clear()
    fetch("--locked", lock, dest=tmp_path / "second")
    assert len(fetch.mirror.downloads(*PAYLOADS)) == len(fetch.mirror.requests)
    assert tree(tmp_path / "second") == tree(fetch.dest)

    fetch(*CUDA, dest=tmp_path / "third")
    fetch("--locked", tmp_path / "third/fetch.lock")
    assert tree(tmp_path / "third") == tree(fetch.dest)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format": 1', '"format": 2', "newer vcwrap"),
        ('"parts"', "<<<<<<<", "not a whole lock"),
        ('"sha256": "', '"sha256": "../', "no SHA-256"),
        ('"name": "', '"name": "../', "not a plain file name"),
        ('"url": "https', '"url": "file', "no HTTP or HTTPS address"),
    ],
)
def test_a_damaged_lock(fetch, old, new, message):
    fetch(*CUDA)
    lock = fetch.directory / "damaged.lock"
    lock.write_text((fetch.dest / "fetch.lock").read_text().replace(old, new))
    assert message in fetch.refusal("--locked", lock)


def test_no_payload_comes_before_acceptance(fetch):
    assert vendors.LICENSE in fetch.refusal("--toolset=auto", accept="--accept-license=nvidia")
    assert "LICENSE.txt" in fetch.refusal(*CUDA, accept="--accept-license=microsoft")
    assert not fetch.mirror.downloads(*PAYLOADS)


def test_a_second_run_needs_no_network_and_repairs(fetch, tmp_path):
    options = ("--toolset=auto", "--cuda=12.9", "--llvm=19")
    assert "not in the cache" in fetch.refusal(*options, "--offline")
    fetch(*options)
    whole = tree(fetch.dest)
    fetch.mirror.requests.clear()
    assert "Unpacking" not in fetch(*options, "--offline").stdout
    (fetch.dest / NEW / "include/vector").unlink()
    (fetch.dest / "cuda/bin/nvcc.exe").write_text("12.9.X")
    fetch(*options, "--offline")
    assert not fetch.mirror.requests
    shutil.rmtree(fetch.dest / "edited")
    fetch(*options, f"--mirror=https://d={fetch.mirror.closed_url}/", dest=tmp_path / "second")
    assert tree(tmp_path / "second") == tree(fetch.dest) == whole


def test_a_damaged_cache_is_replaced(fetch, tmp_path):
    fetch(*CUDA)
    for file in fetch.cache.iterdir():
        file.write_text("damaged")
    fetch(*CUDA, dest=tmp_path / "second")
    assert tree(tmp_path / "second") == tree(fetch.dest)


def test_downloads_run_in_parallel(fetch):
    barrier = threading.Barrier(3, timeout=20)
    fetch.mirror.faults[".xz"] = [barrier] * 3
    fetch(*CUDA)
    assert not barrier.broken


@pytest.mark.parametrize("faults", [["cut"], ["stall"], [503, 500], ["cut", "whole"], ["page"]], ids=str)
def test_a_passing_fault_is_overcome(fetch, faults):
    name = fetch.payload(*CUDA).rpartition("/")[2]
    fetch.mirror.faults[name] = list(faults)
    fetch(*CUDA, "--timeout=2" if "stall" in faults else "--timeout=60")
    assert (fetch.dest / "cuda/bin/nvcc").read_text() == "12.9.1"
    starts = [start for path, start in fetch.mirror.requests if path.endswith(name)]
    assert (starts[1] > 0) == (faults[0] != 503)


@pytest.mark.parametrize(
    ("end", "fault", "message"),
    [
        (".xz", "page", "it is a web page"),
        (".xz", "cut", "curl: (18)"),
        (".xz", 404, "answered 404"),
        (".xz", 403, "answered 403"),
        (".json", "page", "is not a manifest (it is a web page"),
        ("/channel", "page", "is not a Visual Studio channel"),
        ("18/stable/channel", 403, "answered 403"),
        (".vsman", "page", "is not a package list"),
        ("X64.tar.xz", "page", "is not a whole xz archive"),
    ],
)
def test_a_lasting_fault_gives_one_error(fetch, end, fault, message):
    fetch.mirror.faults[end] = [fault] * 99
    more = ["--llvm=19"] if "X64" in end else [] if end == ".xz" else ["--toolset=auto"]
    assert message in fetch.refusal(*CUDA, *more)


def test_a_wrong_hash_leaves_the_earlier_tree(fetch):
    fetch("--cuda=12.0")
    fetch.mirror.put(fetch.payload(*CUDA), tar_xz_of({"top/bin/nvcc": "other"}))
    assert "has the SHA-256" in fetch.refusal(*CUDA)


def lock_of(fetch, packed: dict[str, bytes], system: str) -> Path:
    """The lock of a CUDA that consists of these archives, which the mirror then serves."""
    payloads = [{"name": file, **vendors.payload(fetch.mirror, file, data)} for file, data in packed.items()]
    lock = {"format": 1, "parts": {"cuda": {"version": "1", "system": system, "payloads": payloads}}}
    return write_files(fetch.directory, {"a.lock": json.dumps(lock)}) / "a.lock"


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("a.zip", {"top/../../../../../escaped": ""}),
        ("a.zip", {"top\\..\\..\\..\\..\\..\\escaped": ""}),
        ("a.vsix", {"Contents/%2e%2e/%2e%2e/%2e%2e/%2e%2e/%2e%2e/escaped": ""}),
        ("a.zip", {"HERE/escaped": ""}),
        ("a.tar.xz", {"../../../../../escaped": ""}),
        ("a.tar.xz", {"HERE/escaped": ""}),
        ("a.tar.xz", {"top/link": Link("HERE"), "top/link/escaped": ""}),
        ("a.tar.xz", {"top/link": Link("../../../..")}),
        ("a.msi", {"../../../../../../escaped": ""}),
    ],
)
def test_a_name_that_would_leave_dest(fetch, name, files):
    def here(item):
        text = getattr(item, "target", item).replace("HERE", str(fetch.directory))
        return Link(text) if isinstance(item, Link) else text

    members = {here(member): here(data) for member, data in files.items()}
    pack = tar_xz_of if name.endswith(".xz") else zip_of
    packed = msi_of(name, members) if name.endswith(".msi") else {name: pack(members)}
    assert "nothing was installed" in fetch.refusal("--locked", lock_of(fetch, packed, "linux"))
    assert not list(fetch.directory.rglob("escaped"))


@pytest.mark.parametrize(
    ("system", "extra", "outcome"),
    [
        ("windows", {"top/include/b.h": Link("a.h")}, "top/include/b.h in a.zip is a symbolic link"),
        ("linux", {"top/include/b.h": Link("a.h")}, "top/include/b.h in a.zip is a symbolic link"),
        ("windows", {"top/Include/A.h": "other"}, "top/Include/A.h in a.zip has the name of another file"),
        ("windows", {"top/Include/A.h": "first", "top/INCLUDE/b.h": "b"}, {"a.h": "first", "b.h": "b"}),
        ("linux", {"top/include/A.h": "other"}, {"a.h": "first", "A.h": "other"}),
    ],
)
def test_a_zip_loses_no_file_to_a_link_or_to_letter_case(fetch, system, extra, outcome):
    files = {"top/bin/nvcc": "", "top/bin/nvcc.exe": "", "top/include/a.h": "first", **extra}
    lock = lock_of(fetch, {"a.zip": zip_of(files)}, system)
    if isinstance(outcome, str):
        assert outcome in fetch.refusal("--locked", lock)
        assert not (fetch.dest / "cuda").exists()
    else:
        fetch("--locked", lock)
        assert {file.name: file.read_text() for file in (fetch.dest / "cuda/include").iterdir()} == outcome


@pytest.mark.parametrize("form", [tarfile.GNU_FORMAT, tarfile.PAX_FORMAT])
def test_a_tar_needs_no_program_and_keeps_names_links_and_modes(fetch, vcwrap_exe, wine, form):
    header, long, packed = "top/include/Zoë 注", "é" * 100, io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:xz", format=form) as archive:
        for name, kind, target in [
            (header, tarfile.REGTYPE, ""),
            (f"top/include/{long}", tarfile.REGTYPE, ""),
            ("./top/bin/nvcc.exe", tarfile.REGTYPE, ""),
            ("top/include/hard", tarfile.LNKTYPE, header),
            ("top/include/soft", tarfile.SYMTYPE, Path(header).name),
        ]:
            member = tarfile.TarInfo(name)
            member.type, member.linkname, member.mode, member.size = kind, target, 0o755, 0 if target else 4
            archive.addfile(member, io.BytesIO(b"text"))
    lock = lock_of(fetch, {"a.tar.xz": packed.getvalue()}, "windows")
    (fetch.directory / "bin").mkdir()
    (fetch.directory / "bin/curl").symlink_to(shutil.which("curl"))
    fetch.env["PATH"] = fetch.directory / "bin"
    fetch("--locked", lock)
    expected = {Path(header).name: b"text", long: b"text", "hard": b"text", "soft": Path(header).name}
    assert tree(fetch.dest / "cuda/include") == expected
    assert (fetch.dest / "cuda/bin/nvcc.exe").stat().st_mode & 0o100

    dest = wine.directory()
    vcwrap_exe("fetch", dest, "--locked", lock, ACCEPT, "--offline", "--cache", fetch.cache, env=fetch.mirror.guard)
    assert tree(dest / "cuda/include") == {**expected, "soft": b"text"}


def test_a_tar_that_is_cut_short(fetch):
    packed = tar_xz_of({"top/bin/nvcc": "", "top/include/a.h": random.Random(1).randbytes(100_000)})
    lock = lock_of(fetch, {"a.tar.xz": packed[:50_000]}, "linux")
    assert "a.tar.xz is damaged" in fetch.refusal("--locked", lock)


def test_folders_of_the_user_are_kept(fetch):
    write_files(fetch.dest, {"cuda/mine": "", "notes": ""})
    assert "did not make it" in fetch.refusal(*CUDA)
    fetch("--llvm=19")
    assert {"cuda/mine", "notes"} <= names(fetch.dest)


@pytest.mark.parametrize("missing", ["curl", "msiextract"])
def test_a_missing_program_is_named_before_any_payload(fetch, tmp_path, missing):
    (tmp_path / "bin").mkdir()
    for name in {"curl", "msiextract"} - {missing}:
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))
    fetch.env["PATH"] = tmp_path / "bin"
    assert f"needs the program {missing}," in fetch.refusal("--toolset=14.44", "--llvm=19")
    assert missing == "curl" or missing in fetch.plan("--toolset=14.44", "--llvm=19")["obstacle"]
    assert not fetch.mirror.downloads(*PAYLOADS)


@pytest.mark.parametrize(
    ("full", "options"),
    [("cache", CUDA), ("dest", CUDA), ("dest", (*CUDA, "--cuda-for=windows")), ("dest", ("--sdk=auto",))],
)
def test_a_full_disk(fetch, tmp_path, full, options):
    large = vendors.tiny_cuda("x" * 200_000, "cuda_cccl")
    vendors.cuda(fetch.mirror, "12.9.1", large)
    kit = {**vendors.tiny_sdk("10.0.1.0"), "Windows SDK Desktop Libs x64": {"Lib/large": "x" * 200_000}}
    vendors.channel(fetch.mirror, "17/release", [vendors.sdk(fetch.mirror, "Win11SDK_10.0.1", kit)])
    small = write_files(tmp_path / full, {})
    script = '"$@" >/dev/null; echo $? "$(find "$0" -name "my tools")"'
    box = ["bwrap", "--dev-bind", "/", "/", "--size", "150000", "--tmpfs", small, "sh", "-c", script, small]
    words = fetch.words(ACCEPT, *options, dest=tmp_path / "dest/my tools")
    result = run(*box, fetch.vcwrap.path, *words, env=fetch.env)
    assert result.stdout == "1 \n"
    (line,) = result.stderr.splitlines()
    assert re.search("free some space" if full == "cache" else "No space left|the disk has room", line)


def test_a_kill_leaves_no_tree_and_the_next_run_resumes(fetch, tmp_path):
    command = [fetch.vcwrap.path, *fetch.words(ACCEPT, *CUDA)]
    fetch.mirror.faults[".xz"] = ["stall"]
    with subprocess.Popen(command, env=os.environ | {name: str(value) for name, value in fetch.env.items()}) as process:
        assert fetch.mirror.stalled.wait(60)
        process.kill()
    assert not fetch.dest.exists()

    assert run("strace", "--inject=/^symlink:signal=KILL", *command, env=fetch.env, check=False).returncode == -9
    assert entries(fetch.dest) == [".fetch"]
    fetch(*CUDA)
    fetch(*CUDA, dest=tmp_path / "second")
    assert tree(fetch.dest) == tree(tmp_path / "second")


def test_runs_take_turns(fetch):
    with ThreadPoolExecutor() as pool:
        outputs = list(pool.map(lambda options: fetch(*options).stdout, [CUDA, CUDA, ("--sdk=auto",), CUDA]))
    assert "".join(outputs).count("Unpacking") == 2
    assert len(fetch.mirror.downloads(".xz")) == 3
    assert list(json.loads((fetch.dest / "fetch.lock").read_text())["parts"]) == ["sdk", "cuda"]


def test_a_proxy_is_used(fetch):
    """The address is that of a closed port, which only the proxy answers for."""
    (fetch.mirror.root / fetch.mirror.closed_url.removeprefix("http://")).symlink_to(".")
    fetch.env |= {"http_proxy": fetch.mirror.url, "no_proxy": None, "NO_PROXY": None}
    fetch.mirror.url = fetch.mirror.closed_url
    fetch(*CUDA)
    assert len(fetch.mirror.downloads(".xz")) == 3


def test_certificates_are_checked_and_https_never_leads_to_http(fetch, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    names = "subjectAltName=IP:127.0.0.1"
    run("openssl", *request.split(), "-addext", names, "-keyout", key, "-out", certificate)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    plain = fetch.mirror
    with serve(plain.root, context) as fetch.mirror:
        fetch.env["HOME"] = write_files(tmp_path / "home", {".curlrc": "insecure\n"})
        assert "CURL_CA_BUNDLE" in fetch.refusal(*CUDA)
        fetch.env["CURL_CA_BUNDLE"] = os.path.relpath(certificate)
        fetch.mirror.faults[".xz"] = [f"redirect {plain.url}/other"] * 99
        assert "never followed" in fetch.refusal(*CUDA)
        assert not plain.requests
        fetch.mirror.faults.clear()
        fetch(*CUDA)


@pytest.mark.wide
def test_memory_stays_small(fetch):
    """The package lists have the size of the largest real ones, and the payload is larger than the limit."""
    payloads = [{"fileName": "a.vsix", "sha256": "0" * 64, "size": 1, "url": f"{vendors.MICROSOFT}/a"}] * 5
    filler = [{"id": f"Microsoft.Filler.{number}", "version": "1", "payloads": payloads} for number in range(20000)]
    for name in ("18/stable", "16/release"):
        vendors.channel(fetch.mirror, name, filler)
    vendors.llvm(fetch.mirror, "19.1.7", {**TINY_LLVM, "bin/lld": bytes(210_000_000)})
    words = fetch.words(ACCEPT, "--toolset=auto", "--llvm=19")
    result = run("time", "-f", "%M", fetch.vcwrap.path, *words, env=fetch.env)
    assert int(result.stderr.split()[-1]) < 100_000
