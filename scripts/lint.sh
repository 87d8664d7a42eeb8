#!/usr/bin/env bash
# Runs the formatters and linters on the files named, or on all of the project's.
# usage: lint.sh [--fix] [FILE...]
set -euo pipefail

# Debian's is too old for private fields.
readonly ESLINT=eslint@8.57.1

c_files=() shell_files=() python_files=() js_files=() java_files=()

classify() {
    local file first_line
    for file; do
        [[ -f $file ]] || continue
        case $file in
        tests/fixtures/* | tests/fuzz/corpus/*) ;;
        *.c | *.h) c_files+=("$file") ;;
        *.sh | *.bash) shell_files+=("$file") ;;
        *.py | *.pyi) python_files+=("$file") ;;
        *.js | *.mjs) js_files+=("$file") ;;
        *.java) java_files+=("$file") ;;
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
    ((${#js_files[@]} + ${#java_files[@]} == 0)) || clang-format -i "${js_files[@]}" "${java_files[@]}"
}

check_c() {
    local -a flags
    eval "flags=($(make -s print-cflags print-binding-includes))"
    clang-format --dry-run -Werror "${c_files[@]}" && scripts/check-includes.sh "${c_files[@]}" || return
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
        MYPYPATH=bindings/python mypy --cache-dir build/mypy --no-error-summary "${python_files[@]}"
}

# tsc and javac check the types when they build the packages.
check_js() {
    clang-format --dry-run -Werror "${js_files[@]}" &&
        npx --yes "$ESLINT" --no-eslintrc -c scripts/eslint.json "${js_files[@]}"
}

check_java() {
    clang-format --dry-run -Werror "${java_files[@]}" && checkstyle -c scripts/checkstyle.xml "${java_files[@]}"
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
    ((${#js_files[@]} == 0)) || check_js || status=1
    ((${#java_files[@]} == 0)) || check_java || status=1
    return "$status"
}

main "$@"
