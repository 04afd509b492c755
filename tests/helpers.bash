# Loaded by every bats file. QSWEEP is the program under test.
# shellcheck disable=SC2154 # bats sets status, output and stderr
bats_require_minimum_version 1.5.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export ROOT QSWEEP=${QSWEEP:-$ROOT/build/qsweep}

# Starts a test in an empty folder, with no configuration of the user's.
enter_sandbox() {
    mkdir "$BATS_TEST_TMPDIR/work"
    cd "$BATS_TEST_TMPDIR/work" || return
    export HOME=$BATS_TEST_TMPDIR/home
    mkdir "$HOME"
    unset QSWEEP_SITE QSWEEP_SITE_PATH CUDA_VISIBLE_DEVICES CC CXX
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
}

# Closes bats' own descriptor, which a job left in the background would hold open.
qsweep() { "$QSWEEP" "$@" 3>&-; }

# expect STATUS ARGUMENT...: runs qsweep, checks its exit status, and sets $output and $stderr.
expect() {
    run --separate-stderr qsweep "${@:2}"
    [[ $status == "$1" ]] && return
    printf 'qsweep %s\nexited %s, not %s\n%s\n%s\n' "${*:2}" "$status" "$1" "$output" "$stderr"
    return 1
}

# holds TEXT PART...: TEXT has every PART.
holds() {
    local part
    for part in "${@:2}"; do
        [[ $1 == *"$part"* ]] || { printf 'missing: %s\nfrom: %s\n' "$part" "$1" && return 1; }
    done
}

lacks() { [[ $1 != *"$2"* ]] || { printf 'unwanted: %s\nin: %s\n' "$2" "$1" && return 1; }; }
equals() { [[ $1 == "$2" ]] || { printf 'found:\n%s\nexpected:\n%s\n' "$1" "$2" && return 1; }; }

# These look at the last call of expect.
prints() { holds "$output" "$@"; }
prints_only() { equals "$output" "$1"; }
says() { holds "$stderr" "$@"; }
says_only() { equals "$stderr" "$1"; }
never_says() { lacks "$stderr" "$1"; }

# await COMMAND...: waits up to a minute for the command to succeed.
await() {
    local end=$((SECONDS + 60))
    until "$@"; do
        ((SECONDS < end)) || { echo "still failing: $*" && return 1; }
        sleep 0.1
    done
}
