# How sites are found and layered.
load helpers
load sweeps

setup() {
    enter_sandbox
    mkdir sites
}

shown() { columns key value | sed -n "s/^$1 //p"; }

# with_programs FOLDER COMMAND...: with FOLDER/bin first on PATH.
with_programs() { PATH=$PWD/$1/bin:$PATH "${@:2}"; }

@test "layers apply in order: lists append, tables merge and the rest replaces" {
    cat >sites/base.lua <<'END'
return { scheduler = "slurm", qos = "base", modules = { "m1" }, env = { A = "base", B = "base", C = "base" },
  partitions = { p = { modules = { "m3" }, env = { B = "partition", C = "partition" }, cores = 4 } },
  toolchains = { t = { modules = { "m4" }, env = { C = "toolchain" } }, u = {} }, default_toolchain = "t" }
END
    echo 'return { extends = "base", qos = "own", account = "own", modules = { "m2" } }' >sites/own.lua
    expect 0 site show own --account given
    equals "$(shown modules)" 'm1 m2 m3 m4'
    equals "$(shown 'env\..')" $'base\npartition\ntoolchain'
    equals "$(shown qos) $(shown account) $(shown partition) $(shown cores)" 'own given p 4'

    sweep s <<<'run = "true", sites = { base = { modules = { "m5" }, qos = "sweep" }, other = { qos = "no" } }'
    expect 0 render s.lua --site own
    equals "$(sed -n 's/^module load \(..\).*/\1/p' "$output" | paste -sd ' ')" 'm1 m2 m3 m4 m5'
    grep -qx '#SBATCH --qos=sweep' "$output"
}

@test "a site may extend the built-in one that it hides" {
    echo 'return { extends = "irene", account = "gen42" }' >sites/irene.lua
    expect 0 site show irene --partition v100
    equals "$(shown account) $(shown gpus) $(shown modules)" 'gen42 4 gnu mpi/openmpi cuda'
}

@test "a later layer can drop a module, by its name or the start of it" {
    echo 'return { extends = "irene", modules = { "gnuplot", "-gnu", "gnu/8.3.0", "-mpi/openmpi/4.1.4" } }' >sites/old.lua
    expect 0 site show old
    equals "$(shown modules)" 'gnuplot gnu/8.3.0'
}

@test "sites are looked up in ./sites, QSWEEP_SITE_PATH and the home, in that order" {
    mkdir -p extra "$HOME/.config/qsweep/sites"
    export QSWEEP_SITE_PATH=/nowhere:$PWD/extra
    for folder in "$HOME/.config/qsweep/sites" "$PWD/extra" sites; do
        echo 'return { scheduler = "local" }' >"$folder/x.lua"
        expect 0 site show x
        equals "$(shown path)" "$folder/x.lua"
    done
    expect 0 site list
    equals "$(columns name file | grep '^x ')" 'x sites/x.lua'
}

@test "without --site: QSWEEP_SITE, then hosts, then local, but never a login node by accident" {
    mkdir bin
    for tool in bash stat readlink nproc; do ln -s "$(command -v $tool)" bin; done
    run --separate-stderr env PATH="$PWD/bin" "$QSWEEP" site show
    equals "$(shown name)" local

    ln -s /bin/true bin/sbatch
    PATH=$PWD/bin:$PATH expect 2 site show
    says 'login node' 'qsweep site new'

    echo "return { scheduler = 'slurm', hosts = { 'elsewhere', '${HOSTNAME:0:1}*' } }" >sites/here.lua
    expect 0 site show
    equals "$(shown name)" here
    QSWEEP_SITE=topaze expect 0 site show
    equals "$(shown name)" topaze
}

@test "site list names a broken file and lists the others" {
    echo 'return { scheduler = "condor" }' >sites/broken.lua
    expect 1 site list
    says 'sites/broken.lua: scheduler: expected one of ' '"slurm"'
    prints irene topaze
}

@test "local finds its cores, compiler, GPUs and their architecture" {
    mkdir bin
    cat >bin/nvidia-smi <<'END'
#!/bin/bash
case $* in
    -L) printf 'GPU 0: Small (UUID: GPU-aaaa)\nGPU 1: Large (UUID: GPU-bbbb)\n' ;;
    *compute_cap*) printf 'index, compute_cap\n0, 7.5\n1, 9.0\n' ;;
    *memory*) printf 'index, memory.total [MiB], memory.used [MiB], driver_version\n0, 2048 MiB, 1 MiB, 550.1\n1, 81920 MiB, 70000 MiB, 550.1\n' ;;
esac
END
    chmod +x bin/nvidia-smi
    PATH=$PWD/bin:$PATH
    expect 0 site show local
    equals "$(shown gpus) $(shown gpu_memory) $(shown cuda.arch) $(shown compilers.cc)" '2 2GiB sm_75 gcc'
    (($(shown cores) >= 1 && $(shown cores) <= $(nproc)))

    expect 0 gpus
    says_only 'qsweep: GPU 1 is busy, with 70000 MiB in use'

    export CUDA_VISIBLE_DEVICES=1
    sweep s <<'END'
params = { gpus = { 0, 1 } }, resources = function(p) return { gpus = p.gpus } end,
run = [[echo "arch $CUDA_ARCH"]], extract = { arch = "arch (.*)" },
END
    expect 0 run s.lua --site local
    expect 0 aggregate runs
    has_columns 'gpus gpu arch' '0  sm_90' '1 Large sm_90'

    sweep own <<<'resources = { gpus = 1 }, run = "CUDA_VISIBLE_DEVICES=0 true"'
    expect 0 run own.lua --site local
    expect 0 aggregate runs/own
    has_columns gpu unknown
}

@test "a site names the Fortran and MPI compilers, and keeps those of its environment where it does not" {
    echo 'return { scheduler = "local", compilers = { fc = "myfc -O2", mpifc = "mympifc" }, env = { MPICXX = "own" } }' >sites/f.lua
    sweep s <<'END'
run = [[echo "$FC|$MPICXX|$MPIFC"]], extract = { found = "(.+)" },
END
    expect 0 run s.lua --site f
    expect 0 aggregate runs
    has_columns found 'myfc -O2|own|mympifc'
}

@test "no built-in site names a module's version" {
    run -1 grep -E 'modules = .*"[^"]*/[0-9]' "$ROOT"/sites/*.lua
}

@test "choosing a site by its host lists each folder of the search path once" {
    for name in a b c d; do echo 'return { scheduler = "local" }' >sites/$name.lua; done
    ASAN_OPTIONS=detect_leaks=0 strace -o calls -e trace=openat "$QSWEEP" site show >/dev/null 2>&1 || true
    equals "$(grep -c '"sites", .*O_DIRECTORY' calls)" 1
}

@test "a file saved with a byte order mark and CRLF gives the same revision" {
    printf 'return {\n run = [[\necho a\necho b]],\n}\n' >unix.lua
    { printf '\xef\xbb\xbf' && sed 's/$/\r/' unix.lua; } >windows.lua
    expect 0 plan unix.lua --site slurm
    local revision
    revision=$(columns revision)
    expect 0 plan windows.lua --site local
    has_columns revision "$revision"
}

@test "an nvcc that wraps a toolkit in another folder is still called, and CUDA_PATH is that toolkit" {
    mkdir -p 'cuda 13'/{bin,include} opt/bin
    touch 'cuda 13/include/cuda_runtime.h'
    printf '#!/bin/bash\necho "#\\$ TOP=%s/cuda 13/bin/.." >&2\n' "$PWD" | tee opt/bin/nvcc >'cuda 13/bin/nvcc'
    chmod +x opt/bin/nvcc 'cuda 13/bin/nvcc'
    sweep s <<'END'
run = [[echo "$CUDA_PATH|$(command -v "$NVCC")"]], extract = { found = "(.+)" },
END
    for folder in opt 'cuda 13'; do
        with_programs "$folder" expect 0 run s.lua --site local
        expect 0 aggregate runs
        has_columns found "$PWD/cuda 13|$PWD/$folder/bin/nvcc"
    done

    with_programs opt expect 0 site new wrapped --scheduler local
    holds "$(<sites/wrapped.lua)" 'cuda.path is left out'
    with_programs 'cuda 13' expect 0 site new plain --scheduler local
    holds "$(<sites/plain.lua)" "path = \"$PWD/cuda 13\""
}
