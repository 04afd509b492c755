#!/usr/bin/env bash
# Times what a job adds to each point, and points that run side by side.
#   BENCH_OTHER  another qsweep, such as an earlier release, to time beside this one
# shellcheck disable=SC2016 # the sweeps' commands expand later
set -euo pipefail
export LC_ALL=C
qsweep=${QSWEEP:-$(cd "$(dirname "$0")" && pwd)/../build/qsweep}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export HOME=$work
TIMEFORMAT='%R %U %S'

# best COMMAND...: sets `wall` and `cpu` to the least seconds of three runs, each after `prepare`.
best() {
    for _ in 1 2 3; do
        prepare
        { time "$@" >/dev/null 2>&1; } 2>&1
    done >timings
    read -r wall cpu < <(awk '{ w = NR == 1 || $1 < w ? $1 : w; c = NR == 1 || $2 + $3 < c ? $2 + $3 : c } END { print w, c }' timings)
}

report() { awk -v name="$1" "BEGIN { printf \"%-52s %9.2f %9.2f\n\", name, $wall * 1000 / $2, $cpu * 1000 / $2 }"; }

# per_point NAME POINTS KEYS: the job's script alone. An earlier point has made what the points share.
per_point() {
    local program
    echo "return { params = { n = range(1, $2) }, $3 }" >s.lua
    for program in "$qsweep" ${BENCH_OTHER:+"$BENCH_OTHER"}; do
        rm -rf runs
        bash "$("$program" render s.lua --site local --set n=0)"
        script=$("$program" render s.lua --site local)
        prepare() { rm -f "${script%/*}"/job-1.0.*; }
        best bash "$script"
        report "$1$([[ $program == "$qsweep" ]] || echo ', the other qsweep')" "$2"
    done
}

printf '%-52s %9s %9s\n' 'milliseconds a point' wall cpu
# Commands that name $$ get a new bash, and most others a subshell.
line='run = [[printf "n,one\n%s,1\n" "$n"]]' lines='run = [[printf "n,one\n%s,1\n" $$]]'
per_point 'an empty point' 1000 "$line"
if command -v parallel >/dev/null; then
    prepare() { rm -rf files joblog; }
    # shellcheck disable=SC2046 # a word for each number
    best parallel -j1 --joblog joblog --results files 'printf "n,one\n%s,1\n" {}' ::: $(seq 1000)
    report 'GNU parallel (target: twice an empty point)' 1000
fi
per_point 'in a new bash' 500 "$lines"
mkdir few many many/{0..99}
touch few/{1..5}.c many/{0..99}/{1..100}.c
per_point 'in a new bash, 5 sources and a build' 500 "$lines, sources = 'few', build = 'touch made'"
per_point 'launch /bin/true' 500 "run = 'launch /bin/true'"
per_point 'launch /bin/true in a new bash' 500 "run = 'launch /bin/true \$\$'"
per_point 'in a new bash, 10,000 sources' 30 "$lines, sources = 'many'"

rm -rf runs
echo 'return { params = { n = range(1, 64) }, resources = { at_once = 4 }, run = "sleep 1" }' >s.lua
TIMEFORMAT='64 points of one second on 4 slots take %R s (target 17.5)'
{ time "$qsweep" run s.lua --site local >/dev/null 2>&1; } 2>&1
