"""Writes text that is hard on tokenizers to stdout.

usage: messy_text.py mixed|valid|nfd SEED   random pieces: any; valid UTF-8; the same in NFD
       messy_text.py characters             every character, in each place where it could matter
"""

import random
import sys
import unicodedata

WORDS = (
    "a I the The THE don't don’t rock'n'roll www WWW http com x C K \u212a 7 2024 x² café Été "
    "İstanbul ΟΔΟΣ Σ ΑΣ'Α straße Привет достопримечательность हिन्दी \u0958 می\u200cروم 한국어 "
    "日本語 ไทย 𐐀𐐁 twelveletter thirteenlette counterrevolutionary <s> </s> <unk> <skip> "
    "Mr mr. St. ST. K. U.S. e.g. No. It He 14. XIV. z.B. po' 'n 's l·l L ﬁrst ﺑﺎﺏ ﹰ דו ח ന\u0d4d "
    "Мо\u0301ре все\u0300 ѝ пʼять كي Ş απ' Irmak 😀 👍🏽 🇫🇷 1\ufe0f\u20e3 ©\ufe0f"
).split() + [letter * count for letter in "aé" for count in (30, 31, 47, 48)]
PUNCTUATION = [
    *".....,,?!;:''\"\"()[]{}>--__@@##+%/’“”«»—…。！।؟❤\u0301\u0323\ufe0f\u200d\u200c\xad",
    *"`´‘\x92·״|\u037e\u2011\u2060\u200f\u0640\u055e",
    *("://", "www.", "...", "\ufeff", "\0", "\x1a", "\x1c", "\x7f"),
]
SPACES = [*"\n\n\r\t\v\f\xa0\x85\u2003\u2028\u3000", "\r\n", " " * 70]
INVALID = [b"\xe9", b"\x80", b"\xc0\xaf", b"\xe2\x80", b"\xed\xa0\x80", b"\xf4\x90\x80\x80"]


def pieces(seed: int, with_invalid: bool) -> bytes:
    """Stretches of each density, from prose to fields that are longer than a window."""
    rng = random.Random(seed)
    groups = [[piece.encode() for piece in group] for group in (WORDS, PUNCTUATION, SPACES, " ")]
    text = [b"Enough valid text to open the file. " * 20]
    for _ in range(40):
        spacing = rng.choice([0, 1, 10, 30])
        weights = [20, rng.choice([2, 10, 40]), spacing / 5, spacing, with_invalid / 2]
        text += map(rng.choice, rng.choices([*groups, INVALID], weights, k=500))
    return b"".join(text)


def characters() -> bytes:
    """Of the great blocks of ideographs and syllables, whose members are alike, only some."""
    lines = []
    for character in map(chr, range(0x20000)):
        category = unicodedata.category(character)
        alike = category in ("Lo", "So") and not unicodedata.decomposition(character)
        if category not in ("Cn", "Cs", "Co") and not (alike and ord(character) % 50):
            lines.append(f"{character} a{character}b c.{character} d{character} e\n")
    return "".join(lines).encode()


def main() -> None:
    form = sys.argv[1]
    text = characters() if form == "characters" else pieces(int(sys.argv[2]), form == "mixed")
    if form == "nfd":
        text = unicodedata.normalize("NFD", text.decode()).replace("'", "’").encode()
    sys.stdout.buffer.write(text)


if __name__ == "__main__":
    main()
