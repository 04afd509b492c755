# shellcheck shell=bash disable=SC2034,SC2154
# part: login
# This returns once the job has joined the queue, because only then does it let go of stdout.
submit_job() {
    local reply
    reply=$(set -m && { nohup bash "$1" 2>&1 & } && echo $!)
    echo "$reply"
    [[ $reply != *qsweep:* ]]
}

# Prints PID|STATE|REASON|NAME for each job of the store.
list_jobs() {
    local file process line state reason
    for file in "$qs_store"/.jobs/*; do
        [[ -r $file ]] || continue
        state=PENDING reason='another local job is running'
        {
            read -r process
            while read -r line; do
                state=${line%% *} reason=${line#"$state"}
            done
        } 2>/dev/null <"$file" && is_alive "$process" && echo "${process%:*}|$state|${reason//|/ }|${file##*/}"
    done
    return 0
}

cancel_jobs() {
    local job tick status=0 signalled=()
    for job; do
        if kill -TERM "$job" 2>/dev/null; then
            signalled+=("$job")
        elif identify_process "$job"; then
            echo "process $job belongs to $(stat -c %U "/proc/$job")"
            status=1
        fi
    done
    for job in "${signalled[@]}"; do
        for ((tick = 0; tick < 200; tick++)); do
            identify_process "$job" || continue 2
            sleep 0.05
        done
        kill -KILL -- "-$job" "$job" 2>/dev/null
    done
    return "$status"
}

list_nodes() { uname -n; }

# part: job
qs_task=
qs_job_id=$$
qs_nodes=
unset QSWEEP_HOSTS

#@include host/process.sh@

join_queue() {
    [[ -d ../.jobs ]] || mkdir -p ../.jobs || return
    identify_process $$ && qs_self=$qs_process && echo "$qs_self" >"../.jobs/$qs_job_name"
}
# set_queue_state PENDING|RUNNING [REASON]
set_queue_state() { echo "$1${2:+ ${2//[[:cntrl:]]/ }}" >>"$qs_plan/../.jobs/$qs_job_name"; }
leave_queue() { rm -f "../.jobs/$qs_job_name" "${qs_turn_files[@]}"; }

#@include job/turns.sh@

# part: launcher
# A lone rank needs no second bash, so the words that start one are skipped. Open MPI would refuse more ranks
# than cores.
start_tasks() {
    ((TASKS > 1)) || { "${@:3}"; return; }
    OMPI_MCA_rmaps_base_oversubscribe=1 \
        PRTE_MCA_rmaps_default_mapping_policy=${PRTE_MCA_rmaps_default_mapping_policy:-:oversubscribe} \
        start_with mpirun --- "$@"
}
