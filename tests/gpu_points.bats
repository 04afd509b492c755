#!/usr/bin/env bats
# What a job does about its GPUs, from `run` to the rows, with stand-ins for the makers' tools.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # commands in quotes; gpu.bash sets intruder
load helpers
load sweeps
load gpu

setup() {
    enter_sandbox
    nvidia_cards 2
    echo 'return { scheduler = "local", cores = 2, gpus = 2 }' >lab.lua
    export QSWEEP_SITE=$PWD/lab.lua
}

teardown() { stop_computing; }

# card_sweep RESOURCES [KEYS [COMMANDS]]: its row tells the card that the program saw.
card_sweep() {
    sweep s <<END
resources = { $1 }, results = "stdout", ${2-}
run = [==[CARDS='$CARDS'; ${3-}
echo one,card; launch bash -c 'echo "1,\${CUDA_VISIBLE_DEVICES-}\${ROCR_VISIBLE_DEVICES-}\${ZE_AFFINITY_MASK-}"']==],
END
}

@test "a local job passes over a busy card, and its row names the card that it took" {
    compute_on 0
    card_sweep 'gpus = 1'
    expect 0 run s.lua
    expect 0 aggregate runs --with gpu_uuid
    has_columns 'card gpu gpu_uuid' '1 NVIDIA A100 GPU-10'
}

@test "a local job waits while too few cards are free, and says for whom" {
    compute_on 1
    card_sweep 'gpus = 2, tasks = 1'
    qsweep run s.lua >/dev/null 2>said &
    local runner=$!
    await grep -q "process $intruder (sleep)" said
    states_are queued || states_are running
    stop_computing
    wait $runner
    expect 0 aggregate runs
    has_columns card 0
}

@test "a point whose card was shared for a while gives no row, and runs again" {
    sleep 300 3>&- &
    intruder=$!
    card_sweep 'gpus = 1' '' "if mkdir '$PWD/once'; then"'
        echo "GPU-00, '$intruder'" >"$CARDS/processes"; sleep 3; : >"$CARDS/processes"; echo one,card; echo 1,disturbed; exit; fi'
    expect 0 run s.lua
    grep -rq "GPU 0 was shared with process $intruder (sleep)" runs
    expect 0 aggregate runs
    has_columns card 0
}

@test "a point that sets the variable itself gives no row from a shared card" {
    compute_on 1
    card_sweep 'gpus = 1' '' 'CUDA_VISIBLE_DEVICES=1 sleep 2 &
        echo "GPU-10, $!" >>"$CARDS/processes"; wait; sed -i "\$d" "$CARDS/processes"'
    expect 1 run s.lua
    says "GPU 1 was shared with process $intruder"
}

@test "a point's own process on the card is no disturbance" {
    card_sweep 'gpus = 1' '' 'sleep 1 & echo "GPU-00, $!" >"$CARDS/processes"; wait; : >"$CARDS/processes"'
    expect 0 run s.lua
}

@test "share_gpus accepts a busy card" {
    compute_on 0
    card_sweep 'gpus = 1, share_gpus = true'
    CUDA_VISIBLE_DEVICES=0 expect 0 run s.lua
    expect 0 aggregate runs
    has_columns card 0
}

@test "fewer visible cards than gpus fails the point" {
    card_sweep 'gpus = 2, tasks = 1'
    CUDA_VISIBLE_DEVICES=1,5 expect 1 run s.lua
    says "needs 2 GPU"
}

@test "points side by side each have a card" {
    card_sweep 'gpus = 1, at_once = 2' 'params = { n = { 1, 2 } },' \
        "touch '$PWD'/began.\$n; until [[ -e '$PWD'/began.\$((3 - n)) ]]; do sleep 0.1; done"
    expect 0 run s.lua
    expect 0 aggregate runs --with gpu_uuid
    has_columns 'card gpu_uuid' '0 GPU-00' '1 GPU-10'
}

@test "a card of another architecture gets a build of its own" {
    echo 9.0 >"$CARDS/capability.10"
    sweep s <<'END'
build = [[echo "$CUDA_ARCH" >arch]], params = { n = { 1, 2 } }, resources = { gpus = 1 }, results = "stdout",
run = [[echo n2,built_for; echo "$n,$(<"$BUILD/arch")"]],
END
    expect 0 run s.lua --set n=1
    compute_on 0
    expect 0 run s.lua --set n=2
    expect 0 aggregate runs
    has_columns 'n built_for' '1 sm_80' '2 sm_90'
}

@test "monitor adds power, energy and clock, and leaves empty what it cannot read" {
    card_sweep 'gpus = 1' 'monitor = true,' 'sleep 2'
    expect 0 run s.lua
    expect 0 aggregate runs --with gpu_throttled
    [[ $(columns gpu_power_w gpu_clock_mhz cpu_energy_j gpu_throttled) == 250.5*(0)' 1410  no' ]]
    local joules
    joules=$(columns gpu_energy_j)
    ((${joules%.*} >= 490))
}

@test "on AMD a rank has one variable, and its row names the card" {
    amd_cards
    card_sweep 'gpus = 1'
    ROCR_VISIBLE_DEVICES=1 CUDA_VISIBLE_DEVICES=1 expect 0 run s.lua
    expect 0 aggregate runs
    has_columns 'card gpu' '1 AMD Instinct MI100'
    expect 0 site new mine --scheduler local
    holds "$(<sites/mine.lua)" 'gpus = 2'
}

@test "on Intel a rank has its mask, and its row names the card" {
    intel_cards
    card_sweep 'gpus = 1'
    ZE_AFFINITY_MASK=1 expect 0 run s.lua
    expect 0 aggregate runs
    has_columns 'card gpu' '1 Intel(R) Data Center GPU Max 1550'
}
