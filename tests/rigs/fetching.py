"""`vcwrap fetch` against a mirror on loopback, with tiny payloads. No request can reach another host."""

import json
import shutil
from pathlib import Path
from typing import Any

from rigs import vendors
from rigs.mirror import Mirror
from rigs.packing import Files
from rigs.process import Argument, Result, run
from rigs.program import Vcwrap
from rigs.strict_windows import StrictWine, windows_program
from rigs.vendors import Json

ACCEPT = "--accept-license=microsoft,nvidia"
PAYLOADS = (".vsix", ".msi", ".cab", ".zip", ".xz")
NEW = "VC/Tools/MSVC/14.44.35207"
CUDA = ("--cuda", "12.9.1")
TINY_LLVM: Files = {
    **vendors.LLVM_LINKS,
    **dict.fromkeys(("bin/clang-19", "bin/lld", "bin/llvm-ar", "lib/clang/19/include/stddef.h"), "kept"),
    **dict.fromkeys(("bin/llvm-cov", "bin/llvm-profdata"), "kept"),
    **dict.fromkeys(("bin/clang-tidy", "bin/flang", "lib/libLLVMCore.a", "include/llvm/Pass.h"), "dropped"),
}


def fill_microsoft(mirror: Mirror) -> None:
    def toolset(prefix: str, build: str, folder: str) -> list[Json]:
        return vendors.toolset(mirror, prefix, build, vendors.tiny_toolset(folder))

    shared = [each for each in toolset("14.29.16.11", "14.29.30159", "14.29.30133") if "Redist" not in each["id"]]
    redirections = [
        {
            "id": f"Microsoft.VisualCpp.CRT.Redist.{target}",
            "version": "1",
            "dependencies": {"Microsoft.Other": "1", f"Microsoft.VC.14.44.17.14.CRT.Redist.{target}.base": "1"},
        }
        for target in ("X64", "ARM64")
    ]
    packages: list[Json] = [
        *redirections,
        *shared,
        *toolset("14.28.16.9", "14.28.29921", "14.28.29910"),
        *toolset("14.44.17.14", "14.44.35214", "14.44.35207"),
        *toolset("14.39.17.9", "14.39.33523", "14.39.33519"),
        vendors.sdk(mirror, "Win11SDK_10.0.26100", vendors.tiny_sdk("10.0.26100.0")),
        vendors.sdk(mirror, "Win10SDK_10.0.9600", vendors.tiny_sdk("10.0.9600.0")),
        {"id": "Win10SDK_10.0.99999.Desktop", "version": "1"},
    ]
    vendors.channel(mirror, "17/release", packages)
    mark: Json = {"id": "Microsoft.VC.Preview.Tools.HostX64.TargetX64", "version": "14.52.36100"}
    preview = [mark, *toolset("14.52", "14.52.36100", "14.52.36100")]
    vendors.channel(mirror, "18/stable", [*toolset("14.51", "14.51.36014", "14.51.36014"), *preview])
    vendors.channel(mirror, "18/insiders", [*toolset("14.51", "14.51.36300", "14.51.36014"), *preview])


def fill_nvidia(mirror: Mirror) -> None:
    libraries = "libcublas libcusolver libcusparse libnvjitlink cuda_nvrtc"
    releases = dict.fromkeys(("11.4.2", "11.4.4", "12.0.1", "12.9.0", "12.9.1"), f"cuda_cccl {libraries}")
    for version, others in {**releases, "13.3.0": "cccl cuda_crt libnvvm"}.items():
        vendors.cuda(mirror, version, vendors.tiny_cuda(version, others))
    cudnns = {"8.9.7": (11, 12), "9.14.0": (12, 13)}
    for version, majors in cudnns.items():
        builds = {
            f"{system}-x86_64": {
                f"cuda{major}": vendors.nvidia_archive(
                    mirror, "cudnn", "cudnn", system, {"include/cudnn.h": f"for {major}"}
                )
                for major in majors
            }
            for system in ("linux", "windows")
        }
        vendors.nvidia_manifest(mirror, "cudnn", version, {"cudnn": {"cuda_variant": ["12"], **builds}})
    for product, versions in {"cuda": ["11.0.3", *releases, "13.3.0"], "cudnn": list(cudnns)}.items():
        links = "".join(f"<a href='redistrib_{version}.json'>" for version in versions)
        mirror.put(f"{vendors.NVIDIA}/{product}/redist/", links.encode())


class Fetch:
    def __init__(self, vcwrap: Vcwrap, mirror: Mirror, directory: Path) -> None:
        self.vcwrap, self.mirror, self.directory = vcwrap, mirror, directory
        self.dest, self.cache = directory / "my tools é", directory / "cache/vcwrap/downloads"
        self.env = {**mirror.guard, "XDG_CACHE_HOME": directory / "cache"}

    def words(self, *arguments: Argument, dest: Path | None = None) -> list[Argument]:
        return ["fetch", dest or self.dest, f"--mirror=https://={self.mirror.url}/", *arguments]

    def __call__(self, *arguments: Argument, dest: Path | None = None) -> Result:
        return self.vcwrap(*self.words(ACCEPT, *arguments, dest=dest), env=self.env)

    def plan(self, *arguments: Argument) -> Any:
        return self.vcwrap.json(*self.words("--dry-run", "--json", *arguments), env=self.env)

    def refusal(self, *arguments: Argument, status: int = 1, accept: str = ACCEPT) -> str:
        """Also checks that DEST is as it was."""
        before = self.dest.exists() and tree(self.dest)
        message = self.vcwrap.refusal(*self.words(accept, *arguments), env=self.env, status=status)
        assert (self.dest.exists() and tree(self.dest)) == before
        return message

    def payload(self, *arguments: Argument) -> Any:
        """The first one's address."""
        return next(iter(self.plan(*arguments)["parts"].values()))["payloads"][0]["url"]


def tree(root: Path) -> dict[str, bytes | str]:
    paths = (path for path in root.rglob("*") if path.is_symlink() or path.is_file())
    return {str(p.relative_to(root)): str(p.readlink()) if p.is_symlink() else p.read_bytes() for p in paths}


def entries(folder: Path) -> list[str]:
    return sorted(path.name for path in folder.iterdir())


def names(root: Path) -> set[str]:
    return set(tree(root))


def install_msiexec(wine: StrictWine, lock: Path, cache: Path) -> dict[str, Argument]:
    """Puts a stand-in in the prefix that knows the MSIs of this lock, and returns the environment that it needs."""
    installers, files = wine.directory(), wine.directory()
    for payload in json.loads(lock.read_text())["parts"]["sdk"]["payloads"]:
        (installers / payload["name"]).symlink_to(cache / payload["sha256"])
    for installer in installers.glob("*.msi"):
        (files / installer.name).mkdir()
        run("msiextract", installer, cwd=files / installer.name)
    program = wine.drive_c / "windows/system32/msiexec.exe"
    program.unlink()
    shutil.copy(windows_program("msiexec"), program)
    return {"MSIEXEC_FILES": files, "WINEDLLOVERRIDES": wine.env["WINEDLLOVERRIDES"] + ";msiexec.exe=n"}
