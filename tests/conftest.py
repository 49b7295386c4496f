"""Fixtures of the end-to-end tests. tests/rigs has the classes behind them.

    def test_builds(vcwrap, start_bazel, tmp_path):
        vcwrap("init", tmp_path / "wrap")
        bazel = start_bazel("7.7.1", write_files(tmp_path / "project", {"BUILD": "...", "a.c": "..."}))
        assert bazel.build("//:a").processes == {"local": 2}

To share one Bazel server among the tests of a file, yield `with Bazel(...)` from a fixture of module scope.
"""

import ast
import os
import signal
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import Any

import pytest

from rigs import ROOT, Bazel, RealRules, RealStudio, Vcwrap, Wine, meaning, transparency
from rigs.strict_windows import StrictWine, strict_copy

NO_STUDIO = "a real Visual Studio"
NO_RULES = "the real rules of Bazel"

# The only reasons for which a test may be skipped: it needs what no package registry has.
WANTS = {
    NO_STUDIO: "Set VCWRAP_TEST_VS to one; `vcwrap fetch --help` shows how to download it.",
    NO_RULES: "Set VCWRAP_TEST_RULES to a folder of checkouts, or to `registry`; see docs/development.md.",
}

# Roughly how long a test with each marker takes, where any other test takes 1.
COSTS = {"third_party": 200, "bazel": 8}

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
def strict_wine(tmp_path_factory: pytest.TempPathFactory) -> Iterator[StrictWine]:
    """A prefix that refuses what Windows refuses."""
    wine = StrictWine(tmp_path_factory.getbasetemp() / "strict-wine")
    with wine:
        yield wine


@pytest.fixture(scope="session")
def strict_exe(strict_wine: StrictWine) -> Vcwrap:
    """The Windows program, held to Windows' rules."""
    copy = strict_wine.drive_c / "Tools/vcwrap.exe"
    return Vcwrap(strict_copy(ROOT / "build/windows/vcwrap.exe", copy), strict_wine)


@pytest.fixture(scope="session")
def real_studio(vcwrap: Vcwrap) -> RealStudio:
    return RealStudio.find(vcwrap) or pytest.skip(NO_STUDIO)


@pytest.fixture(scope="session")
def real_rules() -> RealRules:
    """For Bazel's argument `rules`."""
    return RealRules.find() or pytest.skip(NO_RULES)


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


@cache
def bazel_makers(file: Path) -> set[str]:
    """The names of the file's functions and classes that make a Bazel."""
    definitions = [node for node in ast.parse(file.read_bytes()).body if hasattr(node, "name")]
    return {node.name for node in definitions if "Bazel(" in ast.unparse(node)}


def pytest_itemcollected(item: pytest.Function) -> None:
    """Marks the tests that make a Bazel. Where a fixture or a helper does, that is all tests of its file."""
    makers = bazel_makers(item.path)
    is_shared = any(not name.startswith("test_") for name in makers)
    if is_shared or item.originalname in makers or "start_bazel" in item.fixturenames:
        item.add_marker("bazel")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    """Workers take whole files. The longest go first, so that none is left to run alone at the end."""
    if not hasattr(config, "workerinput"):
        return
    costs: Counter[Path] = Counter()
    for item in items:
        costs[item.path] += next((cost for name, cost in COSTS.items() if item.get_closest_marker(name)), 1)
    items.sort(key=lambda item: (-costs[item.path], item.path))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and not any(want in str(report.longrepr) for want in WANTS):
        report.outcome, report.longrepr = "failed", f"a test may not be skipped for this: {report.longrepr}"
    return report


def pytest_unconfigure(config: pytest.Config) -> None:
    """Comes after pytest's own summary, so that these are the last lines."""
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and "not wide" in config.option.markexpr and not config.option.file_or_dir:
        sets = {"transparency": transparency.read_cases(), "meaning": meaning.read_cases()}
        left = [f"{sum(not case.is_quick for case in cases)} of {len(cases)} on {name}" for name, cases in sets.items()]
        reporter.write_line(f"NOT RUN: the tests marked wide, with these cases: {', '.join(left)}.", yellow=True)
        reporter.write_line("`./dev test --all` runs them.", yellow=True)
    skipped = reporter.stats.get("skipped", []) if reporter else []
    for want, advice in WANTS.items():
        if count := sum(want in str(report.longrepr) for report in skipped):
            reporter.write_line(f"NOT RUN: {count} tests need {want}, and none was found.", red=True)
            reporter.write_line(advice, red=True)
