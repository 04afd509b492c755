#!/usr/bin/env bash
# Times the readers: one large file, JSON Lines and compute beside DuckDB and Polars, and a long log above and
# below a table. Each time is the best of three, in seconds, with a warm page cache.
#   PEERS_PREFIX  where the peers are installed, before PATH; absent ones are skipped
#   BENCH_SCALE   1 for 400 MB of CSV (the default), 10 for 4 GB
set -euo pipefail
export LC_ALL=C PEERS_PREFIX=${PEERS_PREFIX-}
[[ -z $PEERS_PREFIX ]] || PATH=${PEERS_PREFIX//://bin:}/bin:$PATH

here=$(cd "$(dirname "$0")" && pwd)
qsweep=${QSWEEP:-$here/../build/qsweep}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# best COMMAND...: prints the wall time, then the user and system time of that run.
best() {
    local TIMEFORMAT='%R %U %S'
    for _ in 1 2 3; do
        rm -f out
        { time "$@" >stdout 2>stderr; } 2>&1
    done | sort -n | head -n 1
}

# compare WORK TOOL COMMAND...: the first tool of a work is the one that the others are divided by.
compare() {
    local wall user system
    read -r wall user system < <(best "${@:3}")
    [[ $1 == "${last_work-}" ]] || first=$wall
    last_work=$1
    awk -v work="$1" -v tool="$2" -v wall="$wall" -v user="$user" -v kernel="$system" -v first="$first" \
        'BEGIN { printf "%-22s %-10s %7.3f %7.3f %7.3f %6.1fx\n", work, tool, wall, user, kernel, wall / first }'
}

has_duckdb() { command -v duckdb >/dev/null; }
has_polars() { python -c 'import polars' 2>/dev/null; }
with_duckdb() { duckdb -bail -init /dev/null -c "SET preserve_insertion_order=false; COPY ($1) TO 'out' (FORMAT csv, HEADER)"; }
with_polars() { python -c "import polars as pl; $1"; }
join_with_cat() { cat "$@" >out; }

"$here/make-result-tree" large large --scale "${BENCH_SCALE:-1}"
mkdir -p one/node01
awk 'FNR > 1 || NR == 1' large/*/*.csv >one/node01/1.csv
head -n 2000001 one/node01/1.csv | "$qsweep" aggregate - --format jsonl | sed 's/"source":"-",//' >rows.jsonl
sync

printf '%-22s %-10s %7s %7s %7s %7s\n' work tool wall user system ratio
for input in large one; do
    compare "combine $input" qsweep "$qsweep" aggregate "$input" -o out
    compare "combine $input" cat join_with_cat "$input"/*/*.csv
    ! has_polars || compare "combine $input" polars "$here/aggregate-with-peer" polars combine "$input" out
    compare "summarise $input" qsweep "$qsweep" summary "$input" --path-tags '{host}/{job}.csv' \
        --by host,kernel,mode,bytes --metric gb_per_s -o out
    ! has_polars || compare "summarise $input" polars "$here/aggregate-with-peer" polars summary "$input" out
done

compare 'JSON Lines to CSV' qsweep "$qsweep" aggregate rows.jsonl -o out
! has_duckdb || compare 'JSON Lines to CSV' duckdb with_duckdb "FROM read_ndjson('rows.jsonl', filename=true)"
! has_polars || compare 'JSON Lines to CSV' polars with_polars \
    "pl.scan_ndjson('rows.jsonl', include_file_paths='source').sink_csv('out')"

compare 'summarise JSON Lines' qsweep "$qsweep" summary rows.jsonl --by kernel,bytes --metric gb_per_s -o out
! has_duckdb || compare 'summarise JSON Lines' duckdb with_duckdb "SELECT kernel, bytes, count(*), min(gb_per_s),
    median(gb_per_s), avg(gb_per_s), stddev(gb_per_s) FROM read_ndjson('rows.jsonl') GROUP BY ALL"
! has_polars || compare 'summarise JSON Lines' polars with_polars "v = pl.col('gb_per_s')
pl.scan_ndjson('rows.jsonl').group_by('kernel', 'bytes').agg(n=pl.len(), min=v.min(), median=v.median(), mean=v.mean(),
    stddev=v.std()).collect().write_csv('out')"

compare compute qsweep "$qsweep" aggregate large --compute 'rate=bytes / t_kernel_us / 1e3' -o out
! has_duckdb || compare compute duckdb with_duckdb \
    "SELECT *, bytes / t_kernel_us / 1e3 AS rate FROM read_csv('large/*/*.csv', filename=true)"
! has_polars || compare compute polars with_polars "number = lambda name: pl.col(name).cast(pl.Float64)
pl.scan_csv('large/*/*.csv', infer_schema=False, include_file_paths='source').with_columns(
    rate=number('bytes') / number('t_kernel_us') / 1e3).sink_csv('out')"

# with_log WORK: the same table above and below the file `log`.
with_log() {
    printf 'Starting\nn,t\n1,2.5\n' | cat - log >below
    printf 'n,t\n1,2.5\n' | cat log - >above
    compare "$1" below "$qsweep" aggregate below -o out
    compare "$1" above "$qsweep" aggregate above -o out
}

seq -f 'step %.0f residual is small, going on' 2000000 >log
with_log 'a log of 80 MB'
seq 400000 | awk '{ hash = sprintf("%08x", $1 * 2654435761 % 2147483647)
    printf "step %8d  residual %.3e  converged: no\n[io] loaded \"/scratch/%s/part_%d.h5\"\n\n", $1, 1 / $1, hash, $1
    printf "rank %d sends block %s to its neighbour\nWARNING: slow, retrying\n/usr/lib/mesh/%s.so\n", $1 % 64, hash, hash }' >log
with_log 'a varied log of 80 MB'
