#!/usr/bin/env bash
# Proves that an installation needs no checkout and no root: once from a clone, with make install,
# and once from the package, on a second Debian that has only what the package declares.
# AWS is the mock of tests/aws/, on loopback.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/../../tests/lib.sh"
source "$ROOT/packaging/proofs/debian.sh"
source "$ROOT/tests/aws/services.sh"

readonly PACKAGE=$ROOT/build/proofs/spillgram.deb

# use_jobs BIN_DIRECTORY
use_jobs() {
    install -m 644 -t "$SYSTEM/home/user" "$ROOT"/{sample/messages.txt,packaging/proofs/every_job.sh}
    # shellcheck disable=SC2016 # the inner shell expands them
    as_user . bash -euo pipefail -c '
        source every_job.sh
        run_every_job "$0" messages.txt
        "$0" --version
        "$0" report model wiki stats' "$1/spillgram"
}

# use_aws BIN_DIRECTORY
use_aws() {
    local run
    local -a mock=(--endpoint-url "$MOCK_ENDPOINT") account=(
        "AWS_ACCESS_KEY_ID=$AWS_ACCESS_KEY_ID" "AWS_SECRET_ACCESS_KEY=$AWS_SECRET_ACCESS_KEY"
        "AWS_DEFAULT_REGION=$AWS_DEFAULT_REGION" AWS_EC2_METADATA_DISABLED=true no_proxy=127.0.0.1
    )
    install_packages awscli
    as_user . "${account[@]}" "$1/spillgram-aws" setup "${mock[@]}" --bucket corpora
    run=$(as_user . "${account[@]}" "$1/spillgram-aws" upload "${mock[@]}" --bucket corpora \
        --input messages.txt)
    as_user . "${account[@]}" aws "${mock[@]}" s3 cp --quiet "$run/in/source.tar.gz" .
    cmp "$SYSTEM/home/user/source.tar.gz" "$SYSTEM$1/../lib/spillgram/source.tar.gz"
}

from_a_clone() (
    start_debian
    install_packages make git
    git clone -q --bare --no-local --single-branch "$ROOT" "$SYSTEM/srv/spillgram.git"
    as_root chown -R user /srv/spillgram.git
    as_user . git clone -q file:///srv/spillgram.git
    as_root /home/user/spillgram/scripts/install-deps.sh run chart deb
    as_user spillgram make -s -j"$(nproc)" install deb PREFIX=/home/user/.local >/dev/null
    cp "$SYSTEM"/home/user/spillgram/build/spillgram_*.deb "$PACKAGE"
    as_root rm -r /home/user/spillgram /srv/spillgram.git
    use_jobs /home/user/.local/bin
    use_aws /home/user/.local/bin
    echo "proved: every job and the upload run after make install"
)

from_the_package() (
    start_debian
    cp "$PACKAGE" "$SYSTEM/srv/spillgram.deb"
    install_packages /srv/spillgram.deb
    use_jobs /usr/bin
    use_aws /usr/bin
    as_root dpkg --purge spillgram
    [[ -z $(find "$SYSTEM/usr" -name 'spillgram*') ]] || fail "dpkg --purge left files"
    echo "proved: every job and the upload run from the package"
)

main() {
    "$ROOT/scripts/install-deps.sh" test proof
    start_services
    [[ -z $UNAVAILABLE ]] || fail "$UNAVAILABLE"
    from_a_clone
    from_the_package
}

main "$@"
