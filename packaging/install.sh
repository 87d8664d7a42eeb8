#!/usr/bin/env bash
# Installs under $DESTDIR$PREFIX, or removes what it installed. No installed file holds the prefix,
# so the tree can be moved.
# usage: install.sh install PROGRAM... | install.sh uninstall
set -euo pipefail
umask 022

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# Not every shell expands the tilde in `make install PREFIX=~/.local`.
[[ ${PREFIX-} != \~/* ]] || PREFIX=$HOME${PREFIX#\~}
TOP=$(realpath -ms -- "${DESTDIR:+$DESTDIR/}${PREFIX:-/}")
readonly LIBRARY=$TOP/lib/spillgram DOCUMENTS=$TOP/share/doc/spillgram
readonly MANUALS=$TOP/share/man/man1 COMPLETIONS=$TOP/share/bash-completion/completions
declare -rA SCRIPT_OF=(['spillgram']=orchestrate.sh ['spillgram-aws']=aws_ngrams.sh)

die() {
    printf 'spillgram: %s\n' "$*" >&2
    exit 1
}

# The directory is replaced whole, and a checkout could have that very name.
check_library_is_ours() {
    [[ ! -e $LIBRARY || -f $LIBRARY/source.tar.gz && ! -e $LIBRARY/Makefile ]] ||
        die "$LIBRARY is not an installed spillgram; move it away, or choose another PREFIX"
}

# copy_sources DIRECTORY NAME...: with modes that do not depend on the checkout's umask.
copy_sources() {
    mkdir -p "$1"
    tar -C "$ROOT" --create --mode=u=rwX,go=rX --exclude='.*' --exclude='*~' "${@:2}" |
        tar -C "$1" --extract --no-same-owner
}

install_library() {
    local aside=$LIBRARY.new
    rm -rf "$aside"
    mkdir -p "$aside/bin" || die "cannot install there; use sudo, or PREFIX=~/.local"
    install --strip --strip-program="${STRIP:-strip}" -t "$aside/bin" "$@"
    copy_sources "$aside" "${SCRIPT_OF[@]}" VERSION shell
    "$ROOT/scripts/source-archive.sh" "$aside/source.tar.gz"
    rm -rf "$LIBRARY"
    mv "$aside" "$LIBRARY"
}

install_commands() {
    local name
    mkdir -p "$TOP/bin" "$MANUALS" "$COMPLETIONS"
    for name in "${!SCRIPT_OF[@]}"; do
        # From the real path of bin/, which may itself be a link to elsewhere.
        ln -sfnr "$LIBRARY/${SCRIPT_OF[$name]}" "$TOP/bin/$name"
        "$ROOT/packaging/manual.sh" "$TOP/bin/$name" >"$MANUALS/$name.1"
        install -m 644 "$ROOT/packaging/completion.bash" "$COMPLETIONS/$name"
    done
}

install_documents() {
    rm -rf "$DOCUMENTS"
    copy_sources "$DOCUMENTS" LICENSE docs
    [[ ! -f $ROOT/README.md ]] || copy_sources "$DOCUMENTS" README.md
}

uninstall() {
    local name
    [[ -e $LIBRARY ]] || echo "spillgram: nothing is installed in $TOP; was the PREFIX another?" >&2
    for name in "${!SCRIPT_OF[@]}"; do
        rm -f "$TOP/bin/$name" "$MANUALS/$name.1" "$COMPLETIONS/$name"
    done
    rm -rf "$DOCUMENTS" "$LIBRARY"
}

main() {
    check_library_is_ours
    case ${1-} in
    install)
        install_library "${@:2}"
        install_commands
        install_documents
        ;;
    uninstall) uninstall ;;
    *) die "usage: install.sh install PROGRAM... | install.sh uninstall" ;;
    esac
}

main "$@"
