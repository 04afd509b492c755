# What needs a real scheduler: nodes, GPUs, allocations and listings. Each features_SCHEDULER.bats is a link to this
# file. To run it on another cluster, also set QSWEEP_TEST_SCHEDULER; beds.bash has the rest.
# shellcheck shell=bats disable=SC2016,SC2154 # the points expand later, and bats sets output
load ../helpers
load ../sweeps
load beds

setup_file() { start_own_bed; }
teardown_file() { stop_beds; }
setup() { enter_bed; }

teardown() {
    [[ ! -s sshd.pid ]] || login kill "$(<sshd.pid)"
    leave_bed
}

@test "site new describes the cluster, and site check runs MPI there" {
    expect 0 site new made
    holds "$(<sites/made.lua)" "scheduler = \"$SCHEDULER\"" 'nodes = 2' 'default_partition'
    [[ $SCHEDULER == lsf ]] || holds "$(<sites/made.lua)" 'gpus = 4'
    # The nodes claim cores and GPUs that they do not have.
    sed -i -E 's/cores = 8/cores = 2/; s/gpus = 4, //; s/poll = "[0-9]+s"/poll = "1s"/' sites/made.lua
    run qsweep site check made --run
    prints 'launcher,ok,two MPI ranks see each other'
}

@test "each rank on each node gets its own GPU, and the point's values" {
    [[ $SCHEDULER != lsf ]] || login bsub -h 2>&1 | grep -q -e -gpu || skip 'hardware: this LSF has no GPUs'
    sweep ranks <<'END'
params = { text = { "two words" } }, resources = { nodes = 2, gpus = 2, cpus_per_task = 1, share_gpus = true },
results = "stdout", keys = { "node", "card", "seen" },
run = [[echo node,card,seen,one; launch sh -c 'echo "$(uname -n),$CUDA_VISIBLE_DEVICES,$text,1"']],
END
    expect 0 run ranks.lua --site bed
    expect 0 aggregate runs
    equals "$(columns node seen | sort | xargs)" 'n1 two words n1 two words n2 two words n2 two words'
    equals "$(columns node card | grep -E '^n. [0-3]$' | sort -u | wc -l)" 4
}

@test "--here runs a sweep on both nodes of the allocation that it starts in" {
    sweep inner <<'END'
params = { n = { 1, 2 } }, resources = { nodes = 2, tasks = 2 }, results = "stdout", keys = { "node" },
run = [[echo node,one; launch sh -c 'echo "$(uname -n),1"']],
END
    sweep outer <<END
resources = { nodes = 2, tasks = 4 },
run = [[cd '$PWD'; unset QSWEEP_JOB; qsweep run inner.lua --site bed --here >&2; printf 'a,b\n1,2\n']], results = "stdout",
END
    qsweep run outer.lua --site bed || { qsweep logs runs/outer && false; }
    expect 0 aggregate runs/inner
    has_columns 'n node' '1 n1' '1 n2' '2 n1' '2 n2'
}

@test "a sweep that a job submits is a job of its own, and outlives it" {
    counting_sweep 2 '' 'until [[ -e $TALLY/go ]]; do sleep 0.1; done'
    sweep outer <<END
resources = { time = "1h" }, params = { n = { 1 } },
run = [[cd '$PWD'; unset QSWEEP_JOB CUDA_PATH LD_LIBRARY_PATH
qsweep submit count.lua --site bed >&2; printf 'a,b\n1,2\n']], results = "stdout",
END
    qsweep run outer.lua --site bed || { qsweep logs runs/outer && false; }
    expect 0 submit count.lua --site bed
    says '2 in the queue already'
    touch "$TALLY/go"
    await states_are 'done done' runs/count
    each_point_once 2 runs/count
}

@test "ranks that time out leave their cores to the next point" {
    sweep side <<'END'
params = { n = { 1, 2, 3 } }, results = "stdout",
resources = function(p) return { tasks = 2, time = p.n == 1 and "5s" or "2m" } end,
run = [[((n != 1)) || launch sleep 600; printf 'ranks,one\n%d,1\n' "$(launch echo rank | wc -l)"]],
END
    expect 1 run side.lua --site bed
    says '1 failed' 'timed out'
    run --separate-stderr qsweep aggregate runs
    has_columns 'n ranks' '2 2' '3 2'
}

@test "--each node runs a whole-node point on each node, from a folder with an odd name" {
    sweep hosts <<<'resources = { exclusive = true }, results = "stdout", keys = { "seen" }, run = [[printf "seen,one\n%s,1\n" "$(uname -n)"]],'
    expect 0 run hosts.lua --site bed --each node --dir "my runs \$x 'y'"
    expect 0 aggregate "my runs \$x 'y'"
    has_columns seen n1 n2
}

@test "an array that is too large is cut, and an unknown queue is refused in the scheduler's words" {
    echo 'return { extends = "bed", limits = { max_array = 1000 } }' >sites/wide.lua
    local points=12
    [[ $SCHEDULER != oar && $SCHEDULER != flux ]] || points=2 # neither has such a limit
    counting_sweep $points 'resources = { time = "1h" },'
    expect 1 run count.lua --site wide --partition absent
    [[ $stderr =~ [Uu]nknown\ queue|does\ not\ exist|Invalid\ queue|No\ such\ queue ]]
    rm -r runs
    expect 0 run count.lua --site wide
    each_point_once $points
}

@test "a sweep runs there from another machine, over ssh" {
    login ssh-keygen -q -t ed25519 -N '' -f key
    mkdir far
    # The profile of a login node sets what its scheduler needs.
    login bash -c 'declare -px | grep -E "^declare -x (SGE_|LSF_|FLUX_URI)"; true' >far/.bash_profile
    local port=$((10000 + RANDOM % 10000))
    login /usr/sbin/sshd -f /dev/null -h "$PWD/key" -o "ListenAddress=127.0.0.1:$port" -o "PidFile=$PWD/sshd.pid" \
        -o "AuthorizedKeysFile=$PWD/key.pub" -o StrictModes=no -o PasswordAuthentication=no -o "SetEnv=HOME=$PWD/far" \
        >/dev/null
    await test -s sshd.pid
    echo "far $(<key.pub)" >known_hosts
    printf '%s\n' 'HostName 127.0.0.1' "Port $port" 'HostKeyAlias far' "IdentityFile $PWD/key" 'BatchMode yes' \
        "UserKnownHostsFile $PWD/known_hosts" >ssh_config
    printf '#!/bin/sh\nexec /usr/bin/ssh -F "%s" "$@"\n' "$PWD/ssh_config" >bin/ssh
    chmod +x bin/ssh
    echo 'return { extends = "bed", ssh = { host = "far" } }' >sites/remote.lua
    counting_sweep 4 'resources = { time = "30m" }, build = "true",'
    expect 0 run count.lua --site remote
    each_point_once 4
    [[ -d far/qsweep-runs ]]
}

@test "a job that the scheduler takes but cannot start does not keep run waiting" {
    counting_sweep 1
    # Only PBS and LSF start a job whose log they cannot write.
    wrap_submit <<<'((CALL > 1)) || { sed -i -E "s@^(#[^ ]+ (-o |-O |--output=))/@\1/absent/@" job-1.sh && exec <job-1.sh; }
        real "$@"'
    if [[ $SCHEDULER != pbs && $SCHEDULER != lsf ]]; then
        expect 1 run count.lua --site bed
        [[ $SCHEDULER != sge ]] || says "can't open output file"
    fi
    expect 0 run count.lua --site bed
    each_point_once 1
    await queue_is_empty
}

@test "the points run though their build job has ended before they are submitted" {
    counting_sweep 1 'build = "true",'
    wrap_submit <<<'((CALL != 2)) || until [[ -e $TALLY/go ]]; do sleep 0.1; done; real "$@"'
    qsweep run count.lua --site bed &
    local runner=$!
    await grep -qs accepted runs/count/bed/1/ids
    await queue_is_empty
    touch "$TALLY/go"
    wait "$runner"
    each_point_once 1
}

@test "every task of an array waits for the build job" {
    counting_sweep 4 "resources = { time = '30m' },
        build = 'echo built >>$PWD/tally/builds; until [[ -e $PWD/tally/go ]]; do sleep 0.1; done',"
    expect 0 submit count.lua --site bed
    patiently test -s "$TALLY/builds"
    sleep 15 # for a task that does not wait to be started
    touch "$TALLY/go"
    expect 0 run count.lua --site bed
    each_point_once 4
    equals "$(<"$TALLY/builds")" built
}
