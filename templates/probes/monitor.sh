# shellcheck shell=bash disable=SC2034,SC2154
# Watches the cards and the processors while a point runs. Follows gpu_users.sh.

# A feeder runs the maker's two streams. One prints "ID, PID" for each process on a card, and the other
# "ID, WATTS, MHZ, THROTTLING", again and again. A reader sums these up as they come, so no file is needed.

# monitor_start MARKER yes|no CARD...: with yes it also measures energy, power and clock.
# If $GPUS is less than the CARDs, the point picks among them itself. Only a card that it is seen on then counts.
monitor_start() {
    local -A names=()
    qs_monitor=("$@") qs_monitor_feeder=''
    if gpu_name_cards "${@:3}"; then
        gpu_ask prepare_samples "$qs_card_id"
    elif [[ $2 != yes ]]; then
        return 0
    fi
    exec {qs_monitor_output}< <(monitor_feed "$2" "${!names[@]}" 2>/dev/null </dev/null | monitor_read "$@")
    read -r -u "$qs_monitor_output" qs_monitor_feeder
}

# Sets qs_gpu_shared to who else computed on the cards, or to nothing, and qs_monitor_facts to pairs of a name and
# a value. What could not be read is left out.
monitor_stop() {
    local name value
    qs_gpu_shared='' qs_monitor_facts=()
    [[ -n $qs_monitor_feeder ]] || return 0
    kill -USR1 "$qs_monitor_feeder" 2>/dev/null
    while read -r -u "$qs_monitor_output" name value && [[ $name != end ]]; do
        if [[ $name == shared ]]; then
            qs_gpu_shared=$value
        else
            qs_monitor_facts+=("$name" "$value")
        fi
    done
    exec {qs_monitor_output}<&-
    qs_monitor_feeder=''
    [[ -z $qs_gpu_shared ]] && ! monitor_point_picks || return 0
    read -r name value <<<"$(gpu_other_users "${qs_monitor[0]}" "${qs_monitor[@]:2}")"
    [[ -z $name ]] || qs_gpu_shared="GPU $name was shared with $value"
}

monitor_point_picks() { [[ -n ${GPUS-} ]] && ((GPUS < ${#qs_monitor[@]} - 2)); }

# Hundredths of a second, from a clock that is never set back.
monitor_read_clock() {
    read -r qs_clock_cs _ </proc/uptime
    qs_clock_cs=$((10#${qs_clock_cs/./}))
}

# monitor_feed yes|no ID...: ends on USR1, or when the job's shell is gone.
monitor_feed() {
    local period_ms=500
    [[ $1 != yes ]] || period_ms=100
    trap 'echo end; kill -KILL $(jobs -pr); exit' USR1 TERM INT HUP PIPE
    echo "feeder $BASHPID"
    if (($# > 1)); then
        "${qs_gpu_maker}_stream_processes" &
        "${qs_gpu_maker}_stream_samples" "$period_ms" "${@:2}" &
    fi
    while kill -0 $$; do
        sleep 1 >/dev/null &
        wait $!
        echo tick
    done
    kill -USR1 "$BASHPID"
}

# monitor_read MARKER yes|no CARD...: prints the feeder's pid when the point may start, and its findings at the end.
# The functions below share its variables, and `names` of monitor_start.
monitor_read() {
    local marker=$1 measures=$2 card_count=$(($# - 2)) feeder first second third fourth started_cs='' ticks=0
    local throttled='' clocks=() clock_count=0 cpu_uj=0 contained='' claims=0
    local -A milliwatts=() samples=() counters=() verdicts=() sightings=() holders=() used=() others=()
    read -r _ feeder || return
    [[ $measures == yes && ${#names[@]} != 0 ]] || monitor_begin
    while IFS=', ' read -r first second third fourth && [[ $first != end ]]; do
        if [[ $first == tick ]]; then
            [[ -n $started_cs ]] || ((++ticks < 5)) || monitor_begin
            [[ -z $started_cs || $measures != yes ]] || monitor_read_processors
        elif [[ -z ${names[${first:-none}]-} ]]; then
            continue
        elif [[ -z $third ]]; then
            monitor_take_process "$first" "$second"
        elif [[ -z $started_cs ]]; then
            monitor_begin # the tool may take seconds to give its first sample
        elif ! monitor_point_picks; then
            monitor_take_sample "$first" "$second" "$third" "$fourth"
        fi
    done
    [[ -n $started_cs ]] || monitor_begin
    for first in "${!others[@]}"; do
        [[ -z ${used[$first]-} ]] && monitor_point_picks && continue
        echo "shared GPU ${names[$first]} was shared with ${others[$first]}"
    done
    [[ -z $throttled ]] || echo "gpu_throttled $throttled"
    # The other nodes of a point are not watched, and a part of its energy would pass for the whole.
    [[ $measures != yes ]] || ((${NODES:-1} > 1)) || monitor_report
    echo end
}

monitor_begin() {
    monitor_read_clock
    started_cs=$qs_clock_cs
    [[ $measures != yes ]] || monitor_read_processors
    echo "$feeder"
}

# Adds what each processor package has used since the last call. RAPL's counters wrap around within minutes.
monitor_read_processors() {
    local zone name now_uj
    for zone in "${QSWEEP_SYSFS:-/sys}"/class/powercap/intel-rapl:*; do
        if ! { read -r name <"$zone/name"; } 2>/dev/null || [[ $name != package* ]]; then continue; fi
        if [[ -z $cpu_uj ]] || ! gpu_read_number "$zone/energy_uj"; then
            cpu_uj=''
            return
        fi
        now_uj=$qs_number
        cpu_uj=$((cpu_uj + now_uj - ${counters[$zone]:-$now_uj}))
        if ((now_uj < ${counters[$zone]:-0})); then
            gpu_read_number "$zone/max_energy_range_uj" && cpu_uj=$((cpu_uj + qs_number)) || cpu_uj=''
        fi
        counters[$zone]=$now_uj
    done
}

# monitor_take_sample ID WATTS MHZ THROTTLING
monitor_take_sample() {
    local fraction
    if [[ $2 =~ ^([0-9]+)\.?([0-9]*)$ ]]; then
        fraction=${BASH_REMATCH[2]}000
        milliwatts[$1]=$((${milliwatts[$1]:-0} + 10#${BASH_REMATCH[1]}${fraction:0:3}))
        samples[$1]=$((${samples[$1]:-0} + 1))
    fi
    if [[ $3 =~ ^[1-9][0-9]*$ ]]; then
        clocks[$3]=$((${clocks[$3]:-0} + 1)) clock_count=$((clock_count + 1))
    fi
    if [[ $throttled != yes && $4 =~ ^(0x[[:xdigit:]]+|[01])$ ]]; then
        gpu_ask is_throttled "$4" && throttled=yes || throttled=no
    fi
}

# monitor_take_process ID PID
monitor_take_process() {
    [[ $2 =~ ^[0-9]+$ ]] || return 0
    [[ -n ${verdicts[$2]-} ]] || monitor_judge_process "$1" "$2"
    case ${verdicts[$2]-} in
    own) used[$1]=yes ;;
    process*) others[$1]=${others[$1]:-${verdicts[$2]}} ;;
    esac
}

# A process is judged when it is first seen, while /proc still tells whose it is.
monitor_judge_process() {
    if gpu_is_own_process "$2" "$marker"; then
        verdicts[$2]=own contained=no # the driver's ids are the ones used here
        return
    fi
    [[ -n $contained ]] || { gpu_in_container && contained=yes || contained=no; }
    if [[ $contained == no ]] && [[ -e /proc/$2 ]]; then
        gpu_is_live_process "$2" || return 0
    elif [[ $contained == yes ]] && monitor_claim_process; then
        verdicts[$2]=own
        return
    else
        sightings[$1 $2]=$((${sightings[$1 $2]:-0} + 1))
        ((${sightings[$1 $2]} >= 3)) || return 0 # it may be one of the point's that has just ended
    fi
    verdicts[$2]=$(gpu_describe_process "$2")
    ! gpu_ask is_desktop "$2" || verdicts[$2]=desktop
}

# Where ids cannot be matched, they are counted: each of the job's processes that has opened the driver explains one.
monitor_claim_process() {
    local process file device devices
    read -r -a devices <<<"$(gpu_ask device)"
    for process in /proc/[0-9]*; do
        [[ -O $process && -z ${holders[$process]-} ]] || continue
        for file in "$process"/fd/*; do
            for device in "${devices[@]}"; do
                [[ $file -ef $device ]] || continue
                ! gpu_is_own_process "${process##*/}" "$marker" || holders[$process]=1
                break 2
            done
        done
    done
    ((claims < ${#holders[@]})) && claims=$((claims + 1))
}

monitor_print_thousandths() { printf '%s %d.%03d\n' "$1" $(($2 / 1000)) $(($2 % 1000)); }

# The sensors change about ten times a second, so fewer than five samples say little.
monitor_report() {
    local id total_mw=0 measured=0 mhz below=0
    monitor_read_clock
    monitor_read_processors
    ((${cpu_uj:-0} < 1000)) || monitor_print_thousandths cpu_energy_j $((cpu_uj / 1000))
    for id in "${!samples[@]}"; do
        ((${samples[$id]} >= 5 && ${milliwatts[$id]} > 0)) || continue
        total_mw=$((total_mw + ${milliwatts[$id]} / ${samples[$id]})) measured=$((measured + 1))
    done
    if ((measured > 0 && measured == card_count)); then
        monitor_print_thousandths gpu_power_w "$total_mw"
        monitor_print_thousandths gpu_energy_j $((total_mw * (qs_clock_cs - started_cs) / 100))
    fi
    ((clock_count >= 5)) || return 0
    for mhz in "${!clocks[@]}"; do
        below=$((below + clocks[mhz]))
        ((2 * below < clock_count)) || { echo "gpu_clock_mhz $mhz" && return; }
    done
}
