# shellcheck shell=bash disable=SC2034,SC2154
# Intel's cards, through xpu-smi and the driver's own files. An ID is NUMBER/ADDRESS.
intel_has_tool() { command -v xpu-smi >/dev/null; }
intel_device() { echo /dev/dri/renderD*; }
intel_has_driver() { intel_has_hidden_cards 0; }
intel_can_list_cards() { intel_has_tool; }

intel_has_hidden_cards() {
    local card count=0
    for card in "${QSWEEP_SYSFS:-/sys}"/bus/pci/drivers/{i915,xe}/*:*; do
        [[ ! -e $card ]] || count=$((count + 1))
    done
    ((count > $1))
}

ask_xpu_smi() (
    unset ZE_AFFINITY_MASK
    ask_gpu_tool xpu-smi "$@"
)

# Only the page of a single card has its memory and its driver.
intel_listing() {
    local list line
    list=$(ask_xpu_smi discovery) || true
    printf '%s\n' "$list"
    while read -r line; do
        [[ ! $line =~ ^\|\ +([0-9]+)\ +\| ]] || ask_xpu_smi discovery -d "${BASH_REMATCH[1]}" || return 0
    done <<<"$list"
}

intel_details() { :; }

# Flux sets CUDA's variable, whoever made the cards.
intel_read_given() {
    [[ -n ${ZE_AFFINITY_MASK+set}${CUDA_VISIBLE_DEVICES+set} ]] && qs_given_gpus=${ZE_AFFINITY_MASK-$CUDA_VISIBLE_DEVICES}
}

# In any other hierarchy the numbers count tiles. To Level Zero an empty mask means every card.
intel_restrict() {
    export ZE_ENABLE_PCI_ID_DEVICE_ORDER=1 ZE_FLAT_DEVICE_HIERARCHY=COMPOSITE
    (($# == 0)) || [[ -z $1 ]] || export ZE_AFFINITY_MASK=$1
    (($# == 0)) || [[ -n $1 ]] || export CUDA_VISIBLE_DEVICES=''
}

intel_cards() {
    local line number=''
    intel_has_tool || return 0
    while read -r line; do
        [[ ! $line =~ ^\|\ +([0-9]+)\ +\| ]] || number=${BASH_REMATCH[1]}
        [[ ! $line =~ PCI\ BDF\ Address:\ ([[:xdigit:]:.]+) ]] || echo "$number $number/${BASH_REMATCH[1]}"
    done <<<"$(ask_xpu_smi discovery)"
}

# Level Zero compiles kernels when a program starts, so a build is not tied to one architecture.
intel_architecture() { :; }
intel_address() { echo "${1#*/}"; }

# xpu-smi lists whatever has a card open, with its shared and its own memory in kB. Tools hold next to none.
# A desktop's programs hold little, and share it with the display.
intel_processes() {
    local line row='^([0-9]+) .* ([0-9]+) +([0-9]+) +([0-9]+)$' pid number shared_kb own_kb
    while read -r line; do
        [[ $line =~ $row ]] || continue
        pid=${BASH_REMATCH[1]} number=${BASH_REMATCH[2]} shared_kb=${BASH_REMATCH[3]} own_kb=${BASH_REMATCH[4]}
        ((own_kb >= (shared_kb ? 1024 : 16) * 1024)) || continue
        ! gpu_find_card "$number" || echo "$qs_card_id, $pid"
    done <<<"$(ask_xpu_smi ps)"
}

intel_is_desktop() { false; }
intel_hidden_users() { :; }
intel_prepare_samples() { :; }

intel_stream_processes() {
    while intel_processes && sleep 1; do :; done
}

# The driver counts energy, so the power is its growth since the last sample. The paths are i915's, then xe's.
intel_stream_samples() {
    local id card watts clock_mhz pause milliwatts
    local -A last_uj=() last_cs=()
    printf -v pause '%d.%03d' $(($1 / 1000)) $(($1 % 1000))
    while :; do
        for id in "${@:2}"; do
            card=${QSWEEP_SYSFS:-/sys}/bus/pci/devices/${id#*/} watts=''
            monitor_read_clock
            if gpu_read_number "$card"/hwmon/*/energy{1,2}_input; then
                if [[ -n ${last_uj[$id]-} ]] && ((qs_clock_cs > ${last_cs[$id]} && qs_number >= ${last_uj[$id]})); then
                    milliwatts=$(((qs_number - ${last_uj[$id]}) / (qs_clock_cs - ${last_cs[$id]}) / 10))
                    printf -v watts '%d.%03d' $((milliwatts / 1000)) $((milliwatts % 1000))
                fi
                last_uj[$id]=$qs_number last_cs[$id]=$qs_clock_cs
            fi
            gpu_read_number "$card"/drm/card*/gt_act_freq_mhz "$card"/tile0/gt0/freq0/act_freq
            clock_mhz=$qs_number
            gpu_read_number "$card"/drm/card*/gt/gt0/throttle_reason_status "$card"/tile0/gt0/freq0/throttle/status
            echo "$id, ${watts:-N/A}, ${clock_mhz:-N/A}, ${qs_number:-N/A}"
        done
        sleep "$pause"
    done
}

intel_is_throttled() { (($1)); }
