#!/usr/bin/env bash
# Times `qsweep report` beside `qsweep summary` with the same groups, on seeded plain files.
# Each time is the best of five runs with a warm page cache.
set -euo pipefail
export LC_ALL=C

here=$(cd "$(dirname "$0")" && pwd)
qsweep=${QSWEEP:-$here/../build/qsweep}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

print_row() { printf '%8s  %-8s %8s %8s %10s\n' "$@"; }

# time_command ROWS OUTPUT COMMAND ARGUMENT...
time_command() {
    local command=("$qsweep" "${@:3}" -o "$2") times=() start
    /usr/bin/time -f %M -o peak "${command[@]}" 2>log || { cat log >&2 && exit 1; }
    while ((${#times[@]} < 5)); do
        start=${EPOCHREALTIME/./}
        "${command[@]}" 2>log
        times+=($((${EPOCHREALTIME/./} - start)))
    done
    print_row "$1" "$3" "$(printf '%s\n' "${times[@]}" | sort -n | awk 'NR == 1 { printf "%.1f", $1 / 1000 }')" \
        $(($(<peak) / 1024)) $(($(wc -c <"$2") / 1000))
}

print_row rows command ms 'peak MB' 'output kB'
for rows in 10 10000 1000000; do
    # Sixteen files of equal length, from eight hosts; or one file.
    files=$((rows < 16 ? 1 : 16)) input=$rows
    "$here/make-result-tree" large "$rows" --scale "$(awk "BEGIN { printf \"%.9f\", $rows / $files / 390000 }")"
    ((files > 1)) || input=$rows/node01/100000.csv
    time_command "$rows" out.csv summary "$input" --path-tags '{host}/*' --by host,kernel,mode,bytes,block,valid
    time_command "$rows" out.html report "$input"
done
