#!/usr/bin/env bash
# Compares what this job got with the site's figures, and proves that MPI ranks see each other.
# shellcheck disable=SC2154 source-path=SCRIPTDIR
source "$SRC/findings.sh"

# Prints the physical cores among the CPUs that this process may use, then those CPUs.
count_cores() {
    local range cpu cpus=0 siblings ranges
    local -A cores=()
    IFS=$', \t' read -r -a ranges < <(grep Cpus_allowed_list /proc/self/status | cut -d : -f 2)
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

# Without nvidia-smi, the scheduler's word is all there is.
compare_gpus() {
    local given=() got listed=''
    if command -v nvidia-smi >/dev/null; then
        timeout 30 nvidia-smi -L >cards 2>&1
        listed=$(($(grep -c 'UUID: GPU-' cards) + $(grep -c 'UUID: MIG-' cards)))
        ((listed > 0)) || {
            finding failed gpus "nvidia-smi shows no card: $(cause_in cards)" 'have the driver mended, or write gpus = 0'
            return 1
        }
    fi
    IFS=, read -r -a given <<<"${CUDA_VISIBLE_DEVICES-}"
    got=${#given[@]}
    [[ ${given[0]-} != @(-1|NoDevFiles) ]] || got=0
    [[ -n ${CUDA_VISIBLE_DEVICES+set} ]] && ((got <= ${listed:-$got})) || got=${listed:-0}
    if ((got < site_gpus)); then
        finding failed gpus "the job got $got, and the file says $site_gpus" \
            "write gpus = $got$gpus_advice"
        return 1
    fi
    finding ok gpus "the job asked for $site_gpus and got $got"
}

# Code for an older architecture is compiled again by the driver; code for a newer one does not load.
compare_architecture() {
    local card=${CUDA_VISIBLE_DEVICES:-0} capability
    capability=$(timeout 30 nvidia-smi --query-gpu=compute_cap --format=csv,noheader -i "${card%%,*}" 2>/dev/null)
    [[ $capability =~ ^[0-9]+\.[0-9]$ && $site_arch =~ ^sm_([1-9][0-9]*) ]] || return 0
    ((BASH_REMATCH[1] <= ${capability/./})) ||
        finding failed cuda.arch "the card is sm_${capability/./}, and cannot run code for $site_arch" \
            "write cuda = { arch = \"sm_${capability/./}\" }"
}

ranks_meet() {
    # shellcheck disable=SC2016 # launch is a function, which timeout cannot run itself
    timeout -k 5 60 bash -c 'launch "$1"' launch "$BUILD/ranks" >ranks 2>&1 &&
        [[ $(grep -c '^one of 2 ranks' ranks) == 2 ]]
}

prove_mpi() {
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
if [[ -x $BUILD/ranks ]] && ((TASKS == 2)); then prove_mpi; fi
exit 0
