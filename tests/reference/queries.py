"""Checks a built model's databases and queries against naive versions of them.

usage: queries.py corpus SEED SENTENCES      prints a random text
       queries.py BIN MODEL CORPUS CHECK...  see CHECKS; the settings come from model.json
"""

import json
import math
import random
import sqlite3
import subprocess
import sys
from collections import Counter
from pathlib import Path

from kneser_ney import END, MARKERS, SKIP, START, Model, count_ngrams
from tokenizers import sentences

KEYS = dict(zip("abcdefghijklmnopqrstuvwxyzé", "222333444555666777788899993"))
VIEWS = {2: "bigrams", 3: "trigrams", 4: "fourgrams", 5: "fivegrams"}
TABLES = {2: "bigrams", 3: "trigrams", 4: "4grams", 5: "5grams"}
OPENING = "add a bad egg"


def random_text(seed, length):
    """Short words on few keys. OPENING gives every order a context with many followers."""
    fixed = random.Random(0)
    words = ["".join(fixed.choices("abcdeghé", k=fixed.randint(1, 4))) for _ in range(260)]
    words += ["42", "Bad", "dad's", "abbeddaggedbeach"]
    fixed.shuffle(words)
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    rng = random.Random(seed)
    lines = []
    for _ in range(length):
        line = rng.choices(words, weights, k=rng.randint(1, 7))
        if rng.random() < 0.3:
            line.insert(rng.randint(0, 1), OPENING)
        if rng.random() < 0.05:
            line.insert(rng.randint(0, 1), "".join(rng.choices("xyz", k=6)))
        lines.append(" ".join(line))
    return lines


def close(actual, expected):
    return math.isclose(actual, expected, rel_tol=1e-9, abs_tol=1e-12)


class UnigramModel(Model):
    def __init__(self, corpus, *smoothing):
        super().__init__([[w for w in words if w != START] for words in corpus], 1, *smoothing)

    def probability(self, context, word):
        return super().probability((), word)


class Subject:
    def __init__(self, programs, directory, corpus):
        self.programs, self.directory = Path(programs), Path(directory)
        self.settings = json.loads((self.directory / "model.json").read_bytes())
        self.order, self.excluded = self.settings["order"], set(self.settings["excluded_words"])
        self.has_markers = self.settings["tokenizer"] != "legacy"
        self.corpus = self.tokenize(Path(corpus).read_text("utf-8"))
        smoothing = self.settings["smoothing"], self.settings["discount"]
        self.models = {n: Model(self.corpus, n, *smoothing) for n in range(2, self.order + 1)}
        self.models[1] = UnigramModel(self.corpus, *smoothing)
        self.counts = Counter(word for words in self.corpus for word in words)
        self.rankings = {}

    def tokenize(self, text):
        return sentences(text.encode(), self.settings["tokenizer"])

    def ask(self, program, lines, *flags):
        command = [self.programs / program, "--model", self.directory, "--json", *map(str, flags)]
        text = "".join(line + "\n" for line in lines)
        result = subprocess.run(command, input=text, capture_output=True, encoding="utf-8")
        assert result.returncode == 0, result.stderr
        return [json.loads(line) for line in result.stdout.splitlines()]

    def context_of(self, history):
        for length in range(min(len(history), self.order - 1), 0, -1):
            context, model = tuple(history[-length:]), self.models[length + 1]
            least = self.settings["min_bigram_count" if length == 1 else "min_ngram_count"]
            allowed = not {SKIP, *self.excluded} & set(context)
            if allowed and context in model.followers and model.support(context) >= least:
                return context
        return ()

    def suggest(self, history, top, prefix=""):
        context = self.context_of(history)
        if context not in self.rankings:
            self.rankings[context] = self.models[len(context) + 1].ranking(context, self.excluded)
        return [pair for pair in self.rankings[context] if pair[0].startswith(prefix)][:top]

    def scores(self, words, order):
        """Each predicted token of a sentence, with its log10 probability."""
        model = self.models[order]
        first = 1 if self.has_markers else 0
        return [
            (words[i], math.log10(model.probability(words[:i], words[i])))
            for i in range(first, len(words))
        ]


def check_databases(subject):
    counts = sqlite3.connect(subject.directory / "counts.sqlite")
    normalized = sqlite3.connect(subject.directory / "normalized.sqlite")
    for database in counts, normalized:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert sorted(counts.execute("SELECT * FROM unigrams")) == sorted(subject.counts.items())
    grams = count_ngrams(subject.corpus, subject.order)
    for order, view in VIEWS.items():
        expected = [
            (" ".join(gram[:-1]), gram[-1], count, *(gram[:-1] if order > 2 else ()))
            for gram, count in grams.items()
            if len(gram) == order
        ]
        assert sorted(counts.execute(f"SELECT * FROM {view}")) == sorted(expected), view

    bigrams = [gram for gram in grams if len(gram) == 2]
    shares = [(w, n / len(bigrams)) for w, n in Counter(gram[1] for gram in bigrams).items()]
    assert sorted(normalized.execute("SELECT w, p FROM cont_p")) == sorted(shares)
    followers = {context: f for context, f in subject.models[2].followers.items() if context}
    totals = [(context[0], sum(f.values()), len(f)) for context, f in followers.items()]
    rows = normalized.execute("SELECT ctx, total, distinct_n FROM bigram_ctx")
    assert sorted(rows) == sorted(totals)
    summarized = {n for (n,) in counts.execute("SELECT n FROM contexts")}
    assert summarized == set(range(2, subject.order + 1)), "the corpus is too small to test with"


def check_tables(subject):
    """For every context in the JSON files, predict gives the same words and scores."""
    for order in range(2, subject.order + 1):
        table = json.loads((subject.directory / f"{TABLES[order]}.json").read_bytes())
        texts = [key.removeprefix(START) if START in key else f"unheard {key}" for key in table]
        assert texts
        for (key, entry), answer in zip(table.items(), subject.ask("predict", texts), strict=True):
            best = answer["suggestions"][0]["probability"]
            followers = entry["followers"] if order > 2 else entry
            assert answer["context"] == key.split(" "), (key, answer)
            for (word, score), suggestion in zip(followers, answer["suggestions"], strict=True):
                assert suggestion["word"] == word, (key, answer)
                assert abs(suggestion["probability"] / best - score) < 0.0000501, (key, answer)


def check_predict(subject):
    rng = random.Random(1)
    texts = [" ".join(line.split()[: rng.randint(1, 6)]) for line in random_text(2, 40)]
    texts += ["", "unheard", "a 42", *(" ".join(OPENING.split()[:n]) for n in range(1, 5))]
    cases = [(1, ""), (7, ""), (70, ""), (9999, ""), (3, "b"), (20, "é"), (2, "ga"), (5, "q")]
    for top, prefix in cases:
        answers = subject.ask("predict", texts, "--top", top, "--prefix", prefix)
        for text, answer in zip(texts, answers, strict=True):
            words = (subject.tokenize(text) or [[START, END] if subject.has_markers else []])[-1]
            expected = subject.suggest([word for word in words if word != END], top, prefix)
            actual = [(s["word"], s["probability"]) for s in answer["suggestions"]]
            assert [w for w, _ in actual] == [w for w, _ in expected], (text, actual, expected)
            assert all(close(a[1], e[1]) for a, e in zip(actual, expected)), (text, actual)


def check_prob(subject):
    texts = [line for line in random_text(3, 60) if subject.tokenize(line)]
    real_words = sum(count for word, count in subject.counts.items() if word not in MARKERS)
    for order in range(2, subject.order + 1):
        for text, answer in zip(texts, subject.ask("prob", texts, "--order", order), strict=True):
            expected = subject.scores(subject.tokenize(text)[0], order)
            for (word, log10), row in zip(expected, answer["words"], strict=True):
                count = subject.counts[word]
                assert (row["word"], row["count"], row["unknown"]) == (word, count, count == 0)
                assert close(row["frequency"], count / real_words) and close(row["log10"], log10)
            total = sum(log10 for _, log10 in expected)
            assert close(answer["log10"], total), (text, answer)
            assert close(answer["perplexity"], 10 ** (-total / len(expected))), (text, answer)


def spellings(number, words_by_digits):
    if not number:
        yield []
    elif bare := number[: len(number) - len(number.lstrip("01"))]:
        yield from ([bare, *rest] for rest in spellings(number[len(bare) :], words_by_digits))
    else:
        for length in range(1, len(number) + 1):
            for word in words_by_digits.get(number[:length], []):
                yield from ([word, *rest] for rest in spellings(number[length:], words_by_digits))


def check_mnemonic(subject):
    """Against scoring every phrase there is."""
    words_by_digits = {}
    for word in set(subject.counts) - MARKERS - subject.excluded - {"42"}:
        digits = "".join(KEYS[letter] for letter in word.lower().replace("'", ""))
        words_by_digits.setdefault(digits, []).append(word)
    numbers = ["2332", "22344", "3237104", "0430", "10", "55", "99999934"]
    for number, answer in zip(numbers, subject.ask("mnemonic", numbers, "--top", 40), strict=True):
        expected = []
        for phrase in map(" ".join, spellings(number, words_by_digits)):
            words = (subject.tokenize(phrase) or [[START, SKIP, END] * subject.has_markers])[0]
            expected.append(
                (sum(score for _, score in subject.scores(words, subject.order)), phrase)
            )
        expected.sort(key=lambda pair: (-round(pair[0], 9), pair[1].encode()))
        for (log10, phrase), actual in zip(expected[:40], answer["phrases"], strict=True):
            assert actual["phrase"] == phrase and close(actual["log10"], log10), (phrase, actual)


def keystrokes(subject, history, word):
    for typed in range(len(word)):
        if word in dict(subject.suggest(history, 3, word[:typed])):
            return typed + 1
    return len(word) + 1


def check_eval(subject):
    lines = random_text(4, 25) + ["unheard a bad 42 egg"]
    scores, hits, keys, unaided = [], [], 0, 0
    for words in subject.tokenize("\n".join(lines)):
        scores += subject.scores(words, subject.order)
        for i, word in enumerate(words):
            if word in MARKERS:
                continue
            keys += keystrokes(subject, words[:i], word)
            unaided += len(word) + 1
            if i > 0 and words[i - 1] not in MARKERS:
                shown = subject.suggest(words[:i], 3) if subject.context_of(words[:i]) else []
                hits.append([suggestion == word for suggestion, _ in shown])
    known = [log10 for word, log10 in scores if subject.counts[word]]
    expected = {
        "tokens": len(scores),
        "unknown": len(scores) - len(known),
        "unknown_percent": 100 * (1 - len(known) / len(scores)),
        "perplexity": 10 ** (-sum(log10 for _, log10 in scores) / len(scores)),
        "perplexity_without_unknown": 10 ** (-sum(known) / len(known)),
        "trials": len(hits),
        "top1_percent": 100 * sum(any(hit[:1]) for hit in hits) / len(hits),
        "top3_percent": 100 * sum(any(hit) for hit in hits) / len(hits),
        "keystrokes_saved_percent": 100 * (1 - keys / unaided),
    }
    [answer] = subject.ask("eval", lines, "--input", "-")
    for name, value in expected.items():
        assert close(answer[name], value), (name, answer[name], value)


CHECKS = {
    "databases": check_databases,
    "tables": check_tables,
    "predict": check_predict,
    "prob": check_prob,
    "mnemonic": check_mnemonic,
    "eval": check_eval,
}


def main():
    if sys.argv[1] == "corpus":
        print(*random_text(int(sys.argv[2]), int(sys.argv[3])), sep="\n")
        return
    subject = Subject(*sys.argv[1:4])
    for name in sys.argv[4:]:
        CHECKS[name](subject)


if __name__ == "__main__":
    main()
