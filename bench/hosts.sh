#!/usr/bin/env bash
# The bytes that pass through the coordinator when two hosts build a model of $TEXT. The hosts are
# processes of this machine, so this measures traffic, before ssh wraps it, and no times.
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

write_hosts_file() {
    # shellcheck disable=SC2016 # that script expands it
    printf '#!/bin/sh\nshift; exec sh -c "$*"\n' >"$SCRATCH/login"
    chmod +x "$SCRATCH/login"
    printf "1/$SCRATCH/login %s\n" first second >"$SCRATCH/hosts"
}

main() {
    local text
    text=$(unpacked "${TEXT:?name a text file in TEXT}")
    write_hosts_file
    heading "traffic with two hosts, in GB for each GB of text"
    SPILLGRAM_REMOTE=$(printf %q "$ROOT/orchestrate.sh") \
        spillgram --quiet --input "$text" --out-dir "$SCRATCH/remote" --hosts "$SCRATCH/hosts"
    spillgram --quiet --input "$text" --out-dir "$SCRATCH/local"
    cmp "$SCRATCH"/{local,remote}/trigrams.json
    jq -r '.input_bytes as $text | def share(f): [f] | add / $text * 100 | round / 100;
        (.tasks | map(select(.host != "local")) | group_by(.stage)[]
            | "\(.[0].stage): reads \(share(.[].input_bytes)), writes \(share(.[].output_bytes))"),
        "sent \(share(.hosts[].sent_bytes)), received \(share(.hosts[].received_bytes))",
        "CPU seconds: \([.tasks[].cpu_seconds] | add | round), of them on the coordinator: \(
            [.tasks[] | select(.host == "local").cpu_seconds] | add * 10 | round / 10)"
        ' "$SCRATCH/remote/report.json"
}

main "$@"
