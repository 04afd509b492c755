# Points that run side by side in one job.
# shellcheck disable=SC2016 # the sweeps' commands expand later
load helpers
load sweeps
load gpu

setup() { enter_sandbox; }
teardown() { qsweep cancel >/dev/null 2>&1 || true; }

# Commands that go on only when $1 points have started.
meet() { echo "until ((\$(wc -l <\"\$TALLY/started\") >= $1)); do sleep 0.02; done"; }
job_process() { cut -d : -f 1 runs/count/local/.jobs/* | head -n 1; }
has_starts() { (($(starts) == $1)); }
nothing_runs_here() { ! grep -qsF "TALLY='$TALLY'" /proc/[0-9]*/cmdline; }

@test "as many points run at once as there are slots, and each gives one row" {
    counting_sweep 9 'resources = { at_once = 3, time = "30s" },' "$(meet 3)"'
        (($(wc -l <"$TALLY/started") - $(wc -l <"$TALLY/finished") <= 3))'
    expect 0 run count.lua --site local
    each_point_once 9
    equals "$(cd runs/count/local/1 && echo *.record)" 'job-1.0.1.1.record job-1.0.1.2.record job-1.0.1.3.record job-1.0.1.record'
    expect 0 aggregate runs --with node_shared
    equals "$(columns node_shared host | sort -u)" "yes ${HOSTNAME%%.*}"
}

@test "each slot has cores of its own" {
    (($(lscpu -p=core | grep -v '#' | sort -u | wc -l) >= 2)) || skip 'hardware: needs two cores'
    counting_sweep 2 'resources = { at_once = 2, time = "30s" },' "$(meet 2)"'
        launch grep Cpus_allowed_list /proc/self/status >>"$TALLY/cpus"'
    expect 0 run count.lua --site local
    expect 0 aggregate runs --with cpu_list
    equals "$(columns cpu_list | sort -u)" "$(cut -f 2 "$TALLY/cpus" | sort)"
}

@test "a slot's cores are whole, next to its card, and in one NUMA domain" {
    for cpu in {0..15}; do
        put "devices/system/cpu/cpu$cpu/topology/thread_siblings_list" "$((cpu % 8)),$((cpu % 8 + 8))"
        put "devices/system/cpu/cpu$cpu/node$((cpu % 8 / 4))/cpulist" ''
    done
    run -0 bash -c 'source "$ROOT/templates/job/cores.sh"; list_cores 0-15
        take_cores 2 4-7,12-15; echo "$qs_taken_cores"
        take_cores 3 ""; echo "$qs_taken_cores"
        take_cores 2 ""; echo "$qs_taken_cores"'
    prints_only $'4,12 5,13\n0,8 1,9 2,10\n6,14 7,15'
}

@test "each slot has free cards of its own" {
    nvidia_cards 3
    compute_on 1
    counting_sweep 2 'resources = { at_once = 2, gpus = 1, cpus_per_task = 1, time = "30s" },' "$(meet 2)"'
        launch env | grep ^CUDA_VISIBLE >>"$TALLY/cards"'
    run qsweep run count.lua --site local
    stop_computing
    equals "$(cut -d = -f 2 "$TALLY/cards" | sort | xargs)" '0 2'
    expect 0 aggregate runs --with gpu_uuid
    has_columns gpu_uuid GPU-00 GPU-20
}

@test "a point that passes its time loses its strays, and its neighbour does not" {
    sweep s <<END
params = { n = { 1, 2 } }, resources = function(p) return { at_once = 2, time = p.n == 1 and "1s" or "30s" } end,
run = [[setsid sleep 600 & echo \$! >"$PWD/stray\$n"
[ \$n = 2 ] || sleep 600
until [ -s "$PWD/stray1" ]; do sleep 0.1; done
while ps -o stat= -p "\$(<"$PWD/stray1")" | grep -q S; do sleep 0.1; done
kill -0 \$!]],
END
    expect 1 run s.lua --site local
    says 'timed out after 1s'
    states_are 'failed done'
}

stops_all_slots() {
    counting_sweep 6 'resources = { at_once = 2 },' 'while [[ $n -gt 2 && ! -e $TALLY/go ]]; do sleep 0.05; done'
    expect 0 submit count.lua --site local
    await has_starts 4
    kill "-$1" "$(job_process)"
    await nothing_runs_here
    await no_point_is_live
    touch "$TALLY/go"
}

@test "a job that is killed takes its slots with it" {
    stops_all_slots KILL
    expect 0 run count.lua --site local
    each_point_once 6
}

@test "a job that starts again skips the points that any slot ended" {
    stops_all_slots TERM
    bash runs/count/local/1/job-1.sh 3>&-
    each_point_once 6
    equals "$(starts)" 8
}

@test "a slot that cannot write stops, and gives no cut row" {
    counting_sweep 4 'resources = { at_once = 2 },' 'head -c 60000 /dev/zero >&2'
    expect 0 render count.lua --site local
    run -1 bash -c 'trap "" XFSZ; ulimit -f 100; bash "$1"' - "$output" 3>&-
    equals "$(states | tr ' ' '\n' | sort | xargs)" 'done done failed failed'
}

@test "builds run side by side, each once, before any point" {
    sweep s <<END
build_params = { opt = { 1, 2 } }, params = { n = { 1, 2 } }, resources = { at_once = 2 }, build_time = "30s",
build = [[echo build >>"$PWD/order"; until ((\$(wc -l <"$PWD/order") >= 2)); do sleep 0.02; done]],
run = [[echo point >>"$PWD/order"]],
END
    expect 0 run s.lua --site local
    equals "$(xargs <order)" 'build build point point point point'
}

@test "one local job runs points with different resources, alone or side by side" {
    counting_sweep 6 'resources = function(p) return { at_once = p.n % 3 + 1 } end,' 'echo "$n:$QSWEEP_SLOTS" >>"$TALLY/slots"'
    expect 0 run count.lua --site local
    each_point_once 6
    equals "$(sort "$TALLY/slots" | xargs)" '1:2 2:2 3:1 4:2 5:2 6:1'
}
