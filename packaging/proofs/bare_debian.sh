#!/usr/bin/env bash
# Proves the README's commands on a Debian that has only make and sudo, as a user who is not root.
# usage: bare_debian.sh [TARGET...]    (pipeline test)
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/debian.sh"

main() {
    local target
    (($#)) || set -- pipeline test
    start_debian
    install_packages make sudo
    echo 'user ALL=(ALL) NOPASSWD: ALL' >"$SYSTEM/etc/sudoers.d/user"
    copy_source
    for target; do
        as_user spillgram make "$target" || fail "make $target failed"
        echo "proved: make $target on a bare Debian 12"
    done
}

main "$@"
