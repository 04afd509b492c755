# shellcheck shell=bash disable=SC2034,SC2154
# Takes the status of a site's script, and undoes the shell options and traps that it may have set.
check_sourced() {
    set +euf +o pipefail +C
    shopt -u nullglob failglob
    IFS=$' \t\n'
    trap clean_up EXIT
    catch_signals
    (($1 == 0)) || stop "sourcing $2 failed with status $1" script
}

#@include probes/toolkit.sh@

find_cuda() {
    local toolkit
    export CUDA_PATH=${qs_cuda_path:-${CUDA_PATH:-${CUDA_HOME:-/usr/local/cuda}}}
    if [[ -z $qs_cuda_path ]] && command -v "${NVCC%% *}" >/dev/null; then
        # shellcheck disable=SC2086 # it may have options
        toolkit=$(toolkit_of $NVCC) && CUDA_PATH=$toolkit
    elif [[ $NVCC == nvcc && -x $CUDA_PATH/bin/nvcc ]]; then
        NVCC=$CUDA_PATH/bin/nvcc
    fi
    qs_site_architecture=$CUDA_ARCH qs_architecture=''
    export CUDA_ARCH=${CUDA_ARCH:-native}
}

# export_first VARIABLE COMMAND...: unless it is set, the first command that the node has, or else the very first.
export_first() {
    local command
    for command in "${@:2}" "$2"; do
        ! command -v "$command" >/dev/null || break
    done
    export "$1=${!1:-$command}"
}

find_fortran() {
    export_first FC gfortran ifx ifort nvfortran flang
    export_first MPIFC mpifort mpif90
    export MPICXX=${MPICXX:-mpicxx}
}

# Sets qs_cpu_list to the CPUs that this shell may use.
read_cpu_list() {
    local name
    while read -r name qs_cpu_list && [[ $name != Cpus_allowed_list: ]]; do :; done <"/proc/$BASHPID/status"
}

describe_node() {
    local key value
    [[ -e ./$qs_work ]] || cd "$qs_plan" || give_up_writing
    find_cuda
    find_fortran
    [[ -z $qs_has_inputs ]] || export PYTHONDONTWRITEBYTECODE=1 # or importing a module would count as a write
    record_fact host "${qs_host%%.*}"
    record_fact nodes "${qs_nodes:-${qs_host%%.*}}"
    record_fact modules "${LOADEDMODULES-}"
    while IFS=: read -r key value; do
        [[ $key == 'model name'* || $key == cpu$'\t'* ]] && record_fact cpu "${value# }" && break
    done </proc/cpuinfo
    read_cpu_list
    record_fact cpu_list "$qs_cpu_list"
    record_fact node_shared "$qs_node_shared"
    [[ -z $qs_monitors ]] || record_fact monitor yes
    [[ -z $qs_uses_gpus ]] || describe_cards
    prepare_launch || give_up_writing
    [[ -z $qs_scratch_root ]] || qs_scratch=$qs_scratch_root/qsweep.$qs_marker
    export QSWEEP_SLOTS=1
    unset QSWEEP_CORES QSWEEP_CARDS
    cp "$qs_results_file" "$qs_work/facts" || give_up_writing
    prepare_writer
}
