#!/usr/bin/env bash
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/lib.sh"

# read_page DIR...: makes their page under the sanitizers, and leaves its text in `page`.
read_page() {
    local bin=$ROOT/build/sanitized/bin
    [[ -x $bin/report ]] || bin=$BIN
    SPILLGRAM_BIN=$bin spillgram report -- "$@" >paths 2>stderr || fail "$(<stderr)"
    expect_equal '' "$(<stderr)"
    python3 "$ROOT/tests/tools/page_text.py" "$1/report.html" >page
}

expect_line() {
    grep -qxF -- "$1" page || fail "expected the line '$1' in: $(<page)"
}

# made_up_run DIR [FILTER]: a report with round figures, changed by a filter of jq.
made_up_run() {
    mkdir -p "$1"
    jq "${2:-.}" >"$1/report.json" <<'END'
{"version": 1, "job": "ngrams", "started": 86400, "seconds": 10, "input_bytes": 104857600,
 "input_files": 1, "inputs": [{"name": "corpus.txt", "bytes": 104857600}],
 "settings": {"workers": 4, "order": 3}, "totals": {"unigrams": 1005, "bigrams": 2000030},
 "stages": [{"name": "count", "seconds": 8, "cpu_seconds": 28, "peak_memory_bytes": 3145728,
             "input_bytes": 104857600, "output_bytes": 2048, "tasks": 4},
            {"name": "score", "seconds": 2, "cpu_seconds": 2}],
 "tasks": [{"name": "count-0", "stage": "count", "seconds": 7, "cpu_seconds": 7},
           {"name": "count-1", "stage": "count", "seconds": 7, "cpu_seconds": 7},
           {"name": "count-2", "stage": "count", "seconds": 7, "cpu_seconds": 7},
           {"name": "count-3", "stage": "count", "seconds": 7, "cpu_seconds": 7}],
 "throughput": [{"seconds": 1, "bytes_per_second": 9000000000, "memory_bytes": 1},
                {"seconds": 4, "bytes_per_second": 20971520, "memory_bytes": 3145728},
                {"seconds": 8, "bytes_per_second": 10485760, "memory_bytes": 3145728},
                {"seconds": 10, "bytes_per_second": 0, "memory_bytes": 1}],
 "zipf": [[1, 100], [10, 10], [100, 1]], "warnings": [],
 "samples": [{"context": "see you", "support": 1234, "followers": ["soon", "later"]}]}
END
}

test_a_page_names_the_bottleneck_and_gives_the_figures() {
    made_up_run run
    read_page run
    expect_equal run/report.html "$(<paths)"
    expect_text page 'The bottleneck is count: 8.00 s, or 80% of the time in all stages.'
    expect_text page 'it kept 3.5 cores busy, with --workers 4.'
    expect_text page 'ngrams job · 1970-01-02 00:00 UTC'
    expect_line 'Speed | 10.0 MB/s'
    expect_line 'count | 8.00 s | 3.5 | 3.0 MB | 100 MB | 2.0 KB | 4'
    expect_line '2,000,030'
    expect_line 'see you | soon later | 1,234'
    expect_line '7 charts'
}

test_the_chart_of_ngrams_has_a_bar_for_every_order() {
    made_up_run run '.totals += {"6grams": 6006, "10grams": 1010}'
    read_page run
    expect_line 6grams
    expect_line 6,006
    expect_line 10grams
    expect_line 1,010
}

test_a_burst_does_not_set_the_scale_of_the_throughput() {
    made_up_run run
    read_page run
    expect_line '40 MB/s'
    expect_no_text page 'GB/s'
    expect_text page 'Short bursts are cut off'
}

test_a_lone_task_and_waiting_are_told_from_a_busy_cpu() {
    made_up_run lone '.tasks |= .[:1]'
    read_page lone
    expect_text page 'One task, count-0, took 7.00 s of that'
    made_up_run waiting '.tasks[].cpu_seconds = 1.75'
    read_page waiting
    expect_text page 'computed for only 25% of their time'
}

test_several_runs_are_compared_with_the_first() {
    made_up_run before
    made_up_run after '.seconds = 4 | .stages[0].seconds = 1.5 | .settings.workers = 8 |
        .totals.unigrams = 3015 | .totals.trigrams = 7 | .samples[0].followers[1] = "there"'
    read_page before after
    expect_same_file before/report.html after/report.html
    expect_line '2.5 times as fast as before: 4.00 s against 10.0 s. The largest change is in count, from 8.00 s to 1.50 s.'
    expect_text page 'The bottleneck is score: 2.00 s'
    expect_line 'Time | 10.0 s | 4.00 s −60%'
    expect_line 'workers | 4 | *8'
    expect_line 'order | 3 | 3'
    expect_line 'unigrams | 1,005 | 3,015 ×3.0'
    expect_line 'trigrams | – | 7'
    expect_line 'see you | soon *there | 1,234'
}

test_reused_work_does_not_pass_for_speed() {
    made_up_run a/model
    made_up_run b/model '.seconds = 0.1 | .stages[].reused = true | .tasks[].reused = true'
    read_page a/model b/model
    expect_text page 'About as fast as a/model: 10.0 s against 10.0 s in all stages'
    expect_line 'Speed | 10.0 MB/s | 10.0 MB/s'
}

# shellcheck disable=SC2016 # they must not be expanded
test_words_and_file_names_stay_text() {
    local word='<script>"`touch${IFS}ran`"&amp;%s' name='<img src=x>"'\''`touch ran` $(touch ran)'
    printf 'a b %s\na b x\001y\n' "$word" "$word" "$word" >"$name.txt"
    printf 'caf\xe9\n' >>"$name.txt"
    spillgram --quiet --tokenizer whitespace --input "$name.txt" --out-dir "$name"
    made_up_run $'odd\n\xff' '.stages[0].name = "`touch ran`\"\nsystem \"touch ran\"<b>"'
    read_page "$name" $'odd\n\xff'
    expect_line "$name → odd␊�"
    expect_text page "a b | $word x␁y"
    expect_text page "1 invalid UTF-8 byte, the first on line 7 of $name.txt"
    [[ ! -e ran ]]
}

test_wiki_and_stats_runs_and_a_run_of_one_stage_have_pages() {
    echo '<mediawiki><page><title>A</title><revision><text>The cat sat on the mat.</text>
        </revision></page></mediawiki>' >dump.xml
    spillgram wiki --quiet --input dump.xml --out-dir wiki --no-sqlite
    printf 'a;1\nb;2\nb;3\n' | spillgram stats --quiet --input - --out-dir stats >/dev/null
    spillgram --quiet --input dump.xml --out-dir split --stage split
    read_page wiki
    expect_line 'articles | 1'
    expect_line 'words | 6'
    expect_line 'Zipf curve'
    read_page stats
    expect_line 'rows | 3'
    expect_no_text page 'Zipf'
    read_page split wiki stats
    expect_line 'words | – | 6 | –'
    expect_text page 'The jobs differ.'
}

test_any_values_in_a_report_give_a_page() {
    local round
    RANDOM=8
    for round in 1 2 3 4 5 6; do
        # shellcheck disable=SC2016 # jq's variables
        made_up_run "run$round" "$RANDOM"' as $seed | [0, -1, 1e300, 1e-320, "<x>", null, [], {}] as $odd |
            reduce ([paths(scalars)] | .[1:] | to_entries[]) as $leaf (.;
                (($leaf.key + 1) * $seed % 8191 % 20) as $pick |
                if $pick < 8 then setpath($leaf.value; $odd[$pick]) else . end)'
    done
    made_up_run bare '{stages: []}'
    for round in 1 2 3 4 5 6; do
        read_page "run$round"
    done
    read_page bare
    read_page run? bare
    ! grep -wiE 'nan|inf' page
}

test_output_names_the_only_file_written() {
    made_up_run run
    expect_equal 'my page.html' "$(spillgram report run --output 'my page.html')"
    [[ -s 'my page.html' && ! -e run/report.html ]]
}

test_what_is_no_report_is_refused_and_the_old_page_stays() {
    made_up_run run
    echo old >run/report.html
    expect_failure 2 '--out-dir' spillgram report
    expect_failure 2 'at most 12 runs' spillgram report run{,,,,,,,,,,,,}
    expect_failure 1 'there is no absent/report.json' spillgram report run absent
    made_up_run other '.version = 2'
    expect_failure 1 'newer spillgram' spillgram report run other
    echo '[1]' >other/report.json
    expect_failure 1 "not a job's report" spillgram report run other
    head -n 3 run/report.json >other/report.json
    expect_failure 1 'other/report.json, line 4' spillgram report run other
    expect_failure 1 'gnuplot-nox' env PATH=/absent "$BIN/report" run
    expect_equal old "$(<run/report.html)"
}

test_the_page_replaces_no_file_but_a_page() {
    spillgram --quiet --input "$ROOT/sample/messages.txt" --out-dir model --no-sqlite
    expect_failure 2 'is no web page' spillgram report model --output model/trigrams.json
    spillgram report model --output page
    spillgram report model --output page
}

run_tests "$@"
