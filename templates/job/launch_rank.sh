# shellcheck shell=bash disable=SC2034,SC2154
# start_rank NAME=VALUE... PROGRAM...: runs once for each rank, on its node. launch_ranks has the names.
start_rank() {
    local +x "${@:1:11}" rank='' rank_on_node='' allowed chosen='' before
    shift 11
    prepare_rank
    # The scheduler's variables come last, because under mpirun they describe its daemon and not the rank.
    rank=${OMPI_COMM_WORLD_RANK:-${PMI_RANK:-${PALS_RANKID:-$rank}}}
    rank_on_node=${OMPI_COMM_WORLD_LOCAL_RANK:-${MPI_LOCALRANKID:-${PALS_LOCAL_RANKID:-$rank_on_node}}}
    ((ranks > 1)) || rank_on_node=0
    ((gpus == 0)) || bind_gpus
    read_allowed_cpus
    before=$allowed
    choose_cores
    if [[ -n $chosen ]]; then
        LC_ALL=C taskset -pc "$chosen" "$BASHPID" >/dev/null 2>&1
        read_allowed_cpus
        [[ $allowed == "$before" ]] || leave_shortcut
    fi
    [[ -z $cpu_file ]] || echo "${rank:-0} $allowed" 2>/dev/null >>"$cpu_file.${rank:-0}"
    [[ -n $profile ]] || exec "$@"
    export PROFILE=$profile/rank-${rank:-0}
    start_profiler "$@"
}

# A rank that `launch` started itself, with nothing to do but pin, lets later points of the job do just that.
leave_shortcut() {
    [[ -n $qs_shortcut && -z $profile && $gpus == 0 && $slots == 1 ]] || return 0
    # shellcheck disable=SC2016 # for the file
    printf '%s\n' "read -r -d '' qs_process </proc/self/status" \
        'if [[ $1 == [!-]* && $qs_process == *_allowed_list:?'"$before"'[[:space:]]Mems* ]]; then' \
        "echo '0 $allowed' >>\"\$QSWEEP_CPU_FILE.0\"; exec taskset -c $allowed \"\$@\"; fi" 2>/dev/null >"$qs_shortcut"
}

# A launcher may reset the variable that names the cards which the job chose for this point.
bind_gpus() {
    local given=()
    [[ -n $cards ]] || { gpu_read_given && cards=$qs_given_gpus; } || cards=$(seq -s, 0 $((gpus - 1)))
    IFS=, read -r -a given <<<"$cards"
    ((${#given[@]})) || return 0
    given=("${given[@]:0:gpus}")
    [[ $gpu_binding != bind ]] || given=("${given[${rank_on_node:-0} % ${#given[@]}]}")
    gpu_restrict "${given[@]}"
}

# Sets `allowed`, as in 0-3,8. It reads the file at once, since the kernel would write it anew for each line.
read_allowed_cpus() {
    local LC_ALL=C status pattern='Cpus_allowed_list:.([0-9,-]+)'
    read -r -d '' status </proc/self/status
    allowed=''
    [[ $status =~ $pattern ]] && allowed=${BASH_REMATCH[1]}
}

# Fills `cores` with the allowed CPUs of each physical core, socket by socket, and `sockets` with the socket of each.
read_cores() {
    local range cpu siblings socket topology place threads=()
    for range in ${allowed//,/ }; do
        for ((cpu = ${range%-*}; cpu <= ${range#*-}; cpu++)); do
            topology=$qs_cpu_folder/cpu$cpu/topology siblings=$cpu socket=0
            {
                read -r siblings <"$topology/thread_siblings_list"
                read -r socket <"$topology/physical_package_id"
            } 2>/dev/null
            place=$(((socket > 0 ? socket : 0) << 20 | ${siblings%%[,-]*}))
            threads[place]+=${threads[place]:+,}$cpu
        done
    done
    cores=("${threads[@]}")
    for place in "${!threads[@]}"; do sockets+=("$((place >> 20))"); done
}

# Sets `chosen` to the rank's CPUs. It stays empty if the launcher has bound the rank, if there are too few cores,
# or if other jobs may use the same ones: all of them would then choose the first.
choose_cores() {
    local cores=() sockets=() online first i stat fields
    if ((slots > 1)); then
        [[ -n $slot_cores ]] || return 0
        allowed=${slot_cores//\//,} chosen=${slot_cores//\//,} own_node=1
    fi
    [[ $bind != none && -n $rank_on_node ]] && read_cores || return 0
    { read -r online <"$qs_cpu_folder/online"; } 2>/dev/null
    ((${#cores[@]} >= ranks * width && ${#cores[@]} > width)) || return 0
    [[ -n $own_node || $allowed != "$online" ]] || ((${#cores[@]} == ranks * width)) || return 0
    # Spread evenly, the ranks use every socket's memory, and lie near their cards.
    first=$((rank_on_node % ranks * ${#cores[@]} / ranks))
    if ((ranks == 1)); then # stay where the kernel has found room
        read -r stat </proc/self/stat && read -r -a fields <<<"${stat##*) }"
        for i in "${!cores[@]}"; do
            [[ ,${cores[i]}, != *,"${fields[36]}",* ]] || first=$((i / width * width))
        done
        ((first + width <= ${#cores[@]})) || first=$((${#cores[@]} - width))
    fi
    chosen=''
    for i in "${!cores[@]}"; do
        if [[ $bind == sockets ]]; then
            ((sockets[i] >= sockets[first] && sockets[i] <= sockets[first + width - 1])) || continue
        else
            ((i >= first && i < first + width)) || continue
        fi
        chosen+=${chosen:+,}${cores[i]}
    done
}
