# shellcheck shell=bash disable=SC2034,SC2154
#@include host/marks.sh@

# A node may have its own copy of a file, with another mark. Such a copy was there before the plan, as were the
# links to it. The inode's time tells, since mv and cp -p keep the content's.
may_be_own_copy() {
    local device planned latest end
    read -r device planned < <(stat -c '%d %Y' "$qs_plan/plan")
    read -r _ latest _ < <(du -sL --time=ctime --time-style=+%s -- "$1" 2>/dev/null) || return 0
    for ((end = 1; end <= ${#1}; end++)); do
        [[ ${1:end:1} == [^/] || ! -L ${1:0:end} ]] || (($(stat -c %Z -- "${1:0:end}") < planned)) || return 1
    done
    ((latest < planned)) && [[ $(stat -Lc %d -- "$1") != "$device" ]] # beside the store it is no copy
}

# watch_file FUNCTION PATH MARK: results would otherwise be filed under a setup that they did not have.
watch_file() {
    local mark
    mark=$("$1" "$2")
    [[ $mark == "$3" ]] || may_be_own_copy "$2" || stop "$2 has changed since the job was submitted" changed
    [[ $1 != mark_external ]] || qs_watched+=("$2" "$mark")
}

# Sets qs_reason if an external file has changed.
find_changed_file() {
    local i
    [[ -e $qs_plan/plan ]] || return 1 # nothing can be told once the store is moved
    for ((i = 0; i < ${#qs_watched[@]}; i += 2)); do
        [[ $(mark_external "${qs_watched[i]}") != "${qs_watched[i + 1]}" ]] || continue
        qs_reason="${qs_watched[i]} has changed under the job"
        return 0
    done
    return 1
}
