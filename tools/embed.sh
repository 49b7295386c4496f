#!/bin/sh
# Prints a C file that holds the given templates, for toolchains/write/template.h.
set -eu
echo '#include "toolchains/write/template.h"'
echo 'const struct template_file template_files[] = {'
for file; do
    echo "{\"${file#*/templates/}\", (const char *)(const unsigned char[]){"
    tr -d '\r' <"$file" | od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g'
    echo '0}},'
done
echo '{0}};'
