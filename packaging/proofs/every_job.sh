# shellcheck shell=bash
# One run of every job and query, for the proofs and the tests of installed trees.

dump_of() {
    echo '<mediawiki><page><title>Text</title><ns>0</ns><revision><text>'
    head -n 2000 "$1" | sed 's/&/\&amp;/g; s/</\&lt;/g; s/>/\&gt;/g; G'
    echo '</text></revision></page></mediawiki>'
}

# run_every_job SPILLGRAM TEXT: leaves all results in the current directory.
run_every_job() {
    local spillgram=$1 text=$2
    "$spillgram" --quiet --input "$text" --out-dir model --order 4 --smoothing mkn --shards 2 \
        --counts-tsv --arpa model/model.arpa --combined model/words.combined \
        --pack model/model.sgm
    "$spillgram" convert --quiet --model model/model.arpa --pack fast.sgm --pack-layout fast
    dump_of "$text" | bzip2 >dump.xml.bz2
    "$spillgram" wiki --quiet --input dump.xml.bz2 --out-dir wiki
    "$spillgram" generate --rows 100000 --seed 1 >rows.txt
    "$spillgram" stats --quiet --input rows.txt --out-dir stats --format json >stats.json
    "$spillgram" predict --model model --json 'see you' >predict.json
    "$spillgram" prob --model model --json 'thank you' >prob.json
    "$spillgram" mnemonic --model model --json 733968 >mnemonic.json
    "$spillgram" eval --model model --json --input wiki/clean.txt >eval.json
}
