#!/usr/bin/env bash
# Corpus formats: each gives what its plain text gives. The Parquet tests skip without duckdb.
source "$(dirname "${BASH_SOURCE[0]}")/models.sh"

FLAGS=(--quiet --no-sqlite --no-tables --counts-tsv --order 2 --tokenizer whitespace)
FORMATS=(jsonl csv tsv wet srt)
TIMES='00:00:01,000 --> 00:00:02,000'

write_corpus() {
    python3 -B "$ROOT/tests/tools/write_corpus.py" "$@"
}

read_input() {
    "$TOOLS/read_input" "$@"
}

need_duckdb() {
    command -v duckdb >/dev/null || skip "duckdb is not on the PATH"
}

# expect_records FILE CONTENT RECORDS [FLAG...]: both are as for printf %b; RECORDS has LINE:TEXT.
expect_records() {
    printf %b "$2" >"$1"
    expect_equal "$(printf %b "$3")" "$(read_input --print records "${@:4}" "$1" 2>&1)"
}

# expect_fault FILE CONTENT MESSAGE [FLAG...]
expect_fault() {
    printf %b "$2" >"$1"
    expect_failure 1 "$3" read_input "${@:4}" "$1"
}

# expect_model_of TEXT INPUT... [FLAG...]
expect_model_of() {
    [[ -d plain ]] || spillgram "${FLAGS[@]}" --input "$1" --out-dir plain
    rm -rf model
    spillgram "${FLAGS[@]}" --out-dir model --input "${@:2}"
    expect_same_results plain model
}

test_each_format_gives_its_plain_text_over_many_blocks_also_from_a_pipe() {
    local format
    write_corpus a 16000
    jq -r .text a.jsonl | cmp - a.txt
    for format in "${FORMATS[@]}"; do
        read_input "a.$format" | cmp - a.txt
        gzip -1 <"a.$format" | read_input --input-format "$format" - | cmp - a.txt
    done
    for format in jsonl csv tsv srt; do
        read_input --print raw "a.$format" | cmp - "a.$format"
    done
}

test_each_format_gives_the_model_of_its_plain_text_however_it_is_cut() {
    local format
    write_corpus a 300 2
    for format in "${FORMATS[@]}"; do
        SPILLGRAM_CHUNK_BYTES=7000 expect_model_of a.txt "a.$format" --workers 1 --shards 1
        jq -e '.totals.chunks > 4 and .warnings == []' model/report.json
    done
    xz a.csv
    SPILLGRAM_CHUNK_BYTES=20000 expect_model_of a.txt a.csv.xz --workers 1 --shards 1
    zstd <a.jsonl | expect_model_of a.txt - --input-format jsonl
}

test_a_name_counts_in_any_letter_case_and_less_its_compression() {
    local name
    for name in a.ndjson A.JSONL a.json a.b.jsonl.GZ a.jsonl.zstd; do
        expect_records "$name" '{"text":"one two"}\n' '1:one two'
    done
    expect_records a.jsonl '{"text":"one"}\n' '1:{"text":"one"}' --input-format text
}

test_json_is_unescaped_as_jq_does_it() {
    cat >a.jsonl <<'END'
{"text":"\"\\\/\b\f\r\t\u00e9\u00E9\u20ac\ud83d\ude00"}
 { "a" : [ 1 , -0.5e+3 , {"text":"no"} , [] , {} ] , "t\u0065xt" : "escaped key" }
{"text":"first","n":123456789012345678901234567890,"text":"last"}
{"text":""}
{"text":"0123456789abcde\n0123456789abcdef\n0123456789abcdefg"}
END
    read_input a.jsonl | cmp - <(jq -r .text a.jsonl)
    expect_records a.jsonl '{"text":"a\\ud83d b\\ude00","x":NaN,"y":-Infinity}' '1:a� b�'
    expect_records a.jsonl '\xef\xbb\xbf{"b":"one"}\r\n\r\n \n{"b":"two"}' '1:one\n4:two' --field b
}

test_a_malformed_json_record_is_named_by_its_line_or_skipped() {
    local bad
    for bad in '{"text":"cut' '{"text":"a"} x' '["text"]' '{"text":7}' '{"text":null}' '{"a":"b"}' \
        '{"text":"a",}' '{"text":"\\x"}' '{"text":"\\u12"}' '{"text":"a\tb"}' '{"text":"a","n":01}'; do
        expect_fault a.jsonl "{\"text\":\"one\"}\n\n$bad\n{\"text\":\"two\"}\n" 'a.jsonl, line 3: malformed'
        expect_equal $'one\ntwo' "$(read_input --skip-bad a.jsonl 2>stderr)"
        expect_text stderr 'skipped 1 malformed record, the first on line 3 of a.jsonl'
    done
    expect_fault a.jsonl '{"id":1,"body":"a"}' "no key 'text', only 'id', 'body'; name the text's key with --field"
}

test_a_job_names_a_bad_record_by_its_line_in_the_file_not_in_the_chunk() {
    write_corpus a 300
    sed -e '250i {"text":' -e '280i 7' a.jsonl >bad.jsonl
    export SPILLGRAM_CHUNK_BYTES=9000
    expect_failure 1 'bad.jsonl, line 250: malformed' \
        spillgram "${FLAGS[@]}" --workers 1 --input bad.jsonl --out-dir refused
    expect_model_of a.txt bad.jsonl --skip-bad 2>stderr
    expect_text stderr 'skipped 2 malformed records, the first on line 250 of bad.jsonl'
    expect_equal 2 "$(jq .totals.skipped_records model/report.json)"
    sed '270i {"text":"a\\nb\\nc \xff"}' a.jsonl >invalid.jsonl
    spillgram "${FLAGS[@]}" --input invalid.jsonl --out-dir invalid 2>stderr
    expect_text stderr '1 invalid UTF-8 byte, the first on line 270 of invalid.jsonl'
}

test_tables_are_read_as_spreadsheets_save_them() {
    expect_records a.csv '\xef\xbb\xbf"TEXT";id\r\n"a;""b""";1\r\n;\r\n\r\nc, d;2' '2:a;"b"\n5:c, d'
    expect_records a.csv 'sep=;\nMessages;;\n\nid; Sentence ;n\n1;a b;2\n' '5:a b'
    expect_records a.csv 'id,text\r1,"a\nb"\r2,c\r' '2:a\nb\n3:c'
    expect_records a.csv 'text\none, two\n"three\nfour"\n5" nails\n' '2:one, two\n3:three\nfour\n5:5" nails'
    expect_records a.csv 'sentence,text\nno,yes\n' '2:yes'
    expect_records a.csv '1;a, b\n2;c, d\n' '1:a, b\n2:c, d' --field 2
    expect_records a.csv '1,a; b\n2,c\n3,d\n' '1:a; b\n2:c\n3:d' --field 2
    expect_records a.tsv 'id\tBody\n1\t"a\n2\tb"\n' '2:"a\n3:b"' --field body
    expect_records a.tsv '"id"\t"text"\n"1"\t"a ""b"""\n' '2:a "b"'
    expect_fault a.tsv 'id\ttext\tn\n1\t"a\nb"\t2\n' 'line 2: malformed TSV record: a quoted cell goes on'
    printf 'id\ttext\n1\tcafé\n' | iconv -t UTF-16 >a.tsv
    expect_equal café "$(read_input --encoding UTF-16 a.tsv)"
    expect_failure 1 'name its encoding with --encoding' read_input a.tsv
}

test_a_malformed_row_is_named_and_costs_no_other_row() {
    local bad
    for bad in '2,"open' '2,"a"b' '2' '2,a,b'; do
        expect_fault a.csv "id,text\n1,\"one\ntwo\"\n$bad\n3,three\n4,\"four\"\n" 'a.csv, line 4: malformed'
        expect_equal 'one two three four' "$(read_input --skip-bad a.csv 2>/dev/null | xargs)"
    done
    expect_fault a.csv 'id,body\n1,a\n' "no column 'text'; its first row has 'id', 'body'" --field text
}

test_a_table_without_the_column_is_plain_text_with_a_warning() {
    printf 'id;body\n1;one two\n2;text\n' >a.csv
    cp a.csv a.txt
    cp a.csv b.csv
    expect_model_of a.txt a.csv 2>stderr
    expect_text stderr "its first row has 'id', 'body'; choose one with --field"
    spillgram "${FLAGS[@]}" --input a.csv b.csv --out-dir both 2>stderr
    expect_equal 1 "$(wc -l <stderr)"
    expect_text stderr '1 more file'
}

test_plain_text_that_plainly_is_something_else_gets_a_warning() {
    local format
    write_corpus a 5
    for format in "${FORMATS[@]}"; do
        read_input - <"a.$format" 2>stderr >got
        expect_same_file "a.$format" got
        expect_text stderr "give --input-format $format"
        expect_equal '' "$(read_input --input-format text "a.$format" 2>&1 >/dev/null)"
    done
    read_input "$ROOT/sample/dump.xml" 2>stderr >/dev/null
    expect_text stderr 'use spillgram wiki'
    jq -s . a.jsonl >array.json
    read_input array.json 2>stderr | cmp - array.json
    expect_text stderr 'jq -c'
    printf '{a brace} starts this\n' >brace.txt
    printf 'text, they said,\nis all there is\n' >comma.txt
    expect_equal '' "$(read_input a.txt brace.txt comma.txt "$SAMPLE" 2>&1 >/dev/null)"
}

test_subtitles_lose_their_numbers_times_and_tags() {
    expect_records a.srt "1\n$TIMES X1:4\n{\\\\an8}<font color=\"red\">a < b</font>\n1984\n\n\n2\n$TIMES\n" \
        '1:a < b 1984\n7:'
    expect_records a.srt "$TIMES\n\none\n7\n$TIMES\n<i>– two\nthree</i>\n-four" '1:one\n4:two three\nfour'
    expect_fault a.srt "1\n$TIMES\none\n\n2\n00:03 -> 00:04\nlost\n\n3\n$TIMES\ntwo\n" 'a.srt, line 5: malformed'
    expect_equal $'one\ntwo' "$(read_input --skip-bad a.srt 2>/dev/null)"
}

test_a_wet_record_of_the_wrong_length_is_named_or_skipped() {
    local length head='WARC/1.0\r\nwarc-type: conversion\r\ncontent-length:'
    for length in 2 9 999999 x; do
        expect_fault a.wet "$head 3\r\n\r\none\r\n\r\n$head $length\r\n\r\nlost\r\n\r\n$head 3\r\n\r\ntwo" \
            'a.wet, line 7: malformed'
        expect_equal $'one\ntwo' "$(read_input --skip-bad a.wet 2>/dev/null)"
    done
}

test_a_document_longer_than_the_memory_is_counted_within_it() {
    python3 -c 'print("{\"text\": \"" + "one two three\\n" * 2500000 + "\"}")' | gzip -1 >a.json.gz
    cp a.json.gz b.json.gz
    spillgram "${FLAGS[@]}" --input {a,b}.json.gz --out-dir model --memory 32M --workers 1
    expect_text model/2grams.tsv $'one two\t5000000'
    jq -e '.peak_memory_bytes < 33554432' model/report.json
}

test_records_on_both_sides_of_each_size_limit_come_back() {
    local length
    for length in 65535 65536; do
        head -c "$length" <(yes 'one two') >a.txt
        read_input a.txt | cmp - a.txt
    done
    for length in 3900000 4190200 4190208 4300000; do
        { echo short && head -c "$length" /dev/zero | tr '\0' x && printf '\nlast\n'; } >a.txt
        sed 's/.*/{"text":"&"}/' a.txt | read_input --input-format jsonl - | cmp - a.txt
    done
}

test_another_name_or_field_is_counted_again() {
    echo '{"text":"one","body":"two"}' >a.txt
    spillgram "${FLAGS[@]}" --input a.txt --out-dir model 2>/dev/null
    mv a.txt a.jsonl
    spillgram "${FLAGS[@]}" --input a.jsonl --out-dir model
    expect_text model/2grams.tsv '<s> one'
    spillgram "${FLAGS[@]}" --input a.jsonl --out-dir model --field body
    expect_text model/2grams.tsv '<s> two'
}

test_parquet_gives_the_model_of_its_text() {
    need_duckdb
    local odd="it's [a]*.parquet"
    write_corpus a 300
    duckdb -c "COPY (SELECT id, text AS Text FROM 'a.jsonl' UNION ALL SELECT 0, NULL) TO 'a.parquet'"
    echo >>a.txt
    cp a.parquet "$odd"
    SPILLGRAM_CHUNK_BYTES=20000 expect_model_of a.txt "$odd"
    gzip <a.parquet | read_input --input-format parquet --field 2 - | cmp - a.txt
    expect_equal '["id","Text"]' "$(read_input --print raw a.parquet | jq -c keys_unsorted | uniq)"
    cat a.txt a.txt a.txt >three.txt
    rm -r plain
    expect_model_of three.txt a.parquet a.parquet a.parquet --workers 1 --keep-runs
    [[ ! -e model/work/input/0.txt ]]
}

test_parquet_that_cannot_be_read_says_why() {
    need_duckdb
    duckdb -c "COPY (SELECT 1 AS id, 'a' AS body) TO 'a.parquet'"
    expect_failure 1 "no column 'text'; it has 'id', 'body'" read_input a.parquet
    expect_failure 1 "'id' holds INTEGER, not text" read_input --field id a.parquet
    expect_failure 1 'give --input-format parquet' read_input - <a.parquet
    head -c -9 a.parquet >cut.parquet
    expect_failure 1 'cannot read cut.parquet as Parquet' read_input cut.parquet
}

test_parquet_without_duckdb_says_how_to_get_it() {
    echo PAR1 >a.parquet
    PATH=/nowhere "$TOOLS/read_input" a.parquet 2>stderr && fail 'it was read'
    expect_text stderr 'needs the duckdb program'
}

run_tests "$@"
