"""The wrappers in front of the real nvcc for Linux, and the native back end."""

import fcntl
import os
import random
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from rigs import run, tool, write_files
from rigs.cuda_objects import (
    ANONYMOUS_KERNEL,
    AWKWARD_DEFINITIONS,
    FACTOR_HEADER,
    cuobjdump,
    definitions_source,
    images,
    machine_code,
)

KERNEL = {"src/k.cu": ANONYMOUS_KERNEL, "src/factor.h": FACTOR_HEADER}
WIDE = pytest.mark.wide


def init(vcwrap, directory: Path, toolkit: Path, *options: str) -> Path:
    vcwrap("init", directory, "--backend", "native", "--cuda", toolkit, "--cuda-arch", "8.0", *options)
    return directory / "bin"


@pytest.fixture(scope="module", params=["13.0", pytest.param("12.9", marks=WIDE)])
def toolkit(request) -> Path:
    return tool(f"cuda-{request.param}")


@pytest.fixture(scope="module")
def programs(vcwrap, toolkit, tmp_path_factory) -> Path:
    return init(vcwrap, tmp_path_factory.mktemp("native") / "wrap", toolkit)


@pytest.fixture(scope="module")
def programs_elsewhere(vcwrap, toolkit, tmp_path_factory) -> Path:
    """The same toolchain, from a copy of the toolkit, in a directory whose name nvcc cannot take as it is."""
    root = tmp_path_factory.mktemp("elsewhere")
    run("cp", "-al" if toolkit.stat().st_dev == root.stat().st_dev else "-a", toolkit, root / "another toolkit")
    return init(vcwrap, root / "it's $here, é", root / "another toolkit")


def prerequisites(makefile: Path) -> list[str]:
    return makefile.read_text().replace("\\\n", "").split()[1:]


@pytest.mark.quick
def test_tensorflow_compile(programs, tmp_path) -> None:
    source = """
        #include "lib/both.h"
        #if __CUDA_ARCH__ == 750
        #include <old.h>
        #endif
        #ifndef __AVX2__
        #error the host flag is missing
        #endif
        constexpr float half(float x) { return x / 2; }
        __global__ void kernel(float *x) { int unused; *x = half(*x) * x[1]; }
    """
    arguments = """
        -MD -MF k.d -frandom-seed=k.o -iquote . -isystem system -std=c++17 -fPIC -O2 -mavx2 -x cuda -DGOOGLE_CUDA=1
        -nvcc_options=relaxed-constexpr -nvcc_options=ftz=true -nvcc_options=disable-warnings --cuda_log
        --cuda-gpu-arch=sm_75 --cuda-gpu-arch=sm_86 --cuda-include-ptx=sm_86 -Xcuda-fatbinary=--compress-all
        -c k.cu.cc -o k.o
    """
    files = {"k.cu.cc": source, "lib/both.h": "", "system/old.h": "", "k.o.params": "\n".join(arguments.split())}
    write_files(tmp_path, files)
    (tmp_path / "tmp").mkdir()
    result = run("env", "-i", f"TMPDIR={tmp_path}/tmp", programs / "cc", "@k.o.params", cwd=tmp_path)
    assert result.stderr == ""
    assert "--ftz=true" in result.stdout
    assert images(tmp_path / "k.o") == {"sm_75.cubin", "sm_86.cubin", "sm_86.ptx"}
    assert ".FTZ" in cuobjdump(tmp_path / "k.o", "--dump-sass")
    assert sorted(prerequisites(tmp_path / "k.d")) == ["k.cu.cc", "lib/both.h", "system/old.h"]
    assert not any((tmp_path / "tmp").iterdir())


def test_definitions_arrive_intact(programs, tmp_path) -> None:
    generator = random.Random(5)
    pieces = [*"a ,;$`%&'#(){}*?~!<>|=", '\\"', "\\\\", "\\n", "é"]
    strings = [f'"{"".join(generator.choices(pieces, k=generator.randrange(8)))}"' for _ in range(200)]
    definitions = AWKWARD_DEFINITIONS + [text for text in strings if "??" not in text]
    write_files(tmp_path, {"k.cu": definitions_source(definitions)})
    flags = [f"-DD{index}={text}" for index, text in enumerate(definitions)]
    run(programs / "cc", *flags, "-c", "k.cu", cwd=tmp_path)


def test_awkward_directories(programs_elsewhere, tmp_path) -> None:
    names = ["a b", "c,d", "e$f", "g`h", "i'j", "k#é"]
    source = "".join(f"#include <{index}.h>\n" for index in range(len(names)))
    project = write_files(tmp_path / "a project", {f"{name}/{index}.h": "" for index, name in enumerate(names)})
    write_files(project, {"my src/k 1.cu": source, "a temp/keep": ""})
    arguments = [
        *(f"-I{name}" for name in names),
        "--cuda-gpu-arch=sm_75,sm_80",
        "-c",
        "my src/k 1.cu",
        "/showIncludes",
    ]
    result = run(programs_elsewhere / "cc", *arguments, cwd=project, env={"TMPDIR": project / "a temp"})
    assert result.stdout.splitlines() == [f"Note: including file: {name}/{index}.h" for index, name in enumerate(names)]
    assert {path.name for path in project.iterdir()} == {*names, "my src", "a temp", "k 1.o"}


def test_the_build_chooses_architectures_before_init(programs, tmp_path) -> None:
    write_files(tmp_path, KERNEL)
    run(programs / "cc", "-c", "src/k.cu", cwd=tmp_path, env={"TF_CUDA_COMPUTE_CAPABILITIES": "sm_75,compute_89"})
    assert images(tmp_path / "k.o") == {"sm_75.cubin", "sm_89.cubin", "sm_89.ptx"}
    result = run(
        programs / "cc", "-c", "src/k.cu", cwd=tmp_path, env={"TF_CUDA_COMPUTE_CAPABILITIES": "3.5"}, check=False
    )
    assert result.returncode == 1
    assert "cannot compile for sm_35" in result.stderr
    assert "change TF_CUDA_COMPUTE_CAPABILITIES" in result.stderr


def test_failure_leaves_nothing(programs, tmp_path) -> None:
    write_files(tmp_path, {"k.cu": "__global__ void kernel() { undeclared(); }", "k.o": "stale", "tmp/keep": ""})
    arguments = ["-c", "k.cu", "-MD", "--cuda-gpu-arch=sm_75,sm_80"]
    result = run(programs / "cc", *arguments, cwd=tmp_path, env={"TMPDIR": tmp_path / "tmp"}, check=False)
    assert result.returncode != 0
    assert "k.cu(1): error" in result.stderr
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["k.cu", "keep", "tmp"]


def test_a_changed_header_costs_the_output_and_no_other_file(vcwrap, toolkit, tmp_path) -> None:
    programs = init(vcwrap, write_files(tmp_path, {"k.cu": "", "k.o": "another build's"}) / "wrap", toolkit)
    with (programs.parent / "cuda/include/driver_types.h").open("a") as header:
        header.write("\n")
    result = run(programs / "nvcc", "-MD", "-ptx", "k.cu", "-o", "named.ptx", cwd=tmp_path, check=False)
    assert (result.returncode, "driver_types.h" in result.stderr) == (1, True)
    assert not (tmp_path / "named.ptx").exists()
    assert (tmp_path / "k.o").read_text() == "another build's"


def test_interruption_leaves_nothing(programs, tmp_path) -> None:
    write_files(tmp_path, {"k.cu": "#include <thrust/sort.h>\n", "tmp/keep": ""})
    environment = {**os.environ, "TMPDIR": str(tmp_path / "tmp")}
    with subprocess.Popen([programs / "cc", "-c", "k.cu"], cwd=tmp_path, env=environment) as wrapper:
        while wrapper.poll() is None and not any(tmp_path.glob("tmp/*/*.ii")):
            time.sleep(0.05)
        wrapper.terminate()
    assert wrapper.returncode == -signal.SIGTERM
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["k.cu", "keep", "tmp"]


def in_two_places(tmp_path: Path, places: list[Path], commands: list[str], output: str) -> list[bytes]:
    outputs = []
    for index, programs in enumerate(places):
        project = write_files(tmp_path / ("one", "the/other one")[index], KERNEL)
        for file in project.glob("src/*"):
            os.utime(file, (10**9 + index, 10**9 + index))
        for command in commands:
            run(programs / "cc", *command.split(), cwd=project, env={"TZ": ("UTC", "Asia/Tokyo")[index]})
        outputs.append((project / output).read_bytes())
    return outputs


@pytest.mark.parametrize(
    "flags",
    [
        pytest.param("-O2", marks=WIDE),
        "-g -nvcc_options=lineinfo -include cuda/std/array --cuda-gpu-arch=sm_75,sm_80",
        "-g -nvcc_options=device-debug -fgpu-rdc",
        pytest.param("-g -nvcc_options=lineinfo --cuda-include-ptx=sm_90", marks=WIDE),
    ],
)
def test_same_bytes(programs, programs_elsewhere, tmp_path, flags: str) -> None:
    first, second = in_two_places(tmp_path, [programs, programs_elsewhere], [f"{flags} -c src/k.cu"], "k.o")
    assert first == second


def test_same_bytes_from_the_device_link(programs, programs_elsewhere, tmp_path) -> None:
    commands = ["-g -fgpu-rdc -c src/k.cu", "-g -x cuda --cuda-device-link k.o -o all.o"]
    first, second = in_two_places(tmp_path, [programs, programs_elsewhere], commands, "all.o")
    assert first == second


def test_line_information_keeps_its_meaning(programs, toolkit, tmp_path) -> None:
    write_files(tmp_path, KERNEL)
    run(programs / "nvcc", "-lineinfo", "-c", "src/k.cu", "-o", "ours.o", cwd=tmp_path)
    run(toolkit / "bin/nvcc", "-lineinfo", "-arch=sm_80", "-c", "src/k.cu", "-o", "plain.o", cwd=tmp_path)
    assert machine_code(tmp_path / "ours.o") == machine_code(tmp_path / "plain.o") != {}
    run(programs / "nvcc", "-lineinfo", "-cubin", "src/k.cu", cwd=tmp_path)
    listing = run(toolkit / "bin/nvdisasm", "--print-line-info", tmp_path / "k.cubin").stdout
    assert 'File "src/k.cu", line 4' in listing


def test_relocatable_code_links_and_starts(programs, tmp_path) -> None:
    """The two k.cu have one name and no symbol of their own, and the launch from the device needs libcudadevrt."""
    main = """
        __device__ int other();
        __global__ void child(int *x) { *x = other(); }
        __global__ void parent(int *x) { child<<<1, 1>>>(x); }
        int main() { parent<<<1, 1>>>(nullptr); return 42; }
    """
    kernels = {f"{name}/k.cu": ANONYMOUS_KERNEL for name in "ab"}
    write_files(tmp_path, {**kernels, "factor.h": FACTOR_HEADER, "main.cu": main})
    write_files(tmp_path, {"other.cu": "__device__ int other() { return 7; }"})
    objects = []
    for index, source in enumerate([*kernels, "main.cu", "other.cu"]):
        objects.append(f"{index}.o")
        run(programs / "cc", "-fgpu-rdc", "-I.", "-c", source, "-o", objects[-1], cwd=tmp_path)
    run(programs / "ar", "rcs", "libother.a", objects.pop(), cwd=tmp_path)
    run(programs / "cc", "-x", "cuda", "--cuda-device-link", *objects, "libother.a", "-o", "all.o", cwd=tmp_path)
    run(programs / "nvcc", "--no-device-link", *objects, "all.o", "libother.a", "-o", "main", cwd=tmp_path)
    assert run(tmp_path / "main", check=False).returncode == 42


def test_nvcc_dialect(programs, tmp_path) -> None:
    options = '-DA=1,B=2 "-Imy include" -gencode arch=compute_75,code=sm_75 --options-file more'
    source = '#include <h.h>\nstatic_assert(A + B + __AVX2__ == 4, "");\n__global__ void kernel() {}'
    write_files(tmp_path, {"k.cu": source, "my include/h.h": "", "options": options, "more": "-MD\r\n-MT all\r\n"})
    run(programs / "nvcc", "-c", "k.cu", "-o", "out.o", "-optf", "options", "-fPIC", "/arch:AVX2", cwd=tmp_path)
    assert images(tmp_path / "out.o") == {"sm_75.cubin"}
    assert (tmp_path / "out.d").read_text() == "all: \\\n  k.cu \\\n  my\\ include/h.h\n"
    assert "Cuda compilation tools" in run(programs / "nvcc", "--version").stdout
    write_files(tmp_path, {"more": "-optf more"})
    assert "names itself" in run(programs / "nvcc", "-optf", "more", cwd=tmp_path, check=False).stderr


def test_every_option_of_nvcc_stays_its_own(vcwrap, programs, toolkit) -> None:
    """None is taken for the host compiler's, and no value for a source."""
    text = run(toolkit / "bin/nvcc", "--help").stdout.replace("\n--dependency-output", "\n--dependency-output <file>")
    options = re.findall(r"^(--\S+) +([<{\[e]\S*(?: name>)?)? *\((-\S+)\)", text, re.MULTILINE)
    calls = [[name, "1"] if value else [name] for long, value, short in options for name in (long, short)]
    calls = [words for words in calls if words[0] not in ("--options-file", "-optf")]
    assert len(calls) > 250
    answer = vcwrap.json(
        "explain", programs.parent, "--json", "--", "nvcc", *(word for words in calls for word in words)
    )
    assert [argument["output"] for argument in answer["arguments"]] == calls


def test_wrapper_as_host_compiler(programs, toolkit, tmp_path) -> None:
    write_files(tmp_path, KERNEL)
    arguments = ["-ccbin", programs / "cc", "-arch=sm_86", "-Xcompiler=/arch:AVX2", "-c", "src/k.cu"]
    for nvcc in (toolkit / "bin/nvcc", programs / "nvcc"):
        run(nvcc, *arguments, cwd=tmp_path)
        assert images(tmp_path / "k.o") == {"sm_86.cubin", "sm_86.ptx"}
        (tmp_path / "k.o").unlink()


def test_a_call_leaves_the_cores_that_others_hold(programs, toolkit, tmp_path) -> None:
    """Also from a sandbox in which it can write nothing but its outputs, and sees no other process."""
    write_files(tmp_path, KERNEL)
    sandbox = ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"]
    call = [programs / "cc", "-c", "src/k.cu", "--cuda-gpu-arch=sm_80,sm_90", "--cuda_log"]
    with (toolkit / "bin/nvcc").open("rb") as nvcc:
        fcntl.lockf(nvcc, fcntl.LOCK_SH)
        result = run(*sandbox, "--bind", tmp_path, tmp_path, *call, cwd=tmp_path, env={"TMPDIR": tmp_path})
    assert "--threads 1 " in result.stdout
    alone = (tmp_path / "k.o").read_bytes()
    run(*call, "-nvcc_options=threads=2", cwd=tmp_path)
    assert (tmp_path / "k.o").read_bytes() == alone


def test_a_family_shares_its_ptx(vcwrap, toolkit, tmp_path) -> None:
    source = "__global__ void kernel(int *out) {\n#ifdef __CUDA_ARCH__\n*out = __CUDA_ARCH__;\n#endif\n}\n"
    write_files(tmp_path, {"k.cu": source, "wrap/vcwrap.ini": "[cuda]\nshare_ptx = family\n"})
    call = ["cc", "-c", "k.cu", "--cuda-gpu-arch=sm_80,sm_86"]
    run(init(vcwrap, tmp_path / "wrap", toolkit) / call[0], *call[1:], cwd=tmp_path)
    assert images(tmp_path / "k.o") == {"sm_80.cubin", "sm_86.cubin", "sm_80.ptx"}
    assert hex(800) in "".join(machine_code(tmp_path / "k.o")["sm_86"])
    assert "sm_86 is compiled with __CUDA_ARCH__ = 800" in vcwrap("explain", tmp_path / "wrap", "--", *call).stdout


def test_host_compile_sees_the_toolkit(programs, programs_elsewhere, tmp_path) -> None:
    source = """
        #include <cuda_runtime_api.h>
        #include <cuda/std/array>
        #include <iostream>
        #include "factor.h"
        int main() { std::cout << cuda::std::array<int, 2>{FACTOR}.at(0) << " " << cudaSuccess << " " __DATE__; }
    """
    built = []
    for index, place in enumerate([programs, programs_elsewhere]):
        project = write_files(tmp_path / str(index), {"a.cc": source, "factor.h": "#define FACTOR 3\n"})
        run("env", "-i", place / "cc", "-g", "-MD", "-nvcc_options=ftz=true", "-c", "a.cc", "-o", "a.o", cwd=project)
        run("env", "-i", place / "cc", "a.o", "-lstdc++", "-o", "a", cwd=project)
        assert prerequisites(project / "a.d") == ["a.cc", "factor.h"]
        assert run(project / "a").stdout.startswith("3 0 ")
        built.append((project / "a").read_bytes())
    assert built[0] == built[1]


def test_compact_settings_keep_the_machine_code(programs, toolkit, tmp_path) -> None:
    wrap = Path(shutil.copytree(programs.parent, tmp_path / "wrap", symlinks=True))
    with (wrap / "vcwrap.ini").open("a") as settings:
        settings.write("[cuda]\nptx = newest\ncompress = true\n")
    write_files(tmp_path, KERNEL)
    run(wrap / "bin/cc", "--cuda-gpu-arch=sm_75,sm_90", "-c", "src/k.cu", "-o", "ours.o", cwd=tmp_path)
    targets = [f"-gencode=arch=compute_{number},code=[sm_{number},compute_{number}]" for number in (75, 90)]
    run(toolkit / "bin/nvcc", *targets, "-c", "src/k.cu", "-o", "plain.o", cwd=tmp_path)
    assert images(tmp_path / "ours.o") == {"sm_75.cubin", "sm_90.cubin", "sm_90.ptx"}
    assert machine_code(tmp_path / "ours.o") == machine_code(tmp_path / "plain.o") != {}
    assert (tmp_path / "ours.o").stat().st_size < (tmp_path / "plain.o").stat().st_size


def test_functions_that_a_new_glibc_declares_too(programs, tmp_path) -> None:
    """These headers make any glibc look like 2.42, which has all six."""
    declarations = "".join(
        f"double {n}(double) __THROW; float {n}f(float) __THROW;" for n in ("sinpi", "cospi", "rsqrt")
    )
    files = {
        "glibc/features.h": "#include_next <features.h>\n#undef __GLIBC_MINOR__\n#define __GLIBC_MINOR__ 42\n",
        "glibc/math.h": f'#include_next <math.h>\nextern "C" {{ {declarations} }}\n',
        "k.cu": "#include <math.h>\n__global__ void k(double *x) { *x = sinpi(*x) + cospif(*x) + rsqrt(*x); }\n",
    }
    options = ["-isystem", "glibc", "-D__STDC_WANT_IEC_60559_FUNCS_EXT__"]
    run(programs / "nvcc", *options, "-c", "k.cu", cwd=write_files(tmp_path, files))
    assert machine_code(tmp_path / "k.o")
