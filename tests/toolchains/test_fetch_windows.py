"""vcwrap.exe's `fetch` under a strict Wine, from a cache that Linux has filled. msiexec and curl are stand-ins."""

import json
import lzma
import shutil
from functools import partial

import pytest

from rigs import vendors, write_files
from rigs.fetching import ACCEPT, CUDA, NEW, install_msiexec, tree
from rigs.packing import tar_xz_of
from rigs.strict_windows import NETWORK_DRIVE, SCANNER, windows_program

OPTIONS = ("--toolset=14.44", *CUDA)


@pytest.fixture
def msiexec(fetch, strict_wine):
    """Linux's program has then fetched OPTIONS into `fetch.dest`."""
    fetch(*OPTIONS)
    return install_msiexec(strict_wine, fetch.dest / "fetch.lock", fetch.cache)


@pytest.fixture
def on_windows(fetch, strict_exe, msiexec):
    def call(dest, *options, env=None, check=True):
        words = ("fetch", dest, *options, ACCEPT, "--offline", "--cache", fetch.cache)
        return strict_exe(*words, env={**fetch.mirror.guard, **msiexec, **(env or {})}, check=check)

    return call


@pytest.mark.parametrize(("length", "env"), [(0, SCANNER), (0, NETWORK_DRIVE), (300, {})], ids=str)
def test_windows_unpacks_the_same_tree(fetch, on_windows, strict_wine, length, env):
    dest = strict_wine.directory(length) / "my tools & 100%"
    on_windows(dest, "--locked", fetch.dest / "fetch.lock", env=env)
    assert tree(dest) == tree(fetch.dest)
    write_files(dest, {f"{NEW}/mine": "", f"{NEW}/include/vector": "edited"})
    on_windows(dest, *OPTIONS, env=env)
    assert tree(dest) == {**tree(fetch.dest), f"{NEW}/mine": b"", f"edited/{NEW}/include/vector": b"edited"}


def test_llvm_is_unpacked_without_tar_and_xz(fetch, strict_exe, strict_wine):
    files = {f"bin/{name}.exe": name * 99999 for name in ("clang", "lld-link", "llvm-lib", "llvm-cov", "flang")}
    archive = lzma.compress(lzma.decompress(tar_xz_of({f"top/{name}": data for name, data in files.items()})), preset=0)
    payload = {**vendors.payload(fetch.mirror, "a.tar.xz", archive), "name": "a.tar.xz"}
    part = {"version": "19.1.7", "system": "windows", "programs": ["llvm-cov"], "payloads": [payload]}
    lock = json.dumps({"format": 1, "parts": {"llvm": part}})
    cache = write_files(strict_wine.directory(), {payload["sha256"].lower(): archive, "a.lock": lock})
    dest = strict_wine.directory(300)
    strict_exe("fetch", dest, "--locked", cache / "a.lock", "--offline", "--cache", cache, env=SCANNER)
    assert tree(dest / "llvm") == {name: data.encode() for name, data in files.items() if "flang" not in name}


def test_a_file_that_is_held_open_delays_the_run_or_undoes_it(fetch, on_windows, strict_wine):
    dest, newer = strict_wine.directory(), ("--toolset=14.39", "--cuda=12.0")
    fetch(*newer, dest=fetch.directory / "newer")
    on_windows(dest, *OPTIONS)
    before = tree(dest)
    with strict_wine.held_open(dest / "cuda/bin/nvcc.exe"):
        assert "so nothing was changed; close the programs" in on_windows(dest, *newer, check=False).stderr
    assert tree(dest) == before
    with strict_wine.held_open(dest / "cuda/bin/nvcc.exe", seconds=2):
        on_windows(dest, *newer)
    assert tree(dest) == tree(fetch.directory / "newer")


def test_another_installer_is_waited_for(fetch, on_windows, strict_wine):
    busy, dest = write_files(strict_wine.directory(), {"1": "", "2": ""}), strict_wine.directory()
    assert "another installer is running" in on_windows(dest, *OPTIONS, env={"MSIEXEC_BUSY": busy}).stderr
    assert tree(dest) == tree(fetch.dest)


def test_the_error_quotes_the_log_of_msiexec(fetch, msiexec, on_windows, strict_wine):
    name = "Windows SDK Desktop Libs x64-x86_en-us.msi"
    write_files(msiexec["MSIEXEC_FILES"] / name, {"a" * 240: ""})
    root = strict_wine.directory()
    result = on_windows(root / "tools", *OPTIONS, check=False)
    assert "(msiexec ended with 1603: Error 1304. Error writing to file: " in result.stderr
    assert "that its path is short" in result.stderr
    assert "Error 1304" in (fetch.cache / "msiexec.log").read_text()
    assert not list(root.iterdir())


def test_curl_is_told_what_an_inspecting_proxy_needs(strict_exe, strict_wine, mirror):
    root = strict_wine.directory()
    shutil.copy(windows_program("inspected_curl"), root / "curl.exe")
    nowhere = f"--mirror=https://={mirror.closed_url}/"
    refusal = partial(strict_exe.refusal, "fetch", root / "tools", *CUDA, nowhere, "--cache")
    assert "or set CURL_CA_BUNDLE" in refusal(root, env={"WINEPATH": root, "CURL_CA_BUNDLE": None})
    assert "answered 404" in refusal(root, env={"WINEPATH": root, "CURL_CA_BUNDLE": "proxy.pem"})
    assert "too long for curl" in refusal(strict_wine.directory(200), env={"WINEPATH": root})
