# shellcheck shell=bash disable=SC2034,SC2154,SC2317
# The job's own variables start with qs_, so that a site's scripts do not overwrite them.
qs_signal='' qs_child='' qs_results_file='' qs_last_word='' qs_build_failure='' qs_scratch=''
qs_host=$(uname -n) # $HOSTNAME may be inherited from the login node
qs_watched=() qs_source_files=()
declare -A qs_ended=() qs_failed_builds=()

# Appends to the results. A job that cannot write them has no reason to go on.
record() { printf '%s\n' "$1" >>"$qs_results_file" || give_up_writing; }
record_fact() { record "#fact $1 ${2//[$'\n\r']/ }"; }

give_up_writing() {
    echo "qsweep: cannot write $qs_plan/$qs_results_file; is the disk full?" >&2
    qs_results_file=''
    exit 1
}

# stop REASON [CODE]
stop() {
    echo "qsweep: $1" >&2
    qs_last_word="#last ${2:-failed} ${1//$'\n'/ }"
    exit 1
}

stop_if_signalled() {
    [[ -n $qs_signal ]] || return 0
    qs_last_word="#last interrupted $qs_signal"
    exit 143
}

# Finds what a point detached from its process group by the variable that it inherited.
kill_strays() {
    local file
    [[ -n $1 ]] || return 0
    grep -lszxF "QSWEEP_JOB=$1" /proc/[0-9]*/environ 2>/dev/null | while read -r file; do
        kill -KILL "${file//[!0-9]/}" 2>/dev/null
    done
}

clean_up() {
    [[ -e ./$qs_work ]] || cd "$qs_plan" || return
    kill_strays "$qs_marker"
    rm -rf "$qs_work" ${qs_scratch:+"$qs_scratch"}
    [[ -z $qs_results_file ]] ||
        printf '%s\n' "${qs_last_word:-#last ended_early the job script ended early; see its log}" >>"$qs_results_file"
    leave_queue
}

# Creates this try's results file, and notes the points that earlier tries brought to an end.
open_results() {
    local try=1 mark name row status
    until qs_results_file=$qs_script.${qs_task:-0}.$try.record && (set -C && : >"$qs_results_file") 2>/dev/null; do
        [[ -e $qs_results_file ]] || give_up_writing
        while LC_ALL=C read -r mark name row status _; do
            [[ $mark == '#end' && $name == "$qs_job_name" && $status != interrupted ]] && qs_ended[$row]=1
        done <"$qs_results_file"
        try=$((try + 1))
    done
    qs_work=${qs_results_file%.record}.tmp
    qs_marker=$qs_job_name.${qs_task:-0}.$try
}

# Paths are relative to the plan's folder, so that results follow a store that is moved under the job.
begin_job() {
    [[ -e $qs_plan/plan ]] || { echo "qsweep: no plan in $qs_plan; has the store moved?" >&2 && exit 1; }
    cd "$qs_plan" || exit
    trap 'qs_signal=TERM' TERM
    trap 'qs_signal=INT' INT
    trap 'qs_signal=HUP' HUP
    open_results
    trap clean_up EXIT
    join_queue || stop "cannot write in ${qs_plan%/*}"
    exec </dev/null >>"$qs_script.${qs_task:-0}.log" 2>&1 || give_up_writing
    record_fact plan "${qs_job_name%.*}"
    record_fact job_id "$qs_job_id"
    [[ ! -e $qs_script.withdrawn ]] || stop 'its points were planned again' withdrawn
    mkdir "$qs_work" || stop "cannot write in $qs_plan" unwritable
    await_turn || stop 'cannot take a turn among the local jobs; is the disk full?'
    stop_if_signalled
}

end_job() {
    qs_last_word='#last finished'
    exit "${qs_status:-0}"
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

#@include host/marks.sh@

#@include job/changes.sh@

#@include probes/gpus.sh@

#@include job/commands.sh@

#@include job/launch.sh@

#@include job/points.sh@

begin_job
#@watched@
#@environment@
describe_node

#@work@
end_job
