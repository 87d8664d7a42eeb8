#!/usr/bin/env bash
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/lib.sh"

prologue() {
    cat <<'XML'
<?xml version="1.0" encoding="utf-8"?>
<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/">
  <siteinfo><namespaces>
    <namespace key="0" />
    <namespace key="1">Spjall</namespace>
    <namespace key="14">Flokkur</namespace>
  </namespaces></siteinfo>
XML
}

# page TITLE TEXT [ELEMENTS]
page() {
    printf '  <page>\n<title>%s</title>%s<revision><text xml:space="preserve">%s</text></revision>\n  </page>\n' \
        "$1" "${3-}" "$2"
}

# Wraps the pages on stdin.
dump() {
    prologue
    cat
    echo '</mediawiki>'
}

# Writes long.xml, of 1500 pages that each need the siteinfo, and their prose as long.txt.
make_long_dump() {
    awk 'BEGIN {
        for (n = 1; n <= 1500; n++) {
            words = ""
            for (w = 0; w < 50; w++) words = words " w" (state = (state * 75 + 74) % 65537)
            print "Page " n " é" words "." > "long.txt"
            printf "  <page>\n<title>P%d</title><revision><text>Page [[x|%d]] é%s.", n, n, words
            print "&lt;ref&gt;r&lt;/ref&gt;\n[[Flokkur:F]]</text></revision>\n  </page>"
        }
    }' | dump >long.xml
}

# extract FILE [PIECE_SIZE [JOIN_FLAG]]: the job's three programs by hand, into clean.txt.
extract() {
    local file=$1 compression=plain offset length piece pieces=()
    case $file in
    *.bz2) compression=bzip2 ;;
    *.gz) compression=gzip ;;
    *.xz) compression=xz ;;
    *.zst) compression=zstd ;;
    esac
    "$BIN/wiki-split" --slice "$file" "$file" 0 "$(stat -c %s "$file")" --compression "$compression" \
        --piece-size "${2:-0}" --plan plan --prologue prologue || return
    while read -r offset length piece; do
        pieces+=("piece-${#pieces[@]}")
        # As on another host, a task has nothing but its slice.
        dd if="$file" of=slice iflag=skip_bytes,count_bytes skip="$offset" count="$length" bs=1M status=none
        "$BIN/wiki-extract" --slice slice "$file" 0 "$length" --compression "$compression" --piece "$piece" \
            --prologue prologue --output "${pieces[-1]}" >/dev/null || return
    done < <(sed 1d plan)
    "$BIN/wiki-join" --pieces "${pieces[@]}" --output clean.txt --holes holes "${@:3}" >facts
}

expect_pieces() {
    (($(wc -l <plan) > $1)) || fail "expected at least $1 pieces in: $(<plan)"
}

test_only_the_last_revision_of_articles_is_kept() {
    {
        page A one '<ns>0</ns>'
        page B lost '<ns>4</ns>'
        page C lost '<ns>0</ns><redirect title="A"/>'
        page D ' #redirect [[A]] lost'
        for title in Talk:A 'user_TALK:A' Image:A WP:A spjall:A; do page "$title" lost; done
        page 'Star Trek: Voyager' two
        page 'Portal: Revolution' three
        page E four '<revision><text>lost</text></revision>'
        page F '<![CDATA[five & <b>six</b>]]>'
        echo '<page><title>G</title><revision><text>lost</text></revision><revision><text deleted=""/></revision></page>'
        echo '<page><title>H</title><revision><model>css</model><text>lost</text></revision></page>'
    } | dump >in.xml
    extract in.xml
    expect_equal $'one\ntwo\nthree\nfour\nfive & six' "$(<clean.txt)"
}

# revision DAY TEXT [ID]
revision() {
    printf '<revision><id>%s</id><timestamp>2020-01-%02dT00:00:00Z</timestamp>' "${3:-1}" "$1"
    printf '<contributor><id>99</id></contributor><text>%s</text></revision>' "$2"
}

# history TITLE REVISIONS [ID]
history() {
    printf '<page><title>%s</title><ns>0</ns><id>%s</id>%s</page>\n' "$1" "${3:-1}" "$2"
}

test_the_newest_revision_counts_wherever_it_stands() {
    {
        history A "$(revision 3 one && revision 1 lost && revision 2 lost)"
        history B "$(revision 1 lost)" && history B "$(revision 3 two)" && history B "$(revision 2 lost)"
        history C "$(revision 1 three 8 && revision 1 lost 7)"
        history $'D e\xcc\x81' "$(revision 1 lost)" && history E "$(revision 1 '#REDIRECT [[A]]')"
        history F "$(revision 2 four)" && history F "$(revision 1 five)" 2
        history G "$(revision 1 'lost {{x}} lost')"
        history $'D\xc2\xa0é' "$(revision 2 '#REDIRECT [[A]]')" && history E "$(revision 2 six)"
    } | dump >a.xml
    { history A "$(revision 2 lost)" && history G "$(revision 2 seven)"; } | dump | gzip >b.xml.gz
    history A "$(revision 9 eight)" | dump | sed 's/<siteinfo>/&<dbname>other<\/dbname>/' >c.xml
    spillgram wiki --quiet --stage extract --input a.xml b.xml.gz c.xml --out-dir out
    expect_equal 'one two three four five six seven eight' "$(xargs <out/clean.txt)"
    expect_equal '15 8 0' "$(jq -r '.totals | "\(.pages) \(.articles) \(.holes)"' out/report.json)"
}

test_a_shuffled_history_gives_the_same_text_in_any_pieces_and_memory() {
    awk 'BEGIN {
        for (n = 0; n < 6000; n++) {
            if (n % 3 == 0) page = (state = (state * 75 + 74) % 65537) % 1500
            year = 1000 + (n * 2477) % 6000
            printf "<page><title>P%d</title><revision><timestamp>%d-01-01T00:00:00Z</timestamp>", page, year
            print "<text>r" n "</text></revision></page>"
            if (year > newest[page]) { newest[page] = year; winner[page] = n }
        }
        for (page in winner) print winner[page] | "sort -n | sed s/^/r/ >expected"
    }' | dump >in.xml
    for size in 0 50K; do
        for memory in 1G 32K; do
            extract in.xml "$size" --memory "$memory"
            expect_same_file expected clean.txt
        done
    done
    expect_pieces 10
}

test_the_sides_of_a_hole_are_no_neighbours_under_any_tokenizer() {
    local tokenizer
    page A 'born on {{zzz|1}} in town{{cn}} where &lt;math&gt;x&lt;/math&gt; holds.{{Zzz}} so ({{y}}) far' |
        dump >in.xml
    for tokenizer in words words-1 whitespace whitespace-1 legacy; do
        spillgram wiki --quiet --input in.xml --out-dir out --tokenizer "$tokenizer" --order 3 \
            --counts-tsv --no-sqlite --no-tables
        expect_equal 'born on in town where holds. so far' "$(<out/clean.txt)"
        expect_equal 'born on,in town,town where' "$(cut -f1 out/2grams.tsv | grep -v '<' | sort | paste -sd,)"
    done
    [[ ! -e out/work/prose/marked.txt ]]
}

test_the_report_lists_the_commonest_unknown_templates_in_mid_sentence() {
    {
        page A '{{box|a {{inner}} b}}A {{rare}} b {{Often|1}} c.{{after}} D {{Template:often}}. {{last}}'
        page B 'E {{often_}} f{{cn}} g {{IPA|x}} h [[File:x.png|i {{caption}} j]] k'
    } | dump >in.xml
    spillgram wiki --stage extract --input in.xml --out-dir out 2>stderr
    expect_equal '[{"name":"Often","count":3},{"name":"rare","count":1}]' \
        "$(jq -c '.unknown_templates | map({name, count})' out/report.json)"
    expect_text stderr '{{Often}} (3), {{rare}} (1)'
}

test_the_users_rules_extend_those_of_the_dumps_language() {
    page A 'Du {{s-|XIV}}, {{km|3}} {{nobr|a}} {{mi|2}} b' | dump | sed '2s/>/ xml:lang="fr">/' >in.xml
    local job=(wiki --quiet --stage extract --input in.xml --out-dir out)
    spillgram "${job[@]}"
    expect_equal 'Du XIVe siècle, a b' "$(<out/clean.txt)"
    printf '\xef\xbb\xbf# Units\r\nMode\xcc\x80le:KM\xc2\xa0={1} km\r\n\r\n[de, FR]\r\nnobr = <{1}>\r\n[it]\r\nmi = {1} mi' >"my \$(rules)"
    spillgram "${job[@]}" --templates "my \$(rules)"
    expect_equal 'Du XIVe siècle, 3 km <a> b' "$(<out/clean.txt)"
    spillgram "${job[@]}" --templates <(echo 'mi = {1} milles')
    expect_equal 'Du XIVe siècle, a 2 milles b' "$(<out/clean.txt)"
}

test_the_locale_names_the_language_only_of_a_dump_that_says_english() {
    local language
    local -A expected=([en]='Du XIVe siècle, b' [de]='Du, b')
    for language in en de; do
        page A 'Du {{s-|XIV}}, b' | dump | sed "2s/>/ xml:lang=\"$language\">/" >in.xml
        spillgram wiki --quiet --stage extract --input in.xml --out-dir out --locale fr_CA
        expect_equal "${expected[$language]}" "$(<out/clean.txt)"
    done
}

test_a_bad_rule_is_refused_with_its_line() {
    local rule
    page A one | dump >in.xml
    for rule in 'km {1}' 'km =' '{{km}} = {1}' 'km = {{{1}}}' 'km = {1' 'km = [a[b]]' 'km = [a' 'km = {}' \
        'km = {1:none}' 'km = @none' '[French]' '[fr' 'a||b = c' 'Sjabloon:km = a' $'km = \xe9' $'km = \1'; do
        printf '[it]\n%s\n' "$rule" >rules
        expect_failure 1 'rules, line 2: ' "$BIN/wiki-split" --slice in.xml in.xml 0 "$(wc -c <in.xml)" \
            --plan plan --prologue prologue --templates rules
    done
    truncate -s 5M rules
    expect_failure 1 'limit of 4 MiB' spillgram wiki --input in.xml --out-dir out --templates rules
}

test_a_7z_archive_is_refused_with_the_command_that_unpacks_it() {
    printf '7z\xbc\xaf\x27\x1c\0\4' >dump.xml.7z
    expect_failure 1 "dump.xml.7z is a 7z archive; unpack it with '7z x" \
        spillgram wiki --input dump.xml.7z --out-dir out
}

test_any_cutting_of_plain_xml_or_bzip2_gives_the_same_text() {
    make_long_dump
    bzip2 -1 <long.xml >single.bz2
    {
        prologue | bzip2
        sed '1,/siteinfo>$/d' long.xml | split -l 1000 --filter bzip2
    } >by-pages.bz2
    split -b 77777 --filter bzip2 long.xml >by-bytes.bz2
    for file in long.xml:100K single.bz2:30K by-pages.bz2:30K by-bytes.bz2:30K; do
        extract "${file%:*}"
        expect_same_file long.txt clean.txt
        extract "${file%:*}" "${file#*:}"
        expect_pieces 4
        expect_same_file long.txt clean.txt
    done
}

test_other_compressions_and_encodings_give_the_same_text() {
    make_long_dump
    split -b 300K --filter 'gzip -1' long.xml >in.gz
    xz -0 <long.xml >in.xz
    zstd -q <long.xml >in.zst
    sed 's/$/\r/; 1s/^/\xef\xbb\xbf/' long.xml >windows.xml
    sed 1d long.xml | iconv -f utf-8 -t utf-16 >utf-16.xml
    sed 1d long.xml | iconv -f utf-8 -t utf-16be | bzip2 -1 >utf-16.bz2
    sed 1s/utf-8/iso-8859-1/ long.xml | iconv -f utf-8 -t latin1 >latin-1.xml
    for file in in.gz in.xz in.zst windows.xml utf-16.xml utf-16.bz2 latin-1.xml; do
        extract "$file" 150K
        expect_same_file long.txt clean.txt
    done
}

test_a_fault_names_the_last_whole_page_however_the_dump_is_cut() {
    make_long_dump
    head -n 1000 long.txt >expected
    local line
    line=$(grep -n '<title>P1001<' long.xml | cut -d: -f1)
    head -n "$line" long.xml >cut.xml
    sed "${line}s/é/\xff/" long.xml >bad-byte.xml
    sed "${line}s/Page/\&nbsp;/" long.xml >bad-entity.xml
    sed "$((line + 2))d" long.xml >unclosed.xml
    bzip2 -1 <bad-byte.xml >bad-byte.bz2
    for file in cut.xml bad-byte.xml bad-entity.xml unclosed.xml bad-byte.bz2; do
        # The second size starts a piece of plain XML at the bad page itself.
        for size in 0 $(($(head -n $((line - 4)) long.xml | wc -c) / 4)); do
            expect_failure 1 'the last whole page is "P1000" (page 1000)' extract "$file" "$size"
            [[ $file != bad-* ]] || expect_text stderr "$file: the XML is malformed at line $line:"
            extract "$file" "$size" --allow-partial
            expect_same_file expected clean.txt
            expect_text facts P1000
        done
    done
}

test_broken_bzip2_gives_the_pages_of_its_sound_blocks() {
    make_long_dump
    head -n 3007 long.xml | bzip2 -1 >sound.bz2
    tail -n +3008 long.xml | bzip2 -1 >rest.bz2
    head -n 750 long.txt >expected
    { cat sound.bz2 && head -c 9000 rest.bz2; } >cut.bz2
    { cat sound.bz2 && head -c 9000 rest.bz2 && printf xx && tail -c +9003 rest.bz2; } >damaged.bz2
    { cat sound.bz2 && printf BZh1xx && tail -c +7 rest.bz2; } >no-mark.bz2
    for file in cut.bz2 damaged.bz2 no-mark.bz2; do
        for size in 0 40K; do
            expect_failure 1 'cut short or damaged; the last whole page is "P750"' extract "$file" "$size"
            "$BIN/wiki-join" --pieces piece-*[0-9] --output clean.txt --holes holes --allow-partial >facts
            expect_same_file expected clean.txt
            rm piece-*
        done
    done
}

test_a_compressed_dump_that_lacks_only_its_last_bytes_fails() {
    page A one | dump >in.xml
    for packer in gzip:gz bzip2:bz2 xz:xz zstd:zst; do
        "${packer%:*}" <in.xml | head -c -2 >"in.${packer#*:}"
        expect_failure 1 'compressed data is cut short' extract "in.${packer#*:}"
    done
}

test_entities_are_neither_loaded_nor_expanded() {
    echo secret >private
    for declaration in "[<!ENTITY e SYSTEM \"$PWD/private\">]" '[<!ENTITY d "x"><!ENTITY e "&d;&d;">]' \
        "SYSTEM \"$PWD/private\""; do
        page A '&e;' | dump | sed "1a <!DOCTYPE mediawiki $declaration>" >in.xml
        expect_failure 1 DOCTYPE extract in.xml 0 --allow-partial
        [[ ! -e clean.txt ]]
    done
}

test_what_is_no_dump_is_refused() {
    echo 'plain words' >words.xml
    echo '<html><page/></html>' >html.xml
    : >empty.xml
    expect_failure 1 'words.xml is not a MediaWiki XML export' extract words.xml 0 --allow-partial
    expect_failure 1 'not <mediawiki>' extract html.xml
    expect_failure 1 'it has no whole page' extract empty.xml
}

test_the_limits_are_named() {
    { page A one && page B @; } | dump >in.xml
    { sed '/@/,$d' in.xml && echo '<revision><text>' && head -c 33M /dev/zero | tr '\0' a; } >page.xml
    expect_failure 1 'a page is over the limit of 32 MiB; the last whole page is "A"' extract page.xml
    { prologue && printf '<page a="' && head -c 3M /dev/zero | tr '\0' a; } >tag.xml
    expect_failure 1 'over the limit of 1 MiB' extract tag.xml
}

test_the_job_builds_a_model_from_parts_in_order() {
    page A "The [[tide]] mill turns.{{cn}}" | dump | bzip2 >"part {1} \$(x).bz2"
    page B "The tide ''mill'' stops." | dump >part2.xml
    spillgram wiki --input "part {1} \$(x).bz2" - --out-dir out --min-ngram-count 1 --quiet < <(cat part2.xml)
    expect_equal $'The tide mill turns.\nThe tide mill stops.' "$(<out/clean.txt)"
    expect_equal '2 mill' "$(jq -r '."the tide" | "\(.support) \(.followers[0][0])"' out/trigrams.json)"
    ! grep -rqF '<mediawiki' out || fail "the XML was stored"
}

test_the_job_extracts_alone_and_keeps_its_work_for_allow_partial() {
    make_long_dump
    head -n -3 long.xml >cut.xml
    local job=(wiki --input cut.xml --out-dir out --stage extract --piece-size 200K)
    expect_failure 1 'the last whole page is "P1499"' spillgram "${job[@]}" --workers 2
    [[ ! -e out/clean.txt ]]
    stat -c '%n %y' out/work/markers/extract-* >before
    spillgram "${job[@]}" --workers 1 --allow-partial 2>stderr
    expect_text stderr P1499
    expect_same_file <(head -n 1499 long.txt) out/clean.txt
    expect_same_file before <(stat -c '%n %y' out/work/markers/extract-*)
    [[ ! -e out/bigrams.json ]]
}

test_the_job_refuses_an_index_file_before_it_extracts() {
    mkdir parts
    page A one | dump >parts/a.xml
    echo 617:10:Anarchism | bzip2 >parts/index.txt.bz2
    expect_failure 1 'index.txt.bz2 is not a MediaWiki XML export' \
        spillgram wiki --input parts --out-dir out --workers 1
    [[ ! -e out/work/markers/extract-0 ]]
}

test_a_killed_job_extracts_only_the_pieces_that_it_lacks() {
    make_long_dump
    bzip2 -1 <long.xml >in.bz2
    mkdir bin
    ln -s "$BIN"/* bin
    rm bin/wiki-extract
    cat >bin/wiki-extract <<END
#!/bin/sh
echo >>"$PWD/calls"
[ "\$(wc -l <"$PWD/calls")" != 3 ] || kill -9 \$\$
exec "$BIN/wiki-extract" "\$@"
END
    chmod +x bin/wiki-extract
    local job=(wiki --input in.bz2 --out-dir out --stage extract --piece-size 30K --workers 1)
    SPILLGRAM_BIN=$PWD/bin expect_failure 1 extract-2 spillgram "${job[@]}"
    SPILLGRAM_BIN=$PWD/bin spillgram "${job[@]}" --memory 32M --quiet
    expect_same_file long.txt out/clean.txt
    # The plan's title line stands for the call that was killed.
    expect_equal "$(wc -l <out/work/dumps/0.plan)" "$(wc -l <calls)"
}

test_the_sanitizers_find_nothing_in_the_job() {
    make_long_dump
    bzip2 -1 <long.xml >in.bz2
    gzip -1 <long.xml >in.gz
    SPILLGRAM_BIN=$ROOT/build/sanitized/bin spillgram wiki --input in.bz2 in.gz long.xml \
        --out-dir out --stage extract --piece-size 100K --workers 1 --quiet
    expect_same_file <(cat long.txt long.txt long.txt) out/clean.txt
}

test_the_shared_cases_give_their_texts() {
    need_shared_data
    local cases=$SHARED/data/wiki/cases.jsonl
    jq -r '"<page><revision><text>\(.wikitext | @html)</text></revision></page>"' "$cases" | dump >in.xml
    extract in.xml
    diff <(jq -r .text "$cases") clean.txt
}

test_the_shared_dumps_give_prose_and_the_cut_one_fails() {
    need_shared_data
    local dumps=$SHARED/data/wiki
    for file in bg-utf16.xml.bz2 de.xml.bz2 en-tables.xml.bz2 en-schema-0.5.xml.gz; do
        extract "$dumps/$file"
        (($(wc -w <clean.txt) > 1000))
        ! grep -E '\{\{|\[\[|\{\||<ref|thumb\||mini\||^(Kategorie|Категория|Category):' clean.txt || fail "$file"
    done
    extract "$dumps/en-2022.xml.bz2" 1M
    (($(wc -w <clean.txt) >= 650000))
    expect_failure 1 'cut short' extract "$dumps/ja-cut-short.xml.bz2"
}

test_a_window_too_large_for_the_memory_is_not_taken_for_damage() {
    zstd -q --long=28 <"$ROOT/sample/dump.xml" >in.zst
    local run=(spillgram wiki --quiet --input in.zst --out-dir out --stage extract --allow-partial)
    expect_failure 1 'raise --memory' "${run[@]}" --memory 100M
    "${run[@]}" --memory 1G
    expect_text out/clean.txt 'A tide mill is'
}

run_tests "$@"
