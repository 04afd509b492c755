# shellcheck shell=bash disable=SC2034,SC2154
# part: variables
if [[ -n ${SGE_JOB_SPOOL_DIR-} ]]; then
    unset "${!SGE_O_@}" "${!SGE_TASK_@}" "${!SGE_STD@}" "${!SGE_HGR_@}" SGE_JOB_SPOOL_DIR SGE_CWD_PATH SGE_ACCOUNT \
        SGE_BINDING SGE_RSH_COMMAND JOB_ID JOB_NAME JOB_SCRIPT PE PE_HOSTFILE NSLOTS NHOSTS NQUEUES QUEUE REQUEST \
        REQNAME RESTARTED
fi

# part: login
#@include scheduler/save_environment.sh@

#@include scheduler/print_nodes.sh@

is_installed() { command -v qconf && command -v qsub; }

# Many clusters keep the default name, so the first master stands for one.
name_cluster() {
    local name='' common=${SGE_ROOT:-/var/lib/gridengine}/${SGE_CELL:-default}/common
    { read -r name <"$common/shadow_masters" || read -r name <"$common/act_qmaster"; } 2>/dev/null
    echo "${name%%.*}"
}

# An id that Grid Engine has forgotten counts as ended.
submit_job() {
    local after=()
    (($# == 1)) || after=(-hold_jid "$(IFS=, && echo "${*:2}")")
    save_environment "$1" && timeout 300 qsub -terse -b n "${after[@]}" "$1"
}

test_job() { timeout 120 qsub -w v -b n "$1"; }

# Prints XML with a record for each task, then why each job that is in an error state is there.
list_jobs() {
    local listing id
    listing=$(TZ=UTC timeout 120 qstat -xml -g d -s a -u "${qs_user:-$(id -un)}" 2>&1) || { echo "$listing" && return 1; }
    echo "$listing"
    [[ $listing == *'<state>E'* ]] || return 0
    for id in $(awk -F '[<>]' '$2 == "JB_job_number" { id = $3 } /<state>E/ && !seen[id]++ { print id }' <<<"$listing" |
        head -n 20); do
        timeout 120 qstat -j "$id" 2>&1 | sed -n "/^error reason/ { s/^[^:]*: */reason $id /p; q; }"
    done
}

cancel_jobs() { timeout 120 qdel "$@"; }

describe_allocation() {
    [[ -n ${JOB_ID-} && -n ${SGE_JOB_SPOOL_DIR-} ]] || return
    echo "job $JOB_ID"
    echo "partition ${QUEUE-}"
    if [[ -r ${PE_HOSTFILE-} ]]; then
        cut -d ' ' -f 1,2 "$PE_HOSTFILE"
    else
        echo "$(uname -n) ${NSLOTS:-1}"
    fi | print_nodes
}

# The listing of hosts gives what is left of their GPUs, and only their own records give the total.
# shellcheck disable=SC2016
describe_hosts='qhost -xml -q && for host in $(qconf -sel); do qconf -se "$host"; done'

list_nodes() { timeout 600 bash -c "$describe_hosts"; }

# shellcheck disable=SC2016 # for the inner shells to expand
probe_scheduler() {
    ask config qconf -sconf
    ask resources qconf -sc
    ask queues bash -c 'for name in $(qconf -sql); do qconf -sq "$name"; done'
    ask environments bash -c 'for name in $(qconf -spl); do qconf -sp "$name"; done'
    ask hosts bash -c "$describe_hosts"
}

# part: job
qs_task=''
[[ ${SGE_TASK_ID:-undefined} == undefined ]] || qs_task=$((SGE_TASK_ID - 1))
qs_job_id=${JOB_ID:-$$}${qs_task:+.$SGE_TASK_ID}
qs_nodes=$([[ ! -r ${PE_HOSTFILE-} ]] || cut -d " " -f 1 "$PE_HOSTFILE" | uniq | paste -sd ,)

#@include scheduler/restore_environment.sh@

# part: launcher
list_job_hosts() { [[ ! -r ${PE_HOSTFILE-} ]] || cut -d ' ' -f 1 "$PE_HOSTFILE" | uniq; }
is_job_variable() { [[ $1 =~ ^(TMP|QUEUE|SGE_JOB_SPOOL_DIR|SGE_BINDING|SGE_HGR_.*)$ ]]; }
