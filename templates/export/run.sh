#!/usr/bin/env bash
# Runs this sweep as it was run before. Options are passed on to `qsweep run`, and replace those written here.
# So on another machine, give --site NAME. The results go to runs/ in the folder that you are in.
# shellcheck disable=SC2034,SC2317
here=$(dirname -- "${BASH_SOURCE[0]}")
given=("$@")
status=0

is_given() {
    local word
    for word in "${given[@]}"; do [[ ${word%%=*} != "$1" ]] || return 0; done
    return 1
}

sets() {
    local word
    for word in "${given[@]}"; do [[ ${word#--set=} != "$1="* ]] || return 0; done
    return 1
}

# run SWEEP --OPTION[=VALUE]...
run() {
    local word options=()
    for word in "${@:2}"; do
        case ${word%%=*} in
            --set) word=${word#--set=} && ! sets "${word%%=*}" && word=--set=$word ;;
            --partition | --toolchain | --nodes) ! is_given --site && ! is_given "${word%%=*}" ;;
            *) ! is_given "${word%%=*}" ;;
        esac && options+=("$word")
    done
    "${QSWEEP:-qsweep}" run "$1" "${options[@]}" "${given[@]}" || status=$?
}

#@commands@
exit "$status"
