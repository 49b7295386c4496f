"""A translated option means what it means to its own compiler. The cases are in tests/inputs/meaning."""

import shutil

import pytest

from rigs import run, tool, write_files
from rigs.llvm import LLVM_VERSION
from rigs.meaning import ALWAYS_PRINTED, ENVIRONMENT, FILES, Outcome, prepare, read_cases

CASES = read_cases()
TRANSLATORS = {"cl": ("clang-cl", "mingw"), "cc": ("msvc", "clang-cl")}
GCC = {"gcc": "x86_64-w64-mingw32-{}-posix", "linux": "{}"}


@pytest.fixture(scope="module")
def libraries(tmp_path_factory):
    """One library, under Microsoft's name and under MinGW's."""
    root = write_files(tmp_path_factory.mktemp("libraries"), {"library.c": FILES["library.c"]})
    run(f"clang-{LLVM_VERSION}", "--target=x86_64-pc-windows-msvc", "-c", "library.c", cwd=root)
    run("llvm-lib-19", "/out:cl.lib", "library.o", cwd=root)
    run("llvm-ar-19", "rc", "libgnu.a", "library.o", cwd=root)
    return root


@pytest.fixture
def attempt(tmp_path, libraries, wine, real_studio):
    """attempt(case, name, program) builds the case in a directory of that name."""
    runtime = {"WINEPATH": real_studio.environment(wine)["WINEPATH"]}

    def build(case, name, compile_it):
        directory = tmp_path / name
        prepare(case, directory)
        shutil.copytree(libraries, directory / "libraries")
        result = compile_it(*case.command, cwd=directory, env=ENVIRONMENT, check=False)
        start = run if name == "linux" else lambda program: wine.run(program, env=runtime, check=False)
        return Outcome(result, directory, start)

    return build


def oracle_of(case, real_studio, wine):
    if case.oracle == "cl":
        return lambda *words, **options: real_studio.bare(wine, "cl", *words, **options)
    program = GCC[case.oracle].format("gcc" if any(word.endswith(".c") for word in case.command) else "g++")
    static = ["-static"] if case.oracle == "gcc" and not {"-v", "-shared"} & set(case.command) else []
    return lambda *words, **options: run(program, *words, *static, **options)


def wrapper_in(directory, case):
    return lambda *words, **options: run(directory / "bin" / case.wrapper, *words, **options)


def report(name, outcome, faults):
    return [f"{name}: {'; '.join(faults)}\n{outcome.result.output[-800:]}"] if faults else []


@pytest.mark.parametrize(
    "case", [pytest.param(case, id=case.place, marks=() if case.is_quick else pytest.mark.wide) for case in CASES]
)
def test_a_translation_keeps_the_meaning(case, attempt, real_studio, real_wrappers, wine):
    unasked, reports = [], []
    if case.oracle != "none":
        right = attempt(case, case.oracle, oracle_of(case, real_studio, wine))
        reports += report("the oracle", right, right.faults(case.expected(case.oracle)))
        unasked = [(name, right.probed[name]) for name in ALWAYS_PRINTED if name in right.probed]
    for backend in TRANSLATORS[case.wrapper]:
        outcome = attempt(case, backend, wrapper_in(real_wrappers(backend), case))
        expected = case.expected(backend)
        reports += report(backend, outcome, outcome.faults(expected + (unasked if ("status", "0") in expected else [])))
    assert not reports, "\n".join([" ".join(case.command), *reports])


@pytest.fixture(scope="module")
def newest_wrappers(vcwrap, real_studio, tmp_path_factory):
    root = tmp_path_factory.mktemp("newest")
    common = ["--llvm", tool("llvm-22"), "--cuda", "none", "--bazel", "7.7.1"]
    vcwrap("init", root / "clang-cl", "--backend", "clang-cl", "--vs", real_studio.root, *common)
    vcwrap("init", root / "mingw", "--backend", "mingw", "--mingw", "/usr", *common)
    return root


@pytest.mark.wide
@pytest.mark.parametrize("case", [pytest.param(case, id=case.place) for case in CASES if case.is_quick])
def test_the_newest_llvm_keeps_the_meaning(case, attempt, newest_wrappers):
    reports = []
    for backend in sorted({"clang-cl", "mingw"} & set(TRANSLATORS[case.wrapper])):
        outcome = attempt(case, backend, wrapper_in(newest_wrappers / backend, case))
        reports += report(backend, outcome, outcome.faults(case.expected(backend)))
    assert not reports, "\n".join([" ".join(case.command), *reports])
