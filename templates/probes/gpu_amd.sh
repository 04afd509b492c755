# shellcheck shell=bash disable=SC2034,SC2154
# AMD's cards. The driver's own files tell all but the names, and number the cards as ROCR_VISIBLE_DEVICES does.
# An ID is GPU-UNIQUE_ID/KFD_ID/ADDRESS/ARCHITECTURE.
amd_has_driver() { [[ -e ${QSWEEP_SYSFS:-/sys}/class/kfd/kfd/topology ]]; }
amd_can_list_cards() { amd_has_driver; }
amd_device() { echo /dev/kfd; }

amd_has_tool() {
    local PATH=$PATH:${ROCM_PATH:-/opt/rocm}/bin
    command -v rocminfo >/dev/null || command -v amd-smi >/dev/null || command -v rocm-smi >/dev/null
}

amd_has_hidden_cards() {
    local all=("${QSWEEP_SYSFS:-/sys}"/bus/pci/drivers/amdgpu/*:*)
    ((${#all[@]} > $1))
}

# rocminfo comes first, since the other tools may number the cards in another order than programs do.
amd_listing() (
    PATH=$PATH:${ROCM_PATH:-/opt/rocm}/bin
    unset ROCR_VISIBLE_DEVICES
    local all=("${QSWEEP_SYSFS:-/sys}"/bus/pci/drivers/amdgpu/*:*)
    ((${#all[@]} < 2)) || echo "GPUs on the node: ${#all[@]}"
    command -v rocminfo >/dev/null && ask_gpu_tool rocminfo && exit
    command -v amd-smi >/dev/null && ask_gpu_tool amd-smi static && exit
    command -v rocm-smi >/dev/null || exit 0
    ask_gpu_tool rocm-smi --showproductname --showuniqueid --showbus --showdriverversion --showmeminfo vram || true
)

amd_details() { :; }

# HIP takes the other variables as places in ROCR's list. Slurm repeats the list in them, and Flux sets only CUDA's.
amd_read_given() {
    local places=${HIP_VISIBLE_DEVICES-${CUDA_VISIBLE_DEVICES-${GPU_DEVICE_ORDINAL-unset}}} cards place
    if [[ -z ${ROCR_VISIBLE_DEVICES+set} ]]; then
        [[ $places != unset ]] && qs_given_gpus=$places
    elif [[ $places == unset || $places == "$ROCR_VISIBLE_DEVICES" ]]; then
        qs_given_gpus=$ROCR_VISIBLE_DEVICES
    else
        IFS=, read -r -a cards <<<"$ROCR_VISIBLE_DEVICES"
        while [[ $places =~ ^([0-9]+),?(.*) ]]; do
            place=$((10#${BASH_REMATCH[1]})) places=${BASH_REMATCH[2]}
            [[ -n ${cards[place]-} ]] || break
            qs_given_gpus+=${qs_given_gpus:+,}${cards[place]}
        done
    fi
}

amd_restrict() { (($# == 0)) || export ROCR_VISIBLE_DEVICES=$1; }

# A cgroup makes the files of other jobs' cards unreadable.
amd_cards() {
    local nodes=${QSWEEP_SYSFS:-/sys}/class/kfd/kfd/topology/nodes node number=0 key value place version
    local -A has
    for ((node = 0; ; node++)); do
        [[ -e $nodes/$node ]] || return 0
        has=()
        { while read -r key value; do has[$key]=$value; done <"$nodes/$node/properties"; } 2>/dev/null
        if ((${has[simd_count]:-0} == 0)) || ! gpu_read_number "$nodes/$node/gpu_id"; then continue; fi
        place=${has[location_id]:-0} version=${has[gfx_target_version]:-0}
        printf '%d GPU-%016x/%s/%04x:%02x:%02x.%x/gfx%d%x%x\n' $((number++)) "${has[unique_id]:-0}" "$qs_number" \
            "${has[domain]:-0}" $((place >> 8)) $((place >> 3 & 31)) $((place & 7)) \
            $((version / 10000)) $((version / 100 % 100)) $((version % 100))
    done
}

amd_architecture() { [[ $1 == */gfx000 ]] || echo "${1##*/}"; }

amd_address() {
    local rest=${1#*/*/}
    echo "${rest%/*}"
}

# A process has queues only on the cards where it computes. A display has none.
amd_processes() {
    local file id pid
    for file in "${QSWEEP_SYSFS:-/sys}"/class/kfd/kfd/proc/*/queues/*/gpuid; do
        gpu_read_number "$file" || continue
        [[ $qs_cards =~ GPU-[^/]*/$qs_number/[^[:space:]]* ]] || continue
        id=${BASH_REMATCH[0]} pid=${file%/queues/*}
        echo "$id, ${pid##*/}"
    done
}

amd_is_desktop() { false; }
amd_hidden_users() { :; }
amd_prepare_samples() { :; }

amd_stream_processes() {
    while amd_processes && sleep 0.2; do :; done
}

amd_stream_samples() {
    local id sensors watts pause
    printf -v pause '%d.%03d' $(($1 / 1000)) $(($1 % 1000))
    while :; do
        for id in "${@:2}"; do
            sensors=${id#*/*/}
            sensors=${QSWEEP_SYSFS:-/sys}/bus/pci/devices/${sensors%/*}/hwmon watts=''
            gpu_read_number "$sensors"/*/power1_{input,average} &&
                printf -v watts '%d.%06d' $((qs_number / 1000000)) $((qs_number % 1000000))
            gpu_read_number "$sensors"/*/freq1_input && qs_number=$((qs_number / 1000000))
            echo "$id, ${watts:-N/A}, ${qs_number:-N/A}, N/A"
        done
        sleep "$pause"
    done
}
