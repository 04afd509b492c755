#!/usr/bin/env bash
# How often compare, adaptive repeats, history and --outliers are wrong, on seeded noise.
# SEED, TRIALS and REPEATS (for compare, on each side) change the defaults.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
QSWEEP=$(realpath "${QSWEEP:-$root/build/qsweep}")
export QSWEEP
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"${CC:-cc}" -std=c11 -D_GNU_SOURCE -O2 -I"$root" -o "$work/answers" "$root/bench/answers.c" \
    "$root"/common/stats/*.c "$root"/common/base/{arena,error}.c -lm
cd "$work"
echo "50 groups of mixed noise, ${REPEATS:=5} repeats, ${TRIALS:=1000} trials, seed ${SEED:=1}"
./answers "$SEED" "$TRIALS" "$REPEATS"
