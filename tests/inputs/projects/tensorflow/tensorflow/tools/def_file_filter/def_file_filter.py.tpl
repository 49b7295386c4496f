#!/usr/bin/python3
"""Keeps the namespace tensorflow. Like TensorFlow's filter, it pairs undname's lines with those of its input."""

import subprocess
import sys
import tempfile

with open(sys.argv[1]) as listed, tempfile.NamedTemporaryFile("w") as names:
    lines = listed.read().splitlines()
    print(*(line.split()[0] for line in lines), sep="\n", file=names, flush=True)
    plain = subprocess.check_output(["%{undname_bin_path}", names.name], text=True).splitlines()
print("EXPORTS", *(line for line, name in zip(lines, plain, strict=True) if "tensorflow::" in name), sep="\n")
