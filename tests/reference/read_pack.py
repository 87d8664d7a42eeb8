#!/usr/bin/env python3
"""A naive reader of packs, which follows docs/pack-format.md and shares nothing with the library.

usage: read_pack.py PACK ARPA TOLERANCE   checks that the pack holds that model
       read_pack.py PACK                  prints the settings, then each word, spelling and bar
"""

import struct
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

MASK = 2**64 - 1
GOLDEN = 0x9E3779B97F4A7C15
Ngram = tuple[int, ...]
Entry = tuple[float, float]  # probability and back-off


def integer(data: bytes) -> int:
    return int.from_bytes(data, "little")


def integers(data: bytes, size: int) -> list[int]:
    return [integer(data[at : at + size]) for at in range(0, len(data), size)]


class Bits:
    def __init__(self, data: bytes, position: int = 0) -> None:
        self.data, self.position = data, position

    def take(self, width: int) -> int:
        start, self.position = self.position, self.position + width
        return integer(self.data[start // 8 : self.position // 8 + 1]) >> start % 8 & 2**width - 1

    def unary_sequence(self, count: int) -> list[int]:
        numbers: list[int] = []
        zeros = 0
        while len(numbers) < count:
            if self.take(1):
                numbers.append(zeros)
            else:
                zeros += 1
        return numbers

    def symbol(self, codes: dict[tuple[int, int], int]) -> int:
        length = code = 0
        while (length, code) not in codes:
            length, code = length + 1, 2 * code + self.take(1)
        return codes[length, code]

    def letters(self, codes: dict[tuple[int, int], int]) -> bytes:
        return bytes(iter(lambda: self.symbol(codes), 256))


def canonical_codes(lengths: bytes) -> dict[tuple[int, int], int]:
    codes = {}
    code = previous = 0
    for length, symbol in sorted((n, symbol) for symbol, n in enumerate(lengths) if n):
        code <<= length - previous
        codes[length, code] = symbol
        code, previous = code + 1, length
    return codes


def extend(x: int, number: int) -> int:
    x = (x + number + 1) * GOLDEN & MASK
    x = (x ^ x >> 32) * 0xD6E8FEB86659FD93 & MASK
    return x ^ x >> 32


def hash_of(start: int, numbers: list[int]) -> int:
    for number in numbers:
        start = extend(start, number)
    return start


def look_up(table: bytes, order: int, count: int, value_bytes: int, x: int) -> int:
    slots = 64 // (4 + value_bytes)
    home = (x >> 32) * (100 * count // ({1: 60, 2: 60, 3: 66}.get(order, 78) * slots) + 1) >> 32
    for start in range(64 * home, 64 * (home + 128), 64):
        fingerprints = integers(table[start : start + 4 * slots], 4)
        values = integers(table[start + 4 * slots : start + 64], value_bytes)
        if (x % 2**32 or 1) in fingerprints:
            return values[fingerprints.index(x % 2**32 or 1)]
        if 0 in fingerprints:
            break
    raise KeyError(x)


def value_of(scale: bytes, bits: int, code: int) -> float:
    if bits == 32:
        scale, code = struct.pack("<I", code ^ (2**31 if code >> 31 else 2**32 - 1)), 0
    return float(struct.unpack_from("<f", scale, 4 * code)[0])


def read_list(bits: Bits, count: int, length: int) -> list[int]:
    if count <= 1:
        return [2**length + bits.take(length) - 1] * count
    end = bits.position + length
    samples = [bits.take(count.bit_length()) for _ in range((count - 1) // 128)]
    low_bits = max(0, (end - bits.position) // count - 2)
    lows = [bits.take(low_bits) for _ in range(count)]
    numbers = [high << low_bits | low for high, low in zip(bits.unary_sequence(count), lows)]
    for k, sample in enumerate(samples, 1):
        assert sample == sum(number < 256 * k << low_bits for number in numbers)
    assert bits.position == end
    return numbers


class Order(NamedTuple):
    size: int
    probability_bits: int
    backoff_bits: int
    group_shift: int
    offset_bytes: int
    probability_scale: bytes
    backoff_scale: bytes
    values: bytes
    maxima: bytes
    directory: bytes
    groups: bytes

    def probabilities(self) -> list[float]:
        values, maxima = Bits(self.values), Bits(self.maxima)
        codes = [values.take(self.probability_bits) for _ in range(self.size)]
        for start in range(0, self.size, 128):
            assert maxima.take(self.probability_bits) == max(codes[start : start + 128])
        return [value_of(self.probability_scale, self.probability_bits, code) for code in codes]

    def contexts(self, longer_size: int) -> Iterator[tuple[int, float, int, list[int]]]:
        """Each context's number, back-off, first follower and list."""
        directory, group_size = Bits(self.directory), 2**self.group_shift
        for start in range(0, self.size if self.backoff_bits else 0, group_size):
            numbers = [start + i for i in range(group_size) if directory.take(1)]
            bits = Bits(self.groups, directory.take(8 * self.offset_bytes))
            first = bits.take(longer_size.bit_length())
            low_f, _, low_l, _ = (bits.take(n) for n in [5, self.group_shift + 1] * 2)
            rows = [[bits.take(n) for n in (self.backoff_bits, low_f, low_l)] for _ in numbers]
            f = [0] + [h << low_f | r[1] for h, r in zip(bits.unary_sequence(len(rows)), rows)]
            e = [0] + [h << low_l | r[2] for h, r in zip(bits.unary_sequence(len(rows)), rows)]
            for i, number in enumerate(numbers):
                backoff = value_of(self.backoff_scale, self.backoff_bits, rows[i][0])
                yield number, backoff, first + f[i], read_list(
                    bits, f[i + 1] - f[i], e[i + 1] - e[i]
                )

    def hashed(self, ngram: Ngram) -> Entry:
        size = (self.probability_bits + self.backoff_bits + 7) // 8
        if len(ngram) == 1:
            value = integer(self.values[size * ngram[0] : size * (ngram[0] + 1)])
        else:
            value = look_up(
                self.values, len(ngram), self.size, size, hash_of(0, list(reversed(ngram)))
            )
        backoff, probability = divmod(value, 2**self.probability_bits)
        return (
            value_of(self.probability_scale, self.probability_bits, probability),
            value_of(self.backoff_scale, self.backoff_bits, backoff) if backoff else 0,
        )


class Pack:
    def __init__(self, data: bytes) -> None:
        magic, version, self.is_fast, order, _ = struct.unpack_from("<8sIBBH", data)
        assert magic == bytes.fromhex("8953474D0D0A1A0A") and version == 1
        start = 16 + 8 * order + 8 * (7 + 6 * order)
        self.sections = []
        for end in integers(data[16 + 8 * order : start], 8):
            self.sections.append(data[start + (-start % 64 if self.is_fast else 0) : end])
            start = end
        assert start == len(data) - 8
        self.orders = [
            Order._make([*fields, *self.sections[7 + 6 * i : 13 + 6 * i]])
            for i, fields in enumerate(struct.iter_unpack("<IBBBB", data[16 : 16 + 8 * order]))
        ]

    def words(self) -> Iterator[tuple[bytes, bytes]]:
        lengths, starts, entries = self.sections[1], Bits(self.sections[2]), Bits(self.sections[3])
        letters, openings = canonical_codes(lengths[:257]), canonical_codes(lengths[257:])
        word = b""
        for number in range(self.orders[0].size):
            if number % 16 == 0:
                assert starts.take((8 * len(entries.data)).bit_length()) == entries.position
                word = b""
            shared, kind = divmod(entries.symbol(openings), 4)
            word = word[:shared] + entries.letters(letters)
            x = entries.letters(letters) if kind >= 2 else b""
            initial = 1 + sum(word[0] >= limit for limit in (0xC0, 0xE0, 0xF0))
            yield word, [word, word[:1].upper() + word[1:], x + word[initial:], x][kind]

    def hashed_word(self, word: bytes) -> int:
        x = hash_of(len(word) * GOLDEN & MASK, integers(word, 8))
        return look_up(self.sections[4], 1, self.orders[0].size, 4, x)

    def trie(self) -> dict[Ngram, Entry]:
        entries: dict[Ngram, Entry] = {}
        followers: dict[Ngram, list[int]] = {(): list(range(self.orders[0].size))}
        ngrams: list[Ngram] = [(word,) for word in followers[()]]
        for order, longer in zip(self.orders, self.orders[1:] + self.orders[:1]):
            entries.update((ngram, (p, 0)) for ngram, p in zip(ngrams, order.probabilities()))
            next_ngrams: list[Ngram] = []
            for number, backoff, first, places in order.contexts(longer.size):
                context = ngrams[number]
                entries[context] = entries[context][0], backoff
                followers[context] = [followers[context[1:]][place] for place in places]
                assert first == len(next_ngrams)
                next_ngrams += [(*context, word) for word in followers[context]]
            ngrams = next_ngrams
        return entries


def check(pack: Pack, arpa: bytes, tolerance: float) -> None:
    ids = {word: number for number, (word, _) in enumerate(pack.words())}
    assert list(ids) == sorted(ids)
    assert not pack.is_fast or all(pack.hashed_word(word) == ids[word] for word in ids)
    trie = {} if pack.is_fast else pack.trie()
    lines = [line.split(b"\t") for line in arpa.split(b"\n") if b"\t" in line]
    assert len(lines) == sum(order.size for order in pack.orders)
    for fields in lines:
        ngram = tuple(ids[word] for word in fields[1].split(b" "))
        found = pack.orders[len(ngram) - 1].hashed(ngram) if pack.is_fast else trie[ngram]
        assert fields[1] == b"<s>" or abs(found[0] - float(fields[0])) <= tolerance, (fields, found)
        assert abs(found[1] - float([*fields, b"0"][2])) <= tolerance, (fields, found)


def main() -> None:
    pack = Pack(Path(sys.argv[1]).read_bytes())
    if len(sys.argv) > 2:
        check(pack, Path(sys.argv[2]).read_bytes(), float(sys.argv[3]))
        return
    barred = set(integers(pack.sections[5], 4))
    print(pack.sections[0].decode())
    for number, (word, spelling) in enumerate(pack.words()):
        print(word.decode(), spelling.decode(), "barred" if number in barred else "free")


if __name__ == "__main__":
    main()
