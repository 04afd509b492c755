# shellcheck shell=bash disable=SC2034,SC2154
# A folder's mark is the latest ctime in it, which moves when a file is added, edited, replaced or removed.
print_marks() { LC_ALL=C TZ=UTC0 du -sl --time=ctime --time-style=+%s%N "$@" 2>/dev/null; }

# One du serves a whole job, since starting one costs as much as a short point. It reads names on descriptor 6 and
# answers on 8, and /dev/null ends a request. The du of uutils reads all names first, so it is started for each.
serve_marks() {
    local name
    ignore_signals
    trap '' ALRM
    if [[ $(du --version) == *'GNU coreutils'* ]]; then
        print_marks --files0-from=-
    else
        while IFS= read -r -d '' name; do print_marks -- "$name"; done
    fi
    echo 0 0 /dev/null # so that nobody waits for a du that was killed
}

start_marks() {
    exec 6>&- 8>&-
    exec 8<> <(:)
    exec 6> >(exec >&8 7>&- 9>&- && serve_marks)
    qs_marks_owner=$BASHPID
}

# mark_folders FOLDER...: sets qs_mark. A folder that is not there adds nothing to it.
mark_folders() {
    [[ ${qs_marks_owner-} == "$BASHPID" ]] || start_marks
    printf '%s\0' "$@" /dev/null >&6
    qs_mark=''
    while read -r -u 8 _ qs_ctime qs_marked && [[ $qs_marked != /dev/null ]]; do qs_mark+=" $qs_ctime"; done
}

# seal_folders FILE FOLDER...: writes their mark to FILE, and waits until the file system's clock has passed it.
# Lustre keeps whole seconds, so a change within the same second would not show.
seal_folders() {
    local sealed time tick
    mark_folders "${@:2}"
    sealed=$qs_mark
    for time in $sealed; do
        for ((tick = 0; tick < 150; tick++)); do
            echo "$sealed" >"$1" || return
            mark_folders "$1"
            ((${qs_mark:-0} <= time)) || break
            sleep 0.01
        done
    done
    qs_mark=$sealed
}
