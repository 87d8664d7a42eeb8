#!/usr/bin/env bash
# Installs what is missing of the `build` group of packages.txt and of the groups named.
# usage: install-deps.sh [GROUP...]
set -euo pipefail

say() {
    printf 'spillgram: %s\n' "$*" >&2
}

packages_of() {
    local group package
    while read -r group package; do
        if [[ " build $* " == *" $group "* && -n $package ]]; then
            echo "$package"
        fi
    done <"$(dirname "${BASH_SOURCE[0]}")/packages.txt" | sort -u
}

# A package also counts when another provides it, as a desktop's gnuplot-qt does gnuplot-nox.
missing_among() {
    local installed package
    installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}, ${Provides},\n' | grep '^installed ')
    for package; do
        [[ $installed == *" $package"[,\ ]* ]] || echo "$package"
    done
}

install_packages() {
    local -a as_root=()
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            say "packages are missing, and so is sudo; as root, run: apt-get install $*"
            exit 1
        fi
        as_root=(sudo)
    fi
    # The tests start their own sshd on loopback. Debian's service would open port 22 to the world.
    if [[ " $* " == *' openssh-server '* ]]; then
        say "the ssh service is kept off; to use it, remove /etc/ssh/sshd_not_to_be_run"
        "${as_root[@]}" install -D -m 644 /dev/null /etc/ssh/sshd_not_to_be_run
    fi
    say "installing missing packages: ${as_root[*]:+sudo }apt-get install $*"
    "${as_root[@]}" apt-get update -qq >&2 || say "apt-get update failed; trying the old lists"
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends --no-remove "$@" >&2
}

main() {
    local -a wanted missing
    mapfile -t wanted < <(packages_of "$@")
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        say "no apt here; if the next step fails, install your system's equivalents of: ${wanted[*]}"
        return
    fi
    mapfile -t missing < <(missing_among "${wanted[@]}")
    ((${#missing[@]} == 0)) || install_packages "${missing[@]}"
}

main "$@"
