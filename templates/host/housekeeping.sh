# shellcheck shell=bash
# What `clean` asks of its host.

# True while the folder $1 of a `qsweep shell` may be in use. One on another host cannot be seen, and gets a week.
shell_may_be_open() {
    local host='' process=''
    { read -r host process <"$1/process"; } 2>/dev/null
    if [[ $host == "$(uname -n)" ]]; then
        is_alive "$process"
    else
        (($(date +%s) - $(stat -c %Y -- "$1" 2>/dev/null || echo 0) < 7 * 86400))
    fi
}

has_open_shell() {
    local folder
    for folder in .shell-*; do ! shell_may_be_open "$folder" || return 0; done
    return 1
}

# list_disposable STORE: the time, then CHANGED NAME for all that is no result. Each ends in a NUL. Status 4 while
# a shell is open in the store.
list_disposable() {
    enter_if_there "$1"
    shopt -s nullglob dotglob
    ! has_open_shell || return 4
    printf '%(%s)T\0' -1
    set -- build/* prepared/* src/* [0-9]*/failed/ [0-9]*/*.tmp/ .shell-* .staged-* points/.staged-*
    while (($#)); do
        stat --printf '%Z %n\0' -- "${@:1:500}" 2>/dev/null
        shift $(($# < 500 ? $# : 500))
    done
}

store_has_news() { [[ -e $1 ]] || has_open_shell; }

# True if jobs find something by the name $1, so that a job or a submitter may make it anew.
is_published() { [[ $1 == src/[!.]* || (-L $1 && ($1 == build/[!.]* || $1 == prepared/[!.]*)) ]]; }

# set_aside FOLDER NAME...: moves the names that are in FOLDER into its hidden folder $aside.
set_aside() {
    local name published=()
    for name in "${@:2}"; do
        [[ $name != "$1"/* ]] || published+=("$name")
    done
    ((${#published[@]})) || return 0
    mkdir "$1/$aside" || return
    set -- "$1" "${published[@]}"
    while (($# > 1)); do
        mv -t "$1/$aside" -- "${@:2:500}" || return
        set -- "$1" "${@:502}"
    done
}

put_back() {
    local name
    for name in {build,prepared,src}/"$aside"/*; do
        # A job or a submitter may have made it anew.
        [[ -e ${name/$aside\//} ]] || mv -T -- "$name" "${name/$aside\//}"
    done
    rm -rf -- {build,prepared,src}/"$aside"
}

# dispose STORE NEXT_PLAN NAME...: status 3, with nothing removed, if a plan or a shell has come that may need them.
# Whoever comes after the second look finds the names gone, and makes them anew.
dispose() {
    local aside=.staged-$$-$RANDOM next=$2 folder name found=() others=()
    cd -- "$1" && shift 2 || return
    shopt -s nullglob
    ! store_has_news "$next" || return 3
    for name; do
        if is_published "$name"; then found+=("$name"); else others+=("$name"); fi
    done
    for folder in build prepared src; do
        set_aside "$folder" "${found[@]}" || { put_back && return 1; }
    done
    ! store_has_news "$next" || { put_back && return 3; }
    set -- "${others[@]}" # anything under a name that was set aside is new, and stays
    for folder in build prepared src; do
        [[ ! -d $folder/$aside ]] || mv -T "$folder/$aside" "$folder/.trash$aside"
        set -- "$@" "$folder/.trash$aside"
    done
    rm -f .sizes
    remove_all "$@" 2>/dev/null && return
    # Some build tools leave folders that may not be written.
    for folder; do [[ -L $folder ]] || chmod -R u+rwX -- "$folder" 2>/dev/null; done
    remove_all "$@"
}
