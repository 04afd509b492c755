# shellcheck shell=bash
# For a scheduler that passes on none or only some of the submitter's environment, or shows it to other users.
print_environment() {
    local qs_name
    echo 'unset LD_LIBRARY_PATH LD_PRELOAD LOADEDMODULES _LMFILES_'
    umask -p
    for qs_name in $(compgen -e); do
        case $qs_name in
            HOST | HOSTNAME | TMP | TMPDIR | PWD | OLDPWD | SHLVL | _ | SHELLOPTS | BASHOPTS | DISPLAY | SSH_*) ;;
            XDG_RUNTIME_DIR | XDG_SESSION_* | KRB5CCNAME | *_VISIBLE_DEVICES | ZE_AFFINITY_MASK | GPU_DEVICE_ORDINAL) ;;
            *) printf 'export %s=%q\n' "$qs_name" "${!qs_name}" ;;
        esac
    done
    declare -fx
}

state_folder=${XDG_STATE_HOME:-$HOME/.local/state}/qsweep/submitted

# save_environment SCRIPT: the environment may hold secrets, and people share their stores. So it goes in a private
# file, and the store gets only a link. What no submission has used for 90 days is removed.
save_environment() {
    local text sum used old now
    text=$(print_environment)
    sum=$(sha256sum <<<"$text") || return
    local file=$state_folder/${sum:0:32}
    mkdir -p "$state_folder" || return
    if [[ -s $file ]]; then
        touch "$file" || return
    else
        (umask 077 && printf '%s\n' "$text" >"$file.$$" && mv -f "$file.$$" "$file") || return
        printf -v now '%(%s)T' -1
        stat -c '%Y %n' "$state_folder"/* | while read -r used old; do
            ((now - used < 90 * 86400)) || rm -f "$old"
        done
    fi
    ln -sfn "$file" ".${1%.sh}.environment"
}
