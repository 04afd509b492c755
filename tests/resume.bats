# Running again does only what is new or failed, whatever happened before. These run on this machine.
# shellcheck disable=SC2016 # the sweeps' commands expand later
load helpers
load sweeps

setup() { enter_sandbox; }
teardown() { qsweep cancel . 2>/dev/null || true; }

# Point 2 waits for the file `go`.
gated_sweep() { counting_sweep "$1" '' 'while [[ $n == 2 && ! -e $TALLY/go ]]; do sleep 0.05; done'; }

@test "a second run, a new value and a new repeat run only what is new" {
    counting_sweep 3
    expect 0 run count.lua --site local
    expect 0 run count.lua --site local
    equals "$(ls -d runs/count/local/[0-9]*)" runs/count/local/1
    sed -i 's/range(1, 3)/{ 4, 3, 2, 1 }, }, resources = { time = "1m"/' count.lua
    expect 0 run count.lua --site local
    each_point_once 4
    expect 0 plan count.lua --site local --repeats 2
    has_columns 'points done to_run' '8 4 4'
    expect 0 run count.lua --site local --repeats 2
    equals "$(starts)" 8
}

@test "a failed point is tried once for each run" {
    counting_sweep 3 '' '[[ $n != 2 || -e $TALLY/mended ]]'
    expect 1 run count.lua --site local
    equals "$(starts)" 3
    touch "$TALLY/mended"
    expect 0 run count.lua --site local
    equals "$(starts)" 4
    each_point_once 3
}

@test "an edited source is a new revision, and going back runs nothing" {
    mkdir code
    echo 1 >code/value
    echo 'return { sources = { "." }, run = [[cat "$SRC/value"]], extract = { v = "(.+)" } }' >code/sweep.lua
    cd code
    expect 0 run . --site local
    mkdir .git && touch .git/HEAD .sweep.lua.swp && echo '-- a comment' >>sweep.lua
    expect 0 run . --site local
    never_says submitted
    echo 2 >value
    expect 0 run . --site local
    expect 0 aggregate runs
    has_columns 'sweep v' 'code 2'
    echo 1 >value
    expect 0 run . --site local
    never_says submitted
    expect 0 aggregate runs
    has_columns v 1
    expect 0 aggregate runs@all
    has_columns v 1 2
}

@test "a label, the environment, a script's content and an external file each measure afresh" {
    counting_sweep 1 'external = { "big" },'
    mkdir big && touch big/input vars.sh
    site() { echo "return { scheduler = 'local', scripts = 'vars.sh', $1 }" >x.lua; }
    runs_so_far() { expect 0 run count.lua --site x.lua "${@:2}" && equals "$(starts)" "$1"; }
    site '' && runs_so_far 1
    site 'description = "same setup", limits = { poll = "5s" }' && runs_so_far 1
    runs_so_far 2 --label night
    runs_so_far 2 --label night
    site 'env = { A = "1" }' && runs_so_far 3
    echo 'B=1' >vars.sh && runs_so_far 4
    echo more >big/input && runs_so_far 5
    runs_so_far 5
}

@test "an external file that changes under a job gives no row, and nor does one that changed while it waited" {
    counting_sweep 3 'external = { "solver", "inputs" },' '[[ $n != 2 || -e $TALLY/go ]] || echo new >"$TALLY/../solver"'
    mkdir -p inputs/deep && touch solver inputs/deep/mesh
    expect 1 run count.lua --site local
    says 'solver has changed under the job'
    states_are 'done failed failed'

    expect 0 render count.lua --site local
    echo new >inputs/deep/mesh
    run -1 bash "$output"
    expect 1 status
    says 'inputs has changed since the job was submitted'
    equals "$(starts)" 2
}

@test "an external file that an older one replaces, or that changes deep in a folder, gives no row either" {
    local change
    for change in 'mv older solver' 'cp -p older solver' 'ln -sf older solver' 'cp -p older inputs/deep/mesh'; do
        rm -rf runs solver && mkdir -p inputs/deep && echo one | tee solver >inputs/deep/mesh
        echo two >older && touch -d yesterday older
        sweep s <<<"external = { 'solver', 'inputs' }, run = [[cd '$PWD' && $change]]"
        expect 1 run s.lua --site local
        says 'has changed under the job'

        rm -r runs solver && echo one | tee solver >inputs/deep/mesh
        echo two >older && touch -d yesterday older
        expect 0 render s.lua --site local
        $change
        run -1 bash "$output"
        expect 1 status
        says 'has changed since the job was submitted'
    done
}

@test "a link on the way to an external folder that is turned elsewhere stops the job" {
    mkdir -p v1/inputs v2/inputs && touch v1/inputs/one v2/inputs/two && ln -s v1 current
    sweep s <<<'external = "current/inputs", run = "true"'
    sleep 1 # so that only the link is as new as the plan
    expect 0 render s.lua --site local
    ln -sfn v2 current
    run -1 bash "$output"
    expect 1 status
    says 'inputs has changed since the job was submitted'
}

@test "a node's own copy of an external file may differ, unless it changed after the plan" {
    local own
    own=$(mktemp -d -p /dev/shm)
    [[ $(stat -c %d "$own") != "$(stat -c %d .)" ]] || skip 'no second file system'
    echo login >"$own/input"
    sweep s <<<"external = '$own/input', run = 'true'"
    expect 0 render s.lua --site local
    local script=$output
    echo node >"$own/input"
    run -1 bash "$script"
    touch -d '1 minute' runs/s/local/1/plan
    run bash "$script"
    rm -r "$own"
    equals "$status" 0
}

@test "builds that make inside the sources do not see each other's files" {
    touch input
    sweep s <<'END'
sources = "input", build_params = { opt = { "a", "b" } }, build = [[cd "$SRC"; [ -e program ] || echo "$opt" >program]],
run = [[cat "$SRC/program"]], extract = { built_with = "(.+)" },
END
    expect 0 run s.lua --site local
    expect 0 aggregate runs
    has_columns 'opt built_with' 'a a' 'b b'
}

@test "asking for other memory measures afresh and replaces the row" {
    counting_sweep 1 'resources = { memory = "10MiB" },'
    expect 0 run count.lua --site local
    sed -i 's/10MiB/20MiB/' count.lua
    expect 0 run count.lua --site local
    equals "$(starts)" 2
    expect 0 aggregate runs
    has_columns n 1
}

@test "mending a pattern reruns nothing" {
    counting_sweep 2 'expect = "cube",'
    expect 1 run count.lua --site local
    sed -i 's/"cube"/"sqaure"/' count.lua
    expect 1 run count.lua --site local
    says 'have changed, and refuse the output of 2 finished points'
    sed -i 's/"sqaure"/"square"/' count.lua
    expect 0 run count.lua --site local
    each_point_once 2
}

@test "a point that a new reading refuses runs again when the command is repeated" {
    counting_sweep 2 '' '[[ $n != 2 || -e $TALLY/mended ]] || echo "# ECC error"'
    expect 0 run count.lua --site local
    sed -i 's/results =/reject = "ECC", &/' count.lua
    touch "$TALLY/mended"
    expect 1 run count.lua --site local
    expect 0 run count.lua --site local
    equals "$(starts)" 3
}

@test "a failed value counts as missing until it is taken out of the sweep's file" {
    counting_sweep 3 '' '[[ $n != 3 ]]'
    expect 1 run count.lua --site local
    expect 0 run count.lua --site local --set n=1
    expect 1 aggregate runs
    sed -i 's/range(1, 3)/range(1, 2)/' count.lua
    expect 0 run count.lua --site local
    each_point_once 2
    expect 0 status
}

@test "another compiler on the PATH or in CC, or a label, builds afresh" {
    sweep s <<<"build = [[command -v \$CC >>'$PWD/builds']], run = 'true'"
    mkdir other && ln -s /bin/true other/gcc
    for _ in 1 2; do
        expect 0 run s.lua --site local
        PATH=$PWD/other:$PATH expect 0 run s.lua --site local
        CC=/bin/echo expect 0 run s.lua --site local
        expect 0 run s.lua --site local --label again
    done
    equals "$(xargs <builds)" "$(command -v gcc) $PWD/other/gcc /bin/echo $(command -v gcc)"
}

@test "workstations that share a store each measure, and stand side by side while their code is the same" {
    unshare -ru true || skip 'no user namespaces'
    on() { unshare -ru bash -c 'hostname "$0" && "$QSWEEP" run count.lua --site local' "$1" 3>&-; }
    counting_sweep 1
    on alpha && on beta
    expect 0 aggregate runs
    has_columns host alpha beta
    expect 0 summary runs --metric square
    has_columns host alpha beta
    expect 0 report runs -o hosts.svg --y square
    holds "$(<hosts.svg)" '>alpha (' '>beta ('
    counting_sweep 1 '' true
    on beta
    expect 0 aggregate runs
    has_columns host beta
}

@test "results of another store that was copied over this one are refused" {
    counting_sweep 2
    expect 0 run count.lua --site local --set n=1
    expect 0 run count.lua --site local --set n=2 --dir other
    cp other/count/local/1/*.record runs/count/local/1
    expect 1 aggregate runs
    says 'belongs to another store'
    lacks "$output" ',4,4'
}

@test "a rendered script works by hand, and its points are not run again" {
    counting_sweep 2
    expect 0 render count.lua --site local
    states_are 'new new'
    (cd / && bash "$OLDPWD/$output")
    expect 0 run count.lua --site local
    each_point_once 2
}

@test "a submit outlives its terminal's session, and a second one adds nothing" {
    gated_sweep 3
    setsid -w bash -c '"$QSWEEP" submit count.lua --site local; kill -HUP 0' 3>&- || true
    await has_started 2
    states_are 'done running running'
    expect 0 submit count.lua --site local
    says '1 were done and 2 in the queue already'
    touch "$TALLY/go"
    expect 0 run count.lua --site local
    each_point_once 3
}

@test "local jobs of different sweeps take turns" {
    for name in a b c; do
        sweep $name <<<"params = { n = { 1, 2 } }, run = [[mkdir '$PWD/busy'; sleep 0.2; rmdir '$PWD/busy']]"
        qsweep submit $name.lua --site local &
    done
    wait
    await no_point_is_live
    states_are 'done done done done done done'
}

@test "cancel stops a local job, and keeps what is done" {
    gated_sweep 3
    expect 0 submit count.lua --site local
    await has_started 2
    expect 0 cancel
    says 'cancelled 1 job'
    expect 1 status --points
    has_columns 'n reason' '1 ' '2 the job was stopped during this point' '3 the job was stopped before this point'
    touch "$TALLY/go"
    expect 0 run count.lua --site local
    each_point_once 3
}

@test "Ctrl-C stops local work" {
    gated_sweep 3
    "$QSWEEP" run count.lua --site local 2>said 3>&- &
    await has_started 2
    kill -INT $!
    wait $! || true
    holds "$(<said)" interrupted
    states_are 'done failed failed'
}

@test "after kill -9 of a local job, its point is killed before the next job starts" {
    gated_sweep 3
    expect 0 submit count.lua --site local
    await has_started 2
    expect 0 status --points --where n=1
    kill -KILL "$(columns job_id)"
    await states_are 'done failed failed'
    expect 0 submit count.lua --site local
    await eval '(($(starts) == 3))'
    touch "$TALLY/go"
    expect 0 run count.lua --site local
    each_point_once 3
    [[ -z $(find runs -name '*.tmp') ]]
}

@test "eight runs at once run each point once" {
    counting_sweep 20
    local runners=()
    for _ in {1..8}; do
        qsweep run count.lua --site local >/dev/null &
        runners+=($!)
    done
    for runner in "${runners[@]}"; do wait "$runner"; done
    each_point_once 20
}

@test "a results file cut at any byte gives only whole, right rows" {
    counting_sweep 2
    expect 0 run count.lua --site local
    local file=runs/count/local/1/job-1.0.1.record length ends
    cp $file whole
    for ((length = $(grep -abm1 '^#begin' whole | cut -d: -f1); length < $(wc -c <whole); length += 3)); do
        head -c $length whole >$file
        ends=$(head -n "$(wc -l <$file)" $file | grep -c '^#end' || true)
        equals "$(qsweep aggregate runs --partial 2>/dev/null | tail -n +2 | cut -d, -f11,16-)" "$(printf '1,1,2\n2,4,4\n' | head -n "$ends")"
    done
}

@test "a job that cannot write its results stops, and gives no cut row" {
    counting_sweep 40 '' 'head -c 8000 /dev/zero | tr "\0" . >&2'
    (ulimit -f 160 && expect 1 run count.lua --site local)
    (($(starts) < 40))
    expect 1 aggregate runs
    local kept
    kept=$(columns n | wc -l)
    head -n "$kept" "$TALLY/finished" >recorded && mv recorded "$TALLY/finished"
    expect 0 run count.lua --site local
    each_point_once 40
}

@test "on a full disk qsweep says so and submits nothing, and a job passes no cut output" {
    unshare -rm true || skip 'no user namespaces'
    counting_sweep 3 '' '[[ $n != 2 || -e $TALLY/room ]] || { yes 7,7 || exit 0; }'
    mkdir disk
    cat >steps <<'END'
mount -t tmpfs -o size=400k none disk
cat /dev/zero >disk/filler 2>/dev/null
"$QSWEEP" run count.lua --site local --dir disk/runs; echo "full: $? $(wc -l <"$TALLY/started")"
rm disk/filler
"$QSWEEP" run count.lua --site local --dir disk/runs >/dev/null; echo "filling: $?"
touch "$TALLY/room"
"$QSWEEP" run count.lua --site local --dir disk/runs >/dev/null; echo "room: $?"
cp -a disk/runs runs
END
    run --separate-stderr unshare -rm bash steps
    prints 'full: 1 0' 'filling: 1' 'room: 0'
    says 'No space left on device'
    each_point_once 3
}

@test "a store that is moved under its job loses nothing, and builds again" {
    counting_sweep 3 'build = [[pwd >home]],' \
        'test -d "$(<"$BUILD/home")"; while [[ $n == 2 && ! -e $TALLY/go ]]; do sleep 0.05; done'
    expect 0 submit count.lua --site local
    await has_started 2
    mv runs 'moved 100%'
    states_are 'done running running' 'moved 100%'
    touch "$TALLY/go"
    await no_point_is_live 'moved 100%'
    expect 0 run count.lua --site local --dir 'moved 100%'
    each_point_once 3 'moved 100%'
}

@test "a copy that is made under a job runs the points that it lacks, once the original's job has ended" {
    counting_sweep 2 '' 'while [[ $n == 2 && ! -e $TALLY/go ]]; do sleep 0.05; done'
    expect 0 submit count.lua --site local
    await has_started 2
    cp -r runs copy
    expect 1 submit count.lua --site local --dir copy
    says '1 were done and 0 in the queue' '1 unknown, and not submitted again: this store is a copy'
    touch "$TALLY/go"
    await no_point_is_live
    each_point_once 2
    expect 0 run count.lua --site local --dir copy
    equals "$(paste -sd ' ' "$TALLY/started")" '1 2 2'
}

@test "a store of a later format, or with a damaged plan, is refused and left alone" {
    counting_sweep 1
    expect 0 run count.lua --site local
    sed -i '$d' runs/count/local/1/plan
    expect 1 run count.lua --site local
    says 'runs/count/local/1/plan: the plan is cut short'
    sed -i '1s/2$/99/' runs/count/local/store
    expect 1 status
    says 'format 99' 'newer qsweep'
    equals "$(starts)" 1
}

@test "a terminal gets a progress bar, and a pipe plain lines" {
    counting_sweep 4 '' 'sleep 0.8'
    run script -qec "$QSWEEP run count.lua --site local" /dev/null
    holds "$output" $'\r[#####' '/4 done'
    expect 0 run count.lua --site local --label again
    says '/4 done, '
    never_says $'\r'
}

@test "a rendered script runs nothing once its points are planned again" {
    counting_sweep 3
    local first second other
    other=$(qsweep render count.lua --site local --set n=3)
    first=$(qsweep render count.lua --site local --set n=1,2)
    second=$(qsweep render count.lua --site local --set n=1,2)
    run -1 bash "$first"
    bash "$other"
    equals "$(starts)" 1
    expect 0 run count.lua --site local
    run -1 bash "$second"
    holds "$(<"${second%.sh}.0.log")" 'its points were planned again'
    each_point_once 3
}

@test "a mended reading also holds for the other labels of that revision" {
    sweep s <<<'run = [[echo time 5; echo rate 100]], extract = { t = "rate (.*)" }, metrics = { t = "lower" }'
    expect 0 run s.lua --site local --label old
    sed -i 's/"rate /"time /' s.lua
    expect 0 run s.lua --site local --label new
    expect 0 compare runs@old runs@new
    has_columns 'old new' '5 5'
    sed -i 's/"time /"rate /' s.lua
    expect 0 run s.lua --site local --label old
    expect 0 aggregate runs
    has_columns t 100 100
}

@test "points from before derive was edited are left out, and those of other values stay" {
    sweep s <<'END'
params = { n = { 1, 2 } }, derive = { share = function(p) return 200 // p.n end },
run = [[printf 't\n%d\n' "$share"]], results = "stdout", metrics = { t = "lower" },
END
    expect 0 run s.lua --site local --repeats 2
    sed -i s/200/400/ s.lua
    expect 0 run s.lua --site local
    expect 0 run s.lua --site local --set n=4
    expect 0 summary runs --baseline n=1
    has_columns 'n share speedup' '1 400 1' '2 200 2' '4 100 4'
    says 'left out 4 points from before derive was changed'
    expect 0 aggregate runs@all
    has_columns t 200 200 100 100 400 200 100
    states_are 'done done done'

    cp -a runs copy && sed -i 's/400/800/; s/{ 1, 2 }/{ 1 }/' s.lua
    expect 0 run s.lua --site local
    expect 0 aggregate copy runs
    has_columns 'n t' '1 800' '4 100'
}

@test "objects that were made by hand are made again, and other files keep their order" {
    mkdir -p src/__pycache__
    printf '#include <stdio.h>\nint main(void) { printf("v\\n%%d\\n", V); }\n' >src/main.c
    printf 'bench: main.o notes\n\tcc main.o -o bench\nnotes: notes.in\n\tfalse\n' >src/Makefile
    touch -d yesterday src/notes.in && touch src/notes
    make -sC src CFLAGS=-DV=0
    sweep s <<'END'
sources = "src", build_params = { given = { 1, 2 } }, build = [[make -C "$SRC/src" CFLAGS="-DV=$given"]],
run = [["$SRC/src/bench"]], results = "stdout",
END
    expect 0 run s.lua --site local
    expect 0 aggregate runs
    has_columns 'given v' '1 1' '2 2'
    touch src/__pycache__/m.pyc
    expect 0 plan s.lua --site local
    has_columns to_run 0
}

@test "an external folder may have a dangling link and gain a cache, but must not hold the store" {
    mkdir -p inputs/lib && touch inputs/lib/m.py && ln -s /absent inputs/old
    sweep s <<<"external = 'inputs', run = [[mkdir '$PWD/inputs/lib/__pycache__']]"
    expect 0 run s.lua --site local
    expect 0 run s.lua --site local
    never_says submitted
    sed -i "s/'inputs'/'.'/" s.lua
    expect 2 run s.lua --site local
    says 'holds the run store'
}

@test "a mistyped reading reruns nothing under a label that had finished" {
    counting_sweep 1 'expect = "square",'
    expect 0 run count.lua --site local --label mon
    sed -i 's/expect = "square"/expect = "sqare"/' count.lua
    expect 1 run count.lua --site local --label tue
    expect 1 run count.lua --site local --label mon
    says 'have changed, and refuse'
    equals "$(starts)" 2
}
