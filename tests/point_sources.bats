# Samples, searches and adaptive repeats.
# shellcheck disable=SC2016 # the sweeps expand later
load helpers
load sweeps

setup() {
    enter_sandbox
    touch ran
}

# bowl KEYS [COMMANDS]: 8,000 combinations, whose lowest cost is at a=13 b=4 c=17.
bowl() {
    sweep bowl <<END
params = { a = range(1, 20), b = range(1, 20), c = range(1, 20) }, results = "stdout", metrics = { cost = "lower" }, $1
run = [[cost=\$((100 + (a - 13) ** 2 + (b - 4) ** 2 + (c - 17) ** 2)); ${2:-:}
  echo "\$a \$b \$c \$REPEAT" >>'$PWD/ran'; echo cost; echo \$cost]]
END
}
tried() { awk '$4 == 1 { print $1, $2, $3 }' ran; }
nothing_ran_twice() { equals "$(sort ran | uniq -d)" ''; }

@test "a sample respects where, and a larger one keeps its points" {
    bowl 'sample = 10, where = function(p) return p.a > p.b end,'
    expect 0 run bowl.lua --site local
    equals "$(awk '$1 > $2' ran | wc -l)" 10
    sed -i 's/sample = 10/sample = 25/' bowl.lua
    expect 0 run bowl.lua --site local
    equals "$(wc -l <ran)" 25
    nothing_ran_twice
}

@test "a sample of 10^12 combinations is planned without listing them" {
    sweep s <<<'params = { a = range(1, 1000), b = range(1, 1000), c = range(1, 1000), d = range(1, 1000) },
        sample = 50, run = "true"'
    expect 0 plan s.lua --site local
    has_columns points 50
}

@test "a search finds the best combination within its budget, and the same seed tries the same ones" {
    bowl 'search = { budget = 150 },'
    expect 0 run bowl.lua --site local
    says 'the best of 150 combinations tried is a=13 b=4 c=17' 'its cost is 100'
    equals "$(tried | wc -l)" 150
    nothing_ran_twice
    tried >first && : >ran
    expect 0 run bowl.lua --site local
    equals "$(wc -l <ran)" 0
    expect 0 run bowl.lua --site local --dir other --budget 50
    expect 0 run bowl.lua --site local --dir other
    equals "$(tried)" "$(<first)"
}

@test "run prints a search's best combinations first, and on a terminal only those" {
    sweep s <<<'params = { n = range(1, 14) }, results = "stdout", metrics = { rate = "higher" }, search = {},
        run = [[echo rate; echo $((n * 5 % 14 * 100))]]'
    expect 0 run s.lua --site local
    equals "$(columns n | paste -sd ' ')" '11 8 5 2 13 10 7 4 1 12 9 6 3 14'
    expect 0 run s.lua --site local --format table
    equals "$(awk '$1 ~ /^[0-9]+$/ { print $1 }' <<<"$output" | paste -sd ' ')" '11 8 5 2 13 10 7 4 1 12'
    says 'for all of them: qsweep summary runs/s/local --sort=-rate'
    sed -i s/higher/lower/ s.lua
    expect 0 run s.lua --site local
    equals "$(columns n | head -n 3 | paste -sd ' ')" '14 3 6'
}

@test "a lucky run does not win a search" {
    sweep s <<<'params = { n = range(1, 10) }, results = "stdout", metrics = { rate = "higher" }, search = {},
        run = [[echo rate; echo $((n == 3 && REPEAT == 1 ? 120 : 100 + n))]]'
    expect 0 run s.lua --site local
    says 'tried is n=10' 'its rate is 110'
}

@test "a search goes on past combinations that fail, builds only what it tries, and tries none again" {
    sweep s <<END
build_params = { a = range(1, 1000) }, params = { b = range(1, 5) }, search = { budget = 40 },
build = [[echo \$a >>$PWD/built; ((a % 3))]], results = "stdout", metrics = { t = "lower" },
run = [[echo \$a \$b \$REPEAT >>$PWD/ran; ((b != 2)); echo t; echo \$((a + b))]]
END
    expect 0 run s.lua --site local
    says 'failed to build or run' 'the best of 40'
    cat ran built >before
    (($(sort -u built | wc -l) <= 40))
    expect 0 run s.lua --site local
    equals "$(cat ran built)" "$(<before)"
    expect 0 status
    expect 0 summary runs
}

@test "a search stops after a round in which nothing worked, and takes it up again" {
    bowl 'search = { budget = 30 },' "test -e $PWD/fixed"
    expect 1 run bowl.lua --site local
    says '25 failed'
    touch fixed
    expect 0 run bowl.lua --site local
    equals "$(tried | wc -l)" 30
}

@test "two searches at once, and one that is killed, run no point twice" {
    bowl 'search = { budget = 75 },' 'sleep 0.01'
    "$QSWEEP" run bowl.lua --site local >/dev/null 2>&1 3>&- &
    await test -e runs/bowl/local/2
    kill -9 $!
    qsweep run bowl.lua --site local >/dev/null 2>&1 &
    expect 0 run bowl.lua --site local
    wait $!
    equals "$(tried | wc -l)" 75
    nothing_ran_twice
}

@test "a search says what it lacks" {
    sweep s <<<'run = "true", search = {}'
    expect 2 plan s.lua --site local
    says 'name the metric'
    sweep s <<<'run = "true", search = { metric = "t" }'
    expect 2 plan s.lua --site local
    says 'metrics must say'
    sweep s <<<'run = "echo t; seq 2", results = "stdout", metrics = { t = "lower" }, search = {}'
    expect 1 run s.lua --site local
    says 'gives t more than once' reduce
}

# Steady is the same each time. Settling has one slow run among its first six. Wild is 100 or 200.
noisy_sweep() {
    sweep s <<END
params = { kind = { "steady", "settling", "wild" } }, results = "stdout", metrics = { t = "lower" }, ${1-}
run = [[echo "\$kind \$REPEAT" >>'$PWD/ran'; echo t; case \$kind in steady) echo 100 ;;
  settling) echo \$((REPEAT == 2 ? 150 : 100)) ;; wild) echo \$((100 + REPEAT % 2 * 100)) ;; esac]]
END
}

@test "adaptive repeats stop where a median is known, and name those that reach the most" {
    noisy_sweep 'repeats = { within = "5%", max = 20 },'
    expect 0 plan s.lua --site local
    has_columns 'points most_points' '18 60'
    expect 0 run s.lua --site local
    says 'not yet known within 5%'
    has_columns 'kind count' 'steady 6' 'settling 9' 'wild 20'
    says '1 of 3 combinations reached the most repeats, 20'
    expect 0 run s.lua --site local
    equals "$(wc -l <ran)" 35
}

@test "submit queues one round of adaptive repeats, and says that more may follow" {
    noisy_sweep
    for points in 18 6 5; do
        expect 0 submit s.lua --site local --within 5% --repeats 14
        says "submitted $points points" 'more points may follow'
        await no_point_is_live
    done
    expect 0 submit s.lua --site local --within 5% --repeats 14
    never_says 'may follow'
    nothing_ran_twice
    expect 2 plan s.lua --site local --within 5
    says '--within: expected a percentage'
}
