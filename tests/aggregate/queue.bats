#!/usr/bin/env bats
# Answers from jobs on a real Slurm.
# shellcheck disable=SC2016 # the sweep's commands expand later
load results
load ../cluster

setup_file() { start_cluster; }
teardown_file() { stop_cluster; }
setup() { enter_cluster; }
teardown() { empty_queue; }

@test "on a queue, repeats are independent and a baseline is compared job by job" {
    # Each job is as if on a node of another speed, which dwarfs the difference between the two codes.
    cat >s.lua <<'END'
return { params = { code = { "old", "new" } }, repeats = 6, results = "stdout", metrics = { t = "lower" },
  run = [[speed=$((10 + 3 * (SLURM_JOB_ID % 6))); test $code = old && work=100 || work=90; echo t; echo $((speed * work)).1]] }
END
    expect 0 run s.lua --site lab --label one
    [[ $(columns median_low) == [0-9]*$'\n'[0-9]* ]]
    expect 0 summary runs --baseline code=old
    has_rows 'code verdict' new,better old,baseline
    expect 0 run s.lua --site lab --label two
    expect 0 compare runs@previous runs@latest
    has_rows 'old_count new_count' 6,6 6,6
}

@test "after --each node, the slower of two nodes is named" {
    cat >s.lua <<'END'
return { repeats = 3, results = "stdout", metrics = { t = "lower" }, run = [[echo t; echo ${SLURMD_NODENAME#n}.0$REPEAT]] }
END
    expect 0 run s.lua --site lab --each node
    expect 1 summary runs --outliers on_node
    has_rows on_node n2
    expect 3 summary runs --outliers host
    says '--outliers on_node'
}
