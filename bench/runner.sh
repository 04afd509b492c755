#!/usr/bin/env bash
# Times the runner's commands on a private Slurm, and a job's cost per point beside GNU parallel.
#   BENCH_POINTS  the sizes, each a multiple of 10
#   OLD_QSWEEP    release 0.1.0, to time its status and summary of the same points
set -euo pipefail
export LC_ALL=C
here=$(cd "$(dirname "$0")" && pwd)
qsweep=${QSWEEP:-$here/../build/qsweep}
work=$(mktemp -d) cluster=$(mktemp -d /tmp/qsweep-slurm.XXXXXX)
trap '"$here/../tests/parts/slurm-testbed" stop "$cluster"; rm -rf "$work" "$cluster"' EXIT
eval "$(TESTBED_MAX_ARRAY=1001 "$here/../tests/parts/slurm-testbed" start "$cluster")"
cd "$work"

# measure NAME SIZE PREPARATION COMMAND...: prints the best time of three to five runs, the peak memory, and
# the calls that name a file, where strace is installed. Sets `best_us`.
measure() {
    local run start took spent=0 calls=-
    best_us=0
    $3
    /usr/bin/time -f %M -o peak "${@:4}" >out 2>&1 || (($? == 1))
    # Tracing every command on a million points would take many minutes.
    if [[ $2 != ???????* || $1 == status,* ]] && command -v strace >/dev/null; then
        $3
        strace -f -o calls -e trace=%file,getdents64 "${@:4}" >out 2>&1 || (($? == 1))
        calls=$(grep -cvE 'resumed>|^[0-9]+ +[-+]{3}' calls)
    fi
    for ((run = 0; run < 3 || (run < 5 && spent < 2000000); run++)); do
        $3
        rm -f out
        start=${EPOCHREALTIME/./}
        "${@:4}" >out 2>&1 || (($? == 1))
        took=$((${EPOCHREALTIME/./} - start))
        spent=$((spent + took)) best_us=$((best_us && best_us < took ? best_us : took))
    done
    printf '%-28s %9s %10.4f %8d %11s\n' "$1" "$2" "${best_us}e-6" $(($(tail -n 1 peak) / 1024)) "$calls"
}

no_store() { scancel --user="$(id -un)" && rm -rf runs && while [[ -n $(squeue -h) ]]; do sleep 0.1; done; }
no_caches() { rm -f runs/grid/bench/.status-cache runs/grid/bench/.sizes; }
no_files() { rm -rf files joblog && mkdir files; }
no_new_files() { rm -rf fresh fresh.lua sites/fresh.lua; }
empty_copy() { rm -rf copy/* && cp runs/grid/bench/store remote copy; }
ratio() { awk "BEGIN { printf \"%.1f\", $1 / $2 }"; }

# What the rendered jobs would have written, with one point in a thousand failed.
# A full job also has the facts of a real node, and a log.
# fake_results FORMAT [full]
fake_results() {
    awk -F '\t' -v format="$1" -v full="${2-}" -v folder=runs/grid/bench/1 'BEGIN { section = format == 1 ? "#" : "#section " }
        $1 == "name" { name = $2 }
        $1 == "script" { script = $2; task = 0 }
        $1 == "pack" {
            file = folder "/" script "." task (format == 1 ? ".1.csv" : ".1.record")
            node = "node" task % 64
            printf "#fact job_id 1_%d\n#fact host %s\n", task, node >file
            if (full) {
                printf "#fact plan %s\n#fact nodes %s\n#fact modules gcc/12.2.0:openmpi/4.1.4\n", name, node >file
                print "#fact cpu AMD EPYC 7763 64-Core Processor" >file
                print format == 1 ? "#fact compiler gcc 12.2.0" : "#fact cpu_list 0-127\n#fact node_shared no" >file
                job_log = folder "/" script "." task ".log"
                printf "" >job_log; close(job_log)
            }
            last = split($2, ends, "-")
            for (row = ends[1]; row <= ends[last]; row++) {
                out = sprintf("seconds,rate\n%.4f,%.1f\n", rand(), 900 + 100 * rand()); status = row % 1000 == 7
                printf "#begin %d\n%sstdout %d\n%s\n%sstderr 0\n\n", row, section, length(out), out, section >file
                printf "#end job %d %d 1798874400000000 5000%s\n", row, status, status ? " exit status 1" : "" >file
            }
            print format == 1 ? "#stop" : "#last finished" >file
            close(file); task++
        }' runs/grid/bench/1/plan
}

mkdir sites bin
# Runs the far side here, so that fetch is timed without a network.
# shellcheck disable=SC2016 # for the stand-in to expand
printf '#!/bin/bash\nexec bash -c "${!#}"\n' >bin/ssh && chmod +x bin/ssh
printf 'GPU 0: NVIDIA L40S (UUID: GPU-0a1b)\n' >gpus.txt
echo 'return { scheduler = "slurm", directives = { "--hold" } }' >sites/bench.lua
printf '%-28s %9s %10s %8s %11s\n' command points seconds peak_mb file_calls
for points in ${BENCH_POINTS:-10 10000 1000000}; do
    cat >grid.lua <<END
return { params = { size = range(1, $points // 10), block = pow2(32, 512), mode = { "copy", "triad" } },
  run = [[./solver "\$size" "\$block" "\$mode"]], results = "stdout", metrics = { rate = "higher" } }
END
    sweep=(grid.lua --site bench)
    measure plan "$points" no_store "$qsweep" plan "${sweep[@]}"
    measure submit "$points" no_store "$qsweep" submit "${sweep[@]}"
    measure 'status, queued' "$points" true "$qsweep" status
    measure cancel "$points" true "$qsweep" cancel
    measure render "$points" no_store "$qsweep" render "${sweep[@]}"
    render_us=$best_us
    fake_results 2
    measure 'status, done' "$points" no_caches "$qsweep" status
    status_us=$best_us
    measure 'status, again' "$points" true "$qsweep" status
    again_us=$best_us
    measure 'du of the store' "$points" true du -s runs
    measure 'status --points' "$points" true "$qsweep" status --points
    measure logs "$points" true "$qsweep" logs
    measure 'plan, done' "$points" true "$qsweep" plan "${sweep[@]}"
    measure aggregate "$points" true "$qsweep" aggregate runs
    measure summary "$points" true "$qsweep" summary runs
    summary_us=$best_us
    measure compare "$points" true "$qsweep" compare runs runs
    measure report "$points" true "$qsweep" report runs -o report.html
    if ((points <= 10000)); then
        mkdir -p copy && printf 'host\tfar\npath\t%s\n' "$PWD/runs/grid/bench" >remote
        HOME=$PWD PATH=$PWD/bin:$PATH measure 'fetch, all of it' "$points" empty_copy "$qsweep" fetch copy
        HOME=$PWD PATH=$PWD/bin:$PATH measure 'fetch, nothing new' "$points" true "$qsweep" fetch copy
    fi
    fake_results 2 full
    measure 'status, full jobs' "$points" no_caches "$qsweep" status
    full_status_us=$best_us
    measure 'status, full jobs, again' "$points" true "$qsweep" status
    measure 'summary, full jobs' "$points" true "$qsweep" summary runs
    full_summary_us=$best_us
    if ((points == 10000)); then
        # shellcheck disable=SC2016 # for the inner shell to expand
        measure 'bash loop, a file each' "$points" no_files bash -c 'for i in {1..10000}; do echo "$i" >"files/$i"; done'
        verdicts+=("the bash loop takes $(ratio "$best_us" "$render_us")x render and $(ratio "$best_us" "$status_us")x status (target 4x)")
    fi
    if [[ -n ${OLD_QSWEEP-} ]]; then
        measure '0.1.0: plan' "$points" no_store "$OLD_QSWEEP" plan "${sweep[@]}"
        measure '0.1.0: submit' "$points" no_store "$OLD_QSWEEP" submit "${sweep[@]}"
        measure '0.1.0: render' "$points" no_store "$OLD_QSWEEP" render "${sweep[@]}"
        fake_results 1
        measure '0.1.0: status, done' "$points" true "$OLD_QSWEEP" status
        old_us=$best_us
        measure '0.1.0: aggregate' "$points" true "$OLD_QSWEEP" aggregate runs
        measure '0.1.0: summary' "$points" true "$OLD_QSWEEP" summary runs
        verdicts+=("at $points points, 0.1.0 takes $(ratio "$old_us" "$status_us")x a first status, $(ratio \
            "$old_us" "$again_us")x a later one, and $(ratio "$best_us" "$summary_us")x summary")
        fake_results 1 full
        measure '0.1.0: status, full jobs' "$points" true "$OLD_QSWEEP" status
        old_us=$best_us
        measure '0.1.0: summary, full jobs' "$points" true "$OLD_QSWEEP" summary runs
        verdicts+=("with full jobs, it takes $(ratio "$old_us" "$full_status_us")x a first status, and $(ratio \
            "$best_us" "$full_summary_us")x summary")
    fi
done

for command in 'site list' 'site show irene' 'site show local' 'site new fresh' 'site check slurm' 'sweep list' \
    'sweep new fresh' 'gpus gpus.txt' --help; do
    # shellcheck disable=SC2086 # several words
    measure "$command" - no_new_files "$qsweep" $command
done

cat >tiny.lua <<'END'
return { params = { n = range(1, 1000) }, run = [[printf 'n,one\n%s,1\n' "$n"]], results = "stdout" }
END
measure 'run, local' 1000 no_store "$qsweep" run tiny.lua --site local
ours_us=$best_us
verdicts+=("1000 points leave $(find runs -type f | wc -l) files, at $(ratio "$ours_us" 1000000) ms a point")
if command -v parallel >/dev/null; then
    # shellcheck disable=SC2046 # a word for each number
    measure 'GNU parallel -j1' 1000 no_files parallel -j1 --joblog joblog --results files 'printf "n,one\n%s,1\n" {}' ::: $(seq 1000)
    verdicts+=("GNU parallel takes $(ratio "$best_us" 1000000) ms a point, which is $(ratio "$best_us" "$ours_us")x")
fi
printf '%s\n' "${verdicts[@]}"
