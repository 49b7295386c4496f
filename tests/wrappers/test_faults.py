"""The contract of docs/limits.md for statuses, signals and temporary files, on Linux."""

import os
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from rigs import Vcwrap, run, write_files
from rigs.llvm import LLVM_VERSION, replace_tool

# The wrapper becomes the compiler when it has nothing to tidy, and otherwise waits for it.
BOTH_WAYS = pytest.mark.parametrize("flags", [[], ["-MD", "-MF", "a.d"]], ids=["becomes", "waits"])
ENDLESS = "constexpr long f(int n) { return n ? f(n - 1) + f(n - 1) : 1; }\nconstexpr long x = f(50);\n"


@pytest.fixture
def cl(vcwrap, tmp_path, monkeypatch):
    vcwrap("init", tmp_path / "wrap", "--backend", "mingw")
    monkeypatch.chdir(write_files(tmp_path / "work", {"a.c": "int a;\n"}))
    (tmp_path / "temp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temp"))
    return Vcwrap(tmp_path / "wrap/bin/cl")


def compile_with(cl, script):
    root = cl.path.parents[2]
    replace_tool(root / "wrap", "compiler", write_files(root, {"tool": f"#!/bin/sh\n{script}\n"}) / "tool")


def leftovers(tmp_path):
    return sorted(path.name for folder in ("work", "temp") for path in (tmp_path / folder).iterdir())


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return result


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def on_small_disk(directory, kibibytes, *command, **options):
    return run(
        "bwrap", "--dev-bind", "/", "/", "--size", str(kibibytes * 1024), "--tmpfs", directory, *command, **options
    )


@BOTH_WAYS
def test_status_and_megabytes_on_both_streams_arrive_unchanged(cl, flags):
    noise = os.urandom(4 << 20)
    write_files(Path(), {"noise": noise})
    compile_with(cl, "cat noise >&2 & cat noise; wait; exit 7")
    result = subprocess.run([cl.path, "/c", "a.c", *flags], capture_output=True, timeout=60, check=False)
    assert (result.returncode, result.stdout == noise, result.stderr == noise) == (7, True, True)


@BOTH_WAYS
@pytest.mark.parametrize("cause", [signal.SIGSEGV, signal.SIGKILL])
def test_a_compiler_that_dies_takes_the_wrapper_with_it(cl, flags, cause):
    compile_with(cl, f"ulimit -c 0; kill -{cause.value} $$")
    assert cl("/c", "a.c", *flags, check=False).returncode == -cause


def test_a_compiler_that_lists_no_headers_is_no_success(cl):
    compile_with(cl, "touch a.obj")
    assert "list of headers" in cl.refusal("/c", "a.c", "/showIncludes")
    assert not Path("a.obj").exists()


@pytest.mark.parametrize("cause", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_reaches_the_child_and_leaves_nothing(cl, tmp_path, cause):
    compile_with(
        cl,
        f"trap 'touch ../told; exit 0' {cause.value}\necho partial > a.obj\n"
        "sleep 300 &\necho $$ $! > ../new; mv ../new ../pids\nwait",
    )
    with subprocess.Popen(["env", "--default-signal", cl.path, "/c", "a.c", "/showIncludes"]) as wrapper:
        wait_for((tmp_path / "pids").exists)
        wrapper.send_signal(cause)
    assert wrapper.returncode == -cause
    assert (tmp_path / "told").exists()
    assert not any(map(is_running, (tmp_path / "pids").read_text().split()))
    assert leftovers(tmp_path) == ["a.c"]


@BOTH_WAYS
def test_interrupting_the_real_compiler_leaves_nothing(cl, tmp_path, flags):
    write_files(Path(), {"a.c": '#pragma message "parsing"\n' + ENDLESS})
    command = [cl.path, "/c", "/TP", "/constexpr:steps2000000000", "a.c", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as wrapper:
        # clang makes its temporary file a moment before it arranges to remove it on a signal.
        assert b"parsing" in wrapper.stderr.readline()
        wait_for(lambda: list(Path().glob("*.tmp")))
        wrapper.terminate()
    assert wrapper.returncode == -signal.SIGTERM
    assert leftovers(tmp_path) == ["a.c"]


def test_a_killed_wrapper_takes_the_compiler_with_it(cl, tmp_path):
    compile_with(cl, "echo $$ > ../new; mv ../new ../pid; exec sleep 300")
    with subprocess.Popen([cl.path, "/c", "a.c", "/showIncludes"]) as wrapper:
        wait_for((tmp_path / "pid").exists)
        wrapper.kill()
    assert wait_for(lambda: not is_running((tmp_path / "pid").read_text().strip()))


def test_a_missing_read_only_or_full_temporary_directory(cl, tmp_path):
    assert "point TMPDIR at a writable directory" in cl.refusal("/c", "a.c", "/showIncludes", env={"TMPDIR": "/none"})
    temp = tmp_path / "temp"
    read_only = run(
        "bwrap", "--dev-bind", "/", "/", "--ro-bind", temp, temp, cl.path, "/c", "a.c", "/showIncludes", check=False
    )
    assert (read_only.returncode, "Read-only file system" in read_only.stderr) == (1, True)
    write_files(Path(), {"a.rsp": "/Idirectory\n" * 20_000})
    full = on_small_disk(temp, 16, cl.path, "/c", "a.c", "@a.rsp", check=False)
    assert (full.returncode, "No space left" in full.stderr) == (1, True)
    cl("/c", "a.c", "-MD", "-MF", "a.d", env={"TMPDIR": "/none"})


def test_notes_that_cannot_be_delivered_fail_the_compile(cl, tmp_path):
    write_files(Path(), {"a.c": '#include "a.h"\n', "a.h": ""})
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as closed, Path("/dev/full").open("w") as full:
        statuses = [subprocess.call([cl.path, "/c", "a.c", "/showIncludes"], stdout=each) for each in (closed, full)]
    assert statuses == [-signal.SIGPIPE, 1]
    assert leftovers(tmp_path) == ["a.c", "a.h"]


def test_64_wrappers_at_once_do_not_meet(cl, tmp_path):
    write_files(
        Path(), {f"{n}.{suffix}": f'#include "{n}.h"\n' * (suffix == "c") for n in range(64) for suffix in "ch"}
    )
    with ThreadPoolExecutor(64) as pool:
        notes = list(pool.map(lambda n: cl("/c", f"{n}.c", "/showIncludes").stdout, range(64)))
    assert notes == [f"Note: including file: {n}.h\n" for n in range(64)]
    assert not list((tmp_path / "temp").iterdir())


def test_a_wrapper_never_calls_itself(cl, vcwrap, tmp_path):
    local = tmp_path / "wrap/vcwrap.local"
    local.write_text(local.read_text().replace(f"/usr/lib/llvm-{LLVM_VERSION}/bin/clang", str(cl.path)))
    assert "is this wrapper itself" in cl.refusal("/c", "a.c")
    vcwrap("init", tmp_path / "wrap")
    for _ in range(2):
        vcwrap(
            "init",
            tmp_path / "native",
            "--backend",
            "native",
            env={"PATH": f"{tmp_path}/native/bin:/usr/bin", "CC": "cc"},
        )
    assert f"{tmp_path}/native/bin" not in (tmp_path / "native/vcwrap.local").read_text()


def test_two_inits_at_once_take_turns(vcwrap, tmp_path):
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda flag: vcwrap("init", tmp_path / "wrap", flag), ["--no-reproducible", "--name=other"]))
    vcwrap("verify", tmp_path / "wrap")
    assert {"reproducible = false", "name = other"} <= set((tmp_path / "wrap/vcwrap.ini").read_text().splitlines())


def test_a_killed_init_loses_no_setting_and_nothing_builds_until_it_is_run_again(cl, vcwrap, tmp_path):
    wrap = tmp_path / "wrap"
    settings = (wrap / "vcwrap.ini").read_text() + "[compile]\nadd = /DMINE\n"
    (wrap / "vcwrap.ini").write_text(settings)
    for _ in range(20):  # Writing takes milliseconds, so an attempt may miss it.
        with subprocess.Popen([vcwrap.path, "init", wrap], stdout=subprocess.DEVNULL) as init:
            while init.poll() is None and "fingerprint" in (wrap / "vcwrap.local").read_text():
                pass
            init.kill()
        if "fingerprint" not in (wrap / "vcwrap.local").read_text():
            break
    assert "did not finish" in cl.refusal("/c", "a.c")
    assert (wrap / "vcwrap.ini").read_text() == settings
    vcwrap("init", wrap)
    cl("/c", "a.c")


def test_init_on_a_full_disk_says_so(vcwrap, tmp_path):
    script = '"$0" init "$1/wrap"; echo status $?; "$0" explain "$1/wrap" -- cl /c a.c; ls -R "$1"'
    result = on_small_disk(tmp_path, 256, "sh", "-c", script, vcwrap.path, tmp_path)
    assert "No space left on device" in result.stderr
    assert "did not finish" in result.stderr
    assert "status 1" in result.stdout
    assert ".tmp" not in result.stdout


def test_oversized_files_are_refused(cl, tmp_path):
    with Path("big.rsp").open("wb") as big:
        big.truncate(1 << 40)
    assert "over the limit" in cl.refusal("@big.rsp")
    write_files(Path(), {str(n): f"@{n + 1} @{n + 1}" for n in range(30)} | {"30": ""})
    assert "over the limit of 10000 files" in cl.refusal("@0")
    with (tmp_path / "wrap/vcwrap.ini").open("a") as settings:
        settings.write("#" * (1 << 20))
    assert "over the limit of 1024 KiB" in cl.refusal("/c", "a.c")
