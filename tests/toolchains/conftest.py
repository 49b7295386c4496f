"""Fixtures of the tests of `vcwrap fetch`."""

import shutil

import pytest

from rigs import vendors
from rigs.fetching import TINY_LLVM, Fetch, fill_microsoft, fill_nvidia
from rigs.mirror import serve


@pytest.fixture(scope="session")
def published(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("published")) as mirror:
        fill_microsoft(mirror)
        fill_nvidia(mirror)
        vendors.llvm(mirror, "19.1.7", TINY_LLVM)
    return mirror.root


@pytest.fixture
def mirror(published, tmp_path):
    with serve(shutil.copytree(published, tmp_path / "mirror")) as mirror:
        yield mirror


@pytest.fixture
def fetch(vcwrap, mirror, tmp_path):
    return Fetch(vcwrap, mirror, tmp_path)
