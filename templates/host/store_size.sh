# shellcheck shell=bash
# True if nothing more will be written below $1 unless the folder's own time changes. A job at work has a folder
# *.tmp in its plan's, and a finished build has a link.
is_at_rest() {
    case $1 in
        build/* | prepared/*) [[ -n ${linked[${1%.src}]-} ]] ;;
        src/*) true ;;
        *) [[ -z ${has_work[$1]-} ]] ;;
    esac
}

# store_size STORE: in KiB. The file .sizes remembers the folders that are at rest, so that they are walked once.
store_size() {
    local name size total=0 lines='' started has_news=0 unknown=() links=()
    local -A known=() linked=() asked=() has_work=()
    enter_if_there "$1"
    shopt -s nullglob
    printf -v started '%(%s)T' -1
    [[ ! -r .sizes ]] || while read -r size name; do
        [[ $size == *[!0-9]* || -z $name ]] || known[$name]=$size
    done <.sizes
    for name in [0-9]* points src/* build/* prepared/*; do
        if [[ -n ${known[$name]-} && .sizes -nt $name ]]; then
            total=$((total + 10#${known[$name]})) lines+="${known[$name]} $name"$'\n'
        elif [[ -L $name ]]; then
            links+=("$name")
        else
            unknown+=("$name") asked[$name]=1
        fi
    done
    ((${#links[@]} == 0)) || while IFS= read -r name; do
        linked[build/$name]=1 linked[prepared/$name]=1
    done < <(readlink -- "${links[@]}")
    ((${#unknown[@]} == 0)) || while IFS=$'\t' read -r -d '' size name; do
        [[ $name != */*.tmp ]] || has_work[${name%/*}]=1
        [[ -n ${asked[$name]-} ]] || continue
        total=$((total + size))
        ! is_at_rest "$name" || lines+="$size $name"$'\n' has_news=1
    done < <(measure_all "${unknown[@]}")
    # It is dated before the walk, so that a folder which changed meanwhile is walked again.
    ((has_news == 0)) || {
        printf %s "$lines" >".staged-$$" && touch -d "@$((started - 1))" ".staged-$$" && mv -f ".staged-$$" .sizes
    } 2>/dev/null
    echo "$total"
}
