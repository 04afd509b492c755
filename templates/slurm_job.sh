# shellcheck shell=bash disable=SC2034
qs_task=${SLURM_ARRAY_TASK_ID-}
qs_job_id=${SLURM_ARRAY_JOB_ID:-${SLURM_JOB_ID:-$$}}${SLURM_ARRAY_TASK_ID:+_$SLURM_ARRAY_TASK_ID}
qs_nodes=${SLURM_JOB_NODELIST-}

# Slurm keeps the queue.
join_queue() { :; }
await_turn() { :; }
leave_queue() { :; }
