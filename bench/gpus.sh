#!/usr/bin/env bash
# gpus.sh [energy|overhead|sharing|compare|search]...: what qsweep promises about an NVIDIA card, measured on one.
# Without arguments it runs the first three. `compare` takes about 5 minutes, and `search` 6.
# KEEP_IN names a folder that gets the stores.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
qsweep=${QSWEEP:-$root/build/qsweep}
[[ $qsweep == /* ]] || qsweep=$PWD/$qsweep
if ! nvidia-smi -L 2>/dev/null | grep '^GPU'; then
    echo 'no GPU, so no figures of one'
    exit 0
fi
work=$(mktemp -d)
trap '[[ -z ${KEEP_IN-} ]] || cp -R runs "$KEEP_IN"; rm -rf "$work"' EXIT
mkdir "$work/bin"
(cd "$work/bin" && bash "$root/kernels/membench/build.sh" cuda)
cd "$work"
export QSWEEP_SITE=local
triad="$work/bin/membench --kernel triad --bytes 2GiB --iterations"

# column NAME: that column of the CSV on stdin, which has no commas in its cells.
column() { awk -F, -v name="$1" 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) at = i; next } at { print $at }'; }
median() { sort -g | awk '{ value[NR] = $1 } END { print value[int((NR + 1) / 2)] }'; }
rows() { "$qsweep" aggregate "$@" --partial --format csv 2>/dev/null; }
quietly() { "$qsweep" "$@" >/dev/null 2>>"$work/log" || { tail "$work/log" && return 1; }; }

# gpu_sweep NAME KEYS COMMANDS
gpu_sweep() { echo "return { resources = { gpus = 1 }, results = 'stdout', $2 run = [[$3]] }" >"$1.lua"; }

energy() {
    cc -x c - -ldl -o counter <<'END'
#include <dlfcn.h>
#include <stdio.h>
int main(void) {
    void *nvml = dlopen("libnvidia-ml.so.1", RTLD_NOW), *card;
    int (*start)(void) = dlsym(nvml, "nvmlInit_v2");
    int (*find)(unsigned, void **) = dlsym(nvml, "nvmlDeviceGetHandleByIndex_v2");
    int (*count)(void *, unsigned long long *) = dlsym(nvml, "nvmlDeviceGetTotalEnergyConsumption");
    unsigned long long millijoules;
    return start() || find(0, &card) || count(card, &millijoules) || printf("%llu\n", millijoules) < 0;
}
END
    gpu_sweep energy 'monitor = true, repeats = 3,' "before=\$($work/counter); $triad 3500 >/dev/null
        echo one,nvml_j; echo 1,\$(((\$($work/counter) - before) / 1000))"
    CUDA_VISIBLE_DEVICES=0 quietly run energy.lua
    rows runs/energy --with elapsed_s >energy.csv
    paste <(column elapsed_s <energy.csv) <(column gpu_energy_j <energy.csv) <(column nvml_j <energy.csv) |
        awk '{ printf "a point of %.1f s: gpu_energy_j %.0f, NVML %.0f, %+.2f%%\n", $1, $2, $3, 100 * ($2 / $3 - 1) }'
}

overhead() {
    local options round monitor
    for options in 'triad --bytes 2GiB' 'sum --bytes 2GiB' 'triad --bytes 4MiB'; do
        rm -rf runs/true runs/false alone
        for round in 1 2 3 4 5; do
            # shellcheck disable=SC2086 # several options
            bin/membench --model pinned --kernel $options | column gb_per_s >>alone
            for monitor in true false; do
                gpu_sweep $monitor "monitor = $monitor," "$work/bin/membench --model pinned --kernel $options"
                quietly run $monitor.lua --label "round-$round"
            done
        done
        echo "$options, GB/s: $(median <alone) without qsweep, $(rows runs/false | column gb_per_s | median) in a" \
            "point, $(rows runs/true | column gb_per_s | median) with monitor"
    done
}

sharing() {
    export CUDA_VISIBLE_DEVICES=0
    gpu_sweep shared '' "touch $work/began; $triad 1500"
    echo "alone: $($triad 200 | column gb_per_s) GB/s"
    $triad 2500 >/dev/null &
    sleep 2
    "$qsweep" run shared.lua --label before 2>&1 >/dev/null | grep -i 'wait' || true
    wait
    echo "another process was there first: $(rows runs/shared@before | column gb_per_s) GB/s"
    rm began
    (until [[ -e began ]]; do sleep 0.1; done && $triad 100 >/dev/null) &
    "$qsweep" run shared.lua --label during 2>&1 >/dev/null | grep 'shared with' || true
    wait
    echo "another process came during the point: $(rows runs/shared@during | column gb_per_s) GB/s, after" \
        "$(grep -rh '^#end.*was shared with' runs/shared | wc -l) try that gave no row"
}

# verdicts OLD NEW
verdicts() {
    local status=0
    "$qsweep" compare "runs/membench@$1" "runs/membench@$2" >verdicts.csv 2>/dev/null || status=$?
    echo "$1 against $2: exit $status, $(column verdict <verdicts.csv | sort | uniq -c | xargs)"
}

compare() {
    local run options=(--set bytes=4MiB --repeats 5)
    cp -RL "$root/kernels/membench" .
    for ((run = 0; run <= ${RUNS:-10}; run++)); do
        quietly run membench/sweep.lua "${options[@]}" --label "run-$run"
        ((run == 0)) || verdicts "run-$((run - 1))" "run-$run"
    done
    # A wait of 2,200 cycles in each thread slows the triad of 4 MiB by about 20% on an H100.
    sed -i '/void tuned_triad/,+1s/{$/{ for (long long t = clock64(); clock64() - t < 2200;);/' membench/cuda_kernels.cu
    quietly run membench/sweep.lua "${options[@]}" --label slowed
    verdicts run-0 slowed
    echo "the ratios that were called worse: $(grep 'verdict\|worse' verdicts.csv | column ratio | xargs)"
}

search() {
    local seed start grid_s best winner
    cp "$root"/examples/tune/* .
    grep -v '^ *search =' sweep.lua >grid.lua
    start=$SECONDS
    quietly run grid.lua
    grid_s=$((SECONDS - start))
    best=$(rows runs/grid | column gflops | sort -g | tail -n 1)
    echo "the full grid: $(rows runs/grid | column gflops | wc -l) points, $grid_s s, best $best GFLOP/s"
    for ((seed = 1; seed <= ${SEEDS:-3}; seed++)); do
        sed "s/budget =/seed = $seed, &/" sweep.lua >"seed$seed.lua"
        start=$SECONDS
        quietly run "seed$seed.lua"
        read -r -a winner < <(sed -n 's/.*combinations tried is //p' log | tail -n 1)
        echo "seed $seed: $(rows "runs/seed$seed" | column gflops | wc -l) points, $((SECONDS - start)) s;" \
            "${winner[*]} gave $(rows runs/grid "${winner[@]/#/--where=}" | column gflops) GFLOP/s in the full grid"
    done
}

(($#)) || set -- energy overhead sharing
for part; do
    echo "== $part"
    ("$part")
done
