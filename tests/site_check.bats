#!/usr/bin/env bats
# shellcheck disable=SC2016 # stand-ins and wrappers expand their own variables
load helpers
load cluster
load ssh

setup_file() { start_cluster && start_sshd; }
teardown_file() { stop_sshd && stop_cluster; }

setup() {
    enter_cluster
    unset LOADEDMODULES CC CXX MPICC
    # The cluster's GPUs are fake, and a real nvcc takes seconds.
    # shellcheck disable=SC2016 # for the stand-in to expand
    stand_in nvcc 'case $* in
        --version) echo "Cuda compilation tools, release 13.0, V13.0.88" ;;
        --list-gpu-code) printf "sm_80\nsm_75\n" ;;
        *sm_35*) echo "nvcc fatal   : Unsupported gpu architecture" && exit 1 ;;
    esac'
    if command -v nvidia-smi >/dev/null; then
        stand_in nvidia-smi 'printf "GPU %d: A (UUID: GPU-a)\n" 0 1 2 3'
    fi
}

teardown() { empty_queue; }

stand_in() { printf '#!/bin/bash\n%s\n' "$2" >"bin/$1" && chmod +x "bin/$1"; }
# site KEYS: the site `mine`.
site() { echo "return { $1 }" >sites/mine.lua; }
is_tidy() { equals "$(find . "$FAR_HOME" -name '*qsweep-check*' -o -name runs)" '' && await queue_is_empty; }
queue_has_job() { ! queue_is_empty; }

@test "site new, site check --run and a sweep pass with no editing" {
    rm sites/*
    expect 0 site new lab
    expect 0 site check lab --run
    prints 'cpu,,cores,ok' 'gpu,,gpus,ok,the job asked for 4 and got 4' 'gpu,,launcher,ok'
    is_tidy
    expect 0 run halo --site lab --set iterations=2
    says '10 of 10 points done'
}

@test "the same works through a gateway, with one login for each command" {
    enter_ssh
    local before
    before=$(logins far)
    expect 0 site new away --ssh far --jump gate
    holds "$(<sites/away.lua)" 'ssh = { host = "far", jump = "gate" }' 'scheduler = "slurm"'
    lacks "$(<sites/away.lua)" hosts
    expect 0 site check away --run
    prints 'cpu,,launcher,ok' 'gpu,,gpus,ok'
    equals "$(logins far)" $((before + 2))
    is_tidy
}

@test "a remote workstation is described and checked" {
    enter_ssh
    expect 0 site new away --ssh far --jump gate --scheduler local
    expect 0 site check away
    prints compilers.cc,ok
    expect 0 site check away --run
    prints cores,ok
    is_tidy
}

@test "without --run, every partition is tested and no job is queued" {
    wrap sbatch <<<'real "$@"'
    expect 0 site check lab
    prints 'cpu,,directives,ok' 'gpu,,directives,ok' 'gpu,,compilers.nvcc,ok'
    equals "$(grep -c -e --test-only sbatch.calls) $(wc -l <sbatch.calls)" '2 2'
    is_tidy
}

@test "a mistake in any partition is exit 2, before the scheduler is asked" {
    wrap sbatch <<<'real "$@"'
    site 'extends = "lab", partitions = { gpu = { directives = { "--nodes=2" } } }'
    expect 2 site check mine
    says 'qsweep sets --nodes itself'
    site 'extends = "lab", default_partition = "cpv"'
    expect 2 site check mine
    says 'did you mean "cpu"'
    [[ ! -s sbatch.calls ]]
}

@test "a refusal names the figure that is too large" {
    local figure
    for figure in 'cores = 9' 'gpus = 5' 'memory = "1TiB"'; do
        site "extends = 'lab', partitions = { gpu = { $figure } }"
        expect 1 site check mine --partition gpu --run
        says "partition gpu: ${figure%% *}: slurm refuses" "lower ${figure%% *}"
    done
    is_tidy
}

@test "an unknown partition fails alone" {
    site 'extends = "lab", partitions = { big = { cores = 8 } }'
    expect 1 site check mine
    says 'partition big: partitions:' 'correct its name'
    prints cpu,,directives,ok
}

@test "a time limit that would wait for ever fails, and too few cores is a warning" {
    site 'extends = "lab", partitions = { cpu = { max_time = "48h" }, gpu = { cores = 4 } }'
    expect 1 site check mine --partition cpu
    says 'write max_time = "24h"'
    expect 0 site check mine --partition gpu
    says warning 'write cores = 8'
}

@test "ccc_msub is tested without a job, and with --run its cores must bring the GPUs" {
    wrap sbatch <<<'real "$@"'
    expect 0 site check tgcc --partition gpu
    equals "$(grep -vc -e --test-only sbatch.calls)" 0
    expect 0 site check tgcc --partition gpu --run
    prints gpus,ok launcher,ok
    CCC_CORES_PER_GPU=4 expect 1 site check tgcc --partition gpu --run
    says 'gpus: the point needs 4' 'shows it 2' 'lower gpus' 'correct cores'
}

@test "a job that a ccc_msub queues in spite of the test is cancelled" {
    # shellcheck disable=SC2016 # for the wrapper to expand
    wrap ccc_msub <<<'sed -i "s/--test-only/--hold/" "$1" && real "$1"'
    expect 0 site check tgcc --partition cpu
    is_tidy
}

@test "ranks that do not see each other fail, and the plugin that works is named" {
    site 'extends = "lab", env = { SLURM_MPI_TYPE = "none" }'
    expect 1 site check mine --partition cpu --run
    says 'two MPI ranks do not see each other' 'write env = { SLURM_MPI_TYPE = "pmix" }'
}

@test "a launcher that starts one-rank programs fails" {
    # shellcheck disable=SC2016
    stand_in twice '"${@:3}" && "${@:3}"'
    site 'scheduler = "local", launcher = { "twice" }'
    expect 1 site check mine --run
    says 'each ran as a program of its own'
}

@test "a launcher that puts a rank's threads on one core fails" {
    (($(nproc) >= 2)) || skip 'hardware: it needs two cores'
    # shellcheck disable=SC2016
    stand_in narrow 'read -r cpu < <(grep -o "[0-9]*$" <(grep Cpus_allowed_list /proc/self/status))
        taskset -c "$cpu" "${@:3}" && taskset -c "$cpu" "${@:3}"'
    site 'scheduler = "local", cores = 2, launcher = { "narrow" }'
    expect 1 site check mine --run
    prints threads,failed
    site 'scheduler = "local", cores = 2, launcher = { "mpirun", "--oversubscribe" }'
    expect 0 site check mine --run
    prints threads,ok
}

@test "the check's job asks for memory" {
    wrap sbatch <<<'grep -h -e --mem "${!#}" >>"$HOME/asked"; real "$@"'
    expect 0 site check lab --partition cpu --run
    holds "$(<"$HOME/asked")" --mem=2048M
}

@test "a Fortran compiler is checked if the file names it" {
    stand_in myfc 'echo "error: no licence" && exit 1'
    site 'scheduler = "local", compilers = { fc = "myfc" }'
    expect 1 site check mine
    says 'compilers.fc: myfc does not compile: error: no licence'
}

@test "compilers are checked in each toolchain's own environment" {
    mkdir -p modules/tools "$HOME/tools" && ln -s "$(command -v cc)" "$HOME/tools/mycc"
    printf '#%%Module\nprepend-path PATH %s\n' "$HOME/tools" >modules/tools/1
    export MODULEPATH=$PWD/modules
    site 'scheduler = "local", compilers = { cc = "mycc" },
        toolchains = { good = { modules = "tools/1" }, bare = {}, typo = { modules = "tool/1" } }'
    expect 1 site check mine
    prints good,modules,ok good,compilers.cc,ok bare,compilers.cc,failed typo,modules,failed
    says 'toolchain bare: compilers.cc: there is no mycc' 'module load tool/1 failed'
    expect 0 site check mine --toolchain good
}

@test "a broken compiler fails if the file names it, and is a warning otherwise" {
    stand_in mpicc 'echo "error: no mpi.h" && exit 1'
    site 'scheduler = "local"'
    expect 0 site check mine
    says warning 'no mpi.h'
    site 'scheduler = "local", compilers = { mpicc = "mpicc" }'
    expect 1 site check mine
}

@test "an architecture that nvcc has dropped fails, with those that it knows" {
    site 'scheduler = "local", cuda = { arch = "sm_35" }'
    expect 1 site check mine
    says 'cuda.arch: nvcc release 13.0 does not compile for sm_35; it knows sm_75 sm_80'
    site 'scheduler = "local", cuda = { arch = "sm_75" }'
    expect 0 site check mine
    prints cuda.arch,ok
}

@test "a workstation with fewer cores or GPUs than its file, or an older card, fails" {
    # shellcheck disable=SC2016
    stand_in nvidia-smi 'case $* in -L) echo "GPU 0: Tesla T4 (UUID: GPU-a)" ;; *compute_cap*) echo 7.5 ;; esac'
    site 'scheduler = "local", cores = 4096'
    expect 1 site check mine --run
    says 'the file says 4096 cores; write cores = '
    site 'scheduler = "local", cores = 1, gpus = 2'
    expect 1 site check mine --run
    says 'shows it 1; lower gpus'
    site 'scheduler = "local", cores = 1, gpus = 1, cuda = { arch = "sm_80" }'
    expect 1 site check mine --run
    says 'write cuda = { arch = "sm_75" }'
}

@test "a scratch folder that only jobs have does not fail the login node" {
    # shellcheck disable=SC2016
    site 'extends = "lab", scratch = "/tmp/$SLURM_JOB_ID"'
    expect 0 site check mine --partition cpu
}

@test "an interrupted check cancels its jobs and leaves no folder" {
    site 'extends = "lab", directives = { "--begin=now+1hour" }'
    "$QSWEEP" site check mine --run 2>said 3>&- &
    await queue_has_job
    sleep 1
    kill -TERM $!
    wait $! || equals $? 143
    is_tidy
}
