# shellcheck shell=bash
# launch [--no-gpu-bind] PROGRAM...: for a point's commands.
launch() {
    local binding=bind profile='' count=1
    [[ ${1-} != --no-gpu-bind ]] || { binding=share && shift; }
    (($#)) || { echo 'launch: name a program to start' >&2 && return 2; }
    if [[ -n $QSWEEP_PROFILER ]]; then
        mkdir -p "$QSWEEP_KEEP" || return
        until profile=$QSWEEP_KEEP/$QSWEEP_PROFILER-$count && mkdir "$profile" 2>/dev/null; do
            [[ -e $profile ]] || return
            count=$((count + 1))
        done
    fi
    if ((GPUS > 0)) || [[ -n $profile ]]; then
        set -- bash "$QSWEEP_RANK" "$binding" "$GPUS" "$profile" "$@"
    fi
    start_tasks "$@"
}

# start_rank bind|share GPUS PROFILE_FOLDER PROGRAM...: runs once for each rank, on its node.
# Slurm's variables come last, because under mpirun they describe its daemon and not the rank.
start_rank() {
    local on_node=${OMPI_COMM_WORLD_LOCAL_RANK:-${MPI_LOCALRANKID:-${PALS_LOCAL_RANKID:-${SLURM_LOCALID:-0}}}}
    local rank=${OMPI_COMM_WORLD_RANK:-${PMI_RANK:-${PALS_RANKID:-${SLURM_PROCID:-0}}}} given=()
    (($2 == 0)) || IFS=, read -r -a given <<<"${CUDA_VISIBLE_DEVICES-$(seq -s, 0 $(($2 - 1)))}"
    if ((${#given[@]})); then
        given=("${given[@]:0:$2}")
        [[ $1 != bind ]] || given=("${given[on_node % ${#given[@]}]}")
        CUDA_VISIBLE_DEVICES=$(IFS=, && echo "${given[*]}")
        export CUDA_VISIBLE_DEVICES CUDA_DEVICE_ORDER=PCI_BUS_ID
    fi
    [[ -n $3 ]] || exec "${@:4}"
    export PROFILE=$3/rank-$rank
    start_profiler "${@:4}"
}
