# shellcheck shell=bash disable=SC2034,SC2154
# use_prepared KEY SECONDS NODES TASKS CPUS_PER_TASK GPUS BIND NAME=VALUE...: for the points that follow.
# SECONDS is 0 if this job is too small to make it.
use_prepared() {
    qs_prepare=("$@") qs_inputs_ready=''
}

provide_prepared() {
    [[ -z $qs_prepare_uses_build ]] || provide_build
    [[ -z $qs_failure ]] || return 0
    get_product "$qs_store/prepared/${qs_prepare[0]}" make_prepare "${qs_prepare[@]:1}"
    [[ -n $qs_failure ]] || share_folder PREPARED "$qs_product"
}

# make_prepare FOLDER LOG SECONDS NODES TASKS CPUS_PER_TASK GPUS BIND NAME=VALUE...
make_prepare() {
    if (($3 == 0)); then
        qs_exit=disturbed qs_reason='what prepare makes is missing, and this job is too small to make it; run the sweep again'
        return
    fi
    local qs_is_measuring='' qs_step=prepare qs_chosen_cards=() qs_point_facts qs_point_cards qs_shares_gpus qs_card hidden=''
    local NODES TASKS CPUS_PER_TASK GPUS QSWEEP_BIND OMP_NUM_THREADS qs_architecture CUDA_ARCH=$CUDA_ARCH GPU_ARCH
    use_resources "${@:4:5}" yes ''
    [[ -z $qs_uses_gpus ]] || take_cards
    if [[ -z $qs_prepare_uses_build && -z $qs_failure ]]; then
        hidden='unset BUILD; '
        provide_sources
    fi
    if [[ -n $qs_failure ]]; then
        qs_exit=failed qs_reason="this: ${qs_failure#* }"
        return
    fi
    echo "qsweep: preparing ${1##*/}" "${@:9}"
    run_commands "$3" "$2" "$2" "$1" "$hidden$qs_prepare_run" "PREPARED=$1" QSWEEP_PROFILER= \
        "QSWEEP_CPU_FILE=$qs_plan/$qs_own.cpus" "${@:9}"
    find_changed_inputs
    if ((${#qs_changed[@]})) && [[ $qs_exit != @(interrupted|disturbed) ]]; then
        qs_exit=changed qs_reason="a change to \$${qs_changed[0]}, which others share; write only in \$PREPARED"
    fi
}

# Makes the current one ahead of its points.
make_prepared() {
    qs_failure='' qs_inputs_ready='' qs_shared=()
    provide_prepared
}
