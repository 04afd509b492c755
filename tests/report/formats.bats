#!/usr/bin/env bats
# The output formats, whatever the cells hold.
# shellcheck disable=SC1003,SC2016 # backslashes and dollars are for LaTeX
load report

@test "jsonl is valid JSON whatever bytes the cells and the names have" {
    python3 - >bytes.csv <<'END'
import sys
odd = [bytes([b]) for b in range(1, 256) if b not in b'\r"'] + [
    b'\xed\xa0\x80', b'\xf4\x90\x80\x80', b'\xf8\x88\x80\x80\x80', b'\xc0\xbc', b'\xe2\x82', b'""', 'é漢😀'.encode()]
sys.stdout.buffer.write(b'caf\xe9,n\n' + b''.join(b'"a%bz",1\n' % cell for cell in odd))
END
    qsweep aggregate bytes.csv --format jsonl -o out.jsonl
    python3 - <<'END'
import json
cells = [json.loads(line.decode())['café'] for line in open('out.jsonl', 'rb')]
assert len(set(cells)) == len(cells) == 260, len(cells)
assert cells[-2:] == ['a"z', 'aé漢😀z'] and 'a\\z' in cells and 'a\nz' in cells
''.join(cells).encode()  # fails on a lone surrogate
END
}

@test "jsonl keeps the digits of a number, and makes text of a spelling that JSON lacks" {
    printf '%s\n' n,v 1,1.50 2,-0 3,1E+05 4,1e308 5,+1 6,.5 7,5. 8,007 9,inf 10,1e999 11,-2e308 12,1e 13,0x10 \
        "14,1$(printf '0%.0s' {1..400})" >in.csv
    expect 0 aggregate in.csv --format jsonl
    prints '"v":1.50}' '"v":-0}' '"v":1E+05}' '"v":1e308}' '"v":"+1"}' '"v":".5"}' '"v":"5."}' '"v":"007"}' \
        '"v":"inf"}' '"v":"1e999"}' '"v":"-2e308"}' '"v":"1e"}' '"v":"0x10"}' '"n":14,"v":"1000'
}

@test "latex is a tabular with text on the left, numbers on the right and real minus signs" {
    printf '%s\n' flags,gb_per_s -O2,-1.5 '-O3 --fast,20' >in.csv
    expect 0 aggregate in.csv --format latex
    prints 'lr}' 'flags & gb\_per\_s \\' '-O2 & $-$1.5 \\' '-O3 -\/-fast & 20 \\'
    prints $'\\bottomrule\n\\end{tabular}'
}

@test "a wide latex table shrinks until it fits the line, and a narrow one keeps its size" {
    local keys=compiler,algorithm,matrix_size,threads
    table in.csv $keys,time_s 'for (i = 0; i < 16; i++) print (i % 2 ? "gcc-13" : "clang-17"), "blocked_simd", 1024, 16, 1 + i / 7'
    qsweep summary in.csv --by $keys --metric time_s --baseline compiler=gcc-13 -o wide.tex
    qsweep summary in.csv --by compiler --metric time_s -o narrow.tex
    sed -n '/^.begin{tabular}/,/^.bottomrule/p' narrow.tex >bare.tex
    for packages in '' '\usepackage{graphicx}'; do
        printf '%s\n' "\\documentclass{article}$packages\\begin{document}" \
            '\begin{table}\centering\input{wide.tex}\caption{Wide.}\end{table}' \
            '\providecommand\toprule{}\providecommand\midrule{}\providecommand\bottomrule{}' \
            "\\sbox2{\\input{narrow.tex}\\unskip}\\sbox4{$(<bare.tex)\\end{tabular}}" \
            '\ifdim\wd2=\wd4 \typeout{same size}\fi\end{document}' >page.tex
        run -0 pdflatex -interaction=nonstopmode page.tex
        prints 'same size'
        lacks "$output" Overfull
    done
}

@test "latex runs none of a cell's text" {
    printf '%b\n' name,n '\\input{x} 5% $a_1^2$ #&~,1' '[1cm]*,2' '"a\n\nb",3' 'x\x01\xff<|>,4' >in.csv
    expect 0 aggregate in.csv --format latex
    prints '\textbackslash{}input\{x\} 5\% \$a\_1\textasciicircum{}2\$ \#\&\textasciitilde{} & 1' '{[}1cm{]}{*} & 2' \
        'a  b & 3' 'x\textbackslash{}x01\textbackslash{}xff\textless{}\textbar{}\textgreater{} & 4'
}

@test "a long latex table has one header and one end" {
    table long.csv name,n 'for (i = 0; i < 200000; i++) print "a_rather_long_name", i'
    qsweep aggregate long.csv --format latex -o long.tex
    equals "$(grep -c 'tabular' long.tex) $(grep -c ' \\\\$' long.tex)" '2 200001'
}

@test "an unknown format is refused with the list of formats" {
    table in.csv n,t 'print 1, 2'
    expect 2 aggregate in.csv --format tex
    says 'unknown format "tex"' 'csv, table, markdown, latex, jsonl, excel'
}

@test "jsonl keeps a tag as text, and a program's own column named cpu as a number" {
    table in.csv commit,cpu 'print 1234567, 12.5'
    expect 0 aggregate in.csv --tag label=12 --format jsonl
    prints '"label":"12"' '"commit":"1234567"' '"cpu":12.5'
}

@test "the ending of -o chooses the format, unless --format is given" {
    table in.csv n,t 'print 1, 2'
    local name
    for name in out.tex out.md out.jsonl out.txt; do qsweep aggregate in.csv -o $name; done
    qsweep aggregate in.csv -o forced.md --format csv
    holds "$(<out.tex)" '{tabular}'
    holds "$(<out.md)" '| --- |'
    holds "$(<out.jsonl)" '"t":2}'
    holds "$(<out.txt)" 'in.csv,1,2'
    cmp out.txt forced.md
}

@test "a latex summary has few columns, and no empty one" {
    scaling_table
    expect 0 summary scaling.csv --by compiler,tasks --metric time_s --baseline compiler=gcc --format latex
    prints 'compiler & tasks & time\_s & ± & speedup & 90\% interval & verdict \\'
    expect 0 summary scaling.csv --by compiler,tasks --metric time_s --baseline compiler=gcc --format markdown
    lacks "$output" efficiency
}
