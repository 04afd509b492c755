#!/usr/bin/env bats
# Figures for a paper: their words, intervals, speedups and heat maps, and what shares a panel.
load report

@test "a figure takes a title, axis labels and a width, which stay text" {
    scaling_table
    figure scaling.csv --title 'A <b>bold</b> & long claim' --x-label 'MPI ranks' --y-label 'Time to solution' --width 320
    holds "$(texts text)" 'A &lt;b&gt;bold&lt;/b&gt; &amp; long claim' '|MPI ranks' '|Time to solution'
    shows 'width="320"' 'class="caption"'
    omits 'log scale'
    figure scaling.csv --no-caption
    omits 'class="caption"'
    says 'for your own caption: Medians of 9 measurements.'
    page scaling.csv --title 'Strong scaling'
    equals "$(texts h1)" 'Strong scaling'
}

@test "whiskers are the interval that summary gives, or the range where that is asked for" {
    table nine.csv n,iteration,time_s 'for (n = 1; n < 3; n++) for (i = 1; i <= 9; i++) print n, i, 10 * n + i + 0.5'
    expect 0 summary nine.csv --by n --metric time_s --where n=1
    has_columns 'median median_low median_high' '15.5 12.5 18.5'
    figure nine.csv
    holds "$(hovers)" '15.5 (median of 9, 11.5 to 19.5; 95% interval 12.5 to 18.5)'
    shows 'Whiskers are 95% confidence'
    local interval range
    interval=$(whisker_length)
    figure nine.csv --range
    shows 'Whiskers span the minimum'
    range=$(whisker_length)
    awk "BEGIN { exit !(($interval / $range - 6 / 8) ^ 2 < 0.0001) }"
}

@test "intervals can be bands, or be left out" {
    scaling_table
    figure scaling.csv --interval bands
    equals "$(count_of 'class="band"') $(count_of 'h5m-2.5')" '2 0'
    shows 'Bands are 95%'
    figure scaling.csv --interval none
    equals "$(count_of 'class="band"') $(count_of 'h5m-2.5')" '0 0'
    omits Whiskers
}

@test "--y speedup and --y efficiency draw what summary --baseline gives" {
    scaling_table
    expect 0 summary scaling.csv --by compiler,tasks --metric time_s --baseline tasks=1 --where compiler=gcc --where tasks=1,4
    has_columns 'speedup efficiency' '1 1' '2.5 0.625'
    figure scaling.csv --y speedup
    holds "$(hovers)" 'speedup: 2.5 (90% interval'
    holds "$(texts text)" 'clang|gcc|ideal'
    figure scaling.csv --y efficiency
    holds "$(hovers)" 'efficiency: 0.625 (90% interval'
    page scaling.csv --y speedup,efficiency
    equals "$(texts h3)" 'Speedup of time_s over tasks|Efficiency of time_s over tasks|Summary'
}

@test "a speedup can be against a word, which then is the grey line" {
    scaling_table
    figure scaling.csv --y speedup --baseline compiler=gcc
    equals "$(count_of 'class="series"') $(hovers | grep -c '^speedup: 2 .*compiler=clang')" '1 4'
    holds "$(texts text)" '|compiler=gcc'
    expect 2 report scaling.csv --y efficiency --baseline compiler=gcc -o r.svg
    says 'efficiency needs a baseline that is a number of cores or GPUs'
    expect 2 report scaling.csv --y speedup --baseline compiler=icx -o r.svg
    says 'no row has compiler=icx'
}

@test "a column that is itself named speedup is plotted as it is" {
    table own.csv tasks,time_s,speedup 'print 1, 8.5, 7.25; print 2, 4.25, 9.25'
    figure own.csv --y speedup
    holds "$(hovers)" 'speedup: 9.25'
    figure own.csv --y speedup --metric time_s
    holds "$(hovers)" 'speedup: 2 '
}

@test "no speedup is drawn from one problem to another" {
    sweep mesh <<'END'
params = { mesh = { "small", "large" }, tasks = { 1, 2, 4, 8 } },
where = function(p) return (p.mesh == "small") == (p.tasks <= 2) end,
resources = function(p) return { tasks = p.tasks } end, results = "stdout", metrics = { seconds = "lower" },
run = [[w=80; test $mesh = small || w=640; echo seconds; echo $((w / TASKS))]],
END
    run_on ab mesh
    figure runs/mesh --y speedup
    equals "$(hovers | grep -c mesh=small) $(hovers | grep -c mesh=large)" '2 0'
    says '2 points with nothing to compare at tasks=1'

    sweep grown <<'END'
params = { ranks = { 1, 2, 4 } }, derive = { cells = function(p) return 100 * p.ranks end },
resources = function(p) return { tasks = p.ranks } end,
results = "stdout", metrics = { seconds = "lower" }, run = [[printf 'seconds\n5\n']],
END
    run_on ab grown
    page runs/grown
    omits 'speedup: '
    shows 'cells changes with ranks' '--work cells'
    figure runs/grown --y efficiency --work cells
    equals "$(hovers | grep -c '^efficiency: 1 ')" 3
}

@test "a size is not taken for what a speedup is over" {
    table sizes.csv n,time_s 'for (n = 1; n < 5; n++) print 2^n, n + 0.5'
    expect 2 report sizes.csv --y speedup -o r.svg
    says '--baseline COLUMN=VALUE'
    expect 2 report sizes.csv --y speedup --x n -o r.svg
    [[ ! -e r.svg ]]
    table both.csv n,tasks,time_s 'for (n = 1; n < 4; n++) for (t = 1; t < 3; t++) print 10 * n, t, (4.5 * n) / t'
    figure both.csv --y speedup --x n
    equals "$(hovers | grep -c '^speedup: 2 ') $(hovers | wc -l)" '3 3'
    shows 'against tasks=1'
}

@test "a heat map has a cell for each combination, and frames the one that summary --best names" {
    tuning_table
    figure tuning.csv --heatmap block,unroll
    equals "$(count_of 'class="cell"') $(count_of 'class="best"') $(count_of 'class="tied"')" '11 2 2' # each also in the legend
    expect 0 summary tuning.csv --by block,unroll --metric time_s --best block,unroll
    has_columns 'block unroll verdict' '128 2 best' '128 4 tied'
    equals "$(framed_cell)" 'block=128, unroll=2'
}

@test "a heat map over a size marks the best for each size" {
    table t.csv n,block,time_s 'for (n = 1; n < 4; n++) for (b = 1; b < 4; b++) print 100 * n, 32 * b, n * (1.5 + (b - n) ^ 2)'
    figure t.csv --heatmap n,block
    equals "$(count_of 'class="best"')" 4
    shows 'best block for each value of n'
}

@test "a heat map says what it needs: a direction, or one value of a third parameter" {
    table t.csv a,b,c,score 'for (i = 0; i < 18; i++) print "a" i % 3, "b" int(i / 3) % 3, "c" int(i / 9), i + 0.5'
    expect 2 report t.csv --heatmap a,b -o r.svg
    says '2 heat maps' '--where c=c0'
    figure t.csv --heatmap a,b --where c=c0
    says '--y score=higher'
    omits 'class="best"'
    page t.csv --heatmap a,b --y score=higher
    equals "$(texts h4)" 'c=c0|c=c1'
}

@test "compilers share a panel, and the kernels that the program lists get one each" {
    sweep stream <<'END'
params = { compiler = { "gcc", "clang" }, size = { "1m", "4k", "64k" } }, keys = { "kernel" },
results = "stdout", metrics = { rate = "higher" }, run = [[printf 'kernel,rate\ncopy,1\nadd,2\ntriad,3\n']],
END
    run_on ab stream && run_on abc stream
    page runs
    equals "$(texts h4)" 'kernel=add|kernel=copy|kernel=triad'
    holds "$(texts text)" 'site, compiler:|ab, clang|ab, gcc|abc, clang|abc, gcc' '4k|64k|1m'
}

@test "values in unlike units never share an axis" {
    table u.csv name,value,unit 'print "copy", 2.5, "ms"; print "sum", 800, "us"; print "link", 90.5, "GB/s"'
    page u.csv
    equals "$(texts h4)" 'unit=GB/s|unit=us'
    expect 2 report u.csv -o r.svg
    says 'several units' '--where unit='
}

@test "an option that would do nothing is refused" {
    scaling_table
    local words
    while read -r words; do
        # shellcheck disable=SC2086 # several words
        expect 2 report scaling.csv ${words%%:*}
        says "${words#*: }"
    done <<'END'
-o r.svg --metric time_s: use --y time_s
-o r.svg --baseline tasks=1: --baseline needs --y speedup
-o r.svg --heatmap tasks: takes two columns
-o r.svg --heatmap tasks,compiler --x tasks: --x does not apply
-o r.svg --heatmap tasks,compilr: did you mean "compiler"
-o r.svg --heatmap tasks,compiler --y speedup: shows a metric
-o r.svg --best compiler: for a page or for --heatmap
-o r.svg --interval boxes: whiskers, bands or none
-o r.svg --interval none --range: --range
-o r.svg --width 3in: from 240 to 4000
-o r.html --width 300: is for one figure
-o r.html --y-label s: needs one --y
END
    equals "$(ls)" scaling.csv
}
