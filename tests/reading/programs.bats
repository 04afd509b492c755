#!/usr/bin/env bats
# Output in the forms of well-known benchmarks and tools, which needs no setting.
load ../aggregate/results

@test "a console table with counters keeps each cell of a complexity row in its column" {
    cat >in.csv <<'END'
----------------------------------------------------------------------
Benchmark            Time             CPU   Iterations UserCounters...
----------------------------------------------------------------------
BM_sort/8          624 ns          623 ns      1115769 items=16.0M/s bytes=2G/s
BM_sort/64       27693 ns        27692 ns        25216
BM_sort_BigO      2.39 N^2        2.31 N^2
BM_sort_RMS          1 %             2 %
END
    expect 0 aggregate in.csv
    has_rows 'Time CPU Iterations UserCounters...' '624 ns,623 ns,1115769,items=16.0M/s bytes=2G/s' \
        '27693 ns,27692 ns,25216,' '2.39 N^2,2.31 N^2,,' '1 %,2 %,,'
    sed -i 1,3d in.csv
    expect 0 aggregate in.csv --columns name,t,cpu,n,a,b --skip BM_sort/64
    has_rows 't cpu n' '624 ns,623 ns,1115769' '2.39 N^2,2.31 N^2,' '1 %,2 %,'
}

@test "a line whose numbers stand below those of the rows is not skipped for a word too many" {
    reads_as 1 'Name     Time      CPU\na      624 ns   623 ns\nb       12 ns    11 ns   with cold caches\n' \
        Name,Time,CPU 'a,624 ns,623 ns'
    says 'line 3: a ragged row'
}

@test "rows that were not run, below two rows of names, are rows" {
    reads_as 0 'Report (sec.) , \nKernel , CUDA\nKernel , cub\ncopy , Not run\nadd , Not run\ndot , Not run\nscan , 0.5\n' \
        Kernel,cub 'copy,Not run' 'add,Not run' 'dot,Not run' scan,0.5
    reads_as 0 'Kernel , Seq , CUDA\nKernel , default , default\ncopy , 1.5 , Not run\n' \
        'Kernel,Seq default,CUDA default' 'copy,1.5,Not run'
}

@test "aligned names that repeat are numbered, whatever stands above them" {
    local block='#          out-of-place      in-place\n# size     time    bw     time    bw\n#  (B)     (us) (GB/s)    (us) (GB/s)\n'
    reads_as 0 "$block     8     12.5   0.1     11.5   0.2\n$block     8     13.5   0.3     10.5   0.4\n" \
        size,time,bw,time_2,bw_2 8,12.5,0.1,11.5,0.2 8,13.5,0.3,10.5,0.4
    reads_as 0 'Results of the run\nsize   time   bw   time   bw\n   8   12.5  0.1   11.5  0.2\n' \
        size,time,bw,time_2,bw_2 8,12.5,0.1,11.5,0.2
}

@test "a header that starts with a time or a label is the header, and the title above it is not" {
    reads_as 0 'Linux 5.4\n\n06:42:09     CPU     user    idle\n06:42:39     all    99.85    0.15\n' \
        06:42:09,CPU,user,idle 06:42:39,all,99.85,0.15
    reads_as 0 'Linux \t11/30/2021 \t_x86_64_\n\nDevice:     r/s     w/s\nsda        0.13    0.11\n' Device:,r/s,w/s sda,0.13,0.11
}

@test "a boxed table may have a title, and a number among its names" {
    local rule='+------+-----+-----+-------+\n'
    reads_as 0 "$rule|       Network tests      |\n$rule| Name | Avg | 99% | Units |\n$rule| ring | 1.5 | 2.5 |  usec |\n$rule" \
        Name,Avg,99%,Units ring,1.5,2.5,usec
}

@test "settings that a log echoes are no table, even if a later one is in line with them" {
    reads_as 0 "units     lj\nstyle     atomic\n$(printf 'region box 0 %d by lattice units in a box\\n' 1 2 3 4 5)run       100\n
Step   Temp   Press\n   0    1.5     2.5\n" Step,Temp,Press 0,1.5,2.5
}

@test "upper names that each span several cells of a CSV are put in front" {
    reads_as 0 'Experiment ID, Single,, Double,\nCompute iters, time, GB/s, time, GB/s\n0, 1.5, 2.5, 3.5, 4.5\n' \
        'Experiment ID Compute iters,Single time,Single GB/s,Double time,Double GB/s' 0,1.5,2.5,3.5,4.5
}

@test "cells that are as many as the words of the header, but stand below other names, are not read by count" {
    put in.csv 'Step     Update method      Time    Convergence         Total energy    Change
   1 OT DIIS     0.15E+00    9.6     0.00659818     -4240.4628944206 -4.24E+03\n'
    expect 1 aggregate in.csv
}

@test "a row with a gap is in doubt where neither its count nor its places fit" {
    put in.csv 'Cycle      Energy           Level           Gain         Timer   <- it
      1  -7.239337E+004  4.042612E+000   4.814049E+001    135.58 <- it
Restart  -5.939544E+004  0.000000E+000                      8.69 <- it
      2  -7.782433E+004  1.917001E+000   2.011464E+001    219.00 <- it\n'
    expect 1 aggregate in.csv --start ^Cycle
    says 'line 3'
}

@test "a number and a word under two names are not joined to make the count fit" {
    put in.csv '  Atom  Kind  Element       X           Y        Mass
       1     1 Li   3    0.000000    0.000000  6.9410
       2     1 Li   3    2.042000    2.042000  6.9410\n'
    expect 1 aggregate in.csv
}

@test "a line of numbers with units that does not fit the table is not skipped" {
    reads_as 1 'name    samples   time\ncopy        100   1.2 ms\n          1 ns  2 ns  3 ns  4 ns\n' name,samples,time 'copy,100,1.2 ms'
    says 'line 3: a ragged row'
}

@test "a table of one column is found among log lines, and a list of words is one" {
    reads_as 0 'Starting the run\nseconds\n1.5\nFAILED\n2.5\nAll runs are done\n' seconds 1.5 FAILED 2.5
    reads_as 0 'time (s)\n1.5\n2.5\n' 'time (s)' 1.5 2.5
    reads_as 0 '"host"\n"node a"\n"node b"\n' host 'node a' 'node b'
    reads_as 0 'host\nalpha\nbeta\n' host alpha beta
}

@test "a header may have numbers for names, or rows of words between it and the first numbers" {
    reads_as 0 'size,1,2,4\n8,1.5,2.5,3.5\n' size,1,2,4 8,1.5,2.5,3.5
    reads_as 0 'kernel name, time\ncopy, N/A\nadd, N/A\nmul, 1.5\n' 'kernel name,time' copy,N/A add,N/A mul,1.5
    reads_as 0 'Starting\nk, t\ncopy, FAILED\nWARNING: slow, retrying\nadd, 1.5\n' k,t copy,FAILED add,1.5
}

@test "a document of JSON or a profiler's line above a table is no part of it" {
    reads_as 0 '{\n  "sizes": [\n    1,\n    2\n  ],\n  "a": "b",\n  "c": 5\n}\nn,t\n1,2.5\n' n,t 1,2.5
    reads_as 0 '==7== Name,Calls\nk,t\ncopy,1\n==7== done,5\n' k,t copy,1
}

@test "a long name may push its numbers out of line, and a row may start with a word among numbers" {
    reads_as 0 'name     time\ncopy      1.5\na_very_long_name 2.5\n' name,time copy,1.5 a_very_long_name,2.5
    reads_as 0 'size    time     bw\n   8     1.5    2.5\nauto     3.5    4.5\n  16     5.5    6.5\n' size,time,bw 8,1.5,2.5 auto,3.5,4.5 16,5.5,6.5
}

@test "each of several tables in boxes has its title" {
    printf '|    %s tests    |\n| Name | Avg | Max |\n| ring |  %d |   9 |\n' Quiet 1 Loaded 2 >in.csv
    expect 0 aggregate in.csv --context 'load=([A-Za-z]+) tests'
    has_rows 'load Avg' Quiet,1 Loaded,2
    expect 1 aggregate in.csv
    says 'line 4: the title'
}

@test "a title above a sentence with as many words and a padded number is no table" {
    reads_as 1 ' Small Serial FFT test\n ---------------------\n\n Working with           12  thread(s)\n' source
    says 'no table was found'
}
