#!/usr/bin/env bash
# Packs an installation under /usr as DIRECTORY/spillgram_VERSION_ARCH.deb, and prints that path.
# usage: deb.sh DIRECTORY PROGRAM...
set -euo pipefail
umask 022

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
STAGE=$(mktemp -d)
trap 'rm -rf "$STAGE"' EXIT
# dpkg-shlibdeps expects the layout of a source package.
readonly TREE=$STAGE/debian/spillgram

lay_out() {
    DESTDIR=$TREE PREFIX=/usr "$ROOT/packaging/install.sh" install "$@"
    gzip -9n "$TREE"/usr/share/man/man1/*
    mv "$TREE"/usr/share/doc/spillgram/{LICENSE,copyright}
    mkdir "$TREE/DEBIAN"
    echo 'activate-noawait ldconfig' >"$TREE/DEBIAN/triggers"
    echo "libspillgram $(readlink "$TREE/usr/lib/libspillgram.so" | sed 's/.*\.//') spillgram" \
        >"$TREE/DEBIAN/shlibs"
}

needed_libraries() (
    cd "$STAGE"
    : >debian/control
    dpkg-shlibdeps -O "$TREE"/usr/lib/{spillgram/bin/*,libspillgram.so.*} | sed 's/^shlibs:Depends=//'
)

# Debian's policy is to leave out the packages that every system has.
needed_programs() {
    local group package
    while read -r group package; do
        [[ $group == @(run|chart) ]] || continue
        [[ $(dpkg-query -W -f '${Essential}' "$package" 2>/dev/null) == yes ]] ||
            printf ', %s' "$package"
    done <"$ROOT/scripts/packages.txt"
}

write_control() {
    local libraries
    libraries=$(needed_libraries)
    cat "$ROOT/packaging/control" - >"$TREE/DEBIAN/control" <<END
Version: $(<"$ROOT/VERSION")
Architecture: $(dpkg --print-architecture)
Maintainer: ${DEBFULLNAME:-The spillgram authors} <${DEBEMAIL:-spillgram@localhost}>
Installed-Size: $(du -sk --apparent-size "$TREE/usr" | cut -f 1)
Depends: $libraries$(needed_programs)
END
    (cd "$TREE" && find usr -type f -print0 | LC_ALL=C sort -z | xargs -0 md5sum) \
        >"$TREE/DEBIAN/md5sums"
}

main() {
    local package
    package=$1/spillgram_$(<"$ROOT/VERSION")_$(dpkg --print-architecture).deb
    lay_out "${@:2}"
    write_control
    dpkg-deb --root-owner-group -Zxz --build "$TREE" "$package" >/dev/null
    echo "$package"
}

main "$@"
