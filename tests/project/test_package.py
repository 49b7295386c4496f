"""The release archives and `./dev install`, used outside the checkout."""

import base64
import hashlib
import json
import os
import re
import shutil

import pytest

from rigs import ROOT, Vcwrap, run, tool, write_files
from rigs.mirror import serve
from rigs.modules import copy_bzlmod_example, on_path
from rigs.toolkits import windows_libclang, windows_toolkit

WIDE = pytest.mark.wide
HELLO = {"a.c": '#include <stdio.h>\nint main(void) { return puts("hello") < 0; }\n'}


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    directory = tmp_path_factory.mktemp("dist")
    run(ROOT / "tools/package.sh", "--out", directory)
    return directory


def archive(dist, system: str):
    (path,) = dist.glob(f"vcwrap-*-{system}-x86_64.*")
    return path


@pytest.fixture(scope="module")
def unpacked(dist, tmp_path_factory):
    directory = tmp_path_factory.mktemp("unpacked here")
    run("tar", "-xf", archive(dist, "linux"), "--strip-components=1", "-C", directory)
    return directory


def check_main_job(vcwrap, wine, directory) -> None:
    vcwrap("init", write_files(directory, HELLO) / "wrap", "--backend", "mingw", "--cuda", "none", cwd=directory)
    run(directory / "wrap/bin/cl", "/O2", "a.c", cwd=directory)
    assert wine.run(directory / "a.exe").stdout == "hello\n"


def check_libclang(vcwrap, directory) -> None:
    """Only a compiler's front end sees this clash: the name is pasted together."""
    source = "#define NAME(a, b) a##b\nstruct NAME(flo, at4) { int x; };\n#include <cuda_runtime.h>\n"
    write_files(directory, {"clash.cc": source})
    options = ["--cuda", tool("cuda-12.9"), "--conflicts", "clash.cc", "--json"]
    findings = vcwrap.json("doctor", *options, cwd=directory, check=False)["findings"]
    assert any(finding["id"] == "conflict" and "float4" in finding["message"] for finding in findings), findings


def check_notices(root, *more: str) -> None:
    folder = root / "share/doc/vcwrap/licenses"
    notices = "".join(file.read_text() for file in folder.glob("*.txt"))
    owners = ("Petri Lehtinen", "Niels Möller", "Unicode, Inc", "Tim Kientzle", "Lasse Collin", "Mark Adler", *more)
    assert [owner for owner in (*owners, "GNU C Library", "Runtime Library Exception") if owner not in notices] == []
    assert all("GENERAL PUBLIC LICENSE" in (folder / name).read_text() for name in ("GPL-3", "LGPL-3", "LGPL-2.1"))
    assert re.search(r"^glibc 2\.\d+-", (folder / "packages.txt").read_text(), re.MULTILINE)
    assert "link vcwrap with your version" in (folder.parent / "THIRD_PARTY.md").read_text()


def test_the_archives_are_reproducible_and_match_their_checksums(dist, tmp_path):
    assert run("sha256sum", "--check", "SHA256SUMS", cwd=dist).stdout.count(": OK") == 2
    run("sh", "-c", 'umask 077 && "$0" --out again', ROOT / "tools/package.sh", cwd=tmp_path, env={"TZ": "Asia/Tokyo"})
    assert (tmp_path / "again/SHA256SUMS").read_text() == (dist / "SHA256SUMS").read_text()


def test_the_linux_archive(unpacked, wine, tmp_path):
    check_notices(unpacked, "winpthreads")
    check_main_job(Vcwrap(unpacked / "bin/vcwrap"), wine, tmp_path)
    check_libclang(Vcwrap(unpacked / "bin/vcwrap"), tmp_path)


def test_an_old_distribution_can_load_the_programs(unpacked):
    assert "INTERP" not in run("readelf", "--program-headers", unpacked / "bin/vcwrap").stdout
    helper = unpacked / "libexec/vcwrap/vcwrap-inspect"
    assert max(map(int, re.findall(r"GLIBC_2\.(\d+)", run("readelf", "--version-info", helper).stdout))) <= 17
    old = tool("glibc-2.17") / "x86_64-conda-linux-gnu/sysroot/lib64"
    loader = [old / "ld-linux-x86-64.so.2", "--inhibit-cache", "--library-path", old]
    assert run(*loader, helper, "parse", "--help").stdout == run(helper, "parse", "--help").stdout != ""


def test_the_windows_archive(dist, wine, tmp_path):
    run("unzip", "-q", archive(dist, "windows"), "-d", tmp_path)
    (root,) = tmp_path.glob("vcwrap-*")
    check_notices(root, "winpthreads")
    assert wine.run(root / "bin/vcwrap.exe", "--version").stdout == f"vcwrap {root.name.split('-')[1]}\n"
    llvm = wine.directory() / "LLVM/bin"
    write_files(llvm, {"libclang.dll": windows_libclang().read_bytes(), "clang.exe": ""})
    options = ["--cuda", windows_toolkit(), "--conflicts", write_files(tmp_path, {"a.cc": ""}) / "a.cc"]
    report = Vcwrap(root / "bin/vcwrap.exe", wine)("doctor", *options, "--json", env={"WINEPATH": llvm}, check=False)
    assert re.search("libclang 18.1.1 finds no clash|the list may be incomplete", report.stdout), report


@pytest.mark.parametrize(("system", "version"), [("linux", "7.7.1"), pytest.param("windows", "8.7.0", marks=WIDE)])
def test_an_archive_is_the_bazel_module(dist, start_bazel, wine, tmp_path, system, version):
    path = archive(dist, system)
    prefix = path.name.removesuffix(".zip").removesuffix(".tar.gz")
    override = f'archive_override(module_name = "rules_vcwrap", urls = ["{path.as_uri()}"], strip_prefix = "{prefix}")'
    bazel = start_bazel(version, copy_bzlmod_example(tmp_path / "project", override), bzlmod=True)
    bazel.test("--norepository_disable_download", "--config=mingw", "//:about")
    assert "About this example" in (bazel.workspace / "bazel-testlogs/about/test.log").read_text()


def test_a_registry_serves_the_module_without_an_override(dist, start_bazel, tmp_path):
    """The entry is made from .bcr as the registry's publishing tool makes it."""
    path = archive(dist, "linux")
    version = path.name.split("-")[1]
    values = {"OWNER": "owner", "REPO": "vcwrap", "TAG": f"v{version}", "VERSION": version}
    source = json.loads((ROOT / ".bcr/source.template.json").read_text())
    source = {key: value.format(**values) for key, value in source.items()}
    source["integrity"] = "sha256-" + base64.b64encode(hashlib.sha256(path.read_bytes()).digest()).decode()
    metadata = {**json.loads((ROOT / ".bcr/metadata.template.json").read_text()), "versions": [version]}
    entry = {
        "bazel_registry.json": "{}",
        "modules/rules_vcwrap/metadata.json": json.dumps(metadata),
        f"modules/rules_vcwrap/{version}/source.json": json.dumps(source),
        f"modules/rules_vcwrap/{version}/MODULE.bazel": (ROOT / "MODULE.bazel").read_text(),
    }
    with serve(tmp_path / "mirror") as mirror:
        write_files(mirror.root / "registry.invalid", entry)
        mirror.put(source["url"], path.read_bytes())
        project = copy_bzlmod_example(tmp_path / "project", "# No override.")
        bazel = start_bazel("7.7.1", project, bzlmod=True, env=mirror.guard)
        options = ["--registry=https://registry.invalid", *mirror.bazel_options(tmp_path)]
        presubmit = re.findall(r'"(@rules_vcwrap.*)"', (ROOT / ".bcr/presubmit.yml").read_text())
        bazel.build(*options, "--config=mingw", "//:about", *presubmit)
        assert mirror.downloads(".tar.gz") == [path.name]
    assert (bazel.bin / "about.exe").read_bytes().startswith(b"MZ")


def test_install(tmp_path):
    run(ROOT / "tools/install.sh", "--prefix", "my tools", cwd=tmp_path)
    check_libclang(Vcwrap(tmp_path / "my tools/bin/vcwrap"), tmp_path)
    check_notices(tmp_path / "my tools")
    manual = run("mandoc", "-Tascii", tmp_path / "my tools/share/man/man1/vcwrap.1").stdout
    assert "Make the toolchain of this lock" in " ".join(manual.split())
    assert (tmp_path / "my tools/share/bash-completion/completions/vcwrap").stat().st_size
    assert run(ROOT / "tools/install.sh", check=False).returncode == 2


@WIDE
def test_from_a_git_url(dist, start_bazel, wine, tmp_path):
    """The repository holds this working tree's files, so uncommitted changes are tested too."""
    origin = tmp_path / "origin"
    files = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).stdout.split("\0")
    for file in filter(lambda file: (ROOT / file).is_file(), files):
        (origin / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / file, origin / file)
    for command in ("init -q", "add .", "-c user.name=test -c user.email=test@example.invalid commit -qm all"):
        run("git", *command.split(), cwd=origin)
    run("git", "clone", "-q", origin.as_uri(), tmp_path / "clone")
    run(tmp_path / "clone/dev", "install", "--prefix", tmp_path / "prefix")
    shutil.rmtree(tmp_path / "clone")
    vcwrap = Vcwrap(tmp_path / "prefix/bin/vcwrap")
    check_main_job(vcwrap, wine, tmp_path / "job")
    check_libclang(vcwrap, tmp_path / "job")

    commit = run("git", "rev-parse", "HEAD", cwd=origin).stdout.strip()
    override = f'git_override(module_name = "rules_vcwrap", remote = "{origin.as_uri()}", commit = "{commit}")'
    bazel = start_bazel("8.7.0", copy_bzlmod_example(tmp_path / "project", override))
    assert "none is on PATH" in bazel.build("--config=mingw", "//:about", check=False, env={"PATH": os.defpath}).stderr
    bazel.test("--config=mingw", "//:about", env=on_path(vcwrap))
