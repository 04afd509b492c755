#!/usr/bin/env bats
load results

@test "a median that is worse by more than the threshold fails, across revisions and labels" {
    timed s a 100 label=old
    timed s a 105 label=edge revision=bbbb2222
    timed s a 106 label=slow revision=cccc3333
    expect 0 compare runs@old runs@edge
    has_rows 'n metric old new ratio verdict' 8,t,100,105,1.05,same
    expect 1 compare runs@old runs@slow
    has_rows verdict worse
    says '1 of 1 median is worse by more than 5%'
    expect 0 compare runs@old runs@slow --threshold 10%
    expect 0 compare runs@slow runs@old
    has_rows verdict better
    expect 1 compare runs@slow runs@old --metric t=higher
    expect 2 compare runs@old runs@slow --threshold 0.1
}

@test "a row missing from NEW fails, and one that is only there does not" {
    timed s a 1 label=one
    plan n '1 1 1 0 8;1 1 1 0 9' label=two metrics=t metric_directions=lower
    record 0 't\n1\n'
    record 1 't\n2\n'
    expect 0 compare runs@one runs@two
    has_rows 'n verdict' 8,same 9,new
    expect 1 compare runs@two runs@one
    has_rows 'n old new verdict' 8,1,1,same 9,2,,missing
}

@test "where nothing matches, the columns to ignore are named" {
    timed s a 1 partition=rome
    timed s b 1 partition=milan
    expect 1 compare runs/s/a runs/s/b
    says 'nothing matches' '--ignore site,partition'
    expect 0 compare runs/s/a runs/s/b --ignore site,partition
    expect 2 compare runs/s/a runs/s/b --ignore sight
}

@test "one side's labels are not taken together unasked" {
    timed s a 1
    timed s a 9 label=other
    expect 2 compare runs@other runs
    says 'more than one label'
}

@test "plain files must be told which way is better, and match on their other columns" {
    put old.csv 'k,n,bw\ncopy,1,10\ncopy,1,12\ncopy,2,20\n'
    put new.csv 'n,k,bw\n1,copy,11\n2,copy,10\n'
    expect 2 compare old.csv new.csv
    expect 2 compare old.csv new.csv --metric bw
    says bw=higher
    expect 1 compare old.csv new.csv --metric bw=higher
    prints_only "$(lines_of k,n,metric,old,new,ratio,verdict copy,1,bw,11,11,1,same copy,2,bw,20,10,0.5,worse)"
    expect 0 compare old.csv new.csv --metric bw=lower --by k
}

@test "values in different units are not compared" {
    put old.csv 'k,t\na,900us\n'
    put new.csv 'k,t\na,2ms\n'
    expect 1 compare old.csv new.csv --metric t=lower
    says 'the units of t differ'
}

@test "a point's rows are compared one by one, though the sweep has no keys" {
    store s a
    for side in old:1000 new:9000; do
        plan n '1 1 1 0 8' metrics=t metric_directions=lower "label=${side%:*}"
        record 0 "kernel,t\na,1\nb,10\nc,100\nd,${side#*:}\n"
    done
    expect 1 compare runs@old runs@new
    has_rows 'kernel verdict' a,same b,same c,same d,worse
    says 'rows are matched on kernel too'
    expect 0 compare runs@old runs@new --ignore kernel
}

@test "two spellings of a number, and two readings, are named" {
    put old.csv 'threads,t\n1,5\n2,3\n' && put new.csv 'threads,t\n1.0,5\n2.0,3\n'
    expect 1 compare old.csv new.csv --metric t=lower
    says 'threads is written both as 1 and as 1.0'
    timed s a 5 label=old extract_names=t 'extract_patterns=([0-9])'
    timed s a 5 label=new revision=bbbb2222 extract_names=t 'extract_patterns=([0-9]+)'
    expect 0 compare runs@old runs@new
    says 'read with different extract patterns'
}
