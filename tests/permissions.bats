# What may not be read or written is reported as such.
load helpers
load sweeps

# Root may do anything, so it becomes nobody, in a folder that nobody can reach.
setup() {
    enter_sandbox
    FOLDER=$(mktemp -d) && chmod 777 "$FOLDER" && cd "$FOLDER" || return
    if ((EUID == 0)); then
        cp "$QSWEEP" program
        printf '#!/bin/sh\nHOME=%s exec setpriv --reuid nobody --regid 65534 --clear-groups %s/program "$@"\n' "$PWD" "$PWD" >as-nobody
        chmod +x as-nobody
        QSWEEP=$PWD/as-nobody
    fi
    sweep s <<<'build = "mkdir -p sealed/deep && touch sealed/deep/file && chmod -R a-w sealed", run = "true"'
}
teardown() { chmod -R u+rwX "$FOLDER" && rm -rf "$FOLDER"; }

@test "a folder of stores that may not be written or entered is not called missing" {
    for mode in 555 000; do
        mkdir -m $mode "runs$mode"
        expect 1 run s.lua --site local --dir "runs$mode"
        says 'Permission denied'
    done
}

@test "a folder of builds that may not be entered is not taken for empty" {
    expect 0 run s.lua --site local
    chmod 000 runs/s/local/build
    expect 1 run s.lua --site local --label again
    says 'build: Permission denied'
}

@test "clean frees a build that made its own folders read-only, and says what it may not free" {
    expect 0 run s.lua --site local
    chmod 555 runs/s/local/build
    expect 1 clean --all
    says 'Permission denied'
    chmod 755 runs/s/local/build
    expect 0 clean --all
    equals "$(find runs -name sealed)" ''
}
