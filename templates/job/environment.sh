# shellcheck shell=bash disable=SC2034,SC2154
# `module` is a shell function, which a job has only if its submitter exported it.
find_module_command() {
    local init
    qs_module_log=$qs_plan/$qs_work/module
    for init in "${MODULESHOME-}/init/bash" /etc/profile.d/{modules,z00_lmod,lmod}.sh \
        /usr/share/{modules,Modules,lmod/lmod}/init/bash /etc/profile; do
        type module >/dev/null 2>&1 && return
        # shellcheck source=/dev/null
        [[ ! -r $init ]] || source "$init"
    done
    type module >/dev/null 2>&1 || stop 'the site lists modules, but this node has no module command' no_modules
}

# check_loaded STATUS MODULE: some versions of `module load` print an error and return 0.
check_loaded() {
    cat "$qs_module_log"
    if (($1 == 0)); then
        [[ :${LOADEDMODULES-}: == *":$2"[:/.]* || $(<"$qs_module_log") != *[Ee][Rr][Rr][Oo][Rr]* ]] && return
    fi
    stop "module load $2 failed$(telling_line "$qs_module_log")" module
}

# Takes the status of a site's script, and undoes the shell options that it may have set.
check_sourced() {
    set +euf +o pipefail +C
    IFS=$' \t\n'
    trap clean_up EXIT
    (($1 == 0)) || stop "sourcing $2 failed with status $1" script
}

#@include probes/toolkit.sh@

find_cuda() {
    local toolkit capability
    export CUDA_PATH=${qs_cuda_path:-${CUDA_PATH:-${CUDA_HOME:-/usr/local/cuda}}}
    if [[ -z $qs_cuda_path ]] && command -v "${NVCC%% *}" >/dev/null; then
        # shellcheck disable=SC2086 # it may have options
        toolkit=$(toolkit_of $NVCC) && CUDA_PATH=$toolkit
    elif [[ $NVCC == nvcc && -x $CUDA_PATH/bin/nvcc ]]; then
        NVCC=$CUDA_PATH/bin/nvcc
    fi
    if [[ -z $CUDA_ARCH && -n $qs_uses_gpus ]] && command -v nvidia-smi >/dev/null; then
        local given=${CUDA_VISIBLE_DEVICES:-0}
        capability=$(ask_nvidia_smi --query-gpu=compute_cap --format=csv,noheader -i "${given%%,*}")
        [[ ! $capability =~ ^[0-9]+\.[0-9]$ ]] || CUDA_ARCH=sm_${capability/./}
    fi
    export CUDA_ARCH=${CUDA_ARCH:-native}
}

# A compiler may be given with options, so these are split into words.
# shellcheck disable=SC2086
describe_compilers() {
    local version
    version=$(${SYCLCC:-$CC} --version 2>/dev/null)
    echo "#fact compiler ${version%%$'\n'*}"
    [[ -n $qs_uses_gpus && $($NVCC --version 2>/dev/null) =~ ,\ V([0-9.]+) ]] && echo "#fact cuda ${BASH_REMATCH[1]}"
}

describe_node() {
    local key value
    [[ -e ./$qs_work ]] || cd "$qs_plan" || give_up_writing
    # CUDA then numbers the cards as nvidia-smi does, which the gpu column relies on.
    export CUDA_DEVICE_ORDER=PCI_BUS_ID
    find_cuda
    record_fact host "${qs_host%%.*}"
    record_fact nodes "${qs_nodes:-${qs_host%%.*}}"
    record_fact modules "${LOADEDMODULES-}"
    while IFS=: read -r key value; do
        [[ $key == 'model name'* || $key == cpu$'\t'* ]] && record_fact cpu "${value# }" && break
    done </proc/cpuinfo
    [[ -n $qs_build ]] || { record "$(describe_compilers)" && use_sources "$qs_sources"; }
    if [[ -n $qs_uses_gpus ]]; then
        [[ -z ${CUDA_VISIBLE_DEVICES+set} ]] || record_fact visible_gpus "$CUDA_VISIBLE_DEVICES"
        [[ $qs_uses_gpus != any ]] || record_fact visible_gpus any # the sweep sets the variable itself
        list_gpus >"$qs_work/gpus" || give_up_writing
        print_section fact "$qs_work/gpus" gpus >>"$qs_results_file" || give_up_writing
    fi
    prepare_points
}
