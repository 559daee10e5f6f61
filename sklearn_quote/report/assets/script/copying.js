// Copying a quotation, with who said it and where.

import { wordsOf } from "report/archive.js";
import { tell } from "report/dom.js";

/** @import { Quotation } from "report/archive.js" */

/**
 * No marks are added, since indirect content is not the speaker's own wording.
 * @param {Quotation} quotation
 * @param {string} words All of its content, or a part.
 */
function withAttribution(quotation, words) {
  const { headline, outlet, date } = quotation.article;
  const who = quotation.name || wordsOf(quotation, "source") || "An unnamed source";
  return `${words.trim()}\n— ${who}, in ${[headline, outlet, date].filter(Boolean).join(", ")}`;
}

/** @param {Quotation} quotation */
export async function copyQuotation(quotation) {
  try {
    await navigator.clipboard.writeText(withAttribution(quotation, wordsOf(quotation, "content")));
    tell("Copied, with its speaker and source.");
  } catch {
    tell("The browser did not allow it. Select the words and copy them.");
  }
}

/**
 * Add the attribution to words of a quotation that the reader has selected, and is copying.
 * @param {ClipboardEvent} event
 * @param {Quotation} quotation
 */
export function attributeCopy(event, quotation) {
  const selected = `${getSelection()}`;
  /** @param {string} text */
  const unspaced = (text) => text.replace(/\s/g, "");
  if (!selected.trim() || !unspaced(wordsOf(quotation, "content")).includes(unspaced(selected)))
    return;
  event.clipboardData?.setData("text/plain", withAttribution(quotation, selected));
  event.preventDefault();
}
