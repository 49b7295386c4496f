#!/bin/sh
# Writes build/settings.ninja and build/sources.ninja. `ninja` runs it before each build. It reads these variables:
#
#   CC, AR, CPPFLAGS, CFLAGS, LDFLAGS   for the Linux programs
#   WINDOWS_CC, WINDOWS_AR              MinGW-w64's, for the Windows programs
#   WINDOWS_LIBRARIES                   a prefix with the libraries that MinGW-w64's own folders lack
#   LLVM_CONFIG                         the llvm-config of the LLVM whose libclang headers are used
#   WERROR                              if not empty, a warning is an error; ./dev sets it
set -eu
cd "$(dirname "$0")/.."
export LC_ALL=C

# Prints "NAME = VALUE" for ninja, to which a dollar sign is special.
setting() {
    printf '%s = %s\n' "$1" "$2" | sed 's/\$/$$/g'
}

shell_word() {
    printf "'%s'" "$(printf %s "$1" | sed "s/'/'\\\\''/g")"
}

# The root of the newest installation that has libclang's headers.
find_llvm() {
    if [ -n "${LLVM_CONFIG-}" ]; then
        "$LLVM_CONFIG" --prefix
        return
    fi
    {
        printf '%s\n' /usr/lib/llvm* /usr/lib/llvm/* /usr/lib64/llvm* | sort -rV
        llvm-config --prefix 2>/dev/null || true
        printf '%s\n' "${CONDA_PREFIX-}" "${MINGW_PREFIX-}" /usr/local /usr
    } | while IFS= read -r root; do
        if [ -f "$root/include/clang-c/Index.h" ]; then
            printf '%s\n' "$root"
            break
        fi
    done
}

# Where tools/windows_libraries.py puts them, if it has run.
built_windows_libraries() {
    cache=${VCWRAP_CACHE:-${XDG_CACHE_HOME:-${HOME-}/.cache}/vcwrap}
    printf '%s\n' "$cache/tools/windows-libraries-$(sha256sum tools/windows_libraries.py | cut -c 1-8)"
}

settings() {
    llvm=$(find_llvm)
    if [ ! -f "$llvm/include/clang-c/Index.h" ]; then
        echo "libclang's headers were not found; install them (on Debian: libclang-19-dev), or set LLVM_CONFIG" >&2
        exit 1
    fi
    setting llvm_include "$(shell_word "$llvm/include")"
    setting llvm_clang "$(shell_word "$llvm/bin/clang")"
    setting prefix_map "$(shell_word "-ffile-prefix-map=$PWD=.")"
    setting werror "${WERROR:+-Werror}"
    setting host_cc "${CC:-cc}"
    setting host_ar "${AR:-ar}"
    setting host_cflags "${CPPFLAGS-} ${CFLAGS-}"
    setting host_ldflags "${CFLAGS-} ${LDFLAGS-}"
    windows_cc=${WINDOWS_CC:-x86_64-w64-mingw32-gcc}
    setting windows_cc "$windows_cc"
    setting windows_ar "${WINDOWS_AR:-x86_64-w64-mingw32-gcc-ar}"
    if $windows_cc -dumpmachine >/dev/null 2>&1; then
        setting parent build/objects/parent/parent.exe
        setting agent build/objects/parent/agent.dll
    else
        setting parent /dev/null
        setting agent /dev/null
    fi
    libraries=${WINDOWS_LIBRARIES:-$(built_windows_libraries)}
    setting windows_libraries "$(shell_word "$libraries")"
    if printf '#include <%s>\n' zlib.h archive.h | $windows_cc -idirafter "$libraries/include" -E - >/dev/null 2>&1; then
        echo "build programs: phony all"
    else
        echo "build programs: phony linux compile_commands.json"
    fi
}

# The names of the C files that find selects, without ".c". A *_posix.c file stands for its *_windows.c twin too.
names() {
    # shellcheck disable=SC2016
    find "$@" -name '*.c' ! -name '*_windows.c' ! -path '*/templates/*' -print |
        sed 's/_posix\.c$/_${system}/; s/\.c$//' | sort
}

# Prints each line of the input, between a prefix and a suffix, as the continuation of a ninja line.
continued() {
    sed "s|.*|    $1&$2 \$|; \$s/ \\\$\$//"
}

sources() {
    library=$(names support wrappers toolchains commands -path toolchains/inspect -prune -o \
        -path wrappers/wine/windows -prune -o ! -path commands/main.c)
    inspect=$(names toolchains/inspect)
    unit=$(names tests/unit tests/fuzz -path tests/fuzz/seeds -prune -o)
    for name in commands/main $library $inspect $unit; do
        echo "build \$objects/$name.o: compile $name.c"
        # Only support/ calls those libraries.
        case $name in support/*) echo "  cflags = \$cflags \$support_cflags" ;; esac
    done
    echo "build \$objects/embedded.c: embed \$"
    find bazel commands toolchains wrappers -path '*/templates/*' -type f | sort | continued "" "" | sed '$s/$/ | tools\/embed.sh/'
    echo "build \$objects/embedded.o: compile \$objects/embedded.c"
    echo "build \$objects/parent.o: compile build/objects/parent/embedded.c"
    echo "build \$objects/vcwrap.a: archive \$objects/embedded.o \$objects/parent.o \$"
    echo "$library" | continued "\$objects/" .o
    echo "build \$objects/inspect.a: archive \$"
    echo "$inspect" | continued "\$objects/" .o
    echo "build \$objects/unit.a: archive \$"
    echo "$unit" | continued "\$objects/" .o
}

# An unchanged file keeps its time.
mkdir -p build
for part in settings sources; do
    text=$($part)
    [ "$text" = "$(cat "build/$part.ninja" 2>/dev/null)" ] || printf '%s\n' "$text" >"build/$part.ninja"
done
