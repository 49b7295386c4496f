"""`vcwrap tensorflow`: what it checks, writes and takes back. test_tensorflow_bazel.py builds with the result."""

import shlex
import shutil
import sys

import pytest

from rigs import run, write_files
from rigs.tensorflow import add_libraries, bazel_on_path, checkout, whole_toolkit
from rigs.toolkits import NO_AMBIENT, small_toolkit, windows_toolkit
from tools.pinned import tool

RC = ".vcwrap-tensorflow/bazelrc"
CONFIG = ".vcwrap-tensorflow/local_config_cuda/cuda/cuda/cuda_config.h"


def init(vcwrap, wrap, cuda, *options):
    vcwrap("init", wrap, "--backend", "native", "--cuda", cuda, "--bazel", "0.26.1", *options, env=NO_AMBIENT)
    return wrap


@pytest.fixture(scope="module")
def wrap(vcwrap, tmp_path_factory):
    root = tmp_path_factory.mktemp("wrap")
    add_libraries(toolkit := small_toolkit(root / "cuda"))
    return init(vcwrap, root / "it's #1 wrap", toolkit, "--cuda-arch", "8.0")


@pytest.fixture
def source(tmp_path):
    return checkout(tmp_path / "tensorflow")


@pytest.fixture
def tensorflow(vcwrap, wrap, source, tmp_path):
    path = bazel_on_path(tmp_path / "path", "0.26.1")

    def call(*arguments, directory=wrap, check=True, **env):
        variables = {**NO_AMBIENT, "PATH": path, "PYTHON_BIN_PATH": None, **env}
        return vcwrap("tensorflow", directory, *arguments, cwd=source / "tools", env=variables, check=check)

    return call


def contents(root):
    return {path: path.is_file() and path.read_bytes() for path in root.rglob("*") if ".git" not in path.parts}


def options(source):
    return [word for line in (source / RC).read_text().splitlines() for word in shlex.split(line, comments=True)]


def test_it_changes_nothing_that_git_sees_and_can_be_repeated(tensorflow, source, wrap):
    run("git", "init", "--quiet", cwd=source)
    run("git", "add", ".", cwd=source)
    status, before = run("git", "status", "--short", cwd=source).stdout, contents(source)
    shown = tensorflow("--dry-run").stdout
    assert contents(source) == before

    tensorflow()
    assert (source / RC).read_text() in shown
    assert run("git", "status", "--short", cwd=source).stdout == status
    assert f"--override_repository=vcwrap_tensorflow={wrap}" in options(source)
    after = contents(source)
    assert "There is nothing to change" in tensorflow().stdout
    assert "Would remove" in tensorflow("--undo", "--dry-run").stdout
    assert contents(source) == after

    tensorflow("--undo", directory="gone")
    assert contents(source) == before
    assert "There is nothing to change" in tensorflow("--undo").stdout


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("lines", ["build --copt=-DZoë\n", "# mine\r\nbuild --jobs=2", ""])
def test_the_users_lines_stay_and_come_back_as_they_were_saved(tensorflow, source, encoding, lines):
    (source / ".bazelrc.user").write_bytes(lines.encode(encoding))
    write_files(source, {"tools/python_bin_path.sh": "export PYTHON_BIN_PATH=mine\n"})
    before = contents(source)
    tensorflow()
    tensorflow()
    _, imported, rest = (source / ".bazelrc.user").read_bytes().decode().split("\n", 2)
    assert (imported.strip(), rest) == (f"import %workspace%/{RC}", lines)
    tensorflow("--undo")
    assert contents(source) == before


def test_a_private_file_and_its_copy_stay_private(tensorflow, source):
    rc = write_files(source, {".bazelrc.user": "build --remote_header=token\n"}) / ".bazelrc.user"
    rc.chmod(0o600)
    tensorflow()
    holders = [path for path, data in contents(source).items() if data and b"=token" in data]
    assert [path.stat().st_mode & 0o777 for path in holders] == [0o600, 0o600]
    tensorflow("--undo")
    assert rc.stat().st_mode & 0o777 == 0o600


def test_lines_added_after_the_set_up_outlive_it(tensorflow, source):
    tensorflow()
    with (source / ".bazelrc.user").open("a") as file:
        print("build --jobs=2", file=file)
    tensorflow()
    tensorflow("--undo")
    assert (source / ".bazelrc.user").read_text() == "build --jobs=2\n"


def test_all_that_is_missing_is_reported_at_once(vcwrap, tensorflow, source, tmp_path):
    toolkit = small_toolkit(tmp_path / "cuda")
    add_libraries(toolkit, "cufft")
    (toolkit / "conda-meta").mkdir()
    wrap, before = init(vcwrap, tmp_path / "wrap", toolkit, "--bazel", "7.7.1"), contents(source)
    path = bazel_on_path(tmp_path / "other", "0.19.1").split(":")[0]
    result = tensorflow(directory=wrap, check=False, PATH=path)
    errors = [line.split()[1] for line in result.stdout.splitlines() if line.startswith("error")]
    assert errors == ["bazel-tensorflow", "wrapper-bazel", "python", "shell-tools", "cupti", "cuda-libraries", "cudnn"]
    assert result.stdout.count("fix: ") > len(errors)
    assert "libcublas-dev libcurand-dev libcusolver-dev libcusparse-dev cuda-version=12.9" in result.stdout
    assert f"vcwrap init {wrap} --bazel 0.26.1" in result.stdout
    assert (result.returncode, contents(source)) == (1, before)

    add_libraries(toolkit)
    assert "was written without cudnn.h, cupti.h, cublas_v2.h" in tensorflow(directory=wrap, check=False).stdout
    assert "Wrote in" in tensorflow("--force", directory=wrap, PATH=path).stdout
    assert "0 errors" in tensorflow(directory=init(vcwrap, wrap, toolkit)).stdout


def test_the_doctor_agrees_with_the_set_up(vcwrap, tensorflow, source, wrap):
    tensorflow()
    findings = vcwrap.json("doctor", wrap, "--json", "--", "--config=cuda", cwd=source, check=False)["findings"]
    levels = {finding["id"]: finding["level"] for finding in findings}
    assert (levels["bazel-crosstool"], levels["cuda-libraries"]) == ("ok", "ok")


def test_the_chosen_python_is_kept(tensorflow, source, tmp_path):
    python = tmp_path / "my $python"
    python.symlink_to(sys.executable)
    tensorflow("--python", python)
    tensorflow()
    assert f"--action_env=PYTHON_BIN_PATH={python}" in options(source)
    script = 'source tools/python_bin_path.sh; echo "$PYTHON_BIN_PATH"'
    assert run("bash", "-c", script, cwd=source).stdout == f"{python}\n"
    assert "found no Python absent" in tensorflow("--python", "absent", check=False).stdout


def test_the_printed_command_makes_the_names_that_tensorflow_loads(vcwrap, tensorflow, source, wrap):
    (command,) = (line for line in tensorflow().stdout.splitlines() if "vcwrap alias" in line)
    assert '#define TF_CUDA_LIB_VERSION "12"' in (source / CONFIG).read_text()
    vcwrap(*shlex.split(command)[1:], cwd=source, check=False)
    assert (source / "cuda-aliases/libcufft.so.12").samefile(wrap / "cuda/lib64/libcufft.so.11")


@pytest.mark.parametrize(("capabilities", "helps"), [("7.0,7.5,8.0", True), ("7.5,8.0,9.0", False)])
def test_shared_ptx_is_mentioned_where_it_helps(vcwrap, tensorflow, tmp_path, capabilities, helps):
    add_libraries(toolkit := small_toolkit(tmp_path / "cuda", architectures="70 75 80 90"))
    printed = tensorflow(directory=init(vcwrap, tmp_path / "wrap", toolkit, "--cuda-arch", capabilities)).stdout
    assert ("share_ptx = family" in printed, "since sm_75 would reuse" in printed) == (helps, helps)


def test_a_port_gets_its_targets_macros_and_options(tensorflow, source):
    targets = ("cub_headers", "cufft_headers", "curand_headers", "cusolver_headers", "cusparse_headers", "nvtools")
    files = {
        "BUILD.tpl": "".join(f'name = "{name}",\n' for name in targets),
        "build_defs.bzl.tpl": 'return if_cuda(["-x", "cuda", "-DPORTED"] + %{more})\n',
        "cuda_config.h.tpl": '#define TF_CUFFT_VERSION "%{a}"\n#define TF_CUDART_VERSION "%{b}"\n',
    }
    write_files(source / "third_party/gpus/cuda", files)
    write_files(source, {"tensorflow/workspace.bzl": '    path = "../cudnn-frontend",\n'})
    printed = tensorflow().stdout
    assert f"from {source.parent}/cudnn-frontend, which is not there" in printed
    assert "need patches of yours" not in printed
    assert '#define TF_CUFFT_VERSION "11"\n' in (source / CONFIG).read_text()
    package = (source / CONFIG).parents[1]
    assert '["-x", "cuda", "-DPORTED"]' in (package / "build_defs.bzl").read_text()
    assert not (package / "guard").exists()


def test_what_the_set_up_would_ignore_is_reported_first(tensorflow, source):
    write_files(source, {"third_party/gpus/cuda_configure.bzl": ""})
    assert "no patch there has an effect" in tensorflow().stdout
    commit = "-c user.name=a -c user.email=a commit -am a"
    for commands in (("init", "add .", commit), ("tag v1.15.5", commit)):
        for command in commands:
            run("git", *command.split(), cwd=source)
        write_files(source, {"third_party/gpus/cuda_configure.bzl": "# mine\n"})
        assert "does not use your changes to third_party/gpus/cuda_configure.bzl" in tensorflow().stdout
    write_files(source, {"third_party/gpus/cuda/BUILD.tpl": 'name = "npp",\n'})
    result = tensorflow(check=False)
    assert (result.returncode, "lacks this checkout's npp" in result.stdout) == (1, True)


def environment(root, version, numpy):
    metadata = f"lib/python{version}/site-packages/numpy-{numpy}.dist-info/METADATA"
    return write_files(root, {"bin/python": "", metadata: f"Name: numpy\nVersion: {numpy}\n"})


def test_advice_on_python_can_be_followed(tensorflow, source, tmp_path):
    printed = tensorflow("--python", environment(tmp_path / "new", "3.12", "1.26.4")).stdout
    assert ("install Python 3.7" in printed, "numpy<" in printed) == (True, False)
    assert "'numpy<1.19'" in tensorflow("--python", environment(tmp_path / "old", "3.7", "1.21.6")).stdout

    port = """'numpy >= 1.22.0, < 1.24;python_version>="3.7"',\n'Programming Language :: Python :: 3.8',\n"""
    write_files(source, {"tensorflow/tools/pip_package/setup.py": port})
    assert "'numpy>=1.22.0,<1.24'" in tensorflow("--python", environment(tmp_path / "port", "3.8", "1.18.5")).stdout


def test_a_cross_build_is_advised_packages_for_windows(vcwrap, tensorflow, real_studio, source, tmp_path):
    python, wrap = tool("python-windows-3.7"), tmp_path / "wrap"
    options = ("--vs", real_studio.root, "--cuda", windows_toolkit(), "--python", python, "--bazel", "0.26.1")
    vcwrap("init", wrap, "--backend", "msvc", *options, env=NO_AMBIENT)
    write_files(source, {"tools/python_bin_path.sh": "export PYTHON_BIN_PATH=/usr/bin/python3\n"})
    printed = tensorflow(directory=wrap, check=False).stdout
    installs = [line for line in printed.splitlines() if "pip install" in line]
    assert all("--platform=win_amd64" in line for line in installs)
    assert all(name in "".join(installs) for name in ("nvidia-cudnn-cu13", "cublas", "keras_preprocessing"))
    assert "would label the wheel as one for Linux" in printed
    assert "is a Python for Windows" in tensorflow("--python", python, directory=wrap, check=False).stdout


def test_the_wheels_set_up_goes_without_harm_to_what_it_links_to(vcwrap, tensorflow, real_studio, source, tmp_path):
    wrap, before = tmp_path / "wrap", contents(source)
    options = ("--backend", "msvc", "--vs", real_studio.root, "--cuda", "none", "--bazel", "0.26.1")
    vcwrap("init", wrap, *options, "--python", tool("python-windows-3.7"))
    tensorflow(directory=wrap)
    assert "There is nothing to change" in tensorflow(directory=wrap).stdout
    vcwrap("init", wrap, "--python", "none")
    assert "tools/python_bin_path.sh: removed" in tensorflow(directory=wrap).stdout
    assert not (source / ".vcwrap-tensorflow/packages").exists()
    tensorflow("--undo")
    assert contents(source) == before


def test_a_directory_without_cuda_sets_up_a_build_for_the_cpu(vcwrap, tensorflow, source, tmp_path):
    tensorflow()
    plain = init(vcwrap, tmp_path / "plain", "none")
    tensorflow(directory=plain)
    assert not [word for word in options(source) if "cuda" in word.replace(str(tmp_path), "") and word.startswith("--")]
    assert not (source / CONFIG).exists()
    write_files(source, {".tf_configure.bazelrc": "build --config=cuda\n"})
    assert "was configured for CUDA" in tensorflow(directory=plain, check=False).stdout


@pytest.mark.parametrize("answer", ["--copt=-march=native", "--define=override_eigen_strong_inline=true"])
def test_a_cross_build_refuses_answers_for_one_system(vcwrap, tensorflow, source, tmp_path, answer):
    vcwrap("init", tmp_path / "wrap", "--backend", "mingw", "--cuda", "none", "--bazel", "0.26.1")
    write_files(source, {".tf_configure.bazelrc": f"build --jobs=2\nbuild:opt {answer}\n"})
    result = tensorflow(directory=tmp_path / "wrap", check=False)
    assert (result.returncode, ".tf_configure.bazelrc:2" in result.stdout) == (1, True)


@pytest.mark.parametrize(
    ("version", "files", "message"),
    [
        ("1.12", {}, "TensorFlow 1.12 is not supported"),
        ("2.10", {}, "TensorFlow 2.10 is not supported: vcwrap knows configure's answers only for 1.13 to 2.0."),
        (
            "2.4",
            {
                "third_party/gpus/cuda/BUILD.tpl": 'name = "cublas",\nname = "cublasLt",\n',
                "third_party/gpus/cuda/build_defs.bzl.tpl": "def if_cuda(a):\ndef cuda_library(a):\n",
                "third_party/gpus/cuda/cuda_config.h.tpl": "#define TF_CUDA_VERSION 1\n#define TF_NPP_VERSION 1\n",
            },
            "lacks this version's cublasLt, cuda_library, TF_NPP_VERSION.",
        ),
        ("1.13", {}, "the native back end needs 0.24 or later"),
        ("1.15", {".bazelrc": ""}, "does not read .bazelrc.user"),
        ("1.15", {".vcwrap-tensorflow/mine": ""}, "was not made by vcwrap"),
    ],
)
def test_refusals(vcwrap, wrap, tmp_path, version, files, message):
    source = write_files(checkout(tmp_path / "source", version), files)
    before = contents(source)
    result = vcwrap("tensorflow", wrap, source, "--force", check=False)
    assert (result.returncode, message in result.stderr, contents(source)) == (1, True, before), result


def test_a_space_in_the_checkouts_path_is_reported(vcwrap, wrap, tmp_path):
    result = vcwrap("tensorflow", wrap, checkout(tmp_path / "my source"), check=False)
    assert (result.returncode, "the checkout's path has a space" in result.stdout) == (1, True)


def test_another_project_is_no_checkout(vcwrap, wrap, tmp_path):
    assert "is not a checkout of TensorFlow" in vcwrap("tensorflow", wrap, tmp_path, check=False).stderr
    assert "there is no folder" in vcwrap("tensorflow", wrap, tmp_path / "absent", check=False).stderr


def test_import_libraries_follow_the_dlls_of_wheels(vcwrap, real_studio, tmp_path):
    toolkit, wrap = whole_toolkit(tmp_path, "windows"), tmp_path / "wrap"
    vcwrap("init", wrap, "--backend", "msvc", "--vs", real_studio.root, "--cuda", toolkit)
    library = wrap / "cuda/lib/x64/cudnn.lib"
    assert "cudnnAnswer" in run(wrap / "bin/dumpbin", "/exports", library).stdout
    assert (wrap / "cuda/lib/x64/cudart.lib").samefile(toolkit / "lib/x64/cudart.lib")
    written = library.stat().st_mtime_ns
    shutil.move(toolkit / "bin/x86_64/cufft64_11.dll", toolkit / "bin/x86_64/cufft64_12.dll")
    (toolkit / "bin/x86_64/curand64_13.dll").unlink()
    vcwrap("init", wrap)
    vcwrap("verify", wrap)
    assert library.stat().st_mtime_ns == written
    assert b"cufft64_12.dll" in library.with_name("cufft.lib").read_bytes()
    assert not library.with_name("curand.lib").exists()
