# shellcheck shell=bash disable=SC2034,SC2154
# Who else computes on a card. Follows gpus.sh.

# A process is the job's own if it has the job's MARKER, a NAME=VALUE, in its environment, or lacks that NAME
# and descends from this shell. In a container the driver may give the host's process ids, which mean nothing here.

gpu_in_container() { [[ -L /proc/self/ns/pid && $(readlink /proc/self/ns/pid) != 'pid:[4026531836]' ]]; }

# gpu_is_own_process PID MARKER
gpu_is_own_process() {
    local entry pid=$1 stat
    { while IFS= read -r -d '' entry; do
        [[ $entry != "${2%%=*}="* ]] || { [[ $entry == "$2" ]]; return; }
    done <"/proc/$pid/environ"; } 2>/dev/null
    while ((pid > 1)) && { read -r stat <"/proc/$pid/stat"; } 2>/dev/null; do
        [[ ${stat##*) } =~ ^.\ ([0-9]+) ]] || break
        pid=${BASH_REMATCH[1]}
        ((pid != $$)) || return 0
    done
    return 1
}

# A process that is ending has lost its environment and its command, but the driver still lists it.
# /proc may hide other users' processes, which kill still finds.
gpu_is_live_process() {
    local command=''
    [[ -e /proc/$1 ]] || { [[ $(LC_ALL=C kill -0 "$1" 2>&1) == *permitted* ]]; return; }
    { IFS= read -r -d '' command <"/proc/$1/cmdline"; } 2>/dev/null
    [[ -n $command || ! -r /proc/$1/cmdline ]]
}

gpu_describe_process() {
    local user command
    if user=$(stat -c %U "/proc/$1" 2>/dev/null) && { read -r command <"/proc/$1/comm"; } 2>/dev/null; then
        echo "process $1 (${command//[![:print:]]/?}) of $user"
    else
        echo "process $1 of another user or container"
    fi
}

# gpu_name_cards CARD...: fills the caller's table `names`, from ID to CARD. Parts of cards are left out,
# since the driver lists a process under the whole card.
gpu_name_cards() {
    local card
    for card; do
        if gpu_find_card "$card" && [[ -z $qs_card_part ]]; then names[$qs_card_id]=$card; fi
    done
    ((${#names[@]}))
}

# gpu_other_users MARKER CARD...: "CARD DESCRIPTION" for each other process that computes on one of these cards.
# Call it while no point runs on them.
gpu_other_users() {
    local id pid mib
    local -A names=() listed=()
    gpu_name_cards "${@:2}" || return 0
    while IFS=', ' read -r id pid _; do
        [[ $pid =~ ^[0-9]+$ && -n ${names[$id]-} && -z ${listed[$id $pid]-} ]] || continue
        listed[$id $pid]=1 listed[$id]=1
        ! gpu_is_own_process "$pid" "$1" || continue
        gpu_is_live_process "$pid" || gpu_stays_listed "$id" "$pid" || continue
        gpu_ask is_desktop "$pid" || echo "${names[$id]} $(gpu_describe_process "$pid")"
    done <<<"$(gpu_ask processes)"
    gpu_in_container || return 0
    for id in "${!names[@]}"; do
        [[ -z ${listed[$id]-} && -n $(gpu_ask hidden_users "$id") ]] || continue
        sleep 1 # the job's last program may still be giving its memory back
        read -r _ mib <<<"$(gpu_ask hidden_users "$id")"
        [[ -z $mib ]] || echo "${names[$id]} a process outside this container, which holds $mib MiB"
    done
}

# gpu_stays_listed ID PID: tells a process that cannot be seen from here from one that has just ended.
gpu_stays_listed() {
    [[ ! -e /proc/$2 ]] || gpu_in_container || return
    sleep 0.5
    [[ $(gpu_ask processes)$'\n' == *"$1, $2"[!0-9]* ]]
}
