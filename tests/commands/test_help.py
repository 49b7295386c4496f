"""The manual page and shell completion, in the real shells."""

import os
import pty
import re
import select
import subprocess

import pytest

from rigs import run, write_files
from rigs.modules import on_path
from rigs.powershell import POWERSHELL_ENVIRONMENT, powershell_command

BASH = """
    source <(vcwrap completion bash)
    IFS=' ' read -ra COMP_WORDS <<<"$0"
    [[ $0 != *' ' ]] || COMP_WORDS+=('')
    COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
    _vcwrap
    printf '%s\\n' "${COMPREPLY[@]}"
"""
POWERSHELL = """
    vcwrap completion powershell | Out-String | Invoke-Expression
    (TabExpansion2 $env:LINE $env:LINE.Length).CompletionMatches.CompletionText
"""
CASES = {
    "vcwrap comp": {"compile-commands", "completion"},
    "vcwrap init dir --cuda": {"--cuda", "--cuda-arch"},
    "vcwrap init --backend ": {"msvc", "clang-cl", "mingw", "native"},
}


def shell_command(shell: str, line: str) -> list:
    if shell == "bash":
        return ["bash", "-c", BASH, line]
    if shell == "fish":
        return ["fish", "--no-config", "-c", "vcwrap completion fish | source; complete --do-complete $LINE"]
    return powershell_command(POWERSHELL)


@pytest.mark.parametrize(
    "shell", [pytest.param("bash", marks=pytest.mark.quick), "fish", pytest.param("powershell", marks=pytest.mark.wide)]
)
@pytest.mark.parametrize("line", CASES)
def test_completion(vcwrap, tmp_path, shell, line):
    env = {**on_path(vcwrap), **POWERSHELL_ENVIRONMENT, "LINE": line, "HOME": tmp_path}
    offered = run(*shell_command(shell, line), env=env).stdout.splitlines()
    assert {each.partition("\t")[0] for each in offered} == CASES[line]


def test_completion_in_zsh(vcwrap, tmp_path):
    """zsh completes only on a terminal."""
    startup = "fpath=($PWD $fpath); autoload compinit; compinit -u; bindkey -e\n"
    write_files(tmp_path, {"_vcwrap": vcwrap("completion", "zsh").stdout, ".zshrc": startup, "some-file": ""})
    ours, theirs = pty.openpty()
    env = {**os.environ, **on_path(vcwrap), "ZDOTDIR": str(tmp_path), "TERM": "xterm"}
    with subprocess.Popen(["zsh", "-di"], stdin=theirs, stdout=theirs, stderr=theirs, cwd=tmp_path, env=env) as shell:
        screen = b""
        while b"\x1b[?2004h" not in screen:  # The line editor has started.
            assert select.select([ours], [], [], 60)[0], screen
            screen += os.read(ours, 4096)
        os.write(ours, b"vcwrap ini\t--back\tmi\t--locked some\t; exit\x01echo >typed \n")
        try:
            shell.wait(60)
        finally:
            shell.kill()
            os.close(ours)
            os.close(theirs)
    assert (tmp_path / "typed").read_text() == "vcwrap init --backend mingw --locked some-file\n"


def test_an_unknown_shell(vcwrap):
    assert "bash, fish, powershell, zsh" in vcwrap.refusal("completion", "csh", status=2)


@pytest.mark.quick
def test_the_manual_is_well_formed_and_has_every_flag(vcwrap):
    page = vcwrap("manual").raw_stdout
    run("mandoc", "-Tlint", "-Werror", stdin=page)
    text = re.sub(".\b", "", run("mandoc", "-Tascii", stdin=page).stdout)
    commands = re.findall(r"^  ([a-z-]+) ", vcwrap("--help").stdout, re.MULTILINE)
    assert "init" in commands
    for command in commands:
        assert f"vcwrap {command}" in text
        assert all(flag in text for flag in re.findall(r"^  (--\S+)", vcwrap(command, "--help").stdout, re.MULTILINE))
