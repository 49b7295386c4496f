"""How ./dev gets its packages on other systems, whose apt is a stand-in here."""

import shutil

import pytest

from rigs import ROOT, run, write_files

APT = {
    "dpkg-query": '#!/bin/sh\nfor name in $INSTALLED; do echo "installed $name"; done\n',
    "apt-get": '#!/bin/sh\necho "$*" >>"$0.log"\n',
    "sudo": '#!/bin/sh\nexec "$@"\n',
    "apt-cache": """#!/bin/sh
for name in $OFFERED; do
    if [ "$1" = pkgnames ]; then echo "$name"; elif [ "$name" = "$3" ]; then printf 'Package: %s\\nSize: 1\\n' "$3"; fi
done
""",
}


def installs(directory, offered: str, installed: str = "") -> list[str]:
    write_files(directory, APT)
    env = {"PATH": f"{directory}:/usr/bin:/bin", "OFFERED": offered, "INSTALLED": installed}
    run("bash", "-euc", "source tools/dependencies.sh; need_packages build python cross", cwd=ROOT, env=env)
    return (directory / "apt-get.log").read_text().partition("--no-install-recommends")[2].split()


@pytest.mark.parametrize(("versions", "chosen"), [((14, 19, 22), 19), ((9, 21, 20, 18), 20), ((15, 9, 14), 15)])
def test_the_nearest_llvm_is_chosen(tmp_path, versions, chosen):
    packages = installs(tmp_path, " ".join(f"libclang-{version}-dev" for version in versions), "libclang-14-dev")
    assert [name for name in packages if "clang" in name or name.startswith("ll")] == [
        name.format(chosen) for name in ("libclang-{}-dev", "clang-{}", "clang-tools-{}", "lld-{}", "llvm-{}")
    ]


@pytest.mark.parametrize(
    ("offered", "installed", "expected"),
    [
        ("python3.11-venv wine64", "python3-venv", ["python3.11-venv", "wine", "wine64"]),
        ("", "", ["python3-venv", "wine"]),
        ("wine64", "python3-venv wine", ["wine64"]),
    ],
)
def test_a_package_stands_in_for_one_that_apt_lacks(tmp_path, offered, installed, expected):
    assert [name for name in installs(tmp_path, offered, installed) if "venv" in name or "wine" in name] == expected


def test_without_apt_all_that_is_missing_is_listed_and_nothing_runs(tmp_path):
    for name in ("bash", "dirname", "cc", "python3"):
        (tmp_path / name).symlink_to(shutil.which(name))
    result = run(ROOT / "dev", "demo", env={"PATH": tmp_path}, check=False)
    listed = [line.split()[0] for line in result.stderr.splitlines()[1:]]
    assert (result.returncode, result.stdout) == (1, "")
    assert {"ninja", "clang", "lld-link", "wine"} <= set(listed)
    assert not {"cc", "python3", "libjansson.a"} & set(listed)
