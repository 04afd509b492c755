#!/usr/bin/env bash
# Times `status` and `clean` on a store of nightly labels, each with a build of its own.
# LABELS=666 gives two years of nights.
set -euo pipefail
qsweep=$(realpath "${QSWEEP:-build/qsweep}")
labels=${LABELS:-60}
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

mkdir code
for file in {1..100}; do head -c 13500 /dev/urandom >"code/$file"; done
# shellcheck disable=SC2016 # the build expands it
echo 'return { sources = "code", build = [[cat "$SRC"/code/* >program]], run = "true" }' >nightly.lua
for ((night = 1; night <= labels; night++)); do
    "$qsweep" run nightly.lua --site local --label "night$night" >/dev/null 2>&1
done
sleep 2 # sizes are remembered only of folders that have been at rest

timed() {
    local TIMEFORMAT="$1: %R s, of which CPU %U + %S s"
    time "$qsweep" "${@:2}" >/dev/null 2>&1
}
echo "$labels labels take $(du -sm runs | cut -f 1) MiB"
timed 'first status' status
timed 'second status' status
timed 'clean --dry-run' clean --dry-run
timed clean clean
echo "after clean: $(du -sm runs | cut -f 1) MiB"
