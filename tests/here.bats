# --here: sweeps inside an allocation of a real Slurm.
# shellcheck disable=SC2016,SC2154 # the sweeps' commands expand later; bats sets stderr
load helpers
load sweeps
load cluster

setup_file() { start_cluster; }
teardown_file() { stop_cluster; }
setup() { enter_cluster; }
teardown() { empty_queue; }

# within 'SALLOC OPTIONS' STATUS ARGUMENT...: like expect.
within() {
    # shellcheck disable=SC2086 # several options
    run --separate-stderr salloc --quiet $1 "$QSWEEP" "${@:3}" 3>&-
    equals "$status $stderr" "$2 $stderr"
}

@test "points run on all the allocation's nodes, each once, and no job is submitted" {
    counting_sweep 6 'build = [[echo "$SLURMD_NODENAME" >node]],' \
        'test -s "$BUILD/node"; echo "$SLURMD_NODENAME" >>"$TALLY/nodes"; sleep 1'
    wrap sbatch <<<'exit 1'
    within '-N 2' 0 run count.lua --site lab --here
    each_point_once 6
    equals "$(sort -u "$TALLY/nodes" | xargs)" 'n1 n2'
    [[ ! -s sbatch.calls ]]

    within '-N 1' 0 run count.lua --site lab --here
    equals "$(starts)" 6
}

@test "in a user's job script, and with no site, ranks start on two nodes with a GPU each" {
    rm sites/*
    PATH=${PATH/"$ROOT/tests/parts:"/} # without the ccc_msub stand-in
    sweep s <<'END'
params = { nodes = { 1, 2 } }, resources = function(p) return { nodes = p.nodes, gpus = 2 } end,
run = [[echo "seen $(launch bash -c 'echo $SLURM_NODEID:$CUDA_VISIBLE_DEVICES' | sort | xargs)"]],
extract = { seen = "^seen (.*)" },
END
    sbatch --wait -p gpu -N 2 -n 2 -c 4 --gres=gpu:2 --output=log --wrap "'$QSWEEP' run s.lua --here" || { cat log && false; }
    expect 0 aggregate runs
    has_columns 'partition nodes seen' 'gpu 1 0:0 0:1' 'gpu 2 0:0 0:1 1:0 1:1'
}

@test "points that do not fit are refused, and so is --here outside a job" {
    local asked
    for asked in 'nodes = 2:at most 1' 'cpus_per_task = 3:at most 2' 'gpus = 1:has none' 'memory = "3GiB":at most 2GiB' \
        'exclusive = true:only a part of its nodes'; do
        sweep s <<<"run = 'true', resources = { ${asked%:*} }"
        within '-n 2 --mem=2G' 2 run s.lua --site lab --here
        says "${asked#*:}"
    done
    expect 2 run s.lua --site lab --here
    says 'not inside a job of slurm'
    within '-n 1' 2 run s.lua --site local --here
    says 'has no scheduler'
    [[ ! -e runs ]]
}

@test "rows say whether the allocation has its nodes to itself" {
    sweep s <<<'run = "true"'
    within '-n 1' 0 run s.lua --site lab --here --label part
    within '-N 1 --exclusive' 0 run s.lua --site lab --here --label whole
    expect 0 aggregate runs@all --with node_shared
    has_columns 'label node_shared' 'part yes' 'whole no'
}

@test "status and cancel work from outside the allocation, and another host asks the scheduler" {
    counting_sweep 2 '' 'sleep 600'
    sbatch --output=log --wrap "'$QSWEEP' submit count.lua --site lab --here && sleep 600"
    await has_started 1
    states_are 'running running'

    cp -a runs/count/lab/.here records
    expect 0 cancel
    await no_point_is_live

    sed -i '1s/^job [^ ]*/job elsewhere/' records/*
    cp records/* runs/count/lab/.here
    states_are 'running running'
    expect 1 cancel
    says 'cancel the allocation'
    empty_queue
    await no_point_is_live
}
