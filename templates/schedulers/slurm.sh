# shellcheck shell=bash disable=SC2034,SC2153,SC2154
# part: variables
# These would override the scripts' directives, narrow a listing, or leak from a parent job.
for name in "${!SBATCH_@}" "${!SQUEUE_@}" "${!SCANCEL_@}" "${!SRUN_@}" "${!SINFO_@}" "${!SCONTROL_@}" "${!SLURM_@}"; do
    case $name in
        SLURM_CONF | SLURM_CONF_SERVER | SLURM_CLUSTERS | SLURM_JWT | SLURM_MPI_TYPE) ;;
        *) unset "$name" ;;
    esac
done

# part: login
# An id means another job on another cluster. The variable also reaches the commands that a wrapper calls.
[[ -z $qs_clusters ]] || export SLURM_CLUSTERS=$qs_clusters

is_installed() { command -v sbatch; }

# The file spares the controller a question, and answers while it is down. Only a system's own sbatch surely reads
# the usual one.
name_cluster() {
    local line file=${SLURM_CONF-} name=${SLURM_CLUSTERS-} pattern='ClusterName[[:blank:]]*=[[:blank:]]*"?([[:alnum:]_.-]+)'
    shopt -s nocasematch
    [[ -n $file || $(command -v sbatch) != /usr/bin/sbatch ]] || file=/etc/slurm/slurm.conf
    if [[ -z $name && -r $file ]]; then
        while read -r line; do
            [[ ! $line =~ ^$pattern ]] || { name=${BASH_REMATCH[1],,} && break; }
        done <"$file"
    fi
    if [[ -z $name ]] && command -v scontrol >/dev/null; then
        line=$(timeout 120 scontrol show config 2>&1)
        [[ ! $line =~ $pattern ]] || name=${BASH_REMATCH[1]}
        # Without a configuration, no job can be submitted from here either.
        [[ -n $name || $line != *@(Unable to contact|timed out)* ]] || { echo "$line" && return 1; }
    fi
    echo "$name"
}

submit_job() {
    local IFS=:
    timeout 300 sbatch --parsable ${2:+"--dependency=afterany:${*:2}"} "$1"
}

test_job() { timeout 120 sbatch --test-only "$1"; }

# Prints ID|STATE|SUBMITTED|END|NODES|REASON|NAME for each job, then the time.
list_jobs() {
    local others_are_hidden='PrivateData *= [a-z,]*jobs' config
    if [[ -n $qs_user && $qs_user != "$(id -un)" && $EUID != 0 ]]; then
        config=$(timeout 120 scontrol show config) || return
        [[ ! $config =~ $others_are_hidden ]] || { echo "hidden=$qs_user" && return; }
    fi
    SLURM_TIME_FORMAT=%s SLURM_BITSTR_LEN=0 timeout 120 squeue --noheader --all --array --states=all \
        --user="${qs_user:-$(id -un)}" ${qs_clusters:+"--clusters=$qs_clusters"} --format='%i|%T|%V|%e|%N|%r|%j' &&
        printf 'now=%(%s)T\n' -1
}

cancel_jobs() { timeout 120 scancel "$@"; }

list_nodes() { timeout 120 sinfo --noheader --Node ${1:+"--partition=$1"} --format='%P|%N|%T|%G|%E'; }

probe_slurm() {
    local config nodes
    config=$(ask config scontrol show config)
    echo "$config"
    # A controller that is down takes long to fail each question.
    [[ $config != *'Unable to contact'* ]] || return 0
    ask partitions scontrol --oneliner show partition
    nodes=$(ask nodes scontrol --oneliner show node)
    echo "$nodes"
    [[ $nodes == *NodeName=* ]] || ask sinfo sinfo --exact --format='%P|%a|%l|%D|%t|%c|%z|%m|%G'
}

probe_scheduler() {
    probe_slurm
    tell mpi_type "${SLURM_MPI_TYPE-}"
    ask srun_plugins srun --mpi=list
    ask open_mpi_parts ompi_info --parsable | grep -E '^(mca:pmix:|#qsweep)'
}

# part: job
qs_task=${SLURM_ARRAY_TASK_ID-}
qs_job_id=${SLURM_ARRAY_JOB_ID:-${SLURM_JOB_ID:-$$}}${SLURM_ARRAY_TASK_ID:+_$SLURM_ARRAY_TASK_ID}
qs_nodes=${SLURM_JOB_NODELIST-}

# A job that was submitted by hand under another name can only be found by its id.
join_queue() {
    [[ ${0##*/} != slurm_script || ${SLURM_JOB_NAME-} == "$qs_job_name" ]] ||
        printf '%s\taccepted\t%s\n' "$qs_script" "${qs_job_id%_*}" >>ids
}

# With a grace time, Slurm signals the steps and not the script. It tells of a job that cannot be preempted only
# by leaving the field out.
was_preempted() {
    local job
    [[ -z ${qs_is_never_preempted-} && -n ${SLURM_JOB_ID-} ]] || return
    job=$(SLURM_TIME_FORMAT=%s timeout 60 scontrol --oneliner show job "$qs_job_id" 2>/dev/null) || return
    [[ $job == *' PreemptTime='* ]] || qs_is_never_preempted=yes
    [[ $job == *' PreemptTime='[0-9]* ]]
}

# part: ranks
prepare_rank() { rank=${SLURM_PROCID-} rank_on_node=${SLURM_LOCALID-}; }

# part: launcher
# Some releases of srun do not inherit --cpus-per-task from the job. Points that run side by side each get a step
# with all of the job's cores, in which their ranks pin themselves. --mem=0 is all of the job's memory.
start_tasks() {
    local slots=${QSWEEP_SLOTS:-1} binding=${QSWEEP_BIND:-cores}
    ((slots == 1)) || binding=none
    [[ -z $QSWEEP_HOSTS && $slots == 1 ]] || export SLURM_OVERLAP=1
    unset SLURM_MEM_PER_CPU SLURM_MEM_PER_GPU
    export SLURM_NTASKS_PER_NODE=$((TASKS / NODES))
    srun --nodes="$NODES" --ntasks="$TASKS" --cpus-per-task=$((CPUS_PER_TASK * slots)) --cpu-bind="$binding" \
        --mem=0 --kill-on-bad-exit=1 --export=ALL ${QSWEEP_HOSTS:+"--nodelist=$QSWEEP_HOSTS"} "$@"
}
