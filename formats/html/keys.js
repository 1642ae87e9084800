// Sets of routing keys: the one piece of src/flow/ that the page repeats, as keys.cpp there has it.

/** @typedef {{text: string, words: string[], isPattern: boolean}} Keys One key, or those of a topic pattern. */

/** @type {[Map<string, Keys>, Map<string, Keys>]} Equal sets are one object, so that `===` compares them. */
const knownKeys = [new Map(), new Map()];

/**
 * @param {string} text
 * @param {boolean} wildcards Whether `*` and `#` are that.
 * @returns {Keys}
 */
export function keysOf(text, wildcards) {
  const known = knownKeys[Number(wildcards)];
  let keys = known.get(text);
  if (!keys) {
    const words = text ? text.split(".") : [];
    const isPattern = wildcards && words.some((word) => word === "*" || word === "#");
    known.set(text, (keys = isPattern || !wildcards ? { text, words, isPattern } : keysOf(text, false)));
  }
  return keys;
}

export const ANY_KEY = keysOf("#", true);

/**
 * Walks two lists of words side by side.
 * @param {Keys} pattern
 * @param {Keys} other
 * @param {boolean} all Whether every key of `other` has to fit, and not just some.
 */
function lineUp({ words: left }, { words: right, isPattern }, all) {
  const wild = isPattern && !all;
  const fits = (/** @type {number} */ i, /** @type {number} */ j) =>
    !(all && isPattern && right[j] === "#") && (left[i] === right[j] || left[i] === "*" || (wild && right[j] === "*"));
  // Most pairs part ways before either has a `#`.
  let first = 0;
  for (; first < left.length && first < right.length && left[first] !== "#" && right[first] !== "#"; ++first) {
    if (!fits(first, first)) return false;
  }
  let reached = new Set([first]);
  for (let i = first; reached.size > 0; ++i) {
    const next = new Set();
    for (const j of reached) {
      const stretches = left[i] === "#" || (wild && right[j] === "#");
      if (stretches && j < right.length) reached.add(j + 1);
      if (stretches || (j < right.length && fits(i, j))) next.add(stretches ? j : j + 1);
    }
    if (i === left.length) return reached.has(right.length);
    reached = next;
  }
  return false;
}

/**
 * @param {Keys} a
 * @param {Keys} b
 */
export function overlap(a, b) {
  if (a === b || a === ANY_KEY || b === ANY_KEY) return true;
  return a.isPattern ? lineUp(a, b, false) : b.isPattern && lineUp(b, a, false);
}

/**
 * @param {Keys} wide
 * @param {Keys} narrow
 */
export function covers(wide, narrow) {
  return wide === narrow || wide === ANY_KEY || (wide.isPattern && lineUp(wide, narrow, true));
}

/**
 * @param {Keys} a
 * @param {Keys} b
 * @returns {Keys | undefined} The keys that are both, or somewhat more where no one pattern says just that.
 */
export function commonKeys(a, b) {
  if (!overlap(a, b)) return undefined;
  if (!a.isPattern || b === ANY_KEY) return a;
  if (!b.isPattern || a === ANY_KEY) return b;
  const [left, right] = [a.words, b.words];
  const words = [];
  let i = 0;
  for (; i < left.length && i < right.length && left[i] !== "#" && right[i] !== "#"; ++i) {
    words.push(left[i] === "*" ? right[i] : left[i]);
  }
  if (i < left.length && i < right.length) {
    const leftTellsMore = left[i] !== "#" || (right[i] === "#" && left.length > right.length);
    words.push(...(leftTellsMore ? left : right).slice(i));
  }
  return keysOf(words.join("."), true);
}
