# Installing from a tarball and from a clone, and using the result with the source tree gone.
load helpers

setup() {
    PLACE=$(mktemp -d /tmp/qsweep-install.XXXXXX)
    chmod 755 "$PLACE"
    cd "$PLACE" || return
    make -s -C "$ROOT" dist BUILD="$PLACE"
    tar -xzf qsweep-*.tar.gz
    mv qsweep-*/ source
}

teardown() { rm -rf "$PLACE"; }

as_ordinary_user() {
    local drop=()
    ((EUID != 0)) || drop=(setpriv --reuid=65534 --regid=65534 --clear-groups)
    "${drop[@]}" env -i PATH=/usr/bin:/bin HOME="$PLACE/home" "$@" 3>&-
}

runs_membench_from_elsewhere() {
    rm -rf source clone
    mkdir -m 777 home && cd home || return
    run -0 as_ordinary_user "$@" run membench --site local --set bytes=1MiB --set kernel=sum
    holds "$output" gb_per_s '2 of 2 points done'
}

@test "a static install from the tarball, staged in DESTDIR, runs membench through its modulefile" {
    make -s -C source -j2 CFLAGS=-O0 static install DESTDIR="$PLACE/stage" PREFIX="$PLACE/prefix"
    mv "stage$PLACE/prefix" prefix
    for file in man/man1/qsweep.1 bash-completion/completions/qsweep zsh/site-functions/_qsweep \
        qsweep/lua/qsweep.lua doc/qsweep/LICENSE doc/qsweep/docs/reading.md; do
        [[ -s prefix/share/$file ]]
    done
    lacks "$(readelf -ld prefix/bin/qsweep)" NEEDED
    equals "$(prefix/bin/qsweep --version)" "qsweep $(sed -n 's/^## //p' source/CHANGELOG.md | head -n 1)"
    # shellcheck disable=SC2016 # for the inner shell to expand
    runs_membench_from_elsewhere bash -c 'source /usr/share/modules/init/bash; module use "$0"; module load qsweep
        qsweep "$@"' "$PLACE/prefix/share/modulefiles"
}

@test "an install from a clone, with clang and Lua 5.3, runs membench" {
    git -C source init -q
    git -C source add -A
    git -C source -c user.name=test -c user.email=test@example.invalid commit -qm source
    git clone -q "file://$PLACE/source" clone
    make -s -C clone -j2 CC=clang LUA=lua5.3 CFLAGS=-O0 WERROR=1 install PREFIX="$PLACE/prefix"
    holds "$(readelf -d prefix/bin/qsweep)" liblua5.3
    QSWEEP=$PLACE/prefix/bin/qsweep bats "$ROOT/tests/mistakes.bats" 3>&-
    runs_membench_from_elsewhere "$PLACE/prefix/bin/qsweep"
}
