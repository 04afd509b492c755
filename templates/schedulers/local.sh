# shellcheck shell=bash disable=SC2034,SC2154
qs_task=
qs_job_id=$$
qs_nodes=

#@include host/process.sh@

join_queue() {
    identify_process $$ && qs_self=$qs_process && mkdir -p ../.jobs && echo "$qs_self" >"../.jobs/$qs_job_name"
}
leave_queue() { rm -f "../.jobs/$qs_job_name"; }

#@include job/turns.sh@

# Open MPI would refuse more ranks than cores, and would bind all of a rank's threads to one core.
start_tasks() {
    ((TASKS > 1)) || { "$@"; return; }
    (
        export OMPI_MCA_rmaps_base_oversubscribe=1
        export PRTE_MCA_rmaps_default_mapping_policy=${PRTE_MCA_rmaps_default_mapping_policy:-:oversubscribe}
        if ((CPUS_PER_TASK > 1)); then
            export OMPI_MCA_hwloc_base_binding_policy=none PRTE_MCA_hwloc_default_binding_policy=none
        fi
        exec mpirun -n "$TASKS" "$@"
    )
}
