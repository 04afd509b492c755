# shellcheck shell=bash disable=SC2034,SC2154
# What a file of templates/schedulers gets where it is silent. docs/adding-a-scheduler.md explains each function.
# part: login
is_installed() { return 1; }
name_cluster() { :; }
test_job() { return 99; }
list_nodes() { return 99; }
probe_scheduler() { :; }
describe_allocation() { return 1; }
reaches_nodes() { return 1; }
run_on_node() { "${@:2}"; }

# part: job
join_queue() { :; }
await_turn() { :; }
leave_queue() { :; }
set_queue_state() { :; }

# part: ranks
prepare_rank() { :; }

# part: launcher
list_job_hosts() { :; }
add_mpirun_options() { :; }
is_job_variable() { return 1; }
start_tasks() { start_with mpirun --- "$@"; }
