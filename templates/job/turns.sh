# shellcheck shell=bash disable=SC2034,SC2154
# Sets qs_ticket to the highest number in the folder $1, or 0.
find_last_ticket() {
    local ticket
    qs_ticket=0
    for ticket in "$1"/[0-9]*; do
        [[ -L $ticket ]] && ((${ticket##*/} > qs_ticket)) && qs_ticket=${ticket##*/}
    done
}

# Jobs run one at a time. Ticket N+1 is taken, with an atomic ln, only when the holder of N is gone.
await_turn() {
    local tickets=../../../.queue/$qs_host holder mine
    mkdir -p "$tickets" || return
    while [[ -z $qs_signal ]]; do
        find_last_ticket "$tickets"
        mine=$((qs_ticket + 1)) holder=$(readlink "$tickets/$qs_ticket")
        if is_alive "${holder%% *}"; then
            sleep 0.2
        elif ln -sT "$qs_self $qs_marker" "$tickets/$mine" 2>/dev/null; then
            find_last_ticket "$tickets"
            ((qs_ticket == mine)) || { rm -f "$tickets/$mine" && continue; }
            rm -f "$tickets/$((mine - 1))"
            kill_strays "${holder#* }" # it may have been killed in the middle of a point
            echo RUNNING >>"../.jobs/$qs_job_name"
            return
        else
            find_last_ticket "$tickets"
            ((qs_ticket >= mine)) || return
        fi
    done
}
