#!/usr/bin/env bash
# Whole runs of each job, against a mock of AWS.
# shellcheck disable=SC2016 # the aws shim expands its faults
# shellcheck source=aws/instances.sh
source "$(dirname "$0")/aws/instances.sh"

test_a_run_gives_what_a_local_run_gives_whatever_its_files_are_called() {
    use_mock
    # shellcheck disable=SC2016 # these names must stay text
    local odd=$'-it\'s "$(touch hacked)" {} 100%0A é\n.txt' export='my $(lm) 1.arpa'
    touch "$MOCK/build-for-real"
    mkdir -p texts/deep objects remote
    write_text 1 300 >"./$odd"
    write_text 2 300 | gzip >texts/deep/a.txt.gz
    write_text 3 300 >texts/a.txt
    write_text 4 300 >objects/a.txt
    write_text 5 300 >ours.txt
    write_text 6 300 >piped.txt
    echo dog >'bad words'
    echo secret >texts/.hidden
    mock_aws s3 cp --quiet objects/a.txt "s3://$BUCKET/else where/a.txt"
    mock_aws s3 cp --quiet ours.txt "s3://$BUCKET/spillgram/kept/our text"
    spillgram --input "./$odd" texts objects ours.txt piped.txt --out-dir local --quiet \
        --exclude-words 'bad words' --arpa "local/$export" --combined local/en.combined
    echo '{}' | tee remote/4grams.json >remote/notes
    start_run --input "./$odd" texts "s3://$BUCKET/else where" --out-dir remote \
        --input "s3://$BUCKET/spillgram/kept/our text" <(cat piped.txt) \
        -- --exclude-words='bad words' --arpa "$export" --combined remote/en.combined
    await_shutdown
    await_waiter
    expect_same_model local remote
    expect_same_file "local/$export" "$export"
    [[ -e remote/notes && -z $(find . -name hacked) ]]
    expect_equal '' "$(<printed)"
    expect_text progress 'running the job'
    mock_aws s3 ls --recursive "$RUN/" >objects.txt
    expect_no_text objects.txt /work/
    expect_no_text objects.txt 'our text'
    expect_no_text objects.txt .hidden
    spillgram_aws logs "$RUN" >log
    expect_no_text log "$AWS_SECRET_ACCESS_KEY"
    expect_state "done"

    put_object "$RUN/out/bigrams.json" '{}'
    expect_failure 1 bigrams.json spillgram_aws download "$RUN" --out-dir remote
    expect_same_model local remote
    expect_failure 1 checksums spillgram_aws download "$RUN" --out-dir new/model
    expect_equal '' "$(find . -name new -o -name '.spillgram-download*')"
}

test_a_dump_gives_the_text_and_the_model_of_a_local_run() {
    use_mock
    bzip2 >dump.xml.bz2 <<END
<mediawiki><page><title>Cats</title><ns>0</ns><id>1</id><revision>
<text>The [[cat]] sat on the mat. $(write_text 1 20)</text></revision></page></mediawiki>
END
    spillgram wiki --input dump.xml.bz2 --out-dir local --order 2 --quiet
    start_run --input dump.xml.bz2 --out-dir new/remote -- wiki --order 2
    await_shutdown
    await_waiter
    expect_text new/remote/clean.txt 'The cat sat on the mat.'
    expect_same_model local new/remote
}

test_after_ctrl_c_the_same_run_carries_on_and_each_result_is_uploaded_once() {
    use_mock
    write_text 1 300 >text
    mkdir remote
    install -m 600 /dev/null kept.json
    ln -s ../kept.json remote/bigrams.json
    touch remote/counts.sqlite-wal
    # The job ends only when a checkpoint has sent its first result.
    stand_in load-normalized <<'END'
until grep -qs counts.sqlite "$MOCK/uploads"; do sleep 0.1; done
exec "$0.real" "$@"
END
    set_faults <<<'[[ $1$2$4 != s3cp--recursive || $5 == s3://* ]] || find "$5" -type f >>"$MOCK/uploads"'
    local command=("$ROOT/aws_ngrams.sh" run --endpoint-url "$MOCK_ENDPOINT" --bucket "$BUCKET"
        --input text --out-dir remote --poll 1s -- --workers 2)
    in_background "${command[@]}" 2>progress
    WAITER=$!
    boot_attempt 1
    wake_waiter
    kill -INT -- "-$WAITER"
    ! wait -f "$WAITER" || fail "it was not interrupted"
    "${command[@]}" 2>progress
    await_shutdown
    expect_text progress "carrying on with $RUN"
    expect_equal 1 "$(count_calls run-instances)"
    expect_equal 1 "$(grep -c '/counts.sqlite$' "$MOCK/uploads")"
    spillgram --input text --out-dir local --quiet
    [[ -L remote/bigrams.json && ! -e remote/counts.sqlite-wal ]]
    expect_same_model local remote
    expect_equal 600 "$(stat -c %a kept.json)"
}

test_what_stats_prints_comes_back() {
    use_mock
    printf 'Oslo;1.0\nLima;20.5\nOslo;-3.0\n' >rows
    RUN=$(spillgram_aws upload --bucket "$BUCKET" --input - -- stats <rows)
    spillgram_aws launch "$RUN"
    find_instance
    boot_instance
    await_shutdown
    spillgram_aws wait "$RUN"
    expect_equal '{Lima=20.5/20.5/20.5, Oslo=-3.0/-1.0/1.0}' "$(spillgram_aws download "$RUN")"
}

run_aws_tests "$@"
