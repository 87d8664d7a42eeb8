#!/usr/bin/env bash
# Runs a job on an EC2 spot instance; see docs/aws.md. The command NAME is the function NAME_main
# of a module in shell/aws/.

# First, and in the words of any shell: a Mac comes with bash 3.2.
case ${BASH_VERSION:-0.} in
[0-4].* | 5.0.*)
    echo "spillgram: this needs bash 5.1 or later, not ${BASH_VERSION:-another shell};" \
        "on a Mac, run 'brew install bash' and open a new terminal" >&2
    exit 1
    ;;
esac

set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C
unset CDPATH

find_ourselves() {
    local self=${BASH_SOURCE[0]} target
    [[ $self == /* ]] || self=$PWD/$self
    while target=$(readlink "$self"); do
        [[ $target == /* ]] || target=${self%/*}/$target
        self=$target
    done
    cd -P "${self%/*}" && pwd
}

PROGRAM=${0##*/}
ROOT_DIR=$(find_ourselves)
SHELL_DIR=$ROOT_DIR/shell
SCRATCH=$(cd "${TMPDIR:-/tmp}" && mktemp -d "$PWD/spillgram-aws.XXXXXX")
# Where a download is being verified, and the lock that we hold.
STAGING='' HELD_LOCK=''
trap 'rm -rf "$SCRATCH" ${STAGING:+"$STAGING"} ${HELD_LOCK:+"$HELD_LOCK"}' EXIT

# shellcheck source=shell/messages.sh
source "$SHELL_DIR/messages.sh"
# shellcheck source=shell/flags.sh
source "$SHELL_DIR/flags.sh"
# shellcheck source=shell/aws/portable.sh
source "$SHELL_DIR/aws/portable.sh"
# shellcheck source=shell/aws/cli.sh
source "$SHELL_DIR/aws/cli.sh"
# shellcheck source=shell/aws/record.sh
source "$SHELL_DIR/aws/record.sh"
# shellcheck source=shell/aws/state.sh
source "$SHELL_DIR/aws/state.sh"
# shellcheck source=shell/aws/usage.sh
source "$SHELL_DIR/aws/usage.sh"
# shellcheck source=shell/aws/command_line.sh
source "$SHELL_DIR/aws/command_line.sh"
# shellcheck source=shell/aws/setup.sh
source "$SHELL_DIR/aws/setup.sh"
# shellcheck source=shell/aws/job_arguments.sh
source "$SHELL_DIR/aws/job_arguments.sh"
# shellcheck source=shell/aws/upload.sh
source "$SHELL_DIR/aws/upload.sh"
# shellcheck source=shell/aws/plan.sh
source "$SHELL_DIR/aws/plan.sh"
# shellcheck source=shell/aws/launch.sh
source "$SHELL_DIR/aws/launch.sh"
# shellcheck source=shell/aws/console.sh
source "$SHELL_DIR/aws/console.sh"
# shellcheck source=shell/aws/wait.sh
source "$SHELL_DIR/aws/wait.sh"
# shellcheck source=shell/aws/download.sh
source "$SHELL_DIR/aws/download.sh"
# shellcheck source=shell/aws/run.sh
source "$SHELL_DIR/aws/run.sh"
# shellcheck source=shell/aws/status.sh
source "$SHELL_DIR/aws/status.sh"
# shellcheck source=shell/aws/watchdog.sh
source "$SHELL_DIR/aws/watchdog.sh"
# shellcheck source=shell/aws/cron.sh
source "$SHELL_DIR/aws/cron.sh"

main() {
    case ${1-} in
    -h | --help | help) print_usage ;;
    --version) echo "spillgram $(<"$ROOT_DIR/VERSION")" ;;
    '') usage_error "a command is missing" ;;
    *)
        describe_command "$1" || usage_error "unknown command '$1'"
        read_command_line "$@"
        command -v aws >/dev/null || die "there is no aws command; install the package awscli"
        "${1//-/_}_main"
        ;;
    esac
}

main "$@"
