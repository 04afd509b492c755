# Stores that have lost files, that hold private ones, or that have many.
# shellcheck disable=SC2154 # bats sets stderr
load helpers
load sweeps

setup() { enter_sandbox; }

@test "a purged source file is put back" {
    mkdir data && echo 1 >data/a && echo 2 >data/b
    # shellcheck disable=SC2016 # for the sweep to expand
    sweep s <<<'sources = "data", build = [[cat "$SRC"/data/* >all]], run = [[echo t; wc -l <"$BUILD/all"]], results = "stdout"'
    expect 0 run s.lua --site local
    rm runs/s/local/src/*/data/b
    expect 0 run s.lua --site local --label again
    says 'had lost 1 file'
    has_columns median 2
}

@test "a lost plan costs only its own submission" {
    counting_sweep 2
    expect 0 run count.lua --site local
    counting_sweep 4
    expect 0 run count.lua --site local
    rm runs/count/local/1/plan
    expect 1 aggregate runs
    says 'runs/count/local/1 has lost its plan'
    has_columns n 3 4
    expect 0 run count.lua --site local
    equals "$(xargs <"$TALLY/finished")" '1 2 3 4 1 2'
}

@test "a submission whose whole folder has gone is named" {
    sweep gap <<<'params = { n = { 1 } }, run = "true"'
    for n in 1 2 3 4; do expect 0 run gap.lua --site local --set n=$n; done
    rm -r runs/gap/local/{1,2}
    expect 0 aggregate runs/gap
    has_columns n 3 4
    says 'runs/gap/local/1 to 2 has lost'
    rm runs/gap/local/store
    expect 1 status runs/gap
    says 'makes it again'
}

@test "a lost point list or store file is made again, and nothing runs twice" {
    counting_sweep 2
    expect 0 run count.lua --site local
    rm runs/count/local/points/* runs/count/local/store
    expect 0 run count.lua --site local
    each_point_once 2
}

@test "copies are no more readable than the files that they came from" {
    umask 022
    mkdir -m 700 private && echo hunter1 >private/key && echo hunter2 >.env && echo open >public
    sweep s <<<'sources = { ".env", "public", "private" }, sites = { ["local"] = { env = { T = "hunter3" } } },
        build = "true", run = "true"'
    chmod 600 .env s.lua
    expect 0 run s.lua --site local
    equals "$(grep -rhao 'hunter[0-9]' runs | sort -u | xargs)" 'hunter1 hunter2 hunter3'
    equals "$(find runs -type f -perm /077 -exec grep -l hunter {} +)" ''
    equals "$(stat -c %a runs/s/local/src/*/public)" 644
}

@test "-o is checked before the sweep runs" {
    counting_sweep 1
    expect 1 run count.lua --site local -o missing/local/out.csv
    says 'cannot write missing/local/out.csv: No such file'
    expect 2 run count.lua --site local -o .
    equals "$(starts)" 0
    expect 0 run count.lua --site local -o runs/out.csv
}

@test "status in an empty folder says what to do" {
    expect 1 status
    says 'there is no run store in runs' 'qsweep run'
}

# render_jobs COUNT: a store with a job for each of so many points.
render_jobs() {
    echo 'return { scheduler = "slurm", limits = { job_time = "10m" } }' >lab.lua
    sweep s <<<"params = { n = range(1, $1) }, run = 'true'"
    expect 0 render s.lua --site lab.lua
}

# end_jobs FIRST LAST: writes their records. Each point takes 36 s, and the eighth fails.
end_jobs() {
    local task
    for ((task = $1; task <= $2; task++)); do
        printf '#fact host node%d\n#begin %d\n#end j %d %d 1 36000000 why\n#last finished\n' \
            "$task" "$task" "$task" $((task == 7)) >"runs/s/lab/1/job-1.$task.1.record"
    done
}

@test "a second status opens no finished file, and its cache can be cut or deleted" {
    local cache=runs/s/lab/.status-cache
    render_jobs 70
    end_jobs 0 69
    expect 1 status
    has_columns 'done failed node_hours' '69 1 0.70'
    (($(columns store_size) > 10000))
    local first=$output$stderr
    ASAN_OPTIONS=detect_leaks=0 strace -f -o calls -e trace=openat "$QSWEEP" status >second 2>&1 || true
    equals "$(grep -c '[.]record' calls)" 0
    grep -q '1 failed (n=8 repeat=1): why' second
    truncate -s 1000 $cache
    expect 1 status
    holds "$first" "$output"
    rm $cache
    expect 1 status
    holds "$first" "$output"
}

@test "the cache keeps old jobs beside new ones" {
    render_jobs 600
    end_jobs 0 199
    expect 1 status
    end_jobs 200 599
    expect 1 status
    ASAN_OPTIONS=detect_leaks=0 strace -f -o calls -e trace=openat "$QSWEEP" status >third 2>&1 || true
    equals "$(grep -c '[.]record' calls)" 0
    expect 1 status
    has_columns 'done failed node_hours' '599 1 6.00'
    expect 0 status --points --where host=node0,node199,node200,node599
    has_columns n 1 200 201 600
}

@test "of many jobs, the first record of a point counts, and forget acts after all of them" {
    render_jobs 600
    end_jobs 0 599
    printf '#fact host late\n#begin 0\n#end j 0 0 1 1\n#last finished\n' >runs/s/lab/1/job-1.0.2.record
    expect 0 forget runs --where n=8,600
    expect 0 aggregate runs
    equals "$(columns n host)" "$(for n in {1..7} {9..599}; do echo "$n node$((n - 1))"; done)"
}

@test "of many records that cannot be read, the first is named" {
    render_jobs 600
    end_jobs 0 599
    rm runs/s/lab/1/job-1.{300,301,590}.1.record
    mkdir runs/s/lab/1/job-1.{300,301,590}.1.record
    expect 1 status
    says 'cannot read runs/s/lab/1/job-1.300.1.record: Is a directory'
}

@test "a store's size follows a job at work, and is remembered once no job is" {
    local folder=runs/s/lab/1 before
    render_jobs 2
    end_jobs 0 1
    mkdir -p $folder/job-1.0.1.tmp $folder/keep/0
    touch $folder/job-1.0.log
    touch -d '1 hour ago' $folder
    expect 0 status
    before=$(columns store_size)
    equals "$before" $((1024 * $(du -skc $folder runs/s/lab/points | awk 'END { print $1 }')))
    head -c 1M /dev/urandom >>$folder/job-1.0.log
    expect 0 status
    (($(columns store_size) >= before + 1048576))
    rmdir $folder/job-1.0.1.tmp
    touch -d '1 hour ago' $folder
    expect 0 status
    grep -q ' 1$' runs/s/lab/.sizes
}

size_by_du() { echo $((1024 * $(du -skc runs/s/lab/[0-9]* runs/s/lab/points | awk 'END { print $1 }'))); }

@test "the size of many jobs is that of du, and only a job at work has its files looked up again" {
    local folder=runs/s/lab/1 task
    render_jobs 100
    end_jobs 0 97
    for task in {0..99}; do echo "job $task" >"$folder/job-1.$task.log"; done
    printf '#fact host node98\n' >$folder/job-1.98.1.record
    mkdir -p $folder/job-1.98.1.tmp $folder/keep/0
    echo kept >$folder/keep/0/mesh
    touch -d '1 hour ago' $folder $folder/keep
    expect 1 status
    equals "$(columns store_size)" "$(size_by_du)"
    head -c 100K /dev/urandom | tee -a $folder/job-1.9[89].log >$folder/keep/0/mesh
    ASAN_OPTIONS=detect_leaks=0 strace -f -o calls -e trace=%file "$QSWEEP" status >second 2>&1 || true
    equals "$(grep -oE 'job-1[.][0-9]+[.](log|1[.]record)' calls | sort -u | xargs)" \
        'job-1.98.1.record job-1.98.log job-1.99.log'
    expect 1 status
    equals "$(columns store_size)" "$(size_by_du)"
}

@test "the size of many jobs counts a restarted job's log once, and remembers the saved files" {
    local folder=runs/s/lab/1
    render_jobs 100
    end_jobs 0 99
    mkdir -p $folder/keep/0
    head -c 100K /dev/urandom | tee $folder/job-1.5.log >$folder/keep/0/mesh
    expect 1 status
    cp $folder/job-1.5.{1,2}.record
    touch -d '1 hour ago' $folder $folder/keep
    expect 1 status
    equals "$(columns store_size)" "$(size_by_du)"
    grep -q ' 1/keep$' runs/s/lab/.sizes
    # A job that came and went has changed the plan's folder, but not the one above its saved files.
    head -c 100K /dev/urandom >$folder/keep/0/more
    touch $folder
    expect 1 status
    equals "$(columns store_size)" "$(size_by_du)"
}

@test "the cache has no fact of a node, and --where still finds each" {
    local cache=runs/s/lab/.status-cache
    render_jobs 70
    end_jobs 0 69
    printf '#fact job_id 77_0\n#fact cpu Uncommon\n#begin 0\n#end j 0 3 1 1 a\ttab\n#last finished\n' \
        >runs/s/lab/1/job-1.0.1.record
    expect 1 status --points --where cpu=Uncommon
    has_columns n 1
    expect 1 status
    equals "$(grep -ac Uncommon $cache)" 0
    expect 1 status --points --where n=1
    has_columns 'job_id reason' $'77_0 a\ttab'
    expect 1 status --where cpu=Uncommon
    has_columns 'points store_size' "1 $(size_by_du)"
}

@test "status follows facts that change within a job" {
    render_jobs 70
    end_jobs 0 69
    printf '#fact host a\n#begin 0\n#end j 0 3 1 1 a\ttab\n#fact host b\n#begin 1\n#end j 1 0 1 1\n#fact host c\n#last finished\n' \
        >runs/s/lab/1/job-1.0.1.record
    for _ in first second; do
        expect 0 status --points --where host=b
        has_columns n 2
        expect 1 status --points --where host=a
        has_columns 'n reason' $'1 a\ttab'
    done
}
