# --redo and forget.
load helpers
load sweeps

setup() {
    enter_sandbox
    echo 1 >value
    sweep s <<<"params = { n = range(1, 3) }, results = 'stdout', run = 'test \$n != 9; echo t; cat $PWD/value'"
    expect 0 run s.lua --site local
    echo 2 >value
}

@test "redo replaces the selected rows, and @all still has the old ones" {
    expect 0 run s.lua --site local --redo --where 'n>=2'
    expect 0 aggregate runs
    has_columns 'n t' '1 1' '2 2' '3 2'
    says 2 replaced
    expect 0 aggregate runs@all
    has_columns 'n t' '1 1' '2 1' '3 1' '2 2' '3 2'
    expect 0 run s.lua --site local
    never_says submitted
}

@test "plan counts what a redo would run, with the new points, and changes nothing" {
    find runs | sort >before
    expect 0 plan s.lua --site local --redo --where 'n>=2' --set n=1,2,3,4
    has_columns 'points done to_run jobs' '4 1 3 1'
    expect 0 plan s.lua --site local --redo
    has_columns 'done to_run node_hours' '0 3 0.50'
    expect 2 plan s.lua --site local --redo --where n=8
    expect 2 plan s.lua --site local --where n=1
    equals "$(find runs | sort)" "$(<before)"
    expect 0 run s.lua --site local --redo --where 'n>=2' --set n=1,2,3,4
    says 'submitted 3 points in 1 job'
}

@test "redo and forget select by a tag of the job" {
    expect 0 run s.lua --site local --redo --where "host=$(uname -n | cut -d. -f1)" --where n=1
    expect 0 forget runs --where 'elapsed_s>=0' --where n=3
    expect 0 aggregate runs
    has_columns 'n t' '1 2' '2 1'
}

@test "a forgotten one-off leaves the tables for good, done or failed" {
    expect 1 run s.lua --site local --set n=7,9
    expect 0 forget runs --where n=7,9
    says 'forgot 2 points'
    expect 0 aggregate runs
    has_columns n 1 2 3
    says forgotten
    expect 0 run s.lua --site local
    never_says submitted
    expect 0 aggregate runs@all
    has_columns n 1 2 3 7
}

@test "a forgotten point that the sweep still asks for is measured by its next run" {
    expect 0 forget runs --where n=2
    expect 0 run s.lua --site local
    expect 0 aggregate runs
    has_columns 'n t' '1 1' '2 2' '3 1'
}

@test "an older copy of the store does not bring a forgotten row back" {
    cp -R runs copy
    expect 0 forget runs --where n=2
    expect 0 aggregate runs copy
    has_columns n 1 3
}

@test "a bad or empty selection exits 2 and changes nothing" {
    find runs | sort >before
    expect 2 forget runs --where hots=a
    says 'no such column'
    expect 2 forget runs --where host=nowhere
    says 'no point has host=nowhere'
    expect 2 forget runs --where 'n>3'
    says 'no finished point matches --where n>3'
    expect 2 forget runs
    expect 2 run s.lua --site local --redo --where n=8
    expect 2 run s.lua --site local --where n=1
    says --set
    equals "$(find runs | sort)" "$(<before)"
}

@test "forget with != leaves alone a sweep that has no such parameter" {
    sweep other <<<'run = "true"'
    expect 0 run other.lua --site local
    expect 0 forget runs --where 'n!=1'
    expect 0 aggregate runs
    has_columns sweep other s
}
