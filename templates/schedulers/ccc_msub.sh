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
cancel_jobs() { on_clusters timeout 300 ccc_mdel -k "$@"; }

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
is_job_variable() { [[ $1 == SLURM* ]]; }

# Bridge may call mpirun in place of srun, so srun gets its settings through variables. A step that uses few of the
# reserved cores would get only their share of the job's memory, unless it asks for 0, which is all.
start_tasks() {
    local +x slots=${QSWEEP_SLOTS:-1}
    [[ ${QSWEEP_BIND:-cores} == cores ]] || SLURM_CPU_BIND=$QSWEEP_BIND
    export SLURM_CPU_BIND=${SLURM_CPU_BIND:-cores} BRIDGE_MPRUN_MAXMEM=0 SLURM_NTASKS_PER_NODE=$((TASKS / NODES))
    ((slots == 1)) || SLURM_CPU_BIND=none
    [[ -z $QSWEEP_HOSTS && $slots == 1 ]] || export SLURM_OVERLAP=1
    unset SLURM_MEM_PER_CPU SLURM_MEM_PER_NODE
    ccc_mprun -N "$NODES" -n "$TASKS" -c $((CPUS_PER_TASK * slots)) ${QSWEEP_HOSTS:+-E} \
        ${QSWEEP_HOSTS:+"--nodelist=$QSWEEP_HOSTS"} "$@"
}
