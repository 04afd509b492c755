# shellcheck shell=bash disable=SC2154
# Shared by sge-testbed and oar-testbed. They set $tool and $packages, and define boot, stop_server and start_server.
#
# A cluster lives in mount, PID, network and host-name namespaces of its own, so it needs root. Its hosts are head
# and n1..nN, with no link to the machine's network. Debian's packages are unpacked, never installed: the cluster
# sees them, and its own changes to /usr, /etc and /var, through overlays under DIR. Other folders are the machine's.
#   TOOL download      fetches the packages, which `start` otherwise does the first time
#   TOOL start DIR     writes DIR/login COMMAND..., which runs a command on head as the user "tester",
#                      DIR/root COMMAND..., which does the same as root, and DIR/server stop|start
#   TOOL stop DIR
#   TESTBED_NODES      the number of nodes, 1 to 15 (2)
#   TESTBED_DEBS       the folder that keeps the packages (~/.cache/qsweep-ci/debs)
PATH=$PATH:/usr/sbin:/sbin
network=192.0.2

die() {
    echo "$tool: $*" >&2
    exit 1
}

# Retries a command every 0.1 s for about $1 seconds.
await() {
    local end=$((SECONDS + $1))
    until "${@:2}"; do
        ((SECONDS < end)) || return 1
        sleep 0.1
    done
}

# Prints the pid of the cluster's first process, if it is alive and was started for DIR.
live_pid() {
    local pid
    pid=$(cat "$dir/pid" 2>/dev/null) && grep -qsxzF -- "$dir" "/proc/$pid/cmdline" && echo "$pid"
}
gone() { ! live_pid >/dev/null; }
settled() { [[ -e $dir/ready ]] || gone; }

on_node() { nsenter "--net=/run/netns/$1" "--uts=/run/uts/$1" "${@:2}"; }
listens() { [[ -n $(ss -Htln "sport = :$1") ]]; }
is_closed() { ! listens "$1"; }

# Several clusters may start at once, so a file gets its place only when it is whole.
download() {
    local package part=$debs/part.$$
    for package in "${packages[@]}"; do
        ! compgen -G "$debs/${package}_*.deb" >/dev/null || continue
        mkdir -p "$part"
        (cd "$part" && apt-get download -qq "$package" && mv ./*.deb ..) || return
        rmdir "$part"
    done
}

unpack_packages() {
    local package
    mkdir -p "$dir"/packages/{usr,etc,var}
    for package in "${packages[@]}"; do
        dpkg -x "$(compgen -G "$debs/${package}_*.deb" | tail -n 1)" "$dir/packages" || return
    done
}

make_files() {
    local top
    for top in usr etc var; do
        mkdir -p "$dir/state/$top" "$dir/state/.$top"
        mount -t overlay overlay \
            -o "lowerdir=$dir/packages/$top:/$top,upperdir=$dir/state/$top,workdir=$dir/state/.$top" "/$top"
    done
    mount -t tmpfs -o mode=755 tmpfs /run
    mkdir /run/uts
    ldconfig
    useradd -u 60001 -m -d /var/lib/tester -s /bin/bash -p '*' tester
}

# make_link ADDRESS [COMMAND THAT ENTERS THE HOST...]
make_link() {
    "${@:2}" sysctl -qwe net.ipv6.conf.all.disable_ipv6=1
    printf '%s\n' 'link set lo up' "address add $1/24 dev eth0" 'link set eth0 up' | "${@:2}" ip -batch -
}

make_hosts() {
    local i
    hostname head
    printf '%s\n' '127.0.0.1 localhost' "$network.100 head" >/etc/hosts
    sed -i 's/^hosts:.*/hosts: files/' /etc/nsswitch.conf
    ip link add eth0 type bridge
    make_link "$network.100"
    for ((i = 1; i <= nodes; i++)); do
        echo "$network.$i n$i" >>/etc/hosts
        touch "/run/uts/n$i"
        unshare "--uts=/run/uts/n$i" hostname "n$i"
        ip netns add "n$i"
        ip link add "to-n$i" up master eth0 type veth peer name eth0 netns "n$i"
        make_link "$network.$i" on_node "n$i"
    done
}

# The first process of the namespaces. Everything in them ends with it.
init() {
    local pid
    # /proc is still the machine's, and so gives the pid that is valid outside.
    read -r pid _ </proc/self/stat
    echo "$pid" >"$dir/pid"
    mount -t proc proc /proc
    cd /
    make_files
    make_hosts
    boot
    touch "$dir/ready"
    while :; do
        sleep 3600 &
        wait
    done
}

write_commands() {
    cat >"$dir/root" <<END_OF_SCRIPT
#!/bin/sh
grep -qsxzF $dir /proc/$1/cmdline || { echo "$tool: not running" >&2; exit 1; }
exec nsenter -t $1 -m -n -u -i -p --wdns="\$PWD" "\$@"
END_OF_SCRIPT
    cat >"$dir/login" <<END_OF_SCRIPT
#!/bin/sh
exec $dir/root setpriv --reuid=tester --regid=tester --init-groups env USER=tester LOGNAME=tester ${settings-} "\$@"
END_OF_SCRIPT
    cat >"$dir/server" <<END_OF_SCRIPT
#!/bin/sh
exec $dir/root env -i PATH=/usr/bin:/bin bash '$(realpath -- "$0")' "\$1_server" $dir </dev/null >>$dir/log/server.log 2>&1
END_OF_SCRIPT
    chmod +x "$dir"/{root,login,server}
}

stop() {
    local pid
    [[ -e $dir/.$tool ]] || die "$dir is not a testbed"
    if pid=$(live_pid); then
        kill -KILL "$pid"
        await 60 gone || return
    fi
    rm -f "$dir/pid" "$dir/ready"
}

start() {
    [[ $nodes =~ ^([1-9]|1[0-5])$ ]] || die "TESTBED_NODES must be 1 to 15"
    [[ $dir =~ ^[A-Za-z0-9/._-]{2,60}$ ]] || die "DIR must be at most 60 characters of A-Za-z0-9/._-"
    [[ ! $dir =~ ^/(usr|etc|var|run)(/|$) ]] || die "DIR must be outside /usr, /etc, /var and /run"
    [[ -e $dir/.$tool || -z $(ls -A "$dir" 2>/dev/null) ]] || die "$dir is not empty"
    ((EUID == 0)) || die "namespaces need root"
    gone || die "already running in $dir"
    rm -rf "${dir:?}"/{state,packages,log,pid,ready}
    mkdir -p "$dir"/{state,log}
    touch "$dir/.$tool"
    download || die "cannot download the packages; run apt-get update"
    unpack_packages
    setsid env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin "TESTBED_NODES=$nodes" \
        unshare --mount --net --uts --ipc --pid --fork bash "$(realpath -- "$0")" init "$dir" \
        </dev/null >"$dir/log/boot.log" 2>&1 &
    await 60 test -s "$dir/pid" || die "no namespaces: $(tail -n 5 "$dir/log/boot.log")"
    if ! await 400 settled || gone; then
        stop
        die "the cluster did not come up: $(tail -n 5 "$dir/log/boot.log")"
    fi
    write_commands "$(live_pid)"
}

main() {
    nodes=${TESTBED_NODES:-2}
    debs=${TESTBED_DEBS:-${XDG_CACHE_HOME:-${HOME-}/.cache}/qsweep-ci/debs}
    case $#:${1-} in
        1:download) ;;
        2:start | 2:stop) dir=$(realpath -m -- "$2") ;;
        2:init | 2:start_server | 2:stop_server)
            dir=$2
            grep -qsxzF -- "$dir" /proc/1/cmdline || (($$ == 1)) || die "$1 is for the inside of a cluster"
            ;;
        *) die "usage: $tool download | start DIR | stop DIR" ;;
    esac
    "$1"
}
