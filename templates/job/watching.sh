# shellcheck shell=bash disable=SC2034,SC2154
#@include probes/gpus.sh@

#@include probes/gpu_users.sh@

#@include probes/monitor.sh@

qs_point_cards=()

start_watching() {
    monitor_start "QSWEEP_SLOT=$qs_marker.$qs_slot" "${qs_monitors:-no}" "${qs_point_cards[@]}"
}

stop_watching() {
    local i
    monitor_stop
    for ((i = 0; i < ${#qs_monitor_facts[@]}; i += 2)); do
        # The processors' counters cannot tell one slot's energy from another's.
        [[ ${qs_monitor_facts[i]} == cpu_energy_j && $qs_slot != 0 ]] || add_point_fact "${qs_monitor_facts[@]:i:2}"
    done
    [[ -z $qs_gpu_shared || -n $qs_shares_gpus || $qs_exit == interrupted ]] || qs_exit=disturbed qs_reason=$qs_gpu_shared
}
