# shellcheck shell=bash disable=SC2034,SC2154
qs_task=${SLURM_ARRAY_TASK_ID-}
qs_job_id=${SLURM_ARRAY_JOB_ID:-${SLURM_JOB_ID:-$$}}${SLURM_ARRAY_TASK_ID:+_$SLURM_ARRAY_TASK_ID}
qs_nodes=${SLURM_JOB_NODELIST-}

# Slurm keeps the queue. A job that was submitted by hand under another name can only be found by its id.
join_queue() {
    [[ ${0##*/} != slurm_script || ${SLURM_JOB_NAME-} == "$qs_job_name" ]] ||
        printf '%s\taccepted\t%s\n' "$qs_script" "${qs_job_id%_*}" >>ids
}
await_turn() { :; }
leave_queue() { :; }
