#!/usr/bin/env bats
load kernels

setup_file() { CFLAGS=$SANITIZERS build membench cpu; }
setup() { export OMP_NUM_THREADS=3; }

@test "every kernel, access and allocation verifies on the CPU" {
    verifies_everywhere host pageable
}

@test "a spoilt value or a dropped launch fails the check and gives no row" {
    catches_faults host
    catches_faults pageable
}

@test "arrays smaller than a vector, and items left with nothing, verify" {
    exits 0 membench --bytes 4 --iterations 1
    exits 0 membench --kernel triad --bytes 8 --iterations 1
    exits 0 membench --kernel triad --bytes 72 --items 8 --iterations 1
    exits 0 membench --bytes 36 --items 8 --iterations 1
}

@test "any two of bytes, items and per-item give the third" {
    local given
    for given in "--items 100 --per-item 10" "--bytes 4kB --items 100" "--bytes 4000 --per-item 10"; do
        # shellcheck disable=SC2086 # several options
        exits 0 membench $given --iterations 1
        equals "$(cells array_bytes work_items elements_per_item)" 4000,100,10
    done
    exits 2 membench --bytes 8000 --items 100 --per-item 10
    says "make 4000 bytes, not 8000"
}

@test "each data set has a row, with its first launch apart" {
    exits 0 membench --bytes 1MiB --datasets 3 --iterations 4
    equals "$(cells dataset timed_launches)" "1,4 2,4 3,4"
    [[ $(cells first_launch_us) =~ ^[0-9.]+\ [0-9.]+\ [0-9.]+$ ]]
}

@test "a rate is the bytes moved over the phase's time" {
    exits 0 membench --kernel triad --model pageable --bytes 1MB --iterations 3
    near "$(cells gb_per_s) * $(cells t_kernel_us)" 3000
    near "$(cells copy_in_gb_per_s) * $(cells t_copy_in_us)" 2000
    near "$(cells read_back_gb_per_s) * $(cells t_read_back_us)" 1000
}

@test "an iteration pays for allocation and copying only when they are fresh" {
    exits 0 membench --model pageable --bytes 1MiB --iterations 3 --allocation fresh
    near "$(cells iteration_us)" "$(cells t_{allocate,copy_in,kernel,read_back,free}_us | tr , +)"
    exits 0 membench --model pageable --bytes 1MiB --iterations 3 --allocation reused
    near "$(cells iteration_us)" "$(cells t_kernel_us t_read_back_us | tr , +)"
}

@test "what does not fit is refused with its limit" {
    exits 2 membench --block 1025
    says "--block: expected 0 to 1024, found 1025"
    exits 2 membench --bytes 60TiB
    says "needs 62914560 MiB of host memory"
    exits 2 membench --items 60TiB --per-item 60TiB
    says "more than any memory holds"
    exits 2 membench --bytes 40 --items 11
    says "cannot exceed the array's 10 elements"
    exits 2 membench --kernel triad --bytes 12
    says "a multiple of 8 for triad"
    exits 2 membench --model pinned
    says "the cpu back end has no pinned model"
}

@test "a mistyped option is refused with what would work" {
    exits 2 membench --access strided
    says 'expected contiguous|interleaved|tuned, found "strided"'
    local size
    for size in -4 1.5GiB 2G "" 1e6; do
        exits 2 membench --bytes "$size"
        says "--bytes: expected a whole number such as" "found \"$size\""
    done
    exits 2 membench --bytes 99999999999999999999999GiB
    says "--bytes: expected 0 to"
    exits 2 membench --size 4
    says "unknown option --size"
    exits 2 membench --bytes
    says "--bytes needs a value"
    exits 2 membench triad
    says 'unexpected argument "triad"'
}

@test "the help gives defaults, and an example that runs" {
    exits 0 membench --help
    prints "--access contiguous|interleaved|tuned (default tuned)"
    # shellcheck disable=SC2086 # a command line
    exits 0 ${output##*Example: } --iterations 1 --per-item 4
}

@test "a table that cannot be written fails the run" {
    exits 1 bash -c 'membench --bytes 4KiB --iterations 1 >/dev/full'
    says "cannot write the table"
}
