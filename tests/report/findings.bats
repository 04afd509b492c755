#!/usr/bin/env bats
# What a page says first, and histories.
# shellcheck disable=SC2016 # dollars are for the points' shell
load report

findings() { sed -n '/class="findings"/,/<section/p' r.html; }

@test "a page starts with the best combination and those tied with it, and then its heat map" {
    tuning_table
    page tuning.csv
    holds "$(findings)" 'Best time_s: block=128, unroll=2' 'cannot tell it from block=128, unroll=4'
    equals "$(texts h3)" 'time_s over block and unroll|time_s|Summary'
}

@test "the best is named for each problem, and never among problems" {
    table t.csv n,solver,time_s 'for (n = 1; n < 3; n++) { print 100 * n, "cg", 2.5 * n; print 100 * n, "lu", 1.5 * n ^ 3 }'
    page t.csv
    holds "$(findings)" 'solver for each value of n' 'the noise is not known' '<td>100<td>lu' '<td>200<td>cg'
    page t.csv --where solver=cg
    omits 'class="findings"'
    page t.csv --best n,solver
    holds "$(findings)" 'Best time_s: n=100, solver=lu'
}

@test "a slow host is a finding" {
    table t.csv host,iteration,time_s 'for (h = 1; h <= 12; h++) for (i = 1; i < 4; i++) print "n" h, i, (h == 7 ? 14 : 10) + (h + i) % 5 / 100'
    page t.csv
    holds "$(findings)" '1 host is worse than the others</b>: n7.' '+40%'
    page t.csv --where host=n1,n2,n3,n4
    omits 'worse than'
}

@test "a slow host is found in a store, where hosts are no groups" {
    sweep each <<<'repeats = 3, results = "stdout", metrics = { seconds = "lower" }, run = [[printf "seconds\n%s.0$REPEAT\n" "$(cat ~/seconds)"]],'
    local host
    for host in 1 2 3 4; do
        echo $((host == 3 ? 15 : 10)) >~/seconds
        run_on ab each --repeats $((3 * host))
        sed -i "s/^#fact host .*/#fact host n$host/" runs/each/ab/$host/*.record
    done
    expect 1 summary runs --outliers host
    has_columns host n3
    page runs
    holds "$(findings)" ': n3.'
}

# nights COUNT: a label a night, whose names do not sort by time. From the seventh on, it takes 20% longer.
nights() {
    sweep night <<<'results = "stdout", metrics = { seconds = "lower" }, run = [[echo seconds; cat ~/seconds]],'
    local night
    for ((night = 1; night <= $1; night++)); do
        echo "$((night < 7 ? 10 : 12)).0$((night * 7 % 5))" >~/seconds
        run_on ab night --label "c$((100 - night))"
    done
}

@test "labels that follow each other make one line, in the order of submission, with the step that history finds" {
    nights 12
    expect 0 history runs
    has_columns 'label verdict' 'c93 worse'
    page runs
    holds "$(findings)" '1 step</b> in 12 labels' '<td>c93<td>seconds<td>+20% worse'
    equals "$(count_of 'class="series"') $(count_of 'class="step"')" '1 1'
    equals "$(hovers | grep -o 'c[0-9]*' | sed -n '2p;$p' | paste -sd ' ')" 'c99 c88'
    holds "$(texts text)" '|c88|+20% worse|label, oldest first'

    local night
    for night in {1..12}; do sed -i "s/^created\t[0-9-]*/created\t2026-03-$((night + 9))/" "runs/night/ab/$night/plan"; done
    figure runs
    holds "$(texts text)" '|2026-03-21|+20% worse|date'
}

@test "a few labels of one day are variants, and stay side by side" {
    nights 3
    figure runs
    equals "$(count_of 'class="bar"')" 3
}

@test "where labels are too many, the oldest are left out and never the newest" {
    table all.csv sweep,site,partition,toolchain,label,revision,host,gpu,job_id,repeat,n,nodes,tasks,cpus_per_task,gpus,time_s \
        'for (d = 0; d < 900; d++) for (n = 1; n < 3; n++) for (s = 1; s < 3; s++)
             print "s", "site" s, "p", "", sprintf("%d-%02d-%02d", 2020 + d / 336, 1 + d / 28 % 12, 1 + d % 28), "r", "h", "", d, 1, n, 1, 1, 1, 0, n + 0.5'
    local options
    for options in '' '--x label' '--series label' '--series label,site' '--x n --series site' '--x site --series label' '--heatmap label,n'; do
        # shellcheck disable=SC2086 # several words
        page all.csv $options
        equals "$options: $(hovers | grep -c 'label=2022-09-04')" "$options: 4"
        shows '<td>2022-09-04'
    done
    figure all.csv --series label --where site=site1
    says 'the 852 oldest labels'
}

@test "a column of dates in a plain file makes a date axis" {
    table t.csv date,time_s 'for (d = 10; d < 29; d += 3) print "2026-02-" d, d + 0.5'
    figure t.csv --x date
    equals "$(count_of 'class="series"')" 1
    holds "$(texts text)" '2026-02-21|2026-02-28|date'
}
