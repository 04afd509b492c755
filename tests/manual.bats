# The manual's examples run, and what is generated from the program is up to date.
# shellcheck disable=SC2154 # bats sets stderr
load helpers
load sweeps

setup() {
    enter_sandbox
    mkdir bin
    ln -s "$QSWEEP" bin/qsweep
    PATH=$PWD/bin:$PATH
    cp -R "$ROOT/examples" .
}

blocks() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$ROOT/docs/$2"; }

@test "the README's sweep runs, and has a best block size" {
    blocks lua ../README.md >copy.lua
    run --separate-stderr bash -e <(blocks sh ../README.md | grep '^qsweep') 3>&-
    equals "$status" 0
    says '32 of 32 points done'
    prints ,best
}

@test "the tutorial runs as its page says" {
    run --separate-stderr bash -e <(blocks sh tutorial.md) 3>&-
    [[ $status == 0 ]] || { echo "exited $status: $stderr" && false; }
    says 'submitted 48 points' 'submitted 12 points' 'submitted 24 points'
    equals "$(wc -l <all.csv)" 61
    grep -q '<svg' report.html transpose.svg
}

@test "the worked examples run as their page says" {
    run --separate-stderr bash -e <(blocks sh examples.md) 3>&-
    [[ $status == 0 ]] || { echo "exited $status: $stderr" && false; }
    prints speedup '67108864 bytes' verdict
    expect 0 aggregate runs/scaling
    equals "$(columns tasks)" "$(columns ranks)"
}

@test "the sweeps on the pages about sweeps and searches can be planned" {
    local page number
    for page in sweeps.md search.md; do
        blocks lua $page | csplit -s -z -f "${page%.md}-" - '/^return {/' '{*}'
        for number in 00 01; do expect 0 plan "./${page%.md}-$number" --site local; done
    done
}

@test "every site file in the manual loads" {
    for page in sites.md tgcc.md remote.md; do
        blocks lua $page >example.lua
        expect 0 site show example.lua
    done
}

@test "every link in the manual leads to a file and a heading" {
    cd "$ROOT"
    python3 - README.md docs/*.md docs/kernels/*.md <<'END'
import os, re, sys
for page in sys.argv[1:]:
    for path, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", open(page).read()):
        target = os.path.join(os.path.dirname(page), path) if path else page
        assert os.path.exists(target), (page, path)
        headings = re.findall(r"^#+ (.*)", open(target).read(), re.M) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings], (page, anchor)
END
    for page in docs/*.md docs/kernels/*.md; do grep -qF "($page)" README.md; done
}

@test "the reference is the one that the program writes" {
    expect 0 help --as markdown
    diff -u "$ROOT/docs/reference.md" - <<<"$output"
}

@test "the man page formats without a warning, and has options and keys" {
    expect 0 help --as man
    run --separate-stderr groff -man -Tascii -P-cbou -ww <<<"$output"
    says_only ''
    prints '--set NAME=V1,V2' limits.max_jobs resources.time
}

@test "the annotations are Lua, with a field for each key" {
    expect 0 help --as lua
    lua5.4 - <<<"$output"
    prints '---@class qsweep.Site' '---@field max_jobs? (integer)' '---@field build_on? ("compute"|"login")'
}

completes() {
    # shellcheck disable=SC2016 # for the inner shells to expand
    {
        equals "$(bash -c 'source <(qsweep help --as bash); COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
            _qsweep qsweep "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[*]}"' - qsweep "${@:2}")" "$1"
        equals "$(zsh -fc 'compdef() { : }; _files() { : }; compadd() { shift; print -r -- ${(M)@:#$words[-1]*} }
            source <(qsweep help --as zsh); words=("$@") CURRENT=$#; _qsweep' - qsweep "${@:2}")" "$1"
    }
}

@test "bash and zsh complete commands, options, sites and kernels" {
    mkdir sites && echo 'return { scheduler = "local" }' >sites/iris.lua
    completes 'submit summary' su
    completes check site c
    completes '--repeats' run halo --rep
    completes 'irene iris' submit halo --site ir
    completes topaze site show to
    completes membench run mem
    completes jsonl status --format j
}
