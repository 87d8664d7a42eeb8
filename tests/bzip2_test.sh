#!/usr/bin/env bash
# The bzip2 decoder, on what bzip2 and lbzip2 write.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/lib.sh"

make_samples() {
    python3 - <<'END'
import random
chance = random.Random(1)
samples = {
    "empty": b"",
    "one": b"x",
    "periodic": b"abc" * 70000,
    "zeros": bytes(3000000),
    "every-run": b"".join(bytes([n % 256]) * n for n in range(1, 600)),
    "ends-in-a-run": b"abbbb",
    "noise": chance.randbytes(120000),
    "long-codes": bytes(chance.choices(range(256), [0.9**n for n in range(256)], k=120000)),
}
for number in range(20):
    alphabet = chance.randbytes(chance.choice([1, 2, 31, 33, 200]))
    pieces = (bytes([chance.choice(alphabet)]) * chance.choice([1, 1, 1, 3, 4, 5]) for _ in range(number * 150))
    samples[f"random-{number}"] = b"".join(pieces)
for name, content in samples.items():
    with open(name + ".in", "wb") as file:
        file.write(content)
END
}

test_data_of_any_shape_comes_back_whoever_compressed_it() {
    make_samples
    for compressor in bzip2 lbzip2; do
        "$compressor" -1 -kf ./*.in
        "$TOOLS/read_input" --print bytes ./*.bz2 | cmp - <(for file in ./*.bz2; do cat "${file%.bz2}"; done)
    done
}

test_the_largest_blocks_come_back() {
    seq 300000 >text
    for compressor in bzip2 lbzip2; do
        "$compressor" -9 -kf text
        "$TOOLS/read_input" --print bytes text.bz2 | cmp - text
    done
}

test_a_flipped_bit_or_a_cut_is_noticed_or_harmless() {
    seq 1000 | tee text | bzip2 >sound.bz2
    python3 - <<'END'
import random
chance = random.Random(2)
with open("sound.bz2", "rb") as file:
    sound = file.read()
for number in range(60):
    flipped = bytearray(sound)
    flipped[chance.randrange(10, 80 if number % 2 else len(sound))] ^= 1 << chance.randrange(8)
    with open(f"bad-{number}", "wb") as file:
        file.write(flipped if number % 5 else sound[: chance.randrange(4, len(sound))])
END
    local noticed=0
    for file in bad-*; do
        if "$TOOLS/read_input" --print bytes "$file" >decoded 2>stderr; then
            expect_same_file text decoded
        else
            expect_text stderr 'cut short or corrupt'
            noticed=$((noticed + 1))
        fi
    done
    ((noticed >= 50))
}

run_tests "$@"
