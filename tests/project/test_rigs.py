"""The rigs alone, without vcwrap: when a product test fails, these tell whether its rig is to blame."""

from pathlib import Path

import pytest

from rigs import WindowsBazel, http_cache, remote_executor, run, tool, write_files

pytestmark = pytest.mark.wide

HOST_PROJECT = {
    "BUILD": """
        cc_test(name = "passes", srcs = ["status.c"], copts = ["-DSTATUS=0"], linkstatic = True)
        cc_test(name = "fails", srcs = ["status.c"], copts = ["-DSTATUS=1"], linkstatic = True)
    """,
    "status.c": "int main(void) { return STATUS; }\n",
}


@pytest.mark.parametrize(
    ("version", "bzlmod"),
    [("0.19.1", False), ("0.26.1", False), ("6.6.0", False), ("7.7.1", False), ("7.7.1", True), ("8.7.0", True)],
)
def test_bazel_tests_for_the_host(start_bazel, tmp_path: Path, version: str, bzlmod: bool) -> None:
    bazel = start_bazel(version, write_files(tmp_path, HOST_PROJECT), bzlmod=bzlmod)
    assert bazel.build("//:passes").processes == {"local": 2}
    assert bazel.build("//:passes").processes == {}
    assert run(bazel.bin / "passes").returncode == 0
    assert "PASSED" in bazel.test("//:passes").output
    assert bazel.test("//:fails", check=False).returncode == 3


@pytest.mark.parametrize("version", ["0.20.0", "0.25.1", "0.27.0", "2.1.0"])
def test_windows_bazel_makes_junctions(wine, version: str) -> None:
    files = {
        "BUILD": 'load(":note.bzl", "note")\nnote(name = "note")\n',
        "note.bzl": """
            def _note(ctx):
                ctx.actions.write(ctx.outputs.text, "written")

            note = rule(_note, outputs = {"text": "note.txt"})
        """,
    }
    bazel = WindowsBazel(version, write_files(wine.directory(), files), wine)
    assert bazel.build("//:note").processes == {}
    assert (bazel.bin / "note.txt").read_text() == "written"


def test_remote_servers(start_bazel, tmp_path: Path) -> None:
    bazel = start_bazel("7.7.1", write_files(tmp_path / "project", HOST_PROJECT))
    with remote_executor(tmp_path / "casd") as executor, http_cache(tmp_path / "nginx") as cache:
        for option, first in ((f"--remote_executor={executor}", "remote"), (f"--remote_cache={cache}", "local")):
            for expected in (first, "remote cache hit"):
                bazel("clean")
                assert bazel.build(option, "//:passes").processes == {expected: 2}


def test_wine_keeps_text_and_status(wine) -> None:
    directory = write_files(wine.directory() / "é x", {"a.txt": "found"})
    result = wine.run_batch('type "%FILE%"\nexit /b 7', env={"FILE": directory / "a.txt"}, check=False)
    assert (result.stdout, result.returncode) == ("found", 7)
    assert wine.unix_path(wine.windows_path(directory)) == directory
    assert "10.0" in wine.run("cmd", "/c", "ver").stdout


@pytest.mark.parametrize("version", ["12.9", "13.0"])
def test_cuda_toolkit_is_whole(tmp_path: Path, version: str) -> None:
    source = """
        #include <curand_kernel.h>
        #include <thrust/complex.h>
        __global__ void kernel() {}
        int main() { kernel<<<1, 1>>>(); }
    """
    programs = tool(f"cuda-{version}") / "bin"
    run(programs / "nvcc", "-arch=sm_80", "a.cu", cwd=write_files(tmp_path, {"a.cu": source}))
    assert "kernel" in run(programs / "cuobjdump", "-sass", tmp_path / "a.out", env={"PATH": programs}).stdout
