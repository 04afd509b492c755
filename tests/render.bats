# Rendered scripts against the reviewed files in tests/expected. UPDATE_EXPECTED=1 rewrites those.
load helpers
load sweeps

setup() {
    enter_sandbox
    echo 'int main(void) { return 0; }' >main.c
    sweep demo <<'END'
sources = { "main.c" }, build_params = { opt = { "-O2", "-O3" } }, build = [["$CC" $opt "$SRC/main.c" -o main]],
params = { text = { "plain", "it's $5\n#MSUB -q x" } }, keep = { "*.dat" }, results = "out.csv",
resources = function(p, site)
  return { nodes = site.nodes or 2, gpus = 2, memory = "8GiB", exclusive = p.opt == "-O3", time = "40m" }
end,
run = [[launch "$BUILD/main" "$text"]],
END
    cat >lab.lua <<'END'
return { scheduler = "slurm", account = "lab", qos = "high", directives = { "#SBATCH --comment=a b", "-C ib" },
  modules = { "gcc/12" }, scripts = { "~/setvars.sh" }, env = { PATH = "/opt/my tools:$PATH" }, scratch = "$SCRATCH",
  partitions = { gpu = { cores = 32, gpus = 4, gpu_type = "a100", cuda = { path = "/opt/cuda", arch = "sm_80" } } } }
END
    echo 'return { scheduler = "local", launcher = { "mpiexec", "--bind-to", "core" } }' >desk.lua
}

# Not every script uses every variable, and subshells set the PATH for themselves.
check_scripts() { shellcheck --exclude=SC2030,SC2031,SC2034,SC2100,SC2153,SC2154 "$@"; }

# Only the directives are compared, without what differs from run to run.
matches_expected() {
    local script expected=$ROOT/tests/expected/$1.txt
    expect 0 render demo.lua --site "${@:2}"
    # shellcheck disable=SC2086 # a path a line
    check_scripts $output
    for script in $output; do
        echo "==> ${script#runs/}"
        grep -E '^#[A-Z]' "$script" | sed -E "s|$(pwd -P)|WORK|; s/demo-[0-9a-f]{12}/demo-ID/"
    done >found
    [[ -z ${UPDATE_EXPECTED-} ]] || cp found "$expected"
    diff -u "$expected" found
}

@test "Slurm's directives are as reviewed, and its scripts pass ShellCheck" {
    matches_expected slurm lab.lua
}

@test "Irene's directives are as reviewed, and its scripts pass ShellCheck" {
    matches_expected irene irene --partition v100 --account gen1234 --profile nsys
}

@test "a local script passes ShellCheck" {
    expect 0 render demo.lua --site desk.lua
    check_scripts "$output"
}

@test "under ccc_msub a job reserves the cores that bring its GPUs" {
    reserves() {
        sweep s <<<"run = 'true', resources = { $1 }"
        expect 0 render s.lua --site topaze --partition a100 --account a
        equals "$(grep -E '^(#MSUB -[ncx]|use_resources [0-9])' "$output" | cut -d ' ' -f 1-5 | xargs)" "$2"
    }
    reserves 'gpus = 1' '#MSUB -n 1 #MSUB -c 32 use_resources 1 1 32 1'
    reserves 'gpus = 2, tasks = 1, cpus_per_task = 1' '#MSUB -n 1 #MSUB -c 64 use_resources 1 1 1 2'
    reserves 'gpus = 1, tasks = 3' '#MSUB -n 3 #MSUB -c 11 use_resources 1 3 10 1'
    reserves 'gpus = 4, tasks = 3' '#MSUB -n 3 #MSUB -c 42 #MSUB -x use_resources 1 3 42 4'
}

@test "jobs stay within job_time and max_time, and a long point does not lengthen the others' jobs" {
    echo 'return { scheduler = "slurm", max_time = "3h", limits = { job_time = "30m" } }' >x.lua
    sweep s <<<'run = "true", params = { m = { 10, 11, 9, 5, 180 } }, resources = function(p) return { time = p.m .. "m" } end'
    expect 0 render s.lua --site x.lua
    # shellcheck disable=SC2086 # a path a line
    equals "$(grep -hE '^#SBATCH --(time|array)' $output | cut -d= -f2 | xargs)" '00:30:00 0-1 03:00:00'
}

@test "no script is larger than Slurm takes" {
    sweep s <<<'run = "true", params = { n = range(1, 200), text = ("x"):rep(50000) }, resources = { time = "1s" }'
    expect 0 render s.lua --site slurm
    # shellcheck disable=SC2086 # a path a line
    equals "$(cat $output | grep -c '^ *point [0-9]') $(find runs -name '*.sh' -size +3M | wc -l)" '200 0'
}
