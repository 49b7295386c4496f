import shutil

import pytest

from rigs import tool


@pytest.fixture(scope="session")
def studio_with_c_library(vcwrap, real_studio, tmp_path_factory):
    """A wrapper directory whose SDK has Microsoft's C library, and the path of that, which is a private copy."""
    root = tmp_path_factory.mktemp("studio")
    kit = root / "vs/Windows Kits/10"
    kit.mkdir(parents=True)
    for name in ("bin", "Include", "Lib"):
        (kit / name).symlink_to(real_studio.kit / name)
    (root / "vs/VC").symlink_to(real_studio.root / "VC")
    library = kit / "Redist" / real_studio.sdk / "ucrt/DLLs/x64/ucrtbase.dll"
    library.parent.mkdir(parents=True)
    shutil.copy(tool("ucrt-windows") / "ucrtbase.dll", library)
    vcwrap("init", root / "wrap", "--backend", "msvc", "--vs", root / "vs", "--cuda", "none", "--bazel", "7.7.1")
    return root / "wrap", library
