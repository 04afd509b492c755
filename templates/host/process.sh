# shellcheck shell=bash
# Sets qs_process to PID:START, which no later process shares. Fails if the process is gone.
identify_process() {
    local stat fields
    { read -r stat <"/proc/$1/stat"; } 2>/dev/null || return 1
    IFS=' ' read -r -a fields <<<"${stat##*) }"
    [[ ${fields[0]} != Z ]] && qs_process=$1:${fields[19]}
}
is_alive() { identify_process "${1%%:*}" && [[ $qs_process == "$1" ]]; }
