#!/usr/bin/env bats
load results

@test "the statistics agree with Python's, also for large close values" {
    command -v python3 >/dev/null || skip 'python3 is not installed'
    python3 - "$QSWEEP" <<'PYTHON'
import csv, math, random, statistics, subprocess, sys
rng, groups = random.Random(1), {}
with open("in.csv", "w") as file:
    print("g,x", file=file)
    for _ in range(5000):
        g = rng.randrange(40)
        x = [rng.random(), 1e12 + rng.randrange(9) / 8, rng.gauss(0, 1e-7), round(rng.uniform(1, 999), 2)][g % 4]
        groups.setdefault(str(g), []).append(x)
        print(f"{g},{x!r}", file=file)
rows = list(csv.DictReader(subprocess.check_output([sys.argv[1], "summary", "in.csv", "--by", "g"], text=True).splitlines()))
assert [row["g"] for row in rows] == [str(g) for g in range(40)]
for row in rows:
    values = groups[row["g"]]
    for name, exact in dict(count=len, min=min, max=max, median=statistics.median).items():
        assert float(row[name]) == exact(values), (name, row)
    for name, exact in dict(mean=statistics.mean, stddev=statistics.stdev).items():
        assert math.isclose(float(row[name]), exact(values), rel_tol=1e-15), (name, row)
PYTHON
}

@test "missing cells are never 0, and one value has no stddev" {
    put in.csv 'k,t\na,4\na,\na,nan\na,[N/A]\na,[Not Supported]\nb,N/A\n'
    expect 0 summary in.csv --by k
    prints_only "$(lines_of k,metric,count,min,median,mean,stddev,max,median_low,median_high a,t,1,4,4,4,,4,, b,t,0,,,,,,,)"
}

@test "groups sort naturally, with numbers as numbers" {
    put in.csv 'k,t\nn10,1\n10,1\n1MiB,1\nn9,1\n-2,1\n,1\n9.5,1\n512KiB,1\n1e2,1\n'
    expect 0 summary in.csv --by k
    has_rows 'k count' ,1 -2,1 9.5,1 10,1 1e2,1 512KiB,1 1MiB,1 n9,1 n10,1
}

@test "a group column named like a statistic becomes group_NAME" {
    put in.csv 'count,metric,group_count,t\n1,a,2,3\n'
    expect 0 summary in.csv --by count,metric,group_count
    prints group_group_count,group_metric,group_count,metric,count,min
}

@test "units in cells are read, and a column that mixes them is refused by file and line" {
    put a.csv 'w,t\n33.5 W,5ms\n34.5 W,7ms\n'
    put b.csv 'w,t\n34 W,6ms\n34 W,900us\n'
    expect 1 summary a.csv b.csv
    has_rows 'metric median' w,34
    says 'b.csv: line 3: column "t" mixes units: us here, and ms at a.csv: line 2'
}

@test "2,816 is read only where its column tells what the comma is" {
    put thousands.csv 'k,t\na,"2,816"\nb,"1,362.20"\n'
    put decimal.tsv 'k\tt\nc\t2,816\nd\t65,77\n'
    expect 0 summary thousands.csv decimal.tsv --by k
    has_rows median 2816 1362.2 2.816 65.77
    put unclear.csv 'k,t\na,12\na,"2,816"\n'
    expect 1 summary thousands.csv unclear.csv --by k
    prints_only ''
    says 'unclear.csv: line 3: "2,816" in column "t" is ambiguous'
    put points.csv 'n;t\n1.024;0,5\n'
    expect 1 summary points.csv
    says '"1.024" in column "n" is ambiguous'
}

@test "a word among numbers is named and left out, and a column of words is no metric" {
    put in.csv 'k,t\ncopy,1\nadd,timeout\nmul,3\n'
    expect 1 summary in.csv
    has_rows 'metric count mean' t,2,2
    says 'line 3: "timeout" in column "t"' 'whatever their k'
    expect 2 summary in.csv --metric tt
    says 'did you mean "t"'
    expect 2 summary in.csv --by kernel
}

scaling_store() {
    store halo "$1"
    plan per_node '1 1 2 0 2;1 2 4 0 2;1 1 4 0 4;1 2 8 0 4;2 1 2 0 2' partition="$2" keys=k metrics='t|bw' metric_directions='lower|higher'
    local row times=(8 5 4 2 8)
    for row in {0..4}; do record "$row" "k,t,bw,other\ncopy,${times[row]},$((40 / times[row])),1\nadd,1,1,1\n"; done
}

@test "stores are grouped by tags, parameters, resources and keys, and show their metrics" {
    scaling_store a rome
    expect 0 summary runs --where per_node=2 --where nodes=1
    equals "${lines[0]}" sweep,site,partition,toolchain,label,revision,gpu,per_node,nodes,tasks,cpus_per_task,gpus,k,metric,count,min,median,mean,stddev,max,median_low,median_high
    has_rows 'k metric count median' add,t,2,1 add,bw,2,1 copy,t,2,8 copy,bw,2,5
    expect 0 summary runs --by host --metric elapsed_s
    has_rows 'host count median' node1,5,0.75
}

@test "the table format lifts what is the same everywhere, and rounds" {
    store s a
    plan n '1 1 1 0 1;1 1 1 0 20'
    record 0 't\n1.23456 ms\n'
    record 1 't\n123456.7 ms\n'
    expect 0 summary runs --format table
    prints_only "$(lines_of \
        'sweep=s  site=a  revision=aaaa1111  nodes=1  tasks=1  cpus_per_task=1  gpus=0  (one value each)' \
        ' n  t (ms)' \
        ' 1   1.235' \
        '20  123457')"
}

@test "a baseline gives speedup and efficiency either way up, though tasks change with nodes" {
    scaling_store a rome
    expect 0 summary runs --baseline nodes=1 --where k=copy
    has_rows 'per_node nodes metric speedup efficiency' 2,1,t,1,1 2,1,bw,1,1 2,2,t,1.6,0.8 2,2,bw,1.6,0.8 \
        4,1,t,1,1 4,1,bw,1,1 4,2,t,2,1 4,2,bw,2,1
    expect 2 summary runs --baseline nodes=3
    says 'no row has nodes=3'
}

@test "a baseline over plain files needs a direction unless the metric is a time" {
    put in.csv 'k,nodes,time_s,score\na,2,8,1\na,8,4,3\nb,8,1,1\n'
    expect 0 summary in.csv --by k --baseline nodes=2 --metric time_s,score=higher
    has_rows 'speedup efficiency' 1,1 1,1 2,0.5 3,0.75 , ,
    says '2 rows have no baseline'
    expect 2 summary in.csv --by k --baseline nodes=2 --metric score
    says score=higher
}

@test "a pivot puts sites side by side, though their partitions differ" {
    scaling_store a rome
    scaling_store b milan
    expect 0 summary runs --pivot site --where k=copy --where per_node=2 --metric t
    has_rows 'partition nodes a b' '?,1,8,8' '?,2,5,5'
    expect 0 summary runs --by k --pivot nodes --statistic max --metric t
    prints_only "$(lines_of k,metric,1,2 add,t,1,1 copy,t,8,5)"
    expect 0 summary runs --by k --pivot metric
    prints_only "$(lines_of k,t,bw add,1,1 copy,5,8)"
}

@test "a combined table is summed up like the stores that it came from" {
    scaling_store a rome
    qsweep aggregate runs --where k=copy -o all.csv
    expect 0 summary all.csv --metric t=lower --baseline nodes=1
    has_rows 'site per_node nodes count speedup' a,2,1,2,1 a,2,2,1,1.6 a,4,1,1,1 a,4,2,1,2
}

@test "a baseline over plain files keeps their parameters apart" {
    put in.csv 'n,threads,time\n10,1,10\n10,2,5\n1000,1,1000\n1000,2,500\n9000,2,9000\n'
    expect 0 summary in.csv --baseline threads=1 --metric time
    has_rows 'threads n speedup' 1,10,1 1,1000,1 2,10,2 2,1000,2 2,9000,
    says 'rows are matched on n too'
}

@test "what a summary passes over is named: a column of mostly text, a point without the metric" {
    put in.csv 'k,time,bw\na,OOM,1\nb,OOM,2\nc,3,3\n'
    expect 0 summary in.csv --by k
    says 'line 2: column "time" is taken for text, since it has "OOM"'
    store s a
    plan n '1 1 1 0 1;1 1 1 0 2' metrics=t metric_directions=lower
    record 0 't\n5\n' && record 1 'other\n5\n'
    expect 1 summary runs
    says "left out 1 table with no column that the sweep's metrics names" 'point n=2'
}

@test "--by says when it takes revisions together" {
    timed s a 5 label=old && timed s a 7 label=new revision=bbbb2222
    expect 0 summary runs --by n
    says 'several revisions of s are taken together'
    expect 0 summary runs --by n,label
    says_only ''
}

@test "a tag that differs keeps groups apart, among hundreds that do not" {
    local tags=() i
    for ((i = 0; i < 300; i++)); do tags+=(--tag "tag$i=value$i"); done
    mkdir -p in/a/x in/a/y in/b/x
    printf 'k,t\np,1\nq,2\n' >in/a/x/1.csv
    printf 'k,t\np,3\n' >in/a/y/1.csv
    printf 'k,t\np,4\np,6\n' >in/b/x/1.csv
    expect 0 summary in --path-tags '{first}/{last}/{job}.csv' "${tags[@]}" --metric t --threads 1 \
        --by "first,$(seq -s , -f 'tag%g' 0 199),k,$(seq -s , -f 'tag%g' 200 299),last"
    has_rows 'first tag0 tag199 k tag299 last median' a,value0,value199,p,value299,x,1 \
        a,value0,value199,p,value299,y,3 a,value0,value199,q,value299,x,2 b,value0,value199,p,value299,x,5
}
