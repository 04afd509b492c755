# shellcheck shell=bash disable=SC2034,SC2154
# Gives the process group $1 up to $2 twentieths of a second to end, then kills it.
end_group() {
    local tick
    for ((tick = 0; tick < $2; tick++)); do
        kill -0 -- "-$1" || return 0
        sleep 0.05
    done
    kill -KILL -- "-$1"
} 2>/dev/null

# keep_time SHELL: reads "SECONDS TARGET..." when commands start and an empty line when they end. One such process
# serves a whole job, since starting `timeout` costs more than a short point. It also ends the commands if the job is
# killed. A frozen job or a sleeping laptop gets no signal, so this process sends CONT when it has missed some seconds.
# shellcheck disable=SC2086 # the targets are words
keep_time() {
    local targets='' line left signal before
    ignore_signals
    while :; do
        before=$SECONDS
        if read -r ${targets:+-t 1} line; then
            [[ -z $targets ]] || ((SECONDS - before < 5)) || kill -CONT "$1"
            targets='' signal=TERM
            [[ -z $line ]] || left=${line%% *} targets=${line#* }
        elif (($? <= 128)); then
            [[ -z $targets ]] || kill -KILL -- $targets
            return
        elif ((SECONDS - before >= 5)); then
            kill -CONT "$1"
        elif ((--left == 0)); then
            kill "-$signal" -- $targets
            signal=KILL left=5
        fi
    done 2>/dev/null
}

start_timekeeper() {
    qs_writer=$BASHPID
    export QSWEEP_WRITER=$qs_writer
    exec 9>&-
    exec 9> >(keep_time "$qs_writer")
}

# This keeps a program that ends politely on TERM from passing for one that finished.
qs_traps="trap 'exit 143' TERM;"
# A point also passes CONT on, in case it alone was suspended, and names a command that fails.
# shellcheck disable=SC2016 # it expands when a command fails
qs_on_error='test "${-/e}" = "$-" || echo "run: this command or its pipeline failed: ${BASH_COMMAND%%[[:cntrl:]]*}" >&2'
qs_point_traps="trap 'kill -CONT \$QSWEEP_WRITER' CONT; trap '$qs_on_error' ERR;"

# A new bash enters its folder itself, which costs less than a subshell that does so first.
# shellcheck disable=SC2016 # for that bash
qs_prologue='cd "$1"; shift; export "$@"; set --; '$qs_traps

# start_in_place FOLDER NAME=VALUE...
start_in_place() {
    export QSWEEP_JOB=$qs_marker QSWEEP_SLOT=$qs_marker.$qs_slot
    ((${#qs_chosen_cards[@]} == 0)) || show_chosen_cards
    cd "$1" || exit
    export "${@:2}"
    set -euo pipefail
    qs_run_in_place
}

# run_commands SECONDS STDOUT STDERR FOLDER COMMANDS NAME=VALUE...: of a build, a prepare step or a point (qs_step).
# Sets qs_exit, qs_reason, qs_start and qs_elapsed. Empty COMMANDS are those of qs_run_in_place. Bash would ignore
# their errors if a caller tested this function's status, or that of any function which leads here.
run_commands() {
    qs_resumed=''
    set -m # for a process group of their own
    qs_start=${EPOCHREALTIME:-$(date +%s%6N)}
    if [[ -n $5 ]]; then
        QSWEEP_JOB=$qs_marker QSWEEP_SLOT=$qs_marker.$qs_slot ${qs_chosen_cards:+exec_on_chosen_cards} \
            "$BASH" -euo pipefail -c "$qs_prologue${qs_is_measuring:+$qs_point_traps} $5" "$qs_step" "$4" "${@:6}" \
            >>"$2" 2>>"$3" 6>&- 7>&- 8>&- 9>&- &
    else
        start_in_place "$4" "${@:6}" >>"$2" 2>>"$3" 6>&- 7>&- 8>&- 9>&- &
    fi
    qs_child=$! qs_exit=interrupted qs_reason=''
    set +m
    echo "$1 -$qs_child" >&9
    if [[ -z $qs_is_measuring ]]; then
        await_child "$qs_child"
    elif [[ -z $qs_signal$qs_resumed ]]; then
        wait "$qs_child"
        qs_exit=$?
    fi
    qs_now=${EPOCHREALTIME:-$(date +%s%6N)}
    qs_start=${qs_start/[!0-9]/} qs_now=${qs_now/[!0-9]/} # microseconds
    qs_elapsed=$((qs_now > qs_start ? qs_now - qs_start : 0))
    echo >&9
    if [[ $qs_exit$qs_signal$qs_resumed == 0 ]] && ((qs_elapsed < 20000)); then
        ! kill -0 -- "-$qs_child" 2>&- || end_group "$qs_child" 10
    else
        judge_ending "$1" "${5:-$qs_in_place}"
    fi
}

# is_preempted COMMANDS: a scheduler may warn only the ranks. It is not asked after short commands that start none.
is_preempted() {
    declare -F was_preempted >/dev/null || return
    [[ $1 == *@(launch|run|exec)* ]] || ((qs_elapsed >= 1000000)) || return
    was_preempted
}

# judge_ending SECONDS COMMANDS: turns the exit status into the status of a record, and ends what is left running.
judge_ending() {
    local suspended=''
    # A scheduler that stops a job may signal the commands just before this shell.
    [[ -n $qs_signal || $qs_exit$qs_resumed != @(143|*yes) ]] || sleep 0.2
    ((qs_elapsed < 4000000)) || sleep 0.05 # for the timekeeper's CONT
    [[ -z $qs_is_measuring ]] || suspended=$qs_resumed
    [[ -z $qs_signal$suspended ]] || kill -TERM -- "-$qs_child" 2>/dev/null
    end_group "$qs_child" "$((${#qs_signal} + ${#suspended} ? 60 : 10))"
    if [[ -n $qs_signal ]]; then
        qs_exit=interrupted qs_reason="the job got SIG$qs_signal"
    elif is_preempted "$2"; then
        qs_exit=disturbed qs_reason='the job was preempted' qs_preempted=yes
    elif [[ -n $suspended ]]; then
        qs_exit=disturbed qs_reason='the job was suspended'
    elif ((qs_elapsed >= $1 * 1000000)) && [[ $qs_exit$qs_resumed != 0yes ]]; then
        qs_exit=timeout qs_reason="timed out after $1s"
    elif ((qs_exit > 128 && qs_exit < 160)); then
        qs_reason="exit status $qs_exit (SIG$(kill -l "$qs_exit"))"
    elif ((qs_exit != 0)); then
        qs_reason="exit status $qs_exit"
    fi
    # The search takes some milliseconds, so after short points it waits for the job's end.
    if [[ $qs_exit == disturbed ]] || ((qs_elapsed >= 1000000)); then
        kill_strays "QSWEEP_SLOT=$qs_marker.$qs_slot"
    fi
}
