"""`init --python`: the layouts that it takes and refuses, and extensions that the real Python imports under Wine."""

import os
import shutil

import pytest

from rigs import Bazel, run, write_files
from rigs.cuda_programs import device_images
from rigs.modules import declare_toolchain, on_path
from rigs.projects import copy_project, imported_dlls
from rigs.toolkits import NO_AMBIENT, windows_toolkit
from tools.pinned import tool

WIDE = pytest.mark.wide
PARTS = ("python.exe", "python37.dll", "libs/python37.lib", "Lib/os.py", "venvlauncher.exe")
NUMPY = "Lib/site-packages/numpy"


def small_python(root):
    """What `init` looks at of a real Python."""
    real = tool("python-windows-3.7")
    for folder in ("include", f"{NUMPY}/core/include"):
        shutil.copytree(real / folder, root / folder)
    for name in PARTS:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(real / name, root / name)
    return root


@pytest.fixture
def init(vcwrap, tmp_path):
    def call(*options, check=True):
        usual = ("--backend", "mingw", "--cuda", "none", "--bazel", "7.7.1")
        return vcwrap("init", tmp_path / "wrap", *usual, *options, env=NO_AMBIENT, check=check)

    return call


def test_the_python_is_kept_follows_its_files_and_stays_out_of_the_lock(vcwrap, init, tmp_path):
    wrap, python = tmp_path / "wrap", small_python(tmp_path / "it's my Python")
    init()
    lock = (wrap / "vcwrap.lock").read_text()
    assert "Python 3.7.12 for the target, with NumPy" in init("--python", python).stdout
    assert (wrap / "python/numpy/numpy/arrayobject.h").exists()
    vcwrap("verify", wrap)

    shutil.rmtree(python / NUMPY)
    assert "without NumPy" in init().stdout
    assert not (wrap / "python/numpy").exists()
    assert (wrap / "vcwrap.lock").read_text() == lock
    init("--python", "none")
    assert not (wrap / "python").exists()


@pytest.mark.parametrize(("folder", "named"), [(".", "python.exe"), ("tools", "."), ("python/install", ".")])
def test_layouts(init, tmp_path, folder, named):
    python = small_python(tmp_path / "root" / folder)
    assert str(python / "python.exe") in init("--python", tmp_path / "root" / named).stdout


@pytest.mark.parametrize("drive", ["", "Z:"])
def test_a_virtual_environment_has_its_own_numpy_and_the_headers_of_its_base(init, tmp_path, drive):
    base = small_python(tmp_path / "base")
    home = drive + str(base).replace("/", "\\" if drive else "/")
    venv = write_files(tmp_path / "venv", {"pyvenv.cfg": f"home = {home}\r\nversion = 3.7.12\r\n", "Scripts/x": ""})
    shutil.copy(base / "venvlauncher.exe", venv / "Scripts/python.exe")
    assert f"without NumPy: {venv}/Scripts/python.exe" in init("--python", venv).stdout
    assert (tmp_path / "wrap/python/include/Python.h").exists()
    shutil.copytree(base / NUMPY, venv / NUMPY)
    assert "with NumPy" in init().stdout
    shutil.rmtree(base)
    assert f"was made from a Python in {home}, which is not there" in init(check=False).stderr


@pytest.mark.parametrize(
    ("removed", "added", "message"),
    [
        ("python.exe", {}, "holds no python.exe"),
        ("python37.dll", {}, "lacks its interpreter, python37.dll"),
        ("include/Python.h", {}, "lacks its headers"),
        ("include/Python.h", {"python37._pth": ""}, "is Python's embeddable package"),
        ("libs/python37.lib", {}, "lacks its import library, libs/python37.lib"),
        ("Lib/os.py", {}, "lacks its standard library"),
        ("python.exe", {"python.exe": "text"}, "is not a Windows program"),
        ("include/patchlevel.h", {"include/patchlevel.h": '#define PY_VERSION "3.8.1"\n'}, "are of Python 3.8.1"),
        (None, {f"{NUMPY}/core/_multiarray_umath.cpython-37m-x86_64-linux-gnu.so": ""}, "is one for Linux"),
    ],
)
def test_an_incomplete_python_is_refused_with_the_cause(init, tmp_path, removed, added, message):
    python = small_python(tmp_path / "python")
    if removed:
        (python / removed).unlink()
    result = init("--python", write_files(python, added), check=False)
    assert (result.returncode, message in result.stderr, (tmp_path / "wrap").exists()) == (1, True, False), result


def test_a_python_for_another_system_is_refused(init, tmp_path):
    python = tool("python-windows-3.7")
    assert "there is no Python at" in init("--python", tmp_path / "absent", check=False).stderr
    assert "is a program for Linux" in init("--python", os.path.realpath("/proc/self/exe"), check=False).stderr
    assert "builds for Linux" in init("--python", python, "--backend", "native", check=False).stderr


def test_a_python_for_another_processor_is_refused(init, tmp_path):
    program = small_python(tmp_path / "python") / "python.exe"
    data = program.read_bytes()
    program.write_bytes(data.replace(b"PE\0\0\x64\x86", b"PE\0\0\x64\xaa", 1))
    assert "is a Python for arm64, and the toolchain builds for x64" in init("--python", program, check=False).stderr


def test_the_printed_command_mends_an_environment_that_conda_made_on_linux(init, tmp_path):
    python = write_files(small_python(tmp_path / "python"), {"lib/python3.7/site-packages/six.py": ""})
    run("sh", "-c", init("--python", python, check=False).stderr.partition("join them: ")[2])
    init("--python", python)
    assert (python / "Lib/site-packages/six.py").exists()


def build_the_example(vcwrap, root, python, *options):
    wrap = root / "wrap"
    vcwrap("init", wrap, *options, "--cuda-arch", "7.5", "--bazel", "7.7.1", "--python", tool(python), env=NO_AMBIENT)
    project = copy_project("examples/python", root / "project", wrap)
    version = "import sys; print(sys.platform, *sys.version_info[:2])"
    command = f"$(location @vcwrap//:python) -c '{version}' > $@"
    tools = f'genrule(name = "version", outs = ["out"], cmd = "{command}", tools = ["@vcwrap//:python"])'
    write_files(project, {"tools/BUILD": tools})
    with (project / ".bazelrc").open("a") as file:  # A toolkit for Linux has no DLL for Bazel to copy.
        print(f"test --test_env=WINEPATH=Z:{tool('cudart-windows-12.9')}/nvidia/cuda_runtime/bin", file=file)
    with Bazel("7.7.1", project) as bazel:
        assert "squares works on win32" in bazel.test("--config=vcwrap", "--test_output=all", "//...").stdout
        assert "sm_75.cubin" in device_images(bazel.bin / "squares.pyd")
        printed = (bazel.bin / "tools/out").read_text()
        assert printed == vcwrap("run", wrap, "--", "python", "-c", version).stdout

        write_files(project, {"squares_test.py": "import squares\nassert squares.square([3], False)[0] == 10\n"})
        assert bazel.test("--config=vcwrap", "//:squares_test", check=False).returncode == 3
        vcwrap("init", wrap, "--python", "none", env=NO_AMBIENT)
        assert "this toolchain has no Python" in bazel.build("--config=vcwrap", "//:squares", check=False).stderr
    return printed


def test_the_example_with_mingw(vcwrap, tmp_path):
    options = ("--backend", "mingw", "--cuda", tool("cuda-12.9"))
    assert build_the_example(vcwrap, tmp_path, "python-windows-3.7", *options) == "win32 3 7\n"


@WIDE
def test_the_example_with_nvcc(vcwrap, real_studio, tmp_path):
    options = ("--backend", "msvc", "--vs", real_studio.root, "--cuda", windows_toolkit())
    assert build_the_example(vcwrap, tmp_path, "python-windows-3.12", *options) == "win32 3 12\n"


def test_the_modules_python_is_watched(vcwrap, start_bazel, tmp_path):
    python = small_python(tmp_path / "python")
    shutil.move(python / NUMPY, tmp_path / "numpy")
    files = {
        "a.c": "#include <Python.h>\n#include <numpy/arrayobject.h>\nPyMODINIT_FUNC PyInit_a(void) { Py_RETURN_NONE; }",
        "BUILD": """
            load("@vcwrap//:python.bzl", "python_extension")
            python_extension(name = "a", srcs = ["a.c"], deps = ["@vcwrap//:numpy_headers"])
        """,
    }
    project = declare_toolchain(write_files(tmp_path / "project", files), 'backend = "mingw", python = "../python"')
    bazel = start_bazel("7.7.1", project, bzlmod=True, env=on_path(vcwrap))
    assert "has no NumPy" in bazel.build("--platforms=@vcwrap//:windows_x86_64", "//:a", check=False).stderr
    shutil.move(tmp_path / "numpy", python / NUMPY)
    bazel.build("--platforms=@vcwrap//:windows_x86_64", "//:a")
    assert "python37.dll" in imported_dlls(bazel.bin / "a.pyd")
