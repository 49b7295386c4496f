"""Fills a mirror with manifests of the vendors' shapes, with the oddities that the real ones have."""

import hashlib
import json
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

from rigs.llvm import LLVM_VERSION, SYSTEM
from rigs.mirror import Mirror
from rigs.packing import Contents, Files, Link, files_below, msi_of, tar_xz_of, zip_of
from rigs.real_studio import RealStudio
from tools.pinned import tool

Json = dict[str, Any]

MICROSOFT = "https://download.visualstudio.microsoft.com/download/pr"
NVIDIA = "https://developer.download.nvidia.com/compute"
LICENSE = "https://go.microsoft.com/fwlink/?LinkId="
TARGETS = ("x64", "x86", "arm64")
UCRT, STORE = "Universal CRT Headers Libraries and Sources", "Windows SDK for Windows Store Apps"
REDISTRIBUTABLE = "Universal CRT Redistributable"


def payload(mirror: Mirror, name: str, data: bytes) -> Json:
    """The hash is in upper case, the size is wrong, and the address may hold spaces."""
    digest = hashlib.sha256(data).hexdigest()
    url = f"{MICROSOFT}/{digest}/" + name.rpartition("\\")[2].lower()
    mirror.put(url, data)
    return {"fileName": name, "sha256": digest.upper(), "size": len(data) + 1000, "url": url}


def vsix(mirror: Mirror, identifier: str, version: str, files: Files, **more: str) -> Json:
    members = {"manifest.json": "{}", **{quote(f"Contents/{name}", "/+"): data for name, data in files.items()}}
    packed = payload(mirror, "payload.vsix", zip_of(members))
    return {"payloads": [packed], "dependencies": {"id": "1"}, "id": identifier, "version": version, **more}


def toolset(mirror: Mirror, prefix: str, build: str, contents: Mapping[str, Files]) -> list[Json]:
    """`contents` has the files of each package, by the middle of its id."""
    packages = []
    for name, files in contents.items():
        identifier = f"Microsoft.VC.{prefix}.{name}"
        packages.append({"id": identifier, "version": build, "dependencies": {f"{identifier}.base": build}})
        if name.endswith(".Res"):
            packages.append(vsix(mirror, f"{identifier}.base", build, {"VC/czech": ""}, language="cs-CZ"))
            packages.append(vsix(mirror, f"{identifier}.base".lower(), build, files, language="en-US"))
        else:
            packages.append(vsix(mirror, f"{identifier}.base", build, files))
    return [*packages, vsix(mirror, f"Microsoft.VC.{prefix}.Premium.Tools.HostX64.TargetX64.base", build, {})]


def tiny_toolset(folder: str) -> dict[str, Files]:
    root = f"VC/Tools/MSVC/{folder}"
    contents: dict[str, Files] = {
        "CRT.Headers": {f"{root}/include/{name}": folder for name in ("vector", "a b+c.h", "shared.h")},
        "ASAN.Headers": {f"{root}/include/sanitizer/asan_interface.h": "", f"{root}/Include/Shared.h": folder},
        "ATL.Headers": {f"{root}/atlmfc/include/atlbase.h": ""},
        "CRT.ARM64.Desktop.debug": {f"{root}/lib/arm64/libcmtd.lib": ""},
    }
    for target in TARGETS:
        programs = f"{root}/bin/Hostx64/{target}"
        contents |= {
            f"Tools.HostX64.Target{target.upper()}": {f"{programs}/cl.exe": folder, f"{programs}/vctip.exe": ""},
            f"Tools.Hostx64.Target{target}.Res": {f"{root}/bin/HostX64/{target.upper()}/1033/clui.dll": "English"},
            f"CRT.{target}.Desktop": {f"{root}/lib/{target}/libcmt.lib": ""},
            f"CRT.{target}.Store": {f"{root}/lib/{target}/msvcrt.lib": ""},
            f"CRT.Redist.{target.upper()}": {f"VC/Redist/MSVC/{folder}/debug_nonredist/{target}/DebugCRT/d.dll": ""},
            f"ATL.{target.upper()}": {f"{root}/atlmfc/lib/{target}/atls.lib": ""},
        }
    return {**contents, "ASAN.X64": {f"{root}/lib/x64/vcasan.lib": ""}}


def sdk(mirror: Mirror, identifier: str, contents: Mapping[str, Files]) -> Json:
    """`contents` has the files of each MSI, below Windows Kits/10."""
    payloads = [payload(mirror, "winsdksetup.exe", b"MZ")]
    for name, files in {**contents, "Windows SDK Signing Tools": {"unwanted": "unwanted"}}.items():
        packed = msi_of(f"{name}-x86_en-us.msi", {f"Windows Kits/10/{path}": data for path, data in files.items()})
        payloads += [payload(mirror, f"Installers\\{file}", data) for file, data in packed.items()]
    return {"id": identifier, "version": identifier.partition("_")[2] + ".7", "type": "Exe", "payloads": payloads}


def tiny_sdk(version: str) -> dict[str, Files]:
    include, library = f"Include/{version}", f"Lib/{version}"
    return {
        UCRT: {f"{include}/ucrt/stdio.h": version, **{f"{library}/ucrt/{t}/ucrt.lib": t for t in TARGETS}},
        REDISTRIBUTABLE: {f"Redist/{version}/ucrt/DLLs/{t}/ucrtbase.dll": t for t in TARGETS},
        f"{STORE} Headers": {f"{include}/um/Windows.h": version},
        f"{STORE} Libs": {f"{library}/um/{target}/kernel32.Lib": target for target in TARGETS},
        f"{STORE} Tools": {f"bin/{version}/{target}/rc.exe": target for target in TARGETS},
        "Windows SDK Desktop Headers x86": {f"include/{version}/um/winsock.h": version},
        "Windows SDK Desktop Headers x64": {},
        **{f"Windows SDK Desktop Libs {t}": {f"{library}/um/{t}/gdi32.lib": t} for t in TARGETS},
    }


def channel(mirror: Mirror, name: str, packages: list[Json]) -> None:
    """Its hash of the package list is wrong."""
    url = f"{MICROSOFT}/{name}/VisualStudio.vsman"
    mirror.put(url, json.dumps({"signers": [{"id": "1"}], "packages": packages, "deprecate": {"a": {}}}).encode())
    resources = [{"language": language, "license": f"{LICENSE}{name}-{language}"} for language in ("cs-cz", "en-us")]
    items = [
        {"id": "Microsoft.VisualStudio.Product.BuildTools", "type": "Bootstrapper"},
        {"id": "Microsoft.VisualStudio.Product.BuildTools", "type": "ChannelProduct", "localizedResources": resources},
        {"id": "Manifests.Preview", "type": "Manifest", "payloads": [{"url": url, "sha256": "0" * 64, "size": 1}]},
    ]
    mirror.put(f"https://aka.ms/vs/{name}/channel", b"\xef\xbb\xbf" + json.dumps({"channelItems": items}).encode())


def nvidia_archive(mirror: Mirror, product: str, name: str, system: str, files: Files) -> Json:
    top = f"{name}-{system}-x86_64-{hashlib.sha256(repr(files).encode()).hexdigest()[:8]}-archive"
    members = {f"{top}/{path}": data for path, data in {"LICENSE": name, **files}.items()}
    suffix, data = (".zip", zip_of(members)) if system == "windows" else (".tar.xz", tar_xz_of(members))
    relative = f"{name}/{system}-x86_64/{top}{suffix}"
    mirror.put(f"{NVIDIA}/{product}/redist/{relative}", data)
    return {"relative_path": relative, "sha256": hashlib.sha256(data).hexdigest(), "size": str(len(data))}


def nvidia_manifest(mirror: Mirror, product: str, version: str, components: Mapping[str, Json]) -> None:
    listed = {name: {"version": "1.2", "license_path": f"{name}/LICENSE.txt", **c} for name, c in components.items()}
    manifest = json.dumps({"release_label": version, **listed})
    mirror.put(f"{NVIDIA}/{product}/redist/redistrib_{version}.json", manifest.encode())


def cuda(mirror: Mirror, version: str, systems: Mapping[str, Mapping[str, Files]]) -> None:
    components: dict[str, Json] = {}
    for system, contents in systems.items():
        for name, files in contents.items():
            components.setdefault(name, {})[f"{system}-x86_64"] = nvidia_archive(mirror, "cuda", name, system, files)
    nvidia_manifest(mirror, "cuda", version, components)


def tiny_cuda(version: str, others: str) -> dict[str, dict[str, Files]]:
    shared: dict[str, Files] = {name: {f"include/{name}.h": version} for name in others.split()}
    runtime: Files = {"lib/libcudart.so.12": version, "lib/libcudart.so": Link("libcudart.so.12")}
    return {
        "linux": {"cuda_nvcc": {"bin/nvcc": version}, "cuda_cudart": runtime, **shared},
        "windows": {"cuda_nvcc": {"bin/nvcc.exe": version}, "cuda_cudart": {"lib/cudart.lib": version}, **shared},
    }


def llvm(mirror: Mirror, version: str, files: Files) -> str:
    name = f"LLVM-{version}-Linux-X64"
    url = f"https://github.com/llvm/llvm-project/releases/download/llvmorg-{version}/{name}.tar.xz"
    mirror.put(url, tar_xz_of({f"{name}/{path}": data for path, data in files.items()}))
    return url


def real_windows_cuda(mirror: Mirror, root: Path) -> None:
    """The toolkit of NVIDIA's wheels, in the components of its archives."""
    components: dict[str, Files] = {
        "cuda_nvcc": files_below(root, "bin/*", "bin/crt/*"),
        "libnvvm": files_below(root, "nvvm/**/*"),
        "cuda_crt": files_below(root, "include/crt/*"),
        "cuda_cudart": files_below(root, "include/*", "lib/x64/*", "bin/x86_64/cudart*"),
        "cuda_cccl": files_below(root, "include/nv/**/*"),
    }
    cuda(mirror, "13.0.2", {"windows": components})


def real_linux_cuda(mirror: Mirror, root: Path) -> None:
    """Likewise for conda's toolkit, whose nvcc.profile is for another layout."""
    target = root / "targets/x86_64-linux"
    profile = """
        TOP = $(_HERE_)/..
        CICC_PATH = $(TOP)/nvvm/bin
        NVVMIR_LIBRARY_DIR = $(TOP)/nvvm/libdevice
        PATH += $(CICC_PATH):$(_HERE_):
        INCLUDES += "-I$(TOP)/include" $(_SPACE_)
        LIBRARIES =+ $(_SPACE_) "-L$(TOP)/lib$(_TARGET_SIZE_)"
    """
    programs = [f"bin/{name}" for name in ("nvcc", "ptxas", "cudafe++", "fatbinary", "nvlink", "crt/*")]
    compiler = files_below(root, *programs, "nvvm/bin/cicc", "nvvm/libdevice/*")
    components: dict[str, Files] = {
        "cuda_nvcc": {**compiler, "bin/nvcc.profile": textwrap.dedent(profile)},
        "cuda_cudart": files_below(target, "include/*", "include/crt/*", "lib/libcudart*", "lib/libcudadevrt.a"),
        "cuda_cccl": files_below(target, "include/nv/**/*"),
    }
    cuda(mirror, "12.9.1", {"linux": components})


LLVM_LINKS: Files = {"bin/clang": Link("clang-19"), "bin/lld-link": Link("lld"), "bin/llvm-lib": Link("llvm-ar")}


def real_llvm() -> Files:
    """Debian's, with the libraries that its programs look for in ../lib."""
    programs = [f"bin/{name}" for name in ("lld", "llvm-ar", "llvm-cov", "llvm-profdata")]
    return {
        **LLVM_LINKS,
        **files_below(SYSTEM, *programs, "lib/libclang-cpp.so.*.*", f"lib/clang/{LLVM_VERSION}/include/*.h"),
        **files_below(Path("/usr/lib/x86_64-linux-gnu"), f"libLLVM.so.{LLVM_VERSION}.*", prefix="lib/"),
        "bin/clang-19": SYSTEM / "bin/clang",
    }


def real_visual_studio(mirror: Mirror, studio: RealStudio) -> None:
    """What a C++ or CUDA program needs of the real tools."""

    def of_toolset(*patterns: str) -> dict[str, Contents]:
        return files_below(studio.directory, *patterns, prefix=f"VC/Tools/MSVC/{studio.toolset}/")

    def libraries(folder: str, names: str) -> list[str]:
        return [f"{folder}/{name}.[lL]ib" for name in names.split()]

    programs, library = "bin/Host[xX]64/x64", f"Lib/{studio.sdk}"
    tools = "cl.exe link.exe lib.exe cvtres.exe c1.dll c1xx.dll c2.dll ms[opv]* tbbmalloc.dll vcruntime140*.dll"
    packages: dict[str, Files] = {
        "Tools.HostX64.TargetX64": of_toolset(*(f"{programs}/{name}" for name in tools.split())),
        "Tools.HostX64.TargetX64.Res": of_toolset(f"{programs}/1033/*"),
        "CRT.Headers": of_toolset("include/**/*"),
        "CRT.x64.Desktop": of_toolset(*libraries("lib/x64", "libcmt libcpmt libvcruntime oldnames")),
        "CRT.x64.Store": of_toolset(*libraries("lib/x64", "msvcrt msvcprt vcruntime msvcrtd msvcprtd vcruntimed")),
        "ASAN.X64": of_toolset("lib/x64/clang_rt.profile*"),
        "CRT.Redist.X64": {
            f"VC/Redist/MSVC/{studio.toolset}/{folder}/{path.name}": path
            for folder, d in (("x64/Microsoft.VC143.CRT", ""), ("debug_nonredist/x64/Microsoft.VC143.DebugCRT", "d"))
            for name in ("msvcp140", "vcruntime140", "vcruntime140_1")
            for parent in (studio.directory / programs, *studio.root.glob(f"VC/Redist/MSVC/*/{folder}"))
            for path in parent.glob(f"{name}{d}.dll")
        },
    }
    patterns = {
        UCRT: [
            f"Include/{studio.sdk}/ucrt/**/*",
            f"bin/{studio.sdk}/x64/ucrt/*",
            *libraries(f"{library}/ucrt/x64", "ucrt ucrtd libucrt"),
        ],
        f"{STORE} Headers": [f"Include/{studio.sdk}/shared/*.h"],
        f"{STORE} Libs": libraries(f"{library}/um/x64", "kernel32 [uU]uid [aA]dv[aA][pP][iI]32"),
        f"{STORE} Tools": [f"bin/{studio.sdk}/x64/rc*"],
        "Windows SDK Desktop Headers x86": [f"Include/{studio.sdk}/um/[wW]in*.h"],
        "Windows SDK Desktop Libs x64": libraries(f"{library}/um/x64", "[uU]ser32"),
    }
    installers: dict[str, Files] = {name: files_below(studio.kit, *each) for name, each in patterns.items()}
    c_library = next(tool("ucrt-windows").rglob("ucrtbase.dll"))
    installers[REDISTRIBUTABLE] = {f"Redist/{studio.sdk}/ucrt/DLLs/x64/ucrtbase.dll": c_library}
    kit = sdk(mirror, f"Win11SDK_{studio.sdk[:-2]}", installers)
    channel(mirror, "17/release", [*toolset(mirror, f"{studio.toolset[:5]}.17.14", studio.toolset, packages), kit])
