"""vcwrap bundle: what it gathers starts in a plain Wine that has its imitations of those DLLs turned off."""

import os
import shutil
import zipfile

import pytest

from rigs import run, tool, write_files
from rigs.doctor import Doctor, linux_binary, windows_binary

SOURCES = {
    "words.cc": "#include <string>\n__declspec(dllexport) std::string word() { return std::string(3, 'a'); }\n",
    "main.cc": "#include <iostream>\n#include <string>\nstd::string word();\n"
    'int main() { try { throw word(); } catch (std::string &w) { std::cout << w << "\\n"; } }\n',
}
NO_IMITATIONS = {"WINEDLLOVERRIDES": "msvcp140,vcruntime140,vcruntime140_1=n;winedbg.exe="}


@pytest.fixture(scope="module")
def mingw(vcwrap, tmp_path_factory):
    directory = tmp_path_factory.mktemp("mingw") / "wrap"
    vcwrap("init", directory, "--backend", "mingw", "--cuda", "none", "--bazel", "7.7.1")
    return directory


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def build(wrappers, folder, runtime):
    write_files(folder, SOURCES)
    run(wrappers / "bin/cl", "/nologo", "/EHsc", runtime, "/LD", "words.cc", cwd=folder)
    run(wrappers / "bin/cl", "/nologo", "/EHsc", runtime, "main.cc", "words.lib", cwd=folder)
    return folder / "main.exe"


def test_a_program_of_visual_cpp_starts_only_with_its_bundle(vcwrap, real_wrappers, wine, tmp_path):
    wrappers = real_wrappers("clang-cl")
    program = build(wrappers, tmp_path / "build", "/MD")
    assert wine.run(program, env=NO_IMITATIONS, check=False).returncode != 0
    finding = Doctor(vcwrap, tmp_path)(wrappers, "--program", program).one("toolchain-library", "warning", "MSVCP140")
    assert "words.dll" not in finding.message

    vcwrap("bundle", wrappers, program, "--out", tmp_path / "out")
    assert {"main.exe", "words.dll", "msvcp140.dll", "vcruntime140.dll"} <= set(names(tmp_path / "out"))
    assert wine.run(tmp_path / "out/main.exe", env=NO_IMITATIONS).stdout.strip() == "aaa"
    assert not Doctor(vcwrap, tmp_path)(wrappers, "--program", tmp_path / "out/main.exe").all("toolchain-library")


def test_a_program_of_mingw_starts_only_with_its_bundle(vcwrap, mingw, wine, tmp_path):
    write_files(tmp_path, SOURCES)
    run("x86_64-w64-mingw32-g++-posix", "main.cc", "words.cc", "-o", "main.exe", cwd=tmp_path)
    assert wine.run(tmp_path / "main.exe", check=False).returncode != 0
    vcwrap("bundle", mingw, tmp_path / "main.exe", "--out", tmp_path / "out")
    assert names(tmp_path / "out") == ["libgcc_s_seh-1.dll", "libstdc++-6.dll", "libwinpthread-1.dll", "main.exe"]
    assert wine.run(tmp_path / "out/main.exe").stdout.strip() == "aaa"


def test_takes_delayed_and_indirect_dlls_but_not_windows_or_the_driver(vcwrap, mingw, tmp_path):
    imports = ["WINSPOOL.DRV", "d2d1.dll", "cudart64_13.dll", "nvcuda.dll", "theirs.dll"]
    program = windows_binary(tmp_path / "app/app.exe", imports=imports, delayed=["cudnn64_9.dll"])
    windows_binary(tmp_path / "app/theirs.dll", imports=["absent.dll"])
    windows_binary(tmp_path / "cudnn/cudnn64_9.dll")
    windows_binary(tmp_path / "cudnn/cudnn_adv64_9.dll", imports=["Inner.dll"])
    windows_binary(tmp_path / "cudnn/inner.dll")
    cuda = tool("cuda-windows-13.0") / "nvidia/cu13/bin/x86_64"
    options = ["--from", tmp_path / "cudnn", "--without", "Their*", "--out", tmp_path / "out"]
    result = vcwrap("bundle", mingw, program, *options, env={"WINEPATH": cuda})
    assert names(tmp_path / "out") == ["app.exe", "cudart64_13.dll", "cudnn64_9.dll", "cudnn_adv64_9.dll", "inner.dll"]
    assert "must have nvcuda.dll, theirs.dll" in result.stdout


def test_the_archive_depends_only_on_names_and_contents(vcwrap, mingw, tmp_path):
    for name in ("a=1.exe", "b.exe"):
        windows_binary(tmp_path / "first" / name, imports=["c.dll"])
    windows_binary(tmp_path / "first/c.dll")
    for path in shutil.copytree(tmp_path / "first", tmp_path / "second").iterdir():
        path.chmod(0o400)
        os.utime(path, (0, 0))
    vcwrap("bundle", mingw, "a=1.exe", "b.exe", "--out", "../1.zip", cwd=tmp_path / "first")
    vcwrap("bundle", mingw, "second/b.exe", "second/a=1.exe", "--out", "2.ZIP", cwd=tmp_path)
    assert (tmp_path / "1.zip").read_bytes() == (tmp_path / "2.ZIP").read_bytes()
    with zipfile.ZipFile(tmp_path / "1.zip") as archive:
        assert archive.namelist() == ["a=1.exe", "b.exe", "c.dll"]
        assert archive.read("c.dll") == (tmp_path / "first/c.dll").read_bytes()


def test_a_folder_keeps_its_other_files_and_its_links_targets(vcwrap, mingw, tmp_path):
    program = windows_binary(tmp_path / "app.exe")
    out = write_files(tmp_path / "out", {"README.txt": "mine", "../old.exe": "old"})
    (out / "app.exe").symlink_to(tmp_path / "old.exe")
    vcwrap("bundle", mingw, program, "--out", out)
    assert names(out) == ["README.txt", "app.exe"]
    assert (out / "app.exe").read_bytes() == program.read_bytes()
    assert (tmp_path / "old.exe").read_text() == "old"


def test_a_refusal_names_the_file_and_writes_nothing(vcwrap, mingw, wine, tmp_path):
    windows_binary(tmp_path / "late.exe", delayed=["gone.dll"])
    windows_binary(tmp_path / "debug.exe", imports=["VCRUNTIME140_1D.dll"])
    windows_binary(tmp_path / "vcruntime140_1d.dll")
    windows_binary(tmp_path / "imitated.exe", imports=["msvcp140.dll"])
    shutil.copy(wine.drive_c / "windows/system32/msvcp140.dll", tmp_path)
    windows_binary(tmp_path / "wide.exe", imports=["narrow.dll"])
    windows_binary(tmp_path / "narrow.dll", bits=32)
    for folder in "ab":
        windows_binary(tmp_path / folder / f"{folder}.exe", imports=["same.dll"])
        windows_binary(tmp_path / folder / "same.dll", imports=["user32.dll"] if folder == "a" else [])
    linux_binary(tmp_path / "linux")
    write_files(tmp_path, {"out.zip": "earlier"})
    before = names(tmp_path)
    for programs, fragment in [
        (["late.exe"], "late.exe needs gone.dll"),
        (["debug.exe"], "VCRUNTIME140_1D.dll, Visual C++'s debug runtime"),
        (["imitated.exe"], "needs msvcp140.dll"),
        (["wide.exe"], "built for x86"),
        (["a/a.exe", "b/b.exe"], "a/same.dll and b/same.dll differ"),
        (["linux"], "not a Windows program"),
        (["absent.exe"], "not a file"),
    ]:
        for out in ("out", "out.zip"):
            assert fragment in vcwrap.refusal("bundle", mingw, *programs, "--out", out, cwd=tmp_path)
    assert names(tmp_path) == before
    assert (tmp_path / "out.zip").read_text() == "earlier"
