# The cluster on which a test file runs. A file named KIND_SCHEDULER.bats runs on that scheduler.
#
# Slurm, Grid Engine and OAR are started here. Flux, PBS and LSF are played by `replay`, unless QSWEEP_TEST_FLUX,
# QSWEEP_TEST_PBS or QSWEEP_TEST_LSF names a folder with two programs:
#   login COMMAND...     runs the command on a login node, as a user who has no other jobs, in the current folder
#   server stop|start    makes the scheduler stop answering, and answer again
# Such a cluster has the nodes n1 and n2, with 2 cores and 4 GPUs each or more. They must see $TMPDIR.
# shellcheck disable=SC2016,SC2034,SC2154 # wrappers expand later, and bats sets output

SCHEDULER=$(basename "$BATS_TEST_FILENAME" .bats)
SCHEDULER=${QSWEEP_TEST_SCHEDULER:-${SCHEDULER#*_}}

# Prints the folder of a real cluster that the environment names.
given_cluster() { printenv "QSWEEP_TEST_${1^^}"; }

can_make_namespaces() { ((EUID == 0)) && unshare --mount --net --pid --fork true 2>/dev/null; }

# Holds the work of all tests of a file. The clusters' user must be able to enter it, unlike bats' own folders.
make_shared_folder() {
    SHARED=$(mktemp -d "${TMPDIR:-/tmp}/qsweep-bed.XXXXXX")
    export SHARED
    chmod 755 "$SHARED"
    mkdir "$SHARED/path"
    cp "$QSWEEP" "$SHARED/path/qsweep"
}

# freeze_slurm BED stop|start: meanwhile, commands give up sooner than they would.
freeze_slurm() {
    if [[ $2 == stop ]]; then
        kill -STOP "$(<"$1/pid/slurmctld")" && echo MessageTimeout=1 >>"$1/slurm.conf"
    else
        sed -i /^MessageTimeout=1$/d "$1/slurm.conf" && kill -CONT "$(<"$1/pid/slurmctld")"
    fi
}

# start_bed SCHEDULER: makes $SHARED/SCHEDULER/login and server.
start_bed() {
    local bed=$SHARED/$1 given settings
    if given=$(given_cluster "$1"); then
        ln -s "$given" "$bed"
        return
    fi
    case $1 in
        sge | oar)
            "$ROOT/tests/parts/$1-testbed" start "$bed" 3>&-
            return
            ;;
        slurm | ccc_msub)
            # Another test file may take the same ports between the look and the bind.
            settings=$("$ROOT/tests/parts/slurm-testbed" start "$bed" 3>&-) ||
                settings=$("$ROOT/tests/parts/slurm-testbed" start "$bed" 3>&-) || return
            settings+=$'\n'"PATH=\$PATH:$ROOT/tests/parts"
            printf '#!/bin/bash\n%s\nfreeze_slurm %q "$1"\n' "$(declare -f freeze_slurm)" "$bed" >"$bed/server"
            ;;
        local)
            mkdir "$bed"
            printf '#!/bin/sh\n' >"$bed/server"
            ;;
        *)
            "$ROOT/tests/schedulers/replay" install "$1" "$bed"
            settings="PATH=\$PATH:$bed/commands"
            ;;
    esac
    printf '#!/bin/bash\n%s\nexec "$@"\n' "${settings-}" >"$bed/login"
    chmod +x "$bed/login" "$bed/server"
}

stop_beds() {
    local bed name
    [[ -n ${SHARED-} ]] || return 0
    for bed in "$SHARED"/*; do
        for name in slurm sge oar; do
            [[ -L $bed || ! -e $bed/.$name-testbed ]] || "$ROOT/tests/parts/$name-testbed" stop "$bed"
        done
    done
    rm -rf "$SHARED"
}

needs_namespaces() { [[ $1 == sge || $1 == oar ]] && ! given_cluster "$1" >/dev/null; }
can_start() { ! needs_namespaces "$1" || can_make_namespaces; }
is_replayed() { [[ -d $SHARED/$SCHEDULER/commands ]]; }

start_own_bed() {
    make_shared_folder
    ! can_start "$SCHEDULER" || start_bed "$SCHEDULER"
}

# Starts a test in an empty folder, with a folder for wrappers on PATH.
enter_shared_folder() {
    umask 000 # the cluster's user is another than the tests'
    mkdir -p "$SHARED/$BATS_TEST_NUMBER"/{home,work/{sites,bin}}
    cd "$SHARED/$BATS_TEST_NUMBER/work" || return
    export HOME=$SHARED/$BATS_TEST_NUMBER/home PATH=$PWD/bin:$SHARED/path:/usr/bin:/bin:/usr/sbin:/sbin
    unset QSWEEP_SITE QSWEEP_SITE_PATH CUDA_VISIBLE_DEVICES CUDA_PATH LD_LIBRARY_PATH CC CXX
    unset XDG_STATE_HOME XDG_CONFIG_HOME
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
}

# write_site NAME [KEYS]: a site for $SCHEDULER.
write_site() {
    local own='cores = 8, gpus = 4,'
    case $SCHEDULER in
        sge) own+=' parallel_environments = { smp = "one_node", mpi1 = 1, mpi2 = 2, mpi4 = 4, mpi8 = 8 },
            gpu_resource = "gpu/slot", memory_resource = "mem_free/slot", exclusive_resource = "exclusive",' ;;
        lsf) own+=' memory_unit = "MB",' ;;
        flux) own='cores = 2, gpus = 4,' ;;
        ccc_msub) own+=' account = "gen1", filesystems = { "work" }, partitions = { cpu = {} },' ;;
        local) own='' ;;
    esac
    echo "return { scheduler = '$SCHEDULER', $own ${2-}
        limits = { poll = '1s', max_array = 10, file_lag = '2s' } }" >"sites/$1.lua"
}

enter_bed() {
    can_start "$SCHEDULER" || skip "needs root, to run $SCHEDULER in namespaces of its own"
    enter_shared_folder
    write_site bed
}

leave_bed() {
    [[ -z $BATS_TEST_SKIPPED ]] || return 0
    rm -f "$SHARED/$BATS_TEST_NUMBER"/work/bin/*
    [[ ! -e $SHARED/server-is-down ]] || server start
    qsweep cancel >/dev/null 2>&1 || true
    [[ -n $BATS_TEST_COMPLETED ]] || tail -n 20 runs/*/*/*/{ids,*.log} 2>/dev/null || true
    await queue_is_empty
}

login() { (umask 022 && exec "$SHARED/$SCHEDULER/login" "$@" 3>&-); }
qsweep() { login "$SHARED/path/qsweep" "$@"; }

server() {
    if [[ $1 == stop ]]; then touch "$SHARED/server-is-down"; else rm "$SHARED/server-is-down"; fi
    "$SHARED/$SCHEDULER/server" "$1" 3>&-
}

queue_is_empty() {
    case $SCHEDULER in
        slurm | ccc_msub) [[ -z $(login squeue -h) ]] ;;
        sge) [[ -z $(login qstat) ]] ;;
        oar) [[ -z $(login oarstat -u) ]] ;;
        pbs) [[ -z $(login qselect) ]] ;;
        flux) [[ -z $(login flux jobs --no-header) ]] ;;
        lsf) [[ $(login bjobs -w 2>&1) == 'No unfinished job found' ]] ;;
        local) [[ ! -d runs ]] || no_point_is_live ;;
    esac
}

# wrap_submit: puts the script on stdin in front of the command that submits. In it, `real` runs the command itself,
# and $CALL counts the calls from 1.
wrap_submit() {
    local -A commands=([slurm]=sbatch [ccc_msub]=ccc_msub [sge]=qsub [oar]=oarsub [pbs]=qsub [flux]=flux
        [lsf]=bsub [local]=nohup)
    local command=${commands[$SCHEDULER]}
    {
        printf '#!/bin/bash\nreal() { %q "$@"; }\n' "$(PATH=${PATH#*:} login sh -c "command -v $command")"
        [[ $command != flux ]] || echo '[[ $1 == batch ]] || { real "$@"; exit; }'
        printf 'echo "$*" >>%q && CALL=$(wc -l <%q)\n' "$PWD/submits" "$PWD/submits"
        cat
    } >"bin/$command"
    chmod +x "bin/$command"
    : >submits
}
submits() { wc -l <submits; }

first_job_id() { head -n 1 runs/*/*/1/ids | cut -f 3; }

# Ends a job from outside, as an administrator would.
kill_job() {
    case $SCHEDULER in
        slurm | ccc_msub) login scancel --signal=KILL --full "$1" ;;
        sge | pbs) login qdel "$1" ;;
        oar) login oardel "$1" ;;
        flux) login flux cancel "$1" ;;
        lsf) login bkill -s KILL "$1" ;;
        local) kill -KILL "$1" ;;
    esac
}

# Lowers the time limit of the next job to the least in which it surely starts. A replayed job gets it from expire_job.
shorten_next_job() {
    local edit
    case $SCHEDULER in
        sge) edit='s/^#\$ -l h_rt=.*/#$ -l h_rt=15/' ;;
        oar) edit='/^#OAR -l/ s/walltime=.*/walltime=0:0:15/' ;;
        pbs) edit='s/^#PBS -l walltime=.*/#PBS -l walltime=15/' ;;
        flux) edit='s/^#flux: --time-limit=.*/#flux: --time-limit=20s/' ;;
        lsf) edit='s/^#BSUB -W .*/#BSUB -W 1/' ;;
        *) return 0 ;;
    esac
    wrap_submit <<<"((CALL > 1)) || { sed -i '$edit' job-1.sh && exec <job-1.sh; }; real \"\$@\""
}

expire_job() {
    if is_replayed; then
        "$ROOT/tests/schedulers/replay" expire "$SHARED/$SCHEDULER" "$1"
    elif [[ $SCHEDULER == slurm || $SCHEDULER == ccc_msub ]]; then
        login scontrol update "JobId=$1" EndTime=now+1
    fi
}

# patiently COMMAND...: as await, for what a scheduler does only twice a minute.
patiently() { await "$@" >/dev/null || await "$@" >/dev/null || await "$@"; }
