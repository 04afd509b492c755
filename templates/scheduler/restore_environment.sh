# shellcheck shell=bash disable=SC2154
# A script that was submitted by hand has no saved environment, and runs with that of its scheduler.
qs_saved_environment=$qs_plan/.$qs_script.environment
# shellcheck source=/dev/null
[[ ! -r $qs_saved_environment ]] || source "$qs_saved_environment"

await_turn() {
    [[ -L $qs_saved_environment && ! -r $qs_saved_environment ]] || return 0
    stop "this node cannot read $(readlink "$qs_saved_environment"); set XDG_STATE_HOME to a folder that nodes share"
}
