#!/usr/bin/env bats
load results

@test "a median that is worse by more than the threshold fails, across revisions and labels" {
    repeated s a '100 100 100' label=old
    repeated s a '105 105 105' label=edge revision=bbbb2222
    repeated s a '106 106 106' label=slow revision=cccc3333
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
    has_rows 'n verdict' 8,unsure 9,new
    expect 1 compare runs@two runs@one
    has_rows 'n old new verdict' 8,1,1,unsure 9,2,,missing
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
    expect 3 compare old.csv new.csv --metric bw=higher
    equals "${lines[0]}" k,n,metric,old,new,ratio,verdict,old_count,new_count,ratio_low,ratio_high,repeats_needed
    has_rows 'k n old new ratio old_count new_count' copy,1,11,11,1,2,1 copy,2,20,10,0.5,1,1
    expect 0 compare old.csv new.csv --metric bw=lower --by k
}

@test "values in different units are converted, or else not compared" {
    samples old.csv k,t 'a 900us 900us 900us'
    samples new.csv k,t 'a 1.8ms 1.8ms 1.8ms'
    expect 1 compare old.csv new.csv --metric t=lower
    has_rows 'old new ratio verdict' 0.9,1.8,2,worse
    samples new.csv k,t 'a 2W'
    expect 1 compare old.csv new.csv --metric t=lower
    says 'the units of t differ'
}

@test "a unit column belongs to its metrics" {
    samples old.csv name,time_unit,real_time 'fill,ns 800 800 800' 'sort,ms 2 2 2'
    samples new.csv name,time_unit,real_time 'fill,us 2.4 2.4 2.4' 'sort,us 2000 2000 2000'
    expect 1 compare old.csv new.csv --metric real_time=lower
    has_rows 'name time_unit old new verdict' fill,us,0.8,2.4,worse sort,us,2000,2000,same
    expect 1 compare old.csv new.csv --metric real_time=lower --by name
    has_rows 'name verdict' fill,worse sort,same
    samples new.csv name,time_unit,real_time 'fill,cycles 1 1 1'
    expect 1 compare old.csv new.csv --metric real_time=lower
    says 'nothing matches'
}

@test "a count that the program chose is not matched on, but one that was varied is" {
    put old.csv 'name,iterations,t\nfill,1000,5.5\ncopy,2000,2.5\n'
    put new.csv 'name,iterations,t\nfill,1017,5.5\ncopy,1990,2.5\n'
    expect 0 compare old.csv new.csv --metric t=lower
    has_rows 'name ratio' copy,1 fill,1
    put both.csv 'name,iterations,t\nfill,10,0.5\nfill,100,5.5\n'
    expect 0 compare both.csv both.csv --metric t=lower
    has_rows 'iterations old' 10,0.5 100,5.5
}

@test "noise is not a regression, and the table says how many repeats would settle it" {
    samples old.csv k,ms 'a 80 90 100 118 125'
    samples new.csv k,ms 'a 82 88 107 119 121'
    expect 0 compare old.csv new.csv --metric ms=lower
    has_rows 'ratio verdict old_count new_count repeats_needed' 1.07,unsure,5,5,70
    # SciPy's ttest_ind on the logarithms has this 90% interval.
    [[ $(columns 'ratio_low ratio_high') == 0.81572283*,1.24856922* ]] || equals "$(columns 'ratio_low ratio_high')" ''
    says '1 of 1 verdict is unsure' 'about 70 repeats'
    expect 3 compare old.csv new.csv --metric ms=lower --strict
}

@test "a median beyond the threshold exits 3 with one repeat, unless it is better" {
    timed s a 100 label=old
    timed s a 200 label=slow
    expect 3 compare runs@old runs@slow
    says 'needs 3 repeats' 'too few repeats to judge'
    expect 0 compare runs@slow runs@old
    expect 3 compare runs@slow runs@old --strict
}

@test "repeats in one scheduler job count as one" {
    repeated s a '100 101 99 100 101 99' label=old scheduler=slurm
    repeated s a '110 111 109 110 111 109' label=new scheduler=slurm
    expect 3 compare runs@old runs@new
    has_rows 'old_count new_count verdict' 1,1,unsure
    expect 0 summary runs@old
    has_rows 'count median median_low' 6,100,
}

@test "between two local runs, a change that the machine's drift could explain is unsure" {
    repeated s a '98 100 102 98 100 102 100' label=old
    repeated s a '105 107 109 105 107 109 107' label=near
    repeated s a '110 112 114 110 112 114 112' label=far
    expect 0 compare runs@old runs@near
    has_rows verdict unsure
    says 'an interval without 1 is not yet a verdict'
    expect 1 compare runs@old runs@far
}

@test "a coarse timer's one tick is no regression" {
    samples old.csv k,t 'a 10 10 10' 'b 20 21 20' 'c 7 7 7' 'd 5 5 5'
    samples new.csv k,t 'a 11 11 11' 'b 20 20 21' 'c 7 7 7' 'd 15 15 15'
    expect 1 compare old.csv new.csv --metric t=lower
    has_rows 'k verdict' a,unsure b,unsure c,unsure d,worse
}

@test "values of 0 or less are judged by their medians and ranges" {
    samples old.csv k,errors 'a 0' 'b 0 0 3' 'c -5'
    samples new.csv k,errors 'a 4' 'b 0 2 2' 'c -5'
    expect 1 compare old.csv new.csv --metric errors=lower
    has_rows 'k verdict' a,worse b,unsure c,same
}

@test "a point's rows are compared one by one, though the sweep has no keys" {
    store s a
    for side in old:1000 new:9000; do
        plan n '1 1 1 0 8' metrics=t metric_directions=lower "label=${side%:*}"
        record 0 "kernel,t\na,1\nb,10\nc,100\nd,${side#*:}\n"
    done
    expect 3 compare runs@old runs@new
    has_rows 'kernel ratio' a,1 b,1 c,1 d,9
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
