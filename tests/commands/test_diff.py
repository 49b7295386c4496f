"""`vcwrap diff` on real outputs that are made to differ in one way at a time."""

import json
import os
import shutil
import time
import zipfile

import pytest

from rigs import run, tool, write_files
from rigs.llvm import LLVM_VERSION
from rigs.zipper import cost

SOURCE = "__declspec(dllexport) int answer(void) { return 42; }\n"
PLAIN = "int answer(void) { return 42; }\nint main(void) { return answer(); }\n"
KERNEL = "namespace { __global__ void fill(int *p) { *p = 42; } }\nvoid launch(int *p) { fill<<<1, 1>>>(p); }\n"
CL = f"clang-cl-{LLVM_VERSION} /nologo /c /Zl /GS- /O2 a.c"
LINK = f"lld-link-{LLVM_VERSION} /dll /noentry /nodefaultlib a.obj"
STEADY_PDB = "/debug /pdbaltpath:%_PDB% /pdbsourcepath:X:/src"
MINGW = "x86_64-w64-mingw32"

# Each script runs in two directories, with N at 1 and 2: (script, output, the causes, one place among them).
CASES = {
    "object time": (f"sleep $((N - 1)); {CL} /Brepro-", "a.obj", {"timestamp"}, "file header"),
    "bigobj time": (
        f"{MINGW}-gcc -c -Wa,-mbig-obj a.c && printf $N | dd of=a.o bs=1 seek=8 conv=notrunc",
        "a.o",
        {"timestamp"},
        "file header",
    ),
    "bigobj code": (f"{MINGW}-gcc -c -Wa,-mbig-obj a.c -D'return=return '$N+", "a.o", {"section"}, ".text"),
    "object directory": (f"{CL} /Brepro /Z7", "a.obj", {"path"}, ".debug$S"),
    "time macro": (f"echo 'char t[] = __TIME__;' >> a.c; TZ=UTC+$N {CL} /Brepro", "a.obj", {"timestamp"}, ".data"),
    "date macro": (
        "echo 'char t[] = __DATE__;' > b.c; SOURCE_DATE_EPOCH=$((N * 1000000 + 1600000000)) gcc -c b.c",
        "b.o",
        {"timestamp"},
        ".data",
    ),
    "wide file macro": (
        f"echo 'unsigned short f[] = L\"\" __FILE__;' >> a.c; {CL.removesuffix('a.c')} /w /Brepro -- $PWD/a.c",
        "a.obj",
        {"path"},
        ".data",
    ),
    "code beside a path": (f"{CL} /Brepro /Z7 '/Dreturn=return '$N+", "a.obj", {"path", "section"}, ".text"),
    "anonymous namespace": (
        "echo 'namespace { int v; } int *f() { return &v; }' > b.cc; "
        f"clang-cl-{LLVM_VERSION} /c /Brepro -- $PWD/b.cc",
        "b.obj",
        {"temporary-name"},
        "symbol table",
    ),
    "dll time": (f"{CL} /Brepro; {LINK} /timestamp:$N /release", "a.dll", {"timestamp"}, "file header"),
    "dll code": (f"{CL} /Brepro '/Dreturn=return '$N+; {LINK} /Brepro", "a.dll", {"section"}, ".text"),
    "dll signature": (
        f"{CL} /Brepro /Z7; {LINK} /Brepro {STEADY_PDB}",
        "a.dll",
        {"pdb-signature"},
        "CodeView record",
    ),
    "dll pdb path": (
        f"{CL} /Brepro; {LINK} /Brepro /debug",
        "a.dll",
        {"pdb-signature", "path", "section"},
        "name of the PDB",
    ),
    "pdb": (f"{CL} /Brepro /Z7; {LINK} /Brepro /debug", "a.pdb", {"pdb-signature", "path"}, "PDB stream"),
    "gnu dll time": (
        f"SOURCE_DATE_EPOCH=$N {MINGW}-gcc -shared a.c -o a.dll -Wl,--insert-timestamp",
        "a.dll",
        {"timestamp"},
        "file header",
    ),
    "library member": (
        f"{CL} /Brepro '/Dreturn=return '$N+; llvm-lib-19 a.obj /out:a.lib",
        "a.lib",
        {"section"},
        "a.obj > .text",
    ),
    "library path": (
        f"{CL} /Brepro; llvm-lib-19 $PWD/a.obj /out:a.lib",
        "a.lib",
        {"path"},
        "table of names",
    ),
    "library extra": (f"{CL} /Brepro; cp a.obj $N.obj; llvm-lib-19 $N.obj /out:a.lib", "a.lib", {"member"}, "1.obj"),
    "library order": ("gcc -c plain.c; cp plain.o 1.o; cp 1.o 2.o; ar rcD a.a $N.o $((3 - N)).o", "a.a", {"order"}, ""),
    "library time and mode": (
        "gcc -c plain.c; touch -d @$N plain.o; chmod 60$N plain.o; ar rcU a.a plain.o",
        "a.a",
        {"timestamp", "metadata"},
        "plain.o > member's header",
    ),
    "elf directory": ("gcc -g plain.c", "a.out", {"path"}, ".debug_line_str"),
    "elf build id": ("gcc plain.c -Wl,--build-id=uuid", "a.out", {"checksum"}, "build ID"),
    "text path": ('echo "-I$PWD/include" > a.txt', "a.txt", {"path"}, ""),
    "text": ('printf "$PWD/x\\nsame\\nvalue $N\\n" > a.txt', "a.txt", {"path", "text"}, "line 3"),
    "text order": ('printf "$N\\n$((3 - N))\\n" > a.txt', "a.txt", {"order"}, "line 1"),
    "line endings": ("echo a > a.txt; [ $N = 1 ] || sed -i 's/$/\\r/' a.txt", "a.txt", {"line-endings"}, ""),
    "zip time": ("touch -d 202$N-01-01 a.c; zip -q a.zip a.c", "a.zip", {"timestamp"}, "a.c > member's header"),
    "zip member": (
        "gcc -g -c plain.c; touch -d 2020-01-01 plain.o; zip -qX a.zip plain.o",
        "a.zip",
        {"path"},
        "plain.o > .debug_line_str",
    ),
}


def build_twice(root, script, **environment):
    sides = [root / "one", root / "another_one"]
    for number, side in enumerate(sides, 1):
        write_files(side, {"a.c": SOURCE, "plain.c": PLAIN, "k.cu": KERNEL})
        os.utime(side / "k.cu", (1_600_000_000 + number,) * 2)
        run("bash", "-ec", script, cwd=side, env={"N": str(number), **environment})
    return sides


def differences(vcwrap, *arguments):
    ran = vcwrap("diff", *arguments, "--json", check=False)
    result = json.loads(ran.stdout)
    assert result["identical"] == (not result["differences"]) == (ran.returncode == 0)
    return result["differences"]


@pytest.mark.parametrize("case", CASES)
def test_names_the_cause(vcwrap, tmp_path, case):
    script, output, causes, place = CASES[case]
    found = differences(vcwrap, *(side / output for side in build_twice(tmp_path, script)))
    assert {difference["cause"] for difference in found} == causes, found
    assert place in [difference["place"] for difference in found]


@pytest.mark.parametrize("version", ["12.9", pytest.param("13.0", marks=pytest.mark.wide)])
def test_cuda_objects(vcwrap, tmp_path, version):
    script = "$NVCC -arch=sm_75 -c -lineinfo k.cu; $NVCC -arch=sm_75 -fatbin -DN=$N value.cu"
    value = "echo '__global__ void fill(int *p) { *p = N; }' > value.cu"
    a, b = build_twice(tmp_path, f"{value}; {script}", NVCC=tool(f"cuda-{version}") / "bin/nvcc")
    found = {(item["cause"], item["place"]) for item in differences(vcwrap, a / "k.o", b / "k.o")}
    assert {cause for cause, _ in found} == {"timestamp", "path", "temporary-name"}
    assert ("timestamp", ".nv_fatbin > sm_75 cubin > .debug_line > time of a source") in found
    assert ("temporary-name", ".strtab") in found
    found = {(item["cause"], item["place"]) for item in differences(vcwrap, a / "value.fatbin", b / "value.fatbin")}
    assert ("section", "sm_75 cubin > .text._Z4fillPi") in found
    if version == "12.9":
        assert any(cause == "text" and place.startswith("compute_75 PTX > line") for cause, place in found)


@pytest.mark.quick
@pytest.mark.parametrize("name", ["vcwrap", "vcwrap_exe"])
def test_trees(request, tmp_path, name):
    program = request.getfixturevalue(name)
    same = {"lib/é.txt": "same", "empty": ""}
    for side in "ab":
        manifests = {"x.exe.runfiles/MANIFEST": side, "x.exe.runfiles_manifest": side}
        write_files(tmp_path / side, {**same, **manifests, f"logs/{side}.log": side, "when.txt": "at 10:00:00"})
        (tmp_path / f"bazel-bin-{side}").symlink_to(side)
    sides = (tmp_path / "bazel-bin-a", tmp_path / "bazel-bin-b")
    for pattern in ("*.log", "logs/"):
        assert program("diff", *sides, "--exclude", pattern).stdout == "Identical: 3 files (4 more left out).\n"
    assert len(differences(program, *sides, "--exclude=logs", "--runfiles")) == 2

    write_files(tmp_path / "b", {"when.txt": "at 10:00:07"})
    result = program("diff", *sides, check=False)
    assert result.returncode == 1
    assert "logs/a.log\n  file on one side only\n    A: 1 bytes\n    B: (none)\n" in result.stdout
    assert "when.txt\n  timestamp\n    A: 10:00:00\n    B: 10:00:07\n" in result.stdout
    assert "Different: 3 of 5 files" in result.stdout


def test_deep_nesting_is_still_a_difference(vcwrap, tmp_path):
    for side in "ab":
        data = side.encode()
        for _ in range(30):
            with zipfile.ZipFile(tmp_path / side, "w", zipfile.ZIP_DEFLATED) as archive:
                archive.writestr(zipfile.ZipInfo("inner"), data)
            data = (tmp_path / side).read_bytes()
    assert [item["cause"] for item in differences(vcwrap, tmp_path / "a", tmp_path / "b")] == ["member"]


def test_refuses_what_would_prove_nothing(vcwrap, tmp_path):
    write_files(tmp_path, {"a/file": "x"})
    for name in "bc":
        (tmp_path / name).mkdir()
    (tmp_path / "link").symlink_to("a")
    assert "cannot read absent" in vcwrap.refusal("diff", "a", "absent", cwd=tmp_path)
    assert "one directory" in vcwrap.refusal("diff", "a", "link", cwd=tmp_path)
    assert "no files" in vcwrap.refusal("diff", "b", "c", cwd=tmp_path)
    assert "two files or two directories" in vcwrap.refusal("diff", "a", "a/file", status=2, cwd=tmp_path)


def test_a_broken_link_is_compared_as_a_link(vcwrap, tmp_path):
    a, b = (write_files(tmp_path / side, {"file": "x"}) for side in "ab")
    for side in (a, b):
        (side / "loop").symlink_to(".")
        (side / "same").symlink_to("absent")
    assert vcwrap("diff", a, b).stdout == "Identical: 2 files.\n"
    (a / "lone").symlink_to("absent")
    write_files(b, {"other": "x"})
    (a / "other").symlink_to("other")
    assert [(item["file"], item["cause"], item["a"], item["b"]) for item in differences(vcwrap, a, b)] == [
        ("lone", "link", "a broken link to absent", None),
        ("other", "link", "a broken link to other", "1 bytes"),
    ]


def test_a_file_against_a_folder(vcwrap, tmp_path):
    write_files(tmp_path, {"a/x": "1", "b/x/inner": "1"})
    assert [item["file"] for item in differences(vcwrap, tmp_path / "a", tmp_path / "b")] == ["x", "x/inner"]


def peak_and_differences(vcwrap, root):
    """In megabytes, pages of mapped files included."""
    peak = cost("sh", "-c", '"$0" diff a b --json > report; [ $? = 1 ]', vcwrap.path, cwd=root).megabytes
    return 0 if "sanitized" in vcwrap.path.parts else peak, json.loads((root / "report").read_text())["differences"]


def test_many_files_take_little_memory(vcwrap, tmp_path):
    for side in "ab":
        write_files(tmp_path / side, {"0": f"{side}\n" + "line\n" * 300})
        for index in range(1, 3000):
            (tmp_path / side / f"{index:0200}").hardlink_to(tmp_path / side / "0")
    peak, found = peak_and_differences(vcwrap, tmp_path)
    assert [(item["cause"], item["place"]) for item in found] == [("text", "line 1")] * 3000
    assert peak < 20


def test_large_files_take_little_memory(vcwrap, tmp_path):
    for side in "ab":
        root = write_files(tmp_path / side, {"text": "a line of text\n" * 5_000_000 + f"{side}\n"})
        with (root / "bytes").open("wb") as file:
            file.seek(100 << 20)
            file.write(side.encode())
            file.truncate(200 << 20)
        with zipfile.ZipFile(root / "zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for index in range(10):
                archive.writestr(zipfile.ZipInfo(str(index)), f"{side}\n" + "x" * 10_000_000, zipfile.ZIP_DEFLATED, 1)
    peak, found = peak_and_differences(vcwrap, tmp_path)
    members = [("text", f"{index} > line 1") for index in range(10)]
    assert [(item["cause"], item["place"]) for item in found] == [("bytes", ""), ("text", "line 5000001"), *members]
    assert peak < 80
    for side in "ab":
        shutil.rmtree(tmp_path / side)


BARE_DLL = "/DLL /NOENTRY /NODEFAULTLIB /INCREMENTAL:NO"
MICROSOFT_STEPS = [
    "cl /c a.c b.cpp",
    "cl /c /Brepro /Z7 /Fosteady.obj a.c",
    "cl /c /Brepro /Zi /Fotypes.obj a.c",
    "cl /c /GL /Fowhole.obj a.c",
    "cl /c /Brepro /O2 /DN={N} /Focode.obj code.c",
    "lib /Brepro steady.obj /OUT:steady.lib",
    "lib code.obj /OUT:static.lib",
    f"link {BARE_DLL} /RELEASE a.obj /OUT:time.dll",
    f"link {BARE_DLL} /DEBUG /MAP steady.obj /OUT:debug.dll",
    f"link {BARE_DLL} /Brepro code.obj /OUT:code.dll",
]
# Each output's causes, and one place among them. No hash of /Brepro may pass for a time.
MICROSOFT_CASES = {
    "a.obj": ({"timestamp", "path"}, "file header"),
    "b.obj": ({"timestamp", "path", "temporary-name"}, "symbol table"),
    "steady.obj": ({"path"}, ".debug$S"),
    "types.obj": ({"path"}, ".debug$T"),
    "whole.obj": ({"timestamp", "path"}, ".cil$fg"),
    "code.obj": ({"path", "section"}, ".text$mn"),
    "steady.lib": ({"path"}, "steady.obj > .debug$S"),
    "static.lib": ({"timestamp", "path", "section"}, "code.obj > .text$mn"),
    "time.dll": ({"timestamp"}, "file header"),
    "debug.dll": ({"timestamp", "path", "pdb-signature"}, "CodeView record"),
    "debug.pdb": ({"path", "pdb-signature"}, "modules (DBI)"),
    "debug.map": ({"timestamp"}, ""),
    "code.dll": ({"section"}, ".text"),
}


def test_files_of_microsofts_tools(vcwrap, real_studio, wine):
    root = wine.directory()
    for number, side in enumerate(("one", "two"), 1):
        sources = {
            "a.c": SOURCE,
            "b.cpp": "namespace { int v; } int *f() { return &v; }",
            "code.c": SOURCE.replace("42", "N"),
        }
        write_files(root / side, sources)
        for step in MICROSOFT_STEPS:
            real_studio.bare(wine, *step.format(N=number).split(), cwd=root / side)
        time.sleep(1)  # The times must differ.
    found = differences(vcwrap, root / "one", root / "two")
    for name, (causes, place) in MICROSOFT_CASES.items():
        own = [item for item in found if item["file"] == name]
        assert {item["cause"] for item in own} == causes, own
        assert place in [item["place"] for item in own]
