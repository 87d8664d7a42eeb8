#!/usr/bin/env bash
# Runs the C tests and every job on an emulated aarch64 and on an emulated x86-64 of the first
# generation, and compares all results with this CPU's. other_cpus.sh installs what it needs.
# usage: emulate.sh [TEXT]
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/debian.sh"
source "$ROOT/packaging/proofs/every_job.sh"

readonly RESULTS=$ROOT/build/emulated
readonly OLD_X86=(qemu-x86_64 -cpu qemu64)

results_with() (
    export SPILLGRAM_BIN=$2
    mkdir -p "$RESULTS/$1"
    cd "$RESULTS/$1"
    run_every_job "$ROOT/orchestrate.sh" "$TEXT"
    "$ROOT/orchestrate.sh" --quiet --input "$TEXT" --out-dir legacy --legacy
)

# wrap_programs FROM TO EMULATOR...: so that the kernel need not know the emulator.
wrap_programs() {
    local program
    mkdir -p "$2"
    for program in "$1"/*; do
        printf '#!/bin/bash\nexec %s"$@"\n' "$(printf '%q ' "${@:3}" "$program")" |
            install /dev/stdin "$2/${program##*/}"
    done
}

# prove NAME BUILD EMULATOR...
prove() {
    local name=$1 build=$ROOT/$2 test
    for test in "$build"/tests/*_test; do
        "${@:3}" "$test" || fail "${test##*/} fails on $name"
    done
    wrap_programs "$build/bin" "$RESULTS/$name-bin" "${@:3}"
    results_with "$name" "$RESULTS/$name-bin"
    diff -r -q -x work -x .spillgram -x report.json "$RESULTS/native" "$RESULTS/$name" ||
        fail "results differ on $name"
    echo "proved: the C tests pass on $name, and every job's results have the same bytes"
}

check_that_avx2_is_refused() {
    gcc -x c -o "$RESULTS/avx2" - <<<'int main(void) { __asm__("vpaddd %ymm0, %ymm0, %ymm0"); }'
    qemu-x86_64 -cpu max "$RESULTS/avx2"
    if (ulimit -c 0 && "${OLD_X86[@]}" "$RESULTS/avx2") 2>/dev/null; then
        fail "${OLD_X86[*]} runs AVX2 instructions, so it cannot show that none is used"
    fi
}

main() {
    TEXT=$(realpath -- "${1:-$ROOT/sample/messages.txt}")
    cd "$ROOT"
    rm -rf "$RESULTS"
    make -s -j"$(nproc)" all unit-tests >/dev/null
    make -s -j"$(nproc)" BUILD=build/aarch64 CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar \
        all unit-tests >/dev/null
    results_with native "$ROOT/build/bin"
    prove aarch64 build/aarch64 qemu-aarch64
    check_that_avx2_is_refused
    prove x86-64-without-avx2 build "${OLD_X86[@]}"
}

main "$@"
