#!/usr/bin/env bats
# `site new` against stand-ins that replay listings. tests/site_check.bats has it on a real Slurm and over ssh.
load helpers

setup() {
    enter_sandbox
    mkdir bin
    export PATH=$PWD/bin:$PATH LISTINGS=$ROOT/tests/fixtures/sites
    unset LOADEDMODULES SLURM_MPI_TYPE CC CXX MPICC
    stand_in nvidia-smi 'exit 9'
}

stand_in() { printf '#!/bin/bash\n%s\n' "$2" >"bin/$1" && chmod +x "bin/$1"; }

# shellcheck disable=SC2016 # for the stand-ins to expand
slurm() {
    stand_in sbatch 'exit 1'
    stand_in scontrol 'case ${!#} in
        config) cat "$LISTINGS/config.txt" ;;
        *) cat "$LISTINGS/${!#}s.txt" ;;
    esac'
    stand_in srun 'printf "MPI plugin types are...\n\tnone\n\tpmi2\n\tpmix\n"'
    stand_in mpirun 'echo "mpirun (Open MPI) 5.0.3"'
}

# has PARTITION KEY,VALUE...
has() {
    expect 0 site show lab ${1:+--partition "$1"}
    local row
    for row in "${@:2}"; do holds "$output"$'\n' $'\n'"$row"$'\n' || return; done
}

@test "a Slurm cluster's limits and default partition are read" {
    slurm
    expect 0 site new lab
    prints_only sites/lab.lua
    says 'slurm with 5 partitions' 'site check lab --run'
    has '' scheduler,slurm partition,batch max_time,48h nodes,1 limits.max_array,500 limits.poll,15s
}

@test "where Slurm counts hardware threads, the site counts cores" {
    slurm
    expect 0 site new lab
    has batch cores,32 memory,60000MiB
    has spec cores,30 memory,60000MiB
}

@test "a partition's limits on one job lower its cores and memory" {
    slurm
    expect 0 site new lab
    has end cores,8 memory,8000MiB max_time,30m
}

@test "a partition of differing nodes is described by its commonest working kind" {
    slurm
    expect 0 site new lab
    has gpu-mixed cores,32 gpus,4 nodes,6
    lacks "$output" max_time
    holds "$(<sites/lab.lua)" '1 with 128 cores and 2 GPUs' 'gpu_type chooses among a100, v100'
}

@test "what is not known, or cannot take a job, is a comment and no value" {
    slurm
    expect 0 site new lab
    holds "$(<sites/lab.lua)" 'NOT FOUND: memory of unsized' 'NOT FOUND: cuda.arch' \
        'Left out: old, because its state is DRAIN' 'Left out: wide, because its jobs need 4 nodes'
    has unsized cores,32
    lacks "$output" memory
    lacks "$output" cuda.arch
}

@test "Open MPI gets srun's pmix plugin, unless that is the default" {
    slurm
    expect 0 site new lab
    has '' env.SLURM_MPI_TYPE,pmix
    cp -r "$LISTINGS" listings && sed -i 's/= none/= pmix_v4/' listings/config.txt && rm sites/lab.lua
    LISTINGS=$PWD/listings expect 0 site new lab
    lacks "$(<sites/lab.lua)" SLURM_MPI_TYPE
}

@test "an MPI that srun is not known to start keeps its own launcher" {
    slurm
    stand_in mpirun 'echo "HYDRA build details:"'
    expect 0 site new lab
    has '' launcher,mpirun
}

@test "sinfo stands in where scontrol shows no node" {
    slurm
    stand_in scontrol 'exit 1'
    stand_in sinfo "cat '$LISTINGS/sinfo.txt'"
    expect 0 site new lab
    has '' partition,short cores,16 nodes,5 max_time,30m
    has cards cores,24 gpus,2
}

@test "a controller that is down gives its words and no file" {
    slurm
    stand_in scontrol 'echo "Unable to contact slurm controller (connect failure)" >&2; exit 1'
    expect 1 site new lab
    says 'Unable to contact slurm controller' '--scheduler local'
    [[ ! -e sites ]]
}

@test "under ccc_msub, partitions and the normal QoS come from Bridge's listings" {
    slurm
    stand_in ccc_msub 'exit 1'
    stand_in ccc_mpinfo "cat '$LISTINGS/ccc_mpinfo.txt'"
    stand_in ccc_mqinfo "cat '$LISTINGS/ccc_mqinfo.txt'"
    expect 0 site new lab
    has '' partition,batch max_time,24h
    has thin scheduler,ccc_msub cores,64 memory,128GiB nodes,100 max_time,24h qos,normal \
        limits.max_jobs,200 limits.poll,1m
    has accel cores,40 gpus,4 max_time,12h limits.max_jobs,50
    holds "$(<sites/lab.lua)" 'Left out: retired'
}

@test "a workstation is a local site with its cores and its card, and is selected by its host name" {
    stand_in nvidia-smi 'case $* in
        -L) echo "GPU 0: Tesla T4 (UUID: GPU-11111111-2222-3333-4444-555555555555)" ;;
        *compute_cap*) printf "index, compute_cap\n0, 7.5\n" ;;
        *) printf "index, memory.total [MiB], memory.used [MiB], driver_version\n0, 15109 MiB, 0 MiB, 535.54\n" ;;
    esac'
    expect 0 site show local
    local cores
    cores=$(grep '^cores,' <<<"$output")
    expect 0 site new lab --scheduler local
    has '' scheduler,local "$cores" gpus,1 gpu_memory,15109MiB cuda.arch,sm_75
    [[ $HOSTNAME != localhost* ]] || return 0
    expect 0 site show
    prints name,lab
}

@test "a module comes after the one that adds its folder" {
    mkdir -p modules/outer inner
    printf '#%%Module\nsetenv INNER 1\n' >inner/mpi
    printf '#%%Module\nprepend-path MODULEPATH %s/inner\nmodule load mpi\n' "$PWD" >modules/outer/1
    source /usr/share/modules/init/bash
    module use "$PWD/modules"
    module load outer/1
    expect 0 site new lab --scheduler local
    has '' 'modules,outer/1 mpi'
}

@test "a second site does not claim the host too" {
    expect 0 site new one --scheduler local
    expect 0 site new two --scheduler local
    lacks "$(<sites/two.lua)" $'\n  hosts ='
}

@test "text from the machine stays text" {
    slurm
    cp -r "$LISTINGS" listings
    echo 'PartitionName=a"..error()--]] State=UP' >>listings/partitions.txt
    # shellcheck disable=SC2016
    stand_in 'my$cc' true && export CC='my$cc'
    LISTINGS=$PWD/listings LOADEDMODULES=$'gcc/12:x"..error()..\\:two\nerror()' expect 0 site new lab
    # shellcheck disable=SC2016
    has '' 'modules,"gcc/12 x""..error()..\"' 'compilers.cc,my\$cc'
    holds "$(<sites/lab.lua)" 'no directive can hold its name' 'module two error()'
}

@test "saved listings are read without asking any machine, however they were saved" {
    stand_in scontrol 'touch asked'
    { printf '\xef\xbb\xbf' && sed 's/ \(State\|Gres\)=/\n   \1=/; s/$/\r/' "$LISTINGS/nodes.txt"; } >nodes.txt
    expect 0 site new lab --from nodes.txt --from "$LISTINGS/partitions.txt"
    has gpu-mixed scheduler,slurm cores,32 gpus,4
    [[ ! -e asked ]]
}

@test "a listing that cannot be read is refused with the cause" {
    tail -n +2 "$LISTINGS/sinfo.txt" >bare.txt
    expect 1 site new lab --from bare.txt
    says 'bare.txt: it has no header line'
    echo 'JOBID PARTITION NAME USER ST TIME NODES' >jobs.txt
    expect 1 site new lab --from jobs.txt
    says 'lists jobs, not partitions'
    [[ ! -e sites ]]
}

@test "no file is overwritten" {
    mkdir sites && echo mine >sites/lab.lua
    expect 2 site new lab --scheduler local
    says 'sites/lab.lua exists already'
    equals "$(<sites/lab.lua)" mine
}

@test "a mistake in the call is refused before ssh is run" {
    stand_in ssh 'touch called'
    expect 2 site new ../lab
    says 'expected a name'
    expect 2 site new lab --ssh 'two words'
    says ssh.host
    expect 2 site new lab --jump gate
    says 'needs --ssh'
    expect 2 site new lab --scheduler condor
    says '"slurm"'
    [[ ! -e called && ! -e sites ]]
}
