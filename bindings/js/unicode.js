// Answers the library's questions about Unicode (lib/text/unicode.h) from the host's own tables.

const CATEGORIES = ("Ll Lu Lo Lt Lm Mn Mc Me Nd Nl No Pc Pd Ps Pe Pi Pf Po " +
                    "Sm Sc Sk So Zs Zl Zp Cc Cf Cs Co Cn")
                       .split(" ");
const CATEGORY_PATTERN = new RegExp(CATEGORIES.map((name) => `(\\p{${name}})`).join("|"), "u");
const DOTTED_CAPITAL_I = 0x130, SHARP_S = 0xdf, CAPITAL_SHARP_S = 0x1e9e;

/**
 * The library wants one character for one, so a mapping to several counts as none.
 * @param {number} code
 * @param {string} mapped
 */
function simpleMapping(code, mapped) {
  return [...mapped].length === 1 ? mapped.codePointAt(0) : code;
}

/**
 * @param {() => ArrayBuffer} memory
 * @returns {WebAssembly.ModuleImports}
 */
export function unicodeImports(memory) {
  const decoder = new TextDecoder("utf-8", {ignoreBOM: true});
  /** @type {Record<string, (...numbers: number[]) => number | undefined>} */
  const imports = {
    spillgram_unicode_category(code) {
      const groups = CATEGORY_PATTERN.exec(String.fromCodePoint(code)) ?? [];
      const name = CATEGORIES[groups.slice(1).findIndex(Boolean)];
      return (name.charCodeAt(0) << 8) | name.charCodeAt(1);
    },
    spillgram_unicode_lower: (code) => simpleMapping(
        code, code === DOTTED_CAPITAL_I ? "i" : String.fromCodePoint(code).toLowerCase()),
    spillgram_unicode_upper: (code) => code === SHARP_S ?
        CAPITAL_SHARP_S :
        simpleMapping(code, String.fromCodePoint(code).toUpperCase()),
    spillgram_unicode_normalize(bytes, length, compatibility, codes, capacity) {
      const text = decoder.decode(new Uint8Array(memory(), bytes, length));
      const characters = [...text.normalize(compatibility ? "NFKC" : "NFC")];
      if (characters.length > capacity) return 0;
      new Int32Array(memory(), codes).set(characters.map((one) => one.codePointAt(0) ?? 0));
      return characters.length;
    },
  };
  return imports;
}
