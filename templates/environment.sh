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
    type module >/dev/null 2>&1 || stop 'the site lists modules, but this node has no module command'
}

# check_loaded STATUS MODULE: some versions of `module load` print an error and return 0.
check_loaded() {
    cat "$qs_module_log"
    if (($1 == 0)); then
        [[ :${LOADEDMODULES-}: == *":$2"[:/.]* || $(<"$qs_module_log") != *[Ee][Rr][Rr][Oo][Rr]* ]] && return
    fi
    stop "module load $2 failed$(telling_line "$qs_module_log")"
}

# Takes the status of a site's script, and undoes the shell options that it may have set.
check_sourced() {
    set +euf +o pipefail +C
    IFS=$' \t\n'
    trap clean_up EXIT
    (($1 == 0)) || stop "sourcing $2 failed with status $1"
}

# has_changed FUNCTION PATH MARK FILE...: since the job was submitted. The times are looked at first,
# because a node may have its own copy of a file, with another mark.
has_changed() {
    local file
    for file in "${@:4}"; do
        [[ $file -nt $qs_plan/plan ]] || continue
        [[ $("$1" "$2") != "$3" ]]
        return
    done
    return 1
}

# watch_file FUNCTION PATH MARK: results would otherwise be filed under a setup that they did not have.
watch_file() {
    ! (shopt -s globstar && has_changed "$@" "$2" "$2"/**) || stop "$2 has changed since the job was submitted"
    [[ $1 != mark_external ]] || qs_watched+=("$@")
}

# use_sources FOLDER: for the points that follow, which share it and so must not edit it.
use_sources() {
    local name
    export SRC=$1
    qs_source_files=()
    ((qs_source_count)) || return 0
    [[ -e $SRC/.qsweep-files ]] || stop 'its copy of the sources has gone; submit again'
    while IFS= read -r -d '' name; do qs_source_files+=("$SRC/$name"); done <"$SRC/.qsweep-files"
    echo >"$qs_work/sources-read" || give_up_writing
}

# Sets qs_reason. An edited copy is removed with its build, so that no other job uses it and the next submit makes a new one.
find_changed_file() {
    local i file
    [[ -e $qs_plan/plan ]] || return 1 # nothing can be told once the store is moved
    for file in "${qs_source_files[@]}"; do
        [[ $file -nt $qs_work/sources-read || ! -e $file ]] || continue
        qs_reason="\$SRC/${file#"$SRC"/} was changed, and other points share it; edit a copy in the point's own folder"
        rm -rf "$SRC" "${SRC%.src}"
        return 0
    done
    for ((i = 0; i < ${#qs_watched[@]}; i += 3)); do
        has_changed "${qs_watched[@]:i:3}" "${qs_watched[i + 1]}" || continue
        qs_reason="${qs_watched[i + 1]} has changed under the job"
        return 0
    done
    return 1
}

#@include toolkit.sh@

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
        print_section gpus "$qs_work/gpus" >>"$qs_results_file" || give_up_writing
    fi
    prepare_points
}
