"""Cross-builds examples/hello for Windows with Bazel, and runs it. Everything it writes is under build/demo."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from rigs import ROOT, Bazel

BAZEL_VERSION = "7.7.1"
BUILD = ("build", "--config=vcwrap", "--copt=/arch:AVX2", "--copt=-nvcc_options=disable-warnings", "//:hello")


def step(shown: list[str], command: list[str | Path], log: Path | None = None) -> None:
    """Prints the command as a user would type it, and runs it. Its output goes to `log`, if there is one."""
    print(f"$ {shlex.join(shown)}", flush=True)
    if not log:
        status = subprocess.call(command)
    else:
        with log.open("ab") as output:
            status = subprocess.call(command, stdout=output, stderr=output)
    if status and log:
        print(*log.read_text(errors="replace").splitlines()[-15:], sep="\n", file=sys.stderr)
    if status:
        sys.exit(f"dev: that ended with status {status}" + (f"; all of its output is in {log}" if log else ""))


def vcwrap(*arguments: str, log: Path | None = None) -> None:
    step(["vcwrap", *arguments], [ROOT / "build/bin/vcwrap", *arguments], log)


def main() -> None:
    demo = ROOT / "build/demo"
    shutil.rmtree(demo, ignore_errors=True)
    workspace = shutil.copytree(ROOT / "examples/hello", demo / "hello", ignore=shutil.ignore_patterns("bazel-*"))
    log = demo / "log.txt"
    os.chdir(workspace)
    with Bazel(BAZEL_VERSION, workspace) as bazel:
        os.environ.update({name: str(value) for name, value in bazel.env.items()})
        vcwrap("init", "../wrap", "--backend", "mingw", "--bazel", BAZEL_VERSION, log=log)
        with Path(".bazelrc").open("a", encoding="utf-8") as bazelrc:
            print("import %workspace%/../wrap/vcwrap.bazelrc", file=bazelrc)
        step(["bazel", *BUILD], bazel.command_line(*BUILD), log)
        vcwrap("run", "../wrap", "--", "bazel-bin/hello.exe")
        shutil.copy("bazel-bin/hello.exe", demo)
    print(f"\n{demo} has the program hello.exe, the wrapper directory wrap, and the build's output in {log.name}.")


if __name__ == "__main__":
    main()
