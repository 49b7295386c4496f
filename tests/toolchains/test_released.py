"""What each earlier release stored still opens, and what it offered is still there."""

import json
import re
import shutil
from pathlib import Path

import pytest

from rigs import Bazel, write_files
from rigs.modules import copy_bzlmod_example, on_path
from rigs.stored import BACKENDS, environment, flags, interface, places, restore
from rigs.toolkits import facts

EACH_BACKEND = pytest.mark.parametrize("backend", BACKENDS)


@pytest.fixture(params=["0.1", "0.2"])
def root(request, tmp_path) -> Path:
    return restore(request.param, tmp_path / "stored")


@EACH_BACKEND
def test_its_lock_is_accepted_on_the_same_tools_only(vcwrap, root, backend, tmp_path):
    lock, env = root / backend / "vcwrap.lock", environment(root)
    vcwrap("init", tmp_path / "wrap", "--locked", lock, *flags(root, backend), env=env)
    assert facts(tmp_path / "wrap").get("overlay") == facts(root / backend).get("overlay")
    assert ("overlay" in facts(root / backend)) == (backend in ("mingw", "native"))
    assert "-DSTORED=7" in (tmp_path / "wrap/vcwrap.ini").read_text()

    lock.write_text(re.sub(r"(?m)^compiler = \w{8}", "compiler = 00000000", lock.read_text()))
    result = vcwrap("init", tmp_path / "wrap", "--locked", lock, env=env, check=False)
    assert result.returncode == 1
    assert re.findall(r"\[(\w+)\] (\S+): the lock has", result.stderr) == [("tools", "compiler")]


def offered_by(directory: Path) -> set[str]:
    """The public Starlark names, the configs and the programs of a wrapper directory."""
    found = set(re.findall(r"(?m)^build:\S+", (directory / "vcwrap.bazelrc").read_text()))
    for name in ("compat", "cuda", "resources"):
        text = (directory / f"{name}.bzl").read_text()
        found |= {f"{name}.bzl {word}" for word in re.findall(r"(?m)^(?:def )?([a-z]\w*)(?:\(| = )", text)}
    programs = (path for folder in ("bin", "VC", "tools") for path in (directory / folder).rglob("*"))
    return found | {str(path.relative_to(directory)) for path in programs}


@EACH_BACKEND
def test_its_directory_verifies_and_is_renewed_whole(vcwrap, root, backend):
    wrap, env = root / backend, environment(root)
    vcwrap("verify", wrap)
    assert "DSTORED=7" in vcwrap("explain", wrap, "--", "cc", "-c", "a.c").stdout
    write_files(wrap, {"bin/mine": ""})
    kept = {
        path: path.read_bytes() for path in (wrap / "vcwrap.ini", wrap / "bin/mine", *wrap.glob("overlay/patches/*"))
    }
    tools = {path: path.read_bytes() for path in (root / "cuda").rglob("*") if path.is_file()}
    offered = offered_by(wrap)
    assert {"build:vcwrap", "bin/cc", "compat.bzl cc_binary"} <= offered

    vcwrap("init", wrap, env=env)
    assert (wrap / "bin/cc").read_bytes().startswith(vcwrap.path.read_bytes())
    assert {path: path.read_bytes() for path in kept | tools} == kept | tools
    assert offered <= offered_by(wrap)
    assert not [*wrap.glob(".vcwrap.[wh]*"), *wrap.glob("cuda/.vcwrap*")]
    vcwrap("verify", wrap)


@pytest.mark.wide
def test_programs_run_through_its_directory(vcwrap, root):
    result = vcwrap("run", root / "msvc", "--", next(root.rglob("Hostx64/x64/undname.exe")), "name")
    assert (result.returncode, result.stderr) == (0, "")


def test_a_refused_lock_leaves_none_of_its_patches(vcwrap, root, tmp_path):
    wrap, env = tmp_path / "wrap", environment(root)
    vcwrap("init", wrap, "--backend", "native", *flags(root, "native"), env=env)
    write_files(root, {"gcc/include/stdio.h": "changed"})
    assert "does not match" in vcwrap.refusal("init", wrap, "--locked", root / "native/vcwrap.lock", env=env)
    assert not list(wrap.rglob("*.patch"))


def test_verify_names_a_changed_header_of_its_directory(vcwrap, root):
    write_files(root, {"gcc/include/stdio.h": "changed"})
    assert vcwrap("verify", root / "native", check=False).stdout == f"changed: {root}/gcc/include/stdio.h\n"


def test_each_command_flag_and_json_key_is_still_there(vcwrap, root):
    stored = set(json.loads((root / "interface.json").read_text()))
    assert {"init --locked", "list msvc.toolset", "diff differences.cause"} <= stored
    assert stored - interface(vcwrap, root) == set()


@pytest.mark.parametrize("root", [pytest.param("0.1", marks=pytest.mark.wide), "0.2"], indirect=True)
def test_the_module_accepts_its_lock_and_each_label_is_still_there(vcwrap, root, tmp_path):
    old, workspace = root / "mingw", copy_bzlmod_example(tmp_path / "project")
    labels = re.findall(r'\bname = "(\w+)"', (old / "BUILD").read_text())
    assert {"cc_toolchain", "cuda_headers"} <= set(labels)
    write_files(workspace, {"kept/BUILD": "", "kept/fix.patch": (root / "fix.patch").read_text()})
    shutil.copy(old / "vcwrap.lock", workspace / "kept")
    attributes = "".join(f', {name} = "{path}"' for name, path in places(root, "mingw").items())
    with (workspace / "MODULE.bazel").open("a") as module:
        module.write('vcwrap.toolchain(name = "old", backend = "mingw", lock = "//kept:vcwrap.lock", ')
        module.write(f'patches = ["//kept:fix.patch"]{attributes})\nuse_repo(vcwrap, "old")\n')
    with Bazel("7.7.1", workspace, bzlmod=True, env=on_path(vcwrap)) as bazel:
        bazel.build("--noanalyze", *(f"@old//:{label}" for label in labels))
        (made,) = (bazel.output_base / "external").glob("rules_vcwrap*~old")
        assert facts(made)["overlay"] == facts(old)["overlay"]
