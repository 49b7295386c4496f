"""Runs the commands of the README and of docs/, as they are written there."""

import os
import re
import shlex
import shutil

import pytest

from rigs import ROOT, Bazel, run, tool, write_files
from rigs.llvm import LLVM_VERSION
from rigs.modules import on_path
from rigs.toolkits import HEADERS, patch_of

PAGES = ["README.md", *sorted(str(page.relative_to(ROOT)) for page in ROOT.glob("docs/*.md"))]

# Commands that cannot run inside this test, and what stands for them.
ELSEWHERE = {
    r"\./dev (build|test)|.* \./dev test": "this very run",
    r"\./dev bench": "it measures time",
    r"pacman|ninja windows": "needs MSYS2",
    r"vcwrap fetch": "it would contact the vendors; test_fetch.py has a mirror",
    r"python3 tests/gpu": "needs a GPU",
    r".*@NAME|bazel test --platforms=@vcwrap": "test_module.py, which has the module that they need",
}
# What a page leaves to the reader: a toolkit's place, a target, a GPU.
FILLED_IN = {
    r"/usr/local/cuda(-12\.9)?": "$CUDA",
    "/tmp/wrap": "$HOME/wrap",
    r"//app/\.\.\.": "//...",
    "clangd --check=app/main.cc": f"clangd-{LLVM_VERSION} --check=hello.cc",
    r"\./dev": f"{ROOT}/dev",
    " run --config": " build --config",
    "cd examples/cuda": "",
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)


def script_of(page):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    script = "\n".join(line for line in lines if not any(re.match(pattern, line) for pattern in ELSEWHERE))
    for pattern, value in FILLED_IN.items():
        script = re.sub(pattern, value, script)
    return script


def runnable_pages():
    for page in PAGES:
        if script := script_of(page):
            yield pytest.param(page, marks=[pytest.mark.wide] if "bazel " in script else [])


def run_as_a_reader(vcwrap, home, script):
    """Runs the script in a copy of an example, with vcwrap and Bazel on PATH. Returns all that it printed."""
    cuda = tool("cuda-12.9")
    project = shutil.copytree(
        ROOT / ("examples/cuda" if "//:compare" in script else "examples/hello"), home / "project"
    )
    write_files(
        project,
        {
            "MODULE.bazel": 'bazel_dep(name = "rules_cc")\n'
            + ('bazel_dep(name = "vcwrap")\n' if "MODULE.bazel" not in script else ""),
            "kernel.cu": "__global__ void kernel() {}\n",
            "half.patch": patch_of(
                cuda / HEADERS, "cuda_fp16.h", "#define __CUDA_FP16_H__", "#define __CUDA_FP16_H__ 1"
            ),
        },
    )
    if not re.search(r"init (~|\$HOME)/wrap", script):  # The page goes on from those of cross-compiling.md.
        vcwrap("init", home / "wrap", "--backend", "mingw")
        write_files(project, {".bazelrc": f"import {home}/wrap/vcwrap.bazelrc\n"})
    with Bazel("7.7.1", project, bzlmod=True) as bazel:
        launcher = (
            f'#!/bin/sh\nJAVA_HOME={bazel.env["JAVA_HOME"]} exec {shlex.join(map(str, bazel.command_line()))} "$@"\n'
        )
        programs = write_files(home / "programs", {"bazel": launcher})
        env = {
            "HOME": home,
            "PATH": f"{programs}:{vcwrap.path.parent}:{os.environ['PATH']}",
            "CUDA": cuda,
            "USE_BAZEL_VERSION": "7.7.1",
            "VCWRAP_CACHE": cuda.parents[1],
        }
        result = run("bash", "-exc", script, cwd=project, env=env)
    assert "vcwrap: " not in result.stderr.replace("vcwrap: warning", "")
    return result.stdout + result.stderr


@pytest.mark.usefixtures("wine")
@pytest.mark.parametrize("page", list(runnable_pages()))
def test_the_shell_commands_work(vcwrap, tmp_path, page):
    run_as_a_reader(vcwrap, tmp_path, script_of(page))


@pytest.mark.usefixtures("wine")
def test_the_readme_shows_a_real_run(vcwrap, real_studio, tmp_path):
    [declaration], [transcript] = blocks("README.md", "starlark"), blocks("README.md", "console")
    project = shutil.copytree(ROOT / "examples/hello", tmp_path / "project")
    module = 'bazel_dep(name = "rules_cc")\n' + declaration.replace("/home/me/vcwrap", str(ROOT))
    write_files(project, {"MODULE.bazel": module})
    with Bazel("8.7.0", project, env={**on_path(vcwrap), "BAZEL_VS": real_studio.root}) as bazel:
        printed = bazel(*shlex.split(transcript.splitlines()[0].removeprefix("$ bazel"))).stdout
    for line in re.findall(r"(?m)^[^$].*", transcript):
        fixed_parts = re.split(r"[0-9][0-9.]*| {2,}", line)  # Times vary.
        assert re.search(".*".join(map(re.escape, fixed_parts)), printed), line


@pytest.mark.parametrize("page", PAGES)
def test_the_commands_for_windows_and_the_synopses_use_real_options(vcwrap, page):
    """test_bazel_vc.py runs the three lines for BAZEL_VC. TensorFlow's cannot run here."""
    text = (ROOT / page).read_text().replace("^\n", "")
    for command, rest in re.findall(
        r"^[ >]*vcwrap ([a-z-]+)(.*)", "\n".join(re.findall(r"(?s)```.*?```|\n    [^\n]*", text)), re.MULTILINE
    ):
        known = set(re.findall(r"--[a-z-]+", vcwrap(command, "--help").stdout))
        assert set(re.findall(r"--[a-z][a-z-]*", re.split(r"[ \[]-- ", rest)[0])) <= known


def anchors(path):
    """What GitHub makes of the page's headings."""
    headings = re.findall(r"(?m)^#+ (.*)", re.sub(r"(?ms)^```.*?^```", "", path.read_text()))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.quick
@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", (ROOT / page).read_text()):
        target = (ROOT / page).parent / name if name else ROOT / page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"
    assert page == "README.md" or f"({page})" in (ROOT / "README.md").read_text()


def test_other_files_name_only_pages_that_exist():
    named = run("git", "grep", "-ohE", r"docs/[a-z-]+\.md", cwd=ROOT).stdout.split()
    assert set(named) <= set(PAGES)


def test_one_page_says_what_has_run():
    pages = [
        page for page in PAGES if any(re.match("what-(has|was)-(been-)?run", name) for name in anchors(ROOT / page))
    ]
    assert pages == ["docs/limits.md"]


def test_the_reference_has_every_setting_and_variable(vcwrap):
    settings = re.findall(r"\[[a-z]+\] ([a-z_]+)", vcwrap("manual").stdout)
    variables = run("git", "grep", "-ohP", r'os_variable\("\KVCWRAP_\w+', "*.c", cwd=ROOT).stdout.split()
    reference = (ROOT / "docs/settings.md").read_text()
    assert settings
    assert [name for name in settings + variables if f"`{name}`" not in reference] == []


@pytest.mark.quick
def test_the_generated_pages_are_current(vcwrap):
    assert vcwrap("flags").stdout == (ROOT / "docs/flags.md").read_text()
    assert vcwrap("manual", "--markdown").stdout == (ROOT / "docs/commands.md").read_text()
