#!/usr/bin/env bats
# shellcheck disable=SC2154,SC2030,SC2031 # bats sets stderr, and each test has its own RESULTS
# Run stores: tags, which points give rows, and which runs are selected.
load results

@test "a row has the tags, the parameters, the resources and then the results" {
    store halo irene
    plan 'bytes nodes' '1 2 4 0 1024 2' partition=rome
    record 0 'starting, please wait\nk,bytes,host\ncopy,7,x\ndone\n'
    expect 0 aggregate runs
    prints_only "$(lines_of sweep,site,partition,toolchain,label,revision,host,gpu,job_id,repeat,bytes,nodes,tasks,cpus_per_task,gpus,k,result_bytes,result_host \
        halo,irene,rome,,,aaaa1111,node1,,71,1,1024,2,4,1,0,copy,7,x)"
    says 'skipped 2 lines'
}

@test "log lines with as many commas as the table give no rows, and the setting that settles them is named" {
    store s a
    plan n '1 1 1 0 1;1 1 1 0 2'
    record 0 'warmup,done\nsize,t\n8,1\ncache,flushed\n'
    record 1 'k,t\ntime step, 0.3\ncopy,2\nall steps, 7\n'
    expect 1 aggregate runs
    equals "${#lines[@]}" 1
    says '2 failed' 'layout = { start = "^size,t" }'
}

@test "gpu is the card that the job saw, empty if none was asked for, unknown if it cannot be told" {
    store s a
    plan n '1 1 1 1 1;1 1 1 0 2;1 1 1 1 3'
    record 2 't\n3\n'
    section gpus 'GPU 0: Tesla V100-SXM2-16GB (UUID: GPU-11111111-2222-3333-4444-555555555555)\n'
    record 0 't\n1\n'
    record 1 't\n2\n'
    expect 0 aggregate runs
    has_rows 'n gpu' '1,Tesla V100-SXM2-16GB' 2, 3,unknown
}

@test "--with adds the record, and gives way to a parameter of the same name" {
    store s a
    plan cpu '1 1 1 0 fast'
    record 0 't\n1\n'
    expect 0 aggregate runs --with cpu,start_time,elapsed_s,setup
    has_rows 'cpu record_cpu start_time elapsed_s setup' 'fast,Some CPU,2027-01-15T08:00:00Z,0.25,5e701111'
    expect 0 aggregate runs --where setup=other
    has_rows t
}

@test "a point that failed, was cut short, or has bad output gives no row at all" {
    store s a
    plan n '1 1 1 0 0;1 1 1 0 1;1 1 1 0 2;1 1 1 0 3;1 1 1 0 4;1 1 1 0 5'
    record 0 'k,t\ncopy,1\n'
    record 1 'k,t\ncopy,2\n' 3 'out of memory\n'
    record 2 'k,t,u\ncopy,3,3\nadd,3\n'
    record 3 'k,t\n'
    record 4 'Hello, world\nGoodbye, world\n'
    record 5 'k,t\ncopy,5\n'
    truncate -s -3 "$RESULTS"
    expect 1 aggregate runs
    has_rows 'n t u' '0,1,?'
    says '5 points are missing' '4 failed' 'n=1 repeat=1: exit status 3: out of memory' --partial
    local table=$output
    expect 0 aggregate runs --partial -o all.csv
    equals "$(<all.csv)" "$table"
    expect 0 summary runs --partial
    has_rows 'n count median' 0,1,1
    expect 1 aggregate runs --where n=0,2
    says '1 point is missing' 'line 3 of stdout: a ragged row'
    expect 0 aggregate runs --where n=0
}

@test "a point that ran again gives its first accepted record, once" {
    store s a
    plan n '1 1 1 0 1;1 1 1 0 2'
    record 0 'k,t\nbad\n1,2,3\n'
    record 1 'k,t\ncopy,2\n'
    RESULTS=${RESULTS/.1.csv/.2.csv}
    record 0 'k,t\ncopy,1\n'
    record 1 'k,t\ncopy,9\n'
    expect 0 aggregate runs
    has_rows 'n t' 1,1 2,2
    expect 0 summary runs --where host=
    has_rows 'n median' 1,1
}

@test "extract takes the last match of each pattern, or a row for each matching line" {
    store s a
    plan n '1 1 1 0 1;1 1 1 0 2' results= extract_names='copy|triad' extract_patterns='^Copy: +([0-9.]+)|^Triad: +([0-9.]+(e[0-9]+)?)$'
    record 0 'Copy: 1.0\r\nTriad: 2.0\r\nTriad: 3.5e2\r\n'
    record 1 'Copy: 1.0\n'
    expect 1 aggregate runs
    has_rows 'copy triad' 1.0,3.5e2
    says 'extract.triad' 'matches no line'
    store s b
    plan n '1 1 1 0 1' results= extract_names='size|us' row_pattern='^([0-9]+) +([0-9.]+)$'
    record 0 '# Size us\n0  1.00\nwait\n8  1.02'
    expect 0 aggregate runs/s/b
    has_rows 'size us' 0,1.00 8,1.02
}

@test "expect and reject look at stdout and stderr, and the latest reading applies to all results" {
    store s a
    plan n '1 1 1 0 1;1 1 1 0 2;1 1 1 0 3'
    record 0 't\n1\nValidated\n'
    record 1 't\n2\n'
    record 2 't\n3\nValidated\n' '' 'WRONG sum\n'
    expect 0 aggregate runs
    has_rows t 1 2 3
    plan n '1 1 1 0 1;1 1 1 0 2;1 1 1 0 3' expect=^Validated reject=WRONG
    expect 1 aggregate runs
    has_rows t 1
}

@test "a results file is read in place of stdout, and must be there under its name" {
    store s a
    plan n '1 1 1 0 1;1 1 1 0 2;1 1 1 0 3' results=out.csv
    record 0 'x,y\n1,2\n' '' '' out.csv 't;u\n1,5;2\n'
    record 1 'x,y\n1,2\n'
    record 2 '' '' '' other.csv 't\n3\n'
    expect 1 aggregate runs
    has_rows 't u x' '1.5,2,?'
    says '2 failed' 'out.csv was not written'
}

@test "with neither results nor extract a point gives its elapsed_s, in one column" {
    store s a
    plan n '1 1 1 0 1;2 1 1 0 1' results=
    record 0 'a,b\n1,2\n'
    record 1 ''
    expect 0 aggregate runs --with elapsed_s
    has_rows 'elapsed_s result_elapsed_s a' '0.25,?,?' '0.5,?,?'
    expect 0 summary runs
    has_rows 'metric count median' elapsed_s,2,0.375
}

@test "an output far larger than the reader's window is read whole" {
    store s a
    plan n '1 1 1 0 1;1 1 1 0 2' reject=never
    record 0 "i,t\n$(seq -f '%g,1.5' 70000)\n"
    record 1 'i,t\n1,2\n'
    expect 0 summary runs --metric t
    has_rows 'n count max' 1,70000,1.5 2,1,2
}

@test "the revision last submitted is the default, and @ selects others" {
    timed s a 1
    timed s a 2 revision=bbbb2222
    timed s a 3 revision=bbbb2222 label=nightly
    timed s a 4 revision=bbbb2222 label=nsys profile=nsys
    timed s a 5 revision=cccc3333 purpose=render
    rm "$RESULTS"
    expect 0 aggregate runs
    has_rows 'label t' ,2 nightly,3
    says '@nsys, @aaaa1111'
    local pair
    for pair in aaaa1111:1 aaaa:1 nightly:3 nsys:4 :2; do
        expect 0 aggregate "runs@${pair%:*}"
        has_rows t "${pair#*:}"
    done
    expect 0 aggregate runs/s/a/1@all
    has_rows t 1 2 3 4
    expect 2 aggregate runs@daily
    says '@daily is no revision or label' @nightly
    mv runs runs@nightly
    expect 0 aggregate runs@nightly
    has_rows t 2 3
}

@test "sites whose latest revisions differ are not mixed unasked" {
    timed s a 1
    timed s b 2
    timed s b 3 revision=bbbb2222
    timed other a 4 revision=cccc3333
    expect 1 aggregate runs
    prints_only ''
    says 's/a has revision aaaa1111' 's/b has revision bbbb2222'
    expect 0 aggregate runs@aaaa1111
    has_rows 'site t' a,1 b,2
    expect 0 aggregate runs --where site=a
    has_rows 'sweep t' other,4 s,1
}

@test "series that differ only in setup stay apart" {
    timed s a 1
    timed s a 2 setup=5e702222
    expect 0 aggregate runs
    has_rows 'setup t' '?,2'
    expect 0 summary runs@all
    has_rows 'setup median' 5e701111,1 5e702222,2
    expect 0 aggregate runs@5e701111
    has_rows t 1
}

@test "copies of a store give each point once, and the latest plan among them counts" {
    store s a
    plan n '1 1 1 0 1;1 1 1 0 2;1 1 1 0 3'
    record 0 't\n1\n'
    cp -r runs copy
    record 1 't\n2\n'
    RESULTS=copy/${RESULTS#runs/} record 2 't\n3\n'
    expect 0 aggregate copy runs runs/s
    has_rows t 1 2 3
    timed s a 4 revision=bbbb2222
    expect 0 aggregate copy runs
    has_rows t 4
}

@test "stores of one name from two machines both appear" {
    timed s local 1
    mv runs first
    timed s local 2 setup=5e702222
    store s local another
    expect 0 summary first runs
    has_rows median 1 2
}

@test "a store's own files are never read as plain ones, and plain files combine with stores" {
    timed s a 1
    put runs/s/a/1/keep/0/profile.csv 'x,y\n1,2\n'
    put runs/old.csv 't,u\n5,6\n'
    qsweep aggregate runs/s -o runs/all.csv
    expect 0 aggregate runs "$RESULTS" runs/s/a/1/keep --tag site=old
    has_rows 'site source t u x' 'a,,1,,?' 'old,runs/old.csv,5,6,?'
}

@test "a damaged store is named, and the others are still read" {
    timed s a 1
    timed s b 2
    timed s c 3
    rm runs/s/b/points/*
    sed -i 's/store\t1/store\t9/' runs/s/c/store
    expect 1 aggregate runs
    has_rows t 1
    says 'runs/s/b/1 has lost' 'format 9'
}

@test "a header with the sweep's metric wins over log lines that look like a table" {
    store s a
    plan n '1 1 1 0 8' metrics=t metric_directions=lower
    record 0 'Running on node1, please wait\nthreads,4\nk,t\na,5\n# 1,6\n'
    expect 0 aggregate runs
    has_rows 'k t' a,5
    says 'skipped 3 lines'
}

@test "a combined table is not joined to run stores" {
    timed s a 5
    qsweep aggregate runs -o all.csv
    expect 1 aggregate runs all.csv
    has_rows 'site t' a,5
    says 'all.csv: a combined table cannot join run stores'
}

@test "a reading that was mended on one site holds for the others of that revision" {
    for site in a:A b:B; do
        store s "${site%:*}"
        plan n '1 1 1 0 8' results= extract_names=v "extract_patterns=${site#*:}=(.*)"
        record 0 'A=1\nB=10\n'
    done
    expect 0 aggregate runs
    has_rows 'site v' a,10 b,10
}

@test "two versions of a module under one setup are a problem, unless they are shown" {
    store s a
    plan n '1 1 1 0 8;2 1 1 0 8;3 1 1 0 8'
    echo '#fact modules gcc/12:mpi/ompi/4' >>"$RESULTS" && record 0 't\n1\n'
    echo '#fact modules vim:gcc/12:mpi/ompi/4' >>"$RESULTS" && record 1 't\n1\n'
    expect 0 summary runs --partial
    echo '#fact modules gcc/12:mpi/ompi/5' >>"$RESULTS" && record 2 't\n1\n'
    expect 1 summary runs
    says 'points ran with both mpi/ompi/4 and mpi/ompi/5'
    expect 0 aggregate runs --with modules
}
