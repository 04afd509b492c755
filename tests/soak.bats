# Seeded mixes of faults on a real Slurm. SOAK_FAULTS and SOAK_SEED choose how many, and which.
# shellcheck disable=SC2016 # the wrappers and the sweep expand later
load helpers
load sweeps
load cluster

setup_file() { start_cluster; }
teardown_file() { stop_cluster; }
teardown() { empty_queue; }

POINTS=16
WRAPPED=(timeout_after timeout_before late_job refusal limit banner squeue_down purged new_state)
DIRECT=(cancel requeue kill_job kill_qsweep second_submit fail_point)

setup() {
    enter_cluster
    mkdir armed
    export ARMED=$PWD/armed STRUCK=$PWD/struck
    : >"$STRUCK"
    echo 'return { extends = "lab", limits = { max_jobs = 3, file_lag = "2s" } }' >sites/busy.lua
    local strikes='strikes() { rm "$ARMED/$1" 2>/dev/null && echo "$1" >>"$STRUCK"; }'
    wrap sbatch <<END
$strikes
say() { echo "sbatch: error: \$1" >&2; exit 1; }
strikes timeout_after && { real "\$@" >/dev/null; say 'Socket timed out on send/recv operation'; }
strikes timeout_before && say 'Socket timed out on send/recv operation'
strikes late_job && { (sleep 1.5; real "\$@") >/dev/null 2>&1 & say 'Socket timed out on send/recv operation'; }
strikes refusal && say 'Invalid qos specification'
strikes limit && say QOSMaxSubmitJobPerUserLimit
strikes banner && { echo 'Mind the quota'; echo "\$(real "\$@");testbed"; exit; }
real "\$@"
END
    wrap squeue <<END
$strikes
strikes squeue_down && exit 1
strikes purged && { real "\$@" | grep -E 'PENDING|RUNNING|COMPLETING|CONFIGURING|REQUEUE'; exit 0; }
strikes new_state && { real "\$@" | sed 's/PENDING\|RUNNING/DREAMING/'; exit; }
real "\$@"
END
    sweep soak <<END
params = { n = range(1, $POINTS) }, resources = { time = "30m" }, build = "true", results = "stdout",
run = [[$strikes
token=\$\$\$RANDOM; echo "\$n \$token" >>"\$ARMED/../started"
printf 'square,token\n%d,%s\n' \$((n * n)) "\$token"
sleep 0.3; ! strikes fail_point || exit 1]],
END
}

plainly() { PATH=/usr/bin:/bin "$@"; }

start_runner() {
    "$QSWEEP" run soak.lua --site busy >/dev/null 2>>said 3>&- &
    RUNNER=$!
}

strike() {
    local job
    job=$(plainly squeue -hr -t running -o %i | shuf -n 1 --random-source=<(yes "$2"))
    case $1 in
        cancel) [[ -n $job ]] && plainly scancel "$job" ;;
        requeue) [[ -n $job ]] && scontrol requeue "$job" ;;
        kill_job) [[ -n $job ]] && plainly scancel --signal=KILL --full "$job" ;;
        kill_qsweep) kill -KILL "$RUNNER" ;;
        second_submit) qsweep submit soak.lua --site busy 2>>said || (($? == 1)) || touch crashed ;;
        *) touch "$ARMED/$1" && return 1 ;;
    esac && echo "$1" >>"$STRUCK"
}

# Slurm holds a requeued job back for two minutes.
release_requeued() {
    local job
    for job in $(plainly squeue -hr -o '%i %r' | sed -n 's/ BeginTime$//p'); do
        scontrol update JobId="$job" StartTime=now || true
    done
}

reap_runner() {
    kill -0 "$RUNNER" && return 1
    wait "$RUNNER" || [[ $? == @(1|137) ]] || touch crashed
}
settles() { release_requeued && reap_runner; }

episode() {
    local faults=("${WRAPPED[@]}" "${DIRECT[@]}") rows=() n
    rm -rf runs started
    start_runner
    for _ in {1..16}; do
        sleep "0.$((RANDOM % 5))"
        strike "${faults[RANDOM % ${#faults[@]}]}" "$RANDOM" 2>/dev/null || true
        release_requeued
        ! reap_runner 2>/dev/null || start_runner
    done
    rm -f "$ARMED"/*
    await settles 2>/dev/null
    await eval 'release_requeued; queue_is_empty'
    expect 0 run soak.lua --site busy

    # Each row comes from its point's last start, so none started again after it had finished.
    for ((n = 1; n <= POINTS; n++)); do rows+=("$n $((n * n)) $(sed -n "s/^$n //p" started | tail -n 1)"); done
    expect 0 aggregate runs
    has_columns 'n square token' "${rows[@]}"
    equals "$(cat runs/soak/busy/*/job-*.record | grep -cE '^#end [^ ]+ [0-9]+ 0 ')" "$POINTS"
    await queue_is_empty
    [[ ! -e crashed ]]
}

@test "under a mix of faults, every point ends with one row and none runs again after finishing" {
    RANDOM=${SOAK_SEED:-1}
    while (($(wc -l <"$STRUCK") < ${SOAK_FAULTS:-25})); do episode; done
    echo "# $(wc -l <"$STRUCK") faults: $(sort "$STRUCK" | uniq -c | xargs)" >&3
}
