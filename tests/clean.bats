# qsweep clean.
# shellcheck disable=SC2016 # the sweeps' commands expand later
load helpers
load sweeps
load cluster

setup_file() { start_cluster; }
teardown_file() { stop_cluster; }
setup() {
    enter_cluster
    STORE=runs/count/local
    echo 1 >input
}
teardown() { touch "${TALLY:-.}/go" && empty_queue; }

BUILDS='sources = "input", build = [[head -c 1048576 /dev/urandom >blob; cp "$SRC/input" .]],'
USES_BUILD='cmp "$BUILD/input" "$SRC/input"'
WAITS='until [[ $(<"$SRC/input") != 1 || -e $TALLY/go ]]; do sleep 0.05; done; '

builds() { find runs -name blob -path '*/build/*' | wc -l; }
snapshots() { find runs -path '*/src/*' -name input | wc -l; }
contents() { find runs -name '.*' -prune -o -printf '%p %s\n' | grep -v ' 4096$' | sort; }

@test "it frees the builds of earlier labels and revisions, and changes no row" {
    counting_sweep 2 "$BUILDS keep = 'saved'," "$USES_BUILD; echo \$n >saved"
    for label in a a b c; do
        echo "$RANDOM$RANDOM" >input
        expect 0 run count.lua --site local --label $label
    done
    expect 0 aggregate runs@all
    local table=$output before
    before=$(contents)
    expect 0 clean --dry-run
    says 'would free 3.' '3 builds' '1 copy of the sources'
    equals "$(grep -c "MiB  $STORE/build/" <<<"$output")" 3
    equals "$(contents)" "$before"
    expect 0 clean
    says 'freed 3.' '--all frees' '--sources frees'
    equals "$(builds) $(snapshots) $(find runs -name saved | wc -l)" '1 3 8'
    expect 0 clean --all --sources
    equals "$(builds) $(snapshots) $(find runs -name saved | wc -l)" '0 1 8'
    expect 0 clean
    says 'nothing to free'
    expect 0 aggregate runs@all
    prints_only "$table"
    expect 0 run count.lua --site local --label c --repeats 2
    equals "$(starts)" 10
}

@test "it frees prepared folders and failed points' folders of earlier runs" {
    sweep s <<<'prepare = { run = "echo 1 >mesh" }, run = [[cp "$PREPARED/mesh" solver.log; false]]'
    expect 1 run s.lua --site local
    expect 0 clean
    equals "$(find runs -name mesh -o -name solver.log | wc -l)" 2
    sweep s <<<'run = "true"'
    expect 0 run s.lua --site local
    expect 0 clean
    says '1 prepared folder' 'failed points'
    equals "$(find runs -name mesh -o -name solver.log)" ''
}

@test "it keeps what a running job of a replaced revision uses" {
    counting_sweep 2 "$BUILDS" "$WAITS$USES_BUILD"
    for site in local lab; do
        rm -rf runs tally/go && : >tally/started && : >tally/finished && echo 1 >input
        expect 0 submit count.lua --site $site
        await has_started 1
        echo 2 >input
        expect 0 submit count.lua --site $site
        expect 0 clean --all --sources
        says 'kept the files of live jobs'
        touch tally/go
        await test_finished 4
    done
}
test_finished() { (($(wc -l <"$TALLY/finished") == $1)); }

@test "it keeps what a rendered script needs until that has run" {
    counting_sweep 1 "$BUILDS" "$USES_BUILD"
    expect 0 render count.lua --site local --label rendered
    local script=$output
    echo 2 >input
    expect 0 run count.lua --site local
    expect 0 clean --all --sources
    bash "$script" 3>&-
    expect 0 clean --all --sources
    equals "$(builds) $(snapshots) $(wc -l <tally/finished)" '0 1 2'
}

@test "it keeps what unfinished jobs use while the scheduler does not answer" {
    counting_sweep 1 "$BUILDS" "$WAITS$USES_BUILD"
    expect 0 submit count.lua --site lab
    await has_started 1
    wrap squeue <<<'echo "Unable to contact slurm controller" >&2; exit 1'
    qsweep clean --all || true
    rm bin/squeue
    equals "$(builds)" 1
}

@test "it puts everything back if a plan appears while it sets things aside" {
    counting_sweep 1 "$BUILDS" "$WAITS$USES_BUILD"
    touch tally/go
    expect 0 run count.lua --site local
    rm tally/go
    wrap mv <<END
((CALL > 1)) || (cd '$PWD' && '$QSWEEP' submit count.lua --site local --repeats 2 >/dev/null 2>&1)
real "\$@"
END
    expect 0 clean --all
    says 'live jobs'
    touch tally/go
    await no_point_is_live
    states_are 'done done'
}

@test "it leaves the sources that a submitter publishes again while it removes their old copy" {
    counting_sweep 1 "$BUILDS" "$USES_BUILD"
    expect 0 run count.lua --site local
    echo 2 >input
    expect 0 run count.lua --site local
    echo 1 >input
    wrap rm <<END
[[ \$1 != -rf || -e '$PWD/once' ]] || (cd '$PWD' && touch once && '$QSWEEP' render count.lua --site local --repeats 2 >script)
real "\$@"
END
    expect 0 clean
    equals "$(snapshots)" 2
    bash "$(<script)"
    states_are 'done done'
}

@test "submitters beside it lose no point" {
    counting_sweep 1 "$BUILDS" "$USES_BUILD"
    expect 0 run count.lua --site local
    while [[ ! -e tally/go ]]; do qsweep clean --all --sources 2>/dev/null || true; done &
    for repeats in {2..9}; do
        echo $((repeats % 2)) >input
        expect 0 run count.lua --site local --repeats "$repeats"
    done
    touch tally/go
    wait $!
    equals "$(starts)" "$(wc -l <tally/finished)"
}

@test "killed at any step, it leaves a store that runs, and the next clean frees the rest" {
    counting_sweep 1 "$BUILDS" "$USES_BUILD"
    local step=0
    for killer in 'mv 1' 'mv 2' 'mv 3' 'mv 4' 'rm 1' 'rm 2'; do
        for _ in 1 2; do
            echo $((++step)) >input
            expect 0 run count.lua --site local
        done
        wrap "${killer% *}" <<<"((CALL != ${killer#* })) || kill -KILL 0; real \"\$@\""
        expect 1 clean --all
        rm "bin/${killer% *}"
        expect 0 run count.lua --site local --repeats 2
        expect 0 clean --all
        equals "$(builds)" 0
    done
}

@test "it knows the builds of a store of format 1, and leaves a user's own files" {
    counting_sweep 1 "$BUILDS"
    expect 0 run count.lua --site local
    local key
    key=$(basename "$(find "$STORE"/build -type l)")
    sed -i -E '/^(format|snapshot|build_keys)\t/d' "$STORE"/*/plan
    echo "use_build $key" >"$STORE"/1/job-1.sh
    mkdir "$STORE"/build/{0123456789ab.1.2,mine}
    expect 0 clean
    [[ -e $STORE/build/$key/blob && -e $STORE/build/mine && ! -e $STORE/build/0123456789ab.1.2 ]]
}

@test "it leaves a store alone while a shell is open in it" {
    counting_sweep 1 "$BUILDS"
    expect 0 run count.lua --site local
    run qsweep shell count.lua --site local -- bash -c "cd '$PWD' && '$QSWEEP' clean --all"
    prints 'a qsweep shell is open'
    equals "$(builds)" 1
}

@test "one submission's folder is refused" {
    counting_sweep 1 "$BUILDS"
    expect 0 run count.lua --site local
    expect 2 clean "$STORE/1" --all
    equals "$(builds)" 1
}
