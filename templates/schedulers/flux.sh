# shellcheck shell=bash disable=SC2034,SC2153,SC2154
# part: variables
unset "${!FLUX_JOB_@}" "${!FLUX_TASK_@}" "${!FLUX_PMI_@}" FLUX_KVS_NAMESPACE FLUX_F58_FORCE_ASCII

# part: login
#@include scheduler/print_nodes.sh@

# Other programs are called flux too.
is_installed() { command -v flux && timeout 60 flux getattr rank; }

# Inside a job, flux reaches that job's own instance, where what is submitted would end with the job.
leave_job() {
    local parent
    while [[ -n ${FLUX_URI-} ]] && parent=$(timeout 120 flux getattr parent-uri 2>/dev/null); do
        export FLUX_URI=$parent
    done
}

name_cluster() {
    local hosts
    command -v flux >/dev/null || return 0
    leave_job
    hosts=$(timeout 120 flux getattr hostlist 2>&1) || { echo "$hosts" && return 1; }
    echo "${hosts%%[0-9[,.]*}"
}

# Flux refuses a job that waits for one which it has purged.
submit_job() {
    local id after=()
    leave_job
    for id in "${@:2}"; do
        ! timeout 120 flux jobs -n "$id" >/dev/null 2>&1 || after+=("--dependency=afterany:$id")
    done
    timeout 300 flux batch "${after[@]}" "./$1"
}

# Prints the live jobs and those that ended in the last hour, then the time.
list_jobs() {
    leave_job
    timeout 120 flux jobs --count=0 --no-header --since=-1h --user="${qs_user:-$(id -un)}" \
        --format='{id.f58}|{state}|{status}|{t_submit:.0f}|{t_inactive:.0f}|{nodelist}|{name}|{exception.note}' &&
        printf 'now=%(%s)T\n' -1
}

cancel_jobs() { leave_job && timeout 120 flux cancel "$@"; }

describe_allocation() {
    local job nodes cores gpus hosts host
    job=$(timeout 60 flux getattr jobid 2>/dev/null) || return
    echo "job ${job/ƒ/f}"
    read -r nodes cores gpus hosts < <(flux resource list -s up -no '{nnodes} {ncores} {ngpus} {nodelist}')
    for host in $(flux hostlist --expand "$hosts"); do
        echo "$host $((cores / nodes)) $((gpus / nodes))"
    done | print_nodes
}

resources_command=(flux resource list -s 'up,down' -no '{state}|{queue}|{nodelist}|{ranks}|{rlist}')

list_nodes() { leave_job && timeout 120 "${resources_command[@]}"; }

probe_scheduler() {
    leave_job
    ask queues flux queue list -no '{queuem}|{limits.timelimit}|{submission}'
    ask nodes "${resources_command[@]}"
}

# part: job
# The script runs in a new instance of Flux, which holds the job's nodes.
qs_task=''
qs_job_id=$(flux getattr jobid 2>/dev/null) && qs_job_id=${qs_job_id/ƒ/f} || qs_job_id=$$
qs_nodes=$(flux getattr hostlist 2>/dev/null)

# part: ranks
prepare_rank() { rank=${FLUX_TASK_RANK-} rank_on_node=${FLUX_TASK_LOCAL_ID-}; }

# part: launcher
# By default, Flux kills the other ranks 30 s after the first has ended, even if all is well.
start_tasks() {
    ((TASKS > 1)) || { "$@"; return; }
    local qs_options=(--nodes="$NODES" --setopt=exit-timeout=none --setopt=exit-on-error)
    if ((GPUS > 0 && NODES > 1 && ${QSWEEP_SLOTS:-1} == 1)); then
        qs_options+=(--tasks-per-node="$((TASKS / NODES))" --gpus-per-node="$GPUS")
    else
        # The ranks keep the GPUs of the job, which Flux would hide from them.
        qs_options+=(--ntasks="$TASKS" --cores-per-task="$CPUS_PER_TASK" --setopt=gpu-affinity=off)
    fi
    if [[ -n ${QSWEEP_HOSTS-} ]]; then
        qs_options+=(--requires="host:$QSWEEP_HOSTS")
    elif ((NODES == 1)); then
        qs_options+=(--requires="rank:$(flux getattr rank)")
    fi
    ((${QSWEEP_SLOTS:-1} == 1)) || qs_options+=(--setopt=cpu-affinity=off)
    flux run "${qs_options[@]}" "$@"
}
