#!/usr/bin/env bash
# Compares what this job got with the site's figures, and checks that MPI ranks see each other.
# shellcheck disable=SC2154 source-path=SCRIPTDIR
source "$SRC/findings.sh"

for maker in nvidia amd intel; do
    # shellcheck source=/dev/null
    source "$SRC/probes/gpu_$maker.sh"
done
# shellcheck source=/dev/null
source "$SRC/probes/gpus.sh"

# count_cores [LIST]: prints the physical cores among these CPUs, or those of this process, then the CPUs.
count_cores() {
    local range cpu cpus=0 siblings ranges
    local -A cores=()
    IFS=$', \t' read -r -a ranges <<<"${1-$(grep Cpus_allowed_list /proc/self/status | cut -d : -f 2)}"
    for range in "${ranges[@]}"; do
        for ((cpu = ${range%-*}; cpu <= ${range#*-}; cpu++)); do
            [[ -d /sys/devices/system/cpu/cpu$cpu ]] || continue
            siblings=$(cat "/sys/devices/system/cpu/cpu$cpu/topology/thread_siblings_list" 2>/dev/null)
            cores[${siblings:-$cpu}]=1 cpus=$((cpus + 1))
        done
    done
    echo "${#cores[@]} $cpus"
}

compare_cores() {
    local physical cpus asked=$((TASKS * CPUS_PER_TASK)) given
    read -r physical cpus < <(count_cores)
    given=$cpus
    [[ -z $cpus_variable ]] || given=${!cpus_variable:-$cpus}
    if ((site_cores == 0)); then
        finding ok cores "the job got $given CPUs; the file gives no figure"
    elif ((given < asked)); then
        finding failed cores "the job got $given CPUs, and the file says $site_cores cores" \
            "write cores = $((given < physical ? given : physical))"
    elif ((physical < asked && cpus >= asked)); then
        finding warning cores "the job's $cpus CPUs are hardware threads of $physical cores" \
            "write cores = $physical$threads_advice"
    elif [[ $has_queue == false ]] && ((physical > site_cores)); then
        finding warning cores "the machine has $physical, and the file says $site_cores" "write cores = $physical"
    else
        finding ok cores "the job asked for $asked and got them"
    fi
}

# Each rank must have a core for each of its threads, and no core of another rank.
check_threads() {
    local available lists=() list own together advice='remove the options that bind ranks from launcher and env'
    timeout -k 5 60 bash -c 'launch grep Cpus_allowed_list /proc/self/status' >bound 2>&1
    mapfile -t lists < <(grep ^Cpus_allowed_list bound | cut -f 2)
    if ((${#lists[@]} != TASKS)); then
        finding failed launcher "it does not start $TASKS ranks: $(cause_in bound)" 'correct launcher, or add its module'
        return 1
    fi
    read -r available _ < <(count_cores)
    for list in "${lists[@]}"; do
        read -r own _ < <(count_cores "$list")
        ((own < CPUS_PER_TASK && own < available / TASKS)) || continue
        finding failed threads "a rank of $CPUS_PER_TASK threads got only the CPUs $list" "$advice"
        return 0
    done
    read -r together _ < <(count_cores "${lists[*]}")
    if ((together >= TASKS * CPUS_PER_TASK && TASKS > 1 && own > CPUS_PER_TASK)); then
        finding warning threads "the ranks are not pinned; they got the CPUs ${lists[*]}" \
            "ask for taskset on the nodes, or use a launcher that tells ranks their numbers"
    elif ((together < TASKS * CPUS_PER_TASK && together < available)); then
        finding failed threads "the ranks share the CPUs ${lists[0]}" "$advice"
    elif ((together < TASKS * CPUS_PER_TASK)); then
        finding ok threads "the ranks got the CPUs ${lists[*]}, since the node has too few cores to keep them apart"
    else
        finding ok threads "the ranks got the CPUs ${lists[*]}"
    fi
}

# Without a maker's tool, the scheduler's word is all there is.
compare_gpus() {
    local got
    gpu_find_visible
    got=${#qs_visible_gpus[@]}
    if ((got == 0)) && gpu_ask has_tool && ! gpu_read_cards; then
        list_gpus >cards
        finding failed gpus "no card is listed: $(cause_in cards)" 'have the driver fixed, or write gpus = 0'
    elif ((got < site_gpus)); then
        finding failed gpus "the job got $got, and the file says $site_gpus" "write gpus = $got$gpus_advice"
    else
        finding ok gpus "the job asked for $site_gpus and got $got"
        return 0
    fi
    return 1
}

# Code for an older architecture is compiled again by the driver; code for a newer one does not load.
compare_architecture() {
    local oldest
    oldest=$(gpu_architectures "${qs_visible_gpus[@]}" | sort -V | head -n 1)
    [[ $oldest =~ ^sm_[0-9]+$ && $site_arch =~ ^sm_([1-9][0-9]*) ]] || return 0
    ((BASH_REMATCH[1] <= ${oldest#sm_})) ||
        finding failed cuda.arch "the card is $oldest, and cannot run code for $site_arch" \
            "write cuda = { arch = \"$oldest\" }"
}

ranks_meet() {
    # shellcheck disable=SC2016 # launch is a function, which timeout cannot run itself
    timeout -k 5 60 bash -c 'launch "$1"' launch "$BUILD/ranks" >ranks 2>&1 &&
        [[ $(grep -c '^one of 2 ranks' ranks) == 2 ]]
}

check_mpi() {
    local cause setting advice='give a launcher that belongs to this MPI, as in launcher = { "mpirun" }'
    ranks_meet && finding ok launcher 'two MPI ranks see each other' && return
    cause=$(cause_in ranks)
    ! grep -q '^one of 1 ranks' ranks || cause='each ran as a program of its own'
    for setting in $mpi_settings; do
        (export "${setting?}" && ranks_meet) || continue
        advice="write env = { ${setting%%=*} = \"${setting#*=}\" }"
        break
    done
    finding failed launcher "two MPI ranks do not see each other: $cause" "$advice"
}

compare_cores
if ((site_gpus > 0)); then compare_gpus && compare_architecture; fi
if check_threads && [[ -x $BUILD/ranks ]] && ((TASKS == 2)); then check_mpi; fi
exit 0
