# shellcheck shell=bash
# clear_variables PATTERN...: the job must not see those that are no part of its setup.
clear_variables() {
    local qs_name qs_pattern
    for qs_name in $(compgen -e); do
        for qs_pattern; do
            # shellcheck disable=SC2053 # it is a pattern
            [[ $qs_name != $qs_pattern ]] || unset -v "$qs_name"
        done
    done
}
