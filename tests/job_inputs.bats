# No point changes what another sees in $SRC, $BUILD or $PREPARED.
# shellcheck disable=SC2016 # the sweeps' commands expand later
load helpers
load sweeps

setup() {
    enter_sandbox
    mkdir -p cases/deep
    echo 1 >cases/deep/value
    echo 2 >cases/other
    touch -r cases/deep/value cases/other
}

# each_sees_it_unchanged VARIABLE CHANGE [KEYS]: every point reports that folder, and then changes it.
each_sees_it_unchanged() {
    rm -rf runs made
    sweep s <<END
sources = "cases", params = { n = { 1, 2, 3 } }, extract = { saw = "saw (.*)" }, ${3-}
run = [==[here=\$$1/cases
echo saw \$(cat "\$here/deep/value") \$(ls "\$here/deep") \$(stat -c %A "\$here/other" | cut -c 4)
$2]==],
END
    expect 0 run s.lua --site local
    expect 0 run s.lua --site local --label later
    expect 0 aggregate runs/s@all
    equals "$(columns saw | sort | uniq -c | xargs)" '6 1 value -'
}

for_each_change() {
    local change
    for change in 'touch "$here/deep/added"' 'echo 7 >>"$here/deep/value"' 'sed -i s/1/7/ "$here/deep/value"' \
        'cp -p "$here/other" "$here/deep/value"' 'rm "$here/deep/value"' 'chmod +x "$here/other"'; do
        echo "$change"
        each_sees_it_unchanged "$1" "$change" "${2-}"
    done
}

@test "no change to \$SRC reaches a later point or label" {
    for_each_change SRC
}

@test "no change to a build's \$SRC reaches a later point or label" {
    each_sees_it_unchanged SRC 'cp -p "$here/other" "$here/deep/value"' 'build = "true",'
}

@test "no change to \$BUILD reaches a later point or label" {
    for_each_change BUILD 'build = [[cp -R "$SRC/cases" .]],'
}

@test "no change to \$PREPARED reaches a later point or label" {
    each_sees_it_unchanged PREPARED 'cp -p "$here/other" "$here/deep/value"' \
        'prepare = { run = [[cp -R "$SRC/cases" .]] },'
}

@test "a program that has the build's path in it cannot change the build of others" {
    each_sees_it_unchanged BUILD 'bash "$BUILD/spoil"' \
        'build = [[cp -R "$SRC/cases" . && echo "echo 7 >$BUILD/cases/deep/value" >spoil]],'
}

@test "points that run at once do not see each other's writes" {
    each_sees_it_unchanged BUILD 'echo "$n" >"$here/deep/value"; sleep 0.2; [[ $(<"$here/deep/value") == "$n" ]]' \
        'build = [[cp -R "$SRC/cases" .]], resources = { at_once = 2 },'
}

@test "a point that works in \$BUILD runs once, from one build" {
    counting_sweep 3 "build = [[echo >>'$PWD/builds'; echo N >deck]]," 'cd "$BUILD"; grep -q N deck; echo "$n" >deck'
    expect 0 run count.lua --site local
    each_point_once 3
    equals "$(wc -l <builds)" 1
}

@test "points that only read share one folder, also where Python imports from it" {
    echo 'value = 5' >module.py
    sweep s <<<'sources = "module.py", params = { n = { 1, 2 } }, extract = { at = "5 (.*)" },
        run = [[PYTHONPATH=$SRC python3 -c "import module; print(module.value, module.__file__)"]]'
    expect 0 run s.lua --site local
    expect 0 aggregate runs
    holds "$(columns at | sort -u)" /runs/s/local/build/
    [[ -z $(find runs -name '*.writes-*') ]]
}

@test "a build that was edited by hand, or partly purged, is made again" {
    sweep s <<<'build = "echo 1 >value", params = { n = 1 }, run = [[echo "saw $(<"$BUILD/value")"]], extract = { saw = "saw (.*)" }'
    expect 0 run s.lua --site local
    for file in runs/s/local/build/*/value; do echo 7 >"$file"; done
    expect 0 run s.lua --site local --set n=2
    rm -f runs/s/local/build/*/value
    expect 0 run s.lua --site local --set n=3
    expect 0 aggregate runs
    has_columns 'n saw' '1 1' '2 1' '3 1'
}

@test "writes are seen with an old bash too" {
    mkdir bin
    ln -s "${OLD_BASH:-$BASH}" bin/bash
    PATH=$PWD/bin:$PATH each_sees_it_unchanged SRC 'touch "$here/deep/added"' 'resources = { at_once = 2 },'
}

@test "sources that were purged while the job waited stop it, and are not kept as its copy" {
    sweep s <<<'sources = "cases", run = [[cat "$SRC/cases/other"]]'
    expect 0 render s.lua --site local
    rm runs/s/local/src/*/cases/other
    run -1 bash "$output" 3>&-
    expect 1 status --points
    prints 'some have gone from the store'
    expect 0 run s.lua --site local
}
