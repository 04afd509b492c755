#!/usr/bin/env bats
# JSON and JSON Lines, and formulas, in plain files.
load ../aggregate/results

@test "JSON Lines give the union of their keys, and numbers keep their digits" {
    reads_as 0 '{"n":1.10,"r":{"bw":1e3}}\nlog\n{"n":123456789012345678901234,"r":{"bw":null}}\n{"n":-0,"s":"a,\\"b\\u00e9"}\n' \
        n,r.bw,s 1.10,1e3, 123456789012345678901234,, '-0,,"a,""bé"'
    says 'skipped 1 line'
}

@test "the rows of a document are its top array, its only array of objects, or those that --rows names" {
    reads_as 0 '[\n {"a": 1},\n {"a": 2, "t": [3, 4]}\n]\n' a,t.0,t.1 1,, 2,3,4
    reads_as 0 'warning\n{\n "context": {"caches": [{"l": 1}]},\n "benchmarks": [{"t": NaN}]\n}\n' t NaN
    reads_as 0 '{"t": 2.50}' t 2.50
    reads_as 1 '{"jobs": [{"t": 1}], "disks": [{"u": 2}]}\n' source
    says "arrays of objects at jobs, disks; choose one, as in --rows 'jobs'"
    expect 0 aggregate in.csv --rows disks
    has_rows u 2
}

@test "JSON that is cut or ambiguous is named with its line, and the other lines stay" {
    reads_as 1 '{"t":1}\n{"t":\n{"t":3}\n{"t":4,"t":5}\n{"t":6} x\n' t 1 3
    says 'line 2: the JSON is not valid' 'line 4: the JSON is not valid: a key stands twice' 'line 5'
    reads_as 1 '{\n "a": [{"t": 1},\n' source
    says 'cut short'
}

@test "JSON logs beside a table are logs" {
    reads_as 0 '{"level":"info","ms":4}\nn,t\n1,2\n' n,t 1,2
}

@test "a large file of JSON Lines keeps a key that comes late" {
    { seq -f '{"kernel":"some_kernel_with_a_long_name","n":%.0f}' 200000 && echo '{"late":7}'; } >big.jsonl
    expect 0 aggregate big.jsonl -o all.csv
    equals "$(sed -n '1p;$p' all.csv | xargs) $(wc -l <all.csv)" 'source,kernel,n,late big.jsonl,,,7 200002'
}

@test "a computed column works in --where, --by and --metric, and a missing input gives a missing value" {
    put in.csv 'n,MB/s,r.t\n2,10,1\n4,30,\n4,50,2\n'
    local formulas=(--compute 'gb=row["MB/s"] / 1e3' --compute 'big=n > 2' --compute 'a=b + 1' --compute 'b=math.sqrt(n^2) / r.t')
    expect 0 aggregate in.csv "${formulas[@]}"
    has_rows 'gb big a' 0.01,false,3 0.03,true, 0.05,true,3
    expect 0 summary in.csv "${formulas[@]}" --where 'gb>0.02' --by big --metric gb
    has_rows 'big median' true,0.04
}

@test "a formula that fails is named with its row, and a wrong name is a mistake" {
    put in.csv 'k,t\na,1\nb,slow\nc,2\n'
    expect 1 aggregate in.csv --compute 'u=t * 2'
    has_rows u 2 '' 4
    says 'line 3: compute.u:' 'where t is "slow"'
    expect 2 aggregate in.csv --compute 'u=time * 2'
    says 'there is no column "time"'
    put in.csv 'k,t\na,980 us\nb,1.02 ms\n'
    expect 1 aggregate in.csv --compute 'u=t * 2'
    says 'the unit changes'
}

@test "a formula can reach no file and cannot loop" {
    put in.csv 't\n1\n'
    local formula
    for formula in 'io.open("made", "w")' 'os.execute("touch made")' '(function() while true do end end)()' 'load("x")()' \
        't) end, (t' 'u + 1' 't --[[ ]]' '1 +'; do
        expect 2 aggregate in.csv --compute "u=$formula"
    done
    expect 1 aggregate in.csv --compute 'u=math.random()'
    [[ ! -e made ]]
}

@test "a key with a dot and a nested key do not overwrite each other" {
    reads_as 1 '{"a.b":1}\n{"a.b":2,"a":{"b":3}}\n{"a.b":4,"a":{"b":5}}\n{"a":{"b":6}}\n' a.b 1 6
    says 'line 2: two keys of the JSON give the column "a.b"' 'line 3'
}

@test "a row behind a message with no line end is in doubt, and other JSON in a log line is not" {
    reads_as 0 '{"t":1}\nsettings: {"n":8}\n{"t":3}\n' t 1 3
    reads_as 1 '{"t":1}\nwarming up...{"t":2}\n{"t":3}\n' t 1 3
    says 'line 2' 'text stands before its JSON'
    # shellcheck disable=SC2154 # bats sets stderr
    [[ $stderr =~ --skip\ \'([^\']*)\' ]]
    expect 0 aggregate in.csv --skip "${BASH_REMATCH[1]}"
    has_rows t 1 3
}
