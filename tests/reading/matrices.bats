#!/usr/bin/env bats
# Tables with whole numbers for names, whose header has the shape of a row.
load ../aggregate/results

# offers PATTERN: the message offers this start, and it settles the doubt.
offers() {
    says "--start '$1'"
    expect 0 aggregate in.csv --start "$1"
}

@test "a matrix below a table gives that table no rows" {
    local table='kernel    min    max\ncopy     1.50   2.50\nadd      1.70   2.90\n'
    local matrix='threads     1      2\ncopy     3.40   1.80\nadd      3.90   2.10\n'
    for between in '\n' '\nTime for each count of threads\n' 'Time for each count of threads\n'; do
        reads_as 1 "$table$between$matrix" source
        offers '^kernel +min +max'
        has_rows 'kernel min max' copy,1.50,2.50 add,1.70,2.90
        expect 1 aggregate in.csv
        offers '^threads +1 +2'
        has_rows 'threads 1 2' copy,3.40,1.80 add,3.90,2.10
    done
}

@test "nor does it with commas, or with no name for its first column" {
    for name in threads ''; do
        reads_as 1 "k,min,max\ncopy,1.5,2.5\n\nTime by threads\n$name,1,2\ncopy,3.4,1.8\n" k,min,max copy,1.5,2.5
        says 'line 5: a second table'
    done
}

@test "a title with as many words as a matrix has columns is not its header" {
    reads_as 1 'Time by threads\nthreads     1      2\ncopy     3.40   1.80\nadd      3.90   2.10\n' source
    says "choose a table with --start '^threads +1 +2'"
    offers '^threads +1 +2'
    has_rows 'threads 1 2' copy,3.40,1.80 add,3.90,2.10
}

@test "nor is one name above the numbers of a matrix" {
    reads_as 1 '\t\tTo node\nFrom node\t 0\t 1\t\n 0\t 70.5\t130.5\t\n 1\t131.5\t 71.5\t\n' source
    offers '^From +node[[:blank:]]+0[[:blank:]]+1'
    has_rows '0 1' 70.5,130.5 131.5,71.5
    reads_as 1 'Latency\n\t\tTo node\nFrom node\t 0\t\n 0\t 70.5\t\n' source
    offers '^From +node[[:blank:]]+0'
    has_rows 0 70.5
}

@test "a matrix with gaps, below rows that start with a number, is another table" {
    put in.csv 'delay\tns\trate\n 10\t250.5\t900.5\n 20\t120.5\t500.5\n\nBetween caches\nFrom node     0\t 1\t\n 0\t -\t110.5\t\n 1\t111.5\t -\t\n'
    expect 0 aggregate in.csv --start '^delay'
    has_rows 'delay ns' 10,250.5 20,120.5
}

@test "the offer for blocks of a matrix does not make its names a row" {
    local block='                CPU node\nCPU node             0\n       0          '
    reads_as 1 "Latency\n${block}70.5\n\nBandwidth\n${block}900.5\n\ndelay     ns   rate\n   10  250.5  900.5\n" source
    says "--start '^CPU +node +0' --context"
}

@test "a row of whole numbers stays a row" {
    reads_as 0 'k,a,b\nx,1.5,2.5\n\ny,1,2\nz,3.5,4.5\n' k,a,b x,1.5,2.5 y,1,2 z,3.5,4.5
    reads_as 0 'k    a    b\nx  1.5  2.5\ny    1    2\nz  3.5  4.5\n' k,a,b x,1.5,2.5 y,1,2 z,3.5,4.5
    reads_as 0 'k    a    b\nx  1.5  2.5\n\ny    1    2\nz    3    4\n' k,a,b x,1.5,2.5 y,1,2 z,3,4
    reads_as 0 'k    a    b\nx  1.5  2.5\n\ny    0    0\nz  3.5  4.5\n' k,a,b x,1.5,2.5 y,0,0 z,3.5,4.5
    reads_as 0 'k    a    b\ny    1    2\nz  3.5  4.5\n' k,a,b y,1,2 z,3.5,4.5
}

@test "a line that skip leaves out heads no matrix" {
    put in.csv 'kernel min max\nwarmup      1      2\ncopy     3.40   1.80\nadd      3.90   2.10\n'
    expect 0 aggregate in.csv --skip '^warmup'
    has_rows 'kernel min max' copy,3.40,1.80 add,3.90,2.10
}

@test "with a separator, such a line is a row also where it stands apart" {
    put in.csv 'k    a    b\nw  0.5  1.5\nx  1.5  2.5\n\ny    1    2\nz  3.5  4.5\n'
    expect 1 aggregate in.csv
    expect 0 aggregate in.csv --separator spaces
    has_rows 'k a' w,0.5 x,1.5 y,1 z,3.5
}
