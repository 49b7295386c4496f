"""Real Bazels find and use a wrapper directory as their Visual Studio.

Its compiler is the real one, but for the tests that need a second toolset or Visual Studio 2026's layout.
"""

import re
import shutil
from pathlib import Path

import pytest

from rigs import ROOT, Bazel, RealStudio, Result, Vcwrap, WindowsBazel, Wine, write_files
from rigs.offline_repositories import offline_options
from rigs.visual_studio import TOOLSETS, visual_studio

EXAMPLE = ROOT / "examples/bazel_vc"


@pytest.fixture(scope="module")
def stand_in(wine: Wine) -> Path:
    """Visual Studio 2026, which also has the last toolset of 2022."""
    return visual_studio(wine.directory(), 2026, tools="zig", toolsets=[TOOLSETS[2022], TOOLSETS[2026]]).root


@pytest.fixture(scope="module")
def studio(real_studio: RealStudio) -> Path:
    return real_studio.root


@pytest.fixture(scope="module")
def wrap(vcwrap_exe: Vcwrap, wine: Wine, studio: Path) -> Path:
    directory = wine.directory() / "my wrap (x64)"
    vcwrap_exe("init", directory, "--backend", "msvc", "--vs", studio)
    return directory


def example(wine: Wine, name: str = "project") -> Path:
    return Path(shutil.copytree(EXAMPLE, wine.directory() / name))


def build(bazel: WindowsBazel, *arguments: str, command: str = "build", **options) -> Result:
    # Bazel 2 links to the repositories that it is given, and the junction rig serves only drive C.
    overrides = []
    for name, path in re.findall(r"repository=(\w+)=Z:(\S+)", " ".join(offline_options(bazel.version, windows=True))):
        shutil.copytree(path, bazel.wine.drive_c / "repositories" / name, dirs_exist_ok=True)
        overrides.append(f"--override_repository={name}=C:/repositories/{name}")
    return bazel(command, "//:hello", *overrides, *arguments, **options)


def greeting(bazel: WindowsBazel, *options: str) -> str:
    build(bazel, *options)
    return bazel.wine.run(bazel.bin / "hello.exe").stdout


def newest_msc_ver(vcwrap_exe: Vcwrap, studio: Path) -> int:
    return vcwrap_exe.json("list", "--json", "--vs", studio)["msvc"][0]["msc_ver"]


def import_bazelrc(project: Path, wine: Wine, wrap: Path) -> None:
    path = wine.windows_path(wrap / "vcwrap.bazelrc").replace("\\", "/")
    write_files(project, {".bazelrc": f'import "{path}"\n'})


@pytest.mark.parametrize("version", ["0.20.0", "0.25.1", "0.27.0", "2.1.0"])
def test_real_cl_serves_a_bazel_that_fails_alone(vcwrap_exe, wine, stand_in, studio, wrap, version) -> None:
    bazel = WindowsBazel(version, example(wine), wine)
    alone = build(bazel, env={"BAZEL_VC": stand_in / "VC"}, check=False)
    assert alone.returncode != 0
    assert re.search("VCVARSALL.BAT|vc_installation_error", alone.output)

    bazel.env["BAZEL_VC"] = wrap / "VC"
    assert greeting(bazel) == f"Hello from Visual C++ {newest_msc_ver(vcwrap_exe, studio)}\n"


@pytest.mark.quick
def test_rebuilds_after_a_header_edit_and_a_change_of_toolset(vcwrap_exe, wine, stand_in) -> None:
    # With a year in the path this Bazel takes the modern tree, whose folders are named after the toolset.
    wrap = wine.directory() / "2019/wrap"
    vcwrap_exe("init", wrap, "--vs", stand_in, "--bazel", "0.25.1")
    project = example(wine)
    import_bazelrc(project, wine, wrap)
    bazel = WindowsBazel("0.25.1", project, wine, env={"BAZEL_VC": wrap / "VC"})
    assert greeting(bazel) == "Hello from Visual C++ 1950\n"

    header = project / "greeting.h"
    header.write_text("#include <toolset.h>\n" + header.read_text().replace('"Hello"', "STAND_IN_TOOLSET"))
    assert greeting(bazel) == f"{TOOLSETS[2026]} from Visual C++ 1950\n"

    vcwrap_exe("init", wrap, "--toolset", "v143")
    assert greeting(bazel) == f"{TOOLSETS[2022]} from Visual C++ 1944\n"


@pytest.mark.parametrize(
    "version", ["0.27.0", *(pytest.param(each, marks=pytest.mark.wide) for each in ("0.20.0", "0.25.1", "2.1.0"))]
)
def test_real_cl_serves_crosstool_top(vcwrap_exe, wine, studio, version) -> None:
    wrap = wine.directory() / "wrap"
    vcwrap_exe("init", wrap, "--backend", "msvc", "--vs", studio, "--bazel", version)
    project = example(wine)
    import_bazelrc(project, wine, wrap)
    bazel = WindowsBazel(version, project, wine)
    assert "--crosstool_top" in (wrap / "vcwrap.bazelrc").read_text()
    assert greeting(bazel, "--config=vcwrap") == f"Hello from Visual C++ {newest_msc_ver(vcwrap_exe, studio)}\n"


DLL_PROJECT = {
    "BUILD": """
        cc_binary(name = "words.dll", srcs = ["words.cc"], features = ["windows_export_all_symbols"], linkshared = 1)
        filegroup(name = "interface", srcs = [":words.dll"], output_group = "interface_library")
        cc_import(name = "words", interface_library = ":interface", shared_library = ":words.dll")
        cc_binary(name = "hello", srcs = ["hello.cc"], deps = [":words"])
    """,
    "words.cc": """
        #include <stdexcept>
        #include <string>
        std::string word() { return "from " + std::to_string(_MSC_VER); }
        void complain() { throw std::runtime_error("across a DLL"); }
    """,
    "hello.cc": """
        #include <iostream>
        #include <string>
        std::string word();
        void complain();
        int main() {
            try { complain(); } catch (const std::exception &error) { std::cout << word() << ", " << error.what(); }
        }
    """,
}


@pytest.mark.parametrize("way", ["BAZEL_VC", "crosstool_top"])
def test_real_cl_builds_a_cpp_program_with_a_dll(vcwrap_exe, wine, studio, way) -> None:
    wrap = wine.directory() / "wrap"
    vcwrap_exe("init", wrap, "--backend", "msvc", "--vs", studio, "--bazel", "0.27.0")
    project = write_files(wine.directory(), DLL_PROJECT)
    import_bazelrc(project, wine, wrap)
    bazel = WindowsBazel("0.27.0", project, wine, env={"BAZEL_VC": wrap / "VC"} if way == "BAZEL_VC" else {})
    options = [] if way == "BAZEL_VC" else ["--config=vcwrap"]
    assert greeting(bazel, *options) == f"from {newest_msc_ver(vcwrap_exe, studio)}, across a DLL"


def test_a_debug_test_finds_the_dlls_of_a_toolset_that_was_never_installed(wine, wrap) -> None:
    files = {
        "pkg/BUILD": 'cc_test(name = "t", srcs = ["t.cc"])\n',
        "pkg/t.cc": '#include <iostream>\nint main() { std::cout << "debug=" << _DEBUG; }\n',
        "BUILD": 'test_suite(name = "hello", tests = ["//pkg:t"])\n',
    }
    project = write_files(wine.directory(), files)
    import_bazelrc(project, wine, wrap)
    bazel = WindowsBazel("2.1.0", project, wine, env={"BAZEL_VC": wrap / "VC"})
    assert "debug=1" in build(bazel, "-c", "dbg", "--test_output=all", command="test").output


def test_the_module_is_not_told_to_watch_its_own_files_in_another_letter_case(strict_exe, strict_wine) -> None:
    root = strict_wine.directory() / "Output_Base"
    trees = {"inside": root / "Inside/fetched", "outside": root / "Studio"}
    for name, tree in trees.items():
        studio = visual_studio(tree, 2022).root
        options = ("--module", "--backend=msvc", "--cuda=none", f"--vs={strict_wine.windows_path(studio)}")
        told = strict_wine.run_as_bazel(strict_exe.path, "init", root / name.title(), *options).stdout
        assert "platform=windows_x86_64" in told
        assert ("tool=" in told) == ("tree=" in told) == (name == "outside")


def test_real_cl_gives_the_same_bytes_from_two_directories(wine, wrap) -> None:
    outputs = []
    for name in ("a", "another"):
        project = example(wine, name)
        with (project / "greeting.c").open("a") as source:
            source.write('const char *const stamp = __FILE__ " " __TIME__;\n')
        bazel = WindowsBazel("2.1.0", project, wine, env={"BAZEL_VC": wrap / "VC"})
        build(bazel)
        files = [file for file in bazel.bin.rglob("*") if file.suffix in (".obj", ".lib", ".exe")]
        outputs.append({file.name: file.read_bytes() for file in files})
    assert sorted(outputs[0]) == ["greeting.lib", "greeting.obj", "hello.exe", "hello.obj"]
    assert outputs[0] == outputs[1]


@pytest.mark.wide
@pytest.mark.parametrize("name", ["a,b", "R&D", "Zoë 日本"])
def test_awkward_directory(vcwrap_exe, wine, stand_in, name) -> None:
    printed = vcwrap_exe("init", wine.directory() / name / "wrap", "--vs", stand_in).stdout
    bazel_vc = re.search(r'set "?BAZEL_VC=([^"\n]*)', printed)[1]
    bazel = WindowsBazel("2.1.0", example(wine), wine, env={"BAZEL_VC": bazel_vc})
    assert greeting(bazel) == "Hello from Visual C++ 1950\n"


@pytest.mark.parametrize("version", ["6.6.0", "7.7.1"])
def test_real_cl_passes_the_detection_of_newer_bazels(wine, wrap, tmp_path, version) -> None:
    environment = {"BAZEL_VC": wine.windows_path(wrap / "VC"), "SYSTEMROOT": "C:\\windows", "TMP": "C:\\windows\\temp"}
    files = {
        "BUILD": "",
        "detection.bzl": (ROOT / "tests/rigs/windows_detection.bzl").read_bytes(),
        "WORKSPACE": f"""
            load("//:detection.bzl", "windows_detection")
            windows_detection(name = "detected", drives = "{wine.prefix}/dosdevices", environment = {environment!r})
        """,
    }
    with Bazel(version, write_files(tmp_path, files)) as bazel:
        result = bazel.build("@detected//:builtin_include_directory_paths_msvc")
        build_file = (bazel.output_base / "external/detected/BUILD").read_text()
    assert "Auto-Configuration Warning: Header parsing" not in result.output
    x64 = re.search(r'cc_toolchain_config\(\s*name = "msvc_x64",.*?\n\)', build_file, re.DOTALL)[0]
    for tool, program in {"cl": "cl", "link": "link", "lib": "lib", "ml": "ml64"}.items():
        assert re.search(rf'msvc_{tool}_path = "C:/.*/my wrap \(x64\)/VC/Tools/MSVC/.*/x64/{program}\.exe"', x64)
    assert "supports_parse_showincludes = True" in x64
    assert re.search(r'msvc_env_include = ".*ucrt', x64)
