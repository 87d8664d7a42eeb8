#!/usr/bin/env bash
# The ways in which text arrives: files, directories, pipes, compressions, encodings and odd names.
source "$(dirname "${BASH_SOURCE[0]}")/models.sh"

FLAGS=(--quiet --workers 1 --no-sqlite --counts-tsv --order 2)

prepare() {
    { cat "$SAMPLE" && echo "Grüße aus Köln, señor"; } >text.txt
    head -n 15 text.txt >first
    tail -n +16 text.txt >second
    spillgram "${FLAGS[@]}" --input text.txt --out-dir whole
}

# expect_whole_model INPUT... [FLAG...]
expect_whole_model() {
    rm -rf model
    spillgram "${FLAGS[@]}" --out-dir model --input "$@"
    expect_same_results whole model
}

# expect_refusal TEXT INPUT... [FLAG...]
expect_refusal() {
    expect_failure 1 "$1" spillgram "${FLAGS[@]}" --out-dir refused --input "${@:2}"
    expect_equal 1 "$(wc -l <stderr)"
    [[ ! -e refused/bigrams.json ]]
}

test_several_files_are_one_text_and_each_ends_its_last_line() {
    prepare
    truncate -s -1 first
    : >empty
    expect_whole_model first empty --input second
}

test_a_directory_is_read_without_hidden_files_and_the_jobs_own() {
    prepare
    mkdir -p texts/below/.git
    mv first texts
    gzip <second >compressed
    ln -s ../../compressed texts/below/link
    echo "not text" >texts/below/.git/config
    spillgram "${FLAGS[@]}" --input texts --out-dir texts/model 2>stderr
    expect_text stderr "left out 1 hidden or special file, first texts/below/.git"
    expect_same_results whole texts/model
    spillgram "${FLAGS[@]}" --input texts/ --out-dir texts/model
    expect_equal '' "$(stages_that_ran texts/model)"
}

test_inputs_that_cannot_be_read_are_named() {
    mkdir empty loop broken
    ln -s . loop/self
    ln -s nowhere broken/link
    expect_refusal "cannot read missing.txt: No such file" missing.txt
    expect_refusal "empty holds no files" empty
    expect_refusal "loop/self is a link back" loop
    expect_refusal "cannot read broken/link" broken
    expect_failure 2 "only once" spillgram --input - - --out-dir model
}

test_stdin_and_pipes_may_be_plain_or_compressed() {
    prepare
    expect_whole_model - <text.txt
    zstd <text.txt | expect_whole_model -
    expect_whole_model <(cat first) /dev/stdin < <(gzip <second)
    { echo "a title" && cat text.txt; } >titled
    { read -r && expect_whole_model -; } <titled
}

test_every_compression_is_read_to_its_last_member_whatever_its_name() {
    local compressor
    prepare
    for compressor in gzip bzip2 xz zstd pzstd; do
        # The members part in the middle of a word.
        { head -c 1001 text.txt | "$compressor" -c && tail -c +1002 text.txt | "$compressor" -c; } >compressed
        expect_whole_model compressed
    done
    cp text.txt plain.gz
    expect_whole_model plain.gz
}

test_text_that_starts_like_bzip2_is_text() {
    echo "BZh9 is no word but these are" >text.txt
    spillgram "${FLAGS[@]}" --input text.txt --out-dir model
    expect_text model/2grams.tsv "these are"
}

test_a_compressed_file_that_is_cut_short_or_corrupt_fails_the_run() {
    local compression compressor name size length
    for compression in gzip:gz bzip2:bz2 xz:xz zstd:zst; do
        compressor=${compression%:*} name=text.${compression#*:}
        "$compressor" <"$SAMPLE" >one
        size=$(wc -c <one)
        cat one one >two
        for length in 1 $((size / 2)) $((size - 1)) $((size + 2)); do
            head -c "$length" two >"$name"
            expect_refusal "cut short" "$name"
            expect_text stderr "$name"
        done
        # In the first member's data, and in the second one's signature.
        for length in $((size / 2)) "$size"; do
            cp two "$name"
            printf '??' | dd of="$name" bs=1 seek="$length" conv=notrunc status=none
            expect_refusal "corrupt" "$name"
        done
    done
}

test_an_archive_is_refused_rather_than_counted_with_its_headers() {
    cp "$SAMPLE" text.txt
    tar -cf plain.tar text.txt
    tar --format=posix -czf texts.tgz text.txt
    python3 -m zipfile -c texts.zip text.txt
    expect_refusal "plain.tar is a tar archive" plain.tar
    expect_refusal "texts.tgz is a tar archive" texts.tgz
    expect_refusal "texts.zip is a zip archive" texts.zip
}

test_a_file_that_needs_more_memory_to_decompress_says_so() {
    xz --lzma2=preset=0,dict=64M,mf=hc3 <"$SAMPLE" >text.xz
    expect_refusal "raise --memory" text.xz --memory 40M
}

test_an_encoding_is_converted_also_inside_a_compression() {
    local encoding
    prepare
    for encoding in windows-1252 UTF-16 UTF-32BE GB18030; do
        iconv -f UTF-8 -t "$encoding" first >one
        iconv -f UTF-8 -t "$encoding" second | gzip >two
        expect_whole_model one two --encoding "$encoding"
    done
}

test_characters_that_straddle_the_converters_buffers_stay_whole() {
    python3 -c 'print("a 𐐨𐐩\n" * 100000, end="")' | iconv -f UTF-8 -t UTF-16 | gzip -1 >text.gz
    spillgram "${FLAGS[@]}" --input text.gz --encoding utf-16 --out-dir model
    expect_equal $'<s> a\t100000\na 𐐨𐐩\t100000\n𐐨𐐩 </s>\t100000' "$(<model/2grams.tsv)"
}

test_text_that_is_not_in_the_encoding_is_refused_at_its_line() {
    printf 'one\ntwo\nthr\201e\n' >text.txt
    expect_refusal "text.txt, line 3: this is not cp1252 text" text.txt --encoding cp1252
    printf 'a\0b\0c' >odd.txt
    expect_refusal "odd.txt ends inside a character" odd.txt --encoding UTF-16LE
    expect_failure 2 "'klingon' is unknown" spillgram --input text.txt --out-dir x --encoding klingon
}

test_another_encoding_is_counted_again() {
    printf 'caf\351 noir\n' >text.txt
    spillgram "${FLAGS[@]}" --input text.txt --out-dir model --encoding latin1
    expect_text model/1grams.tsv café
    spillgram "${FLAGS[@]}" --input text.txt --out-dir model --encoding cp1251
    expect_text model/1grams.tsv cafй
}

test_any_name_works_for_inputs_and_directories_through_gnu_parallel() {
    # shellcheck disable=SC2016 # nothing may expand it
    local odd=$'a \'b\' "c" {} {.} $(touch${IFS}ran) `touch ran`;*%s\\ \n\377'
    prepare
    mkdir "$odd"
    cp -r "$ROOT"/{orchestrate.sh,shell,VERSION} "$odd"
    ln -s "$BIN" "$odd/bin"
    cd "$odd"
    cp ../first "./-$odd"
    xz <../second >"./--$odd"
    SPILLGRAM_BIN='' SPILLGRAM_PARALLEL=always ./orchestrate.sh "${FLAGS[@]}" --workers 2 \
        --input "-$odd" "--input=--$odd" --out-dir "-out $odd" "--work-dir=--work $odd"
    expect_same_results ../whole "./-out $odd"
    expect_equal "-${odd%?}�" "$(jq -r '.inputs[0].name' "./-out $odd/report.json")"
    [[ $(spillgram status -- "-out $odd") == done* ]]
    expect_equal '' "$(find .. -name ran)"
}

test_more_files_than_a_chunk_or_the_open_file_limit_holds_are_all_read() {
    local number
    mkdir texts
    for number in {1..3000}; do
        echo "one two" >"texts/$number"
    done
    (ulimit -n 64 && spillgram "${FLAGS[@]}" --input texts/* --out-dir model)
    expect_text model/2grams.tsv $'one two\t3000'
    jq -e '.totals.chunks > 1' model/report.json
}

test_a_line_longer_than_the_memory_is_counted_within_it() {
    python3 -c 'print("one two three " * 3000000, end="")' >text.txt
    spillgram "${FLAGS[@]}" --input text.txt --out-dir model --memory 32M --workers 2
    expect_text model/2grams.tsv $'three one\t2999999'
    jq -e '.peak_memory_bytes < 33554432' model/report.json
}

test_no_file_is_cut_within_its_first_megabyte() {
    python3 -c 'print("123456789\n" * 500000, end="")' >text.txt
    head -c 2400000 text.txt >before.txt
    head -c 2600000 text.txt >after.txt
    # Halves would cut after.txt at its byte 100,000. The first line past 2^20 starts at 1,048,580.
    "$BIN/split" --workers 2 --shards 1 --output plan before.txt after.txt
    expect_equal "1 3448580 1551420" "$("$BIN/show-plan" --plan plan | xargs)"
}

test_a_piped_dump_is_stored_compressed() {
    python3 -c 'print("<mediawiki>" + "<page><title>T</title><ns>0</ns><revision><text>"
        "The cat sat on the mat all day.</text></revision></page>\n" * 5000 + "</mediawiki>")' |
        spillgram wiki --quiet --input - --out-dir model --stage extract
    expect_equal 5000 "$(grep -c "The cat sat" model/clean.txt)"
    jq -e '.input_bytes < 10000' model/report.json
}

test_many_compressed_files_are_counted_with_no_plain_copy() {
    local compressor number=0
    prepare
    mkdir texts
    split -n l/8 -d -a 1 text.txt part
    for compressor in gzip bzip2 xz zstd gzip bzip2 xz zstd; do
        iconv -f UTF-8 -t latin1//TRANSLIT "part$number" | "$compressor" >"texts/$number"
        number=$((number + 1))
    done
    cat part? | iconv -f UTF-8 -t latin1//TRANSLIT >latin1.txt
    spillgram "${FLAGS[@]}" --input latin1.txt --out-dir whole --encoding latin1
    expect_whole_model texts --encoding latin1 --keep-runs --workers 2
    expect_equal '' "$(find model/work/input -name '*.txt')"
    head -c -1 texts/4 >texts/8
    expect_refusal "cannot decompress texts/8" texts --encoding latin1
}

test_only_a_file_that_would_leave_workers_idle_gets_a_plain_copy() {
    seq 2000 | gzip >large.gz
    seq 200 | gzip >small.gz
    "$BIN/choose-copies" --output copies --workers 2 small.gz large.gz small.gz
    expect_equal 1 "$(cut -d ' ' -f 1 copies)"
    "$BIN/choose-copies" --output copies --workers 2 large.gz large.gz
    expect_equal '' "$(<copies)"
    "$BIN/choose-copies" --output copies --workers 8 large.gz large.gz
    expect_equal '0 1' "$(cut -d ' ' -f 1 copies | xargs)"
}

test_a_bzip2_block_of_long_runs_is_read_within_the_memory() {
    python3 -c 'print(("one two" + " " * 2000 + "\n") * 20000, end="")' | bzip2 >text.bz2
    spillgram "${FLAGS[@]}" --input text.bz2 --out-dir model --memory 32M
    expect_text model/2grams.tsv $'one two\t20000'
    jq -e '.peak_memory_bytes < 33554432' model/report.json
}

test_long_compressed_pipes_are_read_as_they_come() {
    local compressor
    python3 -c 'import random, sys; sys.stdout.buffer.write(random.Random(1).randbytes(9000000))' >noise
    for compressor in gzip lbzip2 zstd; do
        "$compressor" -1 <noise | "$TOOLS/read_input" --print bytes - >got
        expect_same_file noise got
    done
}

test_a_bzip2_stream_that_lost_a_block_is_refused_however_a_dump_is_cut() {
    local size
    python3 - <<'END'
import bz2
page = "<page><title>T</title><ns>0</ns><revision><text>%s.</text></revision></page>"
words = lambda start, count: " ".join(f"w{n}" for n in range(start, start + count))
pages = lambda start: "".join(page % words(n, 500) for n in range(start, start + 50000, 500))
first = "<mediawiki>" + pages(100000) + page % words(200000, 50000) + pages(300000)
last = bz2.compress((pages(400000) + "</mediawiki>").encode(), 1)
sound = bz2.compress(first.encode(), 1)
bits = "".join(f"{byte:08b}" for byte in sound)
mark = f"{0x314159265359:048b}"
blocks = bits[: bits.rindex(f"{0x177245385090:048b}") + 80].split(mark)
del blocks[7]  # inside the long page, so the XML stays well-formed
bits = mark.join(blocks)
bits += "0" * (-len(bits) % 8)
open("sound.bz2", "wb").write(sound + last)
open("lost.bz2", "wb").write(int(bits, 2).to_bytes(len(bits) // 8, "big") + last)
END
    expect_refusal "cannot decompress lost.bz2" lost.bz2
    for size in 16K 1M; do
        set -- spillgram wiki --quiet --stage extract --workers 1 --piece-size "$size" --input
        "$@" sound.bz2 --out-dir sound
        expect_failure 1 "lost or repeated a block" "$@" lost.bz2 --out-dir "lost-$size"
        "$@" lost.bz2 --out-dir "lost-$size" --allow-partial 2>stderr
        expect_text stderr "lost or repeated a block"
    done
    expect_same_file lost-16K/clean.txt lost-1M/clean.txt
}

test_no_model_learns_from_an_earlier_export() {
    prepare
    mkdir texts
    cp text.txt texts
    spillgram "${FLAGS[@]}" --input texts --out-dir texts/one --combined texts/en.combined
    spillgram "${FLAGS[@]}" --input texts --out-dir other --arpa texts/model.gz
    spillgram "${FLAGS[@]}" --input texts --out-dir other --arpa - >piped 2>/dev/null
    mv piped texts
    expect_whole_model texts 2>stderr
    expect_text stderr "left out 3 files of a model or an earlier run, first texts/en.combined"
    spillgram "${FLAGS[@]}" --input texts --out-dir texts/one --order 3
    spillgram "${FLAGS[@]}" --input texts --out-dir texts/one
    expect_same_results whole texts/one
}

test_an_export_with_no_signature_is_known_until_the_user_writes_over_it() {
    mkdir texts
    echo "one two" >texts/a.txt
    python3 -c 'import os; os.setxattr("texts", "user.test", b"")' || skip "no extended attributes"
    spillgram --quiet --input texts --out-dir other --output-bigrams texts/table
    spillgram "${FLAGS[@]}" --input texts --out-dir model 2>stderr
    expect_text stderr "first texts/table"
    echo "three four" >texts/table
    spillgram "${FLAGS[@]}" --input texts --out-dir model
    expect_text model/2grams.tsv "three four"
}

test_the_prose_of_a_dump_is_text_to_another_job() {
    spillgram wiki --quiet --input "$ROOT/sample/dump.xml" --out-dir prose --stage extract
    spillgram "${FLAGS[@]}" --input prose/clean.txt --out-dir whole
    expect_whole_model prose
}

test_a_users_file_in_the_work_directory_is_never_left_out_in_silence() {
    mkdir -p mail/work
    echo "one two" | tee mail/a.txt >mail/work/b.txt
    for _ in first again; do
        spillgram "${FLAGS[@]}" --input mail --out-dir mail 2>stderr
        expect_text stderr "left out 1 file inside a work directory, first mail/work/b.txt"
    done
    spillgram "${FLAGS[@]}" --input mail mail/work/b.txt --out-dir mail 2>/dev/null
    expect_text mail/2grams.tsv $'one two\t2'
}

test_a_pipe_that_nobody_writes_to_ends_at_the_stall_timeout() {
    mkfifo pipe
    set -- spillgram "${FLAGS[@]}" --out-dir model --stall-timeout 1s
    expect_failure 1 "pipe gave nothing" "$@" --input pipe
    expect_failure 1 "pipe gave nothing" "$@" --input "$SAMPLE" --exclude-words pipe
}

run_tests "$@"
