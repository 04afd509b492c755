# Writes small result files and run stores, the latter by hand, as docs/store.md has them.
# shellcheck disable=SC2154 # bats sets output
load ../helpers

setup() { enter_sandbox; }

# put FILE TEXT: writes the text, with its escapes, and makes the file's folder.
put() { mkdir -p "$(dirname "$1")" && printf '%b' "$2" >"$1"; }

lines_of() { printf '%s\n' "$@"; }

# reads_as STATUS TEXT LINE...: a file with this text gives these lines, less the column `source`.
reads_as() {
    put in.csv "$2"
    expect "$1" aggregate in.csv "${OPTIONS[@]}"
    equals "$(sed -E 's/^(source|in\.csv),//' <<<"$output")" "$(lines_of "${@:3}")"
}

# columns NAME...: those columns of the last output, which must have no quoted cell, without the header.
columns() {
    awk -F, -v wanted="$*" 'NR == 1 { for (i = 1; i <= NF; i++) place[$i] = i; n = split(wanted, names, " "); next }
        { for (i = 1; i <= n; i++) printf "%s%s", (names[i] in place ? $place[names[i]] : "?"), (i < n ? "," : "\n") }' <<<"$output"
}

# has_rows 'NAME...' ROW...
has_rows() { equals "$(columns "$1")" "$(lines_of "${@:2}")"; }

# store SWEEP SITE [ID]: starts runs/SWEEP/SITE, and makes it the store at hand.
store() {
    STORE=runs/$1/$2
    put "$STORE/store" "qsweep_store\t1\nid\t${3:-$1-$2}\nsweep\t$1\nsite\t$2\n"
}

# plan 'NAME...' 'POINT;POINT...' [KEY=VALUE...]: adds a plan with one job, whose results come next.
# A point is its repeat, nodes, tasks and gpus, and then its values. In a VALUE, | separates a list.
plan() {
    local number=1 point points repeat nodes tasks gpus values setting
    while [[ -e $STORE/$number ]]; do ((number++)); done
    local list="id repeat nodes tasks cpus_per_task gpus memory_mib exclusive $1\n"
    IFS=';' read -r -a points <<<"$2"
    for point in "${points[@]}"; do
        read -r repeat nodes tasks gpus values <<<"$point"
        list+="$(md5sum <<<"$point" | cut -c1-16) $repeat $nodes $tasks 1 $gpus 0 0 $values\n"
    done
    put "$STORE/points/list$number" "${list// /\\t}"
    declare -A keys=([name]=job$number [purpose]=submit [scheduler]=slurm [revision]=aaaa1111 [setup]=5e701111
        [results]=stdout [points]=list$number [created]=2027-01-01T00:00:$((10 + ++CLOCK)).000000Z)
    for setting in "${@:3}"; do keys[${setting%%=*}]=${setting#*=}; done
    mkdir "$STORE/$number"
    for setting in "${!keys[@]}"; do printf '%s\t%s\n' "$setting" "${keys[$setting]//|/$'\t'}"; done >"$STORE/$number/plan"
    printf 'script\tjob-1\npack\t0-%d\nend\n' $((${#points[@]} - 1)) >>"$STORE/$number/plan"
    put "$STORE/$number/ids" "job-1\taccepted\t7$number\n"
    RESULTS=$STORE/$number/job-1.0.1.csv
    put "$RESULTS" "#fact job_id 7$number\n#fact host node$number\n#fact cpu Some CPU\n"
}

section() {
    local LC_ALL=C bytes
    printf -v bytes '%b' "$2"
    printf '#%s %d%s\n%s\n' "$1" "${#bytes}" "${3:+ $3}" "$bytes" >>"$RESULTS"
}

# record ROW STDOUT [STATUS [STDERR [FILE_NAME FILE]]]
record() {
    echo "#begin $1" >>"$RESULTS"
    section stdout "$2"
    section stderr "${4-}"
    [[ -z ${5-} ]] || section file "$6" "$5"
    echo "#end job $1 ${3:-0} 1800000000000000 $((($1 + 1) * 250000))${3:+ exit status $3}" >>"$RESULTS"
}

# timed SWEEP SITE TIME [KEY=VALUE...]: one more plan, of one point with one time, in that store.
timed() {
    store "$1" "$2"
    plan n '1 1 1 0 8' metrics=t metric_directions=lower "${@:4}"
    record 0 "t\n$3\n"
}

# repeated SWEEP SITE 'TIME...' [KEY=VALUE...]: the same on a workstation, with a repeat for each time.
repeated() {
    local times repeats='' row
    read -r -a times <<<"$3"
    for row in "${!times[@]}"; do repeats+="$((row + 1)) 1 1 0 8;"; done
    store "$1" "$2"
    plan n "$repeats" scheduler=local metrics=t metric_directions=lower "${@:4}"
    for row in "${!times[@]}"; do record "$row" "t\n${times[row]}\n"; done
}

# samples FILE HEADER 'CELLS VALUE...'...: a row for each value, behind those cells.
samples() {
    local group words
    mkdir -p "$(dirname "$1")" && echo "$2" >"$1"
    for group in "${@:3}"; do
        read -r -a words <<<"$group"
        printf '%s\n' "${words[@]:1}" | sed "s/^/${words[0]},/" >>"$1"
    done
}
