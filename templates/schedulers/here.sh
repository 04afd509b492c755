# shellcheck shell=bash disable=SC2034,SC2154
# For --here. Each script gets a dispatcher, a process that runs its tasks on the allocation's nodes.
# part: login
forget_enclosing_job() { :; }

in_enclosing() (
    :
    # as in: enclosing
    "$@"
)

is_installed() { return 1; }
name_cluster() { in_enclosing name_cluster; }

list_nodes() { in_enclosing describe_allocation; }

# Dispatchers of one allocation run in the order of their tickets, so a build also comes before its points.
take_ticket() {
    tickets=${TMPDIR:-/tmp}/qsweep-here-$EUID-${allocation//[![:alnum:]]/_} ticket=1
    mkdir -m 700 "$tickets" 2>/dev/null
    [[ -O $tickets && ! -L $tickets ]] || { echo "$tickets is not your own folder" && return 1; }
    until ln -sT "$1" "$tickets/$ticket" 2>/dev/null; do
        [[ -L $tickets/$ticket ]] || { echo "cannot write in $tickets" && return 1; }
        ticket=$((ticket + 1))
    done
}

await_earlier_tickets() {
    local earlier holder
    for ((earlier = ticket - 1; earlier > 0; earlier--)); do
        holder=$(readlink "$tickets/$earlier")
        while is_alive "$holder"; do
            timeout 10 tail --pid="${holder%%:*}" -s 0.2 -f /dev/null
        done
    done
}

# serve_tasks HOST...: runs tasks on these nodes until none is left.
serve_tasks() {
    local task list
    list=$(IFS=, && echo "$*")
    for ((task = 0; task < task_count; task++)); do
        [[ ! -e $tickets/$ticket.$task ]] || continue
        mkdir "$tickets/$ticket.$task" 2>/dev/null || continue
        echo "start $task" >>"$record"
        QSWEEP_HOSTS=$list QSWEEP_ALLOCATION=$allocation QSWEEP_TASK=$task \
            in_enclosing run_on_node "$1" bash "$PWD/$script.sh" >>"$script.$task.log" 2>&1
        echo "end $task" >>"$record"
    done
}

dispatch() {
    local first
    identify_process "$BASHPID" && take_ticket "$qs_process" && mkdir -p ../.here &&
        echo "job $(uname -n) $qs_process $allocation $task_count $name" >"$record" || return
    echo "id=$(uname -n):$BASHPID"
    exec >/dev/null 2>&1
    trap '' HUP
    trap 'rm -rf "$record" "$tickets/$ticket".*' EXIT
    await_earlier_tickets
    for ((first = 0; first + nodes <= ${#hosts[@]}; first += nodes)); do
        serve_tasks "${hosts[@]:first:nodes}" &
    done
    wait
}

# Sets `allocation` and `hosts`, and tells jobs whether other jobs may use the nodes.
read_allocation() {
    local word value
    export QSWEEP_WHOLE_NODES=yes
    while read -r word value _; do
        [[ $word != shared ]] || QSWEEP_WHOLE_NODES=''
        [[ $word != job ]] || allocation=$value
        [[ $word != node ]] || hosts+=("$value")
    done < <(in_enclosing describe_allocation)
    ((${#hosts[@]})) || { echo 'the allocation cannot be read; has it ended?' && return 1; }
}

# run_interactively NODES SCRIPT [terminal]
run_interactively() {
    local allocation='' hosts=()
    read_allocation >&2 || return
    qs_has_terminal=$3 QSWEEP_HOSTS=$(IFS=, && echo "${hosts[*]:0:$1}") QSWEEP_ALLOCATION=$allocation \
        in_enclosing run_on_node "${hosts[0]}" bash "$2"
}

# This returns once the dispatcher has its ticket, because only then does it let go of stdout.
submit_job() {
    local script=${1%.sh} name nodes task_count allocation='' hosts=() value record reply
    read -r _ name nodes task_count < <(grep -m 1 '^#HERE ' "$1")
    read_allocation || return
    value=$(grep -m 1 '^#HERE-ON ' "$1") && hosts=("${value#* }")
    # Without a way to start a script on another node, only a launcher reaches the others.
    in_enclosing reaches_nodes || hosts=("${hosts[@]:0:nodes}")
    record=../.here/$name
    reply=$(set -m && { dispatch </dev/null 2>&1 & })
    echo "$reply"
    [[ $reply == id=* ]]
}

# Prints the record of each dispatcher. One on another host lives as long as its allocation.
list_jobs() {
    local file host process is_elsewhere=''
    for file in "$qs_store"/.here/*; do
        { read -r _ host process _ <"$file"; } 2>/dev/null || continue
        if [[ $host != "$(uname -n)" ]]; then
            is_elsewhere=yes
            echo elsewhere
        elif ! is_alive "$process"; then
            continue
        fi
        cat "$file" 2>/dev/null
    done
    [[ -n $is_elsewhere ]] || return 0
    echo '#enclosing'
    in_enclosing list_jobs
}

cancel_jobs() {
    local job tick status=0
    for job; do
        if [[ ${job%:*} != "$(uname -n)" ]]; then
            echo "it runs in an allocation, from ${job%:*}; cancel it there, or cancel the allocation"
            status=1
        elif kill -TERM -- "-${job##*:}" 2>/dev/null; then
            for ((tick = 0; tick < 300; tick++)); do
                kill -0 -- "-${job##*:}" 2>/dev/null || continue 2
                sleep 0.05
            done
            kill -KILL -- "-${job##*:}" 2>/dev/null
        elif identify_process "${job##*:}"; then
            echo "process ${job##*:} is another user's"
            status=1
        fi
    done
    return "$status"
}

# part: job
qs_task=${QSWEEP_TASK-}
qs_job_id=${QSWEEP_ALLOCATION:-$$}
qs_nodes=${QSWEEP_HOSTS-}
[[ -z ${QSWEEP_WHOLE_NODES-} ]] || QSWEEP_OWN_NODES=1 qs_node_shared=no
unset QSWEEP_TASK QSWEEP_ALLOCATION QSWEEP_WHOLE_NODES
# The point is known to fit, however few tasks the allocation asked for.
export OMPI_MCA_rmaps_base_oversubscribe=1
export PRTE_MCA_rmaps_default_mapping_policy=${PRTE_MCA_rmaps_default_mapping_policy:-:oversubscribe}

# part: ranks
# as in: enclosing

# part: launcher
# as in: enclosing
