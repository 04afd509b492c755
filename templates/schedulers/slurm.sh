# shellcheck shell=bash disable=SC2034,SC2153,SC2154
# part: variables
# These would override the scripts' directives, narrow a listing, or leak from a parent job.
[[ -z ${SLURM_STEP_ID-} ]] || unset SLURM_MPI_TYPE
for name in "${!SBATCH_@}" "${!SQUEUE_@}" "${!SCANCEL_@}" "${!SRUN_@}" "${!SINFO_@}" "${!SCONTROL_@}" "${!SLURM_@}"; do
    case $name in
        SLURM_CONF | SLURM_CONF_SERVER | SLURM_CLUSTERS | SLURM_JWT | SLURM_MPI_TYPE) ;;
        *) unset "$name" ;;
    esac
done

# part: login
# An id means another job on another cluster. The variable also reaches the commands that a wrapper calls.
on_clusters() {
    [[ -z $qs_clusters ]] || export SLURM_CLUSTERS=$qs_clusters
    "$@"
}

is_installed() { command -v sbatch; }

# The file spares the controller a question, and answers while it is down. Only a system's own sbatch surely reads
# the usual one.
name_cluster() {
    local line file=${SLURM_CONF-} name=${qs_clusters:-${SLURM_CLUSTERS-}}
    local pattern='ClusterName[[:blank:]]*=[[:blank:]]*"?([[:alnum:]_.-]+)'
    shopt -s nocasematch
    [[ -n $file || $(command -v sbatch) != /usr/bin/sbatch ]] || file=/etc/slurm/slurm.conf
    if [[ -z $name && -r $file ]]; then
        while read -r line; do
            if [[ $line == ClusterName* && $line =~ $pattern ]]; then name=${BASH_REMATCH[1],,}; fi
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

ask_squeue() {
    SLURM_TIME_FORMAT=%s SLURM_BITSTR_LEN=0 timeout 120 squeue --noheader --all --array --states=all \
        --user="$1" ${qs_clusters:+"--clusters=$qs_clusters"} --format='%i|%T|%V|%e|%N|%r|%j'
}

# Prints ID|STATE|SUBMITTED|END|NODES|REASON|NAME for each job, then the time. Another user's empty list may only
# mean that the cluster hides it.
list_jobs() {
    local listed config hides_jobs='PrivateData *= [a-z,]*jobs'
    if [[ -z $qs_user || $qs_user == "$(id -un 2>/dev/null)" ]]; then
        ask_squeue "${qs_user:-$EUID}" || return
    else
        listed=$(ask_squeue "$qs_user") || return
        [[ $listed == *'|'* ]] || config=$(on_clusters timeout 120 scontrol show config) || return
        [[ ! $config =~ $hides_jobs ]] || { echo "hidden=$qs_user" && return; }
        echo "$listed"
    fi
    printf 'now=%(%s)T\n' -1
}

cancel_jobs() { on_clusters timeout 120 scancel "$@"; }

list_nodes() { on_clusters timeout 120 sinfo --noheader --Node ${1:+"--partition=$1"} --format='%P|%N|%T|%G|%E'; }

# A line of the job's record is: Nodes=n[1-2] CPU_IDs=0-3,8 Mem=4000 GRES=gpu:a100:2(IDX:0-1)
describe_allocation() {
    local job line range cpus gpus gres node total threads
    local nodes='^Nodes=([^ ]+) CPU_IDs=([0-9,-]+) Mem=([0-9]+) GRES[A-Z_]*=(.*)' gpu='(^|,)gpu(:[^:,(]+)?:([0-9]+)(.*)'
    [[ -n ${SLURM_JOB_ID-} ]] || return
    unset "${!SINFO_@}" "${!SCONTROL_@}"
    job=$(timeout 120 scontrol --details show job "$SLURM_JOB_ID") || return
    [[ $job != *" ArrayJobId=$SLURM_JOB_ID "* ]] ||
        job=$(timeout 120 scontrol --details show job "${SLURM_JOB_ID}_$SLURM_ARRAY_TASK_ID")
    [[ $job == *JobState=RUNNING* && $job =~ Partition=([^ ]+) ]] || return
    printf '%s\n' "job ${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}${SLURM_ARRAY_TASK_ID:+_$SLURM_ARRAY_TASK_ID}" \
        "partition ${BASH_REMATCH[1]}"
    while read -r line; do
        [[ $line =~ $nodes ]] || continue
        set -- "${BASH_REMATCH[@]:1}"
        cpus=0 gpus=0 gres=$4
        for range in ${2//,/ }; do cpus=$((cpus + ${range#*-} - ${range%-*} + 1)); done
        while [[ $gres =~ $gpu ]]; do gpus=$((gpus + BASH_REMATCH[3])) gres=${BASH_REMATCH[4]}; done
        echo "memory $3"
        timeout 120 sinfo --noheader --all --Node --nodes="$1" --format='%N %c %Z' | uniq |
            while read -r node total threads; do
                echo "node $node $((cpus > threads ? cpus / threads : 1)) $gpus"
                [[ $cpus -ge $total || $job == *OverSubscribe=NO* ]] || echo shared
            done
    done <<<"$job"
}

reaches_nodes() { :; }

# The step has all that the job has on the node. The script then forgets the step, as a batch script knows of none.
run_on_node() {
    unset "${!SRUN_@}" "${!SLURM_CPU_BIND@}" "${!SLURM_NTASKS_PER_@}" "${!SLURM_GPUS_PER_TASK@}" SLURM_CPUS_PER_TASK \
        SLURM_TRES_PER_TASK SLURM_MEM_PER_CPU SLURM_MEM_PER_GPU SLURM_GPUS SLURM_HINT
    # shellcheck disable=SC2016 # for the shell on the node
    SLURM_OVERLAP=1 srun --nodes=1 --ntasks=1 --nodelist="$1" --mem=0 --cpu-bind=none --mpi=none --export=ALL \
        --preserve-env ${qs_has_terminal:+--pty} bash -c '
            unset "${!SLURM_STEP@}" "${!SLURM_CPU_BIND@}" "${!SLURM_SRUN_@}" SLURM_MPI_TYPE
            [[ -z $1 ]] || export SLURM_MPI_TYPE=$1
            SLURM_THREADS_PER_CORE=1 exec "${@:2}"' step "${SLURM_MPI_TYPE-}" "${@:2}"
}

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
is_job_variable() { [[ $1 == SLURM* ]]; }

# Some releases of srun do not inherit --cpus-per-task from the job. Points that run side by side each get a step
# with all of the job's cores, in which their ranks pin themselves. --mem=0 is all of the job's memory.
start_tasks() {
    local +x slots=${QSWEEP_SLOTS:-1} binding=${QSWEEP_BIND:-cores}
    [[ $binding != cores ]] || binding=${SLURM_CPU_BIND:-cores} # a site's own masks
    ((slots == 1)) || binding=none
    # Where it has no plugin to bind with, srun would complain in every point's output.
    [[ ! -r $SLURM_CONF || $(<"$SLURM_CONF") =~ affinity|cgroup|[Ii]nclude ]] || binding=''
    [[ -z $QSWEEP_HOSTS && $slots == 1 ]] || export SLURM_OVERLAP=1
    unset SLURM_MEM_PER_CPU SLURM_MEM_PER_GPU
    export SLURM_NTASKS_PER_NODE=$((TASKS / NODES))
    srun --nodes="$NODES" --ntasks="$TASKS" --cpus-per-task=$((CPUS_PER_TASK * slots)) --mem=0 \
        --kill-on-bad-exit=1 --export=ALL ${binding:+"--cpu-bind=$binding"} ${QSWEEP_HOSTS:+"--nodelist=$QSWEEP_HOSTS"} "$@"
}
