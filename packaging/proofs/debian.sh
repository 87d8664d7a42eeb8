# shellcheck shell=bash
# A throw-away Debian 12 in a directory, for the proofs. It has the packages of debootstrap's
# minbase and one account, `user`. DEBIAN_MIRROR names its mirror; the default is this machine's.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
readonly BASE_SYSTEM=$ROOT/build/proofs/base

fail() {
    printf 'not proved: %s\n' "$*" >&2
    exit 1
}

mirror() {
    # shellcheck disable=SC2016 # apt expands it
    apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p
}

bootstrap_once() {
    [[ ! -d $BASE_SYSTEM ]] || return 0
    local mirror=${DEBIAN_MIRROR:-$(mirror)}
    [[ -n $mirror ]] || fail "apt knows no Debian mirror here; name one in DEBIAN_MIRROR"
    "$ROOT/scripts/install-deps.sh" proof
    rm -rf --one-file-system "$BASE_SYSTEM.partial"
    unshare --mount debootstrap --variant=minbase bookworm "$BASE_SYSTEM.partial" "$mirror"
    rm -f "$BASE_SYSTEM.partial"/var/cache/apt/archives/*.deb
    mv "$BASE_SYSTEM.partial" "$BASE_SYSTEM"
}

# Sets SYSTEM to a fresh copy, which is removed when the script ends.
start_debian() {
    ((EUID == 0)) || fail "debootstrap and chroot need root"
    mkdir -p "${BASE_SYSTEM%/*}"
    (flock 9 && bootstrap_once) 9>"$BASE_SYSTEM.lock"
    SYSTEM=$(mktemp -d "${BASE_SYSTEM%/*}/system.XXXXXX")
    trap remove_debian EXIT
    cp -a "$BASE_SYSTEM/." "$SYSTEM"
    printf '127.0.0.1 localhost %s\n' "$HOSTNAME" >"$SYSTEM/etc/hosts"
    # No package may start its service, and nothing here has to survive a power cut.
    printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$SYSTEM/usr/sbin/policy-rc.d"
    echo force-unsafe-io >"$SYSTEM/etc/dpkg/dpkg.cfg.d/throw-away"
    as_root useradd --create-home --shell /bin/bash user
}

remove_debian() {
    rm -rf --one-file-system "$SYSTEM"
}

# Mounts and processes end with the command, since it has its own namespaces.
as_root() {
    # shellcheck disable=SC2016 # the inner shell expands them
    unshare --mount --pid --fork --kill-child bash -ec '
        mount --bind "$0" "$0"
        mount -t proc proc "$0/proc"
        mount -t devpts -o newinstance,ptmxmode=666 devpts "$0/dev/pts"
        mount --bind "$0/dev/pts/ptmx" "$0/dev/ptmx"
        mount -t tmpfs tmpfs "$0/dev/shm"
        chroot "$0" "$@" || exit' "$SYSTEM" \
        env -i PATH=/usr/sbin:/usr/bin ${http_proxy:+"http_proxy=$http_proxy"} "$@"
}

# as_user DIRECTORY COMMAND...: the directory is relative to the user's home.
as_user() {
    as_root setpriv --reuid user --regid user --init-groups \
        env -C "/home/user/$1" HOME=/home/user USER=user PATH=/usr/local/bin:/usr/bin "${@:2}"
}

install_packages() {
    as_root apt-get update -qq
    as_root DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

# Puts the last commit into the user's directory `spillgram`.
copy_source() {
    echo "the source is commit $(git -C "$ROOT" rev-parse --short HEAD)"
    git -C "$ROOT" archive --prefix spillgram/ HEAD | as_user . tar -x
}
