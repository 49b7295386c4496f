"""`init`, the settings, the lock and `verify`, and what a wrapper says when one of them is wrong."""

import json
import os
import re
import shutil
import threading

import pytest

from rigs import Vcwrap, run, tool, write_files
from rigs.llvm import copy_llvm, upgrade
from rigs.toolkits import small_toolkit
from rigs.visual_studio import xwin


@pytest.fixture
def wrap(vcwrap, tmp_path):
    vcwrap("init", tmp_path / "wrap", "--backend", "mingw")
    write_files(tmp_path, {"a.c": "int a = EXTRA;\n"})
    return tmp_path / "wrap"


def cl(wrap):
    return Vcwrap(wrap / "bin/cl")


def append(file, text):
    file.write_text(file.read_text() + text)


def contents(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


@pytest.mark.quick
def test_help_version_and_bad_usage(vcwrap, tmp_path):
    assert re.fullmatch(r"vcwrap \d+\.\d+\.\d+\n", vcwrap("--version").stdout)
    for command in re.findall(r"^  (\S+)  ", vcwrap("--help").stdout, re.MULTILINE):
        assert vcwrap(command, "--help").stdout.startswith(f"Usage: vcwrap {command}")
    assert "the nearest is init" in vcwrap.refusal("inti", status=2)
    assert "no command" in vcwrap.refusal(status=2)
    assert "usage: vcwrap init DIR" in vcwrap.refusal("init", status=2)
    assert "the nearest is --backend" in vcwrap.refusal("init", tmp_path / "w", "--bakend", "mingw", status=2)
    assert "msvc, clang-cl, mingw" in vcwrap.refusal("init", tmp_path / "w", "--backend", "icc", status=2)
    assert "lower-case" in vcwrap.refusal("init", tmp_path / "w", "--name", 'a"b', status=2)
    assert "Bazel itself" in vcwrap.refusal("init", tmp_path / "w", "--name", "platforms", status=2)
    assert "beyond ASCII" in vcwrap.refusal("init", tmp_path / "é", "--bazel", "0.19.1")
    assert "not a wrapper directory" in vcwrap.refusal("explain", tmp_path, "--", "cl")
    assert not list(tmp_path.iterdir())


def test_init_says_which_back_end_and_why(vcwrap, tmp_path):
    text = vcwrap("init", tmp_path / "a").stdout
    assert "Back end mingw, the first that this machine has\n    not msvc: " in text
    assert f"import {tmp_path}/a/vcwrap.bazelrc" in text
    assert "Back end clang-cl" in vcwrap("init", tmp_path / "b", "--vs", xwin(tmp_path / "sdk").root).stdout


def test_a_missing_compiler_is_named_and_nothing_is_left(vcwrap, tmp_path):
    assert "no working clang" in vcwrap.refusal("init", tmp_path / "w", "--llvm", tmp_path)
    assert "no MinGW-w64" in vcwrap.refusal("init", tmp_path / "w", "--mingw", tmp_path)
    assert "the msvc back end cannot be used" in vcwrap.refusal("init", tmp_path / "w", "--backend", "msvc")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("version", ["0.19.1", "7.7.1"])
def test_the_bazel_in_use_is_found(vcwrap, tmp_path, version):
    (tmp_path / "bazel").symlink_to((tool(f"bazel-{version}") / "bazel").resolve())
    env = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    assert f"Bazel {version}, as {tmp_path}/bazel" in vcwrap("init", tmp_path / "w", env=env).stdout
    assert (tmp_path / "w/CROSSTOOL").exists() == (version == "0.19.1")

    write_files(tmp_path, {"project/.bazelversion": b"\xef\xbb\xbf8.7.0\r\n", "project/sub/BUILD": ""})
    assert "Bazel 8.7.0" in vcwrap("init", tmp_path / "w", env=env, cwd=tmp_path / "project/sub").stdout
    assert not (tmp_path / "w/CROSSTOOL").exists()


def test_init_again_changes_nothing_and_keeps_edits(vcwrap, wrap):
    before = contents(wrap)
    assert "has changed" not in vcwrap("init", wrap).stdout
    assert contents(wrap) == before

    append(wrap / "vcwrap.ini", "# Mine.\n[compile]\nadd = /DEXTRA=1\n")
    assert "bazel clean --expunge" in vcwrap("init", wrap, "--name", "other").stdout
    assert (wrap / "vcwrap.ini").read_text().endswith("# Mine.\n[compile]\nadd = /DEXTRA=1\n")
    assert "build:other " in (wrap / "vcwrap.bazelrc").read_text()
    cl(wrap)("/c", "a.c", cwd=wrap.parent)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_saved_by_notepad_read_the_same(vcwrap, wrap, encoding):
    append(wrap / "vcwrap.ini", "[compile]\nadd = /DEXTRA=1\n")
    vcwrap("init", wrap)
    lock, identity = (
        (wrap / "vcwrap.lock").read_text(),
        re.search("VCWRAP_ID=(.*)", (wrap / "vcwrap.bazelrc").read_text())[1],
    )
    for name in ("vcwrap.ini", "vcwrap.lock"):
        (wrap / name).write_text((wrap / name).read_text(), encoding=encoding, newline="\r\n")
    cl(wrap)("/c", "a.c", cwd=wrap.parent, env={"VCWRAP_ID": identity})
    vcwrap("verify", wrap)
    vcwrap("init", wrap.parent / "copy", "--locked", wrap / "vcwrap.lock")
    assert (wrap.parent / "copy/vcwrap.lock").read_text() == lock


def test_a_rule_may_have_a_comment_and_pasted_spaces(vcwrap, wrap):
    rules = ["/DA=1  # was /DB=2", '/DC=#1;2 "/DD=a #b" ; /DE', "# /DF", "\xa0/DG\xa0"]
    append(wrap / "vcwrap.ini", "[compile]\n" + "".join(f"add = {rule}\n" for rule in rules))
    argv = vcwrap.json("explain", wrap, "--json", "--", "cl", "/c", "a.c")["commands"][0]["argv"]
    assert [word for word in argv if re.match("-D[A-G](=|$)", word)] == ["-DA=1", "-DC=#1;2", "-DD=a #b", "-DG"]
    append(wrap / "vcwrap.ini", "add = /DA\xa0/DB\n")
    assert "no-break space" in vcwrap.refusal("init", wrap)


def test_a_wrapper_names_each_fault_in_one_line(wrap):
    write_files(wrap.parent, {"loop.rsp": "@loop.rsp"})
    assert "includes itself" in cl(wrap).refusal("@loop.rsp", cwd=wrap.parent)
    assert "cannot read response file none.rsp" in cl(wrap).refusal("@none.rsp")
    assert "/I needs a value" in cl(wrap).refusal("/c", "a.c", "/I", status=2)
    assert "VCWRAP_ID is stale" in cl(wrap).refusal("/c", "a.c", env={"VCWRAP_ID": "0123"})
    shutil.copy(wrap / "bin/cl", wrap.parent / "cl")
    assert "not inside a wrapper directory" in Vcwrap(wrap.parent / "cl").refusal("/c", "a.c")
    (wrap / "vcwrap.lock").unlink()
    assert "did not finish" in cl(wrap).refusal("/c", "a.c")
    append(wrap / "vcwrap.ini", "[cuda]\nthread = 2\n")
    assert re.search(r"vcwrap.ini:\d+: unknown key thread.* is threads in \[cuda\]", cl(wrap).refusal("/c", "a.c"))


def test_a_compiler_that_is_touched_changed_or_gone(vcwrap, tmp_path):
    llvm, wrap = copy_llvm(tmp_path / "llvm"), tmp_path / "wrap"
    vcwrap("init", wrap, "--llvm", llvm)
    write_files(tmp_path, {"a.c": ""})
    os.utime(llvm / "bin/clang", (0, 0))
    cl(wrap)("/c", "a.c", cwd=tmp_path)
    vcwrap("verify", wrap)

    upgrade(llvm)
    assert "has changed and does not match vcwrap.lock" in cl(wrap).refusal("/c", "a.c", cwd=tmp_path)
    assert f"changed: {llvm}/bin/clang" in vcwrap("verify", wrap, check=False).stdout
    message = vcwrap.refusal("init", tmp_path / "other", "--locked", wrap / "vcwrap.lock", "--llvm", llvm)
    assert re.findall(r"\[(\w+)\] (\S+): the lock has", message) == [("tools", "compiler")]

    (llvm / "bin/clang").unlink()
    assert f"is gone, as after an update; run `vcwrap init {wrap}`" in cl(wrap).refusal("/c", "a.c", cwd=tmp_path)


@pytest.mark.quick
def test_verify_names_each_file_that_differs(vcwrap, tmp_path):
    sdk, wrap = xwin(tmp_path / "sdk").root, tmp_path / "wrap"
    vcwrap("init", wrap, "--vs", sdk)
    assert str(tmp_path) not in (wrap / "vcwrap.lock").read_text() + (wrap / "vcwrap.ini").read_text()
    append(sdk / "crt/include/toolset.h", "// Patched.\n")
    (sdk / "crt/include/new.h").touch()
    (sdk / "crt/lib/x86_64/oldnames.lib").unlink()
    append(wrap / "vcwrap.ini", "[link]\nadd = /X\n")
    result = vcwrap("verify", wrap, check=False)
    assert result.returncode == 1
    assert sorted(result.stdout.splitlines()) == [
        "[settings] link.add: the lock has nothing, here it is /X",
        f"added: {sdk}/crt/include/new.h",
        f"changed: {sdk}/crt/include/toolset.h",
        f"missing: {sdk}/crt/lib/x86_64/oldnames.lib",
    ]


@pytest.mark.parametrize("name", ["vcwrap.ini", "vcwrap.lock"])
def test_a_newer_format_is_refused_and_left_as_it_is(vcwrap, wrap, name):
    (wrap / name).write_text((wrap / name).read_text().replace("format = 1", "format = 2\nfuture = 1"))
    before = contents(wrap)
    assert "has format 2" in vcwrap.refusal("init", wrap)
    assert "has format 2" in cl(wrap).refusal("/c", "a.c")
    assert contents(wrap) == before


def test_wrappers_of_another_version_are_seen_and_renewed(vcwrap, tmp_path):
    version = vcwrap("--version").stdout.split()[1].encode()
    older = write_files(tmp_path, {"vcwrap": vcwrap.path.read_bytes().replace(version, b"0" * len(version))}) / "vcwrap"
    older.chmod(0o755)
    run(older, "init", tmp_path / "wrap", "--no-reproducible")
    settings = (tmp_path / "wrap/vcwrap.ini").read_text()
    assert "0" * len(version) in vcwrap("doctor", tmp_path / "wrap", check=False).stdout
    vcwrap("init", tmp_path / "wrap")
    assert (tmp_path / "wrap/bin/cl").read_bytes().startswith(vcwrap.path.read_bytes())
    assert (tmp_path / "wrap/vcwrap.ini").read_text() == settings


def test_a_lock_that_lacks_what_init_learned_is_accepted(vcwrap, wrap):
    text = (wrap / "vcwrap.lock").read_text()
    lines = re.search(r"\[facts\]\n(.*?)\n\n", text, re.DOTALL)[1].splitlines()
    assert len(lines) >= 3
    older = [text.replace(f"\n{line}\n", "\n") for line in (*lines, re.search("(?m)^undname = .*", text)[0])]
    for number, lock in enumerate([*older, text.replace(" -ffile-prefix-map", ""), text + "[facts]\nlater = 1\n"]):
        write_files(wrap.parent, {"old.lock": lock})
        vcwrap("init", wrap.parent / str(number), "--locked", wrap.parent / "old.lock")
        assert (wrap.parent / str(number) / "vcwrap.lock").read_text() == text


def test_a_lock_without_cuda_or_a_folder_is_refused_with_them(vcwrap, wrap, tmp_path):
    lock = wrap / "vcwrap.lock"
    assert "[tools] nvcc: the lock has nothing" in vcwrap.refusal(
        "init", tmp_path / "a", "--locked", lock, "--cuda", tool("cuda-12.9")
    )
    lock.write_text(re.sub("(?m)^library.2 = .*", "", lock.read_text()))
    assert "[trees] library.2: the lock has nothing" in vcwrap.refusal("init", tmp_path / "a", "--locked", lock)


@pytest.mark.parametrize("edit", ["[vcwrap]\ntarget = arm64", "[msvc]\ntoolset = 14.29", "[msvc]\nsdk = 10.0.19041"])
def test_a_setting_that_chooses_the_tools_needs_init(wrap, edit):
    append(wrap / "vcwrap.ini", f"{edit}\n")
    message = cl(wrap).refusal("/c", "/DEXTRA=1", "a.c", cwd=wrap.parent, env={"VCWRAP_DECLARED": "1"})
    assert f"now says {edit.splitlines()[1]}, which the lock does not cover" in message


def problems(vcwrap, wrap):
    return json.dumps(vcwrap.json("doctor", wrap, "--json", check=False))


@pytest.mark.parametrize("name", ["cuda/include/cuda_fp16.h", "config.bzl"])
def test_verify_and_doctor_name_an_edit_of_what_init_wrote(vcwrap, tmp_path, name):
    wrap = tmp_path / "wrap"
    vcwrap("init", wrap, "--backend", "native", "--cuda", small_toolkit(tmp_path / "toolkit"))
    with (wrap / name).open("a") as file:
        file.write("\n")
    assert str(wrap / name) in problems(vcwrap, wrap)
    result = vcwrap("verify", wrap, check=False)
    assert (result.returncode, result.stdout.split()[1:]) == (1, [str(wrap / name)])
    vcwrap("init", wrap)
    vcwrap("verify", wrap)


def test_a_change_under_the_old_time_is_found_and_can_be_accepted(vcwrap, tmp_path):
    sdk, wrap = xwin(tmp_path / "sdk").root, tmp_path / "wrap"
    vcwrap("init", wrap, "--vs", sdk)
    header = sdk / "crt/include/toolset.h"
    before = header.stat()
    header.write_text(header.read_text().lower())
    os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert vcwrap("verify", wrap, check=False).stdout == f"changed: {header}\n"
    vcwrap("init", wrap)
    vcwrap("verify", wrap)


def test_a_copied_directory_is_not_current(vcwrap, wrap, tmp_path):
    run("cp", "-a", wrap, tmp_path / "wrap2")
    assert f"its files still name {wrap})" in problems(vcwrap, tmp_path / "wrap2")
    vcwrap("init", tmp_path / "wrap2")
    assert "still name" not in problems(vcwrap, tmp_path / "wrap2")


def test_no_call_fails_during_an_init_that_changes_nothing(vcwrap, tmp_path):
    wrap = tmp_path / "wrap"
    vcwrap("init", wrap, "--backend", "mingw", "--cuda", tool("cuda-12.9"))
    files = [wrap / "vcwrap.local", wrap / "vcwrap.lock", wrap / "bin/cl", wrap / "cuda_mingw/include/vcwrap_mingw.h"]
    before = [file.stat().st_mtime_ns for file in files]
    renewal = threading.Thread(target=vcwrap, args=("init", wrap))
    renewal.start()
    while renewal.is_alive():
        vcwrap("explain", wrap, "--", "cl", "/c", "a.c")
    assert [file.stat().st_mtime_ns for file in files] == before
