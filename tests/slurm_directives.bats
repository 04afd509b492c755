# What a job asks of Slurm and Bridge: memory, cores and nodes.
# shellcheck disable=SC2016 # the sweeps' commands expand later
load helpers
load sweeps

setup() { enter_sandbox; }

# asks SITE_KEYS RESOURCES PATTERN EXPECTED: the directives that match, without their prefix.
asks() {
    echo "return { $1 }" >lab.lua
    sweep s <<<"run = 'true', resources = { $2 }"
    rm -rf runs
    expect 0 render s.lua --site lab.lua
    equals "$(grep '^#[A-Z]' "$output" | cut -d ' ' -f 2- | grep -E -- "$3" | paste -sd ' ')" "$4"
}

@test "a site's memory directive is a default, and gives way to the point's memory" {
    asks 'scheduler = "slurm", directives = { "--mem=2G" }' '' --mem --mem=2G
    asks 'scheduler = "slurm", directives = { "--mem 2G -C ib" }' 'memory = "12GiB"' '--mem|-C' '--mem=12288M -C ib'
    asks 'scheduler = "slurm", directives = { "--mem-per-gpu=1G" }' 'memory = "all"' --mem --mem=0M
    asks 'scheduler = "ccc_msub", directives = { "-M 100", "--mem=1G" }' 'memory = "2GiB", tasks = 2' '-M|mem' '-M 1024'
}

@test "an exclusive job gets the node's memory" {
    asks 'scheduler = "slurm"' 'exclusive = true' --mem --mem=0M
    asks 'scheduler = "ccc_msub", cores = 8, memory = "16GiB"' 'exclusive = true' '-M|mem' '-M 2048'
    asks 'scheduler = "ccc_msub"' 'exclusive = true' '-M|mem' '-M 0'
}

@test "a site says how its centre wants memory asked for" {
    asks 'scheduler = "slurm", memory_request = "core"' 'memory = "8GiB", cpus_per_task = 4' --mem --mem-per-cpu=2048M
    asks 'scheduler = "slurm", directives = { "--mem-per-cpu=1G" }' 'memory = "8GiB"' --mem --mem-per-cpu=8192M
    asks 'scheduler = "slurm", memory_request = "none"' 'memory = "8GiB"' --mem ''
    echo 'return { scheduler = "local", memory_request = "none" }' >lab.lua
    expect 2 site show lab.lua
    says 'memory_request: it is a key of ccc_msub and slurm'
}

@test "Slurm counts cores, unless a directive asks for threads" {
    asks 'extends = "slurm"' '' 'thread' --threads-per-core=1
    asks 'extends = "slurm", directives = { "--hint=multithread" }' '' 'thread' --hint=multithread
}

@test "a directive that would share the nodes gives way to exclusive" {
    asks 'scheduler = "slurm", directives = { "--oversubscribe" }' 'exclusive = true' 'overs|excl' --exclusive
}

@test "--account wins over a site's directive" {
    echo 'return { scheduler = "slurm", directives = { "--account=old" } }' >lab.lua
    sweep s <<<'run = "true"'
    expect 0 render s.lua --site lab.lua --account new
    equals "$(grep '^#SBATCH --account' "$output")" '#SBATCH --account=new'
}
