// Spans of an article's text. Files count code points, and JavaScript counts UTF-16 units.

/** @typedef {[number, number]} Span */

const ASTRAL = /[\u{10000}-\u{10ffff}]/gu;
const IN_MARKS = /“[^”\n]*”?|«[^»\n]*»?|„[^“\n]*“?|"[^"\n]*"?/g;

/**
 * @param {string} text
 * @param {Span[]} spans
 */
export const textOf = (text, spans) => spans.map((span) => text.slice(...span)).join(" ");

/**
 * Make the functions that convert a text's spans from code points to units, and back.
 * @param {string} text
 */
export function converters(text) {
  const units = Array.from(text.matchAll(ASTRAL), (match) => match.index);
  const points = units.map((unit, nBefore) => unit - nBefore);
  /** @type {(places: number[], sign: number) => (spans: Span[]) => Span[]} */
  const shifter = (places, sign) => (spans) =>
    spans.map(([start, end]) => [
      start + sign * countBelow(places, start),
      end + sign * countBelow(places, end),
    ]);
  return { toUnits: shifter(points, 1), toPoints: shifter(units, -1) };
}

/**
 * @param {number[]} sorted
 * @param {number} limit
 */
function countBelow(sorted, limit) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * Sort spans, and join those that overlap.
 * @param {Span[]} spans
 */
export function merged(spans) {
  /** @type {Span[]} */
  const joined = [];
  for (const [start, end] of [...spans].sort((a, b) => a[0] - b[0])) {
    const last = joined.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else joined.push([start, end]);
  }
  return joined;
}

/**
 * Move the start or the end of some spans by a word. A piece with no word left is dropped.
 * @param {string} text
 * @param {Span[]} spans
 * @param {"start" | "end"} edge
 * @param {-1 | 1} step
 */
export function movedByWord(text, spans, edge, step) {
  const pieces = merged(spans);
  const [piece, side] = edge === "start" ? [pieces[0], 0] : [pieces[pieces.length - 1], 1];
  const edges = Array.from(text.matchAll(/\S+/g), (word) => word.index + side * word[0].length);
  const next = step > 0 ? countBelow(edges, piece[side] + 1) : countBelow(edges, piece[side]) - 1;
  piece[side] = edges[next] ?? piece[side];
  return pieces.filter(([start, end]) => start < end);
}

/**
 * Guess the kind of corrected content, from the double marks around its words.
 * @param {string} text
 * @param {Span[]} spans
 */
export function guessKind(text, spans) {
  const outside = text.replace(IN_MARKS, (quoted) => " ".repeat(quoted.length));
  /** @param {string} within */
  const nLetters = (within) => textOf(within, spans).replace(/[^\p{L}\p{N}]/gu, "").length;
  if (nLetters(outside) === 0) return "direct";
  return nLetters(outside) < nLetters(text) ? "mixed" : "indirect";
}
