# What a prepare step sees, and what its points get.
# shellcheck disable=SC2016 # the sweeps' commands expand later
load helpers
load sweeps

setup() { enter_sandbox; }

@test "a prepare step runs once for each of its values, with its own resources and launch" {
    sweep s <<END
params = { mesh = { "a", "b" }, n = { 1, 2 } }, repeats = 2, extract = { saw = "saw (.*)" },
prepare = { params = { "mesh" }, resources = { tasks = 2 },
  run = [[echo "\$mesh \${n-none}" >>"$PWD/made"; launch echo "\$mesh" >ranks]] },
run = [[echo saw \$TASKS \$(<"\$PREPARED/ranks")]],
END
    expect 0 run s.lua --site local
    expect 0 run s.lua --site local --set n=3
    equals "$(paste -sd , made)" 'a none,b none'
    expect 0 aggregate runs
    equals "$(columns mesh saw | sort | uniq -c | xargs)" '6 a 1 a a 6 b 1 b b'
}

@test "a prepare step that uses the build sees it and its values" {
    sweep s <<'END'
build_params = { opt = { 1, 2 } }, build = [[echo "built$opt" >made]], extract = { saw = "saw (.*)" },
prepare = { run = [[echo "$opt $(<"$BUILD/made")" >state]] }, run = [[echo "saw $(<"$PREPARED/state")"]],
END
    expect 0 run s.lua --site local
    expect 0 aggregate runs
    has_columns 'opt saw' '1 1 built1' '2 2 built2'
}

@test "a failed prepare step fails only its points, with its reason, and keeps its folder" {
    sweep s <<'END'
params = { mesh = { "good", "bad" }, n = { 1, 2 } }, run = "true",
prepare = { params = { "mesh" }, run = [[echo trace >mesher.log; [ $mesh = good ] || { echo "error: hole in $mesh" >&2; exit 3; }]] },
END
    expect 1 run s.lua --site local
    says 'the prepare step failed with exit status 3: error: hole in bad'
    states_are 'done done failed failed'
    expect 0 logs
    prints 'its folder is kept as'
    equals "$(cat runs/s/local/1/failed/prepare-*/mesher.log)" trace
}

@test "a prepare step that passes its time is not published" {
    sweep s <<<'run = "true", prepare = { run = [[trap "exit 0" TERM; sleep 60 & wait]], resources = { time = "1s" } }'
    expect 1 run s.lua --site local
    says 'the prepare step timed out after 1s'
    [[ -z $(ls runs/s/local/prepared) ]]
}

@test "a prepare step may not write into the build" {
    sweep s <<<'build = "true", run = "true", prepare = { run = [[touch "$BUILD/mesh"]] }'
    expect 1 run s.lua --site local
    says 'a change to $BUILD' 'write only in $PREPARED'
}

@test "launch in a build says where it belongs" {
    sweep s <<<'build = "launch true", run = "true"'
    expect 1 run s.lua --site local
    says 'launch does not work in build' 'prepare'
}
