// The script of demo.html. A model's words reach the page only as text content.

import {Model} from "./index.js";

/** Enough for any context, so that a key costs the same in a long text. */
const CONTEXT_CHARACTERS = 500;
const SENTENCE_END = /[.!?…]\s|[\n。！？]/gu;
const UNSPACED_SCRIPT =
    /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Khmer}\p{sc=Lao}\p{sc=Myanmar}]$/u;

/** @param {string} id */
const element = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const text = element("text"), learning = element("learn"), statusLine = element("status");
const buttons = [...document.querySelectorAll("button")];

/** @param {string} id */
function embeddedBytes(id) {
  const binary = atob(element(id).textContent ?? ""), bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

/** @param {Model} model */
function start(model) {
  let history = model.createHistory();
  /** The start of the text that the history has seen. */
  let learned = "";

  const beforeCaret = () =>
      text.value.slice(0, text.selectionStart ?? 0).slice(-CONTEXT_CHARACTERS);

  function learnFinishedSentences() {
    while (!text.value.startsWith(learned))
      learned = learned.slice(0, Math.min(learned.length - 1, text.value.length));
    const fresh = text.value.slice(learned.length), last = [...fresh.matchAll(SENTENCE_END)].pop();
    if (!last) return;
    const finished = fresh.slice(0, (last.index ?? 0) + last[0].length);
    history.learn(finished);
    learned += finished;
  }

  function refresh() {
    if (learning.checked) learnFinishedSentences();
    const suggestions = (learning.checked ? history : model).predict(beforeCaret(), buttons.length);
    buttons.forEach((button, place) => {
      button.textContent = suggestions[place]?.word ?? "";
      button.disabled = !suggestions[place];
    });
  }

  /**
   * Replaces the unfinished word, and keeps a capital that was typed.
   * @param {string} word
   */
  function take(word) {
    const caret = text.selectionStart ?? 0, typed = model.unfinishedWord(beforeCaret());
    const spelled = /^\p{Lu}/u.test(typed) ? typed[0] + word.slice(1) : word;
    text.focus();
    text.setRangeText(
        spelled + (UNSPACED_SCRIPT.test(word) ? "" : " "), caret - typed.length,
        text.selectionEnd ?? caret, "end");
    refresh();
  }

  for (const button of buttons) {
    // The text keeps the focus, and so a phone keeps its keyboard.
    button.addEventListener("mousedown", (event) => event.preventDefault());
    button.addEventListener("click", () => take(button.textContent ?? ""));
  }
  text.addEventListener("keydown", (event) => {
    if (event.key === "Escape") learning.focus();
    if (event.key !== "Tab" || event.shiftKey || event.isComposing || buttons[0].disabled) return;
    event.preventDefault();
    take(buttons[0].textContent ?? "");
  });
  for (const name of ["input", "keyup", "click"]) text.addEventListener(name, refresh);
  learning.addEventListener("change", () => {
    history = model.createHistory();
    learned = "";
    refresh();
  });
  refresh();
}

async function openPack() {
  const pack = embeddedBytes("pack");
  const model = await Model.open(pack, {wasm: embeddedBytes("wasm")});
  start(model);
  const size = pack.length < 1e6 ? `${Math.ceil(pack.length / 1e3)} kB` :
                                   `${(pack.length / 1e6).toFixed(1)} MB`;
  return `Order ${model.order}, ${size}`;
}

openPack().catch(String).then((message) => statusLine.textContent = message);
