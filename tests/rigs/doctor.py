"""For the tests of `doctor` and `alias`: a bare environment to run in, and the programs and packages to look at."""

import json
import sys
import tempfile
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from rigs.files import write_files
from rigs.llvm import LLVM_VERSION
from rigs.process import Argument, run
from rigs.program import Vcwrap
from tools.provision import install
from tools.provision import run as provision

# What the developer's machine may have set that the doctor reads.
_VARIABLES = (
    "BAZEL_SH BAZEL_VC_FULL_VERSION CC CONDA_PREFIX CUDA_HOME CUDA_ROOT CUDA_TOOLKIT_PATH CUDNN_INSTALL_PATH CUDNN_PATH"
    " CUPY_CUDA_LIB_PATH LD_LIBRARY_PATH NO_COLOR PYTHONPATH TF_CUDA_COMPUTE_CAPABILITIES USE_BAZEL_VERSION VIRTUAL_ENV"
    " XDG_CACHE_HOME"
)


@dataclass(frozen=True)
class Finding:
    id: str
    level: str
    message: str
    fix: str
    source: str = ""


class Findings(list[Finding]):
    def all(self, id_: str) -> list[Finding]:
        return [finding for finding in self if finding.id == id_]

    def one(self, id_: str, level: str, *fragments: str) -> Finding:
        """The only finding with this id and level. Its message must hold each fragment."""
        __tracebackhide__ = True
        found = [finding for finding in self.all(id_) if finding.level == level]
        if len(found) != 1 or any(fragment not in found[0].message for fragment in fragments):
            raise AssertionError(f"expected one {level} {id_} with {fragments}, got:\n" + "\n".join(map(str, self)))
        return found[0]

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self if finding.level == "error"]


@dataclass
class Doctor:
    """Runs `doctor --json` in `home`, and checks what holds for every run."""

    vcwrap: Vcwrap
    home: Path

    def environment(self, changes: Mapping[str, Argument | None]) -> dict[str, Argument | None]:
        bare: dict[str, Argument | None] = {"HOME": self.home, "PATH": f"{self.home}/bin:/usr/bin:/bin"}
        return {**dict.fromkeys(_VARIABLES.split()), **({} if self.vcwrap.path.suffix else bare), **changes}

    def __call__(self, *arguments: Argument, cwd: Path | None = None, **env: Argument | None) -> Findings:
        result = self.vcwrap(
            "doctor", "--json", *arguments, env=self.environment(env), cwd=cwd or self.home, check=False
        )
        assert result.stdout, result
        findings = Findings(Finding(**finding) for finding in json.loads(result.stdout)["findings"])
        assert result.returncode == (1 if findings.errors else 0), result
        assert all(bool(finding.fix) == (finding.level != "ok") for finding in findings), result
        return findings


def windows_binary(path: Path, *, imports: Sequence[str] = (), delayed: Sequence[str] = (), bits: int = 64) -> Path:
    """A DLL, extension or program, by its suffix, that has these imports and no others. It is not for running."""
    path.parent.mkdir(parents=True, exist_ok=True)
    names = [*imports, *delayed]
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        source = "".join(f"__declspec(dllimport) int call{index}(void);\n" for index in range(len(names)))
        calls = "".join(f" + call{index}()" for index in range(len(names)))
        source += "void *__delayLoadHelper2(void) { return 0; }\n"
        source += f"__declspec(dllexport) int answer(void) {{ return 0{calls}; }}\n"
        write_files(work, {"a.c": source})
        machine = "x64" if bits == 64 else "x86"
        for index, name in enumerate(names):
            write_files(work, {f"{index}.def": f'LIBRARY "{name}"\nEXPORTS\ncall{index}\n'})
            run("llvm-lib-19", f"/def:{index}.def", f"/out:{index}.lib", f"/machine:{machine}", cwd=work)
        target = "x86_64" if bits == 64 else "i686"
        run(f"clang-{LLVM_VERSION}", f"--target={target}-pc-windows-msvc", "-c", "a.c", "-o", "a.obj", cwd=work)
        kind = ["/entry:answer", "/subsystem:console"] if path.suffix == ".exe" else ["/dll", "/noentry"]
        libraries = [f"{index}.lib" for index in range(len(names))]
        late = [f"/delayload:{name}" for name in delayed]
        options = [*late, *kind, "/nodefaultlib", "/noimplib", f"/out:{path}"]
        run(f"lld-link-{LLVM_VERSION}", "a.obj", *libraries, *options, cwd=work)
    return path


def linux_binary(path: Path, *arguments: Argument, source: str = "int main(void) { return 0; }") -> Path:
    """A shared library if its name says so, else a program. Libraries among `arguments` become its imports."""
    path.parent.mkdir(parents=True, exist_ok=True)
    kind = ["-shared", "-fPIC", f"-Wl,-soname,{path.name}"] if ".so" in path.name else []
    linking = ["-Wl,--no-as-needed,--allow-shlib-undefined", *arguments]
    run("gcc", "-O2", *kind, "-o", path, "-x", "c", "-", "-x", "none", *linking, stdin=source.encode())
    return path


def toolkit_layout(root: Path, version: str, *files: str) -> Path:
    """A release that no registry has: its version header, and files that hold their own names."""
    major, minor = map(int, version.split("."))
    header = f"#define CUDART_VERSION {major * 1000 + minor * 10}\n"
    return write_files(root, {"include/cuda_runtime_api.h": header, **{name: name for name in files}})


def python_environment(root: Path, *packages: str) -> Path:
    """The interpreter of a new virtual environment with the metadata of each "name==version;requirement;...".

    Importing any of the packages fails.
    """
    run(sys.executable, "-m", "venv", "--without-pip", root)
    for package in packages:
        title, *requirements = package.split(";")
        name, version = title.split("==")
        metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        files = {
            f"{name.replace('-', '_')}-{version}.dist-info/METADATA": metadata
            + "".join(f"Requires-Dist: {requirement}\n" for requirement in requirements),
            f"{name.split('-')[0]}/__init__.py": "raise SystemExit('imported')\n",
        }
        write_files(site_packages(root), files)
    return root / "bin/python"


def site_packages(environment: Path) -> Path:
    (site,) = environment.glob("lib/python*/site-packages")
    return site


@dataclass(frozen=True)
class _WindowsWheel:
    requirement: str
    python: str

    def unpack(self, directory: Path) -> None:
        options = ["--no-deps", "--only-binary=:all:", "--no-cache-dir", "--platform=win_amd64"]
        options += [f"--python-version={self.python}", f"--dest={directory}"]
        provision(sys.executable, "-m", "pip", "download", *options, self.requirement)


def windows_wheel(requirement: str, python: str = "3.8") -> Path:
    """The file of a wheel on PyPI ("name==version"), as it was published."""
    (wheel,) = install(requirement.replace("==", "-"), _WindowsWheel(requirement, python)).glob("*.whl")
    return wheel


def unpack(wheel: Path, site: Path, *parts: str) -> Path:
    """Installs a wheel's files into `site`; with `parts`, only those whose names hold one of them."""
    with zipfile.ZipFile(wheel) as archive:
        for name in archive.namelist():
            if not name.endswith("/") and (not parts or any(part in name for part in parts)):
                write_files(site, {name.split(".data/purelib/")[-1]: archive.read(name)})
    return site
