# shellcheck shell=bash
# What every tests/*_test.sh sources. A function named test_* is a test, and its name is its
# title. Each runs under `set -e` in an empty directory of its own. A file ends in `run_tests "$@"`;
# given a word, it runs only the tests whose names hold that word.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export ROOT
export SHARED=$ROOT/../shared
export BIN=${SPILLGRAM_BIN:-$ROOT/build/bin}
export TOOLS=$ROOT/build/tools
readonly SKIPPED=77

spillgram() {
    "$ROOT/orchestrate.sh" "$@"
}

fail() {
    printf '%s\n' "$*" >&2
    exit 1
}

skip() {
    printf '%s\n' "$*"
    exit "$SKIPPED"
}

need_shared_data() {
    [[ -d $SHARED/data ]] || skip "../shared is absent"
}

# await DESCRIPTION COMMAND...: until the command succeeds.
await() {
    local deadline=$((SECONDS + 120))
    until "${@:2}"; do
        ((SECONDS < deadline)) || fail "waited in vain for $1"
        sleep 0.1
    done
}

expect_equal() {
    [[ $1 == "$2" ]] || fail "expected: $1"$'\n'"     got: $2"
}

expect_same_file() {
    cmp "$1" "$2" >&2 || fail "$1 and $2 differ"
}

# expect_text FILE TEXT: the file holds the text.
expect_text() {
    grep -qF -- "$2" "$1" || fail "expected '$2' in $1, which holds: $(head -c 2000 "$1")"
}

expect_no_text() {
    ! grep -qF -- "$2" "$1" || fail "did not expect '$2' in $1"
}

# expect_failure STATUS TEXT COMMAND...: the command exits with STATUS and says TEXT on stderr.
expect_failure() {
    local expected=$1 text=$2 status=0
    shift 2
    "$@" >stdout 2>stderr || status=$?
    ((status == expected)) || fail "expected status $expected, got $status: $*: $(<stderr)"
    expect_text stderr "$text"
}

run_one_test() {
    local name=$1 title=${1#test_} directory status
    directory=$(mktemp -d "${TMPDIR:-/tmp}/spillgram-test.XXXXXX")
    mkdir "$directory/case"
    (
        set -Eeuo pipefail
        trap 'echo "line $LINENO failed: $BASH_COMMAND" >&2' ERR
        cd "$directory/case"
        "$name"
    ) >"$directory/log" 2>&1 </dev/null
    status=$?
    case $status in
    0) echo "ok - ${title//_/ }" ;;
    "$SKIPPED") echo "skip - ${title//_/ }: $(tail -n 1 "$directory/log")" ;;
    *)
        echo "not ok - ${title//_/ }"
        tail -n 40 "$directory/log" | sed 's/^/    /'
        ;;
    esac
    chmod -R u+rwX "$directory"
    rm -rf "$directory"
    ((status == 0 || status == SKIPPED))
}

run_tests() {
    local name failures=0
    set +e
    for name in $(compgen -A function test_); do
        [[ $name == *"${1-}"* ]] || continue
        # Not `run_one_test || ...`, which would switch `set -e` off inside the test.
        run_one_test "$name"
        failures=$((failures + $?))
    done
    ((failures == 0))
}
