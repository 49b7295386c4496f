"""`init` replaces and removes only what it made."""

import pytest

from rigs import Vcwrap, run, write_files
from rigs.toolkits import small_toolkit
from rigs.visual_studio import visual_studio

NATIVE = ("--backend", "native", "--bazel", "7.7.1")


@pytest.fixture
def wrap(vcwrap, tmp_path):
    vcwrap("init", tmp_path / "wrap", *NATIVE, "--cuda", small_toolkit(tmp_path / "toolkit"))
    return tmp_path / "wrap"


def contents(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


@pytest.mark.parametrize("copies", [["vcwrap.ini"], ["vcwrap.ini", "vcwrap.bazelrc", "vcwrap.lock", "vcwrap.files"]])
def test_a_project_is_left_alone(vcwrap, tmp_path, copies):
    before = contents(write_files(tmp_path, {"BUILD": "mine", "MODULE.bazel": "mine"} | dict.fromkeys(copies, "")))
    assert "did not make it" in vcwrap.refusal("init", tmp_path)
    assert contents(tmp_path) == before


def test_the_files_that_users_keep_stay_theirs(vcwrap, tmp_path):
    shared = write_files(tmp_path, {"team.ini": "[compile]\nadd = -DTOKEN=1\n", "w/.gitignore": "mine\n"}) / "team.ini"
    shared.chmod(0o600)
    (tmp_path / "w/vcwrap.ini").symlink_to(shared)
    vcwrap("init", tmp_path / "w", *NATIVE, "--cuda", "none")
    assert (tmp_path / "w/.gitignore").read_text() == "mine\n"
    assert (tmp_path / "w/vcwrap.ini").is_symlink()
    assert "backend = native" in shared.read_text()
    assert [path.stat().st_mode & 0o777 for path in (shared, tmp_path / "w/vcwrap.lock")] == [0o600, 0o600]


@pytest.mark.parametrize("name", ["CROSSTOOL", "CROSSTOOL/inside", "vcwrap.cmake", "tools"])
def test_a_file_in_the_way_is_named_and_nothing_changes(vcwrap, wrap, name):
    before = contents(write_files(wrap, {name: "mine"}))
    message = vcwrap.refusal("init", wrap, "--backend", "mingw", "--cuda", "none", "--bazel", "0.19.1")
    assert f"holds {name.split('/')[0]}, which `vcwrap init` did not make" in message
    assert contents(wrap) == before


def test_a_header_of_the_users_in_the_view_is_neither_used_nor_lost(vcwrap, wrap):
    write_files(wrap, {"cuda/include/new.h": "mine", "bin/notes": "mine"})
    assert vcwrap("verify", wrap, check=False).stdout == f"added: {wrap}/cuda/include/new.h\n"
    assert "holds cuda/include/new.h" in vcwrap.refusal("init", wrap)
    vcwrap("init", wrap, "--cuda", "none")
    assert list(contents(wrap / "cuda")) == [wrap / "cuda/include/new.h"]
    assert (wrap / "bin/notes").exists()


def test_nothing_is_written_or_removed_through_a_link(vcwrap, wrap, tmp_path):
    (wrap / "cuda").rename(tmp_path / "elsewhere")
    (wrap / "cuda").symlink_to(tmp_path / "elsewhere")
    before = contents(tmp_path / "elsewhere")
    assert "holds cuda, which" in vcwrap.refusal("init", wrap)
    vcwrap("init", wrap, "--cuda", "none")
    assert contents(tmp_path / "elsewhere") == before


def test_the_module_watches_the_c_library_but_not_its_whole_folder(vcwrap, tmp_path):
    told = vcwrap("init", tmp_path / "wrap", *NATIVE, "--cuda", "none", "--module").stdout.splitlines()
    (start,) = {line.removeprefix("tool=") for line in told if line.endswith("/crt1.o")}
    assert f"tree={start.removesuffix('/crt1.o')}" not in told
    assert any("/libbfd" in line for line in told)


def test_a_lost_ledger_is_written_again(vcwrap, wrap):
    (wrap / "vcwrap.files").unlink()
    assert "missing: " in vcwrap("verify", wrap, check=False).stdout
    vcwrap("init", wrap)
    vcwrap("verify", wrap)


def test_what_a_killed_init_was_staging_is_removed(vcwrap, wrap):
    mine = ["notes.7.tmp", "notes.old.tmp"]
    write_files(wrap, dict.fromkeys(["vcwrap.ini.12.tmp", "bin/cc.12.tmp", "cuda/bin/nvcc.7.tmp", *mine], ""))
    vcwrap("init", wrap)
    assert sorted(path.name for path in wrap.rglob("*.tmp")) == mine


def test_a_wrapper_renews_its_own_directory(vcwrap, wrap):
    before = (wrap / "bin/cc").read_bytes()
    run(wrap / "bin/vcwrap", "init", wrap, "--no-reproducible")
    after = (wrap / "bin/cc").read_bytes()
    assert (after != before, len(after)) == (True, len(before))
    vcwrap("verify", wrap)


def test_a_running_program_renews_its_own_directory_on_windows(strict_exe, strict_wine):
    root = strict_wine.directory()
    studio = visual_studio(root / "drive", 2022)
    strict_exe("init", root / "wrap", "--vs", studio.root, "--bazel", "7.7.1")
    own = Vcwrap(root / "wrap/bin/vcwrap.exe", strict_wine)
    own("init", root / "wrap", "--no-reproducible")
    own("verify", root / "wrap")
    assert "/Brepro" not in own("explain", root / "wrap", "--", "cl", "/c", "a.c").stdout


def test_a_name_that_cmd_mangles_is_named(vcwrap_exe, wine):
    root = wine.directory()
    result = vcwrap_exe("init", root / "a%OS%b", "--vs", visual_studio(root / "drive", 2022).root, "--bazel", "7.7.1")
    assert "vcwrap-env.cmd cannot work here" in result.stdout
    result = wine.run("cmd", "/c", "vcwrap-env.cmd", cwd=root / "a%OS%b", check=False)
    assert (result.returncode, "percent sign" in result.output) == (1, True)
