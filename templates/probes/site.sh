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

# These variables would narrow the listings, or widen them to partitions that the user may not use.
survey_scheduler() {
    unset "${!SINFO_@}" "${!SCONTROL_@}"
    local config nodes
    tell_first sbatch sbatch
    tell_first ccc_msub ccc_msub
    ask ccc_mpinfo ccc_mpinfo
    ask ccc_mqinfo ccc_mqinfo
    config=$(ask config scontrol show config)
    echo "$config"
    # A controller that is down takes long to fail each question.
    [[ $config != *'Unable to contact'* ]] || return 0
    ask partitions scontrol --oneliner show partition
    nodes=$(ask nodes scontrol --oneliner show node)
    echo "$nodes"
    [[ $nodes == *NodeName=* ]] || ask sinfo sinfo --exact --format='%P|%a|%l|%D|%t|%c|%z|%m|%G'
}

#@include probes/toolkit.sh@

survey_software() {
    local nvcc
    tell host "$(uname -n)"
    tell modules "${LOADEDMODULES-}"
    tell mpi_type "${SLURM_MPI_TYPE-}"
    tell_first cc "${CC-}" gcc clang cc
    tell_first cxx "${CXX-}" g++ clang++ c++
    tell_first mpicc "${MPICC-}" mpicc mpiicx mpiicc
    tell_first sycl acpp syclcc 'icpx -fsycl' dpcpp
    tell_first nvidia_smi nvidia-smi
    for nvcc in nvcc "${CUDA_PATH:-${CUDA_HOME:-/usr/local/cuda}}/bin/nvcc"; do
        nvcc=$(command -v "$nvcc") && tell nvcc "$nvcc" && break
    done
    # Jobs call cuda.path's own nvcc, which would pass a wrapper by.
    [[ $nvcc != "$(toolkit_of "$nvcc")/bin/nvcc" ]] || tell cuda_path "${nvcc%/bin/nvcc}"
    ask mpi_version mpirun --version
    if command -v srun >/dev/null; then
        ask srun_plugins srun --mpi=list
        ask open_mpi_parts ompi_info --parsable | grep -E '^(mca:pmix:|#qsweep)'
    fi
    return 0
}
