"""Real Bazels, for Linux and for Windows, that need no network."""

import re
import shlex
import shutil
import tempfile
from collections import Counter
from pathlib import Path
from typing import Self, Unpack

from rigs.offline_repositories import RealRules, major_version, offline_options
from rigs.process import Argument, Options, Result, run, with_defaults
from rigs.wine import Wine
from tools.pinned import tool
from tools.provision import cached

# These builds are over before the JVM's optimising compiler pays for itself.
_STARTUP = ("--nosystem_rc", "--nohome_rc", "--host_jvm_args=-XX:TieredStopAtLevel=1")
_PLAIN_OUTPUT = ("--color=no", "--curses=no", "--verbose_failures")


class BazelResult(Result):
    @property
    def processes(self) -> Counter[str]:
        """The actions that ran, by Bazel's own count: {"local": 2, "remote": 1, "remote cache hit": 3}.

        Sandboxed ones count as "local", and Bazel's internal ones not at all, so a build with nothing to do gives {}.
        """
        summary = re.search(r"^INFO: \d+ process(?:es)?(?:: (.*))?\.$", self.stderr, re.MULTILINE)
        if not summary:
            raise AssertionError(f"Bazel gave no count of processes:\n{self.output}")
        counts: Counter[str] = Counter()
        for number, kind in re.findall(r"(\d+) ([^,]+)", summary[1] or ""):
            if kind not in ("internal", "action cache hit"):
                counts["local" if kind.endswith("sandbox") else kind] += int(number)
        return counts


class _Commands:
    """What both kinds of Bazel offer. As with run(), a failure fails the test unless `check=False` is given."""

    workspace: Path

    def __call__(self, command: str, *arguments: Argument, **options: Unpack[Options]) -> BazelResult:
        __tracebackhide__ = True
        return BazelResult(**vars(self._run(command, *arguments, **options)))

    def build(self, *arguments: Argument, **options: Unpack[Options]) -> BazelResult:
        __tracebackhide__ = True
        return self("build", *arguments, **options)

    def test(self, *arguments: Argument, **options: Unpack[Options]) -> BazelResult:
        __tracebackhide__ = True
        return self("test", "--test_output=errors", *arguments, **options)

    @property
    def bin(self) -> Path:
        """bazel-bin, as the last build left it."""
        return (self.workspace / "bazel-bin").resolve()

    def log_of(self, test: str) -> str:
        """What a test printed when it last ran. `test` is its package and name, joined by a slash."""
        return (self.workspace / "bazel-testlogs" / test / "test.log").read_text()

    def _run(self, *arguments: Argument, **options: Unpack[Options]) -> Result:
        raise NotImplementedError


def _rc_lines(command: str, options: list[str]) -> str:
    return "".join(f"{command} {shlex.quote(option)}\n" for option in options)


class Bazel(_Commands):
    """Linux Bazel `version` in `workspace`. Its server and outputs last until close(), or the end of a `with` block.

    `bzlmod` chooses MODULE.bazel over WORKSPACE, and is the default from Bazel 8; an empty one is made if need be.
    The workspace's .bazelrc is read, and nobody else's. `env` is added to the environment of every command.
    Without `own_tools` the workspace may override @bazel_tools itself, and an old Bazel then cannot run tests.
    With `rules`, those of MODULE.bazel as it is now are the real ones. Bazel 9 works only so.
    Tests keep their files under /tmp, so the sandbox shows that folder, writable, unless `shares_tmp` is false.
    """

    def __init__(
        self,
        version: str,
        workspace: Path,
        *,
        bzlmod: bool | None = None,
        env: dict[str, Argument] | None = None,
        own_tools: bool = True,
        rules: RealRules | None = None,
        shares_tmp: bool = True,
    ) -> None:
        self.version = version
        self.workspace = workspace
        self.rules = rules
        major = major_version(version)
        self.bzlmod = major >= 8 if bzlmod is None else bzlmod
        self.env = dict(env or {})
        installed = tool(f"bazel-{version}")
        if major >= 6:
            self.env["JAVA_HOME"] = tool("jdk-11" if major == 6 else "jdk-21") / "lib/jvm"
        if not (boundary := workspace / ("MODULE.bazel" if self.bzlmod else "WORKSPACE")).exists():
            boundary.touch()

        options = list(_PLAIN_OUTPUT)
        if not rules or rules.folder:
            checkouts = rules.checkouts(workspace) if rules else None
            options += offline_options(version, bzlmod=self.bzlmod, checkouts=checkouts)
        options = [option for option in options if own_tools or "=bazel_tools=" not in option]
        if major >= 7 and shares_tmp:
            options.append("--sandbox_add_mount_pair=/tmp")
        no_network = [option for option in options if option.startswith(("--registry=", "--repository_disable"))]
        self._state = Path(tempfile.mkdtemp(prefix="bazel-"))
        self.output_base = self._state / "output"
        (self._state / "rc").write_text(
            _rc_lines("build", options) + "".join(_rc_lines(name, no_network) for name in ("query", "fetch", "mod"))
        )
        self._command: list[Argument] = [
            (installed / "bazel").resolve(),
            *_STARTUP,
            f"--bazelrc={self._state / 'rc'}",
            f"--install_base={(installed / 'install_base').resolve()}",
            f"--output_user_root={self._state}",
            f"--output_base={self.output_base}",
            "--max_idle_secs=900",
        ]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if (self.output_base / "server/server.pid.txt").exists():
            self("shutdown", check=False)
        if self._state.exists():
            run("chmod", "-R", "u+w", self._state)
            shutil.rmtree(self._state)

    def command_line(self, *arguments: Argument) -> list[Argument]:
        """For those who start the process themselves, in `workspace` and with `env`."""
        return [*self._command, *arguments]

    def _run(self, *arguments: Argument, **options: Unpack[Options]) -> Result:
        __tracebackhide__ = True
        return run(*self.command_line(*arguments), **with_defaults(options, self.env, self.workspace))


def _junction_library() -> Path:
    source = Path(__file__).with_name("wine_junctions.c")
    version = run("wine", "--version").stdout.removeprefix("wine-").partition(".")[0]

    def build(directory: Path) -> None:
        flags = ["-O1", "-D_GNU_SOURCE", "-Wall", "-Wextra", "-Wconversion", "-shared", "-fPIC"]
        run("gcc", *flags, f"-DWINE_VERSION={version}", source, "-o", directory / "shim.so")

    return cached("wine-junctions", version + source.read_text(), build) / "shim.so"


class WindowsBazel(_Commands):
    """bazel.exe `version` under `wine`, in `workspace`, which `wine.directory()` can give.

    It runs in batch mode, so each command starts a JVM and nothing is left to close. `env` is added to the
    environment of every command, as in `env={"BAZEL_VC": directory / "VC"}`.
    """

    def __init__(self, version: str, workspace: Path, wine: Wine, *, env: dict[str, Argument] | None = None) -> None:
        self.version = version
        self.workspace = workspace
        self.wine = wine
        self.env = {"BAZEL_SH": r"C:\windows\system32\cmd.exe", **(env or {})}
        if not (workspace / "WORKSPACE").exists():
            (workspace / "WORKSPACE").touch()

        (program,) = tool(f"bazel-windows-{version}").glob("package/*.exe")
        state = wine.directory()
        self.output_base = state / "o"
        (state / "rc").write_text(_rc_lines("build", [*_PLAIN_OUTPUT, *offline_options(version, windows=True)]))
        self._command: list[Argument] = [
            program,
            "--batch",
            # Debian's Wine 10 cannot list the adapters where a default route has no gateway. With IPv4 nobody asks.
            "--host_jvm_args=-Djava.net.preferIPv4Stack=true",
            *_STARTUP,
            f"--bazelrc={wine.windows_path(state / 'rc')}",
            "--output_user_root=C:/bazel",
            f"--output_base={wine.windows_path(self.output_base)}",
        ]

    def _run(self, *arguments: Argument, **options: Unpack[Options]) -> Result:
        __tracebackhide__ = True
        env = {**self.env, "LD_PRELOAD": str(_junction_library())}
        return self.wine.run(*self._command, *arguments, **with_defaults(options, env, self.workspace))
