"""No output is made from a file that differs from the lock."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from rigs import Vcwrap, run, write_files
from rigs.llvm import SYSTEM
from rigs.toolkits import small_toolkit
from rigs.visual_studio import TOOLSETS, visual_studio, xwin

SOURCE = {"a.c": "#include <toolset.h>\nconst char *toolset = STAND_IN_TOOLSET;\nint main(void) { return 0; }\n"}


@contextmanager
def changed(file: Path, *, keep_time: bool = False):
    """Under its old time, it keeps its size too."""
    before, status = file.read_bytes(), file.stat()
    file.write_bytes(before[:-2] + bytes([before[-2] ^ 1]) + before[-1:] if keep_time else before + b"\n")
    if keep_time:
        os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    yield
    file.write_bytes(before)


def refused(program: Path, *arguments, cwd: Path) -> str:
    result = run(program, *arguments, cwd=cwd, check=False)
    assert result.returncode == 1, result.output
    assert "`vcwrap init " in result.stderr
    return result.stderr


@pytest.fixture
def sdk(vcwrap, tmp_path):
    root = xwin(tmp_path / "sdk").root
    write_files(root, {"crt/include/optional.h": "", "crt/include/unread.h": "//\n"})
    vcwrap("init", write_files(tmp_path, SOURCE) / "wrap", "--vs", root, "--cuda", "none")
    return root


@pytest.mark.parametrize(
    "call",
    [
        "bin/cl /c /showIncludes a.c",
        "bin/cc -MD -MF a.d -c a.c -o a.obj",
        "tools/clang-cl -clang:-MD -clang:-MFa.d /c a.c",
    ],
)
def test_a_changed_header_fails_the_compile_and_leaves_no_object(sdk, tmp_path, call):
    program, *arguments = call.split()
    header = sdk / "crt/include/toolset.h"
    with changed(sdk / "crt/include/unread.h"):
        run(tmp_path / "wrap" / program, *arguments, cwd=tmp_path)
    with changed(header):
        assert f"the header {header} has changed" in refused(tmp_path / "wrap" / program, *arguments, cwd=tmp_path)
    assert not (tmp_path / "a.obj").exists()
    run(tmp_path / "wrap" / program, *arguments, cwd=tmp_path)  # Only its time is new.


def test_a_header_that_is_changed_under_its_old_time_added_or_gone(sdk, tmp_path):
    call = (tmp_path / "wrap/bin/cl", "/c", "/showIncludes", "a.c")
    header = sdk / "crt/include/toolset.h"
    before, status = header.read_text(), header.stat()
    header.write_text(before.replace("14", "15"))
    os.utime(header, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert f"{header} has changed" in refused(*call, cwd=tmp_path)
    header.write_text(before)

    write_files(tmp_path, {"a.c": f'#include "{sdk}/crt/include/new.h"\n', "sdk/crt/include/new.h": ""})
    assert f"{sdk}/crt/include/new.h is not in vcwrap.lock" in refused(*call, cwd=tmp_path)

    write_files(tmp_path, {"a.c": "#include <toolset.h>\n#if __has_include(<optional.h>)\n#error\n#endif\n"})
    (sdk / "crt/include/optional.h").unlink()
    assert "optional.h is gone" in refused(*call, cwd=tmp_path)


def test_a_build_script_of_cargo_gets_every_header_checked(sdk, tmp_path):
    call, options = (tmp_path / "wrap/tools/clang-cl", "/c", "a.c"), {"env": {"CARGO_MANIFEST_DIR": tmp_path}}
    run(*call, cwd=tmp_path, **options)
    with changed(sdk / "crt/include/unread.h"):
        assert "unread.h has changed" in run(*call, cwd=tmp_path, check=False, **options).stderr


def test_a_library_that_is_changed_added_or_gone_fails_the_link(vcwrap, sdk, tmp_path):
    tools, folder = tmp_path / "wrap/bin", sdk / "crt/lib/x86_64"
    run(tools / "cl", "/c", "/GS-", "a.c", cwd=tmp_path)
    for keep_time in (True, False):
        with changed(folder / "oldnames.lib", keep_time=keep_time):
            for call in ([tools / "link", "a.obj"], [tools / "cl", "/GS-", "a.c"], [tools / "lib", "oldnames.lib"]):
                assert f"the library {folder}/oldnames.lib has changed" in refused(*call, cwd=tmp_path)
    assert not (tmp_path / "a.exe").exists()
    shutil.copy(folder / "oldnames.lib", folder / "kernel32.lib")
    assert "kernel32.lib is not in vcwrap.lock" in refused(tools / "link", "a.obj", cwd=tmp_path)
    (folder / "kernel32.lib").unlink()
    (folder / "msvcrtd.lib").unlink()
    assert "msvcrtd.lib is gone" in refused(tools / "link", "a.obj", cwd=tmp_path)
    vcwrap("init", tmp_path / "wrap")
    run(tools / "link", "a.obj", cwd=tmp_path)


@pytest.mark.parametrize("option", [pytest.param("-MD", marks=pytest.mark.wide), "-MMD"])
def test_clangs_own_driver_is_held_to_the_lock(vcwrap, tmp_path, option):
    wrap = write_files(tmp_path, {"a.cc": "#include <mutex>\n"}) / "wrap"
    vcwrap("init", wrap, "--backend", "mingw", "--cuda", "none")
    with changed(wrap / "include/mutex"):
        message = refused(wrap / "tools/clang++", option, "-c", "a.cc", cwd=tmp_path)
    assert f"{wrap}/include/mutex is not as `init` wrote it" in message
    assert not (tmp_path / "a.o").exists()


def test_an_edit_in_the_view_of_cuda(vcwrap, tmp_path):
    wrap = write_files(tmp_path, {"a.c": "#include <cuda_runtime_api.h>\n"}) / "wrap"
    vcwrap("init", wrap, "--backend", "native", "--cuda", small_toolkit(tmp_path / "toolkit"))
    run(wrap / "bin/cc", "-MD", "-c", "a.c", cwd=tmp_path)
    with changed(wrap / "cuda/include/driver_types.h"):
        assert "vcwrap overlay" in refused(wrap / "bin/cc", "-MD", "-c", "a.c", cwd=tmp_path)


@pytest.mark.parametrize("host", ["linux", pytest.param("windows", marks=pytest.mark.wide)])
def test_microsofts_tools_their_parts_and_the_runtime(request, wine, tmp_path, host):
    vcwrap = request.getfixturevalue("vcwrap" if host == "linux" else "vcwrap_exe")
    studio, wrap = visual_studio(tmp_path / "drive", 2022, tools="zig"), write_files(tmp_path, SOURCE) / "wrap"
    toolset, (programs, kit) = studio.toolsets[TOOLSETS[2022]], studio.program_folders
    runtime = studio.root / "VC/Redist/MSVC/14.44.35112/x64/Microsoft.VC143.CRT/msvcp140.dll"
    parts = [programs / "cvtres.exe", programs / "mspdbcore.dll", kit / "rcdll.dll", runtime]
    for part in parts:
        write_files(part.parent, {part.name: part.name})
    vcwrap("init", wrap, "--vs", studio.root, "--cuda", "none", "--bazel", "7.7.1")

    def call(name, *arguments):
        program = Vcwrap(wrap / "bin" / name) if host == "linux" else Vcwrap(wrap / f"bin/{name}.exe", wine)
        return program(*arguments, cwd=tmp_path, check=False)

    assert call("cl", "/c", "/showIncludes", "a.c").returncode == 0
    with changed(toolset / "include/toolset.h"):
        result = call("cl", "/c", "/showIncludes", "a.c")
        assert (result.returncode, "toolset.h has changed" in result.stderr) == (1, True)
        assert not (tmp_path / "a.obj").exists()
    with changed(parts[0]), changed(parts[1]), changed(parts[2]), changed(runtime):
        assert "cvtres.exe has changed" in call("link", "a.obj").stderr
        assert "mspdbcore.dll has changed" in call("cl", "/c", "a.c").stderr
        assert "rcdll.dll has changed" in call("rc", "a.rc").stderr
        for command in (["run", wrap, "--", "a.exe"], ["bundle", wrap, "a.exe", "--out", "shipped"]):
            assert "msvcp140.dll has changed" in vcwrap(*command, cwd=tmp_path, check=False).stderr
        report = vcwrap("verify", wrap, check=False).stdout
        assert all(part.name in report for part in parts)
        locked = vcwrap("init", tmp_path / "other", "--locked", wrap / "vcwrap.lock", "--vs", studio.root, check=False)
        assert all(key in locked.stderr for key in ("linker.cvtres", "compiler.mspdbcore", "rc.rcdll", "runtime.1"))


def test_the_native_lock_has_the_compilers_own_libraries_and_those_that_it_links(vcwrap, tmp_path):
    vcwrap("init", tmp_path / "wrap", "--backend", "native", "--cuda", "none", env={"CC": SYSTEM / "bin/clang"})
    locked = {Path(line[135:]).name for line in (tmp_path / "wrap/vcwrap.files").read_text().splitlines()}
    assert {"crt1.o", "crtbegin.o", "libc.so.6", "libgcc.a", "libstdc++.a"} <= locked
    assert not any(name.startswith("libz.") for name in locked)
    lock = (tmp_path / "wrap/vcwrap.lock").read_text()
    assert all(f"\n{key} = " in lock for key in ("compiler.llvm", "compiler.clang-cpp", "compiler.bfd", "c_library.1"))
