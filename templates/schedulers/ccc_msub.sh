# shellcheck shell=bash disable=SC2034,SC2154
#@include schedulers/slurm_job.sh@

start_tasks() { ccc_mprun -N "$NODES" -n "$TASKS" -c "$CPUS_PER_TASK" "$@"; }
