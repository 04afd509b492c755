# shellcheck shell=bash disable=SC2034,SC2154
# part: variables
if [[ -n ${OAR_JOB_ID-} ]]; then
    for name in "${!OAR_@}"; do
        [[ $name == OAR_JOB_KEY_FILE ]] || unset "$name"
    done
fi

# part: login
#@include scheduler/save_environment.sh@

#@include scheduler/print_nodes.sh@

is_installed() { command -v oarsub; }

# Users cannot read OAR's configuration, so the oldest node stands for the cluster.
name_cluster() {
    local reply
    command -v oarnodes >/dev/null || return 0
    reply=$(timeout 120 oarnodes -J --sql \
        "resource_id = (SELECT MIN(resource_id) FROM resources WHERE type = 'default')" 2>&1)
    [[ $reply =~ \"network_address\"\ *:\ *\"([^\"]+) ]] || { echo "$reply" && return 1; }
    echo "${BASH_REMATCH[1]}"
}

# Each task of an array is a job, and a job would wait for ever for one that OAR does not know.
submit_job() {
    local id task options=() folder=.
    for id in "${@:2}"; do
        for task in $(timeout 120 oarstat --sql "array_id = $id" -J | sed -n 's/^ *"\([0-9]*\)" *: *{$/\1/p'); do
            options+=(-a "$task")
        done
    done
    # OAR 2.5's short path for arrays drops a single dependency. It takes the long one for two choices of resources.
    if ((${#options[@]} == 2)) && grep -q '^#OAR --array ' "$1"; then
        options+=(-l "$(sed -n '/^#OAR -l /{s///p;q}' "$1")")
    fi
    save_environment "$1" && chmod +x "$1" || return
    # OAR hands the folder's path to a shell as it is, and takes the node out of service if that fails.
    if [[ $(pwd -P) == *[^[:alnum:]_./@+-]* ]]; then
        folder=$(pwd -P | sha256sum)
        folder=$state_folder/${folder:0:32}
        [[ $folder != *[^[:alnum:]_./@+-]* ]] || { echo "OAR cannot start a job in $PWD; use a plainer path" && return 1; }
        ln -sfn "$(pwd -P)" "$folder" && options+=(-d "$folder") || return
    fi
    timeout 300 oarsub "${options[@]}" -S "$folder/$1"
}

# oarstat -u asks for each state in turn, and so can miss a job that starts meanwhile.
list_jobs() {
    local now user=${qs_user:-$(id -un)}
    printf -v now '%(%s)T' -1
    timeout 120 oarstat -J -f --sql \
        "job_user = '${user//\'/}' AND (state NOT IN ('Terminated', 'Error') OR stop_time > $((now - 600)))" &&
        printf 'now=%(%s)T\n' -1
}

cancel_jobs() {
    local id status=0
    for id; do timeout 120 oardel --array "$id" || status=$?; done
    return "$status"
}

describe_allocation() {
    [[ -n ${OAR_JOB_ID-} && -r ${OAR_NODEFILE-} ]] || return
    echo "job ${OAR_ARRAY_ID:-$OAR_JOB_ID}"
    {
        sed 's/$/ 1 0/' "$OAR_NODEFILE"
        oarprint gpu -P network_address,gpu 2>/dev/null | sed -n 's/ [0-9]*[1-9][0-9]*$/ 0 1/p'
    } | print_nodes
}

list_nodes() { timeout 120 oarnodes -J; }

probe_scheduler() { ask resources oarnodes -J; }

# part: job
# Outside an array the index is 1, which gives the only task.
qs_task=${OAR_ARRAY_INDEX:+$((OAR_ARRAY_INDEX - 1))}
qs_job_id=${OAR_JOB_ID:-$$}
qs_nodes=$([[ ! -r ${OAR_NODEFILE-} ]] || uniq "$OAR_NODEFILE" | paste -sd ,)

# OAR has every bash of the job source the user's .bashrc, which would undo the site's modules.
unset BASH_ENV

#@include scheduler/restore_environment.sh@

# part: ranks
# No variable names a job's GPUs. Where a cgroup hides the others, they count from 0 and need none.
prepare_rank() {
    local file files=(/dev/nvidia[0-9]*) devices
    [[ -n ${QSWEEP_OAR_GPUS-} && $(uname -n) =~ ^([^.]*) ]] || return 0
    [[ $QSWEEP_OAR_GPUS =~ \ ${BASH_REMATCH[1]}(\.[^ =]*)?=([0-9,]+) ]] && devices=${BASH_REMATCH[2]} || return 0
    [[ -e ${files[0]} ]] || files=(/dev/dri/renderD*)
    for file in "${files[@]}"; do
        [[ ! -e $file ]] || { : <"$file"; } 2>/dev/null || return 0
    done
    export CUDA_VISIBLE_DEVICES=$devices ZE_AFFINITY_MASK=$devices # AMD reads the first too
}

# HOST=DEVICE,DEVICE... for each node, since only the first may have the file that oarprint reads.
list_job_gpus() {
    local host device last=''
    oarprint gpu -P network_address,gpudevice 2>/dev/null | sort -k 1,1 -k 2n | while read -r host device; do
        [[ $device =~ ^[0-9]+$ ]] || continue
        if [[ $host == "$last" ]]; then printf ,%s "$device"; else printf ' %s=%s' "$host" "$device"; fi
        last=$host
    done
}

if [[ -z ${CUDA_VISIBLE_DEVICES+set}${ROCR_VISIBLE_DEVICES+set} ]] &&
    grep -qs "gpudevice = '[0-9]" "${OAR_RESOURCE_PROPERTIES_FILE-}"; then
    QSWEEP_OAR_GPUS=$(list_job_gpus)
    export QSWEEP_OAR_GPUS
    prepare_rank
fi

# part: launcher
list_job_hosts() { [[ ! -r ${OAR_NODEFILE-} ]] || uniq "$OAR_NODEFILE"; }

add_mpirun_options() {
    case $1 in
        openmpi4) export OMPI_MCA_plm_rsh_agent=oarsh ;;
        openmpi5) export PRTE_MCA_plm_ssh_agent=oarsh ;;
        hydra)
            export HYDRA_LAUNCHER=ssh HYDRA_LAUNCHER_EXEC=oarsh
            export I_MPI_HYDRA_BOOTSTRAP=ssh I_MPI_HYDRA_BOOTSTRAP_EXEC=oarsh
            ;;
    esac
}
