# Whose a remote store is, what its copy holds, and the login that reaches it.
# shellcheck disable=SC2016 # the sweeps' commands expand later
load helpers
load sweeps
load ssh

setup_file() { start_sshd; }
teardown_file() { stop_sshd; }

setup() {
    enter_sandbox
    enter_ssh
    mkdir sites
    export QSWEEP_SITE_PATH=$PWD/sites
    echo 'return { scheduler = "local", ssh = { host = "far" } }' >sites/far.lua
    STORES=$FAR_HOME/qsweep-runs
    RAN=$PWD/ran
}

# project FOLDER [WORD]: FOLDER/bench.lua, whose one point gives WORD and notes it in $RAN.
project() {
    mkdir -p "$1"
    sweep "$1/bench" <<<"results = 'stdout', run = [[echo ${2:-$1} >>'$RAN'; echo who,t; echo ${2:-$1},1]]"
}
run_in() { cd "$1" && expect 0 run bench.lua --site far "${@:2}" && cd - >/dev/null || return; }
has_run() { equals "$(xargs <"$RAN")" "$1"; }
tree_of() { (cd "$1" && find . -printf '%p %M %l\n' | sort); }

@test "two projects with one sweep name have a store each, even with the same code" {
    project A same && project B same && project C
    run_in A && run_in B && run_in C
    has_run 'same same C'
    expect 0 fetch A/runs
    expect 0 aggregate A/runs
    has_columns who same
    equals "$(cd "$STORES/bench" && echo *)" 'far far+2 far+3'
}

@test "projects that first submit at the same moment have a store each" {
    local name pids=()
    for name in A B C D; do
        project $name
        (cd $name && qsweep run bench.lua --site far >/dev/null) &
        pids+=($!)
    done
    for name in "${pids[@]}"; do wait "$name"; done
    for name in A B C D; do
        expect 0 aggregate "$name/runs@all"
        has_columns who $name
    done
}

@test "a second project that loses its copy gets its own store back" {
    project A && project B
    run_in A && run_in B
    rm -r B/runs
    run_in B
    expect 0 aggregate B/runs
    has_columns who B
    has_run 'A B'
}

@test "a moved project keeps its store, and a new project in its old place gets another" {
    project A
    run_in A
    mv A moved
    run_in moved
    project A new
    run_in A
    rm -r moved/runs
    run_in moved
    has_run 'A new'
}

@test "a copied project keeps the rows so far, and then goes its own way" {
    project A
    run_in A
    cp -a A B
    run_in B
    says 'its own copy'
    has_run A
    project B
    run_in B
    expect 0 fetch A/runs
    expect 0 aggregate A/runs@all
    has_columns who A
}

@test "a store from before claims goes to the project that has its copy or its code, and to no other" {
    project A && project B
    run_in A
    rm "$STORES"/bench/.far.project
    run_in B
    says 'has no run of this code'
    run_in A
    rm -r "$STORES"/bench/.far.project A/runs
    run_in A
    has_run 'A B'
}

@test "fetch ends with an exact copy of hidden, rewritten, shortened and private files, and of links" {
    sweep s <<<'keep = "out", run = [[mkdir -p out/{empty,.deep}; for f in same longer shorter .deep/.x; do echo 1234 >out/$f; done]]'
    expect 0 run s.lua --site far
    expect 0 fetch
    pushd "$STORES"/s/far/1/keep/*/out
    echo abcd >same && echo abcdefgh >longer && echo a >shorter && ln -s same link && echo new >$'two\nlines'
    chmod 600 same && chmod 751 longer && chmod 700 .deep && chmod 444 shorter
    printf X | dd of="$(echo "$STORES"/s/far/1/*.log)" conv=notrunc status=none
    popd
    expect 0 fetch
    diff -r --no-dereference runs/s/far/1 "$STORES/s/far/1"
    equals "$(tree_of runs/s/far/1)" "$(tree_of "$STORES/s/far/1")"
    expect 0 fetch
    says '0 files, 0 bytes'
}

@test "a file that a job renames leaves the copy, and one that is purged stays in it" {
    sweep s <<<"run = [[mkdir -p \"\$QSWEEP_KEEP\"; cd \"\$QSWEEP_KEEP\"; echo 1 >a.part; touch '$RAN'
        until [ -e '$PWD/go' ]; do sleep 0.05; done; mv a.part a]]"
    expect 0 submit s.lua --site far
    await test -e "$RAN"
    expect 0 fetch
    [[ -e runs/s/far/1/keep/0/a.part ]]
    touch go
    await no_point_is_live
    expect 0 fetch
    equals "$(ls runs/s/far/1/keep/0)" a
    rm "$STORES/s/far/1/keep/0/a" && touch -d tomorrow "$STORES/s/far/1/keep/0"
    expect 0 fetch
    equals "$(ls runs/s/far/1/keep/0)" a
}

@test "polls do not look again at the files of earlier submissions" {
    sweep s <<<'params = { n = { 1 } }, run = "true"'
    expect 0 run s.lua --site far --label old
    touch -d '1 hour ago' "$STORES"/s/far/1/*
    printf '%s\n' "stat() { printf '%s\n' \"\$@\" >>'$PWD/asked'; command stat \"\$@\"; }" 'export -f stat' >>"$FAR_HOME/.bash_profile"
    expect 0 run s.lua --site far --label new
    (($(grep -cx store asked) > 2))
    equals "$(grep -c '^1/.*\.record$' asked) $(grep -cx 1/plan asked)" '1 1'
}

@test "a profile that starts another shell, asks or ends does not stop qsweep, and its PATH counts" {
    mkdir "$FAR_HOME/tools" && printf '#!/bin/sh\necho found; echo 1\n' >"$FAR_HOME/tools/tool" && chmod +x "$FAR_HOME/tools/tool"
    sweep s <<<'run = "tool", results = "stdout"'
    local path='PATH=~/tools:$PATH' profile number=0
    echo "$path" >"$FAR_HOME/.zprofile"
    for profile in 'exec zsh -l' "$path; exec sh" "$path; zsh" "read -p 'Project? ' project; $path" "$path; exit" \
        "$path"'; until [[ $answer ]]; do read answer; done' "read answer </dev/tty; $path" "cat; $path; trap : EXIT" \
        'select project in a b; do break; done; exec zsh -l'; do
        echo "$profile" >"$FAR_HOME/.bash_profile"
        expect 0 run s.lua --site far --label "l$((++number))" || { echo "with: $profile" && false; }
    done
}

@test "a .bashrc that asks or starts another shell does not stop qsweep" {
    sweep s <<<'run = "true"'
    for rc in 'read -p "Project? " project' 'exec zsh'; do
        echo "$rc" >"$FAR_HOME/.bashrc"
        expect 0 run s.lua --site far --label "l${#rc}"
    done
}

@test "a profile's functions, umask and limits reach the jobs" {
    echo 'greet() { echo 7; }; export -f greet; umask 027; ulimit -Sn 321' >"$FAR_HOME/.bash_profile"
    sweep s <<<'run = [[echo greeting,mask,files; echo "$(greet),m$(umask),$(ulimit -Sn)"]], results = "stdout"'
    expect 0 run s.lua --site far
    expect 0 aggregate runs
    has_columns 'greeting mask files' '7 m0027 321'
}

@test "private sources stay private there, and so do the copies of private files here" {
    echo hunter2 >.env && echo 'echo hunter2' >tool && chmod 600 .env && chmod 750 tool
    sweep s <<<'sources = { ".env", "tool" }, run = "true"'
    chmod 600 s.lua
    expect 0 run s.lua --site far
    equals "$(stat -c %a "$STORES"/s/far/src/*/{.env,tool} {"$STORES",runs}/s/far/1/sweep.lua | xargs)" '600 750 600 600'
}

@test "a purged source is put back there" {
    mkdir data && echo 1 >data/1 && echo 2 >data/2
    sweep s <<<'sources = "data", build = [[cat "$SRC"/data/{1,2} >all]], run = "true"'
    expect 0 run s.lua --site far
    rm "$STORES"/s/far/src/*/data/2
    expect 0 run s.lua --site far --label again
}

@test "a file that cannot be written there is reported with its cause" {
    head -c 3000000 /dev/zero >big
    echo 'ulimit -Sf 1000; trap "" XFSZ' >"$FAR_HOME/.bash_profile"
    echo 'trap "" XFSZ' >"$FAR_HOME/.bashrc"
    sweep s <<<'sources = "big", run = "true"'
    expect 1 submit s.lua --site far
    says 'far: ' 'File too large'
    never_says dropped
    equals "$(ls -A "$STORES/s/far/src")" ''
}

@test "clean frees the space there, and export brings the sources from there" {
    mkdir code && echo 1 >code/input
    sweep s <<<'sources = "code", build = [[cp "$SRC/code/input" .]], run = [[echo v; cat "$BUILD/input"]], results = "stdout"'
    expect 0 run s.lua --site far
    echo 2 >code/input
    expect 0 run s.lua --site far
    expect 0 clean
    says 'freed' '1 build'
    equals "$(cat "$STORES"/s/far/build/*.*/input "$STORES"/s/far/src/*/code/input | sort -u)" 2
    expect 0 export runs -o out
    diff -r code out/s/code
}
