# A private two-node Slurm for each test file: partitions cpu and gpu, 8 cores and 4 fake GPUs a node.
# Call start_cluster in setup_file, stop_cluster in teardown_file, and enter_cluster in setup.

start_cluster() {
    CLUSTER=$(mktemp -d /tmp/qsweep-slurm.XXXXXX)
    export CLUSTER
    local settings
    # Another test file may take the same ports between the look and the bind.
    settings=$("$ROOT/tests/parts/slurm-testbed" start "$CLUSTER" 3>&-) ||
        settings=$("$ROOT/tests/parts/slurm-testbed" start "$CLUSTER" 3>&-) || return
    eval "$settings"
}

stop_cluster() { "$ROOT/tests/parts/slurm-testbed" stop "$CLUSTER" && rm -rf "$CLUSTER"; }

# Gives the sites `lab` (Slurm) and `tgcc` (the ccc_msub stand-in), and a folder for wrappers on PATH.
enter_cluster() {
    enter_sandbox
    mkdir sites bin
    export PATH=$PWD/bin:$ROOT/tests/parts:$PATH
    cat >sites/lab.lua <<'END'
return {
  scheduler = "slurm",
  limits = { poll = "1s", max_array = 10, file_lag = "3s" },
  default_partition = "cpu",
  partitions = { cpu = { cores = 8, max_time = "24h" }, gpu = { cores = 8, gpus = 4, max_time = "24h" } },
}
END
    echo 'return { extends = "lab", scheduler = "ccc_msub", account = "gen1", filesystems = { "work" } }' \
        >sites/tgcc.lua
}

queue_is_empty() { [[ -z $(PATH=/usr/bin:/bin squeue -h) ]]; }

# Call it in teardown.
empty_queue() {
    PATH=/usr/bin:/bin scancel --user="$(id -un)"
    await queue_is_empty
}

# wrap COMMAND: puts the script on stdin in front of the command. In it, `real` runs the command itself,
# and $CALL counts the calls from 1.
wrap() {
    {
        printf '#!/bin/bash\nreal() { %q "$@"; }\n' "$(PATH=${PATH#*:} command -v "$1")"
        # shellcheck disable=SC2016 # for the wrapper to expand
        printf 'echo "$*" >>%q && CALL=$(wc -l <%q)\n' "$PWD/$1.calls" "$PWD/$1.calls"
        cat
    } >"bin/$1"
    chmod +x "bin/$1"
    : >"$1.calls"
}
