"""Back-off models the naive way, to hold ARPA files against. Each command asserts one thing."""

import argparse
import itertools
import math
import random
from collections.abc import Callable
from pathlib import Path

from kneser_ney import Model as CountedModel

Gram = tuple[str, ...]
START, END, UNKNOWN = "<s>", "</s>", "<unk>"


def plain(logarithm: str) -> float:
    return 0 if float(logarithm) <= -99 else 10 ** float(logarithm)


class Arpa:
    def __init__(self, path: str) -> None:
        self.probabilities: dict[Gram, float] = {}
        self.weights: dict[Gram, float] = {}
        sizes = []
        for line in Path(path).read_text().split("\n"):
            if line.startswith("ngram "):
                sizes.append(int(line.split("=")[1]))
            elif "\t" in line:
                probability, words, *weight = line.split("\t")
                gram = tuple(words.split(" "))
                assert gram not in self.probabilities, line
                self.probabilities[gram] = 0 if gram == (START,) else plain(probability)
                self.weights[gram] = plain(weight[0]) if weight else 1
        self.order = len(sizes)
        self.words = [gram[0] for gram in self.probabilities if len(gram) == 1]
        for order, size in enumerate(sizes, 1):
            assert size == sum(len(gram) == order for gram in self.probabilities), (path, order)

    def probability(self, gram: Gram) -> float:
        if gram in self.probabilities or len(gram) == 1:
            return self.probabilities.get(gram, 0)
        return self.weights.get(gram[:-1], 1) * self.probability(gram[1:])

    def contexts(self) -> set[Gram]:
        return {gram for gram in self.probabilities if len(gram) < self.order} | {()}


def sentences_of(path: str) -> list[Gram]:
    lines = (line.split() for line in Path(path).read_text().splitlines())
    return [(START, *words, END) for words in lines if words]


def assert_close(got: float, expected: float, what: object, error: float = 2e-5) -> None:
    assert math.isclose(got, expected, rel_tol=error, abs_tol=1e-30), (what, got, expected)


def check_closed(model: Arpa) -> None:
    for gram in model.probabilities:
        assert len(gram) == 1 or {gram[1:], gram[:-1]} <= model.probabilities.keys(), gram


def sound(path: str) -> None:
    """Prefixes and suffixes are there, and each context sums to 1."""
    model = Arpa(path)
    check_closed(model)
    for context in model.contexts():
        assert_close(sum(model.probability((*context, word)) for word in model.words), 1, context)


def same_scores(path: str, source: str, error: str = "2e-5") -> None:
    model, expected = Arpa(path), Arpa(source)
    check_closed(model)
    assert expected.probabilities.keys() <= model.probabilities.keys()
    for context, word in itertools.product(model.contexts(), model.words):
        gram = (*context, word)
        assert_close(model.probability(gram), expected.probability(gram), gram, float(error))


def pruned(path: str, text: str, smoothing: str, thresholds: str, *excluded: str) -> None:
    """The rule of lmplz --prune, over the naive model's counts and discounts."""
    model, least = Arpa(path), [int(threshold) for threshold in thresholds.split(",")]
    whole = CountedModel(sentences_of(text), model.order, smoothing)
    kept = {(START,), (END,), (UNKNOWN,)} | {
        gram
        for gram, count in whole.counts.items()
        if count > least[min(len(gram), len(least)) - 1] and not set(gram) & set(excluded)
    }
    assert kept == model.probabilities.keys(), kept ^ model.probabilities.keys()
    for gram in kept - {(START,)}:
        context, counts = gram[:-1], whole.followers[gram[:-1]]
        discounts, total = whole.discounts[len(gram)], sum(counts.values())
        left = {w: c - discounts[min(c, 3)] for w, c in counts.items() if (*context, w) in kept}
        lower = model.probability(gram[1:]) if context else 1 / (len(model.words) - 1)
        expected = (left.get(gram[-1], 0) + (total - sum(left.values())) * lower) / total
        assert_close(model.probability(gram), expected, gram)
    sound(path)


def mixed(path: str, weights: str, *sources: str) -> None:
    model, parts = Arpa(path), [Arpa(source) for source in sources]
    assert model.probabilities.keys() == set().union(*(part.probabilities for part in parts))
    for gram, probability in model.probabilities.items():
        shares = zip(weights.split(","), parts)
        assert_close(
            probability, sum(float(w) * part.probability(gram) for w, part in shares), gram
        )
    sound(path)


def tuned(weight: str, text: str, *sources: str) -> None:
    """The first of two models' weight is the best one, found by ternary search."""
    first, second = (Arpa(source) for source in sources)
    pairs = []
    known = {*first.words, *second.words}
    for words in sentences_of(text):
        grams = [words[: at + 1] for at, word in enumerate(words) if at and word in known]
        pairs += [(first.probability(gram), second.probability(gram)) for gram in grams]

    def likelihood(share: float) -> float:
        return sum(math.log(share * a + (1 - share) * b) for a, b in pairs)

    low, high = 0.0, 1.0
    while high - low > 1e-6:
        third = (high - low) / 3
        if likelihood(low + third) < likelihood(high - third):
            low += third
        else:
            high -= third
    assert 0.01 < low < 0.99 and abs(float(weight) - low) < 1e-4, (weight, low)


def closed(path: str, source: str, *words: str) -> None:
    """The listed words keep their probabilities, and <unk> has all the rest."""
    model, whole = Arpa(path), Arpa(source)
    assert set(model.words) == {START, END, UNKNOWN, *words}
    for context, word in itertools.product(model.contexts(), (END, *words)):
        if UNKNOWN not in context:
            gram = (*context, word)
            assert_close(model.probability(gram), whole.probability(gram), gram)
    sound(path)


def prose(seed: str, lines: str, letters: str) -> None:
    """Prints a text whose words are these letters, the first of them the commonest."""
    chance = random.Random(int(seed))
    weights = [1 / rank**1.5 for rank in range(1, len(letters) + 1)]
    for _ in range(int(lines)):
        print(*chance.choices(letters, weights, k=chance.randint(1, 12)))


def foreign(seed: str, order: str) -> None:
    """Prints a model with random values and lines, which lacks many prefixes and suffixes."""
    chance = random.Random(int(seed))
    words = [START, END, UNKNOWN, "a", "b", "c", "1.5", "d" * 20]
    sections: list[list[Gram]] = [[(word,) for word in words]]
    for length in range(2, int(order) + 1):
        grams = {tuple(chance.choices(words[3:], k=length)) for _ in range(chance.randint(0, 25))}
        sections.append(sorted(grams))
    print("\\data\\", *(f"ngram {n}={len(grams)}" for n, grams in enumerate(sections, 1)), sep="\n")
    for length, section in enumerate(sections, 1):
        print(f"\n\\{length}-grams:")
        for gram in chance.sample(section, len(section)):
            has_weight = length < len(sections) and chance.random() < 0.6
            weight = f"\t{chance.uniform(-1, 0.1):.6f}" if has_weight else ""
            print(f"{chance.uniform(-5, -1):.6f}\t{' '.join(gram)}{weight}")
    print("\n\\end\\")


def main() -> None:
    functions: list[Callable[..., None]] = [prose, foreign]
    functions += [sound, same_scores, pruned, mixed, tuned, closed]
    commands = {function.__name__: function for function in functions}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=commands)
    parser.add_argument("arguments", nargs="+")
    flags = parser.parse_args()
    commands[flags.command](*flags.arguments)


if __name__ == "__main__":
    main()
