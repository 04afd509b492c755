# shellcheck shell=bash disable=SC2034
# The GPUs of this machine, whoever made them. No other script knows a maker's tools or variables.

# A CARD is one entry of the maker's variable: a number, a UUID, or a part of a card such as a MIG device.
# Each maker has a file gpu_MAKER.sh, whose functions are called through gpu_ask:
#   has_tool, has_driver   whether this machine has them
#   listing, details       text for common/gpu; a job stores the first
#   read_given, restrict   the maker's variables
#   cards                  "NUMBER ID [PART...]" for each card; ID is how the next four functions name it
#   can_list_cards         whether an empty answer of `cards` means that there is none
#   has_hidden_cards N     whether the node has more than the N cards that are listed
#   architecture, address  of one ID
#   processes              "ID, PID" for each process that computes
#   stream_processes, stream_samples   see monitor.sh
#   is_desktop PID, hidden_users ID..., device   see gpu_users.sh
# Tests name a stand-in for /sys in QSWEEP_SYSFS.

#@include probes/gpu_nvidia.sh@

#@include probes/gpu_amd.sh@

#@include probes/gpu_intel.sh@

# ask_gpu_tool COMMAND...: a tool may hang when its driver is broken.
ask_gpu_tool() {
    timeout -k 2 30 "$@" </dev/null 2>&1 && return
    (($? < 124)) || echo "${1##*/} gave no answer"
    return 1
}

# Sets qs_gpu_maker, without starting a process. One system image may hold the tools of several makers.
gpu_find_maker() {
    local with_tool='' with_driver='' maker
    [[ -z ${qs_gpu_maker-} ]] || return 0
    for maker in nvidia amd intel; do
        if "${maker}_has_tool"; then
            "${maker}_has_driver" && qs_gpu_maker=$maker && return
            with_tool=${with_tool:-$maker}
        elif "${maker}_has_driver"; then
            with_driver=${with_driver:-$maker}
        fi
    done
    qs_gpu_maker=${with_tool:-${with_driver:-nvidia}}
}

gpu_ask() {
    gpu_find_maker
    "${qs_gpu_maker}_$1" "${@:2}"
}

# Prints nothing if the machine has no maker's tool.
list_gpus() { ! gpu_ask has_tool || gpu_ask listing; }

list_gpus_fully() {
    local listing
    gpu_ask has_tool || return 0
    listing=$(gpu_ask listing)
    [[ -n $listing ]] || return 0
    printf '%s\n' "$listing"
    [[ $listing == *'gave no answer'* ]] || gpu_ask details "$listing"
}

# For runner/host/machine.c.
describe_gpus() {
    ! gpu_read_given || printf '%s\t%s\n' restricted 1 visible "$qs_given_gpus"
    list_gpus_fully
}

# Sets qs_given_gpus to the CARDs that the variables name, with commas between. Fails if no variable is set.
gpu_read_given() {
    qs_given_gpus=''
    gpu_ask read_given
}

# gpu_restrict CARD...: what this shell starts sees these cards alone.
gpu_restrict() {
    local IFS=,
    gpu_find_maker
    # HIP applies each of its variables to what the one before has left, so only one may stay.
    unset CUDA_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES HIP_VISIBLE_DEVICES GPU_DEVICE_ORDINAL ZE_AFFINITY_MASK
    gpu_ask restrict "$*"
}

# Makes programs number the cards as the listing does. A job calls it once its modules are loaded.
gpu_fix_numbering() {
    if gpu_read_given; then
        gpu_restrict "$qs_given_gpus"
    else
        gpu_ask restrict
    fi
}

# What a script of its own needs to call gpu_read_given and gpu_restrict.
gpu_print_binding_functions() {
    gpu_find_maker
    echo "qs_gpu_maker=$qs_gpu_maker"
    declare -f gpu_find_maker gpu_ask gpu_read_given gpu_restrict "$qs_gpu_maker"_{read_given,restrict}
}

# Sets qs_cards, once. Fails if no card is listed.
gpu_read_cards() {
    gpu_find_maker
    [[ -n ${qs_cards+set} ]] || qs_cards=$(gpu_ask cards)
    [[ -n $qs_cards ]]
}

# gpu_find_card CARD: sets qs_card_id, and qs_card_part if CARD is only a part of that card.
gpu_find_card() {
    local number parts
    gpu_read_cards || return
    while read -r number qs_card_id parts; do
        qs_card_part=''
        [[ $1 == "$number" || ($1 == GPU-?* && $qs_card_id == "$1"*) ]] && return
        qs_card_part=yes
        [[ " $parts " == *" ${1:-none} "* || $1 == "$number".[0-9]* || $1 == "MIG-$qs_card_id"/* ]] && return
    done <<<"$qs_cards"
    return 1
}

# Sets the array qs_visible_gpus to the CARDs that this process may use.
# Fails if that cannot be told, since no variable is set and the cards cannot be listed.
gpu_find_visible() {
    local listed=() given=() card
    qs_visible_gpus=()
    if gpu_read_cards; then
        while read -r card _; do listed+=("$card"); done <<<"$qs_cards"
    fi
    if ! gpu_read_given; then
        ((${#listed[@]})) || { gpu_ask can_list_cards; return; }
        qs_visible_gpus=("${listed[@]}")
        return 0
    fi
    IFS=', ' read -r -a given <<<"$qs_given_gpus"
    ((${#given[@]})) || return 0
    # As CUDA does, stop at the first entry that is no card.
    for card in "${given[@]}"; do
        [[ $card == [0-9]* || $card == GPU-* || $card == MIG-* ]] || break
        gpu_find_card "$card" || { ((${#listed[@]} == 0)) && ! gpu_ask can_list_cards; } || break
        qs_visible_gpus+=("$card")
    done
    # A scheduler may give the node's numbers, while its cgroup shows the job's cards alone, from 0.
    if ((${#qs_visible_gpus[@]} < ${#given[@]} && ${#given[@]} == ${#listed[@]})) &&
        [[ $qs_given_gpus != *[!0-9,]* ]] && gpu_ask has_hidden_cards "${#listed[@]}"; then
        qs_visible_gpus=("${listed[@]}")
    fi
    return 0
}

# gpu_architectures CARD...: each architecture once, on a line, such as sm_90 or gfx90a. Nothing if unknown.
gpu_architectures() {
    local card
    for card; do
        ! gpu_find_card "$card" || gpu_ask architecture "$qs_card_id"
    done | sort -u
}

# gpu_near_cpus CARD: the CPUs next to it, such as 0-15,64-79. Nothing if unknown.
gpu_near_cpus() {
    local address
    gpu_find_card "$1" && address=$(gpu_ask address "$qs_card_id") || return 0
    cat "${QSWEEP_SYSFS:-/sys}/bus/pci/devices/$address/local_cpulist" 2>/dev/null || true
}

# gpu_read_number FILE...: sets qs_number from the first of these files that holds one.
gpu_read_number() {
    local file
    for file; do
        { read -r qs_number <"$file"; } 2>/dev/null && [[ $qs_number =~ ^[0-9]+$ ]] && return
    done
    qs_number=''
    return 1
}
