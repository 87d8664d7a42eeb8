"""The three tokenizers of docs/text.md, written for clarity and with no thought of speed.

usage: tokenizers.py words|whitespace|legacy FILE
"""

import re
import sys
import unicodedata
from collections.abc import Iterator
from functools import cache

START, END, SKIP = "<s>", "</s>", "<skip>"
WIDE_STOPS = "\u3002\uff01\uff0e\uff1f\uff61"
STOPS = (
    ".?!\u0589\u061d\u061e\u061f\u06d4\u0700\u0701\u0702\u07f9\u0964\u0965\u0f0d\u0f0e\u104b"
    "\u1362\u1367\u1368\u166e\u17d4\u17d5\u1803\u1809\u1c7e\u1c7f\u203c\u203d\u2047\u2048\u2049"
    "\ua4ff\ua60e\ua60f\uabeb\ufe52\ufe56\ufe57"
)

# The patterns match a line's shape, which has one ASCII character for each of the line's: a letter
# (a, or w for itself), 0 a digit or an invalid byte, m a mark, j a joiner, c a closer, s a stop
# that is no ASCII, S a wide stop, x anything else. ASCII punctuation stands for itself.
RUN = r"[aw0](?:j*[aw0m]|'[aw0])*+"
MAIL = rf"{RUN}(?:_*[.+%-]?_*{RUN})*+_*@_*{RUN}(?:_*[.-]?_*{RUN})*"
TAG = rf"[@#]_*{RUN}(?:_*\.?_*{RUN})*"
ITEM = re.compile(
    rf"(?P<url>{RUN}://|www\.(?=[aw0]))|(?P<address>{MAIL}|{TAG})|(?P<run>{RUN})"
    r"|(?P<stop>S|[.?!s][.?!scj'\")\]}]*(?= |$))"
)


@cache
def shape_of(character: str) -> str:
    category = unicodedata.category(character)
    if character in "wW":
        return "w"
    if character in "\t\v\f" or category == "Zs":
        return " "
    if character in "\u200c\u200d":
        return "j"
    if category[0] in "LMN" or category == "Cs":
        return {"L": "a", "M": "m"}.get(category[0], "0")
    if "!" <= character <= "~":
        return character
    if character in STOPS + WIDE_STOPS:
        return "s" if character in STOPS else "S"
    return "c" if category in ("Pe", "Pf", "Pi", "Cc", "Cf") else "x"


def url_end(shape: str, host: int) -> int:
    rest = re.split(r'[ "<>csSx]', shape[host:])[0]
    if comma := re.match(r"[^/?#]*?(?=[,;!])", rest):
        rest = comma[0]
    depth = 0
    for index, character in enumerate(rest):
        depth += (character in "([{") - (character in ")]}")
        if depth < 0:
            rest = rest[:index]
            break
    return host + len(re.sub(r"[^aw0m]+$", "", rest))


def items(line: str) -> Iterator[str]:
    shape = "".join(map(shape_of, line))
    position = 0
    while match := ITEM.search(shape, position):
        position = url_end(shape, match.end()) if match["url"] else match.end()
        if match["stop"]:
            yield END
        elif match["run"] and "0" not in match["run"]:
            composed = unicodedata.normalize("NFC", line[match.start() : position])
            word = unicodedata.normalize("NFC", composed.lower())
            yield word if len(word) <= 47 else SKIP
        else:
            yield SKIP
    yield END


def words_sentences(data: bytes) -> Iterator[list[str]]:
    text = data.decode("utf-8", "surrogateescape").replace("\xad", "").replace("\u2019", "'")
    sentence = [START]
    for line in re.split("[\r\n\x85\u2028\u2029]", text):
        for item in items(line):
            if item != SKIP or sentence[-1] != SKIP:
                sentence.append(item)
            if item == END:
                if set(sentence) - {START, SKIP, END}:
                    yield sentence
                sentence = [START]


def whitespace_sentences(data: bytes) -> Iterator[list[str]]:
    lines = data.decode("utf-8", "surrogateescape").removeprefix("\ufeff").split("\n")
    if not lines[-1]:
        lines.pop()
    spoiled = re.compile("<s>|</s>|<unk>|.*[\udc80-\udcff].*")
    for line in lines:
        words = re.findall("[^\0\t\r ]+", line)
        yield [START, *(SKIP if spoiled.fullmatch(word) else word for word in words), END]


def legacy_sentences(data: bytes) -> Iterator[list[str]]:
    for line in data.split(b"\n"):
        tokens = line.decode("utf-8", "ignore").lower().split()
        if words := [token for token in tokens if re.fullmatch("[a-z']{1,30}", token)]:
            yield words


def sentences(data: bytes, kind: str) -> list[list[str]]:
    """Each sentence with its markers; under legacy, which has none, each line that has words."""
    rules = {
        "words": words_sentences,
        "whitespace": whitespace_sentences,
        "legacy": legacy_sentences,
    }
    return list(rules[kind](data))


def main() -> None:
    with open(sys.argv[2], "rb") as file:
        for sentence in sentences(file.read(), sys.argv[1]):
            sys.stdout.buffer.write(" ".join(sentence).encode() + b"\n")


if __name__ == "__main__":
    main()
