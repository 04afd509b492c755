# shellcheck shell=bash disable=SC2034,SC2154,SC2317
# The job's own variables start with qs_, so that a site's scripts do not overwrite them.
qs_signal='' qs_results_file='' qs_last_word='' qs_scratch='' qs_scratch_root='' qs_threads=''
qs_status=0 qs_slot=0 qs_preempted='' qs_failure='' qs_resumed='' qs_woken='' qs_is_measuring=''
qs_host=$(uname -n) # $HOSTNAME may be inherited from the login node
qs_watched=() qs_chosen_cards=()
declare -A qs_ended=()

# Appends to the records. A job that cannot write them has no reason to go on.
record() { printf '%s\n' "$1" >>"$qs_results_file" || give_up_writing; }
record_fact() { record "#fact $1 ${2//[$'\n\r']/ }"; }

# why_unwritable FOLDER: the system's words for a write that fails there, such as ": Disk quota exceeded".
why_unwritable() {
    local words probe=$1/.probe.$BASHPID
    words=$(export LC_ALL=C && { mkdir -p -- "$1" && dd if=/dev/zero of="$probe" bs=64k count=16 status=none; } 2>&1)
    rm -f -- "$probe" 2>/dev/null
    words=${words%%$'\n'*}
    words=${words:-the disk may have been full}
    echo ": ${words##*: }"
}

stop_writing() { stop "cannot write in $1$(why_unwritable "$1")" unwritable; }

give_up_writing() {
    echo "qsweep: cannot write $qs_plan/$qs_results_file$(why_unwritable .)" >&2
    qs_results_file=''
    qs_status=1
    exit 1
}

# stop REASON CODE
stop() {
    echo "qsweep: $1" >&2
    qs_last_word="#last $2 ${1//$'\n'/ }"
    exit 1
}

stop_if_signalled() {
    [[ -n $qs_signal ]] || return 0
    qs_last_word="#last interrupted $qs_signal"
    exit 143
}

# Schedulers warn or stop a job with any of these. CONT follows a suspension.
catch_signals() {
    local signal
    for signal in TERM INT HUP USR1 USR2 ALRM XCPU; do
        # shellcheck disable=SC2064 # the name is meant to expand now
        trap "qs_signal=\${qs_signal:-$signal} qs_woken=yes" "$signal"
    done
    trap 'qs_resumed=yes qs_woken=yes' CONT
}

# For the job's helpers, which end when the job closes their input.
ignore_signals() { trap '' TERM INT HUP USR1 USR2 XCPU; }

# await_child PID: sets qs_exit. Only a signal that stops the job ends the wait early.
await_child() {
    qs_woken=yes
    while [[ -n $qs_woken && -z $qs_signal ]]; do
        qs_woken=''
        wait "$1"
        qs_exit=$?
    done
}

# kill_strays NAME=VALUE: finds what a point detached from its process group by a variable that it inherited.
kill_strays() {
    local file
    grep -lszxF "$1" /proc/[0-9]*/environ 2>/dev/null | while read -r file; do
        kill -KILL "${file//[!0-9]/}" 2>/dev/null
    done
}

# Some schedulers give a meaning to an exit status, such as 99, so no other program's is passed on.
clean_up() {
    local file
    [[ -e ./$qs_work ]] || cd "$qs_plan" || exit 1
    kill_strays "QSWEEP_JOB=$qs_marker"
    rm -rf "$qs_work" ${qs_scratch:+"$qs_scratch"}
    for file in "${qs_work%.tmp}".[0-9]*.record "$qs_results_file"; do
        [[ -n $qs_results_file && -f $file ]] || continue
        # A slot that has stopped short may have left half a record, which the last word must not complete.
        [[ $file == "$qs_results_file" || $qs_last_word == '#last finished' ]] || continue
        printf '%s\n' "${qs_last_word:-#last ended_early the job script ended early; see its log}" >>"$file"
    done
    leave_queue
    case $qs_last_word in
        '#last finished') exit "$qs_status" ;;
        '#last interrupted'*) exit 143 ;;
        *) exit 1 ;;
    esac
}

# Notes the points that one writer of an earlier try brought to an end.
note_ended_points() {
    local mark name row status LC_ALL=C
    while read -r mark name row status _; do
        [[ $mark == '#end' && $name == "$qs_job_name" && $status != interrupted ]] && qs_ended[$row]=1
    done <"$1"
}

# Creates this try's file of records.
open_results() {
    local try=1 slot stem
    while stem=$qs_script.${qs_task:-0}.$try && qs_results_file=$stem.record; do
        ! (set -C && : >"$qs_results_file") 2>/dev/null || break
        [[ -e $qs_results_file ]] || give_up_writing
        note_ended_points "$qs_results_file"
        for slot in "$stem".[0-9]*.record; do
            [[ ! -e $slot ]] || note_ended_points "$slot"
        done
        try=$((try + 1))
    done
    qs_work=$stem.tmp
    qs_marker=$qs_job_name.${qs_task:-0}.$try
}

# Paths are relative to the plan's folder, so that results follow a store that is moved under the job.
begin_job() {
    if ! cd "$qs_plan" || [[ ! -e plan ]]; then
        echo "qsweep: this node cannot open the plan in $qs_plan" >&2
        exit 1
    fi
    catch_signals
    open_results
    trap clean_up EXIT
    join_queue || stop_writing "$qs_store"
    open_log || give_up_writing
    record_fact plan "${qs_job_name%.*}"
    record_fact job_id "$qs_job_id"
    [[ ! -e $qs_script.withdrawn ]] || stop 'its points were planned again' withdrawn
    mkdir "$qs_work" || stop_writing "$qs_plan"
    await_turn || stop "cannot take a turn in $qs_turns$(why_unwritable "$qs_turns")" turn
    stop_if_signalled
}

say_waiting() {
    echo "qsweep: $1" >&2
    set_queue_state PENDING "$1"
}

open_log() { exec </dev/null >>"$qs_script.${qs_task:-0}.log" 2>&1; }

end_job() {
    qs_last_word='#last finished'
    exit
}

# Without an array, as when the script is run by hand with bash, every pack is this job's.
is_task() { [[ ${qs_task:-$1} == "$1" ]]; }

# The first line of a file that mentions an error, or else its last.
telling_line() {
    local line found=''
    while IFS= read -r line || [[ -n $line ]]; do
        [[ $line != *[![:space:]]* ]] || found=$line
        [[ ${line,,} != *error[:\ ]* ]] || break
    done <"$1"
    printf '%s' "${found:+: }${found:0:200}"
}

#@include job/environment.sh@

#@include job/commands.sh@

#@include job/launch.sh@

#@include job/points.sh@

#@include job/failures.sh@
