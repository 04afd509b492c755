# Sweeps that count their own runs, and checks of what came of them.
# shellcheck disable=SC2154 # bats sets output

# sweep NAME: writes NAME.lua from the keys on stdin.
sweep() { { echo 'return {' && cat && echo '}'; } >"$1.lua"; }

# counting_sweep POINTS [KEYS [COMMANDS]]: count.lua, whose point n gives the row square = n * n. It notes n
# in $TALLY/started, runs the commands, and notes n in $TALLY/finished.
counting_sweep() {
    export TALLY=$PWD/tally
    mkdir -p "$TALLY"
    touch "$TALLY/started" "$TALLY/finished"
    sweep count <<END
params = { n = range(1, $1) }, results = "stdout", ${2-}
run = [==[TALLY='$TALLY'
echo "\$n" >>"\$TALLY/started"
printf 'square,twice\n%d,%d\n' \$((n * n)) \$((n * 2))
${3-}
echo "\$n" >>"\$TALLY/finished"]==],
END
}

# columns NAME...: these columns of the CSV in $output, as a line of words for each row.
columns() {
    python3 -c 'import csv, sys
for row in csv.DictReader(sys.stdin): print(*(row[name] for name in sys.argv[1:]))' "$@" <<<"$output"
}

# has_columns 'NAME...' LINE...: the rows are exactly these, in any order.
has_columns() {
    local names
    read -r -a names <<<"$1"
    equals "$(columns "${names[@]}" | sort)" "$(printf '%s\n' "${@:2}" | sort)"
}

has_started() { grep -qx "$1" "$TALLY/started"; }
starts() { wc -l <"$TALLY/started"; }

# each_point_once POINTS [FOLDER]: the table has each point's right row once, and each finished once.
each_point_once() {
    local n rows=()
    for ((n = 1; n <= $1; n++)); do rows+=("$n $((n * n))"); done
    expect 0 aggregate "${2:-runs}" && has_columns 'n square' "${rows[@]}" &&
        equals "$(sort -n "$TALLY/finished")" "$(seq "$1")"
}

# states [FOLDER]: the points' states, in order, on one line.
states() {
    local output
    output=$(qsweep status "${1:-runs}" --points 2>/dev/null)
    columns state | paste -sd ' '
}
states_are() { [[ $(states "${@:2}") == "$1" ]]; }
no_point_is_live() { [[ ! $(states "$@") =~ running|queued ]]; }
