# Sweeps on a real Slurm, directly and through the ccc_msub stand-in.
# shellcheck disable=SC2016 # the sweeps' commands expand later
load helpers
load sweeps
load cluster

setup_file() { start_cluster; }
teardown_file() { stop_cluster; }
setup() { enter_cluster; }
teardown() { empty_queue; }

@test "one sweep with an MPI program runs here, on two nodes and through ccc_msub, and gives one table" {
    cat >ranks.c <<'END'
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
int main(void) {
    int rank, sum, node = getenv("SLURM_NODEID") ? atoi(getenv("SLURM_NODEID")) : 0, last_node;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Reduce(&rank, &sum, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    MPI_Reduce(&node, &last_node, 1, MPI_INT, MPI_MAX, 0, MPI_COMM_WORLD);
    if (rank == 0) printf("sum,used_nodes\n%d,%d\n", sum, last_node + 1);
    return MPI_Finalize();
}
END
    sweep mpi <<'END'
sources = { "ranks.c" }, build = [["$MPICC" "$SRC/ranks.c" -o ranks]], run = [[launch "$BUILD/ranks"]], results = "stdout",
resources = function(p, site) return { nodes = site.nodes or 2, tasks = 4 } end,
END
    for site in local lab tgcc; do expect 0 run mpi.lua --site $site; done
    expect 0 aggregate runs
    has_columns 'site partition nodes sum used_nodes' 'local  1 6 1' 'lab cpu 2 6 2' 'tgcc cpu 2 6 2'
    equals "$(columns revision | uniq | wc -l)" 1
    queue_is_empty
}

@test "points are packed into arrays behind one build job, with two files a job" {
    for site in lab tgcc; do
        rm -rf runs tally builds
        counting_sweep 25 "resources = { time = '30m' }, build = [[echo \$SLURM_JOB_NAME >>'$PWD/builds']],"
        expect 0 plan count.lua --site $site
        has_columns 'points builds jobs node_hours' '25 1 14 13.50'
        [[ ! -e runs ]]
        wrap sbatch <<<'real "$@"'
        expect 0 run count.lua --site $site
        each_point_once 25
        equals "$(wc -l <sbatch.calls) $(grep -c afterany sbatch.calls) $(cut -d. -f2 builds)" '3 2 build'
        equals "$(find runs/count/$site/1 -name '*.*.*' | wc -l)" $((14 * 2))
        queue_is_empty
    done
}

@test "a single job builds for itself" {
    counting_sweep 2 'build = "true",'
    expect 0 run count.lua --site lab
    says 'submitted 2 points in 1 job'
}

@test "build_on login builds before anything is queued" {
    echo 'return { extends = "lab", build_on = "login" }' >sites/bare.lua
    counting_sweep 8 'build = [[test -z "${SLURM_JOB_ID-}"; touch made]],' 'test -e "$BUILD/made"'
    expect 0 run count.lua --site bare
    each_point_once 8
    sed -i 's/touch made/false/' count.lua
    wrap sbatch <<<'real "$@"'
    expect 1 run count.lua --site bare
    says 'the build failed'
    [[ ! -s sbatch.calls ]]
}

@test "a failed build fails every point, is tried once, and leaves nothing pending" {
    echo 'return { extends = "lab", limits = { max_jobs = 3 } }' >sites/tight.lua
    counting_sweep 6 "resources = { time = '1h' }, build = [[echo >>'$PWD/builds'; echo 'x.c:1: error: no luck'; false]],"
    expect 1 run count.lua --site tight
    says '6 failed' 'the build failed with exit status 1: x.c:1: error: no luck'
    equals "$(wc -l <builds) $(starts)" '1 0'
    expect 0 logs --where n=6
    prints 'build.0.log' 'no luck'
    queue_is_empty
}

@test "the queue is topped up under max_jobs, and the user's other jobs count" {
    echo 'return { extends = "lab", limits = { max_jobs = 4 } }' >sites/tight.lua
    sbatch --hold --array=0-1 --output=/dev/null --wrap true
    counting_sweep 7 'resources = { time = "1h" },'
    wrap sbatch <<<'real "$@" && squeue -hr | wc -l >>"$TALLY/lengths"'
    expect 1 submit count.lua --site tight
    says 'submitted 2 points in 2 jobs' '5 points remain'
    expect 0 run count.lua --site tight
    each_point_once 7
    (($(sort -n "$TALLY/lengths" | tail -n 1) <= 4))
}

@test "an array limit that the site does not know is found" {
    counting_sweep 14 'resources = { time = "1h" },'
    expect 0 run count.lua --site slurm
    each_point_once 14
}

@test "status gives the reason for pending with one query a scheduler, and cancel empties the queue" {
    echo 'return { extends = "lab", directives = { "--hold" } }' >sites/held.lua
    echo 'return { extends = "tgcc", directives = { "--hold" } }' >sites/held_ccc.lua
    counting_sweep 3 'resources = { time = "1h" },'
    expect 0 submit count.lua --site held
    expect 0 submit count.lua --site held_ccc
    wrap squeue <<<'real "$@"'
    expect 0 status
    has_columns 'site queued' 'held 3' 'held_ccc 3'
    says '3 queued: JobHeldUser'
    equals "$(wc -l <squeue.calls)" 2

    cp -a runs copy
    expect 1 status copy
    says 'this is a copy'
    expect 1 cancel copy
    equals "$(wc -l <squeue.calls)" 2

    expect 0 cancel runs
    queue_is_empty
    expect 1 status
    says '3 failed' CANCELLED
}

@test "a copy of a store neither counts on the original's job nor cancels it, and a moved store does both" {
    echo 'return { extends = "lab", directives = { "--hold" } }' >sites/held.lua
    counting_sweep 2
    expect 0 submit count.lua --site held
    local original
    original=$(squeue -ho %i)
    cp -r runs copy
    expect 1 submit count.lua --site held --dir copy --set n=1,2,3
    says 'submitted 1 point in 1 job' '2 unknown, and not submitted again: this store is a copy' \
        "writes only to $PWD/runs/count/held"
    never_says 'in the queue already'
    expect 1 status copy
    says '2 unknown' "writes only to $PWD/runs/count/held"
    expect 1 cancel copy
    says 'cancelled 1 job' "cannot cancel: the live jobs of $PWD/runs/count/held"
    equals "$(squeue -ho %i)" "$original"

    mv runs moved
    expect 0 submit count.lua --site held --dir moved
    says '2 in the queue already'
    equals "$(squeue -ho %i)" "$original"
    expect 0 cancel moved
    queue_is_empty
}

@test "submit names the live jobs of an older revision" {
    echo 'return { extends = "lab", directives = { "--hold" } }' >sites/held.lua
    counting_sweep 1
    expect 0 submit count.lua --site held
    local old
    old=$(squeue -ho %i)
    counting_sweep 1 '' 'true'
    expect 0 submit count.lua --site held
    says 'of the older revision' "($old)" 'qsweep cancel runs/count/held/1'
    expect 0 cancel runs/count/held/1
    equals "$(squeue -ho %i)" $((old + 1))
}

@test "run asks the scheduler at the site's rate, and still ends with its jobs" {
    echo 'return { extends = "lab", limits = { poll = "1h" } }' >sites/slow.lua
    counting_sweep 3 '' 'sleep 1'
    wrap squeue <<<'real "$@"'
    expect 0 run count.lua --site slow
    (($(wc -l <squeue.calls) <= 4))
}

@test "Ctrl-C leaves queued jobs running, and says how to cancel them" {
    counting_sweep 1 '' 'until [[ -e $TALLY/go ]]; do sleep 0.05; done'
    "$QSWEEP" run count.lua --site lab 2>said 3>&- &
    await has_started 1
    kill -INT $!
    wait $! || true
    holds "$(<said)" 'qsweep cancel runs/count/lab'
    touch "$TALLY/go"
    expect 0 run count.lua --site lab
    each_point_once 1
}

@test "a rendered script works when submitted by hand, from any folder" {
    counting_sweep 8 'build = "true",'
    expect 0 render count.lua --site lab
    queue_is_empty
    (cd / && sbatch "$OLDPWD/$(tail -n 1 <<<"$output")")
    expect 0 run count.lua --site lab
    never_says submitted
    each_point_once 8
}

@test "text that looks like a directive stays text, and the store's path may have a space and a %" {
    sweep s <<'END'
params = { text = { "x\n#MSUB -q none\n#SBATCH -p none\n#PBS -q none\r\n" } }, extract = { length = "^([0-9]+)$" },
run = [[cat <<HERE >&2
#MSUB -q none
#PBS -q none
HERE
echo "${#text}"]],
END
    echo 'return { extends = "lab", directives = { "--comment=it is #1" } }' >sites/noted.lua
    for site in noted tgcc; do expect 0 run s.lua --site $site --dir 'my 100%j runs'; done
    expect 0 aggregate 'my 100%j runs'
    has_columns length 46 46
    holds "$(squeue -h -t all -o %k)" 'it is #1'
}

@test "a job that is renamed, by hand or in the queue, is still live and can be cancelled" {
    counting_sweep 1 '' 'sleep 100'
    expect 0 render count.lua --site lab
    sbatch -J mine "$output"
    await has_started 1
    expect 0 submit count.lua --site lab --label second
    scontrol update "JobId=$(cut -f 3 runs/count/lab/2/ids)" JobName=renamed
    sleep 4 # past the site's file_lag
    for label in '' second; do expect 0 submit count.lua --site lab ${label:+--label "$label"}; done
    equals "$(squeue -h -o %j | sort | xargs)" 'mine renamed'

    touch -d yesterday runs/count/lab/2/ids # as if that id had since been given to another job
    expect 0 cancel
    says 'cancelled 1 job'
    [[ $(squeue -h -t pending,running -o %j) == renamed ]]
}

@test "a job that Slurm does not cancel is an error" {
    echo 'return { extends = "lab", directives = { "--hold" } }' >sites/held.lua
    counting_sweep 1
    expect 0 submit count.lua --site held
    wrap scancel <<<'echo "scancel: error: Kill job error on job id $1: Access/permission denied" >&2'
    expect 1 cancel
    says 'cannot cancel' 'Access/permission denied'
}

@test "the cluster's name is recorded without a question to the controller" {
    echo 'return { extends = "lab", directives = { "--hold" } }' >sites/held.lua
    counting_sweep 1
    wrap scontrol <<<'real "$@"'
    expect 0 submit count.lua --site held
    grep -qx $'cluster\ttestbed' runs/count/held/1/plan
    [[ ! -s scontrol.calls ]]
}

@test "SLURM_CLUSTERS is recorded like --clusters, and later commands ask that cluster" {
    counting_sweep 1
    wrap sbatch <<<'echo "7;$SLURM_CLUSTERS"'
    wrap squeue <<<':'
    SLURM_CLUSTERS=other expect 0 submit count.lua --site lab
    : >squeue.calls
    run qsweep status
    holds "$(<squeue.calls)" --clusters=other
}

@test "where Slurm hides other users' jobs, their points are unknown and are not submitted again" {
    echo 'return { extends = "lab", directives = { "--hold" } }' >sites/held.lua
    counting_sweep 1
    expect 0 submit count.lua --site held
    sed -i 's/^user\t.*/user\tdaemon/' runs/count/held/1/plan
    wrap scontrol <<<'real "$@" | sed "s/^PrivateData.*/PrivateData             = events,jobs/"'
    states_are unknown
    wrap sbatch <<<'real "$@"'
    run qsweep submit count.lua --site held
    holds "$output" 'does not show you the jobs of daemon'
    [[ ! -s sbatch.calls ]]
}

@test "points that run side by side keep their own GPUs under srun and ccc_mprun" {
    sweep s <<'END'
params = { n = { 1, 2 } }, resources = { gpus = 1, cpus_per_task = 1, at_once = 2 }, extract = { card = "card (.*)" },
run = [[launch bash -c 'touch "$HOME/$SLURM_JOB_ID.$n"; until [ -e "$HOME/$SLURM_JOB_ID.$((3 - n))" ]; do sleep 0.1; done
  echo "card $CUDA_VISIBLE_DEVICES"']],
END
    for site in lab tgcc; do
        expect 0 run s.lua --site $site --partition gpu
        expect 0 aggregate runs/s/$site
        has_columns card 0 1
    done
}

@test "--each node pins a job to every usable node, and names the drained one" {
    sweep s <<<'run = "echo node $SLURMD_NODENAME", extract = { ran_on = "node (.*)" }'
    expect 0 run s.lua --site lab --each node
    expect 0 aggregate runs
    has_columns 'on_node ran_on' 'n1 n1' 'n2 n2'
    scontrol update nodename=n1 state=drain reason='bad memory'
    run qsweep plan s.lua --site lab --each node
    scontrol update nodename=n1 state=resume
    holds "$output" 'bad memory' n1
}

@test "shell gets an allocation with the site's directives, in which launch reaches both nodes" {
    echo 'return { extends = "lab", directives = { "--comment=a b", "--no-requeue" } }' >sites/own.lua
    sweep s <<<'run = "true", resources = { nodes = 2 }'
    expect 0 shell s.lua --site own -- bash -c 'squeue -ho %k; launch printenv SLURMD_NODENAME | sort'
    prints $'a b\nn1\nn2'
}
