"""Writes an __init__.py that offers each function of the extension."""

import argparse
import sys
from pathlib import Path

import helper
from tensorflow.python import _internal

parser = argparse.ArgumentParser()
parser.add_argument("--template", type=Path)
parser.add_argument("--apidir", type=Path)
parser.add_argument("outputs", type=Path, nargs="+")
arguments = parser.parse_args()
for output in arguments.outputs:
    output.touch()
names = ", ".join(helper.public_names(_internal))
start = arguments.template.read_text().format(platform=sys.platform)
(arguments.apidir / "__init__.py").write_text(f"{start}from tensorflow.python._internal import {names}\n")
