# shellcheck shell=bash disable=SC2016,SC2317
# Gives this shell what the user's login profile sets. The profile runs in a shell of its own, away from our
# input and output, because it may print, ask a question or start another shell.

qs_profile_limit_s=30

# Writes the commands that give another shell this one's variables, functions and limits.
qs_save_login='{
    export -p; export -pf; umask -p
    for qs_limit in c d f l m n s u v; do echo "ulimit -S$qs_limit $(ulimit -S$qs_limit)"; done
} >"$QSWEEP_LOGIN_FILE"'

# The files that `bash -l` reads. The trap saves what they have set, however the shell ends.
qs_read_profile='trap "$QSWEEP_SAVE_LOGIN" EXIT
read() { # a question that is asked again and again ends the profile
    builtin read "$@" && return
    local qs_status=$?
    [[ ! /dev/stdin -ef /dev/null ]] || ((++qs_unanswered < 20)) || exit
    return $qs_status
}
[[ ! -r /etc/profile ]] || . /etc/profile
for qs_profile in ~/.bash_profile ~/.bash_login ~/.profile; do
    if [[ -r $qs_profile ]]; then . "$qs_profile"; break; fi
done
trap - EXIT
eval "$QSWEEP_SAVE_LOGIN"'

# Where the profile replaces its shell, the new one gets its commands from descriptor 9.
qs_feed_new_shell='exec() { (($# == 0)) || builtin exec "$@" <&9; }; '

# run_profile FILE [PRELUDE]
run_profile() {
    QSWEEP_LOGIN_FILE=$1 QSWEEP_SAVE_LOGIN=$qs_save_login timeout -k 2 "$qs_profile_limit_s" \
        bash --login --noprofile --norc -c "${2-}$qs_read_profile" </dev/null >/dev/null 2>&1
    (($? != 124 && $? != 137)) || {
        echo "qsweep: the login profile on $(uname -n) did not end in $qs_profile_limit_s s, and was stopped" >&2
        return 1
    }
}

print_login() {
    local file
    file=$(mktemp 2>/dev/null || mktemp ~/.qsweep-login.XXXXXX) || return
    # A profile that saved nothing has replaced its shell. The new shell, of whatever kind, reads this line.
    run_profile "$file" && [[ ! -s $file ]] &&
        run_profile "$file" "$qs_feed_new_shell" 9<<<"exec bash --norc -c 'eval \"\$QSWEEP_SAVE_LOGIN\"'"
    cat "$file"
    rm -f "$file"
}

qs_login=$(print_login)
if [[ -n $qs_login ]]; then
    # shellcheck disable=SC2046 # names of variables
    unset $(compgen -e) 2>/dev/null
    eval "$qs_login" 2>/dev/null
    unset QSWEEP_LOGIN_FILE QSWEEP_SAVE_LOGIN
    PATH=${PATH:-$(command -p getconf PATH)}
fi
