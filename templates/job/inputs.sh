# shellcheck shell=bash disable=SC2034,SC2154
# Points share $SRC, $BUILD and $PREPARED for as long as none writes there. After a write, the changed product is
# made again, the point runs again, and from then on the sweep's points get copies.
#@include job/products.sh@

qs_build_key='' qs_build_values=() qs_prepare=() qs_inputs_ready='' qs_makes_own='' qs_tries=0
declare -A qs_shared=() qs_shared_marks=() qs_links=() qs_copies=() qs_copy_marks=()

# use_build KEY NAME=VALUE...: for the points that follow. It is made when it is first needed.
use_build() {
    qs_build_key=$1 qs_build_values=("${@:2}") qs_inputs_ready=''
}

# get_product LINK MAKER ARGUMENT...: a product of the writer's own is never published, and goes with the job.
get_product() {
    if [[ $2$qs_makes_own == @(make_prepare*PREPARED*|make_build*@(SRC|BUILD)*) ]]; then
        new_product "$qs_plan/$qs_own.products/${1##*/}" "${@:2}"
    else
        find_product "$@"
    fi
    qs_link=$1
}

# share_folder VARIABLE FOLDER: offers a folder of the product that was just found.
share_folder() {
    export "$1=$2"
    [[ -d $2 ]] || return 0
    mark_folders "$2"
    qs_shared[$1]=$2 qs_shared_marks[$1]=$qs_mark qs_links[$1]=$qs_link
}

provide_sources() {
    ((qs_source_count)) || { export SRC=$qs_sources && return; }
    get_product "$qs_store/build/${qs_sources##*/}" make_build ''
    [[ -n $qs_failure ]] || share_folder SRC "$qs_product.src"
}

# The nodes of one partition may have different cards, and each architecture needs its own build.
provide_build() {
    local link=$qs_store/build/$qs_build_key built_for
    get_product "$link" make_build "$qs_build" "${qs_build_values[@]}"
    [[ -z $qs_failure ]] || return 0
    read -r built_for <"$qs_product.architecture"
    if [[ -n $built_for && -n $qs_architecture && $built_for != "$qs_architecture" ]]; then
        get_product "$link.$qs_architecture" make_build "$qs_build" "${qs_build_values[@]}"
        [[ -z $qs_failure ]] || return 0
    fi
    share_folder BUILD "$qs_product"
    share_folder SRC "$qs_product.src"
    qs_build_facts=$(<"$qs_product.facts")
}

provide_code() {
    if [[ -n $qs_build_key ]]; then provide_build; else provide_sources; fi
}

# The file that tells a sweep's jobs that its points write to one of the three folders.
name_writes_note() { qs_note=$qs_store/build/$qs_revision.writes-$1; }

copy_shared_folder() {
    local copy=$qs_plan/$qs_own.copies/$1
    rm -rf "$copy" 2>/dev/null || { chmod -R u+rwX "$copy" && rm -rf "$copy"; } || stop_writing "$copy"
    mkdir -p "${copy%/*}" || stop_writing "$qs_plan"
    # If the folder is withdrawn meanwhile, check_inputs has the point run again.
    cp -a --reflink=auto "${qs_shared[$1]}" "$copy" || ! is_as_shared "$1" || stop_writing "$qs_plan"
    seal_folders "$copy.mark" "$copy" || stop_writing "$qs_plan"
    qs_copies[$1]=$copy qs_copy_marks[$1]=$qs_mark
    export "$1=$copy"
}

# A small folder is copied on the mere hint that points will write there.
is_worth_copying() {
    local kib
    [[ $qs_likely_written == *"$1"* ]] && read -r kib _ < <(du -sk -- "${qs_shared[$1]}") && ((kib <= 102400))
}

is_own_folder() { [[ ${qs_shared[$1]} == "$qs_plan/$qs_own.products"/* ]]; }

is_as_shared() {
    mark_folders "${qs_shared[$1]}"
    [[ $qs_mark == "${qs_shared_marks[$1]}" ]]
}

# Exports the three folders for the next point, or sets qs_failure.
provide_inputs() {
    local variable
    [[ -z $qs_makes_own ]] || rm -rf "$qs_own.products"
    qs_shared=() qs_copies=() qs_build_facts=''
    ((${#qs_prepare[@]} == 0)) || provide_prepared
    [[ -n $qs_failure || -n $qs_build_facts ]] || provide_code
    [[ -z $qs_failure ]] || return 0
    [[ -z $qs_build_facts ]] || record "$qs_build_facts"
    for variable in "${!qs_shared[@]}"; do
        name_writes_note "$variable"
        ! is_own_folder "$variable" || continue
        if [[ -e $qs_note ]] || is_worth_copying "$variable"; then copy_shared_folder "$variable"; fi
    done
    qs_inputs_ready=yes qs_inputs=() qs_inputs_mark=''
    for variable in "${!qs_shared[@]}"; do
        qs_inputs+=("${qs_shared[$variable]}" ${qs_copies[$variable]:+"${qs_copies[$variable]}"})
        qs_inputs_mark+=${qs_shared_marks[$variable]}${qs_copies[$variable]:+${qs_copy_marks[$variable]}}
    done
}

# Sets qs_changed to the variables whose shared folders have changed, and withdraws those.
find_changed_inputs() {
    local variable
    qs_changed=()
    for variable in "${!qs_shared[@]}"; do
        ! is_as_shared "$variable" || continue
        qs_changed+=("$variable")
        # A folder that has gone was withdrawn by another job, which knows better what was written to.
        name_writes_note "$variable"
        [[ -z $qs_is_measuring || ! -d ${qs_shared[$variable]} ]] || { mkdir -p "${qs_note%/*}" && : >>"$qs_note"; }
    done
    for variable in "${qs_changed[@]}"; do
        withdraw_product "${qs_links[$variable]}" "${qs_shared[$variable]%.src}"
        qs_inputs_ready=''
    done
}

# Fails if the point must run again, since another point may have changed what it read.
check_inputs() {
    mark_folders "${qs_inputs[@]}"
    # Nothing can be told once the store is moved.
    [[ $qs_mark == "$qs_inputs_mark" || ! -e $qs_plan/plan ]] || renew_inputs || return
    qs_tries=0
}

renew_inputs() {
    local variable suspects='' qs_is_measuring=yes
    qs_inputs_ready=''
    find_changed_inputs
    for variable in "${qs_changed[@]}"; do
        is_own_folder "$variable" || suspects+=" \$$variable"
    done
    [[ -n $suspects ]] || return 0
    echo "qsweep:$suspects changed while a point ran, so the point runs again with a copy"
    # Copies do not help a program that has the folder's path compiled in.
    ((++qs_tries < 3)) || qs_makes_own+=$suspects
    [[ $qs_exit == interrupted ]]
}

# Makes the current build, or the shared copy of the sources, ahead of its points.
make_code() {
    qs_failure='' qs_inputs_ready=''
    ((qs_slot == 0)) || claim "build-$qs_build_key" || return 0
    provide_code
}
