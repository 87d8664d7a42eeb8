#!/usr/bin/env bash
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/lib.sh"
source "$ROOT/packaging/proofs/every_job.sh"

unset SPILLGRAM_BIN MAKEFLAGS

make_here() {
    make -s -C "$ROOT" --assume-old=all "$@"
}

# expect_completion EXPECTED WORD...: the last word is being completed.
expect_completion() {
    local -a COMP_WORDS=("${@:2}") COMPREPLY
    local COMP_CWORD=$(($# - 2))
    _spillgram "$2" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    expect_equal "$1" "${COMPREPLY[*]}"
}

test_an_installed_tree_runs_every_job_after_a_move() {
    local stage="$PWD/it's a \"stage\""
    (umask 077 && make_here install DESTDIR="$stage" PREFIX=/opt/x)
    expect_equal '' "$(find "$stage" ! -type l ! -perm -o=r -o -type d ! -perm -o=x)"
    expect_equal '' "$(grep -rlF -e "$stage" -e "$ROOT/" "$stage")"
    mv "$stage/opt/x" 'moved tree'
    PATH="$PWD/moved tree/bin:$PATH"
    expect_equal "spillgram $(<"$ROOT/VERSION")" "$(command spillgram --version)"
    expect_equal "spillgram $(<"$ROOT/VERSION")" "$(spillgram-aws --version)"
    run_every_job 'moved tree/bin/spillgram' "$ROOT/sample/messages.txt"
    expect_equal "$(spillgram predict --model model --json 'see you')" "$(<predict.json)"
    expect_equal 100000 "$(jq .totals.rows stats/report.json)"
    command spillgram report wiki
    "$ROOT/scripts/source-archive.sh" source.tar.gz
    expect_same_file source.tar.gz 'moved tree/lib/spillgram/source.tar.gz'
}

test_a_second_install_replaces_the_first_and_uninstall_removes_only_ours() {
    mkdir -p prefix/lib/spillgram/bin elsewhere
    ln -s ../elsewhere prefix/bin
    touch prefix/lib/spillgram/{source.tar.gz,bin/outdated} elsewhere/other
    HOME=$PWD make_here install PREFIX=\~/prefix
    [[ ! -e prefix/lib/spillgram/bin/outdated ]]
    prefix/bin/spillgram generate --rows 1
    make_here uninstall PREFIX="$PWD/prefix"
    expect_equal elsewhere/other "$(find prefix/{lib,share} elsewhere ! -type d)"
    expect_equal '' "$(find . -name 'spillgram*')"
}

test_a_checkout_in_the_place_of_the_installation_is_left_alone() {
    mkdir -p lib/spillgram
    touch lib/spillgram/Makefile
    expect_failure 2 'not an installed spillgram' make_here install PREFIX="$PWD"
    expect_failure 2 'not an installed spillgram' make_here uninstall PREFIX="$PWD"
    [[ -e lib/spillgram/Makefile ]]
}

# expect_in_manual NAME SCRIPT COMMAND...
expect_in_manual() {
    local command flag
    ln -s "$ROOT/$2" "$1"
    "$ROOT/packaging/manual.sh" "./$1" >"$1.1"
    mandoc -T lint -W warning "$1.1"
    mandoc -T ascii -O width=200 "$1.1" | sed 's/.\x08//g' >"$1.txt"
    for command in "${@:3}"; do
        grep -qx "   $command" "$1.txt" || fail "$1.1 has no section on $command"
        for flag in $("./$1" "$command" --help | grep -o '^  --[a-z-]*'); do
            grep -qE "^ +$flag( |\$)" "$1.txt" || fail "$1.1 lacks $flag of $command"
        done
    done
}

test_the_man_pages_have_every_command_and_flag() {
    expect_in_manual spillgram orchestrate.sh ngrams wiki stats predict prob mnemonic eval \
        score convert mix generate status report
    expect_in_manual spillgram-aws aws_ngrams.sh setup run upload launch wait status logs download \
        cancel watchdog install-cron
    expect_text spillgram.txt "spillgram predict --model model 'see you'"
}

test_completion_offers_commands_flags_and_choices() {
    local main=$ROOT/orchestrate.sh aws=$ROOT/aws_ngrams.sh
    source "$ROOT/packaging/completion.bash"
    trap - ERR
    set +e
    expect_completion 'predict prob' "$main" pr
    expect_completion '--smoothing' "$main" --smo
    expect_completion '--memory' "$main" --input a --mem
    expect_completion '--tokenizer --top' "$main" predict --t
    expect_completion 'kn mkn legacy' "$main" --smoothing ''
    expect_completion 'words whitespace' "$main" wiki --tokenizer w
    expect_completion 'json' "$main" stats --format = j
    expect_completion 'split score' "$main" ngrams --stage s
    expect_completion '' "$main" predict --top ''
    expect_completion '' "$main" nonsense --t
    expect_completion 'wait watchdog' "$aws" wa
    expect_completion '--max-idle' "$aws" watchdog --max
}

test_the_package_declares_its_needs_and_runs_when_unpacked() {
    local need
    "$ROOT/packaging/deb.sh" . "$BIN"/* >path
    expect_equal spillgram "$(dpkg-deb --field "$(<path)" Package)"
    expect_equal "$(<"$ROOT/VERSION")" "$(dpkg-deb --field "$(<path)" Version)"
    dpkg-deb --field "$(<path)" Depends >depends
    for need in 'libc6 (>=' libsqlite3-0 libjansson4 ', parallel' ', gnuplot-nox'; do
        expect_text depends "$need"
    done
    expect_equal root/root "$(dpkg-deb --contents "$(<path)" | awk '{print $2}' | sort -u)"
    dpkg-deb --raw-extract "$(<path)" tree
    (cd tree && md5sum --quiet --check DEBIAN/md5sums)
    expect_equal 3 "$(tree/usr/bin/spillgram generate --rows 3 | wc -l)"
    [[ -s tree/usr/share/man/man1/spillgram-aws.1.gz && -s tree/usr/share/doc/spillgram/copyright ]]
}

run_tests "$@"
