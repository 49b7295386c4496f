"""The compiles of //absl/strings, replayed without Bazel: through the wrapper, and as the wrapper translates them."""

import json
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from bench.timing import VCWRAP, Figure
from rigs import Bazel, run
from rigs.abseil import VERSION, abseil_workspace

ROUNDS = 6


@dataclass(frozen=True)
class Seconds:
    whole: float  # Of the process and its children.
    own: float


def _cpu(command: list[str], directory: Path) -> Seconds:
    with subprocess.Popen(command, cwd=directory) as process:
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        own = int(Path(f"/proc/{process.pid}/schedstat").read_text().split()[0]) / 1e9
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed")
    return Seconds(usage.ru_utime + usage.ru_stime, own)


def abseil_compiles(root: Path, *options: str | Path) -> tuple[Path, list[list[str]]]:
    """The workspace, and the arguments that Bazel gives cl for the toolchain that `options` make in `root`/wrap."""
    run(VCWRAP, "init", root / "wrap", *options, "--bazel", VERSION)
    with Bazel(VERSION, abseil_workspace(root)) as bazel:
        query = bazel("aquery", "--config=vcwrap", "--output=jsonproto", "mnemonic(CppCompile, //absl/strings)")
    actions = json.loads(query.stdout)["actions"]
    return bazel.workspace, [[word.replace("bazel-out/", "out/") for word in each["arguments"][1:]] for each in actions]


def measure() -> list[Figure]:
    wrapped = direct = control = wrapper_alone = 0.0
    with tempfile.TemporaryDirectory() as name:
        wrap = Path(name, "wrap")
        workspace, compiles = abseil_compiles(Path(name), "--backend", "mingw")
        for arguments in compiles:
            (workspace / arguments[arguments.index("-MF") + 1]).parent.mkdir(parents=True, exist_ok=True)
            plan = json.loads(run(VCWRAP, "explain", wrap, "--json", "--", "cl", *arguments, cwd=workspace).stdout)
            commands = [[str(wrap / "bin/cl"), *arguments], plan["commands"][0]["argv"], plan["commands"][0]["argv"]]
            times: list[list[Seconds]] = [[], [], []]
            for turn in range(3 * ROUNDS):  # Each round starts with another of the three.
                index = (turn + turn // 3) % 3
                times[index].append(_cpu(commands[index], workspace))
            # Noise only adds time, so each counts with its best round.
            best = [min(each, key=lambda seconds: seconds.whole) for each in times]
            wrapped, direct, control = wrapped + best[0].whole, direct + best[1].whole, control + best[2].whole
            wrapper_alone += best[0].own
    return [
        (
            "Abseil's compiles: CPU time over that of the compiler within them",
            wrapped / (wrapped - wrapper_alone),
            "<= 1.01",
        ),
        ("Abseil's compiles: CPU time over the translated commands alone", wrapped / direct, "<= 1.01"),
        ("Abseil's compiles: the translated commands over themselves, which is the noise", control / direct, ""),
    ]
