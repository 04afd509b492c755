#!/usr/bin/env bats
# Reports as headless Chromium lays them out.
load report

setup() {
    command -v chromium >/dev/null || skip 'there is no chromium'
    enter_sandbox
}

# Writes a page and a figure of each table here, and sets $output to what probe.html finds in all pages and figures.
probe() {
    local name flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
        --disable-component-update --disable-sync --allow-file-access-from-files --user-data-dir="$HOME/chromium")
    ((EUID != 0)) || flags+=(--no-sandbox)
    for name in *.csv; do
        expect 0 report "$name" -o "${name%.csv}.html" && expect 0 report "$name" -o "${name%.csv}.svg" || return
    done
    name=$(printf '%s,' *.html *.svg)
    cp "$BATS_TEST_DIRNAME/probe.html" .
    output=$(timeout 120 chromium "${flags[@]}" --dump-dom "file://$PWD/probe.html?${name%,}" 2>/dev/null 3>&- |
        sed -n '/<pre/,/<\/pre>/p')
}

@test "awkward data shows every mark, with no label cut off or covered" {
    awkward_tables
    probe
    lacks "$output" fault:
    prints 'one.html: 1 marks' 'forty.html: 720 marks' 'forty.svg: 720 marks' 'long_bars.html: 6 marks' \
        'long_lines.svg: 12 marks' 'zeros.html: 24 marks' 'negative.svg: 17 marks'
}

@test "phases, speedups and the peer matrix have no label cut off or covered" {
    table scaling.csv site,nodes,time_s,t_copy_us,t_work_us \
        'for (s = 1; s < 3; s++) for (n = 1; n <= 64; n *= 2) print "site" s, n, 100 / n + s, 7.5 * s, 1e6 / n + 0.5'
    table peers.csv device,peer,peer_access,copy_gb_per_s \
        'for (d = 0; d < 3; d++) for (p = 0; p < 3; p++) print d, p, d == p ? "" : d + p == 1 ? "yes" : "no", d == p ? 2716.5 : 24.5 + d'
    probe
    lacks "$output" fault:
    prints 'scaling.html: 112 marks' 'peers.html: 9 marks'
}

@test "labels that look like markup stay text" {
    hostile_table
    probe
    lacks "$output" fault:
    prints 'hostile.html: 4 marks' 'hostile.svg: 4 marks' '%3Cscript%3Ealert(1)%3C%2Fscript%3E' \
        "a%22b'%26amp%3B%5D%5D%3E%3C!--" '%3Ci%3Etime%3C%2Fi%3E'
}

@test "heat maps, bands, histories and narrow figures have no label cut off or covered" {
    scaling_table && tuning_table
    table words.csv solver,matrix,time_s 'for (s = 1; s < 4; s++) for (m = 1; m < 9; m++) print "solver" s, "a_long_name_of_matrix_" m, s * 10 ^ m'
    table days.csv date,time_s 'for (d = 0; d < 700; d++) print sprintf("%d-%02d-%02d", 2020 + d / 336, 1 + d / 28 % 12, 1 + d % 28), 5 + sin(d)'
    local title='A title that is far too long for one line of a narrow figure'
    expect 0 report tuning.csv --heatmap block,unroll --title "$title" --width 240 -o narrow_map.svg
    expect 0 report words.csv --heatmap matrix,solver -o words_map.svg
    expect 0 report scaling.csv --y efficiency --interval bands --title "$title" --y-label "$title" --width 320 -o bands.svg
    expect 0 report words.csv --y speedup --baseline solver=solver1 --x-label matrix -o ratios.svg
    expect 0 report days.csv --x date --width 320 -o dates.svg
    probe
    lacks "$output" fault:
    prints 'narrow_map.svg: 11 marks' 'words_map.svg: 24 marks' 'bands.svg: 8 marks' 'ratios.svg: 16 marks' 'dates.svg: 400 marks'
}
