#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets stderr
# Files as benchmarks, profilers and spreadsheets write them.
load results

@test "cells are kept as written, and quotes, commas and line ends survive" {
    reads_as 0 'a,b,c\n1.10,007,"x, ""y"""\n2,"two\nlines"," edge "\n' \
        a,b,c '1.10,007,"x, ""y"""' '2,"two' 'lines"," edge "'
    equals "$stderr" ''
}

@test "a BOM, CRLF or CR, blank rows, padding and trailing separators change nothing" {
    local text
    for text in '\xef\xbb\xbfn,t\r\n1,2.5\r\n2,3\r\n' 'n,t\r1,2.5\r2,3\r' '\n\nn,t\n\n1,2.5\n,\n  \n2,3\n\n' \
        'n , t \n 1 , 2.5\n2,\t3\n' 'n,t,\n1,2.5,\n2,3,\n' 'n,t\n1,2.5,\n2,3\n' ',n,t,,\n,1,2.5,,\n,2,3,,\n' \
        '"n","t"\n"1","2.5"\n"2","3"\n'; do
        reads_as 0 "$text" n,t 1,2.5 2,3
    done
}

@test "semicolons, tabs, bars and aligned spaces separate like commas" {
    local text
    for text in 'n;t\n1;2.5\n2;3\n' 'sep=;\nn;t\n1;2,5\n2;3\n' 'n\tt\n1\t2.5\n2\t3\n' ' n    t\n 1  2.5\n 2    3\n' \
        'n t\n1 2.5\n2 3\n' 'result:\n| n |   t |\n|---|-----|\n| 1 | 2.5 |\n| 2 |   3 |\n'; do
        reads_as 0 "$text" n,t 1,2.5 2,3
    done
}

@test "aligned names and cells may hold single spaces, and tabs are not merged" {
    reads_as 0 'data set   Eff. bw\n    2 kB   18.5 GB/s\n    4 kB   19 GB/s\n' 'data set,Eff. bw' '2 kB,18.5 GB/s' '4 kB,19 GB/s'
    reads_as 0 'a\tb\tc\n1\tx\t2\n\t\t3\n' a,b,c 1,x,2 ,,3
}

@test "only a number's decimal comma in a semicolon file becomes a point" {
    reads_as 0 'k;t\na,b;-1,81E-02\n1,2,3;2,816 ms\n' k,t '"a,b",-1.81E-02' '"1,2,3",2.816 ms'
    reads_as 0 'k,t\na,"2,816"\n' k,t 'a,"2,816"'
}

@test "titles, logs and comments above, inside and below the table give no rows" {
    local line
    for line in 'Using device 0' 'Starting, please wait' 'Load Average: 0.5, 0.25, 1.0' '==12== Profiling, result: 1' \
        '# note, 5' 'Result = PASS' '2027-01-02 10:00:00,123 INFO ready' '[rank 0] grid=(4,4,1) ok' '-----------'; do
        reads_as 0 "$line\nk,t\ncopy,1\n$line\nadd,2\n$line\n" k,t copy,1 add,2
    done
    reads_as 0 'My results,,\nk,n,t\ncopy,1,2\n' k,n,t copy,1,2
    says 'skipped 1 line'
    reads_as 0 'User,someone\n\nk,t\ncopy,1\n' k,t copy,1
}

@test "logs between a header and its first row are skipped, however many" {
    { echo Starting && echo k,t && seq 50 | sed 's/.*/step &, residual small/' && echo copy,1; } >in.csv
    expect 0 aggregate in.csv
    prints_only "$(lines_of source,k,t in.csv,copy,1)"
    reads_as 0 'k,t\nmy copy, 1\nmy add, 2\n' k,t 'my copy,1' 'my add,2'
}

@test "a table is found below a long log" {
    seq 30000 | sed 's/.*/step &, residual 0.5/' >in.csv
    printf 'k,t\ncopy,1\n' >>in.csv
    expect 0 aggregate in.csv
    prints_only "$(lines_of source,k,t in.csv,copy,1)"
}

@test "a row that only looks like prose, or has failed, stays a row" {
    reads_as 0 'note,n,t\n7,1,2\n"retried, twice",2,3\nnote: hot,3,4\n' note,n,t 7,1,2 '"retried, twice",2,3' 'note: hot,3,4'
    reads_as 0 'k,t\ncopy,FAILED\nadd,2\nmul,FAILED\ndot,3\n' k,t copy,FAILED add,2 mul,FAILED dot,3
    reads_as 0 'a,b\nx,y\n1,2\n' a,b x,y 1,2
}

@test "a header repeated by appending, or held in a comment, is no row" {
    reads_as 0 'Device 0\nk,t\ncopy,1\nDevice 0\nk,t\ncopy,2\n' k,t copy,1 copy,2
    reads_as 0 '# Latency Test v5\n# Size      Latency (us)\n0    1.00\n1    1.02\n' 'Size,Latency (us)' 0,1.00 1,1.02
    reads_as 0 '# n,t\n1,2\n# n,t\n3,4\n' n,t 1,2 3,4
}

@test "a units row is no row, and files whose units differ are not combined in silence" {
    reads_as 0 'Type,Time,Calls\n,ms,\ngpu,2.5,3\nType,Time,Calls\n,ms,\ngpu,3,4\n' Type,Time,Calls gpu,2.5,3 gpu,3,4
    put us.csv 'Type,Time,Calls\n,us,\ngpu,2500,3\n'
    expect 1 aggregate in.csv us.csv
    says 'us.csv: column "Time" mixes units: us here, and ms at in.csv'
}

@test "a ragged or cut row is left out and named, and the others stay" {
    reads_as 1 'k,n,t\ncopy,1,2\nadd,1\nmul,1,2,3\ndot,"1,2\nsum,1,2\ntri' k,n,t copy,1,2 sum,1,2
    says 'in.csv: line 3: a ragged row has 2 fields, and the header has 3' 'line 4: a ragged row has 4' \
        'line 5: a row is cut, or has a quote' 'line 7: a cut row'
    reads_as 1 'k,n,t\ncopy,1\nadd,2\n' k,n,t
    says 'line 2' 'line 3'
}

@test "short rows that a profiler closes with a separator are filled up, with a remark" {
    reads_as 0 '"ID","Name","Value","Rule","Type"\n"0","a","1.5",\n"0","","","r","OPT"\n' ID,Name,Value,Rule,Type 0,a,1.5,, 0,,,r,OPT
    says '1 short row'
}

@test "a last row with no line end, or one called Total, is kept with a remark" {
    reads_as 0 'k,t\ncopy,1\nTotal,3' k,t copy,1 Total,3
    says 'no line end' 'may be a total'
}

@test "a second table is named and not read, even with as many columns" {
    reads_as 1 'k,t\ncopy,1\n\nDevice,Count,Size\ngpu,1,2\n' k,t copy,1
    says 'line 4: a second table'
    reads_as 1 'k,t,name\ncopy,1,x\n\n==1== Memory:\n"Device","Count",""\ngpu,1,y\n' k,t,name copy,1,x
    says 'line 5: a second table'
    reads_as 1 'n,t\n1,2\nt,n\n3,4\nn,t\n5,6\n' n,t 1,2 5,6
    says 'line 3: a second table'
}

@test "a file with no header needs --columns, which leaves other headers alone" {
    put in.csv 'Running on...\ncopy,1,2.5\nadd,2,3\n'
    expect 1 aggregate in.csv
    says 'no header' --columns
    expect 1 aggregate in.csv --columns a,b
    says 'has 3 columns, and --columns names 2'
    put named.csv 'k,x\nmul,9\n'
    expect 0 aggregate in.csv named.csv --columns k,n,t
    prints_only "$(lines_of source,k,n,t,x in.csv,copy,1,2.5, in.csv,add,2,3, named.csv,mul,,,9)"
}

@test "unnamed and repeated columns get names of their own" {
    reads_as 0 ',t,t,t_2,source\n0,1,2,3,x\n' column_1,t,t_3,t_2,result_source 0,1,2,3,x
}

@test "what is not one table is named with its cause, and the other files are combined" {
    put d/blocks.csv 'STRUCT,Info,3\nTABLE,Region a,Raw,6\nRegion Info,Core 3,\ncalls,1,\nEvent,Counter,Core 3\nINSTR,C0,10\n'
    put d/binary.csv '\x1f\x8b\x08\x00\x00\x01'
    put d/empty.csv ''
    put d/good.csv 'n,t\n1,2\n'
    put d/prose.csv 'Nothing was measured today.\n'
    printf 'n,t\n1,2\n' | iconv -t UTF-16 >d/wide.csv
    expect 1 aggregate d
    prints_only "$(lines_of source,n,t d/good.csv,1,2)"
    says 'blocks.csv: line 5: a second table' 'binary.csv: it is a binary file' 'empty.csv: it is empty' \
        'prose.csv: no table' 'wide.csv: it is UTF-16'
}

@test "hundreds of columns are read, and a line or a width past the limits is refused" {
    { seq -f c%g -s, 900 && seq -s, 900; } >wide.csv
    expect 0 aggregate wide.csv
    has_rows 'c1 c900' 1,900
    { seq -f c%g -s, 10001 && seq -s, 10001; } >wider.csv
    head -c 5000000 /dev/zero | tr '\0' x >long.csv
    expect 1 aggregate wider.csv long.csv
    says 'more than 10000 columns' 'longer than 4 MiB'
}

@test "settings above the header, and names that span columns, are not the header" {
    reads_as 0 'Machine,irene\nDate,2024-01-05\n\nsize,bw\n1,5\n2,6\n' size,bw 1,5 2,6
    reads_as 0 'gpu,H100,\ndate,2024-01-01,\nk,n,time\na,1,5\n' k,n,time a,1,5
    reads_as 0 ',time,time\nk,min,max\na,1,5\n' k,min,max a,1,5
    says 'skipped 1 line'
    reads_as 0 'k,t\na,FAILED\nb,OOM\nc,5\n' k,t a,FAILED b,OOM c,5
    reads_as 0 ',t,u\na,FAILED,FAILED\nb,1,5\n' column_1,t,u a,FAILED,FAILED b,1,5
}

@test "a last row that may be a total is named, however it is labelled" {
    for last in 'Grand Total,12' ',11' Max,7; do
        reads_as 0 "size,bw\n1,5\n2,6\n$last\n" size,bw 1,5 2,6 "$last"
        says 'may be a total' 'line 4'
    done
    reads_as 0 'note,bw\nwarm,5\n,6\n,7\n' note,bw warm,5 ,6 ,7
    says_only ''
}
