# shellcheck shell=bash disable=SC2034,SC2154
prepare_points() {
    exec 9> >(keep_time)
    export -f launch start_tasks
    export QSWEEP_RANK=$qs_plan/$qs_work/rank
    { declare -f start_profiler; declare -f start_rank && echo 'start_rank "$@"'; } >"$qs_work/rank" ||
        give_up_writing
    [[ -z $qs_scratch_root ]] || qs_scratch=$qs_scratch_root/qsweep.$qs_marker
    qs_folders=${qs_scratch:-./$qs_work}/points qs_used=0 qs_made=0
}

# use_resources NODES TASKS CPUS_PER_TASK GPUS: for the points that follow.
use_resources() { export NODES=$1 TASKS=$2 CPUS_PER_TASK=$3 GPUS=$4 OMP_NUM_THREADS=${qs_threads:-$3}; }

# Every point gets a new folder and new output files, which nothing that an earlier point left running can
# write to. They are made and removed in batches, since each mkdir or rm costs as much as a short point.
next_folder() {
    local folders=()
    qs_used=$((qs_used + 1))
    ((qs_used > qs_made)) || return 0
    while ((qs_made < qs_used * 2 && ${#folders[@]} < 64)); do folders+=("$qs_folders/$((++qs_made))"); done
    ((qs_used == 1)) || rm -rf "$qs_folders" "$qs_work/output"
    mkdir -p "$qs_work/output" "${folders[@]}" || stop "cannot write in ${qs_scratch:-$qs_plan}" unwritable
}

# print_section NAME FILE [NOTE]: the file behind its length. Short text takes no process.
print_section() {
    local LC_ALL=C content='' length
    [[ -r $2 ]] || return 1
    if [[ -s $2 ]] && IFS= read -r -d '' -n 4096 content <"$2"; then
        length=$(wc -c <"$2") && echo "#section $1 $length${3:+ $3}" && head -c "$length" "$2" && echo
    else
        printf '#section %s %d%s\n%s\n' "$1" "${#content}" "${3:+ $3}" "$content"
    fi
}

keep_files() (
    cd "$1" && shopt -s nullglob globstar || exit
    local IFS='' pattern file files=()
    for pattern in "${qs_keep[@]}"; do
        for file in $pattern; do [[ ! -e $file ]] || files+=("$file"); done
    done
    ((${#files[@]} == 0)) || { mkdir -p "$2" && cp -RL --parents -- "${files[@]}" "$2"; }
)

# point ROW SECONDS NAME=VALUE...
point() {
    [[ -z ${qs_ended[$1]-} ]] || return 0
    stop_if_signalled
    record "#begin $1"
    if [[ -n $qs_build_failure ]]; then
        record "#end $qs_job_name $1 build 0 0 $qs_build_failure"
        qs_status=1
        return
    fi
    next_folder
    local folder=$qs_folders/$qs_used out=$qs_work/output/$qs_used
    run_commands "$2" "$folder" "$out" "$out.err" "$qs_run" "QSWEEP_KEEP=$qs_plan/keep/$1" "${@:3}"
    ! find_changed_file || qs_exit=changed
    if ((${#qs_keep[@]})) && ! keep_files "$folder" "$qs_plan/keep/$1" && [[ $qs_exit == 0 ]]; then
        qs_exit=keep qs_reason='its files could not be kept'
    fi
    # Few programs check their writes, so a full scratch disk would pass a cut results file for a whole one.
    [[ -z $qs_scratch || -z $qs_results || ! -d $folder ]] || echo >"$folder/.qsweep" ||
        stop "cannot write in $qs_scratch; is the disk full?"
    {
        print_section stdout "$out" && print_section stderr "$out.err" &&
            { [[ ! -f $folder/$qs_results ]] || print_section file "$folder/$qs_results" "$qs_results"; } &&
            echo "#end $qs_job_name $1 $qs_exit $qs_start $qs_elapsed${qs_reason:+ $qs_reason}"
    } >>"$qs_results_file" || give_up_writing
    [[ $qs_exit == 0 ]] || qs_status=1
    set -- "$folder"/* "$folder"/.[!.]*
    [[ ! -e $1 && ! -e ${!#} ]] || rm -rf "$folder"
    [[ $qs_exit != changed ]] || stop "$qs_reason"
    stop_if_signalled
}
