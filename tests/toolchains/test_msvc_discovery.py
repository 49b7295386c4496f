"""Finding Visual Studios, and choosing a toolset and an SDK among them."""

import json
import shutil
from pathlib import Path

import pytest

from rigs import Vcwrap, write_files
from rigs.visual_studio import SDK, TOOLSETS, msc_ver, msvc_wine, visual_studio, xwin

pytestmark = pytest.mark.usefixtures("wine")


def found(program: Vcwrap, *arguments, **options) -> list[tuple[str, str]]:
    return [(each["toolset"], each["source"]) for each in program.json("list", "--json", *arguments, **options)["msvc"]]


def compile_environment(vcwrap: Vcwrap, wrap: Path) -> tuple[str, dict[str, str]]:
    (command,) = vcwrap.json("explain", wrap, "--json", "--", "cl", "/c", "a.c")["commands"]
    return command["argv"][command["argv"].index("--") + 1], command["env"]


@pytest.mark.parametrize("year", TOOLSETS)
def test_each_visual_studio(vcwrap, tmp_path, year) -> None:
    studio = visual_studio(tmp_path / "drive", year)
    listing = vcwrap.json("list", "--json", "--vs", studio.root)
    (entry,) = listing["msvc"]
    assert (entry["path"], entry["year"]) == (str(studio.root), year)
    assert (entry["toolset"], entry["msc_ver"]) == (TOOLSETS[year], msc_ver(TOOLSETS[year]))
    assert [sdk["version"] for sdk in listing["sdk"]] == [SDK]

    assert "msvc" in vcwrap("init", tmp_path / "wrap", "--vs", studio.root).stdout
    compiler, environment = compile_environment(vcwrap, tmp_path / "wrap")
    toolset = studio.toolsets[TOOLSETS[year]]
    assert compiler == str(toolset / ("bin/amd64/cl.exe" if year == 2015 else "bin/Hostx64/x64/cl.exe"))
    assert environment["INCLUDE"].split(";")[0] == f"Z:{toolset}/include".replace("/", "\\")
    assert environment["LIB"].split(";")[0].endswith("lib\\amd64" if year == 2015 else "lib\\x64")


@pytest.mark.quick
def test_the_name_of_a_path_says_nothing(vcwrap, tmp_path) -> None:
    root = visual_studio(tmp_path, 2026, toolsets=["14.73.1"]).root.rename(tmp_path / "work2017")
    write_files(
        root / "VC/Tools/MSVC", {"desktop.ini": "", "14.99.1/lib/left-by-an-update": "", "backup/include/a": ""}
    )
    for spelling in (root, root / "VC", root / "VC/Tools/MSVC/14.73.1/bin/Hostx64/x64/cl.exe", f'"{root}/"'):
        (entry,) = vcwrap.json("list", "--json", "--vs", spelling)["msvc"]
        assert (entry["path"], entry["toolset"], entry["msc_ver"]) == (str(root), "14.73.1", 1973)
    vcwrap("init", tmp_path / "wrap", "--backend", "msvc", "--vs", root)
    assert "14.73.1" in compile_environment(vcwrap, tmp_path / "wrap")[0]


def test_trees_for_linux_are_found_in_the_usual_folders(vcwrap, tmp_path) -> None:
    msvc_wine(tmp_path / "my_msvc", "14.44.35207")
    xwin(tmp_path / ".xwin-cache/splat", "14.40.33807", tools="recording")
    listing = vcwrap.json("list", "--json", env={"HOME": tmp_path})
    ours = [(each["toolset"], each["has_compiler"]) for each in listing["msvc"] if str(tmp_path) in each["path"]]
    assert ours == [("14.44.35207", True), ("14.40.33807", False)]
    assert [sdk["version"] for sdk in listing["sdk"] if str(tmp_path) in sdk["path"]] == [SDK, "10.0.26100"]
    assert "(headers and libraries only)" in vcwrap("list", env={"HOME": tmp_path}).stdout
    message = vcwrap.refusal("init", tmp_path / "wrap", "--backend", "msvc", "--vs", tmp_path / ".xwin-cache/splat")
    assert "no cl.exe" in message


def test_every_source_on_windows(vcwrap_exe, wine) -> None:
    drive = wine.directory()
    recorded, registered = (visual_studio(drive, year).root for year in (2019, 2015))
    usual = visual_studio(wine.drive_c, 2026, edition="BuildTools")
    instances = wine.drive_c / "ProgramData/Microsoft/VisualStudio"
    records = {"a/state.json": json.dumps({"installationPath": wine.windows_path(recorded)}), "b/state.json": "{"}
    write_files(instances / "Packages/_Instances", records)
    key = r"HKLM\SOFTWARE\Wow6432Node\Microsoft\VisualStudio\SxS\VC7"
    wine.run("reg", "add", key, "/v", "14.0", "/d", registered / "VC", "/f")
    try:
        assert found(vcwrap_exe) == [
            (TOOLSETS[2026], "the usual folders"),
            (TOOLSETS[2019], "the installer's records"),
            (TOOLSETS[2015], "the registry"),
        ]
        assert found(vcwrap_exe, env={"BAZEL_VS": registered})[0] == (TOOLSETS[2015], "BAZEL_VS")

        shutil.rmtree(instances)
        usual.add_programs(drive / "tools", "vswhere", "14.0.0")
        usual.reply(json.dumps([{"installationPath": wine.windows_path(recorded)}]).encode())
        # The stand-in takes -format for /Fo, and writes a file into its working directory.
        assert (TOOLSETS[2019], "vswhere") in found(vcwrap_exe, env={"WINEPATH": drive / "tools"}, cwd=drive / "tools")
    finally:
        wine.run("reg", "delete", key, "/f")
        for folder in (instances, usual.root.parents[1], wine.drive_c / "Program Files (x86)/Windows Kits"):
            shutil.rmtree(folder, ignore_errors=True)


def test_compiler_headers_and_libraries_come_from_one_toolset(vcwrap, tmp_path) -> None:
    toolsets = ["14.16.27023", "14.29.30133", "14.44.35207"]
    studio = visual_studio(tmp_path, 2022, toolsets=toolsets, sdks=["10.0.19041.0", SDK])
    wrap = tmp_path / "wrap"
    for options, toolset, sdk in [
        (["--vs", studio.root], "14.44.35207", SDK),
        (["--toolset", "v142", "--sdk", "19041"], "14.29.30133", "10.0.19041.0"),
        ([], "14.29.30133", "10.0.19041.0"),
    ]:
        vcwrap("init", wrap, *options)
        compiler, environment = compile_environment(vcwrap, wrap)
        for text in (compiler, environment["INCLUDE"], environment["LIB"]):
            assert [each for each in toolsets if each in text] == [toolset]
        assert sdk in environment["INCLUDE"]
        assert sdk in environment["LIB"]

    message = vcwrap.refusal("init", wrap, "--toolset", "14.39")
    assert all(toolset in message for toolset in toolsets)
    assert SDK in vcwrap.refusal("init", wrap, "--sdk", "22621")
    assert "14.29.30133" in compile_environment(vcwrap, wrap)[0]

    vcwrap("init", tmp_path / "other", "--vs", studio.root, "--locked", wrap / "vcwrap.lock")
    assert "14.29.30133" in compile_environment(vcwrap, tmp_path / "other")[0]


def test_bazel_vc_comes_before_the_newest_and_is_remembered(vcwrap, tmp_path) -> None:
    msvc_wine(tmp_path / "my_msvc", TOOLSETS[2026])
    older = visual_studio(tmp_path / "drive", 2019)
    wrap = tmp_path / "wrap"
    assert "named by BAZEL_VC" in vcwrap("init", wrap, env={"HOME": tmp_path, "BAZEL_VC": older.root / "VC"}).stdout
    result = vcwrap("init", wrap, env={"HOME": tmp_path, "BAZEL_VC": wrap / "VC"})
    assert "BAZEL_VC" not in result.stderr
    assert TOOLSETS[2019] in compile_environment(vcwrap, wrap)[0]
    assert "holds no Visual C++" in vcwrap("list", env={"BAZEL_VC": tmp_path / "typo"}).stderr


def test_what_is_missing_is_named(vcwrap, tmp_path) -> None:
    wrap = tmp_path / "wrap"
    assert "no Visual C++ in" in vcwrap.refusal("init", wrap, "--vs", tmp_path)
    assert "no Visual C++ in" in vcwrap.refusal("list", "--vs", tmp_path / "absent")
    studio = visual_studio(tmp_path, 2022, sdks=[])
    assert "Windows SDK for x64 is missing" in vcwrap.refusal("init", wrap, "--vs", studio.root)


def test_visual_studio_2015_with_sdk_81(vcwrap, tmp_path) -> None:
    studio = visual_studio(tmp_path, 2015, sdks=[])
    kits = ["8.1/Include/um/Windows.h", "8.1/Lib/winv6.3/um/x64/a.lib"]
    kits += ["10/Include/10.0.10240.0/ucrt/stdio.h", "10/Lib/10.0.10240.0/ucrt/x64/ucrt.lib"]
    kits += [f"10/Include/{SDK}/ucrt/wchar.h", f"10/Lib/{SDK}/ucrt/x64/ucrt.lib"]
    write_files(tmp_path / "Program Files (x86)/Windows Kits", dict.fromkeys(kits, ""))
    vcwrap("init", tmp_path / "wrap", "--vs", studio.root)
    libraries = compile_environment(vcwrap, tmp_path / "wrap")[1]["LIB"].split(";")
    assert [path.split("Kits")[1] for path in libraries[1:]] == [
        r"\10\Lib\10.0.10240.0\ucrt\x64",
        r"\8.1\Lib\winv6.3\um\x64",
    ]


def test_visual_studio_2015_gets_an_sdk_that_it_can_compile(vcwrap, tmp_path) -> None:
    studio = visual_studio(tmp_path, 2015, sdks=[SDK, "10.0.22621.0"])
    assert "Windows SDK 10.0.22621.0" in vcwrap("init", tmp_path / "wrap", "--vs", studio.root).stdout
    assert "cannot compile all headers" in vcwrap("init", tmp_path / "wrap", "--sdk", "26100").stderr


@pytest.mark.parametrize("left", ["Lib/winv6.3/km", "Lib/winv6.3/um/x64", "Include/um", "Include/wdf"])
def test_what_a_driver_kit_leaves_hides_no_sdk(vcwrap, tmp_path, left) -> None:
    studio = visual_studio(tmp_path, 2022)
    (tmp_path / "Program Files (x86)/Windows Kits/10" / left).mkdir(parents=True)
    assert [sdk["version"] for sdk in vcwrap.json("list", "--json", "--vs", studio.root)["sdk"]] == [SDK]


@pytest.mark.parametrize("marks", [{"default": "14.51.1"}, {"Preview": "14.52.1"}], ids=str)
def test_a_preview_is_taken_only_by_name(vcwrap, tmp_path, marks) -> None:
    studio = visual_studio(tmp_path, 2026, toolsets=["14.50.1", "14.51.1", "14.52.1"])
    files = {f"Microsoft.VCToolsVersion.{name}.txt": f"\ufeff{version}\r\n" for name, version in marks.items()}
    write_files(studio.root / "VC/Auxiliary/Build", files)
    listing = vcwrap.json("list", "--json", "--vs", studio.root)["msvc"]
    assert [(each["toolset"], each["preview"]) for each in listing] == [
        ("14.51.1", False),
        ("14.50.1", False),
        ("14.52.1", True),
    ]
    for wanted, toolset in {"2026": "14.51.1", "preview": "14.52.1"}.items():
        assert f"C++ {toolset}" in vcwrap("init", tmp_path / "wrap", "--vs", studio.root, "--toolset", wanted).stdout


def test_clang_cl_takes_the_newest_toolset_that_accepts_its_clang(vcwrap, tmp_path) -> None:
    studio = visual_studio(tmp_path, 2026, toolsets=["14.50.1", "14.51.1"])
    for toolset, clang in {"14.50.1": 19, "14.51.1": 99}.items():
        check = f'#if __clang_major__ < {clang}\n_EMIT_STL_ERROR(STL1000, "");\n#endif\n'
        write_files(studio.toolsets[toolset], {"include/yvals_core.h": check})
    assert "C++ 14.50.1" in vcwrap("init", tmp_path / "wrap", "--vs", studio.root, "--backend", "clang-cl").stdout


def test_visual_studios_own_llvm_is_found(vcwrap_exe, wine) -> None:
    studio = visual_studio(wine.directory(), 2022)
    llvm = studio.root / "VC/Tools/Llvm/x64"
    studio.add_programs(llvm / "bin", "clang lld-link llvm-lib", "14.0.0")
    write_files(llvm, {"19.1.5/include/stddef.h": ""})
    studio.reply(b"19.1.5\n")
    output = vcwrap_exe("init", studio.root / "../wrap", "--vs", studio.root, "--backend", "clang-cl", cwd=llvm).stdout
    assert f"LLVM 19.1.5 in {wine.windows_path(llvm)}" in output
