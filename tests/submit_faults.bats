# Faults of the scheduler's commands and of qsweep itself. After each, the sweep finishes with every point once.
# shellcheck disable=SC2016 # the wrappers expand later
load helpers
load sweeps
load cluster

setup_file() { start_cluster; }
teardown_file() { stop_cluster; }
teardown() { empty_queue; }

setup() {
    enter_cluster
    counting_sweep 4 'resources = { time = "30m" },'
}

TIMEOUT='echo "sbatch: error: Batch job submission failed: Socket timed out on send/recv operation" >&2; exit 1'

finishes() { expect 0 run count.lua --site "${1:-lab}" && each_point_once 4 && await queue_is_empty; }

@test "sbatch times out after accepting the job" {
    for site in lab tgcc; do
        rm -rf runs && : >"$TALLY/finished"
        wrap sbatch <<<"real \"\$@\" >/dev/null; $TIMEOUT"
        finishes $site
        equals "$(wc -l <sbatch.calls)" 1
    done
}

@test "sbatch times out without accepting the job" {
    wrap sbatch <<<"((CALL > 2)) || { $TIMEOUT; }; real \"\$@\""
    finishes
}

@test "a job that turns up after its timeout was settled runs nothing" {
    wrap sbatch <<<"((CALL > 1)) || { $TIMEOUT; }; real ../1/job-1.sh >/dev/null; real \"\$@\""
    expect 0 submit count.lua --site lab
    await queue_is_empty
    finishes
    equals "$(tail -qn 1 runs/count/lab/1/*.record | sort -u)" '#last withdrawn its points were planned again'
}

@test "such a job is cancelled if it is still waiting" {
    wrap sbatch <<<"((CALL > 1)) || { $TIMEOUT; }; real --hold ../1/job-1.sh >/dev/null; real \"\$@\""
    finishes
}

@test "sbatch prints a banner, and the cluster behind the id" {
    counting_sweep 4 'resources = { time = "30m" }, build = "true",'
    wrap sbatch <<<'printf "Quota: 93 of 100\n2027\n"; echo "$(real "$@");testbed"; echo "Have a nice day"'
    finishes
    holds "$(tail -n 1 sbatch.calls)" "afterany:$(head -n 1 runs/count/lab/1/ids | cut -f 3) "
    expect 0 status --points
    [[ $(columns job_id | head -n 1) == "$(tail -n 1 runs/count/lab/1/ids | cut -f 3)_0" ]]
}

@test "a refusal for good shows the scheduler's words and exits 1" {
    for command in submit run; do
        expect 1 $command count.lua --site slurm --partition absent
        says 'Invalid partition name specified'
    done
    expect 1 status
    says '4 failed' 'Invalid partition name specified'
    rm -r runs
    wrap sbatch <<<'((CALL > 1)) || set -- -p absent "$@"; real "$@"'
    expect 1 run count.lua --site lab
    finishes
}

@test "a refused build job ends the run, however little room the queue has" {
    echo 'return { extends = "slurm", limits = { max_jobs = 1, poll = "1s" } }' >sites/tight.lua
    counting_sweep 4 'resources = { time = "30m" }, build = "true",'
    expect 1 run count.lua --site tight --partition absent
    says 'Invalid partition name specified'
}

@test "a submit limit that the site did not know is met by topping up" {
    counting_sweep 4 'resources = { time = "1h" },' 'until [[ -e $TALLY/go ]]; do sleep 0.05; done'
    wrap sbatch <<'END'
if grep -q '^#SBATCH --array' "${!#}" || [[ -n $(squeue -h) ]]; then
    echo 'sbatch: error: QOSMaxSubmitJobPerUserLimit' >&2
    echo "sbatch: error: Batch job submission failed: Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)" >&2
    exit 1
fi
real "$@"
END
    expect 1 submit count.lua --site lab
    says 'submitted 1 point in 1 job' '3 points remain'
    touch "$TALLY/go"
    finishes
}

@test "while squeue fails, points are unknown and nothing is submitted" {
    counting_sweep 4 'resources = { time = "30m" },' 'until [[ -e $TALLY/go ]]; do sleep 0.05; done'
    expect 0 submit count.lua --site lab
    wrap squeue <<<'echo "slurm_load_jobs error: Unable to contact slurm controller (connect failure)" >&2; exit 1'
    wrap sbatch <<<'real "$@"'
    expect 1 status
    says '4 unknown' 'Unable to contact slurm controller'
    expect 1 submit count.lua --site lab
    expect 1 cancel
    [[ ! -s sbatch.calls ]]
    rm bin/squeue && touch "$TALLY/go"
    finishes
}

@test "run outlasts a controller that stops answering for a while" {
    counting_sweep 4 'resources = { time = "30m" },' 'sleep 2'
    wrap squeue <<<'((CALL < 2 || CALL > 4)) || exit 1; real "$@"'
    finishes
}

@test "a state that nobody has seen is live, and so are the tasks of a pending array" {
    echo 'return { extends = "lab", directives = { "--hold" } }' >sites/held.lua
    expect 0 submit count.lua --site held
    wrap sbatch <<<'real "$@"'
    for rewrite in 's/PENDING/HIBERNATING/' '1d; s/_1|/_[0-1%2]|/' '1d; s/_1|/_[0,1]|/'; do
        wrap squeue <<<"real \"\$@\" | grep PENDING | sed '$rewrite'"
        expect 0 submit count.lua --site held
        says '4 in the queue already'
    done
    [[ ! -s sbatch.calls ]]
    rm bin/squeue
    scontrol release "$(squeue -ho %F | head -n 1)"
    finishes held
}

@test "a job that was purged without a word is unknown for a moment, and then failed" {
    wrap sbatch <<<'((CALL > 1)) || { echo 999; exit; }; real "$@"'
    wrap sacct <<<'exit 1'
    expect 0 submit count.lua --site lab
    await states_are 'failed failed failed failed'
    finishes
    [[ ! -s sacct.calls ]]
}

@test "results that show up seconds after their job has gone are waited for" {
    echo 'return { extends = "lab", limits = { file_lag = "60s" } }' >sites/nfs.lua
    expect 0 submit count.lua --site nfs
    await queue_is_empty
    mkdir late && mv runs/count/nfs/1/*.record late
    states_are 'unknown unknown unknown unknown'
    expect 1 submit count.lua --site nfs
    says 'files may lag'
    (sleep 2 && mv late/* runs/count/nfs/1) 3>&- &
    finishes nfs
}

@test "submits at once queue each point once" {
    wrap sbatch <<<'sleep 0.5; real "$@"'
    local submitters=()
    for _ in {1..4}; do
        qsweep submit count.lua --site lab &
        submitters+=($!)
    done
    for submitter in "${submitters[@]}"; do wait "$submitter"; done
    equals "$(wc -l <sbatch.calls)" 1
    finishes
}

@test "kill -9 of qsweep at any step loses nothing and doubles nothing" {
    command -v strace >/dev/null || skip 'no strace'
    counting_sweep 4 'resources = { time = "30m" }, build = "true", sources = { "sites" },'
    local step call ended killed=0
    for call in rename sendto; do
        for ((step = 1; ; step++)); do
            rm -rf runs && : >"$TALLY/finished"
            ended=0
            ASAN_OPTIONS=detect_leaks=0 strace -o /dev/null -e "inject=/^$call:signal=KILL:when=$step" \
                "$QSWEEP" submit count.lua --site lab 3>&- || ended=$?
            finishes
            ((ended != 0)) || break
            killed=$((killed + 1))
        done
    done
    ((killed >= 10))
}

@test "kill -9 of qsweep and its shell while sbatch is at work" {
    for moment in 'kill -KILL -- "-$(ps -o sid= -p $$ | xargs)" "$(<"$TALLY/pid")"; exit' \
        'real "$@"; kill -KILL -- "-$(ps -o sid= -p $$ | xargs)" "$(<"$TALLY/pid")"; exit'; do
        rm -rf runs && : >"$TALLY/finished"
        wrap sbatch <<<"((CALL > 1)) || { $moment; }; real \"\$@\""
        run -137 bash -c 'echo $$ >"$TALLY/pid"; exec "$QSWEEP" submit count.lua --site lab' 3>&-
        finishes
    done
}

@test "SBATCH_* and a parent job's SLURM_* do not reach the job" {
    counting_sweep 4 '' 'launch true; [[ $SLURM_JOB_PARTITION == cpu ]]'
    SBATCH_PARTITION=gpu SBATCH_JOB_NAME=other SBATCH_ARRAY_INX=5-6 SQUEUE_PARTITION=gpu SLURM_ARRAY_TASK_ID=7 \
        SLURM_JOB_ID=4242 SLURM_MEM_PER_NODE=99999 SLURM_NTASKS_PER_NODE=64 finishes
}

@test "cancel names the cluster that the jobs were sent to" {
    echo 'return { extends = "lab", directives = { "--clusters=far" } }' >sites/far.lua
    counting_sweep 1 '' 'sleep 60'
    wrap sbatch <<<'sed /--clusters/d "${!#}" >../../job.sh; echo "$(real --parsable ../../job.sh);far"'
    wrap squeue <<<'unset SLURM_CLUSTERS; real "${@/--clusters=far/--all}"'
    wrap scancel <<<"echo \"\$SLURM_CLUSTERS\" >$PWD/cluster; unset SLURM_CLUSTERS; real \"\$@\""
    expect 0 submit count.lua --site far
    expect 0 cancel
    equals "$(<cluster)" far
}
