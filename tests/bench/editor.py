"""`compile-commands` for a project of TensorFlow's size. A script stands for Bazel, so only vcwrap is measured."""

import json
import tempfile
from pathlib import Path

from bench.timing import VCWRAP, Figure, take_turns, tensorflow_arguments
from rigs import run, write_files

ACTIONS = 10_000


def measure() -> list[Figure]:
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        run(VCWRAP, "init", root / "wrap", "--backend=mingw", "--cuda=none")
        command = ["wrap/bin/cl", *tensorflow_arguments(200)[:-1]]
        actions = [{"mnemonic": "CppCompile", "arguments": [*command, f"a{n}.cc"]} for n in range(ACTIONS)]
        script = f'#!/bin/sh\nif [ "$1" = info ]; then echo {root}; else cat answer; fi\n'
        write_files(root, {"answer": json.dumps({"actions": actions}, indent=2), "bazel": script})
        (root / "bazel").chmod(0o755)
        [timing] = take_turns([[VCWRAP, "compile-commands", "--bazel", root / "bazel"]], 1, root)
    return [
        (f"compile-commands, {ACTIONS} actions: peak memory in MB", timing.megabytes, "<= 250"),
        (f"compile-commands, {ACTIONS} actions: seconds", timing.microseconds / 1e6, ""),
    ]
