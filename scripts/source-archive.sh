#!/usr/bin/env bash
# Packs what it takes to build and run spillgram. The same sources give the same bytes.
# usage: source-archive.sh FILE.tar.gz
set -euo pipefail

readonly PARTS=(
    LICENSE Makefile VERSION aws_ngrams.sh orchestrate.sh
    common jobs lib mapper query reducer runner scorer scripts shell
)

pack() {
    local part
    cd "$(dirname "${BASH_SOURCE[0]}")/.."
    for part in "${PARTS[@]}"; do
        [[ ! -e $part ]] || find "$part" -name '.*' -prune -o ! -type d ! -name '*~' -print0
    done | LC_ALL=C sort -z |
        tar --create --null --files-from - --dereference --hard-dereference --format=gnu \
            --mtime='2020-01-01 00:00Z' --owner=0 --group=0 --numeric-owner --mode=u=rwX,go=rX |
        gzip -n
}

main() {
    if (($# != 1)) || [[ $1 == -* ]]; then
        echo "usage: source-archive.sh FILE.tar.gz" >&2
        exit 2
    fi
    (pack) >"$1.partial"
    mv -- "$1.partial" "$1"
}

main "$@"
