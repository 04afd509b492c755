# shellcheck shell=bash
# A job of this site unloads its submitter's modules, so what they have set decides nothing.
purge_loaded_modules() {
    [[ -n ${LOADEDMODULES-} ]] || return 0
    # shellcheck source=/dev/null
    type module || source "${MODULESHOME-}/init/bash"
    module purge
} >/dev/null 2>&1

# A program under /usr or /opt may be each login node's own copy, so only the time of another one counts.
describe_program() {
    local path
    path=$(readlink -e -- "$2") || return 0
    [[ $path == /usr/* || $path == /opt/* ]] || path+=" of $(date -u -r "$path" +%FT%T.%NZ)"
    printf 'program %s=%s\0' "$1" "$path"
}

# list_inherited purge|keep PROGRAM...: what a job would inherit from this shell, in items that end in a NUL.
list_inherited() {
    local qs_name
    [[ $1 != purge ]] || purge_loaded_modules
    for qs_name in $(compgen -e); do printf 'variable %s=%s\0' "$qs_name" "${!qs_name-}"; done
    for qs_name in "${@:2}"; do
        hash -- "$qs_name" 2>/dev/null || continue
        case ${BASH_CMDS[$qs_name]-} in
            '' | /usr/bin/* | /bin/* | /usr/sbin/* | /sbin/*) ;;
            *) describe_program "$qs_name" "${BASH_CMDS[$qs_name]}" ;;
        esac
    done
}
