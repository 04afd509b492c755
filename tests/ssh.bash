# Two private sshd on loopback: `far`, and `gate`, its gateway. Only the gateway knows the way to `far`.
# Call start_sshd in setup_file, stop_sshd in teardown_file, and enter_ssh after enter_sandbox.

# Prints the port.
start_one_sshd() {
    local port
    for _ in {1..20}; do
        port=$((10000 + RANDOM % 10000))
        printf '%s\n' "ListenAddress 127.0.0.1:$port" "HostKey $SSH_DIR/host_key" "PidFile $SSH_DIR/$1.pid" \
            "AuthorizedKeysFile $SSH_DIR/user_key.pub" 'StrictModes no' 'UsePAM no' 'PasswordAuthentication no' \
            "SetEnv HOME=$FAR_HOME" "${@:2}" >"$SSH_DIR/$1.conf"
        [[ -z $(ss -Htan "sport = :$port") ]] || continue
        /usr/sbin/sshd -f "$SSH_DIR/$1.conf" -E "$SSH_DIR/$1.log" 3>&- >/dev/null &&
            await test -s "$SSH_DIR/$1.pid" && echo "$port" && return
    done
    return 1
}

start_sshd() {
    export SSH_DIR=$BATS_FILE_TMPDIR/ssh FAR_HOME=$BATS_FILE_TMPDIR/far
    mkdir "$SSH_DIR" "$FAR_HOME"
    ((EUID != 0)) || mkdir -p /run/sshd
    ssh-keygen -q -t ed25519 -N '' -f "$SSH_DIR/host_key"
    ssh-keygen -q -t ed25519 -N '' -f "$SSH_DIR/user_key"
    local far gate
    far=$(start_one_sshd far) && gate=$(start_one_sshd gate "PermitOpen 127.0.0.1:$far") || return
    echo "far,gate $(<"$SSH_DIR/host_key.pub")" >"$SSH_DIR/known_hosts"
    printf '%s\n' 'Host far' "Port $far" 'HostKeyAlias far' 'Host gate' "Port $gate" 'HostKeyAlias gate' \
        'Host *' 'HostName 127.0.0.1' 'Port 1' "IdentityFile $SSH_DIR/user_key" 'BatchMode yes' \
        "UserKnownHostsFile $SSH_DIR/known_hosts" 'StrictHostKeyChecking yes' >"$SSH_DIR/config"
}

stop_sshd() { kill "$(<"$SSH_DIR/far.pid")" "$(<"$SSH_DIR/gate.pid")"; }

# The far side starts each test with an empty home. Its profile talks, as real ones do.
enter_ssh() {
    rm -rf "$FAR_HOME" && mkdir -p "$FAR_HOME" "$BATS_TEST_TMPDIR/ssh-bin"
    {
        echo 'echo Welcome to the far side'
        declare -px | grep -E '^declare -x (SLURM_CONF|OMPI_[A-Za-z_]+)='
    } >"$FAR_HOME/.bash_profile"
    # shellcheck disable=SC2016 # the wrapper notes its process, for tests that break the connection
    printf '#!/bin/sh\necho $$ >"%s"\nexec /usr/bin/ssh -F "%s" "$@"\n' "$BATS_TEST_TMPDIR/ssh.pid" "$SSH_DIR/config" \
        >"$BATS_TEST_TMPDIR/ssh-bin/ssh"
    chmod +x "$BATS_TEST_TMPDIR/ssh-bin/ssh"
    # Behind the folder of wrappers, if enter_cluster has made one.
    if [[ $PATH == "$PWD/bin:"* ]]; then
        export PATH=$PWD/bin:$BATS_TEST_TMPDIR/ssh-bin:${PATH#*:}
    else
        export PATH=$BATS_TEST_TMPDIR/ssh-bin:$PATH
    fi
}

# How often the sshd of this name has let someone in.
logins() { grep -c '^Accepted' "$SSH_DIR/$1.log" || true; }
