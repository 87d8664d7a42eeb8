"""The tokenizers of docs/text.md, written for clarity and with no thought of speed.

usage: tokenizers.py TOKENIZER FILE

TOKENIZER is a name that --tokenizer takes, or settings such as words-2,locale=fr,emoji. The
languages' lists are read from the product's table. Scripts without spaces are not cut here.
"""

import re
import sys
import unicodedata
from collections.abc import Iterator
from pathlib import Path

START, END, SKIP, UNKNOWN = "<s>", "</s>", "<skip>", "<unk>"
WIDE_STOPS = "\u3002\uff01\uff0e\uff1f\uff61"
STOPS = (
    ".?!\u0589\u061d\u061e\u061f\u06d4\u0700\u0701\u0702\u07f9\u0964\u0965\u0f0d\u0f0e\u104b"
    "\u1362\u1367\u1368\u166e\u17d4\u17d5\u1803\u1809\u1c7e\u1c7f\u203c\u203d\u2047\u2048\u2049"
    "\ua4ff\ua60e\ua60f\uabeb\ufe52\ufe56\ufe57"
)

VANISHING = "[\u055b\u055c\u055e\u061c\u0640\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069]"
PRESENTATION_FORM = "[\ufb00-\ufdf9\ufe70-\ufefc]"
VIRAMAS = "\u094d\u09cd\u0a4d\u0acd\u0b4d\u0bcd\u0c4d\u0ccd\u0d4d\u0dca"
REPLACEMENTS = {
    "fa": {"\u064a": "\u06cc", "\u0643": "\u06a9"},
    "ro": dict(zip("şţŞŢ", "șțȘȚ", strict=True)),
    "el": {"\u0384": "'", "\u1fbd": "'", ";": "?", "\u037e": "?"},
    "hy": {":": "\u0589"},
    **dict.fromkeys(["uk", "be"], {"\u02bc": "'"}),
    **dict.fromkeys(["hi", "bn", "mr", "ne"], {"|": "\u0964"}),
}
ORDINAL_LOCALES = "de cs sk pl da nb nn no fi hu tr".split()
# Only the emoji that messy_text.py writes.
PICTURE = (
    "(?:[\U0001f1e6-\U0001f1ff]{2}|[0-9#*]\ufe0f?\u20e3|\xa9\ufe0f"
    "|[\u2764\U0001f1e6-\U0001f1ff\U0001f300-\U0001f64f]\ufe0f?[\U0001f3fb-\U0001f3ff]?)"
)
MARKER = re.compile("</?s>|<unk>|<skip>", re.IGNORECASE | re.ASCII)
EMOJI = re.compile(f"{PICTURE}(?:\u200d{PICTURE})*")

# The patterns match a line's shape, which has one ASCII character for each of the line's. Letters
# are a, but w and l for themselves and h for Hebrew; 0 is a digit or an invalid byte. Marks are m,
# but n in Hebrew and v for a virama. z and j are the joiner and the non-joiner, y a hyphen, d the
# middle dot, g a geresh, c a closer, s a stop, S a stop that needs no space, and x anything else.
# ASCII punctuation stands for itself.
STARTS, INSIDE = "[awlh0]", "[awlh0mnv]"


def language_lists(locale: str) -> dict[str, set[str]]:
    """The locale's lists, together with those of any language."""
    table = (Path(__file__).parents[2] / "lib/text/languages.c").read_text(encoding="utf-8")
    common, *rows = re.sub(r'"\s+"', "", table).split('{"')
    lists: dict[str, set[str]] = {}
    for row in [common, *(row for row in rows if (locale or "en") in row.split('"')[0].split())]:
        for name, entries in re.findall(r'\.(\w+) =\s+"([^"]*)"', row):
            lists.setdefault(name, set()).update(entries.split())
    return lists


class Words:
    """The `words` tokenizer under one set of settings."""

    def __init__(self, corrected: bool, locale: str, emoji: bool) -> None:
        self.corrected, self.locale, self.emoji = corrected, locale, emoji
        self.lists = language_lists(locale)
        self.read_as = {"\u2019": "'", **REPLACEMENTS.get(locale, {})}
        links, ending = f"[jz]*{INSIDE}|'{STARTS}", ""
        if corrected:
            self.read_as |= dict.fromkeys("`\x92\xb4\u2018", "'")
            links, ending = links + '|(?<=l)dl|(?<=[hn])["g]h', "(?:(?<=v)z)?+"
        if locale:
            self.read_as |= dict.fromkeys("\u2010\u2011", "-")
            links += f"|[-y]{STARTS}"
        run = f"{STARTS}(?:{links})*+{ending}"
        mail = f"{run}(?:_*[.+%-]?_*{run})*+_*@_*{run}(?:_*[.-]?_*{run})*"
        tag = rf"[@#]_*{run}(?:_*\.?_*{run})*"
        own_stops = "".join(mark for mark in ";:|" if mark in self.read_as)
        self.item = re.compile(
            rf"(?P<url>{run}://|www\.(?={STARTS}))|(?P<address>{mail}|{tag})|(?P<run>{run})"
            rf"|(?P<stop>[.?!sS{own_stops}][.?!sS{own_stops}cjz'\")\]}}]*)"
        )
        self.shapes: dict[str, str] = {}

    def shape_of(self, written: str) -> str:
        character = self.read_as.get(written, written)
        category = unicodedata.category(character)
        if self.corrected and re.match("[\ufc5e-\ufc63\ufe70-\ufe7f]", character):
            category = "Mn"
        is_hebrew = re.match("[\u05b0-\u05f2\ufb1d-\ufb4f]", character)
        if character in "wWlL":
            return character.lower()
        if character in "\t\v\f" or category == "Zs":
            return " "
        if category[0] == "L":
            return "h" if is_hebrew else "a"
        if category[0] == "M":
            return "n" if is_hebrew else "v" if character in VIRAMAS else "m"
        if category[0] == "N" or category == "Cs":
            return "0"
        if character == "'" or "!" <= written <= "~":
            return "'" if character == "'" else written
        if character in WIDE_STOPS + ("\u0589\u06d4\u0964\u0965" if self.corrected else ""):
            return "S"
        if character in STOPS:
            return "s"
        if shape := dict(zip("\u200d\u200c-\xb7\u05f3\u05f4", "zjydgg", strict=True)).get(
            character
        ):
            return shape
        return "c" if category in ("Pe", "Pf", "Pi", "Cc", "Cf") else "x"

    def spelling(self, written: str) -> str:
        if self.corrected:
            written = re.sub(PRESENTATION_FORM, ordinary_letters, written)
        text = "".join(self.read_as.get(c, c) for c in unicodedata.normalize("NFC", written))
        if self.locale in ("ru", "uk", "be", "bg") and len(text) > 1:
            text = re.sub("(?<=[\u0400-\u04ff])[\u0300\u0301]+", "", text)
            text = text.translate(str.maketrans("ѐЀѝЍ", "еЕиИ"))
        return text

    def word(self, written: str) -> str:
        text = self.spelling(written)
        if self.locale in ("tr", "az"):
            text = text.replace("I", "ı")
        if self.corrected:
            text = text.replace("İ", "i")
        return unicodedata.normalize("NFC", text.lower())

    def is_listed(self, written: str, name: str) -> bool:
        word = self.word(written)
        forms = {word, self.spelling(written)[:1] + word[1:]}
        return bool(forms & self.lists.get(name, set()))

    def is_initial_or_ordinal(self, written: str) -> bool:
        word = self.word(written)
        if is_capital(self.spelling(written)[0]) and len(word) == 1:
            return True
        digits = "[ivxı]{1,20}" if is_capital(written[0]) else "[0-9]{1,3}"
        return self.locale in ORDINAL_LOCALES and bool(re.fullmatch(digits, word))

    def goes_on(self, dotted: list[str], rest: str, rest_shape: str, capital: bool) -> bool:
        """`dotted` is the runs, linked by dots, before a single dot; `rest` follows the stops."""
        start = len(rest_shape) - len(rest_shape.lstrip(" "))
        start += rest.startswith(tuple('(["“„«'), start)
        is_small = rest[start:] != "" and unicodedata.category(rest[start]) == "Ll"
        if is_small and capital:
            return True
        if not dotted:
            return False
        if is_small and self.locale in ORDINAL_LOCALES and any(map(is_numeral, dotted[-1])):
            return True
        end = start + len(re.split(f"[^{INSIDE[1:]}", rest_shape[start:], maxsplit=1)[0])
        opens = rest[end : end + 1] != "." and self.is_listed(rest[start:end], "opening_words")
        for written in (".".join(dotted), dotted[-1]):
            if self.is_initial_or_ordinal(written):
                return not opens
            if self.is_listed(written, "titles"):
                return True
            before_number = any(map(is_numeral, rest[start : start + 1]))
            if (
                written == dotted[-1]
                and before_number
                and self.is_listed(written, "before_numbers")
            ):
                return True
            if self.is_listed(written, "abbreviations"):
                return not opens
        return False

    def items(self, line: str) -> Iterator[str]:
        for character in set(line) - self.shapes.keys():
            self.shapes[character] = self.shape_of(character)
        shape = "".join(map(self.shapes.__getitem__, line))
        end, capital = 0, None
        dotted: list[str] = []
        dotted_end = -2
        while (start := end) < len(line):
            item, end = None, start + 1
            elision = re.match(f"'{INSIDE}++(?!')", shape[start : start + 20])
            is_elision = elision and self.is_listed(line[start:][: elision.end()], "elisions")
            if self.emoji and (match := EMOJI.match(line, start)):
                item, end = match[0], match.end()
            elif self.corrected and (match := MARKER.match(line, start)):
                item, end = match[0].lower().replace(START, END), match.end()
            elif not (match := self.item.match(shape, start + bool(is_elision))):
                continue
            elif match["url"] or match["address"]:
                item, end = SKIP, url_end(shape, match.end()) if match["url"] else match.end()
            elif match["run"]:
                end = match.end()
                dotted = [*(dotted if start == dotted_end + 1 else []), line[start:end]]
                dotted_end = end if re.match("[.?!sS;:|]", shape[end : end + 1]) else -2
                end += shape[end : end + 1] == "'" and self.is_listed(
                    line[start : end + 1], "elisions"
                )
                item = self.word(line[start:end])
                item = SKIP if "0" in match["run"] or len(item) > 47 else item
            else:
                end = match.end()
                before = dotted if start == dotted_end and end == start + 1 else []
                item = END if self.ends(line, shape, match, before, bool(capital)) else None
            if item == END:
                capital = None
            elif item not in (None, SKIP) and capital is None:
                capital = is_capital(line[start])
            if item:
                yield item
        yield END

    def ends(
        self, line: str, shape: str, stops: re.Match[str], before: list[str], capital: bool
    ) -> bool:
        end = stops.end()
        if re.search("[S:|]", stops[0]):
            in_number = before and any(map(is_numeral, before[-1]))
            return not (self.corrected and in_number and any(map(is_numeral, line[end : end + 1])))
        if shape[end : end + 1] not in ("", " "):
            return False
        dotted = before if stops[0] == "." else []
        return not (self.corrected and self.goes_on(dotted, line[end:], shape[end:], capital))

    def sentences(self, data: bytes) -> Iterator[list[str]]:
        text = data.decode("utf-8", "surrogateescape").replace("\xad", "")
        if self.corrected:
            text = re.sub(VANISHING, "", text)
        sentence = [START]
        for line in re.split("[\r\n\x85\u2028\u2029]", text):
            for item in self.items(line):
                if item != SKIP or sentence[-1] != SKIP:
                    sentence.append(item)
                if item == END:
                    if set(sentence) - {START, SKIP, END}:
                        yield sentence
                    sentence = [START]


def ordinary_letters(form: re.Match[str]) -> str:
    return re.sub("[ \u0640]", "", unicodedata.normalize("NFKC", form[0]))


def is_capital(character: str) -> bool:
    return unicodedata.category(character) in ("Lu", "Lt")


def is_numeral(character: str) -> bool:
    return unicodedata.category(character)[0] == "N"


def url_end(shape: str, host: int) -> int:
    rest = re.split(r'[ "<>csSxydg]', shape[host:], maxsplit=1)[0]
    if comma := re.match(r"[^/?#]*?(?=[,;!])", rest):
        rest = comma[0]
    depth = 0
    for index, character in enumerate(rest):
        depth += (character in "([{") - (character in ")]}")
        if depth < 0:
            rest = rest[:index]
            break
    return host + len(re.sub(f"[^{INSIDE[1:]}+$", "", rest))


def whitespace_sentences(data: bytes, has_markers: bool) -> Iterator[list[str]]:
    lines = data.decode("utf-8", "surrogateescape").removeprefix("\ufeff").split("\n")
    if not lines[-1]:
        lines.pop()
    spoiled = re.compile(".*[\udc80-\udcff].*" + ("" if has_markers else "|<s>|</s>|<unk>"))
    for line in lines:
        words: list[str] = []
        is_closed = False
        for word in [*re.findall("[^\0\t\r ]+", line), END if has_markers else ""]:
            word = SKIP if spoiled.fullmatch(word) else word
            if word not in (START, END, ""):
                words.append(word)
                continue
            if words or (word != START and not is_closed):
                yield [START, *words, END]
            words, is_closed = [], word == END


def legacy_sentences(data: bytes) -> Iterator[list[str]]:
    for line in data.split(b"\n"):
        tokens = line.decode("utf-8", "ignore").lower().split()
        if words := [token for token in tokens if re.fullmatch("[a-z']{1,30}", token)]:
            yield words


def sentences(data: bytes, kind: str) -> list[list[str]]:
    """Each sentence with its markers; under legacy, which has none, each line that has words."""
    name, *options = kind.split(",")
    corrected = not name.endswith("-1")
    if name == "legacy":
        return list(legacy_sentences(data))
    if name.startswith("whitespace"):
        return list(whitespace_sentences(data, corrected))
    locale = "".join(option[7:] for option in options if option.startswith("locale="))
    return list(Words(corrected, locale, "emoji" in options).sentences(data))


def main() -> None:
    with open(sys.argv[2], "rb") as file:
        for sentence in sentences(file.read(), sys.argv[1]):
            sys.stdout.buffer.write(" ".join(sentence).encode() + b"\n")


if __name__ == "__main__":
    main()
