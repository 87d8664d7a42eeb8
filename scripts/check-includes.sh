#!/usr/bin/env bash
# Refuses an include that points sideways or up; docs/internals/architecture.md has the layers.
# usage: check-includes.sh FILE...    with paths from the repository's top
set -euo pipefail

awk -F '["<>]' '
    function top(path) { return path ~ /\// ? substr(path, 1, index(path, "/") - 1) : "" }
    function is_allowed(from, to) {
        if ($2 ~ /\.\./) return 0
        if (from == "tests" || from == "bench" || to == "" || to == from) return 1
        if (from == "lib" || from == "bindings" || from == "examples") return 0
        return to == "lib" || to == "common"
    }
    /^#[ \t]*include[ \t]*"/ && !is_allowed(top(FILENAME), top($2)) {
        printf "%s:%d: error: %s/ may not include %s\n", FILENAME, FNR, top(FILENAME), $2
        failed = 1
    }
    END { exit failed }' "$@"
