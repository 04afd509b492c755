# What a job inherits is part of its setup, or cannot change its result.
# shellcheck disable=SC2016 # the sweeps expand later
load helpers
load sweeps

setup() { enter_sandbox; }

# to_run NAME=VALUE...: the points that plan would run with these variables.
to_run() {
    run --separate-stderr env "$@" "$QSWEEP" plan s.lua --site local
    columns to_run
}

@test "other compiler flags build afresh, and the change is named" {
    sweep s <<<'build = "printenv CFLAGS >made", run = [[echo flags,t; echo "$(<"$BUILD/made"),1"]], results = "stdout"'
    CFLAGS=-O0 expect 0 run s.lua --site local
    CFLAGS=-O3 expect 0 plan s.lua --site local
    says 'env CFLAGS was -O0, and is now -O3'
    CFLAGS=-O3 expect 0 run s.lua --site local
    expect 0 aggregate runs --with environment
    has_columns flags -O3
    prints CFLAGS=-O3
    CFLAGS=-O0 expect 0 plan s.lua --site local
    has_columns to_run 0
}

@test "each kind of deciding variable makes a new setup, and a new login does not" {
    sweep s <<<'run = [[echo "${MESH-} $((SIZE_OF + 1)) $PWD ${TMPDIR-}"]]'
    export SIZE_OF=1 LD_LIBRARY_PATH=/a:/b
    expect 0 run s.lua --site local
    for setting in LD_LIBRARY_PATH=/b:/a OMP_PROC_BIND=close OMPI_MCA_btl=self UCX_TLS=tcp NCCL_ALGO=Ring FFLAGS=-O1 \
        CUDA_LAUNCH_BLOCKING=1 MKL_NUM_THREADS=2 MESH=fine SIZE_OF=2; do
        equals "$setting $(to_run $setting)" "$setting 1"
    done
    equals "$(to_run SSH_TTY=/dev/pts/9 DISPLAY=:7 TMPDIR=/var/tmp OLDPWD=/ EDITOR=vi OMP_NUM_THREADS=9 \
        LD_LIBRARY_PATH=/a:/b:/a: PATH="$PWD/nothing:$PATH")" 0
}

@test "another program on the PATH, or a newer one, makes a new setup" {
    mkdir one two
    for name in one/solver two/solver one/gfortran two/gfortran; do cp /bin/true $name; done
    sweep s <<<'run = "launch solver"'
    PATH=$PWD/one:$PATH expect 0 run s.lua --site local
    equals "$(to_run PATH="$PWD/one:$PATH") $(to_run PATH="$PWD/two:$PATH")" '0 1'
    touch -d '1 hour ago' one/solver
    equals "$(to_run PATH="$PWD/one:$PATH")" 1
    sweep s <<<'build = "true", run = "true"'
    PATH=$PWD/one:$PATH expect 0 run s.lua --site local
    PATH=$PWD/two:$PATH expect 0 plan s.lua --site local
    says "program gfortran was $PWD/one/gfortran"
}

@test "no secret is stored, and a new token is no new setup" {
    sweep s <<<'run = [[test -n "$HF_TOKEN$DATABASE"]]'
    HF_TOKEN=hunter2 DATABASE=pw:hunter3 expect 0 run s.lua --site local
    run -1 grep -r hunter runs
    equals "$(to_run HF_TOKEN=other DATABASE=pw:hunter3)" 0
    HF_TOKEN=hunter2 DATABASE=pw:hunter4 expect 0 plan s.lua --site local
    says 'env DATABASE has changed'
    never_says hunter
}

@test "a script that is submitted by hand gets the variables that it was rendered with" {
    sweep s <<<'run = "echo t,found; echo 1,$(printenv OMP_SCHEDULE OMP_PLACES | xargs || true)", results = "stdout"'
    OMP_SCHEDULE=static expect 0 render s.lua --site local
    OMP_SCHEDULE=dynamic OMP_PLACES=sockets bash "$output" 3>&-
    expect 0 aggregate runs
    has_columns found static
}

@test "modules that a job would unload anyway are no part of the setup" {
    mkdir modules
    printf '#%%Module\nprepend-path LD_LIBRARY_PATH /mine\n' >modules/mine
    printf '#%%Module\n' >modules/base
    echo 'return { scheduler = "local", modules = { "base" } }' >desk.lua
    sweep s <<<'run = "true"'
    # shellcheck source=/dev/null
    source /usr/share/modules/init/bash
    module use "$PWD/modules"
    expect 0 run s.lua --site desk.lua
    module load mine
    expect 0 plan s.lua --site desk.lua
    has_columns to_run 0
}

@test "an edit of run rebuilds nothing" {
    sweep s <<<"build = 'echo >>$PWD/builds', run = 'true'"
    expect 0 run s.lua --site local
    sweep s <<<"build = 'echo >>$PWD/builds', run = 'true # a comment'"
    expect 0 run s.lua --site local
    says 'submitted 1 point'
    equals "$(wc -l <builds)" 1
}

@test "the sources' commit is recorded, with a + while they have changes" {
    git init -q . && echo 1 >input && echo 1 >unrelated
    sweep s <<<'sources = "input", run = "true"'
    git add . && git -c user.name=t -c user.email=t@example.org commit -qm first
    echo 2 >unrelated
    expect 0 run s.lua --site local --label clean
    echo 2 >input
    expect 0 run s.lua --site local --label edited
    expect 0 aggregate runs@all --with commit
    has_columns 'label commit' "clean $(git rev-parse --short=12 HEAD)" "edited $(git rev-parse --short=12 HEAD)+"
}
