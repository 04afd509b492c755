# shellcheck shell=bash
# print_nodes [whole]: adds up lines of HOST CORES [GPUS] for describe_allocation. Where a line does not tell the
# GPUs, a node is taken to have as many as this one was given. Nodes are whole if the job has all their cores.
print_nodes() {
    local host cores gpus hosts=() given=()
    local -A cores_of=() gpus_of=()
    IFS=, read -r -a given <<<"${CUDA_VISIBLE_DEVICES-${ROCR_VISIBLE_DEVICES-${ZE_AFFINITY_MASK-}}}"
    while read -r host cores gpus; do
        [[ -n ${cores_of[$host]-} ]] || hosts+=("$host")
        cores_of[$host]=$((${cores_of[$host]:-0} + cores))
        [[ -z $gpus ]] || gpus_of[$host]=$((${gpus_of[$host]:-0} + gpus))
    done
    for host in "${hosts[@]}"; do
        echo "node $host ${cores_of[$host]} ${gpus_of[$host]:-${#given[@]}}"
    done
    cores=$(sort -u /sys/devices/system/cpu/cpu[0-9]*/topology/thread_siblings_list 2>/dev/null | wc -l)
    [[ -n ${1-} ]] || ((${#hosts[@]} && cores > 0 && ${cores_of[${hosts[0]}]} >= cores)) || echo shared
}
