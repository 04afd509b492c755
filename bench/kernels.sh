#!/usr/bin/env bash
# kernels.sh [cpu|gpu|halo]...: the kernels beside their peers, taking turns, as the median of $ROUNDS runs each.
# Peers are built elsewhere and named by BABELSTREAM_OMP, BABELSTREAM_CUDA and NVBANDWIDTH; one that is not
# named gives "-". RANKS and DIMS shape the halo runs.
# shellcheck disable=SC2317 # the measurements are called through `compare`
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
MIB=$((1 << 20))

# column NAME COMMAND...: the cell under that heading in what the command prints.
column() {
    "${@:2}" | awk -F, -v name="$1" '
        at && !found { print $at; found = 1 }
        !at { for (i = 1; i <= NF; i++) if ($i == name) at = i }
        END { exit !found }'
}

median() { sort -g | awk '{ value[NR] = $1 } END { print value[int((NR + 1) / 2)] }'; }

# compare TITLE "OURS" "THEIRS": each command prints a rate in GB/s, or "-".
compare() {
    local round
    rm -f ours theirs
    for ((round = 0; round < ${ROUNDS:-3}; round++)); do
        $2 >>ours
        $3 >>theirs
    done
    awk -v title="$1" -v a="$(median <ours)" -v b="$(median <theirs)" 'BEGIN {
        printf "%-58s %8.1f %8s %6s\n", title, a, b == "-" ? b : sprintf("%.1f", b), b == "-" ? b : sprintf("%.3f", a / b) }'
}

heading() { printf '\n%-58s %8s %8s %6s\n' "$1, GB/s" ours peer ratio; }

# babelstream VARIABLE KERNEL BYTES: its best rate, which it times on the host's clock.
babelstream() {
    [[ -n ${!1-} ]] || { echo - && return; }
    column max_MB_per_sec "${!1}" --csv --only "$2" -s $(($3 / 8)) -n "$(launches "$3")" | awk '{ print $1 / 1000 }'
}

launches() { echo $(($1 > 64 * MIB ? 20 : 200)); }

# as_babelstream KERNEL BYTES: membench by the same rule.
as_babelstream() {
    column best_gb_per_s ./membench --kernel "$1" --bytes "$2" --clock host --iterations "$(launches "$2")"
}

nvbandwidth() {
    [[ -n ${NVBANDWIDTH-} ]] || { echo - && return; }
    "$NVBANDWIDTH" -t host_to_device_memcpy_ce -b 1024 | awk '$1 == "SUM" { print $3 }'
}

copy_rate() { column copy_in_gb_per_s ./membench --model "$1" --bytes 1GiB --iterations 1; }

bench_cpu() (
    bash "$root/kernels/membench/build.sh" cpu
    export OMP_PROC_BIND=spread
    heading "membench on $(nproc) CPU threads"
    for mib in 1 16 ${CPU_MIB:-512}; do
        compare "sum of $((2 * mib)) MiB; BabelStream's dot of 2 x $mib" "as_babelstream sum $((2 * mib * MIB))" \
            "babelstream BABELSTREAM_OMP Dot $((mib * MIB))"
        compare "triad of $mib MiB arrays; BabelStream" "as_babelstream triad $((mib * MIB))" \
            "babelstream BABELSTREAM_OMP Triad $((mib * MIB))"
    done
)

bench_gpu() {
    nvidia-smi -L 2>/dev/null | grep -q '^GPU' || { echo $'\nno GPU, so no GPU figures' && return; }
    bash "$root/kernels/membench/build.sh" cuda
    "${NVCC:-nvcc}" -O3 -arch="${CUDA_ARCH:-native}" "$root/bench/kernels_cub.cu" \
        "$root/kernels/membench/cuda_kernels.cu" support.o -o cub
    heading "membench on $(column device_name ./membench --bytes 4)"
    for mib in 1 4 16 64 2048; do
        compare "sum of $mib MiB; CUB DeviceReduce" "column gb_per_s ./membench --bytes ${mib}MiB" "./cub $((mib * MIB))"
        compare "triad of $mib MiB arrays; BabelStream" "as_babelstream triad $((mib * MIB))" \
            "babelstream BABELSTREAM_CUDA Triad $((mib * MIB))"
    done
    compare "pinned copy of 1 GiB; nvbandwidth" "copy_rate pinned" nvbandwidth
    compare "staged copy of 1 GiB; cudaMemcpy from pageable memory" "copy_rate staged" "copy_rate pageable"
}

halo_rate() { column gb_per_s mpirun -n "${RANKS:-2}" --bind-to core ./halo --dims "${DIMS:-1}" "$@" </dev/null; }

bench_halo() {
    bash "$root/kernels/halo/build.sh"
    for block in 32000 0; do
        heading "halo on ${RANKS:-2} ranks: shared; block with block size $block"
        for kib in 16 64 256 1024 4096; do
            compare "$kib KiB" "halo_rate --bytes ${kib}KiB --method shared" \
                "halo_rate --bytes ${kib}KiB --method block --block-size $block"
        done | awk '{ print; sum += log($NF) } END { printf "geometric mean %.2f\n", exp(sum / NR) }'
    done
}

(($#)) || set -- cpu gpu halo
for part in "$@"; do "bench_$part"; done
