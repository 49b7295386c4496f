#!/bin/sh
# Usage: tools/fuzz.sh [SECONDS [TARGET...]]. Runs each libFuzzer target; a failing input is saved among its seeds.
set -eu
cd "$(dirname "$0")/.."
seconds=${1:-120}
[ $# -eq 0 ] || shift
[ $# -gt 0 ] || set -- tests/fuzz/seeds/*
ninja fuzzer
status=0
for target; do
    target=${target##*/}
    mkdir -p "build/corpus/$target"
    echo "== $target"
    FUZZ_TARGET=$target build/sanitized/fuzz -max_total_time="$seconds" -timeout=20 -verbosity=0 \
        -print_final_stats=1 -artifact_prefix="tests/fuzz/seeds/$target/" \
        "build/corpus/$target" "tests/fuzz/seeds/$target" || status=1
done
exit $status
