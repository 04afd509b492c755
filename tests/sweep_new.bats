#!/usr/bin/env bats
load helpers

setup() { enter_sandbox; }

@test "a new sweep runs as it is" {
    expect 0 sweep new mine
    prints_only mine.lua
    expect 0 run mine --site local --repeats 1
    prints mb_per_s
    says '4 of 4 points done'
}

@test "a new sweep asks for a node of its own, with all its memory" {
    expect 0 sweep new mine
    expect 0 render mine --site slurm
    holds "$(cat runs/mine/slurm/1/*.sh)" '#SBATCH --exclusive' '#SBATCH --mem=0'
}

@test "its commented build works once the comment marks are gone" {
    expect 0 sweep new mine
    sed -i -E 's/-- (sources|build_params|build) =/\1 =/' mine.lua
    echo 'int main(void) { return 0; }' >bench.c
    expect 0 run mine --site local --repeats 1 --set block=1MiB
    says '2 of 2 points done'
}

@test "a copied kernel has every file, no link, and the kernel's revision" {
    expect 0 sweep new mine --from halo
    prints_only mine/sweep.lua
    diff -r "$ROOT/kernels/halo" mine
    equals "$(find mine -type l)" ''
    expect 0 render mine --site slurm
    expect 0 render halo --site slurm
    equals "$(ls runs/mine/slurm/src)" "$(ls runs/halo/slurm/src)"
}

@test "neither a file nor a folder of that name is overwritten or hidden" {
    echo kept >one.lua && mkdir two
    expect 2 sweep new one --from halo
    says 'one.lua exists already'
    expect 2 sweep new two
    says 'two exists already'
    equals "$(find . -mindepth 1 | sort | xargs) $(<one.lua)" './one.lua ./two kept'
}

@test "an unknown kernel gets the nearest name, and nothing is written" {
    expect 2 sweep new mine --from membnch
    says 'did you mean "membench"'
    expect 2 sweep new mine --from common
    expect 2 sweep new a/b
    equals "$(ls -A)" ''
}
