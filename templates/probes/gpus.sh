# shellcheck shell=bash
ask_nvidia_smi() {
    timeout -k 2 30 nvidia-smi "$@" </dev/null 2>&1 && return
    (($? < 124)) || echo 'nvidia-smi gave no answer'
    return 1
}

# Old drivers refuse a whole query over one new field. Only the plain table has the size of a MIG device.
list_gpus() {
    local list all=(/proc/driver/nvidia/gpus/*)
    command -v nvidia-smi >/dev/null || return 0
    if list=$(ask_nvidia_smi -L); then
        ask_nvidia_smi --query-gpu=index,memory.total,memory.used,driver_version --format=csv || true
        [[ $list != *MIG-* ]] || ask_nvidia_smi || true
    fi
    printf '%s\n' "$list"
    ((${#all[@]} < 2)) || echo "GPUs on the node: ${#all[@]}" # with those that a cgroup hides
}
