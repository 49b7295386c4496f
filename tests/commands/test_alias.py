"""vcwrap alias, with NVIDIA's real libraries wherever a registry has the release."""

import re
import tempfile
import zipfile
from pathlib import Path

import pytest

from rigs import run, tool, write_files
from rigs.doctor import linux_binary, toolkit_layout, unpack, windows_binary, windows_wheel

DLLS_10_1 = ["cudart64_101", "cublas64_10", "cufft64_10", "curand64_10", "cusolver64_10", "cusparse64_10"]
DLLS_11_2 = ["cudart64_110", "cublas64_11", "cufft64_10", "curand64_10", "cusolver64_11", "cusparse64_11"]
CONFIG_1_13 = '#define TF_CUDA_VERSION "64_101"\n#define TF_CUDNN_VERSION "64_7"\n'
DLL_NOT_FOUND = 0xC0000135 & 0xFF


@pytest.fixture
def cuda_10_1(tmp_path):
    dlls = [f"bin/{name}.dll" for name in (*DLLS_10_1, "nvrtc64_101_0", "nppc64_10", "cudnn64_7", "cudart32_101")]
    return toolkit_layout(tmp_path / "v10.1", "10.1", *dlls, "extras/CUPTI/lib64/cupti64_101.dll")


@pytest.fixture
def cuda_11_2(tmp_path):
    dlls = [f"bin/{name}.dll" for name in (*DLLS_11_2, "cudnn64_8")]
    return toolkit_layout(tmp_path / "v11.2", "11.2", *dlls, "extras/CUPTI/lib64/cupti64_2020.3.1.dll")


def aliases(out: Path) -> dict[str, str]:
    """{name: the name of the file that it stands for}, for a toolkit_layout()."""
    return {file.stem: Path(file.read_text()).stem for file in out.iterdir()}


def printed_variable(output: str, name: str) -> str:
    """The value that the printed command gives the variable, in a real shell."""
    (command,) = [line for line in output.splitlines() if line.startswith(f"  export {name}=")]
    return run("sh", "-c", f'{command}; printf %s "${name}"', env={name: None}).stdout


def program_importing(folder: Path, dll: str) -> Path:
    source = """
        #include <stdio.h>
        __declspec(dllimport) const char *cudaGetErrorName(int);
        int main(void) { printf("started: %s", cudaGetErrorName(2)); }
    """
    write_files(folder, {"app.c": source, "cudart.def": f"LIBRARY {dll}\nEXPORTS\ncudaGetErrorName\n"})
    run("llvm-lib-19", "/def:cudart.def", "/out:cudart.lib", "/machine:x64", cwd=folder)
    run("x86_64-w64-mingw32-gcc", "app.c", "cudart.lib", "-o", "app.exe", cwd=folder)
    return folder / "app.exe"


def test_a_load_that_failed_under_wine_succeeds(vcwrap, wine, tmp_path):
    cuda = unpack(windows_wheel("nvidia-cuda-runtime-cu11==11.8.89"), tmp_path / "site") / "nvidia/cuda_runtime"
    program = program_importing(tmp_path / "app", "cudart64_118.dll")
    assert wine.run(program, env={"WINEPATH": cuda / "bin"}, check=False).returncode == DLL_NOT_FOUND

    output = vcwrap("alias", "--cuda", cuda, "--out", tmp_path / "Zoë's $DLLs", "--for", program).stdout
    assert (tmp_path / "Zoë's $DLLs/cudart64_118.dll").samefile(cuda / "bin/cudart64_110.dll")
    result = wine.run(program, env={"WINEPATH": printed_variable(output, "WINEPATH")})
    assert result.stdout == "started: cudaErrorMemoryAllocation"


def test_the_windows_program_prints_a_command_that_works_with_cuda_13(vcwrap_exe, wine, tmp_path):
    cuda = tmp_path / "v13.0"
    wheels = tool("cuda-windows-13.0") / "nvidia/cu13"
    write_files(cuda, {"bin/x64/cudart64_13.dll": (wheels / "bin/x86_64/cudart64_13.dll").read_bytes()})
    (cuda / "include").symlink_to(wheels / "include")
    program = wine.windows_path(program_importing(tmp_path / "app", "cudart64_130.dll"))
    assert "started" not in wine.run_batch(program, check=False).stdout

    output = vcwrap_exe("alias", "--cuda", cuda, "--out", tmp_path / "a & b").stdout
    (command,) = re.findall(r'^  (set "PATH=.*)', output, re.MULTILINE)
    assert "started" in wine.run_batch(f"{command}\n{program}").stdout
    assert f'os.add_dll_directory(r"{wine.windows_path(tmp_path / "a & b")}")' in output
    assert f'os.add_dll_directory(r"{wine.windows_path(cuda / "bin/x64")}")' in output


@pytest.mark.quick
def test_a_soname_that_dlopen_missed_is_found(vcwrap, tmp_path):
    source = '#include <dlfcn.h>\nint main(void) { return !dlopen("libcurand.so.12.9", RTLD_NOW); }'
    program = linux_binary(tmp_path / "app", source=source)
    cuda = tool("cuda-12.9")
    assert run(program, env={"LD_LIBRARY_PATH": cuda / "lib"}, check=False).returncode == 1

    output = vcwrap("alias", "--cuda", cuda, "--out", tmp_path / "out", "--for", program).stdout
    assert [file.name for file in (tmp_path / "out").iterdir()] == ["libcurand.so.12.9"]
    assert not (tmp_path / "out/libcurand.so.12.9").is_symlink()
    run(program, env={"LD_LIBRARY_PATH": printed_variable(output, "LD_LIBRARY_PATH")})


def test_refuses_a_soname_whose_symbol_versions_the_loader_would_miss(vcwrap, tmp_path):
    name, cuda = "libcudart.so.12.0", tool("cuda-12.9")
    write_files(tmp_path, {"versions": f"{name} {{ global: *; }};"})
    old = linux_binary(tmp_path / name, f"-Wl,--version-script={tmp_path}/versions", source="void cudaFree(void) {}")
    program = linux_binary(tmp_path / "app", old, source="void cudaFree(void); int main(void) { cudaFree(); }")
    arguments = ("alias", "--cuda", cuda, "--out", tmp_path / "out", "--for", program)
    assert "the loader would refuse" in vcwrap.refusal(*arguments)
    vcwrap(*arguments, "--force")
    assert f"version `{name}' not found" in run(program, env={"LD_LIBRARY_PATH": tmp_path / "out"}, check=False).stderr


def test_by_default_it_makes_the_major_and_minor_names(vcwrap, cuda_10_1, tmp_path):
    before = sorted(cuda_10_1.rglob("*"))
    for _ in range(2):
        vcwrap("alias", "--cuda", cuda_10_1, "--out", tmp_path / "out")
        assert aliases(tmp_path / "out") == {f"{name}1": name for name in (*DLLS_10_1[1:], "nppc64_10")}
    assert sorted(cuda_10_1.rglob("*")) == before


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_reads_the_config_of_tensorflow_1_13(vcwrap, cuda_10_1, tmp_path, encoding):
    config = write_files(tmp_path, {"cuda_config.h": CONFIG_1_13.replace("\n", "\r\n").encode(encoding)})
    vcwrap("alias", "--cuda", cuda_10_1, "--out", tmp_path / "out", "--for", config / "cuda_config.h")
    assert aliases(tmp_path / "out") == {f"{name}1": name for name in DLLS_10_1[1:]}


def test_serves_the_names_that_tensorflow_1_15_invents_for_cuda_11(vcwrap, cuda_11_2, tmp_path):
    config = '#define TF_CUDA_VERSION "64_112"\n#define TF_CUDA_LIB_VERSION "64_11"\n#define TF_CUDNN_VERSION "64_8"\n'
    package = write_files(
        tmp_path / "tensorflow", {"include/external/local_config_cuda/cuda/cuda/cuda_config.h": config}
    )
    extension = windows_binary(package / "python/_pywrap_tensorflow_internal.pyd")
    vcwrap("alias", "--cuda", cuda_11_2, "--out", tmp_path / "out", "--for", extension)
    assert aliases(tmp_path / "out") == {
        "cudart64_112": "cudart64_110",
        "cufft64_11": "cufft64_10",
        "curand64_11": "curand64_10",
        "cupti64_112": "cupti64_2020.3.1",
    }


def test_reads_a_wheel_and_leaves_out_what_it_brings(vcwrap, cuda_10_1, tmp_path):
    extension = windows_binary(
        tmp_path / "a.pyd", imports=["CUBLAS64_101.DLL", "curand64_101.dll"], delayed=["cufft64_101.dll"]
    )
    with zipfile.ZipFile(tmp_path / "a.whl", "w", zipfile.ZIP_DEFLATED) as wheel:
        wheel.write(extension, "a/a.pyd")
        wheel.writestr("a/lib/curand64_101.dll", "")
    vcwrap("alias", "--cuda", cuda_10_1, "--out", tmp_path / "out", "--for", tmp_path / "a.whl")
    assert aliases(tmp_path / "out") == {"CUBLAS64_101": "cublas64_10", "cufft64_101": "cufft64_10"}


@pytest.mark.parametrize("name", ["cusolver64_10.dll", "cudart64_101.dll", "cufft64_100.dll"])
def test_another_major_version_needs_force(vcwrap, cuda_11_2, tmp_path, name):
    arguments = ("alias", "--cuda", cuda_11_2, "--out", tmp_path / "out", "--name", "cublas64_112.dll", "--name", name)
    assert "--force" in vcwrap.refusal(*arguments)
    assert not (tmp_path / "out").exists()
    assert "another major version" in vcwrap(*arguments, "--force").stderr
    assert (tmp_path / "out" / name).exists()


def test_an_import_of_the_next_release_is_not_taken_for_this_one(vcwrap, cuda_11_2, tmp_path):
    program = windows_binary(tmp_path / "for_cuda_12.exe", imports=["cufft64_11.dll"])
    assert "--force" in vcwrap.refusal("alias", "--cuda", cuda_11_2, "--out", tmp_path / "out", "--for", program)


def test_another_major_version_of_cudnn_is_refused(vcwrap, tmp_path):
    arguments = ("alias", "--cuda", tool("cuda-12.9"), "--cudnn", tool("cudnn-9"), "--out", tmp_path / "out", "--force")
    assert "even with --force" in vcwrap.refusal(*arguments, "--name", "libcudnn.so.8")
    assert not (tmp_path / "out").exists()


def test_keeps_a_file_of_the_users(vcwrap, cuda_10_1, tmp_path):
    out = write_files(tmp_path / "out", {"cufft64_101.dll": "mine"})
    assert "--force to replace" in vcwrap.refusal("alias", "--cuda", cuda_10_1, "--out", out)
    assert aliases(out) == {"cufft64_101": "mine"}
    (out / "cufft64_101.dll").unlink()
    (out / "cufft64_101.dll").symlink_to("unmounted")
    assert "--force to replace" in vcwrap.refusal("alias", "--cuda", cuda_10_1, "--out", out)


def test_copies_where_it_cannot_link(vcwrap, cuda_10_1):
    with tempfile.TemporaryDirectory(dir="/dev/shm") as out:
        output = vcwrap("alias", "--cuda", cuda_10_1, "--out", out, "--name", "cublas64_101.dll").stdout
        assert aliases(Path(out)) == {"cublas64_101": "cublas64_10"}
        same_disk = Path(out).stat().st_dev == cuda_10_1.stat().st_dev
        assert ("hard link to" if same_disk else "copy of") in output


@pytest.mark.parametrize(
    ("arguments", "fragment"),
    [
        (["--name", "../cublas64_101.dll"], "not the name of a CUDA library"),
        (["--name", "libcublas.so.10.1"], "is a library for Linux"),
        (["--name", "nvjpeg64_101.dll"], "has no nvjpeg"),
        (["--for", "absent.exe"], "cannot read absent.exe"),
        (["--for", "notes.txt"], "is not a program"),
        (["--for", "broken.whl"], "broken.whl"),
        (["--for", "/bin/sh"], "asks for no CUDA library"),
        (["--cuda", "."], "holds no CUDA toolkit"),
        (["--out", "notes.txt"], "notes.txt"),
    ],
)
def test_bad_input_gets_one_line(vcwrap, cuda_10_1, tmp_path, arguments, fragment):
    write_files(tmp_path, {"notes.txt": "notes", "broken.whl": b"PK\3\4" + bytes(100)})
    assert fragment in vcwrap.refusal("alias", "--cuda", cuda_10_1, "--out", "out", *arguments, cwd=tmp_path)
    assert not (tmp_path / "out").exists()


@pytest.mark.wide
def test_real_wheels(vcwrap, cuda_10_1, cuda_11_2, tmp_path):
    old = windows_wheel("tensorflow-gpu==1.13.1", "3.7")
    result = vcwrap("alias", "--cuda", cuda_10_1, "--out", tmp_path / "old", "--for", old)
    assert aliases(tmp_path / "old")["cublas64_100"] == "cublas64_10"
    assert "a name of CUDA 10.0" in result.stderr
    assert "--force" in vcwrap.refusal("alias", "--cuda", cuda_11_2, "--out", tmp_path / "none", "--for", old)

    vcwrap("alias", "--cuda", cuda_11_2, "--out", tmp_path / "new", "--for", windows_wheel("tensorflow==2.10.1"))
    assert aliases(tmp_path / "new") == {"cupti64_112": "cupti64_2020.3.1"}

    result = vcwrap(
        "alias", "--cuda", cuda_11_2, "--out", tmp_path / "none", "--for", windows_wheel("cupy-cuda112==8.5.0")
    )
    assert re.search(r"cublas64_11.dll +needs no alias", result.stdout)
    assert not (tmp_path / "none").exists()
