#!/usr/bin/env bash
# Proves that results do not depend on the CPU: installs cross compilers and qemu in a throw-away
# Debian, and runs emulate.sh there. It needs an x86-64 machine.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/debian.sh"

main() {
    local -a libraries
    [[ $(uname -m) == x86_64 ]] || fail "this proof needs an x86-64 machine"
    start_debian
    copy_source
    as_root /home/user/spillgram/scripts/install-deps.sh run chart
    mapfile -t libraries < <(sed -n 's/^build \(lib.*\)/\1:arm64/p' "$ROOT/scripts/packages.txt")
    as_root dpkg --add-architecture arm64
    install_packages gcc-aarch64-linux-gnu qemu-user "${libraries[@]}"
    if [[ -n ${PROOF_TEXT-} ]]; then
        install -m 644 -- "$PROOF_TEXT" "$SYSTEM/home/user/text"
    fi
    as_user spillgram packaging/proofs/emulate.sh ${PROOF_TEXT:+/home/user/text}
}

main "$@"
