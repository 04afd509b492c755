# Seeded mixes of faults on a real Slurm. SOAK_FAULTS and SOAK_SEED choose how many, and which.
# shellcheck disable=SC2016 # the wrappers and the sweep expand later
load helpers
load sweeps
load cluster

setup_file() { start_cluster; }
teardown_file() { stop_cluster; }
teardown() { empty_queue; }

# An episode takes the next of these: the sweep's own keys, and its number of points where that is fixed.
KINDS=(
    'params = { n = range(1, 16) }, resources = { time = "30m" },|16'
    'params = { n = range(1, 16) }, resources = { time = "30m", at_once = 2 }, derive = { odd = function(p) return p.n % 2 end },
     prepare = { params = "odd", run = "echo made >$PREPARED/input" },|16'
    'params = { n = { 1, 2 } }, resources = { time = "1m" }, repeats = { max = 9 }, metrics = { noisy = "lower" },|18'
    'params = { n = range(1, 40) }, resources = { time = "6m" }, search = { budget = 28 }, metrics = { square = "lower" },|'
)
WRAPPED=(timeout_after timeout_before late_job refusal limit banner squeue_down purged new_state)
DIRECT=(cancel requeue kill_job kill_qsweep second_submit fail_point
    killed_redo killed_forget killed_clean killed_export killed_shell)

setup() {
    enter_cluster
    mkdir armed
    export ARMED=$PWD/armed STRUCK=$PWD/struck
    : >"$STRUCK"
    echo 'return { extends = "lab", limits = { max_jobs = 3, file_lag = "2s" } }' >sites/busy.lua
    STRIKES='strikes() { rm "$ARMED/$1" 2>/dev/null && echo "$1" >>"$STRUCK"; }'
    wrap sbatch <<END
$STRIKES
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
$STRIKES
strikes squeue_down && exit 1
strikes purged && { real "\$@" | grep -E 'PENDING|RUNNING|COMPLETING|CONFIGURING|REQUEUE'; exit 0; }
strikes new_state && { real "\$@" | sed 's/PENDING\|RUNNING/DREAMING/'; exit; }
real "\$@"
END
}

write_sweep() {
    sweep soak <<END
$1 sources = "sites", build = "true", results = "stdout",
run = [[$STRIKES
test -z "\${PREPARED-}" || test -s "\$PREPARED/input"
token=\$\$\$RANDOM; echo "\$n \$REPEAT \$token" >>"\$ARMED/../started"
printf 'square,noisy,token\n%d,%d,%s\n' \$((n * n)) \$((1 + REPEAT % 2)) "\$token"
sleep 0.3; ! strikes fail_point || exit 1]],
END
}

plainly() { PATH=/usr/bin:/bin "$@"; }

start_runner() {
    "$QSWEEP" run soak.lua --site busy >/dev/null 2>>said 3>&- &
    RUNNER=$!
}

# killed NUMBER ARGUMENT...: starts qsweep, and kills it after a time that the number picks.
killed() {
    timeout -s KILL "0.$(printf %02d $(($1 % 30 + 1)))" "$QSWEEP" "${@:2}" >/dev/null 2>>said 3>&- ||
        [[ $? == @(1|2|137) ]] || touch crashed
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
        killed_redo) killed "$2" submit soak.lua --site busy --redo --where n=$(($2 % 4 + 1)) ;;
        killed_forget) killed "$2" forget runs --where n=$(($2 % 4 + 1)) ;;
        killed_clean) killed "$2" clean --all --sources ;;
        killed_export) killed "$2" export runs -o "exported.$2" ;;
        killed_shell) killed "$2" shell soak.lua --site busy --where n=1 -- true ;;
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

# A shell that is killed cannot give its allocation back.
cancel_shells() { plainly squeue -h -O jobid,batchflag | awk '$2 == 0 { print $1 }' | xargs -r scancel; }

reap_runner() {
    kill -0 "$RUNNER" && return 1
    wait "$RUNNER" || [[ $? == @(1|137) ]] || touch crashed
}
settles() { release_requeued && reap_runner; }

episode() {
    local faults=("${WRAPPED[@]}" "${DIRECT[@]}") points=${1##*|}
    rm -rf runs started exported.*
    write_sweep "${1%|*}"
    start_runner
    for _ in {1..16}; do
        sleep "0.$((RANDOM % 5))"
        strike "${faults[RANDOM % ${#faults[@]}]}" "$RANDOM" 2>/dev/null || true
        release_requeued
        ! reap_runner 2>/dev/null || start_runner
    done
    rm -f "$ARMED"/*
    cancel_shells
    await settles 2>/dev/null
    await eval 'release_requeued; cancel_shells; queue_is_empty' || { plainly squeue && false; }
    expect 0 run soak.lua --site busy

    # Each row comes from its point's last start, so none started again after it had finished.
    expect 0 aggregate runs
    equals "$(columns n repeat token square | sort)" \
        "$(columns n repeat | sort -u | awk 'NR == FNR { last[$1 " " $2] = $3; next } { print $0, last[$0], $1 * $1 }' started - | sort)"
    [[ -z $points ]] || equals "$(columns n | wc -l)" "$points"
    # Every success is a row, or one that --redo or forget has voided.
    expect 0 aggregate runs@all
    equals "$(cat runs/soak/busy/*/job-*.record | grep -cE '^#end [^ ]+ [0-9]+ 0 ')" "$(columns n | wc -l)"
    await queue_is_empty
    [[ ! -e crashed ]]
}

@test "under a mix of faults, every point ends with one row and none runs again after finishing" {
    RANDOM=${SOAK_SEED:-1}
    local turn=0
    while (($(wc -l <"$STRUCK") < ${SOAK_FAULTS:-25} || turn < ${#KINDS[@]})); do episode "${KINDS[turn++ % ${#KINDS[@]}]}"; done
    echo "# $(wc -l <"$STRUCK") faults: $(sort "$STRUCK" | uniq -c | xargs)" >&3
}
