# One store with two users, two clusters, or the jobs of an earlier release, on a real Slurm.
load helpers
load sweeps
load cluster

setup_file() { start_cluster; }
teardown_file() { stop_cluster; }

setup() {
    enter_cluster
    FIRST_CONF=$SLURM_CONF
}

teardown() {
    export SLURM_CONF=$FIRST_CONF
    [[ -z ${SECOND-} ]] || { "$ROOT/tests/parts/slurm-testbed" stop "$SECOND" && rm -rf "$SECOND"; }
    [[ -z ${COMMON-} ]] || { scancel --user=nobody && rm -rf "$COMMON"; }
    empty_queue
}

as() { setpriv --reuid "$1" --regid 61000 --clear-groups env HOME=/nonexistent PATH=/usr/bin:/bin ./qsweep "${@:2}" 3>&-; }

@test "a second user sees the first one's points as running, and neither submits nor cancels them" {
    ((EUID == 0)) || skip 'needs root, to be two users'
    COMMON=$(mktemp -d /tmp/qsweep-common.XXXXXX)
    chmod 755 "$CLUSTER" && chgrp 61000 "$COMMON" && chmod 2775 "$COMMON"
    cd "$COMMON" && cp "$QSWEEP" qsweep && umask 002
    echo 'return { scheduler = "slurm", limits = { file_lag = "0s" } }' >lab.lua
    sweep s <<<"run = 'id -un >>$PWD/ran; sleep 100'"
    as nobody submit s.lua --site ./lab.lua
    await test -s ran
    run -0 --separate-stderr as daemon status
    has_columns 'running failed' '1 0'
    run -0 as daemon submit s.lua --site ./lab.lua
    prints '1 in the queue already'
    run -1 as daemon cancel
    prints 'cannot cancel: the live jobs of the user nobody'
    lacks "$output" cancelled
    equals "$(squeue -h -o %u) $(<ran)" 'nobody nobody'
}

@test "two clusters on one file system each measure, and neither asks about the other's jobs" {
    # shellcheck disable=SC2016 # for the sweep to expand
    sweep s <<<'params = { wait = 0 }, run = [[sleep $wait; echo on,t; echo "$SLURM_CLUSTER_NAME,1"]], results = "stdout"'
    expect 0 run s.lua --site lab
    local settings
    SECOND=$(mktemp -d /tmp/qsweep-slurm.XXXXXX)
    settings=$(TESTBED_EXTRA_CONF=ClusterName=second "$ROOT/tests/parts/slurm-testbed" start "$SECOND" 3>&-)
    eval "$settings"
    expect 0 run s.lua --site lab
    says 'and is now second'
    expect 0 aggregate runs
    equals "$(columns on | sort -u | wc -l)" 2
    expect 0 submit s.lua --site lab --set wait=100
    SLURM_CONF=$FIRST_CONF expect 1 status
    says 'its jobs are on the cluster second'
    SLURM_CONF=$FIRST_CONF expect 1 cancel
    expect 0 cancel
    says 'cancelled 1 job'
}

@test "a store of format 1 with a job still in the queue gets nothing submitted, and keeps its rows" {
    cp -R "$ROOT/tests/fixtures/store-1/." .
    sed -i "s/^home_inode\t.*/home_inode\t$(stat -c %i stored/old/lab)/" stored/old/lab/*/plan # or it would be a copy
    rm stored/old/lab/1/job-1.1.1.csv
    expect 1 aggregate stored
    local rows=$output
    sbatch --hold --array=1 --job-name="$(sed -n 's/^name\t//p' stored/old/lab/1/plan).job-1" --wrap true
    CFLAGS=-O1 expect 0 submit old.lua --site lab.lua --dir stored
    says '3 were done and 3 in the queue already'
    never_says submitted
    expect 1 aggregate stored
    prints_only "$rows"
    CFLAGS=-O2 expect 0 plan old.lua --site lab.lua --dir stored
    says 'env CFLAGS was -O1, and is now -O2'
    has_columns to_run 6
}
