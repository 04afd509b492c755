# Stand-ins for the makers' tools and files, driven by files in $CARDS.
# shellcheck disable=SC2016 # scripts in quotes

# nvidia_cards COUNT: puts an nvidia-smi on PATH. Card N is an A100 with the UUID GPU-N0.
# $CARDS/processes holds lines "GPU-N0, PID". $CARDS/sample holds "WATTS, MHZ, THROTTLE_BITS".
nvidia_cards() {
    new_node
    put module/nvidia/version 580
    seq 0 $(($1 - 1)) >"$CARDS/numbers"
    echo '250.50, 1410, 0x0000000000000000' >"$CARDS/sample"
    echo '0, 0, Disabled' >"$CARDS/load"
    ln -sf "$ROOT/tests/fixtures/gpus/nvidia-smi" "$CARDS/bin/"
}

# An MI210 and an MI100, as in fixtures/gpus/rocminfo.txt.
amd_cards() {
    local node nodes=class/kfd/kfd/topology/nodes versions=(0 90010 90008)
    new_node
    put $nodes/0/properties 'simd_count 0'
    for node in 1 2; do
        put $nodes/$node/gpu_id "7$node"
        put $nodes/$node/properties 'simd_count 416' "location_id $((0xc000 + node * 256))" 'domain 0' \
            "gfx_target_version ${versions[node]}" "unique_id 1844674407370955160$node"
        put "bus/pci/devices/0000:c$node:00.0/local_cpulist" "$((node * 8))-$((node * 8 + 7))"
    done
    add_tool rocminfo "[[ -z \$ROCR_VISIBLE_DEVICES ]] && cat '$ROOT/tests/fixtures/gpus/rocminfo.txt'"
}

# Two cards. $CARDS/processes holds the output of xpu-smi ps.
intel_cards() {
    new_node
    put bus/pci/drivers/i915/0000:29:00.0/vendor 0x8086
    add_tool xpu-smi "case \$* in
        ps) cat '$CARDS/processes' ;;
        discovery) cat '$ROOT/tests/fixtures/gpus/xpu_smi.txt' ;;
        esac"
}

new_node() {
    export CARDS=$BATS_TEST_TMPDIR/cards
    rm -rf "$CARDS" "$BATS_TEST_TMPDIR/sys"
    mkdir -p "$CARDS/bin"
    : >"$CARDS/processes"
    PATH=$CARDS/bin:$PATH
}

add_tool() {
    printf '#!/bin/bash\n%s\n' "$2" >"$CARDS/bin/$1"
    chmod +x "$CARDS/bin/$1"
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
