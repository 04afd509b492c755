# Finding out why a point failed: its reason, its kept folder, logs and shell.
# shellcheck disable=SC2016 # the sweeps' commands expand later
load helpers
load sweeps

setup() { enter_sandbox; }

gives() {
    sweep s <<<"run = [[$1]]"
    expect 1 run s.lua --site local
    says "${@:2}"
}

@test "a failed launcher's reason is its cause" {
    gives 'mpirun --no-such-option true' 'unknown option "--no-such-option"'
    gives 'mpirun -n 1 ./absent' 'could not access or execute an executable: Executable: ./absent'
    gives 'mpirun -n 9999 true' 'There are not enough slots available in the system to satisfy the 9999 slots'
    gives 'echo bad mesh >&2; echo "srun: error: n1: task 0: Exited with exit code 2" >&2; exit 2' 'exit status 2: bad mesh'
    gives 'printf "%s\n" "Fortran runtime error: End of file" "Error termination. Backtrace:" "#0  0x7f in ???" >&2; exit 2' \
        'exit status 2: Fortran runtime error: End of file'
}

@test "a reason names the command that failed in silence, and where a point's files are" {
    gives 'true; echo a | grep b' 'exit status 1: this command or its pipeline failed: grep b'
    gives 'echo $$; set +e; false; exit 3' $'exit status 3\n'
    gives './app' 'a point starts in an empty folder' 'run: line 1: ./app: No such file'
    echo 'int x = ;' >x.c
    sweep s <<<'sources = "x.c", build = [[cc "$SRC/x.c"]], run = "true"'
    expect 1 run s.lua --site local
    says 'exit status 1: $SRC/x.c:1:9: error'
}

@test "the folders of the first ten failures are kept, and logs names them" {
    sweep s <<<'params = { n = range(0, 12) }, run = [[echo "diverged $n" >solver.log; ((n == 0))]]'
    expect 1 run s.lua --site local
    equals "$(cat runs/s/local/1/failed/*/solver.log | sort -k 2n | cut -d ' ' -f 2 | xargs)" '1 2 3 4 5 6 7 8 9 10'
    expect 0 logs --where n=3
    prints '--- its folder is kept in runs/s/local/1/failed/3'
    expect 0 logs --where n=12
    lacks "$output" 'its folder'
}

@test "a kept folder loses its largest files until it fits" {
    sweep s <<<'run = [[echo why >solver.log; truncate -s 1G core; truncate -s 10M state; false]]'
    expect 1 run s.lua --site local
    equals "$(cd runs/s/local/1/failed/0 && echo *)" 'qsweep-left-out.txt solver.log state'
    holds "$(<runs/s/local/1/failed/0/qsweep-left-out.txt)" core
}

@test "the folder of a point that wrote no results file is kept" {
    sweep s <<<'run = "touch result.csv", results = "results.csv"'
    expect 1 run s.lua --site local
    [[ -e runs/s/local/1/failed/0/result.csv ]]
}

@test "logs shows the last lines, and with --all any amount in fixed memory" {
    sweep s <<<'run = "seq 20000000; exit 1"'
    expect 1 run s.lua --site local
    expect 0 logs
    equals "$(tail -n +3 <<<"$output")" "$(seq 19999961 20000000)"
    equals "$(/usr/bin/time -f %M -o peak "$QSWEEP" logs --all | tail -n +3 | cksum)" "$(seq 20000000 | cksum)"
    (($(<peak) < 100000))
}

point_sweep() {
    echo text >input
    sweep s <<'END'
sources = "input", build = [[cp "$SRC/input" built]], params = { mesh = { "a b", "c" }, n = { 1, 2 } }, repeats = 2,
derive = { twice = function(p) return 2 * p.n end },
resources = { tasks = 2 }, prepare = { params = { "mesh" }, run = [[echo "$mesh" >made]] },
run = [[launch echo "$n" "$(<"$BUILD/built")" "$(<"$PREPARED/made")" "$(ls)."]],
END
}

@test "shell runs a command as the point would, passes on its status, and records nothing" {
    point_sweep
    expect 0 shell s.lua --site local --where 'mesh=a b' --where n=2 -- run
    prints_only $'2 text a b .\n2 text a b .'
    expect 99 shell s.lua --site local --where mesh=c --where n=1 -- bash -c 'cat; echo "$mesh $1"; exit 99' - '$n;' <<<typed
    prints_only $'typed\nc $n;'
    [[ -z $(find runs -name '*.record' -o -name plan -o -name '.shell-*') ]]
}

@test "shell on a terminal is interactive" {
    point_sweep
    run -3 script -qec "'$QSWEEP' shell s.lua --site local --where mesh=c --where n=2" /dev/null 3>&- <<<$'false\necho "is $mesh$n"\nexit 3'
    prints '[qsweep]' 'is c2'
}

@test "shell refuses a choice that is not one point, before it writes anything" {
    point_sweep
    expect 2 shell s.lua --site local --where mesh=c -- true
    says 'several points match' '--where n=1'
    never_says twice
    expect 2 shell s.lua --site local --where mesh=d -- true
    says 'matches no point'
    expect 2 shell s.lua --site local --where msh=c -- true
    says 'no "msh"' mesh
    [[ ! -e runs ]]
}

@test "shell says why a build failed" {
    sweep s <<<'build = "echo error: no mpi.h; false", run = "true"'
    expect 1 shell s.lua --site local -- true
    says 'the build failed with exit status 1: error: no mpi.h'
}

@test "logs shows the output of a build that succeeded only with --all" {
    sweep s <<<'build = "echo compiling", params = { n = 1 }, run = "echo solving; exit 1"'
    expect 1 run s.lua --site local
    expect 0 logs --where n=1
    prints solving
    lacks "$output" compiling
    expect 0 logs --all
    prints solving compiling
}

@test "logs names the other files of a point whose results file is the wrong one" {
    sweep s <<<'results = "notes.txt", run = [[echo starting >notes.txt; printf "t\n4\n" >times.csv; mkdir plots]]'
    expect 1 run s.lua --site local
    expect 0 logs
    prints starting '--- it also wrote plots times.csv; a file is saved only if results or keep names it'
    equals "$(find runs -name times.csv)" ''
    sed -i 's/results = "notes.txt"/results = "times.csv"/' s.lua
    expect 0 run s.lua --site local
    has_columns 'metric median' 't 4'
    expect 0 logs --all
    lacks "$output" 'also wrote'
}
