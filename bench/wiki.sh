#!/usr/bin/env bash
# Extracts the text of $DUMP, a whole UTF-8 export, and judges it. Then repeats the dump's pages to
# $XML_MB of plain XML (1000) and $BZIP2_XML_MB of XML in bzip2 (400), and times those beside xmlwf
# and lbzip2, and beside wikrs if $WIKRS names it.
# shellcheck disable=SC2317 # compare() calls the contenders
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

readonly ENGLISH_DUMP_MB=71000
readonly RESIDUE='\{\{|\}\}|\[\[|\]\]|\{\||\|\}|</?[a-zA-Z]+( [^<>]*)?/?>|<!--|&#?\w+;|'"''"'|__[A-Z]+__|^=.*=$'
readonly BROKEN_BRACKET='\(\s*[,;:)]|[,;:]\s*\)|\[\s*\]'

extract() {
    spillgram wiki --quiet --stage extract --input "$1" --out-dir "$SCRATCH/${FUNCNAME[1]}"
}

sample() { extract "$DUMP"; }
xmlwf_alone() { xmlwf "$SCRATCH/big.xml"; }
plain() { extract "$SCRATCH/big.xml"; }
wikrs() { "$WIKRS" --input "$SCRATCH/big.xml"; }
lbzip2_single() { lbzip2 -dc "$SCRATCH/single.bz2" >/dev/null; }
single_stream() { extract "$SCRATCH/single.bz2"; }
lbzip2_multi() { lbzip2 -dc "$SCRATCH/multi.bz2" >/dev/null; }
multistream() { extract "$SCRATCH/multi.bz2"; }

judge_text() {
    local text=$SCRATCH/sample/clean.txt residue broken
    sample
    residue=$(grep -cP "$RESIDUE" "$text" || true)
    broken=$({ grep -oP "$BROKEN_BRACKET" "$text" || true; } | wc -l)
    heading "the text of ${DUMP##*/}; the targets are for the English sample of 251 pages"
    target words "$(LC_ALL=C.UTF-8 wc -w <"$text")" '>=' 650000
    target "lines with markup, %" "100 * $residue / $(wc -l <"$text")" '<=' 0.02
    target "broken brackets" "$broken" '<=' 12
}

# Cuts the dump into head, pages and tail, each also as bzip2; the pages in streams of a hundred.
# Without their timestamps, the copies of a page do not count as its revisions.
take_dump_apart() {
    local xml
    xml=$(unpacked "$DUMP")
    sed '/<page>/,$d' "$xml" >"$SCRATCH/head"
    sed -n '/<\/mediawiki>/d; s/timestamp>/timeshown>/g; /<page>/,$p' "$xml" >"$SCRATCH/pages"
    echo '</mediawiki>' >"$SCRATCH/tail"
    bzip2 -k "$SCRATCH/head" "$SCRATCH/tail"
    awk '{ print | "bzip2" } /<\/page>/ && ++pages % 100 == 0 { close("bzip2") }' \
        "$SCRATCH/pages" >"$SCRATCH/pages.bz2"
}

# repeated MEGABYTES [SUFFIX]: prints a dump of at least that much XML.
repeated() {
    local copies=$((1 + $1 * 1000000 / $(wc -c <"$SCRATCH/pages")))
    cat "$SCRATCH/head${2-}"
    while ((copies-- > 0)); do cat "$SCRATCH/pages${2-}"; done
    cat "$SCRATCH/tail${2-}"
}

peak_of() {
    rm -rf "$SCRATCH/peak"
    peak_megabytes "$ROOT/orchestrate.sh" wiki --quiet --stage extract --input "$1" --out-dir "$SCRATCH/peak"
}

time_plain() {
    repeated "$XML_MB" >"$SCRATCH/big.xml"
    repeated $((XML_MB / 10)) >"$SCRATCH/tenth.xml"
    heading "extraction of $(wc -c <"$SCRATCH/big.xml") bytes of plain XML"
    compare xmlwf_alone plain ${WIKRS:+wikrs}
    target "CPU time, over that of xmlwf" "${CPU[plain]} / ${CPU[xmlwf_alone]}" '<=' 2.5
    [[ -z ${WIKRS-} ]] || target "times wikrs per CPU second" "${CPU[wikrs]} / ${CPU[plain]}" '>=' 2
    echo "peak memory: $(peak_of "$SCRATCH/big.xml") MB; for a tenth of the input: $(peak_of "$SCRATCH/tenth.xml") MB"
    rm -rf "$SCRATCH"/{big.xml,tenth.xml,plain,peak,wikrs.out}
}

time_bzip2() {
    local megabytes
    megabytes=$(($(repeated "$BZIP2_XML_MB" | wc -c) / 1000000))
    repeated "$BZIP2_XML_MB" | lbzip2 >"$SCRATCH/single.bz2"
    repeated "$BZIP2_XML_MB" .bz2 >"$SCRATCH/multi.bz2"
    heading "extraction of $megabytes MB of XML from bzip2"
    compare lbzip2_single single_stream lbzip2_multi multistream
    cmp "$SCRATCH"/{single_stream,multistream}/clean.txt || die "the two compressions gave different text"
    target "one stream, over the time of lbzip2" "${WALL[single_stream]} / ${WALL[lbzip2_single]}" '<=' 1.3
    target "multistream, over the time of lbzip2" "${WALL[multistream]} / ${WALL[lbzip2_multi]}" '<=' 1.3
    echo "peak memory: $(peak_of "$SCRATCH/multi.bz2") MB"
    echo "projection, not a measurement: $((ENGLISH_DUMP_MB / 1000)) GB of XML from bzip2 in" \
        "$(calculate "${WALL[multistream]} * $ENGLISH_DUMP_MB / $megabytes / 60") minutes on $(nproc) cores"
}

main() {
    : "${DUMP:?name a MediaWiki dump in DUMP}" "${XML_MB:=1000}" "${BZIP2_XML_MB:=400}"
    judge_text
    take_dump_apart
    time_plain
    time_bzip2
}

main "$@"
