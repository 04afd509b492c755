# shellcheck shell=bash
# What a login node tells of itself, for lua/site/probe.lua. It follows host.sh.

# ask NAME COMMAND...: the output, then a line with NAME and the status. Nothing if there is no such command.
ask() {
    command -v "$2" >/dev/null || return 0
    LC_ALL=C timeout -k 2 60 "${@:2}" 2>&1
    printf '\n#qsweep %s %d\n' "$1" $?
}
tell() { [[ -z $2 ]] || printf '%s\n#qsweep %s 0\n' "$2" "$1"; }

tell_first() {
    local command
    for command in "${@:2}"; do
        [[ -n $command ]] && command -v "${command%% *}" >/dev/null && tell "$1" "$command" && return
    done
    return 0
}

#@include probes/gpus.sh@

#@include probes/toolkit.sh@

# The loaded modules, in an order in which they load again. The module system lists a module before one that loaded
# it, even if it can be found only through that one.
list_modules() (
    local waiting=() failed name loaded=''
    [[ -n ${LOADEDMODULES-} ]] || return
    IFS=: read -r -d '' -a waiting < <(printf %s "$LOADEDMODULES")
    # shellcheck source=/dev/null
    { type module || source "${MODULESHOME-}/init/bash"; } >/dev/null 2>&1 && module purge >/dev/null 2>&1
    while ((${#waiting[@]})); do
        failed=()
        for name in "${waiting[@]}"; do
            if [[ $name != -* ]] && module load "$name" >/dev/null 2>&1 && [[ :$LOADEDMODULES: == *":$name:"* ]]; then
                loaded+=$name:
            else
                failed+=("$name")
            fi
        done
        ((${#failed[@]} < ${#waiting[@]})) || break
        waiting=("${failed[@]}")
    done
    IFS=:
    echo "$loaded${waiting[*]}"
)

probe_software() {
    local nvcc
    tell host "$(uname -n)"
    tell modules "$(list_modules)"
    tell_first cc "${CC-}" gcc clang cc
    tell_first cxx "${CXX-}" g++ clang++ c++
    tell_first mpicc "${MPICC-}" mpicc mpiicx mpiicc
    tell_first fc "${FC-}" gfortran ifx ifort nvfortran flang
    tell_first mpicxx "${MPICXX-}" mpicxx mpiicpx mpiicpc
    tell_first mpifc "${MPIFC-}" mpifort mpif90 mpiifx mpiifort
    tell_first sycl acpp syclcc 'icpx -fsycl' dpcpp
    ! gpu_ask has_tool || tell gpu_tool yes
    for nvcc in nvcc "${CUDA_PATH:-${CUDA_HOME:-/usr/local/cuda}}/bin/nvcc"; do
        nvcc=$(command -v "$nvcc") && tell nvcc "$nvcc" && break
    done
    # Jobs call cuda.path's own nvcc, which would pass a wrapper by.
    [[ $nvcc != "$(toolkit_of "$nvcc")/bin/nvcc" ]] || tell cuda_path "${nvcc%/bin/nvcc}"
    ask mpi_version mpirun --version
    return 0
}
