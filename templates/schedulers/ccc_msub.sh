# shellcheck shell=bash disable=SC2034,SC2154
# part: variables
unset "${!BRIDGE_MSUB_@}"

# part: login
# Bridge needs squeue itself. Its own listings hide an array's tasks, and exit 0 when they fail.
# as in: slurm

is_installed() { command -v ccc_msub && { command -v ccc_mpinfo || ! command -v sbatch; }; }

submit_job() {
    local IFS=,
    timeout 300 ccc_msub ${2:+-a} ${2:+"${*:2}"} "$1"
}

# On the command line, -E would replace the script's own.
test_job() {
    local script
    script=$(<"$1") && echo "$script"$'\n''#MSUB -E "--test-only"' >"$1" && timeout 120 ccc_msub "$1"
}

# Without -k, a running job only gets TERM.
cancel_jobs() { timeout 300 ccc_mdel -k "$@"; }

probe_scheduler() {
    ask ccc_mpinfo ccc_mpinfo
    ask ccc_mqinfo ccc_mqinfo
    probe_slurm
}

# part: job
# as in: slurm

# part: ranks
# as in: slurm

# part: launcher
start_tasks() { ccc_mprun -N "$NODES" -n "$TASKS" -c "$CPUS_PER_TASK" "$@"; }
