#!/usr/bin/env bats
load kernels

setup_file() {
    CFLAGS="-g -fsanitize=address" build halo
    has_gpu || use_fake_driver
}

setup() {
    enter_sandbox
    export FAKE_GPUS=2
}

METHODS=(block nonblocking persistent neighbour shared)

@test "every method fills uneven, empty and scattered ghosts in three dimensions" {
    local method sent=
    for method in "${METHODS[@]}"; do
        exits 0 ranks 6 halo --method "$method" --dims 3 --bytes 40000 --sizes uneven --run-bytes 24 \
            --block-size 4097 --iterations 2
        equals "$(cells grid receive_copy_bytes)" "3x2x1,${sent:=$(cells sent_bytes)}"
    done
    ((sent > 0 && sent < 24 * 40000))
}

@test "every method copes with one rank on both sides, and with none but itself" {
    local method
    for method in "${METHODS[@]}"; do
        exits 0 ranks 2 halo --method "$method" --dims 2 --bytes 8kB --run-bytes 8 --iterations 2
        equals "$(cells grid receive_copy_bytes)" 2x1,64000
    done
}

@test "messages may all be empty" {
    local method
    for method in "${METHODS[@]}"; do
        exits 0 ranks 1 halo --method "$method" --bytes 0 --iterations 2
        equals "$(cells sent_bytes gb_per_s)" 0,0
    done
}

@test "each message travels once, whatever the sequences" {
    local sequences
    for sequences in 2 3 7; do
        exits 0 ranks 5 halo --sequences $sequences --bytes 8kB --block-size 3kB --iterations 2
        equals "$(cells send_copy_bytes sent_bytes receive_copy_bytes)" 80000,80000,80000
    done
}

@test "the shared method sends messages only to ranks whose memory it cannot read" {
    exits 0 ranks 4 halo --method shared --bytes 8kB --iterations 2
    equals "$(cells shared_bytes sent_bytes)" 64000,0
    exits 0 ranks 4 halo --method shared --bytes 8kB --iterations 2 --shared-ranks 3
    equals "$(cells shared_bytes sent_bytes)" 32000,32000
}

@test "the four phases add up to the exchange, and the rate follows from it" {
    exits 0 ranks 2 halo --bytes 100kB --block-size 0 --iterations 4
    near "$(cells exchange_us)" "$(cells t_{send_copy,prepare,wait,receive_copy}_us | tr , +)"
    near "$(cells gb_per_s) * $(cells exchange_us)" 400
}

@test "a spoilt value or a skipped exchange fails the check" {
    local method
    for method in block shared; do
        exits 1 ranks 2 halo --method $method --bytes 8kB --iterations 2 --fault value
        says "wrong ghost value in step 22: cell 0 that rank 1 has from rank 0"
        exits 1 ranks 2 halo --method $method --bytes 8kB --iterations 2 --fault skip
        says "wrong ghost value in step 22"
    done
}

@test "a message sent twice fails the count" {
    exits 1 ranks 2 halo --bytes 8kB --iterations 2 --fault repeat
    says "64000 bytes travelled where the messages hold 32000"
}

@test "a failed MPI call is named" {
    exits 1 ranks 2 halo --bytes 8kB --iterations 2 --fault call
    says "halo: MPI_Send("
}

@test "ranks that the launcher did not join into one job fail" {
    exits 1 ranks 1 halo --expect-ranks 2
    says "expected 2 ranks and MPI has 1"
}

@test "a field on the GPU is staged through the host, packed or scattered" {
    exits 0 ranks 3 halo --buffers staged --bytes 8kB --iterations 2
    exits 0 ranks 2 halo --buffers staged --bytes 8kB --iterations 2 --sizes uneven --run-bytes 24 --method persistent
    exits 1 ranks 2 halo --buffers staged --bytes 8kB --iterations 2 --fault skip
    says "wrong ghost value"
}

@test "GPU memory is given to MPI only if it says that it can read it" {
    run --separate-stderr ranks 2 halo --buffers direct --bytes 8kB --sizes uneven --run-bytes 24 --iterations 2
    if ((status == 0)); then has_gpu; else says "use --buffers staged"; fi
}

@test "what cannot run is refused" {
    exits 2 halo --bytes 12
    says "--bytes: expected a multiple of 8, found 12"
    exits 2 halo --dims 4
    says "--dims: expected 1 to 3, found 4"
    exits 2 halo --method shared --buffers staged
    says "needs --buffers host"
    FAKE_GPUS=0 CUDA_VISIBLE_DEVICES='' exits 2 ranks 1 halo --buffers staged
    says "none is visible"
}

@test "buffers larger than the card's free memory are refused" {
    if has_gpu; then skip "needs the stand-in driver"; fi
    FAKE_FULL=0 exits 2 ranks 1 halo --buffers staged
    says "MiB of device memory and 0 MiB are free"
}
