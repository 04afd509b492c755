# shellcheck shell=bash disable=SC2034,SC2154
# Slots run side by side. Each is a subshell with its own file of records, and goes through the whole list of work.
#@include job/cores.sh@

# claim NAME: whether this slot is the first to come to that point or build.
claim() {
    local status
    set -C
    { : >"$qs_work/claims/$1"; } 2>/dev/null
    status=$?
    set +C
    ((status == 0)) || [[ -e $qs_work/claims/$1 ]] || give_up_writing
    return "$status"
}

# run_slot NUMBER WORK CORES CARD...
run_slot() {
    qs_slot=$1 qs_status=0 qs_inputs_ready='' qs_pool=("${@:4}")
    trap 'echo "$qs_last_word" >"$qs_work/stopped"' EXIT
    catch_signals
    qs_results_file=${qs_work%.tmp}.$1.record
    [[ -e $qs_results_file ]] || cp "$qs_work/facts" "$qs_results_file" || give_up_writing
    rm -rf "$qs_work/$1".* "${qs_scratch:-$qs_work}/points-$1"
    prepare_writer
    export QSWEEP_CORES=$3
    [[ -z $3 ]] || taskset -cp "${3// /,}" "$qs_writer" >/dev/null
    read_cpu_list
    record_fact cpu_list "$qs_cpu_list"
    record_fact node_shared yes
    "$2"
    trap - EXIT
    exit $((qs_status ? 2 : 0))
}

# await_slots PID...: the timekeeper kills them if the job's shell is killed.
await_slots() {
    local slot is_whole=yes
    echo "0 $*" >&9
    for slot; do
        await_child "$slot"
        [[ $qs_exit == 0 ]] || qs_status=1
        [[ $qs_exit == [02] ]] || is_whole=''
    done
    if [[ -n $qs_signal ]]; then
        kill "-$qs_signal" "$@" 2>/dev/null
        for slot; do
            while kill -0 "$slot" 2>/dev/null; do wait "$slot"; done
        done
    fi
    echo >&9
    stop_if_signalled
    [[ -z $is_whole ]] || return 0
    qs_last_word=$(cat "$qs_work/stopped" 2>/dev/null)
    exit 1
}

# start_slot NUMBER WORK CORES CARD...: adds it to qs_slots.
start_slot() {
    set -m # or the slot and its points would ignore SIGINT
    run_slot "$@" 6>&- 8>&- &
    qs_slots+=($!)
    set +m
}

open_slots() {
    qs_slots=()
    rm -rf "$qs_work/claims"
    mkdir "$qs_work/claims" || give_up_writing
}

# build_side_by_side COUNT WORK
build_side_by_side() {
    open_slots
    for ((qs_next = 1; qs_next <= $1; qs_next++)); do start_slot "$qs_next" "$2" ''; done
    await_slots "${qs_slots[@]}"
}

# find_slots_cards COUNT: sets qs_slot_cards, and lowers QSWEEP_SLOTS to what the free cards can serve.
find_slots_cards() {
    qs_slot_cards=()
    ((GPUS > 0)) || return 0
    if [[ -z $qs_knows_cards ]]; then
        mapfile -t qs_slot_cards < <(seq 0 $(($1 * GPUS - 1)))
        qs_knows_cards=yes
        return
    fi
    qs_failure=''
    ((${#qs_pool[@]} < GPUS)) || await_free_cards "${qs_pool[@]}"
    qs_slot_cards=("${qs_pool[@]}")
    if ((${#qs_pool[@]} >= GPUS)) && [[ -z $qs_shares_gpus$qs_failure ]]; then
        qs_slot_cards=("${qs_free_cards[@]}")
    fi
    ((${#qs_slot_cards[@]} < $1 * GPUS)) || return 0
    QSWEEP_SLOTS=$((${#qs_slot_cards[@]} < GPUS ? 1 : ${#qs_slot_cards[@]} / GPUS))
    echo "qsweep: there are free GPUs for only $QSWEEP_SLOTS of $1 points at once"
}

# run_side_by_side COUNT WORK: for points with the current resources.
run_side_by_side() {
    local -x QSWEEP_SLOTS=$1
    local qs_each=$((TASKS * CPUS_PER_TASK)) qs_cards_of_slot qs_near qs_has_cores='' qs_knows_cards=$qs_knows_cards
    find_slots_cards "$1"
    list_cores "$qs_cpu_list"
    ((${#qs_free_cores[@]} < QSWEEP_SLOTS * qs_each)) || qs_has_cores=yes
    open_slots
    for ((qs_next = 1; qs_next <= QSWEEP_SLOTS; qs_next++)); do
        qs_cards_of_slot=("${qs_slot_cards[@]:(qs_next - 1) * GPUS:GPUS}") qs_near='' qs_taken_cores=''
        ((${#qs_cards_of_slot[@]} == 0)) || qs_near=$(gpu_near_cpus "${qs_cards_of_slot[0]}")
        [[ -z $qs_has_cores ]] || take_cores "$qs_each" "$qs_near"
        start_slot "$qs_next" "$2" "$qs_taken_cores" "${qs_cards_of_slot[@]}"
    done
    await_slots "${qs_slots[@]}"
}
