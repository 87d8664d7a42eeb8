#!/usr/bin/env bash
# Replays the seeds of every fuzz target, among them each input that once broke it.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/lib.sh"

test_every_fuzz_target_passes_its_seeds() {
    local source name
    for source in "$ROOT"/tests/fuzz/*_fuzz.c; do
        name=$(basename "$source" _fuzz.c)
        "$ROOT/build/sanitized/replays/$name" "$ROOT/tests/fuzz/corpus/$name"/*
    done
}

run_tests "$@"
