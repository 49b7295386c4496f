"""vcwrap doctor --python, on real virtual environments. Old releases of CUDA are layouts without their code."""

import json
import shutil

import pytest

from rigs import tool, write_files
from rigs.doctor import Doctor, python_environment, site_packages, toolkit_layout, unpack, windows_wheel


@pytest.fixture
def doctor(vcwrap, tmp_path):
    return Doctor(vcwrap, tmp_path)


@pytest.fixture
def examine(doctor, tmp_path):
    def examine(*packages, cuda="11.2", **env):
        shutil.rmtree(tmp_path / "venv", ignore_errors=True)
        toolkit = toolkit_layout(tmp_path / f"cuda-{cuda}", cuda, f"lib64/libcudart.so.{cuda}")
        return doctor("--python", python_environment(tmp_path / "venv", *packages), "--cuda", toolkit, **env)

    return examine


def conda_records(root, *packages):
    for package in packages:
        channel, name, version = package.split()
        record = {"build": "0", "channel": channel, "name": name, "version": version}
        write_files(root, {f"conda-meta/{name}-{version}-0.json": json.dumps(record, indent=2)})


def test_says_why_chainer_7_7_reports_cupy_as_not_available(examine):
    findings = examine("chainer==7.7.0", "cupy-cuda112==8.5.0", "numpy==1.19.5")
    finding = findings.one("chainer-cupy", "error", "Not Available", "cupy.util", "cupy._util", "6.7.0", "7.8")
    assert finding.fix.endswith("venv/bin/python -m pip install chainer==7.8.1")
    assert findings.errors == [finding]
    findings.one("cupy-cuda", "ok", "11.2")
    assert "cupyx.tools.install_library --library cudnn --cuda 11.2" in findings.one("cupy-cudnn", "warning").fix


@pytest.mark.parametrize("chainer", ["6.7.0", "7.8.0", "7.8.1"])
def test_the_chainers_that_work_with_cupy_8(examine, chainer):
    findings = examine(f"chainer=={chainer}", "cupy-cuda112==8.5.0", "numpy==1.19.5")
    findings.one("chainer-cupy", "ok")
    assert not findings.errors


def test_warns_of_a_cupy_that_chainer_does_not_declare(examine):
    finding = examine("chainer==7.8.1", "cupy-cuda112==10.6.0").one("chainer-cupy", "warning", "7.8.0", "10.2", "7.6")
    assert finding.fix.endswith("'cupy-cuda102>=7.7,<8'")


def test_lists_two_cupys_and_keeps_the_one_that_fits(examine):
    findings = examine("cupy==9.6.0", "cupy-cuda112==8.5.0")
    assert findings.one("cupy-duplicates", "error", "cupy 9.6.0", "cupy-cuda112 8.5.0").fix.endswith("cuda112==8.5.0")


@pytest.mark.parametrize(
    ("package", "cuda", "fix"),
    [
        ("cupy-cuda101==8.5.0", "11.2", "cupy-cuda11x"),
        ("cupy-cuda11x==12.3.0", "11.1", "cupy-cuda111"),
        ("cupy-cuda12x==13.6.0", "13.0", "cupy-cuda13x"),
        ("cupy==7.8.0", "12.9", "cupy-cuda12x"),
    ],
)
def test_cupy_for_another_cuda(examine, package, cuda, fix):
    assert examine(package, cuda=cuda).one("cupy-cuda", "error", cuda).fix.endswith(f"install {fix}")


def test_a_cuda_13_package_needs_driver_580(examine, tmp_path):
    write_files(tmp_path, {"bin/nvidia-smi": "#!/bin/sh\necho 575.57.08\n"})
    examine("cupy-cuda13x==13.6.0", cuda="13.0").one("cupy-driver", "error", "580", "575.57.08")


@pytest.mark.parametrize(
    ("packages", "id_", "level", "fix"),
    [
        (["tensorflow==1.15.0", "numpy==2.1.0"], "tensorflow-numpy", "error", "numpy<1.20"),
        (["tensorflow==1.15.0", "numpy==1.21.6"], "tensorflow-numpy", "warning", "numpy<1.20"),
        (
            ["tensorflow==2.12.0;numpy (<1.24,>=1.22)", "numpy==1.26.4"],
            "tensorflow-numpy",
            "error",
            "numpy<1.24,>=1.22",
        ),
        (["tensorflow==2.16.1;numpy>=1.26.0", "numpy==2.1.0"], "tensorflow-numpy", "error", "numpy<2,>=1.26.0"),
        (["chainer==7.8.1", "numpy==2.0.0rc1"], "chainer-numpy", "error", "numpy<1.24"),
        (["cupy-cuda11x==12.3.0", "numpy==2.0.0"], "cupy-numpy", "error", "numpy<2"),
    ],
)
def test_numpy(examine, packages, id_, level, fix):
    assert examine(*packages).one(id_, level).fix.endswith(f"'{fix}'")


@pytest.mark.parametrize(
    ("package", "id_"), [("cupy-cuda11x", "cupy"), ("tensorflow", "tensorflow"), ("chainer", "chainer")]
)
def test_an_unknown_version_is_never_fine(examine, package, id_):
    examine(f"{package}==99.1.0").one(id_, "warning", "unknown")


def test_tensorflow_against_cuda_and_cudnn(examine):
    findings = examine("tensorflow-gpu==1.15.0", "numpy==1.18.5")
    findings.one("tensorflow-cuda", "error", "10.0", "11.2")
    assert findings.one("tensorflow-cudnn", "error", "libcudnn.so.7").fix == "conda install -c conda-forge cudnn=7"
    findings = examine("tensorflow-gpu==1.15.0", "numpy==1.18.5", cuda="10.0", LD_LIBRARY_PATH=tool("cudnn-7") / "lib")
    findings.one("tensorflow-cudnn", "ok")
    assert not findings.errors


def test_a_cudnn_counts_only_if_it_fits_and_is_in_reach(examine):
    examine("cupy-cuda112==8.5.0", LD_LIBRARY_PATH=tool("cudnn-9") / "lib").one("cupy-cudnn", "warning", "no cuDNN")
    findings = examine("cupy-cuda92==7.8.0", cuda="9.2", CUDNN_PATH=tool("cudnn-7"))
    findings.one("cupy-cudnn", "warning", "libcudnn.so.7", "not on LD_LIBRARY_PATH")


@pytest.mark.parametrize("program", ["vcwrap", "vcwrap_exe"])
def test_a_self_built_tensorflow_is_judged_by_its_own_header(request, tmp_path, program):
    doctor = Doctor(request.getfixturevalue(program), tmp_path)
    files = {
        "python.exe": "",
        "python37.dll": "",
        "Lib/site-packages/tensorflow-1.13.1.egg-info": "Name: tensorflow\r\nVersion: 1.13.1\r\n",
        "Lib/site-packages/tensorflow/include/external/local_config_cuda/cuda/cuda/cuda_config.h": (
            '#define TF_CUDA_VERSION "64_101"\n'
        ),
    }
    python = write_files(tmp_path / "Python", files) / "python.exe"
    cuda = toolkit_layout(tmp_path / "v10.1", "10.1", "bin/cudart64_101.dll", "bin/cublas64_10.dll")
    findings = doctor("--python", python, "--cuda", cuda)
    findings.one("python", "ok", "Python 3.7")
    findings.one("tensorflow-cuda", "ok", "10.1")
    assert "vcwrap alias" in findings.one("tensorflow-names", "error", "cublas64_101.dll is cublas64_10.dll").fix


def test_conda_shadows_the_system_and_mixes_channels(doctor, tmp_path):
    python = python_environment(tmp_path / "env")
    conda_records(
        tmp_path / "env",
        "https://mirror.example/pkgs/main/linux-64 cudatoolkit 10.2.89",
        "https://mirror.example/conda-forge/ py-cpuinfo 9.0.0",
    )
    findings = doctor("--python", python, "--cuda", toolkit_layout(tmp_path / "cuda", "11.2"))
    assert findings.one("conda-cuda", "warning", "cudatoolkit 10.2.89", "11.2").fix.endswith("cudatoolkit=11.2")
    findings.one("conda-channels", "warning", "defaults: cudatoolkit", "conda-forge: py-cpuinfo")


def test_reads_the_records_of_a_real_conda_environment(doctor, tmp_path):
    python = python_environment(tmp_path / "env")
    shutil.copytree(tool("cuda-12.9") / "conda-meta", tmp_path / "env/conda-meta")
    findings = doctor("--python", python, "--cuda", tool("cuda-13.0"))
    findings.one("conda-cuda", "warning", "cuda-cudart 12.9.79", "13.0")
    findings.one("conda-channels", "ok", "conda-forge")


def test_follows_pythonpath_and_ignores_start_up_noise(doctor, tmp_path):
    python = python_environment(tmp_path / "Zoë env", "numpy==1.19.5")
    write_files(site_packages(tmp_path / "Zoë env"), {"noise.pth": "import sys; sys.stdout.write('hello')\n"})
    write_files(tmp_path / "more", {"Chainer-7.8.1.egg-info/PKG-INFO": "Name: Chainer\nVersion: 7.8.1\n"})
    doctor("--python", python, PYTHONPATH=tmp_path / "more").one(
        "python", "ok", "Zoë env", "chainer 7.8.1, numpy 1.19.5"
    )


@pytest.mark.parametrize(
    ("python", "fragment"), [("absent", "found no Python"), ("/bin/true", "neither runs as Python")]
)
def test_a_bad_interpreter_gets_one_line(vcwrap, python, fragment):
    assert fragment in vcwrap.refusal("doctor", "--python", python)


@pytest.mark.wide
def test_real_wheels(doctor, tmp_path):
    site = tmp_path / "Python/Lib/site-packages"
    unpack(windows_wheel("cupy-cuda112==8.5.0"), site, "METADATA", "_wheel.json")
    unpack(windows_wheel("tensorflow-gpu==1.13.1", "3.7"), site, "METADATA", "cuda_config.h")
    unpack(windows_wheel("numpy==2.0.2", "3.9"), site, "METADATA")
    unpack(windows_wheel("nvidia-cuda-runtime-cu11==11.8.89"), site)
    findings = doctor("--python", tmp_path / "Python")
    findings.one("cupy-cuda", "error", "for CUDA 11.2", "11.8")
    findings.one("cupy-cudnn", "warning", "cudnn64_8.dll")
    findings.one("cupy-numpy", "error")
    findings.one("tensorflow-numpy", "error")
    assert findings.one("tensorflow-cuda", "error", "built for CUDA 10.0").source == "the package's cuda_config.h"
