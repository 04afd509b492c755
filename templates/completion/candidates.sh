# shellcheck shell=bash
# Prints what may follow a command's name, or with "", the commands. Bash and zsh both read this file.
_qsweep_words() {
    case $1 in
#@words@
    esac
}

_qsweep_names() { "$1" "$2" list --format csv 2>/dev/null | tail -n +2 | cut -d, -f1; }

# _qsweep_candidates PROGRAM CURRENT PREVIOUS WORD...: the words are those between the program and the
# current one. Prints a candidate a line, and fails if a file may stand here too.
_qsweep_candidates() {
    local command=${4-}
    case $command in site | sweep) command="$command${5:+ $5}" ;; esac
    case $3 in
        --site) _qsweep_names "$1" site && return 1 ;;
        --from) [ "$command" = 'sweep new' ] && _qsweep_names "$1" sweep ;;
        --format) _qsweep_words --format | tr ' ' '\n' ;;
        --each) printf '%s\n' node gpu ;;
        --profile) printf '%s\n' nsys nvprof ncu ;;
        *)
            case $command:$2 in
                :* | site:* | sweep:* | *:-*) _qsweep_words "$command" | tr ' ' '\n' ;;
                run:* | submit:* | plan:* | render:*) _qsweep_names "$1" sweep && return 1 ;;
                'site show':* | 'site check':*) _qsweep_names "$1" site && return 1 ;;
                *) return 1 ;;
            esac
            ;;
    esac
}
