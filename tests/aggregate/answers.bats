#!/usr/bin/env bats
load results

fits_a_terminal() { equals "$(LC_ALL=C.UTF-8 grep -E '.{101}' <<<"$output")" ''; }

# jobs_of NAME 'VALUE...' 'TIME...'...: a scheduler job for each list of times, with a point for each value.
jobs_of() {
    local values times job points row
    read -r -a values <<<"$2"
    store s a
    for ((job = 3; job <= $#; job++)); do
        read -r -a times <<<"${!job}"
        points=''
        for row in "${!values[@]}"; do points+="$job 1 1 0 ${values[row]};"; done
        plan "$1" "$points" metrics=t metric_directions=lower
        for row in "${!values[@]}"; do record "$row" "t\n${times[row]}\n"; done
    done
}

@test "the median's interval is made of order statistics, from six values on" {
    samples in.csv k,t 'five 1 2 3 4 5' 'six 6 1 5 2 4 3' "twenty $(seq -s ' ' 20)"
    expect 0 summary in.csv --by k
    has_rows 'k median median_low median_high' five,3,, six,3.5,1,6 twenty,10.5,6,15
}

@test "many groups come out the same, and in order, on any number of threads" {
    for file in 1 2 3; do
        awk -v seed="$file" 'BEGIN { srand(seed); print "n,t"; for (i = 0; i < 40000; i++) print (i * 7919) % 40000 "," rand() }' >"$file.csv"
    done
    qsweep summary . --by n --threads 1 >one.out
    qsweep summary . --by n --threads 4 | cmp - one.out
    equals "$(tail -n +2 one.out | cut -d, -f1,3 | md5sum)" "$(seq -f %g,3 0 39999 | md5sum)"
}

@test "a tag that is a metric counts once for a large file" {
    { echo k,t && seq -f a,%.0f 3000000; } >7.csv
    expect 0 summary 7.csv --path-tags '{n}.csv' --by k --metric n --threads 4
    has_rows 'count median' 1,7
}

@test "a terminal gets a row for each group, with sizes in their units" {
    samples in.csv bytes,rate,seconds '268435456,4 9 10 11' '1536,8 1 1 1'
    expect 0 summary in.csv --by bytes --format table
    prints_only "$(lines_of '(medians of 3 values, ± their standard deviation)' \
        '  bytes  rate     ±  seconds     ±' \
        '1.5 KiB     8  0.0%        1  0.0%' \
        '256 MiB     4  0.0%       10   10%')"
}

@test "each sweep gets a table of its own on a terminal" {
    timed first a 5
    store second a
    plan block '1 1 1 0 64;1 1 1 0 128'
    record 0 'rate\n7\n' && record 1 'rate\n9\n'
    expect 0 summary runs --format table
    equals "$(grep -v = <<<"$output" | grep -v 'one value')" "$(lines_of t 5 '' 'block  rate' '   64     7' '  128     9')"
    prints 'sweep=first  n=8' sweep=second
}

@test "metrics that do not fit into 100 columns go on below" {
    put in.csv "kernel$(printf ',a_long_metric_name_%d' {1..9})\ncopy$(printf ',%d.5' {1..9})\n"
    expect 0 summary in.csv --by kernel --format table
    fits_a_terminal
    prints a_long_metric_name_9 9.5
    equals "$(grep -c '^copy' <<<"$output")" 3
}

@test "--sort orders by a group, a statistic or a metric, either way" {
    samples in.csv size,a,b '64k,3 10' '1m,1 30' '4k,2 20' '512,4 nan'
    expect 0 summary in.csv --by size --metric a
    has_rows size 512 4k 64k 1m
    expect 0 summary in.csv --by size --metric a --sort median
    has_rows size 1m 4k 64k 512
    expect 0 summary in.csv --by size --metric a --sort -size
    has_rows size 1m 64k 4k 512
    expect 0 summary in.csv --by size --sort -b
    has_rows 'size metric' 1m,a 1m,b 4k,a 4k,b 64k,a 64k,b 512,a 512,b
    expect 2 summary in.csv --by size --sort nothing -o out.csv
    [[ ! -e out.csv ]]
}

@test "--where compares numbers, sizes and dates" {
    put in.csv 'n,day\n8,2027-01-09\n64,2027-01-10\n4096,2027-02-01\n,\nlarge,2026-12-31\n'
    expect 0 aggregate in.csv --where 'n>=64'
    has_rows n 64 4096
    expect 0 aggregate in.csv --where 'n > 8' --where 'n<4KiB'
    has_rows n 64
    expect 0 aggregate in.csv --where 'n<=4k' --where 'n!=8,64'
    has_rows n 4096
    expect 0 aggregate in.csv --where 'day<2027-01-10'
    has_rows n 8 large
    expect 2 aggregate in.csv --where 'n>1,2'
    expect 2 aggregate in.csv --where n
    expect 2 aggregate in.csv --where 'n=>64'
    expect 2 summary in.csv --baseline 'n>1'
}

@test "--best gives the best values for each combination of the others, and those tied with them" {
    samples in.csv n,block,rate '1,64 50 51 49' '1,128 100 103 97' '1,256 99 102 96' '2,64 80 81 79' '2,128 60 61 59'
    expect 0 summary in.csv --best block --metric rate=higher
    has_rows 'n block median verdict' 2,64,80,best 1,128,100,best 1,256,99,tied
    expect 0 summary in.csv --best n,block --metric rate=lower
    has_rows 'n block verdict' 1,64,best
    expect 2 summary in.csv --best block
    says 'rate=higher'
    expect 2 summary in.csv --best block --baseline n=1
    expect 2 summary in.csv --threshold 3%
    expect 2 summary in.csv --best rate --metric rate=higher
    says 'that is a metric'
}

@test "one lucky run does not beat a repeated one" {
    samples in.csv block,seconds '1 9.8' '2 10 10.3 9.9 10.1 9.7' '3 20'
    expect 0 summary in.csv --best block --by block
    has_rows 'block verdict' 1,tied 2,best
}

@test "a baseline gives verdicts, and pairs the values that ran in one job" {
    jobs_of compiler 'gcc clang icx' '100 90 100' '150 135.1 150.1' '70 63 70' '120 108 119.9'
    expect 0 summary runs --baseline compiler=gcc
    has_rows 'compiler verdict efficiency' clang,better, gcc,baseline, icx,same,
    [[ $(columns 'speedup_low speedup_high') == 1.110*,1.111* ]]
    expect 0 summary runs --best compiler
    has_rows 'compiler verdict' clang,best
    expect 0 summary runs --baseline compiler=gcc --format table
    prints '90% interval' better
    fits_a_terminal
}

@test "a declared parameter is never matched away, but a derived one is" {
    store s a
    plan 'mesh part' '1 1 1 0 small 8;1 1 2 0 small 4;1 1 4 0 large 16' metrics=t metric_directions=lower derived=part
    record 0 't\n80\n' && record 1 't\n40\n' && record 2 't\n160\n'
    expect 0 summary runs --baseline tasks=1
    has_rows 'mesh tasks speedup efficiency' large,4,, small,2,2,1 small,1,1,1
    says '1 row has no baseline'
    expect 0 summary runs --pivot tasks
    has_rows 'mesh 1 2 4' large,,,160 small,80,40,
    samples old/small/1.csv seconds,x '80 1' && samples old/large/4.csv seconds,x '160 1'
    expect 0 summary old --path-tags '{mesh}/{ranks}.csv' --baseline ranks=1 --metric seconds
    has_rows 'mesh speedup' large, small,1
}

@test "efficiency counts the cores or the GPUs that a point used" {
    cat >s.lua <<'END'
return { cases = { { tasks = 1, cpus_per_task = 2 }, { tasks = 2, cpus_per_task = 1 } },
  resources = function(p) return { tasks = p.tasks, cpus_per_task = p.cpus_per_task } end,
  run = "echo seconds; echo 10", results = "stdout", metrics = { seconds = "lower" } }
END
    expect 0 run s.lua --site local --dir threads
    expect 0 summary threads --baseline tasks=1
    has_rows efficiency 1 1
    expect 0 summary threads --baseline tasks=1 --by tasks
    has_rows efficiency 1 1
    store s a
    plan n '1 1 1 1 8;1 2 2 4 8' metrics=t metric_directions=lower
    record 0 't\n80\n' && record 1 't\n20\n'
    expect 0 summary runs --baseline nodes=1 --by nodes
    has_rows 'speedup efficiency' 1,1 4,0.5
}

@test "a unit column's values are brought to one unit, in whichever file it turns up" {
    put a.csv 'name,iterations,real_time,time_unit\nfill,10,800,ns\nfill,10,2.4,us\n'
    expect 0 summary a.csv --by name
    has_rows 'time_unit metric median' ns,iterations,10 ns,real_time,1600
    put apart.csv 'name,real_time,time_unit\nfill,800,ns\nsort,2,us\n'
    expect 0 summary apart.csv --by name
    has_rows 'time_unit median' ns,800 us,2
    expect 0 summary apart.csv --best name
    has_rows 'name median' fill,800
    put 0.csv 'name,real_time\nother,1\n'
    expect 0 summary 0.csv a.csv --by name --metric real_time
    has_rows 'name time_unit median' fill,ns,1600 other,,1
    put b.csv 'name,size,value,unit\nfill,3,800,ns\nfill,3,2.4,us\n'
    expect 0 summary b.csv --by name --metric size,value
    has_rows 'unit metric median' ns,size,3 ns,value,800 us,size,3 us,value,2.4
}

@test "--outliers names the hosts that are worse than their like, and exits 1" {
    local host
    {
        echo host,cpu,seconds
        for host in {1..20}; do echo "n$host,new,10.$((host % 4))"; done
        for host in {1..5}; do echo "m$host,old,20.$host"; done
        echo fast,new,5
    } >in.csv
    expect 0 summary in.csv --outliers host
    says 'none of the 26'
    echo sick,new,12 >>in.csv
    expect 1 summary in.csv --outliers host
    has_rows 'host median fellows' sick,12,21
    says 'worse than the others: sick'
}

@test "the nodes of --each are fellows, and other processors are not" {
    local node time=(0 10 10.1 9.9 13 10 30)
    store s a
    for node in 1 2 3 4 5 6; do
        plan on_node "1 1 1 0 node$node" metrics=t metric_directions=lower
        ((node < 6)) || echo '#fact cpu Old CPU' >>"$RESULTS"
        record 0 "t\n${time[node]}\n"
    done
    expect 1 summary runs --outliers host
    has_rows 'host fellows' node4,4
    says '1 row could not be judged'
}

# each_node COUNT SLOW: a job for each node, with three repeats. All have one host name, and node SLOW is slow.
each_node() {
    local node repeat
    rm -rf runs
    store s a
    for ((node = 1; node <= $1; node++)); do
        plan on_node "1 1 1 0 n$node;2 1 1 0 n$node;3 1 1 0 n$node" metrics=t metric_directions=lower
        sed -i 's/^#fact host .*/#fact host same/' "$RESULTS"
        for repeat in 0 1 2; do record $repeat "t\n$((node == $2 ? 2 : 1)).0$repeat$((node * 7 % 10))\n"; done
    done
}

@test "a slow node is found among any number, though its repeats share a job" {
    local count
    for count in 2 3 5 20; do
        each_node $count 2
        expect 1 summary runs --outliers on_node
        has_rows 'on_node fellows' "n2,$((count - 1))"
        each_node $count 0
        expect 0 summary runs --outliers on_node
        says "none of the $count"
    done
}

@test "--outliers exits 3 if it judged nothing, and one host name points to on_node" {
    each_node 3 2
    expect 3 summary runs --outliers host
    says 'no value of host was judged' '--outliers on_node'
    expect 3 summary runs --outliers on_node --where on_node=n9
    expect 0 aggregate runs --where host=n1
    says '--where on_node=n1'
    expect 2 forget runs --where host=n1
    says '--where on_node=n1'
    samples in.csv host,seconds 'a 10' 'b 13'
    expect 3 summary in.csv --outliers host
    never_says on_node
}

@test "repeats inside one allocation all count, as local ones do" {
    local flags='flags=has_queue|allocates|per_store'
    repeated s a '1.800 1.801 1.802' label=old scheduler=here:slurm format=2 "$flags"
    repeated s a '1.000 1.001 1.002' label=new scheduler=here:slurm format=2 "$flags"
    expect 0 compare runs@old runs@new
    has_rows 'verdict old_count new_count' better,3,3
    says drift
    expect 0 summary runs@all --baseline label=old
    has_rows 'label verdict' new,better old,baseline
    sed -i 's/\tper_store//' runs/s/a/*/plan
    expect 0 compare runs@old runs@new
    has_rows verdict unsure
    says 'one scheduler job'
}

# hybrid RESOURCES: a run of nodes by threads, in which 2 by 2 is three times as fast as 1 by 1.
hybrid() {
    echo "return { scheduler = 'local', partitions = { all = { cores = 64 } } }" >big.lua
    cat >s.lua <<END
return { params = { ranks = { 1, 2 }, threads = { 1, 2 } }, results = "stdout", metrics = { t = "lower" },
  resources = function(p) return { $1 } end, run = [[echo t; echo \$((12 / (ranks + threads - 1)))]] }
END
    expect 0 run s.lua --site ./big.lua
}

@test "a baseline may have several columns, with commas or in several options" {
    local rows=('1,1,1,1' '1,2,2,1' '2,1,2,1' '2,2,3,0.75')
    hybrid 'tasks = 2 * p.ranks, cpus_per_task = p.threads'
    expect 0 summary runs --baseline ranks=1,threads=1
    has_rows 'ranks threads speedup efficiency' "${rows[@]}"
    expect 0 summary runs --baseline threads=1 --baseline ranks=1
    has_rows 'ranks threads speedup efficiency' "${rows[@]}"
    expect 0 report runs --baseline ranks=1,threads=1 --y efficiency -o r.svg
    holds "$(<r.svg)" 'ranks=1,threads=1' 0.75
    samples in.csv nodes,threads,seconds '1,1 12' '1,2 6' '2,1 6' '2,2 4'
    expect 0 summary in.csv --baseline nodes=1,threads=1
    has_rows 'nodes threads speedup efficiency' "${rows[@]}"
}

@test "threads that the resources do not show count in the efficiency" {
    hybrid 'tasks = p.ranks, cpus_per_task = 4'
    expect 0 summary runs --baseline ranks=1,threads=1
    has_rows 'ranks threads efficiency' 1,1,1 1,2,1 2,1,1 2,2,0.75
}

@test "no part of a baseline is dropped" {
    local typed words
    samples in.csv nodes,threads,seconds '1,1 12' '1,2 6' '2,1 6'
    while read -r typed words; do
        expect 2 summary in.csv --baseline "$typed"
        says "$words"
        expect 2 report in.csv --baseline "$typed" -o r.html
        says "$words"
    done <<'END'
nodes=1,thraeds=9 did you mean "threads"
nodes=1,threads=9 no row has threads=9
nodes=2,threads=2 no row has all of
nodes=1,9 one value of nodes
nodes=1,threads one value of nodes
nodes=1,nodes=2 one value of nodes
nodes=1,threads>1 expected COLUMN=VALUE
nodes!=1 expected COLUMN=VALUE
END
    samples flags.csv flags,seconds '"-O2,arch=a" 4' '-O2 2'
    expect 0 summary flags.csv --baseline flags=-O2,arch=a --pivot flags
    holds "$output" 2,1
}

@test "two hosts are judged by their repeats" {
    samples in.csv host,seconds 'a 10 10.1 9.9' 'b 13 13.1 12.9'
    expect 1 summary in.csv --outliers host
    has_rows host b
}

@test "a point's facts override its job's, and the monitor's are metrics" {
    store s a
    plan n '1 1 1 0 8;1 1 1 0 9' metrics=t metric_directions=lower commit=abc+ 'setup_names=cpu|env CFLAGS' 'setup_values=x|-O3'
    printf '#fact monitor yes\n#fact cpu_list 0-7\n' >>"$RESULTS"
    record 0 't\n1\n3\n' && record 1 't\n2\n'
    sed -i 's/^#begin 0$/&\n#fact cpu_list 4\n#fact gpu_energy_j 12.5/' "$RESULTS"
    expect 0 aggregate runs --with cpu_list,commit,environment
    has_rows 'n cpu_list commit environment gpu_energy_j' 8,4,abc+,CFLAGS=-O3,12.5 8,4,abc+,CFLAGS=-O3,12.5 9,0-7,abc+,CFLAGS=-O3,
    expect 0 summary runs
    has_rows 'n metric count median' 8,t,2,2 8,gpu_energy_j,1,12.5 9,t,1,2 9,gpu_energy_j,0,
    expect 0 summary runs --best n
    has_rows metric t t
}

@test "a point that was cut short is not said to be waiting" {
    store s a
    plan n '1 1 1 0 8;1 1 1 0 9'
    record 0 't\n1\n'
    echo '#begin 1' >>"$RESULTS"
    expect 1 aggregate runs
    says '1 began and did not end (n=9 repeat=1)' 'time limit'
    never_says 'no result yet'
    echo '#last interrupted' >>"$RESULTS"
    expect 1 aggregate runs
    says 'cut short' 'whether the scheduler has requeued the job; if it has not, run the sweep again'
    echo 'return { run = "sleep 20", resources = { time = "1s" } }' >slow.lua
    expect 1 run slow.lua --site local --dir slow
    expect 1 aggregate slow
    says '1 failed' 'raise resources.time'
}

@test "tables say how many points were replaced or forgotten, and @all has them" {
    cat >s.lua <<END
return { params = { n = { 1, 2, 3 } }, run = "echo t; cat $PWD/seconds", results = "stdout" }
END
    echo 5 >seconds && expect 0 run s.lua --site local
    echo 7 >seconds && expect 0 run s.lua --site local --redo --where n=1
    expect 0 forget runs --where 'n>2'
    expect 0 aggregate runs
    has_rows 'n t' 1,7 2,5
    says '1 point was replaced' '1 point was forgotten' PATH@all
    expect 0 summary runs@all
    has_rows 'n count median' 1,2,6 2,1,5 3,1,5
}

@test "options that a command does not use are refused" {
    put in.csv 'n,t\n1,2\n'
    expect 2 aggregate in.csv --work n
    expect 2 compare in.csv in.csv --metric t=lower --work n
    expect 2 summary in.csv --work n
}
