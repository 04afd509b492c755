# shellcheck shell=bash disable=SC2034,SC2154
# Bash copies a function's body at each call, so what few points need stands in functions of its own. The first
# `local` in a function is costly too, so those that every point calls use the job's variables.
qs_files=()

# A writer is the job's shell, or one of its slots.
prepare_writer() {
    qs_own=$qs_work/$qs_slot
    qs_folders=${qs_scratch:-./$qs_work}/points-$qs_slot qs_used=0 qs_made=0
    start_timekeeper
}

# A new bash costs more than all the rest of a short point. Commands that cannot tell the difference run in a
# subshell. They are read from a file named run so that bash's messages are the same either way.
run_in_place_if_safe() {
    local name
    for name in $(declare -F); do
        [[ $name == @(declare|-*|launch) || ! $qs_run =~ (^|[^[:alnum:]_])"$name"($|[^[:alnum:]_]) ]] || return 0
    done
    "$BASH" -n -c "$qs_run" 2>/dev/null && cd "$qs_work" || return 0
    # shellcheck source=/dev/null
    printf 'qs_run_in_place() { %s\n}\n' "$qs_traps$qs_point_traps $qs_run" >run && shopt -u sourcepath &&
        source run 2>/dev/null && qs_in_place=$qs_run qs_run=''
    cd .. || give_up_writing
}

# use_resources NODES TASKS CPUS_PER_TASK GPUS BIND SHARES_GPUS CARD: for the points that follow.
use_resources() {
    export NODES=$1 TASKS=$2 CPUS_PER_TASK=$3 GPUS=$4 QSWEEP_BIND=$5 OMP_NUM_THREADS=${qs_threads:-$3}
    qs_shares_gpus=$6 qs_card=$7
}

# Every point gets a new folder and new output files, which nothing that an earlier point left running can
# write to. They are made and removed in batches, since each mkdir or rm costs as much as a short point.
make_folders() {
    local folders=()
    while ((qs_made < qs_used * 2 && ${#folders[@]} < 128)); do folders+=("$qs_folders/$((++qs_made))"); done
    ((qs_used == 1)) || rm -rf "$qs_folders" "$qs_own.output"
    mkdir -p "$qs_own.output" "${folders[@]}" || stop_writing "${qs_scratch:-$qs_plan}"
}

next_folder() {
    ((++qs_used <= qs_made)) || make_folders
    qs_folder=$qs_folders/$qs_used qs_out=$qs_own.output/$qs_used
}

# print_section KIND FILE [NOTE]: the file behind its length. Short text takes no process. Needs LC_ALL=C.
print_section() {
    [[ -r $2 ]] || return
    qs_content=''
    if [[ -s $2 ]] && IFS= read -r -d '' -n 4096 qs_content <"$2"; then
        print_long_section "$@"
    else
        printf '#section %s %d%s\n%s\n' "$1" "${#qs_content}" "${3:+ $3}" "$qs_content"
    fi
}

print_long_section() {
    local length
    length=$(wc -c <"$2") && echo "#section $1 $length${3:+ $3}" && head -c "$length" "$2" && echo
}

# Sets qs_files to the point's files that `results` names or matches.
find_results_files() {
    local IFS='' LC_ALL=C file
    qs_files=("$qs_folder/$qs_results")
    [[ ! -f ${qs_files[0]} ]] || return 0
    qs_files=()
    for file in "$qs_folder"/$qs_results; do
        [[ ! -f $file ]] || qs_files+=("$file")
    done
}

print_results_files() {
    local file name
    for file in "${qs_files[@]}"; do
        name=${file#"$qs_folder"/}
        print_section file "$file" "${name//[$'\n\r']/?}" || return
    done
}

# print_ending ROW
print_ending() {
    local LC_ALL=C
    [[ -z $qs_point_facts ]] || printf %s "$qs_point_facts" || return
    print_section stdout "$qs_out" && print_section stderr "$qs_out.err" || return
    [[ -z ${qs_files-} ]] || print_results_files || return
    echo "#end $qs_job_name $1 $qs_exit $qs_start $qs_elapsed${qs_reason:+ $qs_reason}"
}

add_point_fact() { qs_point_facts+="#fact $1 ${2//[$'\n\r']/ }"$'\n'; }

# Each rank that `launch` starts leaves a line "RANK CPUS".
add_ranks_cpus() {
    local file rank cpus lists=() files=("$qs_out.cpus.0")
    [[ $TASKS == 1 && ! -e $qs_out.cpus.1 ]] || files=("$qs_out".cpus.*)
    for file in "${files[@]}"; do
        while read -r rank cpus; do
            [[ -z $rank || $rank == *[!0-9]* ]] || lists[10#$rank]=$cpus
        done <"$file"
    done
    ((${#lists[@]} == 0)) || add_point_fact cpu_list "${lists[*]}"
}

keep_files() (
    cd "$1" && shopt -s nullglob globstar || exit
    local IFS='' pattern file files=()
    for pattern in "${qs_keep[@]}"; do
        for file in $pattern; do [[ ! -e $file ]] || files+=("$file"); done
    done
    ((${#files[@]} == 0)) || { mkdir -p "$2" && cp -RL --parents -- "${files[@]}" "$2"; }
)

# Gets a point its cards and its inputs, or sets qs_failure to a status and a reason.
provide_for_point() {
    qs_failure=${qs_preempted:+disturbed the job was preempted} qs_point_facts=''
    [[ -z $qs_uses_gpus || -n $qs_failure ]] || take_cards
    [[ -z $qs_has_inputs || -n $qs_failure$qs_inputs_ready ]] || provide_inputs
}

# try_point ROW SECONDS NAME=VALUE...
try_point() {
    qs_is_measuring=yes qs_step=run
    record "#begin $1"
    next_folder
    [[ -z $qs_uses_gpus$qs_monitors ]] || start_watching
    run_commands "$2" "$qs_out" "$qs_out.err" "$qs_folder" "$qs_run" \
        "QSWEEP_KEEP=$qs_plan/keep/$1" "QSWEEP_CPU_FILE=$qs_plan/$qs_out.cpus" "${@:3}"
    [[ -z $qs_uses_gpus$qs_monitors ]] || stop_watching
    qs_is_measuring=''
}

# look_after_files ROW: keeps the files that the sweep names, finds its results, and checks its external files.
look_after_files() {
    ((${#qs_watched[@]} == 0)) || ! find_changed_file || qs_exit=changed
    if ((${#qs_keep[@]})) && ! keep_files "$qs_folder" "$qs_plan/keep/$1" && [[ $qs_exit == 0 ]]; then
        qs_exit=keep qs_reason='its files could not be kept'
    fi
    [[ -n $qs_results ]] || return 0
    find_results_files
    # Few programs check their writes, so a full scratch disk would pass a cut results file for a whole one.
    [[ -z $qs_scratch || ! -d $qs_folder ]] || echo >"$qs_folder.probe" || stop_writing "$qs_scratch"
}

# end_failed_point ROW
end_failed_point() {
    local is_kept=''
    [[ $qs_exit != timeout ]] || qs_reason+=' (resources.time)'
    if [[ $qs_exit == 127 && $(tail -n 2 "$qs_out.err") == *': ./'* ]]; then
        qs_reason+=" (a point starts in an empty folder; its files are in \$SRC and \$BUILD)"
    fi
    if [[ $qs_exit != @(interrupted|disturbed) ]] && claim_failure_place "$qs_folder"; then
        is_kept=yes
        add_point_fact failed_folder "failed/$1"
    fi
    print_ending "$1" >>"$qs_results_file" || give_up_writing
    qs_status=1
    [[ -z $is_kept ]] || keep_failure "$qs_folder" "$1"
    [[ $qs_exit != changed ]] || stop "$qs_reason" changed
    ! has_files "$qs_folder" || rm -rf "$qs_folder"
}

# Only qsweep can tell whether `results` is the right file. If it is not, these names show the user which one is.
add_other_files() {
    local file other_files=()
    for file in "$qs_folder"/*; do
        [[ ! -e $file || $file == "${qs_files-}" || (-n $qs_results && $file == "$qs_folder"/$qs_results) ]] ||
            other_files+=("${file##*/}")
        ((${#other_files[@]} < 10)) || { other_files+=(...) && break; }
    done
    ((${#other_files[@]} == 0)) || add_point_fact other_files "${other_files[*]}"
}

# end_point ROW
end_point() {
    [[ ! -e $qs_out.cpus.0 ]] || add_ranks_cpus
    [[ -z $qs_results${qs_keep-}${qs_watched-} ]] || look_after_files "$1"
    if [[ $qs_exit != 0 || (-n $qs_results && -z ${qs_files-}) ]]; then
        end_failed_point "$1"
    elif has_files "$qs_folder"; then
        add_other_files
        print_ending "$1" >>"$qs_results_file" || give_up_writing
        rm -rf "$qs_folder"
    else
        print_ending "$1" >>"$qs_results_file" || give_up_writing
    fi
}

has_files() {
    set -- "$1"/* "$1"/.[!.]*
    [[ -e $1 || -e ${!#} ]]
}

# refuse_point ROW: for the reason in qs_failure.
refuse_point() {
    record "#begin $1"$'\n'"#end $qs_job_name $1 ${qs_failure%% *} 0 0 ${qs_failure#* }"
    qs_status=1
}

# point ROW SECONDS NAME=VALUE...
point() {
    [[ -z ${qs_ended[$1]-} ]] || return 0
    [[ -z $qs_signal ]] || stop_if_signalled
    ((qs_slot == 0)) || claim "$1" || return 0
    while :; do
        provide_for_point
        [[ -z $qs_failure ]] || { refuse_point "$1" && return; }
        try_point "$@"
        if [[ -z $qs_has_inputs ]] || check_inputs; then break; fi
        rm -rf "$qs_folder"
    done
    end_point "$1"
    [[ -z $qs_signal ]] || stop_if_signalled
}
