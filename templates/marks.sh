# shellcheck shell=bash
# What would change if a file were replaced: a script's content, an external file's size and time.
mark_script() { { cksum <"$1"; } 2>/dev/null || true; }
mark_external() (
    local listing
    export TZ=UTC LC_ALL=C
    [[ -e $1 ]] || { echo "there is no $1" && exit 1; }
    [[ -d $1 ]] || exec stat -Lc '%s %y' -- "$1"
    listing=$(cd -- "$1" && du -aLlb --time --time-style=full-iso .) && sort <<<"$listing" | cksum
)
