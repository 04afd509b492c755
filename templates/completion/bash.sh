# shellcheck shell=bash
#@include completion/candidates.sh@

_qsweep() {
    local candidates candidate
    COMPREPLY=()
    if ! candidates=$(_qsweep_candidates "$1" "$2" "$3" "${COMP_WORDS[@]:1:COMP_CWORD-1}"); then
        compopt -o filenames 2>/dev/null
        mapfile -t COMPREPLY < <(compgen -f -- "$2")
    fi
    while IFS= read -r candidate; do
        [[ -z $candidate || $candidate != "$2"* ]] || COMPREPLY+=("$candidate")
    done <<<"$candidates"
}
complete -F _qsweep qsweep
