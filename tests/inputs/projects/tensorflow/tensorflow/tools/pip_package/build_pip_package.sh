#!/bin/bash
# Like TensorFlow's on Linux, it copies the runfiles as links, and takes its Python from configure's file.
set -e
sources=$(mktemp -d)
cp -R "$0.runfiles/org_tensorflow/tensorflow" tensorflow/tools/pip_package/setup.py "$sources"
# shellcheck disable=SC1091
source tools/python_bin_path.sh
(cd "$sources" && "$PYTHON_BIN_PATH" setup.py bdist_wheel >/dev/null)
mkdir -p "$1"
cp "$sources"/dist/* "$1"
rm -r "$sources"
