"""`init` with CUDA: the choice of a pair, the architectures, and the view of the toolkit."""

import os
import shutil

import pytest

from rigs import ROOT, Vcwrap, run, tool, write_files
from rigs.llvm import LLVM_VERSION
from rigs.toolkits import HEADERS, NO_AMBIENT, facts, small_toolkit, snapshot, windows_libclang, windows_toolkit
from rigs.visual_studio import visual_studio

NO_GCC_12 = ("#if __GNUC__ > 14", "#if __GNUC__ > 11")
NO_COMPILER = ("#if __GNUC__ > 14", "#if 1")
NO_LIBCLANG = {"VCWRAP_LIBCLANG": "/nonexistent/libclang.so"}


@pytest.fixture(autouse=True)
def _no_ambient(monkeypatch):
    for name in NO_AMBIENT:
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def wrap(tmp_path):
    return tmp_path / "wrap"


@pytest.fixture
def init(vcwrap, wrap):
    return lambda *flags, **options: vcwrap("init", wrap, "--backend", "native", *flags, **options)


@pytest.fixture
def refusal(vcwrap, wrap):
    def refused(*flags, **options):
        message = vcwrap.refusal("init", wrap, "--backend", "native", *flags, **options)
        assert not (wrap / "vcwrap.lock").exists()
        return message

    return refused


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    return small_toolkit(tmp_path_factory.mktemp("small"))


def test_real_toolkit_and_cudnn(init, wrap, tmp_path):
    toolkit, cudnn, view = tool("cuda-12.9"), tool("cudnn-9"), wrap / "cuda"
    output = init("--cuda", toolkit, "--cudnn", cudnn, "--cuda-arch", "7.5,sm_90a,10.3,12.0").stdout
    assert "according to the headers, read by libclang" in output
    assert "may differ" not in output
    for name in ("TF_CUDA_PATHS", "CUDA_TOOLKIT_PATH", "CUDNN_INSTALL_PATH"):
        assert f"export {name}={view}\n" in output

    known = facts(wrap)
    assert (known["cuda"], known["cudnn"], known["compiler_family"]) == ("12.9.86", "9.10.1", "gcc")
    listed = run(toolkit / "bin/nvcc", "--list-gpu-code").stdout.split()
    assert {f"sm_{number}" for number in known["cuda_architectures"].split()} == set(listed)
    assert {"--threads", "--frandom-seed", "--orig_src_path_name"} <= set(known["nvcc_flags"].split())
    lock = (wrap / "vcwrap.lock").read_text()
    for part in ("bin/nvcc", "bin/ptxas", "bin/cudafe++", "nvvm/bin/cicc", "nvvm/libdevice/libdevice.10.bc"):
        assert run("sha256sum", toolkit / part).stdout.split()[0] in lock
    assert not any(str(place) in lock for place in (toolkit, cudnn, tmp_path, "/usr"))

    # What TensorFlow's configure looks for.
    for pattern in (
        *("include/cuda.h", "include/cudnn.h", "include/cudnn_version.h", "extras/CUPTI/include/cupti.h"),
        *("lib64/libcudart.so.12*", "lib64/libcudnn.so.9*", "lib64/libcurand.so.10*", "lib64/libcudart_static.a"),
        *("extras/CUPTI/lib64/libcupti.so*", "nvvm/libdevice/libdevice*.10.bc", "bin/crt/link.stub"),
    ):
        assert next(view.glob(pattern)).is_file()
    assert "\n#define CUDNN_MAJOR 9\n#define CUDNN_MINOR 10\n" in (view / "include/cudnn.h").read_text()
    assert not list(view.glob("lib64/libstdc++*"))
    assert (view / "lib64/libcudnn.so.9").is_symlink()

    # The view is a working toolkit, which reads its own headers.
    source = write_files(tmp_path, {"k.cu": "#include <cudnn.h>\n__global__ void k() {}\nint main() {}\n"}) / "k.cu"
    run(view / "bin/nvcc", "-arch=sm_75", source, "-o", tmp_path / "k", "-MD", "-MF", tmp_path / "k.d")
    assert str(toolkit) not in (tmp_path / "k.d").read_text()


def test_the_lock_ignores_where_things_lie(vcwrap, small, tmp_path):
    moved = shutil.copytree(small, tmp_path / "my CUDA é, 100%")
    for name, toolkit in (("a", small), ("deeper/b c", moved / "bin/nvcc")):
        vcwrap("init", tmp_path / name, "--backend", "native", "--cuda", toolkit)
    assert (tmp_path / "a/vcwrap.lock").read_text() == (tmp_path / "deeper/b c/vcwrap.lock").read_text()
    (moved / "include/cuda_fp16.h").write_text("")
    assert vcwrap("verify", tmp_path / "deeper/b c", check=False).returncode == 1


def test_a_second_init_keeps_the_view_and_a_third_changes_it(init, wrap, small):
    init("--cudnn", tool("cudnn-9"), env={"CUDA_PATH": small})
    before = snapshot(wrap / "cuda")
    assert "from the last init" in init().stdout
    assert before.items() <= snapshot(wrap / "cuda").items()
    init("--cudnn", tool("cudnn-7"))
    assert sorted(path.name for path in (wrap / "cuda").rglob("*cudnn*")) == [
        *("cudnn.h", "libcudnn.so", "libcudnn.so.7", "libcudnn.so.7.6.5")
    ]
    init("--cuda", "none", env={"CUDA_PATH": small})
    assert "cuda" not in facts(wrap)
    assert not (wrap / "cuda").exists()
    assert (small / "bin/nvcc").exists()


def test_the_view_is_never_its_own_source(vcwrap, init, wrap, small):
    init("--cuda", small)
    assert "name the toolkit itself" in vcwrap.refusal("init", wrap, "--cuda", wrap / "cuda")
    assert not vcwrap.json("list", "--json", env={"CUDA_PATH": wrap / "cuda"})["cuda"]


def test_the_headers_decide_and_not_the_table(init, wrap, tmp_path):
    """By the table, CUDA 12.9 takes gcc 12. This one's header does not, and only libclang can know."""
    toolkit = small_toolkit(tmp_path / "cuda", gate=NO_GCC_12)
    output = init("--cuda", toolkit).stdout
    assert facts(wrap)["compiler_family"] == "clang"
    assert "gcc 12.2.0 was passed over" in output
    assert f"read by libclang {LLVM_VERSION}" in output
    assert "built-in table (VCWRAP_LIBCLANG does not load" in init(env=NO_LIBCLANG).stdout
    assert facts(wrap)["compiler_family"] == "gcc"


def test_a_future_release_needs_no_table(init, tmp_path):
    toolkit = small_toolkit(tmp_path / "cuda", "19.1.5")
    assert "It accepts gcc" in init("--cuda", toolkit).stdout
    assert "is unknown" in init(env=NO_LIBCLANG).stdout


def test_no_pair(init, refusal, wrap, tmp_path):
    toolkit = small_toolkit(tmp_path / "cuda", gate=NO_COMPILER)
    message = refusal("--cuda", toolkit)
    assert "unsupported GNU version" in message
    assert "--allow-unsupported" in message
    assert "warning: going on without CUDA" in init(env={"CUDA_PATH": toolkit}).stderr
    assert "cuda" not in facts(wrap)
    assert "UNSUPPORTED" in init("--cuda", toolkit, "--allow-unsupported").stdout
    assert facts(wrap)["cuda_host_compiler"] == "unsupported"


def test_among_found_toolkits_one_that_works_wins(init, wrap, small, tmp_path):
    refusing = small_toolkit(tmp_path / "cuda", "12.8.1", gate=NO_COMPILER)
    found = {"CUDA_PATH": windows_toolkit(), "CUDA_HOME": refusing, "PATH": f"{small}/bin:{os.environ['PATH']}"}
    result = init(env=found)
    assert (facts(wrap)["cuda"], result.stderr) == ("12.9.86", "")
    assert "may differ from run to run" in result.stdout


def test_a_broken_toolkit(init, refusal, wrap, tmp_path):
    toolkit = small_toolkit(tmp_path / "cuda")
    (toolkit / "nvvm/bin/cicc").unlink()
    assert "has no cicc" in refusal("--cuda", toolkit)
    assert "has no cicc" in init(env={"CUDA_PATH": toolkit}).stderr
    assert "nvcc" not in (wrap / "vcwrap.lock").read_text() + (wrap / "vcwrap.local").read_text()


def test_wrong_places(refusal, small, tmp_path):
    assert "does not exist" in refusal("--cuda", tmp_path / "missing")
    assert "is not a CUDA toolkit" in refusal("--cuda", ROOT / "docs")
    assert "has no nvcc" in refusal("--cuda", tool("cudart-windows-12.9"))
    assert "is for Windows" in refusal("--cuda", windows_toolkit())
    assert "holds no include/cudnn.h" in refusal("--cuda", small, "--cudnn", small)
    assert "not a program" in refusal(env={"CC": "ccache gcc"})


def test_cc_chooses_the_compiler_and_is_remembered(init, wrap):
    assert f"clang {LLVM_VERSION}" in init("--cuda", "none", env={"CC": f"clang-{LLVM_VERSION}"}).stdout
    lock = (wrap / "vcwrap.lock").read_text()
    init(env={"PATH": f"{wrap}/bin:{os.environ['PATH']}", "CC": wrap / "bin/cc", "AR": "ar"})
    assert (wrap / "vcwrap.lock").read_text() == lock


@pytest.mark.parametrize(
    ("version", "has", "asked", "lacked"),
    [
        ("8.0.61", "20 21 30 62", "7.5", "sm_75"),
        ("11.0.2", "35 80", "3.5,3.0", "sm_30"),
        ("10.1.105", "30 75", "10.1", "sm_101"),
    ],
)
def test_an_old_nvcc_lacks_an_architecture(refusal, tmp_path, version, has, asked, lacked):
    message = refusal("--cuda", small_toolkit(tmp_path / "cuda", version, architectures=has), "--cuda-arch", asked)
    assert f"cannot compile for {lacked}; it has sm_{has.replace(' ', ', sm_')}" in message


def test_real_nvcc_lacks_an_architecture(refusal):
    assert "sm_70; it has sm_75, sm_80" in refusal("--cuda", tool("cuda-13.0"), "--cuda-arch", "7.0,7.5")


def test_architectures_from_tensorflows_variable(init, refusal, wrap, small):
    assert "TF_CUDA_COMPUTE_CAPABILITIES" in refusal("--cuda", small, env={"TF_CUDA_COMPUTE_CAPABILITIES": "3.5"})
    init("--cuda", small, env={"TF_CUDA_COMPUTE_CAPABILITIES": "8.0,7.5"})
    assert "architectures = sm_75,sm_80\n" in (wrap / "vcwrap.ini").read_text()


def test_native_architecture(init, refusal, wrap, small, tmp_path):
    """The driver and nvidia-smi are stand-ins."""
    driver = """
        #include <string.h>
        int cuInit(unsigned flags) { return STATUS; }
        int cuDeviceGetCount(int *count) { *count = 2; return 0; }
        int cuDeviceGet(int *device, int index) { *device = index; return 0; }
        int cuDeviceGetName(char *name, int size, int device) { strcpy(name, "Card"); return 0; }
        int cuDeviceGetAttribute(int *value, int what, int device) { *value = what == 75 ? 9 - device : 0; return 0; }
    """
    machine = write_files(tmp_path / "machine", {"driver.c": driver, "nvidia-smi": "#!/bin/sh\nexit 9\n"})
    env = {"LD_LIBRARY_PATH": machine, "PATH": f"{machine}:{os.environ['PATH']}"}
    flags = ("--cuda", small, "--cuda-arch", "native")

    def install_driver(status):
        run("gcc", "-shared", "-fPIC", f"-DSTATUS={status}", "driver.c", "-o", "libcuda.so.1", cwd=machine)

    install_driver(100)
    assert "no GPU was found (NVIDIA's driver reports error 100" in refusal(*flags, env=env)
    write_files(machine, {"nvidia-smi": "#!/bin/sh\necho '7.5, Tesla T4'\n"})
    assert "nvidia-smi: Tesla T4 (7.5)" in init(*flags, env=env).stdout
    install_driver(0)
    init(*flags, env=env)
    assert "architectures = sm_80,sm_90\n" in (wrap / "vcwrap.ini").read_text()


def test_the_helper_is_found_in_libexec_and_missed_politely(vcwrap, wrap, small, tmp_path):
    for folder in ("bin", "libexec/vcwrap"):
        (tmp_path / folder).mkdir(parents=True)
    installed = Vcwrap(shutil.copy(vcwrap.path, tmp_path / "bin/vcwrap"))
    assert "vcwrap-inspect is not beside" in installed("init", wrap, "--backend", "native", "--cuda", small).stdout
    shutil.copy(ROOT / "build/bin/vcwrap-inspect", tmp_path / "libexec/vcwrap")
    assert "read by libclang" in installed("init", wrap).stdout
    assert (wrap / "bin/vcwrap-inspect").is_file()


def require_cuda(studio, toolset, version, style):
    """Gives a stand-in toolset the STL's check, in one of the three forms that it has had."""
    message = f"Unexpected compiler version, expected CUDA {version} or newer."
    refusal = {
        "error": f"#error STL1002: {message}",
        "pragma": f'__pragma(message("error STL1002: {message}")) static_assert(false, "Error in usage.");',
        "assert": f'static_assert(false, "error " "STL1002" ": " "{message}");',
    }[style]
    check = f"#include <vcruntime.h>\n#if defined(__CUDACC__) && __CUDACC_VER_MAJOR__ < {version}\n{refusal}\n#endif\n"
    write_files(studio.toolsets[toolset], {"include/yvals_core.h": check})


@pytest.mark.parametrize("style", ["error", "pragma", "assert"])
def test_the_stl_is_the_second_gate(vcwrap, wrap, tmp_path, style):
    studio = visual_studio(tmp_path / "drive", 2022)
    require_cuda(studio, "14.44.35207", 14, style)
    message = vcwrap.refusal("init", wrap, "--backend", "msvc", "--vs", studio.root, "--cuda", windows_toolkit())
    assert "STL1002: Unexpected compiler version, expected CUDA 14 or newer." in message


def test_visual_studio_2026_alone(vcwrap, wine, wrap, tmp_path):
    studio = visual_studio(tmp_path / "drive", 2026)
    flags = ("init", wrap, "--backend", "msvc", "--vs", studio.root)
    message = vcwrap.refusal(*flags, "--cuda", windows_toolkit())
    assert "refuses _MSC_VER 1950" in message
    assert "14.20 to 14.49, or CUDA 13.2" in message
    assert "is for Linux" in vcwrap.refusal(*flags, "--cuda", tool("cuda-13.0"))
    vcwrap(*flags, "--cuda", windows_toolkit(), "--allow-unsupported")
    assert (facts(wrap)["cuda"], facts(wrap)["cuda_host_compiler"]) == ("13.0.88", "unsupported")


@pytest.mark.own_program
def test_on_windows_the_newest_toolset_that_passes_both_gates(vcwrap_exe, wine, tmp_path):
    studio = visual_studio(
        tmp_path / "drive", 2026, toolsets=["14.29.30133", "14.39.33519", "14.44.35207", "14.50.35717"]
    )
    require_cuda(studio, "14.44.35207", 14, "assert")
    require_cuda(studio, "14.39.33519", 11, "assert")
    cudnn = write_files(tmp_path / "cudnn", {"bin/cudnn64_7.dll": "MZ", "lib/x64/cudnn.lib": "!<arch>\n"})
    shutil.copytree(tool("cudnn-7") / "include", cudnn / "include")
    wrap = wine.directory() / "wrap"
    flags = ("--vs", studio.root, "--cuda", windows_toolkit(), "--cudnn", cudnn)
    output = vcwrap_exe("init", wrap, *flags, env={"VCWRAP_LIBCLANG": windows_libclang()}).stdout
    assert "It accepts MSVC 14.39.33519, according to the headers, read by libclang 18.1.1" in output
    assert 'set "TF_CUDA_PATHS=C:/' in output
    assert facts(wrap)["toolset"] == "14.39.33519"
    for name in (
        "bin/cudart64_13.dll",
        "bin/cudnn64_7.dll",
        "lib/x64/cudart.lib",
        "lib/x64/cudnn.lib",
        "include/cudnn.h",
    ):
        assert (wrap / "cuda" / name).is_file()
        assert not (wrap / "cuda" / name).is_symlink()
    assert "V13.0.88" in wine.run(wrap / "cuda/bin/nvcc.exe", "--version").stdout


@pytest.mark.wide
def test_the_table_agrees_with_the_real_headers(vcwrap, tmp_path):
    """For each real toolkit, libclang and the table let the same compilers through."""
    for name, newest in (("cuda-12.9", 14), ("cuda-13.0", 15)):
        assert (tool(name) / HEADERS / "crt/host_config.h").is_file()
        for major in (newest, newest + 1):
            script = f'#!/bin/sh\nexec gcc -U__GNUC__ -D__GNUC__={major} -w "$@"\n'
            compiler = write_files(tmp_path, {"gcc-next": script}) / "gcc-next"
            for env in ({}, NO_LIBCLANG):
                flags = ("--backend", "native", "--cuda", tool(name))
                result = vcwrap("init", tmp_path / "wrap", *flags, env={"CC": compiler, **env}, check=False)
                assert (result.returncode == 0) == (major == newest), result
