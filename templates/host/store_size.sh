# shellcheck shell=bash
# True if nothing more will be written below $1 unless the folder's own time changes. A job at work has a folder
# *.tmp in its plan's, and a finished build has a link.
is_at_rest() {
    local found
    case $1 in
        build/* | prepared/*) [[ -n ${linked[${1%.src}]-} ]] ;;
        src/*) true ;;
        *) found=("$1"/*.tmp) && ((${#found[@]} == 0)) ;;
    esac
}

# store_size STORE: in KiB. The file .sizes remembers the folders that are at rest, so that they are walked once.
store_size() {
    local name size total=0 lines='' started unknown=() links=()
    local -A known=() linked=() at_rest=()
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
            unknown+=("$name")
        fi
    done
    ((${#links[@]} == 0)) || while IFS= read -r name; do
        linked[build/$name]=1 linked[prepared/$name]=1
    done < <(readlink -- "${links[@]}")
    for name in "${unknown[@]}"; do ! is_at_rest "$name" || at_rest[$name]=1; done
    ((${#unknown[@]} == 0)) || while IFS=$'\t' read -r -d '' size name; do
        total=$((total + size))
        [[ -z ${at_rest[$name]-} ]] || lines+="$size $name"$'\n'
    done < <(measure_all "${unknown[@]}")
    # It is dated before the walk, so that a folder which changed meanwhile is walked again.
    ((${#at_rest[@]} == 0)) || {
        printf %s "$lines" >".staged-$$" && touch -d "@$((started - 1))" ".staged-$$" && mv -f ".staged-$$" .sizes
    } 2>/dev/null
    echo "$total"
}
