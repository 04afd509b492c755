#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # the points expand their own variables, and bats sets stderr
# The reading keys of a sweep, on points that really run.
load ../aggregate/results

sweep() { echo "return { $(cat) }" >"$1.lua"; }

@test "a pattern in results gives every file's rows, and reduce and compute make one row of them" {
    local run='params = { n = 6 }, run = [[for r in 2 10; do printf "k,t\ncopy,$r\nadd,1\n" >rank_$r.csv; done; echo x >>'$PWD'/ran]],
        results = "rank_*.csv", keys = "k"'
    sweep s <<<"$run"
    expect 0 run s.lua --site local
    expect 0 aggregate runs
    has_rows 'file k t' rank_2.csv,copy,2 rank_2.csv,add,1 rank_10.csv,copy,10 rank_10.csv,add,1
    sweep s <<<"$run, reduce = { t = 'max' }, compute = { rate = 'n / t' }, metrics = { rate = 'higher' }"
    expect 0 run s.lua --site local
    has_rows 'k median' add,6 copy,0.6
    equals "$(<ran)" x
}

@test "each way of reduce gives its value from the matches of a pattern" {
    local way
    for way in min:1 max:9 sum:15 mean:3.75 median:2.5 first:3 last:2; do
        sweep s <<<"run = [[printf 't %s\n' 3 9 1 2]], extract = { t = 't (.+)' }, reduce = { t = '${way%:*}' }"
        expect 0 run s.lua --site local
        has_rows median "${way#*:}"
    done
}

@test "ranks that each print a value need reduce, and the point does not run again" {
    local run="resources = { tasks = 2 }, run = [[echo x >>$PWD/ran; printf '0: took 100\n1: took 1\n']], extract = { t = '^took (.+)' }"
    sweep s <<<"$run"
    for _ in once again; do expect 1 run s.lua --site local; done
    says 'reduce = { ["t"] = "max" }'
    sweep s <<<"$run, reduce = { t = 'max' }"
    expect 0 run s.lua --site local
    has_rows median 100
    equals "$(<ran)" x
}

@test "a point in doubt is explained, and the setting that it names reruns nothing" {
    local run="run = [[echo x >>$PWD/ran; printf 'k     t\na     1\nb     2\n\nchecksum 123\n']], results = 'stdout'"
    sweep s <<<"$run"
    for _ in once again; do expect 1 run s.lua --site local; done
    says 'layout = { skip = "^checksum" }'
    expect 1 aggregate runs --explain
    prints ',5,fault,checksum 123'
    sweep s <<<"$run, layout = { skip = '^checksum' }"
    expect 0 run s.lua --site local
    has_rows 'count max' 2,2
    equals "$(<ran)" x
}

@test "a unit that changes between points is noticed" {
    sweep s <<<'repeats = 2, run = [[all=(x "980 us" "1.02 ms"); echo "mean ${all[REPEAT]}"]], extract = { t = "mean ([0-9.]+)" }'
    expect 1 run s.lua --site local
    says 'mixes units'
}

@test "expect and reject see through colours and labels, and JSON is a result" {
    sweep s <<<'params = { w = { "OK", "BAD" } }, results = "stdout", expect = "^OK$|^BAD$", reject = "^BAD",
        run = [[printf "0: \e[32m$w\e[0m\n"; echo "{\"jobs\": [{\"read\": {\"bw\": 5.0}}]}"]]'
    expect 1 run s.lua --site local
    expect 1 aggregate runs
    has_rows 'w read.bw' OK,5.0
}

@test "a reading that cannot work is refused before anything runs" {
    local keys
    for keys in 'results = "stdout", compute = { a = "1 +" }' 'layout = { start = "x" }' 'results = "stdout", reduce = { t = "most" }'; do
        sweep s <<<"run = [[touch $PWD/ran]], $keys"
        expect 2 run s.lua --site local
    done
    [[ ! -e ran ]]
}

@test "a total is judged by its own point, and is a group of its own where its name is a key" {
    local run='params = { n = { 1, 2 } }, repeats = 2, results = "stdout", metrics = { s = "lower" },
        run = [[printf "phase,s\nsetup,$n\nsolve,$((10 * n))\ntotal,$((11 * n))\n"]]'
    sweep s <<<"$run, keys = 'phase'"
    expect 0 run s.lua --site local
    expect 0 summary runs --where phase=total
    has_rows 'n count median' 1,2,11 2,2,22
    expect 0 summary runs --by n
    has_rows 'count max' 4,10 4,20
    sweep s <<<"$run, reduce = { s = 'sum' }"
    expect 0 run s.lua --site local
    has_rows 'n min max' 1,11,11 2,22,22
}

@test "results that were computed from other units are not compared, until units converts them" {
    local run='run = [[cat '$PWD'/said]], extract = { t = "Time: ([0-9.]+)" }, compute = { rate = "1.9 / t" }, metrics = { rate = "higher" }'
    sweep s <<<"$run"
    echo 'Time: 950 us' >said && expect 0 run s.lua --site local --label a
    echo 'Time: 1.9 ms' >said && expect 0 run s.lua --site local --label b
    expect 1 compare runs@a runs@b
    says 'the units of rate differ'
    sweep s <<<"$run, units = { t = 'ms' }"
    expect 0 run s.lua --site local --label b
    expect 0 aggregate runs
    has_rows 'label t rate' a,0.95,2 b,1.9,1
}

@test "reduce and compute heed a column of units" {
    local run='run = [[printf "rank,time,time_unit\n0,950,us\n1,1.9,ms\n"]], results = "stdout"'
    sweep s <<<"$run, reduce = { time = 'max' }"
    expect 1 run s.lua --site local
    says 'units = { ["time"] = "us" }'
    sweep s <<<"$run, compute = { rate = '1 / time' }"
    expect 1 run s.lua --site local
    says 'the unit changes'
    sweep s <<<"$run, reduce = { time = 'max' }, units = { time = 'us' }"
    expect 0 run s.lua --site local
    expect 0 aggregate runs
    has_rows 'time time_unit' 1900,us
}

@test "a rank's file with only a header makes its point run again" {
    sweep s <<<'results = "r*.csv", run = [[printf "t\n1\n" >r0.csv; echo t >r1.csv; echo x >>'"$PWD"'/ran]]'
    for _ in once again; do expect 1 run s.lua --site local; done
    equals "$(xargs <ran)" 'x x'
}

@test "the keys that a point offers are whole, and pasting them gives its rows" {
    printf 'Repeat %d\nk     t\na     %d\nnote "x" 5\n\n' 1 5 2 6 >said
    printf 'part   calls   mean\nio         5    6.5\n' >>said
    local run="params = { n = { 1, 2 } }, run = [[echo x >>$PWD/ran; cat $PWD/said]], results = 'stdout'"
    sweep s <<<"$run, layout = { skip = '^note \"' }"
    expect 1 run s.lua --site local
    [[ $stderr =~ apart\ with\ ([^\;]*)\ in\ place\ of ]]
    sweep s <<<"$run, ${BASH_REMATCH[1]}"
    expect 0 run s.lua --site local
    expect 0 aggregate runs
    has_rows 'n title t' 1,1,5 1,2,6 2,1,5 2,2,6
    equals "$(xargs <ran)" 'x x'
}

@test "a value that a pattern misses for its sign, or as nan, does not leave an earlier one in its place" {
    local value
    for value in -2.5 nan -nan Infinity; do
        rm -rf runs
        sweep s <<<"run = [[echo t=1.5; echo t=$value]], extract = { t = 't=([0-9.]+)' }"
        expect 1 run s.lua --site local
        says 'line 2 of stdout: extract.t does not take the whole of a number'
    done
    rm -rf runs
    sweep s <<<"run = [[echo t=info; echo t=1.5; echo t=-2.5]], extract = { t = 't=([-0-9.]+)' }"
    expect 0 run s.lua --site local
    has_rows median -2.5
    sweep minus <<<"run = [[echo t −2.5]], extract = { t = '([0-9.]+)$' }"
    expect 1 run minus.lua --site local
    says 'does not take the whole of a number'
}
