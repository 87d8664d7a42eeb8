"""Writes COPIES enciphered copies of a text, so that its vocabulary and n-grams keep growing.

usage: growing_text.py TEXT COPIES > BIG_TEXT

Each copy permutes the letters in its own way. It has the statistics of the original and shares
almost none of its words, which is harder on the merge than a real corpus of that size.
"""

import random
import sys
from string import ascii_lowercase


def cipher(seed: int) -> bytes:
    plain = ascii_lowercase.encode()
    letters = bytes(random.Random(seed).sample(plain, len(plain)))
    return bytes.maketrans(plain + plain.upper(), letters + letters.upper())


def main() -> None:
    for copy in range(int(sys.argv[2])):
        table = cipher(copy) if copy else None
        with open(sys.argv[1], "rb") as text:
            while block := text.read(1 << 24):
                sys.stdout.buffer.write(block.translate(table))


if __name__ == "__main__":
    main()
