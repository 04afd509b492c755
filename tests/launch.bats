# How launch gives ranks their GPUs and profilers, on Slurm's fake GPUs.
# shellcheck disable=SC2016 # the sweeps' commands expand later
load helpers
load sweeps
load cluster

setup_file() { start_cluster; }
teardown_file() { stop_cluster; }
teardown() { empty_queue; }

setup() {
    enter_cluster
    echo 'return { extends = "lab", launcher = { "mpirun", "--oversubscribe", "--bind-to", "none" } }' >sites/mpirun.lua
    cat >bin/nvidia-smi <<'END'
#!/bin/bash
[[ $1 != -L ]] || printf 'GPU %d: %s (UUID: GPU-%d)\n' 0 Old 0 1 Old 1 2 New 2 3 Newer 3
END
    chmod +x bin/nvidia-smi
    sweep bind <<'END'
params = { tasks = { 1, 2, 4 }, option = { "" } }, resources = function(p) return { gpus = 2, tasks = p.tasks } end,
run = [[echo "seen $(launch $option bash -c 'echo "${OMPI_COMM_WORLD_RANK:-${SLURM_PROCID:-0}}:$CUDA_VISIBLE_DEVICES"' | sort | xargs)"]],
extract = { seen = "^seen (.*)" },
END
}

# Other jobs take cards 0 and 1 of both nodes, so the sweep's jobs are given 2 and 3.
occupy_first_cards() {
    sbatch -p gpu -N 2 --gres=gpu:2 --output=/dev/null --wrap 'sleep 600'
    await eval '[[ $(squeue -ho %T) == RUNNING ]]'
}

binds_within_the_given_cards() {
    expect 0 run bind.lua "$@"
    expect 0 aggregate runs
    has_columns 'tasks gpu seen' '1 New+Newer 0:2' '2 New+Newer 0:2 1:3' '4 New+Newer 0:2 1:3 2:2 3:3'
}

@test "srun binds fewer, as many and more ranks than GPUs" {
    occupy_first_cards
    binds_within_the_given_cards --site lab --partition gpu
}

@test "ccc_mprun binds them, with the cores that bring the GPUs" {
    occupy_first_cards
    binds_within_the_given_cards --site tgcc --partition gpu
}

@test "mpirun binds them inside a Slurm job" {
    occupy_first_cards
    binds_within_the_given_cards --site mpirun --partition gpu
}

@test "mpirun binds them on this machine" {
    CUDA_VISIBLE_DEVICES=2,3,0 binds_within_the_given_cards --site local
}

@test "--no-gpu-bind shows each rank all the job's GPUs, and no others" {
    expect 0 run bind.lua --site local --set tasks=2 --set option=--no-gpu-bind
    expect 0 aggregate runs
    has_columns 'gpu seen' 'Old 0:0,1 1:0,1'
}

@test "on two nodes each node's ranks share its GPUs" {
    sed -i 's/gpus = 2,/gpus = 2, nodes = 2,/' bind.lua
    expect 0 run bind.lua --site lab --partition gpu --set tasks=4
    expect 0 aggregate runs
    has_columns 'cpus_per_task seen' '2 0:0 1:1 2:0 3:1'
}

@test "a parameter reaches the program unchanged, whatever its name" {
    sweep s <<'END'
params = { tasks = { 1, 2 } }, resources = function(p) return { tasks = p.tasks } end, repeats = 2,
cases = { { ranks = "a", width = "b", bind = "c", profile = "d", count = "e", options = "f", rank = "g", slots = "h" } },
run = [[echo "seen $(launch printenv ranks width bind profile count options rank slots | sort -u | xargs)"]],
extract = { seen = "^seen (.*)" },
END
    for site in local lab tgcc mpirun; do expect 0 run s.lua --site $site; done
    expect 0 aggregate runs
    equals "$(columns seen | sort -u)" 'a b c d e f g h'
}

@test "a profiler wraps each rank, and profiled rows appear only when selected" {
    cat >bin/nsys <<'END'
#!/bin/bash
[[ $1 == profile && $4 == -o ]] && echo "$CUDA_VISIBLE_DEVICES" >"$5.nsys-rep" && exec "${@:6}"
END
    chmod +x bin/nsys
    expect 0 run bind.lua --site lab --partition gpu --set tasks=2
    expect 0 run bind.lua --site lab --partition gpu --set tasks=2 --profile nsys
    expect 0 status --points --where label=nsys
    equals "$(cd "$(columns kept_in)" && grep -r . . | sort | xargs)" './nsys-1/rank-0.nsys-rep:0 ./nsys-1/rank-1.nsys-rep:1'
    expect 0 aggregate runs
    has_columns 'label tasks' ' 2'
    expect 0 aggregate runs@nsys
    has_columns label nsys
}

@test "a site's own profiler gets the rank's file" {
    echo 'return { scheduler = "local", profilers = { trace = { "bash", "-c", [[touch "\$0"; "$@"]], "$PROFILE.out" } } }' >sites/own.lua
    sweep s <<<'run = "launch true; launch true"'
    expect 0 run s.lua --site own --profile trace
    equals "$(cd runs/s/own/1/keep/0 && echo */*)" 'trace-1/rank-0.out trace-2/rank-0.out'
}

@test "the Pattern4GPU example builds with CMake and gives each rank a GPU, on one node and on two" {
    cp -R "$ROOT/tests/fixtures/cmake_project" p4g
    cp "$ROOT/examples/pattern4gpu/sweep.lua" p4g
    mkdir -p "$HOME"/arcane/{Release,Debug}
    expect 0 run p4g --site tgcc --partition gpu
    expect 0 aggregate runs
    has_columns 'nodes gpus tasks cpus_per_task' '1 1 1 2' '1 2 2 2' '1 4 4 2' '2 4 8 2'
    expect 0 logs --where nodes=2
    prints 'rank 3 of 8 on GPU 3' 'rank 4 of 8 on GPU 0'
    expect 0 render p4g --site irene --partition v100 --account a --set build_type=Debug
    equals "$(sed -n 's/^module load \([^ ]*\).*/\1/p' "$(tail -n 1 <<<"$output")" | xargs)" \
        'cuda gnu/8.3.0 mpi/openmpi/4.1.4 cmake/3.18.1'
}
