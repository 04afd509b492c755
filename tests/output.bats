# What -o may replace, and where a command's text may go.
load helpers
load sweeps

setup() { enter_sandbox; }

@test "-o never replaces an input, whatever its header holds" {
    mkdir in
    printf 'n,t\n1,9\n' >in/tuesday.csv
    for header in iteration,metric,value sweep,site,t metric,median,t source,n,t; do
        printf '%s\ntuesday.csv,1,2.5\n' $header | tee before >in/monday.csv
        expect 2 aggregate in -o in/monday.csv
        says 'in/monday.csv is both an input and the output'
        expect 2 summary in/*.csv -o in/monday.csv
        cmp before in/monday.csv
    done
}

@test "-o replaces its own table among the inputs, until someone edits it" {
    printf 'n,t\n1,9\n' >a.csv
    expect 0 aggregate ./*.csv -o all.csv
    expect 0 aggregate ./*.csv -o all.csv
    expect 0 aggregate . -o all.csv
    equals "$(wc -l <all.csv)" 2
    echo 'by hand,2,7' >>all.csv
    expect 2 aggregate . -o all.csv
    grep -q 'by hand' all.csv
}

@test "with a standard stream closed, a point's text is never run" {
    sweep s <<<"run = [[echo 'no file \$(touch $PWD/mark)' | tee /dev/stderr; exit 1]]"
    expect 1 run s.lua --site local
    run bash -c '"$QSWEEP" logs >&-'
    prints 'cannot write stdout'
    bash -c '"$QSWEEP" status <&- 2>&-; "$QSWEEP" run s.lua --site local <&- >&- 2>&-' 3>&- || true
    [[ ! -e mark ]]
}

@test "status and plan leave empty columns out of the table format, and keep them in CSV" {
    sweep narrow <<<'run = "true"'
    expect 0 run narrow.lua --site local --dir narrow
    for command in 'status narrow' 'plan narrow.lua --site local'; do
        # shellcheck disable=SC2086 # several words
        expect 0 $command --format table
        [[ $output == *revision* && $output != *partition* ]]
        # shellcheck disable=SC2086
        expect 0 $command
        prints ,partition,
    done
}
