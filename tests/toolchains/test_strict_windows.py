"""vcwrap.exe under a Wine that is as strict as Windows."""

import pytest

from rigs import write_files
from rigs.strict_windows import NETWORK_DRIVE, SCANNER, compile_windows, strict_copy
from rigs.visual_studio import visual_studio

PROBE = r"""
    #include <stdio.h>
    #include <windows.h>

    static HANDLE create(const wchar_t *path) {
        return CreateFileW(path, GENERIC_WRITE | DELETE, 0, NULL, CREATE_ALWAYS, 0, NULL);
    }

    int wmain(int argc, wchar_t **argv) {
        DWORD size;
        HANDLE file;
        wchar_t here[MAX_PATH];
        switch (argv[argc - 1][0]) {
        case 'c': return create(argv[1]) == INVALID_HANDLE_VALUE;
        case 'm': return !MoveFileExW(argv[1], argv[2], MOVEFILE_REPLACE_EXISTING);
        case 's': return !CloseHandle(create(argv[1])) || !DeleteFileW(argv[1]);
        case 'l': return !LoadLibraryW(argv[1]);
        case 'd': return !GetCurrentDirectoryW(MAX_PATH, here) || wcscmp(here, argv[1]);
        default:
            file = create(argv[1]);
            SetFileInformationByHandle(file, FileDispositionInfo, &(FILE_DISPOSITION_INFO){TRUE}, 1);
            return !WriteFile(file, "a", 1, &size, NULL);
        }
    }
"""


def test_the_rig_refuses_what_windows_refuses(strict_wine):
    root = write_files(strict_wine.directory(), {"probe.c": PROBE, "folder/below/file": "", "other": ""})
    compile_windows(root / "probe.c", root / "plain.exe", "-municode")
    probe = strict_copy(root / "plain.exe", root / "bin/probe.exe")

    def works(*arguments, **options):
        return strict_wine.run(probe, *arguments, check=False, **options).returncode == 0

    deep = strict_wine.directory(257)
    assert works(deep / "a", "create")
    assert not works(deep / "ab", "create")
    assert works("\\\\?\\" + strict_wine.windows_path(deep / "ab"), "create")

    with strict_wine.held_open(root / "folder/below/file"):
        assert not works(root / "folder", root / "moved", "move")
        assert not works(root / "other", root / "folder/below/file", "move")
    assert works(root / "folder", root / "moved", "move")
    assert not works(root / "other", probe, "move")
    assert not works(probe.parent, root / "elsewhere", "move")

    assert works(root / "new", "scan")
    assert not works(root / "new", "scan", env={"STRICT_SCANNER": "60000"})
    assert works(root / "new", "write")
    assert not works(root / "new", "write", env=NETWORK_DRIVE)
    assert works("ucrtbase.dll", "load")
    assert not works("vcruntime140.dll", "load")
    strict_wine.run_as_bazel(probe, root, "directory", cwd=root)


@pytest.fixture(scope="module")
def studio(strict_wine):
    return visual_studio(strict_wine.directory(), 2022)


@pytest.fixture
def init(strict_exe, studio):
    def call(wrap, *options, **more):
        strict_exe("init", wrap, "--vs", studio.root, "--cuda", "none", "--bazel", "7.7.1", *options, **more)
        return wrap

    return call


@pytest.mark.parametrize("env", [SCANNER, NETWORK_DRIVE], ids=str)
def test_init_and_a_compile_on_a_scanned_or_a_network_drive(init, strict_exe, strict_wine, env):
    root = write_files(strict_wine.directory(), {"a.c": ""})
    wrap = init(root / "wrap", env=env)
    strict_wine.run(wrap / "bin/cl.exe", "/c", "a.c", "/Foa.obj", cwd=root, env=env)
    strict_exe("zip", "c", "a.zip", "a.obj", cwd=root, env=env)
    strict_exe("zip", "x", "a.zip", "-d", "out", cwd=root, env=env)
    assert (root / "out/a.obj").exists()
    strict_exe("verify", wrap)


def test_a_running_wrapper_renews_its_own_directory(init, strict_exe, strict_wine):
    root = write_files(strict_wine.directory(), {"a.c": ""})
    wrap = init(root / "wrap")
    with strict_wine.held_open(wrap / "vcwrap.lock", seconds=1):
        strict_wine.run(wrap / "bin/vcwrap.exe", "init", wrap, "--name", "other")
    strict_wine.run(wrap / "bin/cl.exe", "/c", "a.c", cwd=root)
    strict_exe("verify", wrap)


def test_paths_in_bazels_letter_case(init, strict_wine, studio):
    root = write_files(strict_wine.directory(), {"Sources/A.c": "", "Sources/A.h": ""})
    wrap = init(root / "Wrap")
    header = strict_wine.windows_path(root / "Sources/A.h")
    studio.reply(f"Note: including file: {header}\r\n".encode())
    try:
        result = strict_wine.run_as_bazel(wrap / "bin/cl.exe", "/c", "/showIncludes", "Sources/A.c", cwd=root)
    finally:
        studio.reply()
    assert "a.h" in result.stdout.lower()
    strict_wine.run_as_bazel(wrap / "bin/vcwrap.exe", "verify", wrap)
    lock = (wrap / "vcwrap.lock").read_text()
    strict_wine.run_as_bazel(
        wrap / "bin/vcwrap.exe", "init", wrap, "--vs", studio.root, "--locked", wrap / "vcwrap.lock"
    )
    assert (wrap / "vcwrap.lock").read_text() == lock


def test_a_directory_whose_files_have_paths_over_the_limit(init, strict_exe, strict_wine):
    root = write_files(strict_wine.directory(), {"a.c": ""})
    wrap = init(strict_wine.directory(230))
    assert max(len(strict_wine.windows_path(path)) for path in wrap.rglob("*")) > 260
    strict_wine.run(wrap / "bin/cl.exe", "/c", "a.c", cwd=root)
    strict_exe("verify", wrap)
