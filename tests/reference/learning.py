"""A naive history, straight from docs/learning.md: a list of tokens, read through each time."""

from collections import Counter
from collections.abc import Callable

from kneser_ney import END, START

CAPACITY, EXAMPLES = 32768, 256
AGES = [(64, 256), (256, 96), (1024, 24), (4096, 5), (CAPACITY, 1)]
TRUST = [(0.1, 2000), (0.25, 400), (0.3, 200)]  # by the context's length: most, half


class History:
    def __init__(self) -> None:
        self.tokens: list[str] = []

    def learn(self, token: str) -> None:
        token = END if token == START else token
        if token != END or self.tokens[-1:] != [END]:
            self.tokens.append(token)
            del self.tokens[:-CAPACITY]

    def weights(self, context: list[str]) -> Counter[str]:
        """Of the tokens after this context."""
        tokens, last = self.tokens, len(self.tokens) - 1
        places = list(range(len(tokens)))
        if context:
            places = [i + 1 for i in places if tokens[i] == context[-1]][-EXAMPLES:]
        weights: Counter[str] = Counter()
        for i in places:
            if len(context) <= i <= last and tokens[i - len(context) : i] == context:
                weights[tokens[i]] += next(weight for age, weight in AGES if last - i < age)
        return weights

    def mixture(self, sentence: list[str]) -> Callable[[str, float], float]:
        """From a word and the model's probability of it to the mixed one, after <s> and words."""
        sentence = [END if token == START else token for token in sentence]
        levels = [
            self.weights(sentence[len(sentence) - n :]) for n in range(3) if n <= len(sentence)
        ]
        totals = [sum(weights.values()) for weights in levels]

        def mixed(word: str, probability: float) -> float:
            for weights, total, (most, half) in zip(levels, totals, TRUST):
                share = most * total / (total + half)
                probability = (1 - share) * probability + share * weights[word] / max(total, 1)
            return probability

        return mixed
