# shellcheck shell=bash disable=SC2034,SC2154
qs_most_failures=10 qs_failure_kib=65536 qs_failure_place=0

# claim_failure_place FOLDER: whether it is among the first failures of all the submission's jobs that left files.
claim_failure_place() {
    ((qs_failure_place < qs_most_failures)) && has_files "$1" && mkdir -p failed || return
    while ((++qs_failure_place <= qs_most_failures)); do
        (set -C && : >"failed/.$qs_failure_place") 2>/dev/null && return
    done
    return 1
}

# keep_failure FOLDER NAME: moves it to failed/NAME. Its largest files go until it fits, since logs are small.
keep_failure() {
    local total kib file
    read -r total _ < <(du -sk --apparent-size -- "$1")
    if ((total > qs_failure_kib)); then
        while ((total > qs_failure_kib)) && IFS=$'\t' read -r -d '' kib file; do
            [[ -f $file && ! -L $file ]] || continue
            rm -f -- "$file"
            total=$((total - kib))
            echo "${file#"$1"/} ($kib KiB)" >>"$1/qsweep-left-out.txt"
        done < <(du -0ak --apparent-size -- "$1" | sort -zrn)
    fi
    rm -rf "failed/$2"
    mv -T -- "$1" "failed/$2" || rm -rf "failed/$2"
}
