"""A naive model, straight from docs/maths.md: dictionaries, and the whole vocabulary each time."""

from collections import Counter, defaultdict

START, END, SKIP, UNKNOWN = "<s>", "</s>", "<skip>", "<unk>"
MARKERS = {START, END, SKIP, UNKNOWN}


def byte_order(words):
    return [word.encode() for word in words]


def estimate_discounts(counts):
    seen = Counter(counts)
    if seen[1] and seen[2] and seen[3]:
        y = seen[1] / (seen[1] + 2 * seen[2])
        discounts = [k - (k + 1) * y * seen[k + 1] / seen[k] for k in (1, 2, 3)]
        if all(0 <= discount <= k for k, discount in zip((1, 2, 3), discounts)):
            return [0, *discounts]
    return [0, 0.5, 1, 1.5]


def count_ngrams(sentences, order):
    counts = Counter()
    for words in sentences:
        for length in range(1, order + 1):
            for start in range(len(words) - length + 1):
                counts[tuple(words[start : start + length])] += 1
    return counts


def close_vocabulary(
    sentences: list[list[str]], listed: set[str], min_count: int, size: int
) -> tuple[list[list[str]], set[str]]:
    """The text with <unk> for the words that do not stay, and the words that do."""
    counts = Counter(word for words in sentences for word in words if word not in MARKERS)
    kept = listed | {w for w, c in counts.items() if (c >= min_count if min_count else not listed)}
    if size:
        kept = set(sorted(kept, key=lambda word: (-counts[word], word.encode()))[:size])
    closed = [[w if w in kept or w in MARKERS else UNKNOWN for w in words] for words in sentences]
    return closed, kept


class Model:
    """The interpolated model of one order. Sentences come with their markers, if they have any."""

    def __init__(self, sentences, order, smoothing="kn", discount=0.75, listed=()):
        self.order = order
        self.counts = count_ngrams(sentences, order)
        seen = {gram[0] for gram in self.counts if len(gram) == 1}
        self.vocabulary = sorted((seen | {END, UNKNOWN}) - {START}, key=str.encode)
        # Listed words that the text lacks are all alike, so they are kept apart, in the given order.
        self.absent = [word for word in listed if word not in seen]

        words_before = Counter(gram[1:] for gram in self.counts if len(gram) > 1)
        self.followers = defaultdict(dict)
        for gram, count in self.counts.items():
            keeps_count = len(gram) == order or (len(gram) > 1 and gram[0] == START)
            self.followers[gram[:-1]][gram[-1]] = count if keeps_count else words_before[gram]

        self.discounts = {}
        for length in range(1, order + 1):
            adjusted = [self.followers[g[:-1]][g[-1]] for g in self.counts if len(g) == length]
            fixed = [0, discount, discount, discount]
            self.discounts[length] = estimate_discounts(adjusted) if smoothing == "mkn" else fixed
        self.weights = {context: self._weigh(context) for context in self.followers}

    def _weigh(self, context):
        counts = self.followers[context].values()
        discounts = self.discounts[len(context) + 1]
        total = sum(counts)
        return (total, sum(discounts[min(c, 3)] for c in counts) / total) if total else (1, 1)

    def backoff(self, context):
        return self.weights.get(tuple(context), (1, 1))[1]

    def probability(self, context, word):
        """Uses the last `order - 1` words of the context. An unseen word counts as <unk>."""
        context = tuple(context)[-(self.order - 1) :]
        uniform = 1 / (len(self.vocabulary) + len(self.absent))
        lower = self.probability(context[1:], word) if context else uniform
        total, backoff = self.weights.get(context, (1, 1))
        count = self.followers.get(context, {}).get(word, 0)
        return (count - self.discounts[len(context) + 1][min(count, 3)]) / total + backoff * lower

    def support(self, context):
        context = tuple(context)
        followers = self.followers.get(context, {})
        return sum(self.counts[(*context, word)] for word in followers if word not in MARKERS)

    def ranking(self, context, excluded=()):
        """Every word that may be suggested, with its probability, best first."""
        words = sorted(self.vocabulary + self.absent[:100], key=str.encode)
        words = (w for w in words if w not in MARKERS and w not in excluded)
        return sorted(((w, self.probability(context, w)) for w in words), key=lambda p: -p[1])

    def contexts(self, least_support, excluded=()):
        """The contexts that this order's table holds, in its order."""
        barred = {SKIP, UNKNOWN, *excluded}
        chosen = (c for c in self.followers if len(c) == self.order - 1 and not barred & set(c))
        return sorted((c for c in chosen if self.support(c) >= least_support), key=byte_order)
