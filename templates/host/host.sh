# shellcheck shell=bash disable=SC2154
# What qsweep asks of the machine that holds a store, be it this one or one behind ssh. Requests arrive on
# stdin as calls of `serve`, and each answer ends in a line with $qs_mark and a status.

#@include host/process.sh@

#@include host/marks.sh@

#@include probes/gpus.sh@

#@include probes/gpus_full.sh@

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
    [[ $(tail -n 1 build.0.1.record) == '#last finished' ]] || { tail -n 1 build.0.log && return 1; }
}

#@include schedulers/host.sh@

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
