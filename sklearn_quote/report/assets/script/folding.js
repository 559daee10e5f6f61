// Text without letter case, accents or punctuation. A table is ten times faster than expressions.

// The accents of Latin, Greek and Cyrillic, and the vowel points of Hebrew and Arabic.
const ACCENTS = /[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f]/g;
const IN_WORD = /[\p{L}\p{N}\p{M}\p{So}\p{Cs}]/u;
const [UNSEEN, ACCENT, SPACE] = [0, 1, 32];

const plainUnits = new Uint16Array(2 ** 16);
const decoder = new TextDecoder("utf-16le");
let folded = new Uint16Array(0);

/**
 * Put one space in the place of whatever stands between words.
 * @param {string} text
 */
export function fold(text) {
  if (folded.length < text.length) folded = new Uint16Array(2 * text.length);
  let length = 0;
  for (let at = 0; at < text.length; at += 1) {
    const unit = text.charCodeAt(at);
    if (plainUnits[unit] === UNSEEN) plainUnits[unit] = plainUnit(text[at]);
    const plain = plainUnits[unit];
    const isDropped = plain === ACCENT || (plain === SPACE && folded[length - 1] === SPACE);
    if (!isDropped) folded[length++] = plain;
  }
  return decoder.decode(folded.subarray(0, length));
}

/** @param {string} character */
function plainUnit(character) {
  if (!IN_WORD.test(character)) return SPACE;
  const plain = character.normalize("NFKD").replace(ACCENTS, "").toLowerCase();
  if (!plain) return ACCENT;
  return (plain.length === 1 ? plain : character.toLowerCase()).charCodeAt(0);
}
