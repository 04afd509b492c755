# shellcheck shell=bash disable=SC2034,SC2154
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
    [[ $mark == "$3" ]] || may_be_own_copy "$2" || stop "$2 has changed since the job was submitted"
    [[ $1 != mark_external ]] || qs_watched+=("$2" "$mark")
}

# use_sources FOLDER: for the points that follow, which share it and so must not edit it.
use_sources() {
    local name newest=$1/.qsweep-files
    export SRC=$1
    qs_source_files=()
    ((qs_source_count)) || return 0
    [[ -e $SRC/.qsweep-files ]] || stop 'its copy of the sources has gone; submit again'
    while IFS= read -r -d '' name; do
        qs_source_files+=("$SRC/$name")
        [[ ! $SRC/$name -nt $newest ]] || newest=$SRC/$name
    done <"$SRC/.qsweep-files"
    # Lustre and bash 4.2 keep whole seconds, and a build may have touched a file in this very one.
    { touch -r "$newest" "$qs_work/sources-made" && echo >"$qs_work/now"; } || give_up_writing
    [[ $qs_work/now -nt $newest ]] || sleep 1
}

# Sets qs_reason. An edited copy is removed with its build, so that no other job uses it and the next submit makes a new one.
find_changed_file() {
    local i file
    [[ -e $qs_plan/plan ]] || return 1 # nothing can be told once the store is moved
    for file in "${qs_source_files[@]}"; do
        [[ $file -nt $qs_work/sources-made || ! -e $file ]] || continue
        qs_reason="\$SRC/${file#"$SRC"/} was changed, and other points share it; edit a copy in the point's own folder"
        rm -rf "$SRC" "${SRC%.src}"
        return 0
    done
    for ((i = 0; i < ${#qs_watched[@]}; i += 2)); do
        [[ $(mark_external "${qs_watched[i]}") != "${qs_watched[i + 1]}" ]] || continue
        qs_reason="${qs_watched[i]} has changed under the job"
        return 0
    done
    return 1
}
