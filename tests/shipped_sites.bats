#!/usr/bin/env bats
# The shipped workstations and flare. Their hosts are never contacted.
load helpers

setup() {
    enter_sandbox
    mkdir bin
    printf '#!/bin/sh\ntouch "%s/contacted"\nexit 255\n' "$PWD" >bin/ssh && chmod +x bin/ssh
    export PATH=$PWD/bin:$PATH
}

teardown() { [[ ! -e contacted ]]; }

# Sets $script to the one script that it renders.
render() {
    expect 0 render "$@"
    bash -n "$output"
    script=$(<"$output")
}

@test "each renders every kernel" {
    local site kernel
    for site in msi blop sandor flare; do
        for kernel in membench halo devices; do
            render "$kernel" --site "$site"
            holds "$script" $'\npoint 0 '
        done
    done
}

@test "hipSYCL gets each workstation's architecture, and membench uses it on the GPU" {
    local site
    for site in msi:sm_35 blop:sm_30 sandor:sm_75; do
        render membench --site "${site%:*}"
        holds "$script" backend=sycl 'export SYCLCC=syclcc'
        # shellcheck disable=SC2016 # for the inner shell to expand
        equals "$(bash -c "$(grep -E '^export (CUDA|HIPSYCL)_' <<<"$script")"'
            echo $HIPSYCL_TARGETS $HIPSYCL_GPU_ARCH $HIPSYCL_CUDA_PATH')" \
            "cuda:${site#*:} ${site#*:} /usr/local/cuda-10.1"
        grep -qE '^use_resources 1 1 [0-9]+ 1 ' <<<"$script"
    done
}

@test "blop's DPC++ sources oneAPI and asks for no GPU" {
    render halo --site blop --toolchain dpcpp
    render membench --site blop --toolchain dpcpp
    holds "$script" /opt/intel/oneapi/setvars.sh backend=sycl
    lacks "$script" HIPSYCL
    grep -qE '^use_resources 1 1 [0-9]+ 0 ' <<<"$script"
}

@test "flare loads nvhpc and builds CUDA for sm_50" {
    render membench --site flare
    holds "$script" 'module load nvhpc' CUDA_ARCH=sm_50 backend=cuda
}

@test "each says what was not checked, and claims no host" {
    local site
    for site in msi blop sandor flare; do
        holds "$(head -n 1 "$ROOT/sites/$site.lua")" 'Not checked on the machine itself'
        expect 0 site show "$site"
        lacks "$output" $'\nhosts,'
    done
}
