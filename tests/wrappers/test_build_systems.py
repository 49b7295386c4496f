"""vcwrap.cmake, vcwrap-meson.ini and vcwrap-cargo.toml, with the real CMake, Meson and Cargo."""

import shutil
import tomllib

import pytest

from rigs import run, tool, write_files
from rigs.build_systems import CMake, Meson, cargo, copy_sample
from rigs.cuda_objects import images
from rigs.toolkits import edit, windows_toolkit

COMPILERS = {"msvc": "cl", "clang-cl": "clang-cl", "mingw": "clang"}


def wide(*values):
    return pytest.param(*values, marks=pytest.mark.wide)


def initialize(vcwrap, directory, *options):
    vcwrap("init", directory, "--backend", "mingw", "--cuda", "none", "--bazel", "7.7.1", *options)
    return directory


@pytest.fixture(scope="module")
def mingw(vcwrap, tmp_path_factory):
    return initialize(vcwrap, tmp_path_factory.mktemp("mingw") / "wrap")


@pytest.fixture
def wrap(request, backend):
    return request.getfixturevalue("mingw") if backend == "mingw" else request.getfixturevalue("real_wrappers")(backend)


def assert_true_answers(answers, compiler):
    assert answers.pop("compiler").split() == compiler.split()
    assert answers.pop("long") == 4
    assert answers == {name: name.startswith("own_") for name in answers}


@pytest.mark.parametrize(
    ("backend", "version", "configuration", "compiler"),
    [
        ("msvc", "4.5", "Debug", "MSVC"),
        ("clang-cl", "3.25", "Release", "Clang MSVC"),
        pytest.param("mingw", "4.5", "Release", "Clang 1", marks=pytest.mark.quick),
        wide("msvc", "3.25", "Release", "MSVC"),
        wide("clang-cl", "4.5", "Debug", "Clang MSVC"),
    ],
)
def test_cmake_probes_builds_and_follows_headers(wrap, tmp_path, version, configuration, compiler):
    source = copy_sample("sample", tmp_path / "the source")
    cmake = CMake(version, wrap, source, tmp_path / "the build", f"-DCMAKE_BUILD_TYPE={configuration}")
    assert_true_answers(cmake.answers(), compiler)
    cmake.build()
    assert "count 3, label first" in cmake.test()
    assert "no work to do" in cmake.build().stdout
    if "MSVC" in compiler:
        assert b"Sample.App" in (cmake.directory / "app.exe").read_bytes()

    edit(source / "count.h", "3", "4")
    edit(source / "label.h", "first", "second")
    assert "words.cpp" not in cmake.build().stdout
    assert "count 4, label second" in cmake.test()


@pytest.mark.parametrize(
    ("backend", "configuration"), [wide("msvc", "Release"), wide("clang-cl", "Debug"), ("mingw", "Debug")]
)
def test_cmake_writes_the_same_bytes_in_two_places(wrap, tmp_path, configuration):
    outputs = []
    for source, build in [("a", "a/build"), ("other/source", "deeper/in/here")]:
        options = [f"-DCMAKE_BUILD_TYPE={configuration}", "-DPROBE=OFF"]
        cmake = CMake("4.5", wrap, copy_sample("sample", tmp_path / source), tmp_path / build, *options)
        cmake.build()
        outputs.append({file.name: file.read_bytes() for file in cmake.directory.glob("*.[ed][xl][el]")})
    assert len(outputs[0]) == 2
    assert [name for name in outputs[0] if outputs[0][name] != outputs[1][name]] == []


@pytest.mark.parametrize(
    ("backend", "compiler"),
    [wide("msvc", "msvc link"), ("clang-cl", "clang-cl lld-link"), wide("mingw", "clang ld.lld")],
)
def test_meson_probes_builds_and_tests(wrap, tmp_path, compiler):
    meson = Meson(wrap, copy_sample("sample", tmp_path / "source"), tmp_path / "build")
    assert_true_answers(meson.answers(), compiler)
    assert "count 3, label first" in meson.test()


@pytest.mark.parametrize("backend", ["msvc", wide("clang-cl")])
def test_a_crate_with_c_inside_links_and_runs(wrap, tmp_path):
    result = cargo(wrap, copy_sample("crate", tmp_path / "crate"), "test")
    assert "c_code_is_built_for_windows ... ok" in result.stdout
    assert "-fno-such-flag false" in result.stderr
    assert "-DOWN_FLAG true" in result.stderr


@pytest.mark.parametrize("version", [wide("4.5")])
def test_cmake_builds_cuda_with_nvcc_exe(vcwrap, real_studio, tmp_path, version):
    wrap, source = tmp_path / "wrap", copy_sample("cuda", tmp_path / "source")
    vcwrap("init", wrap, "--backend", "msvc", "--vs", real_studio.root, "--cuda", windows_toolkit(), "--bazel", "7.7.1")
    cmake = CMake(version, wrap, source, tmp_path / "build")
    answers = cmake.answers()
    assert (answers["compiler"], answers["toolkit"]) == ("NVIDIA 13.0.88 MSVC", "13.0.88")
    assert str(wrap / "cuda/include") in answers["include"].split(";")
    cmake.build()
    assert "runtime says: cudaErrorInvalidValue" in cmake.test()
    assert images(next(cmake.directory.rglob("cmake_device_link.obj"))) == {"sm_80.cubin"}
    edit(source / "factor.h", "2", "3")
    planned = cmake.build("--", "-n").stdout
    assert "factor.cu" in planned
    assert "app.cu" not in planned


def test_paths_stay_text_in_each_file(vcwrap, tmp_path):
    wrap = initialize(vcwrap, tmp_path / "it's @DIRNAME@ é ${x} \"#%")
    settings = tomllib.loads((wrap / "vcwrap-cargo.toml").read_text())
    (clang,) = map(str, wrap.glob("cargo/*/tools/clang"))
    assert settings["target"]["x86_64-pc-windows-gnu"]["linker"] == clang
    assert settings["env"]["CC_x86_64_pc_windows_gnu"] == clang

    project = "project('p')\nconfigure_file(output: 'answers.json', output_format: 'json', configuration: {'ar': %s})"
    source = write_files(tmp_path / "source", {"meson.build": project % "find_program('ar').full_path()"})
    assert Meson(wrap, source, tmp_path / "build").answers() == {"ar": str(wrap / "tools/ar")}


@pytest.mark.parametrize("name", ['a"b', "a$b", "a;b", "a:b"])
def test_a_path_that_cmake_cannot_use_is_named(vcwrap, tmp_path, name):
    cause = f"CMake cannot use a compiler whose path has '{name[1]}'"
    assert cause in vcwrap("init", tmp_path / name, "--backend", "mingw", "--cuda", "none").stdout
    assert (
        cause
        in run(tool("cmake-4.5") / "cmake/data/bin/cmake", "-P", tmp_path / name / "vcwrap.cmake", check=False).stderr
    )


def test_a_copied_cmake_file_takes_the_wrappers_beside_it_or_else_the_original(vcwrap, tmp_path):
    wrap = initialize(vcwrap, tmp_path / "it's é #%")
    run("cp", "-a", wrap, tmp_path / "copy")
    run("cp", wrap / "vcwrap.cmake", tmp_path)
    write_files(tmp_path, {"show.cmake": 'include("$ENV{FILE}")\nmessage("${CMAKE_C_COMPILER}")'})
    cmake = tool("cmake-4.5") / "cmake/data/bin/cmake"
    for folder, wrappers in [(wrap, wrap), (tmp_path / "copy", tmp_path / "copy"), (tmp_path, wrap)]:
        shown = run(cmake, "-P", "show.cmake", cwd=tmp_path, env={"FILE": folder / "vcwrap.cmake"}).stderr
        assert shown == f"{wrappers}/tools/clang\n"


def compile_with_ccache(wrap, backend, directory):
    """Returns the counters that the compile raised."""
    environment = {"CCACHE_DIR": directory / "cache", "CCACHE_SLOPPINESS": "include_file_ctime,include_file_mtime"}
    ccache = tool("ccache") / "bin/ccache"
    source, include = directory / "a.c", f"-I{directory}/Inc"
    output = ["-o", "a.obj"] if backend == "mingw" else ["/nologo", "/Foa.obj"]
    run(ccache, "--zero-stats", env=environment)
    run(ccache, wrap / "tools" / COMPILERS[backend], include, *output, "-c", source, cwd=directory, env=environment)
    lines = [line.split() for line in run(ccache, "--print-stats", env=environment).stdout.splitlines()]
    return {name for name, count in lines if count != "0"} & {
        "direct_cache_hit",
        "preprocessed_cache_hit",
        "cache_miss",
    }


CACHED_SOURCES = {"a.c": '#include <stddef.h>\n#include "value.h"\nconst char *text = VALUE;', "Inc/value.h": ""}


@pytest.mark.parametrize("backend", COMPILERS)
def test_ccache_gets_direct_hits_and_sees_edits(wrap, backend, tmp_path):
    write_files(tmp_path, CACHED_SOURCES)
    for value, outcome in [("first", "cache_miss"), ("first", "direct_cache_hit"), ("other", "cache_miss")]:
        write_files(tmp_path, {"Inc/value.h": f'#define VALUE "{value}"\n'})
        assert compile_with_ccache(wrap, backend, tmp_path) == {outcome}
        assert value.encode() in (tmp_path / "a.obj").read_bytes()


def test_a_changed_toolchain_reuses_no_cache_entry_and_no_probe(vcwrap, tmp_path):
    wrap = initialize(vcwrap, tmp_path / "wrap")
    files = {
        "Inc/value.h": "#define VALUE 0",
        "CMakeLists.txt": "cmake_minimum_required(VERSION 3.16)\nproject(p NONE)",
    }
    write_files(tmp_path, CACHED_SOURCES | files)
    cmake = CMake("3.25", wrap, tmp_path, tmp_path / "build")
    compile_with_ccache(wrap, "mingw", tmp_path)
    initialize(vcwrap, wrap)
    assert compile_with_ccache(wrap, "mingw", tmp_path) == {"direct_cache_hit"}
    assert "no work to do" in cmake.build().stdout

    initialize(vcwrap, wrap, "--no-reproducible")
    assert compile_with_ccache(wrap, "mingw", tmp_path) == {"cache_miss"}
    assert "The toolchain has changed" in cmake.build(check=False).output


def test_the_other_tools_of_the_sdk_run(real_wrappers, tmp_path):
    tools = real_wrappers("msvc") / "tools"
    interface = "[uuid(12345678-1234-1234-1234-123456789abc), version(1.0)] interface sums { int add([in] int a); }"
    write_files(
        tmp_path,
        {
            "sums.idl": interface,
            "events.mc": "MessageId=7\r\nSymbolicName=MSG_SEVEN\r\nLanguage=English\r\nSeven.\r\n.\r\n",
            "Makefile": "a.obj: a.c\n\tcl /nologo /c a.c\n",
            "a.c": "#include <stddef.h>\nsize_t made_by_nmake;",
            "out/keep": "",
        },
    )
    run(tools / "midl", "/nologo", "/env", "x64", "/out", tmp_path / "out", tmp_path / "sums.idl", cwd=tmp_path)
    assert "add(" in (tmp_path / "out/sums.h").read_text()
    run(tools / "mc", "-h", tmp_path / "out", "-r", tmp_path / "out", tmp_path / "events.mc", cwd=tmp_path)
    assert "MSG_SEVEN" in (tmp_path / "out/events.h").read_text()
    run(tools / "nmake", "/nologo", "/f", tmp_path / "Makefile", cwd=tmp_path)
    assert b"made_by_nmake" in (tmp_path / "a.obj").read_bytes()
    assert run(tools / "nmake", "/nologo", "missing.obj", cwd=tmp_path, check=False).returncode == 2


@pytest.mark.third_party
@pytest.mark.parametrize(
    ("backend", "project", "options"),
    [
        ("clang-cl", "libyaml", ["-GUnix Makefiles"]),
        wide("msvc", "tinyxml2", ["-DBUILD_SHARED_LIBS=ON"]),
    ],
)
def test_debians_cmake_projects_pass_their_own_tests(wrap, tmp_path, project, options):
    source = shutil.copytree(tool(project), tmp_path / "source")
    cmake = CMake("3.25", wrap, source, tmp_path / "build", *options)
    cmake.build()
    assert "100% tests passed" in cmake.test()


@pytest.mark.third_party
@pytest.mark.parametrize("backend", [wide("mingw")])
def test_debians_meson_project_passes_its_own_tests(wrap, tmp_path):
    assert ", Fail 0" in Meson(wrap, tool("tinyxml2"), tmp_path / "build", "-Dtests=true").test()


@pytest.mark.own_program
@pytest.mark.wide
def test_cmake_exe_builds_with_the_files_of_vcwrap_exe(vcwrap_exe, real_studio, wine):
    root, downloaded = wine.directory(), tool("cmake-windows")
    wrap, source, build = root / "the wrap", copy_sample("sample", root / "source"), root / "build"
    vcwrap_exe("init", wrap, "--backend", "msvc", "--vs", real_studio.root, "--cuda", "none", "--bazel", "7.7.1")
    programs, ninja = downloaded / "cmake/data/bin", wine.windows_path(next(downloaded.rglob("ninja.exe")))
    options = ["-GNinja", f"-DCMAKE_MAKE_PROGRAM={ninja}", "-DCMAKE_BUILD_TYPE=Release", "-DPROBE=OFF"]
    options.append("-DCMAKE_TRY_COMPILE_CONFIGURATION=Release")  # In a plain Wine, cl cannot reach its PDB server.
    wine.run(programs / "cmake.exe", "-S", source, "-B", build, "--toolchain", wrap / "vcwrap.cmake", *options)
    wine.run(programs / "cmake.exe", "--build", build, "-j2")
    assert "count 3, label first" in wine.run(programs / "ctest.exe", "--test-dir", build, "-V").stdout


@pytest.mark.third_party
@pytest.mark.wide
def test_debians_project_with_assembler_passes_its_first_tests(mingw, tmp_path):
    options = [f"-DCMAKE_ASM_NASM_COMPILER={tool('nasm')}/bin/nasm", f"-DCMAKE_INSTALL_PREFIX={tmp_path}/installed"]
    options += ["-DREQUIRE_SIMD=ON", "-DENABLE_STATIC=OFF", "-DWITH_TURBOJPEG=OFF"]
    cmake = CMake("3.25", mingw, tool("libjpeg-turbo"), tmp_path / "build", *options)
    cmake.build()
    assert "100% tests passed" in cmake.test("-I", "1,6")


def test_explain_shows_that_these_wrappers_translate_nothing(vcwrap, tmp_path):
    wrap = initialize(vcwrap, tmp_path / "wrap")

    def command(tool):
        return vcwrap.json("explain", wrap, "--json", "--", tool, "-c", "a.c", "-fno-such-flag")["commands"][0]["argv"]

    assert "-fms-extensions" in command("cc")
    assert "-fms-extensions" not in command("tools/clang")
    assert command("tools/clang") == command(wrap / "tools/clang")
