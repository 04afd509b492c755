# Stand-ins for the makers' tools and files, driven by files in $CARDS.
# shellcheck disable=SC2016 # scripts in quotes

# nvidia_cards COUNT: puts an nvidia-smi on PATH. Card N is an A100 with the UUID GPU-N0.
# $CARDS/processes holds lines "GPU-N0, PID". $CARDS/sample holds "WATTS, MHZ, THROTTLE_BITS".
nvidia_cards() {
    export CARDS=$BATS_TEST_TMPDIR/cards QSWEEP_SYSFS=$BATS_TEST_TMPDIR/sys
    mkdir -p "$CARDS/bin"
    seq 0 $(($1 - 1)) >"$CARDS/numbers"
    : >"$CARDS/processes"
    echo '250.50, 1410, 0x0000000000000000' >"$CARDS/sample"
    echo '0, 0, Disabled' >"$CARDS/load"
    ln -sf "$ROOT/tests/fixtures/gpus/nvidia-smi" "$CARDS/bin/"
    PATH=$CARDS/bin:$PATH
}

# compute_on CARD: starts another program on that card, and sets $intruder to its pid.
compute_on() {
    sleep 300 3>&- >/dev/null 2>&1 &
    intruder=$!
    echo "GPU-${1}0, $intruder" >>"$CARDS/processes"
}

stop_computing() {
    [[ -n ${intruder-} ]] || return 0
    : >"$CARDS/processes"
    kill "$intruder" 2>/dev/null || true
    intruder=''
}

# put FILE TEXT: writes a file of the stand-in for /sys.
put() {
    export QSWEEP_SYSFS=$BATS_TEST_TMPDIR/sys
    mkdir -p "$(dirname "$QSWEEP_SYSFS/$1")"
    printf '%s\n' "${@:2}" >"$QSWEEP_SYSFS/$1"
}

# probe COMMANDS: runs them in a shell that has the probes, as a job's has.
probe() {
    run "${PROBE_BASH:-$BASH}" -c "$(cat "$ROOT"/templates/probes/{gpu*,monitor}.sh)"$'\n'"$1" 3>&-
}
