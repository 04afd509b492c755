#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets stderr
# Ordinary output is read with no setting, and a doubt names the setting that settles it.
load ../aggregate/results

# settled_by OPTION: runs again with the first such option that stderr has offered, as it was printed.
settled_by() {
    [[ $stderr =~ $1\ \'([^\']*)\' ]]
    expect 0 aggregate in.csv "$1" "${BASH_REMATCH[1]}"
}

@test "every row of valid CSV is a row, whatever it starts with" {
    reads_as 0 'k,t\nless,1\n== (a==b),2\n#2,3\nStarting, please wait\n' k,t less,1 '== (a==b),2' '#2,3' 'Starting,please wait'
    reads_as 0 't,bw\nTIMEOUT,ERROR\n1.5,200\n' t,bw TIMEOUT,ERROR 1.5,200
}

@test "sizes, stars, Fortran's exponents and names with commas in brackets are cells" {
    reads_as 0 'k  t\n256  8.5\n1K  2.5\n1M  1.25D+00\n****  4\n' k,t 256,8.5 1K,2.5 1M,1.25D+00 '****,4'
    expect 0 summary in.csv --metric t
    has_rows 'count min' 4,1.25
    reads_as 0 'k,t\ncopy,1\nf<int, 4>(a, b),3\n' k,t copy,1 '"f<int, 4>(a, b)",3'
}

@test "blank cells, row names, labels with colons and two rows of names need no setting" {
    reads_as 0 'Job      Queue  CPUs\n------ ------- -----\n51       short     8\n51.ba              8\n' Job,Queue,CPUs 51,short,8 51.ba,,8
    reads_as 0 '   user  elapsed\n0   4.5      1.5\n' column_1,user,elapsed 0,4.5,1.5
    reads_as 0 '"user" "elapsed"\n"a b" 4.5 1.5\n"c" 5.5 2.5\n' column_1,user,elapsed 'a b,4.5,1.5' c,5.5,2.5
    reads_as 0 'Operation       Max     Min\nFile open :   400.5   300.5\n' Operation,Max,Min 'File open,400.5,300.5'
    reads_as 0 'K,A,A,B\nK,plain,tuned,plain\ncopy,1,2,3\n' 'K,A plain,A tuned,B plain' copy,1,2,3
    reads_as 0 'name,t,error,message,"F"\n"a",1.5,,,7\n"b",,true,"no memory"\n' name,t,error,message,F a,1.5,,,7 'b,,true,no memory,'
}

@test "colour codes and the labels of ranks hide nothing" {
    local label
    for label in '0: ' '12: ' '[1,0]<stdout>:' '[0] '; do
        reads_as 0 "${label}n   t\n${label}1   2\n$label\e[1;31m3   4\e[0m\n" n,t 1,2 3,4
        reads_as 0 "${label}n,t\n${label}1,2\n${label}3,\e[31m4\e[0m\n" n,t 1,2 3,4
    done
}

@test "a footer with the table's shape is refused with a skip that works, or is a row once the separator is given" {
    put in.csv 'kernel       time\ncopy         1.5\nadd          3.5\n\nresidual 123456\n'
    expect 1 aggregate in.csv
    says 'line 5: "residual 123456" may be a row'
    settled_by --skip
    has_rows time 1.5 3.5
    expect 0 aggregate in.csv --separator spaces
    has_rows time 1.5 3.5 123456
}

@test "of two tables in a log none is chosen, until start names one" {
    put in.csv 'Setup\nStep   Temp\n   0    1.5\n  10    2.5\n\nSection   Min   Max\nPair      0.5   0.7\n'
    expect 1 aggregate in.csv
    prints_only source
    settled_by --start
    has_rows Temp 1.5 2.5
    expect 0 aggregate in.csv --start ^Section
    has_rows Max 0.7
}

@test "stop ends a table until its header comes again, and columns renames a header that start has found" {
    put in.csv 'n,t\n1,2\nend\n3,4\nn,t\n5,6\n'
    expect 0 aggregate in.csv --start '^n,t' --stop ^end --columns a,b
    has_rows 'a b' 1,2 5,6
}

@test "blocks under differing titles are refused with a context that tells them apart" {
    put in.csv '# processes = 2\nbytes   bw\n 1024    5\n\n# processes = 8\nbytes   bw\n 1024    9\n'
    expect 1 summary in.csv
    says 'line 5: the title "# processes = 8" differs from that of line 1'
    settled_by --context
    has_rows 'processes bw' 2,5 8,9
    expect 1 aggregate in.csv --context 'p=typo (.+)' --skip '^#'
    says 'context.p "typo (.+)" matches no line'
}

@test "a block whose title a context misses does not take the value of the block above" {
    put in.csv 'Up link rate\nsize   bw\n1024    5\n\nDown link rate\nsize   bw\n1024    7\n\nLocal link rate\nsize   bw\n1024    9\n'
    expect 1 aggregate in.csv --context 'way=(Up|Down) link'
    says 'line 9: the title "Local link rate"'
    settled_by --context
    has_rows 'title bw' Up,5 Down,7 Local,9
}

@test "a first column that looks like a rank's label does not shift the cells" {
    put in.csv '[ ID] Interval   Transfer   Rate\n[  5]   0.00   sec   6.06   52.1   7\n[  5]   1.00   sec   6.14   52.7   8\n'
    expect 1 aggregate in.csv --start '^[[] +ID]'
    says "starts like a rank's label"
}

@test "prose is no table" {
    put in.csv 'Starting\nThis adds X, Y, and Z\nUsing double\n\nStarting\nThis adds X, Y, and Z\nUsing float\n'
    expect 1 aggregate in.csv
    says 'no table was found'
}

@test "a total that adds up is a row of the table and of no statistic, before and after aggregate" {
    put in.csv 'k,t\na,1.25\nb,2.25\nTotal,3.5\nc,4\nd,5\nTotal,9\nGrand total,12.5\n'
    qsweep aggregate in.csv -o all.csv
    equals "$(wc -l <all.csv)" 8
    for file in in.csv all.csv; do
        expect 0 summary "$file" --metric t
        has_rows 'count max' 4,5
        says 'found 3 totals'
    done
}

@test "commas in a semicolon file stay unless its numbers agree, and --decimal settles them" {
    reads_as 0 'calls;t\n1,024;1.5\n1,048,576;2.5\n' calls,t '"1,024",1.5' '"1,048,576",2.5'
    reads_as 0 'cpus;t\n0,1;1,5\n2,3;2,5\n' cpus,t '"0,1",1.5' '"2,3",2.5'
    put in.csv 'k;t\na;1,024\n'
    expect 0 aggregate in.csv --decimal .
    has_rows t 1024
    expect 0 aggregate in.csv --decimal ,
    has_rows t 1.024
}

@test "--explain gives every line a verdict" {
    put in.csv 'Hello there\nk,t\n\ncopy,1\nadd,2\nTotal,3\n'
    expect 0 aggregate in.csv --explain
    equals "$(cut -d, -f2,3 <<<"$output" | xargs)" 'line,taken_for 1,skipped 2,header 3,blank 4,row 5,row 6,total'
}

@test "a user's file is not taken for an earlier output because it names another input" {
    put d/a.csv 'n,t\n1,2\n'
    put d/parsed.csv 'source,seconds\nd/a.csv,7\n'
    expect 0 aggregate d
    has_rows seconds '' 7
}

@test "a large file gives the same rows and line numbers in pieces as whole" {
    seq -f 'some_kernel_with_a_long_name,%.0f,1.5' 300000 | sed '1i k,n,t' >big.csv
    qsweep aggregate big.csv >whole
    qsweep aggregate big.csv --threads 3 -o pieces
    cmp whole pieces
    sed -i '250000s/1.5$/oops/' big.csv
    expect 1 summary big.csv --metric t --threads 3
    says 'line 250000: "oops"'
    has_rows count 299999
    printf '"two\nlines",1,2\n\nx,y\n1,2\n' >>big.csv
    expect 1 aggregate big.csv --threads 3 -o pieces
    says 'line 300005: a second table'
    equals "$(wc -l <pieces)" 300003
}

@test "cells of several lines give the same rows in pieces as whole, wherever the pieces end" {
    local middle
    for middle in '' '1,2,3\n'; do
        awk -v middle="$middle" 'BEGIN { print "n,t,note"
            for (n = 0; n < 300000; n++) printf "%d,1.5,%s\n", n, n % 2 ? "\"the first line\n" middle "4,5,last\"" : "plain text" }' >big.csv
        qsweep aggregate big.csv >whole
        qsweep aggregate big.csv --threads 3 -o pieces
        cmp whole pieces
        expect 0 summary big.csv --metric t --threads 3
        has_rows count 300000
    done
}

@test "a last row on stdout that differs only in having a word first is a row, unless it is named like a footer" {
    sweep_of() { printf 'return { run = "echo note,k,n,t; echo 007,copy,1,2; echo %s,add,3,4", results = "stdout" }' "$1" >s.lua; }
    sweep_of busy
    expect 0 run s.lua --site local
    expect 0 aggregate runs
    has_rows 'note k' 007,copy busy,add
    sweep_of checksum
    expect 1 run s.lua --site local
    says 'may be a row'
}

@test "an Average, Min or Max that is that of the rows above enters no statistic, and another does" {
    put in.csv 'kernel   seconds\ncopy     1.0\nscale    2.0\nadd      4.0\nAverage  2.33\nMax      4.0\n'
    qsweep aggregate in.csv -o all.csv
    for file in in.csv all.csv; do
        expect 0 summary "$file" --metric seconds
        has_rows count 3
    done
    put in.csv 'op,n,t\nsum,8,1.0\nmin,8,2.0\nMax,8,1.5\nmean,8,9.0\n'
    expect 0 summary in.csv --metric t
    has_rows count 4
    says 'may be a total' --skip
}

@test "times with minutes are seconds, and --unit converts" {
    put in.csv 'k,t\na,1m30.500s\nb,250 ms\n'
    expect 1 summary in.csv --metric t
    settled_by --unit
    has_rows t 90.5 0.25
}

@test "rows that go on below another table are not dropped in silence" {
    put in.csv 'Step Temp\n   0  1.5\n----\nFx Fy\n----\n1.0 2.0\n1.5 2.5\n  10  2.5\n'
    expect 1 aggregate in.csv --start ^Step
    says 'line 8: this line may be a row' "--stop '^Fx +Fy$'"
}

@test "settings and log lines round a header are neither its table nor its first row" {
    put in.csv 'units\t\tlj\nstyle\tatomic\n\nthermo\t\t50\nranks : 16\n\nmode      bw(MiB/s)  a(KiB) b(KiB)  open(s)  io(s)   c(s)   total(s)   iter
Beginning write throughput phase: Mon Feb  1 10:20:30 2021\nwrite     80.5       8.00   8.00    0.001    6.4     0.1    6.5        0\n'
    expect 0 aggregate in.csv
    has_rows 'mode bw(MiB/s)' write,80.5
}

@test "a sentence with as many words as there are columns is no row, even if one word is failed" {
    reads_as 0 'Case N P Time\nWR1 384 2 46.37\n0 checks have failed\n' Case,N,P,Time WR1,384,2,46.37
}

# paste_offer N: runs again with the Nth run of options that the first doubt on stderr has offered.
paste_offer() {
    local offer
    offer=$(grep -m 1 ': line [0-9]*: ' <<<"$stderr" | grep -oE "(--[a-z]+ ('[^']*'|c1[c0-9,]*) ?)+" | sed -n "$1p")
    [[ $offer ]] && eval "expect 0 aggregate in.csv $offer"
}

@test "the tables of a log are offered, the largest first, and the settings that it echoes are not" {
    put in.csv 'units    lj\nstyle    atomic\nthermo   50\nLattice spacing is set\nCreated the box\nCreated the atoms\nrun      100\n
Step   Temp\n   0    1.5\n  10    2.5\nLoop time of 0.8 on 1 procs\n\nSection |  min |  max\nPair    |  0.5 |  0.7\nComm    |  0.1 |  0.2\nIO      |  0.3 |  0.4\n'
    expect 1 aggregate in.csv
    local said=$stderr
    never_says '^units'
    paste_offer 1
    has_rows 'Section max' Pair,0.7 Comm,0.2 IO,0.4
    stderr=$said paste_offer 2
    has_rows 'Step Temp' 0,1.5 10,2.5
}

@test "an offer has all that its table needs, such as a stop or a context for each way in which titles differ" {
    put in.csv 'Stats     Avg    Max   Stdev\nLatency   5.5    9.5     1.5\nRate      2.5    3.5     0.5\nDistribution\n50%  1.5\n75%  2.5\n99%  3.5\n'
    expect 1 aggregate in.csv
    paste_offer 1
    has_rows 'Stats Max' Latency,9.5 Rate,3.5
    printf '# Benchmarking %s\n# #processes = %d\n #bytes   bw\n   1024    %d\n\n' Ring 2 1 Ring 4 2 Bcast 2 3 Bcast 4 4 >in.csv
    expect 1 aggregate in.csv
    paste_offer 1
    has_rows 'benchmarking processes bw' Ring,2,1 Ring,4,2 Bcast,2,3 Bcast,4,4
}

@test "the context that is offered fits every title, not only the first two" {
    printf '%s rate\nsize   bw\n1024    %d\n\n' 'Host to Device' 1 'Device to Device' 2 'Device to Host' 3 >in.csv
    expect 1 aggregate in.csv
    paste_offer 1
    has_rows 'title bw' 'Host to Device,1' 'Device to Device,2' 'Device to Host,3'
    printf '| %s |\n| size | bw |\n| 1024 | %d |\n\n' 'Alone, at night' 1 'With other jobs' 2 >in.csv
    expect 1 aggregate in.csv
    paste_offer 1
    prints '"Alone, at night",1024,1' 'With other jobs,1024,2'
}

@test "blocks whose long titles differ only at the top, and blocks with no header, are not pooled" {
    printf '# Test %s\n# a\n# b\n# c\n# d\n# e\n# f\nsize   bw\n1024    %d\n\n' Ring 1 Bcast 2 >in.csv
    expect 1 aggregate in.csv
    paste_offer 1
    has_rows 'test bw' Ring,1 Bcast,2
    printf '%s [MFlop/s]:\n  100   %d\n  200   %d\n' Plain 1 2 'Hand tuned' 3 4 >in.csv
    expect 1 aggregate in.csv --columns n,rate
    expect 1 aggregate in.csv
    paste_offer 1
    has_rows 'title c2' Plain,1 Plain,2 'Hand tuned,3' 'Hand tuned,4'
}

@test "a skip that is offered matches no row, and a header with numbers for names is not offered as a row" {
    put in.csv 'kernel      time\nvector a     1.5\nvector b     2.5\n\nvector 99\n'
    expect 1 aggregate in.csv
    paste_offer 1
    has_rows time 1.5 2.5
    put in.csv 'size    50%    99%\n   8    1.5    2.5\n  16    3.5    4.5\n'
    expect 1 aggregate in.csv
    paste_offer 1
    has_rows 'size 99%' 8,2.5 16,4.5
    put in.csv 'kernel,1,2\ncopy,1.5,2.5\n'
    expect 1 aggregate in.csv
    paste_offer 1
    has_rows 'kernel 2' copy,2.5
}

@test "the names that are offered are as many as the columns" {
    put in.csv 'copy,1,\nadd,2,3\n'
    expect 1 aggregate in.csv
    paste_offer 1
    has_rows 'c1 c3' copy, add,3
    put in.csv 'File open     1.5    2.5\nFile stat     3.5    4.5\n'
    expect 1 aggregate in.csv
    paste_offer 1
    has_rows 'c1 c3' 'File open,2.5' 'File stat,4.5'
    seq -s, 50 >in.csv
    expect 1 aggregate in.csv
    paste_offer 1
    has_rows c50 50
}

@test "the header of another table with the same shape ends the table" {
    printf '%15s%15s%15s\n' Bond Angle Torsion 1.50000e+00 2.50000e+00 3.50000e+00 'Total Energy' Temperature 'Pressure (bar)' \
        4.50000e+00 5.50000e+00 6.50000e+00 >in.csv
    expect 1 aggregate in.csv
    expect 0 aggregate in.csv --start Bond
    has_rows Bond 1.50000e+00
    reads_as 1 'n,t,bw\n1,2,3\n\npart,calls,mean\nio,5,6\n' n,t,bw 1,2,3
    says 'line 4: a second table'
}

@test "a title with a number is no row with blank cells, and a dated log line is no header" {
    reads_as 0 'kernel        iters          t\nread          nan            7.5\nResults for 4 threads\ncopy          358            5.5\n' \
        kernel,iters,t read,nan,7.5 copy,358,5.5
    put in.csv '2027-01-02 10:00:00,123 INFO ready\n128,1.5\n256,2.5\n'
    expect 1 aggregate in.csv
    says 'no header'
}

@test "a title that has the shape of a row is a title" {
    printf 'threads %d\nkernel t\ncopy %d\nadd 9\n' 2 5 4 6 >in.csv
    expect 1 aggregate in.csv
    paste_offer 1
    has_rows 'threads kernel t' 2,copy,5 2,add,9 4,copy,6 4,add,9
}

@test "a quoted table is not one column below a log line" {
    reads_as 0 'Done.\n"k","t"\n"a","slow"\n"b","fast"\n' k,t a,slow b,fast
}

@test "a row with commas and blanks is not the header of the sentence below it" {
    put in.csv '2, 1.5, 2.5, 7\n4, 3.5, 4.5, \nUsing device 0\n'
    expect 1 aggregate in.csv
    paste_offer 1
    has_rows 'c1 c3' 2,2.5 4,4.5
}

# log COUNT: lines of several kinds, with hashes, paths, blank lines and wide gaps.
log() {
    seq "$1" | awk '{ hash = sprintf("%08x", $1 * 2654435761 % 2147483647)
        printf "step %d residual is small, going on\n\nloaded \"/data/%s.h5\"\n", $1, hash
        printf "step %6d  norm: %.3e\n10:00:%02d.123 DEBUG cache key %s\n", $1, 1 / $1, $1 % 60, hash }'
}

@test "a long log above, inside and below a table hides no row, and each of its lines is counted" {
    local table
    for table in 'name,t|first row,1.5|a row with a long name,FAILED|last,2.5' 'name, t|first row, 1.5|a row with a long name, FAILED|last, 2.5'; do
        IFS='|' read -r -a parts <<<"$table"
        { log 3000 && printf '%s\n' "${parts[@]:0:2}" && log 3000 && printf '%s\n' "${parts[@]:2}" && log 3000; } >in.csv
        expect 0 aggregate in.csv
        has_rows name 'first row' 'a row with a long name' last
        says 'skipped 36000 lines'
    done
    sed -i 's/$/\r/' in.csv
    expect 0 aggregate in.csv
    says 'skipped 36000 lines'
    { printf '%-22s %s\n' name t first 1.5 && seq -f 'step %g is done at last' 1000 && echo 'a row with a long name 3.5' &&
        seq -f 'step %g is done at last' 10; } >in.csv
    expect 0 aggregate in.csv
    has_rows t 1.5 3.5
}

@test "a second table, another title and a broken row are found below a long log" {
    { printf 'n,t\n1,2\n' && log 3000 && printf 'part calls mean\nio 5 6.5\n' && log 100; } >in.csv
    expect 1 aggregate in.csv
    says 'line 15003: a second table'
    { printf 'Results for 2 threads\nn,t\n1,2\n' && log 3000 && printf '\nResults for 4 threads\nn,t\n1,3\n'; } >in.csv
    expect 1 aggregate in.csv
    says 'line 15005: the title "Results for 4 threads"'
    { printf 'n,t\n1,2\n' && log 3000 && printf '3,4,5\n' && log 100; } >in.csv
    expect 1 aggregate in.csv
    says 'line 15003: a ragged row'
}

@test "a row that reads like a sentence between the separators that were given is found below a long log" {
    { printf 'name=t\nfirst=1\n' && seq -f 'step %g is done' 1000 && printf 'a row with a name=2\n' && seq -f 'step %g is done' 10; } >in.csv
    expect 0 aggregate in.csv --separator =
    has_rows t 1 2
}

@test "an offer of a table does not also decide that lines which may be its rows are none" {
    put in.csv 'Step Temp\n   0  1.5\n----\nFx Fy\n----\n1.0 2.0\n1.5 2.5\n  10  2.5\n'
    expect 1 aggregate in.csv
    says "--start '^Step +Temp'"
    never_says --stop
}

@test "tables that take turns are each offered, and the rows of one are no title of the other" {
    printf 'cpu:   user   idle\n       %s   %s\n\nDevice    tps   rate\nsda       %s    2.5\n\n' 1.50 7.50 3.5 2.50 6.50 4.5 >in.csv
    expect 1 aggregate in.csv
    paste_offer 1
    has_rows 'Device tps' sda,3.5 sda,4.5
}

@test "names for rows above a header are offered without a stop that would drop the rows below it" {
    { seq -f '%g,1.5,2.5' 100 && echo n,t,bw && seq -f '%g,1.5,2.5' 101 110; } >in.csv
    expect 1 aggregate in.csv
    never_says --stop
    expect 1 aggregate in.csv --columns n,t,bw
    [[ $stderr =~ above\ too,\ add\ --skip\ \'([^\']*)\' ]]
    expect 0 aggregate in.csv --columns n,t,bw --skip "${BASH_REMATCH[1]}"
    equals "${#lines[@]}" 111
}

@test "blocks with titles under one header are told apart, and rows with a log line each are not blocks" {
    { echo 'n    t' && printf '%s version\n1  %d\n2  %d\n' CPU 1 2 GPU 3 4; } >in.csv
    expect 1 aggregate in.csv
    paste_offer 1
    has_rows 'title n t' CPU,1,1 CPU,2,2 GPU,1,3 GPU,2,4
    reads_as 0 'k,t\nStarting at 10:00\nwrite,1\nStarting at 10:01\nread,2\nStarting at 10:02\nwrite,3\n' k,t write,1 read,2 write,3
}

@test "a cell of valid CSV that starts like a rank's label keeps it" {
    reads_as 0 'op,t\nsum,1\n[0] x,5\n' op,t sum,1 '[0] x,5'
}

@test "a table whose blocks no context tells apart is offered, and then the skip that takes them for repeats" {
    printf 'Memory use = %s | %s Mbytes\nStep   Temp\n%4d    1.5\n\nSection |  min |  max\nPair    |  0.5 |  0.7\n\n' 1.5 1.5 0 2.5 2.5 10 >in.csv
    expect 1 aggregate in.csv
    says "--start '^Step +Temp'"
    expect 1 aggregate in.csv --start '^Step +Temp'
    says "if they are repeats, add --skip '^Memory +use +='"
    expect 0 aggregate in.csv --start '^Step +Temp' --skip '^Memory +use +='
    has_rows Step 0 10
}

@test "a row whose numbers touch is broken, and no log line" {
    local row head='step   energy    force\n   1  -12.500  -10.250\n' tail='\n   3  -13.500  -11.250\n'
    for row in '   2 -123.500-1000.250' '   2 -123.50010000.250' '   2 -123.500*********' '   2******************'; do
        reads_as 1 "$head$row$tail" step,energy,force 1,-12.500,-10.250 3,-13.500,-11.250
        says 'line 3: a ragged row'
    done
    reads_as 1 'k       t     e\na     1.5   2.5\nb     1.5-102.5\n' k,t,e a,1.5,2.5
    reads_as 0 'k       t     e\na     1.5   2.5\nversion 1.2.3\n' k,t,e a,1.5,2.5
}

@test "a footer with several numbers that is not padded as the rows are is in doubt" {
    reads_as 1 'kernel         n     ms\ncopy           8    1.5\nchecksum 12 34\n' kernel,n,ms copy,8,1.5
    says 'line 3' 'not in line with the rows above'
    settled_by --skip
    has_rows ms 1.5
}

@test "a row whose long name has a line of its own does not lose that name" {
    reads_as 1 'disk     size   used\nsda       100     50\nvolume-of-scratch\n          200     70\n' disk,size,used sda,100,50
    says 'line 4' 'it has no name'
}

@test "the values of a pandas table with two index columns do not get the name of an index" {
    reads_as 1 '             time\nkernel size      \ncopy   1024   1.5\n       2048   2.5\nadd    1024   3.5\n' source
    says 'line 2: the names of the columns stand in this line and the one above'
    put in.csv 'kernel  size\ncopy    1024    1.5\n        2048    2.5\nName: t, dtype: float64\n'
    expect 1 aggregate in.csv
    says 'line 2' 'may be a row'
}

@test "a first column that looks like the labels of ranks is not dropped" {
    reads_as 1 'threads time  mem\n1: 2.5 4\n2: 3.5 5\n' source
    says "starts like a rank's label"
    reads_as 0 'time  mem\n1: 2.5 4\n2: 3.5 5\n' time,mem 2.5,4 3.5,5
}

@test "the codes of links and window titles are no part of a cell" {
    reads_as 0 '\e]0;title\ak,t\n\e]8;;file:a\e\\a\e]8;;\e\\,1\n' k,t a,1
}

@test "a row behind a message with no line end is in doubt, and no log line" {
    reads_as 1 '   n      t     bw\n   1    2.5    100\nWarning: slow node   2    3.5    200\n   4    5.5    400\n' \
        n,t,bw 1,2.5,100 4,5.5,400
    says 'line 3' 'other text stands before it'
    settled_by --skip
    has_rows n 1 4
    reads_as 1 'log\nn,t\n1,2.5\n[INFO] checking...2,3.5\n4,5.5\n' n,t 1,2.5 4,5.5
    says 'line 4' 'other text stands before it'
}

@test "a name that starts like a rank's label stays whole where its row is in line" {
    reads_as 1 'phase         n     ms\nsetup         8    1.5\n2: solve      8    2.5\n' phase,n,ms setup,8,1.5
    settled_by --separator
    has_rows phase setup '2: solve'
    reads_as 0 'phase         n     ms\n0: setup         8    1.5\n1: solve         8    2.5\n' phase,n,ms setup,8,1.5 solve,8,2.5
}

@test "lower names that look like numbers are no row" {
    put in.csv 'Monitor 1.0\n\ncpu,,load,\nusr,sys,1m,15\n6.4,5.2,0.1,0.3\n7.4,5.3,0.2,0.4\n'
    expect 1 aggregate in.csv
    says 'line 4: this line may be the header' "--start '^usr,sys"
    expect 0 aggregate in.csv --start '^usr,sys'
    has_rows 'usr sys 1m 15' 6.4,5.2,0.1,0.3 7.4,5.3,0.2,0.4
    reads_as 0 'Monitor 1.0\n\nn,t,bw\n1,oom,oom\n2,0.5,7\n' n,t,bw 1,oom,oom 2,0.5,7
}

@test "a table with indented row names, under names of several words, is not passed over" {
    local first='             User t (s)   Real t (s)      (%)\n     Spent:      40.942       10.913    375.2\n'
    reads_as 0 "$first" 'column_1,User t (s),Real t (s),(%)' Spent:,40.942,10.913,375.2
    put in.csv "$first"'              (ns/day)    (hour/ns)    (ms/step)\nThroughput:     22.273        1.078        7.758\n'
    expect 1 aggregate in.csv
    says 'line 3: a second table' 'User +t' 'ns/day'
}

@test "start finds a header whose first row fills few of its cells" {
    put in.csv '  size  block    write  rewrite    read   reread   stride\n  4096      4  1196302\n'
    expect 0 aggregate in.csv --start '^ +size'
    has_rows 'size write stride' 4096,1196302,
}

@test "a table is offered although one line below it is in doubt" {
    printf 'Section |  min |  max\nPair    |  0.5 |  0.7\n\nMemory = %s | %s Mbytes\nStep Temp Press Vol\n%4d 1.5 2.5 3.5\n%4d 1.6 2.6 3.6\n\n' \
        1.5 1.5 0 5 2.5 2.5 10 15 >in.csv
    printf 'Energy first, last =\n    -0.77 -2.88 -2.89\n' >>in.csv
    expect 1 aggregate in.csv
    says "--start '^Step +Temp"
}

@test "a number in front of a lone ± is summarised" {
    put in.csv 'Case    Cnt     Score     Error\nfill      5  1205.427 ±   7.858\nscan      5  1305.427 ±   8.858\n'
    expect 0 summary in.csv
    holds "$output" Score,2,1205.427,
}

@test "a row with blank cells is kept where the header is a little out of line" {
    local header=' part   seconds    calls  name\n' full=' 27.45      1.91 136251050  walk\n' gapped=' 15.23      4.27            setup\n'
    reads_as 0 "$header$full$gapped" part,seconds,calls,name 27.45,1.91,136251050,walk 15.23,4.27,,setup
    reads_as 0 "$header$gapped$full" part,seconds,calls,name 15.23,4.27,,setup 27.45,1.91,136251050,walk
}

@test "a line that starts with numbers as the rows do is in doubt, though its cells have no place" {
    put in.csv 'a b c d e f name\n1.5  2.5  3.5  4  5.5  6.5  walk\n2.5  3.5  4.5              setup\n'
    expect 1 aggregate in.csv
    says 'line 3'
}

@test "a first cell that looks like a rank's label is kept where the row is in line with it" {
    reads_as 0 'Dict     Speed  Usage\n22:       2991    289\n23:       2986    291\n' Dict,Speed,Usage 22:,2991,289 23:,2986,291
    reads_as 0 '   Speed  Usage\n0:     2991    289\n1:     2986    291\n' Speed,Usage 2991,289 2986,291
}

@test "a header that start finds, and that has no row, does not hide the table below it" {
    put in.csv 'Run | Notes\n\nsize    time\n  16     2.5\n  32     4.5\n'
    expect 1 aggregate in.csv --start '^Run'
    says 'line 3: a second table'
}

@test "names that span columns are not dealt out word by word" {
    put in.csv ' ROUTINE     CALLS         OWN TIME         ALL TIME\n           MAXIMUM AVERAGE  MAXIMUM AVERAGE  MAXIMUM\n solve           1   0.178    0.295 200.814  200.816\n'
    expect 1 aggregate in.csv
    says 'this line and the one below' '--columns c1,c2,c3,c4,c5,c6'
    expect 0 aggregate in.csv --start '^ ROUTINE' --columns routine,calls,own_mean,own_max,all_mean,all_max
    has_rows 'own_max all_mean' 0.295,200.814
}

@test "a value and its error are one cell" {
    reads_as 0 '  Batch      k            Mean k\n  =====   =======   ===================\n     11   1.00341\n     12   1.00442   1.00391 +/- 0.00050\n' \
        'Batch,k,Mean k' 11,1.00341, '12,1.00442,1.00391 +/- 0.00050'
    reads_as 0 'Case     Score     Error\nfill  1205.427 ±   7.858\nscan  1305.427 ± 218.858\n' Case,Score,Error \
        'fill,1205.427 ±,7.858' 'scan,1305.427 ±,218.858'
}

@test "a matrix with numbers for names is offered with its header" {
    put in.csv '           0         1         2\n 0    369.36    269.33    412.11\n 1    323.36    299.33    312.11\n'
    expect 1 aggregate in.csv
    settled_by --start
    has_rows 'column_1 0 2' 0,369.36,412.11 1,323.36,312.11
}

@test "a line of units may have a few that are not known" {
    reads_as 0 '# gpu   pwr  temp    sm  mclk\n# Idx     W     C     %   MHz\n    0     3    53     7  2505\n' \
        gpu,pwr,temp,sm,mclk 0,3,53,7,2505
}

@test "a row's name with no column name does not push a short row under other names" {
    put in.csv '       N       E              dE       rms\nDAV:   1     0.1381E+04    0.138E+04\n'
    expect 1 aggregate in.csv
    equals "$output" source
}

@test "a sentence with as many words as the rows is no header, where padded names stand below it" {
    put in.csv 'error is relative to\n   M   rate of the first kernel  rate of the other\n 1088   2205.31   1.17   3.5\n 2112   2305.31   8.17   4.5\n'
    expect 1 aggregate in.csv
    equals "$output" source
}

@test "a mark in front of the header does not push the cells under other names" {
    put in.csv '%   M     N      rate\n 1088  2112   2205.31   ok\n'
    expect 1 aggregate in.csv
    equals "$output" source
}

@test "a padded number in brackets is one word" {
    reads_as 0 '    n      rate       time  check\n 1088   2205.31  (   1.17)     ok\n' n,rate,time,check '1088,2205.31,(   1.17),ok'
    reads_as 1 'n  a  b  c  check\n 1088   2205.31 (   1.17)   ok\n' source
}

@test "a total that is named in the last column enters no statistic" {
    put in.csv '  seconds  calls syscall\n    1.250   1970 futex\n    0.500    785 yield\n    1.750   2755 total\n'
    expect 0 summary in.csv --metric calls
    has_rows 'count max' 2,1970
    put in.csv 'n,t,phase\n1,0.5,io\n2,0.7,io\n3,9.5,total\n'
    expect 0 summary in.csv --metric t
    has_rows 'count max' 3,9.5
}
