// spillgram.h for JavaScript. The offsets are those of its structs in 32 bits; layout.c asserts
// them.

import {Runtime} from "./runtime.js";

const NO_START = 1, NO_END = 2, SKIP_AS_UNKNOWN = 4, COMPLETE = 8;
const NO_WORD = -1, MOST_VANISHING_CHARACTERS = 8;
const SCORE_BYTES = 32, TOKEN_BYTES = 24, SUGGESTION_BYTES = 16, STATE_BYTES = 76;

/** @typedef {{ word: string, probability: number }} Suggestion */
/**
 * @typedef {{ bos?: boolean, eos?: boolean }} Borders Whether the text starts and ends a sentence.
 */

/** @type {Promise<WebAssembly.Module> | undefined} */
let ownModule;

async function compileOwnModule() {
  const address = new URL("./spillgram.wasm", import.meta.url);
  if (address.protocol !== "file:")
    return WebAssembly.compile(await (await fetch(address)).arrayBuffer());
  // @ts-expect-error: the types are those of a browser
  const {readFile} = await import("node:fs/promises");
  return WebAssembly.compile(await readFile(address));
}

/**
 * @param {number} value
 * @param {string} name
 */
function wholeNumber(value, name) {
  if (!Number.isInteger(value) || value < 0)
    throw new RangeError(`spillgram: ${name} must be a whole number`);
  return Math.min(value, 2 ** 31 - 1);
}

/**
 * @param {Runtime} runtime
 * @param {number} model
 * @param {string} name the library's function
 * @param {number} handle its first argument
 * @param {string} text
 * @param {number} top
 * @returns {Suggestion[]}
 */
function suggest(runtime, model, name, handle, text, top) {
  const {results} = runtime;
  const wordOffset = runtime.c.spillgram_shows_spellings(model) ? 4 : 0;
  runtime.check(runtime.withBytes(
      text,
      (address, length) => runtime.c[name](
          handle, address, length, COMPLETE, wholeNumber(top, "top"), results, results + 4)));
  return Array.from({length: runtime.wordAt(results + 4)}, (_, index) => {
    const at = runtime.wordAt(results) + index * SUGGESTION_BYTES;
    return {
      word: runtime.stringAt(runtime.wordAt(at + wordOffset)),
      probability: 10 ** runtime.view.getFloat32(at + 12, true)
    };
  });
}

/** A pack. Each has a memory of its own, which the garbage collector frees with it. */
export class Model {
  #runtime;
  #model;
  #session;
  /** @type {WeakMap<State, Uint8Array>} */
  #states = new WeakMap();

  /**
   * @param {Uint8Array | ArrayBuffer} pack the bytes of a pack
   * @param {{ wasm?: BufferSource }} options with the bytes of spillgram.wasm, if it is elsewhere
   */
  static async open(pack, {wasm} = {}) {
    if (!(pack instanceof Uint8Array || pack instanceof ArrayBuffer)) {
      throw new TypeError(
          "spillgram: open() takes the bytes of a pack; read or fetch the file first");
    }
    const module = await (wasm ? WebAssembly.compile(wasm) : (ownModule ??= compileOwnModule()));
    return new Model(
        await Runtime.start(module), pack instanceof Uint8Array ? pack : new Uint8Array(pack));
  }

  /**
   * @private
   * @param {Runtime} runtime
   * @param {Uint8Array} pack
   */
  constructor(runtime, pack) {
    this.#runtime = runtime;
    runtime.check(
        runtime.c.spillgram_open_memory(runtime.copyIn(pack), pack.length, runtime.results));
    this.#model = runtime.wordAt(runtime.results);
    runtime.check(runtime.c.spillgram_session_create(this.#model, runtime.results));
    this.#session = runtime.wordAt(runtime.results);
  }

  get order() {
    return this.#runtime.c.spillgram_order(this.#model);
  }

  /** @param {string} word */
  #find(word) {
    return this.#runtime.withBytes(
        word,
        (address, length) => this.#runtime.c.spillgram_find_word(this.#model, address, length));
  }

  /**
   * Whether the model has exactly this word.
   * @param {string} word
   */
  has(word) {
    return word !== "<unk>" && this.#find(word) !== NO_WORD;
  }

  /**
   * @param {string} text
   * @param {Borders} borders
   * @param {number} tokens where to store their address, or 0
   */
  #score(text, {bos = true, eos = true}, tokens) {
    const runtime = this.#runtime, {results} = runtime;
    const flags = SKIP_AS_UNKNOWN | (bos ? 0 : NO_START) | (eos ? 0 : NO_END);
    runtime.check(runtime.withBytes(
        text,
        (address, length) => runtime.c.spillgram_score_text(
            this.#session, address, length, flags, results, tokens)));
    return {log10: runtime.view.getFloat64(results, true), count: runtime.wordAt(results + 16)};
  }

  /**
   * The text's log10 probability.
   * @param {string} text
   * @param {Borders} borders
   */
  score(text, borders = {}) {
    return this.#score(text, borders, 0).log10;
  }

  /** @param {string} text */
  perplexity(text) {
    const {log10, count} = this.#score(text, {}, 0);
    return count ? 10 ** (-log10 / count) : 1;
  }

  /**
   * The score of each token.
   * @param {string} text
   * @param {Borders} borders
   */
  tokens(text, borders = {}) {
    const runtime = this.#runtime, list = runtime.results + SCORE_BYTES;
    return Array.from({length: this.#score(text, borders, list).count}, (_, index) => {
      const at = runtime.wordAt(list) + index * TOKEN_BYTES;
      return {
        word: runtime.stringAt(runtime.wordAt(at)),
        log10: runtime.view.getFloat32(at + 12, true),
        ngramLength: runtime.wordAt(at + 16),
        unknown: runtime.wordAt(at + 20) !== 0,
      };
    });
  }

  /**
   * The likeliest next words. An unfinished last word is their prefix.
   * @param {string} text
   */
  predict(text, top = 3) {
    return suggest(this.#runtime, this.#model, "spillgram_suggest", this.#session, text, top);
  }

  /** @param {string} text */
  #prefix(text) {
    const runtime = this.#runtime, {results} = runtime;
    runtime.check(runtime.withBytes(
        text,
        (address, length) =>
            runtime.c.spillgram_read_typed(this.#session, address, length, COMPLETE, results)));
    return runtime.stringAt(runtime.wordAt(results + STATE_BYTES));
  }

  /**
   * The end of the text that a suggestion replaces, as it was typed.
   * @param {string} text
   */
  unfinishedWord(text) {
    const prefix = this.#prefix(text);
    // Folding may have changed its length.
    const longest = Math.min(text.length, 3 * prefix.length + MOST_VANISHING_CHARACTERS);
    for (let length = 1; prefix && length <= longest; length++) {
      if (this.#prefix(text.slice(-length)) === prefix) return text.slice(-length);
    }
    return prefix && text.slice(-prefix.length);
  }

  #takeState() {
    const bytes = this.#runtime.bytesAt(this.#runtime.results, STATE_BYTES).slice();
    const words = new Uint32Array(bytes.buffer);
    const state = Object.freeze({key: words.subarray(1, 1 + words[0]).join()});
    this.#states.set(state, bytes);
    return state;
  }

  /**
   * The state at the start of a sentence, or with no context.
   * @returns {State}
   */
  start({bos = true} = {}) {
    this.#runtime.c[bos ? "spillgram_start_sentence" : "spillgram_start_fragment"](
        this.#model, this.#runtime.results);
    return this.#takeState();
  }

  /**
   * A word's log10 probability after a state, and the state that follows.
   * @param {State} state @param {string} word
   * @returns {{ log10: number, state: State }}
   */
  step(state, word) {
    const runtime = this.#runtime, {results} = runtime, bytes = this.#states.get(state);
    if (!bytes) throw new TypeError("spillgram: the state is not this model's");
    const id = this.#find(word);
    runtime.bytesAt(results, STATE_BYTES).set(bytes);
    const log10 = runtime.c.spillgram_step(this.#model, results, id, results, 0);
    return {log10, state: this.#takeState()};
  }

  /** An empty history that keeps the last `maxWords` words, or the library's default for 0. */
  createHistory(maxWords = 0) {
    const runtime = this.#runtime;
    runtime.check(runtime.c.spillgram_history_create(
        this.#model, wholeNumber(maxWords, "maxWords"), runtime.results));
    return new History(runtime, this.#model, runtime.wordAt(runtime.results));
  }
}

/**
 * @typedef {{ readonly key: string }} State States with the same key score every continuation
 * alike.
 */

/** @type {FinalizationRegistry<() => void>} */
const abandoned = new FinalizationRegistry((free) => free());

/**
 * What one user has typed, to be mixed into a model's suggestions. Model.createHistory() makes it.
 */
export class History {
  #runtime;
  #model;
  #history;

  /**
   * @param {Runtime} runtime
   * @param {number} model
   * @param {number} history
   */
  constructor(runtime, model, history) {
    this.#runtime = runtime;
    this.#model = model;
    this.#history = history;
    abandoned.register(this, runtime.c.spillgram_history_free.bind(null, history));
  }

  /**
   * @param {string} name
   * @param {string | Uint8Array} text
   */
  #call(name, text) {
    const runtime = this.#runtime;
    runtime.check(runtime.withBytes(
        text, (address, length) => runtime.c[name](this.#history, address, length)));
  }

  /**
   * Adds a finished text, such as a message that was sent.
   * @param {string} text
   */
  learn(text) {
    this.#call("spillgram_history_learn", text);
  }

  /**
   * Removes every trace of a word.
   * @param {string} word
   */
  forget(word) {
    this.#call("spillgram_history_forget", word);
  }

  /**
   * As Model.predict(), with the history mixed in.
   * @param {string} text
   */
  predict(text, top = 3) {
    return suggest(
        this.#runtime, this.#model, "spillgram_history_suggest", this.#history, text, top);
  }

  save() {
    const runtime = this.#runtime;
    const size = runtime.c.spillgram_history_save(this.#history, 0, 0),
          address = runtime.allocate(size);
    runtime.c.spillgram_history_save(this.#history, address, size);
    const saved = runtime.bytesAt(address, size).slice();
    runtime.c.free(address);
    return saved;
  }

  /**
   * Replaces the history by a saved one. A damaged one throws, and changes nothing.
   * @param {Uint8Array} saved
   */
  load(saved) {
    this.#call("spillgram_history_load", saved);
  }
}
