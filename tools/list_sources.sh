#!/bin/sh
# Prints sources.ninja. After adding or removing a C file or a template: tools/list_sources.sh > sources.ninja
set -eu
cd "$(dirname "$0")/.."
export LC_ALL=C

# The names of the C files that find selects, without ".c". A *_posix.c file stands for its *_windows.c twin too.
names() {
    # shellcheck disable=SC2016
    find "$@" -name '*.c' ! -name '*_windows.c' -print | sed 's/_posix\.c$/_${system}/; s/\.c$//' | sort
}

# Prints each line of the input, between a prefix and a suffix, as the continuation of a ninja line.
continued() {
    sed "s|.*|    $1&$2 \$|; \$s/ \\\$\$//"
}

library=$(names wrappers toolchains -path toolchains/inspect -prune -o ! -path toolchains/commands/main.c)
inspect=$(names toolchains/inspect)
unit=$(names tests/unit tests/fuzz -path tests/fuzz/seeds -prune -o)

echo "# Written by tools/list_sources.sh. Do not edit."
for name in toolchains/commands/main $library $inspect $unit; do
    echo "build \$objects/$name.o: compile $name.c"
done
echo "build \$objects/embedded.c: embed \$"
find bazel toolchains -path "*/templates/*" -type f | sort | continued "" "" | sed '$s/$/ | tools\/embed.sh/'
echo "build \$objects/embedded.o: compile \$objects/embedded.c"
echo "build \$objects/vcwrap.a: archive \$objects/embedded.o \$"
echo "$library" | continued "\$objects/" .o
echo "build \$objects/inspect.a: archive \$"
echo "$inspect" | continued "\$objects/" .o
echo "build \$objects/unit.a: archive \$"
echo "$unit" | continued "\$objects/" .o
