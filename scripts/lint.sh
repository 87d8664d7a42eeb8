#!/usr/bin/env bash
# Runs the formatters and linters on the files named, or on all of the project's.
# usage: lint.sh [--fix] [FILE...]
set -euo pipefail

c_files=() shell_files=() python_files=()

classify() {
    local file first_line
    for file; do
        [[ -f $file ]] || continue
        case $file in
        tests/fixtures/* | tests/fuzz/corpus/*) ;;
        *.c | *.h) c_files+=("$file") ;;
        *.sh | *.bash) shell_files+=("$file") ;;
        *.py) python_files+=("$file") ;;
        *)
            read -r first_line <"$file" || true
            [[ $first_line != '#!'*sh ]] || shell_files+=("$file")
            ;;
        esac
    done
}

reformat() {
    ((${#c_files[@]} == 0)) || clang-format -i "${c_files[@]}"
    ((${#shell_files[@]} == 0)) || shfmt -w "${shell_files[@]}"
    ((${#python_files[@]} == 0)) || black -q -l 100 "${python_files[@]}"
}

check_c() {
    local -a flags
    eval "flags=($(make -s print-cflags))"
    clang-format --dry-run -Werror "${c_files[@]}" || return
    printf '%s\n' "${c_files[@]}" | sed -n '/\.c$/p' |
        xargs -r -P "$(nproc)" -I {} clang-tidy --quiet {} -- "${flags[@]}" 2>&1 |
        sed -n '/error: /{N;p;}'
}

check_shell() {
    shfmt -d "${shell_files[@]}" &&
        printf '%s\n' "${shell_files[@]}" | xargs -P "$(nproc)" -n 8 shellcheck
}

check_python() {
    black -q -l 100 --check --diff "${python_files[@]}" &&
        mypy --cache-dir build/mypy --no-error-summary "${python_files[@]}"
}

main() {
    local fix=false status=0
    cd "$(dirname "${BASH_SOURCE[0]}")/.."
    if [[ ${1-} == --fix ]]; then
        fix=true
        shift
    fi
    local -a files=("$@")
    (($#)) || mapfile -t files < <(git ls-files --cached --others --exclude-standard)
    classify "${files[@]}"
    ! $fix || reformat
    ((${#c_files[@]} == 0)) || check_c || status=1
    ((${#shell_files[@]} == 0)) || check_shell || status=1
    ((${#python_files[@]} == 0)) || check_python || status=1
    return "$status"
}

main "$@"
