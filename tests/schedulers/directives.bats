# What Grid Engine, OAR, PBS, Flux and LSF are asked for, and what is refused before any of them is asked.
# shellcheck disable=SC2016,SC2154 # directives are text, and bats sets output
load ../helpers
load ../sweeps

setup() {
    enter_sandbox
    mkdir sites
}

SGE='parallel_environments = { smp = "one_node", mpi4 = 4, mpi8 = 8 }, gpu_resource = "gpu", memory_resource = "h_vmem/slot",'
WIDE='nodes = 2, tasks = 4, cpus_per_task = 2, gpus = 1'

# describe SCHEDULER SITE_KEYS RESOURCES
describe() {
    rm -rf runs
    echo "return { scheduler = '$1', cores = 8, gpus = 4, partitions = { main = {} }, $2 }" >sites/lab.lua
    sweep one <<<"resources = { time = '10m', $3 }, run = 'true',"
}

# asks SCHEDULER SITE_KEYS RESOURCES LINE...: the script has these directives.
asks() {
    local line directives
    describe "${@:1:3}"
    expect 0 render one.lua --site lab || return
    directives=$(sed -nE 's/^#(\$|OAR|PBS|flux:|BSUB) //p' runs/one/lab/1/job-1.sh)
    for line in "${@:4}"; do holds $'\n'"$directives"$'\n' $'\n'"$line"$'\n' || return; done
    output=$directives
}

# refuses SCHEDULER SITE_KEYS RESOURCES WORDS...
refuses() { describe "${@:1:3}" && expect 2 plan one.lua --site lab && says "${@:4}"; }

@test "Grid Engine gets the parallel environment that fixes the layout, and each slot's share" {
    asks sge "$SGE account = 'p1'" "$WIDE, memory = '8GiB'" '-pe mpi4 8' '-l gpu=0.250000' '-l h_vmem=2048M' \
        '-q main' '-P p1' '-S /bin/bash'
    asks sge "$SGE" 'nodes = 2, tasks = 10' '-pe mpi8 16'
    asks sge "$SGE" 'tasks = 3, gpus = 1, cpus_per_task = 1' '-pe smp 3' '-l gpu=0.333333'
    asks sge "${SGE/\"gpu\"/\"gpu/node\"}" "$WIDE" '-l gpu=1'
    asks sge "$SGE" 'exclusive = true' '-pe mpi8 8'
    asks sge "$SGE exclusive_resource = 'excl'" 'exclusive = true' '-l excl=true'
    lacks "$output" -pe
}

@test "OAR gets enough GPUs to bring the cores, and all of a site's properties" {
    asks oar '' 'nodes = 2, tasks = 6'
    prints '-l /nodes=2/core=3,walltime=00:1'
    asks oar '' "$WIDE"
    prints '-l /nodes=2/gpu=2,walltime='
    asks oar '' 'exclusive = true, memory = "1GiB"'
    prints '-l /nodes=1,walltime='
    asks oar "directives = { [[-p \"cluster='a'\"]], '--property=mem>8', '--type=exotic' }" '' \
        "-p (cluster='a') AND (mem>8)" '--type exotic'
}

@test "PBS gets a chunk on each node" {
    asks pbs 'node_resources = "model=rome", account = "p1"' "$WIDE, memory = '8GiB'" '-l place=scatter' '-A p1' \
        '-l select=2:ncpus=4:mpiprocs=2:ompthreads=2:ngpus=1:mem=8192mb:model=rome'
    asks pbs 'memory = "16GiB"' 'exclusive = true' '-l place=scatter:exclhost' \
        '-l select=1:ncpus=1:mpiprocs=1:ompthreads=1:mem=16384mb'
}

@test "Flux gets a slot on each node" {
    asks flux 'account = "p1"' "$WIDE" --nodes=2 --nslots=2 --cores-per-slot=4 --gpus-per-slot=1 --queue=main \
        --setattr=system.bank=p1
}

@test "LSF gets one requirement, with memory in the form that its release takes" {
    asks lsf 'directives = "-R select[avx]", gpu_type = "A100"' "$WIDE, memory = '8GiB'" '-n 8' '-M 8192MB' \
        '-R "select[avx] span[ptile=4] rusage[mem=8192MB/host]"' '-gpu "num=1:j_exclusive=yes:gmodel=A100"'
    asks lsf 'memory_unit = "GB"' 'memory = "1500MiB", exclusive = true' '-R "span[hosts=1] rusage[mem=2]"' -x
}

@test "plan refuses resources that a scheduler cannot express" {
    refuses sge '' 'tasks = 2' 'resources.tasks' 'parallel_environments'
    refuses sge 'parallel_environments = { smp = "one_node" }' 'nodes = 2' 'resources.nodes' 'parallel_environments'
    refuses sge '' 'gpus = 1, cpus_per_task = 1' 'resources.gpus' gpu_resource
    refuses sge '' 'memory = "1GiB"' 'resources.memory' memory_resource
    refuses sge "${SGE/\"gpu\"/\"gpu/job\"}" "$WIDE" "first node only"
    refuses oar '' 'memory = "1GiB"' 'OAR cannot reserve memory'
    refuses flux '' 'memory = "1GiB"' 'Flux cannot reserve memory'
    refuses pbs '' 'memory = "all"' 'resources.memory' 'exclusive = true'
    [[ ! -e runs ]]
}

@test "plan refuses site keys that would be dropped, and directives that would change the plan" {
    local scheduler
    for scheduler in sge oar pbs flux lsf; do refuses $scheduler 'qos = "long"' '' 'qos' 'cannot pass this'; done
    refuses pbs 'parallel_environments = { smp = 4 }' '' 'a key of sge'
    refuses sge 'gpu_resource = "gpu/card"' '' 'NAME/slot'
    refuses sge 'directives = "-l arch=x,h_rt=60"' '' 'use resources.time'
    refuses sge "$SGE directives = '-l gpu=1'" '' 'use resources.gpus'
    refuses oar 'directives = "#OAR -l nodes=2"' '' 'qsweep sets -l itself'
    refuses pbs 'directives = "-lselect=2"' '' 'node_resources'
    refuses pbs 'node_resources = "ncpus=4"' '' 'qsweep sets ncpus itself'
    refuses flux 'directives = "--time-limit=1h"' '' 'use resources.time'
    refuses lsf 'directives = [[-R "span[ptile=1]"]]' '' 'use resources.nodes'
}
