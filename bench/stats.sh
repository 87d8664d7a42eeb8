#!/usr/bin/env bash
# Times `generate`, and `stats` beside `wc -l`, on $ROWS rows (a billion) of 413 and of 10,000
# stations, one file at a time. $ONEBRC may name the program of austindonisan/1brc, and $DUCKDB the
# DuckDB shell, whose answers check ours. Then $TABLE_ROWS rows (20 million) of ten columns, and
# $NAMES distinct names (ten million), which must spill.
# shellcheck disable=SC2317,SC2119,SC2120 # compare() calls the contenders
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

: "${ROWS:=1000000000}" "${TABLE_ROWS:=20000000}" "${NAMES:=10000000}"
readonly DATA=$SCRATCH/rows.txt BYTES_PER_ROW=15 BYTES_PER_NAME=100 SPILL_MEMORY_MB=256

generate() { spillgram generate --rows "$ROWS" --stations "$stations" >"$DATA"; }
wc_l() { wc -l "$DATA"; }
stats() { spillgram stats --quiet --input "$DATA" --format csv --decimals 6 "$@"; }
stats_avx2() { SPILLGRAM_CPU=avx2 stats; }
stats_resumable() { spillgram stats --quiet --input "$DATA" --out-dir "$SCRATCH/stats_resumable"; }
# It does not wait for its workers, so their CPU time is missing from its figure.
onebrc() { "$ONEBRC" "$DATA" "$(nproc)"; }

# Sums are exact decimals; the mean is rounded as ours is, in whole millionths.
duckdb() {
    "$DUCKDB" -list -separator , -noheader -c "
        SELECT name, min(value)::DECIMAL(18, 6),
            (((sum(value) + 1000 * count(*)) * 2000000 + count(*))::HUGEINT // (2 * count(*))
                - 1000000000)::BIGINT * 0.000001,
            max(value)::DECIMAL(18, 6), count(*)
        FROM read_csv('/dev/stdin', delim = ';', quote = '', header = false, auto_detect = false,
            columns = {name: 'VARCHAR', value: 'DECIMAL(4, 1)'})
        GROUP BY name ORDER BY name" <"$DATA"
}

check_room() {
    local needed=$((ROWS * BYTES_PER_ROW + NAMES * BYTES_PER_NAME)) free_disk free_memory
    free_disk=$(df --output=avail -B1 "$SCRATCH" | tail -n 1)
    ((free_disk > needed)) ||
        die "needs $((needed >> 20)) MB in ${SCRATCH%/*}; set TMPDIR, or lower ROWS"
    free_memory=$(awk '/^MemAvailable/ { print $2 }' /proc/meminfo)
    ((free_memory << 10 > ROWS * BYTES_PER_ROW)) ||
        echo 'the rows will not fit into the page cache, so these are timings of the disk'
}

check_against_duckdb() {
    ROUNDS=1 compare duckdb
    sed 1d "$SCRATCH/stats.out" | cmp - "$SCRATCH/duckdb.out" || die "DuckDB's answers differ"
    echo "DuckDB gives the same min, mean, max and count for $(wc -l <"$SCRATCH/duckdb.out") names"
    target "times faster than DuckDB" "${WALL[duckdb]} / ${WALL[stats]}" '>=' 15
}

# time_stations STATIONS LIMIT: the limit is on our time over the peer's.
time_stations() {
    local stations=$1
    heading "$ROWS rows of $stations stations"
    ROUNDS=1 compare generate
    target "generate, seconds for a billion rows" "${WALL[generate]} * 1e9 / $ROWS" '<=' 60
    compare wc_l stats stats_avx2 stats_resumable ${ONEBRC:+onebrc}
    if [[ -n ${ONEBRC-} ]]; then
        target "our time over onebrc's" "${WALL[stats]} / ${WALL[onebrc]}" '<=' "$2"
        echo "onebrc's answers are not compared: its sums overflow at a billion rows"
    fi
    [[ -z ${DUCKDB-} ]] || check_against_duckdb
    rm "$DATA"
}

table() {
    stats --name-column station --value-column reading
}

table_duckdb() {
    "$DUCKDB" -list -separator , -noheader -c "
        SELECT station, min(reading)::DECIMAL(18, 6), max(reading)::DECIMAL(18, 6), count(*), avg(reading)
        FROM read_csv('${DATA//\'/\'\'}') GROUP BY station ORDER BY station"
}

time_wide_table() {
    heading "$TABLE_ROWS rows of ten columns"
    spillgram generate --rows "$TABLE_ROWS" | awk -F ';' -v OFS=, '
        BEGIN { print "id,day,region,station,kind,wind,reading,unit,source,flag" }
        { print NR, "2024-05-" 10 + NR % 20, "R" NR % 97, $1, "\"air, 2 m\"", NR % 311 / 10, $2 NR % 10,
            "C", "network " NR % 13, NR % 2 }' >"$DATA"
    compare wc_l table ${DUCKDB:+table_duckdb}
    [[ -n ${DUCKDB-} ]] || return 0
    sed 1d "$SCRATCH/table.out" | cut -d , -f 1,2,4,5 | cmp - <(cut -d , -f 1-4 "$SCRATCH/table_duckdb.out") ||
        die "DuckDB's answers differ"
    target "times faster than DuckDB" "${WALL[table_duckdb]} / ${WALL[table]}" '>=' 3
}

spill() {
    peak_megabytes "$ROOT/orchestrate.sh" stats --quiet --input "$DATA" --format csv \
        --memory "${SPILL_MEMORY_MB}M" --out-dir "$SCRATCH/spill"
}

time_distinct_names() {
    heading "$NAMES distinct names, with --memory ${SPILL_MEMORY_MB}M"
    seq -f 'sensor-%.0f;1.5' "$NAMES" | shuf >"$DATA"
    ROUNDS=1 compare spill
    (($(grep -c ',1.5,1.5,1.5,1$' "$SCRATCH/spill/stats.csv") == NAMES)) || die 'names were lost'
    target "peak memory, MB" "$(<"$SCRATCH/spill.out")" '<=' "$SPILL_MEMORY_MB"
}

check_room
time_stations 413 1
time_stations 10000 1
time_wide_table
time_distinct_names
