"""Runs a program to its end and keeps what it printed."""

import os
import shlex
import subprocess
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TypedDict, Unpack

Argument = str | Path


class Options(TypedDict, total=False):
    """What every way of running a program accepts."""

    cwd: Path
    env: Mapping[str, Argument | None]  # Changes to this process's environment; None removes a variable.
    stdin: bytes
    check: bool  # Whether a non-zero status fails the test, with the output shown. It does by default.
    timeout: float | None  # Seconds; 600 by default.


@dataclass(frozen=True)
class Result:
    returncode: int
    raw_stdout: bytes
    raw_stderr: bytes

    @property
    def stdout(self) -> str:
        """As UTF-8 text, with CRLF read as LF. Likewise `stderr`."""
        return _text(self.raw_stdout)

    @property
    def stderr(self) -> str:
        return _text(self.raw_stderr)

    @property
    def output(self) -> str:
        return self.stdout + self.stderr

    def __repr__(self) -> str:
        return f"<status {self.returncode}\n{self.output}>"


def _text(data: bytes) -> str:
    return data.decode(errors="replace").replace("\r\n", "\n")


def _contents(file: IO[bytes]) -> bytes:
    file.seek(0)
    return file.read()


def with_defaults(options: Options, env: Mapping[str, Argument | None], cwd: Path | None = None) -> Options:
    """`options`, on top of a rig's own environment and directory."""
    merged = options.copy()
    merged["env"] = {**env, **options.get("env", {})}
    if cwd:
        merged.setdefault("cwd", cwd)
    return merged


def run(*command: Argument, **options: Unpack[Options]) -> Result:
    __tracebackhide__ = True
    environment = {**os.environ, **options.get("env", {})}
    # Files, not pipes: a daemon that the program starts, as Wine and Bazel do, would hold a pipe open.
    with tempfile.TemporaryFile("a+b") as stdout, tempfile.TemporaryFile("a+b") as stderr:
        try:
            status = subprocess.run(
                command,
                cwd=options.get("cwd"),
                env={name: str(value) for name, value in environment.items() if value is not None},
                input=options.get("stdin", b""),
                stdout=stdout,
                stderr=stderr,
                timeout=options.get("timeout", 600),
                check=False,
            ).returncode
        except subprocess.TimeoutExpired as error:
            error.add_note(_text(_contents(stdout) + _contents(stderr)))
            raise
        result = Result(status, _contents(stdout), _contents(stderr))
    if status and options.get("check", True):
        raise AssertionError(f"{shlex.join(map(str, command))}\nended with status {status}:\n{result.output}")
    return result
