#!/bin/sh
# What Linux does with a script that was built for Windows. The launcher ends with NAME=VALUE pairs that describe it.
value() { tail -c 8192 "$0" | tr '\0' '\n' | sed -n "s/^$1=//p" | tail -n 1; }
advice='to drive a Windows program from a script on Linux, wrap it in windows_program, from windows_program.bzl of your vcwrap toolchain'
cannot() {
    echo "vcwrap: $0 cannot run on Linux, since $1; build it for Linux, and $advice" >&2
    exit 1
}
runfiles=${RUNFILES_DIR:-${TEST_SRCDIR:-$0.runfiles}}
script=${0%.exe}
case $(value binary_type):$(value python_bin_path) in
Bash:*) bash "$script" "$@" ;;
Python:*.exe)
    for run in "$runfiles"/*/programs/run; do
        [ -f "$run" ] && VCWRAP_LAUNCHER=wine exec "$run" "$0" "$@"
    done
    cannot 'its Python is for Windows'
    ;;
Python:*)
    [ "$(value use_zip_file)" = 1 ] && script=$script.zip
    # A script without an interpreter of its own asks for Windows' name of the system's.
    links=$(mktemp -d) && ln -s "$(command -v python3)" "$links/python" || exit
    trap 'rm -r "$links"' EXIT
    PATH=$PATH:$links python3 "$script" "$@"
    ;;
*) cannot 'its runtime is for Windows' ;;
esac
status=$?
if [ $status -ne 0 ] && find -L "$runfiles" -name '*.exe' ! -name "${0##*/}" 2>/dev/null | grep -q .; then
    echo "vcwrap: note: this script ran on Linux, which cannot start an .exe by itself; $advice" >&2
fi
exit $status
