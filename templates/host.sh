# shellcheck shell=bash disable=SC2154
# What qsweep asks of the machine that holds a store, be it this one or one behind ssh. Requests arrive on
# stdin as calls of `serve`, and each answer ends in a line with $qs_mark and a status.

#@include process.sh@

#@include marks.sh@

#@include gpus.sh@

#@include gpus_full.sh@

finish_answer() { printf '\n%s %d\n' "$qs_mark" "$1"; }
serve() {
    ("$@") </dev/null 2>&1
    finish_answer $?
}

name_this_shell() { identify_process $$ && printf %s "$qs_process"; }

# The host, and the inode and absolute path of the folder $1.
introduce() {
    printf '%s\n' "$(uname -n)" "$(stat -Lc %i -- "$1" 2>/dev/null)"
    readlink -m -- "$1"
}

# Physical cores, as Open MPI counts them, but no more than this process may use.
count_cores() {
    local file siblings usable
    local -A cores=()
    usable=$(unset OMP_NUM_THREADS OMP_THREAD_LIMIT && nproc)
    for file in /sys/devices/system/cpu/cpu[0-9]*/topology/thread_siblings_list; do
        { read -r siblings <"$file"; } 2>/dev/null && cores[$siblings]=1
    done
    echo $((${#cores[@]} > 0 && ${#cores[@]} < usable ? ${#cores[@]} : usable))
}

describe_machine() {
    local memory
    read -r _ memory _ </proc/meminfo
    printf '%s\t%s\n' cores "$(count_cores)" memory_kib "$memory" \
        restricted "${CUDA_VISIBLE_DEVICES+1}" visible "${CUDA_VISIBLE_DEVICES-}"
    list_gpus_fully
}

# KEY for each finished build, and KEY REASON for each failed one.
list_builds() {
    local key
    cd -- "$1/build" 2>/dev/null || return 0
    for key in "${@:2}"; do
        if [[ -e $key ]]; then
            echo "$key"
        elif [[ -s $key.failed ]]; then
            echo "$key $(head -n 1 "$key.failed")"
        fi
    done
}

# mark_external_beside STORE PATH
mark_external_beside() {
    [[ $1/ != "$(readlink -m -- "$2")"/* ]] || { echo "$2 holds the run store; name only what the points use" && return 1; }
    mark_external "$2"
}

in_folder() { cd -- "$1" && "${@:2}"; }
append_to() { printf '%s' "$2" >>"$1"; }
remove_all() { while (($#)); do rm -rf -- "${@:1:500}" && shift $(($# < 500 ? $# : 500)) || return; done; }

# A build that fails leaves its mark for list_builds. This fails only if the script stopped short.
build_here() {
    cd -- "$1" && without_scheduler_variables bash build.sh
    [[ $(tail -n 1 build.0.1.csv) == '#stop' ]] || { tail -n 1 build.0.log && return 1; }
}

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
        --user="$(id -un)" ${2:+"--clusters=$2"} --format='%i|%T|%V|%e|%N|%r|%j' && date +now=%s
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

# SIZE NAME, ending in a NUL, for each file that a copy of the store needs.
list_store() {
    local file files=()
    cd -- "$1" 2>/dev/null || return 0
    shopt -s nullglob globstar
    for file in store [0-9]*/* ${2:+[0-9]*/keep/**} points/*; do
        [[ ! -f $file || -L $file ]] || files+=("$file")
        ((${#files[@]} < 1000)) || { stat --printf '%s %n\0' -- "${files[@]}" && files=(); } || return
    done
    ((${#files[@]} == 0)) || stat --printf '%s %n\0' -- "${files[@]}"
}

# send_parts FOLDER [NAME OFFSET LENGTH]...: an answer for each part.
send_parts() {
    local folder=$1
    shift
    while (($#)); do
        dd if="$folder/$1" iflag=skip_bytes,count_bytes skip="$2" count="$3" bs=1M status=none
        finish_answer $?
        shift 3
    done
}

# receive PATH LENGTH MODE AGE: the bytes follow on stdin. After a failure, what is left of them must not be
# taken for requests, so the shell ends.
receive() {
    { [[ -d ${1%/*} ]] || mkdir -p -- "${1%/*}"; } && head -c "$2" >"$1" || exit 1
    [[ $3 != x ]] || chmod +x -- "$1" || exit 1
    (($4 == 0)) || touch -m -d "@$((${qs_first_dated:=$(date +%s)} - $4))" -- "$1" || exit 1
}

# publish STAGED TARGET: status 3 if TARGET is taken.
publish() {
    local status=0 problem
    problem=$(mv -T -- "$1" "$2" 2>&1) || { [[ -e $2 ]] && status=3 || status=1; }
    rm -rf -- "$1"
    echo "$problem"
    return "$status"
}
