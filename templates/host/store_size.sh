# shellcheck shell=bash
# True if nothing more will be written below $1 unless the time of the folder, or of its plan's, changes. A job
# at work has a folder *.tmp in its plan's, and a finished build has a link.
is_at_rest() {
    case $1 in
        build/* | prepared/*) [[ -n ${linked[${1%.src}]-} ]] ;;
        src/*) true ;;
        *) [[ -z ${has_work[${1%%/*}]-} ]] ;;
    esac
}

is_remembered() {
    [[ -n ${known[$1]-} && .sizes -nt $1 ]] || return
    [[ $1 != [0-9]*/* ]] || [[ .sizes -nt ${1%/*} && -z ${has_work[${1%/*}]-} ]]
}

# store_size STORE [N N/FOLDER...]...: in KiB. Of each plan N that is named, only the named folders count.
# The file .sizes remembers the folders that are at rest, so that they are walked once.
store_size() {
    local name size total=0 lines='' started has_news=0 unknown=() parts=() links=()
    local -A known=() linked=() asked=() has_work=() counted=()
    enter_if_there "$1"
    shopt -s nullglob
    printf -v started '%(%s)T' -1
    [[ ! -r .sizes ]] || while read -r size name; do
        [[ $size == *[!0-9]* || -z $name ]] || known[$name]=$size
    done <.sizes
    for name in "${@:2}"; do
        [[ $name == */* ]] || counted[$name]=1
        [[ $name != *.tmp ]] || has_work[${name%/*}]=1
    done
    for name in [0-9]* points src/* build/* prepared/* "${@:2}"; do
        if [[ -n ${counted[$name]-} ]]; then
            continue
        elif is_remembered "$name"; then
            total=$((total + 10#${known[$name]})) lines+="${known[$name]} $name"$'\n'
        elif [[ -L $name ]]; then
            links+=("$name")
        elif [[ $name == [0-9]*/* ]]; then
            parts+=("$name") asked[$name]=1
        else
            unknown+=("$name") asked[$name]=1
        fi
    done
    ((${#links[@]} == 0)) || while IFS= read -r name; do
        linked[build/$name]=1 linked[prepared/$name]=1
    done < <(readlink -- "${links[@]}")
    ((${#asked[@]} == 0)) || while IFS=$'\t' read -r -d '' size name; do
        [[ $name != */*.tmp ]] || has_work[${name%/*}]=1
        [[ -n ${asked[$name]-} ]] || continue
        total=$((total + size))
        ! is_at_rest "$name" || lines+="$size $name"$'\n' has_news=1
    done < <(measure_all 1 ${unknown[@]+"${unknown[@]}"} && measure_all 0 ${parts[@]+"${parts[@]}"})
    # It is dated before the walk, so that a folder which changed meanwhile is walked again.
    ((has_news == 0)) || {
        printf %s "$lines" >".staged-$$" && touch -d "@$((started - 1))" ".staged-$$" && mv -f ".staged-$$" .sizes
    } 2>/dev/null
    echo "$total"
}
