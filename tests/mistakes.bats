# A mistake in a Lua file or an option exits 2, says where and why, and writes nothing.
load helpers
load sweeps

setup() {
    enter_sandbox
    sweep ok <<<'run = "true", params = { n = { 1 } }'
}

refused() {
    expect 2 submit "$@"
    [[ ! -e runs ]]
}

@test "a syntax error names the file and the line" {
    printf 'return {\n  run = "true"\n  repeats = 2,\n}\n' >bad.lua
    refused bad.lua --site local
    says 'bad.lua:3:'
}

@test "a string that the shell's brackets end too early says how to write it" {
    # shellcheck disable=SC2016 # the sweep's own text
    for text in 'if [[ -f a ]]; then true; fi' 'echo ${a[b[1]]}'; do
        sweep bad <<<"run = [[$text]]"
        refused bad.lua --site local
        says 'write the string as [=[ ... ]=]'
    done
}

@test "the mistakes of the sweep, the site and the options come together, with the nearest key" {
    sweep bad <<<'run = "true", repeat_s = 2, params = { n = { 1, {} }, Big = 1, host = 1 }, resources = { gpus = "4" }'
    echo 'return { scheduler = "slurm", partitions = { gpu = { gpu = 4 } } }' >odd.lua
    refused bad.lua --site odd.lua --repeats many
    says 'bad.lua: unknown key "repeat_s"; did you mean "repeats"?' 'bad.lua: params.n[2]: expected a string' \
        'found the string "Big"' '"host" is a column that qsweep fills in' \
        'bad.lua: resources.gpus: expected an integer of 0 or more, found the string "4"' \
        'odd.lua: partitions.gpu: unknown key "gpu"; did you mean "gpus"?' '--repeats: expected a positive integer'
}

@test "a key that is written twice in one table names both lines" {
    printf 'return {\n  run = "true",\n  params = {\n    n = { 1 },\n    ["n"] -- again\n = { 2 } } }\n' >bad.lua
    printf 'return { scheduler = "local",\n  env = { A = [[\n]], B = "" }, scheduler = "local" }\n' >odd.lua
    refused bad.lua --site odd.lua
    says 'bad.lua:6: the key "n" is written twice in one table, first on line 4' \
        'odd.lua:3: the key "scheduler" is written twice in one table, first on line 1'
    sweep bad <<<'run = "true", where = function(p) if p then return true end end; run = "false"'
    refused bad.lua --site local
    says 'bad.lua:2: the key "run" is written twice'
}

@test "what only looks like a repeated key is accepted" {
    cat >fine.lua <<'END'
local n, key = 1, "a"
n = 2 n = 3
local names = { [key] = 1, key = 2, [1] = 3, ["1"] = 4, ["a" .. "key"] = 5, n == 1, n == 2, n >= 1, n ~= 1 }
return { -- run = "false",
  --[==[ run = ]] run = "false" } ]==]
  run = [=[n=1, n=2; [[ a ]]; true }]=] .. " \", run = \\" .. ' \', run = "',
  params = { n = { names.key }, run = "n = 1, n = 2" },
  where = function(p)
    local a, b = 1, 2
    for _ = 1, 2 do a, b = b, a end
    repeat a = 1; a = 2 until a
    if a then b = { a = 1 } elseif b then b = { a = 2 } else a = 1 end
    a = 3 a = 4
    return p.n == 2
  end,
}
END
    expect 0 plan fine.lua --site local
    has_columns points 1
}

@test "a bare word is told to be a string, and a withheld library is named" {
    echo 'return { scheduler = slurm }' >odd.lua
    refused ok.lua --site odd.lua
    says 'odd.lua:1: unknown name slurm; for a string, write "slurm"'
    echo 'io.open("x", "w") return {}' >bad.lua
    refused bad.lua --site local
    says 'bad.lua:1: io is not available here'
}

@test "a file that returns nothing, or lacks its one required key, is refused" {
    : >empty.lua
    refused empty.lua --site empty.lua
    says 'empty.lua: expected it to end in return { ... }'
    echo 'return {}' >bare.lua
    refused bare.lua --site bare.lua
    says 'run is missing' 'scheduler is missing'
}

@test "unknown sites, partitions, toolchains, profilers, kernels and parameters get the choices" {
    refused ok.lua --site iren
    says 'unknown site "iren"; did you mean "irene"?'
    refused ok.lua --site topaze --account a --partition big --toolchain x --profile nsight --set m=1
    says 'unknown partition "big"' 'a100, milan' 'unknown toolchain "x"' 'unknown profiler "nsight"' 'no parameter "m"'
    refused ok.lua --site local --set n=1..4
    says '"1..4" is neither a number nor a size'
    refused membenk --site local
    says 'did you mean "membench"?'
    refused ok.lua --sight local
    says 'unknown option --sight'
}

@test "a duration that the schedulers would read differently is refused" {
    for time in 90 '"90"' '"1:30"' '"0s"' '"5 parsecs"' '"1h30"'; do
        sweep bad <<<"run = 'true', resources = { time = $time }"
        refused bad.lua --site local
        says 'resources.time: expected a positive duration such as "90s", "1h30m" or "HH:MM:SS"'
    done
}

@test "more GPUs, cores or time than the partition has are refused" {
    sweep bad <<<'run = "true", resources = { gpus = 8, time = "25h" }'
    refused bad.lua --site irene --account a --partition v100
    says 'resources.gpus: asks for 8 GPUs per node, but partition v100 of irene has at most 4' \
        'resources.time: asks for 25h of time, but partition v100 of irene has at most 24h'
    refused bad.lua --site irene --account a
    says 'partition rome of irene has none'
    sweep bad <<<'run = "true", resources = function(p) return { tasks = 2, cpus_per_task = 65 } end'
    refused bad.lua --site irene --account a
    says 'asks for 130 cores per node'
}

@test "tasks that do not spread evenly, and a parameter that differs from its resource, are refused" {
    sweep bad <<<'run = "true", resources = { nodes = 2, tasks = 3 }'
    refused bad.lua --site slurm
    says '3 tasks do not spread evenly over 2 nodes'
    sweep bad <<<'run = "true", params = { nodes = { 1, 2 } }'
    refused bad.lua --site slurm
    says 'resources.nodes: it is 1 where the parameter nodes is 2'
}

@test "TGCC needs an account, and takes none that its shell would evaluate" {
    refused ok.lua --site irene
    says 'irene needs the project to charge' '--account'
    refused ok.lua --site irene --account 'a b'
    says '--account: expected a name of letters'
}

@test "a directive that ccc_msub would mangle, or that would change the job, is refused" {
    echo 'return { extends = "irene", account = "a", directives = { "-E \"--comment=a(1)\"", "-T600", "-n 4" } }' >odd.lua
    refused ok.lua --site odd.lua
    says 'ccc_msub would mangle it' 'qsweep sets --time itself' 'qsweep sets --ntasks itself; use resources.tasks'
    echo 'return { scheduler = "slurm", directives = { "--part=gpu", "--gres=gpu:1", "-G 2", "--gpu-freq=high" } }' >odd.lua
    refused ok.lua --site odd.lua
    says 'qsweep sets --partition itself' '"--gres=gpu:1": qsweep asks for GPUs' '"-G 2": qsweep asks for GPUs'
    never_says gpu-freq
    printf '%s\n' 'return { scheduler = "slurm", directives = { "--comment=a\nrm x" } }' >odd.lua
    refused ok.lua --site odd.lua
    says 'directives[1]: expected a string of one line'
}

@test "an empty sweep is refused with its cause" {
    sweep bad <<<'run = "true", params = { n = pow2(5, 7) }'
    refused bad.lua --site local
    says 'params.n: the list is empty'
    sweep bad <<<'run = "true", params = { n = { 1 } }, where = function(p) return p.n > 1 end'
    refused bad.lua --site local
    says 'where: it keeps no combination'
}

@test "a function's error names the line and the point" {
    sweep bad <<<$'run = "true", params = { bytes = { 4 } },\nderive = { n = function(p) return p.byte // 8 end }'
    refused bad.lua --site local
    says 'bad.lua:3: p.byte is not a parameter; did you mean "bytes"? (at bytes=4)'
    sweep bad <<<'run = "true", derive = { n = function(p) end }'
    refused bad.lua --site local
    says 'derive.n: expected a string' 'found nil'
}

@test "a file that loops for ever or eats memory is stopped" {
    echo 'while true do end' >loop.lua
    refused loop.lua --site local
    says 'loop.lua: it has computed for 2 s'
    sweep loop <<<'run = "true", where = function() return ("a"):rep(60):find(("a*"):rep(60) .. "b") end'
    refused loop.lua --site local
    says 'loop.lua: it has computed for 2 s'
    echo 'local s = "x" while true do s = s .. s end' >greedy.lua
    refused greedy.lua --site local
    says 'greedy.lua: it takes more memory than the limit'
}

@test "a sweep past the limit is refused without being expanded" {
    sweep huge <<<'run = "true", params = { a = range(1, 10000), b = range(1, 10000), c = range(1, 10000) }'
    refused huge.lua --site local
    says '1000000000000 points, and the limit is 2000000'
}

@test "missing sources and external files are named" {
    sweep bad <<<'run = "true", sources = { "a.c", "b.c" }'
    refused bad.lua --site local
    says 'sources[1]: cannot read a.c' 'sources[2]: cannot read b.c'
    sweep bad <<<'run = "true", external = { "solver" }'
    refused bad.lua --site local
    says 'external[1]: there is no' /solver
}

@test "a key in the wrong place, or that Lua has taken, is pointed to its own" {
    sweep bad <<<'run = "true", at_once = 2'
    refused bad.lua --site local
    says 'it belongs in resources'
    sweep bad <<<'run = "true", repeat = 2'
    refused bad.lua --site local
    says 'the key is repeats'
    expect 2 status bad.lua
    says 'such as runs/bad'
}

@test "a where that returns 0 is refused, since Lua would keep the point" {
    sweep bad <<<'run = "true", params = { n = { 1, 2 } }, where = function(p) return p.n % 2 end'
    refused bad.lua --site local
    says 'where: it returned 0'
}

@test "formulas are checked before anything runs" {
    sweep bad <<<'run = "true", results = "stdout", compute = { rate = "n /" }'
    refused bad.lua --site local
    says 'bad.lua: compute.rate'
}

@test "patterns are checked before anything runs" {
    sweep bad <<<'run = "true", extract = { a = [[(\d+)]], b = "x", c = "(" }'
    refused bad.lua --site local
    says 'extract.a:' 'write a class such as [0-9]' 'extract.b: "x" needs parentheses' 'extract.c: "(" is not a POSIX'
    sweep bad <<<'run = "true", extract = { pattern = "(a)(b)", columns = { "a" } }'
    refused bad.lua --site local
    says 'the pattern has 2 pairs of parentheses, but columns names 1'
}

@test "cases with different names, and a name given twice, are refused" {
    sweep bad <<<'run = "true", params = { a = 1 }, cases = { { a = 1, b = 2 }, { a = 2 } }'
    refused bad.lua --site local
    says 'cases[2]: expected the names of the first case (a, b), found a' '"a" is in cases too'
}

@test "sites that extend each other are refused" {
    mkdir sites
    echo 'return { extends = "b" }' >sites/a.lua
    echo 'return { extends = "a" }' >sites/b.lua
    refused ok.lua --site a
    says 'makes a loop'
}

@test "every command has help with an example" {
    expect 0 --help
    local command
    while read -r command; do
        # shellcheck disable=SC2086 # some commands are two words
        expect 0 $command --help
        prints "usage: qsweep $command" "example: "
    done < <(sed -n 's/^  \(.\{12\}\) .*/\1/p' <<<"$output")
    expect 2 stauts
    says 'did you mean "status"?'
}

@test "-o does not replace the sweep, its site or a source" {
    mkdir inputs && echo 'int n;' | tee inputs/mesh >a.c
    echo 'return { scheduler = "local" }' >desk.lua
    sweep s <<<'sources = "a.c", external = "inputs", run = "true"'
    for file in s.lua desk.lua ./a.c inputs/mesh; do
        expect 2 run s.lua --site desk.lua -o $file
        says "$file is both an input and the output"
    done
    expect 2 site show ./desk.lua -o desk.lua
    equals "$(<a.c)" 'int n;'
    expect 1 run s.lua --site desk.lua -o absent/out.csv
    [[ ! -e runs ]]
}
