"""What tests/gpu/fatbin.py finds in real objects and programs, with a stand-in for an sm_90 GPU that runs nothing."""

import re
import shutil

import pytest

from gpu import fatbin
from rigs import ROOT, run, tool
from rigs.toolkits import windows_toolkit

SOURCES = [*(ROOT / "examples/cuda").glob("*.*"), ROOT / "tests/gpu/layout.cu"]
OLD_GPU = ("-gencode", "arch=compute_75,code=sm_75")
AGREE = "saxpy agrees with the CPU; polynomial agrees with the CPU"
NO_LOAD = "read_record for sm_75 DOES NOT LOAD (cuModuleLoadFatBinary returned error 209)"


class StandInGpu:
    def load(self, code):
        """Only linked machine code for sm_90 loads: an ELF file of type 2."""
        if "sm_90" not in fatbin.architectures(code) or not re.search(rb"(?s)\x7fELF.{12}\x02\0", code):
            raise fatbin.DriverError("cuModuleLoadFatBinary", 209)
        return code

    def kernel(self, module, name):
        return f".text.{name}\0".encode() in module


@pytest.fixture
def verdict(monkeypatch, capsys, tmp_path):
    monkeypatch.setattr(fatbin, "Gpu", StandInGpu)
    monkeypatch.setattr(fatbin, "CHECKS", dict.fromkeys(fatbin.CHECKS, lambda *_: True))
    monkeypatch.chdir(tmp_path)
    for source in SOURCES:
        shutil.copy(source, tmp_path)
    return lambda name: (fatbin.main([name]), capsys.readouterr().out.removeprefix(f"{name}: ").strip())


def test_a_kernel_that_does_not_load_is_named(verdict, tmp_path):
    nvcc = tool("cuda-12.9") / "bin/nvcc"
    run(nvcc, "-arch=sm_90", "-fatbin", "saxpy.cu")
    run(nvcc, *OLD_GPU, "-fatbin", "layout.cu")
    good, bad = ((tmp_path / name).read_bytes() for name in ("saxpy.fatbin", "layout.fatbin"))
    (tmp_path / "good").write_bytes(fatbin.FATBIN_START + b"a chance match" + good)
    (tmp_path / "both").write_bytes(good + bad)
    (tmp_path / "hidden").write_bytes(good + bad.replace(b"read_record", b"-" * 11) + b"\0read_record\0")
    assert verdict("good") == (0, "saxpy agrees with the CPU")
    assert verdict("both") == (1, f"saxpy agrees with the CPU; {NO_LOAD}")
    status, text = verdict("hidden")
    assert status == 1
    assert re.search("the code at offset .* DOES NOT LOAD .*; read_record WAS NOT RUN", text)
    assert verdict("saxpy.h") == (1, "NO KERNEL that this script knows")


@pytest.mark.wide
def test_files_of_nvcc_exe_and_the_real_cl(verdict, real_studio, wine):
    def nvcc(*arguments):
        wine.run(windows_toolkit() / "bin/nvcc.exe", "--use-local-env", *arguments, env=real_studio.environment(wine))

    nvcc("-arch=sm_90", "-c", "saxpy.cu", "compare.cc")
    nvcc("-arch=sm_90", "-dc", "horner.cu", "polynomial.cu")
    nvcc("-arch=sm_90", "-dlink", "horner.obj", "polynomial.obj", "-o", "linked.obj")
    nvcc(*OLD_GPU, "-c", "layout.cu")
    inputs = [f"{name}.obj" for name in ("compare", "saxpy", "horner", "polynomial", "linked")]
    inputs += [windows_toolkit() / "lib/x64" / name for name in ("cudart_static.lib", "cudadevrt.lib")]
    real_studio.bare(wine, "link", "/OUT:good.exe", *inputs)
    real_studio.bare(wine, "link", "/OUT:bad.exe", "/DEBUG", *inputs, "layout.obj")
    assert verdict("saxpy.obj") == (0, "saxpy agrees with the CPU")
    assert verdict("polynomial.obj") == (1, "polynomial WAS NOT RUN")
    assert verdict("good.exe") == (0, AGREE)
    assert verdict("bad.exe") == (1, f"{AGREE}; {NO_LOAD}")
