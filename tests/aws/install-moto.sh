#!/usr/bin/env bash
# Installs moto, the mock of AWS, into the user's cache unless it is there, and prints the path of
# its server. Several may run at once. MOTO_SERVER may name a server to use instead.
set -euo pipefail

readonly MOTO_VERSION=5.1.22

install_into() {
    local directory=$1 installer
    rm -rf "$directory"
    for installer in micromamba mamba conda; do
        if command -v "$installer" >/dev/null; then
            "$installer" create -qy -p "$directory" --override-channels -c conda-forge \
                "moto=$MOTO_VERSION" flask flask-cors
            return
        fi
    done
    python3 -m venv "$directory"
    "$directory/bin/pip" install -q "moto[server]==$MOTO_VERSION"
}

main() {
    local lock directory=${XDG_CACHE_HOME:-$HOME/.cache}/spillgram/moto-$MOTO_VERSION
    if [[ -n ${MOTO_SERVER-} ]]; then
        echo "$MOTO_SERVER"
        return
    fi
    mkdir -p "${directory%/*}"
    exec {lock}>"$directory.lock"
    flock "$lock"
    if [[ ! -e $directory/installed ]]; then
        install_into "$directory" >&2
        touch "$directory/installed"
    fi
    echo "$directory/bin/moto_server"
}

main "$@"
