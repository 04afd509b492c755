# shellcheck shell=bash disable=SC2034,SC2154
qs_loaded=()

# `module` is a shell function, which a job has only if its submitter exported it.
find_module_command() {
    local init
    qs_module_log=$qs_plan/$qs_work/module
    for init in "${MODULESHOME-}/init/bash" /etc/profile.d/{modules,z00_lmod,lmod}.sh \
        /usr/share/{modules,Modules,lmod/lmod}/init/bash /etc/profile; do
        type module >/dev/null 2>&1 && return
        # shellcheck source=/dev/null
        [[ ! -r $init ]] || source "$init"
    done
    type module >/dev/null 2>&1 || stop 'the site lists modules, but this node has no module command' no_modules
}

is_loaded_module() { [[ :${LOADEDMODULES-}: == *":$1"[:/.]* ]]; }

# check_loaded STATUS MODULE: some versions of `module load` print an error and return 0.
check_loaded() {
    local name
    cat "$qs_module_log"
    if (($1 != 0)) || { ! is_loaded_module "$2" && [[ $(<"$qs_module_log") == *[Ee][Rr][Rr][Oo][Rr]* ]]; }; then
        stop "module load $2 failed$(telling_line "$qs_module_log")" module
    fi
    check_still_loaded "module load $2"
    name=${LOADEDMODULES-}
    name=${name##*:} # what an alias stands for
    ! is_loaded_module "$2" || name=$2
    [[ -z $name ]] || qs_loaded+=("$name")
}

# check_still_loaded CAUSE: Lmod unloads an MPI library, and reports success, when another compiler is loaded.
check_still_loaded() {
    local name
    for name in "${qs_loaded[@]}"; do
        is_loaded_module "$name" ||
            stop "$1 unloaded the module $name; change the order of the site's modules, or take one out" module
    done
}
