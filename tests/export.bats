# qsweep export.
# shellcheck disable=SC2016 # the sweeps' commands expand later
load helpers
load sweeps

setup() {
    enter_sandbox
    umask 022
}

# Runs the export `out` where nothing else of this project is left, and sets $output.
run_elsewhere() {
    mkdir "$BATS_TEST_TMPDIR/colleague" && mv out "$BATS_TEST_TMPDIR/colleague/a gift"
    cd "$BATS_TEST_TMPDIR/colleague" && rm -r "$BATS_TEST_TMPDIR/work" || return
    run --separate-stderr "a gift/run.sh" "$@" 3>&-
    equals "$status" 0 || says_only ''
    expect 0 aggregate runs
}
exported() { output=$(<'a gift/results.csv') columns "$@" | sort; }
gives_exported_rows() { equals "$(columns "$@" | sort)" "$(exported "$@")"; }

@test "the export gives the same revision and rows, with sources from other folders and the site's bases" {
    mkdir -p project common elsewhere sites
    echo 1 >common/a && echo 2 >elsewhere/README.md && printf '#!/bin/sh\necho 3\n' >project/tool && chmod +x project/tool
    echo 'return { extends = "local", env = { BASE = 4 } }' >base.lua
    echo 'return { extends = "../base.lua" }' >sites/lab.lua
    sweep project/sweep <<END
sources = { "tool", "../common", "$PWD/elsewhere/README.md" }, params = { n = { 1 } }, results = "stdout",
sites = { base = { env = { MORE = 5 } } },
run = [[echo v; echo \$(cat "\$SRC"/{common/a,README.md} | tr -d '\n')\$("\$SRC/tool")\$BASE\$MORE]],
END
    expect 0 run project --site lab --set n=6,7 --repeats 2 --label "it's \$(mine)" --dir stores -o table.csv
    echo edited >common/a
    expect 0 export stores -o out
    run_elsewhere
    gives_exported_rows sweep site revision label n repeat v
    has_columns v 12345 12345 12345 12345
}

@test "a sweep of its whole folder travels as it was written, and runs on another site" {
    mkdir project && echo 1 >project/data
    sweep project/bench <<<'sources = ".", params = { n = { 1, 2 } }, run = "true"'
    echo 'return { scheduler = "local", toolchains = { a = {}, b = {} }, account = "x" }' >lab.lua
    expect 0 run project/bench.lua --site ./lab.lua --toolchain a --set n=3 --account mine
    expect 0 run project/bench.lua --site ./lab.lua --toolchain b --set n=3
    expect 0 export runs -o out
    cmp project/bench.lua out/bench/bench.lua
    equals "$(grep -c -e --toolchain= out/run.sh) $(grep -c mine out/run.sh)" '2 0'
    run_elsewhere --site local --set n=4
    has_columns 'site n revision' "local 4 $(exported revision | uniq)"
}

@test "no token of a sweep file, a site file or the environment travels, and the revision stays" {
    cat >lab.lua <<'END'
-- The old one was: api_token = "SECRET-comment"
local mine = 'SECRET-local'
return { scheduler = "local", env = { API_TOKEN = "SECRET-site", ["DB_PASSWORD"] = mine, OMP_PROC_BIND = "close",
  https_proxy = "http://me:SECRET-url@proxy.example:3128", PIN_PASSWORD = 90817263, KEY_SIZE = 2048, SORT_KEY = "length" } }
END
    sweep s <<<'sites = { lab = { env = { LICENSE_KEY = [[SECRET-sweep]], HUB_TOKEN = os.getenv("HUB_TOKEN") } } },
        run = [[echo said,t; echo "$API_TOKEN $HUB_TOKEN,1"]], results = "stdout"'
    HUB_TOKEN=SECRET-environment expect 0 run s.lua --site ./lab.lua
    HUB_TOKEN=SECRET-environment expect 0 export runs -o out
    says API_TOKEN DB_PASSWORD LICENSE_KEY URL_PASSWORD
    run ! grep -r -e SECRET- -e 90817263 out
    holds "$(<out/sites/lab.lua)" '"close"' 2048 '"length"'
    API_TOKEN=theirs HUB_TOKEN=also run_elsewhere
    gives_exported_rows revision
    has_columns said 'theirs also'
}

@test "a token in the commands or on the command line is taken out, and the changed revision is said" {
    sweep s <<<'params = { api_key = "none" },
        run = [[export MY_TOKEN=SECRET-one; true --password SECRET-two -H "Authorization: Bearer SECRET-three"]]'
    expect 0 run s.lua --site local --set api_key=SECRET-four
    expect 0 export runs -o out
    says 'The revision will not be'
    run ! grep -r SECRET- out
}

@test "a token that is put together in the file is refused, unless the user vouches for it" {
    sweep s <<<'sites = { ["local"] = { env = { A_TOKEN = table.concat({ "abcd", "efgh" }) } } }, run = "true"'
    expect 0 run s.lua --site local
    expect 2 export runs -o out
    says 'env.A_TOKEN looks like a secret'
    equals "$(ls -A)" $'runs\ns.lua'
    expect 0 export runs -o out --include A_TOKEN
}

@test "private sources stay behind, unless they are asked for" {
    mkdir code && echo 1 | tee code/{open,private,.env} && chmod 600 code/private
    printf -- '-----BEGIN RSA PRIVATE %s-----\nabc\n' KEY >code/deploy
    sweep s <<<'sources = "code", run = "true"'
    expect 0 run s.lua --site local
    expect 0 export runs -o out
    says 's/code/private was left out' '--include code/.env'
    equals "$(ls -A out/s/code)" open
    expect 0 export runs -o more --include code/private
    equals "$(ls -A more/s/code)" $'open\nprivate'
}

@test "several revisions are refused, and a label picks one" {
    sweep s <<<'sources = "data", run = "true"'
    for label in a b; do
        echo $label >data
        expect 0 run s.lua --site local --label $label
    done
    expect 0 clean
    expect 2 export runs -o out
    says 'one revision'
    expect 0 export runs@a -o out
    equals "$(<out/s/data)" a
}

@test "it overwrites nothing, and writes nothing from sources that were purged or edited" {
    echo 1 >data
    sweep s <<<'sources = "data", run = "true"'
    expect 0 run s.lua --site local
    expect 2 export runs
    expect 2 export runs -o data
    expect 2 export runs -o runs
    expect 2 export runs -o runs/s/local/out
    echo 2 >"$(echo runs/s/local/src/*/data)"
    expect 1 export runs -o out
    says 'purged or edited'
    rm runs/s/local/src/*/data
    expect 1 export runs -o out
    says 'has gone'
    equals "$(ls -A)" $'data\nruns\ns.lua'
    expect 0 run s.lua --site local
    expect 0 export runs -o out
}

@test "inherited flags travel, and inherited paths are named" {
    # shellcheck disable=SC2016 # the sweep's own text
    sweep s <<<'run = [[echo flags,t; echo "${CFLAGS-none},1"]], results = "stdout"'
    CFLAGS='-O1 -g' CPATH=/some/where FFLAGS=-DTOKEN=abc123xyz expect 0 run s.lua --site local
    expect 0 export runs -o out
    says 'which run.sh does not set: CPATH' FFLAGS
    equals "$(grep -rl abc123xyz out runs/s/local/1/plan)" ''
    (mkdir far && cd far && ../out/run.sh >/dev/null 2>&1 3>&-)
    expect 0 aggregate far/runs
    has_columns flags '-O1 -g'
}

@test "a trial that was forgotten is not run again by the export" {
    sweep s <<<'params = { n = { 1 } }, run = "true"'
    expect 0 run s.lua --site local
    expect 0 run s.lua --site local --set n=5
    expect 0 run s.lua --site local --set n=7
    expect 0 forget runs --where n=7
    expect 0 export runs -o out
    equals "$(grep -o -e '--set=n=.' out/run.sh)" --set=n=5
}

@test "a built-in kernel is exported with its sources" {
    echo 'return { scheduler = "local", cores = 8, compilers = { cc = "false", mpicc = "false" } }' >broken.lua
    expect 1 run halo --site ./broken.lua
    expect 0 export runs -o out
    never_says 'revision will not'
    diff -r "$ROOT/kernels/halo" out/halo
}
