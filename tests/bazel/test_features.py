"""The features that a build turns on, and precompiled headers, through real Bazels with each back end."""

import json
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from rigs import ROOT, Bazel, remote_executor, run, write_files
from rigs.llvm import LLVM_VERSION
from rigs.projects import copy_project, imported_dlls

WIDE = pytest.mark.wide
WINDOWS = ["mingw", "msvc", pytest.param("clang-cl", marks=WIDE)]
MICROSOFT = [pytest.param("msvc", marks=WIDE), pytest.param("clang-cl", marks=WIDE)]
FELL_BACK = "is compiled without its precompiled header"


@dataclass
class Builds:
    bazel: Bazel
    request: pytest.FixtureRequest

    def __call__(self, backend):
        """The one Bazel server, with its workspace set up for this back end."""
        if backend in ("msvc", "clang-cl"):
            wrappers = self.request.getfixturevalue("real_wrappers")(backend)
        elif not (wrappers := self.bazel.workspace.parent / backend).exists():
            init = ("init", wrappers, "--backend", backend, "--cuda", "none", "--bazel", self.bazel.version)
            self.request.getfixturevalue("vcwrap")(*init)
        write_files(self.bazel.workspace, {".bazelrc": f"import {wrappers}/vcwrap.bazelrc\nbuild --config=vcwrap\n"})
        return self.bazel


def workspace_in(root):
    project = copy_project("tests/inputs/projects/precompiled", root / "project")
    shutil.copytree(ROOT / "tests/inputs/projects/options", project / "options")
    shutil.copytree(ROOT / "examples/precompiled", project / "example", ignore=shutil.ignore_patterns("WORKSPACE"))
    return project


@pytest.fixture(scope="module")
def server(tmp_path_factory, wine):
    with Bazel("7.7.1", workspace_in(tmp_path_factory.mktemp("features"))) as bazel:
        yield bazel


@pytest.fixture
def using(server, request):
    return Builds(server, request)


def log_of(bazel, name):
    return (bazel.workspace / "bazel-testlogs" / name / "test.log").read_text()


def objects_of(bazel, target):
    files = (bazel.bin / "_objs" / target).iterdir()
    return {file.name: file.read_bytes() for file in files if file.suffix in (".o", ".obj")}


def used_precompiled_header(bazel, target):
    lists = [file.read_text() for file in (bazel.bin / "_objs" / target).glob("*.d")]
    return any(re.search(r"\.[pg]ch\b", each) for each in lists)


@pytest.mark.parametrize("backend", [*WINDOWS, "native"])
def test_a_precompiled_header_serves_only_the_compiles_that_agree_with_it(using, backend):
    bazel = using(backend)
    result = bazel.test("//:all")
    for name, number in {"agrees": 41, "other_macro": 141, "other_header": 7}.items():
        assert f"main={number} library=41" in log_of(bazel, name)
        assert used_precompiled_header(bazel, name) == (name == "agrees")
    assert used_precompiled_header(bazel, "library")
    assert f"{FELL_BACK}: this compile has -DOFFSET=100" in result.stderr
    assert f"{FELL_BACK}: other/inner.h may hide" in result.stderr
    assert result.stderr.count("INFO: From ") == 2  # The tools print nothing else.


@pytest.mark.parametrize("backend", ["mingw", *MICROSOFT, pytest.param("native", marks=WIDE)])
def test_editing_a_header_inside_a_precompiled_one_rebuilds(using, backend):
    bazel = using(backend)
    header = bazel.workspace / "first/inner.h"
    original = header.read_text()
    try:
        bazel.build("//:agrees")
        header.write_text(original.replace("41", "42"))
        bazel.test("//:agrees")
        assert "main=42 library=42" in log_of(bazel, "agrees")
    finally:
        header.write_text(original)


@WIDE
@pytest.mark.parametrize("backend", ["mingw", "msvc", "clang-cl", "native"])
def test_objects_from_a_precompiled_header_are_the_same_in_any_directory(using, backend):
    bazel = using(backend)
    found = []
    for strategy in ("sandboxed", "standalone"):
        bazel.build("//:agrees", "-c", "dbg", f"--spawn_strategy={strategy}", f"--action_env=AGAIN={strategy}")
        assert used_precompiled_header(bazel, "agrees")
        found.append(objects_of(bazel, "agrees") | objects_of(bazel, "library"))
    assert [name for name in found[0] if found[0][name] != found[1][name]] == []


@WIDE
def test_a_worker_makes_and_uses_a_precompiled_header(using, vcwrap, tmp_path):
    bazel = using("mingw")
    vcwrap("init", tmp_path / "worker", "--locked", bazel.workspace.parent / "mingw/vcwrap.lock")
    bazel.build("//:library")
    local = objects_of(bazel, "library")
    with remote_executor(tmp_path / "server", {"/etc/vcwrap": tmp_path / "worker"}) as url:
        remotely = (f"--remote_executor={url}", "--spawn_strategy=remote", "--remote_download_all")
        result = bazel.build(
            "//:library", *remotely, "--action_env=AGAIN=remote", "--noexperimental_inmemory_dotd_files"
        )
    assert result.processes == {"remote": 3}  # The header and two sources; the library is already current.
    assert used_precompiled_header(bazel, "library")
    assert objects_of(bazel, "library") == local


def test_cl_does_not_use_a_header_that_was_precompiled_in_another_directory(real_wrappers, tmp_path):
    """It would not know the headers with #pragma once again."""
    flags = ["/nologo", "/I."]
    form = {"flags": flags, "makefile": "p.d", "files": ["p.pch"], "use": ["/FIp.h", "/Yup.h", "/Fpp.pch"]}
    files = {
        "once.h": "#pragma once\nstruct Once {};\n",
        "p.h": '#include "once.h"\n',
        "p.h.json": json.dumps({"language": "c++", "forms": [form]}),
        "empty.cc": "",
        "a.cc": '#include "once.h"\n',
    }
    cl, first = real_wrappers("msvc") / "bin/cl", write_files(tmp_path / "a", files)
    run(cl, *flags, "/FIp.h", "/Ycp.h", "/Fpp.pch", "--precompiling", "-MD", "-MF", "p.d", "/c", "empty.cc", cwd=first)
    second = shutil.copytree(first, tmp_path / "execroot/b")
    assert FELL_BACK not in run(cl, *flags, "--precompiled=p.h", "/c", "a.cc", cwd=first).stderr
    assert "another name" in run(cl, *flags, "--precompiled=p.h", "/c", "a.cc", cwd=second).stderr


def test_the_reason_to_fall_back_is_that_of_the_form_which_fits_best(vcwrap, tmp_path):
    record = {"language": "c++", "forms": [{"flags": ["-fPIC"]}, {"flags": []}]}
    write_files(tmp_path, {"p.h": "", "p.h.json": json.dumps(record), "a.cc": ""})
    vcwrap("init", tmp_path / "wrap", "--backend", "native", "--cuda", "none")
    for flags in ([], ["-fPIC"]):
        result = run(tmp_path / "wrap/bin/cc", *flags, "-DOWN", "--precompiled=p.h", "-c", "a.cc", cwd=tmp_path)
        assert f"{FELL_BACK}: this compile has -DOWN" in result.stderr


@pytest.mark.parametrize("backend", [*WINDOWS, pytest.param("native", marks=WIDE)])
def test_one_flag_turns_precompiled_headers_off(using, backend):
    bazel = using(backend)
    result = bazel.test("//:agrees", "--features=-precompiled_headers")
    assert "main=41 library=41" in log_of(bazel, "agrees")
    assert not used_precompiled_header(bazel, "agrees")
    assert FELL_BACK not in result.stderr


@WIDE
@pytest.mark.parametrize("backend", ["native", "msvc"])
def test_the_example_uses_its_header_for_all_code_of_an_optimised_build(using, backend):
    assert FELL_BACK not in using(backend).test("//example:all", "-c", "opt", "--features=lto").stderr


def test_editors_get_the_source_of_a_precompiled_header(using, vcwrap, tmp_path):
    bazel = using("mingw")
    bazel.build("//:library")
    program = write_files(tmp_path, {"bazel": f'#!/bin/sh\nexec {" ".join(map(str, bazel.command_line()))} "$@"\n'})
    (program / "bazel").chmod(0o755)
    options = ("--bazel", program / "bazel", "--out", tmp_path)
    vcwrap("compile-commands", "//:library", *options, cwd=bazel.workspace, env=bazel.env)
    entries = json.loads((tmp_path / "compile_commands.json").read_text())
    (entry,) = [each for each in entries if each["file"].endswith("library.cc")]
    assert not [word for word in entry["arguments"] if word.endswith(".pch")]
    run(f"clangd-{LLVM_VERSION}", f"--compile-commands-dir={tmp_path}", f"--check={entry['file']}")


@WIDE
@pytest.mark.parametrize("version", ["6.6.0", "8.7.0"])
def test_other_bazels_have_precompiled_headers_and_dynamic_linking(start_bazel, request, tmp_path, wine, version):
    bazel = Builds(start_bazel(version, workspace_in(tmp_path)), request)("mingw")
    bazel.test("//:agrees", "//options:main", "//options:dynamic", "//options:strict")
    assert used_precompiled_header(bazel, "agrees")
    assert any("exports_all" in name for name in imported_dlls(bazel.bin / "options/dynamic.exe"))


def test_a_test_links_statically_when_only_crosstool_top_selects_the_toolchain(using):
    by_suite = ("--noincompatible_enable_cc_toolchain_resolution", "--crosstool_top=@vcwrap//:toolchain")
    using("mingw").build("//options:main", *by_suite, "--platforms=@local_config_platform//:host")


@pytest.mark.parametrize("backend", ["mingw", *MICROSOFT])
def test_link_maps_temporary_files_and_dynamic_linking(using, backend):
    bazel = using(backend)
    flags = ("--features=generate_linkmap", "--save_temps")
    result = bazel.build("//options:answer", "//options:main", "//options:dynamic", *flags)
    assert "INFO: From " not in result.stderr
    folder = bazel.bin / "options"
    assert "answer" in (folder / "main.exe.map").read_text()
    assert "int answer(int number);" in (folder / "_objs/answer/answer.i").read_text()
    assert re.search(r"^\s+retq?\b", (folder / "_objs/answer/answer.s").read_text(), re.MULTILINE)
    assert any("exports_all" in name for name in imported_dlls(folder / "dynamic.exe"))
    bazel.test("//options:dynamic", *flags)
    assert "answer=42" in log_of(bazel, "options/dynamic")


@pytest.mark.parametrize("backend", ["mingw", *MICROSOFT, pytest.param("native", marks=WIDE)])
def test_parse_headers_finds_a_header_that_does_not_stand_alone(using, backend):
    flags = ("--features=parse_headers", "--process_headers_in_dependencies")
    assert "INFO: From " not in using(backend).build("//options:strict", *flags).stderr
    assert "incomplete.h" in using(backend).build("//options:incomplete", *flags, check=False).stderr


@pytest.mark.parametrize("backend", ["mingw", MICROSOFT[1]])
def test_layering_check_finds_an_indirect_dependency(using, backend):
    bazel = using(backend)
    assert FELL_BACK not in bazel.build("//options:strict", "//:agrees", "--features=layering_check").stderr
    result = bazel.build("//options:skips_a_layer", "--features=layering_check", check=False)
    assert re.search("does not (directly )?depend on a module exporting 'answer.h'", result.stderr)


@pytest.mark.parametrize("backend", ["mingw", *MICROSOFT])
def test_lto_inlines_across_libraries_into_programs_and_dlls_reproducibly(using, backend):
    bazel = using(backend)

    def build(*flags):
        bazel.build("//options:main", "//options:answer.dll", "-c", "opt", "--features=generate_linkmap", *flags)
        files = [bazel.bin / "options" / name for name in ("main.exe", "answer.dll")]
        calls = [bool(re.search(r":[0-9a-f]{8} +answer ", Path(f"{file}.map").read_text())) for file in files]
        return calls, [file.read_bytes() for file in files]

    assert build()[0] == [True, True]
    calls, programs = build("--features=lto")
    assert calls == [False, False]
    assert build("--features=lto", "--spawn_strategy=standalone", "--action_env=AGAIN=1")[1] == programs


@pytest.mark.parametrize("backend", MICROSOFT)
@pytest.mark.parametrize("runtime", ["dynamic_link_msvcrt", "static_link_msvcrt"])
@pytest.mark.parametrize("mode", ["fastbuild", "dbg", "opt"])
def test_asan_links_its_runtime(using, backend, runtime, mode):
    bazel = using(backend)
    result = bazel.build(
        "//options:main", "//options:answer.dll", "-c", mode, "--features=asan", f"--features={runtime}"
    )
    assert "INFO: From " not in result.stderr
    debug = "d" if (backend, mode) == ("msvc", "dbg") else ""
    for name in ("main.exe", "answer.dll"):
        dlls = imported_dlls(bazel.bin / "options" / name)
        assert "clang_rt.asan_dynamic-x86_64.dll" in dlls
        runtimes = dlls & {"vcruntime140.dll", "vcruntime140d.dll"}
        assert runtimes == (set() if runtime == "static_link_msvcrt" else {f"vcruntime140{debug}.dll"})


def test_coverage_counts_the_lines_that_ran_under_wine(using):
    bazel = using("clang-cl")
    # Bazel downloads its own merger, which only filters and joins such files.
    files = {
        "BUILD": 'filegroup(name = "merger", srcs = ["merge.sh"], visibility = ["//visibility:public"])\n',
        "merge.sh": '#!/bin/sh\ncat "$COVERAGE_DIR"/*.dat > "$COVERAGE_OUTPUT_FILE"\n',
    }
    (write_files(bazel.workspace / "merger", files) / "merge.sh").chmod(0o755)
    bazel("coverage", "//options:main", "--coverage_output_generator=//merger", "--features=treat_warnings_as_errors")
    report = (bazel.workspace / "bazel-testlogs/options/main/coverage.dat").read_text()
    assert "SF:options/answer.c\n" in report
    lines = report.partition("SF:options/answer.c\n")[2].partition("end_of_record")[0].split()
    assert {"DA:4,1", "DA:5,0", "DA:6,1"} <= set(lines)


@pytest.mark.parametrize(
    ("backend", "flag", "reason"),
    [
        ("mingw", "--features=asan", "asan needs the msvc or clang-cl back end"),
        ("mingw", "--collect_code_coverage", "libclang_rt.profile-x86_64.a"),
        ("mingw", "--features=cpp_modules", "C++20 modules need the msvc back end"),
        ("mingw", "--features=thin_lto", "use the feature lto"),
        ("msvc", "--collect_code_coverage", "cl has no coverage"),
        ("msvc", "--features=layering_check", "only clang has it"),
        ("msvc", "--features=lto", "cl cannot export all symbols under lto"),
    ],
)
def test_what_a_back_end_lacks_fails_at_analysis(using, backend, flag, reason):
    result = using(backend).build("--nobuild", "//options:exports_all", flag, check=False)
    assert result.returncode == 1
    assert reason in result.stderr


def test_clang_cl_can_give_bazel_its_name(server, vcwrap, real_studio, tmp_path):
    wrappers = write_files(tmp_path / "wrap", {"vcwrap.ini": "[vcwrap]\ncompiler_name = clang-cl\n"})
    options = ("--vs", real_studio.root, "--cuda", "none", "--bazel", server.version)
    vcwrap("init", wrappers, "--backend", "clang-cl", *options)
    write_files(server.workspace, {".bazelrc": f"import {wrappers}/vcwrap.bazelrc\nbuild --config=vcwrap\n"})
    by_suite = ("--noincompatible_enable_cc_toolchain_resolution", "--crosstool_top=@vcwrap//:toolchain")
    for flags in ((), ("--compiler=msvc-cl",), (*by_suite, "--compiler=msvc-cl"), (*by_suite, "--compiler=clang-cl")):
        assert "-msse4.2" in server("aquery", "//options:selects", *flags).stdout


def test_the_option_compiler_alone_gives_that_name(using):
    bazel = using("clang-cl")
    by_suite = ("--noincompatible_enable_cc_toolchain_resolution", "--crosstool_top=@vcwrap//:toolchain")
    assert "-msse4.2" in bazel("aquery", "//options:selects", *by_suite, "--compiler=clang-cl").stdout
    assert "-msse4.2" not in bazel("aquery", "//options:selects", *by_suite).stdout


def test_no_other_back_end_takes_that_name(vcwrap, tmp_path):
    wrappers = write_files(tmp_path / "wrap", {"vcwrap.ini": "[vcwrap]\ncompiler_name = clang-cl\n"})
    result = vcwrap("init", wrappers, "--backend", "mingw", check=False)
    assert "compiler_name cannot be clang-cl with the back end mingw" in result.stderr
    assert not (wrappers / "config.bzl").exists()
