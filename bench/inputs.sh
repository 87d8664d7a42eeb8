#!/usr/bin/env bash
# Builds the same model from $TEXT as plain text, in corpus formats and as many compressed files.
# shellcheck disable=SC2317 # compare() calls the contenders
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

readonly TINY_FILES=10000 LARGE_FILES=32

# Documents of 20 lines, as Python writes them.
write_formats() {
    python3 - "$text" "$SCRATCH/corpus" <<'END'
import csv, itertools, json, sys
with (
    open(sys.argv[1], encoding="utf-8", newline="\n") as text,
    open(sys.argv[2] + ".jsonl", "w") as lines,
    open(sys.argv[2] + ".csv", "w", encoding="utf-8", newline="") as table,
):
    rows = csv.writer(table)
    rows.writerow(["id", "text"])
    for number in itertools.count():
        document = "".join(itertools.islice(text, 20))
        if not document:
            break
        document = document.removesuffix("\n")
        print(json.dumps({"id": number, "text": document, "meta": {"lang": "en"}}), file=lines)
        rows.writerow([number, document])
END
}

# write_parts NAME COUNT SOURCE: as plain files in NAME, and as gzipped ones in NAME.gz.
write_parts() {
    mkdir "$SCRATCH/$1"
    split -n "l/$2" -d -a 5 "$3" "$SCRATCH/$1/"
    cp -r "$SCRATCH/$1" "$SCRATCH/$1.gz"
    gzip -1 -r "$SCRATCH/$1.gz"
}

build() {
    spillgram --quiet --no-sqlite --input "$1" --out-dir "$SCRATCH/${FUNCNAME[1]}"
}

plain() { build "$text"; }
jsonl() { build "$SCRATCH/corpus.jsonl"; }
csv() { build "$SCRATCH/corpus.csv"; }
many_gz() { build "$SCRATCH/large.gz"; }
one_plain() { build "$SCRATCH/start.txt"; }
tiny_plain() { build "$SCRATCH/tiny"; }
tiny_gz() { build "$SCRATCH/tiny.gz"; }

# expect_same_model YARDSTICK NAME...
expect_same_model() {
    local name
    for name in "${@:2}"; do
        cmp "$SCRATCH/$1/trigrams.json" "$SCRATCH/$name/trigrams.json" || die "$name differs from $1"
    done
}

main() {
    local text
    text=$(unpacked "${TEXT:?name a text file in TEXT}")
    write_formats
    write_parts large "$LARGE_FILES" "$text"
    heading "formats of $(wc -c <"$text") bytes"
    compare plain jsonl csv many_gz
    expect_same_model plain jsonl csv many_gz
    target "one JSON Lines file, to plain text" "${WALL[jsonl]} / ${WALL[plain]}" '<=' 1.5

    head -c $((TINY_FILES * 2000)) "$text" | sed '$d' >"$SCRATCH/start.txt"
    write_parts tiny "$TINY_FILES" "$SCRATCH/start.txt"
    heading "$TINY_FILES files of $(wc -c <"$SCRATCH/start.txt") bytes in all"
    compare one_plain tiny_plain tiny_gz
    expect_same_model one_plain tiny_plain tiny_gz
    target "tiny .gz files, to tiny plain ones" "${WALL[tiny_gz]} / ${WALL[tiny_plain]}" '<=' 1.5
}

main "$@"
