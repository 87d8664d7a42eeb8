"""Holds a model directory against the naive model of its text. Takes the job's own flags."""

import argparse
import json
import math
import re
import sqlite3
from pathlib import Path

from kneser_ney import START, Model, byte_order, close_vocabulary, count_ngrams
from tokenizers import sentences

TABLES = {2: "bigrams.json", 3: "trigrams.json", 4: "4grams.json", 5: "5grams.json"}


def check_followers(model, context, followers, flags):
    ranking = model.ranking(context, flags.excluded)
    total = sum(model.probability(context, word) for word in model.vocabulary)
    total += len(model.absent) * model.probability(context, None)
    assert math.isclose(total, 1, abs_tol=1e-12), (context, total)
    assert len({word for word, _ in followers}) == min(flags.max_followers, len(ranking)), context
    for (word, score), (expected_word, expected) in zip(followers, ranking):
        # Two words may swap only where rounding alone tells their probabilities apart.
        gap = abs(dict(ranking)[word] - expected)
        assert word == expected_word or 0 < gap < 1e-13 * expected, (context, word, expected_word)
        ratio = expected / ranking[0][1]
        allowed = {repr(round(ratio * nudge, 4)) for nudge in (1 - 1e-13, 1, 1 + 1e-13)}
        assert score in allowed, (context, word, score, allowed)


def check_table(text, order, flags):
    model = Model(text, order, flags.smoothing, flags.discount, flags.listed)
    table = json.loads((flags.directory / TABLES[order]).read_text("utf-8"), parse_float=str)
    least = flags.min_bigram_count if order == 2 else flags.min_ngram_count
    contexts = model.contexts(least, flags.excluded)
    assert contexts, f"the text is too small to test order {order}"
    assert list(table) == [" ".join(context) for context in contexts]
    supports = json.loads((flags.directory / "bigrams_support.json").read_text("utf-8"))
    assert order > 2 or list(supports) == list(table)
    for context, (key, entry) in zip(contexts, table.items()):
        assert (supports[key] if order == 2 else entry["support"]) == model.support(context)
        check_followers(model, context, entry if order == 2 else entry["followers"], flags)


def check_counts(text, flags):
    counts = count_ngrams(text, flags.order)
    for order in range(1, flags.order + 1):
        grams = sorted((gram for gram in counts if len(gram) == order), key=byte_order)
        expected = "".join(f"{' '.join(gram)}\t{counts[gram]}\n" for gram in grams)
        assert (flags.directory / f"{order}grams.tsv").read_bytes() == expected.encode(), order


def check_database(text: list[list[str]], flags: argparse.Namespace) -> None:
    counts = count_ngrams(text, flags.order)
    database = sqlite3.connect(flags.directory / "counts.sqlite")
    for order in range(2, flags.order + 1):
        ids = [*(f"c{place}" for place in range(order - 1, 0, -1)), "next"]
        words = ", ".join(f"(SELECT w FROM words WHERE id = {column})" for column in ids)
        rows = database.execute(f"SELECT {words}, count FROM grams{order}")
        assert sorted(rows) == sorted((*g, c) for g, c in counts.items() if len(g) == order), order


def check_absent_words(model: Model, lines: list[str]) -> list[str]:
    """Returns the other unigrams, and one of these to stand for all."""
    first = next(line for line in lines if line.split("\t")[1] == model.absent[0])
    expected = {first.replace(f"\t{model.absent[0]}\t", "\t%s\t") % w for w in model.absent}
    others = [line for line in lines if line not in expected]
    assert len(others) == len(lines) - len(expected)
    return [first, *others]


def check_arpa(text, flags):
    model = Model(text, flags.order, flags.smoothing, flags.discount, flags.listed)
    grams = {*model.counts, ("<unk>",)}
    header, *sections, end = flags.arpa.read_bytes().decode().split("\n\n")
    sizes = [sum(len(gram) == order for gram in grams) for order in range(1, flags.order + 1)]
    sizes[0] += len(model.absent)
    assert header == "\n".join(["\\data\\", *(f"ngram {n}={s}" for n, s in enumerate(sizes, 1))])
    assert end == "\\end\\\n" and len(sections) == flags.order
    for order, section in enumerate(sections, 1):
        title, *lines = section.split("\n")
        assert title == f"\\{order}-grams:" and len(lines) == sizes[order - 1]
        if order == 1 and model.absent:
            lines = check_absent_words(model, lines)
        for line in lines:
            logarithm, words, *backoff = line.split("\t")
            gram = tuple(words.split(" "))
            if list(gram) != model.absent[:1]:
                grams.remove(gram)
            expected = 1 if gram == (START,) else model.probability(gram[:-1], gram[-1])
            assert math.isclose(float(logarithm), math.log10(expected), rel_tol=6e-7), line
            assert len(backoff) == (order < flags.order), line
            for weight in backoff:
                assert abs(float(weight) - math.log10(model.backoff(gram))) < 1e-6, line


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("text", type=Path)
    parser.add_argument("directory", type=Path)
    for flag, default in {
        "--order": 3,
        "--tokenizer": "words",
        "--smoothing": "kn",
        "--discount": 0.75,
        "--max-followers": 10,
        "--min-ngram-count": 3,
        "--min-bigram-count": 2,
        "--min-word-count": 0,
        "--vocab-size": 0,
    }.items():
        parser.add_argument(flag, type=type(default), default=default)
    parser.add_argument("--counts-tsv", action="store_true")
    parser.add_argument("--no-tables", action="store_true")
    parser.add_argument("--vocab", type=Path)
    parser.add_argument("--arpa", type=Path)
    parser.add_argument("--exclude-words", type=Path)
    flags = parser.parse_args()
    listed = flags.exclude_words.read_text("utf-8-sig").lower() if flags.exclude_words else ""
    flags.excluded = re.findall(r"\S+", listed)
    text = sentences(flags.text.read_bytes(), flags.tokenizer)
    listed = set(flags.vocab.read_text("utf-8").split()) if flags.vocab else set()
    text, kept = close_vocabulary(text, listed, flags.min_word_count, flags.vocab_size)
    flags.listed = sorted(kept, key=str.encode)
    if flags.order in TABLES and not flags.no_tables:
        for order in range(2, flags.order + 1):
            check_table(text, order, flags)
    if (flags.directory / "counts.sqlite").exists():
        check_database(text, flags)
    if flags.counts_tsv:
        check_counts(text, flags)
    if flags.arpa:
        check_arpa(text, flags)


main()
