"""Checks a built model's databases and queries against naive versions of them.

usage: queries.py corpus SEED SENTENCES      prints a random text
       queries.py BIN MODEL CORPUS CHECK...  see CHECKS; the settings come from model.json
       queries.py BIN FILE ARPA CHECK...     the same for a pack or an ARPA file, against ARPA

$LISTED names the file that a directory was given as --vocab, and $OFFENSIVE a pack's such words.
"""

import json
import math
import os
import random
import sqlite3
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from kneser_ney import END, MARKERS, SKIP, START, UNKNOWN, Model, close_vocabulary, count_ngrams
from learning import History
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


def words_named_by(variable: str) -> set[str]:
    return set(
        Path(os.environ[variable]).read_text("utf-8").split() if variable in os.environ else ()
    )


class UnigramModel(Model):
    def __init__(self, corpus, *smoothing):
        super().__init__([[w for w in words if w != START] for words in corpus], 1, *smoothing)

    def probability(self, context, word):
        return super().probability((), word)


class Subject:
    """A model that the programs are asked about, and its naive twin."""

    tolerance, tokenizer = 1e-9, "words"
    has_markers = shows_unigrams = True
    counts: Counter[str] | None = None
    order: int
    words: set[str]
    excluded: set[str]

    def __init__(self, programs: str, path: str) -> None:
        self.programs, self.path = Path(programs), Path(path)
        self.distributions: dict[tuple[str, ...], dict[str, float]] = {}

    def close(self, actual: float, expected: float) -> bool:
        return math.isclose(actual, expected, rel_tol=self.tolerance, abs_tol=1e-12)

    def tokenize(self, text):
        return sentences(text.encode(), self.tokenizer)

    def run(self, program: str, lines: list[str], *flags: object) -> list[str]:
        command = [str(part) for part in (self.programs / program, "--model", self.path, *flags)]
        if self.path.suffix != ".sgm" and self.path.is_file():
            command += ["--tokenizer", self.tokenizer]
        text = "".join(line + "\n" for line in lines)
        result = subprocess.run(command, input=text, capture_output=True, encoding="utf-8")
        assert result.returncode == 0, result.stderr
        return result.stdout.splitlines()

    def ask(self, program, lines, *flags):
        return [json.loads(line) for line in self.run(program, lines, "--json", *flags)]

    def known(self, words: list[str]) -> list[str]:
        return [word if word in self.words else UNKNOWN for word in words]

    def probability(self, before: list[str], word: str, order: int) -> float:
        raise NotImplementedError

    def context_of(self, before: list[str]) -> tuple[str, ...]:
        raise NotImplementedError

    def distribution(self, before: list[str]) -> dict[str, float]:
        """What predict ranks."""
        context = self.context_of(self.known(before))
        if context not in self.distributions:
            words = self.words - MARKERS - self.excluded
            order = len(context) + 1
            self.distributions[context] = {w: self.probability([*context], w, order) for w in words}
        return self.distributions[context]

    def ranking(self, before: list[str], history: History | None = None) -> list[tuple[str, float]]:
        probabilities = self.distribution(before)
        if history:
            mixed = history.mixture(before)
            words = {*probabilities, *history.tokens} - MARKERS - self.excluded
            probabilities = {word: mixed(word, probabilities.get(word, 0)) for word in words}
        return sorted(probabilities.items(), key=lambda pair: (-pair[1], pair[0].encode()))

    def expect_top(
        self, actual: list[tuple[str, float]], ranking: list[tuple[str, float]], top: int
    ) -> None:
        """Rounding may swap two that are all but equal; equal ones are in byte order."""
        own = dict(ranking)
        for (word, value), (_, expected) in zip(actual, ranking[:top], strict=True):
            assert self.close(value, expected) and self.close(value, own[word]), (actual, ranking)
        assert len(dict(actual)) == len(actual)
        if self.counts:
            assert [word for word, _ in actual] == [word for word, _ in ranking[:top]], actual

    def scores(self, words, order):
        """Each predicted token of a sentence, with its log10 probability."""
        known = self.known(words)
        return [
            (words[i], math.log10(self.probability(known[:i], known[i], order)))
            for i in range(1 if self.has_markers else 0, len(words))
        ]


class Directory(Subject):
    shows_unigrams = False

    def __init__(self, programs, path, corpus):
        super().__init__(programs, path)
        self.settings = json.loads((self.path / "model.json").read_bytes())
        self.order, self.excluded = self.settings["order"], set(self.settings["excluded_words"])
        self.tokenizer = self.settings["tokenizer"]
        self.has_markers = self.tokenizer != "legacy"
        text = self.tokenize(Path(corpus).read_text("utf-8"))
        self.corpus, kept = close_vocabulary(text, words_named_by("LISTED"), 0, 0)
        smoothing = self.settings["smoothing"], self.settings["discount"], sorted(kept)
        self.models = {n: Model(self.corpus, n, *smoothing) for n in range(2, self.order + 1)}
        self.models[1] = UnigramModel(self.corpus, *smoothing)
        self.counts = Counter(word for words in self.corpus for word in words)
        self.words = {*self.counts, *kept} - {UNKNOWN}

    def probability(self, before, word, order):
        return self.models[order].probability(before, word)

    def context_of(self, before):
        for length in range(min(len(before), self.order - 1), 0, -1):
            context, model = tuple(before[-length:]), self.models[length + 1]
            least = self.settings["min_bigram_count" if length == 1 else "min_ngram_count"]
            allowed = not {SKIP, UNKNOWN, *self.excluded} & set(context)
            if allowed and context in model.followers and model.support(context) >= least:
                return context
        return ()


class ModelFile(Subject):
    """A pack keeps single precision."""

    tolerance = 1e-5

    def __init__(self, programs: str, path: str, arpa: str) -> None:
        super().__init__(programs, path)
        rows = [
            line.split("\t") for line in Path(arpa).read_text("utf-8").split("\n") if "\t" in line
        ]
        self.log10s = {tuple(row[1].split()): float(row[0]) for row in rows}
        self.backoffs = {tuple(row[1].split()): float(row[2]) for row in rows if len(row) > 2}
        self.order = max(map(len, self.log10s))
        self.words = {gram[0] for gram in self.log10s} - {UNKNOWN}
        self.excluded = words_named_by("OFFENSIVE")

    def probability(self, before: list[str], word: str, order: int) -> float:
        context, log10 = tuple(before[max(0, len(before) - order + 1) :]), 0.0
        while (*context, word) not in self.log10s:
            context, log10 = context[1:], log10 + self.backoffs.get(context, 0)
        return 10 ** (log10 + self.log10s[(*context, word)])

    def context_of(self, before: list[str]) -> tuple[str, ...]:
        return tuple(before[max(0, len(before) - self.order + 1) :])


def check_databases(subject):
    counts = sqlite3.connect(subject.path / "counts.sqlite")
    normalized = sqlite3.connect(subject.path / "normalized.sqlite")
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
        table = json.loads((subject.path / f"{TABLES[order]}.json").read_bytes())
        texts = [key.removeprefix(START) if START in key else f"unheard {key}" for key in table]
        assert texts
        for (key, entry), answer in zip(table.items(), subject.ask("predict", texts), strict=True):
            best = answer["suggestions"][0]["probability"]
            followers = entry["followers"] if order > 2 else entry
            assert answer["context"] == key.split(" "), (key, answer)
            for (word, score), suggestion in zip(followers, answer["suggestions"], strict=True):
                assert suggestion["word"] == word, (key, answer)
                assert abs(suggestion["probability"] / best - score) < 0.0000501, (key, answer)


def check_predict(subject, history=None, *flags):
    rng = random.Random(1)
    texts = [" ".join(line.split()[: rng.randint(1, 6)]) for line in random_text(2, 40)]
    texts += ["", "unheard", "a 42", *(" ".join(OPENING.split()[:n]) for n in range(1, 5))]
    rankings = []
    for text in texts:
        words = (subject.tokenize(text) or [[START, END] if subject.has_markers else []])[-1]
        words = [START, SKIP] if text == "42" else [word for word in words if word != END]
        rankings.append(subject.ranking(words, history))
    cases = [
        (1, ""),
        (7, ""),
        (70, ""),
        (9999, ""),
        (3, "b"),
        (20, "é"),
        (2, "ga"),
        (5, "x"),
        (5, "q"),
    ]
    for top, prefix in cases:
        answers = subject.ask("predict", texts, "--top", top, "--prefix", prefix, *flags)
        for ranking, answer in zip(rankings, answers, strict=True):
            actual = [(s["word"], s["probability"]) for s in answer["suggestions"]]
            subject.expect_top(
                actual, [pair for pair in ranking if pair[0].startswith(prefix)], top
            )
        if prefix in ("b", "ga"):
            typed = [f"{text} {prefix}" for text in texts]
            completed = subject.ask("predict", typed, "--top", top, "--complete", *flags)
            assert [a["suggestions"] for a in completed] == [a["suggestions"] for a in answers]


def check_history(subject: Subject) -> None:
    """With a history that is short, and with one whose start has been dropped."""
    for length in 30, 6000:
        lines, history = random_text(5, length), History()
        for sentence in subject.tokenize("\n".join(lines)):
            for token in sentence:
                history.learn(token)
        with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
            print(*lines, sep="\n", file=file, flush=True)
            check_predict(subject, history, "--history", file.name)


def check_prob(subject):
    texts = [line for line in random_text(3, 60) if subject.tokenize(line)]
    counts = subject.counts or Counter()
    real_words = sum(count for word, count in counts.items() if word not in MARKERS - {UNKNOWN})
    for order in range(2, subject.order + 1):
        for text, answer in zip(texts, subject.ask("prob", texts, "--order", order), strict=True):
            expected = subject.scores(subject.tokenize(text)[0], order)
            for (word, log10), row in zip(expected, answer["words"], strict=True):
                assert (row["word"], row["unknown"]) == (word, word not in subject.words)
                assert subject.close(row["log10"], log10), (text, row)
                count = counts[subject.known([word])[0]] if counts else None
                assert row["count"] == count
                assert not counts or subject.close(row["frequency"], count / real_words)
            total = sum(log10 for _, log10 in expected)
            assert subject.close(answer["log10"], total), (text, answer)
            assert subject.close(answer["perplexity"], 10 ** (-total / len(expected))), text


def check_score(subject: Subject) -> None:
    """A number is an unknown word, and a line with no words an empty sentence."""
    texts = [*random_text(6, 60), "", "42 42 42", "a 42 42 bad"]
    for text, row in zip(texts, subject.run("score-text", texts, "--input", "-"), strict=True):
        words = (subject.tokenize(text.replace("42", "unheard")) or [[START, END]])[0]
        total = sum(log10 for _, log10 in subject.scores(words, subject.order))
        log10, tokens, unknown, perplexity = map(float, row.split("\t"))
        assert (tokens, unknown) == (len(words) - 1, subject.known(words).count(UNKNOWN)), row
        assert math.isclose(log10, total, rel_tol=1e-5), (text, row)
        assert math.isclose(perplexity, 10 ** (-total / tokens), rel_tol=1e-4), (text, row)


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
    for word in subject.words - MARKERS - subject.excluded - {"42"}:
        digits = "".join(KEYS[letter] for letter in word.lower().replace("'", ""))
        words_by_digits.setdefault(digits, []).append(word)
    numbers = ["2332", "22344", "3237104", "0430", "10", "55", "99999934"]
    for number, answer in zip(numbers, subject.ask("mnemonic", numbers, "--top", 40), strict=True):
        expected = []
        for phrase in map(" ".join, spellings(number, words_by_digits)):
            words = (subject.tokenize(phrase) or [[START, SKIP, END] * subject.has_markers])[0]
            expected.append((phrase, sum(s for _, s in subject.scores(words, subject.order))))
        expected.sort(key=lambda pair: (-round(pair[1], 9), pair[0].encode()))
        subject.expect_top([(p["phrase"], p["log10"]) for p in answer["phrases"]], expected, 40)


def keystrokes(ranking, word):
    for typed in range(len(word)):
        if word in [shown for shown, _ in ranking if shown.startswith(word[:typed])][:3]:
            return typed + 1
    return len(word) + 1


def learned_log10(subject: Subject, history: History, before: list[str], word: str) -> float:
    [*known_before, known] = subject.known([*before, word])
    is_new = known == UNKNOWN and word in history.tokens
    of_model = 0 if is_new else subject.probability(known_before, known, subject.order)
    return math.log10(history.mixture(before)(word, of_model))


def check_eval(subject, history=None):
    lines = random_text(4, 25) + ["unheard a bad 42 egg", "a bad unheard egg unheard"]
    scores, hits, keys, unaided = [], [], 0, 0
    for words in subject.tokenize("\n".join(lines)):
        scores += [] if history else subject.scores(words, subject.order)
        for i, word in enumerate(words):
            if history and i > 0:
                scores.append((word, learned_log10(subject, history, words[:i], word)))
            if word not in MARKERS:
                ranking = subject.ranking(words[:i], history)
                keys += keystrokes(ranking, word)
                unaided += len(word) + 1
            if word not in MARKERS and i > 0 and words[i - 1] not in MARKERS:
                shows = history or subject.shows_unigrams or subject.context_of(words[:i])
                hits.append([suggestion == word for suggestion, _ in ranking[:3] if shows])
            if history:
                history.learn(word)
    known = [log10 for word, log10 in scores if word in subject.words]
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
    [answer] = subject.ask("eval", lines, "--input", "-", *(["--learn"] if history else []))
    for name, value in expected.items():
        assert subject.close(answer[name], value), (name, answer[name], value)


CHECKS = {
    "databases": check_databases,
    "tables": check_tables,
    "predict": check_predict,
    "prob": check_prob,
    "mnemonic": check_mnemonic,
    "eval": check_eval,
    "score": check_score,
    "history": check_history,
    "learn": lambda subject: check_eval(subject, History()),
}


def main():
    if sys.argv[1] == "corpus":
        print(*random_text(int(sys.argv[2]), int(sys.argv[3])), sep="\n")
        return
    subject = (Directory if Path(sys.argv[2]).is_dir() else ModelFile)(*sys.argv[1:4])
    for name in sys.argv[4:]:
        CHECKS[name](subject)


if __name__ == "__main__":
    main()
