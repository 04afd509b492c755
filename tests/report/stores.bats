#!/usr/bin/env bats
# Reports of run stores.
# shellcheck disable=SC2154 # bats sets stderr
load report

rate_sweep() {
    sweep rate <<END
params = { bytes = { 1024, size("1MiB") }, kernel = { "sum", "triad" }, fixed = { 7 } }, ${1-}
derive = { n = function(p) return p.bytes // 8 end }, results = "stdout", metrics = { rate = "higher" },
run = [[${2-}
printf 'rate,t_copy_us,t_work_us\n%d,3,4\n' \$((SPEED * 100 + \${#kernel} * 10 + REPEAT * REPEAT))]],
END
}

@test "a page has a line for each site, a panel for each other parameter, and sizes in KiB and MiB" {
    rate_sweep
    run_on ab rate && run_on abc rate
    page runs
    holds "$(texts h3)" 'rate, higher is better|Time in each phase|Summary'
    equals "$(texts h4)" 'kernel=sum|kernel=triad|bytes=1 KiB (n=128)|bytes=1 MiB (n=131072)'
    equals "$(count_of 'class="series"')" 4
    holds "$(texts text)" 'site:|ab|abc' '1 KiB|1 MiB' 'bytes, log scale'
    shows '<span>fixed=7</span>' 'n changes along with the columns shown.'
    holds "$(hovers)" 'rate: 351 site=abc, bytes=1 MiB, kernel=triad, n=131072'
}

@test "a point is the summary's median, and the page says what its whiskers are" {
    rate_sweep 'repeats = 3,'
    run_on ab rate --set bytes=1024 --set kernel=sum
    expect 0 summary runs
    has_columns 'count min median max' '3 231 234 239'
    page runs
    holds "$(hovers)" 'rate: 234 (median of 3, 231 to 239)'
    shows 'Whiskers span the minimum to the maximum' '<td class=n>3<td class=n>231<td class=n>234<td class=n>234.7'
}

@test "phases are stacked, though the sweep does not list them as metrics" {
    rate_sweep
    run_on ab rate --set bytes=1024 --set kernel=sum
    page runs
    equals "$(hovers | paste -sd '|')" 'rate: 231|copy (µs): 3|work (µs): 4'
    holds "$(texts text)" 'phase:|copy|work' '|7'
    omits '<td>t_copy_us'
}

@test "failed points are listed with their reasons, with summary's words and exit status" {
    # shellcheck disable=SC2016 # for the point's shell
    rate_sweep '' '[ "$kernel" = sum ] || exit 3'
    run_on ab rate
    expect 1 summary runs
    local words=$stderr
    expect 1 report runs -o r.html
    equals "$stderr" "$words"
    file=r.html shows '2 points have no result' 'kernel=triad' '<td>failed<td>exit'
    page runs --partial
    page runs --where kernel=sum
    omits 'no result'
}

@test "a sweep whose points all failed still gets a page" {
    rate_sweep '' 'exit 3'
    run_on ab rate
    expect 1 report runs -o r.html
    file=r.html shows '4 points have no result' 'There are no numbers to plot'
    expect 1 report runs -o r.svg
    says 'r.svg was not written' '4 points are missing'
    [[ ! -e r.svg ]]
}

@test "the page says what each site ran on" {
    rate_sweep
    run_on ab rate --set bytes=1024
    expect 0 aggregate runs --with cpu
    local host
    host=$(columns host | head -1)
    page runs
    shows 'What each site ran on' '<td>rate/ab' "<td>$host<td>"
}

@test "a resource that equals a parameter makes no panel, and gives a speedup beside the ideal" {
    sweep scale <<'END'
params = { threads = { 1, 2, 4 } }, resources = function(p) return { cpus_per_task = p.threads } end,
results = "stdout", metrics = { seconds = "lower" }, run = [[printf 'seconds\n%d\n' $((8 / threads + 2))]],
END
    run_on ab scale
    page runs
    equals "$(texts h3)" 'seconds, lower is better|Speedup of seconds over threads|Summary'
    equals "$(count_of 'class="panel"') $(count_of 'class="ideal"')" '2 1'
    holds "$(hovers)" 'speedup: 2.5 threads=4' 'speedup: 1.667 threads=2'
}

@test "the rows of one point are kept apart even if the sweep names no keys" {
    sweep osu <<<'results = "stdout", run = [[printf "size,latency\n1,1.5\n2,2.5\n4,9.5\n"]],'
    run_on ab osu --repeats 2
    page runs
    holds "$(hovers)" 'latency: 9.5 (median of 2, 9.5 to 9.5) size=4'
    says 'took size for a parameter'
}

@test "each sweep has a section of its own, and one figure must choose among them" {
    rate_sweep
    sweep idle <<<'params = { way = { "a", "b" } }, run = "true",'
    run_on ab rate && run_on ab idle
    page runs
    equals "$(texts h2)" 'Findings|idle|rate|What each site ran on'
    holds "$(texts h3)" 'elapsed_s, lower is better|Summary|rate'
    expect 2 report runs -o r.svg
    says 'several sweeps (idle, rate)' '--where sweep=rate'
    figure runs --y rate
}

@test "a combined table gives the marks that its store gives" {
    rate_sweep 'repeats = 2,'
    run_on ab rate
    figure runs --y rate
    local marks
    marks=$(hovers)
    expect 0 aggregate runs -o all.csv
    figure all.csv --y rate
    equals "$(hovers)" "$marks"
}

@test "the peer matrix has a cell for each pair, with its access and its rate" {
    sweep devices <<'END'
results = "stdout", keys = { "device", "peer" }, metrics = { copy_gb_per_s = "higher" },
run = [[printf 'device,peer,peer_access,copy_gb_per_s\n0,0,,900\n1,1,,901\n0,1,yes,%d\n1,0,no,\n' "$SPEED"]],
END
    run_on ab devices && run_on abc devices
    page runs
    equals "$(texts h3)" 'Copies between GPUs|Summary'
    equals "$(texts h4) $(count_of 'class="cell"')" 'ab|abc 8'
    holds "$(hovers)" 'GB/s: 3 site=abc, device=0, peer=1, peer_access=yes' \
        'GB/s: not measured site=ab, device=1, peer=0, peer_access=no'
}

@test "a sweep that names its work is measured against the ideal of weak scaling" {
    sweep weak <<'END'
params = { threads = { 1, 2, 4 } }, derive = { cells = function(p) return 100 * p.threads end }, work = "cells",
resources = function(p) return { cpus_per_task = p.threads } end,
results = "stdout", metrics = { seconds = "lower", rate = "higher" },
run = [[t=$((threads < 4 ? 4 : 5)); printf 'seconds,rate\n%d,%d\n' $t $((cells / t))]],
END
    run_on ab weak
    expect 0 summary runs --by threads --baseline threads=1
    has_columns 'threads metric speedup efficiency' '1 seconds 1 1' '2 seconds 2 1' '4 seconds 3.2 0.8' \
        '1 rate 1 1' '2 rate 2 1' '4 rate 3.2 0.8'
    qsweep aggregate runs -o all.csv
    expect 0 summary all.csv --baseline threads=1 --metric seconds --work cells
    has_columns efficiency 1 1 0.8
    page runs --y seconds
    holds "$(hovers)" 'speedup: 3.2 threads=4'
    shows 'work, which grows with cells'

    sed -i 's/work = "cells"/work = "cell"/' weak.lua
    expect 2 plan weak.lua --site local
    says 'work: "cell" is no parameter or resource' '"cells"'
}
