# shellcheck shell=bash
# describe_commit WORK_TREE PATH...: the commit, and a + if a tracked file among the paths has changes.
describe_commit() {
    local commit changes
    unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE # a hook's variables would name another repository
    cd -- "$1" && commit=$(git rev-parse --short=12 HEAD) || return
    changes=$(GIT_OPTIONAL_LOCKS=0 git --literal-pathspecs status --porcelain --untracked-files=no -- "${@:2}") || return
    printf %s "$commit${changes:++}"
} 2>/dev/null
