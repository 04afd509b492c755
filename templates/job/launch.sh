# shellcheck shell=bash disable=SC2154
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

# start_with LAUNCHER... --- PROGRAM...: starts the ranks with a command that takes -n.
start_with() {
    local launcher=() options=() mpi='' hosts=() name
    while [[ $1 != --- ]]; do
        launcher+=("$1")
        shift
    done
    shift
    if [[ ${launcher[0]##*/} == @(mpirun|mpiexec)* ]]; then
        case $("${launcher[0]}" --version 2>&1) in
            *'(Open MPI) '[1-4].* | *OpenRTE*) mpi=openmpi4 ;;
            *'Open MPI'*) mpi=openmpi5 ;;
            *HYDRA* | *Intel*) mpi=hydra ;;
        esac
        mapfile -t hosts < <(list_job_hosts)
    fi
    if [[ $mpi == openmpi* ]]; then
        [[ ${launcher[*]} == *-bind-to* ]] || options+=(--bind-to none)
        ((NODES == 1)) || [[ ${launcher[*]} == *-map-by* ]] || options+=(--map-by "ppr:$((TASKS / NODES)):node")
        if ((${#hosts[@]})); then
            options+=(--host "$(IFS=, && echo "${hosts[*]/%/:$((TASKS / NODES))}")")
        fi
        if ((NODES > 1)); then
            for name in $(compgen -e); do
                [[ $name == @(HOST*|TMPDIR|PWD|OLDPWD|SHLVL|_|OMPI_MCA_*|PRTE_MCA_*|PMIX_*|*_VISIBLE_DEVICES) ]] ||
                    options+=(-x "$name")
            done
        fi
    elif [[ $mpi == hydra ]]; then
        ((NODES == 1)) || options+=(-ppn "$((TASKS / NODES))")
        ((${#hosts[@]} == 0)) || options+=(-hosts "$(IFS=, && echo "${hosts[*]}")")
    fi
    [[ -z $mpi ]] || add_mpirun_options "$mpi"
    "${launcher[@]}" ${options[@]+"${options[@]}"} -n "$TASKS" "$@"
}
export -f start_with list_job_hosts add_mpirun_options prepare_rank

prepare_launch() {
    export -f launch start_tasks
    export QSWEEP_RANK=$qs_plan/$qs_work/rank
    { declare -f start_profiler; declare -f prepare_rank start_rank && echo 'start_rank "$@"'; } >"$qs_work/rank"
}

# start_rank bind|share GPUS PROFILE_FOLDER PROGRAM...: runs once for each rank, on its node.
# The scheduler's variables come last, because under mpirun they describe its daemon and not the rank.
start_rank() {
    local rank='' rank_on_node='' given=()
    ! declare -F prepare_rank >/dev/null || prepare_rank
    local on_node=${OMPI_COMM_WORLD_LOCAL_RANK:-${MPI_LOCALRANKID:-${PALS_LOCAL_RANKID:-${rank_on_node:-0}}}}
    rank=${OMPI_COMM_WORLD_RANK:-${PMI_RANK:-${PALS_RANKID:-${rank:-0}}}}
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
