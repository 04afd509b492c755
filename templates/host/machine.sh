# shellcheck shell=bash
# The cores, memory and GPUs of a host.
#@include probes/gpus.sh@

# Physical cores, as Open MPI counts them, but no more than this process may use.
describe_cores() {
    local file siblings usable
    local -A cores=()
    usable=$(unset OMP_NUM_THREADS OMP_THREAD_LIMIT && exec nproc)
    for file in /sys/devices/system/cpu/cpu[0-9]*/topology/thread_siblings_list; do
        { read -r siblings <"$file"; } 2>/dev/null && cores[$siblings]=1
    done
    printf 'cores\t%d\n' $((${#cores[@]} > 0 && ${#cores[@]} < usable ? ${#cores[@]} : usable))
}

describe_machine() {
    local memory
    read -r _ memory _ </proc/meminfo
    describe_cores
    printf 'memory_kib\t%s\n' "$memory"
    describe_gpus
}
