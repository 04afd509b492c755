# Inputs for reports, and ways to read what they draw.
# shellcheck source-path=SCRIPTDIR source=../helpers.bash
source "${BASH_SOURCE[0]%/*}/../helpers.bash"
# shellcheck source=../sweeps.bash
source "${BASH_SOURCE[0]%/*}/../sweeps.bash"

setup() { enter_sandbox; }

# table FILE HEADER PROGRAM: a CSV file whose rows an awk program gives, by calling print.
table() {
    mkdir -p "$(dirname "$1")"
    awk -v OFS=, "BEGIN { print \"$2\"; $3 }" >"$1"
}

# run_on SITE SWEEP [OPTION...]: runs it on this machine under that site's name. $SPEED is the name's length.
run_on() {
    echo "return { scheduler = 'local', env = { SPEED = '${#1}' }, partitions = { all = { cores = 64 } } }" >"$1.lua"
    qsweep run "$2.lua" --site "./$1.lua" "${@:3}" >/dev/null 2>&1 || true
}

# page PATH [OPTION...]: writes r.html, which must succeed. figure does the same for r.svg.
page() { expect 0 report "$@" -o r.html && file=r.html; }
figure() { expect 0 report "$@" -o r.svg && file=r.svg && is_well_formed; }
is_well_formed() { python3 -c 'import sys, xml.dom.minidom as x; x.parse(sys.argv[1])' "$file"; }

# These look at the file last written.
shows() { holds "$(<"$file")" "$@"; }
omits() { lacks "$(<"$file")" "$1"; }
count_of() { grep -o -- "$1" "$file" | wc -l; }
# The texts of all elements of a kind, on one line.
texts() { grep -o "<$1\( [^>]*\)\?>[^<]*" "$file" | sed 's/^[^>]*>//' | paste -sd '|'; }
# Each hover text of a mark, as a line.
hovers() { tr '\n' ' ' <"$file" | sed 's/.*<body>//' | grep -o '<title>[^<]*' | cut -c8-; }

awkward_tables() {
    local long=a_long_name_of_a_solver_with_its_preconditioner_and_all_of_its_many_options_
    table one.csv kernel,bytes,gb_per_s 'print "triad", 1024, 12.5'
    table forty.csv variant,bytes,gb_per_s 'for (v = 1; v <= 40; v++) for (b = 10; b < 28; b++) print "v" v, 2^b, v * b / 7'
    table long_lines.csv solver,n,time_s "for (v = 1; v < 4; v++) for (n = 1; n < 5; n++) print \"$long$long\" v, n * 1e6, n * v / 3"
    table long_bars.csv "solver,mode,$long" "for (v = 1; v < 4; v++) for (m = 1; m < 3; m++) print \"$long$long\" v, \"WWW$long\" m, v / m * 1e9"
    table zeros.csv bytes,latency_us 'print 0, 0; for (b = 0; b < 23; b++) print 2^b, 0.5 + 2^b / 3000'
    table negative.csv offset,error 'for (o = -8; o <= 8; o++) print o, 3 * sin(o)'
    table flat.csv n,time_s 'for (n = 1; n < 4; n++) print n, 0'
    table extreme.csv n,value 'print 1, "1.7e308"; print 2, "-1.7e308"; print 3, "1e-320"'
}

hostile_table() {
    printf '%s\n' 'name,n,<i>time</i>' '<script>alert(1)</script>,1,2.5' '</title></svg><img src=x onerror=alert(1)>,2,3.5' \
        '"a""b'\''&amp;]]><!--",1,4.5' '<script>alert(1)</script>,2,5.5' >hostile.csv
}

# Nine repeats. With gcc the median time is 2 + 8 / tasks, and clang takes half of that.
scaling_table() {
    table scaling.csv compiler,tasks,iteration,time_s 'for (c = 1; c < 3; c++) for (t = 1; t <= 8; t *= 2) for (i = -4; i <= 4; i++)
        print c == 1 ? "gcc" : "clang", t, i + 5, (2 + 8 / t) / c * (1 + i / 100)'
}

# The least time is at block=128 and unroll=2, with unroll=4 within the noise of it. One combination is missing.
tuning_table() {
    table tuning.csv block,unroll,iteration,time_s 'for (b = 5; b < 9; b++) for (u = 1; u <= 4; u *= 2) for (i = 1; i <= 5; i++)
        if (b > 5 || u > 1) print 2^b, u, i, 10 + 3 * (b - 7) ^ 2 + (u == 1 ? 4 : u / 100) + i / 10'
}

# Of the first point, in pixels.
whisker_length() { grep -o -m1 ' [0-9.]*h5m-2.5 0V[0-9.]*' "$file" | awk -F '[hV]' '{ print $1 - $3 }'; }

# What varies in the heat map's cell whose corner is that of the first solid frame.
framed_cell() {
    local corner
    corner=$(grep -o -m1 'class="best" d="M[0-9]* [0-9]*' "$file" | awk -F '[M ]' '{ print "M" $3 - 1, $4 - 1 "h" }')
    grep -o "^[^<]*</title><path d=\"$corner" "$file" | cut -d '<' -f1
}
