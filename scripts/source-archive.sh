#!/usr/bin/env bash
# Archives what it takes to build and run spillgram. The same sources give one user the same bytes.
# It runs on a Mac too, so it uses only what every tar has.
# usage: source-archive.sh FILE.tar.gz
set -euo pipefail

readonly PARTS=(
    LICENSE Makefile VERSION aws_ngrams.sh orchestrate.sh
    common jobs lib mapper query reducer runner scorer scripts shell
)

archive() {
    local -a files
    # A Mac's tar would add a hidden twin of each file.
    export COPYFILE_DISABLE=1 LC_ALL=C TZ=UTC0
    copy=$(cd "${TMPDIR:-/tmp}" && mktemp -d "$PWD/spillgram-source.XXXXXX")
    trap 'rm -rf "$copy"' EXIT
    cd "$(dirname "${BASH_SOURCE[0]}")/.."
    cp -RL "${PARTS[@]}" "$copy/"
    cd "$copy"
    mapfile -t files < <(find "${PARTS[@]}" -name '.*' -prune -o -type f ! -name '*~' -print | sort)
    chmod -R u=rwX,go=rX .
    find . -type f -exec touch -t 202001010000 {} +
    tar -cf - "${files[@]}" | gzip -n
}

main() {
    if (($# != 1)) || [[ $1 == -* ]]; then
        echo "usage: source-archive.sh FILE.tar.gz" >&2
        exit 2
    fi
    (archive) >"$1.partial"
    mv "$1.partial" "$1"
}

main "$@"
