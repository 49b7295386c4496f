"""rules_vcwrap on real Bazels: the module extension, the repository rule, and several toolchains at once."""

import re
import shlex
import shutil
import textwrap

import pytest

from rigs import ROOT, Bazel, run, tool, write_files
from rigs.cuda_programs import device_images
from rigs.modules import copy_bzlmod_example, on_path
from rigs.visual_studio import xwin

WIDE = pytest.mark.wide
OLD, NEW = "14.29.30133", "14.44.35207"
TOOLSET_PROGRAM = {
    "toolset/BUILD": 'cc_binary(name = "toolset", srcs = ["toolset.c"])\n',
    "toolset/toolset.c": "#include <toolset.h>\nint puts(const char *);\nint main(void) { puts(STAND_IN_TOOLSET); }\n",
    "plain/BUILD": """
        load("@msvc//:cuda.bzl", "cuda_library")

        cuda_library(name = "kernels")
        platform(name = "child", parents = ["@msvc//:windows_x86_64"])
        cc_binary(name = "plain", srcs = ["plain.c"])
        platform(name = "windows", constraint_values = ["@platforms//os:windows", "@platforms//cpu:x86_64"])
    """,
    "plain/plain.c": "int main(void) { return sizeof(long); }\n",
}


@pytest.fixture(scope="module", params=["8.7.0", pytest.param("7.7.1", marks=WIDE)])
def bazel(request, tmp_path_factory, vcwrap, wine):
    workspace = copy_bzlmod_example(tmp_path_factory.mktemp("module") / "project")
    with (write_files(workspace, TOOLSET_PROGRAM) / "MODULE.bazel").open("a") as module:
        module.write('bazel_dep(name = "platforms")\n')
    with Bazel(request.param, workspace, bzlmod=True, env=on_path(vcwrap)) as bazel:
        yield bazel


@pytest.fixture
def declare(bazel):
    """Adds toolchains to the example's, or replaces those that it added before."""
    module = bazel.workspace / "MODULE.bazel"
    original = module.read_text()

    def add(**toolchains: str) -> None:
        lines = [
            f'vcwrap.toolchain(name = "{name}", {attributes})\nuse_repo(vcwrap, "{name}")\n'
            f'register_toolchains("@{name}//:all")\n'
            for name, attributes in toolchains.items()
        ]
        module.write_text(original + "".join(lines))

    yield add
    module.write_text(original)


def log_of_about(bazel) -> str:
    bazel.test("--config=mingw", "//:about")
    return bazel.log_of("about")


def generated(bazel, name: str):
    (directory,) = (bazel.output_base / "external").glob(f"rules_vcwrap*vcwrap[+~]{name}")
    return directory


@pytest.mark.quick
def test_the_example_builds_and_its_test_runs(bazel):
    assert "About this example, TEAM_BUILD=1" in log_of_about(bazel)
    assert f"bazel = {bazel.version}" in (generated(bazel, "mingw") / "vcwrap.ini").read_text()


@WIDE
def test_editing_the_settings_makes_the_toolchain_again(bazel):
    settings = bazel.workspace / "vcwrap.ini"
    original = settings.read_text()
    try:
        settings.write_bytes(original.replace("=1", "=2").replace("\n", "\r\n").encode("utf-16"))
        assert "TEAM_BUILD=2" in log_of_about(bazel)
    finally:
        settings.write_text(original)


def test_selecting_a_toolchain_that_cannot_run_gives_the_reason(bazel):
    result = bazel.build("--config=msvc", "//:about", check=False)
    assert result.returncode == 1
    assert "Error in fail: vcwrap: the toolchain msvc cannot be used here: the msvc back end" in result.stderr


@WIDE
def test_a_platform_inherits_the_choice(bazel):
    assert "the toolchain msvc cannot" in bazel.build("--platforms=//plain:child", "//plain", check=False).stderr


@WIDE
def test_a_tree_that_appears_is_noticed(bazel, declare, tmp_path):
    declare(late=f'backend = "clang-cl", cuda = "none", vs = "{tmp_path}/sdk"')
    assert "cannot be used" in bazel.build("--platforms=@late//:windows_x86_64", "//toolset", check=False).stderr
    xwin(tmp_path / "sdk")
    bazel.build("--platforms=@late//:windows_x86_64", "//toolset")


def test_other_platforms_pass_over_it(bazel):
    bazel.build("--platforms=//plain:windows", "//plain")
    assert (bazel.bin / "plain/plain.exe").read_bytes().startswith(b"MZ")
    bazel.build("//plain", "//:resources")
    assert run(bazel.bin / "plain/plain", check=False).returncode == 8


def test_two_toolsets_are_chosen_by_platform(bazel, declare, wine, tmp_path):
    trees = {"old": xwin(tmp_path / "old", OLD).root, "new": xwin(tmp_path / "new", NEW).root}
    declare(**{name: f'backend = "clang-cl", cuda = "none", vs = "{tree}"' for name, tree in trees.items()})
    for name, toolset in [("new", NEW), ("old", OLD)]:
        bazel.build(f"--platforms=@{name}//:windows_x86_64", "//toolset")
        assert wine.run(bazel.bin / "toolset/toolset.exe").stdout.strip() == toolset


def test_one_declaration_serves_several_processors(bazel, declare, tmp_path):
    tree = xwin(tmp_path / "sdk").root
    for libraries in ("crt/lib", "sdk/lib/um", "sdk/lib/ucrt"):
        shutil.copytree(tree / libraries / "x86_64", tree / libraries / "aarch64")
    declare(several=f'backend = "clang-cl", cuda = "none", vs = "{tree}", targets = ["x64", "arm64", "x86"]')

    def machine(platform: str) -> bytes:
        bazel.build(f"--platforms={platform}", "--output_groups=compilation_outputs", "//plain")
        return (bazel.bin / "plain/_objs/plain/plain.obj").read_bytes()[:2]

    assert machine("@several//:windows_x86_64") == b"\x64\x86"
    assert machine("@several//:windows_arm64") == b"\x64\xaa"
    lacking = bazel.build("--platforms=@several//:windows_x86_32", "//plain", check=False)
    assert re.search(r"the toolchain several cannot be used here: .*x86", lacking.stderr)


@pytest.mark.parametrize(
    ("attributes", "message"),
    [
        ('targets = ["x64", "mips"]', 'targets cannot be "mips"'),
        ('targets = ["x64", "x86", "x64"]', "name each only once"),
        ('targets = ["x86"], target = "x64"', "not both"),
        ('targets = ["x64", "x86"], lock = "//:vcwrap.ini"', "a `lock` holds one target"),
    ],
)
def test_targets_that_cannot_work_are_refused(bazel, declare, attributes, message):
    declare(several=attributes)
    assert message in bazel.build("//plain", check=False).stderr


def test_a_lock_holds_the_compiler_and_a_changed_one_is_noticed(bazel, declare, tmp_path):
    compiler = write_files(tmp_path, {"gcc": '#!/bin/sh\nexec /usr/bin/gcc "$@"\n'}) / "gcc"
    flags = ["--platforms=@linux//:linux_x86_64", f"--repo_env=CC={compiler}"]
    declare(linux='backend = "native", cuda = "none"')
    lock = bazel("cquery", "--output=files", *flags, "@linux//:vcwrap.lock").stdout.strip()
    shutil.copy(bazel.output_base / lock, bazel.workspace / "linux.lock")
    declare(linux='backend = "native", cuda = "none", lock = "//:linux.lock"')
    bazel.build(*flags, "//plain")

    compiler.write_text(compiler.read_text() + "# updated\n")
    refused = bazel.build(*flags, "//plain", check=False)
    assert refused.returncode == 1
    assert re.search(r"Error in fail: .* does not match .*linux.lock: \[tools\] compiler", refused.stderr)
    assert "does not match" in bazel.build(flags[1], "//plain", check=False).stderr.partition("Error in fail")[2]
    bazel.build("--config=mingw", flags[1], "//plain")
    bazel.build(*flags, "--repo_env=VCWRAP_UNLOCKED=1", "//plain")


@pytest.mark.parametrize(
    "attributes",
    [
        'backend = "msvc", toolset = "2019"',
        'backend = "msvc", settings = "//:pinned.ini"',
        pytest.param('backend = "mingw", llvm = "/nowhere"', marks=WIDE),
        pytest.param('backend = "msvc", vs = "$UNSET"', marks=WIDE),
    ],
)
def test_a_toolchain_that_names_its_compilers_never_gives_way(bazel, declare, attributes):
    write_files(bazel.workspace, {"pinned.ini": "[msvc]\nsdk = 10.0.19041.0\n"})
    first = ("--extra_toolchains=@pinned//:all", "//plain")
    declare(pinned=attributes)
    refused = bazel.build("--platforms=//plain:windows", *first, check=False)
    assert "Error in fail: vcwrap: the toolchain pinned cannot be used here" in refused.stderr
    bazel.build(*first)
    bazel.build("--config=mingw", *first)


def test_an_edited_system_header_is_noticed(bazel, declare, wine, tmp_path):
    tree = xwin(tmp_path / "sdk", NEW).root
    declare(edited=f'backend = "clang-cl", cuda = "none", vs = "{tree}"')
    bazel.build("--platforms=@edited//:windows_x86_64", "//toolset")
    (header,) = tree.rglob("toolset.h")
    header.write_text(header.read_text().replace(NEW, "edited"))
    bazel.build("--platforms=@edited//:windows_x86_64", "//toolset")
    assert wine.run(bazel.bin / "toolset/toolset.exe").stdout.strip() == "edited"


@pytest.mark.parametrize(
    ("attributes", "target", "message"),
    [
        ('backend = "gcc"', "//plain", '--backend cannot be "gcc"'),
        ('backend = "msvc", required = True', "//plain", "the toolchain other cannot be used here"),
        ('host = "windows"', "@other//:toolchain", "the toolchain other is for windows hosts"),
    ],
)
def test_refusals(bazel, declare, attributes, target, message):
    declare(other=attributes)
    result = bazel.build(target, check=False)
    assert result.returncode != 0
    assert re.search(f"Error in fail: vcwrap: {message}", result.stderr), result


@WIDE
def test_compile_commands_with_the_platform_in_the_bazelrc(bazel, vcwrap, tmp_path):
    rc = bazel.workspace / ".bazelrc"
    original = rc.read_text()
    write_files(tmp_path, {"bazel": f'#!/bin/sh\nexec {shlex.join(map(str, bazel.command_line()))} "$@"\n'})
    try:
        rc.write_text(original + "build --config=mingw\n")
        vcwrap("compile-commands", "//:about", "--bazel", tmp_path / "bazel", cwd=bazel.workspace, env=bazel.env)
    finally:
        rc.write_text(original)
    assert "0 errors" in run("clangd-19", "--check=about.c", "--check-locations=false", cwd=bazel.workspace).stderr


def test_every_option_of_init_is_an_attribute(vcwrap):
    options = set(re.findall(r"^  --([a-z-]+)", vcwrap("init", "--help").stdout, re.MULTILINE))
    attributes = re.findall(
        r'^    "?(\w+)(?:": "| = attr)', (ROOT / "bazel/repositories.bzl").read_text(), re.MULTILINE
    )
    renamed = {"lock": "locked", "reproducible": "no-reproducible"}
    assert options - {renamed.get(name, name.replace("_", "-")) for name in attributes} == {"bazel", "module", "name"}


@WIDE
def test_one_cuda_library_for_linux_and_windows_with_a_patch(bazel, declare):
    shutil.copytree(ROOT / "examples/cuda", bazel.workspace / "cuda", ignore=shutil.ignore_patterns("WORKSPACE", "MO*"))
    files = {
        "cuda/BUILD": (ROOT / "examples/cuda/BUILD").read_text().replace("@vcwrap", "@msvc"),
        "cuda/saxpy.h": "#include <team.h>\n" + (ROOT / "examples/cuda/saxpy.h").read_text(),
        "team.patch": "--- /dev/null\n+++ b/team.h\n@@ -0,0 +1 @@\n+#define TEAM 1\n",
    }
    write_files(bazel.workspace, files)
    common = 'cuda = "$TOOLKIT", patches = ["//:team.patch"]'
    declare(
        linux=f'backend = "native", cuda_arch = ["8.0"], {common}',
        windows=f'backend = "mingw", cuda_arch = ["9.0"], {common}',
    )
    toolkit = f"--repo_env=TOOLKIT={tool('cuda-12.9')}"
    bazel.build(toolkit, "--platforms=@linux//:linux_x86_64", "//cuda:compare")
    assert "sm_80.cubin" in device_images(bazel.bin / "cuda/compare")
    bazel.build(toolkit, "--platforms=@windows//:windows_x86_64", "//cuda:compare")
    assert "sm_90.cubin" in device_images(bazel.bin / "cuda/compare.exe")
    lacking = bazel.build(toolkit, "--config=mingw", "//cuda:compare", check=False)
    assert "the toolchain mingw has no cuda_runtime" in lacking.stderr


@WIDE
def test_the_repository_rule_in_a_workspace(start_bazel, vcwrap, wine, tmp_path):
    workspace = f"""
        local_repository(name = "rules_vcwrap", path = "{ROOT}")
        load("@rules_vcwrap//bazel:repositories.bzl", "vcwrap_toolchain")
        vcwrap_toolchain(name = "mingw", backend = "mingw", cuda = "none", settings = "//:vcwrap.ini")
        register_toolchains("@mingw//:all")
    """
    project = copy_bzlmod_example(tmp_path / "project")
    (project / "WORKSPACE").write_text(textwrap.dedent(workspace))
    assert "TEAM_BUILD=1" in log_of_about(start_bazel("7.7.1", project, env=on_path(vcwrap)))


@pytest.mark.parametrize("version", ["6.6.0", pytest.param("0.26.1", marks=WIDE), pytest.param("0.19.1", marks=WIDE)])
def test_the_crosstool_top_example(start_bazel, vcwrap, wine, tmp_path, version):
    project = shutil.copytree(ROOT / "examples/crosstool_top", tmp_path / "project")
    vcwrap("init", "toolchain", cwd=project, env={"USE_BAZEL_VERSION": version})
    bazel = start_bazel(version, project)
    old = ["--platforms=@bazel_tools//platforms:host_platform"] if version.startswith("0.") else []
    bazel.build("--config=windows", *old, "//:hello")
    assert wine.run(bazel.bin / "hello.exe").stdout == "A long has 4 bytes here.\n"
