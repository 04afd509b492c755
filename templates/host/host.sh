# shellcheck shell=bash disable=SC2154
# What qsweep asks of the machine that holds a store, be it this one or one behind ssh. Requests arrive on
# stdin as calls of `serve`, and each answer ends in a line with $qs_mark and a status. What few commands need
# is in other files, which runner/host/host.c sends when they are first used.

#@include host/process.sh@

#@include host/marks.sh@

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

# Succeeds if $1 is not there. Fails with a message if a closed folder keeps that from being known.
is_absent() {
    local folder=$1
    until [[ -e $folder || $folder != */* ]]; do folder=${folder%/*}; done
    [[ ! -d $folder || -x $folder ]] || { echo "cannot read $1: Permission denied" && return 1; }
}

# Enters the folder $1. If it is not there, the request is over and has succeeded.
enter_if_there() {
    [[ -e $1 ]] || { is_absent "$1"; exit; }
    [[ -r $1 && -x $1 ]] || { echo "cannot read $1: Permission denied" && exit 1; }
    cd -- "$1" || exit
}

# list_made STORE FOLDER KEY...: KEY for each finished build or prepare step, and KEY REASON for each failed one.
list_made() {
    local key
    enter_if_there "$1/$2"
    for key in "${@:3}"; do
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

# measure_all DEPTH NAME...: KIB, a tab and NAME for each name, and before it for its folders down to DEPTH.
# Each ends in a NUL. One du serves many.
measure_all() {
    local depth=$1
    shift
    while (($#)); do
        du -0k --max-depth="$depth" -- "${@:1:500}" 2>/dev/null
        shift $(($# < 500 ? $# : 500))
    done
}

# A build that fails leaves its mark for list_made. This fails only if the script stopped short.
build_here() {
    cd -- "$1" && bash build.sh
    [[ $(tail -n 1 build.0.1.record) == '#last finished' ]] || { tail -n 1 build.0.log && return 1; }
}

await_process() (
    # A read that times out is a sleep that starts no process. An ended job may stay a zombie for a while.
    exec 3<> <(:)
    for ((step = 0; step < $2 * 50; step++)); do
        identify_process "$1" || exit 0
        read -r -t 0.02 -u 3
    done
    exit 1
)
