# shellcheck shell=bash disable=SC2016,SC2034,SC2154
# `qsweep shell` runs a job in a folder that is deleted afterwards. Its messages go to the user.
#@include host/process.sh@

open_log() {
    exec 4<&0 5>&1 </dev/null >&2
    identify_process $$ && echo "$qs_host $qs_process" >process # for `clean`
}

# open_shell NAME=VALUE...: in place of a point. It runs qs_command, or else an interactive shell.
open_shell() {
    provide_for_point
    [[ -z $qs_failure ]] || stop "${qs_failure#* }" "${qs_failure%% *}"
    next_folder
    cat >"$qs_work/rc" <<'END' || give_up_writing
PS1='[qsweep] \W\$ '
run() { bash -euo pipefail -c "$QSWEEP_RUN" run; }
END
    (
        export QSWEEP_JOB=$qs_marker QSWEEP_KEEP=$qs_plan/keep QSWEEP_CPU_FILE=$qs_plan/$qs_out.cpus QSWEEP_RUN=$qs_run
        ((${#qs_chosen_cards[@]} == 0)) || show_chosen_cards
        cd "$qs_folder" || exit
        if ((${#qs_command[@]})); then
            exec env "$@" "$BASH" -c 'source "$1"; shift; "$@"' qsweep "$qs_plan/$qs_work/rc" "${qs_command[@]}"
        fi
        echo "qsweep: this is the point $*. Type run for its commands, and exit to leave; this folder is then deleted." >&2
        exec env "$@" "$BASH" --noprofile --rcfile "$qs_plan/$qs_work/rc" -i
    ) <&4 >&5 4<&- 5>&- 6>&- 7>&- 8>&- 9>&-
    qs_status=$?
    [[ -z $qs_has_inputs ]] || find_changed_inputs
}
