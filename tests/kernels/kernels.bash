# Loaded by the kernels' tests, which build each program as its sweep does and run it on its own.
# shellcheck disable=SC2154 # bats sets status and output
# shellcheck source-path=SCRIPTDIR source=../helpers.bash
source "${BASH_SOURCE[0]%/*}/../helpers.bash"

WARNINGS="-Wall -Wextra -Wpedantic -Wshadow -Werror"
# shellcheck disable=SC2034 # for the test files
SANITIZERS="-g -fsanitize=address,undefined -fno-sanitize-recover=all"
# OpenMP and MPI keep memory until exit, and CUDA maps some where ASan would forbid it.
export OMP_WAIT_POLICY=passive ASAN_OPTIONS=detect_leaks=0:protect_shadow_gap=0:exitcode=99

# build KERNEL [BACKEND]: builds it for the tests of this file, which find it on PATH.
build() {
    (cd "$BATS_FILE_TMPDIR" && CFLAGS="$WARNINGS ${CFLAGS:-}" bash "$ROOT/kernels/$1/build.sh" "${@:2}")
    export PATH=$BATS_FILE_TMPDIR:$PATH
}

# Builds a stand-in for the NVIDIA driver. It shows $FAKE_GPUS cards; see fake_driver.c.
use_fake_driver() {
    local folder=$BATS_FILE_TMPDIR/driver
    mkdir "$folder"
    # shellcheck disable=SC2086 # a list of flags
    cc -std=c11 -D_GNU_SOURCE $WARNINGS -shared -fPIC "$ROOT/tests/kernels/fake_driver.c" -o "$folder/libcuda.so.1"
    cp "$folder/libcuda.so.1" "$folder/libnvidia-ml.so.1"
    export LD_LIBRARY_PATH=$folder${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

has_gpu() { nvidia-smi -L 2>/dev/null | grep -q '^GPU'; }

# ranks COUNT COMMAND...
ranks() {
    mpirun --oversubscribe --bind-to none --mca mpi_yield_when_idle 1 --mca pml ob1 --mca btl ^openib,ofi,tcp \
        -n "$@" </dev/null 3>&-
}

# exits STATUS COMMAND...: sets $output and $stderr. A run that fails must print no table.
exits() {
    run --separate-stderr "${@:2}"
    [[ $status == "$1" && ($1 == 0 || -z $output) ]] && return
    printf '%s\nexited %s; expected %s\n%s\n%s\n' "${*:2}" "$status" "$1" "$output" "$stderr"
    return 1
}

# cells COLUMN...: those columns of $output, a row a word.
cells() {
    awk -F, -v wanted="$*" '
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; count = split(wanted, names, " "); next }
        { for (i = 1; i <= count; i++)
              printf "%s%s", (i > 1 ? "," : NR > 2 ? " " : ""), (names[i] in at ? $at[names[i]] : "NO_COLUMN") }
    ' <<<"$output"
}

# near A B: two awk expressions agree to 0.1%.
near() { awk "BEGIN { a = $1; b = $2; exit !(a > 0 && (a - b) ^ 2 <= (a / 1000) ^ 2) }" || equals "$1" "$2"; }

# verifies_everywhere MODEL...: membench is right in these models, whatever the kernel, access and allocation.
# The size is odd and the block is no multiple of a warp, so that every tail is taken.
verifies_everywhere() {
    local model kernel way
    for model in "$@"; do
        for kernel in sum triad; do
            for way in "tuned --allocation fresh" "tuned --items 1001 --block 77" "contiguous --per-item 7" \
                "interleaved --items 333 --block 33"; do
                # shellcheck disable=SC2086 # several options
                exits 0 membench --model "$model" --kernel "$kernel" --access $way --bytes 800024 --iterations 2
                equals "$(cells array_bytes timed_launches)" 800024,2
            done
        done
    done
}

# catches_faults MODEL: membench notices a spoilt value and a launch that never ran.
catches_faults() {
    local kernel fault allocation
    for kernel in sum triad; do
        for fault in value launch; do
            for allocation in reused fresh; do
                exits 1 membench --model "$1" --kernel $kernel --fault $fault --allocation $allocation --bytes 64KiB
                says "wrong $kernel"
            done
        done
    done
}
