# How points are shared out among jobs, on a real Slurm.
# shellcheck disable=SC2016 # the sweeps expand later
load helpers
load sweeps
load cluster

setup_file() { start_cluster; }
teardown_file() { stop_cluster; }
setup() { enter_cluster; }
teardown() { empty_queue; }

@test "each repeat has a job of its own, up to ten, with every combination in it" {
    sweep s <<<'params = { n = { 1, 2 } }, repeats = 3, resources = { time = "1m" }, run = "true"'
    expect 0 run s.lua --site lab
    expect 0 aggregate runs
    equals "$(columns repeat job_id | sort -u | wc -l) $(columns job_id | sort -u | wc -l)" '3 3'
    expect 0 plan s.lua --site lab --repeats 25 --label many
    has_columns jobs 10
    says 'may share a node'
}

@test "a command given under srun has the same setup" {
    sweep s <<<'run = "true"'
    expect 0 run s.lua --site lab
    output=$(srun -n 1 --mpi=pmi2 "$QSWEEP" plan s.lua --site lab)
    has_columns 'done to_run' '1 0'
}

@test "a search runs round after round through the queue" {
    sweep s <<<'build_params = { a = { 1, 2 } }, build = "((a == 1))", params = { b = range(1, 30) },
        search = { budget = 30 }, resources = { time = "1s" }, results = "stdout", metrics = { t = "lower" },
        run = [[echo t; echo $((b * 100))]]'
    expect 0 run s.lua --site lab
    says 'the best of 30 combinations tried is a=1 b='
}

@test "a prepare step runs once for each combination, with its own resources, before its points" {
    sweep s <<END
params = { mesh = { "fine", "bad" }, n = { 1, 2 } }, build = "echo 7 >seed", results = "stdout",
prepare = { params = "mesh", resources = { tasks = 3 },
  run = [[echo \$mesh >>$PWD/prepared; test \$mesh != bad || { echo 'error: no such mesh'; exit 1; }
    launch cat "\$BUILD/seed" >"\$PREPARED/cells"]] },
run = [[echo cells; wc -l <"\$PREPARED/cells"]]
END
    expect 1 run s.lua --site lab
    says 'no such mesh'
    expect 1 aggregate runs
    has_columns 'mesh n cells' 'fine 1 3' 'fine 2 3'
    equals "$(sort prepared | xargs)" 'bad fine'
    expect 0 run s.lua --site lab --set mesh=fine --set n=3
    equals "$(wc -l <prepared)" 2
}

@test "points that run at once share one job, which asks for their sum" {
    sweep s <<<'params = { n = range(1, 8) }, resources = { gpus = 1, memory = "1GiB", at_once = "fill" }, run = "true"'
    expect 0 render s.lua --site lab --partition gpu
    holds "$(<"$output")" --ntasks=4 --gres=gpu:4 --mem=4096M
    sed -i 's/"fill"/5/' s.lua
    expect 2 plan s.lua --site lab --partition gpu
    says 'asks for 5 points at once' 'for 4'
}

@test "--each gpu runs on every card of the nodes that --nodes names" {
    sweep s <<<'resources = { gpus = 1 }, results = "stdout", run = "echo card,t; echo $SLURMD_NODENAME:$CUDA_VISIBLE_DEVICES,1"'
    expect 0 run s.lua --site lab --partition gpu --each gpu --nodes 'n[2]'
    expect 0 aggregate runs
    has_columns 'on_gpu card' '0 n2:0' '1 n2:1' '2 n2:2' '3 n2:3'
}

@test "the polls of run open no file of a job that has ended" {
    echo 'return { extends = "lab", limits = { max_jobs = 2 } }' >sites/narrow.lua
    sweep s <<<'params = { n = range(1, 6) }, resources = { time = "1h" }, run = "test $n != 6 || sleep 4"'
    ASAN_OPTIONS=detect_leaks=0 strace -o calls -e trace=openat "$QSWEEP" run s.lua --site narrow >out 2>&1 3>&-
    # Up to the last look at the slow job's file; the summary then reads every file again.
    tac calls | sed -n '/runs\/s\/narrow", .*O_DIRECTORY/,$p' | head -n 12 >last_polls
    grep -q 'runs/s/narrow"' last_polls
    equals "$(grep -c 'narrow/1' last_polls)" 0
}

@test "--each node runs on every usable node, and names those that are drained" {
    sweep s <<<'run = "echo node,t; echo $SLURMD_NODENAME,1", results = "stdout"'
    expect 0 run s.lua --site lab --each node
    expect 0 aggregate runs
    has_columns 'on_node node' 'n1 n1' 'n2 n2'
    scontrol update NodeName=n2 State=DRAIN Reason=fan
    expect 0 plan s.lua --site lab --each node --label later
    scontrol update NodeName=n2 State=RESUME
    has_columns points 1
    says '1 node left out' n2
    expect 2 plan s.lua --site lab --each node --nodes n7
    says 'no node n7'
}
