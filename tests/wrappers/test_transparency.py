"""The msvc back end against the bare tools, on both hosts and through DIR/tools, for each case of transparency.txt."""

import re
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from rigs import RealStudio, Result, Vcwrap, Wine, write_files
from rigs.hosts import Host, windows_host
from rigs.transparency import Call, Case, outcome, read_cases, variants

CASES = read_cases()

SOURCES = {
    "a.c": "int main(void) { return 0; }\n",
    "f.c": "int f(void) { return 7; }\n",
    "é.c": "int g(void) { int unused; return 1; }\n",
    "k.cpp": """
        #ifdef __cplusplus
        struct Base { virtual ~Base() {} char c; double d; };
        Base *make() { return new Base; }
        #endif
        /// Sums.
        double sum(const float *values, int count, int unused) {
            double total = 0;
            int never;
            for (int i = 0; i < count; i++) total += values[i] * 0.5 + 1;
            return total;
        }
        #ifdef FILE
        const char *file = __FILE__;
        #endif
        #ifdef DATE
        int date = __DATE__;
        #endif
        """,
    "k.cu": "int not_cuda;\n",
    "m.ixx": "export module m;\nexport int answer() { return 42; }\n",
    "m.asm": ".code\nf proc\nmov eax, 7\nret\nf endp\nend\n",
    "h.inc": "end\n",
    "h.h": "typedef int number; /* kept */\n",
    "Inc/Zeta.h": "typedef int zeta;\n",
    "é/accent.h": "",
    "sub dir/space.h": "",
    "third/vc/inc/third.h": "",
    "sub/includes.c": '#include "Zeta.h"\n#include "../h.h"\nzeta z; const char *text = "Z:\\\\a";\n',
    "sub/message.c": '#pragma message("Compiling: " __FILE__)\n#include "near.h"\n',
    "sub/near.h": "",
    "f.def": "LIBRARY f\nEXPORTS\n f\n",
    "nested.rsp": "a.c",
    "bases.txt": "a 0x16000000 0x100000\n",
    "order.txt": "main\n",
    "link.json": '{"documents": {}}',
    "types.natvis": '<AutoVisualizer xmlns="http://schemas.microsoft.com/vstudio/debugger/natvis/2010"/>',
    "a.manifest": '<assembly xmlns="urn:schemas-microsoft-com:asm.v1" manifestVersion="1.0"/>',
    "out/.keep": "",
}
INPUTS = [
    "cl /c /Z7 a.c f.c",
    "cl /c /GL f.c /Fogl.obj",
    "cl /c /ZI f.c /Foedit.obj /Fdedit.pdb",
    "lib f.obj",
    "link a.obj /OUT:stub.exe /ENTRY:main /NODEFAULTLIB",
]


@dataclass
class Bench:
    """Each call starts from the same files in the same directory, so that the paths in its results agree."""

    studio: RealStudio
    wine: Wine
    root: Path
    start: dict[str, bytes]

    @property
    def directory(self) -> Path:
        return self.root / "work"

    def files(self) -> dict[str, bytes]:
        return {str(path.relative_to(self.root)): path.read_bytes() for path in self.root.rglob("*") if path.is_file()}

    def reset(self, call: Call) -> dict[str, bytes]:
        shutil.rmtree(self.root)
        files = self.start | {f"work/{name}": contents for name, contents in call.files.items()}
        write_files(self.root, files)
        return files

    def bare(self, call: Call) -> Result:
        own = self.studio.environment(self.wine)
        env = {name: f"{text};{own[name]}" if name in own else text for name, text in call.env.items()}
        return self.studio.bare(self.wine, call.tool, *call.words, env=env, cwd=self.directory, check=False)

    def observe(self, case: Case, call: Call, host: Host | None = None) -> dict[str, object]:
        before = self.reset(call)
        result = (
            host(call.tool, *call.words, env=call.env, cwd=self.directory, check=False) if host else self.bare(call)
        )
        made = {name: data for name, data in self.files().items() if before.get(name) != data}
        return outcome(case, result, made, self.directory)

    def plan(self, vcwrap: Vcwrap, host: Host, call: Call) -> str:
        """The same for two calls that differ only in how they spell their options."""
        write_files(self.directory, call.files)
        words = ("explain", host.wrap, "--json", "--", f"{host.folder}/{call.tool}", *call.words)
        commands = vcwrap.json(*words, env=call.env, cwd=self.directory)["commands"]
        return repr([([re.sub(r"^-(?=\w|\?)", "/", word) for word in each["argv"]], each["env"]) for each in commands])


@pytest.fixture(scope="module")
def bench(real_studio, wine, tmp_path_factory) -> Bench:
    made = Bench(real_studio, wine, tmp_path_factory.mktemp("Bench"), {})
    write_files(made.directory, SOURCES)
    for command in INPUTS:
        real_studio.bare(wine, *command.split(), cwd=made.directory)
    for copy in ("sub dir/g.lib", "third/vc/inc/third.lib"):
        shutil.copy(made.directory / "f.lib", made.directory / copy)
    made.start = made.files()
    return made


@pytest.fixture(scope="module")
def hosts(real_studio, real_wrappers, vcwrap_exe, wine) -> tuple[Host, Host]:
    return Host(real_wrappers("msvc")), windows_host(vcwrap_exe, wine, real_studio.root)


def parameter(case: Case):
    return pytest.param(case, id=f"{case.line}-{case.call.tool}", marks=() if case.is_quick else pytest.mark.wide)


@pytest.mark.parametrize("case", [*map(parameter, CASES)])
def test_the_wrapper_agrees_with_the_bare_tool(vcwrap, bench, hosts, case) -> None:
    on_z = bench.wine.windows_path(bench.directory)
    expected = bench.observe(case, case.call.at(on_z))
    assert case.may_fail or expected["status"] == 0, expected
    linux, windows = hosts
    plans = set()
    has_twin = (linux.wrap / "tools" / case.call.tool).exists()
    for host in (linux, replace(linux, folder="tools")) if has_twin else (linux,):
        for call in variants(case.call, str(bench.directory)):
            plan = bench.plan(vcwrap, host, call)
            if plan not in plans:
                plans.add(plan)
                assert bench.observe(case, call, host) == expected, f"{call} from Linux, through {host.folder}"
    # vcwrap.exe reads arguments by the same code and is slower to ask, so the cases take the spellings in turn.
    spellings = [*variants(case.call, on_z)]
    call = spellings[case.line % len(spellings)]
    assert bench.observe(case, call, windows) == expected, f"{call} through vcwrap.exe"


def documented_options(tool: str, text: str) -> set[str]:
    """The names, up to their values. Where a description names an option, it is in parentheses or follows a word."""
    if tool in ("link", "lib"):
        return set(re.findall(r"(?m)^ +/([A-Z-]+)", text))
    names = re.findall(
        r"(?:^|\s\s|^\(Preview\) |^.{39}\s|^.{41}\s|>)/([A-Za-z?][\w?-]*(?::[A-Za-z_]+(?!\w|\[,))?)", text, re.M
    )
    return set(names) - {"Zc:arg", "Wv:xx"} | set(
        re.findall(r"(?m)^  (\w+)(?:\[-\]|-)?  +\w", text.partition("/Zc:")[2])
    )


@pytest.mark.parametrize("tool", ["cl", "link", "lib", "ml64"])
def test_every_option_in_the_help_has_a_case(real_studio, wine, tool) -> None:
    options = documented_options(tool, real_studio.bare(wine, tool, "/?", check=False).stdout)
    words = {word for case in CASES if case.call.tool == tool for word in case.call.words}
    used = {word[1:] for word in words if word.startswith("/")}
    used |= {name for word in used if word.startswith("Zc:") for name in word[3:].split(",")}
    if tool in ("link", "lib"):
        used = {word.upper().partition(":")[0] for word in used}
        assert options - used == set()
    assert len(options) > 15
    assert {option for option in options if not any(word.startswith(option) for word in used)} == set()
