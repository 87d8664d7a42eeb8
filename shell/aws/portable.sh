# shellcheck shell=bash
# What GNU's tools would do in one option. The launcher also runs on a Mac, whose tools are BSD's.

SHA256_COMMAND=(sha256sum)
command -v sha256sum >/dev/null || SHA256_COMMAND=(shasum -a 256)

parent_of() {
    local path=${1%/}
    [[ $path == */* ]] || path=./$path
    path=${path%/*}
    printf '%s' "${path:-/}"
}

# An absolute path with no link in it. Its last parts need not exist.
physical_path() {
    local path=$1 target hops
    [[ $path == /* ]] || path=$PWD/$path
    for ((hops = 0; hops < 40; hops++)); do
        [[ -L $path ]] || break
        target=$(readlink "$path")
        [[ $target == /* ]] || target=${path%/*}/$target
        path=$target
    done
    if [[ -d $path ]]; then
        (cd -P "$path" && printf '%s' "$PWD")
    else
        path=${path%/} target=$(physical_path "$(parent_of "$path")")
        printf '%s' "${target%/}/${path##*/}"
    fi
}

# Prints the SHA-256 of stdin.
sha256() {
    "${SHA256_COMMAND[@]}" | cut -c 1-64
}

utc_time() {
    TZ=UTC0 printf '%(%Y-%m-%dT%H:%M:%SZ)T' "$1"
}

# read_time VARIABLE TIME: Unix time from the CLI's 2025-01-31T09:00:00.000Z or ...+01:00.
read_time() {
    local pattern='^([0-9]{4})-([0-9]{2})-([0-9]{2})T([0-9]{2}):([0-9]{2}):([0-9]{2})(\.[0-9]+)?'
    [[ $2 =~ $pattern(Z|([-+])([0-9]{2}):([0-9]{2}))$ ]] || return
    local -a part=("${BASH_REMATCH[@]}")
    # Years start in March here, so that a leap day comes last.
    local month=$(((10#${part[2]} + 9) % 12)) year days
    year=$((10#${part[1]} - month / 10))
    days=$((year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + 10#${part[3]}))
    local offset=$((${part[9]}1 * (10#${part[10]:-0} * 60 + 10#${part[11]:-0})))
    printf -v "$1" %d \
        $(((((days - 719469) * 24 + 10#${part[4]}) * 60 + 10#${part[5]} - offset) * 60 + 10#${part[6]}))
}

# copy_mode FROM TO
copy_mode() {
    local listing mode
    listing=$(ls -ldn "$1")
    mode=u=${listing:1:3},g=${listing:4:3},o=${listing:7:3}
    chmod "${mode//[-sStT]/}" "$2"
}

# A lock is a link to the number of its holder, so that of a killed command is taken over.
take_lock() {
    local holder lock=${TMPDIR:-/tmp}/spillgram-aws.$UID.$1.holder
    until ln -s $$ "$lock" 2>/dev/null; do
        holder=$(readlink "$lock") || [[ -w ${lock%/*} ]] || die "cannot write in ${lock%/*}"
        if [[ -z $holder ]] || kill -0 "$holder" 2>/dev/null; then sleep 1; else rm -f "$lock"; fi
    done
    HELD_LOCK=$lock
}

release_lock() {
    rm -f "$HELD_LOCK"
    HELD_LOCK=''
}
