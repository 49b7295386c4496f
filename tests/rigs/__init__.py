"""Drives the real programs that vcwrap works with. Tests get most of it as fixtures: see tests/conftest.py.

    process   run() and Result, for any program
    files     write_files()
    program   Vcwrap, the program under test
    wine      Wine, a private prefix
    real_studio  RealStudio, this machine's Visual Studio
    bazel     Bazel on Linux and WindowsBazel under Wine, both without a network
    servers   a remote cache and executor, and an HTTP cache

`tool(name)` gives the directory of a download that tools/pinned.py lists.
"""

from rigs.bazel import Bazel, BazelResult, WindowsBazel
from rigs.files import write_files
from rigs.offline_repositories import RealRules
from rigs.process import Result, run
from rigs.program import Vcwrap
from rigs.real_studio import RealStudio
from rigs.servers import http_cache, remote_executor
from rigs.wine import Wine
from tools.pinned import tool
from tools.provision import ROOT

__all__ = [
    "ROOT",
    "Bazel",
    "BazelResult",
    "RealRules",
    "RealStudio",
    "Result",
    "Vcwrap",
    "WindowsBazel",
    "Wine",
    "http_cache",
    "remote_executor",
    "run",
    "tool",
    "write_files",
]
