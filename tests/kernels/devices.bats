#!/usr/bin/env bats
load kernels

setup_file() {
    CFLAGS="-g -fsanitize=address" build devices
    use_fake_driver
}

@test "each GPU has a row with its facts and theoretical rates" {
    FAKE_GPUS=1 exits 0 devices --bytes 4KiB
    equals "$(cells kind device device_name memory_mib compute_capability multiprocessors bus_bits)" \
        "gpu,0,Card 0,1024,8.6,82,384"
    equals "$(cells driver_version driver_cuda_version peak_gb_per_s link_gb_per_s)" 455.23.05,11.1,936.096,31.5077
}

@test "each ordered pair has a row with its peer access and a copy rate" {
    FAKE_GPUS=4 exits 0 devices --bytes 4KiB
    equals "$(cells device peer peer_access)" "0,0, 1,1, 2,2, 3,3, 0,1,no 0,2,no 0,3,no 1,0,no 1,2,no 1,3,no \
2,0,no 2,1,no 2,3,yes 3,0,no 3,1,no 3,2,yes"
    [[ "$(cells copy_gb_per_s) " =~ ^([0-9.]+\ ){16}$ ]]
}

@test "a full card is reported, and the others are still measured" {
    FAKE_GPUS=3 FAKE_FULL=0 exits 0 devices --bytes 4KiB
    holds "$(cells kind device used_mib other_processes)" "gpu,0,1024,1 gpu,1,0,0"
    holds "$(cells device peer copy_gb_per_s note)" "1,0,,not measured: GPU 0 has too little free memory"
    [[ $(cells device peer copy_gb_per_s) =~ \ 1,2,[0-9] ]]
}

@test "a card that another process holds exclusively is reported" {
    FAKE_GPUS=2 FAKE_HELD=1 exits 0 devices --bytes 4KiB
    holds "$(cells device compute_mode note)" "1,exclusive_process,not measured: GPU 1 is held by another process"
}

@test "a busy card is described, and gets no rate" {
    FAKE_GPUS=2 FAKE_BUSY=0 exits 0 devices --bytes 4KiB
    holds "$(cells device peer copy_gb_per_s busy_percent note)" "0,0,,98,not measured: GPU 0 is busy with another"
    [[ $(cells device peer copy_gb_per_s) =~ \ 1,1,[0-9] ]]
}

@test "without NVML, its facts are empty and the rest remain" {
    FAKE_GPUS=1 FAKE_BROKEN=nvmlInit_v2 exits 0 devices --bytes 4KiB
    equals "$(cells driver_version used_mib link_gb_per_s peak_gb_per_s)" ,,,936.096
}

@test "a node without GPUs says so in one row, and fails if some were expected" {
    exits 0 devices
    equals "$(cells kind gpu_count note)" "none,0,no NVIDIA GPU is visible"
    FAKE_GPUS=3 exits 1 devices --expect-gpus 4
    says "expected 4 GPUs and the driver shows 3"
}

@test "a copy that never happened fails the check" {
    FAKE_GPUS=2 exits 1 devices --bytes 4KiB --fault skip
    says "wrong copy from GPU 0 to GPU 0, first at byte 0"
}

@test "a failed driver call is named, and gives no row" {
    local call
    for call in cuInit cuMemcpyPeer; do
        FAKE_GPUS=2 FAKE_BROKEN=$call exits 1 devices --bytes 4KiB
        says "$call(" "it broke (CUDA error 999)"
    done
}

@test "a copy larger than the card is refused" {
    FAKE_GPUS=1 exits 2 devices --bytes 600MiB
    says "two buffers of 600 MiB do not fit in the 1024 MiB of GPU 0"
}
