# shellcheck shell=bash disable=SC2034,SC2154
# Microseconds since 1970.
read_clock() { qs_now=${EPOCHREALTIME:-$(date +%s%6N)} && qs_now=${qs_now//[!0-9]/}; }

# Gives the process group $1 up to $2 twentieths of a second to end, then kills it.
end_group() {
    local tick
    for ((tick = 0; tick < $2; tick++)); do
        kill -0 -- "-$1" 2>/dev/null || return 0
        sleep 0.05
    done
    kill -KILL -- "-$1" 2>/dev/null
}

# Reads "GROUP SECONDS" when commands start and an empty line when they end. One such process serves the whole
# job, since starting `timeout` takes a third of a short point's time. It also ends them if the job is killed.
keep_time() {
    local group='' seconds signal next_group next_seconds
    trap '' TERM INT HUP
    while :; do
        if read -r ${group:+-t "$seconds"} next_group next_seconds; then
            group=$next_group seconds=$next_seconds signal=TERM
        elif (($? > 128)); then
            kill "-$signal" -- "-$group"
            signal=KILL seconds=5
        else
            [[ -z $group ]] || kill -KILL -- "-$group"
            return
        fi
    done 2>/dev/null
}

# run_commands SECONDS FOLDER STDOUT STDERR COMMANDS NAME=VALUE...
# Sets qs_exit, qs_reason, qs_start and qs_elapsed. The trap keeps a program that ends politely on TERM
# from passing for one that finished.
run_commands() {
    read_clock && qs_start=$qs_now
    set -m # for a process group of their own
    (
        export QSWEEP_JOB=$qs_marker
        cd "$2" && exec "$BASH" -euo pipefail \
            -c "export \"\$@\"; set --; trap 'exit 143' TERM; $5" qsweep "${@:6}"
    ) >>"$3" 2>>"$4" 9>&- &
    qs_child=$! qs_exit=interrupted
    set +m
    echo "$qs_child $1" >&9
    [[ -n $qs_signal ]] || { wait "$qs_child"; qs_exit=$?; }
    echo >&9
    read_clock && qs_elapsed=$((qs_now > qs_start ? qs_now - qs_start : 0))
    # A scheduler that stops a job may signal the point just before this shell.
    [[ -n $qs_signal || $qs_exit != 143 ]] || sleep 0.2
    if [[ -n $qs_signal && $qs_exit != 0 ]]; then
        kill -TERM -- "-$qs_child" 2>/dev/null
        qs_exit=interrupted qs_reason="the job got SIG$qs_signal"
    elif ((qs_elapsed >= $1 * 1000000)); then
        qs_exit=timeout qs_reason="timed out after $1s"
    elif ((qs_exit == 0)); then
        qs_reason=''
    elif ((qs_exit > 128 && qs_exit < 160)); then
        qs_reason="exit status $qs_exit (SIG$(kill -l "$qs_exit"))"
    else
        qs_reason="exit status $qs_exit"
    fi
    end_group "$qs_child" "$((${#qs_signal} ? 60 : 10))"
    [[ $qs_exit != timeout ]] || kill_strays "$qs_marker"
}

# make_build KEY NAME=VALUE...: builds in a folder of its own, and publishes that with a link. It gets its own
# copy of the sources, or a make inside them would take another build's objects for up to date.
make_build() {
    local link=${qs_plan%/*}/build/$1 log=$qs_work/build.$1
    export BUILD=$link.$$.$RANDOM$RANDOM
    export SRC=$BUILD.src
    mkdir -p "$BUILD" || stop "cannot write in ${link%/*}"
    ((qs_source_count == 0)) || cp -Rp --reflink=auto "$qs_sources" "$SRC" || stop 'cannot copy the sources'
    echo "qsweep: building $*"
    # A build serves points of any resources, so it must not see those of this one.
    run_commands "$qs_build_limit_s" "$BUILD" "$log" "$log" "unset NODES TASKS CPUS_PER_TASK GPUS; $qs_build" \
        "BUILD_CORES=$((TASKS * CPUS_PER_TASK / NODES))" "${@:2}"
    cat "$log"
    if [[ $qs_exit == 0 ]]; then
        describe_compilers >"$BUILD/.qsweep-compilers"
        ln -sT "${BUILD##*/}" "$link" 2>/dev/null && return
        if [[ ! -e $link ]]; then # a link to a build that was deleted
            ln -sfT "${BUILD##*/}" "$link" || stop "cannot write $link"
            return
        fi
    elif [[ $qs_exit != interrupted ]]; then
        qs_failed_builds[$1]="the build failed with $qs_reason$(telling_line "$log")"
        qs_failed_builds[$1]=${qs_failed_builds[$1]/failed with timed/timed}
        qs_status=1
        # The jobs that wait for a build job read this, and do not each try again.
        [[ $qs_script != build ]] || { echo "${qs_failed_builds[$1]}" && tail -n 200 "$log"; } >"$link.failed"
    fi
    rm -rf "$BUILD" "$SRC"
    stop_if_signalled
}

# use_build KEY NAME=VALUE...: sets BUILD for the points that follow, or qs_build_failure.
use_build() {
    local link=${qs_plan%/*}/build/$1
    if [[ ! -e $link && -z ${qs_failed_builds[$1]-} ]]; then
        if [[ $qs_script != build && -s $link.failed ]]; then
            qs_failed_builds[$1]=$(head -n 1 "$link.failed")
            cat "$link.failed"
        else
            make_build "$@"
        fi
    fi
    qs_build_failure=${qs_failed_builds[$1]-}
    [[ -z $qs_build_failure ]] || return 0
    BUILD=$(readlink -e "$link") || stop "the build $link has gone"
    export BUILD
    use_sources "$BUILD.src"
    [[ ! -s $BUILD/.qsweep-compilers ]] || record "$(<"$BUILD/.qsweep-compilers")"
}
