"""A checkout with TensorFlow's shape, and toolkits that have all that it needs."""

import os
import shutil
from pathlib import Path

from rigs.files import write_files
from rigs.process import run
from rigs.toolkits import windows_toolkit
from tools.pinned import tool
from tools.provision import ROOT

_HEADERS = {
    "cublas": "cublas_v2.h",
    "cufft": "cufft.h",
    "curand": "curand.h",
    "cusolver": "cusolverDn.h",
    "cusparse": "cusparse.h",
    "cupti": "cupti.h",
    "cudnn": "cudnn.h",
}
_CUDNN_VERSION = "#define CUDNN_MAJOR 9\n#define CUDNN_MINOR 1\n#define CUDNN_PATCHLEVEL 0\n"


def checkout(root: Path, version: str = "1.15") -> Path:
    major, minor = version.split(".")
    bazels = ("0.19.0", "0.21.0") if version == "1.13" else ("0.24.1", "0.26.1")
    shutil.copytree(ROOT / "tests/inputs/projects/tensorflow", root)
    (root / "bazelrc").rename(root / ".bazelrc")
    macros = ["CUDA_CAPABILITIES", "CUDA_VERSION", "CUDNN_VERSION", *(["CUDA_LIB_VERSION"] * (version != "1.13"))]
    files = {
        "third_party/gpus/cuda/cuda_config.h.tpl": "".join(f"#define TF_{name} %{{}}\n" for name in macros),
        ".gitignore": "/.bazelrc.user\n/.tf_configure.bazelrc\n/bazel-*\n/tools/python_bin_path.sh\n",
        "configure.py": f"check_bazel_version{bazels}\n",
        "tensorflow/core/public/version.h": f"#define TF_MAJOR_VERSION {major}\n#define TF_MINOR_VERSION {minor}\n",
    }
    return write_files(root, files)


def bazel_on_path(folder: Path, version: str) -> str:
    """A PATH on which `bazel` is that version."""
    folder.mkdir(exist_ok=True)
    (folder / "bazel").symlink_to((tool(f"bazel-{version}") / "bazel").resolve())
    return f"{folder}:{os.environ['PATH']}"


def add_libraries(toolkit: Path, *names: str) -> None:
    """Small stand-ins for NVIDIA's large libraries; by default all. Each has a function NAMEAnswer that returns 7.

    In a Windows toolkit they come as in NVIDIA's wheels, with no import library.
    """
    for_windows = (toolkit / "bin/nvcc.exe").exists()
    base = toolkit / "targets/x86_64-linux" if (toolkit / "targets").exists() else toolkit
    folder = base / ("bin/x86_64" if for_windows else "lib" if (base / "lib").exists() else "lib64")
    folder.mkdir(exist_ok=True)
    for name in names or _HEADERS:
        header = base / "include" / _HEADERS[name]
        if header.exists():
            continue
        header.write_text(_CUDNN_VERSION if name == "cudnn" else "")
        number = {"cudnn": 9, "cufft": 11}.get(name, 13 if for_windows else 12)
        file = f"{name}64_{number}.dll" if for_windows else f"lib{name}.so.{number}"
        compiler = ["x86_64-w64-mingw32-gcc"] if for_windows else ["gcc", "-fPIC", f"-Wl,-soname,{file}"]
        run(
            *compiler,
            "-shared",
            "-xc",
            "-",
            "-o",
            folder / file,
            stdin=b"int %bAnswer(void) { return 7; }" % name.encode(),
        )


def whole_toolkit(root: Path, system: str) -> Path:
    """The real compiler and runtime of CUDA for "linux" or "windows", with add_libraries()."""
    toolkit = root / "nvidia/cu13" if system == "windows" else root
    real = windows_toolkit() if system == "windows" else tool("cuda-12.9")
    shutil.copytree(real, toolkit, symlinks=True, copy_function=os.symlink)
    add_libraries(toolkit)
    return toolkit


def windows_programs(root: Path) -> dict[str, Path]:
    """Variables that lead to empty files where Python and MSYS2 would be, for builds that run neither."""
    names = ("python/python.exe", "python/python37.dll", "python/Lib/site-packages/six.py")
    write_files(root, dict.fromkeys((*names, *(f"msys/usr/bin/{n}.exe" for n in ("bash", "patch", "unzip"))), ""))
    return {"BAZEL_SH": root / "msys/usr/bin/bash.exe", "PYTHON_BIN_PATH": root / "python/python.exe"}
