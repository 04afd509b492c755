# The examples give the rows that their page describes.
load helpers
load sweeps

setup() {
    enter_sandbox
    cp -R "$ROOT/examples" .
}

@test "each point's program reads the input file that the point wrote" {
    expect 0 run examples/deck --site local
    expect 0 aggregate runs
    has_columns 'cells solved steps' '1000 1000 200' '1000 1000 400' '10000 10000 200' '10000 10000 400'
    equals "$(cat runs/deck/local/*/keep/*/heat.in | grep -c '^400 ')" 2
}

@test "each layout runs with the ranks and threads that it asks for" {
    echo 'return { scheduler = "local", cores = 2 }' >two.lua
    expect 0 run examples/layouts --site ./two.lua --repeats 1
    expect 0 aggregate runs
    has_columns 'threads layout' '1 2x1' '2 1x2'
}

@test "each compiler makes its own build, and the summary compares them" {
    expect 0 run examples/compilers.lua --site local --set n=128
    equals "$(grep -ls 'clang version' runs/compilers/local/build/*.*/matmul | wc -l)" 1
    expect 0 summary runs/compilers --baseline cc=gcc
    has_columns 'cc count' 'gcc 7' 'clang 7'
    prints speedup verdict
}

@test "the Fortran code's time becomes a bandwidth" {
    expect 0 run examples/fortran --site local --repeats 1
    expect 0 aggregate runs
    columns n seconds gb_per_s | python3 -c 'import sys
rows = [[float(word.upper().replace("D", "E")) for word in line.split()] for line in sys.stdin]
assert len(rows) == 2 and all(abs(rate * seconds * 1e9 / n - 24) < 0.01 for n, seconds, rate in rows), rows'
}

@test "the JSON example gives a row for each case, with dotted columns" {
    expect 0 run examples/json.lua --site local --set level=9
    expect 0 aggregate runs
    has_columns 'tool output.bytes' "gzip $(gzip -9 </bin/sh | wc -c)" "xz $(xz -9 </bin/sh | wc -c)"
}

# The image is a folder, since mounting a .sif file needs FUSE. Its gzip is the host's behind a wrapper that adds a
# byte, so the row shows that the container ran it. Apptainer is meant for users without root.
@test "the container example runs its program inside the image" {
    local folder as_user=()
    folder=$(mktemp -d) && chmod 777 "$folder" && cp "$QSWEEP" examples/container.lua "$folder" && cd "$folder"
    mkdir -p image/bin home && chmod 777 home
    # shellcheck disable=SC2046 # paths of libraries
    cp -L --parents $(ldd /bin/sh /bin/gzip | grep -o '[[:space:]]/[^ ]*' | sort -u) image
    cp -L /bin/sh image/bin/sh && cp -L /bin/gzip image/bin/real-gzip
    printf '#!/bin/sh\nreal-gzip "$@" && printf x >>input.gz\n' >image/bin/gzip && chmod +x image/bin/gzip
    ((EUID != 0)) || as_user=(setpriv --reuid nobody --regid 65534 --clear-groups)
    run --separate-stderr "${as_user[@]}" env HOME="$folder/home" IMAGE="$folder/image" \
        PATH="${APPTAINER_FOLDER:+$APPTAINER_FOLDER:}$PATH" "./${QSWEEP##*/}" run container.lua --site local --set level=9 --repeats 1 3>&-
    seq 500000 >input
    local expected=$(($(gzip -9 -c input | wc -c) + 1))
    cp -R runs "$BATS_TEST_TMPDIR/work" && cd "$BATS_TEST_TMPDIR/work" && rm -rf "$folder"
    equals "$status" 0 || says_only ''
    expect 0 aggregate runs
    has_columns bytes "$expected"
}
