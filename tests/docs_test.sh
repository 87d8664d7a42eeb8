#!/usr/bin/env bash
# The README's examples work as printed, and the docs keep up with the commands.
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

# Writes the commands of the README's console blocks to commands.sh, and their output to expected.
extract_examples() {
    awk '/^```/ { inside = $0 == "```console"; next }
        !inside { next }
        continued || sub(/^\$ /, "") { print >"commands.sh"; continued = /\\$/; next }
        { print >"expected" }' "$ROOT/README.md"
}

test_the_examples_of_the_readme_print_what_it_shows() {
    ln -s "$ROOT/orchestrate.sh" "$ROOT/sample" .
    make -s -C "$ROOT" pipeline OUT="$PWD/out" >suggestions
    expect_text suggestions 'thank you  -> for so very'
    extract_examples
    bash -euo pipefail commands.sh >got
    diff -u expected got
    expect_text en.combined ' word=London,'
    gzip -dc five/model.arpa.gz >model.arpa
    expect_text model.arpa '\5-grams:'
}

test_every_flag_in_a_help_text_is_in_the_docs() {
    local command flag
    cat "$ROOT"/docs/{,*/}*.md >manual
    for command in ngrams wiki convert mix stats generate predict prob score mnemonic eval demo status report; do
        spillgram "$command" --help >usage
        expect_text usage 'example'
        while read -r flag; do
            grep -qE -- "$flag\\b" manual || fail "no page tells of $command $flag"
        done < <(grep -oE '^ +--[a-z-]+' usage | grep -v -e --help -e --version)
    done
}

test_every_link_between_pages_has_its_target() {
    local page link file
    for page in "$ROOT/README.md" "$ROOT"/docs/{,*/}*.md; do
        while read -r link; do
            file=${page%/*}/${link%%#*}
            [[ $link != '#'* ]] || file=$page
            [[ -f $file ]] || fail "$page links to $link, which is not there"
            [[ $link == *'#'* ]] || continue
            sed -n 's/^##* //p' "$file" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-' >anchors
            grep -qxF -- "${link#*#}" anchors || fail "$page links to $link, which has no such heading"
        done < <(grep -oP '\]\(\K(?!https?:)[^) ]*(\.md|LICENSE|(?=#))[^) ]*(?=\))' "$page")
    done
}

run_tests "$@"
