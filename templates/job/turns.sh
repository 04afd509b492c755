# shellcheck shell=bash disable=SC2034,SC2154
# One user's local jobs on a host run one at a time. Each takes a numbered ticket, a link that names its process,
# and waits until no lower ticket has a live holder. Beside the ticket is a pipe, which closes when its holder ends.
# A job removes qs_turn_files when it has ended its strays, which spares the next one a search for them.
qs_turn_files=()

# Sets qs_tickets to the tickets in the folder $1, by their numbers.
list_tickets() {
    local ticket
    qs_tickets=()
    for ticket in "$1"/[0-9]*; do
        [[ ! -L $ticket ]] || qs_tickets[${ticket##*/}]=$ticket
    done
}

# take_ticket FOLDER: sets qs_ticket. A number that was freed meanwhile would jump the queue, so it is given back.
take_ticket() {
    local numbers
    while :; do
        list_tickets "$1"
        numbers=(0 "${!qs_tickets[@]}")
        qs_ticket=$((numbers[${#numbers[@]} - 1] + 1))
        if ln -sT "$qs_self $qs_marker $qs_store" "$1/$qs_ticket" 2>/dev/null; then
            list_tickets "$1"
            ((${#qs_tickets[@]} > 0)) && [[ ${qs_tickets[*]: -1} == "$1/$qs_ticket" ]] && return
            rm -f "$1/$qs_ticket"
        elif [[ ! -L $1/$qs_ticket ]]; then
            ln -sfT test "$1/test.$$" && rm -f "$1/test.$$" || return
        fi
    done
}

# await_pipe PIPE: sleeps until it has no writer. The time limit is for a writer that a site's script left behind.
await_pipe() {
    # shellcheck disable=SC2094 # opening it for writing first keeps the other opening from blocking
    { exec 3<>"$1" <"$1" 3>&- && read -r -t 20; } 7>&- 2>/dev/null &
    await_child $!
    [[ -z $qs_signal ]] || kill $! 2>/dev/null
    ((qs_exit > 128)) || sleep 0.02 # its holder may still be ending
}

await_turn() {
    local folder=~/.local/state/qsweep/turns/$qs_host number process marker store name ahead ticket
    [[ -z ${QSWEEP_JOB-} ]] || return 0 # a point that runs qsweep has the turn already
    [[ -d $folder ]] || mkdir -p "$folder" 2>/dev/null
    [[ -d $folder && -w $folder ]] || folder=/tmp/qsweep-turns-$UID
    qs_turns=$folder
    [[ -d $folder ]] || mkdir -p "$folder" || return
    [[ -O $folder ]] || return
    mkfifo "$folder/pipe.$qs_self" && exec 7<>"$folder/pipe.$qs_self" && take_ticket "$folder" || return
    qs_turn_files=("$folder/$qs_ticket" "$folder/pipe.$qs_self")
    while [[ -z $qs_signal ]]; do
        list_tickets "$folder"
        ahead=''
        for number in "${!qs_tickets[@]}"; do
            ((number < qs_ticket)) || break
            read -r process marker store < <(readlink "$folder/$number") || continue
            if is_alive "$process"; then
                name="${marker%.*.*} (process ${process%:*}) of $store" ahead=$process ticket=$folder/$number
            else
                kill_strays "QSWEEP_JOB=$marker" # it may have been killed in the middle of a point
                rm -f "$folder/$number" "$folder/pipe.$process"
            fi
        done
        [[ -n $ahead ]] || { set_queue_state RUNNING && return; }
        say_waiting "waits for the local job $name"
        # Its holder may give that ticket back, and take one behind this job.
        while [[ -z $qs_signal && -L $ticket ]] && is_alive "$ahead"; do await_pipe "$folder/pipe.$ahead"; done
    done
}
