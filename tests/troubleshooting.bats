#!/usr/bin/env bats
# The page on troubleshooting quotes real messages, and its advice works.
# shellcheck disable=SC2016 # dollars are for the points' shell
load helpers
load sweeps

setup() { enter_sandbox; }

# quoted WORDS: the last command said them, and the page has them.
quoted() {
    says "$1"
    holds "$(<"$ROOT/docs/troubleshooting.md")" "\`$1\`"
}

# fails STATUS KEYS WORDS: a new sweep with these keys exits so, with those words.
fails() {
    rm -rf runs
    echo "return { $2 }" >s.lua
    expect "$1" run s.lua --site local
    quoted "$3"
}

@test "the page quotes what a faulty sweep file gives" {
    fails 2 'repeats = 2 run = "true"' "'}' expected near"
    fails 2 'params = { solver = { cg } }, run = "true"' 'unknown name cg; for a string, write "cg"'
    fails 2 'run = [[ [[ -f x ]] ]]' "the shell's ]] ends a Lua [[ string"
    fails 2 'run = "true", run = "false"' 'is written twice in one table'
    fails 2 'params = { N = 1 }, run = "true"' 'expected a name of a-z, 0-9 and _'
    fails 2 'resources = { time = 90 }, run = "true"' 'expected a positive duration'
    fails 2 'resources = { nodes = 2 }, run = "true"' 'asks for 2 nodes, but local has at most 1'
}

@test "the page quotes what a failing point gives" {
    fails 1 'run = "./app"' './app: No such file or directory'
    fails 1 'run = "echo $size"' 'unbound variable'
    fails 1 'run = "echo a | grep b"' 'this command or its pipeline failed'
    fails 1 'run = "kill -SEGV $$"' 'exit status 139 (SIGSEGV)'
    fails 1 'build = "false", run = "true"' 'the build failed'
    fails 1 'run = "echo hello world", results = "stdout"' 'no table was found'
    fails 1 'run = "echo t 9.5e-05", extract = { t = "t ([0-9.]+)" }' 'does not take the whole of a number'
    fails 1 'run = "echo a,b; echo 1,2; echo 3", results = "stdout"' 'a ragged row'
}

@test "a build that looks for a source in its own folder is told where the source is" {
    touch main.c
    fails 1 'sources = "main.c", build = "$CC -c main.c", run = "true"' 'a build starts in an empty folder'
    says 'write "$SRC/main.c"'
    fails 1 'sources = "main.c", build = "$CC -c other.c", run = "true"' 'the build failed'
    never_says 'empty folder'
}

@test "a fixed pattern gives the row, and runs nothing again" {
    fails 1 'run = "echo x >>~/count; echo Time: 3", extract = { t = "Tme: ([^ ]+)" }' 'matches no line'
    sed -i s/Tme/Time/ s.lua
    expect 0 run s.lua --site local
    has_columns median 3
    equals "$(<~/count)" x
}

@test "once a change of the setup is undone, the old points are done again" {
    echo 'return { run = "echo x >>~/count" }' >s.lua
    expect 0 run s.lua --site local
    OMP_PLACES=sockets expect 0 run s.lua --site local
    quoted 'the setup has changed'
    expect 0 run s.lua --site local
    equals "$(wc -l <~/count)" 2
}
