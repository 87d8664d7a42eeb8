"""Writes the three JSON files by the legacy rules of docs/maths.md, naively.

usage: legacy_tables.py TEXT DIRECTORY DISCOUNT MAX_FOLLOWERS MIN_NGRAM_COUNT MIN_BIGRAM_COUNT
"""

import json
import sys
from collections import Counter, defaultdict
from pathlib import Path

from kneser_ney import count_ngrams
from tokenizers import sentences


def main():
    text, directory, discount = Path(sys.argv[1]), Path(sys.argv[2]), float(sys.argv[3])
    limit, least_for_trigram, least_for_bigram = map(int, sys.argv[4:])
    counts = count_ngrams(sentences(text.read_bytes(), "legacy"), 3)
    after = defaultdict(Counter)
    for gram, count in counts.items():
        after[gram[:-1]][gram[-1]] = count
    endings = Counter(gram[1] for gram in counts if len(gram) == 2)

    def best(context):
        seen, total = after[context], after[context].total()
        shorter = best(context[1:]) if len(context) == 2 else {}
        scores = {}
        for word in sorted({*seen, *shorter}):
            lower = shorter.get(word, endings[word] / endings.total())
            scores[word] = (
                max(seen[word] - discount, 0) / total + discount * len(seen) / total * lower
            )
        return dict(sorted(scores.items(), key=lambda pair: -pair[1])[:limit])

    def followers(context):
        scores = best(context)
        return [[word, round(score / max(scores.values()), 4)] for word, score in scores.items()]

    def contexts(length, least):
        return [c for c in sorted(after) if len(c) == length and after[c].total() >= least]

    tables = {
        "bigrams": {c[0]: followers(c) for c in contexts(1, least_for_bigram)},
        "bigrams_support": {c[0]: after[c].total() for c in contexts(1, least_for_bigram)},
        "trigrams": {
            " ".join(c): {"followers": followers(c), "support": after[c].total()}
            for c in contexts(2, least_for_trigram)
        },
    }
    directory.mkdir()
    for name, table in tables.items():
        (directory / f"{name}.json").write_text(json.dumps(table, separators=(",", ":")))


main()
