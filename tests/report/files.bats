#!/usr/bin/env bats
# Reports of plain files, single figures, and the limits of a page.
load report

grid() {
    table "${1:-grid.csv}" kernel,block,bytes,iteration,gb_per_s \
        'for (k = 1; k <= 4; k++) for (b = 1; b <= 4; b++) for (s = 10; s < 15; s++) for (i = 1; i <= 3; i++)
             print "k" k, 32 * b, 2^s, i, k * 1000 + b * 100 + s + i / 4'
}

@test "the parameters of a plain file are found, and only its repeats share a point" {
    grid
    page grid.csv
    says 'took kernel, block, bytes for parameters' 'differ only in iteration'
    equals "$(texts h3)" 'gb_per_s|Summary'
    equals "$(hovers | grep -c 'median of 3') $(hovers | wc -l)" '80 80'
}

@test "a parameter is found though it is a fraction, is named like a metric, or never repeats" {
    table a.csv n,error_rate,time_s 'for (n = 1; n < 4; n++) for (e = 1; e < 3; e++) print n, e / 10, n + e / 7'
    table b.csv n,m,time_s 'for (m = 1; m < 7; m++) print 10, m, m / 7'
    table c.csv time_s,dt 'for (i = 1; i < 9; i++) print i / 7, i % 2 / 4 + 0.5'
    page a.csv
    says 'took n, error_rate for'
    page b.csv
    says 'took m for'
    page c.csv
    says 'took dt for'
}

@test "--by replaces the guess" {
    grid
    page grid.csv --by kernel --y gb_per_s
    equals "$(hovers | grep -c 'median of 60') $(count_of 'class="bar"')" '4 4'
}

@test "files with names of their own are kept apart, and numbered ones are repeats of their folder" {
    table named/v100.csv n,time_s 'print 1, 1.5; print 2, 2.5'
    table named/h100.csv n,time_s 'print 1, 0.5; print 2, 1.5'
    page named
    holds "$(texts text)" 'source:|h100.csv|v100.csv'
    mkdir -p tree/a tree/b
    cp named/v100.csv tree/a/1.csv && cp named/h100.csv tree/a/run-2.csv && cp named/h100.csv tree/b/3.csv
    page tree
    holds "$(hovers)" 'time (s): 1 (median of 2, 0.5 to 1.5) folder=a, n=1' 'time (s): 0.5 folder=b, n=1'
    page tree --path-tags '{site}/{job}.csv'
    holds "$(texts text)" 'site:|a|b'
}

@test "a parameter that only one of many files has is not lost" {
    mkdir many
    for i in {1..70}; do printf 'n,time_s\n1,1.5\n' >"many/$i.csv"; done
    printf 'n,mode,time_s\n1,slow,99.5\n' >many/70.csv
    page many
    holds "$(hovers)" 'time (s): 99.5 mode=slow' 'median of 69'
}

@test "a word that changes along a line breaks it, and one that only names its x does not" {
    table switch.csv method,n,time_s 'for (n = 1; n < 7; n++) print n < 4 ? "eager" : "rendezvous", n, n / 7'
    figure switch.csv
    equals "$(count_of 'class="series"')" 2
    table named.csv n,shape,time_s 'for (n = 1; n < 7; n++) print n, "square" n, n / 7'
    figure named.csv
    equals "$(count_of 'class="series"') $(hovers | wc -l)" '1 6'
}

@test "speedup is the one that summary gives, and a line with no baseline is said to be left out" {
    table s.csv site,nodes,tasks,time_s 'for (n = 2; n <= 8; n *= 2) { print "a", n, 4 * n, 1 + 8 / n; if (n > 2) print "b", n, 4 * n, 9 / n }'
    expect 0 summary s.csv --by site,nodes --metric time_s --baseline nodes=2 --where site=a --where nodes=2,8
    has_columns speedup 1 2.5
    page s.csv
    equals "$(texts h3)" 'time_s|Speedup of time_s over nodes|Summary'
    holds "$(hovers)" 'speedup: 2.5 site=a, nodes=8'
    shows '2 points with nothing to compare at nodes=2'
}

@test "a point lies where the axes say" {
    table line.csv n,time_s 'print 1, 0; print 3, 5; print 5, 20'
    figure line.csv
    local x y x0 y0 x1 y1
    read -r x0 y0 x y x1 y1 < <(grep -o 'class="line".* d="[^"]*' r.svg | sed 's/.* d="//; s/[ML]/ /g')
    awk "BEGIN { exit !(($x - ($x0 + $x1) / 2) ^ 2 < 0.1 && ($y - (3 * $y0 + $y1) / 4) ^ 2 < 0.1 && $y1 < $y0) }"
    grep -q "y=\"$(printf %.0f "$(awk "BEGIN { print $y + 4 }")")\" text-anchor=\"end\">5<" r.svg
}

@test "one figure puts what else varies into its series" {
    grid
    figure grid.csv --x bytes --y gb_per_s --series kernel --where block=32,64
    holds "$(texts text)" 'kernel, block:|k1, block=32|k1, block=64'
    equals "$(count_of 'class="series"') $(hovers | grep -c 'median of 3')" '8 40'
}

@test "a figure that would be a crowd is refused, with a --where that settles it" {
    grid
    expect 2 report grid.csv --series kernel -o r.svg
    says 'one figure would have 16 series' 'block: 32, 64, 96, 128' 'as with --where block=32;'
    [[ ! -e r.svg ]]
    figure grid.csv --series kernel --where block=32
    figure grid.csv --series kernel,block
}

@test "words on x give bars" {
    grid
    figure grid.csv --x kernel --where bytes=1KiB
    equals "$(count_of 'class="bar"')" 16
}

@test "an unknown ending, column or axis is a mistake that lists the choices and writes nothing" {
    grid
    expect 2 report grid.csv -o r.pdf
    says '.html' '.svg'
    expect 2 report grid.csv
    says 'needs -o'
    expect 2 report grid.csv -o r.svg --x byts
    says '--x: there is no column "byts"; did you mean "bytes"?'
    expect 2 report grid.csv -o r.svg --y speed
    says '--y: ' 'kernel, block, bytes, iteration, gb_per_s'
    expect 2 report grid.csv -o r.html --series colour
    says '--series: '
    expect 2 report grid.csv -o r.svg --y gb_per_s,block
    says 'one column'
    expect 2 report grid.csv -o r.svg --x block --y block
    says 'also given'
    expect 2 report grid.csv -o r.svg --x block --series block
    says 'both name block'
    expect 2 report grid.csv -o r.svg --log z
    says 'x, y, xy or none'
    equals "$(ls)" grid.csv
}

@test "an earlier report stays if nothing could be read" {
    printf 'name,colour\na,red\n' >words.csv
    echo earlier >r.html
    expect 1 report words.csv -o r.html
    says 'holds numbers to plot'
    equals "$(<r.html)" earlier
}

@test "awkward numbers give a well-formed figure with every point, on either scale" {
    awkward_tables
    local name log
    for name in *.csv; do
        for log in xy none; do
            figure "$name" --log $log
            equals "$name $(hovers | wc -l)" "$name $(($(wc -l <"$name") - 1))"
            omits nan
            omits inf
        done
    done
}

@test "zeros and negatives on a logarithmic axis stand behind a break" {
    awkward_tables
    figure zeros.csv
    holds "$(texts text)" '0|0.1|1|10' 'latency (µs), log scale|0 B|1 B'
    figure negative.csv
    omits 'log scale'
    figure negative.csv --log y
    holds "$(texts text)" '≤ 0|'
}

@test "a figure is well-formed XML whatever bytes its labels have" {
    python3 - >bytes.csv <<'END'
import sys
odd = [bytes([b]) for b in range(1, 256) if b not in b'\n\r",'] + [
    b'\xed\xa0\x80', b'\xef\xbf\xbe', b'\xef\xbf\xbf', b'\xf4\x90\x80\x80', b'\xf8\x88\x80\x80\x80', b'\xc0\xbc', b'\xe2\x82']
rows = [b'a' + b'z'.join(odd[i::20]) for i in range(20)] + ['é漢😀'.encode(), 'é'.encode() * 900]
sys.stdout.buffer.write(b'name,time_s\n' + b''.join(b'"%b",1.5\n' % row for row in rows))
END
    figure bytes.csv
    equals "$(count_of 'class="bar"')" 22
    shows 'é漢😀' '�'
    hostile_table
    figure hostile.csv
    shows '&lt;script&gt;alert(1)'
}

@test "the same input gives the same bytes, with any number of threads" {
    grid tree/a/1.csv && grid tree/a/2.csv && grid tree/b/3.csv
    page tree --threads 1
    mv r.html first.html
    page tree --threads 4
    cmp first.html r.html
}

@test "a page stays under 2 MB, and says what it left out" {
    table panels.csv a,b,n,time_s,size_ms 'for (i = 0; i < 20000; i++) print "a" i % 60, "b" int(i / 60) % 60, int(i / 3600), i / 7, i / 9'
    table long.csv step,energy 'for (i = 0; i < 20000; i++) print i, sin(i / 900)'
    table labels.csv a,b,n,time_s,t_a_us,t_b_us 'for (i = 0; i < 700; i++) s = s "&"
        for (i = 0; i < 3000; i++) print s i % 50, s int(i / 50) % 5, int(i / 250), i / 7, i / 9, i / 11'
    local name
    for name in panels long labels; do
        page $name.csv
        (($(wc -c <r.html) < 2000000))
        shows 'Left out: ' '<code>qsweep summary</code> lists all'
        [[ $name != panels ]] || shows 'panels of 3600'
        [[ $name != long ]] || shows '19600 points between'
    done
}

@test "a speedup that needs a direction says how to give it" {
    table s.csv tasks,gflops 'print 1, 10.5; print 2, 21; print 4, 31.5'
    page s.csv
    shows '--y gflops=higher'
    page s.csv --y gflops=higher
    holds "$(hovers)" 'speedup: 3 tasks=4'
}
