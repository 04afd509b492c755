# Which cores each rank gets. OTHER_MPI_FOLDERS names the bin folders of more MPIs to try, with colons between.
# shellcheck disable=SC2016,SC2034,SC2154 # the sweeps' commands expand later; the rank's functions share variables
load helpers
load sweeps
load cluster

setup_file() { TESTBED_EXTRA_CONF=$'TaskPlugin=task/affinity' start_cluster; }
teardown_file() { stop_cluster; }
teardown() { empty_queue; }

setup() {
    enter_cluster
    echo 'return { extends = "local", launcher = { "mpirun" } }' >sites/mpirun.lua
    sweep cpus <<'END'
params = { tasks = { 1 }, threads = { 1 }, bind = { "cores" } }, extract = { seen = "^seen (.*)" },
resources = function(p) return { tasks = p.tasks, cpus_per_task = p.threads, bind = p.bind } end,
run = [[echo "seen $(launch grep Cpus_allowed_list /proc/self/status | cut -f 2 | sort | xargs)"]],
END
}

# The tests keep to two physical cores, $first and $second, which together are $both.
use_two_cores() {
    local cores=() sockets=() allowed qs_cpu_folder=/sys/devices/system/cpu
    source "$ROOT/templates/job/launch_rank.sh"
    read_allowed_cpus && read_cores
    ((${#cores[@]} >= 2)) || skip 'hardware: it needs two cores'
    first=${cores[0]%%,*} second=${cores[1]%%,*}
    taskset -pc "$first,$second" "$BASHPID" >/dev/null
    both=$(grep Cpus_allowed_list /proc/self/status | cut -f 2)
}

# seen SITE OPTION...: sets $seen to the ranks' CPUs.
seen() {
    rm -rf runs
    expect 0 run cpus.lua --site "$@"
    expect 0 aggregate runs --with cpu_list
    seen=$(columns seen)
}

@test "under every mpirun, ranks get a core each, and a rank gets a core for each thread" {
    use_two_cores
    local folder folders
    IFS=: read -r -a folders <<<"$(dirname "$(command -v mpirun)"):${OTHER_MPI_FOLDERS-}"
    for folder in "${folders[@]}"; do
        for site in local mpirun; do
            PATH=$folder:$PATH seen $site --set tasks=2
            equals "$folder $seen" "$folder $first $second"
            PATH=$folder:$PATH seen $site --set tasks=2 --set bind=none
            equals "$folder $seen" "$folder $both $both"
        done
        PATH=$folder:$PATH seen mpirun --set threads=2
        equals "$folder $seen" "$folder $both"
    done
}

@test "on a node without taskset, mpirun binds the ranks" {
    [[ $(nproc) == "$(nproc --all)" ]] || skip 'hardware: mpirun would leave the CPUs that this test may use'
    use_two_cores
    local folder folders
    mkdir bare
    cp -sn /usr/bin/* bare && rm bare/taskset
    IFS=: read -r -a folders <<<"$PWD/bare:${OTHER_MPI_FOLDERS-}"
    for folder in "${folders[@]}"; do
        PATH=$folder:$PWD/bare seen mpirun --set tasks=2
        [[ ${seen% *} != "${seen#* }" ]] || equals "$folder $seen" 'two lists that differ'
    done
}

@test "one local task is pinned to one core, and the row says which" {
    use_two_cores
    seen local
    [[ $seen == "$first" || $seen == "$second" ]]
    has_columns cpu_list "$seen"
    seen local --set tasks=2
    has_columns cpu_list "$first $second"
}

@test "later points of a job keep its core, unless they confine themselves elsewhere" {
    use_two_cores
    sweep s <<END
params = { on = { "$first,$second", "$second,$first", "$first", "$second" } }, extract = { seen = "list:.(.*)" },
run = [[taskset -pc "\$on" \$\$ >/dev/null; launch grep Cpus_allowed_list /proc/self/status]],
END
    expect 0 run s.lua --site local
    expect 0 aggregate runs --with cpu_list
    local core
    core=$(columns seen | head -n 1)
    has_columns 'on seen cpu_list' "$first,$second $core $core" "$second,$first $core $core" "$first $first $first" \
        "$second $second $second"
}

@test "more ranks than cores are left to the kernel" {
    use_two_cores
    seen local --set tasks=3
    equals "$seen" "$both $both $both"
}

# The test bed claims more cores than this machine may have, so Slurm's own masks are compared.
@test "srun and ccc_mprun give ranks a core each, or with bind = none the job's cores together" {
    (($(nproc --all) >= 2)) || skip 'hardware: it needs two cores'
    sed -i 's/launch grep .* | cut -f 2 | sort/launch printenv SLURM_CPU_BIND_LIST | tr , "\\n" | sort -u | wc -l/' cpus.lua
    for site in lab tgcc; do
        seen $site --set tasks=2 --set bind=none
        equals "$site $seen" "$site 1"
        seen $site --set tasks=2
        equals "$site $seen" "$site 2"
    done
}

@test "an option for the launcher is refused with the key that does its work" {
    sweep s <<<'run = "launch --cpu-bind=cores true"'
    expect 1 run s.lua --site local
    says '--cpu-bind=cores is no option of launch' resources.bind
}

# chosen NAME=VALUE...: the choice on a node of 2 sockets of 4 cores. CPUs N and N+8 are one core, and odd ones lie on
# the second socket.
chosen() {
    local bind=cores ranks=2 width=2 rank_on_node=0 slots=1 slot_cores='' own_node=1 allowed=0-15 chosen='' "$@"
    local qs_cpu_folder=$PWD/cpu cpu
    for cpu in {0..15}; do
        mkdir -p "cpu/cpu$cpu/topology"
        echo "$((cpu % 8)),$((cpu % 8 + 8))" >"cpu/cpu$cpu/topology/thread_siblings_list"
        echo $((cpu % 2)) >"cpu/cpu$cpu/topology/physical_package_id"
    done
    echo 0-15 >cpu/online
    source "$ROOT/templates/job/launch_rank.sh"
    choose_cores
    echo "$chosen"
}

@test "ranks get whole physical cores of one socket, spread over the sockets" {
    equals "$(chosen rank_on_node=0) $(chosen rank_on_node=1)" '0,8,2,10 1,9,3,11'
    equals "$(chosen bind=sockets rank_on_node=1)" 1,9,3,11,5,13,7,15
    equals "$(chosen allowed=4-7 own_node= rank_on_node=1)" 5,7
    equals "$(chosen slots=2 slot_cores=1,9/3,11 width=1 rank_on_node=1)" 3,11
}

@test "a rank is not pinned to cores that another job may choose too, nor if it does not know its number" {
    equals "$(chosen own_node=)" ''
    equals "$(chosen rank_on_node=)" ''
}
