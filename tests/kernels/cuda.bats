#!/usr/bin/env bats
# Compiles wherever nvcc is installed, and runs wherever there is a GPU. Managed memory is left out, since a
# fault in it can hang a card that others share.
load kernels

setup_file() {
    command -v "${NVCC:-nvcc}" >/dev/null || return 0
    has_gpu || export CUDA_ARCH=${CUDA_ARCH:-sm_75}
    NVCCFLAGS="-Werror all-warnings -Xcompiler -Wall,-Wextra,-Werror" build membench cuda
    build devices
}

setup() { command -v "${NVCC:-nvcc}" >/dev/null || skip "no nvcc"; }
needs_gpu() { has_gpu || skip "no GPU"; }

@test "the driver interface that the kernels declare agrees with cuda.h" {
    "${NVCC:-nvcc}" -c "$ROOT/tests/kernels/driver_interface.cu" -o "$BATS_TEST_TMPDIR/interface.o"
}

@test "the CUDA build fails clearly where no GPU is visible" {
    CUDA_VISIBLE_DEVICES='' exits 1 membench
    says "found no NVIDIA GPU"
}

@test "the CUDA build refuses a model that it lacks" {
    exits 2 membench --model buffer
    says "the cuda back end has no buffer model"
}

@test "every kernel, access and allocation verifies on the GPU" {
    needs_gpu
    verifies_everywhere pageable pinned staged mapped
}

@test "the mapped model reports no rate for the host's own copies" {
    needs_gpu
    exits 0 membench --model mapped --kernel triad --bytes 4MiB
    equals "$(cells copy_in_gb_per_s read_back_gb_per_s percent_of_peak)" ,,
}

@test "the example's matrix product compiles, and verifies where there is a GPU" {
    cd "$BATS_TEST_TMPDIR"
    "${NVCC:-nvcc}" -std=c++17 -arch="${CUDA_ARCH:-native}" -Werror all-warnings "$ROOT/examples/tune/gemm.cu" -o gemm
    exits 1 ./gemm 100 8 8 4 4 8
    says "a multiple of the tile's"
    ! has_gpu || exits 0 ./gemm 256 32 4 2 8 16
}

@test "a staged copy that goes round the ring several times verifies" {
    needs_gpu
    local threads
    for threads in 1 5; do
        OMP_NUM_THREADS=$threads exits 0 membench --model staged --kernel triad --bytes 100000008 --iterations 1
    done
}

@test "blocks of 1 and of 1024 threads verify" {
    needs_gpu
    exits 0 membench --block 1 --bytes 4100 --iterations 1
    exits 0 membench --block 1024 --bytes 4MB --iterations 1
    exits 0 membench --block 1024 --bytes 4MB --iterations 1 --kernel triad
}

@test "a spoilt value or a dropped launch on the GPU fails the check" {
    needs_gpu
    catches_faults pageable
}

@test "more than the card has free is refused" {
    needs_gpu
    exits 2 membench --bytes 4TiB
    says "MiB of device memory"
}

@test "devices describes a real card, and its check can fail" {
    needs_gpu
    exits 0 devices --bytes 1MiB
    holds "$(nvidia-smi -L)" "$(cells uuid | cut -d' ' -f1)"
    [[ $(cells kind copy_gb_per_s peak_gb_per_s) =~ ^gpu,[0-9.]+,[0-9.]+ ]]
    exits 1 devices --bytes 1MiB --fault skip
    says "wrong copy from GPU 0 to GPU 0"
}
