# shellcheck shell=bash disable=SC2034,SC2154
# Which GPUs a point gets. qs_pool holds the cards of the job, or of a slot.
declare -A qs_architectures=()

describe_cards() {
    local LC_ALL=C
    gpu_fix_numbering
    ! gpu_read_given || record_fact visible_gpus "$qs_given_gpus"
    [[ $qs_uses_gpus != any ]] || record_fact visible_gpus any # the sweep sets the variable itself
    list_gpus >"$qs_work/gpus" || give_up_writing
    print_section fact "$qs_work/gpus" gpus >>"$qs_results_file" || give_up_writing
    qs_knows_cards=''
    ! gpu_find_visible || qs_knows_cards=yes
    qs_pool=("${qs_visible_gpus[@]}")
    use_architecture_of "${qs_pool[0]-}"
}

use_architecture_of() {
    [[ -n $1 && -z $qs_site_architecture ]] || return 0
    [[ -n ${qs_architectures[$1]+set} ]] || qs_architectures[$1]=$(gpu_architectures "$1")
    [[ ${qs_architectures[$1]} != "${qs_architecture-}" ]] || return 0
    qs_architecture=${qs_architectures[$1]} qs_inputs_ready=''
    export GPU_ARCH=$qs_architecture
    [[ $GPU_ARCH != sm_* ]] || export CUDA_ARCH=$GPU_ARCH
}

# sort_cards CARD...: sets qs_free_cards and qs_busy_cards, and qs_card_user to words about the first busy one.
sort_cards() {
    local users card user
    users=$(gpu_other_users "QSWEEP_SLOT=$qs_marker.$qs_slot" "$@")
    read -r card user <<<"$users"
    qs_free_cards=() qs_busy_cards=() qs_card_user="GPU $card is used by $user"
    for card; do
        if [[ $'\n'$users == *$'\n'"$card "* ]]; then qs_busy_cards+=("$card"); else qs_free_cards+=("$card"); fi
    done
}

# await_free_cards CARD...: until GPUS of them are free. A job that is charged for its time does not wait.
await_free_cards() {
    local said=''
    while sort_cards "$@" && ((${#qs_free_cards[@]} < GPUS)) && [[ -z $qs_shares_gpus ]]; do
        if [[ -z $qs_picks_cards ]]; then
            qs_failure="disturbed $qs_card_user"
            return
        fi
        [[ $said == "$qs_card_user" ]] || say_waiting "waits for a free GPU: $qs_card_user"
        said=$qs_card_user
        sleep 2 &
        await_child $!
        stop_if_signalled
    done
    [[ -z $said ]] || set_queue_state RUNNING
}

# Sets qs_point_cards to the cards that the next point uses, and qs_chosen_cards if it must see no others.
take_cards() {
    local cards=("${qs_pool[@]}") list
    qs_point_cards=() qs_chosen_cards=()
    ((GPUS > 0)) && [[ -n $qs_knows_cards ]] || return 0
    [[ -z $qs_card ]] || cards=("${qs_pool[@]:qs_card:1}")
    if ((${#cards[@]} < GPUS)); then
        qs_failure="gpus the point needs $((GPUS + ${qs_card:-0})) GPU(s), and ${qs_host%%.*} shows it ${#qs_pool[@]}"
        return
    fi
    # A sweep that sets the variable itself may take any card, so all are watched.
    if [[ $qs_uses_gpus == any && -z $qs_card ]] && ((${#cards[@]} > GPUS)); then
        qs_point_cards=("${cards[@]}")
        return 0
    fi
    await_free_cards "${cards[@]}"
    cards=("${qs_free_cards[@]}" "${qs_busy_cards[@]}")
    ((${#cards[@]} > GPUS)) || [[ -n $qs_card ]] || cards=("${qs_pool[@]}")
    qs_point_cards=("${cards[@]:0:GPUS}")
    use_architecture_of "${qs_point_cards[0]}"
    ((${#qs_visible_gpus[@]} > GPUS || qs_slot > 0)) || return 0
    qs_chosen_cards=("${qs_point_cards[@]}")
    printf -v list '%s,' "${qs_chosen_cards[@]}"
    [[ $qs_uses_gpus == any ]] || add_point_fact visible_gpus "${list%,}"
}

show_chosen_cards() {
    local IFS=,
    export QSWEEP_CARDS="${qs_chosen_cards[*]}"
    gpu_restrict "${qs_chosen_cards[@]}"
}

exec_on_chosen_cards() {
    show_chosen_cards
    exec "$@"
}
