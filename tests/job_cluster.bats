# A job's conditions, slots, prepare steps and shell, on a Slurm that preempts.
# shellcheck disable=SC2016 # the sweeps' commands expand later
load helpers
load sweeps
load cluster
load ssh

setup_file() {
    TESTBED_EXTRA_CONF='PreemptType=preempt/partition_prio
PreemptMode=CANCEL
PartitionName=low Nodes=n1 PriorityTier=1 GraceTime=60
PartitionName=high Nodes=n1 PriorityTier=9 PreemptMode=off' start_cluster && start_sshd
}
teardown_file() { stop_sshd && stop_cluster; }
setup() { enter_cluster; }
teardown() { empty_queue; }

@test "a preempted program that reports on TERM gives no row, and runs again" {
    echo 'return { scheduler = "slurm", limits = { poll = "1s" }, partitions = { low = { cores = 8 } } }' >sites/spot.lua
    counting_sweep 2 'resources = { time = "2m" },' \
        'launch bash -c "trap exit TERM; touch $TALLY/ready; until [ -e $TALLY/go ]; do sleep 0.1; done" || true'
    expect 0 submit count.lua --site spot
    await test -e "$TALLY/ready"
    sbatch -p high --exclusive -o /dev/null --wrap true
    await queue_is_empty
    expect 1 status --points
    has_columns 'n reason' '1 the job was preempted' '2 the job was preempted'
    touch "$TALLY/go"
    expect 0 run count.lua --site spot
    states_are 'done done'
}

@test "run measures a suspended point again" {
    counting_sweep 2 '' 'if [[ ! -e $TALLY/go ]]; then launch bash -c "touch $TALLY/go; sleep 600"; fi'
    qsweep run count.lua --site lab >/dev/null 2>&1 &
    # Slurm hangs for a minute on a job that is suspended while a step starts.
    await test -e "$TALLY/go"
    sleep 1
    scontrol suspend "$(squeue -ho %i)"
    scontrol resume "$(squeue -ho %i)"
    wait $!
    each_point_once 2
    equals "$(starts)" 3
}

@test "a partition of mixed cards gets a build for each architecture" {
    cat >bin/nvidia-smi <<'END'
#!/bin/bash
case $* in
*compute_cap*) [[ ${SLURMD_NODENAME-} == n1 ]] && echo 8.0 || echo 7.0 ;;
-L) for i in 0 1 2 3; do echo "GPU $i: NVIDIA A100 (UUID: GPU-${i}0)"; done ;;
esac
END
    chmod +x bin/nvidia-smi
    sweep s <<END
build = [[echo "\$CUDA_ARCH" >arch]], params = { n = { 1, 2 } }, resources = { gpus = 4, time = "1h" }, extract = { saw = "saw (.*)" },
run = [[echo >>"$PWD/started"; until ((\$(wc -l <"$PWD/started") == 2)); do sleep 0.1; done; echo saw \$(<"\$BUILD/arch") \$CUDA_ARCH]],
END
    expect 0 run s.lua --site lab --partition gpu
    expect 0 aggregate runs
    has_columns saw 'sm_70 sm_70' 'sm_80 sm_80'
}

@test "node_shared is no only for a job that has its node alone" {
    sweep s <<<'params = { alone = { true, false } }, resources = function(p) return { exclusive = p.alone } end, run = "true"'
    expect 0 run s.lua --site lab
    expect 0 aggregate runs --with node_shared
    has_columns 'alone node_shared' 'true no' 'false yes'
}

@test "slots launch side by side in one job, each on its own card" {
    counting_sweep 4 'resources = { at_once = 4, gpus = 1, cpus_per_task = 1, time = "1m" },' \
        'launch bash -c "echo \$CUDA_VISIBLE_DEVICES >>$TALLY/cards; until ((\$(wc -l <$TALLY/cards) == 4)); do sleep 0.1; done"'
    expect 0 run count.lua --site lab --partition gpu
    each_point_once 4
    equals "$(columns job_id | sort -u | wc -l) $(sort "$TALLY/cards" | xargs)" '1 0 1 2 3'
}

@test "a prepare step has its own nodes, and its failure reaches its points" {
    sweep s <<'END'
params = { mesh = { "good", "bad" }, n = { 1, 2 } }, resources = { time = "1h" }, extract = { saw = "saw (.*)" },
prepare = { params = { "mesh" }, resources = { nodes = 2, tasks = 2 },
  run = [[launch printenv SLURMD_NODENAME | sort >nodes; [ $mesh = good ] || { echo "error: a hole"; false; }]] },
run = [[echo saw $(<"$PREPARED/nodes")]],
END
    expect 1 run s.lua --site lab
    says 'the prepare step failed with exit status 1: error: a hole'
    expect 1 aggregate runs
    has_columns 'n saw' '1 n1 n2' '2 n1 n2'
    expect 0 logs
    prints 'error: a hole' 'its folder is kept'
}

@test "shell gets an allocation, here and on a remote site" {
    enter_ssh
    echo 'return { extends = "lab", ssh = { host = "far", jump = "gate" } }' >sites/queue.lua
    echo text >input
    sweep s <<<'sources = "input", build = [[cp "$SRC/input" .]], params = { n = { 1, 2 } }, resources = { nodes = 2, tasks = 2 },
        run = [[launch printenv SLURMD_NODENAME | sort; echo $n $(<"$BUILD/input"); exit 7]]'
    for site in lab queue; do
        expect 7 shell s.lua --site "$site" --where n=2 -- run </dev/null
        prints $'n1\nn2\n2 text'
    done
    [[ -z $(find . "$FAR_HOME" -name '*.record' -o -name '.shell-*') ]]
}

@test "logs tells where a remote site kept a failed point's folder" {
    enter_ssh
    echo 'return { scheduler = "local", ssh = { host = "far", jump = "gate" } }' >sites/server.lua
    sweep s <<<'run = "echo why >solver.log; false"'
    expect 1 run s.lua --site server
    expect 0 logs
    equals "$(cat "${output##*kept in *:}/solver.log")" why
}
