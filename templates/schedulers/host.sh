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

# An id means another job on another cluster. The variable also reaches the scancel that Bridge calls.
on_clusters() {
    [[ -z $1 ]] || export SLURM_CLUSTERS=$1
    "${@:2}"
}

# On the command line, -E would replace the script's own.
test_ccc_msub() {
    local script
    script=$(<"$1") && echo "$script"$'\n''#MSUB -E "--test-only"' >"$1" && timeout 120 ccc_msub "$1"
}

# A queue is listed as the time, then ID|STATE|SUBMITTED|END|NODES|REASON|NAME for each job.
ask_slurm() {
    SLURM_TIME_FORMAT=%s SLURM_BITSTR_LEN=0 timeout 120 squeue --noheader --all --array --states=all \
        --user="${3:-$(id -un)}" ${2:+"--clusters=$2"} --format='%i|%T|%V|%e|%N|%r|%j' && date +now=%s
}

ask_local() {
    local file process state
    for file in "$1"/.jobs/*; do
        state=''
        { read -r process && { read -r state || true; }; } 2>/dev/null <"$file" && is_alive "$process" &&
            echo "${process%:*}|${state:-PENDING}||||another local job is running|${file##*/}"
    done
    date +now=%s
}

# This returns once the job has joined the queue, because only then does it let go of stdout.
start_local_job() {
    local reply
    reply=$(set -m && { nohup bash "$1" 2>&1 & } && echo $!)
    echo "$reply"
    [[ $reply != *qsweep:* ]]
}

await_process() { timeout "$2" tail --pid="$1" -s 0.01 -f /dev/null; }

cancel_local_jobs() {
    local job tick
    kill -TERM "$@" 2>/dev/null
    for job; do
        for ((tick = 0; tick < 200; tick++)); do
            identify_process "$job" || continue 2
            sleep 0.05
        done
        kill -KILL -- "-$job" "$job" 2>/dev/null
    done
    return 0
}
