# Remote sites, through a real gateway.
# shellcheck disable=SC2016 # the sweeps' commands expand later
load helpers
load sweeps
load cluster
load ssh

setup_file() { start_cluster && start_sshd; }
teardown_file() { stop_sshd && stop_cluster; }
teardown() { empty_queue; }

setup() {
    enter_cluster
    enter_ssh
    echo 'return { scheduler = "local", ssh = { host = "far", jump = "gate", dir = "my runs" } }' >sites/server.lua
    echo 'return { extends = "lab", ssh = { host = "far", jump = "gate" } }' >sites/queue.lua
}

gated_sweep() { counting_sweep 3 '' 'while [[ $n == 2 && ! -e $TALLY/go ]]; do sleep 0.05; done'; }

@test "a sweep runs behind the gateway, with and without Slurm, in one connection, and joins the same table" {
    mkdir -p code/deep
    printf '#!/bin/sh\necho "size $(wc -c <"$SRC/code/deep/a blob")"\n' >code/measure
    chmod +x code/measure
    head -c 300000 /dev/urandom >'code/deep/a blob'
    sweep s <<<'sources = "code", build = [[cp "$SRC/code/measure" .]], run = [["$BUILD/measure"]], extract = { size = "size (.*)" }'
    for site in server queue; do
        local far gate
        far=$(logins far) gate=$(logins gate)
        expect 0 run s.lua --site $site
        equals "$(($(logins far) - far)) $(($(logins gate) - gate))" '1 1'
    done
    expect 0 run s.lua --site local
    [[ -e "$FAR_HOME/my runs/s/server/store" && -e $FAR_HOME/qsweep-runs/s/queue/store && ! -e runs/s/server/src ]]
    far=$(logins far)
    expect 0 status
    expect 0 aggregate runs
    has_columns 'site size' 'local 300000' 'queue 300000' 'server 300000'
    equals $(($(logins far) - far)) 1
}

@test "the sources' copies there keep the order of their times" {
    touch -d yesterday z.in && touch a.out.txt
    sweep s <<<'sources = { "z.in", "a.out.txt" }, run = [[test "$SRC/a.out.txt" -nt "$SRC/z.in"]]'
    expect 0 run s.lua --site server
}

@test "submit, status, cancel and logs work from afar" {
    for site in server queue; do
        rm -rf runs tally
        gated_sweep
        expect 0 submit count.lua --site $site
        await has_started 2
        states_are 'done running running'
        expect 0 cancel
        await no_point_is_live
        expect 0 logs
        prints 'n=2' '4,4'
        touch "$TALLY/go"
        expect 0 run count.lua --site $site
        each_point_once 3
    done
}

@test "the remote store is the authority, so a lost copy reruns nothing" {
    counting_sweep 2
    expect 0 run count.lua --site server
    rm -r runs
    expect 0 run count.lua --site server
    each_point_once 2
    rm -r "$FAR_HOME/my runs"
    expect 1 run count.lua --site server
    says 'is not a copy of far:'
    each_point_once 2
}

@test "fetch moves only what is new, kept files too" {
    counting_sweep 3 'keep = "*.bin",' 'head -c 9000000 /dev/urandom >"$n x.bin"; while [[ $n == 2 && ! -e $TALLY/go ]]; do sleep 0.05; done'
    expect 0 submit count.lua --site server
    await has_started 2
    expect 0 fetch
    expect 0 fetch
    says '0 files, 0 bytes'
    touch "$TALLY/go"
    await no_point_is_live
    expect 0 fetch
    says '2 files, 18000000 bytes'
    diff -r runs/count/server/1 "$FAR_HOME/my runs/count/server/1"
}

@test "fetch writes only inside the store, whatever the other side lists" {
    counting_sweep 1
    expect 0 run count.lua --site server
    echo bait >"$FAR_HOME/my runs/count/bait"
    ln -s .. "$FAR_HOME/my runs/count/server/1/link"
    cat >>"$FAR_HOME/.bash_profile" <<'END'
stat() { command stat "$@"; [[ $1 != --printf ]] || printf '81a4 5 2020-01-01 00:00:00.0 +0000 %s\0' \
    ../bait 1/../../bait /bait remote points/../../bait 1/link/bait 1/no/folder/bait; }
export -f stat
END
    find . | sort >"$BATS_TEST_TMPDIR/before"
    expect 0 fetch
    equals "$(find . | sort)" "$(<"$BATS_TEST_TMPDIR/before")"
}

@test "a connection that drops at any byte loses nothing and duplicates nothing" {
    counting_sweep 2 'sources = "sites",'
    # The first connection of a submit carries about 70 kB.
    for ((limit = 3000; limit < 90000; limit += 4100)); do
        rm -rf runs "$FAR_HOME/my runs" && : >"$TALLY/finished"
        wrap ssh <<<"((CALL == 1)) || exit 255; real \"\$@\" < <(exec dd bs=1 count=$limit status=none)"
        echo 'return { extends = "server", limits = { poll = "1s" } }' >sites/flaky.lua
        qsweep submit count.lua --site flaky || true
        rm bin/ssh
        expect 0 run count.lua --site flaky
        each_point_once 2
    done
}

@test "run connects again after a drop" {
    gated_sweep
    qsweep run count.lua --site queue >/dev/null &
    await has_started 2
    kill "$(<"$BATS_TEST_TMPDIR/ssh.pid")"
    touch "$TALLY/go"
    wait $!
    each_point_once 3
}

@test "an unknown host key is refused, and nothing is written" {
    counting_sweep 1
    wrap ssh <<<'real -o UserKnownHostsFile=/dev/null "$@"'
    expect 1 submit count.lua --site server
    says 'Host key verification failed' 'cannot reach far'
    [[ ! -e runs ]]
    equals "$(wc -l <ssh.calls)" 1
}

@test "plan and render do not connect, nor does status on a copy of the copy" {
    counting_sweep 2
    expect 0 run count.lua --site server --set n=1
    cp -a runs elsewhere
    wrap ssh <<<'exit 255'
    expect 0 plan count.lua --site server
    has_columns 'done to_run' '1 1'
    expect 0 render count.lua --site queue
    grep -q '^#SBATCH' "$output"
    expect 0 status elsewhere
    [[ ! -s ssh.calls ]]
}
