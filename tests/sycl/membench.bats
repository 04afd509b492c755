#!/usr/bin/env bats
# Needs a SYCL compiler and a device; a CPU will do. docs/kernels/membench.md says how to get them.
load ../kernels/kernels

setup_file() {
    export SYCLCC=${SYCLCC:-icpx -fsycl}
    SYCLFLAGS=$WARNINGS build membench sycl
}

@test "every model, kernel, access and allocation verifies under SYCL" {
    verifies_everywhere pageable pinned mapped shared buffer
}

@test "a spoilt value or a dropped launch under SYCL fails the check" {
    catches_faults pageable
    catches_faults buffer
}

@test "the SYCL build refuses a model that it lacks, and more than memory holds" {
    exits 2 membench --model staged
    says "the sycl back end has no staged model"
    exits 2 membench --model shared --bytes 4TiB
    says "MiB are free"
}

@test "mapped and managed arrays give no rate of transfer, since the host fills them itself" {
    local model
    for model in mapped shared; do
        exits 0 membench --model $model --kernel triad --bytes 64KiB --iterations 1
        equals "$(cells copy_in_gb_per_s read_back_gb_per_s)" ,
    done
}

@test "a job that was given a GPU fails if SYCL takes the CPU" {
    GPUS=1 ONEAPI_DEVICE_SELECTOR='*:cpu' exits 1 membench --bytes 4KiB
    says "the job has a GPU but SYCL chose"
}

@test "a site with a SYCL compiler sweeps SYCL's memory models by default" {
    enter_sandbox
    echo 'return { scheduler = "local", gpus = 0, compilers = { sycl = os.getenv("SYCLCC") } }' >sycl.lua
    expect 0 run membench --site ./sycl.lua --set bytes=64KiB --set kernel=sum --set iterations=2
    expect 0 aggregate runs
    equals "$(cells backend model | tr ' ' '\n' | sort | xargs)" "sycl,buffer sycl,mapped sycl,pageable sycl,pinned"
}
