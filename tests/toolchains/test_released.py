"""Both promises, against the first release itself: what it stored still opens, and what it offered is still there."""

import json
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from rigs import Bazel, Vcwrap, run, tool, write_files
from rigs.modules import copy_bzlmod_example, on_path
from rigs.released import released
from rigs.toolkits import HEADERS, facts, patch_of, windows_toolkit
from rigs.visual_studio import visual_studio

GUARD = "#define __HOST_CONFIG_H__\n"
RULES = "[cuda]\nthreads = 3\n[compile]\nadd = -DSTORED=7\ndrop = /wd*\n[link]\ndrop = -lnonesuch\n"


@pytest.fixture(scope="module")
def first() -> Vcwrap:
    return Vcwrap(released() / "build/bin/vcwrap")


@dataclass
class Stored:
    directory: Path
    places: dict[str, Path]  # The flags that say where its tools are.
    patched: bool

    @property
    def flags(self) -> list:
        return [word for name, path in self.places.items() for word in (f"--{name}", path)]


@pytest.fixture(scope="module", params=["msvc", "clang-cl", "mingw", "native"])
def stored(request, first, wine, tmp_path_factory) -> Stored:
    """A directory of the first release with settings, and with CUDA and a patch where this host can have them."""
    root, backend = tmp_path_factory.mktemp("stored"), request.param
    places = {"cuda": tool("cuda-12.9")} if backend in ("mingw", "native") else {}
    if not places:
        places["vs"] = visual_studio(root / "drive", 2022, tools="cuda").root
    if backend == "msvc":
        places["cuda"] = windows_toolkit()
    result = Stored(root / "wrap", places, "cuda" in places)
    first("init", result.directory, "--backend", backend, "--bazel", "7.7.1", "--cuda-arch", "8.0", *result.flags)
    with (result.directory / "vcwrap.ini").open("a") as settings:
        settings.write(RULES)
    first("init", result.directory)
    if result.patched:
        include = places["cuda"] / ("include" if backend == "msvc" else HEADERS)
        patch = patch_of(include, "crt/host_config.h", GUARD, f"{GUARD}#define PATCHED 1\n")
        first("overlay", result.directory, "--patch", write_files(root, {"fix.patch": patch}) / "fix.patch")
    return result


def test_its_lock_is_accepted(vcwrap, stored, tmp_path):
    vcwrap("init", tmp_path / "wrap", "--locked", stored.directory / "vcwrap.lock", *stored.flags)
    assert facts(tmp_path / "wrap").get("overlay") == facts(stored.directory).get("overlay")
    assert ("overlay" in facts(stored.directory)) == stored.patched
    assert "-DSTORED=7" in (tmp_path / "wrap/vcwrap.ini").read_text()


def test_its_lock_is_refused_for_other_tools(vcwrap, stored, tmp_path):
    if stored.patched:
        shutil.copytree(stored.directory / "overlay/patches", tmp_path / "overlay/patches")
    text = re.sub(r"(?m)^compiler = \w{8}", "compiler = 00000000", (stored.directory / "vcwrap.lock").read_text())
    lock = write_files(tmp_path, {"vcwrap.lock": text}) / "vcwrap.lock"
    result = vcwrap("init", tmp_path / "wrap", "--locked", lock, *stored.flags, check=False)
    assert result.returncode == 1
    assert re.findall(r"\[(\w+)\] (\S+): the lock has", result.stderr) == [("tools", "compiler")]


def test_the_module_extension_accepts_its_lock(vcwrap, stored, tmp_path):
    workspace = copy_bzlmod_example(tmp_path / "project")
    (workspace / "kept").mkdir()
    shutil.copy(stored.directory / "vcwrap.lock", workspace / "kept")
    attributes = [f'{name} = "{path}"' for name, path in stored.places.items()]
    if stored.patched:
        (patch,) = (stored.directory / "overlay/patches").iterdir()
        shutil.copy(patch, workspace / "kept/fix.patch")
        attributes.append('patches = ["//kept:fix.patch"]')
    backend = facts(stored.directory)["backend"]
    with (write_files(workspace, {"kept/BUILD": ""}) / "MODULE.bazel").open("a") as module:
        module.write(f'vcwrap.toolchain(name = "old", backend = "{backend}", lock = "//kept:vcwrap.lock", ')
        module.write(", ".join(attributes) + ')\nuse_repo(vcwrap, "old")\n')
    with Bazel("7.7.1", workspace, bzlmod=True, env=on_path(vcwrap)) as bazel:
        bazel.build("@old//:vcwrap.lock")
        (made,) = (bazel.output_base / "external").glob("rules_vcwrap*~old")
        assert facts(made)["backend"] == backend
        assert facts(made).get("overlay") == facts(stored.directory).get("overlay")


def keys_of(value, prefix="") -> set[str]:
    if isinstance(value, list):
        return {key for item in value for key in keys_of(item, prefix)}
    if isinstance(value, dict) and not prefix.endswith("env."):  # The names of variables are data.
        return {key for name, item in value.items() for key in {prefix + name, *keys_of(item, f"{prefix}{name}.")}}
    return set()


def test_each_json_key_is_still_there(vcwrap, first, stored, tmp_path):
    write_files(tmp_path, {"a/x": "1", "b/x": "2", "b/y": ""})
    studio = ["--vs", stored.places["vs"]] if "vs" in stored.places else []
    for command in (
        ["list", "--json", *studio],
        ["doctor", stored.directory, "--json"],
        ["diff", "--json", tmp_path / "a", tmp_path / "b"],
        ["explain", stored.directory, "--json", "--", "cc", "-c", "a.c"],
    ):
        env = {"CUDA_PATH": stored.places.get("cuda"), "HOME": tmp_path}
        old, new = (json.loads(program(*command, env=env, check=False).stdout) for program in (first, vcwrap))
        if command[0] == "list" and not studio:  # Only today's program can be kept from this machine's Visual Studio.
            old = {"cuda": old["cuda"]}
        assert keys_of(old)
        assert keys_of(old) <= keys_of(new), command


def offered_by(directory: Path, workspace: Path) -> set[str]:
    """The labels, the public Starlark names, the features, the configs and the programs of a wrapper directory."""
    write_files(workspace, {"WORKSPACE": f'local_repository(name = "vcwrap", path = "{directory}")\n'})
    with Bazel("7.7.1", workspace) as bazel:
        bazel.build("--nobuild", "@vcwrap//:config")
        found = {*bazel("cquery", "kind(rule, @vcwrap//:all)", "--keep_going", check=False).stdout.split()[::2]}
    for name in ("compat", "cuda", "resources"):
        text = (directory / f"{name}.bzl").read_text()
        found |= {f"{name}.bzl {word}" for word in re.findall(r"(?m)^(?:def )?([a-z]\w*)(?:\(| = )", text)}
    found |= set(re.findall(r"(?m)^build:\S+", (directory / "vcwrap.bazelrc").read_text()))
    return found | {str(path.relative_to(directory)) for path in directory.glob("[bV][iC]*/**/*")}


def test_its_directory_verifies_and_is_renewed_whole(vcwrap, stored, tmp_path):
    """It changes the directory, so it comes last."""
    wrap = stored.directory
    vcwrap("verify", wrap)
    assert "-DSTORED=7" in vcwrap("explain", wrap, "--", "cc", "-c", "a.c").stdout.replace("/DSTORED", "-DSTORED")
    kept = {path: path.read_bytes() for path in (wrap / "vcwrap.ini", *wrap.glob("overlay/patches/*"))}
    offered = offered_by(wrap, tmp_path / "before")
    assert {"@vcwrap//:cc_toolchain", "build:vcwrap", "bin/cc", "compat.bzl cc_binary"} <= offered

    vcwrap("init", wrap)
    assert (wrap / "bin/cc").read_bytes().startswith(vcwrap.path.read_bytes())
    assert {path: path.read_bytes() for path in kept} == kept
    assert offered <= offered_by(wrap, tmp_path / "after")
    vcwrap("verify", wrap)
    source = "#include <cuda_runtime.h>\nint a[PATCHED];\n" if stored.patched else ""
    write_files(tmp_path, {"a.cc": source + "int b[STORED];\n"})
    run(wrap / "bin/cc", "-c", "a.cc", "-o", "a.o", cwd=tmp_path)


def test_each_command_and_flag_is_still_there(vcwrap, first):
    commands = re.findall(r"(?m)^  (\S+)  ", first("--help").stdout)
    assert len(commands) == 14
    for command in commands:
        old, new = (set(re.findall(r"--[a-z-]+", program(command, "--help").stdout)) for program in (first, vcwrap))
        assert old <= new, command
