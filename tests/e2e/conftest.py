"""Fixtures of the end-to-end tests. tests/rigs has the classes behind them.

    def test_builds(vcwrap, start_bazel, tmp_path):
        vcwrap("init", tmp_path / "wrap")
        bazel = start_bazel("7.7.1", write_files(tmp_path / "project", {"BUILD": "...", "a.c": "..."}))
        assert bazel.build("//:a").processes == {"local": 2}

To share one Bazel server among the tests of a file, yield `with Bazel(...)` from a fixture of module scope.
"""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import Any

import pytest

from rigs import ROOT, Bazel, RealStudio, Vcwrap, Wine

NO_STUDIO = "needs a real Visual Studio"

# What a developer's shell may set that would change what vcwrap or a compiler does.
AMBIENT_VARIABLES = ("BAZEL_VC", "BAZEL_VS", "CL", "_CL_", "LINK", "_LINK_", "INCLUDE", "LIB", "CUDA_PATH", "WINEPATH")


@pytest.fixture(scope="session", autouse=True)
def default_signals() -> None:
    """A shell's background job, or one under nohup, ignores signals that tests send, and so would its children."""
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT):
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, signal.SIG_DFL)


@pytest.fixture(scope="session", autouse=True)
def private_wine(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Wine]:
    """Points every process of this session at a prefix of its own, so that none touches the developer's."""
    wine = Wine(tmp_path_factory.getbasetemp() / "wine")
    with pytest.MonkeyPatch.context() as patch:
        for name in AMBIENT_VARIABLES:
            patch.delenv(name, raising=False)
        patch.setenv("VCWRAP_SYSTEM_ROOT", str(tmp_path_factory.mktemp("root")))  # Hides the real Visual Studio.
        for name, value in wine.env.items():
            patch.setenv(name, value)
        yield wine
    wine.stop()


@pytest.fixture(scope="session")
def wine(private_wine: Wine) -> Wine:
    """Ask for it also when only vcwrap itself starts Wine: the prefix is then ready and its server running."""
    private_wine.start()
    return private_wine


@pytest.fixture(scope="session")
def vcwrap() -> Vcwrap:
    """The Linux program, or the one that VCWRAP_PROGRAM names."""
    return Vcwrap(Path(os.environ.get("VCWRAP_PROGRAM", ROOT / "build/bin/vcwrap")).absolute())


@pytest.fixture(scope="session")
def vcwrap_exe(wine: Wine) -> Vcwrap:
    """The Windows program, under Wine."""
    return Vcwrap(ROOT / "build/windows/vcwrap.exe", wine)


@pytest.fixture(scope="session")
def real_studio(vcwrap: Vcwrap) -> RealStudio:
    """The only reason for which a test may be skipped."""
    return RealStudio.find(vcwrap) or pytest.skip(NO_STUDIO)


@pytest.fixture(scope="session")
def real_wrappers(real_studio: RealStudio, vcwrap: Vcwrap, tmp_path_factory: pytest.TempPathFactory):
    """real_wrappers("msvc") is a wrapper directory on the real Visual Studio. It is shared, so change nothing in it."""

    @cache
    def directory(backend: str) -> Path:
        path = tmp_path_factory.mktemp(backend) / "wrap"
        vcwrap("init", path, "--backend", backend, "--vs", real_studio.root, "--cuda", "none", "--bazel", "7.7.1")
        return path

    return directory


@pytest.fixture
def start_bazel(tmp_path: Path) -> Iterator[Callable[..., Bazel]]:
    """Takes Bazel's arguments, and closes each Bazel when the test ends, before tmp_path is removed."""
    with ExitStack() as stack:

        def start(*arguments: Any, **options: Any) -> Bazel:
            return stack.enter_context(Bazel(*arguments, **options))

        yield start


def pytest_itemcollected(item: pytest.Function) -> None:
    """Marks the tests that ask for start_bazel, or whose file imports a Bazel class."""
    if "start_bazel" in item.fixturenames or {"Bazel", "WindowsBazel"} & vars(item.module).keys():
        item.add_marker("bazel")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and NO_STUDIO not in str(report.longrepr):
        report.outcome, report.longrepr = "failed", f"only a missing Visual Studio may skip a test: {report.longrepr}"
    return report


def pytest_unconfigure(config: pytest.Config) -> None:
    """Comes after pytest's own summary, so that these are the last lines."""
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and (skipped := reporter.stats.get("skipped")):
        reporter.write_line(f"NOT RUN: {len(skipped)} tests need a real Visual Studio, and none was found.", red=True)
        reporter.write_line("Set VCWRAP_TEST_VS to one; `vcwrap fetch --help` shows how to download it.", red=True)
