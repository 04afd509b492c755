#!/usr/bin/env bats
# Plain files and folders: finding, tagging, filtering and writing.
load results

two_hosts() {
    put d/n10/7.csv 'k,t\ncopy,3\n'
    put d/n2/10.csv 't,w,k\n2,250,add\n'
    put d/n2/9.csv 'k,t\ncopy,1\n'
}

@test "files are combined by column name, in natural order, each once" {
    two_hosts
    put d/.hidden/1.csv 'k,t\nx,0\n'
    put d/notes.txt 'k,t\nx,0\n'
    ln -s n2/9.csv d/z-latest.csv
    ln -s .. d/n2/loop
    expect 0 aggregate d d/n2/9.csv ./d/n10
    prints_only "$(lines_of source,k,t,w d/n2/9.csv,copy,1, d/n2/10.csv,add,2,250 d/n10/7.csv,copy,3,)"
}

@test "tags come from paths, options and a GPU listing" {
    two_hosts
    put gpus.txt 'GPU 0: Tesla V100-SXM2-16GB (UUID: GPU-11111111-2222-3333-4444-555555555555)\n'
    expect 0 aggregate d/n10 --path-tags '{host}/{job}.csv' --tag k=mine --gpu-info gpus.txt
    prints_only "$(lines_of source,host,job,k,gpu,result_k,t d/n10/7.csv,n10,7,mine,Tesla\ V100-SXM2-16GB,copy,3)"
    cd d/n2
    expect 1 aggregate . --path-tags 'n{node}/1{digit}.csv'
    has_rows 'node digit t' 2,0,2
    says '9.csv: the path does not match --path-tags'
}

@test "--where keeps the rows that meet every condition, and an unknown column is a mistake" {
    two_hosts
    expect 0 aggregate d --path-tags '{host}/{job}.csv' --where host=n2,n3 --where k=copy
    has_rows t 1
    expect 0 aggregate d --where w=
    has_rows t 1 3
    expect 2 aggregate d --where sorce=x -o all.csv
    says 'did you mean "source"'
    [[ ! -e all.csv ]]
    expect 2 aggregate d --where x=1
    prints_only ''
}

@test "mistakes in the call are refused before anything is written" {
    two_hosts
    local words
    for words in 'missing' 'd@x' 'd --format xml' 'd --tag x' 'd --path-tags {a' 'd --with colour' 'd --threads 0' 'd --where x'; do
        # shellcheck disable=SC2086 # several words
        expect 2 aggregate $words -o all.csv
    done
    [[ ! -e all.csv ]]
}

@test "the output is never read back, whether by -o, by redirection or later" {
    two_hosts
    expect 0 aggregate d
    local table=$output
    expect 0 aggregate d -o d/all.csv
    expect 0 aggregate d d/all.csv -o d/all.csv
    equals "$(<d/all.csv)" "$table"
    qsweep summary d -o d/summary.csv
    qsweep aggregate d >d/again.csv
    equals "$(<d/again.csv)" "$table"
    expect 0 aggregate d/all.csv
    has_rows t 1 2 3
}

@test "-o does not replace an input, nor an earlier table when the write fails" {
    two_hosts
    expect 2 aggregate d/n2/9.csv d/n2/10.csv -o d/n2/9.csv
    equals "$(<d/n2/9.csv)" "$(lines_of k,t copy,1)"
    { echo n,t && seq -f '%g,1' 5000; } >big.csv
    put out/all.csv 'earlier\n'
    run bash -c 'ulimit -f 8; "$QSWEEP" aggregate big.csv -o out/all.csv'
    equals "$status" 1
    prints 'cannot write out/all.csv'
    equals "$(ls -A out) $(<out/all.csv)" 'all.csv earlier'
}

@test "a pipe is read like a file" {
    expect 0 aggregate - <(printf 'n,u\n3,4\n') < <(printf 'n,t\n1,2\n')
    has_rows 'n t u' 1,2, 3,,4
}

@test "the bytes do not depend on threads or on the target, even when a late file adds a column" {
    mkdir d
    local i threads
    for i in {1..200}; do printf 'n,t\n%d,0.%d\n' "$i" "$i" >"d/$i.csv"; done
    put d/133.csv 'late,n\nx,1\n'
    { echo t,n && seq -f '0.5,%g' 60000; } >d/50.csv
    qsweep aggregate d --threads 1 >one
    qsweep summary d --threads 1 >one-summary
    equals "$(head -n 1 one) $(wc -l <one)" 'source,n,t,late 60200'
    for threads in 2 7; do
        qsweep aggregate d --threads "$threads" -o many
        cmp one many
        qsweep aggregate d --threads "$threads" | cmp one -
        qsweep summary d --threads "$threads" | cmp one-summary -
    done
}

@test "a large table is whole in a file, and takes no more space than it needs" {
    { echo n,t && seq -f '%.0f,0.5' 700000; } >in.csv
    qsweep aggregate in.csv -o out.csv
    qsweep aggregate in.csv | cmp - out.csv
    equals "$(tail -n 1 out.csv)" in.csv,700000,0.5
    (($(du -k out.csv | cut -f 1) <= $(du -k --apparent-size out.csv | cut -f 1) + 1024))
}

odd_cells() { put in.csv 'k,t\n"=1+1",-1.50\n"a|b <i>",007\n"é ""q""\n\x1b[m",\n'; }

@test "jsonl has numbers as numbers and all else as text" {
    odd_cells
    expect 0 aggregate in.csv --tag label=12 --format jsonl
    prints_only "$(lines_of '{"source":"in.csv","label":"12","k":"=1+1","t":-1.50}' \
        '{"source":"in.csv","label":"12","k":"a|b <i>","t":"007"}' \
        '{"source":"in.csv","label":"12","k":"é \"q\"\n\u001b[m","t":null}')"
}

@test "excel starts with a BOM and runs no text as a formula" {
    put in.csv 'k,@t\n=1+1,-1.50\né,+2\na;=b,-x\n'
    expect 0 aggregate in.csv --format excel
    prints_only "$(printf '%b' "\xef\xbb\xbfsource,k,\"'@t\"\r\nin.csv,\"'=1+1\",-1.50\r\nin.csv,é,+2\r\nin.csv,\"a;=b\",\"'-x\"\r")"
}

@test "markdown and table keep each row on one line, and its text inert" {
    odd_cells
    expect 0 aggregate in.csv --format markdown
    prints '| source | k | t |' '| --- | --- | --- |' '| a\|b &lt;i&gt; | 007 |' '| é "q"<br>\x1b\[m |  |'
    expect 0 aggregate in.csv --format table
    prints_only "$(lines_of 'source  k                  t' 'in.csv  =1+1           -1.50' 'in.csv  a|b <i>          007' 'in.csv  é "q"\n\x1b[m')"
}

@test "names that differ only in letter case, and --where values that no row has, are named" {
    put a.csv 'k,time\ncopy,1\n' && put b.csv 'k,Time\ntriad,2\n'
    expect 0 aggregate a.csv b.csv --where 'k=copy, triad,traid'
    says 'b.csv: "Time" differs from "time" only in letter case' '--where: no row has k=traid'
    expect 0 summary a.csv b.csv --by k --metric time
    says 'left out 1 table with no column that --metric names (first, b.csv)'
}

@test "-o does not replace a user's table in a folder that is read, nor a file of a store" {
    put res/a.csv 'n,t\n1,2\n' && put res/b.csv 'n,t\n3,4\n'
    expect 2 aggregate res -o res/b.csv
    equals "$(<res/b.csv)" $'n,t\n3,4'
    put own.csv 'source,dest,t\n10.0.0.1,b,2\n'
    expect 2 aggregate own.csv res -o own.csv
    expect 0 summary res --pivot n -o res/pivot.csv
    expect 0 aggregate res
    has_rows t 2 4
    timed s a 5
    expect 0 summary runs --pivot site -o runs/pivot.csv
    qsweep status -o runs/status.csv
    expect 0 aggregate runs
    has_rows t 5
    expect 2 status -o "$RESULTS"
    says 'would replace a file of a run store'
    for _ in once again; do expect 0 aggregate runs -o runs/s/a/all.csv; done
}
