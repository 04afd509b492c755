# shellcheck shell=bash
# The cores, memory and GPUs of a host.
#@include probes/gpus.sh@

# Physical cores, as Open MPI counts them, but no more than this process may use.
count_cores() {
    local file siblings usable
    local -A cores=()
    usable=$(unset OMP_NUM_THREADS OMP_THREAD_LIMIT && nproc)
    for file in /sys/devices/system/cpu/cpu[0-9]*/topology/thread_siblings_list; do
        { read -r siblings <"$file"; } 2>/dev/null && cores[$siblings]=1
    done
    echo $((${#cores[@]} > 0 && ${#cores[@]} < usable ? ${#cores[@]} : usable))
}

describe_machine() {
    local memory
    read -r _ memory _ </proc/meminfo
    printf '%s\t%s\n' cores "$(count_cores)" memory_kib "$memory"
    describe_gpus
}
