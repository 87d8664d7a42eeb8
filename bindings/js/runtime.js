// One instance of the WebAssembly library, and the passing of values through its memory.

import {unicodeImports} from "./unicode.js";

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", {ignoreBOM: true});
const RESULT_BYTES = 256;

/** Emscripten's C library imports a few system calls, which ours never makes. */
const NO_SYSTEM = new Proxy({}, {
  get: (_, name) => () => {
    throw new Error(`spillgram: unexpected call of ${String(name)}`);
  }
});

export class Runtime {
  /** @param {WebAssembly.Module} module */
  static async start(module) {
    /** @type {WebAssembly.Instance} */
    const instance = await WebAssembly.instantiate(module, {
      wasi_snapshot_preview1: NO_SYSTEM,
      env: {
        ...unicodeImports(() => /** @type {WebAssembly.Memory} */ (instance.exports.memory).buffer),
        emscripten_notify_memory_growth() {},
      },
    });
    return new Runtime(instance);
  }

  /** @param {WebAssembly.Instance} instance */
  constructor(instance) {
    this.memory = /** @type {WebAssembly.Memory} */ (instance.exports.memory);
    this.c = /** @type {Record<string, (...numbers: number[]) => number>} */ (instance.exports);
    this.c._initialize();
    /** Where calls store their results. */
    this.results = this.allocate(RESULT_BYTES);
  }

  /** Take it anew after each call, since the memory may have grown. */
  get view() {
    return new DataView(this.memory.buffer);
  }

  /** @param {number} address */
  wordAt(address) {
    return this.view.getUint32(address, true);
  }

  /**
   * @param {number} address
   * @param {number} length
   */
  bytesAt(address, length) {
    return new Uint8Array(this.memory.buffer, address, length);
  }

  /** @param {number} address */
  stringAt(address) {
    const rest = new Uint8Array(this.memory.buffer, address);
    return decoder.decode(rest.subarray(0, rest.indexOf(0)));
  }

  /** @param {number} length */
  allocate(length) {
    const address = length < 2 ** 31 ? this.c.malloc(length + 1) : 0;
    if (!address) throw new RangeError("spillgram: out of memory");
    return address;
  }

  /** @param {Uint8Array} bytes */
  copyIn(bytes) {
    const address = this.allocate(bytes.length);
    this.bytesAt(address, bytes.length).set(bytes);
    return address;
  }

  /**
   * @param {string | Uint8Array} text
   * @param {(address: number, length: number) => number} call
   */
  withBytes(text, call) {
    const bytes = text instanceof Uint8Array ? text : encoder.encode(text);
    const address = this.copyIn(bytes);
    try {
      return call(address, bytes.length);
    } finally {
      this.c.free(address);
    }
  }

  /** @param {number} status */
  check(status) {
    if (status)
      throw new Error(`spillgram: ${this.stringAt(this.c.spillgram_status_message(status))}`);
  }
}
