# shellcheck shell=bash disable=SC2034,SC2154
# A product is a build or what a prepare step made. It is made in a folder of its own, sealed, and published with a link.
#@include job/folder_marks.sh@

# find_product LINK MAKER ARGUMENT...: sets qs_product to its folder and qs_mark to its mark, or sets qs_failure.
find_product() {
    local link=$1 sealed notes makes=0
    while [[ -z $qs_failure ]]; do
        stop_if_signalled
        if qs_product=$(readlink -e "$link"); then
            mark_folders "$qs_product" "$qs_product.src"
            { IFS= read -r sealed <"$qs_product.mark"; } 2>/dev/null || sealed=''
            [[ $qs_mark != "$sealed" || -z $sealed ]] || return 0
            echo "qsweep: $link was changed after it was made, so it is made again"
            withdraw_product "$link" "$qs_product"
        fi
        # The jobs that wait for a build job read its failure, and do not each try again.
        for notes in "$qs_work/${link##*/}.failed" "$link.failed"; do
            [[ -s $notes && ($notes != "$link.failed" || $qs_role == points) ]] || continue
            read -r qs_failure <"$notes"
            qs_failure="${2#make_} $qs_failure"
            [[ $notes != "$link.failed" ]] || { cat "$notes" && cp "$notes" "$qs_work/${link##*/}.failed"; }
            return
        done
        ((makes++ < 3)) || stop "$link keeps changing; does another program write there?" changed
        new_product "$@"
        [[ -n $qs_failure ]] || publish_product "$link"
    done
}

# shorten_paths FOLDER: for a reason, which has one short line.
shorten_paths() {
    local line
    while IFS= read -r line || [[ -n $line ]]; do
        line=${line//"$1.src"/\$SRC}
        printf '%s\n' "${line//"$1"/.}"
    done 2>/dev/null
}

# point_to_source FOLDER MESSAGE: advice for a build that has looked for one of its sources in its own folder.
point_to_source() {
    local word words
    [[ ${2,,} == *'no such file'* ]] || return 0
    IFS=$' :\'"' read -r -a words <<<"$2"
    for word in "${words[@]}"; do
        [[ -f $1.src/$word && ! -e $1/$word ]] || continue
        echo " (a build starts in an empty folder; write \"\$SRC/$word\")"
        return
    done
}

# new_product LINK MAKER ARGUMENT...: the maker fills qs_product, and sets qs_exit and qs_reason.
new_product() {
    local log=$qs_work/${1##*/}.$qs_slot.log kind=${2#make_} step='the build' folder=$1.$BASHPID.$RANDOM$RANDOM
    [[ $kind == build ]] || step='the prepare step'
    mkdir -p "$folder" || stop_writing "${1%/*}"
    : >"$log" || give_up_writing
    qs_exit=0 qs_reason=''
    "$2" "$folder" "$log" "${@:3}"
    cat "$log"
    qs_product=$folder
    if [[ $qs_exit == 0 ]]; then
        seal_folders "$folder.mark" "$folder" "$folder.src" || stop_writing "${1%/*}"
        return
    fi
    if [[ $qs_exit == @(interrupted|disturbed) ]]; then
        qs_failure="disturbed $qs_reason"
    else
        [[ $qs_exit == timeout ]] || step+=' failed with'
        qs_reason="$step $qs_reason$(telling_line <(shorten_paths "$folder" <"$log"))"
        qs_reason+=$(point_to_source "$folder" "$qs_reason")
        qs_failure="$kind $qs_reason"
        echo "$qs_reason" >"$qs_work/${1##*/}.failed"
        if claim_failure_place "$folder"; then
            keep_failure "$folder" "$kind-${1##*/}"
            echo "qsweep: its folder is kept as $qs_plan/failed/$kind-${1##*/}" | tee -a "$log"
        fi
        [[ $qs_role != maker ]] || { echo "$qs_reason" && tail -n 200 "$log"; } >"$1.failed"
    fi
    qs_status=1
    rm -rf "$folder" "$folder".*
    stop_if_signalled
}

# publish_product LINK: another job may have been faster, and then its product is used.
publish_product() {
    ln -sT "${qs_product##*/}" "$1" 2>/dev/null && return
    if [[ -e $1 ]]; then
        rm -rf "$qs_product" "$qs_product".*
    else # a link to a folder that was deleted
        ln -sfT "${qs_product##*/}" "$1" || stop_writing "${1%/*}"
    fi
}

# withdraw_product LINK FOLDER: the other jobs that use it notice, and run their points again.
withdraw_product() {
    [[ ! $1 -ef $2 ]] || rm -f "$1"
    [[ ! -e $2.mark ]] || rm -rf "$2" "$2".* 2>/dev/null # with no mark, it may not be a folder that a job made
}

count_files() (
    local file count=0
    shopt -s globstar dotglob
    for file in "$1"/**; do
        [[ ! -f $file || $file == "$1"/.qsweep-* ]] || count=$((count + 1))
    done
    echo "$count"
)

# copy_sources FOLDER: a scratch file system may have purged some while the job was queued.
copy_sources() {
    local problem='' try
    for try in first second; do
        if [[ ! -d $qs_sources ]] || { problem=$(cp -Rp --reflink=auto "$qs_sources" "$1" 2>&1) &&
            (($(count_files "$1") < qs_source_count)); }; then
            problem='some have gone from the store; submit again'
        fi
        [[ -n $problem ]] || return 0
        rm -rf "$1"
        # `clean` sets them aside for a moment, before it sees that this job needs them.
        [[ $try == second ]] || sleep 3
    done
    rm -rf "${1%.src}"
    stop "cannot copy the sources: ${problem##*$'\n'}" sources
}

# make_build FOLDER LOG COMMANDS NAME=VALUE...: each build gets its own copy of the sources, or a make inside them
# would take another build's objects for up to date. With no commands, that copy is all.
make_build() {
    local qs_is_measuring='' qs_step=build preamble name=${1##*/}
    ((qs_source_count == 0)) || copy_sources "$1.src"
    [[ -n $3 ]] || return 0
    echo "qsweep: building ${name%%.*}" "${@:4}"
    # A build serves points of any resources, so it must not see those of this one.
    preamble='unset NODES TASKS CPUS_PER_TASK GPUS PREPARED; launch() { echo "error: launch does'
    preamble+=' not work in build, which has no ranks; move the command to prepare" >&2; exit 2; }; '
    run_commands "$qs_build_limit_s" "$2" "$2" "$1" "$preamble$3" "BUILD=$1" "SRC=$1.src" \
        "BUILD_CORES=$((TASKS * CPUS_PER_TASK / NODES))" "${@:4}"
    [[ $qs_exit == 0 ]] || return 0
    describe_compilers "$1" "$3 ${*:4}" >"$1.facts"
    echo "$qs_architecture" >"$1.architecture"
}
