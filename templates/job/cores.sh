# shellcheck shell=bash disable=SC2034,SC2154
# Shares the job's cores out among its slots. A core is named by the list of its hardware threads, such as 0,64.

# expand_cpus LIST: sets qs_cpus to the numbers in a list such as 0-3,8.
expand_cpus() {
    local range cpu
    qs_cpus=()
    for range in ${1//,/ }; do
        for ((cpu = ${range%-*}; cpu <= ${range#*-}; cpu++)); do qs_cpus+=("$cpu"); done
    done
}

# list_cores CPUS: sets qs_free_cores and qs_core_domains, both by the number of a core's first thread.
list_cores() {
    local cpu folder siblings first domains
    local -A firsts=()
    qs_free_cores=() qs_core_domains=()
    expand_cpus "$1"
    for cpu in "${qs_cpus[@]}"; do
        folder=${QSWEEP_SYSFS:-/sys}/devices/system/cpu/cpu$cpu
        { read -r siblings <"$folder/topology/thread_siblings_list"; } 2>/dev/null || siblings=$cpu
        first=${firsts[$siblings]:=$cpu}
        qs_free_cores[first]+=${qs_free_cores[first]:+,}$cpu
        domains=("$folder"/node[0-9]*)
        qs_core_domains[first]=${domains[0]##*/}
    done
}

# take_cores COUNT NEAR_CPUS: sets qs_taken_cores. It prefers those CPUs, and then a single NUMA domain.
take_cores() {
    local core domain='' candidates=() taken=()
    local -A counts=()
    expand_cpus "$2"
    candidates=("${qs_cpus[@]}")
    for core in "${!qs_free_cores[@]}"; do
        counts[${qs_core_domains[core]}]=$((${counts[${qs_core_domains[core]}]:-0} + 1))
    done
    for core in "${!qs_free_cores[@]}"; do
        [[ -n $domain ]] || ((${counts[${qs_core_domains[core]}]} < $1)) || domain=${qs_core_domains[core]}
        [[ ${qs_core_domains[core]} != "$domain" ]] || candidates+=("$core")
    done
    for core in "${candidates[@]}" "${!qs_free_cores[@]}"; do
        ((${#taken[@]} < $1)) || break
        [[ -n ${qs_free_cores[core]-} ]] || continue
        taken+=("${qs_free_cores[core]}")
        unset 'qs_free_cores[core]'
    done
    qs_taken_cores=${taken[*]}
}
