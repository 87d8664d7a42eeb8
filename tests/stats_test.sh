#!/usr/bin/env bash
# The job `stats`, as users run it. unit/stats_paths_test.c has the tests of the fast paths.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/lib.sh"

readonly CLEAN='{Bern=-1.0/5.5/12.0, Oslo=7.5/7.5/7.5}'

stats() {
    spillgram stats --quiet "$@"
}

# gives RESULT TEXT [FLAG...]: the text has printf's escapes.
gives() {
    printf '%b' "$2" >rows.txt
    expect_equal "$1" "$(stats --input rows.txt "${@:3}")"
}

# refuses MESSAGE TEXT [FLAG...]
refuses() {
    printf '%b' "$2" >rows.txt
    expect_failure 1 "$1" stats --input rows.txt "${@:3}"
    expect_equal '' "$(<stdout)"
}

# make_rows SEED ROWS NAMES DECIMALS: writes rows.txt and expected.csv.
make_rows() {
    python3 "$ROOT/tests/reference/stats.py" "$@"
}

# reported DIR EXPRESSION: of `report`, which is the directory's report.json.
reported() {
    python3 -c 'import json, sys; report = json.load(sys.stdin); print(eval(sys.argv[1]))' "$2" \
        <"$1/report.json"
}

reused_stages() {
    reported "$1" '" ".join(stage["name"] for stage in report["stages"] if stage["reused"])'
}

test_the_twelve_official_samples_match() {
    local sample samples=("$SHARED"/data/measurements/measurements-*.txt)
    need_shared_data
    expect_equal 12 "${#samples[@]}"
    for sample in "${samples[@]}"; do
        stats --input "$sample" >result
        expect_same_file "${sample%.txt}.out" result
    done
}

test_halves_round_up_and_zero_has_no_sign() {
    gives '{a=14.6/25.5/33.6, b=-0.2/-0.1/-0.1, c=0.0/0.0/0.0}' \
        'a;33.6\na;31.7\na;21.9\na;14.6\nb;-0.1\nb;-0.2\nc;-0.05\nc;-0.0\n'
    gives '{a=-1/1/3}' 'a;-1.5\na;2.5\n' --decimals 0
    gives '{a=0.0000/0.3333/1.0000}' 'a;0\na;0\na;1\n' --decimals 4
}

test_files_as_people_save_them_give_the_clean_result() {
    gives "$CLEAN" '\xef\xbb\xbfBern;12.0\r\nOslo;7.5\r\n\r\n;\r\nBern;-1.0'
    gives "$CLEAN" 'Bern;12\rOslo;007,5\rBern;-1.0\r'
    gives "$CLEAN" '  Bern ; +12.0\n"Oslo";"7.5"\nBern;\t-1.000 \n'
    gives "$CLEAN" 'Bern\t12,0\nOslo\t7.5\nBern\t-1\n'
    gives "$CLEAN" 'Made on May 3, 2024 at noon\nBern;12\nOslo;7.5\nBern;-1\n'
    gives "$CLEAN" 'Weather\n\n"city","°C"\nBern,12\nOslo,"7,5"\nBern,-1\n'
    gives "$CLEAN" 'Bern|12\nOslo|7.5\nBern|-1\n' --delimiter '|'
    gives '{Washington, D.C.=1.5/1.5/1.5, a;"b"=2.0/2.0/2.0}' 'Washington, D.C.;1,5\n"a;""b""";2\n'
}

test_comments_and_ten_header_lines_are_skipped_with_a_note() {
    local ten
    ten=$(printf 'title %s\\n# comment\\n' {a..j})
    gives '{a=1.0/1.0/1.0}' "${ten}a;1\n"
    spillgram stats --input rows.txt 2>log
    expect_text log 'rows.txt: skipped 20 lines above the first row'
    refuses 'line 21: no row has come after ten lines' "${ten}more\na;1\n"
    refuses 'line 2: the separator is missing' 'a;1\n# late comment\n'
}

test_a_bad_first_row_does_not_pass_for_a_header() {
    refuses 'line 1: the value is not a number' 'a;12x\nb;1.0\n'
    refuses 'line 2: the value is not a number' 'name,value\na,NaN\nb,1.0\n'
    refuses 'line 1: the value is ambiguous' 'a;1,234\nb;1.0\n'
    local value
    for value in '–1.0' '(3.5)' '€3.5' '<0.1' "'1.0" '１２' '\x961.0' -inf; do
        refuses 'line 1: the value is not a number' "a;$value\nb;1.0\n"
    done
    gives '{b=1.0/1.0/1.0}' 'Title;\nplace;(°C)\nb;1.0\n'
}

test_a_title_that_ends_in_a_comma_and_a_number_does_not_choose_the_separator() {
    gives '{a=1.5/2.0/2.5}' 'Temperatures, 2024\n\na;1,5\na;2,5\n'
    gives '{a=1.5/2.0/2.5}' 'May 3, 2024\nWeek, 18\nname\tvalue\na\t1,5\na\t2.5\n'
    gives '{a=1.0/2.0/3.0, b;2=5.0/5.0/5.0}' 'a,1\nb;2,5\na,3\n'
    printf '# May 3, 2024\na,1.0\n' | stats --input - 2>log
    expect_text log 'was counted as a row'
}

test_bad_rows_right_under_a_header_are_not_more_header() {
    refuses 'line 2: the value is empty' 'name;value\na;\nb;1\n'
    refuses 'line 2: the value is not a number' 'name;value\na;missing\nb;1\n'
    refuses 'line 3: the value is not a number' 'name, value\n\na, n.a.\na, 1\n'
    refuses 'line 2: the separator is missing' 'name;value\na\nb;1\n'
    refuses 'line 1: the value is not a number' 'a;unknown\na;1\n'
    gives '{b=1.0/1.0/1.0}' 'Source:;NOAA\nname;value\n;°C\n----\nb;1\n'
    gives '{b=1.0/1.0/1.0}' 'Weather in Oslo, Norway\nname,value\nb,1\n'
    gives '{b=1.0/1.0/1.0}' 'Source;NOAA\n\nOrt;Wert\nb;1\n'
    gives '{b=1.0/1.0/1.0}' 'Where;What\nname;value\nb;1\n'
    gives '{b=1.0/1.0/1.0, x;=1.0/1.0/1.0}' 'name,value\nx;,1.0\nb,1\nb,1\n'
}

test_headers_with_digits_and_repeated_headers_are_no_rows() {
    gives '{a=1.0/2.0/3.0}' 'place,24h_change\na,1\na,3\n'
    gives '{a=1.0/1.0/1.0}' ',0\na,1\n'
    gives '{a=1.0/2.0/3.0}' 'sep=|\r\nTitle\r\nx|y|\r\na|1|\r\n\xef\xbb\xbfsep=|\nTitle\nx|y|\na|3|\n'
    gives '{a=1.0/2.0/3.0}' 'Title\nLand,2023\na,1\nLand,2023\na,3\n' --header
    gives '{a=1.0/2.0/3.0}' 'a,1\na,1\na,3\n' --header
    gives '{Land=2023.0/2023.0/2023.0, a=1.5/1.5/1.5}' 'Land,2023\na,1.5\n' 2>log
    expect_text log "'Land,2023' was counted as a row; if it is a header, add --header"
    refuses 'add --header' 'Land,2023 Q1\na,1.5\n'
    refuses 'line 1: the value is not a number' 'a;12 degrees\na;1\n'
}

test_numbers_are_read_as_programs_and_people_write_them() {
    gives '{a=-0.5/374.1/1500.0}' 'a;1.5E+3\na;-.5\na;−0,25e0\na;+12.\na;3591e-1\na;374.25\n'
    gives '{a=1234567.5/1234567.5/1234567.5}' \
        "a;1,234,567.5\na;1.234.567,5\na;1 234 567,5\na;1'234'567.5\na;12,34,567.5\na;1\xe2\x80\xaf234\xe2\x80\xaf567.5\n"
    # The mean is a hair below a half.
    gives '{a=0/0/1}' 'a;1\na;-1e-56\n' --decimals 0
    gives '{a=0/1/1}' 'a;1.00000000000000000000000000001\na;-1e-29\n' --decimals 0
    local value
    for value in 1e . e5 1,23,4 1.2.3 '12 34' 1,234.567,8 1e+-3; do
        refuses 'line 2: the value is not a number' "a;1\na;$value\n"
    done
    for value in 1e18 1e-57 1e99999999999999999999; do
        refuses 'past the limit' "a;$value\n"
    done
}

test_a_mark_before_three_digits_is_settled_or_refused() {
    gives '{a=0.5/625.3/1250.0}' 'a;0,5\na;1.250\n'
    gives '{a=0.5/0.9/1.3}' 'a;0,5\na;1,250\n'
    gives '{a=1250.0/500625.0/1000000.0}' 'a,"1,250"\na,"1,000,000"\n'
    gives '{a=1250.0/1250.0/1250.0, b=2500000.0/2500000.0/2500000.0}' 'a;1.250\nb;2.500.000\n'
    gives '{a=1.3/5.1/9.0}' 'a;1.250\na;9\n' 2>log
    expect_text log 'add --decimal-mark ,'
    gives '{a=1.3/625.6/1250.0}' 'a;1.250\na;1,250\n' --decimal-mark ,
    refuses 'line 2: the value does not have the --decimal-mark' 'a;1\na;1.5\n' --decimal-mark ,
    refuses 'both points and commas' 'a;0,5\na;0.5\na;1.250\n'
    # The evidence is in another task, far below the first megabyte.
    { echo 'a;1.250' && seq -f 'a;%.0f' 600000 && echo 'a;0,5'; } >rows.txt
    SPILLGRAM_CHUNK_BYTES=2000000 expect_failure 1 '--decimal-mark' stats --input rows.txt --skip-bad
}

test_a_decimal_comma_is_not_taken_for_the_separator() {
    refuses "--delimiter '|'" 'a|1,5\na|2\na|-2,5\n'
    refuses "--delimiter ' '" 'New York 1,5\n' --skip-bad
    gives '{a=1.5/1.5/1.5}' 'a 1,5\n' --delimiter ' '
    gives '{Sensor 1=5.0/5.0/5.0}' 'name,value\nSensor 1,5\n'
    gives '{Sensor 1=5.5/5.5/5.5}' 'Sensor 1,5.5\n'
}

test_the_columns_of_a_wide_table_are_chosen_by_name_or_number() {
    local table='Report of May 3, 2024\n,City,note,2023,T\n0,Bern,"x;1,""y""",12,5\n1,"Oslo",,7.5,\n2,Bern,a;2,-1,6\n'
    gives "$CLEAN" "$table" --name-column city --value-column 2023
    gives "$CLEAN" "$table" --name-column 2 --value-column 4 --header
    gives "$CLEAN" '12;x;Bern;\n7,5;y;Oslo;\n-1;z;Bern;\n' --name-column 3 --value-column 1
    gives "$CLEAN" 't\tcity\n12\tBern\n7.5\tOslo\n-1\tBern\n' --value-column t
    gives '{x=2.0/2.0/2.0}' 'a|1|2\nx|2|3\n' --name-column a --value-column 2 2>log
    expect_text log 'has numbers as headers'
    gives '{}' 'a,b,c\n' --name-column a --value-column c
    refuses "5 columns; choose two with --name-column and --value-column. Its columns are 1 '', 2 'City'," \
        "$table" --skip-bad
    refuses "no column 'town'" "$table" --name-column town --value-column T
    refuses 'line 4: the value is empty' "$table" --name-column City --value-column T
    refuses 'line 6: the row has more or fewer fields' "${table}3,New, York,x,1,2\n" --name-column City --value-column 4
    refuses "several columns 'b'" 'a,b,b\nx,1,2\n' --name-column a --value-column b
    refuses 'the header has fewer fields' 'a,b,c\n1,x,2,3\n2,y,4,5\n' --name-column a --value-column b
}

test_a_wide_table_may_have_line_breaks_in_its_quoted_fields() {
    local columns=(--name-column name --value-column v)
    gives '{a=1.0/1.0/1.0, b=2.0/2.0/2.0}' 'name,"a\r\nnote",v\r\na,"two\r\nc,lines,7\r\n""x""",1\r\nb,x,2' "${columns[@]}"
    refuses 'line 4: the value is empty' 'name,note,v\na,"two\nlines",1\nb,x,\n' "${columns[@]}"
    export SPILLGRAM_CHUNK_BYTES=1100000
    { echo name,note,v && seq -f $'a,"one\nb,%.0f,5\nthree",1' 100000; } >rows.txt
    expect_equal 'a,1.0,1.0,1.0,100000' "$(stats --input rows.txt --format csv "${columns[@]}" | sed 1d)"
    { echo name,note,v && seq -f 'a,%.0f,1' 200000 && printf 'a,,\na,"one\nb,x,5\nthree",1\n'; } >rows.txt
    expect_failure 1 'line 200003: a quoted field' stats --input rows.txt --skip-bad "${columns[@]}"
}

test_a_bad_row_is_named_with_its_file_line_and_cause() {
    refuses 'rows.txt, line 3: there are more than two fields' 'a,1\r\n\r\na,12,3\r\n'
    refuses 'line 2: the name is empty' 'a;1\n;1.0\n'
    refuses 'line 2: the value is empty' 'a;1\na;'
    refuses 'line 2: a quoted field is not closed' 'a;1\n"a;1\n'
    refuses 'line 2: the value is past the limit' 'a;1\na;1234567890123456789\n'
    refuses 'line 1: the file has text but no row' 'just some words\n'
    refuses "'a?[2J;x'" 'a;1\na\e[2J;x\n'
}

test_line_numbers_count_from_the_start_of_their_file_across_chunks() {
    spillgram generate --rows 400000 >first.txt
    sed '350001s/$/x/; 390000s/;/:/' first.txt >second.txt
    export SPILLGRAM_CHUNK_BYTES=3000000
    expect_failure 1 'second.txt, line 350001: ' stats --workers 2 --input first.txt second.txt
    stats --workers 2 --input first.txt second.txt --skip-bad >result 2>log
    expect_text log 'skipped 2 bad rows; the first is in second.txt, line 350001: '
    sed '350001d; 390000d' first.txt | cat first.txt - | stats --workers 1 --input - >expected
    expect_same_file expected result
}

test_random_rows_match_exact_fractions_on_every_path() {
    local cpu
    make_rows 1 30000 700 18
    for cpu in plain avx2 avx512; do
        SPILLGRAM_CPU=$cpu stats --input rows.txt --format csv --decimals 18 >result.csv
        expect_same_file expected.csv result.csv
    done
}

test_a_wide_table_matches_exact_fractions_on_every_path() {
    local cpu
    make_rows 3 20000 300 18
    awk -F ';' -v OFS=';' 'NR == 1 { next } { sub(/\r$/, "") } NF == 2 && $1 != "" {
        print NR, $2, sprintf("\"%" NR % 150 "s;\"", "x"), $1, "" }' rows.txt >wide.txt
    for cpu in plain avx2; do
        SPILLGRAM_CPU=$cpu stats --input wide.txt --name-column station --value-column 2 \
            --format csv --decimals 18 >result.csv
        expect_same_file expected.csv result.csv
    done
}

test_the_sanitizers_find_nothing_in_a_job_that_spills() {
    local bin=$ROOT/build/sanitized/bin
    [[ -x $bin/stats-count ]] || skip 'run make sanitized first'
    make_rows 2 20000 9000 2
    "$bin/stats-count" --slice rows.txt rows.txt 0 "$(wc -c <rows.txt)" --memory 1M --output part
    "$bin/stats-merge" --parts part --memory 64K --format csv --decimals 2 --output result.csv
    expect_same_file expected.csv result.csv
    "$bin/generate" --rows 200000 --stations 5000 >/dev/null
}

test_more_names_than_fit_into_memory_are_spilled() {
    seq 100000 599999 >names
    { sed 's/$/;1.0/' names && sed 's/$/;-2/' names; } >rows.txt
    stats --input rows.txt --memory 32M --format csv --out-dir out | sed 1d >result.csv
    sed 's/$/,-2.0,-0.5,1.0,2/' names >expected.csv
    expect_same_file expected.csv result.csv
    expect_equal True "$(reported out 'report["totals"]["runs"] > 4')"
}

test_names_have_a_stated_limit() {
    local name
    name=$(printf '%065536d' 7)
    gives "{$name=1.0/1.5/2.0}" "$name;1.0\n$name;2.0\n"
    refuses 'line 2: the name is longer than the limit of 65536 bytes' "a;1\nx$name;1.0\n"
}

test_files_that_end_at_a_page_border_are_read_to_their_last_byte() {
    local bytes
    for bytes in 4096 16384; do
        { yes 'abc;1.5' || true; } | head -n $((bytes / 8 - 1)) >rows.txt
        printf 'z;-100.0' >>rows.txt
        expect_equal '{abc=1.5/1.5/1.5, z=-100.0/-100.0/-100.0}' "$(stats --input rows.txt)"
    done
}

test_compressed_files_and_stdin_each_keep_their_own_dialect() {
    printf 'Bern;12.0' | gzip >a.gz
    printf 'name,value\r\nOslo,7.5\r\n' | xz >"b \$(c).xz"
    expect_equal "$CLEAN" "$(printf 'Bern\t-1\n' | zstd | stats --input a.gz "b \$(c).xz" -)"
    printf 'a;1\nb\n' | bzip2 >bad.bz2
    expect_failure 1 'bad.bz2, line 2' stats --input bad.bz2
}

test_other_encodings_must_be_named() {
    printf 'Zürich;1\n' | iconv -f UTF-8 -t UTF-16 >wide.txt
    expect_failure 1 '--encoding UTF-16' stats --input wide.txt
    expect_equal '{Zürich=1.0/1.0/1.0}' "$(stats --input wide.txt --encoding UTF-16)"
    printf 'Z\xfcrich;1\nZu\xcc\x88rich;1\n' | stats --input - 2>log
    expect_text log '1 name is not valid UTF-8'
    expect_text log '1 name has accents apart from their letters'
}

test_names_that_look_alike_and_a_row_of_totals_get_a_warning() {
    local twin
    for twin in OSLO Oslo. Ｏｓｌｏ; do
        printf '%s;1\n' Oslo Bern "$twin" | stats --input - 2>log
        expect_text log 'counted apart'
    done
    printf 'a;1\nTOTAL;1\n' | stats --input - 2>log
    expect_text log 'a row named Total'
    printf 'a;1\nb;1\n' | stats --input - 2>log
    expect_equal '' "$(<log)"
}

test_an_empty_file_has_an_empty_result() {
    gives '{}' ''
    gives '{}' '\n\r\n' --format json
    gives 'name,min,mean,max,count' '' --format csv
}

test_names_stay_text_in_csv_and_json() {
    gives "$(printf '%s,1,1,1,1\n' "\"' =x\"" "'+x" "'-x" "\"'=A(\"\"b\"\",c)\"" "'@x" '"x;=y"' |
        sed '1i name,min,mean,max,count')" \
        '=A("b",c);1\n+x;1\n-x;1\n@x;1\n" =x";1\n"x;=y";1\n' --format csv --decimals 0
    printf 'a"\\\t\x01é;1\na"\\\t\x01é;2\n' | stats --input - --format json >report.json
    expect_equal "{'a\"\\\\\\t\\x01é': {'min': 1.0, 'mean': 1.5, 'max': 2.0, 'count': 2}}" \
        "$(PYTHONUTF8=1 reported . report)"
}

test_different_names_get_different_keys_in_json() {
    printf '%s;1\n' $'\xff' '\xFF' '\x5CxFF' $'\\\xff' '\x41' | stats --input - --format json >report.json 2>log
    expect_equal '\x41 \x5Cx5CxFF \x5CxFF \\xFF \xFF' "$(reported . '" ".join(report)')"
}

test_a_job_resumes_and_notices_what_has_changed() {
    local job=(stats --input rows.txt --out-dir out --workers 2)
    spillgram generate --rows 400000 >rows.txt
    stats --input rows.txt --format csv >expected.csv
    expect_equal '' "$("${job[@]}" --stage count)"
    "${job[@]}" --format csv >result.csv
    expect_equal 'split count' "$(reused_stages out)"
    expect_same_file expected.csv result.csv
    expect_same_file expected.csv out/stats.csv

    printf 'damage' | dd of=out/work/parts/1 bs=1 seek=100 conv=notrunc status=none
    "${job[@]}" --format csv --decimals 2 >/dev/null
    "${job[@]}" --format csv >result.csv
    expect_same_file expected.csv result.csv

    echo '~new;5' >>rows.txt
    expect_equal '~new,5.0,5.0,5.0,1' "$("${job[@]}" --format csv | grep '^~')"
}

test_wrong_usage_is_refused() {
    touch rows.txt
    expect_failure 2 '--format' stats --input rows.txt --format xml
    expect_failure 2 '--decimals' stats --input rows.txt --decimals 19
    expect_failure 2 '--delimiter' stats --input rows.txt --delimiter .
    expect_failure 2 '--rows' spillgram generate
    expect_failure 1 'nowhere' spillgram generate --rows 1 --stations nowhere
}

test_generated_rows_follow_from_the_seed_and_look_real() {
    spillgram generate --rows 200000 --seed 5 >rows.txt
    spillgram generate --rows 200000 --seed 5 >again.txt
    spillgram generate --rows 200000 --seed 6 >other.txt
    expect_same_file rows.txt again.txt
    ! cmp -s rows.txt other.txt || fail 'the seed has no effect'
    expect_equal 200000 "$(grep -acE '^[^;]+;-?([1-9]?[0-9]\.[0-9]|100\.0)$' rows.txt)"
    expect_equal 413 "$(cut -d';' -f1 rows.txt | LC_ALL=C sort -u | wc -l)"
    expect_equal 14 $((($(wc -c <rows.txt) + 100000) / 200000))
    iconv -f UTF-8 -t UTF-16 rows.txt >/dev/null
    expect_equal '' "$(spillgram generate --rows 0)"
}

test_generate_takes_stations_from_a_file() {
    printf '\xef\xbb\xbfcity,mean\r\n"a;b",-20\r\nHot,99\r\n' >stations.csv
    spillgram generate --rows 50000 --stations stations.csv >rows.txt
    stats --input rows.txt --decimals 0 >result
    grep -qE '^\{Hot=[0-9]+/9[0-9]/100, a;b=-[0-9]+/-20/[0-9]+\}$' result
    printf '# names\nBern\n\nNew York\n' >names.txt
    expect_equal 'Bern New York' \
        "$(spillgram generate --rows 99 --stations names.txt | cut -d';' -f1 | sort -u | xargs)"
}

test_generate_takes_the_official_list_of_stations() {
    local list=$SHARED/data/measurements/weather_stations.csv
    need_shared_data
    spillgram generate --rows 5000 --stations "$list" | cut -d';' -f1 >names
    expect_equal 5000 "$(grep -cFxf <(grep -v '^#' "$list" | cut -d';' -f1) names)"
}

run_tests "$@"
