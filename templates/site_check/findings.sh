# shellcheck shell=bash
# finding ok|warning|failed KEY DETAIL [ADVICE]: one line for runner/site/findings.c.
finding() {
    local fields=("$1" "$2" "$3" "${4-}")
    printf 'finding\t%s\t%s\t%s\t%s\n' "${fields[@]//[[:cntrl:]]/ }"
}

# The line of a log that most likely names the cause.
cause_in() {
    { grep -aiEm 1 'error[: ]|fatal|not found|no such' "$1" || grep -am 1 '[[:alnum:]]' "$1" ||
        echo 'it failed with no message'; } | cut -c 1-200
}
