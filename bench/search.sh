#!/usr/bin/env bash
# Runs searches through `qsweep run` on spaces whose every cost is known, and times a round in a huge space.
#   BENCH_SPACES  a folder of CSV or CSV.GZ files: a column for each parameter, then the time, empty for a failure.
#                 Without it, two spaces are made up.
#   BENCH_SEEDS   searches in each space (default 5)
set -euo pipefail
export LC_ALL=C
qsweep=${QSWEEP:-$(cd "$(dirname "$0")" && pwd)/../build/qsweep}
spaces=${BENCH_SPACES:+$(realpath "$BENCH_SPACES")}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
echo 'return { scheduler = "local" }' >desk.lua

# Each parameter has a best value, neighbouring parameters interact, and a tenth of the combinations fail.
make_space() {
    awk -v seed="$1" 'BEGIN { srand(seed); print "a,b,c,d,e,time"
        for (j = 0; j < 5; j++) { best[j] = int(rand() * 6); weight[j] = 0.05 + rand() / 4 }
        for (n = 0; n < 7776; n++) { cost = 0; row = ""
            for (j = 0; j < 5; j++) { off[j] = int(n / 6 ^ j) % 6 - best[j]; row = row (off[j] + best[j]) "," }
            for (j = 0; j < 5; j++) cost += weight[j] * (sqrt(off[j] ^ 2) + sqrt((off[j] - off[(j + 1) % 5]) ^ 2) / 2)
            print row (rand() < 0.1 && cost ? "" : exp(cost) * (1 + rand() / 20)) } }'
}
if [[ -z $spaces ]]; then
    mkdir made && spaces=$PWD/made
    for seed in 1 2; do make_space $seed >made/made_up_$seed.csv; done
fi

# The sweep looks each combination's time up in a table.
write_sweep() {
    awk -F, 'NR == 1 { for (i = 1; i < NF; i++) { name[i] = tolower($i); key = key (i > 1 ? ".." : "") "p." name[i] ".." "\",\"" }
            print "local times = {"; next }
        { row = ""; for (i = 1; i < NF; i++) { row = row $i ","; if (!seen[i, $i]++) values[i] = values[i] "\"" $i "\"," }
          print "[\"" row "\"] = \"" $NF "\"," }
        END { print "}\nlocal function sorted(list) table.sort(list, function(a, b) return tonumber(a) < tonumber(b) end) return list end"
            print "local function time(p) return times[" key "] end\nreturn { params = {"
            for (i = 1; i in name; i++) print name[i] " = sorted{" values[i] "},"
            print "}, where = time, derive = { known = time }, run = [[test -n \"$known\"; echo time; echo \"$known\"]],"
            print "results = \"stdout\", metrics = { time = \"lower\" }, search = { seed = tonumber(os.getenv(\"SEED\")) } }" }'
}

median() { sort -n | awk '{ value[NR] = $1 } END { print (value[int((NR + 1) / 2)] + value[int(NR / 2) + 1]) / 2 }'; }
share_within() { awk -v most="$1" '{ hits += $1 <= most } END { printf "%.0f%%", 100 * hits / NR }'; }

printf '%-22s %18s %12s %12s\n' space 'evaluations to 5%' 'after 100' 'after 200'
for file in "$spaces"/*.csv*; do
    zcat -f "$file" >space.csv
    write_sweep <space.csv >space.lua
    best=$(awk -F, 'NR > 1 && $NF != "" && (!best || $NF < best) { best = $NF } END { print best }' space.csv)
    for ((seed = 1; seed <= ${BENCH_SEEDS:-5}; seed++)); do
        rm -rf runs
        SEED=$seed "$qsweep" run space.lua --site desk.lua >out 2>&1 || { cat out >&2 && exit 1; }
        # Points are listed in the order in which they ran. A search that never came near counts as 1000.
        "$qsweep" status --points --where repeat=1 | awk -F, -v best="$best" 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == "known") at = i; next }
            !found && $at != "" && $at <= 1.05 * best { found = NR - 1 } END { print found ? found : 1000 }'
    done >counts
    cat counts >>all
    median <counts >>medians
    name=${file##*/}
    printf '%-22s %18s %12s %12s\n' "${name%%.*}" "$(median <counts)" "$(share_within 100 <counts)" "$(share_within 200 <counts)"
done
printf '%-22s %18s %12s %12s\n' 'median space; all' "$(median <medians)" "$(share_within 100 <all)" "$(share_within 200 <all)"

cat >huge.lua <<'END'
local params = {}
for name in ("abcdefghijkl"):gmatch(".") do params[name] = range(1, 10) end
return { params = params, where = function(p) return p.a + p.b > 4 end, results = "stdout", metrics = { cost = "lower" },
  run = [[echo cost; echo $((1 + (a-3)**2 + (b-7)**2 + (c-5)**2 + d + e + f + g + h + i + j + k + l))]] }
END
for budget in 200 1000; do
    "$qsweep" run huge.lua --site desk.lua --budget $budget >out 2>&1
    /usr/bin/time -f "10^12 combinations, $budget tried: plan chooses the next round in %e s and %M kB" \
        "$qsweep" plan huge.lua --site desk.lua --budget $((budget + 25)) 2>&1 >out | tail -n 1
done
