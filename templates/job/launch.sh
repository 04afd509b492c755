# shellcheck shell=bash disable=SC2034,SC2153,SC2154
# launch [--no-gpu-bind] PROGRAM...: for a point's commands. Its work is in files, so that a point
# parses only what it uses. A point's values are exported variables of any name, so a variable that is set while the
# program starts must begin with qs_ or be a scalar declared with `local +x`.
launch() (
    set +eu
    qs_shortcut=$QSWEEP_RANK.$TASKS.$CPUS_PER_TASK.$GPUS.$QSWEEP_BIND.$QSWEEP_SLOTS
    # shellcheck source=/dev/null
    [[ ! -e $qs_shortcut ]] || source "$qs_shortcut"
    # shellcheck source=/dev/null
    source "$QSWEEP_RANK" launch_ranks "$@"
)

prepare_launch() {
    export -f launch
    export QSWEEP_RANK=$qs_plan/$qs_work/rank
    {
        echo qs_cpu_folder=/sys/devices/system/cpu
        declare -f start_profiler
        ! declare -F gpu_print_binding_functions >/dev/null || gpu_print_binding_functions
        declare -f launch_ranks start_tasks prepare_rank start_rank bind_gpus read_allowed_cpus read_cores \
            choose_cores leave_shortcut
        # shellcheck disable=SC2016 # for the file
        echo 'start_with() { source "$QSWEEP_RANK.mpirun" && start_with "$@"; }; "$@"'
    } >"$qs_work/rank" &&
        declare -f start_with compose_command find_mpi launcher_must_bind add_open_mpi_options add_hydra_options \
            list_job_hosts add_mpirun_options is_job_variable >"$qs_work/rank.mpirun"
}

launch_ranks() {
    local qs_gpu_binding=bind qs_profile='' qs_count=1
    [[ ${1-} != --no-gpu-bind ]] || { qs_gpu_binding=share && shift; }
    (($#)) || { echo 'launch: error: name a program to start' >&2 && return 2; }
    if [[ $1 == -* ]]; then
        echo "launch: error: $1 is no option of launch; to pin ranks, set resources.bind;" \
            "other options belong in the site's launcher" >&2
        return 2
    fi
    if [[ -n $QSWEEP_PROFILER ]]; then
        mkdir -p "$QSWEEP_KEEP" || return
        until qs_profile=$QSWEEP_KEEP/$QSWEEP_PROFILER-$qs_count && mkdir "$qs_profile" 2>/dev/null; do
            [[ -e $qs_profile ]] || return
            qs_count=$((qs_count + 1))
        done
    fi
    # As words, since a site's launcher need not pass the environment on.
    start_tasks bash "$QSWEEP_RANK" start_rank "gpu_binding=$qs_gpu_binding" "gpus=$GPUS" "cards=$QSWEEP_CARDS" \
        "bind=${QSWEEP_BIND:-cores}" "ranks=$((TASKS / NODES))" "width=$CPUS_PER_TASK" "slots=${QSWEEP_SLOTS:-1}" \
        "slot_cores=${QSWEEP_CORES// //}" "own_node=$QSWEEP_OWN_NODES" "cpu_file=$QSWEEP_CPU_FILE" \
        "profile=$qs_profile" "$@"
}

#@include job/launch_mpirun.sh@

#@include job/launch_rank.sh@
