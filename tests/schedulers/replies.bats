# Replies of Flux, PBS and LSF that the contract does not bring about, from those that were recorded.
# shellcheck disable=SC2016,SC2034,SC2154 # wrappers expand later, and bats sets output
load ../helpers
load ../sweeps
load beds

setup() {
    make_shared_folder
    enter_shared_folder
    unset QSWEEP_TEST_FLUX QSWEEP_TEST_PBS QSWEEP_TEST_LSF
    counting_sweep 2 'resources = { time = "10m" },' 'until [[ -e $TALLY/go ]]; do sleep 0.1; done'
}

teardown() {
    leave_bed
    stop_beds
}

use() {
    SCHEDULER=$1
    start_bed "$1"
    write_site "$1"
}

# wrap COMMAND: as wrap_submit. `recorded FILE` prints that reply for job 1.
wrap() {
    {
        printf '#!/bin/bash\nreal() { %q "$@"; }\n' "$SHARED/$SCHEDULER/commands/$1"
        printf 'recorded() { sed "1d; s/@ID@/1/; s/@NAME@/renamed/" %q/"$1"; }\n' "$ROOT/tests/fixtures/schedulers/$SCHEDULER"
        cat
    } >"bin/$1"
    chmod +x "bin/$1"
}

# Submits, and gives the command that lists jobs a wrapper that filters its output.
submit_and_filter() {
    local -A listers=([pbs]=qstat [flux]=flux [lsf]=bjobs)
    rm -rf bin/* runs && : >"$TALLY/started"
    use "$1"
    expect 0 submit count.lua --site "$1"
    await has_started 1
    wrap "${listers[$1]}" <<<"[[ \$1 != getattr ]] || { real \"\$@\"; exit; }; real \"\$@\" | $2"
}

end_jobs() { rm bin/* && expect 0 cancel && await queue_is_empty; }

@test "site new finds each scheduler, its queues and its nodes" {
    use pbs
    expect 0 site new at_pbs
    holds "$(<sites/at_pbs.lua)" 'scheduler = "pbs"' 'max_array = 11' 'default_partition = "workq"' \
        'workq = { cores = 8, gpus = 4, memory = "16GiB", nodes = 2, max_time = "24h" }'
    use flux
    expect 0 site new at_flux
    holds "$(<sites/at_flux.lua)" 'scheduler = "flux"' 'default_partition = "batch"' \
        'debug = { cores = 2, gpus = 4, nodes = 2, max_time = "30m" }'
    use lsf
    expect 0 site new at_lsf
    holds "$(<sites/at_lsf.lua)" 'scheduler = "lsf"' 'memory_unit = "MB"' 'normal = { cores = 8, memory = ' \
        'nodes = 2, max_time = "24h" }'
}

@test "a refusal fails the points in the scheduler's words" {
    for name in 'pbs Unknown queue' 'flux Invalid queue' 'lsf No such queue'; do
        use "${name%% *}"
        expect 1 run count.lua --site "$SCHEDULER" --partition absent
        says "${name#* }" '2 failed'
    done
}

@test "a job in a state that nobody has seen is live" {
    for name in pbs flux lsf; do
        submit_and_filter $name "sed 's/job_state=R/job_state=Z/; s/RUN/NAP/g'"
        expect 0 submit count.lua --site $name
        says '2 in the queue already'
        end_jobs
    done
}

@test "a listing that cannot be read is no answer" {
    for name in pbs flux lsf; do
        submit_and_filter $name "tr '| ' ';;'"
        sleep 3 # for the site's file_lag to pass
        states_are 'unknown unknown'
        end_jobs
    done
}

@test "a job that was renamed is found by its id" {
    for name in pbs flux lsf; do
        # The recorded job is given this minute as its time of submission.
        submit_and_filter $name "sed -E 's/[[:alnum:]_.-]*job-1/renamed/; s/[|][0-9]{10}[|]/|$(date +%s)|/
            s/ctime=[^|]*/ctime=$(LC_ALL=C date -u '+%a %b %e %T %Y')/
            s/ [A-Z][a-z]{2} +[0-9]+ [0-9:]+\$/ $(LC_ALL=C date -u '+%b %e %H:%M')/'"
        expect 0 submit count.lua --site $name
        says '2 in the queue already'
        end_jobs
    done
}

@test "Flux's reason for a job that can never fit is shown" {
    use flux
    wrap flux <<<'case $1 in batch) recorded accepted ;; jobs) recorded unsatisfiable | sed -E "s/[|][0-9]{10}/|$(date +%s)/g" ;; *) real "$@" ;; esac'
    expect 1 run count.lua --site flux
    says 'unsatisfiable request'
}

@test "a PBS job that waits for a deleted one fails, and is cancelled before its points run" {
    use pbs
    wrap qsub <<<'recorded accepted; touch "$TALLY/held"'
    wrap qselect <<<'[[ ! -e $TALLY/held ]] || echo 1.head; real "$@"'
    wrap qstat <<<'[[ -e $TALLY/held ]] || { real "$@"; exit; }
        recorded orphan | sed "s/ctime=[^|]*/ctime=$(LC_ALL=C date "+%a %b %e %T %Y")/"'
    wrap qdel <<<'rm "$TALLY/held"'
    expect 1 run count.lua --site pbs
    says 'which was deleted'
    rm bin/qsub && touch "$TALLY/go"
    expect 0 run count.lua --site pbs
    each_point_once 2
    [[ ! -e $TALLY/held ]]
}

@test "the submitter's environment stays out of the store, and a job that cannot read it runs nothing" {
    use pbs
    touch "$TALLY/go"
    wrap qsub <<<'grep -rl hush-hush "$HOME" | xargs stat -c %a >"$TALLY/modes"; rm -r "$HOME/.local"; real "$@"'
    TOKEN=hush-hush expect 1 run count.lua --site pbs
    says XDG_STATE_HOME
    equals "$(<"$TALLY/modes") $(starts)" '600 0'
    rm bin/qsub
    TOKEN=hush-hush expect 0 run count.lua --site pbs
    run -1 grep -r hush-hush runs
}
