"""Writes a seeded text with a small, skewed vocabulary, so that it has repeats and many ties.

usage: random_corpus.py SEED LINES [dirty]
"""

import random
import sys

ODD_WORDS = ["Café", "don't", "I", "1984", "a@b.org", 'say"', "back\\slash", "ёж", "<s>", "x" * 40]
DIRT = [b"\xff", b"\xe2\x84\xaa", b"\xc2\xa0", b"\r", b"\x00", b"\x1c", b"\xe2\x80", b"\t", b"\n\n"]


def main():
    rng = random.Random(int(sys.argv[1]))
    lines, dirty = int(sys.argv[2]), len(sys.argv) > 3
    size = rng.randint(5, 10 + lines // 3)
    words = ["".join(rng.choices("abcdefgh", k=rng.randint(1, 5))) for _ in range(size)]
    words[4:4] = ODD_WORDS
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    for _ in range(lines):
        for word in rng.choices(words, weights, k=rng.randint(0, 14)):
            word = word.title() if rng.random() < 0.1 else word
            sys.stdout.buffer.write(word.encode())
            if dirty and rng.random() < 0.1:
                sys.stdout.buffer.write(rng.choice(DIRT) + rng.choice([b"", b"k"]))
            sys.stdout.buffer.write(rng.choices([b" ", b". ", b", "], [20, 1, 1])[0])
        sys.stdout.buffer.write(b"\n")


main()
