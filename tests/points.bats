# What a point sees, and when it gives a row, on this machine.
# shellcheck disable=SC2016 # the sweeps' commands expand later
load helpers
load sweeps

setup() { enter_sandbox; }

fails_with() {
    expect 1 run s.lua --site "${2:-local}"
    says "$1"
    expect 1 status --points
    holds "$(columns state reason)" failed "$1"
    expect 1 aggregate runs
    (($(wc -l <<<"$output") <= 1))
}

@test "params, cases, derive, where and repeats make the points, repeat 1 first" {
    sweep s <<END
params = { bytes = pow2("1KiB", "4KiB") }, cases = { { mesh = "a", steps = 10 }, { mesh = "b", steps = 20 } },
derive = { work = function(p) return p.words * p.steps end, words = function(p) return p.bytes / 8 end },
where = function(p) return p.bytes ~= 2048 end, repeats = 2,
resources = function(p) return { cpus_per_task = p.mesh == "a" and 1 or 2 } end,
run = [[echo "\$REPEAT \$mesh \$work \$OMP_NUM_THREADS" >>"$PWD/order"]],
END
    HOSTNAME=inherited expect 0 run s.lua --site local
    equals "$(paste -sd , order)" '1 a 1280 1,1 a 5120 1,1 b 2560 2,1 b 10240 2,2 a 1280 1,2 a 5120 1,2 b 2560 2,2 b 10240 2'
    expect 0 aggregate runs
    equals "${output%%$'\n'*}" \
        sweep,site,partition,toolchain,label,revision,host,gpu,job_id,repeat,mesh,steps,bytes,words,work,nodes,tasks,cpus_per_task,gpus,elapsed_s
    equals "$(columns host | sort -u)" "${HOSTNAME%%.*}"
}

@test "numbers print exactly, and --set reads sizes, strings and cases" {
    sweep s <<<'run = "true", params = { x = { 2^20, 1e15, 0.1 + 0.2, -0.5, true, 1, 1.0 }, y = range(0, 0.3, 0.1), id = "a" },
        cases = { { mesh = "a", steps = 1 }, { mesh = "b", steps = 2 } }'
    expect 0 render s.lua --site local
    expect 0 status --points
    equals "$(columns x | uniq | head -n 6 | paste -sd ' ')" '1048576 1000000000000000 0.30000000000000004 -0.5 true 1'
    equals "$(columns y | head -n 4 | paste -sd ' ')" '0 0.1 0.2 0.3'
    equals "$(columns x | wc -l)" 48
    expect 0 run s.lua --site local --dir other --set x=1MiB,2kB --set y=1 --set 'id=007,a\,b' --set mesh=b
    expect 0 aggregate other
    has_columns 'x id steps' '1048576 007 2' '1048576 a,b 2' '2000 007 2' '2000 a,b 2'
}

@test "any text reaches the program and the table unchanged" {
    sweep s <<'END'
params = { text = { "a b", "it's", '"q"', "$(touch pwned) `x` $HOME", "a,b", "one\ntwo", "x\n#MSUB -q z\n", "\\n\t", "é\r", "", "*", "-n", "\1" } },
run = [[printf 'hex,one\nx%s,1\n' "$(printf %s "$text" | od -An -v -tx1 | tr -d ' \n')"]], results = "stdout",
END
    expect 0 run s.lua --site local
    expect 0 aggregate runs -o all.csv
    python3 -c 'import csv
rows = list(csv.DictReader(open("all.csv", newline="", encoding="utf-8")))
assert len(rows) == 13 and rows[6]["text"] == "x\n#MSUB -q z\n"
assert all("x" + row["text"].encode().hex() == row["hex"] for row in rows)'
    [[ -z $(find . -name pwned) ]]
}

@test "a parameter may have the name of one of the job's own variables" {
    sweep s <<<'params = { folder = 1, out = 2, qs_run = 3, path = 4 }, run = [[echo "sum $((folder + out + qs_run + path))"]], extract = { sum = "sum (.*)" }'
    expect 0 run s.lua --site local
    expect 0 aggregate runs
    has_columns sum 10
}

@test "a point starts in an empty folder with no stdin, and only what it keeps stays" {
    sweep s <<'END'
params = { n = range(1, 5) }, results = "out.csv", keep = { "*.dat", "sub dir/*" },
run = [[test -z "$(ls -A)"; test -z "$(cat)"; mkdir 'sub dir'; touch .hidden junk a.dat 'sub dir/b'; printf 'v\n%s\n' "$n" >out.csv]],
END
    expect 0 run s.lua --site local
    expect 0 aggregate runs
    has_columns 'n v' '1 1' '2 2' '3 3' '4 4' '5 5'
    expect 0 status --points --where n=2
    equals "$(cd "$(columns kept_in)" && find . -type f | sort | paste -sd ' ')" './a.dat ./sub dir/b'
    [[ -z $(find runs -name junk -o -name '*.tmp') ]]
}

@test "long and binary output is kept whole, and cannot pass for the job's own lines" {
    sweep s <<'END'
params = { n = { 1, 2 } }, extract = { last = "^([0-9]+)$" },
run = [[printf '#end x 1 0 1 1\n#stop\n#begin 1\n'; head -c 3 /dev/zero >&2; seq $((n * 50000))]],
END
    expect 0 run s.lua --site local
    expect 0 aggregate runs
    has_columns 'n last' '1 50000' '2 100000'
}

@test "a crash after printing a result gives no row" {
    sweep s <<<'run = [[printf "a,b\n1,2\n"; bash -c "kill -SEGV \$\$"]], results = "stdout"'
    fails_with 'exit status 139 (SIGSEGV)'
    expect 0 logs
    prints '1,2'
}

@test "a failure inside a pipeline gives no row" {
    sweep s <<<'run = [[{ printf "a,b\n1,2\n"; echo "out of luck" >&2; exit 3; } | cat]], results = "stdout"'
    fails_with 'exit status 3: out of luck'
}

@test "a missing results file gives no row" {
    sweep s <<<'run = "true", results = "out.csv"'
    fails_with out.csv
}

@test "a pattern that takes only part of a number gives no row" {
    sweep s <<'END'
cases = { { text = "t 0.5 s", ok = true }, { text = "t 12. Next, 3e5", ok = true }, { text = "t 9.5e-05 s", ok = false },
  { text = "t 1,234.5 s", ok = false } },
run = [[echo "$text"]], extract = { t = "t ([0-9.]+)" },
END
    expect 1 run s.lua --site local
    says 'extract.t does not take the whole of a number in: t 9.5e-05 s'
    states_are 'done done failed failed'
    gives() {
        rm -rf runs && sweep s <<<"run = [[printf '$2']], extract = $1"
        qsweep run s.lua --site local || true
        states_are "$3"
    }
    gives '{ t = "([0-9.]+) s" }' '9.5e-05 s' failed
    gives '{ t = "([0-9.]+) s" }' 'dt = -4 s' failed
    gives '{ t = "([0-9]+) s" }' '1.5 s' failed
    gives '{ t = "took.*([0-9.]+) s" }' 'took 125 s' failed
    for number in 12,75 1:30.52 1m30.520 1.5D+03 '12\302\240345' '12\342\200\257345'; do
        gives '{ t = "t ([-+0-9.eE]+)" }' "t $number s" failed
        gives '{ t = "([-+0-9.eE]+) s" }' "t $number s" failed
    done
    gives '{ t = "([0-9]+)$" }' 't=.5' failed
    gives '{ t = "t ([0-9.]+)" }' 't 0.1234-100' failed
    gives '{ t = "t ([0-9.]+)" }' 't 1.5,2.5' 'done'
    gives '{ t = "([0-9]+) s" }' 'run-4 s' 'done'
    gives '{ major = "v([0-9]+)[.]" }' 'v12.4' 'done'
    gives '{ pattern = "^([0-9]+) ([0-9.]+)$", columns = { "n", "t" } }' '1 0.5\n2 1e-05\n' failed
    gives '{ pattern = "^([0-9]+),([0-9]+)", columns = { "n", "t" } }' '1,234\n' 'done'
}

@test "expect and reject also read the results file" {
    sweep s <<<'params = { word = { "PASSED", "PASSED FAILED", "" } }, run = [[printf "t=3\n$word\n" >out]], results = "out",
        extract = { t = "t=(.*)" }, expect = "PASSED", reject = "FAILED"'
    expect 1 run s.lua --site local
    states_are 'done failed failed'
}

@test "a line that is skipped between a point's rows is named" {
    sweep s <<<'run = [[printf "Hello there\nn,t\n1,2\nWARNING: slow, very\n3,4\nBye now\n"]], results = "stdout"'
    expect 0 run s.lua --site local
    expect 0 aggregate runs
    has_columns 'n t' '1 2' '3 4'
    says 'skipped 1 line between rows' 'line 4'
}

@test "a build does not see the resources of one of its points" {
    sweep s <<<'build = [[echo "-j$BUILD_CORES -DRANKS=$TASKS"]], run = "true"'
    fails_with 'TASKS: unbound variable'
}

@test "an MPI program's own words are the reason, not mpirun's" {
    sweep s <<<'resources = { tasks = 2 }, run = [[launch bash -c "echo bad mesh >&2; exit 2"]]'
    fails_with 'exit status 2: bad mesh'
}

@test "a point that hangs is killed, even if it then exits 0, and its pack goes on" {
    counting_sweep 3 'resources = { time = "1s" },' \
        '[[ $n != 2 ]] || bash -c "trap \"exit 0\" TERM; sleep 600 & wait"'
    expect 1 run count.lua --site local
    says 'timed out after 1s'
    states_are 'done failed done'
}

@test "what a point leaves running is killed, and cannot write into the next point's output" {
    counting_sweep 2 '' 'if [[ $n == 1 ]]; then
        sleep 600 & echo $! >>"$TALLY/strays"
        setsid bash -c "until grep -qx 2 \"$TALLY/started\"; do sleep 0.02; done; echo 9,9; exec sleep 600" &
        echo $! >>"$TALLY/strays"
    else sleep 0.3; fi'
    expect 0 run count.lua --site local
    each_point_once 2
    while read -r stray; do [[ $(ps -o stat= -p "$stray") != [RS]* ]]; done <"$TALLY/strays"
}

@test "each build is made once from the snapshot, and a failed one fails only its points" {
    echo 'int main(void) { return VALUE; }' >main.c
    sweep s <<END
sources = { "main.c" }, build_params = { value = { "0", "oops" } }, params = { n = { 1, 2 } }, repeats = 2,
build = [[echo "\$value" >>"$PWD/builds"; "\$CC" -DVALUE="\$value" "\$SRC/main.c" -o main]], run = [[launch "\$BUILD/main"]],
END
    expect 1 run s.lua --site local
    says 'the build failed with exit status 1' oops
    states_are 'done done failed failed done done failed failed'
    equals "$(paste -sd ' ' builds)" '0 oops'
    expect 0 logs
    prints undeclared
    expect 1 run s.lua --site local
    equals "$(paste -sd ' ' builds)" '0 oops oops'
}

@test "a site's scripts, env and scratch reach the point, and only variables expand" {
    mkdir sites
    printf 'declare -x FROM_SCRIPT=yes$#\necho "$UNSET_NAME"; cd /; set -eu\n' >sites/vars.sh
    cat >sites/x.lua <<'END'
return { scheduler = "local", scripts = { "vars.sh" }, scratch = "$HOME/scratch",
  env = { A = "$Z:${FROM_SCRIPT}", Z = "$(id) `id` \\$HOME 'z'", CC = "mycc", OMP_NUM_THREADS = 7 } }
END
    sweep s <<<'run = [[echo "saw $A|$CC|$OMP_NUM_THREADS|${PWD%%/qsweep.*}"]], extract = { saw = "saw (.*)" }'
    expect 0 run s.lua --site x
    expect 0 aggregate runs
    has_columns saw "\$(id) \`id\` \$HOME 'z':yes0|mycc|7|$HOME/scratch"
    [[ -z $(ls "$HOME/scratch") ]]
}

@test "a script that cannot be sourced fails the points" {
    echo 'return { scheduler = "local", scripts = { "/no/such/setvars.sh" } }' >x.lua
    sweep s <<<'run = "true"'
    fails_with 'sourcing /no/such/setvars.sh failed' x.lua
}

modules_work() {
    mkdir -p modules/tool modules/stale
    printf '#%%Module\nsetenv TOOL_VERSION 1.2\n' >modules/tool/1.2
    printf '#%%Module\nsetenv STALE yes\n' >modules/stale/1
    export MODULEPATH=$PWD/modules
    echo 'return { scheduler = "local", modules = { "tool" } }' >x.lua
    sweep s <<<'run = [[echo "saw $TOOL_VERSION${STALE-}"]], extract = { saw = "saw (.*)" }'
    "$@" "$QSWEEP" run s.lua --site x.lua 3>&-
    expect 0 aggregate runs --with modules
    has_columns 'saw modules' '1.2 tool/1.2'
    rm -r runs
    echo 'return { scheduler = "local", modules = { "tool", "absent/9" } }' >x.lua
    run -1 --separate-stderr "$@" "$QSWEEP" run s.lua --site x.lua
    says 'module load absent/9 failed'
    states_are failed
}

@test "Environment Modules load though the job inherits no module function" {
    modules_work env -i PATH="$PATH" HOME="$HOME" MODULEPATH="$PWD/modules"
}

@test "modules that the submitter had loaded are purged" {
    modules_work bash -c 'source /usr/share/modules/init/bash; module load stale; "$@"' -
}

@test "Lmod's modules load" {
    [[ -n ${LMOD_INIT-} ]] || skip 'LMOD_INIT is not set'
    modules_work bash -c 'source "$LMOD_INIT"; module load stale; "$@"' -
}

@test "a module command that prints an error and returns 0 fails the points" {
    # shellcheck disable=SC2317 # the job calls it
    module() { [[ $1 != load ]] || echo "ModuleCmd_Load.c(213):ERROR:105: Unable to locate a modulefile for '$2'" >&2; }
    export -f module
    echo 'return { scheduler = "local", modules = { "gnu/99" } }' >x.lua
    sweep s <<<'run = "true"'
    fails_with 'module load gnu/99 failed: ModuleCmd_Load.c(213):ERROR:105' x.lua
}

@test "a job needs only bash and coreutils, and an old bash will do" {
    mkdir bin
    ln -s "${OLD_BASH:-$BASH}" bin/bash
    dpkg -L coreutils | grep -E '^(/usr)?/bin/.' | xargs ln -s -t bin
    counting_sweep 3 'build = "touch made", keep = "*",' 'test -e "$BUILD/made"; launch touch kept'
    env -i PATH="$PWD/bin" HOME="$HOME" "$QSWEEP" run count.lua --site local 3>&-
    each_point_once 3
    equals "$(grep -v '^qsweep: building' runs/count/local/1/job-1.0.log)" ''
}

@test "run exits 1 where its summary has to leave a metric out" {
    sweep s <<<'results = "stdout", metrics = { a = "lower", b = "lower" }, run = [[printf "a,b\n1,2 ms\n3,4 us\n"]]'
    expect 1 run s.lua --site local
    says '1 of 1 point done' 'ms' 'us'
    has_columns 'metric median' 'a 2'
}

@test "--set reads booleans and sizes as the sweep has them, and drops blanks beside commas" {
    sweep s <<'END'
params = { fast = { true }, size = { "64KiB" }, impl = { "a" } }, run = "true",
derive = { mode = function(p) return p.fast and "F" or "S" end },
END
    expect 2 run s.lua --site local --set fast=0
    says '"0" is neither true nor false'
    expect 0 run s.lua --site local --set fast=False --set size=128KiB --set 'impl=a, b'
    expect 0 aggregate runs
    has_columns 'fast mode size impl' 'false S 128KiB a' 'false S 128KiB b'
}
