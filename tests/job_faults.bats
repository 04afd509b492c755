# Faults that hit a job in the middle of its pack, and a controller that is down.
# shellcheck disable=SC2016 # the sweeps' commands expand later
load helpers
load sweeps
load cluster

setup_file() { TESTBED_EXTRA_CONF='MessageTimeout=2' start_cluster; }
teardown_file() { stop_cluster; }
teardown() { empty_queue; }

setup() {
    enter_cluster
    counting_sweep 3 '' 'while [[ $n == 2 && ! -e $TALLY/go ]]; do sleep 0.05; done'
    expect 0 submit count.lua --site lab
    await has_started 2
    JOB=$(squeue -ho %i)
}

finishes() {
    touch "$TALLY/go"
    expect 0 run count.lua --site lab && each_point_once 3 && await queue_is_empty
}

@test "a cancelled job keeps its finished points" {
    scancel "$JOB"
    await queue_is_empty
    expect 1 status --points
    has_columns 'n reason' '1 ' '2 the job was stopped (CANCELLED) during this point' \
        '3 the job was stopped (CANCELLED) before this point'
    finishes
}

@test "a requeued job skips its finished points, and is not submitted again" {
    scontrol requeue "$JOB"
    await eval '[[ $(squeue -ho %T) == PENDING ]]'
    states_are 'done queued queued'
    # Slurm holds a requeued job back for two minutes, and fails one that starts in the second of its requeue.
    sleep 2
    await scontrol update JobId="$JOB" StartTime=now
    finishes
    equals "$(echo runs/count/lab/[0-9]*)" runs/count/lab/1
}

@test "a job killed without warning keeps its finished points" {
    scancel --signal=KILL --full "$JOB"
    pkill -KILL -f "TALLY='$TALLY'" || true
    await queue_is_empty
    finishes
    [[ -z $(find runs -name '*.tmp') ]]
}

@test "while the controller is down, nothing is submitted again" {
    kill -STOP "$(<"$CLUSTER/pid/slurmctld")"
    run states
    kill -CONT "$(<"$CLUSTER/pid/slurmctld")"
    equals "$output" 'done unknown unknown'
    finishes
    equals "$(starts)" 3
}
