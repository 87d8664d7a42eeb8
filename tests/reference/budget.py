"""Pruning the naive way, straight from docs/internals/pruning.md, to hold ARPA files against."""

import argparse
import math
import random
from collections import defaultdict
from collections.abc import Callable

from backoff import END, START, UNKNOWN, Arpa, Gram, assert_close, sentences_of, sound
from kneser_ney import MARKERS
from kneser_ney import Model as CountedModel

ALWAYS = math.inf


def by_context(grams: set[Gram]) -> dict[Gram, list[Gram]]:
    followers = defaultdict(list)
    for gram in sorted(grams):
        followers[gram[:-1]].append(gram)
    return followers


class Counts:
    """Of each n-gram and each context, with the rules that differ for expected counts."""

    def __init__(self) -> None:
        self.counts: dict[Gram, float] = defaultdict(float)
        self.totals: dict[Gram, float] = defaultdict(float)
        self.discount: Callable[[Gram, float], float] = lambda gram, count: 0
        self.trusted: Callable[[float], float] = lambda count: count
        self.left_to_suffix: Callable[[float], float] = lambda count: count / 10


def real_counts(text: str, order: int, smoothing: str) -> Counts:
    model, real = CountedModel(sentences_of(text), order, smoothing), Counts()
    real.counts.update({**model.counts, (START,): 0, (UNKNOWN,): 0})
    for gram, count in real.counts.items():
        real.totals[gram[:-1]] += count
    real.discount = lambda gram, count: model.discounts[len(gram)][min(int(count), 3)]
    real.trusted = lambda count: max(0.05, count - 1.5)
    real.left_to_suffix = lambda count: 1
    return real


def expected_counts(model: Arpa, size: int) -> Counts:
    below_the_top = sum(1 < len(gram) < model.order for gram in model.probabilities)
    least = 2**30 / 100 / size if below_the_top >= 4 * size else 0
    weights = {gram: 2**30 * p for gram, p in model.probabilities.items() if len(gram) == 1}
    for order in range(2, model.order + 1):
        weights[(START,)] = weights.pop((END,))
        weights[()] = sum(weight for gram, weight in weights.items() if len(gram) == 1)
        followers = by_context({gram for gram in model.probabilities if len(gram) <= order})
        as_longest = {context: weights[context] for context in followers}
        for context in followers.keys() - {()}:
            as_longest[context[1:]] -= weights[context]
        expected = Counts()
        for context, weight in as_longest.items():
            for suffix in (context[start:] for start in range(len(context) + 1)):
                expected.totals[suffix] += max(0, weight)
                for gram in followers[suffix]:
                    expected.counts[gram] += max(0, weight) * model.probability(context + gram[-1:])
        weights = {g: c if c >= least or len(g) == 1 else 0 for g, c in expected.counts.items()}
    return expected


def priority(gain: float) -> float:
    mantissa, exponent = math.frexp(max(gain, 2**-24))
    return 256 * exponent + math.floor(512 * mantissa)


def likelihood_gain(source: Counts, gram: Gram) -> float:
    count, total = source.counts[gram], source.totals[gram[:-1]]
    if not count:
        return 0
    p, q = count / total, source.counts[gram[1:]] / source.totals[gram[1:-1]]
    loss = sum(a * math.log(a / b) for a, b in ((p, q), (1 - p, 1 - q)) if a > 0 and b > 0)
    return total * loss * source.trusted(count) / count


def weigh_for_small_pack(source: Counts, candidates: set[Gram], gains: dict[Gram, float]) -> None:
    followers = by_context(candidates)

    def best(context: Gram) -> list[Gram]:
        words = (gram for gram in followers[context] if gram[-1] not in MARKERS)
        return sorted(words, key=lambda gram: -source.counts[gram])[:3]

    for context in followers.keys() - {()}:
        shorter = best(context[1:])
        third = source.counts[shorter[2]] / source.totals[context[1:]] if shorter[2:] else 0
        for gram in best(context):
            if gram[1:] not in shorter:
                hits = source.trusted(source.counts[gram]) - third * source.totals[context]
                gains[gram] += 4 * max(0, hits)
        room = {1: 1, 2: 0.8}.get(len(context), 0.65)
        falling = sorted((gains[gram] for gram in followers[context]), reverse=True)
        rate = max(sum(falling[:n]) / (1 + n * room) for n in range(len(falling) + 1))
        for gram in followers[context]:
            gains[gram] = min(gains[gram] / room, rate)


def choose(source: Counts, candidates: set[Gram], size: int, for_pack: bool) -> set[Gram]:
    words = {gram[0] for gram in candidates if len(gram) == 1}
    stay = words if len(words) <= size and not for_pack else MARKERS
    limits = {w: ALWAYS if w in stay else priority(source.counts[(w,)]) for w in words}
    gains = {gram: likelihood_gain(source, gram) for gram in candidates if len(gram) > 1}
    if for_pack:
        weigh_for_small_pack(source, candidates, gains)
    raised: dict[Gram, float] = {(word,): limit for word, limit in limits.items()}
    for gram, gain in gains.items():
        own = min(priority(gain), *(limits[word] for word in gram))
        for end in range(1, len(gram) + 1):
            for part in (gram[start:end] for start in range(end)):
                raised[part] = max(own, raised.get(part, own))
    return set(sorted(raised, key=lambda g: (-raised[g], len(g), g[-2::-1], g[-1]))[:size])


def check_estimate(model: Arpa, source: Counts) -> None:
    kept = set(model.probabilities)
    followers, counts = by_context(kept), dict(source.counts)
    counts[(UNKNOWN,)] += source.totals[()] - sum(counts[gram] for gram in followers[()])
    recounted = {gram: counts[gram] for gram in kept}
    dropped_discounts: dict[Gram, float] = defaultdict(float)
    for gram, count in counts.items():
        if len(gram) > 1 and gram in kept:
            recounted[gram[1:]] -= count - source.left_to_suffix(count)
        elif len(gram) > 1:
            dropped_discounts[gram[:-1]] += source.discount(gram, count)
    dropped = {h: source.totals[h] - sum(counts[g] for g in followers[h]) for h in followers}
    flows = {h: dropped[h] + sum(recounted[g] for g in followers[h]) for h in followers}
    hidden: dict[Gram, float] = defaultdict(float)
    for context in followers.keys() - {()}:
        listed = sum(counts[gram[1:]] for gram in followers[context]) / source.totals[context[1:]]
        flow = dropped[context] / (1 - listed) if listed < 1 - 1e-9 else 0
        flows[context[1:]] += flow * listed
        for gram in followers[context]:
            hidden[gram[1:]] += flow
    for context, grams in followers.items():
        grams = [gram for gram in grams if gram != (START,)]
        lower = {g: model.probability(g[1:]) if context else 1 / len(grams) for g in grams}
        discounts = {gram: source.discount(gram, recounted[gram]) for gram in grams}
        taken = dropped_discounts[context] + sum(discounts.values())
        shares = {
            g: (recounted[g] - discounts[g] + taken * lower[g]) / (1 - hidden[g] / flows[context])
            for g in grams
        }
        rest = dropped[context] - dropped_discounts[context] + taken * (1 - sum(lower.values()))
        whole = sum(shares.values()) + rest
        for gram, share in shares.items():
            assert_close(model.probability(gram), share / whole, gram, 1e-3)


def counted_candidates(source: Counts, flags: argparse.Namespace) -> set[Gram]:
    repeated = sum(len(gram) > 1 and count > 1 for gram, count in source.counts.items())
    least = 2 if repeated >= flags.size + flags.size // 2 else 1
    thresholds = flags.prune + flags.prune[-1:] * 10
    return {(START,), (END,), (UNKNOWN,)} | {
        gram
        for gram, count in source.counts.items()
        if count > thresholds[len(gram) - 1]
        and (len(gram) == 1 or count >= least)
        and not set(gram) & set(flags.excluded)
    }


def check(flags: argparse.Namespace) -> None:
    """The file holds the n-grams that the rules choose, with the probabilities that they give."""
    model = Arpa(flags.path)
    if flags.smoothing:
        source = real_counts(flags.source, model.order, flags.smoothing)
        candidates = counted_candidates(source, flags)
    else:
        source = expected_counts(Arpa(flags.source), flags.size)
        candidates = set(source.counts)
    chosen = choose(source, candidates, flags.size, flags.for_pack)
    assert chosen == model.probabilities.keys(), sorted(chosen ^ model.probabilities.keys())[:20]
    if not flags.for_pack:  # whose numbers are rounded
        check_estimate(model, source)
        sound(flags.path)


def prose(flags: argparse.Namespace) -> None:
    """Prints a text in which the last two words often decide the next. All seeds share a grammar."""
    chance = random.Random(flags.seed)
    words = [f"{first}{second}" for first in "bdfgklmnpr" for second in "aeiou"][: flags.words]
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    for _ in range(flags.lines):
        line: list[str] = []
        for _ in range(chance.randint(1, 12)):
            habit = random.Random(" ".join(line[-chance.randint(1, 2) :]))
            line += (habit if chance.random() < 0.5 else chance).choices(words, weights)
        print(*line)


def perplexity(flags: argparse.Namespace) -> None:
    """Prints it in thousandths."""
    model = Arpa(flags.path)
    grams = [words[:end] for words in sentences_of(flags.text) for end in range(2, len(words) + 1)]
    likelihood = sum(math.log(model.probability(gram[-model.order :])) for gram in grams)
    print(round(1000 * math.exp(-likelihood / len(grams))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    parsers = {}
    for command in (check, prose, perplexity):
        parsers[command] = commands.add_parser(command.__name__, help=command.__doc__)
        parsers[command].set_defaults(run=command)
    parsers[check].add_argument("path")
    parsers[check].add_argument("source", help="a text, with --smoothing, or an ARPA file")
    parsers[check].add_argument("size", type=int)
    parsers[check].add_argument("--smoothing")
    parsers[check].add_argument("--prune", type=int, nargs="+", default=[0])
    parsers[check].add_argument("--excluded", nargs="+", default=[])
    parsers[check].add_argument("--for-pack", action="store_true")
    for name in ("seed", "lines", "words"):
        parsers[prose].add_argument(name, type=int)
    for name in ("path", "text"):
        parsers[perplexity].add_argument(name)
    flags = parser.parse_args()
    flags.run(flags)


if __name__ == "__main__":
    main()
