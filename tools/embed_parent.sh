#!/bin/sh
# Prints a C file that holds the given two programs, for wrappers/wine/parent.h.
set -eu
echo '#include "wrappers/wine/parent.h"'
for name in wine_parent_program wine_agent_library; do
    echo "const struct bytes $name = {(const char *)(const unsigned char[]){"
    od -An -v -tu1 "$1" | sed 's/[0-9][0-9]*/&,/g'
    echo "0}, $(wc -c <"$1")};"
    shift
done
