# shellcheck shell=bash disable=SC2034,SC2153,SC2154
# start_with LAUNCHER... --- PROGRAM...: starts the ranks with a command that takes -n.
start_with() {
    local qs_exported qs_command
    ((NODES == 1)) || qs_exported=$(compgen -e)
    compose_command "$@"
    "${qs_command[@]}"
}

compose_command() {
    local +x launcher=() options=() hosts=() mpi='' ranks=$((TASKS / NODES))
    while [[ $1 != --- ]]; do
        launcher+=("$1")
        shift
    done
    shift
    find_mpi
    if [[ -n $mpi ]]; then
        IFS=, read -r -a hosts <<<"$QSWEEP_HOSTS"
        ((${#hosts[@]})) || mapfile -t -n "$NODES" hosts < <(list_job_hosts)
        if [[ $mpi == hydra ]]; then add_hydra_options; else add_open_mpi_options; fi
        add_mpirun_options "$mpi"
    fi
    qs_command=("${launcher[@]}" "${options[@]}" -n "$TASKS" "$@")
}

# Sets `mpi` if the launcher is an mpirun that qsweep knows.
find_mpi() {
    [[ ${launcher[0]##*/} == mpirun* || ${launcher[0]##*/} == mpiexec* ]] || return 0
    case $("${launcher[0]}" --version 2>&1 </dev/null) in
        *'(Open MPI) '[1-4].* | *OpenRTE*) mpi=openmpi4 ;;
        *'Open MPI'*) mpi=openmpi5 ;;
        *HYDRA* | *Intel*) mpi=hydra ;;
    esac
}

# Each rank pins itself with taskset, since mpirun would leave the CPUs that it was confined to. Only on a node
# without taskset is the work left to mpirun.
launcher_must_bind() {
    local allowed cores=() sockets=()
    [[ ${QSWEEP_BIND:-cores} != none && -n $QSWEEP_OWN_NODES && ${QSWEEP_SLOTS:-1} == 1 ]] || return
    ! command -v taskset >/dev/null && read_allowed_cpus && read_cores && ((${#cores[@]} >= ranks * CPUS_PER_TASK))
}

# Left alone, Open MPI puts all of a rank's threads on one core, and fills one node before the next.
add_open_mpi_options() {
    local name given=" ${launcher[*],,}" mapping=ppr:$ranks:node binding=none
    if launcher_must_bind; then
        if [[ $QSWEEP_BIND == sockets ]]; then binding=socket; else binding=core mapping+=:PE=$CPUS_PER_TASK; fi
    fi
    # The option replaces the variable with which a launcher allows more ranks than cores.
    [[ $PRTE_MCA_rmaps_default_mapping_policy != *:oversubscribe || $mpi != openmpi5 ]] || mapping+=:oversubscribe
    case $given in
        *-bind-to* | *:pe=* | *-cpu-set* | *-cpu-list* | *-cpus-per* | *rankfile*) ;;
        *) options+=(--bind-to "$binding") ;;
    esac
    case $given in
        *-map-by* | *-nper* | *-pernode* | *-by* | *rankfile*) ;;
        *) [[ $NODES == 1 && $binding != core ]] || options+=(--map-by "$mapping") ;;
    esac
    ((${#hosts[@]} == 0)) || options+=(--host "$(IFS=, && echo "${hosts[*]/%/:$ranks}")")
    ((NODES > 1)) || return 0
    # Ranks on other nodes inherit nothing, and must not get what describes this node.
    for name in $qs_exported; do
        case $name in
            HOST | HOSTNAME | TMPDIR | PWD | OLDPWD | SHLVL | _ | OMPI_MCA_* | PRTE_MCA_* | PMIX_*) ;;
            *_VISIBLE_DEVICES | ZE_AFFINITY_MASK | GPU_DEVICE_ORDINAL) ;;
            *) is_job_variable "$name" || options+=(-x "$name") ;;
        esac
    done
}

add_hydra_options() {
    local given=" ${launcher[*]}" binding=core:$CPUS_PER_TASK
    if [[ $given != *-bind* ]] && launcher_must_bind; then
        [[ $QSWEEP_BIND != sockets ]] || binding=socket
        options+=(-bind-to "$binding")
    elif [[ $given != *-bind* ]]; then
        # Intel MPI and MVAPICH pin by rules of their own.
        export I_MPI_PIN=${I_MPI_PIN:-off} MV2_ENABLE_AFFINITY=${MV2_ENABLE_AFFINITY:-0}
    fi
    [[ $NODES == 1 || $given == *-ppn* || $given == *-perhost* ]] || options+=(-ppn "$ranks")
    ((${#hosts[@]} == 0)) || options+=(-hosts "$(IFS=, && echo "${hosts[*]}")")
}
