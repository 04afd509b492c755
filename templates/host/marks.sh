# shellcheck shell=bash
# What would change if a file were replaced: a script's content, an external file's size and time.
mark_script() { { cksum <"$1"; } 2>/dev/null || true; }
mark_external() (
    local line
    export TZ=UTC LC_ALL=C
    if [[ ! -e $1 ]]; then
        [[ $(stat -L -- "$1" 2>&1) == *'Permission denied' ]] && echo "cannot read $1: Permission denied" || echo "there is no $1"
        exit 1
    fi
    [[ -d $1 ]] || exec stat -Lc '%s %y' -- "$1"
    cd -- "$1" || exit
    # Files only: a folder's time changes with a cache in it, and its size with the version of du.
    du -aLlb --time --time-style=full-iso --exclude=__pycache__ --exclude=.git . 2>/dev/null |
        while IFS= read -r line; do [[ -d ${line#*$'\t'*$'\t'} ]] || echo "$line"; done | sort | cksum
)
