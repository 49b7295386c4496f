#!/bin/sh
# Runs a Windows program under Wine. Written by vcwrap.
program=@PROGRAM@
run=@RUN@
for runfiles in "$0.runfiles" "${RUNFILES_DIR:-}" "${TEST_SRCDIR:-}" "${0%.runfiles/*}.runfiles" "${PWD%.runfiles/*}.runfiles"; do
    if [ -f "$runfiles/$program" ]; then
        RUNFILES_DIR=$(CDPATH='' cd -- "$runfiles" && pwd)
        export RUNFILES_DIR
        unset RUNFILES_MANIFEST_FILE RUNFILES_MANIFEST_ONLY
        exec "$RUNFILES_DIR/$run" "$RUNFILES_DIR/$program" "$@"
    fi
done
echo "vcwrap: $0 cannot find $program among its runfiles; name it in a rule's tools or data, and keep --enable_runfiles on" >&2
exit 1
