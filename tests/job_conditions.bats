# A point that was disturbed gives no row, and a row's facts are true.
# shellcheck disable=SC2016 # the sweeps' commands expand later
load helpers
load sweeps

setup() { enter_sandbox; }
teardown() { qsweep cancel . >/dev/null 2>&1 || true; }

job_process() { cut -d : -f 1 runs/count/local/.jobs/* | head -n 1; }
reasons() { expect "$1" status "${2:-runs}" --points && output=$(columns reason); }

start_endless_point() {
    counting_sweep 2 '' 'while [[ $n == 1 && ! -e $TALLY/go ]]; do sleep 0.05; done'
    expect 0 submit count.lua --site local
    await has_started 1
}

@test "a point whose job was suspended gives no row, and the job goes on" {
    start_endless_point
    kill -STOP "$(job_process)"
    kill -CONT "$(job_process)"
    await no_point_is_live
    reasons 1
    prints_only 'the job was suspended'
    touch "$TALLY/go"
    expect 0 run count.lua --site local
    each_point_once 2
}

@test "a point that alone was suspended gives no row" {
    counting_sweep 1 '' 'echo $$ >"$TALLY/group"; until [[ -e $TALLY/go ]]; do sleep 0.05; done'
    expect 0 submit count.lua --site local
    await test -s "$TALLY/group"
    kill -STOP -- "-$(<"$TALLY/group")"
    kill -CONT -- "-$(<"$TALLY/group")"
    touch "$TALLY/go"
    await no_point_is_live
    reasons 1
    prints_only 'the job was suspended'
}

@test "a pause that sends the job's shell no signal is noticed too" {
    start_endless_point
    local timekeeper
    timekeeper=$(pgrep -o -P "$(job_process)")
    kill -STOP "$timekeeper"
    sleep 6
    kill -CONT "$timekeeper"
    await no_point_is_live
    reasons 1
    prints_only 'the job was suspended'
}

@test "every warning signal interrupts the point" {
    for signal in USR1 USR2 ALRM XCPU; do
        rm -rf runs tally
        start_endless_point
        kill "-$signal" "$(job_process)"
        await no_point_is_live
        equals "$(tail -n 1 runs/count/local/1/*.record)" "#last interrupted $signal"
    done
}

@test "a job exits 1, whatever a point or a site's script exits with" {
    sweep s <<<'run = "exit 99"'
    expect 0 render s.lua --site local
    run -1 bash "$output" 3>&-
    echo 'exit 99' >bad.sh
    echo 'return { scheduler = "local", scripts = { "bad.sh" } }' >x.lua
    expect 0 render s.lua --site x.lua
    run -1 bash "$output" 3>&-
}

@test "no line of a sweep's text starts a line of its script" {
    local directives='\n#$ -l x\n  #PBS -q x\n#OAR -l x\n# BSUB -q x\n;# flux: -q x\n'
    sweep s <<<"params = { text = 'a$directives' }, build = 'cat <<END${directives}END', run = 'cat <<END${directives}END'"
    expect 0 render s.lua --site local
    run -1 grep -E '^\W*(#\$|PBS|OAR|BSUB|flux:)' "$output"
    expect 0 run s.lua --site local
    expect 0 logs --all
    prints $'--- stdout\n#$ -l x\n  #PBS -q x\n#OAR -l x\n# BSUB -q x\n;# flux: -q x\n'
}

@test "local jobs of different folders take turns in order, and say for whom they wait" {
    start_endless_point
    for name in b c; do
        sweep "$name" <<<"run = [[echo $name \$(<'$TALLY/finished') >>'$PWD/order']]"
        expect 0 submit "$name.lua" --site local --dir "$name"
        await eval "qsweep status $name --points | grep -q waits"
    done
    reasons 0 b
    prints "waits for the local job count-" "(process $(job_process)) of $(pwd -P)/runs/count/local"
    touch "$TALLY/go"
    await no_point_is_live c
    equals "$(paste -sd , order)" 'b 1 2,c 1 2'
}

@test "a waiting job gets its turn when the running one is killed" {
    start_endless_point
    sweep b <<<'run = "true"'
    expect 0 submit b.lua --site local --dir b
    kill -KILL "$(job_process)"
    await states_are 'done' b
}

@test "a point may run a local sweep itself" {
    sweep inner <<<'run = "true"'
    sweep s <<<"resources = { time = '30s' }, run = [['$QSWEEP' run '$PWD/inner.lua' --site local]]"
    expect 0 run s.lua --site local
}

@test "a module that a later one unloads fails the points" {
    mkdir -p modules/{mpi,other}
    printf '#%%Module\n' >modules/mpi/1
    printf '#%%Module\nmodule unload mpi\n' >modules/other/1
    echo 'return { scheduler = "local", modules = { "mpi", "other/1" } }' >x.lua
    sweep s <<<'run = "true"'
    MODULEPATH=$PWD/modules expect 1 run s.lua --site x.lua
    says 'module load other/1 unloaded the module mpi'
}

@test "under Lmod, a second compiler that drops MPI fails the points" {
    [[ -n ${LMOD_INIT-} ]] || skip 'LMOD_INIT is not set'
    mkdir -p core/{gnu,intel} for_gnu/mpi
    echo "family('compiler') prepend_path('MODULEPATH', '$PWD/for_gnu')" >core/gnu/1.lua
    echo "family('compiler')" >core/intel/1.lua
    echo "setenv('HAS_MPI', '1')" >for_gnu/mpi/1.lua
    echo 'return { scheduler = "local", modules = { "gnu", "mpi", "intel" } }' >x.lua
    sweep s <<<'run = "true"'
    MODULEPATH=$PWD/core run -1 bash -c 'source "$LMOD_INIT"; "$QSWEEP" run s.lua --site x.lua' 3>&-
    prints 'module load intel unloaded the module'
}

compiler_of() {
    rm -rf runs
    sweep s <<<"sources = 'code', build = [[$1]], run = 'true'"
    expect 0 run s.lua --site local
    expect 0 aggregate runs --with compiler
    output=$(columns compiler)
}

@test "the compiler column names what the build really used" {
    mkdir code
    echo 'int main(void) { return 0; }' >code/main.c
    printf 'print *, 1\nend\n' >code/hello.f90
    printf 'main: main.c\n\tclang -o main main.c\n' >code/Makefile
    compiler_of '"$CC" "$SRC/code/main.c"'
    prints_only "$(gcc --version | head -n 1)"
    compiler_of 'make -C "$SRC/code"'
    prints_only "$(clang --version | head -n 1)"
    compiler_of '"$FC" "$SRC/code/hello.f90"'
    prints_only "$(gfortran --version | head -n 1)"
    compiler_of 'cp "$SRC/code/main.c" .'
    prints_only ''
}

@test "a results pattern keeps each file that matches" {
    sweep s <<<'results = "out/rank_*.csv", run = [[mkdir out; for r in 0 "1 b"; do printf "t\n5\n" >"out/rank_$r.csv"; done; touch out/other]]'
    qsweep run s.lua --site local || true
    equals "$(grep '^#section file' runs/s/local/1/*.record)" $'#section file 4 out/rank_0.csv\n#section file 4 out/rank_1 b.csv'
}

@test "commands behave alike in a subshell and in a new bash" {
    outcome() {
        rm -rf runs
        sweep s <<<"params = { n = 1 }, run = [==[$1]==]"
        bash "$(qsweep render s.lua --site local)" 3>&- || true
        qsweep logs --all | sed 's/line [0-9]: //g'
    }
    mkdir bin
    printf '#!/bin/sh\necho a program\n' >bin/record
    chmod +x bin/record
    PATH=$PWD/bin:$PATH
    for line in 'false; echo on' 'false | true; echo on' 'echo "$folder$file$name"' 'missing_program' 'record' 'echo $# "$0"' \
        'echo one } echo two' 'echo one; }; echo two; {' 'echo a # comment' 'cat; exit 3' 'echo *; [[ a == @(a) ]]' 'wait; echo $n' \
        'launch' 'launch false; echo on' 'launch record' 'launch missing_program' 'launch printenv n | cat; launch echo two' $'f() { false; echo on; }\nf'; do
        equals "$(outcome "$line")" "$(outcome "$line"$'\n: $$')"
    done
}
