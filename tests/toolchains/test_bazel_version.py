"""`init` finds the Bazel in use behind Bazelisk and shims, and runs none of them."""

import os
import re

import pytest

from rigs import tool, write_files

# Like Bazelisk, it is no script, and it names its variables.
BAZELISK = b"\x7fELF\0BAZELISK_BASE_URL\0"
RUNS = '#!/bin/sh\n: > "$HOME/ran"\n'
ASDF = RUNS + 'exec asdf exec "bazel" "$@"\n'
CACHED = ".cache/bazelisk/downloads/metadata/bazelbuild/bazel-{}-linux-x86_64"


@pytest.fixture(scope="module")
def wrap(tmp_path_factory):
    return tmp_path_factory.mktemp("bazel") / "wrap"


@pytest.mark.parametrize(
    ("files", "version"),
    [
        ({"p/.bazeliskrc": "# Ours.\r\nUSE_BAZEL_VERSION=9.0.0\r\n", "p/.bazelversion": "6.6.0"}, "9.0.0"),
        ({".bazeliskrc": "USE_BAZEL_VERSION=8.x"}, "8"),
        ({"p/.bazelversion": "corp/8.7.0\n"}, "8.7.0"),
        ({"p/.bazelversion": "# Why.\nbuildbuddy-io/5.0.3\n8.1.0rc1\n"}, "8.1.0"),
        ({"p/.bazelversion": "latest\n", CACHED.format("10.1.0"): "", CACHED.format("7.0.0"): ""}, "10.1.0"),
        ({"p/.bazelversion": "123" + "a" * 37}, "9"),
        ({"bin/bazel": BAZELISK}, "9"),
        ({"bin/bazel": RUNS + 'exec "$(dirname "$0")/bazel.go" "$@"\n', "bin/bazel.go": BAZELISK}, "9"),
        ({"bin/bazel": RUNS + 'export USE_BAZEL_VERSION=8.2.0\nexec bazelisk "$@"\n'}, "8.2.0"),
        ({"bin/bazel": RUNS + 'exec "{real}" "$@"\n'}, "6.6.0"),
        ({"bin/bazel": b"MZ\0", "bin/bazel.shim": 'path = "{real}"\r\n'}, "6.6.0"),
        ({"bin/bazel": ASDF, "p/.tool-versions": "bazelisk 1.20.0\nbazel 8.3.0\n"}, "8.3.0"),
        ({"bin/bazel": ASDF, "p/mise.toml": '[tools]\nbazel = "8.4.0"\n'}, "8.4.0"),
        ({"bin/bazel": ASDF}, None),
    ],
)
def test_it_is_found_without_running_anything(vcwrap, wrap, tmp_path, files, version):
    real = str((tool("bazel-6.6.0") / "bazel").resolve())
    files = {name: text.replace("{real}", real) if isinstance(text, str) else text for name, text in files.items()}
    write_files(tmp_path, {"bin/bazel": BAZELISK, "p/sub/BUILD": ""} | files)
    (tmp_path / "bin/bazel").chmod(0o755)
    env = {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}", "HOME": tmp_path, "XDG_CACHE_HOME": None}
    output = vcwrap("init", wrap, "--backend", "native", "--cuda", "none", env=env, cwd=tmp_path / "p/sub").stdout
    found = re.search(r"Bazel ([\d.]+), as ", output)
    assert (found and found[1]) == version
    assert version or "--bazel VERSION" in output
    assert not (tmp_path / "ran").exists()
