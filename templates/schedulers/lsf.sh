# shellcheck shell=bash disable=SC2034,SC2154
# part: variables
unset BSUB_QUIET BSUB_CHK_RESREQ LSB_BJOBS_FORMAT LSB_BHOSTS_FORMAT LSB_BQUEUES_FORMAT
if [[ -n ${LSB_JOBID-} ]]; then
    unset "${!LSB_JOB@}" "${!LSB_AFFINITY_@}" "${!LSB_DJOB_@}" LSB_HOSTS LSB_MCPU_HOSTS LSB_QUEUE LSB_RESTART
fi

# part: login
#@include scheduler/print_nodes.sh@

is_installed() { command -v bsub && command -v bjobs; }

name_cluster() {
    local reply files=("${LSF_ENVDIR:-/etc}"/lsf.cluster.*)
    [[ ${#files[@]} != 1 || ! -e ${files[0]} ]] || { echo "${files[0]##*/lsf.cluster.}" && return; }
    command -v lsid >/dev/null || return 0
    reply=$(timeout 60 lsid 2>&1)
    [[ $reply =~ My\ cluster\ name\ is\ ([^[:space:]]+) ]] || { echo "$reply" && return 1; }
    echo "${BASH_REMATCH[1]}"
}

# Without the variable, a command waits for ever for a server that is down.
call_lsf() { LSB_NTRIES=1 timeout 120 "$@"; }

# Some forks take an array that is too large for one plain job, without a word.
is_array_too_large() {
    local size most
    size=$(sed -n '/^#BSUB -J/ { s/.*\[1-\([0-9]*\)\]"$/\1/p; q; }' "$1")
    [[ -n $size ]] || return
    most=$(call_lsf bparams -l 2>/dev/null | sed -n 's/^ *MAX_JOB_ARRAY_SIZE = \([0-9]*\).*/\1/p')
    [[ -n $most ]] && ((size > most))
}

# LSF refuses a job that waits for one which it has forgotten. Only a script on stdin has its directives read.
submit_job() {
    local id condition=''
    ! is_array_too_large "$1" || { echo 'Job array index too large. Job not submitted.' && return 255; }
    for id in "${@:2}"; do
        [[ $(call_lsf bjobs -w "$id" 2>/dev/null) != *JOBID* ]] || condition+="${condition:+ && }ended($id)"
    done
    call_lsf bsub ${condition:+-w "$condition"} <"$1"
}

# Some releases fail when there is no job to list.
list_jobs() {
    local listing status=0
    listing=$(TZ=UTC LC_ALL=C call_lsf bjobs -w -u "${qs_user:-$(id -un)}" 2>&1) || status=$?
    echo "$listing"
    [[ $status == 0 || $listing == *'No unfinished job found'* ]] && date -u '+now=%s %Y'
}

cancel_jobs() { call_lsf bkill "$@"; }

describe_allocation() {
    [[ -n ${LSB_JOBID-} && -n ${LSB_MCPU_HOSTS-} ]] || return
    echo "job $LSB_JOBID"
    echo "partition ${LSB_QUEUE-}"
    # shellcheck disable=SC2086 # pairs of a host and its slots
    printf '%s %s\n' $LSB_MCPU_HOSTS | print_nodes "${LSB_EXCLUSIVE-}"
}

list_nodes() {
    printf '\n#part hosts\n' && call_lsf bhosts -w && printf '\n#part queues\n' && call_lsf bqueues -l || return
    printf '\n#part groups\n' && call_lsf bmgroup -w -r
    printf '\n#part gpus\n' && call_lsf bhosts -gpu -w 2>/dev/null
    return 0
}

probe_scheduler() {
    export LSB_NTRIES=1
    ask queues bqueues -l
    ask hosts bhosts -w
    ask cluster lsid
    ask parameters bparams -l
    ask machines lshosts -w
    ask groups bmgroup -w -r
    ask gpus bhosts -gpu -w
    tell unit "$(sed -n 's/^LSF_UNIT_FOR_LIMITS="*//p' "${LSF_ENVDIR:-/etc}/lsf.conf" 2>/dev/null)"
}

# part: job
qs_task=''
((${LSB_JOBINDEX:-0} == 0)) || qs_task=$((LSB_JOBINDEX - 1))
qs_job_id=${LSB_JOBID:-$$}${qs_task:+[$LSB_JOBINDEX]}
# shellcheck disable=SC2086 # pairs of a host and its slots
qs_nodes=$(printf '%s%.0s\n' ${LSB_MCPU_HOSTS-} | paste -sd ,)

# part: launcher
# shellcheck disable=SC2086 # pairs of a host and its slots
list_job_hosts() { [[ -z ${LSB_MCPU_HOSTS-} ]] || printf '%s%.0s\n' $LSB_MCPU_HOSTS; }
is_job_variable() { [[ $1 =~ ^(LS_JOBPID|LSF_PM_.*|LSB_BIND_.*|CUDA_VISIBLE_DEVICES.*)$ ]]; }
