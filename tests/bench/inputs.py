"""What a sandboxed action pays for having a whole Visual C++ and SDK as declared inputs."""

import os
import tempfile
from pathlib import Path

from bench.timing import VCWRAP, CannotRunError
from rigs import Bazel, RealStudio, Vcwrap, run, write_files

ACTIONS = 20
BUILD = f"""
    [genrule(name = "idle%d" % n, srcs = ["@vcwrap//:compiler_files"], outs = [str(n)], cmd = ": >$@")
     for n in range({ACTIONS})]
    genrule(name = "count", srcs = ["@vcwrap//:compiler_files"], outs = ["count.txt"], tags = ["manual"],
            cmd = "find external -type l | wc -l >$@")
"""


def _processor_seconds(bazel: Bazel) -> float:
    """The server's and its children's. Bazel deletes sandboxes in the background, which the wall clock would miss."""
    server = (bazel.output_base / "server/server.pid.txt").read_text().strip()
    fields = Path(f"/proc/{server}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def _milliseconds_an_action(bazel: Bazel, *options: str) -> float:
    """The first build also loads, analyses and hashes."""
    build = ("--config=vcwrap", "--experimental_sandbox_async_tree_delete_idle_threads=0", *options, "//:all")
    bazel.build(*build)
    for number in range(ACTIONS):
        (bazel.bin / str(number)).unlink()
    before = _processor_seconds(bazel)
    assert bazel.build(*build).processes == {"local": ACTIONS}
    return (_processor_seconds(bazel) - before) * 1000 / ACTIONS


def measure() -> list[tuple[str, float, str]]:
    studio = RealStudio.find(Vcwrap(VCWRAP))
    if not studio:
        raise CannotRunError("needs a real Visual Studio")
    with tempfile.TemporaryDirectory() as temporary:
        wrap = Path(temporary, "wrap")
        fetched = write_files(wrap / "fetched", {})
        for link in (["--link"], []):
            if not run("cp", "-Rf", *link, studio.root / "VC", studio.kit.parent, fetched, check=False).returncode:
                break
        run(VCWRAP, "init", wrap, "--backend=msvc", "--vs", fetched, "--cuda=none", "--bazel=7.7.1")
        project = write_files(Path(temporary, "project"), {"BUILD": BUILD, ".bazelrc": f"import {wrap}/vcwrap.bazelrc"})
        with Bazel("7.7.1", project) as bazel:
            bazel.build("--config=vcwrap", "//:count")
            count = int((bazel.bin / "count.txt").read_text())
            declared = _milliseconds_an_action(bazel)
            undeclared = _milliseconds_an_action(bazel, "--define=vcwrap_inputs=off")
            unsandboxed = _milliseconds_an_action(bazel, "--spawn_strategy=local", "--strategy=Genrule=local")
    return [
        ("Files that a compile declares", count, ""),
        ("CPU ms of an idle action: sandboxed, with them", declared, ""),
        ("CPU ms of an idle action: sandboxed, with --define=vcwrap_inputs=off", undeclared, ""),
        ("CPU ms of an idle action: not sandboxed, with them", unsandboxed, ""),
    ]
