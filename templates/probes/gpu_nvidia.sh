# shellcheck shell=bash disable=SC2034
# NVIDIA's cards, through nvidia-smi. An ID is a card's UUID.
nvidia_has_tool() { command -v nvidia-smi >/dev/null; }
nvidia_has_driver() { [[ -e ${QSWEEP_SYSFS:-/sys}/module/nvidia ]]; }
nvidia_can_list_cards() { nvidia_has_tool; }
nvidia_device() { echo /dev/nvidia-uvm; }
ask_nvidia_smi() { ask_gpu_tool nvidia-smi "$@"; }
nvidia_query() { ask_nvidia_smi "--query-gpu=$1" --format=csv,noheader,nounits -i "$2"; }

nvidia_has_hidden_cards() {
    local all=(/proc/driver/nvidia/gpus/*)
    ((${#all[@]} > $1))
}

# Old drivers refuse a whole query over one new field. Only the plain table has the size of a MIG device.
nvidia_listing() {
    local list all=(/proc/driver/nvidia/gpus/*)
    if list=$(ask_nvidia_smi -L); then
        ask_nvidia_smi --query-gpu=index,memory.total,memory.used,driver_version --format=csv || true
        [[ $list != *MIG-* ]] || ask_nvidia_smi || true
    fi
    printf '%s\n' "$list"
    ((${#all[@]} < 2)) || echo "GPUs on the node: ${#all[@]}" # with those that a cgroup hides
}

nvidia_details() {
    [[ $1 == *'(UUID:'* ]] || return 0
    ask_nvidia_smi --query-gpu=index,compute_cap --format=csv || true
    [[ $1 == *'GPU 1:'* ]] || return 0
    ask_nvidia_smi topo -m || true
    ask_nvidia_smi topo -p2p r || true
}

nvidia_read_given() { [[ -n ${CUDA_VISIBLE_DEVICES+set} ]] && qs_given_gpus=$CUDA_VISIBLE_DEVICES; }

nvidia_restrict() {
    export CUDA_DEVICE_ORDER=PCI_BUS_ID
    (($# == 0)) || export CUDA_VISIBLE_DEVICES=$1
}

nvidia_cards() {
    local line cards='' card='^GPU ([0-9]+): .*\(UUID: ([^)]+)\)' part='\(UUID: (MIG-[^)]+)\)'
    nvidia_has_tool || return 0
    while read -r line; do
        if [[ $line =~ $card ]]; then
            cards+=${cards:+$'\n'}"${BASH_REMATCH[1]} ${BASH_REMATCH[2]}"
        elif [[ $line =~ $part ]]; then
            cards+=" ${BASH_REMATCH[1]}"
        fi
    done <<<"$(ask_nvidia_smi -L)"
    echo "$cards"
}

nvidia_architecture() {
    [[ ! $(nvidia_query compute_cap "$1") =~ ^([0-9]+)\.([0-9])$ ]] || echo "sm_${BASH_REMATCH[1]}${BASH_REMATCH[2]}"
}

nvidia_address() {
    [[ $(nvidia_query pci.bus_id "$1") =~ [[:xdigit:]]{4}:[[:xdigit:]]{2}:[[:xdigit:].]+$ ]] && echo "${BASH_REMATCH[0],,}"
}

nvidia_processes() { ask_nvidia_smi --query-compute-apps=gpu_uuid,pid --format=csv,noheader; }

# Programs of a desktop may hold a small compute context beside their graphics. The MPS server only serves
# clients, which are listed themselves, and DCGM only reads counters.
nvidia_is_desktop() {
    local block=$'Process ID +: '$1$'\n +Type +: ([A-Z+]+)\n +Name +: ([^\n]*)\n +Used GPU Memory +: ([0-9]*)'
    [[ $(ask_nvidia_smi -q -d PIDS) =~ $block ]] || return
    case ${BASH_REMATCH[2]##*/} in
    nvidia-cuda-mps-server | nv-hostengine | dcgm-exporter) ;;
    *) [[ ${BASH_REMATCH[1]} == *G* ]] && ((${BASH_REMATCH[3]:-0} < 1024)) ;;
    esac
}

# Inside a container the driver may list no process of the outside. Such a process still shows as memory and load.
nvidia_hidden_users() {
    local id idle_mib=64 state='^([0-9]+), ([0-9]+), Disabled$'
    for id; do
        [[ $(nvidia_query memory.used,utilization.gpu,display_active "$id") =~ $state ]] || continue
        ((BASH_REMATCH[1] <= idle_mib || BASH_REMATCH[2] == 0)) || echo "$id ${BASH_REMATCH[1]}"
    done
}

# Since driver 530, power.draw is a mean over the last second, and so lags behind a point.
nvidia_prepare_samples() {
    [[ -z ${qs_nvidia_fields-} ]] || return 0
    qs_nvidia_fields=uuid,power.draw.instant,clocks.sm,clocks_event_reasons.active
    nvidia_query "$qs_nvidia_fields" "$1" >/dev/null ||
        qs_nvidia_fields=uuid,power.draw,clocks.sm,clocks_throttle_reasons.active
}

# One process that loops takes a hundredth of a core. Starting nvidia-smi for each sample would take a quarter.
nvidia_stream_processes() {
    exec stdbuf -oL nvidia-smi --query-compute-apps=gpu_uuid,pid --format=csv,noheader -lms 100
}

nvidia_stream_samples() {
    local IFS=,
    exec stdbuf -oL nvidia-smi "--query-gpu=$qs_nvidia_fields" --format=csv,noheader,nounits -i "${*:2}" -lms "$1"
}

# The bits of the power cap, and of slowdowns for heat or power.
nvidia_is_throttled() { (($1 & 0xec)); }
