// An article's text with its quotations marked, and the span of it that the reader has selected.

import { ROLES, UNNAMED, detailsOf } from "report/archive.js";
import { byId, make } from "report/dom.js";

/** @import { Article, Quotation } from "report/archive.js" */
/** @import { Span } from "report/spans.js" */

const N_COLOURS = 7; // marks.css has this many for named speakers, and then grey

/** @type {Map<Text, number>} Where each piece of the drawn text starts in its article. */
let starts = new Map();

/**
 * Cut the text at every span's ends, so that overlapping spans still nest properly.
 * @param {Article} article
 * @param {Quotation | undefined} current
 * @param {(quotation: Quotation) => void} choose
 */
export function drawText({ text, quotations }, current, choose) {
  const names = [...new Set(quotations.map((each) => each.name).filter(Boolean))];
  /** @param {Quotation} quotation */
  const colourOf = ({ name }) => `c${name ? names.indexOf(name) % N_COLOURS : N_COLOURS}`;
  const marks = quotations
    .filter((each) => !each.isRejected)
    .flatMap((quotation) =>
      ROLES.flatMap((role) =>
        quotation[role].map(([start, end]) => ({ start, end, role, quotation })),
      ),
    );
  const labels = quotations.map((quotation) => {
    const end = Math.max(0, ...quotation.content.map((span) => span[1]));
    return { end, quotation };
  });
  const ends = [...marks, ...labels].map(({ end }) => end);
  const cuts = [...new Set([0, text.length, ...marks.map(({ start }) => start), ...ends])];
  cuts.sort((a, b) => a - b);

  const drawn = document.createDocumentFragment();
  starts = new Map();
  cuts.forEach((cut, at) => {
    for (const { quotation } of labels.filter(({ end }) => end === cut)) {
      drawn.append(label(quotation, colourOf(quotation), quotation === current, choose));
    }
    const words = new Text(text.slice(cut, cuts[at + 1]));
    starts.set(words, cut);
    /** @type {Node} */
    let piece = words;
    for (const { role, quotation } of marks.filter(({ start, end }) => start <= cut && cut < end)) {
      const className = `${role} ${colourOf(quotation)} ${quotation === current ? "current" : ""}`;
      const onclick = () => getSelection()?.isCollapsed && choose(quotation);
      piece = make("mark", { className, onclick }, piece);
    }
    drawn.append(piece);
  });
  byId("text").replaceChildren(drawn);
}

/**
 * @param {Quotation} quotation
 * @param {string} colour
 * @param {boolean} isCurrent
 * @param {(quotation: Quotation) => void} choose
 */
function label(quotation, colour, isCurrent, choose) {
  const properties = {
    className: `label ${colour} ${quotation.isRejected ? "rejected" : ""}`,
    ariaPressed: `${isCurrent}`,
    lang: "en",
    dir: "ltr",
    onclick: () => choose(quotation),
  };
  const details = quotation.isRejected ? "rejected" : detailsOf(quotation);
  const name = make("bdi", {}, quotation.name || UNNAMED);
  return make("button", properties, name, " ", make("small", {}, details));
}

/**
 * Find the selected words in the drawn text, without the space around them.
 * @returns {Span | undefined}
 */
export function selectedSpan() {
  const selection = getSelection();
  if (!selection || selection.isCollapsed) return undefined;
  let [start, end] = [Infinity, -Infinity];
  // Firefox makes several ranges of a selection that has a label in it.
  for (let number = 0; number < selection.rangeCount; number += 1) {
    const range = selection.getRangeAt(number);
    for (const [piece, offset] of starts) {
      if (!range.intersectsNode(piece)) continue;
      const from = piece === range.startContainer ? range.startOffset : 0;
      const words = piece.data.slice(
        from,
        piece === range.endContainer ? range.endOffset : undefined,
      );
      if (!words.trim()) continue;
      start = Math.min(start, offset + from + words.length - words.trimStart().length);
      end = Math.max(end, offset + from + words.trimEnd().length);
    }
  }
  return start < end ? [start, end] : undefined;
}
