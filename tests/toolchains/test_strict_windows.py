"""vcwrap.exe under a Wine that is as strict as Windows."""

from rigs import write_files
from rigs.strict_windows import NETWORK_DRIVE, compile_windows, strict_copy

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
