#!/usr/bin/env bats
# Each kernel's sweep file, through qsweep.
load kernels

setup() {
    enter_sandbox
    echo 'return { scheduler = "local", cores = 2, gpus = 0 }' >small.lua
}

# sweep KERNEL OPTION...: runs it, and leaves the combined table in $output.
sweep() {
    expect 0 run "$@"
    expect 0 aggregate runs
    lacks "${output%%$'\n'*}" result_
}

@test "membench's sweep runs on a CPU" {
    sweep membench --site ./small.lua --set bytes=64KiB --set iterations=2 --set access=tuned --set datasets=2
    equals "$(cells backend kernel dataset array_bytes | tr ' ' '\n' | sort | xargs)" \
        "cpu,sum,1,65536 cpu,sum,2,65536 cpu,triad,1,65536 cpu,triad,2,65536"
}

@test "halo's sweep runs every method" {
    echo 'return { extends = "./small.lua", launcher = { "mpirun", "--oversubscribe" } }' >mpi.lua
    sweep halo --site ./mpi.lua --set bytes=8000 --set iterations=2
    equals "$(cells method receive_copy_bytes | tr ' ' '\n' | sort | xargs)" \
        "block,32000 neighbour,32000 nonblocking,32000 persistent,32000 shared,32000"
}

@test "devices' sweep gives a row on a node with no GPU" {
    CUDA_VISIBLE_DEVICES='' sweep devices --site ./small.lua
    equals "$(cells kind gpu_count)" none,0
}

@test "membench and halo ask for whole nodes, unless told otherwise" {
    echo 'return { scheduler = "slurm", cores = 8, gpus = 0 }' >cluster.lua
    local kernel
    for kernel in membench halo; do
        expect 0 render $kernel --site ./cluster.lua
        holds "$(<"$output")" '#SBATCH --exclusive'
        expect 0 render $kernel --site ./cluster.lua --set exclusive=false
        lacks "$(<"$output")" '#SBATCH --exclusive'
    done
}

@test "membench's build names the card to DPC++, and points AMD's users from CUDA to SYCL" {
    GPU_ARCH=gfx90a SYCLCC='echo -fsycl' run -0 bash "$ROOT/kernels/membench/build.sh" sycl
    prints -fsycl-targets=amd_gpu_gfx90a
    GPU_ARCH=gfx90a run -2 bash "$ROOT/kernels/membench/build.sh" cuda
    prints compilers.sycl
}

@test "a point that the program refuses gives no row" {
    expect 1 run membench --site ./small.lua --set bytes=64KiB --set block=2048 --set kernel=sum --set access=tuned
    expect 0 aggregate runs --partial
    equals "$(cells gb_per_s)" ""
}
