# shellcheck shell=bash disable=SC2154
# Files on their way into a remote store, and out of it into its copy.

# list_stores FOLDER SITE REVISION: FOLDER's absolute path, then NAME, ID, HAS_REVISION and CLAIM for each store
# of SITE in it. Each ends in a NUL.
list_stores() {
    local name id has_revision
    readlink -mz -- "$1"
    enter_if_there "$1"
    shopt -s nullglob
    for name in "$2" ."$2"+*.project; do
        if [[ $name != "$2" ]]; then name=${name#.} name=${name%.project}; fi
        id='' has_revision=''
        if [[ -r $name/store ]]; then
            id=$(<"$name/store")$'\n' id=${id#*$'\nid\t'} id=${id%%$'\n'*}
            [[ $(printf '%s\0' "$name"/[0-9]*/plan | cat_all 2>/dev/null) != *$'\nrevision\t'"$3"$'\n'* ]] || has_revision=1
        fi
        printf '%s\0' "$name" "$id" "$has_revision" "$(cat ".$name.project" 2>/dev/null)"
    done
}

# Prints the files whose names are on stdin, however many they are.
cat_all() {
    local file files=()
    while IFS= read -r -d '' file; do
        files+=("$file")
        ((${#files[@]} < 1000)) || { cat -- "${files[@]}"; files=(); }
    done
    ((${#files[@]} == 0)) || cat -- "${files[@]}"
}

# claim_store FILE TEXT: status 3 if another project was first.
claim_store() {
    local staged=${1%/*}/.staged-$$-$RANDOM status=0
    mkdir -p -- "${1%/*}" && printf %s "$2" >"$staged" || return
    ln -T -- "$staged" "$1" 2>/dev/null || (set -C && printf %s "$2" >"$1") || { [[ -e $1 ]] && status=3 || status=1; }
    rm -f -- "$staged"
    return "$status"
}

# replace_claim FILE TEXT
replace_claim() { printf %s "$2" >"$1.$$" && mv -fT -- "$1.$$" "$1"; }

# copy_store FROM TO: with all but the builds and prepared folders, which hold their store's path.
copy_store() {
    local staged=${2%/*}/.staged-$$-$RANDOM
    [[ ! -e $2 ]] || return 0
    cd -- "$1" && mkdir -- "$staged" || return
    shopt -s nullglob
    cp -a --reflink=auto -t "$staged" -- store [0-9]* [p]oints [s]rc || { rm -rf -- "$staged" && return 1; }
    publish "$staged" "$2" || (($? == 3))
}

# settle COPY/NAME...: the copy has these files and they will not change,
# so list_store passes over them for the rest of this connection.
declare -A qs_settled=()
settle() {
    local file
    for file; do qs_settled[$file]=1; done
}

describe_files() {
    # A job may remove a file at any time.
    ((${#files[@]} == 0)) || TZ=UTC LC_ALL=C stat --printf '%f %s %y %n\0' -- "${files[@]}" 2>/dev/null
    files=()
}

list_file() {
    files+=("$1")
    ((${#files[@]} < 1000)) || describe_files
}

list_tree() {
    local file
    list_file "$1"
    [[ -d $1 && ! -L $1 ]] || return 0
    [[ -r $1 && -x $1 ]] || { printf 'closed %s\0' "$1" && return; }
    for file in "$1"/*; do list_tree "$file"; done
}

# list_store STORE top|deep [COPY]: the time, a line for each file, and the text of `store`. Each ends in a NUL.
# It leaves out the files that COPY has settled. `deep` adds the folders that points saved.
list_store() {
    local plan file files=() copy=${3-}
    enter_if_there "$1"
    [[ -e store ]] || return 0
    shopt -s nullglob dotglob
    printf '%(%s)T\0' -1
    for plan in [0-9]*/; do
        [[ -r $plan && -x $plan ]] || { echo "cannot read $1/$plan: Permission denied" && return 1; }
        [[ $2 != deep ]] || list_file "${plan%/}"
        for file in "$plan"*; do
            [[ -z ${qs_settled[$copy/$file]-} && $file != *.tmp && $file != */.staged-* ]] || continue
            if [[ $2 == deep ]]; then list_tree "$file"; else list_file "$file"; fi
        done
    done
    # These come after the plans, so that no listed plan lacks its points or has a newer format.
    for file in points/[!.]*; do [[ -n ${qs_settled[$copy/$file]-} ]] || list_file "$file"; done
    list_file store
    describe_files
    printf 'store ' && cat store
}

# sum_starts FOLDER [NAME LENGTH]...: a line with the checksum of the start of each file.
sum_starts() {
    cd -- "$1" && shift || return
    while (($#)); do
        head -c "$2" -- "$1" 2>/dev/null | cksum
        shift 2
    done
}

# read_links FOLDER NAME...: where each link points, ending in a NUL.
read_links() {
    local name
    for name in "${@:2}"; do readlink -z -- "$1/$name" || printf '\0'; done
}

# send_parts FOLDER [NAME OFFSET LENGTH]...: an answer for each part.
send_parts() {
    local folder=$1
    shift
    while (($#)); do
        LC_ALL=C dd if="$folder/$1" iflag=skip_bytes,count_bytes skip="$2" count="$3" bs=1M status=none 2>&1
        finish_answer $?
        shift 3
    done
}

# date_parcel [FILE AGE]: ages count back from now, or from where they did for FILE.
date_parcel() {
    qs_dated=$(date +%s ${1:+-r "$1"} 2>/dev/null || date +%s)
    qs_dated=$((qs_dated + ${2:-0}))
}

write_received() {
    local mode=$(($3 & ~qs_umask)) withheld=$((~$3 & ($3 & 0100 ? 0777 : 0666)))
    [[ -d ${1%/*} ]] || mkdir -p -- "${1%/*}" || return
    # A default ACL overrules the umask, but not the mode that install asks for.
    ((withheld & 0044)) && { install -m 600 /dev/null "$1" || return; }
    head -c "$2" >"$1" || return
    (($4 == 0)) || touch -m -d "@$((qs_dated - $4))" -- "$1" || return
    if ((withheld & ~qs_umask || withheld & 0044)); then
        printf -v mode %o "$mode"
        chmod "$mode" -- "$1"
    elif (($3 & 0100)); then
        chmod +x -- "$1"
    fi
}

# receive STAGED PATH LENGTH MODE AGE: the bytes follow on stdin. After a failure, what is left of them must not be
# taken for requests. So the shell gives its answer, and reads on to the end.
qs_umask=$(umask)
receive() {
    write_received "${@:2}" 2>&1 && return
    rm -rf -- "$1" 2>/dev/null
    finish_answer 1
    exec cat >/dev/null
}

# publish STAGED TARGET: status 3 if TARGET is taken.
publish() {
    local status=0 problem
    problem=$(mv -fT -- "$1" "$2" 2>&1) || { [[ -d $1 && -e $2 ]] && status=3 || status=1; }
    rm -rf -- "$1"
    echo "$problem"
    return "$status"
}

# list_missing FOLDER NAME...: a character for each name: 1 if the file is missing, else 0.
list_missing() {
    local name
    for name in "${@:2}"; do
        if [[ -e $1/$name ]]; then printf 0; else is_absent "$1/$name" && printf 1 || return; fi
    done
}

# list_folder FOLDER: as list_store does, for all that lies below it.
list_folder() {
    local file files=()
    enter_if_there "$1"
    shopt -s nullglob dotglob
    printf '%(%s)T\0' -1
    for file in *; do list_tree "$file"; done
    describe_files
}
