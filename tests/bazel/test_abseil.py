"""Abseil and GoogleTest, as Debian ships them, are built for Windows and pass their own tests under Wine.

No file of theirs is changed. Their BUILD files see the compiler `msvc-cl`, and so pass cl's and link's flags.
"""

import re
from collections.abc import Iterator

import pytest

from rigs import Bazel
from rigs.abseil import VERSION, abseil_workspace

pytestmark = pytest.mark.third_party

SLICE = ["ascii_test", "match_test", "str_cat_test"]

# Cases that rely on the C library where MinGW-w64's is at fault.
EXCLUDED_WITH_MINGW = {
    "FromChars.NaNDoubles": 'nan("") has its sign bit set',
    "FromChars.NaNFloats": "likewise nanf",
    "FormatConvertTest.Double": 'printf writes a negative NaN as "nan"',
    "FormatConvertTest.Float": "likewise",
    "FormatEntryPointTest.UntypedFormat": "printf has no positional arguments (%1$d)",
    "FormatEntryPointTest.Stream": "likewise",
    "*.AllIntsWithFlags": 'printf writes a space for "% u", and nothing for "%#.0o" of zero',
}


@pytest.fixture(scope="module", params=["mingw", "msvc", "clang-cl"])
def backend(request: pytest.FixtureRequest) -> str:
    return request.param


@pytest.fixture(scope="module")
def abseil(request, backend, vcwrap, wine, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Bazel]:
    root = tmp_path_factory.mktemp("abseil")
    studio = [] if backend == "mingw" else ["--vs", request.getfixturevalue("real_studio").root]
    vcwrap("init", root / "wrap", "--backend", backend, "--bazel", VERSION, *studio)
    with Bazel(VERSION, abseil_workspace(root)) as bazel:
        yield bazel


def passed(bazel: Bazel, *arguments: str) -> set[str]:
    """The tests that passed. Each must have run some cases, so that a program that never started cannot count."""
    result = bazel.test("--config=vcwrap", "--keep_going", "--test_timeout=900", *arguments, timeout=3600)
    names = set(re.findall(r"^//absl/strings:(\w+) +(?:\(cached\) )?PASSED", result.output, re.MULTILINE))
    for name in names:
        log = bazel.workspace / "bazel-testlogs/absl/strings" / name / "test.log"
        assert re.search(r"\[  PASSED  \] [1-9]", log.read_text(errors="replace")), name
    return names


def test_slice_of_strings(abseil: Bazel) -> None:
    assert passed(abseil, *(f"//absl/strings:{name}" for name in SLICE)) == set(SLICE)
    assert (abseil.bin / "absl/strings/match_test.exe").read_bytes().startswith(b"MZ")


@pytest.mark.wide
@pytest.mark.timeout(3600)
def test_all_of_strings(abseil: Bazel, backend: str) -> None:
    build_file = (abseil.workspace / "absl/strings/BUILD.bazel").read_text()
    # The benchmarks need Google Benchmark. Abseil tags cordz_test as one, and as not for Visual C++.
    expected = set(re.findall(r'cc_test\(\s+name = "(\w+_test)"', build_file)) - {"cordz_test"}
    selection = ["--build_tests_only", "--test_tag_filters=-benchmark"]
    if backend == "mingw":
        selection.append(f"--test_filter=-{':'.join(EXCLUDED_WITH_MINGW)}")
    else:
        # With /MD and an SDK that has no Redist folder, the C library is Wine's. It lacks feholdexcept, and its printf
        # differs, which fails numbers_test and str_format_convert_test. With /MT the C library is always Microsoft's.
        selection.append("--features=static_link_msvcrt")
    assert passed(abseil, *selection, "//absl/strings:all") == expected
