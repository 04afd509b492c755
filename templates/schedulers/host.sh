# shellcheck shell=bash
# These would override the scripts' directives, narrow the queue's listing, or leak from a parent job.
without_scheduler_variables() {
    local name
    for name in "${!SBATCH_@}" "${!SQUEUE_@}" "${!SCANCEL_@}" "${!SRUN_@}" "${!SLURM_@}" "${!BRIDGE_MSUB_@}"; do
        case $name in
            SLURM_CONF | SLURM_CONF_SERVER | SLURM_CLUSTERS | SLURM_JWT | SLURM_MPI_TYPE) ;;
            *) unset "$name" ;;
        esac
    done
    "$@"
}

await_process() { timeout "$2" tail --pid="$1" -s 0.01 -f /dev/null; }
