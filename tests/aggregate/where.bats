#!/usr/bin/env bats
# --where as people mistype it, in the commands that read a store and in those that change it.
load results

setup() {
    enter_sandbox
    echo 'return { params = { n = { 3, 4 }, mesh = { "fine", "coarse" } }, results = "stdout", run = "echo t; echo 1" }' >s.lua
    expect 0 run s.lua --site local
}

@test "a value that no point has stops forget and redo before they change anything" {
    local where words before
    before=$(ls runs/s/local)
    while read -r where words; do
        expect 2 forget runs --where "$where"
        says "$words"
        expect 2 run s.lua --site local --redo --where "$where"
        says "$words"
    done <<'END'
mesh!=Fine did you mean "fine"
mesh=fine,corse did you mean "coarse"
n=3,77 its values are 3, 4
n=3,hots=n7 no point has n=hots=n7
n=3,host=n7 give --where twice
state!=faild did you mean "failed"
host!=nowhere.invalid no point has host=
n<1O holds numbers
END
    equals "$(ls runs/s/local)" "$before"
}

@test "a value is known though another condition rules its points out, and so is every state" {
    expect 0 forget runs --where n=3 --where mesh=fine
    expect 0 forget runs --where n=3 --where mesh=fine,coarse --where 'state!=failed'
    says 'forgot 1 point'
}

@test "every command refuses two conditions with a comma between them" {
    local command where
    for where in n=3,host=n7 n=3,mesh=fine 'n=3,mesh!=fine' 'n>3,mesh=fine'; do
        for command in 'aggregate runs' 'summary runs' 'history runs' 'compare runs runs --metric t=lower' \
            'report runs -o r.html' 'aggregate runs -o all.csv' 'status runs' 'logs runs' 'shell s.lua --site local'; do
            # shellcheck disable=SC2086 # several words
            expect 2 $command --where "$where"
            says 'give --where twice'
            equals "$output" ''
        done
    done
    [[ ! -e all.csv && ! -e r.html ]]
}

@test "a value that looks like a condition is taken if a row has it" {
    put in.csv 'n,option,t\n1,plain,5\n2,n=2,6\n3,other,7\n'
    expect 0 aggregate in.csv --where option=plain,n=2
    has_rows t 5 6
    expect 0 aggregate in.csv --where n=1 --where option=plain,n=2
    has_rows t 5
    expect 2 aggregate in.csv --where option=plain,n=3
}

@test "the id of an array matches its tasks, and no other job" {
    local id
    rm -r runs
    store s a
    for id in 10_0 10_1 10.2 '10[3]' 100_0 101; do
        plan n "1 1 1 0 $id"
        sed -i "s/^#fact job_id .*/#fact job_id $id/" "$RESULTS"
        record 0 "t\n1\n"
    done
    expect 0 logs runs --where job_id=10
    holds "$output" n=10_0 n=10_1
    lacks "$output" n=100_0
    expect 0 aggregate runs --where job_id=10
    equals "$(columns n | LC_ALL=C sort | xargs)" '10.2 10[3] 10_0 10_1'
    expect 0 aggregate runs --where job_id=10_1
    has_rows n 10_1
}
