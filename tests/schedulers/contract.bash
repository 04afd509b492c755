# What every scheduler must do. After each fault, every point has one row, and none has finished twice.
# Each contract_SCHEDULER.bats is a link to this file; beds.bash says where it then runs.
# shellcheck shell=bats disable=SC2016 # the wrappers and points expand later
load ../helpers
load ../sweeps
load beds

setup_file() { start_own_bed; }
teardown_file() { stop_beds; }
teardown() { leave_bed; }

setup() {
    enter_bed
    counting_sweep 4 'resources = { time = "30m" },' # two points in a job
}

finishes() { expect 0 run count.lua --site bed && each_point_once 4; }

# One job, whose second point waits for the file `go`.
stalling_sweep() {
    counting_sweep 4 "resources = { time = '${1:-10m}' }," '((n != 2)) || until [[ -e $TALLY/go ]]; do sleep 0.1; done'
}

# A scheduler may kill the point just before the job, which then gets further.
second_point_has_failed() { [[ $(states) =~ ^done\ failed(\ (done|failed)){2}$ ]]; }

# The job was stopped in its second point, and the next run does only what is missing.
resumes() {
    patiently queue_is_empty
    await second_point_has_failed
    touch "$TALLY/go"
    finishes
    equals "$(grep -cx 1 "$TALLY/started") $(grep -cx 2 "$TALLY/started")" '1 2'
}

@test "a build job and packed points run once, in the submitter's environment" {
    counting_sweep 4 "resources = { time = '30m' }, build = 'echo built >>$TALLY/builds'," \
        '[[ $TOKEN == "two words" && $LD_LIBRARY_PATH == */opt/lab* && $(command -v qsweep) ]]'
    TOKEN='two words' LD_LIBRARY_PATH=/opt/lab finishes
    equals "$(<"$TALLY/builds")" built
    expect 0 status --points
    [[ $SCHEDULER == local ]] || equals "$(columns job_id | sort -u | wc -l)" 2
}

@test "text that looks like a directive stays text" {
    local text='\n#SBATCH --hold\n#MSUB -q none\n#$ -h\n#OAR --hold\n#PBS -h\n#BSUB -H\n#flux: --urgency=0\n  flux: 3\n'
    sweep text <<END
params = { text = { "$text" } }, results = "stdout",
run = [[
cat >file <<'FILE'$(printf '%b' "$text")
FILE
printf 'in_value,in_file\\n%d,%d\\n' "\$(grep -c . <<<"\$text")" "\$(grep -c . file)"]],
END
    expect 0 run text.lua --site bed
    expect 0 aggregate runs
    has_columns 'in_value in_file' '8 8'
}

@test "a point that exits 99 or 100 fails, and is not queued again" {
    counting_sweep 2 'resources = { time = "1h" },' 'exit $((98 + n))'
    expect 1 run count.lua --site bed
    says 'exit status 99' 'exit status 100'
    await queue_is_empty
    equals "$(starts)" 2
}

@test "the submit command times out after the job was accepted" {
    wrap_submit <<<'real "$@" >/dev/null 2>&1; exit 124'
    [[ $SCHEDULER != local ]] || wrap_submit <<<'exec /usr/bin/nohup "$@" >/dev/null' # its id cannot get lost
    finishes
    equals "$(starts)" 4
}

@test "the submit command times out without accepting the job" {
    wrap_submit <<<'((CALL > 1)) || exit 124; real "$@"'
    [[ $SCHEDULER != local ]] || expect 1 run count.lua --site bed # a process that is gone has failed
    finishes
}

@test "while the server is down, nothing is taken for failed or submitted again" {
    stalling_sweep
    expect 0 submit count.lua --site bed
    await has_started 2
    wrap_submit <<<'real "$@"'
    server stop
    run qsweep submit count.lua --site bed
    [[ $(states) =~ ^done(\ (unknown|running|queued)){3}$ ]]
    equals "$(submits)" 0
    server start
    touch "$TALLY/go"
    finishes
    equals "$(starts)" 4
}

@test "the server goes down just as a job is submitted" {
    wrap_submit <<<'((CALL > 1)) || { touch "$TALLY/asked"; until [[ -e $TALLY/down ]]; do sleep 0.1; done; }; real "$@"'
    qsweep submit count.lua --site bed &
    local submitter=$!
    await test -e "$TALLY/asked"
    server stop
    touch "$TALLY/down"
    wait "$submitter" || true
    server start
    finishes
}

@test "a job that is killed loses only the point that was running" {
    stalling_sweep
    expect 0 submit count.lua --site bed
    await has_started 2
    kill_job "$(first_job_id)"
    resumes
}

@test "a job that reaches its time limit loses only the point that was running" {
    if [[ $SCHEDULER == local ]]; then # it has no limit but those of its points
        stalling_sweep 5s
        expect 1 run count.lua --site bed
        stalling_sweep
        resumes
        return
    fi
    stalling_sweep
    is_replayed || shorten_next_job
    expect 0 submit count.lua --site bed
    await has_started 2
    expire_job "$(first_job_id)"
    resumes
}

@test "two submitters at once queue each point once" {
    wrap_submit <<<'sleep 0.5; real "$@"'
    [[ $SCHEDULER != local ]] || rm bin/*
    qsweep submit count.lua --site bed &
    local other=$!
    qsweep submit count.lua --site bed
    wait "$other"
    finishes
    equals "$(starts)" 4
    equals "$(cat runs/count/bed/*/ids | wc -l)" "$([[ $SCHEDULER == flux ]] && echo 2 || echo 1)"
}

no_point_is_unknown() { [[ $(states) != *unknown* ]]; }

@test "cancel ends the build job and the jobs that wait for it" {
    counting_sweep 4 "resources = { time = '30m' },
        build = [[echo 0 >>$TALLY/started; until test -e $TALLY/go; do sleep 0.1; done]],"
    expect 0 submit count.lua --site bed
    await has_started 0
    [[ $(states) =~ ^((queued|running)\ ?){4}$ ]]
    expect 0 cancel
    patiently queue_is_empty
    touch "$TALLY/go"
    await no_point_is_unknown
    finishes
}
