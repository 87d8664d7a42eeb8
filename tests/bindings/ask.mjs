// Answers the questions on stdin, as tests/tools/ask.c does. usage: ask.mjs PACK

import {readFileSync} from "node:fs";
import {Model} from "spillgram";

const model = await Model.open(readFileSync(process.argv[2]));
let history = model.createHistory();

const listed = (suggestions) =>
    suggestions.map((one) => `${one.word} ${one.probability.toFixed(4)}`).join(" ");

const verbs = {
  order: () => model.order,
  has: (word) => Number(model.has(word)),
  score: (text) => model.tokens(text).reduce((sum, token) => sum + token.log10, 0).toFixed(4),
  perplexity: (text) => model.perplexity(text).toFixed(4),
  fragment: (text) => model.score(text, {bos: false, eos: false}).toFixed(4),
  step(words) {
    let last = {state: model.start()};
    return words.split(" ")
        .map((word) => (last = model.step(last.state, word)).log10.toFixed(4))
        .join(" ");
  },
  predict: (text) => listed(model.predict(text)),
  suggest: (text) => listed(history.predict(text)),
  learn: (text) => history.learn(text),
  forget: (word) => history.forget(word),
  reload() {
    const saved = history.save();
    history = model.createHistory();
    history.load(saved);
    return saved.length;
  },
  damage() {
    try {
      history.load(history.save().slice(0, -1));
    } catch {
      return "refused";
    }
  },
};

for (const line of readFileSync(0, "utf8").split("\n").slice(0, -1)) {
  const [verb, text] = line.split("\t");
  console.log(`${verb}: ${verbs[verb](text) ?? ""}`);
}
