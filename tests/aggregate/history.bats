#!/usr/bin/env bats
load results

# nights 'TIME...' [KEY=VALUE...]: a run for each time. The labels' names sort against their dates.
nights() {
    local time
    for time in $1; do timed s a "$time" "label=night$((99 - ++NIGHT))" "${@:2}"; done
}

@test "@latest and @previous go by the order of submission, and a label of that name wins" {
    nights '1 2 3'
    timed s a 9
    expect 0 summary runs@latest
    has_rows median 3
    expect 0 summary runs@previous
    has_rows median 2
    expect 0 summary runs@previous:5
    has_rows median 2 1
    timed s a 7 label=latest && nights 4
    expect 0 summary runs@latest
    has_rows median 7
}

@test "@previous without an earlier label is a mistake that says so" {
    timed s a 1
    expect 2 summary runs@latest
    says 'no label'
    nights 1
    expect 2 summary runs@previous
    says 'night98 is the only label'
    expect 2 summary runs@previous:0
    expect 2 summary runs@previous:x
}

@test "each label of @previous:N counts as one value, and so does the new one" {
    local night
    for night in 100 108 93 104 96; do repeated s a "$night $night $night" "label=at$night" "revision=aaaa$night"; done
    repeated s a '109 109 109' label=usual
    expect 0 compare runs@previous:5 runs@latest
    has_rows 'old new old_count new_count verdict' 100,109,5,1,unsure
    says 'each label counts as one value'
    repeated s a '160 160 160' label=slow
    expect 1 compare runs@previous:5 runs@latest
    has_rows verdict worse
}

@test "a row that was taken out is missed for one night" {
    store s a
    for night in 1 2 3; do
        plan n '1 1 1 0 8;1 1 1 0 9' "label=both$night" metrics=t metric_directions=lower
        record 0 't\n1\n' && record 1 't\n1\n'
    done
    nights 1
    expect 1 compare runs@previous:3 runs@latest
    has_rows verdict same missing
    nights 1
    expect 0 compare runs@previous:3 runs@latest
}

@test "history finds each step, and says whether the code or the setup changed there" {
    nights '100 101 99 100 130 100 101 99 100' 'setup_names=modules|cpu' 'setup_values=gcc/12|x'
    nights '120 121 119 120 121 120' revision=bbbb2222 commit=0123abcd+ 'setup_names=modules|cpu' 'setup_values=gcc/12|x'
    nights '100 101 99 100 101 100' revision=bbbb2222 setup=5e702222 'setup_names=modules|cpu' 'setup_values=gcc/13|x'
    expect 0 history runs
    has_rows 'n metric label date commit before after verdict changed setup_changes' \
        8,t,night89,2027-01-01,0123abcd+,100,120,worse,code, 8,t,night83,2027-01-01,,120,100,better,setup,modules
    expect 0 history runs --threshold 25%
    equals "${#lines[@]}" 1
    says 'no step of more than 25%'
}

@test "history needs six runs, of stores" {
    nights '1 1 1 2 2'
    expect 0 history runs
    says 'a step needs 3 runs before it and 3 after it'
    put in.csv 't\n1\n'
    expect 2 history in.csv
}

@test "the nightly example passes unchanged code, and fails a slowdown" {
    cat >s.lua <<END
return { run = "echo t; cat $PWD/seconds", results = "stdout", metrics = { t = "lower" } }
END
    night() { PATH=$(dirname "$QSWEEP"):$PATH LABEL=$1 "$ROOT/examples/nightly" s.lua local 3>&-; }
    echo 10 >seconds
    for label in 1 2 3 4; do night "$label"; done
    echo 13 >seconds
    run -1 night 5
    holds "$output" worse
}
