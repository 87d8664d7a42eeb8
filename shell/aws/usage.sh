# shellcheck shell=bash
# The text of --help.

readonly COMMANDS=(setup run upload launch wait status logs download cancel watchdog install-cron)

# Sets SYNOPSIS, PURPOSE, EXAMPLE, and FLAGS to those that the command takes beside the common ones.
describe_command() {
    local launch=(--instance-type --max-runtime --on-demand --disk-size --image-id --subnet-id)
    local run=s3://my-corpora/spillgram/20250131-090000-1a2b3c4d
    SYNOPSIS=RUN EXAMPLE=$run FLAGS=()
    case $1 in
    setup)
        SYNOPSIS='--bucket B' EXAMPLE='--bucket my-corpora --region eu-west-1'
        PURPOSE='make the bucket and the role; harmless to repeat'
        FLAGS=(--bucket --subnet-id)
        ;;
    run)
        SYNOPSIS='--bucket B --input INPUT... --out-dir DIR [-- JOB ARGS]'
        EXAMPLE='--bucket my-corpora --input corpus.txt.gz --out-dir model -- --order 4'
        PURPOSE='upload, launch, wait and download'
        FLAGS=(--bucket --input --out-dir "${launch[@]}" --max-relaunches --poll --dry-run)
        ;;
    upload)
        SYNOPSIS='--bucket B --input INPUT... [-- JOB ARGS]'
        EXAMPLE='--bucket my-corpora --input s3://dumps/enwiki.xml.bz2 -- wiki'
        PURPOSE='put the source and the inputs into S3, and print the RUN'
        FLAGS=(--bucket --input --dry-run)
        ;;
    launch)
        EXAMPLE+=' --instance-type m7g.4xlarge,m6g.4xlarge'
        PURPOSE='start an instance, which redoes only unfinished tasks'
        FLAGS=("${launch[@]}" --poll --dry-run)
        ;;
    wait)
        EXAMPLE+=' --out-dir model'
        PURPOSE='show progress until the end, and relaunch after a reclaim'
        FLAGS=(--out-dir "${launch[@]}" --max-relaunches --poll)
        ;;
    status) PURPOSE='tell the state of a run, and why it ended' FLAGS=(--json) ;;
    logs) PURPOSE="print the instances' logs" ;;
    download)
        EXAMPLE+=' --out-dir model'
        PURPOSE='fetch and verify the results, into --out-dir or ./ID'
        FLAGS=(--out-dir)
        ;;
    cancel) PURPOSE='end the instance; finished tasks are kept' ;;
    watchdog)
        SYNOPSIS='' EXAMPLE='--max-idle 3h --dry-run'
        PURPOSE='end our instances in the region that make no output'
        FLAGS=(--max-idle --dry-run)
        ;;
    install-cron)
        SYNOPSIS='' EXAMPLE='--region eu-west-1'
        PURPOSE='have cron run the watchdog every 10 minutes'
        FLAGS=(--max-idle --remove --dry-run)
        ;;
    *) return 1 ;;
    esac
}

flag_help() {
    cat <<END
  --bucket B             the bucket; runs lie under its prefix spillgram/
  --input INPUT...       files, directories, - for stdin, s3:// objects or prefixes; may repeat
  --out-dir DIR          where the results go
  --instance-type T,...  types to try in turn, x86-64 or arm64 (8 vCPUs and 32 GiB, then smaller)
  --max-runtime TIME     an instance shuts itself down after this long (24h)
  --on-demand            pay the full price for an instance that is not reclaimed
  --disk-size SIZE       the instance's disk (from the size of the input)
  --image-id AMI         the image (the newest official Debian 12)
  --subnet-id S,...      subnets that reach the internet (those of the default network)
  --max-relaunches N     how often a reclaimed instance is replaced (5)
  --poll TIME            the pause between two looks at the run (10s)
  --max-idle TIME        how long an instance may go without output (3h)
  --json                 print one JSON object
  --remove               take the entry out of the crontab again
  --dry-run              print what would be done, and change nothing
  --region NAME          the region (a run's own, or else the AWS CLI's)
  --profile NAME         the AWS CLI's profile
  --endpoint-url URL     another endpoint than AWS's, for the instance too
  --quiet                print no progress
END
}

takes_flag() {
    [[ " ${FLAGS[*]} --region --profile --endpoint-url --quiet " == *" $1 "* ]]
}

print_command_usage() {
    local line flag
    printf 'usage: %s\n\n%s.\n\n' "$PROGRAM $1 [FLAG...]${SYNOPSIS:+ $SYNOPSIS}" "${PURPOSE^}"
    while IFS= read -r line; do
        read -r flag _ <<<"$line"
        ! takes_flag "$flag" || echo "$line"
    done < <(flag_help)
    printf '\nexample:\n  %s\n' "$PROGRAM $1 $EXAMPLE"
}

print_usage() {
    local command
    printf 'usage: %s COMMAND [FLAG...]\n\nRuns a job on an EC2 spot instance.\n\n' "$PROGRAM"
    for command in "${COMMANDS[@]}"; do
        describe_command "$command"
        printf '  %-14s%s\n' "$command" "$PURPOSE"
    done
    cat <<END

A RUN is its address, s3://BUCKET/spillgram/ID. JOB ARGS are those of a local job: ngrams (the
default), wiki or stats, and its flags. '$PROGRAM COMMAND --help' lists a command's flags.

example:
  $PROGRAM setup --bucket my-corpora
  $PROGRAM run --bucket my-corpora --input corpus.txt.gz --out-dir model -- --order 4
END
}
