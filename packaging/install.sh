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
readonly PROGRAM_HOME=$TOP/lib/spillgram DOCUMENTS=$TOP/share/doc/spillgram
readonly MANUALS=$TOP/share/man/man1 COMPLETIONS=$TOP/share/bash-completion/completions
declare -rA SCRIPT_OF=(['spillgram']=orchestrate.sh ['spillgram-aws']=aws_ngrams.sh)

die() {
    printf 'spillgram: %s\n' "$*" >&2
    exit 1
}

# The directory is replaced whole, and a checkout could have that very name.
check_home_is_ours() {
    [[ ! -e $PROGRAM_HOME || -f $PROGRAM_HOME/source.tar.gz && ! -e $PROGRAM_HOME/Makefile ]] ||
        die "$PROGRAM_HOME is not an installed spillgram; move it away, or choose another PREFIX"
}

# copy_sources DIRECTORY NAME...: with modes that do not depend on the checkout's umask.
copy_sources() {
    mkdir -p "$1"
    tar -C "$ROOT" --create --mode=u=rwX,go=rX --exclude='.*' --exclude='*~' "${@:2}" |
        tar -C "$1" --extract --no-same-owner
}

install_programs() {
    local aside=$PROGRAM_HOME.new
    rm -rf "$aside"
    mkdir -p "$aside/bin" || die "cannot install there; use sudo, or PREFIX=~/.local"
    install --strip --strip-program="${STRIP:-strip}" -t "$aside/bin" "$@"
    [[ ! -d ${1%/*}/../share ]] || install -D -m 644 -t "$aside/share" "${1%/*}"/../share/*
    copy_sources "$aside" "${SCRIPT_OF[@]}" VERSION shell
    "$ROOT/scripts/source-archive.sh" "$aside/source.tar.gz"
    rm -rf "$PROGRAM_HOME"
    mv "$aside" "$PROGRAM_HOME"
}

# install_library DIRECTORY: from where it was built.
install_library() {
    local shared
    shared=$(readlink "$1/libspillgram.so")
    install -D -m 644 -t "$TOP/include" "$ROOT/lib/include/spillgram.h"
    install -m 644 -t "$TOP/lib" "$1/$shared" "$1/libspillgram.a"
    "${STRIP:-strip}" --strip-unneeded "$TOP/lib/$shared" "$TOP/lib/libspillgram.a"
    ln -sf "$shared" "$TOP/lib/libspillgram.so"
    mkdir -p "$TOP/lib/pkgconfig"
    sed "s/@VERSION@/$(<"$ROOT/VERSION")/" "$ROOT/packaging/spillgram.pc.in" \
        >"$TOP/lib/pkgconfig/spillgram.pc"
}

# The loader finds a library in /usr/local/lib only through its cache.
tell_the_loader() {
    [[ $TOP != /usr/local || $EUID != 0 ]] || PATH=$PATH:/sbin ldconfig
}

install_commands() {
    local name
    mkdir -p "$TOP/bin" "$MANUALS" "$COMPLETIONS"
    for name in "${!SCRIPT_OF[@]}"; do
        # From the real path of bin/, which may itself be a link to elsewhere.
        ln -sfnr "$PROGRAM_HOME/${SCRIPT_OF[$name]}" "$TOP/bin/$name"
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
    [[ -e $PROGRAM_HOME ]] || echo "spillgram: nothing is installed in $TOP; was the PREFIX another?" >&2
    for name in "${!SCRIPT_OF[@]}"; do
        rm -f "$TOP/bin/$name" "$MANUALS/$name.1" "$COMPLETIONS/$name"
    done
    rm -f "$TOP"/{include/spillgram.h,lib/libspillgram.{a,so,so.*},lib/pkgconfig/spillgram.pc}
    rm -rf "$DOCUMENTS" "$PROGRAM_HOME"
}

main() {
    check_home_is_ours
    case ${1-} in
    install)
        install_programs "${@:2}"
        install_library "$(dirname "$2")/../lib"
        install_commands
        install_documents
        ;;
    uninstall) uninstall ;;
    *) die "usage: install.sh install PROGRAM... | install.sh uninstall" ;;
    esac
    tell_the_loader
}

main "$@"
