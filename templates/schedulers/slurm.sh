# shellcheck shell=bash disable=SC2034,SC2154
#@include schedulers/slurm_job.sh@

# Some releases of srun do not inherit --cpus-per-task from the job.
start_tasks() {
    srun --nodes="$NODES" --ntasks="$TASKS" --cpus-per-task="$CPUS_PER_TASK" --kill-on-bad-exit=1 \
        --export=ALL "$@"
}
