# One sweep on every real scheduler that can start here. beds.bash says how to add Flux, PBS and LSF.
# shellcheck disable=SC2154 # bats sets output
load ../helpers
load ../sweeps
load beds

teardown() { stop_beds; }

@test "the same two-node MPI sweep runs on every real scheduler, and one table joins them" {
    can_make_namespaces || skip 'needs root, to run Grid Engine and OAR in namespaces of their own'
    local name names=(slurm sge oar) runs=() rows=() status=0
    for name in flux pbs lsf; do
        ! given_cluster "$name" >/dev/null || names+=("$name")
    done
    make_shared_folder
    for name in "${names[@]}"; do start_bed "$name"; done
    enter_shared_folder
    cp "$ROOT/tests/schedulers/ring.c" .
    sweep ring <<'END'
sources = { "ring.c" },
build = [[$MPICC -O2 "$SRC/ring.c" -o ring]],
params = { laps = { 1, 3 } },
resources = { nodes = 2, tasks = 4, time = "10m" },
run = [[launch "$BUILD/ring" "$laps"]],
results = "stdout",
END
    mkdir -p runs/ring
    for SCHEDULER in "${names[@]}"; do
        write_site "$SCHEDULER"
        qsweep run ring.lua --site "$SCHEDULER" &
        runs+=($!)
        # The nodes of the private Slurm share a host's name.
        [[ $SCHEDULER == slurm ]] && name=1 || name=2
        rows+=("$SCHEDULER 1 4 $name 4" "$SCHEDULER 3 4 $name 12")
    done
    for name in "${runs[@]}"; do wait "$name" || status=1; done
    ((status == 0)) || { "$QSWEEP" logs runs && false; }
    run --separate-stderr -0 "$QSWEEP" aggregate runs
    has_columns 'site laps ranks hosts hops' "${rows[@]}"
}
