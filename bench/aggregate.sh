#!/usr/bin/env bash
# Times `qsweep aggregate` and `qsweep summary` beside DuckDB, Polars, qsv and Miller, on seeded inputs.
# Each time is the best of a few runs with a warm page cache, from the start of the program to its end.
#   PEERS_PREFIX  where the peers are installed, before PATH; absent ones are skipped
#   OLD_QSWEEP    another release, to time it on the same inputs
#   BENCH_DATA    a folder that keeps the inputs from run to run; they need 2.5 GB
#   BENCH_SHAPES  the shapes to run, and "formats"
#   BENCH_SCALE   10 for ten times the sizes, which needs 25 GB and most of an hour
set -euo pipefail
export LC_ALL=C PEERS_PREFIX=${PEERS_PREFIX-}

here=$(cd "$(dirname "$0")" && pwd)
qsweep=${QSWEEP:-$here/../build/qsweep} scale=${BENCH_SCALE:-1}
read -r -a shapes <<<"${BENCH_SHAPES:-small many drift large quoted crlf semicolon wide groups formats}"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
data=${BENCH_DATA:-$work}/scale-$scale out=$work/out
mkdir -p "$data"
cd "$data"

# Miller and qsv are many times slower than the other two on large inputs, and would take minutes there.
peers_for() {
    local path=${PEERS_PREFIX//://bin:}/bin:$PATH
    ! PATH=$path command -v duckdb >/dev/null || echo duckdb
    ! PATH=$path python -c 'import polars' 2>/dev/null || echo polars
    [[ $1 == small || $1 == many || $1 == drift ]] || return 0
    ! PATH=$path command -v qsv >/dev/null || echo qsv
    ! PATH=$path command -v mlr >/dev/null || echo miller
}

# measure COMMAND...: sets `seconds`, the best of up to seven runs within a few seconds, and `peak_mb`.
measure() {
    local best=0 spent=0 run start took
    rm -f "$out"
    /usr/bin/time -f %M -o "$work/peak" "$@" >"$work/stdout"
    peak_mb=$(($(<"$work/peak") / 1024))
    for ((run = 0; run < 7 && spent < 2000000; run++)); do
        rm -f "$out" "$work/stdout"
        start=${EPOCHREALTIME/./}
        "$@" >"$work/stdout"
        took=$((${EPOCHREALTIME/./} - start))
        spent=$((spent + took)) best=$((best && best < took ? best : took))
    done
    printf -v seconds '%d.%04d' $((best / 1000000)) $((best % 1000000 / 100))
}

# make_input NAME SHAPE SCALE [OPTION...]
make_input() {
    [[ ! -e $1.done ]] || return 0
    rm -rf "$1" "$1-store"
    "$here/make-result-tree" "$2" "$1" --scale "$3" "${@:4}"
    sync
    touch "$1.done"
}

calculate() { awk "BEGIN { printf \"%.1f\", $1 }"; }
print_row() { printf '%-10s %-8s %-13s %9s %8s  %-8s %9s %8s %7s %9s\n' "$@"; }

# Sets `peer`, `peer_seconds`, `peer_mb` and `peer_rows`; `peer` is empty if none is installed.
time_peers() {
    local shape=$1 task=$2 tool
    peer='' peer_seconds='' peer_mb='' peer_rows=''
    for tool in $(peers_for "$shape"); do
        measure "$here/aggregate-with-peer" "$tool" "$task" "$shape" "$out"
        [[ -z $peer ]] || ((10#${seconds/./} < 10#${peer_seconds/./})) || continue
        peer=$tool peer_seconds=$seconds peer_mb=$peak_mb peer_rows=$(wc -l <"$out")
    done
}

# time_qsweep SHAPE TASK INPUT ARGUMENT...
time_qsweep() {
    local ratio='' written=$out old_seconds=''
    if [[ -n ${OLD_QSWEEP-} ]]; then
        measure "$OLD_QSWEEP" "${@:4}"
        old_seconds=$seconds
    fi
    measure "$qsweep" "${@:4}"
    [[ -e $out ]] || written=$work/stdout
    if [[ $peer ]]; then
        ratio=$(calculate "$peer_seconds / $seconds")x
        [[ $(wc -l <"$written") == "$peer_rows" ]] || { echo "$1 $2 $3: $peer wrote other rows" >&2 && exit 1; }
    fi
    print_row "$1" "$2" "$3" "$seconds" "$peak_mb" "$peer" "$peer_seconds" "$peer_mb" "$ratio" "$old_seconds"
}

time_shape() {
    local shape=$1 store=()
    [[ $shape != @(small|many|drift|large) ]] || store=(--store "$shape-store")
    make_input "$shape" "$shape" "$scale" "${store[@]}"
    time_peers "$shape" combine
    time_qsweep "$shape" combine files aggregate "$shape" -o "$out"
    if ((${#store[@]})); then
        time_qsweep "$shape" combine 'files, stdout' aggregate "$shape"
        time_qsweep "$shape" combine store aggregate "$shape-store" -o "$out"
    fi
    time_peers "$shape" summary
    time_qsweep "$shape" summary files summary "$shape" --path-tags '{host}/{job}.csv' \
        --by host,kernel,mode,bytes --metric gb_per_s -o "$out"
    ((${#store[@]} == 0)) || time_qsweep "$shape" summary store summary "$shape-store" \
        --by node,kernel,mode,bytes --metric gb_per_s -o "$out"
}

time_formats() {
    local rows format
    printf '\n%-10s %9s %9s %8s %10s\n' format rows seconds 'peak MB' 'output kB'
    for rows in 10 10000 1000000; do
        # Sixteen files of equal length, or one.
        make_input "rows-$rows" large "$(awk -v rows="$rows" 'BEGIN { print rows / (rows < 16 ? 1 : 16) / 390000 }')"
        local input=rows-$rows
        ((rows >= 16)) || input=$input/node01/100000.csv
        for format in csv table markdown latex jsonl excel; do
            measure "$qsweep" aggregate "$input" --format "$format" -o "$out"
            printf '%-10s %9s %9s %8s %10s\n' "$format" "$rows" "$seconds" "$peak_mb" $(($(wc -c <"$out") / 1000))
        done
    done
}

print_row shape task input seconds 'peak MB' peer seconds 'peak MB' ratio old
for shape in "${shapes[@]}"; do
    if [[ $shape == formats ]]; then time_formats; else time_shape "$shape"; fi
done
