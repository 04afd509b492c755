#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # commands in quotes; gpu.bash sets intruder
load helpers
load gpu

setup() {
    enter_sandbox
    unset ROCR_VISIBLE_DEVICES HIP_VISIBLE_DEVICES ZE_AFFINITY_MASK
}

teardown() { stop_computing; }

visible() { probe 'gpu_find_visible && echo "[${qs_visible_gpus[*]}]"'; }
variables='env | grep -E "(CUDA|ROCR|HIP)_VISIBLE|ORDINAL|AFFINITY_MASK"'

# watch yes|no CARDS COMMANDS: prints who shared the cards, then the facts.
watch() {
    probe "monitor_start JOB=mine $1 $2; $3; monitor_stop"'
        echo "shared=$qs_gpu_shared"; printf "%s=%s\n" "${qs_monitor_facts[@]}"'
}

fact() { sed -n "s/^$1=//p" <<<"$output"; }

@test "the visible cards are those of the variable, up to the first that does not exist" {
    nvidia_cards 3
    visible
    prints_only '[0 1 2]'
    CUDA_VISIBLE_DEVICES=2,GPU-0,7,1 visible
    prints_only '[2 GPU-0]'
    local none
    for none in '' -1 NoDevFiles 3; do
        CUDA_VISIBLE_DEVICES=$none visible
        prints_only '[]'
    done
}

@test "each architecture of the cards is named once" {
    nvidia_cards 3
    echo 9.0 >"$CARDS/capability.10"
    probe 'gpu_architectures 0 1 2'
    prints_only $'sm_80\nsm_90'
}

@test "the cores near a card come from its PCI address" {
    nvidia_cards 2
    put bus/pci/devices/0000:a1:00.0/local_cpulist 16-31
    probe 'gpu_near_cpus 0; gpu_near_cpus 1'
    prints_only 16-31
}

@test "another program on a card is named with its user, and a desktop is not" {
    nvidia_cards 2
    compute_on 1
    probe 'gpu_other_users JOB=mine 0 1'
    prints_only "1 process $intruder (sleep) of $(id -un)"
    printf '    %s\n' "Process ID   : $intruder" '    Type   : C+G' '    Name   : /usr/bin/nautilus' \
        '    Used GPU Memory   : 40 MiB' >"$CARDS/details"
    probe 'gpu_other_users JOB=mine 0 1'
    prints_only ''
}

@test "in a container, a program that the driver does not list shows by its memory and load" {
    nvidia_cards 1
    echo '520, 98, Disabled' >"$CARDS/load"
    probe 'gpu_in_container() { true; }; gpu_other_users JOB=mine 0'
    prints_only '0 a process outside this container, which holds 520 MiB'
    echo '520, 3, Enabled' >"$CARDS/load"
    probe 'gpu_in_container() { true; }; gpu_other_users JOB=mine 0'
    prints_only ''
}

@test "a program that comes and goes during a point has shared its card, and no other card" {
    nvidia_cards 2
    local visit='JOB=theirs sleep 3 & echo "GPU-10, $!" >"$CARDS/processes"; wait $!; : >"$CARDS/processes"'
    watch no 1 "$visit"
    prints 'shared=GPU 1 was shared with process' '(sleep)'
    watch no 0 "$visit"
    equals "$(fact shared)" ''
}

@test "a point that picks its own card has shared only a card that it was seen on" {
    nvidia_cards 2
    compute_on 1
    local own='JOB=mine sleep 2 & echo "GPU-${card}0, $!" >>"$CARDS/processes"; wait $!; sed -i "\$d" "$CARDS/processes"'
    GPUS=1 card=0 watch yes '0 1' "$own"
    equals "$(fact shared)" ''
    lacks "$output" gpu_power_w
    GPUS=1 card=1 watch yes '0 1' "$own"
    prints "GPU 1 was shared with process $intruder"
}

@test "a point's own programs do not share its card, even with an empty environment or while they end" {
    nvidia_cards 1
    watch no 0 'JOB=mine sleep 2 & one=$!; env -i sleep 2 &
        printf "GPU-00, %s\n" $one $! >"$CARDS/processes"; wait $one $!; sleep 0.3; : >"$CARDS/processes"'
    equals "$(fact shared)" ''
}

@test "where the driver gives the host's process ids, they are counted against the point's own programs" {
    nvidia_cards 1
    : >device
    local own='JOB=mine sleep 3 <device & sleep 0.3; printf "GPU-00, %s\n" $listed >"$CARDS/processes"
        wait $!; : >"$CARDS/processes"'
    local container='gpu_in_container() { true; }; nvidia_device() { echo device; }'
    local point="$container; monitor_start JOB=mine no 0; $own; monitor_stop; echo \"\$qs_gpu_shared\""
    listed=4194400 probe "$point"
    prints_only ''
    listed='4194400 4194401' probe "$point"
    prints 'GPU 0 was shared with process 419440'
}

@test "power is summed over the cards, and energy is power by time" {
    nvidia_cards 2
    local before=$SECONDS
    watch yes '0 1' 'sleep 2'
    prints gpu_power_w=501.000 gpu_clock_mhz=1410 gpu_throttled=no
    local joules
    joules=$(fact gpu_energy_j)
    ((${joules%.*} >= 990 && ${joules%.*} <= 501 * (SECONDS - before + 1)))
}

@test "a value that cannot be read is left out, and a power cap counts as throttling" {
    nvidia_cards 1
    echo '[N/A], [N/A], 0x0000000000000004' >"$CARDS/sample"
    watch yes 0 'sleep 1'
    prints_only $'shared=\ngpu_throttled=yes'
}

@test "a point on several nodes gets no energy, since only its first node is watched" {
    nvidia_cards 1
    NODES=2 watch yes 0 'sleep 1'
    lacks "$output" energy
}

@test "the processors' energy counts each package once, also across a wrap of the counter" {
    local zone
    for zone in 0:package-0 0:0:core 1:package-1; do
        put "class/powercap/intel-rapl:${zone%:*}/name" "${zone##*:}"
        put "class/powercap/intel-rapl:${zone%:*}/energy_uj" 90000000
        put "class/powercap/intel-rapl:${zone%:*}/max_energy_range_uj" 100000000
    done
    cd "$QSWEEP_SYSFS/class/powercap"
    watch yes '' 'set_uj() { echo $2 >new; mv new intel-rapl:$1/energy_uj; }
        set_uj 0 95000000; set_uj 0:0 93000000; set_uj 1 2500000'
    prints_only $'shared=\ncpu_energy_j=17.500'
    rm intel-rapl:1/energy_uj
    watch yes '' 'echo 99000000 >intel-rapl:0/energy_uj'
    lacks "$output" cpu_energy_j
}

@test "the watch ends by itself when its job is killed" {
    nvidia_cards 1
    probe 'exec >/dev/null 2>&1; monitor_start JOB=mine yes 0; kill -KILL $$'
    nothing_left() { ! grep -qszxF "CARDS=$CARDS" /proc/[0-9]*/environ; }
    export -n CARDS
    await nothing_left
}

@test "on AMD's cards only ROCR's variable stays, however the scheduler named them" {
    amd_cards
    ROCR_VISIBLE_DEVICES=1 CUDA_VISIBLE_DEVICES=1 GPU_DEVICE_ORDINAL=1 ZE_AFFINITY_MASK=1 \
        probe "gpu_fix_numbering; $variables"
    prints_only ROCR_VISIBLE_DEVICES=1
    CUDA_VISIBLE_DEVICES=1 probe "gpu_fix_numbering; $variables"
    prints_only ROCR_VISIBLE_DEVICES=1
    ROCR_VISIBLE_DEVICES=1,0 HIP_VISIBLE_DEVICES=1 visible
    prints_only '[0]'
    ROCR_VISIBLE_DEVICES=GPU-fffffffffffffff2 visible
    prints_only '[GPU-fffffffffffffff2]'
}

@test "AMD's driver tells the architecture, the near cores, the users and the power" {
    amd_cards
    probe 'gpu_find_visible; gpu_architectures "${qs_visible_gpus[@]}"; gpu_near_cpus 1'
    prints_only $'gfx908\ngfx90a\n16-23'
    put "class/kfd/kfd/proc/$$/queues/0/gpuid" 72
    JOB=theirs probe 'gpu_other_users JOB=mine 0 1'
    [[ $output == "1 process $$ "* && ${#lines[@]} == 1 ]]
    put bus/pci/devices/0000:c1:00.0/hwmon/hwmon3/power1_average 90500000
    put bus/pci/devices/0000:c1:00.0/hwmon/hwmon3/freq1_input 1700000000
    watch yes 0 'sleep 2'
    prints gpu_power_w=90.500 gpu_clock_mhz=1700
    lacks "$output" throttled
    watch yes '0 1' 'sleep 1'
    lacks "$output" gpu_power_w
}

@test "Intel's cards are masked by ZE_AFFINITY_MASK, and a display does not count as a user" {
    intel_cards
    visible
    prints_only '[0 1]'
    CUDA_VISIBLE_DEVICES=1 probe "gpu_fix_numbering; $variables"
    prints_only ZE_AFFINITY_MASK=1
    printf '%s\n' 'PID  Command  DeviceID  SHR  MEM' "$$ Xorg 0 65536 131072" "$$ solver 1 0 2097152" >"$CARDS/processes"
    probe 'gpu_other_users JOB=mine 0 1'
    [[ $output == "1 process $$ "* && ${#lines[@]} == 1 ]]
}

@test "a rank's own script can bind a card with the printed functions alone" {
    amd_cards
    probe "ROCR_VISIBLE_DEVICES=0,1 bash -c \"\$(gpu_print_binding_functions)\"'
        gpu_read_given; gpu_restrict \${qs_given_gpus#*,}; $variables'"
    prints_only ROCR_VISIBLE_DEVICES=1
}
