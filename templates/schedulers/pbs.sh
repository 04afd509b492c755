# shellcheck shell=bash disable=SC2034,SC2154
# part: variables
unset PBS_DPREFIX
if [[ -n ${PBS_JOBID-} ]]; then
    unset "${!PBS_O_@}" "${!PBS_JOB@}" "${!PBS_ARRAY_@}" "${!PBS_NODE@}" PBS_TASKNUM PBS_MOMPORT PBS_QUEUE \
        PBS_ENVIRONMENT PBS_ACCOUNT NCPUS
fi

# part: login
#@include scheduler/save_environment.sh@

#@include scheduler/print_nodes.sh@

# Grid Engine, Torque and Slurm also have a qstat.
is_installed() { [[ $(timeout 60 qstat --version 2>&1) == pbs_version* ]]; }

name_cluster() {
    local name=${PBS_DEFAULT:-${PBS_SERVER-}}
    [[ -n $name ]] || name=$(sed -n 's/^PBS_SERVER=//p' "${PBS_CONF_FILE:-/etc/pbs.conf}" 2>/dev/null)
    echo "${name%%[.:]*}"
}

# Without -f, qsub leaves a helper behind that keeps this shell's descriptors open.
call_qsub() { timeout 300 qsub -f -W "umask=$(umask)" "$@"; }
is_listed() { timeout 120 qstat "$@" >/dev/null 2>&1; }
is_gone() { [[ $(timeout 120 qstat "$1" 2>&1) =~ Unknown\ Job\ Id|Job\ has\ finished ]]; }

# PBS accepts a job that waits for one which has ended, and then deletes it without a word.
submit_job() {
    local id reply status after=()
    save_environment "$1" || return
    for id in "${@:2}"; do
        ! is_listed "$id" || after+=("$id")
    done
    ((${#after[@]})) || { call_qsub "$1"; return; }
    reply=$(call_qsub -W "depend=afterany$(printf ':%s' "${after[@]}")" "$1" 2>&1)
    status=$?
    if ((status == 0)) && ! is_listed "${after[@]}"; then
        sleep 1
        id=$(grep -E '^[0-9]+(\[\])?\.' <<<"$reply")
        if is_gone "$id" && ! compgen -G "${1%.sh}.*.record" >/dev/null; then
            call_qsub "$1"
            return
        fi
    fi
    echo "$reply"
    return "$status"
}

# qstat -u cuts names short. A job may end between the two calls, which gives status 153, or 35 with a history.
list_jobs() {
    local ids status=0
    ids=$(timeout 120 qselect -u "${qs_user:-$(id -un)}") || return
    [[ -n $ids ]] || return 0
    echo selected
    # shellcheck disable=SC2086 # an id on each line
    (set -f && TZ=UTC timeout 120 qstat -f -F dsv -t $ids) || status=$?
    ((status == 0 || status == 153 || status == 35))
}

cancel_jobs() { timeout 120 qdel "$@"; }

# The file of nodes has a line for each rank, and does not tell the cores.
describe_allocation() {
    local job part cores gpus
    [[ -n ${PBS_JOBID-} && -r ${PBS_NODEFILE-} ]] || return
    echo "job ${PBS_ARRAY_ID:-$PBS_JOBID}"
    echo "partition ${PBS_QUEUE-}"
    job=$(timeout 120 qstat -f -F dsv "$PBS_JOBID" 2>/dev/null)
    if [[ $job =~ \|exec_vnode=([^|]*) ]]; then
        tr -d '()' <<<"${BASH_REMATCH[1]}" | tr + '\n' | while read -r part; do
            cores=0 gpus=0
            [[ ! $part =~ :ncpus=([0-9]+) ]] || cores=${BASH_REMATCH[1]}
            [[ ! $part =~ :ngpus=([0-9]+) ]] || gpus=${BASH_REMATCH[1]}
            echo "${part%%[[:]*} $cores $gpus"
        done
    else
        sed "s/\$/ ${OMP_NUM_THREADS:-1}/" "$PBS_NODEFILE"
    fi | print_nodes "$(grep -o '|Resource_List.place=[^|]*excl' <<<"$job")"
}

list_nodes() { timeout 120 pbsnodes -av; }

probe_scheduler() {
    ask server qstat -Bf
    ask queues qstat -Qf
    ask nodes pbsnodes -av
}

# part: job
qs_task=${PBS_ARRAY_INDEX-}
qs_job_id=${PBS_JOBID:-$$}
qs_nodes=$([[ ! -r ${PBS_NODEFILE-} ]] || uniq "$PBS_NODEFILE" | paste -sd ,)

#@include scheduler/restore_environment.sh@

# part: launcher
list_job_hosts() { [[ ! -r ${PBS_NODEFILE-} ]] || uniq "$PBS_NODEFILE"; }
is_job_variable() { [[ $1 =~ ^PBS_(NODENUM|TASKNUM|MOMPORT)$ ]]; }
