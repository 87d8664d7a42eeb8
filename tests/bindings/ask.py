"""Answers the questions on stdin, as tests/tools/ask.c does. usage: ask.py PACK"""

import pickle
import sys

import spillgram


def steps(model: spillgram.Model, words: str) -> str:
    state, scores = spillgram.State(), []
    model.BeginSentenceWrite(state)
    for word in words.split():
        scores.append(f"{model.BaseScore(state, word, state):.4f}")
    return " ".join(scores)


def main() -> None:
    model = pickle.loads(pickle.dumps(spillgram.Model(sys.argv[1])))
    history = spillgram.History(model)
    for line in sys.stdin:
        verb, text = line.removesuffix("\n").split("\t")
        answer = ""
        match verb:
            case "order":
                answer = str(model.order)
            case "has":
                answer = str(int(text in model))
            case "score":
                answer = f"{sum(score for score, _, _ in model.full_scores(text)):.4f}"
            case "perplexity":
                answer = f"{model.perplexity(text):.4f}"
            case "fragment":
                answer = f"{model.score(text, bos=False, eos=False):.4f}"
            case "step":
                answer = steps(model, text)
            case "predict" | "suggest":
                pairs = model.predict(text) if verb == "predict" else history.predict(text)
                answer = " ".join(f"{word} {probability:.4f}" for word, probability in pairs)
            case "learn":
                history.learn(text)
            case "forget":
                history.forget(text)
            case "reload":
                saved, history = history.save(), spillgram.History(model)
                history.load(saved)
                answer = str(len(saved))
            case "damage":
                try:
                    history.load(history.save()[:-1])
                except ValueError:
                    answer = "refused"
        print(f"{verb}: {answer}")


main()
