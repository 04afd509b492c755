# Stores that a release has written stay readable, and their points stay done. Never rewrite these fixtures.
load helpers
load sweeps

setup() {
    enter_sandbox
    cp -R "$ROOT/tests/fixtures/store-1/." .
}

@test "a store of format 1 opens whole" {
    expect 1 aggregate stored
    says '1 point is missing'
    has_columns 'site host repeat opt n half product' 'lab node1 1 -O2 1 0.5 7' 'lab node1 1 -O2 2 1 14' \
        'lab node1 1 -O2 3 1.5 21' 'lab node1 2 -O2 1 0.5 7' 'lab node1 2 -O2 2 1 14'
    states_are 'done done done done done failed' stored
}

@test "its revision, setup and points keep their identities" {
    mkdir bin && ln -s /bin/true bin/squeue
    PATH=$PWD/bin:$PATH expect 0 plan old.lua --site lab.lua --dir stored
    has_columns 'points done to_run' '6 5 1'
}

@test "a setup of format 1 on a built-in site keeps its name, though the site names no versions now" {
    mkdir bin && ln -s /bin/true bin/squeue
    cp -R "$ROOT/tests/fixtures/store-1-irene/." .
    PATH=$PWD/bin:$PATH expect 0 plan one.lua --site irene --account a --partition v100 --dir stored
    has_columns 'points done' '1 1'
}

@test "a store of format 2 opens whole, with its slots, files, redone and forgotten points" {
    cp -R "$ROOT/tests/fixtures/store-2" .
    expect 1 aggregate store-2/stored
    says '1 point was replaced' '1 point was forgotten' '1 point is missing'
    has_columns 'job_id repeat mesh n seconds twice' '5_0 1 1 1 18 36' '3_0 1 1 2 25 50' '3_0 1 2 1 28 56' \
        '3_0 1 2 2 35 70' '3_1 2 1 1 18 36' '3_1 2 2 1 28 56'
    expect 0 aggregate store-2/stored@all --partial
    equals "$(columns job_id | wc -l)" 8
    expect 0 plan store-2/second.lua --site local
    has_columns revision a664d5058f4b
}
